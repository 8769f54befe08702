//! The old and the new side of each exploration in a changed scenario.

use std::collections::BTreeSet;

use super::Drafter;
use crate::{
    approval::{Change, Finding, Kind},
    explore::{
        Replayed,
        changes::{Comparison, change_of_scope},
    },
    model::{
        Frame, OldAndNew, Status,
        exploration::{ExplorationRecord, Plays, Position, Probe},
    },
    page::{
        self, Reader, Recorded,
        exploration::{Comparable, DifferingWalks, Load},
    },
    text::counted,
};

const UNREADABLE: &str = "An exploration went differently, but its approved record is missing or \
    damaged, so the difference cannot be told. Restore the record, or approve anew.";

/// One exploring step whose frames differ.
pub struct Explored {
    pub change: Change,
    /// Among the steps of the new scenario.
    pub position: usize,
    pub sides: Sides,
}

pub enum Sides {
    Records {
        records: Box<OldAndNew<ExplorationRecord>>,
        /// What the old plays do today, where the new ones do not take their steps.
        replayed: Option<Box<Replayed>>,
    },
    Tables(Box<OldAndNew<Plays>>),
    Checksums(Box<DifferingWalks>),
    Unreadable,
}

/// Gives the change's explorations, and leaves it only the findings that they do not account for.
pub fn take_from(change: &mut Change, drafter: Option<&Drafter>, load: Load) -> Vec<Explored> {
    let Some(recorded) = read_both_sides(change) else {
        return Vec::new();
    };
    let mut explorations = Vec::new();
    let mut accounted_for = BTreeSet::new();
    let mut has_same_record = false;
    let old_positions = exploring_positions(&recorded.old);
    for (old, position) in old_positions
        .into_iter()
        .zip(exploring_positions(&recorded.new))
    {
        let frames = OldAndNew {
            old: &recorded.old.outcome.steps[old].frames[..],
            new: &recorded.new.outcome.steps[position].frames[..],
        };
        if frames.old == frames.new {
            continue;
        }
        if page::exploration::have_one_record(frames) {
            has_same_record = true;
            accounted_for.insert(position);
            continue;
        }
        let step = &recorded.new.scenario.steps[position];
        if let Some(comparable) = page::exploration::comparable(step, frames, load) {
            let sides = Sides::from(comparable);
            let mut explored = Explored {
                change: change.clone(),
                position,
                sides,
            };
            if let Some(drafter) = drafter {
                drafter.replay(&mut explored);
            }
            explorations.push(explored);
            accounted_for.insert(position);
        }
    }

    if have_same_steps(change) && is_same_besides(recorded.as_ref(), &accounted_for) {
        if has_same_record && explorations.is_empty() {
            demote_behaviour(change);
        } else {
            change
                .findings
                .retain(|finding| finding.kind != Kind::Behaviour);
            change.consequences = 0;
        }
        change.kind = change
            .findings
            .iter()
            .map(|it| it.kind)
            .min()
            .unwrap_or(change.kind);
    }
    explorations
}

fn read_both_sides(change: &Change) -> Option<OldAndNew<Recorded>> {
    let sides = OldAndNew {
        old: change.old.as_ref()?,
        new: change.new.as_ref()?,
    };
    for side in [sides.old, sides.new] {
        if side.status != Some(Status::Passed) || !side.may_hold_exploration {
            return None;
        }
    }
    Some(sides.map(|side| side.read(&mut Reader::default())))
}

fn exploring_positions(recorded: &Recorded) -> Vec<usize> {
    let results = &recorded.outcome.steps;
    let positions = 0..results.len();
    positions
        .filter(|&position| results[position].exploration.is_some())
        .collect()
}

fn have_same_steps(change: &Change) -> bool {
    change.old.as_ref().map(|old| old.steps) == change.new.as_ref().map(|new| new.steps)
}

fn is_same_besides(recorded: OldAndNew<&Recorded>, positions: &BTreeSet<usize>) -> bool {
    other_frames(recorded.old, positions) == other_frames(recorded.new, positions)
}

fn other_frames<'a>(recorded: &'a Recorded, positions: &BTreeSet<usize>) -> Vec<&'a [Frame]> {
    // The steps come first among the results, so a hook's place is never one of the positions.
    let results = recorded.outcome.results().enumerate();
    let others = results.filter(|(position, _)| !positions.contains(position));
    others.map(|(_, result)| &result.frames[..]).collect()
}

