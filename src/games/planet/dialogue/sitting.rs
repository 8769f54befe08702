//! A game under way at the keyboard: turns entries into moves.

use super::{
    Desk, is_back,
    menu::{self, Command},
    narration, refused,
    saving::Saving,
    trading::{Draft, Trading},
};
use crate::games::{
    dice::Dice,
    planet::{
        captions,
        engine::{Game, Move, Phase, Refusal, Seat, Square},
        phrases,
        recording::Recording,
    },
    play::dialogue::{Time, is_yes},
};

#[derive(Clone, Debug)]
pub struct Sitting {
    pub game: Game,
    pub dice: Dice,
    pub(super) recording: Recording,
    screen: Screen,
}

#[derive(Clone, Debug)]
enum Screen {
    Menu,
    Developing,
    Selling,
    Trading(Trading),
    Saving(Saving),
    Quitting,
}

impl Sitting {
    pub fn new(game: Game, dice: Dice) -> Self {
        Self {
            recording: Recording::new(game.position()),
            game,
            dice,
            screen: Screen::Menu,
        }
    }

    pub(super) fn prompt(&self) -> Option<String> {
        let seat = self.game.decider()?;
        let position = self.game.position();
        let choices = |action, detail: &dyn Fn(Square) -> String| {
            let squares = self.game.open_squares(seat, action).into_iter().zip(1..);
            squares
                .map(|(square, key)| format!("[{key}] {square} {} ", detail(square)))
                .collect::<String>()
        };
        Some(match &self.screen {
            Screen::Menu => format!(
                "{}: {}",
                self.addressee(seat),
                menu::options(&self.game, seat)
            ),
            Screen::Developing => {
                let cost = |square| {
                    format!(
                        "for {}",
                        position
                            .next_development(square)
                            .map_or(0, |(_, cost)| cost)
                    )
                };
                format!(
                    "Develop which square? {}[X] back",
                    choices(Move::Develop, &cost)
                )
            }
            Screen::Selling => {
                let resale = |square| format!("for {}", position.resale(square));
                format!(
                    "Sell which square? {}[X] back",
                    choices(Move::Sell, &resale)
                )
            }
            Screen::Trading(trading) => trading.prompt(&self.game),
            Screen::Saving(saving) => saving.prompt(),
            Screen::Quitting => format!(
                "Does {} really quit, and give up everything? [Y/N]",
                position.name(seat)
            ),
        })
    }

    fn addressee(&self, seat: Seat) -> String {
        let position = self.game.position();
        let player = &position.players[seat];
        match self.game.phase() {
            Phase::Rolling => captions::roller(position, seat, player.roller()),
            Phase::Owing(debt) => format!(
                "{} has {} and owes {}",
                player.name, player.points, debt.points
            ),
            Phase::Trading(_) => format!("Does {} accept", player.name),
            _ => format!("{} has {}", player.name, player.points),
        }
    }

    pub(super) fn enter(&mut self, entry: &str, now: Time, desk: &mut Desk) -> Result<(), String> {
        let Some(seat) = self.game.decider() else {
            return Ok(());
        };
        self.screen = match self.screen.clone() {
            Screen::Menu => {
                let command = menu::command(&self.game, seat, entry);
                self.obey(
                    seat,
                    command.ok_or("Type one of the letters in brackets, or ? for help.")?,
                    now,
                    desk,
                )?
            }
            Screen::Developing | Screen::Selling | Screen::Trading(_) if is_back(entry) => {
                Screen::Menu
            }
            Screen::Developing => {
                self.play(seat, &self.chosen(seat, Move::Develop, entry)?, desk)?
            }
            Screen::Selling => self.play(seat, &self.chosen(seat, Move::Sell, entry)?, desk)?,
            Screen::Trading(trading) => match trading.enter(entry, &self.game, desk)? {
                Draft::Unfinished(next) => Screen::Trading(next),
                Draft::Finished(trade) => self.play(seat, &Move::Propose(trade), desk)?,
            },
            Screen::Saving(saving) => saving
                .enter(entry, (self.game.position(), &self.dice), now, desk)?
                .map_or(Screen::Menu, Screen::Saving),
            Screen::Quitting if is_yes(entry)? => self.play(seat, &Move::Quit, desk)?,
            Screen::Quitting => Screen::Menu,
        };
        Ok(())
    }

