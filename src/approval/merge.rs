//! Fits the scenarios of a partial run into their approved page, dropping none of the others.

use foldhash::{HashMap, HashSet};

use super::page::Page;
use crate::{book::Feature, render::markdown::escape::escaped};

/// The approved page with the run's scenarios in it, or `None` if those are already as approved.
pub fn merged(feature: &Feature, old: &Page, new: &Page) -> Option<String> {
    let approved: HashMap<&str, &str> = old.scenarios().map(|section| (section.title, section.text)).collect();
    let is_approved = new.scenarios().all(|section| approved.get(section.title) == Some(&section.text));
    if is_approved && !feature.left_out.is_empty() {
        return None;
    }
    // Sections are ordered by the lines that they have in the feature file.
    let mut run_lines: Vec<usize> = feature
        .rules
        .iter()
        .map(|rule| rule.line)
        .chain(feature.scenarios.iter().map(|scenario| scenario.line))
        .collect();
    run_lines.sort_unstable();
    let mut sections: Vec<(usize, &str)> =
        run_lines.iter().zip(&new.sections).map(|(line, section)| (*line, section.text)).collect();
    let ran: HashSet<&str> = new.scenarios().map(|section| section.title).collect();
    let key = |title: &str| title.replace("\\#", "#");
    let mut lines: HashMap<String, usize> =
        feature.left_out.iter().map(|(line, title)| (escaped(title), *line)).collect();
    lines.extend(new.sections.iter().zip(&run_lines).map(|(section, line)| (key(section.title), *line)));
    let mut line = 0;
    for section in &old.sections {
        // A scenario that has left the specs stays where it was, until a full run is approved.
        line = lines.get(&key(section.title)).copied().unwrap_or(line);
        if section.status.is_some() && !ran.contains(section.title) {
            sections.push((line, section.text));
        }
    }
    sections.sort_by_key(|(line, _)| *line);
    Some(
        [new.head].into_iter().chain(sections.into_iter().map(|(_, text)| text)).collect::<Vec<_>>().join("\n\n")
            + "\n",
    )
}
