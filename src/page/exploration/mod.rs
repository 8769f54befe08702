//! An exploration on a page: frames for people to read, and the name of its record.

mod cases;
mod format_2;
mod learnt;
mod outcomes;
pub mod record;
mod walks;

use std::sync::Arc;

pub use self::cases::change_in_words;
use self::format_2::OlderExploration;
use crate::{
    model::{
        Exploration, Figure, Frame, OldAndNew, Outcome, Scenario, Status, Step, StepResult,
        exploration::{
            BrokenRule, CaseTable, ExplorationRecord, ExplorationReport, HeldRule, Plays, Position,
            Purpose,
        },
    },
    store::packed,
    text::counted,
};

const RECORD_CAPTION: &str = "Every move and its outcome are kept in a record.";

/// Gives each copy of a stored file that is at hand, by its name.
pub type Load<'a> = &'a (dyn Fn(&str) -> Vec<Vec<u8>> + Sync);

/// The two sides of an exploration, as far as their pages have them.
pub enum Comparable {
    Records(Box<OldAndNew<ExplorationRecord>>),
    /// One side has only a table of cases, so nothing else of these plays is compared.
    Tables(Box<OldAndNew<Plays>>),
    /// One side has only the checksums of its walks, so what they did is not known.
    Checksums(Box<DifferingWalks>),
    /// A record is missing or damaged.
    Unreadable,
}

pub struct DifferingWalks {
    pub count: usize,
    pub total: usize,
    /// The new plays, and the move at which a walk differs soonest.
    pub soonest: Option<(Plays, Position)>,
}

impl DifferingWalks {
    pub fn moves_until_soonest(&self) -> usize {
        match &self.soonest {
            Some((plays, position)) => plays.depth(*position),
            None => usize::MAX,
        }
    }
}

/// The result of the exploring step that made this report.
pub fn result(report: ExplorationReport) -> StepResult {
    let (mut frames, mut exploration) = summary_of(&report.record);
    frames.extend(learnt::unused(&report.unused));
    frames.extend(report.held_rules.iter().map(held_rule));
    let packed::Packed { name, data } = packed::pack(&record::write(&report.record));
    frames.push(Frame::new(RECORD_CAPTION).figure(Figure::Record { name, data }));

    let mut result = StepResult::ended(Status::Passed, "");
    if !report.broken_rules.is_empty() {
        let messages: Vec<String> = report.broken_rules.iter().map(broken_rule).collect();
        result = StepResult::ended(Status::Failed, messages.join("\n\n"));
        exploration = Exploration::Broken(report.broken_rules);
    }
    StepResult {
        frames,
        exploration: Some(Arc::new(exploration)),
        ..result
    }
}

fn summary_of(record: &ExplorationRecord) -> (Vec<Frame>, Exploration) {
    let plays = &record.plays;
    match &record.purpose {
        Purpose::Cases {
            columns,
            cases,
            limit,
        } => {
            let table = CaseTable::of(plays, columns, cases);
            (
                cases::frames(&table, limit.as_deref()),
                Exploration::Cases(table),
            )
        }
        Purpose::Walks { ends } => (walks::frames(plays, ends), Exploration::Summarised),
        Purpose::Learnt {
            ends,
            variation_count,
            probes,
        } => {
            let mut frames = learnt::frames(plays, ends, *variation_count, probes);
            frames.extend(walks::sample(plays, ends));
            (frames, Exploration::Learnt)
        }
    }
}

fn held_rule(rule: &HeldRule) -> Frame {
    let title = &rule.title;
    if rule.move_count == 0 {
        return Frame::new(format!(
            "The rule “{title}” never applied here: its Thens did not pass."
        ));
    }
    let moves = counted(rule.move_count, "move");
    Frame::new(format!("The rule “{title}” held for {moves}.")).mark(true, "Always")
}

fn broken_rule(rule: &BrokenRule) -> String {
    let BrokenRule {
        title, file, line, ..
    } = rule;
    format!(
        "The rule “{title}” ({file}:{line}) does not always hold: {}",
        rule.explanation()
    )
}

