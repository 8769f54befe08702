//! `rulebook steps`

use console::Style;

use super::{Answer, terminal};
use crate::{
    driver::{Driver, StepUsage},
    model::{Sentence, StepKind},
    problem::Result,
    report::gherkin,
    text::{counted, one_line},
};

pub fn run(driver: &Driver) -> Result<Answer> {
    let mut topic = String::new();
    for sentence in driver.sentences()? {
        if sentence.topic != topic {
            topic.clone_from(&sentence.topic);
            terminal::styled(&Style::new().cyan(), &format!("\n# {topic}\n"));
        }
        terminal::bold(&format!("{} {}", sentence.kind.word(), sentence.text));
        if !sentence.note.is_empty() {
            terminal::say(&format!("    {}", sentence.note));
        }
        let mut example = String::new();
        match &sentence.example {
            Some(step) => gherkin::step(&mut example, step, "    "),
            None => example += "    (no scenario uses this sentence yet)",
        }
        for line in example.lines().take(8) {
            terminal::styled(&Style::new().dim(), line);
        }
    }
    Ok(Answer::Yes)
}

/// Standard output has a line for each unused definition and nothing else, so that scripts can read it.
pub fn list_unused(driver: &Driver) -> Result<Answer> {
    let usage = driver.step_usage()?;
    for sentence in &usage.unused {
        terminal::say(&with_place(sentence));
    }
    terminal::aside(&summary(&usage));
    if usage.is_partial {
        terminal::aside("These results lack some scenarios, whose steps could not be counted.");
    }
    if !usage.only_explored.is_empty() {
        terminal::aside("No scenario uses these either, but the approved explorations do:");
    }
    for sentence in &usage.only_explored {
        terminal::aside(&format!("  {}", with_place(sentence)));
    }
    Ok(Answer::Yes)
}

fn with_place(sentence: &Sentence) -> String {
    let keyword = match sentence.kind {
        StepKind::Any => "",
        kind => kind.keyword(),
    };
    let text = one_line(&sentence.text);
    if sentence.file.is_empty() {
        return format!("{keyword}{text}");
    }
    format!("{}: {keyword}{text}", sentence.place())
}

fn summary(usage: &StepUsage) -> String {
    let definitions = counted(usage.definition_count, "step definition");
    match usage.unused.len() {
        0 => format!("Of {definitions}, none is unused."),
        1 => format!("Of {definitions}, 1 is unused."),
        count => format!("Of {definitions}, {count} are unused."),
    }
}
