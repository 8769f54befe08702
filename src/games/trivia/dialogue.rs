//! Trivia's prompts: names, rolls and multiple-choice questions.

use super::{
    captions,
    engine::{Game, MAX_PLAYERS, Refusal, Roll, Rules},
    pictures,
    questions::{Posed, QuestionBank},
    recording::Recording,
};
use crate::games::{
    dice::Dice,
    play::dialogue::{Dialogue, Output, Time, is_yes, means},
    words::{counted, is_control},
};

pub struct TriviaDialogue {
    game: Game,
    screen: Screen,
    leaving: bool,
    dice: Dice,
    questions: QuestionBank,
    /// Apart from the dice, so that a seed gives the same rolls with any questions.
    shuffler: Dice,
    recording: Recording,
    output: Vec<Output>,
}

enum Screen {
    Names,
    Roll,
    Question(Posed),
    Closed,
}

impl TriviaDialogue {
    pub fn new(rules: Rules, questions: QuestionBank, seed: u64) -> Self {
        let (title, aim) = match rules {
            Rules::Standard => (
                "Trivia",
                "Earn six gold coins, and then answer a Winning question. For 2 to 6 players.",
            ),
            Rules::Classic => (
                "Classic Trivia",
                "The first to six points wins. For 1 to 6 players.",
            ),
        };
        Self {
            game: Game::new(rules),
            screen: Screen::Names,
            leaving: false,
            dice: Dice::seeded(seed),
            questions,
            shuffler: Dice::seeded(!seed),
            recording: Recording::default(),
            output: vec![Output::Heading(title.into()), Output::Line(aim.into())],
        }
    }

    fn has_enough_players(&self) -> bool {
        self.game.players().len()
            >= if self.game.rules() == Rules::Standard {
                2
            } else {
                1
            }
    }

    fn take_name(&mut self, entry: &str) -> Result<(), String> {
        if entry.contains(|letter: char| is_control(letter) && !letter.is_whitespace()) {
            return Err("That will not do: a name cannot have a control character.".into());
        }
        match entry {
            "" if self.has_enough_players() => {}
            "" if !self.game.players().is_empty() => return Err(refused(Refusal::TooFewPlayers)),
            name => self.game.join(name).map_err(refused)?,
        }
        if entry.is_empty() || self.game.players().len() == MAX_PLAYERS {
            self.output
                .push(Output::Board(pictures::tiles(&self.game, 0)));
            self.begin_turn();
        }
        Ok(())
    }

    fn begin_turn(&mut self) {
        self.output.push(Output::Heading(format!(
            "Turn {}",
            self.recording.turns() + 1
        )));
        self.output
            .push(Output::Line(captions::turn_begins(&self.game)));
        self.screen = Screen::Roll;
        self.pose_question();
    }

    fn pose_question(&mut self) {
        let Some(category) = self.game.question() else {
            return;
        };
        let posed = self.questions.draw(category, &mut self.shuffler);
        self.output.push(Output::Heading(format!(
            "{}: {}",
            category.name(),
            posed.text
        )));
        self.output.extend(
            posed
                .lettered()
                .map(|(letter, choice)| Output::Line(format!("  [{letter}] {choice}"))),
        );
        self.screen = Screen::Question(posed);
    }

    fn roll(&mut self) -> Result<(), Refusal> {
        let seat = self.game.current();
        let roll = Roll::new(self.dice.roll().into())?;
        let events = self.game.roll(seat, roll)?;
        let caption = captions::rolled(
            self.game.rules(),
            &self.game.players()[seat].name,
            roll,
            &events,
        );
        let board = pictures::tiles(&self.game, seat);
        self.output.extend([
            Output::Roll(vec![roll.face()]),
            Output::Board(board),
            Output::Line(caption),
        ]);
        self.recording.rolled(&self.game, seat, roll, &events);
        if self.recording.is_mid_turn() {
            self.pose_question();
        } else {
            self.begin_turn();
        }
        Ok(())
    }

    fn answer(&mut self, correct: bool, solution: &str) -> Result<(), Refusal> {
        let seat = self.game.current();
        let category = self.game.question().ok_or(Refusal::NoQuestion)?;
        let events = self.game.answer(seat, correct)?;
        let caption = captions::answered(
            self.game.rules(),
            &self.game.players()[seat].name,
            correct,
            &events,
        );
        self.output.push(if correct {
            Output::Line(format!("✔ Yes: {solution}"))
        } else {
            Output::Problem(format!("✘ No, the answer is: {solution}"))
        });
        self.output.push(Output::Line(caption));
        self.recording.answered(&self.game, seat, category, correct);
        if self.game.winner().is_some() {
            self.show_result(seat);
        } else {
            self.begin_turn();
        }
        Ok(())
    }

    fn show_result(&mut self, winner: usize) {
        let players = self.game.players();
        let coin = captions::coin(self.game.rules());
        let turns = counted(self.recording.turns() as u64, "turn");
        self.output.push(Output::Heading(format!(
            "{} wins after {turns}!",
            players[winner].name
        )));
        let scores = players.iter().map(|player| {
            vec![
                player.name.to_string(),
                counted(player.coins, coin).to_string(),
            ]
        });
        self.output.push(Output::Table(scores.collect()));
        self.screen = Screen::Closed;
    }
}

fn refused(refusal: Refusal) -> String {
    format!("That will not do: {refusal}.")
}

impl Dialogue for TriviaDialogue {
    fn prompt(&self) -> Option<String> {
        let name = || &self.game.players()[self.game.current()].name;
        Some(match &self.screen {
            Screen::Closed => return None,
            _ if self.leaving => "End the game for everyone? [Y/N]".into(),
            Screen::Names => {
                let optional = if self.has_enough_players() {
                    " (Enter to start)"
                } else {
                    ""
                };
                format!("Name of player {}{optional}", self.game.players().len() + 1)
            }
            Screen::Roll => format!("{}: [Enter] roll [Q] quit", name()),
            Screen::Question(posed) => format!("{}: answer {}", name(), posed.letters()),
        })
    }

    fn enter(&mut self, entry: &str, _now: Time) -> Result<(), String> {
        if self.leaving {
            if is_yes(entry)? {
                self.output.push(Output::Line("Goodbye.".into()));
                self.screen = Screen::Closed;
            }
            self.leaving = false;
            return Ok(());
        }
        match &self.screen {
            Screen::Closed => Ok(()),
            Screen::Names => self.take_name(entry),
            _ if means(entry, "Q", "quit") => {
                self.leaving = true;
                Ok(())
            }
            Screen::Roll if entry.is_empty() || means(entry, "R", "roll") => {
                self.roll().map_err(refused)
            }
            Screen::Roll => Err("Press Enter to roll, or type Q to quit.".into()),
            Screen::Question(posed) => {
                let correct = posed
                    .judge(entry)
                    .ok_or_else(|| format!("Type a letter from {}.", posed.letters()))?;
                let solution = posed.solution().to_owned();
                self.answer(correct, &solution).map_err(refused)
            }
        }
    }

    fn take_output(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.output)
    }

    fn recording(&self) -> String {
        self.recording.feature(&self.game)
    }
}
