//! Boards as SVG. A page defines each layout and each style of a token once, and boards refer to them.

use std::{fmt::Write, sync::Arc};

use foldhash::HashMap;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{
    board_sizes::{CELL, MARGIN, MOST_COLUMNS, Sizes},
    text::{Plain, escape},
};
use crate::{Board, Cell, Layout, Token, model::coin_glyph};

const COLOURS: usize = 6;

/// Opens the figure of a board. The style sheet sizes it by its shape.
pub fn open_figure(out: &mut String, layout: &Layout) {
    _ = match layout.columns() {
        4 => out.write_str(r#"<figure class="board">"#),
        columns @ ..=MOST_COLUMNS => {
            write!(out, r#"<figure class="board" style="--columns:{columns}">"#)
        }
        columns => write!(
            out,
            r#"<figure class="board vast" tabindex="0" style="--columns:{columns}">"#
        ),
    };
}

#[derive(Default)]
pub struct Boards {
    /// Keeps this page's ids apart from those of other pages in the same file.
    prefix: String,
    definitions: String,
    layouts: HashMap<Layout, Arc<Drawn>>,
    /// A board whose labels change has many layouts, which share most of their cells.
    cells: HashMap<(Cell, Sizes), (usize, TokenArea)>,
    last: Option<(Layout, Arc<Drawn>)>,
    styles: HashMap<TokenStyle, (String, bool)>,
}

/// A layout that has been defined.
struct Drawn {
    /// The markup of a board up to its text alternative, and from there to its tokens.
    opening: String,
    background: String,
    areas: Vec<TokenArea>,
    sizes: Sizes,
}

/// The part of a cell that is free for tokens.
#[derive(Clone, Copy)]
struct TokenArea {
    middle: usize,
    bottom: usize,
    width: usize,
    rows: usize,
}

/// The middle of a token, and the width that it may take.
struct Place {
    x: usize,
    y: usize,
    room: usize,
}

#[derive(PartialEq, Eq, Hash)]
struct TokenStyle {
    name: Arc<str>,
    /// The token's position on its board, which gives it a colour and a number.
    position: usize,
    count: u32,
    current: bool,
    penalised: bool,
    room: usize,
    sizes: Sizes,
}

impl Boards {
    pub fn new(prefix: String) -> Self {
        Self {
            prefix,
            ..Self::default()
        }
    }

    /// What the boards drawn so far refer to.
    pub fn definitions(&self) -> String {
        if self.definitions.is_empty() {
            return String::new();
        }
        format!(
            r#"<svg class="defs" aria-hidden="true"><defs>{}</defs></svg>"#,
            self.definitions
        )
    }

    /// Draws a board, with a ring round each token that `is_marked`.
    pub fn draw(&mut self, out: &mut String, board: &Board, is_marked: impl Fn(&Token) -> bool) {
        if self.draw_without_key(out, board, is_marked) {
            key(out, board);
        }
    }

    /// Returns whether some name had no room on it.
    pub fn draw_without_key(
        &mut self,
        out: &mut String,
        board: &Board,
        is_marked: impl Fn(&Token) -> bool,
    ) -> bool {
        let drawn = self.layout(&board.layout);
        let (sizes, places) = (drawn.sizes, places(board, &drawn));
        out.push_str(&drawn.opening);
        for (index, token) in board.tokens.iter().enumerate() {
            if index > 0 {
                out.push_str("; ");
            }
            describe(out, board, token, false);
        }
        if board.tokens.is_empty() {
            out.push_str("An empty board");
        }
        out.push_str(&drawn.background);

        for (position, token) in board
            .tokens
            .iter()
            .enumerate()
            .filter(|(_, token)| !token.path.is_empty())
        {
            _ = write!(out, r#"<polyline data-t="{}" points=""#, Plain(&token.name));
            let Place { x, y, .. } = places[position];
            for area in token.path.iter().map(|&cell| &drawn.areas[cell]) {
                _ = write!(
                    out,
                    "{},{} ",
                    area.middle,
                    area.bottom - sizes.token_row() / 2
                );
            }
            _ = write!(out, r#"{x},{y}"/>"#);
        }
        let mut needs_key = false;
        for (position, token) in board.tokens.iter().enumerate() {
            let Place { x, y, room } = places[position];
            let Token {
                count,
                current,
                penalised,
                ..
            } = *token;
            let (reference, is_shortened) = self.style(TokenStyle {
                name: Arc::clone(&token.name),
                position,
                count,
                current,
                penalised,
                room,
                sizes,
            });
            needs_key |= is_shortened;
            _ = write!(out, r#"{reference} x="{x}" y="{y}"/>"#);
            if is_marked(token) {
                _ = write!(
                    out,
                    r#"<rect class="ring" x="{}" y="{}" width="{}" height="28" rx="14"/>"#,
                    x.saturating_sub(room / 2 + 2),
                    y - 14,
                    room + 4
                );
            }
        }
        out.push_str("</svg>");
        needs_key
    }

    fn layout(&mut self, layout: &Layout) -> Arc<Drawn> {
        if let Some((_, drawn)) = self.last.as_ref().filter(|(last, _)| last == layout) {
            return Arc::clone(drawn);
        }
        let id = format!("{}L{}", self.prefix, self.layouts.len());
        let drawn = self.layouts.entry(layout.clone()).or_insert_with(|| {
            let sizes = Sizes::of(layout);
            _ = write!(
                self.definitions,
                r#"<g id="{id}" font-size="{}">"#,
                sizes.font
            );
            let (out, cells, prefix) = (&mut self.definitions, &mut self.cells, &self.prefix);
            let mut define = |each: &Cell| {
                let known = (each.clone(), sizes);
                if let Some((number, area)) = cells.get(&known) {
                    _ = write!(out, r##"<use href="#{prefix}C{number}"/>"##);
                    return *area;
                }
                _ = write!(out, r#"<g id="{prefix}C{}">"#, cells.len());
                let area = cell(out, each, sizes);
                out.push_str("</g>");
                cells.insert(known, (cells.len(), area));
                area
            };
            let areas = layout.cells().iter().map(&mut define).collect();
            self.definitions.push_str("</g>");
            let (width, height) = (layout.columns() * CELL, layout.rows() * sizes.row);
            let shape = if width == height {
                String::new()
            } else {
                format!(r#" style="--shape:{width}/{height}""#)
            };
            let opening =
                format!(r#"<svg viewBox="0 0 {width} {height}"{shape} role="img" aria-label=""#);
            Arc::new(Drawn {
                opening,
                background: format!(r##""><use href="#{id}"/>"##),
                areas,
                sizes,
            })
        });
        Arc::clone(&self.last.insert((layout.clone(), Arc::clone(drawn))).1)
    }

    /// The start of a `<use>` of this style, and whether the name had to be cut short in it.
    fn style(&mut self, style: TokenStyle) -> (&str, bool) {
        let number = self.styles.len();
        let (reference, is_shortened) = self.styles.entry(style).or_insert_with_key(|style| {
            let id = format!("{}T{number}", self.prefix);
            let is_shortened = token(&mut self.definitions, &id, style);
            (
                format!(
                    r##"<use href="#{id}" data-t="{}" data-n="{}""##,
                    Plain(&style.name),
                    style.count
                ),
                is_shortened,
            )
        });
        (reference, *is_shortened)
    }
}

/// One for each token. A crowd stands in several columns.
fn places(board: &Board, Drawn { areas, sizes, .. }: &Drawn) -> Vec<Place> {
    /// The tokens of one cell.
    #[derive(Clone, Copy, Default)]
    struct Count {
        all: usize,
        placed: usize,
    }
    let mut counts = vec![Count::default(); areas.len()];
    for token in &board.tokens {
        counts[token.cell].all += 1;
    }
    let place = |token: &Token| {
        let area = &areas[token.cell];
        let Count {
            all: crowd,
            placed: rank,
        } = counts[token.cell];
        counts[token.cell].placed += 1;
        let columns = crowd.div_ceil(area.rows);
        let (rows, room) = (crowd.div_ceil(columns), area.width / columns);
        let x = area.middle - area.width / 2 + room * (rank % columns) + room / 2;
        let y =
            area.bottom - (rows - rank / columns) * sizes.token_row() + sizes.token_row() / 2 + 1;
        Place { x, y, room }
    };
    board.tokens.iter().map(place).collect()
}

fn cell(out: &mut String, cell: &Cell, sizes: Sizes) -> TokenArea {
    let [left, width] = [cell.column, cell.width].map(|cells| usize::from(cells) * CELL);
    let [top, height] = [cell.row, cell.height].map(|cells| usize::from(cells) * sizes.row);
    let tone = cell.tone.word();
    _ = write!(
        out,
        r#"<rect class="cell {tone}" x="{}" y="{}" width="{}" height="{}" rx="9"/>"#,
        left + 2,
        top + 2,
        width - 4,
        height - 4
    );
    let room = width - 3 * MARGIN;
    let mut used = 3;
    for (class, line) in sizes
        .lines(cell)
        .into_iter()
        .take((height - sizes.token_row() - 2 * MARGIN) / sizes.line())
    {
        used += sizes.line();
        let (line, _) = cut(&line, room * 3 / 2 / sizes.letter());
        _ = write!(
            out,
            r#"<text class="{class}" x="{}" y="{}"{}>{}</text>"#,
            left + 8,
            top + used,
            squeeze(&line, room, sizes),
            Plain(&line)
        );
    }
    TokenArea {
        middle: left + width / 2,
        bottom: top + height - MARGIN,
        width: width - 2 * MARGIN,
        rows: ((height - MARGIN - used) / sizes.token_row()).max(1),
    }
}

/// The text cut to so many letters' width, and whether it had to be.
fn cut(text: &str, letters: usize) -> (String, bool) {
    if text.width() <= letters {
        return (text.into(), false);
    }
    let mut width = 0;
    let start: String = text
        .chars()
        .take_while(|letter| {
            width += letter.width().unwrap_or(1);
            width < letters
        })
        .collect();
    (start + "…", true)
}

/// Fonts differ, so text that may be too wide is told its length.
fn squeeze(text: &str, room: usize, sizes: Sizes) -> String {
    if sizes.width_of(text) > room {
        format!(r#" textLength="{room}" lengthAdjust="spacingAndGlyphs""#)
    } else {
        String::new()
    }
}

/// Defines a token round the origin. `true` if its name is not all there.
fn token(out: &mut String, id: &str, style: &TokenStyle) -> bool {
    let (letter, font) = (style.sizes.letter(), style.sizes.font as f32);
    let is_crowded = style.room < CELL / 2 + MARGIN;
    let digits = if style.count == 0 || (is_crowded && style.count > 10) {
        String::new()
    } else {
        style.count.to_string()
    };
    let badge = if digits.is_empty() {
        0
    } else {
        8 + (letter + 1) * digits.len()
    };
    let padding = if is_crowded { 4 } else { 8 };
    let brackets = if style.penalised {
        ("[", "]")
    } else {
        ("", "")
    };
    let room = style.room.saturating_sub(badge + padding + 2).max(letter);
    let letters = (room * 5 / 4 / letter).saturating_sub(brackets.0.len());
    let (mut name, is_shortened) = cut(&style.name, letters);
    // Names that start alike would differ only in colour, so a shortened one has its letter in the key.
    if is_shortened {
        let key = key_letter(style.position);
        name = if letters < 9 {
            key.into()
        } else {
            format!("{key}: {}", cut(&style.name, letters - 3).0)
        };
    }
    let label = format!("{}{name}{}", brackets.0, brackets.1);
    let natural = label.width() * letter + MARGIN;
    let width = natural.min(room) + badge + padding;
    let left = -(width as f32) / 2.0;
    let class = format!(
        "token c{}{}",
        style.position % COLOURS,
        if style.current { " current" } else { "" }
    );
    let (height, half, baseline) = (font + 4.0, font / 2.0 + 2.0, (font * 0.35).round());
    _ = write!(out, r#"<g id="{id}" class="{class}" font-size="{font}">"#);
    _ = write!(
        out,
        r#"<rect x="{left}" y="-{half}" width="{width}" height="{height}" rx="{half}"/>"#
    );
    let squeezed = squeeze(&label, room, style.sizes);
    _ = write!(
        out,
        r#"<text x="{}" y="{baseline}"{squeezed}>{}</text>"#,
        -(badge as f32) / 2.0,
        Plain(&label)
    );
    if badge > 0 {
        let (start, size, half) = (-left - badge as f32 - 0.5, badge - 1, half - 1.5);
        _ = write!(
            out,
            r#"<rect class="purse" x="{start}" y="-{half}" width="{size}" height="{}" rx="{half}"/>"#,
            2.0 * half
        );
        _ = write!(
            out,
            r#"<text class="sum" x="{}" y="{baseline}">{digits}</text>"#,
            start + size as f32 / 2.0
        );
    }
    out.push_str("</g>");
    is_shortened || (digits.is_empty() && style.count > 0)
}

fn key_letter(position: usize) -> char {
    char::from(b'A' + (position % 26) as u8)
}

/// Names in full, for a board that had no room for them.
fn key(out: &mut String, board: &Board) {
    out.push_str(r#"<ul class="key">"#);
    for (position, token) in board.tokens.iter().enumerate() {
        let tag = if token.current { "b" } else { "span" };
        _ = write!(
            out,
            r#"<li><i class="seat c{}">{}</i> <{tag}>"#,
            position % COLOURS,
            key_letter(position)
        );
        describe(out, board, token, true);
        _ = write!(out, "</{tag}></li>");
    }
    out.push_str("</ul>");
}

/// "[Pat] ➁ on place 4".
fn describe(out: &mut String, board: &Board, token: &Token, is_html: bool) {
    let (open, close) = if token.penalised {
        ("[", "]")
    } else {
        ("", "")
    };
    out.push_str(if is_html { "<bdi>" } else { "" });
    out.push_str(open);
    _ = escape(out, &token.name, false);
    out.extend([close, if is_html { "</bdi>" } else { "" }]);
    match coin_glyph(token.count) {
        Some(coin) => {
            out.push(' ');
            _ = escape(out, coin.encode_utf8(&mut [0; 4]), is_html);
        }
        None if token.count > 0 => _ = write!(out, " ({})", token.count),
        None => {}
    }
    out.push_str(if token.current && !is_html {
        " (current) on "
    } else {
        " on "
    });
    _ = escape(out, board.cell_name(token.cell), false);
}
