//! Turns a game into boards: the ring of twelve round a 4×4 grid.

use std::sync::LazyLock;

use rulebook::{Board, Cell, Frame, Layout, Token, Tone};

use super::{
    captions,
    engine::{Category, Event, Game, Place, Player, Rules, Spot},
};
use crate::games::{
    play::tiles::{Piece, Tile},
    words::join_list,
};

const PENALTY_BOX: usize = 12;
const WINNING_PLACE: usize = 13;

/// The column and row of each place, clockwise from the top left.
const RING: [(u8, u8); 12] = [
    (0, 0),
    (1, 0),
    (2, 0),
    (3, 0),
    (3, 1),
    (3, 2),
    (3, 3),
    (2, 3),
    (1, 3),
    (0, 3),
    (0, 2),
    (0, 1),
];

static CLASSIC: LazyLock<Layout> = LazyLock::new(|| Layout::new(ring()));
static STANDARD: LazyLock<Layout> = LazyLock::new(|| {
    let penalty_box = Cell::new(captions::penalty_box(Rules::Standard), 1, 1).tone(Tone::Grey);
    Layout::new(ring().chain([
        penalty_box.span(2, 1),
        spot_cell(Spot::WinningPlace, 1, 2).span(2, 1),
    ]))
});

fn ring() -> impl Iterator<Item = Cell> {
    Place::all()
        .zip(RING)
        .map(|(place, (column, row))| spot_cell(Spot::Ring(place), column, row))
}

fn spot_cell(spot: Spot, column: u8, row: u8) -> Cell {
    Cell::new(spot.to_string(), column, row)
        .label(spot.category().name())
        .tone(tone(spot.category()))
}

fn tone(category: Category) -> Tone {
    match category {
        Category::Pop => Tone::Purple,
        Category::Science => Tone::Blue,
        Category::Sports => Tone::Green,
        Category::Rock => Tone::Red,
        Category::Winning => Tone::Yellow,
    }
}

fn layout(rules: Rules) -> &'static Layout {
    match rules {
        Rules::Standard => &STANDARD,
        Rules::Classic => &CLASSIC,
    }
}

/// The index in the layout of the cell on which a player is drawn.
pub fn cell_of(rules: Rules, player: &Player) -> usize {
    match player.spot {
        _ if rules == Rules::Standard && player.penalty.is_some() => PENALTY_BOX,
        Spot::Ring(place) => place.number().into(),
        Spot::WinningPlace => WINNING_PLACE,
    }
}

fn token(rules: Rules, player: &Player) -> Token {
    Token::new(player.name.shared(), cell_of(rules, player))
        .count(player.coins.into())
        .penalised(player.penalty.is_some())
}

/// The board with nobody in motion.
pub fn still(game: &Game) -> Board {
    with_mover(game, game.current(), Vec::new())
}

/// The board just after the player in `seat`, who was on cell `origin`, went through `events`.
pub fn after(game: &Game, seat: usize, origin: usize, events: &[Event]) -> Board {
    let mut path = vec![origin];
    for event in events {
        if let Event::Moved { from, by, .. } = event {
            path.extend((0..by.face()).map(|places| usize::from(from.ahead(places).number())));
        }
    }
    path.dedup();
    if path == [cell_of(game.rules(), &game.players()[seat])] {
        path.clear();
    }
    with_mover(game, seat, path)
}

fn with_mover(game: &Game, mover: usize, mut path: Vec<usize>) -> Board {
    let tokens = game.players().iter().enumerate().map(|(seat, player)| {
        let token = token(game.rules(), player);
        if seat == mover {
            token.current(true).path(std::mem::take(&mut path))
        } else {
            token
        }
    });
    Board::new(layout(game.rules()), tokens)
}

/// The board for a terminal, with the player in seat `mover` marked.
pub fn tiles(game: &Game, mover: usize) -> Vec<Tile> {
    let rules = game.rules();
    let spot = |spot: Spot| {
        (
            format!("{spot}: {}", spot.category().name()),
            tone(spot.category()),
        )
    };
    let mut places: Vec<_> = Place::all()
        .zip(RING)
        .map(|(place, at)| (spot(Spot::Ring(place)), at, 1))
        .collect();
    if rules == Rules::Standard {
        places.push(((captions::penalty_box(rules).into(), Tone::Grey), (1, 1), 2));
        places.push((spot(Spot::WinningPlace), (1, 2), 2));
    }
    let piece = |(seat, player): (usize, &Player)| Piece {
        name: player.name.to_string(),
        suffix: ["", " ➀", " ➁", " ➂", " ➃", " ➄", " ➅"][usize::from(player.coins)].into(),
        current: seat == mover,
        penalised: player.penalty.is_some(),
    };
    let tiles =
        places
            .into_iter()
            .enumerate()
            .map(|(cell, ((name, tone), (column, row), width))| {
                let here = game
                    .players()
                    .iter()
                    .enumerate()
                    .filter(|(_, player)| cell_of(rules, player) == cell);
                Tile {
                    column,
                    row,
                    width,
                    tone,
                    lines: vec![name],
                    pieces: here.map(piece).collect(),
                }
            });
    tiles.collect()
}

pub fn categories(rules: Rules) -> Frame {
    let mut rows = vec![["Category".to_owned(), "Where".to_owned()]];
    for category in Category::ON_THE_RING {
        let places = Place::all()
            .filter(|place| place.category() == category)
            .map(Place::number);
        rows.push([
            category.name().into(),
            format!("places {}", join_list(places)),
        ]);
    }
    if rules == Rules::Standard {
        rows.push([
            Spot::WinningPlace.category().name().into(),
            Spot::WinningPlace.to_string(),
        ]);
        rows.push(["none".into(), captions::penalty_box(rules).into()]);
    }
    Frame::new("Each place has the colour and the name of its category.").table(rows)
}

/// Explains the notation by way of the players of `game`.
pub fn notation(game: &Game) -> Frame {
    let coin = captions::coin(game.rules());
    let penalty_box = captions::penalty_box(game.rules());
    let caption = format!(
        "The current player is in bold, a player in {penalty_box} is in square brackets, and {coin}s follow the name."
    );
    Frame::new(caption).board(still(game))
}

pub fn symbols(rules: Rules) -> Frame {
    let coins = format!("one to six {}s", captions::coin(rules));
    Frame::new("These signs tell what happens in a turn.").table([
        ["Sign", "Meaning"],
        ["⚀ ⚁ ⚂ ⚃ ⚄ ⚅", "the roll of the die"],
        ["✔", "a correct answer"],
        ["✘", "an incorrect answer"],
        ["➀ ➁ ➂ ➃ ➄ ➅", &coins],
    ])
}
