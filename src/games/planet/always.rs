//! The Thens that hold after every move of Save the Planet.

use cucumber::then;

use super::{engine::Phase, table::PlanetTable};
use crate::games::world::{GameWorld, StepResult, mismatch};

#[then("whoever is out holds no squares and no points")]
fn those_who_are_out_hold_nothing(world: &mut GameWorld) -> StepResult {
    let table = world.table::<PlanetTable>()?;
    let position = table.position()?;
    for (seat, player) in position.players.iter().enumerate() {
        if player.out && (player.points > 0 || position.squares_of(seat).next().is_some()) {
            let found = format!("{} is out, and still holds something", player.name);
            return mismatch(table, "whoever is out holds nothing", &found);
        }
    }
    Ok(())
}

#[then("whoever has to raise points can do so by selling")]
fn a_debtor_can_pay(world: &mut GameWorld) -> StepResult {
    let table = world.table::<PlanetTable>()?;
    let game = table.game()?;
    let position = game.position();
    if let Phase::Owing(debt) = game.phase()
        && position.means(position.current) < debt.points
    {
        let name = position.name(position.current);
        let found = format!("{name} cannot raise {} points", debt.points);
        return mismatch(table, "a debt can be paid by selling", &found);
    }
    Ok(())
}

#[then("nobody who is out has to decide")]
fn no_decision_is_for_those_who_are_out(world: &mut GameWorld) -> StepResult {
    let table = world.table::<PlanetTable>()?;
    let game = table.game()?;
    if let Some(seat) = game.decider()
        && game.position().players[seat].out
    {
        let found = format!("the game waits for {}", game.position().name(seat));
        return mismatch(table, "nobody who is out has to decide", &found);
    }
    Ok(())
}
