//! How large a board's text and cells are. All lengths are in the SVG's own units.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::{Cell, Layout};

/// The width of a column.
pub const CELL: usize = 100;
pub const MARGIN: usize = 5;
/// A phone's window, in pixels, less our margins; and the least size of text there.
const PHONE: usize = 340;
const LEAST_TEXT: usize = 11;
/// A board with more columns than this scrolls on a phone, since its text would not fit in its cells.
pub const MOST_COLUMNS: usize = 6;
const MOST_LINES: usize = 6;

/// The sizes of one layout. Its text is large enough to read on a phone, and its cells tall enough to hold that.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sizes {
    pub font: usize,
    pub row: usize,
}

impl Sizes {
    pub fn of(layout: &Layout) -> Self {
        let columns = Some(layout.columns())
            .filter(|columns| *columns <= MOST_COLUMNS)
            .unwrap_or(5);
        let mut sizes = Self {
            font: (LEAST_TEXT * columns * CELL).div_ceil(PHONE).max(14),
            row: CELL,
        };
        let needed = |cell: &Cell| {
            let lines = sizes
                .lines(cell)
                .len()
                .min(MOST_LINES * usize::from(cell.height));
            (2 * MARGIN + lines * sizes.line() + 2 * sizes.token_row())
                .div_ceil(usize::from(cell.height))
        };
        sizes.row = layout.cells().iter().map(needed).fold(CELL, usize::max);
        sizes
    }

    pub fn line(self) -> usize {
        self.font + 1
    }

    /// The height of a token, with the gap above it.
    pub fn token_row(self) -> usize {
        self.font + 6
    }

    pub fn letter(self) -> usize {
        (self.font * 9).div_ceil(17)
    }

    /// About how wide a text is in a common font. Where it errs, it is on the wide side.
    pub fn width_of(self, text: &str) -> usize {
        let hundredths = |letter: char| match letter {
            'i' | 'j' | 'l' | 'f' | 't' | 'r' | 'I' | ' ' | '.' | ',' | '\'' => 36,
            'm' | 'w' | 'M' | 'W' => 92,
            _ if letter.is_ascii_uppercase() => 74,
            _ if letter.is_ascii() => 60,
            _ if letter.is_alphabetic() => 60 * letter.width().unwrap_or(1),
            _ => 100,
        };
        text.chars().map(hundredths).sum::<usize>() * self.font / 100
    }

    /// A cell's text, each line with its class.
    pub fn lines(self, cell: &Cell) -> Vec<(&'static str, String)> {
        let letters = (usize::from(cell.width) * CELL - 2 * MARGIN) / self.letter();
        let name = capitalised(&cell.name);
        let names = wrapped(&name, letters - 1)
            .into_iter()
            .map(|line| ("name", line.to_owned()));
        let labels = cell.labels.iter().filter(|label| !label.trim().is_empty());
        names
            .chain(
                labels
                    .flat_map(|label| wrapped(label, letters * 3 / 2))
                    .map(|line| ("label", line.to_owned())),
            )
            .collect()
    }
}

/// Cells are named for the middle of a sentence. A name with capitals of its own stays as it is.
fn capitalised(name: &str) -> String {
    if name.contains(char::is_uppercase) {
        name.into()
    } else {
        crate::text::capitalised(name)
    }
}

/// One line, or two if the text is too long and has a space to break at.
fn wrapped(text: &str, letters: usize) -> Vec<&str> {
    let most_even = text
        .match_indices(' ')
        .map(|(space, _)| space)
        .min_by_key(|space| space.abs_diff(text.len() / 2));
    most_even
        .filter(|_| text.width() > letters)
        .map_or(vec![text], |space| vec![&text[..space], &text[space + 1..]])
}
