//! An ordinary cucumber suite that uses everything which must keep working.

use std::{
    rc::Rc,
    sync::atomic::{AtomicUsize, Ordering::SeqCst},
    time::Duration,
};

use cucumber::{
    Parameter, World,
    codegen::LocalBoxFuture,
    event::ScenarioFinished,
    gherkin::{Feature, Rule, Scenario, Step},
    then, when,
};
use rulebook::{Board, Cell, Frame, Layout, Rulebook, Token};

static RUNNING: AtomicUsize = AtomicUsize::new(0);

#[derive(Debug, Default, World)]
pub struct Till {
    total: u32,
    _not_send: Rc<()>,
}

pub fn rulebook() -> Rulebook<Till> {
    Rulebook::<Till>::new()
        .before(before)
        .after(after)
        .snapshot(|till| (till.total > 0).then(|| Frame::new(format!("Total {}", till.total))))
}

pub fn before<'a>(
    _: &Feature,
    _: Option<&Rule>,
    scenario: &'a Scenario,
    till: &'a mut Till,
) -> LocalBoxFuture<'a, ()> {
    Box::pin(async move {
        RUNNING.fetch_add(1, SeqCst);
        assert!(scenario.tags != ["bad-start"], "no start");
        till.total = if scenario.tags == ["funded"] { 100 } else { 0 };
    })
}

pub fn after<'a>(
    feature: &'a Feature,
    rule: Option<&'a Rule>,
    scenario: &'a Scenario,
    ending: &'a ScenarioFinished,
    till: Option<&'a mut Till>,
) -> LocalBoxFuture<'a, ()> {
    Box::pin(async move {
        RUNNING.fetch_sub(1, SeqCst);
        assert!(scenario.tags != ["bad-end"], "no end");
        if scenario.tags == ["watched"] {
            Frame::new(format!("Ended as {ending:?}")).show();
        }
        if feature.tags == ["told"] {
            let (ending, rule) = (format!("{ending:?}"), rule.map(|rule| &rule.name));
            let (ending, total) = (ending.split('(').next(), till.map(|till| till.total));
            println!("After {} in {rule:?}: {ending:?}, {total:?}", scenario.name);
        }
    })
}

#[derive(Parameter)]
#[param(regex = r"\d+ dozen", name = "dozens")]
struct Dozens(u32);

impl std::str::FromStr for Dozens {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.trim_end_matches(" dozen").parse().map(Self)
    }
}

#[when(expr = "{dozens} are added")]
fn add(till: &mut Till, dozens: Dozens) {
    till.total += 12 * dozens.0;
}

#[then(expr = "the total is {int}")]
fn total(till: &mut Till, expected: u32) -> Result<(), String> {
    if till.total == expected {
        Ok(())
    } else {
        Err(format!("the total is {}", till.total))
    }
}

#[when("nothing happens")]
#[then("nothing happens")]
fn nothing(_: &mut Till) {}

#[when(expr = "{word} is shown slowly")]
async fn show_slowly(_: &mut Till, word: String) {
    let pause = Duration::from_millis(word.bytes().map(u64::from).sum::<u64>() % 5);
    tokio::spawn(tokio::time::sleep(pause)).await.unwrap();
    Frame::new(word).show();
}

#[then(expr = "{int} scenarios meet")]
async fn meet(_: &mut Till, count: usize) {
    static ARRIVED: AtomicUsize = AtomicUsize::new(0);
    ARRIVED.fetch_add(1, SeqCst);
    while ARRIVED.load(SeqCst) < count {
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
}

#[then("no other scenario is running")]
fn alone(_: &mut Till) {
    assert_eq!(RUNNING.load(SeqCst), 1);
}

#[then("it fails the first time")]
fn flaky(_: &mut Till) {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    assert_ne!(CALLS.fetch_add(1, SeqCst), 0);
}

#[then("it blocks for ever")]
fn block(_: &mut Till) {
    std::thread::sleep(Duration::MAX);
}

#[then("it waits for ever")]
async fn wait(_: &mut Till) {
    println!("Now waiting");
    std::future::pending::<()>().await;
}

#[then("it waits for the end of its input")]
fn wait_for_input(_: &mut Till) {
    println!("Now waiting");
    std::io::stdin().lines().for_each(drop);
}

#[when(regex = r"^(\d+) (?:is|are) (added|taken)$")]
fn change(till: &mut Till, values: &[String]) {
    let amount: u32 = values[0].parse().unwrap();
    till.total = if values[1] == "added" {
        till.total + amount
    } else {
        till.total.checked_sub(amount).unwrap()
    };
}

#[when("7 are added")]
fn rival(_: &mut Till) {}

#[when("these are added:")]
fn add_listed(till: &mut Till, step: &Step) {
    let cells = step
        .table()
        .map(|table| table.rows.concat())
        .unwrap_or_default();
    till.total += cells
        .iter()
        .chain(step.docstring())
        .map(|text| text.len() as u32)
        .sum::<u32>();
}

#[then(regex = "^it echoes (.*)$")]
fn echo(_: &mut Till, step: &Step, text: String) {
    println!(
        "Echo {:?}",
        (
            text,
            step.table().map(|table| &table.rows),
            step.docstring().map(|text| text.trim_start())
        )
    );
}

#[then("a die shows 7")]
fn impossible_die(_: &mut Till) {
    Frame::new("Impossible").die(7).show();
}

#[then("every figure is shown")]
fn figures(_: &mut Till, step: &Step) {
    Frame::new("Marked").die(2).die(5).mark(false, "No").show();
    Frame::new("Table").table([["a", "b"], ["1", "2"]]).show();
    Frame::new("Transcript")
        .transcript(step.docstring().unwrap())
        .show();
    Frame::new("Image").image("image/png", *b"\x89PNG").show();
    let layout = Layout::new([Cell::new("depot", 0, 0), Cell::new("shop", 1, 0)]);
    Frame::new("Board")
        .board(Board::new(
            &layout,
            [Token::new("Van", 1).count(12).path([0])],
        ))
        .show();
}
