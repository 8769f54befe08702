//! Draws one cell of a board, with its name and its labels.

use std::fmt::Write;

use super::sizes::{CELL, MARGIN, Sizes, cut_to_width};
use crate::{Cell, report::html::text::Plain};

/// The space that is left on each side of a cell's box.
const GAP: usize = 2;
/// How far a cell's text stands from its left edge, and from its top.
const TEXT_INDENT: usize = 8;
const TEXT_TOP: usize = 3;

/// The part of a cell that is free for tokens.
#[derive(Clone, Copy)]
pub struct TokenArea {
    pub middle: usize,
    pub bottom: usize,
    pub width: usize,
    pub rows: usize,
}

pub fn write(out: &mut String, cell: &Cell, sizes: Sizes) -> TokenArea {
    let left = usize::from(cell.column) * CELL;
    let top = usize::from(cell.row) * sizes.row;
    let width = usize::from(cell.width) * CELL;
    let height = usize::from(cell.height) * sizes.row;
    _ = write!(
        out,
        r#"<rect class="cell {}" x="{}" y="{}" width="{}" height="{}" rx="9"/>"#,
        cell.tone.word(),
        left + GAP,
        top + GAP,
        width - 2 * GAP,
        height - 2 * GAP
    );

    // One row of tokens always keeps its room. A line may be squeezed to two thirds of its width.
    let most_lines = (height - sizes.token_row() - 2 * MARGIN) / sizes.line();
    let room = width - 3 * MARGIN;
    let most_letters = room * 3 / 2 / sizes.letter();

    let mut text_height = TEXT_TOP;
    for line in sizes.lines(cell).iter().take(most_lines) {
        text_height += sizes.line();
        let text = cut_to_width(&line.text, most_letters);
        _ = write!(
            out,
            r#"<text class="{}" x="{}" y="{}"{}>{}</text>"#,
            line.class,
            left + TEXT_INDENT,
            top + text_height,
            sizes.squeezing_attributes(&text, room),
            Plain(&text)
        );
    }

    let free_height = height - MARGIN - text_height;
    TokenArea {
        middle: left + width / 2,
        bottom: top + height - MARGIN,
        width: width - 2 * MARGIN,
        rows: (free_height / sizes.token_row()).max(1),
    }
}
