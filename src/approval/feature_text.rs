//! Compares the text of a feature that belongs to no scenario: its title, its rules, their tags
//! and their prose.

use std::collections::{BTreeSet, VecDeque};

use foldhash::{HashMap, HashSet};

use super::{
    Change, Finding, Kind,
    contrast::contrasted_with,
    quote::quoted,
    wording::{new_text, reworded},
};
use crate::{
    model::OldAndNew,
    page::{Page, Section, escape::unescaped},
};

/// What a feature's page says above its first rule or scenario, or what one rule says.
#[derive(Default)]
struct Part<'a> {
    title: &'a str,
    tags: Vec<&'a str>,
    prose: Vec<&'a str>,
    /// The scenarios that it applies to.
    scenarios: Vec<Section<'a>>,
}

impl<'a> Part<'a> {
    fn new(title: &'a str, lines: impl Iterator<Item = &'a str>) -> Self {
        let mut part = Self {
            title,
            ..Self::default()
        };
        for line in lines.filter(|line| !line.is_empty()) {
            if line.starts_with('`') && part.prose.is_empty() {
                let tags = line.split_whitespace();
                part.tags.extend(tags.map(|tag| tag.trim_matches('`')));
            } else {
                part.prose.push(line);
            }
        }
        part
    }

    fn opening_of(page: &Page<'a>) -> Self {
        let after_marker = page.head.lines().skip(1);
        let lines = after_marker.filter(|line| !line.starts_with("# "));
        let mut opening = Self::new(page.title, lines);
        opening.scenarios = page.scenarios().copied().collect();
        opening
    }

    fn rules_of(page: &Page<'a>) -> Vec<Self> {
        let mut rules = Vec::new();
        for section in &page.sections {
            if section.status.is_none() {
                rules.push(Self::new(section.title, section.body.lines()));
            } else if let Some(rule) = rules.last_mut()
                && rule.title == section.rule
            {
                rule.scenarios.push(*section);
            }
        }
        rules
    }
}

/// One feature on both sides. A side is `None` if the feature is new, or is gone.
pub struct Feature<'f, 'a> {
    pub path: &'a str,
    pub pages: OldAndNew<Option<&'f Page<'a>>>,
    /// Its scenarios that both sides have.
    pub scenarios: &'f [OldAndNew<Section<'a>>],
}

#[derive(Default)]
pub struct TextChanges<'a> {
    pub changes: Vec<Change>,
    /// The titles of each rule that was renamed. Its scenarios have not moved for that.
    pub renamed_rules: Vec<OldAndNew<&'a str>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Feature,
    Rule,
}

impl Level {
    fn noun(self) -> &'static str {
        match self {
            Self::Feature => "feature",
            Self::Rule => "rule",
        }
    }
}

impl<'a> Feature<'_, 'a> {
    pub fn compare(&self) -> TextChanges<'a> {
        let retagging = Retagging::of(self.scenarios);
        let openings = self.pages.map(|page| page.map(Part::opening_of));
        let mut parts = vec![(Level::Feature, openings)];
        parts.extend(
            self.paired_rules()
                .into_iter()
                .map(|rule| (Level::Rule, rule)),
        );

        let mut found = TextChanges::default();
        for (level, part) in parts {
            let findings = match (&part.old, &part.new) {
                (Some(old), Some(new)) => {
                    if level == Level::Rule && old.title != new.title {
                        let titles = OldAndNew { old, new }.map(|rule| rule.title);
                        found.renamed_rules.push(titles);
                    }
                    in_part(level, old, new, &retagging)
                }
                (None, Some(new)) => added(level, new),
                (Some(old), None) => removed(level, old),
                (None, None) => Vec::new(),
            };
            for findings in findings.chunk_by(|one, next| one.kind == next.kind) {
                found.changes.push(self.change(level, &part, findings));
            }
        }
        found
    }

    fn change(&self, level: Level, part: &OldAndNew<Option<Part>>, findings: &[Finding]) -> Change {
        let page = self.pages.new.or(self.pages.old);
        let feature = page.map_or("", |page| page.title);
        let mut change = Change::new(self.path, unescaped(feature).into(), findings.to_vec());
        if let Some(latest) = part.new.as_ref().or(part.old.as_ref()) {
            if level == Level::Rule {
                change.rule = unescaped(latest.title);
            }
            let stories = latest.scenarios.iter().flat_map(Section::stories);
            change.stories_below = stories.collect();
        }
        change
    }

    /// Rules are paired by their titles, then by the scenarios that they hold, then by their prose.
    fn paired_rules(&self) -> Vec<OldAndNew<Option<Part<'a>>>> {
        let rules = self
            .pages
            .map(|page| page.map(Part::rules_of).unwrap_or_default());
        let mut pairing = RulePairing::new(rules);
        pairing.pair_by(|rule| Some(rule.title), |rule| Some(rule.title));

        let mut former_rules = HashMap::default();
        for scenario in self.scenarios {
            if pairing.unpaired_old_titles.contains(scenario.old.rule) {
                former_rules
                    .entry(scenario.new.rule)
                    .or_insert(scenario.old.rule);
            }
        }
        pairing.pair_by(
            |rule| Some(rule.title),
            |rule| former_rules.get(rule.title).copied(),
        );

        pairing.pair_by(first_line_of_prose, first_line_of_prose);
        pairing.finish()
    }
}

