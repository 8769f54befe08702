//! The Givens worth trying: positions in which a rule is about to apply, with points on either side of its edge.

use std::collections::BTreeSet;

use rulebook::Move;

use super::{
    POINTS, SQUARE,
    costs::{development_costs, next_costs, sums_to_be_raised},
};
use crate::games::{
    exploring::{by_seat, sentence},
    planet::{
        captions,
        engine::{
            Card, Field, LATE_START_BONUS, Level, OPENING_POINTS, Points, Position, SQUARES, Seat,
            Square,
        },
    },
    words::counted,
};

const ONE_SQUARE: [&str; 7] = by_seat!("one square");
const WHOLE_FIELD: [&str; 7] = by_seat!("whole field");
/// An amount is tried one point below, exactly, and one point above.
const AROUND: [i64; 3] = [-1, 0, 1];

pub fn givens(position: &Position) -> Vec<Move> {
    let mut givens = Vec::with_capacity(160);
    for seat in position.active() {
        holdings(&mut givens, position, seat);
        developments(&mut givens, position, seat);
        points(&mut givens, position, seat);
    }

    let is_on_start = position.players[position.current].square == Square::START;
    if is_on_start {
        squares(&mut givens, position);
    } else if !position.moved {
        let sentence = sentence!("{} has already moved", position.name(position.current));
        givens.push(Move::given("having moved", sentence).weight(700));
    }
    if position.current == 0 && is_on_start {
        for seat in position.others() {
            let sentence = sentence!("{} is next to roll", position.name(seat));
            givens.push(Move::given("the turn", sentence).weight(600));
        }
    }
    if position.deck.iter().copied().eq(Card::all()) {
        for card in Card::all().skip(1) {
            let sentence = sentence!("the top chance card is {card}");
            givens.push(Move::given("the next card", sentence).weight(60));
        }
    }
    givens
}

/// Puts the current player on each other square.
fn squares(givens: &mut Vec<Move>, position: &Position) {
    let seat = position.current;
    let name = position.name(seat);
    for square in Square::all().skip(1) {
        let is_own_field = square
            .field()
            .is_some_and(|it| position.holds_all(seat, it));
        let weight = if is_own_field { 600 } else { 100 };
        let sentence = sentence!("{name} begins on {square}");
        givens.push(Move::given(SQUARE[seat], sentence).weight(weight));
    }

    // Two dice reach neither neighbour of Start.
    let neighbours = [1, SQUARES - 1].map(|steps| Square::START.ahead(steps));
    if neighbours.iter().any(|&it| position.holding(it).is_some()) {
        let sentence = sentence!("{name} begins on Picnic Spot");
        givens.push(Move::given("an approach", sentence).weight(0));
    }
}

fn holdings(givens: &mut Vec<Move>, position: &Position, seat: Seat) {
    let name = position.name(seat);
    let (square_topic, field_topic) = match position.squares_of(seat).next() {
        None => (ONE_SQUARE[seat], WHOLE_FIELD[seat]),
        Some(_) => ("more squares", "more squares"),
    };
    for square in Square::all().filter(|&square| position.is_free(square)) {
        let sentence = sentence!("{name} begins as custodian of {square}");
        givens.push(Move::given(square_topic, sentence).weight(40));
    }
    for field in Field::ALL {
        if field.squares().all(|square| position.is_free(square)) {
            let sentence = sentence!("{name} begins as custodian of all of {field}");
            givens.push(Move::given(field_topic, sentence).weight(90));
        }
    }
}

fn developments(givens: &mut Vec<Move>, position: &Position, seat: Seat) {
    let topic = match position.squares_of(seat).count() {
        1 => "developments",
        _ => "uneven developments",
    };
    for square in position.squares_of(seat) {
        if is_bare(position, square) {
            each_level(givens, topic, square.name(), highest_level(position, 1));
        }
    }
    for field in Field::ALL {
        if position.holds_all(seat, field) && field.squares().all(|it| is_bare(position, it)) {
            let highest = highest_level(position, field.squares().count());
            each_level(
                givens,
                "developments",
                &sentence!("all of {field}"),
                highest,
            );
        }
    }
}

fn is_bare(position: &Position, square: Square) -> bool {
    position.level(square) == Level::default()
}

/// How far this many squares may be developed. The last development of all would end the game before it begins.
fn highest_level(position: &Position, square_count: usize) -> u8 {
    let unfinished = Square::all().filter(|&it| position.next_development(it).is_some());
    if square_count < unfinished.count() {
        4
    } else {
        3
    }
}

fn each_level(givens: &mut Vec<Move>, topic: &'static str, squares: &str, highest: u8) {
    for level in 1..=highest {
        let sentence = sentence!("{squares} begins with {}", counted(level, "development"));
        givens.push(Move::given(topic, sentence).weight(90));
    }
}

/// Offered once, while the player has their opening points.
fn points(givens: &mut Vec<Move>, position: &Position, seat: Seat) {
    if position.players[seat].points != OPENING_POINTS + LATE_START_BONUS * seat as Points {
        return;
    }
    for points in [0, 1500, 5000, 20_000] {
        givens.push(Move::given("other points", begins_with(position, seat, points)).weight(60));
    }

    let amounts = amounts_at_an_edge(position, seat);
    let weight = 900 / amounts.len().max(3) as u32;
    for points in amounts {
        givens.push(Move::given(POINTS[seat], begins_with(position, seat, points)).weight(weight));
    }

    // Equal points decide the order of offers, and the win.
    let last_development = development_costs(position, seat).first().copied();
    for other in position.active().filter(|&other| other != seat) {
        let tie = position.players[other].points + last_development.unwrap_or(0);
        for offset in AROUND {
            let sentence = begins_with(position, seat, tie.saturating_add_signed(offset));
            givens.push(Move::given("ties", sentence).weight(40));
        }
    }
}

fn begins_with(position: &Position, seat: Seat, points: Points) -> String {
    let name = position.name(seat);
    sentence!("{name} begins with {}", captions::points(points))
}

/// The points with which a player can only just pay some cost, or just not.
fn amounts_at_an_edge(position: &Position, seat: Seat) -> BTreeSet<Points> {
    let sums = sums_to_be_raised(position, seat);
    let mut amounts = BTreeSet::new();
    for cost in next_costs(position, seat) {
        for needed in sums.iter().filter_map(|&raised| cost.checked_sub(raised)) {
            amounts.extend(
                AROUND
                    .iter()
                    .filter_map(|&it| needed.checked_add_signed(it)),
            );
        }
    }
    amounts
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
