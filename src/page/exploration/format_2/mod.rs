//! Explorations as format 2 has them. It kept no record: the page held tables, or checksums.

mod cases;
mod walks;

use self::walks::Checksums;
use super::{Comparable, DifferingWalks};
use crate::{
    model::{
        Fact, Frame, Instruction, OldAndNew, Step, StepKind,
        exploration::{
            Case, CaseTable, ExplorationRecord, FactChange, NO_FACT, PlayedMove, Plays, Position,
            Purpose,
        },
    },
    spec::instruction,
};

pub const CAPTION_STARTS: [&str; 2] = [cases::CAPTION_START, walks::CAPTION_START];

pub enum OlderExploration {
    Cases(CaseTable),
    Walks(Vec<Checksums>),
}

impl OlderExploration {
    /// Format 2 has no other mark of an exploration than its sentence and its captions.
    pub fn read(step: &Step, frames: &[Frame]) -> Option<Self> {
        match instruction::parse(&step.text)? {
            Instruction::Cases { .. } => cases::read(frames).map(Self::Cases),
            Instruction::Learn { .. } => None,
            Instruction::Walks { .. } => walks::read(frames).map(Self::Walks),
        }
    }

    /// Whether format 2 would have kept just this of the record.
    pub fn is_same_as(&self, record: &ExplorationRecord) -> bool {
        match (self, &record.purpose) {
            (Self::Cases(table), Purpose::Cases { columns, cases, .. }) => {
                let recorded = CaseTable::of(&record.plays, columns, cases);
                table.columns == recorded.columns && table.has_same_cases(&recorded)
            }
            (Self::Walks(checksums), Purpose::Walks { ends }) => {
                *checksums == checksums_of(&record.plays, ends)
            }
            _ => false,
        }
    }

    /// Sets it beside a later exploration of the same format.
    pub fn beside_older(self, new: Self) -> Option<Comparable> {
        match (self, new) {
            (Self::Cases(old), Self::Cases(new)) => Some(Comparable::Tables(Box::new(OldAndNew {
                old: as_plays(&old),
                new: as_plays(&new),
            }))),
            (Self::Walks(old), Self::Walks(new)) => {
                Some(Comparable::Checksums(Box::new(DifferingWalks {
                    count: old.iter().zip(&new).filter(|(old, new)| old != new).count(),
                    total: new.len(),
                    soonest: None,
                })))
            }
            _ => None,
        }
    }

    pub fn beside_record(self, new: ExplorationRecord) -> Option<Comparable> {
        match (self, &new.purpose) {
            (Self::Cases(old), Purpose::Cases { columns, cases, .. }) => {
                Some(Comparable::Tables(Box::new(OldAndNew {
                    old: with_effects_of(&old, &new.plays, columns, cases),
                    new: new.plays,
                })))
            }
            (Self::Walks(old), Purpose::Walks { ends }) => {
                let parted = where_walks_part(&old, &new.plays, ends);
                let soonest = parted.iter().copied().min_by_key(|&at| new.plays.depth(at));
                Some(Comparable::Checksums(Box::new(DifferingWalks {
                    count: parted.len(),
                    total: ends.len(),
                    soonest: soonest.map(|position| (new.plays, position)),
                })))
            }
            _ => None,
        }
    }
}

fn checksums_of(plays: &Plays, ends: &[Position]) -> Vec<Checksums> {
    let walks = ends.iter().map(|&end| Checksums::of_walk(plays, end));
    walks.collect()
}

/// For each walk that differs, the first move that has another sign, or else its last.
fn where_walks_part(old: &[Checksums], plays: &Plays, ends: &[Position]) -> Vec<Position> {
    let mut parted = Vec::new();
    for (old, &end) in old.iter().zip(ends) {
        let new = Checksums::of_walk(plays, end);
        if *old != new {
            let way = plays.way_to(end);
            parted.push(way.get(old.moves_in_common(&new)).copied().unwrap_or(end));
        }
    }
    parted
}

/// The plays as they would be if each case had the effects that the table gives it.
fn with_effects_of(
    table: &CaseTable,
    plays: &Plays,
    columns: &[String],
    cases: &[Position],
) -> Plays {
    let effects = table.effects_by_cells();
    let mut as_in_table = plays.clone();
    for &position in cases {
        let case = Case::at(plays, position, columns);
        if let Some(effects) = effects.get(&case.cells[..]) {
            let played = PlayedMove {
                changes: effects.iter().map(as_change).collect(),
                ..plays.played(position).clone()
            };
            as_in_table.replace(position, played);
        }
    }
    as_in_table
}

/// Plays in which one made-up Given arranges each situation, and the cases follow it.
fn as_plays(table: &CaseTable) -> Plays {
    let mut plays = Plays::new(Vec::new(), &[]);
    for case in &table.cases {
        let Some((action, cells)) = case.cells.split_last() else {
            continue;
        };
        let mut facts = Vec::new();
        for (topic, sentence) in table.columns.iter().zip(cells) {
            if sentence != NO_FACT {
                facts.push(Fact::new(topic.clone(), sentence));
            }
        }
        facts.sort_by(|a, b| a.topic.cmp(&b.topic));

        let arranging = PlayedMove {
            changes: FactChange::between(&[], &facts),
            ..PlayedMove::of(&Step::new(StepKind::Given, cells.join(", ")))
        };
        let moving = PlayedMove {
            changes: case.effects.iter().map(as_change).collect(),
            ..PlayedMove::of(&Step::new(StepKind::When, action.clone()))
        };
        // A table that was edited to hold a case twice keeps the first.
        if let Ok(situation) = plays.add(Position::START, arranging) {
            _ = plays.add(situation, moving);
        }
    }
    plays
}

fn as_change((topic, sentence): (&String, &String)) -> FactChange {
    FactChange {
        topic: topic.clone(),
        sentence: (sentence != NO_FACT).then(|| sentence.clone()),
    }
}
