//! The Whens worth trying. They follow from the phase, and never from asking the engine what it would allow.

use std::fmt::Display;

use rulebook::Move;

use super::{
    costs::{charge, reward_on_the_way, sums_to_be_raised},
    trades,
};
use crate::games::{
    exploring::sentence,
    planet::engine::{Game, Kind, Phase, Position, Seat, Square},
};

pub fn whens(game: &Game) -> Vec<Move> {
    let position = game.position();
    let seat = game.decider().unwrap_or(position.current);
    let name = position.name(seat);
    let landed = position.players[position.current].square;

    let mut moves = Vec::with_capacity(64);
    match game.phase() {
        Phase::Rolling => rolls(&mut moves, position),
        Phase::Choosing => {
            moves.push(Move::when("doing nothing", sentence!("{name} does nothing")).weight(300));
            if position.is_free(landed) {
                buying(&mut moves, position, seat, landed);
            }
            developing(&mut moves, position, seat);
            trades::add(&mut moves, position, seat);
        }
        Phase::Owing(_) => selling(&mut moves, position, seat, 400),
        Phase::Trading(_) => {
            moves.push(Move::when("answering", sentence!("{name} accepts the trade")).weight(900));
            moves.push(Move::when("answering", sentence!("{name} declines")).weight(300));
        }
        Phase::Offering { square, .. } => {
            moves.push(Move::when("declining", sentence!("{name} declines")).weight(700));
            buying(&mut moves, position, seat, *square);
        }
        Phase::Over(_) => {}
    }
    quitting(&mut moves, position);
    wrong_moves(&mut moves, game, seat);
    moves
}

fn rolls(moves: &mut Vec<Move>, position: &Position) {
    let player = &position.players[position.current];
    let roller = player.roller();
    for total in 2..=12_usize {
        let lowest = total.saturating_sub(6).max(1);
        let highest = (total - 1).min(6);
        let weight = weight_of_total(position, total) / (highest - lowest + 1) as u32;
        for first in lowest..=highest {
            let topic = if first == lowest {
                topic_of_landing(position, player.square.ahead(total))
            } else {
                "the same totals by other dice"
            };
            let sentence = sentence!("{roller} rolls {first} and {}", total - first);
            moves.push(Move::when(topic, sentence).weight(weight));
        }
    }
}

fn topic_of_landing(position: &Position, target: Square) -> &'static str {
    match (target.kind(), position.holding(target)) {
        (Kind::Chance, _) => "rolls to a chance square",
        (Kind::Start | Kind::Rest, _) => "rolls to Start or the rest",
        (_, Some(holding)) if holding.custodian != position.current => "rolls to another's square",
        _ => "other rolls",
    }
}

fn weight_of_total(position: &Position, total: usize) -> u32 {
    let player = &position.players[position.current];
    let target = player.square.ahead(total);
    // A payment that the player can only just make, or just not, is where a rule has its edge.
    if let Some(owed) = charge(position, target) {
        let purse = player.points + reward_on_the_way(player.square, total);
        let sums = sums_to_be_raised(position, position.current);
        if sums.iter().any(|sum| (purse + sum).abs_diff(owed) <= 1) {
            return 6000;
        }
    }
    if position.holding(target).is_some() || *target.kind() == Kind::Chance {
        300
    } else {
        150
    }
}

fn buying(moves: &mut Vec<Move>, position: &Position, seat: Seat, square: Square) {
    let points = position.players[seat].points;
    let can_nearly_pay = points + 1 >= square.price();
    let sentence = sentence!("{} tries to buy {square}", position.name(seat));
    moves.push(Move::when("buying", sentence).weight(if can_nearly_pay { 600 } else { 80 }));

    let is_nearly_short = points <= square.price() + 1;
    selling(
        moves,
        position,
        seat,
        if is_nearly_short { 400 } else { 10 },
    );
}

fn selling(moves: &mut Vec<Move>, position: &Position, seat: Seat, weight: u32) {
    for square in position.squares_of(seat) {
        let sentence = sentence!("{} tries to sell {square}", position.name(seat));
        moves.push(Move::when("selling", sentence).weight(weight));
    }
}

fn developing(moves: &mut Vec<Move>, position: &Position, seat: Seat) {
    let here = position.players[seat].square.field();
    for square in position.squares_of(seat) {
        let field = square.field();
        let is_whole = field.is_some_and(|field| position.holds_all(seat, field));
        let (topic, weight) = match (field == here, is_whole) {
            (true, true) => ("developing", 500),
            (true, false) => ("developing", 100),
            (false, true) => ("developing from afar", 30),
            (false, false) => ("developing from afar", 5),
        };
        let sentence = sentence!("{} tries to develop {square}", position.name(seat));
        moves.push(Move::when(topic, sentence).weight(weight));
    }
}

fn quitting(moves: &mut Vec<Move>, position: &Position) {
    // Quitting grows rare after the first turns, or no walk would see a long game.
    let usual_weight = match (position.turn, position.active().count()) {
        (12.., _) => 1,
        (_, 3..) => 25,
        _ => 10,
    };
    for player in &position.players {
        let weight = if player.out { 3 } else { usual_weight };
        let sentence = sentence!("{} tries to quit the game", player.name);
        moves.push(Move::when("quitting", sentence).weight(weight));
    }
}

/// Every kind of move, by whoever has to decide and by one who does not. Most are refused.
fn wrong_moves(moves: &mut Vec<Move>, game: &Game, decider: Seat) {
    let position = game.position();
    let player_count = position.players.len();
    let seats_further = 1 + position.turn as usize % (player_count - 1);
    let bystander = (decider + seats_further) % player_count;
    every_deed(moves, position, decider, bystander, 4);
    every_deed(moves, position, bystander, decider, 2);

    if matches!(game.phase(), Phase::Rolling)
        && let Some(member) = position.players[decider].members.get(1)
    {
        let sentence = sentence!("{member} tries to roll 3 and 4");
        moves.push(Move::when("wrong moves", sentence).weight(20));
    }
}

fn every_deed(moves: &mut Vec<Move>, position: &Position, seat: Seat, other: Seat, weight: u32) {
    let landed = position.players[position.current].square;
    let beyond = landed.ahead(1);
    let own = position.squares_of(seat).next().unwrap_or(landed);
    let theirs = position.squares_of(other).next().unwrap_or(landed);
    let partner = position.name(other);
    let deeds: [&dyn Display; _] = [
        &"roll 3 and 4",
        &"roll 0 and 3",
        &"roll 6 and 7",
        &"do nothing",
        &"accept the trade",
        &"decline",
        &format_args!("buy {landed}"),
        &format_args!("buy {beyond}"),
        &format_args!("develop {own}"),
        &format_args!("sell {own}"),
        &format_args!("sell {theirs}"),
        &format_args!("offer {own} to {partner} for nothing"),
    ];
    for deed in deeds {
        let sentence = sentence!("{} tries to {deed}", position.name(seat));
        moves.push(Move::when("wrong moves", sentence).weight(weight));
    }
}
