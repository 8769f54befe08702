//! What Save the Planet offers the explorer. This file has the facts, and the Thens that only they need.

mod costs;
mod moves;
mod set_up;
mod trades;
pub mod unusual;

use cucumber::{gherkin::Step, then};
use rulebook::Move;

use super::{
    captions,
    engine::{Field, Game, Phase, Position, Seat},
    table::PlanetTable,
};
use crate::games::{
    exploring::{by_seat, holds, sentence},
    words::{counted, join_list},
    world::{GameWorld, StepResult},
};

const SQUARE: [&str; 7] = by_seat!("square");
const POINTS: [&str; 7] = by_seat!("points");
const HOLDINGS: [&str; 7] = by_seat!("holdings");
const LAPS: [&str; 7] = by_seat!("laps");
const DECISION: &str = "the decision";
const TITLES: &str = "the titles";
const CARD: &str = "the next card";

/// `has_begun` says whether a move has been made or tried.
pub fn offered(game: &Game, has_begun: bool) -> Vec<Move> {
    let mut offered = moves::whens(game);
    if !has_begun && game.is_at_rest() {
        offered.extend(set_up::givens(game.position()));
        offered.extend(set_up::beginnings());
    }
    offered
}

pub fn facts(game: &Game) -> Vec<(&'static str, String)> {
    let position = game.position();
    let mut facts = Vec::with_capacity(3 + 4 * position.players.len());
    facts.push((DECISION, decision(game)));
    facts.push((TITLES, titles(position)));
    facts.push((
        CARD,
        sentence!("the next chance card is {}", position.deck[0]),
    ));
    for (seat, player) in position.players.iter().enumerate() {
        let name = &player.name;
        let laps = counted(player.laps, "lap");
        facts.push((
            SQUARE[seat],
            sentence!("{name} stands on {}", player.square),
        ));
        facts.push((POINTS[seat], points(position, seat)));
        facts.push((HOLDINGS[seat], holdings(position, seat)));
        facts.push((LAPS[seat], sentence!("{name} has completed {laps}")));
    }
    facts
}

fn titles(position: &Position) -> String {
    let mut holders = Vec::new();
    for field in Field::ALL {
        if let Some(seat) = position.title_holder(field) {
            holders.push(sentence!("{} ({field})", position.name(seat)));
        }
    }
    sentence!("the titles belong to {}", join_list(holders))
}

fn points(position: &Position, seat: Seat) -> String {
    let player = &position.players[seat];
    if player.out && player.points == 0 {
        sentence!("{} is out of the game", player.name)
    } else {
        sentence!("{} has {}", player.name, captions::points(player.points))
    }
}

fn holdings(position: &Position, seat: Seat) -> String {
    let name = position.name(seat);
    let mut squares = Vec::new();
    for square in position.squares_of(seat) {
        squares.push(match position.level(square).developments() {
            0 => square.name().into(),
            level => sentence!("{square} at level {level}"),
        });
    }
    if squares.is_empty() {
        return sentence!("{name} looks after nothing");
    }
    sentence!("{name} looks after {}", join_list(squares))
}

fn decision(game: &Game) -> String {
    let position = game.position();
    let Some(seat) = game.decider() else {
        return "the game waits for nobody".into();
    };
    let name = position.name(seat);
    match game.phase() {
        Phase::Rolling => sentence!(
            "the game waits for {} to roll",
            position.players[seat].roller()
        ),
        Phase::Owing(debt) => sentence!(
            "the game waits for {name} to raise {}",
            captions::points(debt.points)
        ),
        Phase::Trading(trade) => {
            sentence!(
                "the game waits for {name} to answer an offer of {} for {}",
                captions::goods(&trade.offered),
                captions::goods(&trade.wanted)
            )
        }
        Phase::Offering { square, .. } => {
            sentence!("the game waits for {name} to buy or decline {square}")
        }
        Phase::Choosing | Phase::Over(_) => sentence!("the game waits for {name} to choose"),
    }
}

fn holds_of(world: &mut GameWorld, topics: [&str; 7], name: &str, step: &Step) -> StepResult {
    let table = world.table::<PlanetTable>()?;
    let seat = table.seat(name)?;
    let expected = step
        .value
        .replacen(name, table.position()?.name(seat).as_str(), 1);
    holds(world, topics[seat], &expected)
}

#[then(regex = r#"^the game waits for (?<decision>[^"]+)$"#)]
fn waits_for(world: &mut GameWorld, step: &Step, _decision: String) -> StepResult {
    holds(world, DECISION, &step.value)
}

#[then(regex = r#"^the titles belong to (?<players>[^"]+)$"#)]
fn titles_belong_to(world: &mut GameWorld, step: &Step, _players: String) -> StepResult {
    holds(world, TITLES, &step.value)
}

#[then(regex = r#"^the next chance card is (?<card>[^"]+)$"#)]
fn next_card_is(world: &mut GameWorld, step: &Step, _card: String) -> StepResult {
    holds(world, CARD, &step.value)
}

#[then(regex = r#"^(?<player>[^"]+) looks after (?<squares>[^"]+)$"#)]
fn looks_after(world: &mut GameWorld, step: &Step, name: String, _squares: String) -> StepResult {
    holds_of(world, HOLDINGS, &name, step)
}

#[then(regex = r"^(?<player>.+) has completed [0-9]+ laps?$")]
fn has_completed(world: &mut GameWorld, step: &Step, name: String) -> StepResult {
    holds_of(world, LAPS, &name, step)
}
