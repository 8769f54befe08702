//! The moves worth trying in a game of Trivia, and the facts that hold in it.

use cucumber::{gherkin::Step, then};
use rulebook::Move;

use super::{
    engine::{Game, Player, Rules, Spot},
    table::TriviaTable,
};
use crate::games::{
    exploring::{by_seat, holds, sentence},
    words::{counted, join_list},
    world::{GameWorld, StepResult},
};

const PLACE: [&str; 7] = by_seat!("place");
const COINS: [&str; 7] = by_seat!("coins");
const PENALTY: [&str; 7] = by_seat!("penalty");
const MOVES: [&str; 7] = by_seat!("moves");
const QUESTION: &str = "the question";

const NEWCOMERS: [&str; 8] = ["Chet", "Pat", "Sue", "Al", "Bertha", "Joe", "Zoë", "Kim"];

pub fn facts(game: &Game) -> Vec<(&'static str, String)> {
    let players = game.players();
    let question = match (game.question(), players.get(game.current())) {
        (Some(category), Some(player)) => {
            sentence!("{} is asked a {} question", player.name, category.name())
        }
        _ => "nobody is asked a question".into(),
    };
    let mut facts = vec![
        (
            "the number of players",
            sentence!("the game has {}", counted(players.len() as u64, "player")),
        ),
        (
            "the start",
            if game.has_started() {
                "the game has started"
            } else {
                "the game has not started"
            }
            .into(),
        ),
        (QUESTION, question),
    ];
    if !players.is_empty() {
        facts.push((
            "the players",
            sentence!(
                "the players are {}",
                join_list(players.iter().map(|player| &player.name))
            ),
        ));
    }
    for (seat, player) in players.iter().enumerate().take(PLACE.len()) {
        let is_asked = game.question().is_some() && seat == game.current();
        facts.extend([
            (PLACE[seat], place(game.rules(), player)),
            (
                COINS[seat],
                sentence!("{} has {}", player.name, counted(player.coins, "gold coin")),
            ),
            (PENALTY[seat], penalty(game.rules(), player, is_asked)),
        ]);
    }
    facts
}

fn place(
    rules: Rules,
    Player {
        name,
        spot,
        penalty,
        ..
    }: &Player,
) -> String {
    match spot {
        _ if rules == Rules::Standard && penalty.is_some() => sentence!("{name} came from {spot}"),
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

pub fn moves(game: &Game) -> Vec<Move> {
    let mut moves = Vec::with_capacity(32);
    if !game.has_started() {
        for (seat, player) in game.players().iter().enumerate().take(PLACE.len()) {
            arrange(&mut moves, game.rules(), seat, player);
        }
    }
    join_and_leave(&mut moves, game);
    let Some(Player { name, .. }) = game.players().get(game.current()) else {
        return moves;
    };
    let (topic, refused) = (MOVES[game.current().min(MOVES.len() - 1)], |sentence| {
        Move::when("wrong moves", sentence).weight(2)
    });
    let can_play =
        game.winner().is_none() && (game.rules() == Rules::Classic || game.players().len() > 1);
    if can_play && game.question().is_some() {
        moves.push(Move::when(topic, sentence!("{name} answers correctly")).weight(360));
        moves.push(Move::when(topic, sentence!("{name} answers incorrectly")).weight(240));
    } else {
        moves.push(refused(sentence!("{name} tries to answer")));
    }
    if can_play && game.question().is_none() {
        moves.extend((1..=6).map(|face| Move::when(topic, sentence!("{name} rolls a {face}"))));
        moves.extend([0, 7].map(|face| refused(sentence!("{name} tries to roll a {face}"))));
    } else {
        moves.extend(
            (1..=6).map(|face| refused(sentence!("{name} tries to roll a {face}")).weight(1)),
        );
    }
    for other in game.players().iter().filter(|other| other.name != *name) {
        moves.extend(
            [
                sentence!("{} tries to roll a 3", other.name),
                sentence!("{} tries to answer", other.name),
            ]
            .map(refused),
        );
    }
    moves
}

fn arrange(
    moves: &mut Vec<Move>,
    rules: Rules,
    seat: usize,
    Player {
        name,
        coins,
        spot,
        penalty,
    }: &Player,
) {
    let Spot::Ring(place) = spot else {
        moves.push(
            Move::when(
                "wrong starts",
                sentence!("{name} tries to start on place 3"),
            )
            .weight(1),
        );
        moves.extend(
            penalty
                .is_none()
                .then(|| Move::given(PENALTY[seat], sentence!("{name} starts in the penalty box"))),
        );
        return;
    };
    if place.number() == 0 {
        moves.extend((1..12).map(|place| {
            Move::given(PLACE[seat], sentence!("{name} starts on place {place}")).weight(30)
        }));
    }
    if *coins == 0 {
        let most: u8 = if rules == Rules::Standard { 6 } else { 5 };
        moves.extend((1..=most).map(|coins| {
            Move::given(
                COINS[seat],
                sentence!("{name} starts with {}", counted(coins, "gold coin")),
            )
        }));
    }
    if penalty.is_none() {
        moves.push(Move::given(
            PENALTY[seat],
            sentence!("{name} starts in the penalty box"),
        ));
    }
    let starts = [
        "on place -1",
        "on place 12",
        "with 6 gold coins",
        "with 7 gold coins",
    ];
    moves.extend(starts.map(|start| {
        Move::when("wrong starts", sentence!("{name} tries to start {start}")).weight(1)
    }));
}

fn join_and_leave(moves: &mut Vec<Move>, game: &Game) {
    let (players, weight) = (game.players(), if game.has_started() { 2 } else { 15 });
    let newcomer = NEWCOMERS
        .into_iter()
        .find(|name| players.iter().all(|player| player.name.as_str() != *name));
    moves.extend(newcomer.map(|name| {
        Move::when("joining", sentence!("{name} tries to join the game")).weight(2 * weight)
    }));
    for Player { name, .. } in players {
        moves.push(
            Move::when("leaving", sentence!("{name} tries to leave the game")).weight(weight / 2),
        );
        if !game.has_started() {
            moves.push(
                Move::when(
                    "joining",
                    sentence!("{} tries to join the game", name.as_str().to_uppercase()),
                )
                .weight(2),
            );
        }
    }
    if let (true, Some(Player { name, .. })) = (game.has_started(), players.first()) {
        moves.push(
            Move::when(
                "wrong starts",
                sentence!("{name} tries to start on place 3"),
            )
            .weight(1),
        );
        moves.push(
            Move::when(
                "wrong starts",
                sentence!("{name} tries to start with 1 gold coin"),
            )
            .weight(1),
        );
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
