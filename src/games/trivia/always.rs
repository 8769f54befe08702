//! The Thens that hold after every move of Trivia.

use cucumber::then;

use super::{
    engine::{Player, Spot},
    table::TriviaTable,
};
use crate::games::{
    words::{counted, number},
    world::{GameWorld, StepResult, mismatch},
};

/// Fails with the first player of whom `is_sound` does not hold.
fn holds_of_all(
    world: &mut GameWorld,
    expected: &str,
    is_sound: impl Fn(&Player) -> bool,
) -> StepResult {
    let table = world.table::<TriviaTable>()?;
    let Some(player) = table.game.players().iter().find(|it| !is_sound(it)) else {
        return Ok(());
    };
    let coins = counted(player.coins, "gold coin");
    let found = format!("{} has {coins}, at {}", player.name, player.spot);
    mismatch(table, expected, &found)
}

#[then(regex = r"^nobody holds more than (?<number>[0-9]+) gold coins?$")]
fn nobody_holds_more(world: &mut GameWorld, most: String) -> StepResult {
    let most: u8 = number(&most)?;
    let expected = "nobody holds more than that";
    holds_of_all(world, expected, |player| player.coins <= most)
}

#[then("six gold coins and the winning place go together")]
fn six_coins_go_with_the_winning_place(world: &mut GameWorld) -> StepResult {
    let expected = "six gold coins and the winning place go together";
    holds_of_all(world, expected, |player| {
        (player.coins == 6) == (player.spot == Spot::WinningPlace)
    })
}

#[then(regex = r"^no more than (?<number>[0-9]+) are playing$")]
fn no_more_are_playing(world: &mut GameWorld, most: String) -> StepResult {
    let table = world.table::<TriviaTable>()?;
    let count = table.game.players().len();
    if count <= number(&most)? {
        return Ok(());
    }
    let expected = format!("no more than {most} are playing");
    mismatch(table, &expected, &format!("{count} are playing"))
}
