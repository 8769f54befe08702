//! Fits the scenarios of a partial run into their approved page, and drops none of the others.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
};

use crate::{
    model::Feature,
    page::{
        Page, Section,
        escape::{escaped, unescaped},
        unnumbered,
    },
};

/// A section of the merged page, which is ordered by the lines of the feature file.
struct Placed<'a> {
    line: usize,
    text: Cow<'a, str>,
}

/// A scenario of the specs that did not run, and whose title the approved page lacks.
struct Renumbered {
    line: usize,
    /// The title as a page writes it.
    title: String,
}

/// The approved page with the run's scenarios in it, or `None` if those are already as approved.
pub fn merged(feature: &Feature, old: &Page, new: &Page) -> Option<String> {
    if !feature.left_out.is_empty() && is_all_approved(old, new) {
        return None;
    }
    let mut sections = Vec::new();
    for (line, section) in lines_of_run(feature).into_iter().zip(&new.sections) {
        sections.push(Placed {
            line,
            text: section.text.into(),
        });
    }
    sections.extend(sections_to_keep(feature, old, new));
    sections.sort_by_key(|section| section.line);

    let mut page = new.head.to_owned();
    for section in &sections {
        page += "\n\n";
        page += &section.text;
    }
    Some(page + "\n")
}

fn is_all_approved(old: &Page, new: &Page) -> bool {
    let approved = scenarios_by_title(old);
    new.scenarios().all(|section| {
        let namesake = approved.get(section.title);
        namesake.is_some_and(|old| old.text == section.text)
    })
}

fn scenarios_by_title<'a>(page: &'a Page) -> HashMap<&'a str, &'a Section<'a>> {
    page.scenarios()
        .map(|section| (section.title, section))
        .collect()
}

/// The line in the feature file of each section of the run's page.
fn lines_of_run(feature: &Feature) -> Vec<usize> {
    let mut lines: Vec<usize> = feature.rules.iter().map(|rule| rule.line).collect();
    lines.extend(feature.scenarios.iter().map(|scenario| scenario.line));
    lines.sort_unstable();
    lines
}

/// The line of every rule and scenario in the feature file, by the title that a page reads back.
fn lines_by_title(feature: &Feature, new: &Page) -> HashMap<String, usize> {
    let mut lines = HashMap::new();
    for (line, title) in &feature.left_out {
        lines.insert(unescaped(&escaped(title)), *line);
    }
    for (line, section) in lines_of_run(feature).into_iter().zip(&new.sections) {
        lines.insert(unescaped(section.title), line);
    }
    lines
}

/// A new scenario above one of the same name takes its title, and the old one gets a number.
/// This finds the scenarios that may have got one, by their title without it.
fn renumbered_scenarios(feature: &Feature, old: &Page) -> HashMap<String, Renumbered> {
    let approved_titles: HashSet<String> = old.scenarios().map(|it| unescaped(it.title)).collect();
    let mut left_out: Vec<_> = feature.left_out.iter().collect();
    left_out.sort();

    let mut renumbered = HashMap::new();
    for (line, title) in left_out {
        let title = escaped(title);
        if !approved_titles.contains(&unescaped(&title)) {
            let name = unnumbered(&title).to_owned();
            renumbered.insert(name, Renumbered { line: *line, title });
        }
    }
    renumbered
}

/// The sections of the approved page that the run has nothing in the place of.
fn sections_to_keep<'a>(feature: &Feature, old: &Page<'a>, new: &Page) -> Vec<Placed<'a>> {
    let ran = scenarios_by_title(new);
    let lines = lines_by_title(feature, new);
    let mut renumbered = renumbered_scenarios(feature, old);

    let mut kept = Vec::new();
    let mut line = 0;
    let mut deleted_rule = None;
    for section in &old.sections {
        // What has left the specs stays where it was, until a full run is approved.
        let line_in_specs = lines.get(&unescaped(section.title)).copied();
        let is_deleted = line_in_specs.is_none();
        line = line_in_specs.unwrap_or(line);

        let is_rule = section.status.is_none();
        if is_rule {
            deleted_rule = is_deleted.then_some(section.text);
            continue;
        }
        let Some(namesake) = ran.get(section.title) else {
            // A deleted rule's heading is kept only for a scenario that was deleted with it.
            if is_deleted && let Some(rule) = deleted_rule.take() {
                kept.push(Placed {
                    line,
                    text: rule.into(),
                });
            }
            kept.push(Placed {
                line,
                text: section.text.into(),
            });
            continue;
        };
        if namesake.steps_key() != section.steps_key()
            && let Some(Renumbered { line, title }) = renumbered.remove(unnumbered(section.title))
        {
            let text = section.text.replacen(section.title, &title, 1);
            kept.push(Placed {
                line,
                text: text.into(),
            });
        }
    }
    kept
}