    fn obey(
        &mut self,
        seat: Seat,
        command: Command,
        now: Time,
        desk: &mut Desk,
    ) -> Result<Screen, String> {
        let position = self.game.position();
        let here = position.players[seat].square;
        match command {
            Command::Roll => {
                // The dice are not touched unless the roll is allowed.
                self.game
                    .check(seat, &Move::Roll([1, 1]))
                    .map_err(refused)?;
                let roll = Move::Roll(self.dice.roll_two());
                return self.play(seat, &roll, desk);
            }
            Command::Buy => {
                return self.play(seat, &Move::Buy(self.game.for_sale().unwrap_or(here)), desk);
            }
            Command::Nothing => return self.play(seat, &Move::Nothing, desk),
            Command::Accept => return self.play(seat, &Move::Accept, desk),
            Command::Decline => return self.play(seat, &Move::Decline, desk),
            Command::Develop => {
                return self
                    .require_any(seat, Move::Develop, here)
                    .map(|()| Screen::Developing);
            }
            Command::Sell => {
                let example = position
                    .squares_of(seat)
                    .next()
                    .ok_or("You hold nothing to sell.")?;
                return self
                    .require_any(seat, Move::Sell, example)
                    .map(|()| Screen::Selling);
            }
            Command::Trade if self.game.trading_partners().is_empty() => {
                return Err(refused(
                    self.game
                        .check(seat, &Move::Nothing)
                        .err()
                        .unwrap_or(Refusal::NoSquareTraded),
                ));
            }
            Command::Trade => return Ok(Screen::Trading(Trading::begin(&self.game, desk))),
            Command::Save if !self.game.is_at_rest() => {
                return Err("Settle this first, and then save.".into());
            }
            Command::Save => {
                desk.list_saves(now);
                return Ok(Screen::Saving(Saving::Slot));
            }
            Command::Quit => {
                return self
                    .game
                    .check(seat, &Move::Quit)
                    .map(|()| Screen::Quitting)
                    .map_err(refused);
            }
            Command::Stats => narration::stats(position, "Stats", desk),
            Command::Chart => narration::chart(position, desk),
            Command::Holdings => narration::holdings(position, seat, desk),
            Command::Map => narration::map(position, desk),
            Command::Help => narration::help(desk),
        }
        Ok(Screen::Menu)
    }

    /// Where `action` is open on no square, says why not on `example`.
    fn require_any(
        &self,
        seat: Seat,
        action: fn(Square) -> Move,
        example: Square,
    ) -> Result<(), String> {
        let square = self
            .game
            .open_squares(seat, action)
            .first()
            .copied()
            .unwrap_or(example);
        self.game.check(seat, &action(square)).map_err(refused)
    }

    /// The move on the square that `entry` names, or numbers as in the prompt.
    fn chosen(&self, seat: Seat, action: fn(Square) -> Move, entry: &str) -> Result<Move, String> {
        let Ok(number) = entry.parse::<usize>() else {
            return phrases::square_begun(entry).map(action);
        };
        let square = self
            .game
            .open_squares(seat, action)
            .get(number.wrapping_sub(1))
            .copied();
        square
            .map(action)
            .ok_or_else(|| "Type one of the numbers in brackets, or a square's name.".into())
    }

    fn play(&mut self, seat: Seat, action: &Move, desk: &mut Desk) -> Result<Screen, String> {
        let turn = self.game.position().turn;
        let events = self.game.play(seat, action).map_err(refused)?;
        self.recording.note(turn, seat, action, &events, &self.game);
        narration::events(&self.game, turn, &events, desk);
        Ok(Screen::Menu)
    }
}
