//! A luggage office with ordinary steps and no moves or facts. A test changes its rules by name.

use std::{
    collections::BTreeMap,
    env, fs,
    io::Write,
    process::{self, ExitCode},
    sync::atomic::{AtomicU32, Ordering},
    time::Duration,
};

use cucumber::{World, given, then, when};
use rulebook::Rulebook;

pub const CHANGE: &str = "LOCKER_RULE";
/// Each move is written to this file, in the project's folder.
pub const LOG: &str = "played.log";

static COUNTER: AtomicU32 = AtomicU32::new(0);

#[derive(Debug, Default, World)]
struct Office {
    free: i32,
    hour: u32,
    /// The hour at which each customer left their bags, and how many.
    stored: BTreeMap<String, (u32, i32)>,
    paid: BTreeMap<String, u32>,
    has_a_pass: bool,
    notice: String,
    ticket: u32,
    announcements: Vec<&'static str>,
}

fn is_changed(rule: &str) -> bool {
    env::var(CHANGE).is_ok_and(|changed| changed.split('+').any(|one| one == rule))
}

fn log(step: &str) {
    if let Ok(mut file) = fs::File::options().append(true).open(LOG) {
        file.write_all(format!("{step}\n").as_bytes()).unwrap();
    }
}

/// It differs each time, and from one process to the next.
fn unrepeatable() -> u32 {
    COUNTER.fetch_add(1, Ordering::Relaxed) + process::id()
}

#[given(expr = "an office with {int} lockers")]
fn office(office: &mut Office, lockers: i32) {
    office.free = lockers;
}

#[given(expr = "{int} lockers are broken")]
fn broken(office: &mut Office, lockers: i32) {
    office.free -= lockers;
}

#[given("a rail pass")]
fn rail_pass(office: &mut Office) {
    office.has_a_pass = true;
}

#[when(expr = "{word} leaves {int} bag(s)")]
fn leaves(office: &mut Office, name: String, bags: i32) {
    log(&format!("{name} leaves {bags}"));
    let is_overlooked = is_changed("overbooks") && office.stored.len() == 1;
    assert!(bags <= office.free || is_overlooked, "Too few lockers");
    office.free -= bags;
    office.stored.entry(name).or_insert((office.hour, 0)).1 += bags;
    office.announcements.push("stored");
    office.notice = "Stored".into();
    if is_changed("tickets") {
        office.ticket = unrepeatable();
    }
}

#[when(expr = "{int} hour(s) go(es) by")]
async fn time_passes(office: &mut Office, hours: u32) {
    if is_changed("sleeps") && hours == 0 {
        tokio::time::sleep(Duration::from_secs(3600)).await;
    }
    office.hour += hours;
}

#[when(expr = "{word} collects")]
fn collects(office: &mut Office, name: String) {
    let Some((since, bags)) = office.stored.remove(&name) else {
        office.notice = "Nothing to collect".into();
        return;
    };
    let hours = office.hour - since;
    let last_cheap_hour = if is_changed("a day") { 23 } else { 24 };
    let mut rate = if hours <= last_cheap_hour { 3 } else { 5 };
    if office.has_a_pass && !(is_changed("passes") && bags >= 3 && hours > 24) {
        rate -= 1;
    }
    office.free += bags;
    office.notice = "Collected".into();
    *office.paid.entry(name).or_default() += rate * bags as u32;
}

#[when(expr = "{word} spins the wheel")]
fn spins(office: &mut Office, name: String) {
    *office.paid.entry(name).or_default() += unrepeatable();
}

#[when("the manager is mailed")]
fn mail(_: &mut Office) {
    log("mail");
}

#[then(expr = "{word} has paid {int}")]
fn has_paid(office: &mut Office, name: String, amount: u32) {
    assert_eq!(office.paid.get(&name).copied().unwrap_or(0), amount);
}

#[then(expr = "{int} lockers are free")]
fn are_free(office: &mut Office, lockers: i32) -> Result<(), String> {
    if office.free == lockers {
        return Ok(());
    }
    Err(format!(
        "wanted {lockers} free, and there are {}",
        office.free
    ))
}

#[then(expr = "the desk says {string}")]
fn desk_says(office: &mut Office, notice: String) {
    assert_eq!(notice, office.notice);
}

#[then(expr = "the ticket is number {int}")]
fn ticket_is(office: &mut Office, number: u32) {
    assert_eq!(office.ticket, number);
}

#[then("it is announced")]
fn is_announced(office: &mut Office) {
    assert!(office.announcements.pop().is_some());
}

#[then("no locker is used twice")]
fn none_is_used_twice(office: &mut Office) {
    assert!(office.free >= 0);
}

pub fn main() -> ExitCode {
    Rulebook::<Office>::new().main()
}
