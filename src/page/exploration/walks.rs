//! Random walks as a transcript, with the checksums of one walk on each line.

use crate::{
    model::{Figure, Frame, WalkChecksums},
    text::counted,
};

pub(super) const CAPTION_START: &str = "Walked: ";
const CAPTION_END: &str = "Each line holds the checksums of one walk.";

pub fn frames(walks: &[WalkChecksums]) -> Vec<Frame> {
    let move_count = walks.iter().map(|walk| walk.signs.len()).sum();
    let caption = format!(
        "{CAPTION_START}{}, in {}. {CAPTION_END}",
        counted(move_count, "move"),
        counted(walks.len(), "random walk")
    );
    let lines: Vec<String> = walks.iter().map(line).collect();
    vec![Frame::new(caption).transcript(lines.join("\n"))]
}

fn line(walk: &WalkChecksums) -> String {
    if walk.signs.is_empty() {
        walk.whole.clone()
    } else {
        format!("{} {}", walk.signs, walk.whole)
    }
}

/// `None` unless these are the frames of walks.
pub(super) fn read(frames: &[Frame]) -> Option<Vec<WalkChecksums>> {
    let [frame] = frames else { return None };
    let Some(Figure::Transcript { text }) = &frame.figure else {
        return None;
    };
    if !frame.caption.starts_with(CAPTION_START) || !frame.caption.ends_with(CAPTION_END) {
        return None;
    }
    Some(text.lines().map(read_line).collect())
}

fn read_line(line: &str) -> WalkChecksums {
    let (signs, whole) = line.rsplit_once(' ').unwrap_or(("", line));
    WalkChecksums {
        signs: signs.into(),
        whole: whole.into(),
    }
}
