//! A scenario's game of Save the Planet: it draws each move, and each exchange at the prompts.

use std::{
    path::{MAIN_SEPARATOR, PathBuf},
    rc::Rc,
    time::Duration,
};

use chrono::DateTime;
use rulebook::Frame;
use tempfile::TempDir;

use super::{
    captions,
    dialogue::{PlanetDialogue, Sitting},
    engine::{Event, Game, Move, Position, Refusal, Seat},
    exploring, pictures, reports,
    saves::Saves,
    strategy::Strategy,
};
use crate::games::{
    dice::Dice,
    name::Name,
    play::dialogue::{Dialogue, Output, Time, aligned, wrapped},
    world::{StepResult, Table, seat_among},
};

/// Every scenario's clock starts at noon on 1 March 2030, UTC.
const CLOCK_START: i64 = 1_898_596_800;
const SEED: u64 = 1;
const TRANSCRIPT_WIDTH: usize = 90;
const WHOLE_GAME_TURN_LIMIT: u32 = 2000;

const LAST_TURN_ALWAYS_DRAWN: u32 = 60;
const NOT_BEGUN: &str = "No game has begun: the start screen is still showing.";

/// Which turns of a whole game get a board.
#[derive(Clone, Copy, PartialEq)]
pub enum BoardsDrawn {
    EveryTurn,
    /// After `LAST_TURN_ALWAYS_DRAWN`, only the turns that change holdings, so the page stays small.
    FewerLater,
}

#[derive(Clone, Debug)]
pub struct PlanetTable {
    dialogue: PlanetDialogue,
    /// Made when the prompts are first used, since exploring sets up many thousands of games that never save.
    /// Clones can share it, because no explored move reads or writes it.
    folder: Option<Rc<TempDir>>,
    pub now: Time,
    /// All that the last step's move or entries brought, for "the game says".
    said: String,
    board_shown: bool,
}

impl PlanetTable {
    /// Seated at `game`, or else at the start screen.
    pub fn new(game: Option<Game>) -> Self {
        let saves = Saves::new(PathBuf::new());
        let dialogue = match game {
            Some(game) => PlanetDialogue::playing(saves, Sitting::new(game, Dice::seeded(SEED))),
            None => PlanetDialogue::new(saves, SEED),
        };
        let now = DateTime::from_timestamp(CLOCK_START, 0)
            .unwrap_or_default()
            .fixed_offset();
        Self {
            dialogue,
            folder: None,
            now,
            said: String::new(),
            board_shown: false,
        }
    }

    pub fn saves(&mut self) -> StepResult<Saves> {
        if let Some(folder) = &self.folder {
            return Ok(Saves::new(folder.path().into()));
        }
        let folder = TempDir::new()
            .map_err(|cause| format!("A temporary save folder cannot be made: {cause}."))?;
        let saves = Saves::new(folder.path().into());
        self.folder = Some(Rc::new(folder));
        Ok(saves)
    }

    pub fn said(&self) -> &str {
        &self.said
    }

    pub fn is_open(&self) -> bool {
        self.dialogue.prompt().is_some()
    }

    pub fn game(&self) -> StepResult<&Game> {
        Ok(&self.dialogue.sitting().ok_or(NOT_BEGUN)?.game)
    }

    pub fn position(&self) -> StepResult<&Position> {
        self.game().map(Game::position)
    }

    pub fn sitting(&mut self) -> StepResult<&mut Sitting> {
        Ok(self.dialogue.sitting_mut().ok_or(NOT_BEGUN)?)
    }

    /// A member's name stands for their team.
    pub fn seat(&self, name: &str) -> StepResult<Seat> {
        let players = &self.position()?.players;
        let team = players
            .iter()
            .position(|team| team.members.iter().any(|member| member.answers_to(name)));
        team.map_or_else(
            || seat_among(players.iter().map(|player| &player.name), name),
            Ok,
        )
    }

    /// Changes the position, if the engine accepts the result.
    pub fn arrange(&mut self, change: impl FnOnce(&mut Position) -> StepResult) -> StepResult {
        let game = &mut self.sitting()?.game;
        if !game.is_at_rest() {
            return Err(
                "The game cannot be arranged during a debt or an offer, or after its end.".into(),
            );
        }
        let mut position = game.position().clone();
        change(&mut position)?;
        *game = Game::new(position)
            .map_err(|refusal| format!("The game cannot begin like that: {refusal}."))?;
        Ok(())
    }

