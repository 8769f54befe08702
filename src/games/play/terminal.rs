//! Reads the real keyboard, and writes to the real screen.
//!
//! The terminal stays in its ordinary line mode with its cursor showing, and every colour is reset
//! in the write that sets it. So Ctrl-C leaves nothing to restore.

use std::{
    io::{self, BufRead, IsTerminal, Write},
    sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    thread,
    time::Duration,
};

use console::{Style, Term};

use super::{
    dialogue::{Output, aligned, wrapped},
    tiles::{self, Colour},
};
use crate::{decode, games::words::printable};

const DIE_FACES: [char; 6] = ['⚀', '⚁', '⚂', '⚃', '⚄', '⚅'];
/// How many faces a rolling die shows. The last is its result.
const TUMBLES: u8 = 7;
/// How many faces each die turns by at a time, so that two dice turn in opposite directions.
const SPINS: [u8; 2] = [1, 5];
const TUMBLE_TIME: Duration = Duration::from_millis(70);

pub enum Input {
    Entry(String),
    /// Nothing was typed for this long.
    Idle(Duration),
    End,
}

pub struct Terminal {
    lines: Receiver<io::Result<Vec<u8>>>,
    interactive: bool,
    colour: Colour,
}

impl Terminal {
    pub fn open() -> Self {
        let interactive = io::stdin().is_terminal() && io::stdout().is_terminal();
        let colour = if interactive && wants_colour() {
            Colour::On
        } else {
            Colour::Off
        };

        // Standard input has no timed read, so a thread does the waiting.
        let (sender, lines) = mpsc::sync_channel(0);
        thread::spawn(move || send_typed_lines(&sender));
        Self {
            lines,
            interactive,
            colour,
        }
    }

    /// Whether a person is at both ends.
    pub fn is_interactive(&self) -> bool {
        self.interactive
    }

    pub fn ask(&self, prompt: &str, patience: Option<Duration>) -> io::Result<Input> {
        let prompt = self.styled(&format!("{prompt} >"), Style::new().bold());
        self.write(&format!("{prompt} "))?;

        let patience = patience.unwrap_or(Duration::MAX);
        let input = match self.lines.recv_timeout(patience) {
            Ok(line) => Input::Entry(decode::utf8(&line?).text.trim().into()),
            Err(RecvTimeoutError::Timeout) => Input::Idle(patience),
            Err(RecvTimeoutError::Disconnected) => Input::End,
        };

        match &input {
            Input::Entry(_) if self.interactive => {}
            // Nothing echoes piped entries, and the output should read like the game.
            Input::Entry(entry) => self.write(&(printable(entry) + "\n"))?,
            Input::Idle(_) | Input::End => self.write("\n")?,
        }
        Ok(input)
    }

    pub fn show(&self, output: &Output) -> io::Result<()> {
        let text = match output {
            Output::Heading(text) => format!("\n{}", self.styled(text, Style::new().bold().cyan())),
            Output::Line(text) => self.styled(text, Style::new()),
            Output::Problem(text) => self.styled(text, Style::new().red()),
            Output::Table(rows) => self.table(rows),
            Output::Board(board) => tiles::draw(board, self.colour).join("\n"),
            Output::Roll(dice) if self.interactive => return self.tumble(dice),
            Output::Roll(_) => return Ok(()),
        };
        self.write(&(text + "\n"))
    }

    fn table(&self, rows: &[Vec<String>]) -> String {
        let lines = aligned(rows, self.width());
        let lines: Vec<String> = lines.iter().map(|line| printable(line)).collect();
        lines.join("\n")
    }

    /// Shows the dice rolling. A carriage return is no escape code, so this works without colour too.
    fn tumble(&self, dice: &[u8]) -> io::Result<()> {
        for tumbles_left in (0..TUMBLES).rev() {
            let mut line = String::from("\rRolling");
            for (result, spin) in dice.iter().zip(SPINS) {
                let index = usize::from(result - 1 + tumbles_left * spin) % DIE_FACES.len();
                line += &format!("  {} {}", DIE_FACES[index], index + 1);
            }
            self.write(&line)?;
            thread::sleep(TUMBLE_TIME);
        }
        // The result stays a little longer.
        thread::sleep(2 * TUMBLE_TIME);
        self.write("\n")
    }

    fn styled(&self, text: &str, style: Style) -> String {
        let text = wrapped(&printable(text), self.width());
        self.colour.paint(&text, style)
    }

    /// The width at which lines are wrapped. Piped lines are left whole.
    fn width(&self) -> usize {
        match Term::stdout().size_checked() {
            Some((_, columns)) if self.interactive => usize::from(columns).clamp(20, 120) - 1,
            _ => usize::MAX,
        }
    }

    fn write(&self, text: &str) -> io::Result<()> {
        let mut stdout = io::stdout().lock();
        stdout.write_all(text.as_bytes())?;
        stdout.flush()
    }
}

fn wants_colour() -> bool {
    let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    !is_refused && Term::stdout().features().colors_supported()
}

/// Goes on until the input ends, or the terminal is dropped.
fn send_typed_lines(sender: &SyncSender<io::Result<Vec<u8>>>) {
    for line in io::stdin().lock().split(b'\n') {
        if sender.send(line).is_err() {
            return;
        }
    }
}
