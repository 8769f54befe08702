//! The real keyboard and screen.
//!
//! The terminal stays in its ordinary line mode with its cursor showing, and every colour is reset in the write
//! that sets it. So Ctrl-C leaves nothing to restore.

use std::{
    io::{self, BufRead, IsTerminal, Write},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::Duration,
};

use console::{Style, Term};

use super::{
    dialogue::{Output, aligned, wrapped},
    tiles,
};
use crate::games::decode;
use crate::games::words::printable;

const DIE_FACES: [char; 6] = ['⚀', '⚁', '⚂', '⚃', '⚄', '⚅'];
const TUMBLES: u8 = 7;
const TUMBLE_TIME: Duration = Duration::from_millis(70);

pub enum Input {
    Entry(String),
    Idle(Duration),
    End,
}

pub struct Terminal {
    lines: Receiver<io::Result<Vec<u8>>>,
    interactive: bool,
    colour: bool,
}

impl Terminal {
    pub fn open() -> Self {
        let interactive = io::stdin().is_terminal() && io::stdout().is_terminal();
        let unwanted = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let colour = interactive && !unwanted && Term::stdout().features().colors_supported();
        // Standard input has no timed read, so a thread does the waiting.
        let (sender, lines) = mpsc::sync_channel(0);
        thread::spawn(move || {
            io::stdin()
                .lock()
                .split(b'\n')
                .try_for_each(|line| sender.send(line))
        });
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
        self.write(&format!(
            "{} ",
            self.styled(&format!("{prompt} >"), Style::new().bold())
        ))?;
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
            Output::Table(rows) => aligned(rows, self.width())
                .iter()
                .map(|line| printable(line))
                .collect::<Vec<_>>()
                .join("\n"),
            Output::Board(board) => tiles::draw(board, self.colour).join("\n"),
            Output::Roll(dice) if self.interactive => return self.tumble(dice),
            Output::Roll(_) => return Ok(()),
        };
        self.write(&(text + "\n"))
    }

    /// A carriage return is no escape code, so this works without colour too.
    fn tumble(&self, dice: &[u8]) -> io::Result<()> {
        for left in (0..TUMBLES).rev() {
            let faces = dice
                .iter()
                .zip([1, 5])
                .map(|(face, spin)| usize::from(face - 1 + left * spin) % 6);
            let faces: String = faces
                .map(|face| format!("  {} {}", DIE_FACES[face], face + 1))
                .collect();
            self.write(&format!("\rRolling{faces}"))?;
            thread::sleep(if left == 0 {
                3 * TUMBLE_TIME
            } else {
                TUMBLE_TIME
            });
        }
        self.write("\n")
    }

    fn styled(&self, text: &str, style: Style) -> String {
        style
            .force_styling(self.colour)
            .apply_to(wrapped(&printable(text), self.width()))
            .to_string()
    }

    /// Piped lines are left whole.
    fn width(&self) -> usize {
        let size = Term::stdout().size_checked().filter(|_| self.interactive);
        size.map_or(usize::MAX, |(_, columns)| {
            usize::from(columns).clamp(20, 120) - 1
        })
    }

    fn write(&self, text: &str) -> io::Result<()> {
        let mut stdout = io::stdout().lock();
        stdout.write_all(text.as_bytes())?;
        stdout.flush()
    }
}
