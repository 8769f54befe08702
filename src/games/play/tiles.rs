//! Draws a board in characters.

use console::Style;
use rulebook::Tone;
use unicode_width::UnicodeWidthStr;

use super::dialogue::padded;
use crate::games::words::shortened;

/// A board with its borders fits in this many columns.
const BOARD_WIDTH: usize = 79;

/// One place on a board.
#[derive(Clone, Debug)]
pub struct Tile {
    pub column: u8,
    pub row: u8,
    /// In columns of the board.
    pub width: u8,
    pub tone: Tone,
    pub lines: Vec<String>,
    pub pieces: Vec<Piece>,
}

/// A player on a tile, such as "[Pat] ➁".
#[derive(Clone, Debug)]
pub struct Piece {
    pub name: String,
    pub suffix: String,
    pub current: bool,
    pub penalised: bool,
}

impl Piece {
    fn text(&self, width: usize) -> String {
        let marker = if self.current { "▶ " } else { "● " };
        let (open, close) = if self.penalised { ("[", "]") } else { ("", "") };
        let room = width.saturating_sub(marker.width() + 2 * open.len() + self.suffix.width());
        format!(
            "{marker}{open}{}{close}{}",
            shortened(&self.name, room),
            self.suffix
        )
    }
}

impl Tile {
    fn covers(&self, column: usize, row: usize) -> bool {
        usize::from(self.row) == row
            && (self.column.into()..usize::from(self.column + self.width)).contains(&column)
    }

    fn line(&self, index: usize, width: usize, colour: bool) -> String {
        let (text, style) = match index
            .checked_sub(self.lines.len())
            .map(|index| self.pieces.get(index))
        {
            None if index == 0 => (shortened(&self.lines[0], width), banner(self.tone)),
            None => (shortened(&self.lines[index], width), Style::new()),
            Some(Some(piece)) if piece.current => {
                (piece.text(width), Style::new().bold().reverse())
            }
            Some(Some(piece)) => (piece.text(width), Style::new().bold()),
            Some(None) => (String::new(), Style::new()),
        };
        style
            .force_styling(colour)
            .apply_to(padded(&text, width))
            .to_string()
    }
}

fn banner(tone: Tone) -> Style {
    match tone {
        Tone::Red => Style::new().white().on_red(),
        Tone::Green => Style::new().black().on_green(),
        Tone::Blue => Style::new().black().on_cyan(),
        Tone::Purple => Style::new().white().on_magenta(),
        Tone::Yellow | Tone::Orange | Tone::Brown => Style::new().black().on_yellow(),
        _ => Style::new().black().on_white(),
    }
}

pub fn draw(tiles: &[Tile], colour: bool) -> Vec<String> {
    let columns = tiles
        .iter()
        .map(|tile| usize::from(tile.column + tile.width))
        .max()
        .unwrap_or(1);
    let rows = tiles
        .iter()
        .map(|tile| usize::from(tile.row) + 1)
        .max()
        .unwrap_or(0);
    let width = (BOARD_WIDTH - 1) / columns - 1;
    // Rows and columns count from 1 here, so that 0 is the outside.
    let at = |column: usize, row: usize| {
        tiles
            .iter()
            .position(|tile| column > 0 && row > 0 && tile.covers(column - 1, row - 1))
    };
    let wall_after = |column: usize, row: usize| at(column, row) != at(column + 1, row);
    let floor_under = |column: usize, row: usize| at(column, row) != at(column, row + 1);
    let border = |row: usize| {
        let mut line = String::new();
        for column in 0..=columns {
            let (left, right) = (floor_under(column, row), floor_under(column + 1, row));
            line.push(junction([
                wall_after(column, row),
                wall_after(column, row + 1),
                left,
                right,
            ]));
            line.push_str(&if right { "─" } else { " " }.repeat(width));
        }
        line.trim_end().to_owned()
    };
    let mut lines = vec![border(0)];
    for row in 1..=rows {
        let in_row = tiles.iter().filter(|tile| usize::from(tile.row) + 1 == row);
        for index in 0..in_row
            .map(|tile| tile.lines.len() + tile.pieces.len())
            .max()
            .unwrap_or(0)
        {
            let (mut line, mut column) = (String::new(), 0);
            while column < columns {
                line.push(if wall_after(column, row) { '│' } else { ' ' });
                let tile = at(column + 1, row).map(|tile| &tiles[tile]);
                let span = tile.map_or(1, |tile| usize::from(tile.width));
                let width = span * (width + 1) - 1;
                line.push_str(
                    &tile.map_or_else(|| " ".repeat(width), |tile| tile.line(index, width, colour)),
                );
                column += span;
            }
            lines.push(line + if wall_after(columns, row) { "│" } else { "" });
        }
        lines.push(border(row));
    }
    lines
}

/// The character whose arms reach up, down, left and right as asked.
fn junction(arms: [bool; 4]) -> char {
    const JUNCTIONS: [char; 16] = [
        ' ', '─', '─', '─', '│', '┌', '┐', '┬', '│', '└', '┘', '┴', '│', '├', '┤', '┼',
    ];
    JUNCTIONS[arms
        .into_iter()
        .fold(0, |index, arm| 2 * index + usize::from(arm))]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_and_wide_names_keep_the_board_square() {
        let piece = |name: &str| Piece {
            name: name.repeat(30),
            suffix: " ➃".into(),
            current: true,
            penalised: true,
        };
        let tile = |column, row, width, pieces| Tile {
            column,
            row,
            width,
            tone: Tone::Red,
            lines: vec!["name ".repeat(30)],
            pieces,
        };
        let tiles = [
            tile(0, 0, 1, vec![piece("山田")]),
            tile(1, 0, 1, vec![]),
            tile(0, 1, 2, vec![piece("é")]),
        ];
        let lines = draw(&tiles, false);
        assert_eq!(lines.len(), 7);
        assert!(
            lines.iter().all(|line| line.width() == BOARD_WIDTH),
            "{lines:#?}"
        );
    }
}
