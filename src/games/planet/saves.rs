//! The three slots, as files in a folder. Only a file that reads as one of our saves is ever replaced or deleted.

use std::{fs, io, path::PathBuf};

use chrono::{SubsecRound, TimeDelta};

use super::{
    engine::Position,
    save_format::{self, Save, Unreadable},
};
use crate::games::{
    dice::Dice,
    play::{
        dialogue::Time,
        files::{Existing, write_atomically},
    },
    words::join_list,
};

const SLOTS: [u8; 3] = [1, 2, 3];
const KEPT_FOR: TimeDelta = TimeDelta::days(30);

#[derive(Clone, Debug)]
pub struct Saves {
    folder: PathBuf,
}

impl Saves {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn path(&self, slot: u8) -> PathBuf {
        self.folder.join(format!("slot-{slot}.json"))
    }

    fn read(&self, slot: u8) -> Result<Option<Save>, Unreadable> {
        match fs::read(self.path(slot)) {
            Ok(bytes) => save_format::read(&bytes).map(Some),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Unreadable::Inaccessible(cause)),
        }
    }

    /// `None` for an empty slot.
    pub fn load(&self, slot: u8) -> Result<Option<Save>, String> {
        self.read(slot).map_err(|flaw| {
            let remedy = if matches!(flaw, Unreadable::Newer(_)) {
                "Update Rulebook"
            } else {
                "Move the file away"
            };
            format!(
                "{} {flaw}, and is left alone. {remedy}, or choose another slot.",
                self.path(slot).display()
            )
        })
    }

    /// Says how long the save will be kept.
    pub fn store(
        &self,
        slot: u8,
        position: &Position,
        dice: &Dice,
        now: Time,
    ) -> Result<String, String> {
        let existing = if self.load(slot)?.is_some() {
            Existing::Replace
        } else {
            Existing::Keep
        };
        let path = self.path(slot);
        save_format::write(position, dice, now.trunc_subsecs(0))
            .map_err(io::Error::from)
            .and_then(|json| write_atomically(&path, &json, existing))
            .map_err(|cause| {
                format!(
                    "The game was not saved: {}: {cause}. The slot is as it was.",
                    path.display()
                )
            })?;
        Ok(format!(
            "Saved in slot {slot}, and kept until {}.",
            date(expiry(now), now)
        ))
    }

    pub fn delete(&self, slot: u8) -> Result<(), String> {
        if self.load(slot)?.is_some() {
            let path = self.path(slot);
            fs::remove_file(&path)
                .map_err(|cause| format!("{} cannot be deleted: {cause}.", path.display()))?;
        }
        Ok(())
    }

    /// A line for each slot. Saves that have had their 30 days are deleted here, and the line says so.
    pub fn listing(&self, now: Time) -> [String; 3] {
        SLOTS.map(|slot| {
            let contents = match self.read(slot) {
                Ok(None) => "empty".into(),
                Ok(Some(save)) if now >= expiry(save.saved) => match self.delete(slot) {
                    Ok(()) => format!(
                        "empty (its save expired on {})",
                        date(expiry(save.saved), now)
                    ),
                    Err(problem) => format!("expired, but {problem}"),
                },
                Ok(Some(Save { saved, game, .. })) => {
                    let position = game.position();
                    let players = join_list(position.active().map(|seat| position.name(seat)));
                    let from = date(saved, now);
                    let until = date(expiry(saved), now);
                    format!(
                        "{players}, turn {}, saved {from}, kept until {until}",
                        position.turn
                    )
                }
                Err(flaw) => format!("{} {flaw}, and is left alone", self.path(slot).display()),
            };
            format!("Slot {slot}: {contents}")
        })
    }
}

fn expiry(saved: Time) -> Time {
    saved.checked_add_signed(KEPT_FOR).unwrap_or(saved)
}

fn date(time: Time, now: Time) -> String {
    time.with_timezone(now.offset())
        .format("%-d %b %Y %H:%M")
        .to_string()
}

pub fn slot_number(entry: &str) -> Result<u8, &'static str> {
    entry
        .parse()
        .ok()
        .filter(|slot| SLOTS.contains(slot))
        .ok_or("The slots are 1, 2 and 3.")
}
