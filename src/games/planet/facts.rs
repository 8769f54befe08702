//! Save the Planet's Then sentences about the position.

use cucumber::then;
use rulebook::Frame;

use super::{
    captions,
    engine::{Phase, Position, Square},
    phrases, reports,
    table::PlanetTable,
};
use crate::games::{
    words::{counted, join_list, number, split_list},
    world::{GameWorld, StepResult, mismatch},
};

/// Each fact is put into words twice, as the step has it and as the game has it, and the two must agree.
fn agree(table: &PlanetTable, expected: &str, found: &str) -> StepResult {
    if expected == found {
        Ok(())
    } else {
        mismatch(table, expected, found)
    }
}

fn custody(position: &Position, square: Square) -> String {
    match position.holding(square) {
        Some(holding) => format!(
            "{} is the custodian of {square}",
            position.name(holding.custodian)
        ),
        None if position.is_free(square) => format!("{square} is free"),
        None => format!("{square} cannot be held"),
    }
}

#[then(regex = r#"^(?<player>.+) stands on (?<square>[^"]+)$"#)]
fn stands_on(world: &mut GameWorld, name: String, square: String) -> StepResult {
    let table = world.table::<PlanetTable>()?;
    let fact = |square: Square| format!("{name} stands on {square}");
    agree(
        table,
        &fact(phrases::square(&square)?),
        &fact(table.position()?.players[table.seat(&name)?].square),
    )
}

#[then(regex = r"^(?<player>.+) has (?<number>[0-9]+) points?$")]
fn has_points(world: &mut GameWorld, name: String, points: String) -> StepResult {
    let table = world.table::<PlanetTable>()?;
    let fact = |points| format!("{name} has {}", captions::points(points));
    agree(
        table,
        &fact(number(&points)?),
        &fact(table.position()?.players[table.seat(&name)?].points),
    )
}

#[then(regex = r#"^(?<player>.+) is the custodian of (?<squares>[^"]+)$"#)]
fn is_custodian(world: &mut GameWorld, name: String, squares: String) -> StepResult {
    let table = world.table::<PlanetTable>()?;
    let position = table.position()?;
    let name = position.name(table.seat(&name)?);
    let check = |square| {
        agree(
            table,
            &format!("{name} is the custodian of {square}"),
            &custody(position, square),
        )
    };
    phrases::squares(&squares)?.into_iter().try_for_each(check)
}

#[then(regex = r#"^(?<square>[^"]+) is free$"#)]
fn is_free(world: &mut GameWorld, square: String) -> StepResult {
    let table = world.table::<PlanetTable>()?;
    let square = phrases::square(&square)?;
    agree(
        table,
        &format!("{square} is free"),
        &custody(table.position()?, square),
    )
}

#[then(regex = r#"^(?<square>[^"]+) has (?<number>[0-9]+) developments?$"#)]
fn has_developments(world: &mut GameWorld, square: String, developments: String) -> StepResult {
    let table = world.table::<PlanetTable>()?;
    let square = phrases::square(&square)?;
    let fact = |count: u8| format!("{square} has {}", counted(count, "development"));
    agree(
        table,
        &fact(number(&developments)?),
        &fact(table.position()?.level(square).developments()),
    )
}

#[then(regex = r#"^(?<player>.+) is offered (?<square>[^"]+)$"#)]
fn is_offered(world: &mut GameWorld, name: String, square: String) -> StepResult {
    let table = world.table::<PlanetTable>()?;
    let position = table.position()?;
    let fact = |seat, square: Square| format!("{} is offered {square}", position.name(seat));
    let found = match table.game()?.phase() {
        Phase::Offering { seat, square, .. } => fact(*seat, *square),
        _ => "no square is on offer".into(),
    };
    agree(
        table,
        &fact(table.seat(&name)?, phrases::square(&square)?),
        &found,
    )
}

#[then(regex = r"^(?<player>.+) holds (?<number>[0-9]+)% of (?<field>[A-Za-z]+)$")]
fn holds_share(world: &mut GameWorld, name: String, share: String, field: String) -> StepResult {
    let table = world.table::<PlanetTable>()?;
    let field = phrases::field(&field)?;
    let position = table.position()?;
    let fact = |share: usize| format!("{name} holds {share}% of {field}");
    agree(
        table,
        &fact(number(&share)?),
        &fact(position.share(table.seat(&name)?, field)),
    )?;
    Frame::new("Each player's share of each field.")
        .table(reports::shares(position))
        .show();
    Ok(())
}

#[then(regex = r"^(?<player>.+) is out of the game$")]
fn is_out(world: &mut GameWorld, name: String) -> StepResult {
    let table = world.table::<PlanetTable>()?;
    let fact = |out| {
        format!(
            "{name} is {} the game",
            if out { "out of" } else { "still in" }
        )
    };
    agree(
        table,
        &fact(true),
        &fact(table.position()?.players[table.seat(&name)?].out),
    )
}

#[then(regex = r"^(?<players>.+) share the win$")]
fn share_the_win(world: &mut GameWorld, names: String) -> StepResult {
    let table = world.table::<PlanetTable>()?;
    let mut seats = split_list(&names)
        .into_iter()
        .map(|name| table.seat(name))
        .collect::<StepResult<Vec<_>>>()?;
    seats.sort_unstable();
    let position = table.position()?;
    let fact = |seats: &[usize]| {
        format!(
            "{} won",
            join_list(seats.iter().map(|seat| position.name(*seat)))
        )
    };
    agree(table, &fact(&seats), &fact(table.game()?.winners()))
}
