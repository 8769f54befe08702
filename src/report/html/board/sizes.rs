//! How large a board's text and cells are. All lengths are in the SVG's own units.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::{Cell, Layout, text::capitalised};

/// The width of a column.
pub const CELL: usize = 100;
pub const MARGIN: usize = 5;
/// A board with more columns than this scrolls on a phone, since its text would not fit its cells.
pub const MOST_COLUMNS: usize = 6;
/// A board that scrolls shows about this many columns at once.
const COLUMNS_IN_VIEW: usize = 5;
/// The width of a phone's window less our margins, and the smallest text there, both in pixels.
const PHONE_WIDTH: usize = 340;
const SMALLEST_TEXT_ON_A_PHONE: usize = 11;
const SMALLEST_FONT: usize = 14;
const MOST_LINES_IN_A_ROW: usize = 6;

/// The sizes of one layout. Its text can be read on a phone, and its cells are tall enough for it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sizes {
    pub font: usize,
    /// The height of a row of cells.
    pub row: usize,
}

/// A line of a cell's text.
pub struct Line {
    pub class: &'static str,
    pub text: String,
}

impl Sizes {
    pub fn of(layout: &Layout) -> Self {
        let mut columns = layout.columns();
        if columns > MOST_COLUMNS {
            columns = COLUMNS_IN_VIEW;
        }
        let readable_font = (SMALLEST_TEXT_ON_A_PHONE * columns * CELL).div_ceil(PHONE_WIDTH);

        let mut sizes = Self {
            font: readable_font.max(SMALLEST_FONT),
            row: CELL,
        };
        for cell in layout.cells() {
            sizes.row = sizes.row.max(sizes.row_height_for(cell));
        }
        sizes
    }

    /// A cell must hold its text and two rows of tokens.
    fn row_height_for(self, cell: &Cell) -> usize {
        let rows = usize::from(cell.height);
        let lines = self.lines(cell).len().min(MOST_LINES_IN_A_ROW * rows);
        let height = 2 * MARGIN + lines * self.line() + 2 * self.token_row();
        height.div_ceil(rows)
    }

    /// The height of a line of text.
    pub fn line(self) -> usize {
        self.font + 1
    }

    /// The height of a token, with the gap above it.
    pub fn token_row(self) -> usize {
        self.font + 6
    }

    /// The width of an average letter.
    pub fn letter(self) -> usize {
        (self.font * 9).div_ceil(17)
    }

    /// Fonts differ, so a `<text>` that may be wider than its room is told its length.
    pub fn squeezing_attributes(self, text: &str, room: usize) -> String {
        let percent_of_font: usize = text.chars().map(width_in_percent_of_font).sum();
        if percent_of_font * self.font / 100 > room {
            format!(r#" textLength="{room}" lengthAdjust="spacingAndGlyphs""#)
        } else {
            String::new()
        }
    }

    pub fn lines(self, cell: &Cell) -> Vec<Line> {
        let letters = (usize::from(cell.width) * CELL - 2 * MARGIN) / self.letter();
        let mut lines = wrap("name", &name_as_title(&cell.name), letters - 1);
        for label in cell.labels.iter() {
            if !label.trim().is_empty() {
                lines.extend(wrap("label", label, letters * 3 / 2));
            }
        }
        lines
    }
}

/// About how wide a letter is in a common font. Where this errs, it is on the wide side.
fn width_in_percent_of_font(letter: char) -> usize {
    match letter {
        'i' | 'j' | 'l' | 'f' | 't' | 'r' | 'I' | ' ' | '.' | ',' | '\'' => 36,
        'm' | 'w' | 'M' | 'W' => 92,
        _ if letter.is_ascii_uppercase() => 74,
        _ if letter.is_ascii() => 60,
        _ if letter.is_alphabetic() => 60 * letter.width().unwrap_or(1),
        _ => 100,
    }
}

/// Cells are named for the middle of a sentence. A name with capitals of its own stays as it is.
fn name_as_title(name: &str) -> String {
    if name.contains(char::is_uppercase) {
        name.into()
    } else {
        capitalised(name)
    }
}

/// Breaks a text that is too long into two lines, at the space nearest to its middle.
fn wrap(class: &'static str, text: &str, most_letters: usize) -> Vec<Line> {
    let spaces = text.match_indices(' ').map(|(offset, _)| offset);
    let middle_space = spaces.min_by_key(|offset| offset.abs_diff(text.len() / 2));
    let pieces = match middle_space {
        Some(space) if text.width() > most_letters => vec![&text[..space], &text[space + 1..]],
        _ => vec![text],
    };

    let mut lines = Vec::new();
    for piece in pieces {
        lines.push(Line {
            class,
            text: piece.into(),
        });
    }
    lines
}

/// A text that is too wide ends in "…", which counts as one of the letters.
pub fn cut_to_width(text: &str, most_letters: usize) -> String {
    if text.width() <= most_letters {
        return text.into();
    }

    let mut start = String::new();
    let mut width = 0;
    for letter in text.chars() {
        width += letter.width().unwrap_or(1);
        if width >= most_letters {
            break;
        }
        start.push(letter);
    }
    start + "…"
}
