//! Tells what explorations found: one entry for each change of rule, however many moves it touches.

mod drafter;
mod example;
mod sides;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use self::sides::{Explored, Sides};
pub use self::{drafter::Drafter, example::Example};
use super::{Change, Finding, Images, Kind, finding::Rank};
use crate::{
    explore::changes::{self, Cause, Comparison, RuleChange},
    model::exploration::{Plays, Position},
    page::exploration::DifferingWalks,
    text::counted,
};

/// The changes that tell of one rule, and the traits by which others of that rule are known.
type ChangesOfRule = (Vec<Change>, BTreeSet<String>);

/// Takes what explorations found out of `changes`, and gives it back by rule.
///
/// A change that is only to what is explored stays among the others, as one of its own kind.
pub fn take(
    changes: &mut Vec<Change>,
    drafter: Option<&Drafter>,
    images: &Images,
) -> Vec<Vec<Change>> {
    let mut by_book = BTreeMap::<Arc<str>, Vec<Explored>>::new();
    for change in changes.iter_mut() {
        let explorations = sides::take_from(change, drafter, images.loader());
        if !explorations.is_empty() {
            by_book
                .entry(change.book.clone())
                .or_default()
                .extend(explorations);
        }
    }
    changes.retain(|change| !change.findings.is_empty());

    let mut of_rules = Vec::new();
    for explorations in by_book.values() {
        let mut of_book = rule_changes(explorations, drafter, changes);
        add_older_walks(&mut of_book, explorations, drafter);
        of_rules.extend(of_book);
    }
    // Books may share an engine, and then one change of rule shows in each.
    let groups = changes::connected(of_rules).into_iter();
    groups.map(|group| group.members.concat()).collect()
}

/// `others` gets a change for each exploration that differs, though no outcome does.
fn rule_changes(
    explorations: &[Explored],
    drafter: Option<&Drafter>,
    others: &mut Vec<Change>,
) -> Vec<ChangesOfRule> {
    let mut comparisons = Vec::new();
    for (source, explored) in explorations.iter().enumerate() {
        let comparison = explored.comparison(source);
        if comparison
            .as_ref()
            .is_none_or(|it| it.differences.is_empty())
        {
            others.extend(explored.change_besides_outcomes(comparison.as_ref()));
        }
        comparisons.extend(comparison);
    }

    let mut of_rules = Vec::new();
    for rule in changes::rule_changes(&comparisons) {
        let told = tell(&rule, explorations, &comparisons, drafter);
        of_rules.push((told, rule.traits));
    }
    of_rules
}

/// One change for each page on which the rule shows. The first has the examples and the draft.
fn tell(
    rule: &RuleChange,
    explorations: &[Explored],
    comparisons: &[Comparison],
    drafter: Option<&Drafter>,
) -> Vec<Change> {
    let leading = &explorations[rule.causes[0].example.source];
    let mut first = leading.with_findings(findings(&rule.causes));
    let compared: usize = comparisons
        .iter()
        .map(Comparison::compared_move_count)
        .sum();
    first.remarks.push(format!(
        "This changes {} of the {} that were compared.",
        rule.differences.len(),
        counted(compared, "move")
    ));
    if rule.unexplained > 0 {
        let remark = format!("{} of them come about in other ways.", rule.unexplained);
        first.remarks.push(remark);
    }

    let mut told = vec![first.clone()];
    for difference in &rule.differences {
        let explored = &explorations[difference.source];
        if told
            .iter()
            .all(|change| change.page != explored.change.page)
        {
            let mut on_page = explored.with_findings(first.findings.clone());
            on_page.remarks.clone_from(&first.remarks);
            told.push(on_page);
        }
    }

    told[0].examples = rule.causes.iter().map(Example::of).collect();
    let draft = drafter.and_then(|drafter| drafter.draft(leading, &rule.causes[0]));
    told[0].draft = draft.map(Arc::new);
    told
}

/// Where there is room for only a few, the first cause is told, and how far it reaches.
fn findings(causes: &[Cause]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (number, cause) in causes.iter().enumerate() {
        let rank = if number == 0 {
            Rank::Leading
        } else {
            Rank::Repeat
        };
        findings.push(Finding {
            rank,
            ..Finding::behaviour(cause.sentence())
        });
        for words in explanations(cause, number == 0) {
            findings.push(Finding {
                rank,
                is_explanation: true,
                ..Finding::behaviour(words)
            });
        }
    }
    findings
}

/// The most telling comes first. Learnt facts show little of a World, so there that is the play.
fn explanations(cause: &Cause, is_leading: bool) -> Vec<String> {
    let mut about_the_play = Vec::new();
    if is_leading {
        about_the_play.extend(changes::way_there(cause.example));
        about_the_play.extend(cause.boundary());
    }
    let mut sentences = Vec::from_iter(cause.pictures());
    if cause.example.plays.is_learnt() {
        sentences.extend(about_the_play);
        sentences.extend(cause.extent());
    } else {
        sentences.extend(cause.extent());
        sentences.extend(about_the_play);
    }
    sentences
}

/// Walks that were approved as checksums have no old side, so all of a book's are told as one.
fn add_older_walks(
    of_rules: &mut Vec<ChangesOfRule>,
    explorations: &[Explored],
    drafter: Option<&Drafter>,
) {
    let mut walks: Vec<(&Explored, &DifferingWalks)> = Vec::new();
    for explored in explorations {
        if let Sides::Checksums(differing) = &explored.sides {
            walks.push((explored, differing));
        }
    }
    let count: usize = walks.iter().map(|(_, differing)| differing.count).sum();
    let total: usize = walks.iter().map(|(_, differing)| differing.total).sum();
    let Some(&(explored, differing)) = walks.iter().min_by_key(|(_, it)| it.moves_until_soonest())
    else {
        return;
    };

    let remark = format!(
        "{count} of {} went differently.",
        counted(total, "random walk")
    );
    // A table of cases tells a change better than a checksum can.
    if let Some((changes, _)) = of_rules.first_mut() {
        for change in changes {
            change.remarks.push(remark.clone());
        }
        return;
    }

    let sentence = match &differing.soonest {
        Some((plays, position)) => walk_sentence(plays, *position),
        None => "Random walks now go differently.".into(),
    };
    let mut change = explored.with_findings(vec![Finding::behaviour(sentence)]);
    change.remarks = vec![
        remark,
        "The approved page kept only their checksums.".into(),
    ];
    if let (Some(drafter), Some((plays, position))) = (drafter, &differing.soonest) {
        change.draft = drafter.draft_play(explored, plays, *position).map(Arc::new);
    }
    of_rules.push((vec![change], BTreeSet::new()));
}

fn walk_sentence(plays: &Plays, position: Position) -> String {
    let played = plays.played(position);
    let mut sentence = format!(
        "A random walk now goes differently when {}.",
        played.step.text
    );
    if let Some(caption) = played.captions().last() {
        sentence += &format!(" Now: {caption}");
    }
    sentence
}

impl Explored {
    fn with_findings(&self, findings: Vec<Finding>) -> Change {
        Change {
            kind: findings
                .iter()
                .map(|it| it.kind)
                .min()
                .unwrap_or(Kind::Behaviour),
            findings,
            remarks: Vec::new(),
            consequences: 0,
            is_explored: true,
            ..self.change.clone()
        }
    }
}
