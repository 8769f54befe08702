//! Tells the engine's events as sentences.

use std::fmt::{self, Display};

use super::engine::{Event, Game, Player, Roll, Rules, Spot};
use crate::games::{name::Name, words::join_list};

pub fn penalty_box(rules: Rules) -> &'static str {
    match rules {
        Rules::Standard => "the penalty box",
        Rules::Classic => "jail",
    }
}

pub fn coin(rules: Rules) -> &'static str {
    match rules {
        Rules::Standard => "gold coin",
        Rules::Classic => "point",
    }
}

/// "on place 4", "in the penalty box", and so on.
pub fn whereabouts(rules: Rules, player: &Player) -> String {
    match (player.spot, player.penalty, rules) {
        (_, Some(_), Rules::Standard) => "in the penalty box".into(),
        (spot, Some(_), Rules::Classic) => format!("in jail on {spot}"),
        (spot @ Spot::Ring(_), None, _) => format!("on {spot}"),
        (spot @ Spot::WinningPlace, None, _) => format!("in {spot}"),
    }
}

pub fn turn_begins(game: &Game) -> String {
    let player = &game.players()[game.current()];
    let name = &player.name;
    let place = whereabouts(game.rules(), player);
    match game.question() {
        Some(category) => format!(
            "{name} starts the turn {place}, where a {} question waits.",
            category.name()
        ),
        None => format!("{name} starts the turn {place}."),
    }
}

pub fn rolled(rules: Rules, name: &Name, roll: Roll, events: &[Event]) -> String {
    sentence(
        &format_args!("{name} rolls a {}", roll.face()),
        rules,
        events,
    )
}

pub fn answered(rules: Rules, name: &Name, correct: bool, events: &[Event]) -> String {
    sentence(
        &format_args!(
            "{name} answers {}",
            if correct { "correctly" } else { "incorrectly" }
        ),
        rules,
        events,
    )
}

fn sentence(action: &dyn Display, rules: Rules, events: &[Event]) -> String {
    let clauses: Vec<_> = events.iter().map(|event| Clause(rules, *event)).collect();
    join_list(
        [action]
            .into_iter()
            .chain(clauses.iter().map(|clause| clause as &dyn Display)),
    ) + "."
}

struct Clause(Rules, Event);

impl Display for Clause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(rules, event) = *self;
        let penalty_box = penalty_box(rules);
        match event {
            Event::Moved { to, .. } => write!(out, "moves to place {}", to.number()),
            Event::Asked(category) => write!(out, "is asked a {} question", category.name()),
            Event::EarnedCoin { total } => {
                let nth = ["first", "second", "third", "fourth", "fifth", "sixth"];
                let nth = nth
                    .get(usize::from(total).wrapping_sub(1))
                    .unwrap_or(&"further");
                write!(out, "earns a {nth} {}", coin(rules))
            }
            Event::Penalised => write!(out, "goes to {penalty_box}"),
            Event::StayedPenalised => write!(out, "stays in {penalty_box}"),
            Event::RolledLastEven => out.write_str("has now rolled enough even numbers"),
            Event::MayLeave => write!(out, "may get out of {penalty_box}"),
            Event::Released => write!(out, "gets out of {penalty_box}"),
            Event::Returned(spot) => write!(out, "returns to {spot}"),
            Event::ReachedWinningPlace => out.write_str("moves to the winning place"),
            Event::Won => out.write_str("wins the game"),
        }
    }
}
