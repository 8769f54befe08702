//! Finds the scenarios that came and went, and all that differs in each one that stayed.

use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use super::{
    Differences, all_of_kind,
    image::Images,
    outcome::{self, Ending},
    pictures::Pictures,
    steps::Edits,
};
use crate::{
    approval::{
        Change, Finding, Kind,
        changed_scenario::ChangedScenario,
        contrast::contrasted_with,
        pairing::{PageScenario, Pairing},
        quote::quoted,
        wording::{new_text, reworded},
    },
    model::{OldAndNew, Status},
    page::{Reader, Recorded, Section, escape::unescaped, unnumbered},
    text::{one_line, shortened},
};

const LONGEST_LIST_OF_TAGS: usize = 200;

/// A rule's old and new title, on the page with this path.
#[derive(PartialEq, Eq, Hash)]
pub struct RenamedRule<'a> {
    pub page: &'a str,
    pub titles: OldAndNew<&'a str>,
}

/// A change for each scenario that differs in any way.
pub fn changes<'a>(
    pairing: &Pairing<'_, 'a>,
    renamed_rules: &HashSet<RenamedRule<'a>>,
    images: &Images,
) -> Vec<Change> {
    let unpaired = pairing.added().chain(pairing.removed());
    let comparer = Comparer {
        pairing,
        renamed_rules,
        images,
        old_prose: pairing.old.iter().flat_map(prose_with_page).collect(),
        reordered: pairing.reordered(),
        prose_of_unpaired: unpaired
            .flat_map(|scenario| scenario.section.prose())
            .collect(),
    };
    let positions = (0..pairing.new.len()).into_par_iter();
    let found = positions.map_init(Reader::default, |reader, new| comparer.change(reader, new));
    let mut changes: Vec<Change> = found.flatten_iter().collect();

    for scenario in pairing.removed() {
        let mut change = change_to(scenario, vec![Finding::new(Kind::Removed, "Removed.")]);
        change.old = Some(ChangedScenario::of(scenario));
        changes.push(change);
    }
    changes
}

fn prose_with_page<'a>(scenario: &PageScenario<'a>) -> impl Iterator<Item = (&'a str, &'a str)> {
    scenario.section.prose().map(|line| (scenario.page, line))
}

fn change_to(scenario: &PageScenario, findings: Vec<Finding>) -> Change {
    Change::new(scenario.page, Arc::clone(&scenario.feature), findings)
}

/// What the comparison of one scenario needs to know of all the others.
struct Comparer<'c, 'a> {
    pairing: &'c Pairing<'c, 'a>,
    renamed_rules: &'c HashSet<RenamedRule<'a>>,
    images: &'c Images<'c>,
    /// Each line of the old scenarios' prose, after the path of its page.
    old_prose: HashSet<(&'a str, &'a str)>,
    /// The positions of the new scenarios that changed places within their page.
    reordered: HashSet<usize>,
    /// An Outline's prose stands on its first row. When a row comes or goes there, these lines move
    /// between scenarios, which is no change.
    prose_of_unpaired: HashSet<&'a str>,
}

impl<'a> Comparer<'_, 'a> {
    /// The change to the new scenario at this position, if there is any.
    fn change(&self, reader: &mut Reader, position: usize) -> Option<Change> {
        let new = &self.pairing.new[position];
        let old = self.pairing.partner(position);
        let found = match old {
            Some(old) => self.compare(reader, OldAndNew { old, new }, position),
            None => Differences {
                findings: self.added(reader, new),
                consequences: 0,
            },
        };
        if found.findings.is_empty() {
            return None;
        }
        // A copy has no room to spare, and every scenario of a large suite may have changed.
        let mut change = change_to(new, found.findings.clone());
        change.old = old.map(ChangedScenario::of);
        change.new = Some(ChangedScenario::of(new));
        change.consequences = found.consequences;
        Some(change)
    }

    fn added(&self, reader: &mut Reader, scenario: &PageScenario) -> Vec<Finding> {
        let mut findings = result_of_added(reader, &scenario.section);
        // A new first row takes over its Outline's prose.
        if !prose_with_page(scenario).all(|line| self.old_prose.contains(&line)) {
            let prose: Vec<&str> = scenario.section.prose().collect();
            findings.extend(new_text(Kind::Added, &prose));
        }
        findings
    }

    fn compare(
        &self,
        reader: &mut Reader,
        scenarios: OldAndNew<&PageScenario>,
        position: usize,
    ) -> Differences {
        let sections = scenarios.map(|scenario| scenario.section);
        let mut found = Differences::default();
        if sections.old.body != sections.new.body || sections.old.status != sections.new.status {
            found = in_play(reader, sections, self.images);
            found.findings.extend(self.in_prose(sections));
        }
        found.findings.extend(in_tags(sections));
        found.findings.extend(renaming(scenarios));
        found.findings.extend(self.movement(scenarios, position));
        found
    }

    fn in_prose(&self, sections: OldAndNew<Section>) -> Vec<Finding> {
        let prose: OldAndNew<Vec<&str>> = sections.map(|section| {
            let lines = section.prose();
            lines
                .filter(|line| !self.prose_of_unpaired.contains(line))
                .collect()
        });
        reworded(&prose.old, &prose.new)
    }

    fn movement(&self, scenarios: OldAndNew<&PageScenario>, position: usize) -> Option<Finding> {
        let OldAndNew { old, new } = scenarios;
        let words = if old.page != new.page {
            format!("Moved from {} to {}.", old.page, new.page)
        } else if self.has_changed_rules(scenarios) {
            let rules = scenarios.map(|scenario| rule_name(&scenario.section));
            format!("Now under {}; was under {}.", rules.new, rules.old)
        } else if self.reordered.contains(&position) {
            "Moved within its page.".into()
        } else {
            return None;
        };
        Some(Finding::new(Kind::Moved, words))
    }

    /// A rule's new title is told once, with the rule.
    fn has_changed_rules(&self, scenarios: OldAndNew<&PageScenario>) -> bool {
        let page = scenarios.new.page;
        let titles = scenarios.map(|scenario| scenario.section.rule);
        scenarios.old.rule != scenarios.new.rule
            && !self.renamed_rules.contains(&RenamedRule { page, titles })
    }
}

