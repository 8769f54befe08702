//! The Givens worth trying: positions in which a rule is about to apply, with points on either side of its edge.

use std::collections::BTreeSet;

use rulebook::Move;

use super::{POINTS, SQUARE};
use crate::games::{
    exploring::{by_seat, sentence},
    planet::{
        captions,
        engine::{
            Card, Effect, Field, Kind, LATE_START_BONUS, Level, OPENING_POINTS, Points, Position,
            SQUARES, START_REWARD, Seat, Square,
        },
    },
    words::counted,
};

const ONE_SQUARE: [&str; 7] = by_seat!("one square");
const WHOLE_FIELD: [&str; 7] = by_seat!("whole field");

pub fn givens(position: &Position) -> Vec<Move> {
    let mut givens = Vec::with_capacity(160);
    let (mover, name) = (
        &position.players[position.current],
        position.name(position.current),
    );
    for seat in position.active() {
        holdings(&mut givens, position, seat);
        points(&mut givens, position, seat);
    }
    if mover.square == Square::START {
        for square in Square::all().skip(1) {
            let is_own_field = square
                .field()
                .is_some_and(|field| position.holds_all(position.current, field));
            givens.push(
                Move::given(
                    SQUARE[position.current],
                    sentence!("{name} begins on {square}"),
                )
                .weight(if is_own_field { 600 } else { 100 }),
            );
        }
        // Two dice reach neither neighbour of Start.
        if [1, SQUARES - 1]
            .into_iter()
            .any(|steps| position.holding(Square::START.ahead(steps)).is_some())
        {
            givens.push(
                Move::given("an approach", sentence!("{name} begins on Picnic Spot")).weight(0),
            );
        }
    } else if !position.moved {
        givens.push(Move::given("having moved", sentence!("{name} has already moved")).weight(700));
    }
    if position.current == 0 && mover.square == Square::START {
        givens.extend(position.others().map(|seat| {
            Move::given(
                "the turn",
                sentence!("{} is next to roll", position.name(seat)),
            )
            .weight(600)
        }));
    }
    if position.deck.iter().copied().eq(Card::all()) {
        givens.extend(Card::all().skip(1).map(|card| {
            Move::given("the next card", sentence!("the top chance card is {card}")).weight(60)
        }));
    }
    givens
}

fn holdings(givens: &mut Vec<Move>, position: &Position, seat: Seat) {
    let name = position.name(seat);
    let held: Vec<Square> = position.squares_of(seat).collect();
    for square in Square::all().filter(|square| position.is_free(*square)) {
        let topic = if held.is_empty() {
            ONE_SQUARE[seat]
        } else {
            "more squares"
        };
        givens.push(
            Move::given(topic, sentence!("{name} begins as custodian of {square}")).weight(40),
        );
    }
    for field in Field::ALL
        .into_iter()
        .filter(|field| field.squares().all(|square| position.is_free(square)))
    {
        let topic = if held.is_empty() {
            WHOLE_FIELD[seat]
        } else {
            "more squares"
        };
        givens.push(
            Move::given(
                topic,
                sentence!("{name} begins as custodian of all of {field}"),
            )
            .weight(90),
        );
    }
    let is_bare = |square: &Square| position.level(*square) == Level::default();
    let whole: Vec<Field> = Field::ALL
        .into_iter()
        .filter(|field| position.holds_all(seat, *field))
        .collect();
    // The last development of all would end the game before it begins.
    let unfinished = Square::all()
        .filter(|square| position.next_development(*square).is_some())
        .count();
    let mut develop = |topic, squares: String, count: usize| {
        let levels = (1..=4_u8).filter(|level| *level < 4 || count < unfinished);
        givens.extend(levels.map(|level| {
            Move::given(
                topic,
                sentence!("{squares} begins with {}", counted(level, "development")),
            )
            .weight(90)
        }));
    };
    for square in held.iter().filter(|square| is_bare(square)) {
        develop(
            if held.len() == 1 {
                "developments"
            } else {
                "uneven developments"
            },
            square.to_string(),
            1,
        );
    }
    for field in whole
        .into_iter()
        .filter(|field| field.squares().all(|square| is_bare(&square)))
    {
        develop(
            "developments",
            sentence!("all of {field}"),
            field.squares().count(),
        );
    }
}

