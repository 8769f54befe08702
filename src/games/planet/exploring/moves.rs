//! The Whens worth trying. They follow from the phase, and never from asking the engine what it would allow.

use rulebook::Move;

use super::set_up::{charge, means, resale};
use crate::games::planet::{
    captions,
    engine::{Game, Kind, Phase, Position, SQUARES, START_REWARD, Seat, Square},
};
use crate::games::{exploring::sentence, words::join_list};

pub fn whens(game: &Game) -> Vec<Move> {
    let (position, mut moves) = (game.position(), Vec::with_capacity(64));
    let seat = game.decider().unwrap_or(position.current);
    let (name, landed) = (
        position.name(seat),
        position.players[position.current].square,
    );
    match game.phase() {
        Phase::Rolling => rolls(&mut moves, position),
        Phase::Choosing => {
            moves.push(Move::when("doing nothing", sentence!("{name} does nothing")).weight(300));
            if position.is_free(landed) {
                buying(&mut moves, position, seat, landed);
            }
            developing(&mut moves, position, seat);
            trades(&mut moves, position, seat);
        }
        Phase::Owing(_) => moves.extend(position.squares_of(seat).map(|square| {
            Move::when("selling", sentence!("{name} tries to sell {square}")).weight(400)
        })),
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
    for player in &position.players {
        // Quitting grows rare after the first turns, or no walk would see a long game.
        let weight = match (position.turn, position.active().count()) {
            (12.., _) => 1,
            (_, 3..) => 25,
            _ => 10,
        };
        moves.push(
            Move::when(
                "quitting",
                sentence!("{} tries to quit the game", player.name),
            )
            .weight(if player.out { 3 } else { weight }),
        );
    }
    wrong_moves(&mut moves, game, seat);
    moves
}

fn rolls(moves: &mut Vec<Move>, position: &Position) {
    let player = &position.players[position.current];
    for total in 2..=12_usize {
        let target = player.square.ahead(total);
        let topic = match (target.kind(), position.holding(target)) {
            (Kind::Chance, _) => "rolls to a chance square",
            (Kind::Start | Kind::Rest, _) => "rolls to Start or the rest",
            (_, Some(holding)) if holding.custodian != position.current => {
                "rolls to another's square"
            }
            _ => "other rolls",
        };
        // A payment that the player can only just make, or just not, is where a rule has its edge.
        let reward = if player.square.index() + total >= SQUARES {
            START_REWARD
        } else {
            0
        };
        let one_sale = position
            .squares_of(position.current)
            .next()
            .map_or(0, |square| resale(position, square));
        let could_pay = [
            player.points,
            player.points + one_sale,
            means(position, position.current),
        ];
        let weight = match charge(position, target) {
            Some(owed)
                if could_pay
                    .iter()
                    .any(|points| (points + reward).abs_diff(owed) <= 1) =>
            {
                6000
            }
            _ if position.holding(target).is_some() || *target.kind() == Kind::Chance => 300,
            _ => 150,
        };
        let firsts = total.saturating_sub(6).max(1)..=(total - 1).min(6);
        let (lowest, count) = (*firsts.start(), firsts.clone().count() as u32);
        for first in firsts {
            let topic = if first == lowest {
                topic
            } else {
                "the same totals by other dice"
            };
            moves.push(
                Move::when(
                    topic,
                    sentence!("{} rolls {first} and {}", player.roller(), total - first),
                )
                .weight(weight / count),
            );
        }
    }
}

fn buying(moves: &mut Vec<Move>, position: &Position, seat: Seat, square: Square) {
    let (name, points) = (position.name(seat), position.players[seat].points);
    moves.push(
        Move::when("buying", sentence!("{name} tries to buy {square}")).weight(
            if points + 1 >= square.price() {
                600
            } else {
                80
            },
        ),
    );
    let weight = if points <= square.price() + 1 {
        400
    } else {
        10
    };
    moves.extend(position.squares_of(seat).map(|held| {
        Move::when("selling", sentence!("{name} tries to sell {held}")).weight(weight)
    }));
}

fn developing(moves: &mut Vec<Move>, position: &Position, seat: Seat) {
    let here = position.players[seat].square.field();
    for square in position.squares_of(seat) {
        let is_whole = square
            .field()
            .is_some_and(|field| position.holds_all(seat, field));
        let (topic, weight) = match (square.field() == here, is_whole) {
            (true, true) => ("developing", 500),
            (true, false) => ("developing", 100),
            (false, _) => ("developing from afar", if is_whole { 30 } else { 5 }),
        };
        moves.push(
            Move::when(
                topic,
                sentence!("{} tries to develop {square}", position.name(seat)),
            )
            .weight(weight),
        );
    }
}

fn trades(moves: &mut Vec<Move>, position: &Position, seat: Seat) {
    let (name, own_points) = (position.name(seat), position.players[seat].points);
    // The turn's number picks the squares, so that a long game trades them all and no list grows long.
    let some_square = |seat: Seat, skip: usize| {
        let count = position.squares_of(seat).count();
        position
            .squares_of(seat)
            .nth((position.turn as usize + skip).checked_rem(count)?)
    };
    let all_of_many = |seat: Seat| {
        (position.squares_of(seat).count() > 2).then(|| join_list(position.squares_of(seat)))
    };
    for (partner, other) in position.players.iter().enumerate() {
        let mut offer = |offered: &str, wanted: &str, weight: u32| {
            let weight = if other.out || partner == seat {
                1
            } else {
                weight
            };
            moves.push(
                Move::when(
                    "trading",
                    sentence!(
                        "{name} tries to offer {offered} to {} for {wanted}",
                        other.name
                    ),
                )
                .weight(weight),
            );
        };
        let [own, theirs] = [seat, partner].map(|seat| some_square(seat, 0).map(Square::name));
        offer("10 points", "nothing", 2);
        if let Some(own) = own {
            offer(own, "nothing", 15);
            offer("nothing", own, 2);
        }
        if other.out || partner == seat {
            continue;
        }
        if let Some(own) = own {
            for points in [100, other.points, other.points + 1] {
                offer(own, &captions::points(points).to_string(), 15);
            }
        }
        if let Some(theirs) = theirs {
            offer("nothing", theirs, 15);
            offer(theirs, "nothing", 2);
            for points in [100, own_points, own_points + 1] {
                offer(&captions::points(points).to_string(), theirs, 15);
            }
        }
        if let Some(all) = all_of_many(seat) {
            offer(&all, theirs.unwrap_or("1 point"), 15);
        }
        if let Some(all) = all_of_many(partner) {
            offer(own.unwrap_or("1 point"), &all, 15);
        }
        if let (Some(own), Some(theirs)) = (own, theirs) {
            offer(own, theirs, 30);
            offer(
                &sentence!("{own} and 50 points"),
                &sentence!("{theirs} and 20 points"),
                25,
            );
        }
        if let (Some(own), Some(second)) = (
            own,
            some_square(seat, 1)
                .map(Square::name)
                .filter(|second| Some(*second) != own),
        ) {
            offer(
                &sentence!("{own} and {second}"),
                theirs.unwrap_or("1 point"),
                25,
            );
        }
        if let (Some(theirs), Some(second)) = (
            theirs,
            some_square(partner, 1)
                .map(Square::name)
                .filter(|second| Some(*second) != theirs),
        ) {
            offer(
                own.unwrap_or("1 point"),
                &sentence!("{theirs} and {second}"),
                25,
            );
        }
    }
}

/// Every kind of move, by whoever has to decide and by one who does not. Most are refused.
fn wrong_moves(moves: &mut Vec<Move>, game: &Game, seat: Seat) {
    let position = game.position();
    let landed = position.players[position.current].square;
    let next =
        (seat + 1 + position.turn as usize % (position.players.len() - 1)) % position.players.len();
    for (seat, other, weight) in [(seat, next, 4), (next, seat, 2)] {
        let (name, own) = (
            position.name(seat),
            position.squares_of(seat).next().unwrap_or(landed),
        );
        let mut offer = |deed: &dyn std::fmt::Display| {
            moves
                .push(Move::when("wrong moves", sentence!("{name} tries to {deed}")).weight(weight))
        };
        for deed in [
            "roll 3 and 4",
            "roll 0 and 3",
            "roll 6 and 7",
            "do nothing",
            "accept the trade",
            "decline",
        ] {
            offer(&deed);
        }
        offer(&format_args!("buy {landed}"));
        offer(&format_args!("buy {}", landed.ahead(1)));
        offer(&format_args!("develop {own}"));
        offer(&format_args!("sell {own}"));
        offer(&format_args!(
            "sell {}",
            position.squares_of(other).next().unwrap_or(landed)
        ));
        offer(&format_args!(
            "offer {own} to {} for nothing",
            position.name(other)
        ));
    }
    if let (Phase::Rolling, Some(member)) = (game.phase(), position.players[seat].members.get(1)) {
        moves.push(
            Move::when("wrong moves", sentence!("{member} tries to roll 3 and 4")).weight(20),
        );
    }
}
