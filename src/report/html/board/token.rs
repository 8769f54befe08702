//! Places a board's tokens in their cells, and draws each as a pill with its name and its count.

use std::{fmt::Write, sync::Arc};

use unicode_width::UnicodeWidthStr;

use super::{
    cell::TokenArea,
    sizes::{CELL, MARGIN, Sizes, cut_to_width},
};
use crate::{Board, Token, report::html::text::Plain};

const COLOURS: usize = 6;
/// A token with room for fewer letters than this shows only its letter of the key.
const LEAST_LETTERS_FOR_A_CUT_NAME: usize = 9;
const HIGHEST_COUNT_IN_A_CROWD: u32 = 10;

/// The middle of a token, and the width that it may take.
pub struct Place {
    pub x: usize,
    pub y: usize,
    pub room: usize,
}

/// Everything that a token's look depends on.
#[derive(PartialEq, Eq, Hash)]
pub struct TokenStyle {
    pub name: Arc<str>,
    pub count: u32,
    /// The token's position on its board gives it its colour, and its letter of the key.
    position: usize,
    is_current: bool,
    is_penalised: bool,
    room: usize,
    sizes: Sizes,
}

/// The words on a token.
pub struct Label {
    text: String,
    /// Whether some of its name, or its count, had no room.
    pub is_cut_short: bool,
}

/// Gives one place for each token. A crowd in one cell stands in several columns.
pub fn places(board: &Board, areas: &[TokenArea], sizes: Sizes) -> Vec<Place> {
    let mut crowds = vec![0; areas.len()];
    for token in &board.tokens {
        crowds[token.cell] += 1;
    }

    let mut placed = vec![0; areas.len()];
    let mut places = Vec::new();
    for token in &board.tokens {
        let cell = token.cell;
        places.push(place(&areas[cell], placed[cell], crowds[cell], sizes));
        placed[cell] += 1;
    }
    places
}

/// Places the token at `index` of the `crowd` that share an area.
fn place(area: &TokenArea, index: usize, crowd: usize, sizes: Sizes) -> Place {
    let columns = crowd.div_ceil(area.rows);
    let rows = crowd.div_ceil(columns);
    let room = area.width / columns;

    let left = area.middle - area.width / 2 + room * (index % columns);
    let top = area.bottom - (rows - index / columns) * sizes.token_row();
    Place {
        x: left + room / 2,
        y: top + sizes.token_row() / 2 + 1,
        room,
    }
}

/// The number of the style sheet's colour for the token at this position.
pub fn colour(position: usize) -> usize {
    position % COLOURS
}

pub fn key_letter(position: usize) -> char {
    char::from(b'A' + (position % 26) as u8)
}

impl TokenStyle {
    pub fn of(token: &Token, position: usize, room: usize, sizes: Sizes) -> Self {
        Self {
            name: Arc::clone(&token.name),
            count: token.count,
            position,
            is_current: token.current,
            is_penalised: token.penalised,
            room,
            sizes,
        }
    }

    fn is_crowded(&self) -> bool {
        self.room < CELL / 2 + MARGIN
    }

    fn padding(&self) -> usize {
        if self.is_crowded() { 4 } else { 8 }
    }

    fn has_badge(&self) -> bool {
        self.count > 0 && (!self.is_crowded() || self.count <= HIGHEST_COUNT_IN_A_CROWD)
    }

    fn badge_width(&self) -> usize {
        if !self.has_badge() {
            return 0;
        }
        let digits = self.count.to_string().len();
        8 + (self.sizes.letter() + 1) * digits
    }

    fn room_for_label(&self) -> usize {
        let taken = self.badge_width() + self.padding() + 2;
        self.room.saturating_sub(taken).max(self.sizes.letter())
    }

    pub fn label(&self) -> Label {
        // A label may be squeezed to four fifths of its width.
        let mut letters = self.room_for_label() * 5 / 4 / self.sizes.letter();
        if self.is_penalised {
            letters = letters.saturating_sub(1);
        }

        // Cut names that start alike would differ only in colour, so each gets its key's letter.
        let is_whole = self.name.width() <= letters;
        let key = key_letter(self.position);
        let mut text = if is_whole {
            self.name.to_string()
        } else if letters < LEAST_LETTERS_FOR_A_CUT_NAME {
            key.to_string()
        } else {
            format!("{key}: {}", cut_to_width(&self.name, letters - 3))
        };
        if self.is_penalised {
            text = format!("[{text}]");
        }

        let hides_count = self.count > 0 && !self.has_badge();
        Label {
            text,
            is_cut_short: !is_whole || hides_count,
        }
    }

    /// Defines the token with its middle at the origin.
    pub fn write_definition(&self, out: &mut String, id: &str, label: &Label) {
        let colour = colour(self.position);
        let current = if self.is_current { " current" } else { "" };
        let font = self.sizes.font;
        _ = write!(
            out,
            r#"<g id="{id}" class="token c{colour}{current}" font-size="{font}">"#
        );

        let room = self.room_for_label();
        let label_width = room.min(label.text.width() * self.sizes.letter() + MARGIN);
        let width = (label_width + self.badge_width() + self.padding()) as f32;
        let height = font as f32 + 4.0;
        write_pill(out, "", -width / 2.0, width, height);

        _ = write!(
            out,
            r#"<text x="{}" y="{}"{}>{}</text>"#,
            -(self.badge_width() as f32) / 2.0,
            self.baseline(),
            self.sizes.squeezing_attributes(&label.text, room),
            Plain(&label.text)
        );
        if self.has_badge() {
            self.write_badge(out, width / 2.0, height);
        }
        out.push_str("</g>");
    }

    /// Draws the count just inside the right end of its token.
    fn write_badge(&self, out: &mut String, token_right: f32, token_height: f32) {
        let width = self.badge_width() as f32 - 1.0;
        let left = token_right - width - 1.5;
        write_pill(out, r#" class="purse""#, left, width, token_height - 3.0);
        _ = write!(
            out,
            r#"<text class="sum" x="{}" y="{}">{}</text>"#,
            left + width / 2.0,
            self.baseline(),
            self.count
        );
    }

    fn baseline(&self) -> f32 {
        (self.sizes.font as f32 * 0.35).round()
    }
}

fn write_pill(out: &mut String, attributes: &str, left: f32, width: f32, height: f32) {
    let radius = height / 2.0;
    _ = write!(
        out,
        r#"<rect{attributes} x="{left}" y="-{radius}" width="{width}" height="{height}" rx="{radius}"/>"#
    );
}