/// Offered once, while the player has their opening points.
fn points(givens: &mut Vec<Move>, position: &Position, seat: Seat) {
    let player = &position.players[seat];
    if player.points != OPENING_POINTS + LATE_START_BONUS * seat as Points {
        return;
    }
    let given = |topic, points| {
        Move::given(
            topic,
            sentence!("{} begins with {}", player.name, captions::points(points)),
        )
    };
    givens.extend([0, 1500, 5000, 20_000].map(|points| given("other points", points).weight(60)));
    let mut amounts = BTreeSet::new();
    for cost in costs(position, seat) {
        let one_sale = position
            .squares_of(seat)
            .next()
            .map_or(0, |square| resale(position, square));
        for raised in [0, one_sale, means(position, seat) - player.points] {
            amounts.extend(
                [-1, 0, 1]
                    .into_iter()
                    .filter_map(|off| cost.checked_sub(raised)?.checked_add_signed(off)),
            );
        }
    }
    let weight = 900 / amounts.len().max(3) as u32;
    givens.extend(
        amounts
            .into_iter()
            .map(|points| given(POINTS[seat], points).weight(weight)),
    );
    // Equal points decide the order of offers, and the win.
    let others = position
        .active()
        .filter(|other| *other != seat)
        .map(|other| position.players[other].points);
    let last_development = developments(position, seat).next().unwrap_or(0);
    for points in others {
        givens.extend([-1, 0, 1].map(|off| {
            given(
                "ties",
                (points + last_development).saturating_add_signed(off),
            )
            .weight(40)
        }));
    }
}

/// What the player may have to pay next. It is read from the board's data, not from the rules under test.
fn costs(position: &Position, seat: Seat) -> Vec<Points> {
    let from = position.players[position.current].square;
    if position.moved {
        return position
            .is_free(from)
            .then(|| from.price())
            .into_iter()
            .chain(developments(position, seat))
            .collect();
    }
    if seat != position.current {
        return Vec::new();
    }
    let owed = (2..=12).filter_map(|steps| {
        let reward = if from.index() + steps >= SQUARES {
            START_REWARD
        } else {
            0
        };
        charge(position, from.ahead(steps))?.checked_sub(reward)
    });
    owed.collect()
}

fn developments(position: &Position, seat: Seat) -> impl Iterator<Item = Points> {
    let field = position.players[seat]
        .square
        .field()
        .filter(|field| seat == position.current && position.holds_all(seat, *field));
    let squares = field.into_iter().flat_map(Field::squares);
    squares.filter_map(|square| Some(square.project()?.cost_of(position.level(square).next()?)))
}

/// What landing on a square would cost the current player, if anything.
pub fn charge(position: &Position, square: Square) -> Option<Points> {
    let seat = position.current;
    match (position.holding(square), square.project()) {
        (Some(holding), Some(project)) if holding.custodian != seat => {
            Some(project.rents[usize::from(holding.level.developments())])
        }
        _ if *square.kind() != Kind::Chance => None,
        _ => match position.deck[0].effect() {
            Effect::Pay(points) => Some(points),
            Effect::PayForEachSquare(points) => {
                Some(points * position.squares_of(seat).count() as Points)
            }
            Effect::PayForEachDevelopment(points) => Some(points * position.developments_of(seat)),
            Effect::Collect(_) | Effect::GoToStart => None,
        },
    }
}

pub fn resale(position: &Position, square: Square) -> Points {
    square
        .project()
        .map_or(0, |project| project.resale(position.level(square)))
}

pub fn means(position: &Position, seat: Seat) -> Points {
    position.players[seat].points
        + position
            .squares_of(seat)
            .map(|square| resale(position, square))
            .sum::<Points>()
}

/// Games that may or may not be allowed to begin.
pub fn beginnings() -> impl Iterator<Item = Move> {
    const WITH: [&str; 24] = [
        "Ann",
        "Ann and Ben",
        "Ann, Ben and Cleo",
        "Ann, Ben, Cleo and Dev",
        "Ann, Ben, Cleo, Dev and Eve",
        "A and Ben",
        "Al and Ben",
        "Zoë and 李明",
        "Wolfeschlegelsteinhausenberge and Ben",
        "Wolfeschlegelsteinhausenberger and Ben",
        "Wolfeschlegelsteinhausenbergerd and Ben",
        "42 and Ben",
        "R2 and Mary-Jo O'Neil",
        "Ann and ANN",
        "Ann and Anna",
        "Ann, Ben, Cleo and ann",
        "teams of 2",
        "teams of 1 and 1",
        "teams of 1 and 4",
        "teams of 3 and 2",
        "teams of 2 and 5",
        "teams of 2, 3 and 4",
        "teams of 4, 4, 4 and 4",
        "teams of 1, 1, 1, 1 and 1",
    ];
    WITH.into_iter().map(|players| {
        Move::when(
            "beginnings",
            sentence!("someone tries to begin a planet game with {players}"),
        )
        .weight(0)
    })
}
