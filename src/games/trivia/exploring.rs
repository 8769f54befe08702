//! The facts that hold in a game of Trivia, and the Thens that only they need.

use cucumber::{gherkin::Step, then};

use super::{
    engine::{Game, Player, Rules, Spot},
    table::TriviaTable,
};
use crate::games::{
    exploring::{by_seat, holds, sentence},
    words::{counted, join_list},
    world::{GameWorld, StepResult},
};

pub const PLACE: [&str; 7] = by_seat!("place");
pub const COINS: [&str; 7] = by_seat!("coins");
pub const PENALTY: [&str; 7] = by_seat!("penalty");
const QUESTION: &str = "the question";

pub fn facts(game: &Game) -> Vec<(&'static str, String)> {
    let players = game.players();
    let question = match (game.question(), players.get(game.current())) {
        (Some(category), Some(player)) => {
            sentence!("{} is asked a {} question", player.name, category.name())
        }
        _ => "nobody is asked a question".into(),
    };
    let count = counted(players.len() as u64, "player");
    let start = if game.has_started() {
        "the game has started"
    } else {
        "the game has not started"
    };

    let mut facts = Vec::with_capacity(4 + 3 * players.len());
    facts.push(("the number of players", sentence!("the game has {count}")));
    facts.push(("the start", start.into()));
    facts.push((QUESTION, question));
    if !players.is_empty() {
        let names = join_list(players.iter().map(|player| &player.name));
        facts.push(("the players", sentence!("the players are {names}")));
    }
    for (seat, player) in players.iter().enumerate().take(PLACE.len()) {
        let coins = counted(player.coins, "gold coin");
        let is_asked = game.question().is_some() && seat == game.current();
        facts.push((PLACE[seat], place(game.rules(), player)));
        facts.push((COINS[seat], sentence!("{} has {coins}", player.name)));
        facts.push((PENALTY[seat], penalty(game.rules(), player, is_asked)));
    }
    facts
}

fn place(rules: Rules, player: &Player) -> String {
    let Player { name, spot, .. } = player;
    if rules == Rules::Standard && player.penalty.is_some() {
        return sentence!("{name} came from {spot}");
    }
    match spot {
        Spot::Ring(_) => sentence!("{name} is on {spot}"),
        Spot::WinningPlace => sentence!("{name} is in {spot}"),
    }
}

fn penalty(rules: Rules, Player { name, penalty, .. }: &Player, is_asked: bool) -> String {
    match (rules, penalty) {
        (Rules::Standard, None) => sentence!("{name} is not in the penalty box"),
        (Rules::Standard, Some(stay)) => {
            sentence!(
                "{name} is in the penalty box after {}",
                counted(stay.even_rolls(), "even roll")
            )
        }
        (Rules::Classic, None) => sentence!("{name} is not in jail"),
        (Rules::Classic, Some(stay)) if is_asked && stay.may_leave() => {
            sentence!("{name} may get out of jail")
        }
        (Rules::Classic, Some(_)) => sentence!("{name} cannot get out of jail yet"),
    }
}

fn holds_of(world: &mut GameWorld, topics: [&str; 7], name: &str, step: &Step) -> StepResult {
    let table = world.table::<TriviaTable>()?;
    let seat = table.seat(name)?;
    let expected = step
        .value
        .replacen(name, table.game.players()[seat].name.as_str(), 1);
    holds(world, topics[seat], &expected)
}

#[then(regex = r"^(?<player>.+) came from (?:place [0-9]+|the winning place)$")]
fn came_from(world: &mut GameWorld, step: &Step, name: String) -> StepResult {
    holds_of(world, PLACE, &name, step)
}

#[then(regex = r"^(?<player>.+) is in the penalty box after [0-9]+ even rolls?$")]
fn has_rolled_even(world: &mut GameWorld, step: &Step, name: String) -> StepResult {
    holds_of(world, PENALTY, &name, step)
}

#[then(regex = r"^(?<player>.+) (?:may get out of jail|cannot get out of jail yet)$")]
fn may_get_out(world: &mut GameWorld, step: &Step, name: String) -> StepResult {
    holds_of(world, PENALTY, &name, step)
}

#[then("nobody is asked a question")]
fn nobody_is_asked(world: &mut GameWorld, step: &Step) -> StepResult {
    holds(world, QUESTION, &step.value)
}