    /// The inner error is the engine's refusal; the outer one is a name that is not in the game.
    pub fn play(&mut self, name: &str, action: &Move) -> StepResult<Result<(), Refusal>> {
        let seat = self.seat(name)?;
        let before = self.position()?.clone();
        self.said.clear();
        if !std::mem::replace(&mut self.board_shown, true) {
            self.picture("How things stand.")
                .group(turn_heading(before.turn))
                .show();
        }
        let player = &before.players[seat];
        let may_roll = player.name.answers_to(name) || player.roller().answers_to(name);
        if matches!(action, Move::Roll(_)) && !may_roll && self.game()?.allows(seat, action) {
            return Ok(Err(Refusal::OutOfTurn(player.roller().clone())));
        }
        let events = match self.sitting()?.game.play(seat, action) {
            Ok(events) => events,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let after = self.position()?;
        let has_changed = after.players != before.players || after.holdings != before.holdings;
        self.show(before.turn, has_changed.then_some(seat), &events)
            .map(Ok)
    }

    /// Plays on to the end with the test strategies, and draws each turn as one frame.
    pub fn play_out(&mut self, seed: u64, boards: BoardsDrawn) -> StepResult {
        let mut dice = Dice::seeded(seed);
        self.arrange(|position| {
            position.deck = dice.shuffled(position.deck.clone());
            Ok(())
        })?;
        let strategies = Strategy::deal(self.game()?, &mut dice);
        for _ in 0..WHOLE_GAME_TURN_LIMIT {
            let game = &mut self.sitting()?.game;
            let turn = game.position().turn;
            let mover = game.position().current;
            let mut events = Vec::new();
            let holdings = game.position().holdings;
            while let Some(seat) = game.decider().filter(|_| game.position().turn == turn) {
                let action = strategies[seat].choose(game, seat, &mut dice);
                events.extend(
                    game.play(seat, &action)
                        .map_err(|refusal| format!("The game stuck: {refusal}."))?,
                );
            }
            let is_over = game.decider().is_none();
            let is_drawn = boards == BoardsDrawn::EveryTurn
                || turn <= LAST_TURN_ALWAYS_DRAWN
                || is_over
                || game.position().holdings != holdings;
            self.show(turn, is_drawn.then_some(mover), &events)?;
            if is_over {
                return Ok(());
            }
        }
        Err(format!(
            "The game has not ended after {WHOLE_GAME_TURN_LIMIT} turns."
        ))
    }

    /// Draws `events`, on a board if there is a `mover`, and then any stats that they bring.
    fn show(&mut self, turn: u32, mover: Option<Seat>, events: &[Event]) -> StepResult {
        let position = self.position()?;
        let mut said: Vec<String> = events
            .iter()
            .filter_map(|event| captions::sentence(position, event))
            .collect();
        let frame = events
            .iter()
            .flat_map(dice_of)
            .fold(Frame::new(said.join(" ")), Frame::die);
        match mover {
            Some(seat) => frame.board(pictures::board(position, seat, events)),
            None => frame,
        }
        .group(turn_heading(turn))
        .show();
        let heading = match events.last() {
            Some(Event::RoundCompleted(rounds)) => Some(reports::round_heading(*rounds)),
            Some(Event::Ended(..)) => Some("Final ranking".into()),
            _ => None,
        };
        if let Some(heading) = heading {
            let caption = format!("{heading}. {}", reports::unowned(position));
            let stats = reports::stats(position);
            Frame::new(&caption).table(&stats).show();
            said.extend(
                [caption]
                    .into_iter()
                    .chain(aligned(&stats, TRANSCRIPT_WIDTH)),
            );
        }
        self.said = said.join("\n");
        Ok(())
    }

    /// Starts the program again, with the same save folder.
    pub fn restart(&mut self) -> StepResult {
        self.dialogue = PlanetDialogue::new(self.saves()?, SEED);
        self.show_screen("The game opens.", String::new());
        Ok(())
    }

    pub fn idle(&mut self, time: Duration) {
        self.dialogue.idle(time);
        self.show_screen("Nobody types anything.", String::new());
    }

    pub fn type_in(&mut self, entries: &[&str]) -> StepResult {
        let saves = self.saves()?;
        self.dialogue.keep_saves_in(saves);
        let mut screen = String::new();
        let mut first_prompt = None;
        for entry in entries {
            let prompt = self
                .prompt()
                .ok_or_else(|| format!("\"{entry}\" cannot be typed: the program has ended."))?;
            screen += &format!("{prompt} {entry}\n");
            first_prompt.get_or_insert(screen.len());
            if let Err(problem) = self.dialogue.enter(entry.trim(), self.now) {
                screen += &self.lines(Output::Problem(problem));
            }
            screen += &self.take_lines();
        }
        self.show_screen("At the keyboard.", screen);
        // The first prompt was said before this step.
        self.said.drain(..first_prompt.unwrap_or(0));
        Ok(())
    }

    fn show_screen(&mut self, caption: &str, earlier: String) {
        self.said = earlier + &self.take_lines() + &self.prompt().unwrap_or_default();
        let lines: Vec<&str> = self
            .said
            .trim_matches('\n')
            .lines()
            .map(str::trim_end)
            .collect();
        Frame::new(caption).transcript(lines.join("\n")).show();
    }

    fn prompt(&self) -> Option<String> {
        self.dialogue
            .prompt()
            .map(|prompt| wrapped(&format!("{prompt} >"), TRANSCRIPT_WIDTH))
    }

    fn take_lines(&mut self) -> String {
        self.dialogue
            .take_output()
            .into_iter()
            .map(|output| self.lines(output))
            .collect()
    }

    fn lines(&self, output: Output) -> String {
        match output {
            Output::Heading(text) => format!("\n{text}\n"),
            Output::Line(text) | Output::Problem(text) => {
                let folder = self
                    .folder
                    .as_ref()
                    .map(|folder| format!("{}{MAIN_SEPARATOR}", folder.path().display()));
                wrapped(
                    &folder.map_or(text.clone(), |folder| text.replace(&folder, "saves/")),
                    TRANSCRIPT_WIDTH,
                ) + "\n"
            }
            Output::Table(rows) => aligned(&rows, TRANSCRIPT_WIDTH).join("\n") + "\n",
            Output::Roll(_) => "(the dice tumble for a moment)\n".into(),
            Output::Board(_) => "(the board is drawn)\n".into(),
        }
    }
}

pub fn turn_heading(turn: u32) -> String {
    format!("Turn {turn}")
}

fn dice_of(event: &Event) -> Vec<u8> {
    if let Event::Rolled { dice, .. } = event {
        dice.into()
    } else {
        Vec::new()
    }
}

impl Table for PlanetTable {
    fn boxed_clone(&self) -> Box<dyn Table> {
        Box::new(self.clone())
    }