/// The record that an exploring step has just made.
pub fn record_in(frames: &[Frame]) -> Option<ExplorationRecord> {
    match &frames.last()?.figure {
        Some(Figure::Record { name, data }) => read_record(name, data),
        _ => None,
    }
}

/// Whether a scenario's text may hold an exploration. This is far quicker than reading it.
pub(super) fn may_be_in(text: &str) -> bool {
    let mut signs = format_2::CAPTION_STARTS.into_iter().chain([RECORD_CAPTION]);
    signs.any(|sign| text.contains(sign))
}

/// Marks each step whose frames are those of an exploration.
///
/// Only the readers of pages and of emitted Messages call this.
pub fn recognise(scenario: &Scenario, outcome: &mut Outcome) {
    for (step, result) in scenario.steps.iter().zip(&mut outcome.steps) {
        result.exploration = shown_by(step, &result.frames).map(Arc::new);
    }
}

fn shown_by(step: &Step, frames: &[Frame]) -> Option<Exploration> {
    let table = match &frames.last()?.figure {
        // Only Messages hold the record itself.
        Some(Figure::Record { name, data }) => read_record(name, data).and_then(|it| it.table()),
        _ => match OlderExploration::read(step, frames)? {
            OlderExploration::Cases(table) => Some(table),
            OlderExploration::Walks(_) => None,
        },
    };
    Some(table.map_or(Exploration::Summarised, Exploration::Cases))
}

fn read_record(name: &str, data: &[u8]) -> Option<ExplorationRecord> {
    record::read(&packed::unpack(name, data)?)
}

/// What a page has of one exploration.
enum Stored {
    Record(Box<ExplorationRecord>),
    Older(OlderExploration),
    Unreadable,
}

impl Stored {
    fn read(step: &Step, frames: &[Frame], load: Load) -> Option<Self> {
        let Some(name) = record_name(frames) else {
            return OlderExploration::read(step, frames).map(Self::Older);
        };
        let record = load(name).iter().find_map(|data| read_record(name, data));
        Some(record.map(Box::new).map_or(Self::Unreadable, Self::Record))
    }
}

/// Whether both sides name the same record, and so had the very same plays and outcomes.
pub fn have_one_record(frames: OldAndNew<&[Frame]>) -> bool {
    record_name(frames.old).is_some() && record_name(frames.old) == record_name(frames.new)
}

fn record_name(frames: &[Frame]) -> Option<&str> {
    match &frames.last()?.figure {
        Some(Figure::Record { name, .. }) => Some(name),
        _ => None,
    }
}

/// `None` unless the frames of both sides are those of explorations that can be compared.
pub fn comparable(step: &Step, frames: OldAndNew<&[Frame]>, load: Load) -> Option<Comparable> {
    let old = Stored::read(step, frames.old, load)?;
    let new = Stored::read(step, frames.new, load)?;
    match (old, new) {
        (Stored::Unreadable, _) | (_, Stored::Unreadable) => Some(Comparable::Unreadable),
        (Stored::Record(old), Stored::Record(new)) => {
            Some(Comparable::Records(Box::new(OldAndNew {
                old: *old,
                new: *new,
            })))
        }
        (Stored::Older(old), Stored::Record(new)) => old.beside_record(*new),
        (Stored::Older(old), Stored::Older(new)) => old.beside_older(new),
        (Stored::Record(_), Stored::Older(_)) => None,
    }
}

/// Whether the frames of format 2 are what that format would have kept of the newer ones.
pub(super) fn is_same_in_format_2(step: &Step, frames: OldAndNew<&[Frame]>, load: Load) -> bool {
    let Some(older) = OlderExploration::read(step, frames.old) else {
        return false;
    };
    // The first caption of a table is the same in both formats, and says where it stops.
    if matches!(older, OlderExploration::Cases(_)) && frames.old.first() != frames.new.first() {
        return false;
    }
    match Stored::read(step, frames.new, load) {
        Some(Stored::Record(record)) => older.is_same_as(&record),
        _ => false,
    }
}
