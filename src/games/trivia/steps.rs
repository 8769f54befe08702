//! Trivia's Given and When sentences.

use cucumber::{gherkin::Step, given, when};

use super::{
    engine::{Place, Refusal, Rules, Start},
    pictures,
    table::TriviaTable,
    turn_table,
};
use crate::games::{
    words::{number, split_list, table_of},
    world::{Attempt, GameWorld, StepResult},
};

#[given("a new trivia game")]
fn new_game(world: &mut GameWorld) {
    world.open(TriviaTable::new(Rules::Standard));
}

#[given("a new classic trivia game")]
fn new_classic_game(world: &mut GameWorld) {
    world.open(TriviaTable::new(Rules::Classic));
}

#[given(regex = r"^a trivia game with (?<players>.+)$")]
fn game_with(world: &mut GameWorld, players: String) -> StepResult {
    seat_players(world, Rules::Standard, &players)
}

#[given(regex = r"^a classic trivia game with (?<players>.+)$")]
fn classic_game_with(world: &mut GameWorld, players: String) -> StepResult {
    seat_players(world, Rules::Classic, &players)
}

fn seat_players(world: &mut GameWorld, rules: Rules, players: &str) -> StepResult {
    let mut table = TriviaTable::new(rules);
    for name in split_list(players) {
        table
            .game
            .join(name)
            .map_err(|reason| cannot(name, "join", &reason))?;
    }
    world.open(table);
    Ok(())
}

#[given(regex = r"^(?<player>.+) starts on place (?<number>-?[0-9]+)$")]
fn starts_on(world: &mut GameWorld, name: String, place: String) -> StepResult {
    must(world.move_at()?, &name, Action::StartOn(number(&place)?))
}

#[given(regex = r"^(?<player>.+) starts with (?<number>[0-9]+) gold coins?$")]
fn starts_with(world: &mut GameWorld, name: String, coins: String) -> StepResult {
    must(
        world.move_at()?,
        &name,
        Action::Start(Start::WithCoins(number(&coins)?)),
    )
}

#[given(regex = r"^(?<player>.+) starts in (?:the penalty box|jail)$")]
fn starts_penalised(world: &mut GameWorld, name: String) -> StepResult {
    must(world.move_at()?, &name, Action::Start(Start::Penalised))
}

#[derive(Clone, Copy)]
pub enum Action {
    StartOn(i64),
    Start(Start),
    Join,
    Leave,
    Roll(i64),
    Answer(bool),
}

/// The inner error is the engine's refusal; the outer one is a name that is not in the game.
fn attempt(table: &mut TriviaTable, name: &str, action: Action) -> StepResult<Result<(), Refusal>> {
    Ok(match action {
        Action::StartOn(place) => {
            let seat = table.seat(name)?;
            Place::new(place).and_then(|place| table.game.arrange(seat, Start::On(place)))
        }
        Action::Start(start) => table.game.arrange(table.seat(name)?, start),
        Action::Join => table.join(name),
        Action::Leave => table.leave(table.seat(name)?),
        Action::Roll(face) => table.roll(table.seat(name)?, face),
        Action::Answer(correct) => table.answer(table.seat(name)?, correct),
    })
}

impl Action {
    fn refused(self, name: &str, reason: &Refusal) -> String {
        match self {
            Self::StartOn(_) if *reason == Refusal::NoSuchPlace => {
                cannot(name, "start there", reason)
            }
            Self::StartOn(_) | Self::Start(_) => cannot(name, "start like that", reason),
            Self::Join => cannot(name, "join", reason),
            Self::Leave => cannot(name, "leave", reason),
            Self::Roll(face) => cannot(name, &format!("roll a {face}"), reason),
            Self::Answer(_) => cannot(name, "answer", reason),
        }
    }
}

fn cannot(name: &str, action: &str, reason: &Refusal) -> String {
    format!("{name} cannot {action} because {reason}.")
}

