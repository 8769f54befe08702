//! Tells how an exploration's plays and facts changed, where no outcome did.

use std::collections::BTreeSet;

use crate::{
    model::{OldAndNew, exploration::Plays},
    text::counted,
};

/// Never empty.
pub fn change_of_scope(plays: OldAndNew<&Plays>) -> Vec<String> {
    let moves = plays.map(sentences_of_moves);
    let topics = plays.map(Plays::topics);

    let mut sentences = Vec::new();
    if let Some(added) = only_in(&moves.new, &moves.old, "new move") {
        sentences.push(format!("More is explored: {added}."));
    }
    if let Some(added) = only_in(&topics.new, &topics.old, "new fact") {
        sentences.push(format!("More is compared: {added}."));
    }
    if let Some(gone) = only_in(&moves.old, &moves.new, "move") {
        sentences.push(format!("No longer tried: {gone}."));
    }
    if let Some(gone) = only_in(&topics.old, &topics.new, "fact") {
        sentences.push(format!("No longer compared: {gone}."));
    }
    if sentences.is_empty() {
        sentences.push(format!(
            "The same moves are tried in other plays: {} in all; was {}.",
            counted(plays.new.move_count(), "move"),
            plays.old.move_count()
        ));
    }
    sentences
}

fn sentences_of_moves(plays: &Plays) -> BTreeSet<&str> {
    let moves = plays.positions().map(|position| plays.played(position));
    moves.map(|played| played.step.text.as_str()).collect()
}

/// "3 new moves, such as “I add 7 pens”"
fn only_in(ours: &BTreeSet<&str>, theirs: &BTreeSet<&str>, noun: &str) -> Option<String> {
    let own: Vec<&str> = ours.difference(theirs).copied().collect();
    let example = own.iter().min_by_key(|sentence| sentence.len())?;
    let such_as = if own.len() > 1 { "such as " } else { "" };
    Some(format!(
        "{}, {such_as}“{example}”",
        counted(own.len(), noun)
    ))
}
