//! The games on a pseudo-terminal.

use std::process::Command;

use rexpect::session::PtySession;

use crate::{BINARY, Folder, assert_has};

/// Answers each prompt in turn, and gives all that was shown up to the prompt after the last.
fn answer(session: &mut PtySession, entries: &[&str]) -> String {
    let mut screen = session.exp_string(" >").unwrap();
    for entry in entries {
        session.send_line(entry).unwrap();
        screen += &session.exp_string(" >").unwrap();
    }
    screen
}

fn first_roll(command: Command) -> String {
    answer(
        &mut crate::pty::start(command),
        &["N", "2", "Ann", "Ben", "R"],
    )
}

#[test]
fn a_terminal_gets_colour_and_tumbling_dice() {
    let folder = Folder::new();
    let screen = first_roll(folder.command("play planet --seed 5 --saves saves"));
    assert_has(&screen, "\x1b[");
    assert!(screen.matches("\rRolling").count() > 1, "{screen}");
}

#[test]
fn no_color_leaves_out_every_escape_code_but_not_the_roll() {
    let folder = Folder::new();
    let mut command = folder.command("play planet --seed 5 --saves saves");
    command.env("NO_COLOR", "1");
    let screen = first_roll(command);
    assert_has(&screen, "\rRolling");
    assert!(!screen.contains('\x1b'), "{screen:?}");
}

#[test]
fn ctrl_c_during_a_roll_leaves_the_terminal_as_it_was_and_keeps_the_recording() {
    let folder = Folder::new();
    let script = "trap : INT; before=$(stty -g); \"$0\" play classic --seed 42 --record game.feature; \
                  [ \"$before\" = \"$(stty -g)\" ] && echo unchanged";
    let mut shell = Command::new("sh");
    shell
        .current_dir(folder.path(""))
        .args(["-c", script, BINARY])
        .env_remove("NO_COLOR")
        .env("TERM", "xterm");
    let mut session = crate::pty::start(shell);
    let mut screen = answer(&mut session, &["Chet", ""]);
    session.send_line("").unwrap();
    screen += &session.exp_string("Rolling").unwrap();
    session.send_control('c').unwrap();
    screen += &session.exp_string("unchanged").unwrap();
    assert!(
        screen.rsplit("\x1b[").next().unwrap().starts_with("0m"),
        "a style is left on: {screen:?}"
    );
    assert!(
        !screen.contains("\x1b[?"),
        "a mode was switched: {screen:?}"
    );
    assert_has(&folder.read("game.feature"), "| Chet   | 4    | Pop");
}

#[test]
fn a_recording_replaces_a_file_only_after_a_yes() {
    let folder = Folder::new();
    folder.write("mine.feature", "mine");
    let start = || crate::pty::start(folder.command("play trivia --record mine.feature"));

    let mut session = start();
    assert_has(&answer(&mut session, &["what?"]), "Type Y for yes");
    session.send_line("N").unwrap();
    session.exp_string("left alone").unwrap();
    assert_eq!(folder.read("mine.feature"), "mine");

    answer(&mut start(), &["Y"]);
    assert_has(&folder.read("mine.feature"), "Given a new trivia game");
}
