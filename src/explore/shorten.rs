//! Leaves out of a play every move that it can do without.

use super::play::{Failure, PlayFromStart, Start};
use crate::model::{Fact, Step};

/// How many shorter plays are tried, at most.
const MOST_TRIES: usize = 2000;
/// Stretches up to this long are tried at every position, since a round of turns goes only whole.
const LONGEST_SHORT_STRETCH: usize = 12;

/// What the last move of a play did.
pub struct LastMove {
    /// The moves before it.
    pub earlier: Vec<Step>,
    pub before: Vec<Fact>,
    /// `None` if the move failed, or left a World that cannot list its moves and facts.
    pub after: Option<Vec<Fact>>,
}

/// The shortest part of `path` that was found, of whose last move `is_wanted` still holds.
pub async fn shorten(
    start: &Start<'_>,
    path: Vec<Step>,
    is_wanted: impl Fn(&LastMove) -> bool,
) -> Vec<Step> {
    shortest_part(path, async |candidate| {
        let last_move = start.play(&[], async |play| replay(play, candidate).await);
        matches!(last_move.await, Ok(Some(last_move)) if is_wanted(&last_move))
    })
    .await
}

/// The shortest part of `path` that was found to serve. It keeps the last move.
pub async fn shortest_part(
    mut path: Vec<Step>,
    serves: impl AsyncFn(&[Step]) -> bool,
) -> Vec<Step> {
    let mut tries = 0;
    loop {
        let length_before = path.len();
        for size in stretch_sizes(length_before) {
            let mut from = 0;
            while from + size < path.len() && tries < MOST_TRIES {
                tries += 1;
                let candidate = [&path[..from], &path[from + size..]].concat();
                if serves(&candidate).await {
                    path = candidate;
                } else if size > LONGEST_SHORT_STRETCH {
                    from += size;
                } else {
                    from += 1;
                }
            }
        }
        if path.len() == length_before {
            return path;
        }
    }
}

/// The same failure, or another, by a play that is as short as can be found.
pub async fn shortened_failure(start: &Start<'_>, failure: Failure) -> Failure {
    let path = shorten(start, failure.path, |last_move| last_move.after.is_none()).await;
    // The shorter play may fail in other words.
    let replayed = start.play(&path, async |play| play.facts_if_sound().await);
    match replayed.await {
        Err(shorter) => shorter,
        Ok(_) => Failure { path, ..failure },
    }
}

/// How many moves in a row to try leaving out, from the most to the fewest.
fn stretch_sizes(length: usize) -> Vec<usize> {
    let mut sizes = Vec::new();
    let mut size = length / 2;
    while size > LONGEST_SHORT_STRETCH {
        sizes.push(size);
        size /= 2;
    }
    sizes.extend((1..=LONGEST_SHORT_STRETCH).rev());
    sizes
}

/// `None` if the path is empty.
async fn replay(play: &mut PlayFromStart<'_>, path: &[Step]) -> Result<Option<LastMove>, Failure> {
    let Some((last, earlier)) = path.split_last() else {
        return Ok(None);
    };
    for step in earlier {
        play.step_if_offered(step).await?;
    }
    play.require_offered(last).await?;
    let before = play.facts().await?;
    let after = match play.step(last.clone()).await {
        Ok(_) => play.facts_if_sound().await.ok(),
        Err(_) => None,
    };
    Ok(Some(LastMove {
        earlier: earlier.to_vec(),
        before,
        after,
    }))
}
