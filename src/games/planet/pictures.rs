//! Turns a position into a board: the ring of fourteen round a 5×4 grid.

use rulebook::{Board, Cell, Frame, Layout, Token, Tone};

use super::{
    captions::development_marks,
    engine::{Event, Field, Kind, Position, SQUARES, START_REWARD, Seat, Square},
    reports,
};
use crate::games::{
    play::tiles::{Piece, Tile},
    words::shortened,
};

/// The column and row of each square, clockwise from the top left.
const RING: [(u8, u8); SQUARES] = [
    (0, 0),
    (1, 0),
    (2, 0),
    (3, 0),
    (4, 0),
    (4, 1),
    (4, 2),
    (4, 3),
    (3, 3),
    (2, 3),
    (1, 3),
    (0, 3),
    (0, 2),
    (0, 1),
];

/// With the marks of three developments, a label is then as wide as a cell.
const CUSTODIAN_WIDTH: usize = 8;

fn tone(square: Square) -> Tone {
    match square.field() {
        Some(Field::Recycling) => Tone::Purple,
        Some(Field::Oceans) => Tone::Blue,
        Some(Field::Wildlife) => Tone::Green,
        Some(Field::Energy) => Tone::Yellow,
        None if *square.kind() == Kind::Chance => Tone::Red,
        None => Tone::Grey,
    }
}

fn labels(position: &Position, square: Square) -> Vec<String> {
    match (square.kind(), position.holding(square)) {
        (Kind::Start, _) => vec![format!("collect {START_REWARD}")],
        (Kind::Chance, _) => vec!["draw a card".into()],
        (Kind::Rest, _) => vec!["take a rest".into()],
        (Kind::Project(project), None) => vec![
            project.field.to_string(),
            format!("price {}", project.price),
        ],
        (Kind::Project(project), Some(holding)) => {
            let custodian = shortened(position.name(holding.custodian).as_str(), CUSTODIAN_WIDTH);
            vec![
                project.field.to_string(),
                format!("⚑ {custodian}{}", development_marks(holding.level)),
            ]
        }
    }
}

/// The board after `events`, with the player in `seat` in bold.
pub fn board(position: &Position, seat: Seat, events: &[Event]) -> Board {
    let cells = Square::all().zip(RING).map(|(square, (column, row))| {
        labels(position, square)
            .into_iter()
            .fold(Cell::new(square.name(), column, row), Cell::label)
            .tone(tone(square))
    });
    let tokens = position.players.iter().enumerate().map(|(index, player)| {
        Token::new(player.name.shared(), player.square.index())
            .count(player.points.try_into().unwrap_or(0))
            .current(index == seat)
            .penalised(player.out)
            .path(events.iter().flat_map(|event| path(index, event)))
    });
    Board::new(&Layout::new(cells), tokens)
}

fn path(mover: Seat, event: &Event) -> Vec<usize> {
    match *event {
        Event::Moved { seat, from, steps } if seat == mover => {
            (0..steps).map(|step| from.ahead(step).index()).collect()
        }
        _ => Vec::new(),
    }
}

/// The same board for a terminal.
pub fn tiles(position: &Position, current: Seat) -> Vec<Tile> {
    let tile = |(square, (column, row)): (Square, (u8, u8))| {
        let here = position
            .active()
            .filter(|seat| position.players[*seat].square == square);
        let piece = |seat| Piece {
            name: position.name(seat).to_string(),
            suffix: String::new(),
            current: seat == current,
            penalised: false,
        };
        let lines = [square.to_string()]
            .into_iter()
            .chain(labels(position, square))
            .collect();
        Tile {
            column,
            row,
            width: 1,
            tone: tone(square),
            lines,
            pieces: here.map(piece).collect(),
        }
    };
    Square::all().zip(RING).map(tile).collect()
}

pub fn legend(position: &Position) -> [Frame; 4] {
    let notation = "Play goes clockwise. A free square shows its price; a held one shows ⚑ and its custodian, with ▲ \
                    for each development or ★ for the major one. The current player is in bold, points follow the \
                    name, and a player who is out is in square brackets.";
    [
        Frame::new(notation).board(board(position, position.current, &[])),
        Frame::new(format!(
            "Prices and rents, in points. {}",
            reports::PRICES_KEY
        ))
        .table(reports::prices()),
        Frame::new("Holding more than half of a field brings its title.").table(reports::fields()),
        Frame::new("The chance cards are shuffled once, and a drawn card goes to the bottom.")
            .table(reports::cards()),
    ]
}
