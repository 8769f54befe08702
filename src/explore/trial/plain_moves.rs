//! Offers "Ann buys Solar" in the place of "Ann tries to buy Solar", where Ann can.
//!
//! A World lists a move that may be refused as "tries to", which suits an exploration. A person
//! who writes a scenario looks for the plain sentence, which also fails once the move is refused.

use std::collections::HashMap;

use crate::{
    explore::play::{Start, Way},
    model::{Move, Step},
    run::WorldCopy,
};

const TRIES_TO: &str = " tries to ";
/// Each costs a play, and a trial must keep up with the typing.
const MOST_TRIED: usize = 150;

/// Rewords each move whose plain sentence is defined, and passes at `start`.
pub async fn say_plainly(start: &Start<'_>, moves: &mut [Move]) {
    if !moves.iter().any(|it| it.sentence.contains(TRIES_TO)) {
        return;
    }
    // Nobody has clicked these moves, so they are played only on copies, which share no state.
    let Ok(Some(copy)) = start.play(&[], async |play| Ok(play.copy())).await else {
        return;
    };

    let mut allowed = HashMap::new();
    for offer in moves {
        let Some(plain) = plain_step(start, offer) else {
            continue;
        };
        if !allowed.contains_key(&plain.text) && allowed.len() < MOST_TRIED {
            let passes = passes(start, &copy, &plain).await;
            allowed.insert(plain.text.clone(), passes);
        }
        if allowed.get(&plain.text) == Some(&true) {
            offer.sentence = plain.text;
        }
    }
}

fn plain_step(start: &Start, offer: &Move) -> Option<Step> {
    let (subject, deed) = offer.sentence.split_once(TRIES_TO)?;
    let (verb, rest) = deed.split_at(deed.find(' ').unwrap_or(deed.len()));
    for ending in ["s", "es"] {
        let step = Step::new(offer.kind, format!("{subject} {verb}{ending}{rest}"));
        if start.can_play(&step) {
            return Some(step);
        }
    }
    None
}

async fn passes(start: &Start<'_>, copy: &WorldCopy, step: &Step) -> bool {
    let played = start.play_by(Way::Copy(copy), async |play| play.step(step.clone()).await);
    played.await.is_ok()
}
