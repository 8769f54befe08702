//! Sentences that mean the same in every game.

use cucumber::then;

use super::{
    name::Name,
    words::{join_list, split_list},
    world::{Attempt, GameWorld, StepResult, Table, mismatch, seat_among},
};

#[then(regex = r"^the players are (?<players>.+)$")]
fn players_are(world: &mut GameWorld, list: String) -> StepResult {
    let table = world.any_table()?;
    let players = table.players();
    let expected = split_list(&list);
    if players.len() == expected.len()
        && players
            .iter()
            .zip(expected)
            .all(|(player, name)| player.answers_to(name))
    {
        return Ok(());
    }
    mismatch(
        table,
        &format!("the players are {list}"),
        &format!("the players are {}", join_list(players)),
    )
}

#[then(regex = r"^it is (?<player>.+)'s turn$")]
fn turn_is(world: &mut GameWorld, name: String) -> StepResult {
    let table = world.any_table()?;
    let player = named(table, &name)?;
    let found = match table.whose_turn() {
        Some(current) if current == player => return Ok(()),
        Some(current) => format!("it is {current}'s turn"),
        None => "the game is over".into(),
    };
    mismatch(table, &format!("it is {player}'s turn"), &found)
}

#[then(regex = r"^(?<player>.+) wins the game$")]
fn wins(world: &mut GameWorld, name: String) -> StepResult {
    let table = world.any_table()?;
    let player = named(table, &name)?;
    if table.winners() == [player.clone()] {
        return Ok(());
    }
    mismatch(
        table,
        &format!("{player} wins the game"),
        &format!("{} won", join_list(table.winners())),
    )
}

#[then("nobody has won")]
fn nobody_has_won(world: &mut GameWorld) -> StepResult {
    let table = world.any_table()?;
    if table.winners().is_empty() {
        return Ok(());
    }
    mismatch(
        table,
        "nobody has won",
        &format!("{} won", join_list(table.winners())),
    )
}

#[then("it is refused")]
fn refused(world: &mut GameWorld) -> StepResult {
    refusal(world).map(drop)
}

#[then(regex = r"^it is refused because (?<reason>.+)$")]
fn refused_because(world: &mut GameWorld, expected: String) -> StepResult {
    let reason = refusal(world)?;
    let plain = |text: &str| text.replace('’', "'").to_lowercase();
    if plain(reason) == plain(&expected) {
        return Ok(());
    }
    Err(format!(
        "Expected: it is refused because {expected}.\nFound: it was refused because {reason}."
    ))
}

fn refusal(world: &GameWorld) -> StepResult<&str> {
    match &world.attempt {
        Some(Attempt::Refused(reason)) => Ok(reason),
        Some(Attempt::Allowed) => Err("Expected: it is refused.\nFound: it was allowed.".into()),
        None => Err("Nothing has been tried. Put a \"tries to\" step before this one.".into()),
    }
}

fn named(table: &dyn Table, name: &str) -> StepResult<Name> {
    let mut players = table.players();
    Ok(players.swap_remove(seat_among(players.iter(), name)?))
}
