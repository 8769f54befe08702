//! What a player may have to pay, and can raise. It is read from the board's data, not from the rules under test.

use crate::games::planet::engine::{
    Effect, Kind, Points, Position, SQUARES, START_REWARD, Seat, Square,
};

/// What the player may have to pay next, beyond any reward on the way.
pub fn next_costs(position: &Position, seat: Seat) -> Vec<Points> {
    let from = position.players[position.current].square;
    let mut costs = Vec::new();
    if position.moved {
        if position.is_free(from) {
            costs.push(from.price());
        }
        costs.extend(development_costs(position, seat));
    } else if seat == position.current {
        for steps in 2..=12 {
            if let Some(owed) = charge(position, from.ahead(steps)) {
                costs.extend(owed.checked_sub(reward_on_the_way(from, steps)));
            }
        }
    }
    costs
}

/// The cost of each development that the player could make where they stand.
pub fn development_costs(position: &Position, seat: Seat) -> Vec<Points> {
    let mut costs = Vec::new();
    if let Some(field) = position.players[seat].square.field()
        && seat == position.current
        && position.holds_all(seat, field)
    {
        for square in field.squares() {
            if let (Some(project), Some(level)) = (square.project(), position.level(square).next())
            {
                costs.push(project.cost_of(level));
            }
        }
    }
    costs
}

pub fn reward_on_the_way(from: Square, steps: usize) -> Points {
    if from.index() + steps >= SQUARES {
        START_REWARD
    } else {
        0
    }
}

/// What landing on a square would cost the current player, if anything.
pub fn charge(position: &Position, square: Square) -> Option<Points> {
    let seat = position.current;
    match (position.holding(square), square.project()) {
        (Some(holding), Some(project)) if holding.custodian != seat => {
            Some(project.rents[usize::from(holding.level.developments())])
        }
        _ if *square.kind() != Kind::Chance => None,
        _ => match position.deck[0].effect() {
            Effect::Pay(points) => Some(points),
            Effect::PayForEachSquare(points) => {
                Some(points * position.squares_of(seat).count() as Points)
            }
            Effect::PayForEachDevelopment(points) => Some(points * position.developments_of(seat)),
            Effect::Collect(_) | Effect::GoToStart => None,
        },
    }
}

/// What a player raises by selling nothing, their first square, and all that they hold.
pub fn sums_to_be_raised(position: &Position, seat: Seat) -> [Points; 3] {
    let mut sales = position.squares_of(seat).map(|it| resale(position, it));
    let first = sales.next().unwrap_or(0);
    let others: Points = sales.sum();
    [0, first, first + others]
}

fn resale(position: &Position, square: Square) -> Points {
    let level = position.level(square);
    square.project().map_or(0, |project| project.resale(level))
}
