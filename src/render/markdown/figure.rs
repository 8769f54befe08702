//! Frames as Markdown.

use std::fmt::Write;

use super::{BOARD_RULE, FRAME, LINK, PATH, TONES, escape};
use crate::{
    Board, Cell, Frame, Layout, Token,
    book::{
        Figure, coin_glyph, die_glyph,
        naming::{self, IMAGES},
    },
    spec::prose,
};

/// Writes the frames of one page.
pub struct Frames<'a> {
    page: &'a str,
    /// The last board's fixed text, which the next board nearly always shares.
    stencil: Option<Stencil>,
    /// Whether a frame with no group would be taken for part of the group before it.
    in_group: bool,
}

struct Stencil {
    layout: Layout,
    /// The text up to where each cell's tokens go, with that cell's index.
    pieces: Vec<(String, usize)>,
    tail: String,
}

impl<'a> Frames<'a> {
    pub fn new(page: &'a str) -> Self {
        Self { page, stencil: None, in_group: false }
    }

    /// A step or a heading has ended the group.
    pub fn end_group(&mut self) {
        self.in_group = false;
    }

    pub fn strip(&mut self, out: &mut String, heading_level: usize, frames: &[&Frame]) {
        let group = frames.first().map_or("", |frame| frame.group.trim());
        if !group.is_empty() {
            escape::heading(out, heading_level, group);
        } else if self.in_group {
            out.push_str("\n---\n");
        }
        self.in_group = !group.is_empty();
        frames.iter().for_each(|frame| self.frame(out, frame));
    }

    fn frame(&mut self, out: &mut String, frame: &Frame) {
        out.extend(["\n", FRAME]);
        frame.dice.iter().for_each(|&face| out.extend([' ', die_glyph(face)]));
        if let Some(mark) = &frame.mark {
            out.push_str(" **");
            escape::inline(out, &format!("{} {}", mark.glyph(), mark.label));
            out.push_str("**");
        }
        if !frame.caption.trim().is_empty() {
            out.push(' ');
            escape::caption(out, &frame.caption);
        }
        out.push('\n');
        match &frame.figure {
            Some(Figure::Board(board)) => self.board(out, board),
            Some(Figure::Table { rows }) => escape::table(out, "", rows),
            Some(Figure::Transcript { text }) => escape::code_block(out, "text", text),
            Some(Figure::StoredImage(name)) => {
                let source = naming::relative(self.page, &format!("{IMAGES}/{name}"));
                _ = writeln!(out, "\n![{}]({source})", escape::escaped(&frame.caption));
            }
            Some(Figure::Link(url))
                if prose::is_external(url)
                    && !url.contains(|c: char| c.is_whitespace() || c.is_control() || "<>".contains(c)) =>
            {
                _ = writeln!(out, "\n{LINK}<{url}>");
            }
            Some(Figure::Link(text)) => _ = writeln!(out, "\n{LINK}{}", escape::escaped(text)),
            Some(Figure::Image { .. } | Figure::Download(_)) | None => {}
        }
    }

    fn board(&mut self, out: &mut String, board: &Board) {
        self.stencil.take_if(|stencil| stencil.layout != board.layout);
        let stencil = self.stencil.get_or_insert_with(|| Stencil::of(&board.layout));
        for (piece, cell) in &stencil.pieces {
            out.push_str(piece);
            board.tokens.iter().filter(|token| token.cell == *cell).for_each(|each| token(out, each));
        }
        out.push_str(&stencil.tail);
        for token in board.tokens.iter().filter(|token| !token.path.is_empty()) {
            out.extend(["\n", PATH]);
            escape::board_text(out, &token.name);
            for (index, &cell) in token.path.iter().chain([&token.cell]).enumerate() {
                out.push_str(if index == 0 { " · " } else { " → " });
                escape::board_text(out, board.cell_name(cell));
            }
            out.push('\n');
        }
    }
}

impl Stencil {
    fn of(layout: &Layout) -> Self {
        let (columns, mut pieces) = (layout.columns(), Vec::new());
        // GitHub sets a header row in bold, which here means the current token, so it stays empty.
        let mut text = format!("\n{}|\n{}|\n", "| ".repeat(columns), BOARD_RULE.repeat(columns));
        for row in 0..layout.rows() {
            for column in 0..columns {
                text.push_str("| ");
                let is_here = |cell: &Cell| (usize::from(cell.column), usize::from(cell.row)) == (column, row);
                if let Some(index) = layout.cells().iter().position(is_here) {
                    cell(&mut text, &layout.cells()[index]);
                    pieces.push((std::mem::replace(&mut text, " ".into()), index));
                }
            }
            text.push_str("|\n");
        }
        Self { layout: layout.clone(), pieces, tail: text }
    }
}

fn cell(out: &mut String, cell: &Cell) {
    if let Some((_, square)) = TONES.iter().find(|(tone, _)| *tone == cell.tone) {
        out.extend([*square, ' ']);
    }
    escape::board_text(out, &cell.name);
    for label in cell.labels.iter().filter(|label| !label.trim().is_empty()) {
        out.push_str(" · ");
        escape::board_text(out, label);
    }
    if (cell.width, cell.height) != (1, 1) {
        _ = write!(out, "<!--{}x{}-->", cell.width, cell.height);
    }
}

fn token(out: &mut String, token: &Token) {
    let bold = if token.current { "**" } else { "" };
    let (open, close) = if token.penalised { ("[", "]") } else { ("", "") };
    out.extend(["<br>", bold, open]);
    escape::board_text(out, &token.name);
    out.extend([close, bold]);
    match coin_glyph(token.count) {
        Some(coin) => out.extend([' ', coin]),
        None if token.count > 0 => _ = write!(out, " ({})", token.count),
        None => {}
    }
}
