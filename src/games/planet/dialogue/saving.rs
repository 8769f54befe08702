//! The prompts that save a game, and offer to pause it.

use super::{Desk, is_back};
use crate::games::{
    dice::Dice,
    planet::{engine::Position, saves::slot_number},
    play::dialogue::{Output, Time, is_yes},
};

#[derive(Clone, Copy, Debug)]
pub enum Saving {
    Slot,
    Overwrite(u8),
    Saved,
}

impl Saving {
    pub fn prompt(self) -> String {
        match self {
            Self::Slot => "Save in which slot, 1 to 3? Or [X] back".into(),
            Self::Overwrite(slot) => format!("Slot {slot} holds a game. Overwrite it? [Y/N]"),
            Self::Saved => "Keep playing? [Y/N]".into(),
        }
    }

    /// The next prompt, or `None` to go back to the game.
    pub(super) fn enter(
        self,
        entry: &str,
        (position, dice): (&Position, &Dice),
        now: Time,
        desk: &mut Desk,
    ) -> Result<Option<Self>, String> {
        let slot = match self {
            Self::Slot if is_back(entry) => return Ok(None),
            Self::Slot => {
                let slot = slot_number(entry)?;
                if desk.saves.load(slot)?.is_some() {
                    return Ok(Some(Self::Overwrite(slot)));
                }
                slot
            }
            Self::Overwrite(slot) if is_yes(entry)? => slot,
            Self::Overwrite(_) => return Ok(Some(Self::Slot)),
            Self::Saved => {
                if !is_yes(entry)? {
                    desk.close("The game is paused. To resume it, choose S at the start. Goodbye.");
                }
                return Ok(None);
            }
        };
        let (output, next) = match desk.saves.store(slot, position, dice, now) {
            Ok(receipt) => (Output::Line(receipt), Self::Saved),
            Err(problem) => (Output::Problem(problem), Self::Slot),
        };
        desk.output.push(output);
        Ok(Some(next))
    }
}
