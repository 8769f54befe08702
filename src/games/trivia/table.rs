//! A game of Trivia that draws each action as it is played.

use rulebook::{Frame, Move};

use super::{
    captions,
    engine::{Event, Game, Player, Refusal, Roll, Rules},
    exploring, moves, pictures, unusual_moves,
};
use crate::games::{
    dice::Dice,
    name::Name,
    words::counted,
    world::{StepResult, Table, seat_among},
};

#[derive(Clone, Debug)]
pub struct TriviaTable {
    pub game: Game,
    /// How many turns have begun.
    turns: u32,
    mid_turn: bool,
}

impl TriviaTable {
    pub fn new(rules: Rules) -> Self {
        Self {
            game: Game::new(rules),
            turns: 0,
            mid_turn: false,
        }
    }

    pub fn turns(&self) -> u32 {
        self.turns
    }

    pub fn seat(&self, name: &str) -> StepResult<usize> {
        seat_among(self.game.players().iter().map(|player| &player.name), name)
    }

    pub fn player(&self, name: &str) -> StepResult<&Player> {
        Ok(&self.game.players()[self.seat(name)?])
    }

    pub fn join(&mut self, name: &str) -> Result<(), Refusal> {
        self.game.join(name)?;
        self.show_gathering(name, "joins");
        Ok(())
    }

    pub fn leave(&mut self, seat: usize) -> Result<(), Refusal> {
        let name = self.game.players()[seat].name.clone();
        self.game.leave(seat)?;
        self.show_gathering(name.as_str(), "leaves");
        Ok(())
    }

    fn show_gathering(&self, name: &str, verb: &str) {
        let players = counted(self.game.players().len() as u64, "player");
        self.picture(&format!("{name} {verb} the game, which now has {players}."))
            .group("Before the game")
            .show();
    }

    pub fn roll(&mut self, seat: usize, face: i64) -> Result<(), Refusal> {
        let roll = Roll::new(face)?;
        self.act(
            seat,
            |game| game.roll(seat, roll),
            |rules, name, events| {
                Frame::new(captions::rolled(rules, name, roll, events)).die(roll.face())
            },
        )
    }

    pub fn answer(&mut self, seat: usize, correct: bool) -> Result<(), Refusal> {
        let category = self.game.question().map_or("", |category| category.name());
        self.act(
            seat,
            |game| game.answer(seat, correct),
            |rules, name, events| {
                Frame::new(captions::answered(rules, name, correct, events)).mark(correct, category)
            },
        )
    }

    fn act(
        &mut self,
        seat: usize,
        action: impl FnOnce(&mut Game) -> Result<Vec<Event>, Refusal>,
        describe: impl FnOnce(Rules, &Name, &[Event]) -> Frame,
    ) -> Result<(), Refusal> {
        let rules = self.game.rules();
        let opening = (!self.mid_turn).then(|| {
            Frame::new(captions::turn_begins(&self.game)).board(pictures::still(&self.game))
        });
        let origin = pictures::cell_of(rules, &self.game.players()[seat]);
        let events = action(&mut self.game)?;
        if let Some(opening) = opening {
            self.turns += 1;
            opening.group(self.turn_heading()).show();
        }
        self.mid_turn = matches!(events.last(), Some(Event::Asked(_)));
        describe(rules, &self.game.players()[seat].name, &events)
            .board(pictures::after(&self.game, seat, origin, &events))
            .group(self.turn_heading())
            .show();
        Ok(())
    }

    fn turn_heading(&self) -> String {
        format!("Turn {}", self.turns)
    }

    /// Shows a remark without splitting a turn that is under way.
    pub fn remark(&self, caption: String) {
        Frame::new(caption)
            .group(if self.mid_turn {
                self.turn_heading()
            } else {
                String::new()
            })
            .show();
    }

    /// Plays on to the win. Two answers in three are correct. Rules that let nobody win fail, and do not hang.
    pub fn play_out(&mut self, seed: u64) -> StepResult {
        const MOST_ACTIONS: usize = 5000;
        if self.game.players().is_empty() {
            return Err("The game cannot be played because it has no players.".into());
        }
        let mut dice = Dice::seeded(seed);
        for _ in 0..MOST_ACTIONS {
            let seat = self.game.current();
            match self.game.question() {
                Some(_) => self.answer(seat, dice.below(3) != 0),
                None => self.roll(seat, dice.roll().into()),
            }
            .map_err(|reason| format!("The game cannot be played because {reason}."))?;
            if self.game.winner().is_some() {
                return Ok(());
            }
        }
        Err(format!("Nobody has won after {} turns.", self.turns))
    }
}

impl Table for TriviaTable {
    fn boxed_clone(&self) -> Box<dyn Table> {
        Box::new(self.clone())
    }

    fn players(&self) -> Vec<Name> {
        self.game
            .players()
            .iter()
            .map(|player| player.name.clone())
            .collect()
    }

    fn whose_turn(&self) -> Option<Name> {
        let current = self.game.players().get(self.game.current())?;
        self.game.winner().is_none().then(|| current.name.clone())
    }

    fn winners(&self) -> Vec<Name> {
        self.game
            .winner()
            .map(|player| player.name.clone())
            .into_iter()
            .collect()
    }

    fn moves(&self) -> Vec<Move> {
        moves::offered(&self.game)
    }

    fn unusual_moves(&self) -> Vec<Move> {
        unusual_moves::offered(&self.game)
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        exploring::facts(&self.game)
    }

    fn picture(&self, caption: &str) -> Frame {
        Frame::new(caption).board(pictures::still(&self.game))
    }
}
