//! The start screens: a new game and its names, or a saved game.

use super::{Desk, Sitting, is_back, refused};
use crate::games::{
    dice::Dice,
    planet::{
        engine::{
            Card, Game, MAX_MEMBERS, MAX_PLAYERS, MIN_PLAYERS, Player, Position, Refusal, new_name,
        },
        save_format::Save,
        saves::slot_number,
    },
    play::dialogue::{Time, is_yes, means},
};

#[derive(Clone, Debug)]
pub struct Lobby {
    seed: u64,
    screen: Screen,
    in_teams: bool,
    seats: usize,
    players: Vec<Player>,
}

#[derive(Clone, Copy, Debug)]
enum Screen {
    NewOrSaved,
    PlayerCount,
    TeamCount,
    Name,
    Member,
    Saved,
    Deleting,
    ConfirmDeletion(u8),
}

impl Lobby {
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            screen: Screen::NewOrSaved,
            in_teams: false,
            seats: 0,
            players: Vec::new(),
        }
    }

    pub fn prompt(&self) -> String {
        match (self.screen, self.players.last()) {
            (Screen::NewOrSaved, _) => "[N] new game or [S] saved game?".into(),
            (Screen::PlayerCount, _) => "How many players, 2 to 4? Or [T] play in teams".into(),
            (Screen::TeamCount, _) => "How many teams, 2 to 4?".into(),
            (Screen::Member, Some(team)) => {
                let optional = if team.members.is_empty() {
                    ""
                } else {
                    " (Enter if that is all)"
                };
                format!(
                    "First name of member {} of {}{optional}",
                    team.members.len() + 1,
                    team.name
                )
            }
            (Screen::Name | Screen::Member, _) if self.in_teams => {
                format!("Name of team {}", self.players.len() + 1)
            }
            (Screen::Name | Screen::Member, _) => {
                format!("First name of player {}", self.players.len() + 1)
            }
            (Screen::Saved, _) => {
                "Resume which slot, 1 to 3? Or [D] delete a save, [X] back".into()
            }
            (Screen::Deleting, _) => "Delete which slot, 1 to 3? Or [X] back".into(),
            (Screen::ConfirmDeletion(slot), _) => {
                format!("Delete the game in slot {slot} for good? [Y/N]")
            }
        }
    }

    /// Gives the game, once there is one.
    pub(super) fn enter(
        &mut self,
        entry: &str,
        now: Time,
        desk: &mut Desk,
    ) -> Result<Option<Sitting>, String> {
        match self.screen {
            Screen::NewOrSaved if means(entry, "N", "new") => self.screen = Screen::PlayerCount,
            Screen::NewOrSaved if means(entry, "S", "saved") => self.show_saves(now, desk),
            Screen::NewOrSaved if means(entry, "Q", "quit") => desk.close("Goodbye."),
            Screen::NewOrSaved => {
                return Err("Type N for a new game, S for a saved one, or Q to leave.".into());
            }
            Screen::PlayerCount if means(entry, "T", "teams") => self.screen = Screen::TeamCount,
            Screen::PlayerCount | Screen::TeamCount => {
                let seats = entry
                    .parse()
                    .ok()
                    .filter(|seats| (MIN_PLAYERS..=MAX_PLAYERS).contains(seats));
                self.seats = seats.ok_or_else(|| refused(Refusal::PlayerCount))?;
                self.in_teams = matches!(self.screen, Screen::TeamCount);
                self.screen = Screen::Name;
            }
            Screen::Name | Screen::Member => return self.take_name(entry).map_err(refused),
            Screen::Saved if is_back(entry) => self.screen = Screen::NewOrSaved,
            Screen::Saved if means(entry, "D", "delete") => self.screen = Screen::Deleting,
            Screen::Saved => {
                let (slot, save) = saved_game(entry, desk)?;
                desk.say(format!("The game in slot {slot} goes on."));
                return Ok(Some(Sitting::new(save.game, save.dice)));
            }
            Screen::Deleting if is_back(entry) => self.screen = Screen::Saved,
            Screen::Deleting => self.screen = Screen::ConfirmDeletion(saved_game(entry, desk)?.0),
            Screen::ConfirmDeletion(slot) => {
                if is_yes(entry)? {
                    desk.saves.delete(slot)?;
                }
                self.show_saves(now, desk);
            }
        }
        Ok(None)
    }

    fn show_saves(&mut self, now: Time, desk: &mut Desk) {
        desk.list_saves(now);
        self.screen = Screen::Saved;
    }

    fn take_name(&mut self, entry: &str) -> Result<Option<Sitting>, Refusal> {
        let name = new_name(entry, &self.players);
        let is_complete = match (self.screen, self.players.last_mut()) {
            (Screen::Member, Some(team)) if entry.is_empty() && !team.members.is_empty() => true,
            (Screen::Member, Some(team)) => {
                team.members.push(name?);
                team.members.len() == MAX_MEMBERS
            }
            _ => {
                self.players.push(Player::new(name?));
                !self.in_teams
            }
        };
        self.screen = if is_complete {
            Screen::Name
        } else {
            Screen::Member
        };
        if !is_complete || self.players.len() < self.seats {
            return Ok(None);
        }
        let mut dice = Dice::seeded(self.seed);
        let game = Game::new(Position::opening(
            self.players.clone(),
            dice.shuffled(Card::all()),
        ))?;
        Ok(Some(Sitting::new(game, dice)))
    }
}

fn saved_game(entry: &str, desk: &Desk) -> Result<(u8, Save), String> {
    let slot = slot_number(entry)?;
    Ok((
        slot,
        desk.saves
            .load(slot)?
            .ok_or_else(|| format!("Slot {slot} is empty."))?,
    ))
}