fn first_line_of_prose<'a>(rule: &Part<'a>) -> Option<&'a str> {
    rule.prose.first().copied()
}

struct RulePairing<'a> {
    /// An old rule is taken out of this list when it is paired.
    unpaired_old: Vec<Option<Part<'a>>>,
    unpaired_old_titles: HashSet<&'a str>,
    /// Each new rule, with the old one that it continues.
    pairs: Vec<OldAndNew<Option<Part<'a>>>>,
}

impl<'a> RulePairing<'a> {
    fn new(rules: OldAndNew<Vec<Part<'a>>>) -> Self {
        let pairs = rules.new.into_iter().map(|rule| OldAndNew {
            old: None,
            new: Some(rule),
        });
        Self {
            unpaired_old_titles: rules.old.iter().map(|rule| rule.title).collect(),
            unpaired_old: rules.old.into_iter().map(Some).collect(),
            pairs: pairs.collect(),
        }
    }

    fn pair_by(
        &mut self,
        old_key: impl Fn(&Part<'a>) -> Option<&'a str>,
        new_key: impl Fn(&Part<'a>) -> Option<&'a str>,
    ) {
        let mut waiting = HashMap::<&str, VecDeque<usize>>::default();
        for (index, rule) in self.unpaired_old.iter().enumerate() {
            if let Some(key) = rule.as_ref().and_then(&old_key) {
                waiting.entry(key).or_default().push_back(index);
            }
        }
        for pair in self.pairs.iter_mut().filter(|pair| pair.old.is_none()) {
            if let Some(key) = pair.new.as_ref().and_then(&new_key)
                && let Some(index) = waiting.get_mut(key).and_then(VecDeque::pop_front)
            {
                pair.old = self.unpaired_old[index].take();
            }
        }
        let unpaired = self.unpaired_old.iter().flatten();
        self.unpaired_old_titles = unpaired.map(|rule| rule.title).collect();
    }

    fn finish(mut self) -> Vec<OldAndNew<Option<Part<'a>>>> {
        for old in self.unpaired_old.into_iter().filter(Option::is_some) {
            self.pairs.push(OldAndNew { old, new: None });
        }
        self.pairs
    }
}

/// The tags that a feature's scenarios gained and lost, which is told with those scenarios.
#[derive(Default)]
struct Retagging<'a> {
    gained: HashSet<&'a str>,
    lost: HashSet<&'a str>,
}

impl<'a> Retagging<'a> {
    fn of(scenarios: &[OldAndNew<Section<'a>>]) -> Self {
        let mut retagging = Self::default();
        for scenario in scenarios {
            if scenario.old.tags != scenario.new.tags {
                let tags = scenario.map(|section| section.tag_names().collect::<BTreeSet<_>>());
                retagging.gained.extend(tags.new.difference(&tags.old));
                retagging.lost.extend(tags.old.difference(&tags.new));
            }
        }
        retagging
    }
}

fn in_part(level: Level, old: &Part, new: &Part, retagging: &Retagging) -> Vec<Finding> {
    let noun = level.noun();
    let renamings = contrasted_with(&unescaped(old.title), &unescaped(new.title), |titles| {
        format!("The {noun} was renamed from {}.", titles.old)
    });
    let mut findings = Vec::new();
    for finding in renamings {
        findings.push(finding.of_kind(Kind::Moved));
    }

    for tag in &new.tags {
        if !old.tags.contains(tag) && !retagging.gained.contains(tag) {
            let words = format!("The {noun} is now tagged {tag}.");
            findings.push(Finding::new(Kind::Wording, words));
        }
    }
    for tag in &old.tags {
        if !new.tags.contains(tag) && !retagging.lost.contains(tag) {
            let words = format!("The {noun} is no longer tagged {tag}.");
            findings.push(Finding::new(Kind::Wording, words));
        }
    }

    findings.extend(reworded(&old.prose, &new.prose));
    findings
}

fn added(level: Level, part: &Part) -> Vec<Finding> {
    let mut findings = Vec::new();
    if level == Level::Rule {
        let words = format!("The rule {} is new.", quoted(&unescaped(part.title)));
        findings.push(Finding::new(Kind::NewText, words));
    }
    findings.extend(new_text(Kind::NewText, &part.prose));
    findings
}

fn removed(level: Level, part: &Part) -> Vec<Finding> {
    let mut findings = Vec::new();
    if level == Level::Rule {
        let words = format!("The rule {} is gone.", quoted(&unescaped(part.title)));
        findings.push(Finding::new(Kind::Wording, words));
    }
    findings.extend(reworded(&part.prose, &[]));
    findings
}
