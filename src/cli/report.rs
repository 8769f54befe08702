//! Tells the terminal, and the review files, how a run and its comparison went.

use std::path::Path;

use super::{github, session::Run, terminal};
use crate::{
    approval::{Kind, PageChange, Review, baseline, page, unified},
    book::{
        Suite,
        naming::{self, IMAGES},
    },
    output::OutFolder,
    problem::{Problem, Result},
    render::{html, markdown::escape::unescaped, summary::Summary},
    text::counted,
};

const MOST_FAILURES: usize = 100;
const MOST_GROUPS: usize = 30;
const MOST_IN_A_GROUP: usize = 10;

/// The failed scenarios, then whatever else fails the run.
pub fn failures(run: &Run) -> Vec<Problem> {
    let scenarios = run.results.failures().map(|(feature, position, failure)| {
        let feature = &run.suite.features[feature];
        let scenario = &feature.scenarios[position];
        let row = if scenario.line == scenario.heading_line {
            String::new()
        } else {
            format!(" (the row on line {})", scenario.line)
        };
        Problem::new(format!("{}{row}", scenario.title), format!("{}\n{}", failure.culprit, failure.message).trim())
            .at(&feature.file, failure.line)
    });
    scenarios.chain(run.faults.iter().cloned()).collect()
}

/// How many scenarios ran, and whether that was all of them.
pub fn notes(run: &Run) -> Vec<String> {
    let partial = run.suite.partial.as_ref().map(|reason| {
        format!("This is a partial run ({reason}): only its scenarios are judged, with no story or orphan check.")
    });
    [format!("{}.", run.results.tally())].into_iter().chain(partial).collect()
}

pub fn print_run(run: &Run, failures: &[Problem]) {
    for failure in failures.iter().take(MOST_FAILURES) {
        let text = failure.to_string();
        let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
        terminal::verdict(false, &format!("✘ {first}"));
        terminal::say(&format!("{rest}\n"));
    }
    if failures.len() > MOST_FAILURES {
        terminal::say(&format!(
            "… and {}. junit.xml has them all.\n",
            counted(failures.len() - MOST_FAILURES, "more failure")
        ));
    }
    let notes = notes(run);
    let others = if run.faults.is_empty() {
        String::new()
    } else {
        format!(" The run fails on {}.", counted(run.faults.len(), "other problem"))
    };
    terminal::verdict(run.passed(), &format!("{}{others}", notes[0]));
    notes[1..].iter().for_each(|note| terminal::say(note));
}

pub fn print_review(review: &Review) {
    for (kind, count, groups) in review.kinds() {
        terminal::bold(&format!("\n{} ({count})", kind.heading()));
        for group in groups.iter().take(MOST_GROUPS) {
            let first = &group[0].difference;
            terminal::say(&format!("  {}", first.sentence));
            first.details.iter().for_each(|(label, detail)| terminal::say(&format!("    {label}: {detail}")));
            for change in group.iter().take(MOST_IN_A_GROUP) {
                terminal::say(&format!("    in {}", change.subject()));
                change.remarks(&group[0]).for_each(|remark| terminal::say(&format!("       {remark}")));
            }
            if group.len() > MOST_IN_A_GROUP {
                terminal::say(&format!("    and {} more like it", group.len() - MOST_IN_A_GROUP));
            }
        }
        if groups.len() > MOST_GROUPS {
            terminal::say(&format!("  and {} more", groups[MOST_GROUPS..].iter().map(Vec::len).sum::<usize>()));
        }
    }
}

/// Prints at most `most` lines, and returns how many it did.
pub fn print_diff(change: &PageChange, approved: &Path, out: &OutFolder, most: usize) -> usize {
    let (old, new) = (approved.join(&change.page), out.path("markdown").join(&change.page));
    let (lines, is_cut) = unified::diff(change, &old.display().to_string(), &new.display().to_string(), most);
    lines.iter().for_each(|line| terminal::diff_line(line));
    if is_cut {
        terminal::say("… the diff may go on; compare the two files for the rest.");
    }
    lines.len()
}

/// Finds the title of the book that holds a page: that of the nearest index, in any of `folders` or among the changes.
pub fn book_finder<'a>(changes: &'a [PageChange], folders: &'a [&Path]) -> impl Fn(&str) -> String + 'a {
    let known = std::cell::RefCell::new(std::collections::HashMap::new());
    move |page| {
        let title_in = |folder: &str| {
            let index = format!("{folder}README.md");
            let gone = || changes.iter().find(|change| change.page == index)?.old.clone();
            let stored = folders.iter().filter_map(|root| baseline::read(&root.join(&index)).ok()?);
            stored
                .chain(std::iter::once_with(gone).flatten())
                .find(|text| page::damage(text).is_none())
                .and_then(|text| page::title(&text).map(unescaped))
        };
        let mut ancestors = page.rmatch_indices('/').map(|(slash, _)| &page[..=slash]).chain([""]);
        let title = ancestors
            .find_map(|folder| known.borrow_mut().entry(folder.to_owned()).or_insert_with(|| title_in(folder)).clone());
        title.unwrap_or_else(|| naming::folder_of(page).trim_end_matches('/').into())
    }
}

/// Writes `summary.md` and `review.html`, and adds the first to the CI job's summary.
pub fn write_review(out: &OutFolder, summary: &Summary, load_image: &dyn Fn(&str) -> Option<Vec<u8>>) -> Result {
    let markdown = summary.markdown();
    out.write_report("review.html", html::review::page(summary, load_image).as_bytes())?;
    out.write_report("summary.md", markdown.as_bytes())?;
    github::append_summary(&markdown)
}

pub fn stored_image(folders: &[&Path], name: &str) -> Option<Vec<u8>> {
    folders.iter().find_map(|folder| std::fs::read(folder.join(IMAGES).join(name)).ok())
}

/// The changes that most deserve an annotation, each at its line in the specs where it has one.
pub fn annotations(review: &Review, suite: &Suite, approved: &Path) -> Vec<Problem> {
    let firsts = review.groups.iter().map(|group| &group[0]);
    let mut changes: Vec<_> = firsts.chain(review.groups.iter().flat_map(|group| &group[1..])).collect();
    changes.sort_by_key(|change| change.kind != Kind::Behaviour);
    changes
        .into_iter()
        .take(github::MOST_ANNOTATIONS)
        .map(|change| {
            let problem = Problem::new(
                format!("{}: {}", change.kind.heading(), change.difference.sentence),
                [change.subject()].iter().chain(&change.difference.others).cloned().collect::<Vec<_>>().join("\n"),
            );
            let Some(feature) = suite.features.iter().find(|feature| feature.markdown_page() == change.page) else {
                return problem.at(approved.join(change.page).display(), 1);
            };
            let title = change.scenario();
            problem.at(
                &feature.file,
                feature
                    .scenarios
                    .iter()
                    .find(|scenario| Some(&scenario.title) == title.as_ref())
                    .map_or(feature.line, |scenario| scenario.line),
            )
        })
        .collect()
}
