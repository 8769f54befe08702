//! Fits the scenarios of a partial run into their approved page, dropping none of the others.

use std::{borrow::Cow, collections::BTreeMap};

use foldhash::{HashMap, HashSet};

use crate::{
    model::Feature,
    page::{
        Page, Section,
        escape::{escaped, unescaped},
        unnumbered,
    },
};

/// The approved page with the run's scenarios in it, or `None` if those are already as approved.
pub fn merged(feature: &Feature, old: &Page, new: &Page) -> Option<String> {
    let approved: HashMap<&str, &str> = old
        .scenarios()
        .map(|section| (section.title, section.text))
        .collect();
    let is_approved = new
        .scenarios()
        .all(|section| approved.get(section.title) == Some(&section.text));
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
    let mut sections: Vec<(usize, Cow<str>)> = run_lines
        .iter()
        .zip(&new.sections)
        .map(|(line, section)| (*line, section.text.into()))
        .collect();
    let ran: HashMap<&str, &Section> = new
        .scenarios()
        .map(|section| (section.title, section))
        .collect();
    let mut lines: HashMap<String, usize> = feature
        .left_out
        .iter()
        .map(|(line, title)| (unescaped(&escaped(title)), *line))
        .collect();
    let approved_titles: HashSet<String> = approved.keys().map(|title| unescaped(title)).collect();
    // A new scenario above one of the same name takes its title, and the old one gets a number.
    let mut renumbered: HashMap<String, (usize, String)> = lines
        .iter()
        .filter(|(title, _)| !approved_titles.contains(*title))
        .map(|(title, line)| (*line, escaped(title)))
        .collect::<BTreeMap<_, _>>()
        .into_iter()
        .map(|(line, title)| (unnumbered(&title).to_owned(), (line, title)))
        .collect();
    lines.extend(
        new.sections
            .iter()
            .zip(&run_lines)
            .map(|(section, line)| (unescaped(section.title), *line)),
    );

    let (mut line, mut lost_rule) = (0, None);
    for section in &old.sections {
        // What has left the specs stays where it was, until a full run is approved.
        let in_specs = lines.get(&unescaped(section.title)).copied();
        line = in_specs.unwrap_or(line);
        match ran.get(section.title) {
            _ if section.status.is_none() => lost_rule = in_specs.is_none().then_some(section.text),
            None => {
                sections.extend(
                    lost_rule
                        .take_if(|_| in_specs.is_none())
                        .map(|rule| (line, rule.into())),
                );
                sections.push((line, section.text.into()));
            }
            Some(now) if now.steps_key() != section.steps_key() => {
                let kept = renumbered.remove(unnumbered(section.title));
                sections.extend(kept.map(|(line, title)| {
                    (line, section.text.replacen(section.title, &title, 1).into())
                }));
            }
            Some(_) => {}
        }
    }
    sections.sort_by_key(|(line, _)| *line);
    let mut page = new.head.to_owned();
    for (_, text) in &sections {
        page.extend(["\n\n", text]);
    }
    Some(page + "\n")
}
