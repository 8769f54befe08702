//! The one cucumber World: it holds whichever game the opening Given chose.

use std::{any::Any, fmt::Debug};

use rulebook::{Frame, Move};

use super::name::Name;

/// A failed step says why, in the game's words.
pub type StepResult<T = ()> = Result<T, String>;

/// What every game can tell the sentences that games share.
pub trait Table: Any + Debug {
    fn boxed_clone(&self) -> Box<dyn Table>;
    fn players(&self) -> Vec<Name>;
    /// `None` when nobody can play: before anyone has joined, and after the end.
    fn whose_turn(&self) -> Option<Name>;
    fn winners(&self) -> Vec<Name>;
    /// How things stand now, to go with a failed Then.
    fn picture(&self, caption: &str) -> Frame;
    /// The steps worth exploring now.
    fn moves(&self) -> Vec<Move>;
    /// More such steps, which are offered only where a Given asks for them.
    fn unusual_moves(&self) -> Vec<Move>;
    /// The game's own Thens that hold now, by topic.
    fn facts(&self) -> Vec<(&'static str, String)>;
}

impl Clone for Box<dyn Table> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

/// What came of the last "tries to".
#[derive(Clone, Debug)]
pub enum Attempt {
    Allowed,
    Refused(String),
}

/// The state of one scenario.
#[derive(Clone, Debug, Default, cucumber::World)]
pub struct GameWorld {
    table: Option<Box<dyn Table>>,
    pub(super) attempt: Option<Attempt>,
    /// Whether a move has been made since that attempt.
    has_moved_on: bool,
    pub(super) offers_unusual_moves: bool,
}

const NO_GAME: &str =
    "No game has been set up. Begin with a step such as \"Given a trivia game with Chet and Pat\".";

impl GameWorld {
    pub(super) fn open(&mut self, table: impl Table) {
        *self = Self {
            table: Some(Box::new(table)),
            offers_unusual_moves: self.offers_unusual_moves,
            ..Self::default()
        };
    }

    pub(super) fn any_table(&self) -> StepResult<&dyn Table> {
        self.table.as_deref().ok_or_else(|| NO_GAME.into())
    }

    /// The table, for a move that must be allowed.
    pub(super) fn move_at<T: Table>(&mut self) -> StepResult<&mut T> {
        self.has_moved_on = true;
        self.table()
    }

    pub(super) fn note(&mut self, attempt: Attempt) {
        self.attempt = Some(attempt);
        self.has_moved_on = false;
    }

    /// Why the very last move was refused, if it was.
    pub(super) fn fresh_refusal(&self) -> Option<&str> {
        match &self.attempt {
            Some(Attempt::Refused(reason)) if !self.has_moved_on => Some(reason),
            _ => None,
        }
    }

    pub(super) fn table<T: Table>(&mut self) -> StepResult<&mut T> {
        let table: &mut dyn Any = self.table.as_deref_mut().ok_or(NO_GAME)?;
        table
            .downcast_mut()
            .ok_or_else(|| "This sentence belongs to another game than the one set up.".into())
    }
}

/// Fails a Then with what was expected and found, and a picture of the latter.
pub fn mismatch(table: &dyn Table, expected: &str, found: &str) -> StepResult {
    table
        .picture("How things stood when the step failed.")
        .show();
    Err(format!("Expected: {expected}.\nFound: {found}."))
}

/// The seat of a player whom a step names.
pub fn seat_among<'a>(
    players: impl Iterator<Item = &'a Name> + Clone,
    name: &str,
) -> StepResult<usize> {
    let exact = players.clone().position(|player| player.as_str() == name);
    exact
        .or_else(|| players.clone().position(|player| player.answers_to(name)))
        .ok_or_else(|| {
            format!(
                "{name} is not in the game, which has {}.",
                super::words::join_list(players)
            )
        })
}
