//! Lines up the pictures of two recordings of a scenario.

use super::parting::{self, Parting};
use crate::{
    approval::{
        align::{self, Pair, hash},
        quote::quoted,
    },
    model::{Board, Entry, Exploration, Figure, Frame, OldAndNew},
    page::Recorded,
    text::shortened,
};

/// No turn has more pictures than this, and an endless group must not cost more.
const MOST_IN_A_GROUP: usize = 50;
const LONGEST_PLACE: usize = 200;

/// A frame, and where it stands in its scenario.
pub struct Picture<'a> {
    pub frame: &'a Frame,
    /// The step or hook that shows it.
    pub shown_by: Entry<'a>,
    pub steps_before: usize,
    /// Whether its step shows other frames too.
    has_neighbours: bool,
    pub is_of_a_failure: bool,
    pub exploration: Option<&'a Exploration>,
}

impl Picture<'_> {
    /// Where it stands, as in "Turn 7" or "After “When Ann pays”".
    pub fn place(&self) -> String {
        let frame = self.frame;
        if !frame.group.is_empty() {
            return shortened(&frame.group, LONGEST_PLACE).into();
        }
        let step = quoted(&self.shown_by.title());
        if self.has_neighbours && frame.figure.is_some() && !frame.caption.is_empty() {
            format!("After {step}, in {}", quoted(&frame.caption))
        } else {
            format!("After {step}")
        }
    }

    /// The text by whose likeness it is paired, if no picture has its key.
    fn text(&self) -> String {
        let frame = self.frame;
        format!("{} {} {}", frame.group, frame.caption, figure_name(frame))
    }
}

pub struct Pictures<'a> {
    pub old: Vec<Picture<'a>>,
    pub new: Vec<Picture<'a>>,
    /// The pairs hold every picture but those that are out of step.
    pub pairs: Vec<Pair>,
    pub parting: Option<Parting>,
}

impl<'a> Pictures<'a> {
    pub fn of(old: &'a Recorded, new: &'a Recorded) -> Self {
        let old = pictures_of(old);
        let new = pictures_of(new);
        let mut pairs = paired(&old, &new);
        let parting = parting::cut_out(
            &mut pairs,
            OldAndNew {
                old: &old,
                new: &new,
            },
        );
        Self {
            old,
            new,
            pairs,
            parting,
        }
    }

    /// The pictures of each side that follow the parting. Neither side is empty.
    pub fn out_of_step(&self, parting: &Parting) -> OldAndNew<&[Picture<'a>]> {
        OldAndNew {
            old: &self.old[parting.out_of_step.old.clone()],
            new: &self.new[parting.out_of_step.new.clone()],
        }
    }

    pub fn at(&self, pair: Pair) -> Pair<&Picture<'a>> {
        pair.items(&self.old, &self.new)
    }

    /// The last board on each side of the group that these two pictures belong to.
    pub fn last_boards(&self, positions: OldAndNew<usize>) -> Option<OldAndNew<&'a Board>> {
        Some(OldAndNew {
            old: last_board_of_first_group(&self.old[positions.old..])?,
            new: last_board_of_first_group(&self.new[positions.new..])?,
        })
    }
}

fn pictures_of(recorded: &Recorded) -> Vec<Picture<'_>> {
    let mut pictures = Vec::new();
    let mut steps_before = 0;
    for (entry, result) in recorded.outcome.in_order(&recorded.scenario) {
        if matches!(entry, Entry::Step(..)) {
            steps_before += 1;
        }
        pictures.extend(result.frames.iter().map(|frame| Picture {
            frame,
            shown_by: entry.clone(),
            steps_before,
            has_neighbours: result.frames.len() > 1,
            is_of_a_failure: result.status.fails(),
            exploration: result.exploration.as_deref(),
        }));
    }
    pictures
}

pub(super) fn paired(old: &[Picture], new: &[Picture]) -> Vec<Pair> {
    let have_the_same_captions = old.len() == new.len()
        && old.iter().zip(new).all(|(old, new)| {
            old.frame.caption == new.frame.caption && old.steps_before == new.steps_before
        });
    if !have_the_same_captions {
        return align::align(old, new, |picture| key(picture.frame), Picture::text);
    }
    let mut pairs = Vec::new();
    align::pair_in_order(&mut pairs, 0..old.len(), 0..new.len());
    pairs
}

fn last_board_of_first_group<'a>(pictures: &[Picture<'a>]) -> Option<&'a Board> {
    let first = &pictures[0];
    let group = pictures.iter().take(MOST_IN_A_GROUP).take_while(|picture| {
        picture.frame.group == first.frame.group && picture.steps_before == first.steps_before
    });
    group.filter_map(|picture| picture.frame.as_board()).last()
}

/// Frames with equal keys show the same moment. A board is no part of the key, as its caption says
/// which moment it shows, whatever is on it.
pub fn key(frame: &Frame) -> u64 {
    let figure = match &frame.figure {
        Some(Figure::Table { rows }) => hash(rows),
        Some(
            Figure::Transcript { text }
            | Figure::Json { text }
            | Figure::StoredImage(text)
            | Figure::Record { name: text, .. }
            | Figure::Link(text),
        ) => hash(text),
        Some(Figure::Download(download)) => hash(&download.content),
        _ => 0,
    };
    hash((&frame.caption, &frame.dice, figure))
}

pub fn figure_name(frame: &Frame) -> &'static str {
    match frame.figure {
        None => "no figure",
        Some(Figure::Board(_)) => "a board",
        Some(Figure::Table { .. }) => "a table",
        Some(Figure::Transcript { .. }) => "text",
        Some(Figure::Json { .. }) => "JSON",
        Some(Figure::Image { .. } | Figure::StoredImage(_)) => "an image",
        Some(Figure::Download(_)) => "a download",
        Some(Figure::Link(_)) => "a link",
        Some(Figure::Record { .. }) => "a record",
    }
}
