//! Seeded random play.
//!
//! Approved pages depend on the moves that every hash here picks, so none may change.

use xxhash_rust::xxh3::xxh3_64_with_seed as hash;

use super::{
    play::{Failure, NOT_REPEATABLE, PlayFromStart, Start, require_same},
    recording::{Pictures, Place, Recording},
    shorten::shortened_failure,
};
use crate::model::{
    Move, StepKind,
    exploration::{ExplorationReport, Position, Purpose},
};

pub const MOST_MOVES: usize = 2_000_000;
const MOST_GIVENS: u64 = 12;
/// After this many walks have failed, a shorter failure is no longer looked for.
const MOST_FAILURES: usize = 10;

/// Which walk to take, and how far.
#[derive(Clone, Copy)]
struct Route {
    number: usize,
    /// The most Whens.
    length: usize,
}

pub async fn explore(
    start: &Start<'_>,
    count: usize,
    length: usize,
) -> Result<ExplorationReport, Failure> {
    if are_too_many_moves(count, length) {
        return Err(Failure::new(format!(
            "That passes the limit of {MOST_MOVES} moves for one step. Take fewer or shorter walks."
        )));
    }
    let mut recording = Recording::begin_with_rules(start, Pictures::AsShown).await?;
    let mut ends = Vec::new();
    let mut failures = Vec::new();
    for number in 0..count {
        let route = Route { number, length };
        match walk(start, &mut recording, route).await {
            Ok(end) => {
                if number == 0 || number + 1 == count {
                    require_repeatable(start, &mut recording, route, &end).await?;
                }
                ends.push(end.position);
            }
            // Each try at a shorter play would wait for the same timeout.
            Err(failure) if failure.stuck_step.is_some() => return Err(failure),
            Err(failure) => failures.push(failure),
        }
        if failures.len() == MOST_FAILURES {
            break;
        }
    }
    if let Some(failure) = failures.into_iter().min_by_key(|it| it.path.len()) {
        return Err(shortened_failure(start, failure).await);
    }

    let plays = &recording.plays;
    let mut positions = plays.positions();
    if !positions.any(|position| plays.played(position).step.kind == StepKind::When) {
        return Err(Failure::new(
            "This exploration finds nothing to try: its walks play no When.",
        ));
    }
    Ok(recording.finish(Purpose::Walks { ends }).await)
}

/// A walk of no Whens still plays its Givens, so it counts as one move.
pub fn are_too_many_moves(walk_count: usize, length: usize) -> bool {
    walk_count.saturating_mul(length.max(1)) > MOST_MOVES
}

async fn require_repeatable(
    start: &Start<'_>,
    recording: &mut Recording<'_>,
    route: Route,
    end: &Place,
) -> Result<(), Failure> {
    // The recording itself refuses a move that goes differently the second time.
    let again = walk(start, recording, route).await?;
    if again.position != end.position {
        return Err(Failure::new(NOT_REPEATABLE));
    }
    let path = recording.plays.path_to(end.position);
    start.verify(&path, &end.facts).await
}

/// Takes one walk, and gives the place where it ends.
async fn walk(
    start: &Start<'_>,
    recording: &mut Recording<'_>,
    route: Route,
) -> Result<Place, Failure> {
    let mut seed = (route.number as u64) << 20 | route.length as u64;
    for step in &start.steps {
        seed = hash(step.text.as_bytes(), seed);
    }
    start
        .play(&[], async |play| {
            walk_on(play, recording, route, seed).await
        })
        .await
}

async fn walk_on(
    play: &mut PlayFromStart<'_>,
    recording: &mut Recording<'_>,
    route: Route,
    seed: u64,
) -> Result<Place, Failure> {
    let most_givens = (hash(b"givens", seed) % (MOST_GIVENS + 1)) as usize;
    let mut when_count = 0;
    let mut place = recording.place(Position::START);
    require_same(&place.facts, &play.facts().await?)?;

    while when_count < route.length {
        let moves = play.moves().await?;
        let seed_of_move = hash(&(play.path.len() as u64).to_le_bytes(), seed);
        let may_arrange = when_count == 0 && play.path.len() < most_givens;
        let Some(picked) = pick(&moves, may_arrange, seed_of_move) else {
            break;
        };
        if picked.kind == StepKind::When {
            when_count += 1;
        }
        let step = picked.clone().into_step();
        recording.play_move(play, &mut place, step).await?;
    }
    Ok(place)
}

/// A Given while the position may still be arranged, and otherwise a When.
fn pick(moves: &[Move], may_arrange: bool, seed: u64) -> Option<&Move> {
    if may_arrange && let Some(given) = draw_lots(moves, StepKind::Given, seed) {
        return Some(given);
    }
    draw_lots(moves, StepKind::When, seed)
}

/// Each move draws its lot from its own sentence, so other moves seldom change the pick.
fn draw_lots(moves: &[Move], kind: StepKind, seed: u64) -> Option<&Move> {
    let candidates = moves
        .iter()
        .filter(|offered| offered.kind == kind && offered.weight > 0);
    candidates.min_by_key(|offered| {
        let lot = hash(offered.sentence.as_bytes(), seed) / u64::from(offered.weight);
        (lot, &offered.sentence)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_itself_is_allowed() {
        assert!(!are_too_many_moves(1000, 2000));
        assert!(are_too_many_moves(1000, 2001));
        assert!(are_too_many_moves(MOST_MOVES + 1, 0));
        assert!(are_too_many_moves(2, usize::MAX));
    }
}
