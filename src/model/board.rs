//! Boards as data: a fixed layout of cells, and the tokens that stand on it.

use std::sync::Arc;

use foldhash::{HashSet, HashSetExt};
use serde::{Deserialize, Serialize};

/// The most columns or rows that a board may have.
const MAX_SIDE: usize = 32;

/// The colour of a [`Cell`]. Pages pick the shade, so that it suits light and dark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are the colours")]
pub enum Tone {
    Red,
    Orange,
    Yellow,
    Green,
    Blue,
    Purple,
    Brown,
    Grey,
    #[default]
    #[serde(other)]
    Plain,
}

impl Tone {
    /// Its name, as frame JSON spells it.
    pub(crate) fn word(self) -> String {
        match serde_json::to_value(self) {
            Ok(serde_json::Value::String(word)) => word,
            _ => unreachable!("a tone is written as a string"),
        }
    }
}

/// One place on a board.
///
/// ```
/// use rulebook::{Cell, Tone};
///
/// let cell = Cell::new("place 3", 3, 0).label("Rock").tone(Tone::Red);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cell {
    pub(crate) name: String,
    pub(crate) column: u8,
    pub(crate) row: u8,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub(crate) width: u8,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub(crate) height: u8,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) labels: Vec<String>,
    #[serde(default)]
    pub(crate) tone: Tone,
}

fn one() -> u8 {
    1
}

fn is_one(value: &u8) -> bool {
    *value == 1
}

impl Cell {
    /// A cell at `column` and `row`, counted from 0 at the top left.
    ///
    /// Reviews use `name` in sentences ("Pat ends on place 3"), so it must be unique on its board.
    pub fn new(name: impl Into<String>, column: u8, row: u8) -> Self {
        Self {
            name: name.into(),
            column,
            row,
            width: 1,
            height: 1,
            labels: Vec::new(),
            tone: Tone::Plain,
        }
    }

    /// Adds a line of text under the name.
    #[must_use]
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.labels.push(label.into());
        self
    }

    /// Colours the cell.
    #[must_use]
    pub fn tone(mut self, tone: Tone) -> Self {
        self.tone = tone;
        self
    }

    /// Stretches the cell over several columns and rows.
    #[must_use]
    pub fn span(mut self, width: u8, height: u8) -> Self {
        self.width = width;
        self.height = height;
        self
    }

    fn right_edge(&self) -> usize {
        usize::from(self.column) + usize::from(self.width)
    }

    fn bottom_edge(&self) -> usize {
        usize::from(self.row) + usize::from(self.height)
    }
}

/// The cells of a board. Cloning is cheap, and a page draws each layout once.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Vec<Cell>", into = "Vec<Cell>")]
pub struct Layout(Arc<Grid>);

#[derive(Debug, PartialEq, Eq, Hash)]
struct Grid {
    cells: Vec<Cell>,
    columns: usize,
    rows: usize,
    /// Why the cells cannot be drawn, if they cannot. It is found once, for all frames.
    flaw: Option<String>,
}

impl Layout {
    /// Tokens refer to these cells by their position in the list.
    pub fn new(cells: impl IntoIterator<Item = Cell>) -> Self {
        let cells: Vec<Cell> = cells.into_iter().collect();
        let columns = cells.iter().map(Cell::right_edge).max().unwrap_or(0);
        let rows = cells.iter().map(Cell::bottom_edge).max().unwrap_or(0);
        let flaw = find_flaw(&cells, columns.max(rows));
        Self(Arc::new(Grid {
            cells,
            columns,
            rows,
            flaw,
        }))
    }

    pub(crate) fn cells(&self) -> &[Cell] {
        &self.0.cells
    }

    pub(crate) fn columns(&self) -> usize {
        self.0.columns
    }

    pub(crate) fn rows(&self) -> usize {
        self.0.rows
    }
}

impl From<Vec<Cell>> for Layout {
    fn from(cells: Vec<Cell>) -> Self {
        Self::new(cells)
    }
}

impl From<Layout> for Vec<Cell> {
    fn from(layout: Layout) -> Self {
        layout.cells().to_vec()
    }
}