/// A plain When: a refusal fails the step.
pub fn must(table: &mut TriviaTable, name: &str, action: Action) -> StepResult {
    attempt(table, name, action)?.map_err(|reason| action.refused(name, &reason))
}

/// A "tries to": a refusal is shown, and kept for a Then.
fn tries(world: &mut GameWorld, name: &str, action: Action) -> StepResult {
    let table = world.table::<TriviaTable>()?;
    let outcome = match attempt(table, name, action)? {
        Ok(()) => Attempt::Allowed,
        Err(reason) => {
            table.remark(action.refused(name, &reason));
            Attempt::Refused(reason.to_string())
        }
    };
    world.note(outcome);
    Ok(())
}

#[when(regex = r"^(?<player>.+) joins the game$")]
fn joins(world: &mut GameWorld, name: String) -> StepResult {
    must(world.move_at()?, &name, Action::Join)
}

#[when(regex = r"^(?<player>.+) leaves the game$")]
fn leaves(world: &mut GameWorld, name: String) -> StepResult {
    must(world.move_at()?, &name, Action::Leave)
}

#[when(regex = r"^(?<player>.+) rolls an? (?<number>-?[0-9]+)$")]
fn rolls(world: &mut GameWorld, name: String, face: String) -> StepResult {
    must(world.move_at()?, &name, Action::Roll(number(&face)?))
}

#[when(regex = r"^(?<player>.+) answers correctly$")]
fn answers_correctly(world: &mut GameWorld, name: String) -> StepResult {
    must(world.move_at()?, &name, Action::Answer(true))
}

#[when(regex = r"^(?<player>.+) answers incorrectly$")]
fn answers_incorrectly(world: &mut GameWorld, name: String) -> StepResult {
    must(world.move_at()?, &name, Action::Answer(false))
}

#[when(regex = r"^(?<player>.+) tries to start on place (?<number>-?[0-9]+)$")]
fn tries_to_start_on(world: &mut GameWorld, name: String, place: String) -> StepResult {
    tries(world, &name, Action::StartOn(number(&place)?))
}

#[when(regex = r"^(?<player>.+) tries to start with (?<number>[0-9]+) gold coins?$")]
fn tries_to_start_with(world: &mut GameWorld, name: String, coins: String) -> StepResult {
    tries(
        world,
        &name,
        Action::Start(Start::WithCoins(number(&coins)?)),
    )
}

#[when(regex = r"^(?<player>.+) tries to join the game$")]
fn tries_to_join(world: &mut GameWorld, name: String) -> StepResult {
    tries(world, &name, Action::Join)
}

#[when(regex = r"^(?<player>.+) tries to leave the game$")]
fn tries_to_leave(world: &mut GameWorld, name: String) -> StepResult {
    tries(world, &name, Action::Leave)
}

#[when(regex = r"^(?<player>.+) tries to roll an? (?<number>-?[0-9]+)$")]
fn tries_to_roll(world: &mut GameWorld, name: String, face: String) -> StepResult {
    tries(world, &name, Action::Roll(number(&face)?))
}

#[when(regex = r"^(?<player>.+) tries to answer$")]
fn tries_to_answer(world: &mut GameWorld, name: String) -> StepResult {
    tries(world, &name, Action::Answer(true))
}

#[when(regex = r"^these turns are played:?$")]
fn turns_are_played(world: &mut GameWorld, step: &Step) -> StepResult {
    turn_table::play(world.move_at()?, &table_of(step))
}

#[when(regex = r"^a whole game is played with seed (?<number>[0-9]+)$")]
fn whole_game(world: &mut GameWorld, seed: String) -> StepResult {
    world.move_at::<TriviaTable>()?.play_out(number(&seed)?)
}

#[when("the trivia legend is drawn")]
fn legend(world: &mut GameWorld) -> StepResult {
    let game = &world.table::<TriviaTable>()?.game;
    for frame in [
        pictures::notation(game),
        pictures::categories(game.rules()),
        pictures::symbols(game.rules()),
    ] {
        frame.group("Legend").show();
    }
    Ok(())
}
