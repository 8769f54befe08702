//! Boards, as a table of cells with the tokens in them.

use std::fmt::Write;

use super::table;
use crate::{
    model::{Board, COINS, Cell, Layout, Token, Tone, coin_glyph},
    page::escape::{self, unescaped},
    text::is_escaped,
};

pub const PATH: &str = "↪ ";
const RULE: &str = "|:-:";
const TOKEN: &str = "<br>";

pub const TONES: [(Tone, char); 8] = [
    (Tone::Red, '🟥'),
    (Tone::Orange, '🟧'),
    (Tone::Yellow, '🟨'),
    (Tone::Green, '🟩'),
    (Tone::Blue, '🟦'),
    (Tone::Purple, '🟪'),
    (Tone::Brown, '🟫'),
    (Tone::Grey, '⬜'),
];

/// Remembers the last board's fixed text, which the next board nearly always shares.
#[derive(Default)]
pub struct Boards(Option<Template>);

struct Template {
    layout: Layout,
    /// The text up to where each cell's tokens go, with that cell's index.
    pieces: Vec<(String, usize)>,
    tail: String,
}

impl Boards {
    pub fn write(&mut self, out: &mut String, board: &Board) {
        self.0.take_if(|template| template.layout != board.layout);
        let template = self.0.get_or_insert_with(|| Template::of(&board.layout));
        out.push('\n');
        for (piece, cell) in &template.pieces {
            out.push_str(piece);
            for token in board.tokens.iter().filter(|token| token.cell == *cell) {
                write_token(out, token);
            }
        }
        out.extend([&template.tail, "\n"]);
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

    pub fn read(&mut self, text: &str) -> Option<Board> {
        let (grid, paths) = text.split_once("\n\n").unwrap_or((text, ""));
        let known = self
            .0
            .as_ref()
            .and_then(|template| Some(Board::new(&template.layout, template.tokens_in(grid)?)));
        let mut board = known.or_else(|| {
            let board = read_grid(grid)?;
            self.0 = Some(Template::of(&board.layout));
            Some(board)
        })?;
        // The page lists tokens by cell. By name, they keep their colour as they move.
        board.tokens.sort_by(|a, b| a.name.cmp(&b.name));
        for line in paths.lines().filter_map(|line| line.strip_prefix(PATH)) {
            let (name, path) = line.split_once(" · ")?;
            let name = unescaped(name);
            let found = board
                .tokens
                .binary_search_by(|token| (*token.name).cmp(&name))
                .ok()?;
            let token = &mut board.tokens[found];
            let position = |name: String| {
                board
                    .layout
                    .cells()
                    .iter()
                    .position(|cell| cell.name == name)
            };
            token.path = path
                .split(" → ")
                .map(unescaped)
                .map(position)
                .collect::<Option<_>>()?;
            token.path.pop();
        }
        board.flaw().is_none().then_some(board)
    }
}

impl Template {
    fn of(layout: &Layout) -> Self {
        let columns = layout.columns();
        let mut pieces = Vec::new();
        // GitHub sets a header row in bold, which here means the current token, so it stays empty.
        let mut text = format!("{}|\n{}|", "| ".repeat(columns), RULE.repeat(columns));
        for row in 0..layout.rows() {
            text.push('\n');
            for column in 0..columns {
                text.push_str("| ");
                let is_here = |cell: &Cell| {
                    (usize::from(cell.column), usize::from(cell.row)) == (column, row)
                };
                if let Some(index) = layout.cells().iter().position(is_here) {
                    write_cell(&mut text, &layout.cells()[index]);
                    pieces.push((std::mem::replace(&mut text, " ".into()), index));
                }
            }
            text.push('|');
        }
        Self {
            layout: layout.clone(),
            pieces,
            tail: text,
        }
    }

    /// `None` if the grid has another layout.
    fn tokens_in(&self, mut grid: &str) -> Option<Vec<Token>> {
        let mut tokens = Vec::new();
        for (piece, cell) in &self.pieces {
            grid = grid.strip_prefix(piece)?;
            while let Some(rest) = grid.strip_prefix(TOKEN) {
                let (end, _) = rest
                    .match_indices(['|', '<'])
                    .find(|(offset, _)| !is_escaped(rest, *offset))?;
                let token = rest[..end].trim_end();
                tokens.push(read_token(token, *cell));
                grid = &rest[token.len()..];
            }
        }
        (grid == self.tail).then_some(tokens)
    }
}

fn write_cell(out: &mut String, cell: &Cell) {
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

fn write_token(out: &mut String, token: &Token) {
    let bold = if token.current { "**" } else { "" };
    let (open, close) = if token.penalised {
        ("[", "]")
    } else {
        ("", "")
    };
    out.extend([TOKEN, bold, open]);
    escape::board_text(out, &token.name);
    out.extend([close, bold]);
    match coin_glyph(token.count) {
        Some(coin) => out.extend([' ', coin]),
        None if token.count > 0 => _ = write!(out, " ({})", token.count),
        None => {}
    }
}

fn read_grid(grid: &str) -> Option<Board> {
    let mut cells = Vec::new();
    let mut tokens = Vec::new();
    for (row, line) in grid.lines().skip(2).enumerate() {
        for (column, text) in table::cells(line)
            .into_iter()
            .enumerate()
            .filter(|(_, text)| !text.is_empty())
        {
            let pieces = escape::split(text, TOKEN);
            tokens.extend(
                pieces[1..]
                    .iter()
                    .map(|piece| read_token(piece, cells.len())),
            );
            cells.push(read_cell(
                pieces[0],
                column.try_into().ok()?,
                row.try_into().ok()?,
            )?);
        }
    }
    Some(Board::new(&Layout::new(cells), tokens)).filter(|board| board.flaw().is_none())
}

fn read_cell(text: &str, column: u8, row: u8) -> Option<Cell> {
    let pieces = escape::split(text, "<!--");
    let (width, height) = pieces.get(1).map_or(Some(("1", "1")), |span| {
        span.strip_suffix("-->")?.split_once('x')
    })?;
    let toned = TONES
        .iter()
        .find_map(|(tone, square)| Some((*tone, pieces[0].strip_prefix(*square)?.trim_start())));
    let (tone, text) = toned.unwrap_or((Tone::Plain, pieces[0]));
    let mut texts = text.split(" · ").map(unescaped);
    let cell = Cell::new(texts.next()?, column, row)
        .tone(tone)
        .span(width.parse().ok()?, height.parse().ok()?);
    Some(texts.fold(cell, Cell::label))
}

fn read_token(text: &str, cell: usize) -> Token {
    let count_of = |badge: &str| {
        let coin = COINS
            .iter()
            .zip(1..)
            .find(|(coin, _)| badge.strip_prefix(**coin) == Some(""));
        coin.map(|(_, count)| count)
            .or_else(|| badge.strip_prefix('(')?.strip_suffix(')')?.parse().ok())
    };
    let (name, count) = text
        .rsplit_once(' ')
        .and_then(|(name, badge)| Some((name, count_of(badge)?)))
        .unwrap_or((text, 0));
    let bold = name
        .strip_prefix("**")
        .and_then(|name| name.strip_suffix("**"));
    let name = bold.unwrap_or(name);
    let bracketed = name
        .strip_prefix('[')
        .and_then(|name| name.strip_suffix(']'));
    Token::new(unescaped(bracketed.unwrap_or(name)), cell)
        .count(count)
        .current(bold.is_some())
        .penalised(bracketed.is_some())
}
