//! Moves that players seldom make: names of odd shapes, and numbers far from any die or board.

use rulebook::Move;

use super::engine::Game;
use crate::games::exploring::sentence;

const NAMES: [&str; 10] = [
    "X",
    "7",
    "R2-D2",
    "Mary Jo",
    "O'Neil",
    "chet",
    "Chet Junior",
    "Strauß",
    "李明",
    "Wolfeschlegelsteinhausenbergerdorff the Elder",
];
/// A number that is cut to one byte turns 257 and 262 into faces of a die.
const FACES: [i64; 9] = [-6, -1, 8, 9, 12, 13, 100, 257, 262];
const PLACES: [i64; 7] = [-12, 0, 11, 13, 24, 256, 259];
const COINS: [u8; 5] = [0, 5, 8, 100, 255];

pub fn offered(game: &Game) -> Vec<Move> {
    let weight = if game.has_started() { 1 } else { 25 };
    let mut moves = Vec::new();
    for name in NAMES {
        let joins = sentence!("{name} tries to join the game");
        // A review knows a player by a name of one word that starts with a capital.
        let is_plain = !name.contains(' ') && name.starts_with(char::is_uppercase);
        let weight = if is_plain { weight } else { 0 };
        moves.push(Move::when("unusual names", joins).weight(weight));
    }
    for player in game.players() {
        let leaves = sentence!("{} tries to leave the game", player.name);
        moves.push(Move::when("unusual names", leaves).weight(weight));
    }

    let Some(player) = game.players().get(game.current()) else {
        return moves;
    };
    let mut deeds = Vec::new();
    deeds.extend(FACES.map(|face| sentence!("roll a {face}")));
    deeds.extend(PLACES.map(|place| sentence!("start on place {place}")));
    deeds.extend(COINS.map(|coins| sentence!("start with {coins} gold coins")));
    for deed in deeds {
        let sentence = sentence!("{} tries to {deed}", player.name);
        moves.push(Move::when("unusual numbers", sentence).weight(2));
    }
    moves
}
