//! Moves that players seldom make: trades of many things at once, odd amounts, and odd squares.

use rulebook::Move;

use crate::games::{
    exploring::sentence,
    planet::{
        captions,
        engine::{Game, Phase, Points, Position, Seat, Square},
    },
    words::join_list,
};

const PURSES: [Points; 8] = [1, 13, 199, 777, 1001, 9999, 65_536, 5_000_000_000];
const DICE: [[u8; 2]; 6] = [[0, 0], [3, 0], [7, 1], [1, 7], [7, 7], [12, 0]];

/// `has_begun` says whether a move has been made or tried.
pub fn offered(game: &Game, has_begun: bool) -> Vec<Move> {
    let position = game.position();
    let mut moves = Vec::new();
    if !has_begun && game.is_at_rest() {
        moves.extend(purses(position));
    }
    let Some(seat) = game.decider() else {
        return moves;
    };
    match game.phase() {
        Phase::Rolling => moves.extend(impossible_rolls(position)),
        Phase::Choosing => {
            for partner in position.others() {
                moves.extend(trades(position, seat, partner));
            }
        }
        _ => {}
    }
    moves.extend(deeds_on_every_square(position, seat));
    moves
}

fn purses(position: &Position) -> Vec<Move> {
    let mut givens = Vec::new();
    for seat in position.active() {
        for points in PURSES {
            let name = position.name(seat);
            let sentence = sentence!("{name} begins with {}", captions::points(points));
            givens.push(Move::given("unusual points", sentence));
        }
    }
    givens
}

fn impossible_rolls(position: &Position) -> [Move; 6] {
    let roller = position.players[position.current].roller();
    DICE.map(|[first, second]| {
        let sentence = sentence!("{roller} tries to roll {first} and {second}");
        Move::when("unusual dice", sentence).weight(5)
    })
}

fn deeds_on_every_square(position: &Position, seat: Seat) -> Vec<Move> {
    let name = position.name(seat);
    let mut moves = Vec::new();
    for square in Square::all() {
        for deed in ["buy", "develop", "sell"] {
            let sentence = sentence!("{name} tries to {deed} {square}");
            moves.push(Move::when("unusual squares", sentence).weight(4));
        }
    }
    moves
}

/// Each of one side's bundles for each of the other's.
fn trades(position: &Position, seat: Seat, partner: Seat) -> Vec<Move> {
    let name = position.name(seat);
    let partners_name = position.name(partner);
    let wanted_bundles = bundles(position, partner);
    let mut moves = Vec::new();
    for offered in bundles(position, seat) {
        for wanted in &wanted_bundles {
            let sentence =
                sentence!("{name} tries to offer {offered} to {partners_name} for {wanted}");
            moves.push(Move::when("unusual trades", sentence).weight(20));
        }
    }
    moves
}

/// None, one, two or all of a player's squares, each with no points, a few, a third, and all.
fn bundles(position: &Position, seat: Seat) -> Vec<String> {
    let squares: Vec<Square> = position.squares_of(seat).collect();
    let purse = position.players[seat].points;
    let mut counts = vec![0, 1, 2, squares.len()];
    counts.retain(|&count| count <= squares.len());

    let mut bundles = Vec::new();
    for count in counts {
        for points in [0, 7, purse / 3, purse] {
            let last_squares = &squares[squares.len() - count..];
            let mut goods: Vec<String> = last_squares.iter().map(Square::to_string).collect();
            if points > 0 {
                goods.push(captions::points(points).to_string());
            }
            if goods.is_empty() {
                goods.push("nothing".into());
            }
            bundles.push(join_list(goods));
        }
    }
    bundles.sort();
    bundles.dedup();
    bundles
}
