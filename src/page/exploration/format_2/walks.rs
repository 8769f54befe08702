//! Format 2's walks: a transcript with the checksums of one walk on each line.
//!
//! Approved pages depend on every hash here, so none may change.

use xxhash_rust::xxh3::xxh3_64_with_seed as hash;

use crate::model::{
    Figure, Frame,
    exploration::{Facts, PlayedMove, Plays, Position},
};

pub const CAPTION_START: &str = "Walked: ";
const CAPTION_END: &str = "Each line holds the checksums of one walk.";

const SIGNS: &[u8; 62] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// How many signs the checksum of a whole walk has.
const SIGNS_OF_A_WALK: u32 = 6;

#[derive(PartialEq)]
pub struct Checksums {
    /// One letter or digit for each move.
    signs: String,
    /// A longer checksum of the whole walk, since two moves share a sign now and then.
    whole: String,
}

/// `None` unless these are the frames of walks.
pub fn read(frames: &[Frame]) -> Option<Vec<Checksums>> {
    let [frame] = frames else { return None };
    let Some(Figure::Transcript { text }) = &frame.figure else {
        return None;
    };
    if !frame.caption.starts_with(CAPTION_START) || !frame.caption.ends_with(CAPTION_END) {
        return None;
    }
    Some(text.lines().map(Checksums::read).collect())
}

impl Checksums {
    fn read(line: &str) -> Self {
        let (signs, whole) = line.rsplit_once(' ').unwrap_or(("", line));
        Self {
            signs: signs.into(),
            whole: whole.into(),
        }
    }

    /// What format 2 kept of the walk that ends here.
    pub fn of_walk(plays: &Plays, end: Position) -> Self {
        let mut facts = plays.facts_at(Position::START);
        let mut signs = String::new();
        let mut whole_checksum = 0;
        for position in plays.way_to(end) {
            let played = plays.played(position);
            played.apply_to(&mut facts);
            let checksum = checksum_of_move(played, &facts);
            signs.push(sign(checksum));
            whole_checksum = hash(&checksum.to_le_bytes(), whole_checksum);
        }

        let whole = (0..SIGNS_OF_A_WALK).map(|place| sign(whole_checksum >> (10 * place)));
        Self {
            signs,
            whole: whole.collect(),
        }
    }

    /// How many of their first moves two walks have the same signs for.
    pub fn moves_in_common(&self, other: &Self) -> usize {
        let pairs = self.signs.bytes().zip(other.signs.bytes());
        pairs.take_while(|(ours, theirs)| ours == theirs).count()
    }
}

fn checksum_of_move(played: &PlayedMove, facts_after: &Facts) -> u64 {
    let mut sum = hash(played.step.text.as_bytes(), 0);
    for sentence in facts_after.values() {
        sum = hash(sentence.as_bytes(), sum);
    }
    for picture in &played.pictures {
        sum = hash(picture.caption.as_bytes(), sum);
        sum = hash(&picture.dice, sum);
        if let Some(mark) = &picture.mark {
            sum = hash(mark.label.as_bytes(), sum ^ u64::from(mark.ok));
        }
        for cell in picture.rows.iter().flatten() {
            sum = hash(cell.as_bytes(), sum);
        }
    }
    sum
}

fn sign(checksum: u64) -> char {
    SIGNS[(checksum % SIGNS.len() as u64) as usize].into()
}
