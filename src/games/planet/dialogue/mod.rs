//! Save the Planet's prompts: the start screens, and then the game.

mod lobby;
mod menu;
mod narration;
mod saving;
mod sitting;
mod trading;

use std::time::Duration;

use self::lobby::Lobby;
pub use self::sitting::Sitting;
use super::{engine::Refusal, recording, saves::Saves};
use crate::games::play::dialogue::{Dialogue, Output, Time, means};

const START_SCREEN_PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone, Debug)]
pub struct PlanetDialogue {
    stage: Stage,
    desk: Desk,
    idle: Duration,
}

#[derive(Clone, Debug)]
enum Stage {
    Lobby(Lobby),
    Playing(Box<Sitting>),
}

/// What every screen can reach.
#[derive(Clone, Debug)]
struct Desk {
    saves: Saves,
    output: Vec<Output>,
    closed: bool,
}

impl Desk {
    fn say(&mut self, line: impl Into<String>) {
        self.output.push(Output::Line(line.into()));
    }

    fn heading(&mut self, line: impl Into<String>) {
        self.output.push(Output::Heading(line.into()));
    }

    fn list_saves(&mut self, now: Time) {
        self.output
            .extend(self.saves.listing(now).map(Output::Line));
    }

    fn close(&mut self, farewell: &str) {
        self.say(farewell);
        self.closed = true;
    }
}

fn refused(refusal: Refusal) -> String {
    format!("That will not do: {refusal}.")
}

fn is_back(entry: &str) -> bool {
    means(entry, "X", "back")
}

impl PlanetDialogue {
    /// Opens on the start screen. A new game takes its dice and cards from `seed`.
    pub fn new(saves: Saves, seed: u64) -> Self {
        let mut dialogue = Self::at(Stage::Lobby(Lobby::new(seed)), saves);
        dialogue.desk.heading("Save the Planet");
        dialogue
            .desk
            .say("Take custody of environmental projects, and develop them.");
        dialogue
    }

    /// Opens on a game that is under way.
    pub(super) fn playing(saves: Saves, sitting: Sitting) -> Self {
        Self::at(Stage::Playing(Box::new(sitting)), saves)
    }

    fn at(stage: Stage, saves: Saves) -> Self {
        Self {
            stage,
            desk: Desk {
                saves,
                output: Vec::new(),
                closed: false,
            },
            idle: Duration::ZERO,
        }
    }

    pub(super) fn keep_saves_in(&mut self, saves: Saves) {
        self.desk.saves = saves;
    }

    pub(super) fn sitting(&self) -> Option<&Sitting> {
        match &self.stage {
            Stage::Lobby(_) => None,
            Stage::Playing(sitting) => Some(sitting),
        }
    }

    pub(super) fn sitting_mut(&mut self) -> Option<&mut Sitting> {
        match &mut self.stage {
            Stage::Lobby(_) => None,
            Stage::Playing(sitting) => Some(sitting),
        }
    }
}

impl Dialogue for PlanetDialogue {
    fn prompt(&self) -> Option<String> {
        match &self.stage {
            _ if self.desk.closed => None,
            Stage::Lobby(lobby) => Some(lobby.prompt()),
            Stage::Playing(sitting) => sitting.prompt(),
        }
    }

    fn enter(&mut self, entry: &str, now: Time) -> Result<(), String> {
        self.idle = Duration::ZERO;
        match &mut self.stage {
            Stage::Lobby(lobby) => {
                if let Some(sitting) = lobby.enter(entry, now, &mut self.desk)? {
                    narration::opening(&sitting.game, &mut self.desk);
                    self.stage = Stage::Playing(Box::new(sitting));
                }
                Ok(())
            }
            Stage::Playing(sitting) => sitting.enter(entry, now, &mut self.desk),
        }
    }

    fn take_output(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.desk.output)
    }

    fn patience(&self) -> Option<Duration> {
        self.sitting()
            .is_none()
            .then(|| START_SCREEN_PATIENCE.saturating_sub(self.idle))
    }

    fn idle(&mut self, time: Duration) {
        self.idle = self.idle.saturating_add(time);
        if self.patience() == Some(Duration::ZERO) && !self.desk.closed {
            self.desk
                .close("Nothing was typed for two minutes. Goodbye.");
        }
    }

    fn recording(&self) -> String {
        self.sitting()
            .map_or_else(recording::before_the_game, |sitting| {
                sitting.recording.feature()
            })
    }
}
