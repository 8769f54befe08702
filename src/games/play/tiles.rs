//! Draws a board in characters.

use console::Style;
use rulebook::Tone;
use unicode_width::UnicodeWidthStr;

use super::dialogue::padded;
use crate::games::words::shortened;

/// A board with its borders fits in this many columns.
const BOARD_WIDTH: usize = 79;

/// Whether the terminal is sent colours and styles.
#[derive(Clone, Copy, PartialEq)]
pub enum Colour {
    On,
    Off,
}

impl Colour {
    pub fn paint(self, text: &str, style: Style) -> String {
        style
            .force_styling(self == Self::On)
            .apply_to(text)
            .to_string()
    }
}

/// One place on a board.
#[derive(Clone, Debug)]
pub struct Tile {
    pub column: u8,
    pub row: u8,
    /// How many columns of the board it covers.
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
    /// The name is cut so that the whole fits in `width`.
    fn text(&self, width: usize) -> String {
        let mut before = String::from(if self.current { "▶ " } else { "● " });
        let mut after = self.suffix.clone();
        if self.penalised {
            before.push('[');
            after.insert(0, ']');
        }
        let room = width.saturating_sub(before.width() + after.width());
        format!("{before}{}{after}", shortened(&self.name, room))
    }

    fn style(&self) -> Style {
        if self.current {
            Style::new().bold().reverse()
        } else {
            Style::new().bold()
        }
    }
}

impl Tile {
    fn covers(&self, column: usize, row: usize) -> bool {
        let columns = usize::from(self.column)..self.right_edge();
        usize::from(self.row) == row && columns.contains(&column)
    }

    fn right_edge(&self) -> usize {
        usize::from(self.column + self.width)
    }

    /// How many lines it needs: its own, and then one for each piece.
    fn height(&self) -> usize {
        self.lines.len() + self.pieces.len()
    }

    fn line(&self, index: usize, width: usize, colour: Colour) -> String {
        if let Some(line) = self.lines.get(index) {
            let style = if index == 0 {
                banner(self.tone)
            } else {
                Style::new()
            };
            return colour.paint(&padded(&shortened(line, width), width), style);
        }
        match self.pieces.get(index - self.lines.len()) {
            Some(piece) => colour.paint(&padded(&piece.text(width), width), piece.style()),
            None => " ".repeat(width),
        }
    }
}

/// The style of a tile's first line.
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

pub fn draw(tiles: &[Tile], colour: Colour) -> Vec<String> {
    let columns = tiles.iter().map(Tile::right_edge).max().unwrap_or(1);
    let rows = tiles
        .iter()
        .map(|tile| usize::from(tile.row) + 1)
        .max()
        .unwrap_or(0);
    let grid = Grid {
        tiles,
        columns,
        column_width: (BOARD_WIDTH - 1) / columns - 1,
        colour,
    };

    let mut lines = vec![grid.border_under(0)];
    for row in 1..=rows {
        for index in 0..grid.height_of(row) {
            lines.push(grid.line(row, index));
        }
        lines.push(grid.border_under(row));
    }
    lines
}

/// The tiles by place. Rows and columns count from 1 here, so that 0 is the outside.
struct Grid<'a> {
    tiles: &'a [Tile],
    columns: usize,
    /// How many characters stand between the walls of one column.
    column_width: usize,
    colour: Colour,
}

impl Grid<'_> {
    /// The index of the tile that covers a place, if any does.
    fn tile_at(&self, column: usize, row: usize) -> Option<usize> {
        if column == 0 || row == 0 {
            return None;
        }
        self.tiles
            .iter()
            .position(|tile| tile.covers(column - 1, row - 1))
    }

    fn has_wall_after(&self, column: usize, row: usize) -> bool {
        self.tile_at(column, row) != self.tile_at(column + 1, row)
    }

    fn has_floor_under(&self, column: usize, row: usize) -> bool {
        self.tile_at(column, row) != self.tile_at(column, row + 1)
    }

    fn height_of(&self, row: usize) -> usize {
        let in_row = self
            .tiles
            .iter()
            .filter(|tile| usize::from(tile.row) + 1 == row);
        in_row.map(Tile::height).max().unwrap_or(0)
    }

    fn border_under(&self, row: usize) -> String {
        let mut line = String::new();
        for column in 0..=self.columns {
            let junction = Junction {
                up: self.has_wall_after(column, row),
                down: self.has_wall_after(column, row + 1),
                left: self.has_floor_under(column, row),
                right: self.has_floor_under(column + 1, row),
            };
            line.push(junction.character());
            let floor = if junction.right { "─" } else { " " };
            line += &floor.repeat(self.column_width);
        }
        line.trim_end().to_owned()
    }

    /// One line of text across all the tiles of a row.
    fn line(&self, row: usize, index: usize) -> String {
        let mut line = String::new();
        let mut columns_drawn = 0;
        while columns_drawn < self.columns {
            let has_wall = self.has_wall_after(columns_drawn, row);
            line.push(if has_wall { '│' } else { ' ' });

            let Some(tile) = self.tile_at(columns_drawn + 1, row) else {
                line += &" ".repeat(self.column_width);
                columns_drawn += 1;
                continue;
            };
            let tile = &self.tiles[tile];
            let span = usize::from(tile.width);
            // A wide tile also takes the room of the walls inside it.
            let width = span * self.column_width + (span - 1);
            line += &tile.line(index, width, self.colour);
            columns_drawn += span;
        }
        if self.has_wall_after(self.columns, row) {
            line.push('│');
        }
        line
    }
}

/// Which lines meet at a corner between tiles.
struct Junction {
    up: bool,
    down: bool,
    left: bool,
    right: bool,
}

impl Junction {
    fn character(&self) -> char {
        // Each list has the character with no arm to a side, to the right, to the left, and to both.
        let [neither, right, left, both] = match (self.up, self.down) {
            (false, false) => [' ', '─', '─', '─'],
            (false, true) => ['│', '┌', '┐', '┬'],
            (true, false) => ['│', '└', '┘', '┴'],
            (true, true) => ['│', '├', '┤', '┼'],
        };
        match (self.left, self.right) {
            (false, false) => neither,
            (false, true) => right,
            (true, false) => left,
            (true, true) => both,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn piece(name: &str) -> Piece {
        Piece {
            name: name.repeat(30),
            suffix: " ➃".into(),
            current: true,
            penalised: true,
        }
    }

    fn tile(column: u8, row: u8, width: u8, pieces: Vec<Piece>) -> Tile {
        Tile {
            column,
            row,
            width,
            tone: Tone::Red,
            lines: vec!["name ".repeat(30)],
            pieces,
        }
    }

    #[test]
    fn long_and_wide_names_keep_the_board_square() {
        let tiles = [
            tile(0, 0, 1, vec![piece("山田")]),
            tile(1, 0, 1, vec![]),
            tile(0, 1, 2, vec![piece("é")]),
        ];
        let lines = draw(&tiles, Colour::Off);
        assert_eq!(lines.len(), 7);
        assert!(
            lines.iter().all(|line| line.width() == BOARD_WIDTH),
            "{lines:#?}"
        );
    }
}
