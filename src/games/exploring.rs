//! What the games offer Rulebook's explorer, and the facts that they share.

use cucumber::{given, then};
use rulebook::{Fact, Move};

use super::{
    words::join_list,
    world::{GameWorld, StepResult, mismatch},
};

/// A topic for each seat, such as "player 2's coins".
macro_rules! by_seat {
    ($topic:literal) => {
        [
            concat!("player 1's ", $topic),
            concat!("player 2's ", $topic),
            concat!("player 3's ", $topic),
            concat!("player 4's ", $topic),
            concat!("player 5's ", $topic),
            concat!("player 6's ", $topic),
            concat!("player 7's ", $topic),
        ]
    };
}
pub(super) use by_seat;

/// Like `format!`, with room from the start. An exploration writes millions, and growing them is slow.
macro_rules! sentence {
    ($($argument:tt)*) => {{
        let mut text = String::with_capacity(64);
        _ = std::fmt::Write::write_fmt(&mut text, format_args!($($argument)*));
        text
    }};
}
pub(super) use sentence;

pub fn moves(world: &GameWorld) -> Vec<Move> {
    let Ok(table) = world.any_table() else {
        return Vec::new();
    };
    // One refusal after the end is enough for a walk.
    if world.fresh_refusal().is_some() && !table.winners().is_empty() {
        return Vec::new();
    }
    let mut moves = table.moves();
    if world.offers_unusual_moves {
        moves.extend(table.unusual_moves());
    }
    moves
}

/// Approved pages depend on the moves that are offered, so newer ones have to be asked for.
#[given("unusual moves are explored too")]
fn offer_unusual_moves(world: &mut GameWorld) {
    world.offers_unusual_moves = true;
}

pub fn facts(world: &GameWorld) -> Vec<Fact> {
    let Ok(table) = world.any_table() else {
        return Vec::new();
    };
    let turn = match (table.whose_turn(), &table.winners()[..]) {
        (Some(player), _) => Some(sentence!("it is {player}'s turn")),
        (None, []) => None,
        (None, [winner]) => Some(format!("{winner} wins the game")),
        (None, winners) => Some(format!("{} share the win", join_list(winners))),
    };
    let refusal = match world.fresh_refusal() {
        Some(reason) => sentence!("it is refused because {reason}"),
        None => "it is not refused".into(),
    };

    let of_game = table.facts();
    let mut facts = Vec::with_capacity(of_game.len() + 2);
    for (topic, sentence) in of_game {
        facts.push(Fact::new(topic, sentence));
    }
    facts.extend(turn.map(|turn| Fact::new("the turn", turn)));
    facts.push(Fact::new("the refusal", refusal));
    facts
}

/// Checks a Then against the game's own fact about `topic`, in any case.
pub fn holds(world: &GameWorld, topic: &str, expected: &str) -> StepResult {
    let table = world.any_table()?;
    let found = table.facts().into_iter().find(|(about, _)| *about == topic);
    let (_, found) = found.ok_or("This sentence belongs to another game than the one set up.")?;
    let plain = |text: &str| text.replace('’', "'").to_lowercase();
    if plain(&found) == plain(expected) {
        Ok(())
    } else {
        mismatch(table, expected, &found)
    }
}

#[then("it is not refused")]
fn not_refused(world: &mut GameWorld) -> StepResult {
    match world.fresh_refusal() {
        Some(reason) => Err(format!(
            "Expected: it is not refused.\nFound: it was refused because {reason}."
        )),
        None => Ok(()),
    }
}
