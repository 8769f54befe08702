//! Cases of an odometer, whose one fact has no end, with and without clones of the World.

use std::{
    env,
    process::ExitCode,
    sync::atomic::{AtomicUsize, Ordering},
};

use cucumber::{World, given, then, when};
use rulebook::{Fact, Move, Rulebook};

use crate::{Project, holds, process::Running};

const MODE: &str = "ODOMETER";

static STEPS_PLAYED: AtomicUsize = AtomicUsize::new(0);
static OPEN_WORLDS: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, Debug, Default, World)]
struct Odometer {
    miles: u32,
}

fn is_in_mode(mode: &str) -> bool {
    env::var(MODE).is_ok_and(|modes| modes.contains(mode))
}

#[given("an odometer")]
fn an_odometer(_: &mut Odometer) {}

#[when("a mile is driven")]
fn drive(odometer: &mut Odometer) {
    STEPS_PLAYED.fetch_add(1, Ordering::Relaxed);
    assert!(!(is_in_mode("jams") && odometer.miles == 2), "it jams");
    odometer.miles += 1;
}

#[then(expr = "it shows {int} miles")]
fn shows(odometer: &mut Odometer, miles: u32) {
    assert_eq!(odometer.miles, miles);
}

fn moves(_: &Odometer) -> Vec<Move> {
    vec![Move::when("driving", "a mile is driven")]
}

fn facts(odometer: &Odometer) -> Vec<Fact> {
    let sentence = format!("it shows {} miles", odometer.miles);
    vec![Fact::new("miles", sentence)]
}

pub fn main() -> ExitCode {
    let mut rulebook = Rulebook::<Odometer>::new()
        .explore(moves, facts)
        .before(|_, _, _, _| {
            OPEN_WORLDS.fetch_add(1, Ordering::Relaxed);
            Box::pin(async {})
        })
        .after(|_, _, _, _, _| {
            OPEN_WORLDS.fetch_sub(1, Ordering::Relaxed);
            Box::pin(async {})
        });
    if is_in_mode("clones") {
        rulebook = rulebook.clone_worlds();
    }
    let code = rulebook.main();
    assert_eq!(OPEN_WORLDS.load(Ordering::Relaxed), 0);
    println!("steps: {}", STEPS_PLAYED.load(Ordering::Relaxed));
    code
}

fn project_with(sentence: &str) -> Project {
    Project::with(&format!(
        "Scenario: Miles\nGiven an odometer\nThen {sentence}:\n| facts | miles |\n"
    ))
}

#[track_caller]
fn run(project: &Project, mode: &str, arguments: &str, code: i32) -> String {
    let mut command = project.command("odometer", arguments);
    let (found, text) = Running::start(command.env(MODE, mode)).finish();
    assert_eq!(found, code, "{text}");
    text
}

fn steps_played(output: &str) -> usize {
    let line = output.lines().find_map(|it| it.strip_prefix("steps: "));
    line.unwrap().parse().unwrap()
}

pub fn clones_give_the_same_pages_with_steps_in_proportion_to_the_cases() {
    let project = project_with("every case is tried, 250 moves deep");
    let replayed = run(&project, "", "approve", 0);
    let cloned = run(&project, "clones", "check", 0);
    assert!(steps_played(&replayed) > 250 * 100, "{replayed}");
    assert!(steps_played(&cloned) <= 250 * 2, "{cloned}");
    holds(&project.page(), "it shows 249 miles");
}

pub fn a_fact_with_no_end_meets_a_limit_that_the_page_states() {
    let project = project_with("every case is tried");
    let replayed = run(&project, "", "build", 0);
    holds(&project.page(), "its limit of 500000 replayed moves");
    assert!(steps_played(&replayed) < 520_000, "{replayed}");

    run(&project, "clones", "build", 0);
    holds(&project.page(), "its limit of 5000 situations");
}

pub fn a_failure_on_a_clone_gives_the_whole_play() {
    let project = project_with("every case is tried");
    let output = run(&project, "clones jams", "build", 1);
    holds(&output, "it jams");
    assert_eq!(output.matches("a mile is driven").count(), 3, "{output}");
}

pub fn a_depth_of_nothing_finds_nothing_to_try() {
    let project = project_with("every case is tried, 0 moves deep");
    let output = run(&project, "", "build", 1);
    holds(&output, "it must go at least 1 move deep");
    assert_eq!(steps_played(&output), 0);
}