fn rule_name(section: &Section) -> String {
    match section.rule {
        "" => "no rule".into(),
        rule => quoted(&unescaped(rule)),
    }
}

fn result_of_added(reader: &mut Reader, section: &Section) -> Vec<Finding> {
    let status = section.status.unwrap_or(Status::Passed);
    let mut findings = Vec::new();
    if status.fails() {
        findings = outcome::failures(&section.read(reader));
    }
    let words = match status {
        Status::Passed => "Added.".into(),
        _ => format!("Added, with the result {}.", status.word()),
    };
    findings.push(Finding::new(Kind::Added, words));
    all_of_kind(Kind::Added, findings)
}

/// Compares the steps, and what came of them.
fn in_play(reader: &mut Reader, sections: OldAndNew<Section>, images: &Images) -> Differences {
    let statuses = sections.map(|section| section.status.unwrap_or(Status::Passed));
    let OldAndNew { old, new } = sections.map(|section| section.read(reader));
    let edits = Edits::between(&old, &new);

    let failures = outcome::failures(&new);
    let fails = !failures.is_empty();
    let mut findings = if edits.are_more_than_wording() {
        all_of_kind(Kind::Edited, failures)
    } else {
        failures
    };
    findings.extend_from_slice(&edits.findings);

    if statuses.old == Status::Pending || statuses.new == Status::Pending {
        findings.extend(in_pending(statuses));
        return Differences {
            findings,
            consequences: 0,
        };
    }
    if !fails {
        findings.extend(in_results(&old, &new, statuses, &edits));
    }

    let now_stops_early = statuses.new != Status::Passed && statuses.new != statuses.old;
    let ending = if fails || now_stops_early {
        Ending::CutShort
    } else {
        Ending::Complete
    };
    let in_pictures = outcome::in_pictures(&Pictures::of(&old, &new), &edits, ending, images);
    findings.extend(in_pictures.findings);
    Differences {
        findings,
        consequences: in_pictures.consequences,
    }
}

fn in_pending(statuses: OldAndNew<Status>) -> Option<Finding> {
    let words = match (statuses.old, statuses.new) {
        (Status::Pending, Status::Pending) => return None,
        (Status::Pending, new) => format!("No longer pending: the result is {}.", new.word()),
        _ => "Now pending, so it no longer runs.".into(),
    };
    Some(Finding::new(Kind::Edited, words))
}

fn in_results(
    old: &Recorded,
    new: &Recorded,
    statuses: OldAndNew<Status>,
    edits: &Edits,
) -> Vec<Finding> {
    if statuses.old != statuses.new {
        let results = statuses.map(Status::word);
        let words = format!("The result is now {}; was {}.", results.new, results.old);
        return vec![Finding::behaviour(words)];
    }
    let mut findings = Vec::new();
    if !edits.are_more_than_wording() {
        findings = outcome::in_step_results(old, new);
    }
    findings.extend(outcome::in_hook_titles(old, new));
    findings
}

fn renaming(scenarios: OldAndNew<&PageScenario>) -> Option<Finding> {
    let titles = scenarios.map(|scenario| unescaped(scenario.section.title));
    if unnumbered(&titles.old) == unnumbered(&titles.new) {
        return None;
    }
    // A row of an Outline is titled by its values, whose edit has been told.
    let outline = outline_title(&titles.old);
    let is_row = outline.is_some() && outline == outline_title(&titles.new);
    if is_row && scenarios.old.steps != scenarios.new.steps {
        return None;
    }
    let words = format!("Renamed from {}.", former_title(&titles.old, &titles.new));
    Some(Finding::new(Kind::Moved, words).about("renamed", &titles.old))
}

/// The title of a row without its values, which stand in brackets at its end.
fn outline_title(title: &str) -> Option<&str> {
    let (outline, _) = title.strip_suffix(')')?.split_once(" (")?;
    Some(outline)
}

/// Quotes the old title whole, unless it would then read like the new one.
fn former_title(old: &str, new: &str) -> String {
    let whole = quoted(old);
    if one_line(&whole) == one_line(&quoted(new))
        && let Some(difference) = contrasted_with(old, new, |quotes| quotes.old).first()
    {
        return difference.to_string();
    }
    whole
}

fn in_tags(sections: OldAndNew<Section>) -> Vec<Finding> {
    let OldAndNew { old, new } = &sections;
    let mut findings = Vec::new();
    findings.extend(tags_not_on(old, new, "Now tagged"));
    findings.extend(tags_not_on(new, old, "No longer tagged"));
    findings
}

/// Names the tags of `section` that `other` lacks. A change to `@pending` is told with the result.
fn tags_not_on(other: &Section, section: &Section, label: &str) -> Option<Finding> {
    let tags: Vec<&str> = section
        .tag_names()
        .filter(|&tag| tag != "@pending" && other.tag_names().all(|other| other != tag))
        .collect();
    if tags.is_empty() {
        return None;
    }
    let list = tags.join(" ");
    let words = format!("{label} {}.", shortened(&list, LONGEST_LIST_OF_TAGS));
    Some(Finding::new(Kind::Edited, words))
}
