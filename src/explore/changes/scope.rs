//! Tells how an exploration's plays and facts changed, where no outcome did.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    model::{
        OldAndNew,
        exploration::{Plays, sentences::template},
    },
    text::counted,
};

/// Never empty.
pub fn change_of_scope(plays: OldAndNew<&Plays>) -> Vec<String> {
    let moves = plays.map(kinds_of_move);
    let topics = plays.map(kinds_of_fact);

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

/// An example of each kind of move or fact, by what all of that kind share.
type Kinds<'a> = BTreeMap<String, &'a str>;

/// Moves that differ only in their numbers are of one kind.
fn kinds_of_move(plays: &Plays) -> Kinds<'_> {
    let moves = plays.positions().map(|position| plays.played(position));
    let texts: BTreeSet<&str> = moves.map(|played| played.step.text.as_str()).collect();
    texts
        .into_iter()
        .rev()
        .map(|text| (template(text), text))
        .collect()
}

fn kinds_of_fact(plays: &Plays) -> Kinds<'_> {
    let topics = plays.topics().into_iter();
    topics.map(|topic| (topic.to_owned(), topic)).collect()
}

/// "3 new moves, such as “I add 7 pens”"
fn only_in(ours: &Kinds, theirs: &Kinds, noun: &str) -> Option<String> {
    let own = ours.iter().filter(|(kind, _)| !theirs.contains_key(*kind));
    let own: Vec<&str> = own.map(|(_, example)| *example).collect();
    let example = own.iter().min_by_key(|sentence| sentence.len())?;
    let such_as = if own.len() > 1 { "such as " } else { "" };
    Some(format!(
        "{}, {such_as}“{example}”",
        counted(own.len(), noun)
    ))
}
