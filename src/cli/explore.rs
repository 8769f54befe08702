//! `rulebook explore`

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use console::Style;

use super::{
    Answer,
    terminal::{self, Severity},
};
use crate::{
    driver::{Driver, Survey, Unshown},
    explore::Draft,
    problem::{Problem, Result},
    store::{DRAFTS, Output},
    text::counted,
};

const MOST_EXAMPLES_LISTED: usize = 6;

pub fn list(driver: &Driver) -> Result<Answer> {
    for (title, listing) in driver.list_explorations()? {
        terminal::bold(&title);
        print_phrases("Moves", &listing.moves);
        print_phrases("Facts", &listing.facts);
        if !listing.barred.is_empty() {
            let count = counted(listing.barred.len(), "kind");
            terminal::say(&format!("  `never` bars {count} of step in its scenarios."));
        }
        terminal::say("");
    }
    terminal::say(
        "These are examples: each \"…\" also takes other values of the suite, and numbers beyond them.\n\
         To bar a sentence, add a pattern to `never` under [explore] in rulebook.toml.",
    );
    Ok(Answer::Yes)
}

fn print_phrases(heading: &str, phrases: &BTreeMap<String, Vec<String>>) {
    terminal::say(&format!("  {heading}"));
    for (phrase, examples) in phrases {
        terminal::say(&format!("    {phrase}"));
        let telling = examples.iter().filter(|text| !phrase.ends_with(*text));
        for example in telling.take(MOST_EXAMPLES_LISTED) {
            terminal::styled(&Style::new().dim(), &format!("        {example}"));
        }
    }
}

pub fn run(driver: &Driver) -> Result<Answer> {
    let out = Output::Folder(driver.open_out()?);
    let survey = driver.survey()?;

    let mut drafts: Vec<&Draft> = Vec::new();
    for book in &survey.books {
        drafts.extend(book.outcomes.iter().map(|outcome| &outcome.draft));
    }
    drafts.extend(survey.broken_rules.iter().map(|(_, draft)| draft));
    let mut paths = driver.write_drafts(&out, &drafts)?.into_iter();

    for book in survey.books.iter().filter(|book| !book.outcomes.is_empty()) {
        print_unshown(book, &mut paths);
    }
    let mut problems = survey.failures.clone();
    for ((rule, _), path) in survey.broken_rules.iter().zip(paths) {
        let cause = format!("the rule \"{}\" does not always hold", rule.title);
        let help = format!(
            "{}\nIt is drafted in {}",
            rule.explanation(),
            path.display()
        );
        problems.push(Problem::new(cause, help).at(&rule.file, rule.line));
    }
    terminal::problems(Severity::Error, &problems);

    print_closing_lines(&survey, drafts.len(), &out);
    Ok(Answer::of(problems.is_empty()))
}

fn print_unshown(book: &Unshown, paths: &mut impl Iterator<Item = PathBuf>) {
    terminal::bold(&format!("{}: no written scenario shows", book.book));
    for (outcome, path) in book.outcomes.iter().zip(paths) {
        for fact in &outcome.facts {
            // The topic of a learnt fact only repeats its sentence.
            if fact.topic.contains('…') || fact.topic == fact.sentence {
                terminal::say(&format!("  {}", fact.sentence));
            } else {
                terminal::say(&format!("  {}: {}", fact.topic, fact.sentence));
            }
        }
        let steps = counted(outcome.draft.scenario.steps.len(), "step");
        let line = format!("      {steps}, in {}", path.display());
        terminal::styled(&Style::new().dim(), &line);
    }
    terminal::say("");
}

fn print_closing_lines(survey: &Survey, draft_count: usize, out: &Output) {
    let folder = out.path(DRAFTS);
    let drafted = counted(draft_count, "scenario");
    if draft_count > 0 && survey.is_of_a_teams_suite {
        terminal::say(&format!("Drafted {drafted} in {}", folder.display()));
    } else if draft_count > 0 {
        let command = format!("build --features {}", folder.display());
        terminal::say(&format!(
            "Drafted {drafted}. See them drawn with: {command}"
        ));
    } else if survey.failures.is_empty() {
        terminal::say(
            "A written scenario shows every kind of outcome that the explorations found.",
        );
    }

    terminal::say(&format!(
        "Explored {}. With them, `check` would take about {} longer than the written scenarios do.",
        counted(survey.move_count, "move"),
        in_words(survey.duration)
    ));
    if survey.lacks_setting {
        terminal::say(
            "To have `check` explore like this, add the line [explore] to the end of rulebook.toml.",
        );
    }
}

fn in_words(duration: Duration) -> String {
    match duration.as_secs_f64().ceil() as usize {
        seconds @ ..=120 => counted(seconds, "second"),
        seconds => counted(seconds.div_ceil(60), "minute"),
    }
}
