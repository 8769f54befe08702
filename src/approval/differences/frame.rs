//! Compares the parts of two frames: figure, heading, dice, mark and caption.

use super::{
    image::Images,
    pictures::{figure_name, key},
    table, text,
};
use crate::{
    approval::{
        Finding, contrast::contrasted, finding::without_numbers, number::Number, quote::quoted,
        shift::Shift,
    },
    model::{Download, Figure, Frame, OldAndNew},
    text::counted,
};

/// `state` says what became of a frame that only one side has.
pub fn came_or_went(state: &str, frame: &Frame) -> Finding {
    let caption = quoted(&frame.caption);
    let words = match frame.figure {
        Some(_) => format!("{state}: {caption}, with {}.", figure_name(frame)),
        None => format!("{state}: {caption}."),
    };
    Finding::behaviour(words)
        .about(state, key(frame))
        .with_words_of(&frame.caption)
}

/// Compares any figures but two boards.
pub fn in_figure(frames: OldAndNew<&Frame>, images: &Images) -> Vec<Finding> {
    let mut findings = match (&frames.old.figure, &frames.new.figure) {
        (old, new) if old == new => return Vec::new(),
        (Some(old), Some(new)) => in_content(old, new, &frames.new.caption, images),
        _ => Vec::new(),
    };
    if findings.is_empty() {
        findings.push(in_kind_of_figure(frames));
    }
    let caption = without_numbers(&frames.new.caption);
    findings
        .into_iter()
        .map(|finding| finding.with_facet(&caption))
        .collect()
}

fn in_content(old: &Figure, new: &Figure, caption: &str, images: &Images) -> Vec<Finding> {
    use Figure::{Json, Link, StoredImage, Table, Transcript};
    match (old, new) {
        (Table { rows: old }, Table { rows: new }) => table::findings(old, new),
        (
            Transcript { text: old } | Json { text: old },
            Transcript { text: new } | Json { text: new },
        ) => text::findings(old, new),
        (StoredImage(old), StoredImage(new)) => {
            vec![images.finding(OldAndNew { old, new }, caption)]
        }
        (Link(old), Link(new)) => contrasted("the link is", old, new),
        (Figure::Download(old), Figure::Download(new)) => vec![in_download(old, new)],
        _ => Vec::new(),
    }
}

fn in_download(old: &Download, new: &Download) -> Finding {
    let files = OldAndNew { old, new }.map(|download| match &download.content {
        Some((size, checksum)) => format!("{} with checksum {checksum}", counted(*size, "byte")),
        None => "not compared".into(),
    });
    let words = format!("the file is {}; was {}.", files.new, files.old);
    let mut finding = Finding::behaviour(words).about("download", files);
    if let (Some((old_size, _)), Some((new_size, _))) = (&old.content, &new.content) {
        let shift = Shift::between(Number::whole(*old_size), Number::whole(*new_size));
        finding.shifts.push(shift.named("the file's size"));
    }
    finding
}

fn in_kind_of_figure(frames: OldAndNew<&Frame>) -> Finding {
    let OldAndNew { old, new } = frames.map(figure_name);
    if old == new {
        Finding::behaviour("the figure is laid out differently.")
    } else {
        Finding::behaviour(format!("the picture has {new}; was {old}."))
    }
}

pub fn in_heading(frames: OldAndNew<&Frame>) -> Option<Finding> {
    let headings = frames.map(|frame| frame.group.as_str());
    if headings.old == headings.new {
        return None;
    }
    let words = match headings.old {
        "" => "this stood under no heading.".into(),
        heading => format!("this stood under {}.", quoted(heading)),
    };
    Some(Finding::behaviour(words).about("heading", headings.map(without_numbers)))
}

/// Whether the headings differ, and only in their numbers.
pub fn is_renumbered(frames: OldAndNew<&Frame>) -> bool {
    let OldAndNew { old, new } = frames.map(|frame| &frame.group);
    old != new && without_numbers(old) == without_numbers(new)
}

pub fn in_dice(frames: OldAndNew<&Frame>) -> Option<Finding> {
    if frames.old.dice == frames.new.dice {
        return None;
    }
    let rolls = frames.map(roll_in_words);
    let words = format!("the roll is {}; was {}.", rolls.new, rolls.old);
    Some(Finding::behaviour(words).about("roll", rolls))
}

fn roll_in_words(frame: &Frame) -> String {
    if frame.dice.is_empty() {
        return "none".into();
    }
    let faces: Vec<String> = frame.dice.iter().map(u8::to_string).collect();
    faces.join(" and ")
}

pub fn in_mark_and_caption(frames: OldAndNew<&Frame>) -> Vec<Finding> {
    let marks = frames.map(|frame| match &frame.mark {
        Some(mark) => format!("{} {}", mark.glyph(), mark.label),
        None => String::new(),
    });
    let mut findings = contrasted("the mark is", &marks.old, &marks.new);
    findings.extend(contrasted("now", &frames.old.caption, &frames.new.caption));
    findings
}
