//! The moves worth trying in a game of Trivia.

use rulebook::Move;

use super::{
    engine::{Game, Player, Rules, Spot},
    exploring::{COINS, PENALTY, PLACE},
};
use crate::games::{
    exploring::{by_seat, sentence},
    name::Name,
    words::counted,
};

const MOVES: [&str; 7] = by_seat!("moves");
const NEWCOMERS: [&str; 8] = ["Chet", "Pat", "Sue", "Al", "Bertha", "Joe", "Zoë", "Kim"];
const WRONG_STARTS: [&str; 4] = [
    "on place -1",
    "on place 12",
    "with 6 gold coins",
    "with 7 gold coins",
];

pub fn offered(game: &Game) -> Vec<Move> {
    let mut moves = Vec::with_capacity(32);
    if !game.has_started() {
        for (seat, player) in game.players().iter().enumerate().take(PLACE.len()) {
            arranging(&mut moves, game.rules(), seat, player);
        }
    }
    joining_and_leaving(&mut moves, game);
    if game.has_started()
        && let Some(first) = game.players().first()
    {
        moves.push(wrong_start(&first.name, "on place 3"));
        moves.push(wrong_start(&first.name, "with 1 gold coin"));
    }
    if let Some(current) = game.players().get(game.current()) {
        playing(&mut moves, game, &current.name);
    }
    moves
}

fn playing(moves: &mut Vec<Move>, game: &Game, name: &Name) {
    let topic = MOVES[game.current().min(MOVES.len() - 1)];
    let has_enough_players = game.rules() == Rules::Classic || game.players().len() > 1;
    let can_play = game.winner().is_none() && has_enough_players;

    if can_play && game.question().is_some() {
        moves.push(Move::when(topic, sentence!("{name} answers correctly")).weight(360));
        moves.push(Move::when(topic, sentence!("{name} answers incorrectly")).weight(240));
    } else {
        moves.push(wrong_move(sentence!("{name} tries to answer")));
    }

    if can_play && game.question().is_none() {
        for face in 1..=6 {
            moves.push(Move::when(topic, sentence!("{name} rolls a {face}")));
        }
        for face in [0, 7] {
            moves.push(wrong_move(sentence!("{name} tries to roll a {face}")));
        }
    } else {
        for face in 1..=6 {
            moves.push(wrong_move(sentence!("{name} tries to roll a {face}")).weight(1));
        }
    }

    for other in game.players().iter().filter(|other| other.name != *name) {
        moves.push(wrong_move(sentence!("{} tries to roll a 3", other.name)));
        moves.push(wrong_move(sentence!("{} tries to answer", other.name)));
    }
}

fn arranging(moves: &mut Vec<Move>, rules: Rules, seat: usize, player: &Player) {
    let name = &player.name;
    let Spot::Ring(place) = player.spot else {
        moves.push(wrong_start(name, "on place 3"));
        moves.extend(start_in_the_penalty_box(seat, player));
        return;
    };
    if place.number() == 0 {
        for place in 1..12 {
            let sentence = sentence!("{name} starts on place {place}");
            moves.push(Move::given(PLACE[seat], sentence).weight(30));
        }
    }
    if player.coins == 0 {
        let most: u8 = if rules == Rules::Standard { 6 } else { 5 };
        for coins in 1..=most {
            let sentence = sentence!("{name} starts with {}", counted(coins, "gold coin"));
            moves.push(Move::given(COINS[seat], sentence));
        }
    }
    moves.extend(start_in_the_penalty_box(seat, player));
    for start in WRONG_STARTS {
        moves.push(wrong_start(name, start));
    }
}

fn start_in_the_penalty_box(seat: usize, player: &Player) -> Option<Move> {
    if player.penalty.is_some() {
        return None;
    }
    let sentence = sentence!("{} starts in the penalty box", player.name);
    Some(Move::given(PENALTY[seat], sentence))
}

fn joining_and_leaving(moves: &mut Vec<Move>, game: &Game) {
    let players = game.players();
    let weight = if game.has_started() { 2 } else { 15 };
    let newcomer = NEWCOMERS
        .into_iter()
        .find(|name| players.iter().all(|player| player.name.as_str() != *name));
    if let Some(name) = newcomer {
        moves.push(joining(name).weight(2 * weight));
    }

    for Player { name, .. } in players {
        let leaves = sentence!("{name} tries to leave the game");
        moves.push(Move::when("leaving", leaves).weight(weight / 2));
        if !game.has_started() {
            moves.push(joining(&name.as_str().to_uppercase()).weight(2));
        }
    }
}

fn joining(name: &str) -> Move {
    Move::when("joining", sentence!("{name} tries to join the game"))
}

fn wrong_move(sentence: String) -> Move {
    Move::when("wrong moves", sentence).weight(2)
}

fn wrong_start(name: &Name, start: &str) -> Move {
    Move::when("wrong starts", sentence!("{name} tries to start {start}")).weight(1)
}
