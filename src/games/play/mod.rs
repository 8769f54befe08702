//! Runs `rulebook play`, which plays the games at a terminal.

pub mod dialogue;
pub mod files;
pub mod gherkin;
mod recorder;
mod terminal;
pub mod tiles;

use std::{
    ffi::OsString,
    hash::{BuildHasher, RandomState},
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use chrono::Local;
use clap::{Parser, ValueEnum};

use self::{
    dialogue::{Dialogue, Output},
    recorder::Recorder,
    terminal::{Input, Terminal},
};
use crate::games::{
    planet::{PlanetDialogue, Saves},
    trivia::{QuestionBank, Rules, TriviaDialogue},
    words::printable,
};

/// Plays a game at the terminal, or from piped input
#[derive(Parser)]
#[command(
    name = "rulebook play",
    bin_name = "rulebook play",
    no_binary_name = true
)]
struct Options {
    /// The game to play
    game: Game,
    /// Makes the dice, cards and questions of a new game repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Where planet keeps its saves [default: rulebook/saves in your data folder]
    #[arg(long, value_name = "DIR")]
    saves: Option<PathBuf>,
    /// Your own questions, for trivia and classic
    #[arg(long, value_name = "FILE.csv")]
    questions: Option<PathBuf>,
    /// Writes the game as a scenario that `rulebook build` can run
    #[arg(long, value_name = "FILE.feature", value_parser = feature_file)]
    record: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Game {
    /// Trivia under the standard rules, for 2 to 6 players
    Trivia,
    /// Trivia under the classic rules, for 1 to 6 players
    Classic,
    /// Save the Planet, for 2 to 4 players or teams
    Planet,
}

fn feature_file(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    if path.extension().unwrap_or_default() == "feature" {
        Ok(path)
    } else {
        Err("the name must end in .feature")
    }
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("{0}")]
    Explained(String),
    #[error("the terminal cannot be used: {0}")]
    Terminal(#[from] io::Error),
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Explained(message)
    }
}

/// Runs `rulebook play` with the arguments that follow the word `play`.
pub fn play(args: Vec<OsString>) -> ExitCode {
    let options = match Options::try_parse_from(args) {
        Ok(options) => options,
        Err(usage) => {
            _ = usage.print();
            return ExitCode::from(if usage.use_stderr() { 2 } else { 0 });
        }
    };
    match run(options) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading has seen enough, as with `| head`.
        Err(Failure::Terminal(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => {
            ExitCode::SUCCESS
        }
        Err(failure) => {
            for line in failure.to_string().lines() {
                _ = writeln!(io::stderr(), "error: {}", printable(line));
            }
            ExitCode::from(2)
        }
    }
}

fn run(options: Options) -> Result<(), Failure> {
    let mut dialogue = open(&options)?;
    let terminal = Terminal::open();
    let Some(path) = options.record else {
        converse(&mut *dialogue, &terminal, None)?;
        return Ok(());
    };

    // Writing at once shows a path that will not do before anyone has played.
    let mut recorder = Recorder::new(path, &terminal)?;
    recorder.write(dialogue.recording())?;
    converse(&mut *dialogue, &terminal, Some(&mut recorder))?;
    recorder.write(dialogue.recording())?;
    terminal.show(&recorder.farewell())?;
    Ok(())
}

fn open(options: &Options) -> Result<Box<dyn Dialogue>, String> {
    let seed = options.seed.unwrap_or_else(random_seed);
    match options.game {
        Game::Trivia => open_trivia(options, Rules::Standard, seed),
        Game::Classic => open_trivia(options, Rules::Classic, seed),
        Game::Planet => open_planet(options, seed),
    }
}

/// A seed that is short enough to read out and type again.
fn random_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}

fn open_trivia(options: &Options, rules: Rules, seed: u64) -> Result<Box<dyn Dialogue>, String> {
    let questions = match &options.questions {
        Some(path) => QuestionBank::read(path, rules)?,
        None => QuestionBank::built_in(rules)?,
    };
    Ok(Box::new(TriviaDialogue::new(rules, questions, seed)))
}

fn open_planet(options: &Options, seed: u64) -> Result<Box<dyn Dialogue>, String> {
    if options.questions.is_some() {
        return Err("Save the Planet asks no questions. Leave out --questions.".into());
    }
    let saves = Saves::new(save_folder(options)?);
    Ok(Box::new(PlanetDialogue::new(saves, seed)))
}

fn save_folder(options: &Options) -> Result<PathBuf, String> {
    let folder = if let Some(given) = &options.saves {
        given.clone()
    } else if let Some(data) = dirs::data_dir() {
        data.join("rulebook").join("saves")
    } else {
        return Err("there is no data folder for saves. Give --saves DIR.".into());
    };
    if folder.ancestors().any(|path| path.is_file()) {
        return Err(format!(
            "{}: this is not a folder. Give --saves a folder.",
            folder.display()
        ));
    }
    Ok(folder)
}

/// Shows what the game says and passes on what is typed, until the players leave.
fn converse(
    dialogue: &mut dyn Dialogue,
    terminal: &Terminal,
    mut recorder: Option<&mut Recorder>,
) -> io::Result<()> {
    loop {
        // The recording is written before anything is shown, so that Ctrl-C during a roll loses
        // nothing. A failure does not end the game: the next write may succeed, and the last one
        // decides the exit code.
        if let Some(recorder) = &mut recorder
            && let Err(problem) = recorder.write(dialogue.recording())
        {
            terminal.show(&Output::Problem(problem))?;
        }
        for output in dialogue.take_output() {
            terminal.show(&output)?;
        }

        let Some(prompt) = dialogue.prompt() else {
            return Ok(());
        };
        match terminal.ask(&prompt, dialogue.patience())? {
            Input::Entry(entry) => {
                if let Err(problem) = dialogue.enter(&entry, Local::now().fixed_offset()) {
                    terminal.show(&Output::Problem(problem))?;
                }
            }
            Input::Idle(time) => dialogue.idle(time),
            Input::End => return terminal.show(&Output::Line("Goodbye.".into())),
        }
    }
}