/// The same plays had the same outcomes, so only what the page says of them has changed.
fn demote_behaviour(change: &mut Change) {
    for finding in &mut change.findings {
        if finding.kind == Kind::Behaviour {
            finding.kind = Kind::Explored;
        }
    }
}

impl From<Comparable> for Sides {
    fn from(comparable: Comparable) -> Self {
        match comparable {
            Comparable::Records(records) => Self::Records {
                records,
                replayed: None,
            },
            Comparable::Tables(plays) => Self::Tables(plays),
            Comparable::Checksums(walks) => Self::Checksums(walks),
            Comparable::Unreadable => Self::Unreadable,
        }
    }
}

impl Explored {
    /// `None` if the sides have no plays, or none from the same start.
    pub fn comparison(&self, source: usize) -> Option<Comparison<'_>> {
        let (plays, ignored_topics) = match &self.sides {
            Sides::Records { records, replayed } => {
                let plays = OldAndNew {
                    old: &records.old.plays,
                    new: replayed.as_ref().map_or(&records.new.plays, |it| &it.plays),
                };
                let ignored_topics = match (records.old.probes(), self.new_probes()) {
                    (Some(old), Some(new)) => topics_of_one_side(OldAndNew { old, new }),
                    _ => one_sided_topics(plays),
                };
                (plays, ignored_topics)
            }
            Sides::Tables(plays) => ((**plays).as_ref(), BTreeSet::new()),
            Sides::Checksums(_) | Sides::Unreadable => return None,
        };
        (plays.old.start == plays.new.start).then(|| Comparison::of(source, plays, ignored_topics))
    }

    /// The Thens that the new side's facts were read with, if they were learnt.
    pub fn new_probes(&self) -> Option<&[Probe]> {
        match &self.sides {
            Sides::Records {
                replayed: Some(replayed),
                ..
            } => replayed.probes.as_deref(),
            Sides::Records { records, .. } => records.new.probes(),
            _ => None,
        }
    }

    /// What to tell if no outcome differs.
    pub fn change_besides_outcomes(&self, comparison: Option<&Comparison>) -> Option<Change> {
        // An edit to the scenario is told as that, and is reason enough for other plays.
        if !have_same_steps(&self.change) {
            return None;
        }
        let mut change = match &self.sides {
            Sides::Records { records, .. } => {
                let plays = (**records).as_ref().map(|record| &record.plays);
                self.with_findings(findings_of(Kind::Explored, change_of_scope(plays)))
            }
            // Such a page cannot show that the moves which lead to its cases are as they were.
            Sides::Tables(_) => {
                let sentence = "Other cases arise than those that were approved.";
                return Some(self.with_findings(vec![Finding::behaviour(sentence)]));
            }
            Sides::Unreadable => {
                self.with_findings(vec![Finding::new(Kind::Unreadable, UNREADABLE)])
            }
            Sides::Checksums(_) => return None,
        };
        if let Some(comparison) = comparison {
            let moves = counted(comparison.compared_move_count(), "move");
            change.remarks.push(format!(
                "No outcome differs in the {moves} that both sides played."
            ));
        }
        Some(change)
    }
}

fn findings_of(kind: Kind, sentences: Vec<String>) -> Vec<Finding> {
    let findings = sentences.into_iter();
    findings.map(|words| Finding::new(kind, words)).collect()
}

/// A fact that one side gives from the start, and the other never, is one that was added to the
/// World or taken from it. Any other fact that only one side has may be a new outcome.
fn one_sided_topics(plays: OldAndNew<&Plays>) -> BTreeSet<String> {
    let mut topics = BTreeSet::new();
    for (ours, theirs) in [(plays.old, plays.new), (plays.new, plays.old)] {
        let known_to_them = theirs.topics();
        let from_the_start = ours.facts_at(Position::START).into_keys();
        let own = from_the_start.filter(|topic| !known_to_them.contains(topic));
        topics.extend(own.map(str::to_owned));
    }
    topics
}

/// A Then that only one side asked cannot be said to differ.
fn topics_of_one_side(probes: OldAndNew<&[Probe]>) -> BTreeSet<String> {
    let topics: OldAndNew<BTreeSet<String>> =
        probes.map(|side| side.iter().map(Probe::topic).collect());
    topics
        .old
        .symmetric_difference(&topics.new)
        .cloned()
        .collect()
}