fn find_flaw(cells: &[Cell], longest_side: usize) -> Option<String> {
    if cells.is_empty() {
        return Some("the board has no cells".into());
    }
    if longest_side > MAX_SIDE {
        return Some(format!(
            "a board has at most {MAX_SIDE} columns and {MAX_SIDE} rows"
        ));
    }

    let mut names = HashSet::with_capacity(cells.len());
    let mut covered = HashSet::with_capacity(cells.len());
    for cell in cells {
        if cell.name.trim().is_empty() || cell.width == 0 || cell.height == 0 {
            return Some("every cell needs a name, and a width and height of at least 1".into());
        }
        if !names.insert(cell.name.trim()) {
            return Some(format!("two cells are named \"{}\"", cell.name));
        }
        for column in cell.column..cell.column + cell.width {
            for row in cell.row..cell.row + cell.height {
                if !covered.insert((column, row)) {
                    return Some(format!("the cell \"{}\" overlaps another", cell.name));
                }
            }
        }
    }
    None
}

/// A piece on a board. Its name is its identity from one frame to the next.
///
/// ```
/// // Drawn as **Chet** ➃, having just come from cell 1 by way of cell 2.
/// let token = rulebook::Token::new("Chet", 3).count(4).current(true).path([1, 2]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Token {
    pub(crate) name: Arc<str>,
    pub(crate) cell: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) count: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) current: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) penalised: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) path: Vec<usize>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Token {
    /// A token on the cell at index `cell` of the [`Layout`].
    pub fn new(name: impl Into<Arc<str>>, cell: usize) -> Self {
        Self {
            name: name.into(),
            cell,
            count: 0,
            current: false,
            penalised: false,
            path: Vec::new(),
        }
    }

    /// What the token holds: not shown at 0, a coin from ➀ to ➉, and a plain number above that.
    #[must_use]
    pub fn count(mut self, count: u32) -> Self {
        self.count = count;
        self
    }

    /// Draws the name in bold.
    #[must_use]
    pub fn current(mut self, current: bool) -> Self {
        self.current = current;
        self
    }

    /// Draws the name in square brackets.
    #[must_use]
    pub fn penalised(mut self, penalised: bool) -> Self {
        self.penalised = penalised;
        self
    }

    /// The cells that the token has just left and crossed, in order, without the one it is on.
    #[must_use]
    pub fn path(mut self, cells: impl IntoIterator<Item = usize>) -> Self {
        self.path = cells.into_iter().collect();
        self
    }
}

/// A layout with tokens on it.
///
/// ```
/// use rulebook::{Board, Cell, Frame, Layout, Token};
///
/// let layout = Layout::new([Cell::new("the shelf", 0, 0), Cell::new("the van", 1, 0)]);
/// let board = Board::new(&layout, [Token::new("Parcel 7", 1).path([0])]);
/// Frame::new("The parcel is loaded.").board(board).show();
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Board {
    #[serde(rename = "cells")]
    pub(crate) layout: Layout,
    #[serde(default)]
    pub(crate) tokens: Vec<Token>,
}

impl Board {
    /// Tokens keep their colour as long as they keep their position in `tokens`.
    pub fn new(layout: &Layout, tokens: impl IntoIterator<Item = Token>) -> Self {
        Self {
            layout: layout.clone(),
            tokens: tokens.into_iter().collect(),
        }
    }

    pub(crate) fn cell_name(&self, index: usize) -> &str {
        &self.layout.cells()[index].name
    }

    /// Finds a token on a board that was read from a page, which lists them in order of name.
    pub(crate) fn token(&self, name: &str) -> Option<&Token> {
        let index = self
            .tokens
            .binary_search_by_key(&name, |token| &token.name)
            .ok()?;
        Some(&self.tokens[index])
    }

    /// Why this board cannot be drawn, if it cannot.
    pub(crate) fn flaw(&self) -> Option<String> {
        if let Some(flaw) = &self.layout.0.flaw {
            return Some(flaw.clone());
        }

        let last_cell = self.layout.cells().len() - 1;
        let mut names = HashSet::with_capacity(self.tokens.len());
        for token in &self.tokens {
            let name = &*token.name;
            if name.trim().is_empty() {
                return Some("every token needs a name".into());
            }
            if !names.insert(name) {
                return Some(format!("two tokens are named \"{name}\""));
            }
            if token.cell > last_cell || token.path.iter().any(|&cell| cell > last_cell) {
                return Some(format!(
                    "the token \"{name}\" refers to a cell past the last, which is {last_cell}"
                ));
            }
        }
        None
    }
}