    fn players(&self) -> Vec<Name> {
        self.position()
            .iter()
            .flat_map(|position| &position.players)
            .map(|player| player.name.clone())
            .collect()
    }

    fn whose_turn(&self) -> Option<Name> {
        let game = self.game().ok().filter(|game| game.decider().is_some())?;
        Some(game.position().name(game.position().current).clone())
    }

    fn winners(&self) -> Vec<Name> {
        let Ok(game) = self.game() else {
            return Vec::new();
        };
        game.winners()
            .iter()
            .map(|seat| game.position().name(*seat).clone())
            .collect()
    }

    fn moves(&self) -> Vec<rulebook::Move> {
        self.game()
            .map(|game| exploring::offered(game, self.board_shown))
            .unwrap_or_default()
    }

    fn unusual_moves(&self) -> Vec<rulebook::Move> {
        self.game()
            .map(|game| exploring::unusual::offered(game, self.board_shown))
            .unwrap_or_default()
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        self.game().map(exploring::facts).unwrap_or_default()
    }

    fn picture(&self, caption: &str) -> Frame {
        match self.position() {
            Ok(position) => {
                Frame::new(caption).board(pictures::board(position, position.current, &[]))
            }
            Err(_) => Frame::new(caption).transcript(
                self.prompt()
                    .unwrap_or_else(|| "(the program has ended)".into()),
            ),
        }
    }
}
