//! Save the Planet's sentences about the prompts, the clock and the save folder.

use std::{fs, time::Duration};

use chrono::TimeDelta;
use cucumber::{gherkin::Step, given, then, when};

use super::{engine::Refusal, saves::slot_number, table::PlanetTable};
use crate::decode;
use crate::games::{
    dice::Dice,
    words::number,
    world::{GameWorld, StepResult, mismatch},
};

#[given("the planet start screen")]
fn start_screen(world: &mut GameWorld) -> StepResult {
    let mut table = PlanetTable::new(None);
    table.restart()?;
    world.open(table);
    Ok(())
}

/// Finds a seed that rolls so, which spares the prompts any way of loading their dice.
#[given(regex = r"^the next roll is (?<first>[0-9]+) and (?<second>[0-9]+)$")]
fn next_roll(world: &mut GameWorld, first: String, second: String) -> StepResult {
    let faces: [u8; 2] = [number(&first)?, number(&second)?];
    let seed = (0..1000).find(|seed| Dice::seeded(*seed).roll_two() == faces);
    let seed = seed.ok_or_else(|| format!("That cannot be rolled: {}.", Refusal::NoSuchFace))?;
    world.table::<PlanetTable>()?.sitting()?.dice = Dice::seeded(seed);
    Ok(())
}

#[given(regex = r"^the file of slot (?<number>[0-9]+) reads:?$")]
fn slot_reads(world: &mut GameWorld, step: &Step, slot: String) -> StepResult {
    let text = step
        .docstring()
        .ok_or("Put the file's text under this step, between lines of \"\"\".")?;
    let path = world
        .table::<PlanetTable>()?
        .saves()?
        .path(slot_number(&slot)?);
    fs::write(path, decode::tidied(text).trim())
        .map_err(|cause| format!("The file cannot be written: {cause}."))
}

#[when(regex = r#"^the players type "(?<entries>.*)"$"#)]
fn players_type(world: &mut GameWorld, entries: String) -> StepResult {
    let entries = decode::tidied(&entries).replace("\" and \"", "\", \"");
    world
        .move_at::<PlanetTable>()?
        .type_in(&entries.split("\", \"").collect::<Vec<_>>())
}

#[when(regex = r"^nobody types for (?<number>[0-9]+) seconds?$")]
fn nobody_types(world: &mut GameWorld, seconds: String) -> StepResult {
    world
        .table::<PlanetTable>()?
        .idle(Duration::from_secs(number(&seconds)?));
    Ok(())
}

#[when(regex = r"^the players come back (?<number>[0-9]+) days? later$")]
fn come_back(world: &mut GameWorld, days: String) -> StepResult {
    restart(world, number::<u16>(&days)?.into())
}

#[when(regex = r"^the players come back with the clock set back (?<number>[0-9]+) days?$")]
fn come_back_earlier(world: &mut GameWorld, days: String) -> StepResult {
    restart(world, -i64::from(number::<u16>(&days)?))
}

fn restart(world: &mut GameWorld, days: i64) -> StepResult {
    let table = world.table::<PlanetTable>()?;
    table.now = table
        .now
        .checked_add_signed(TimeDelta::days(days))
        .ok_or("The calendar does not go that far.")?;
    table.restart()
}

#[then(regex = r#"^the game says "(?<text>.+)"$"#)]
fn says(world: &mut GameWorld, text: String) -> StepResult {
    check_said(world.table()?, &text, true)
}

#[then(regex = r#"^the game does not say "(?<text>.+)"$"#)]
fn does_not_say(world: &mut GameWorld, text: String) -> StepResult {
    check_said(world.table()?, &text, false)
}

/// Line breaks and column spacing do not count.
fn check_said(table: &PlanetTable, text: &str, expected: bool) -> StepResult {
    let plain = |text: &str| {
        decode::tidied(text)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    if plain(table.said()).contains(&plain(text)) == expected {
        return Ok(());
    }
    let verb = if expected { "says" } else { "does not say" };
    mismatch(
        table,
        &format!("the game {verb} \"{text}\""),
        &format!("it said \"{}\"", plain(table.said())),
    )
}

#[then("the program has ended")]
fn has_ended(world: &mut GameWorld) -> StepResult {
    let table = world.table::<PlanetTable>()?;
    if table.is_open() {
        mismatch(table, "the program has ended", "it is waiting for an entry")
    } else {
        Ok(())
    }
}

#[then(regex = r"^slot (?<number>[0-9]+) has no file$")]
fn slot_has_no_file(world: &mut GameWorld, slot: String) -> StepResult {
    let table = world.table::<PlanetTable>()?;
    if table.saves()?.path(slot_number(&slot)?).exists() {
        return mismatch(table, &format!("slot {slot} has no file"), "it has one");
    }
    Ok(())
}
