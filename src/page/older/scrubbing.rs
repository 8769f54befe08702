//! What format 2 would have recorded of volatile values, and of the order of keys in JSON.

use std::borrow::Cow;

use super::with_approved_scenarios;
use crate::{
    model::{Figure, Frame, OldAndNew, Scenario},
    page::{
        Reader, Section,
        escape::unescaped,
        figure::{FRAME, file},
        format::is_index_text,
        read::blocks,
    },
    scrub::{self, first_edition::Comparer},
};

/// Gives each scenario its approved text, if the older scrubbers would have written that again.
pub fn with_older_scrubbing(page: &str, approved: &str) -> String {
    let page = with_downloads(page, file::with_former_checksum);
    if !is_index_text(&page) {
        return with_approved_scenarios(&page, approved, is_same_scenario);
    }

    // An index repeats the frames of its legend, without their steps.
    let texts = OldAndNew {
        old: approved,
        new: page.as_ref(),
    };
    if is_same_text(texts, &Scenario::default()) {
        approved.to_owned()
    } else {
        page.into_owned()
    }
}

/// Gives each scenario its approved text, if the two differ only in the checksums kept for older formats.
///
/// Those follow the order of keys in JSON, so they are not compared within one format. Gives `None` if
/// neither page has any.
pub fn with_approved_former_checksums(pages: OldAndNew<&str>) -> Option<String> {
    if !file::has_former_checksum(pages.old) && !file::has_former_checksum(pages.new) {
        return None;
    }
    Some(with_approved_scenarios(pages.new, pages.old, |sections| {
        let texts = sections.map(|section| with_downloads(section.text, file::with_own_checksum));
        texts.old == texts.new
    }))
}

/// The text with the line of each download rewritten.
fn with_downloads(text: &str, rewrite: fn(&str) -> String) -> Cow<'_, str> {
    if !file::has_former_checksum(text) {
        return text.into();
    }
    let mut lines = Vec::new();
    for line in text.split('\n') {
        if line.starts_with(file::DOWNLOAD) {
            lines.push(rewrite(line));
        } else {
            lines.push(line.to_owned());
        }
    }
    lines.join("\n").into()
}

fn is_same_scenario(sections: OldAndNew<&Section>) -> bool {
    let scenario = sections.new.read(&mut Reader::default()).scenario;
    is_same_text(sections.map(|section| section.text), &scenario)
}

fn is_same_text(texts: OldAndNew<&str>, scenario: &Scenario) -> bool {
    let blocks = texts.map(|text| blocks(text).collect::<Vec<_>>());
    if blocks.old.len() != blocks.new.len() {
        return false;
    }
    let mut comparer = Comparer::new(scenario);
    let mut pairs = blocks.old.into_iter().zip(blocks.new);
    pairs.all(|(old, new)| is_same_block(OldAndNew { old, new }, &mut comparer))
}

fn is_same_block(blocks: OldAndNew<&str>, comparer: &mut Comparer) -> bool {
    let both_start_with =
        |start: &str| blocks.old.starts_with(start) && blocks.new.starts_with(start);

    // Escapes depend on a value's neighbours, so the texts are compared as they were before escaping.
    let parts = if both_start_with(FRAME) {
        blocks.map(Parts::of_frame)
    } else if both_start_with("#") {
        blocks.map(Parts::of_heading)
    } else {
        return blocks.old == blocks.new;
    };
    let mut pairs = parts.old.texts.iter().zip(&parts.new.texts);
    parts.old.rest == parts.new.rest
        && pairs.all(|(old, new)| comparer.is_same(OldAndNew { old, new }))
}

/// A block, taken apart into the texts that scrubbing may change, and the rest.
struct Parts {
    texts: Vec<String>,
    /// The frame, with each of those texts empty.
    rest: Frame,
}

impl Parts {
    fn of_heading(block: &str) -> Self {
        Self {
            texts: vec![unescaped(block)],
            rest: Frame::default(),
        }
    }

    fn of_frame(block: &str) -> Self {
        let mut rest = Reader::default().frame(block);
        let mut texts = vec![std::mem::take(&mut rest.caption)];
        if let Some(mark) = &mut rest.mark {
            texts.push(std::mem::take(&mut mark.label));
        }

        match &mut rest.figure {
            Some(Figure::Table { rows }) => {
                texts.extend(rows.iter_mut().flatten().map(std::mem::take));
            }
            Some(Figure::Link(url)) => texts.push(std::mem::take(url)),
            Some(Figure::Transcript { text } | Figure::Json { text }) => {
                let text = std::mem::take(text);
                texts.push(scrub::with_sorted_keys(&text).unwrap_or(text));
            }
            // A board's texts are part of its layout, so it is compared as it is written.
            Some(Figure::Board(_)) => {
                let (_caption, grid) = block.split_once('\n').unwrap_or_default();
                texts.push(grid.to_owned());
                rest.figure = Some(Figure::Table { rows: Vec::new() });
            }
            _ => {}
        }
        Self { texts, rest }
    }
}
