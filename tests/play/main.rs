//! `rulebook play`, tested through the binary in temporary folders.

mod planet;
#[cfg(unix)]
#[path = "../support/terminal.rs"]
mod pty;
mod recording;
mod saves;
#[cfg(unix)]
mod terminal;
mod trivia;

use std::{fs, path::PathBuf, process::Command, time::Duration};

use assert_cmd::assert::Assert;
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_rulebook");

/// One player's turn of Save the Planet, whatever it brings: an entry that does not apply is refused.
const PLANET_TURN: &str = "R\nB\nD\n1\nL\n1\nN\n";

/// A temporary working folder, with its saves in `saves`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(BINARY);
        command
            .current_dir(self.0.path())
            .args(args.split(' '))
            .env_remove("NO_COLOR")
            .env("TERM", "xterm");
        command
    }

    fn run(&self, args: &str, input: impl Into<Vec<u8>>) -> Assert {
        assert_cmd::Command::from_std(self.command(args))
            .write_stdin(input)
            .timeout(Duration::from_secs(180))
            .assert()
    }

    /// What a game that exits with 0 printed.
    fn play(&self, args: &str, input: impl Into<Vec<u8>>) -> String {
        let run = self
            .run(&format!("play {args} --saves saves"), input)
            .success()
            .stderr("");
        String::from_utf8(run.get_output().stdout.clone()).unwrap()
    }

    /// The error of a run that exits with 2.
    fn refusal(&self, args: &str) -> String {
        String::from_utf8(self.run(args, "").code(2).get_output().stderr.clone()).unwrap()
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[test]
fn wrong_usage_exits_with_2_and_says_what_is_wrong() {
    let folder = Folder::new();
    folder.write("notes.txt", "");
    for (args, cause) in [
        ("play", "Usage: rulebook play"),
        ("play chess", "trivia, classic, planet"),
        ("play trivia --seed lucky", "--seed"),
        ("play trivia --record game.txt", "must end in .feature"),
        (
            "play trivia --record notes.txt/game.feature",
            "the recording cannot be written",
        ),
        (
            "play trivia --questions none.csv",
            "none.csv: the questions cannot be read",
        ),
        ("play planet --questions notes.txt", "asks no questions"),
        (
            "play planet --saves notes.txt",
            "notes.txt: this is not a folder",
        ),
    ] {
        assert_has(&folder.refusal(args), cause);
    }
}

#[test]
fn end_of_input_leaves_cleanly_at_every_prompt() {
    let folder = Folder::new();
    for (game, entries) in [
        ("planet", "N\n2\nAnn\nBen\nR\nB\nR\nT\nX\nS\nX\nQ\n"),
        ("trivia", "Al\nBo\n\n\nA\nQ\n"),
    ] {
        for (end, _) in entries.match_indices('\n') {
            assert!(
                folder
                    .play(&format!("{game} --seed 5"), &entries[..end])
                    .ends_with("Goodbye.\n")
            );
        }
    }
}

#[test]
fn no_escape_code_reaches_a_pipe_even_if_one_is_typed() {
    for game in ["trivia", "classic", "planet"] {
        let screen = Folder::new().play(
            game,
            &b"N\n2\n\x1b[2JAl\n\xff\xfe\x07\nAnn\nBen\n\nR\n\x1b[A\n"[..],
        );
        assert_has(&screen, "control character");
        assert_has(&screen, " rolls ");
        assert!(
            !screen.contains(|letter: char| letter.is_control() && letter != '\n'),
            "{screen:?}"
        );
    }
}

#[test]
fn a_closed_output_ends_the_game_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Folder::new()
        .command("play trivia")
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
