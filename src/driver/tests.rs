//! Tests the driver without a command line.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicUsize, Ordering::SeqCst},
};

use cucumber::{World, then};

use super::*;
use crate::{
    run::world::{self, Hooks},
    store::{HOME, Output},
};

#[derive(Debug, Default, World)]
pub struct Counter;

static TO_CANCEL: Mutex<Option<Cancel>> = Mutex::new(None);
static PLAYED: AtomicUsize = AtomicUsize::new(0);

#[then("all is well")]
fn all_is_well(_: &mut Counter) {}

#[then("the run is cancelled")]
fn cancel_the_run(_: &mut Counter) {
    PLAYED.fetch_add(1, SeqCst);
    TO_CANCEL.lock().unwrap().as_ref().unwrap().request();
}

/// Runs `feature` in memory, and checks that nothing reached the disk.
fn run_in_memory(feature: &'static str, cancel: Cancel) -> crate::problem::Result<Run> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("rulebook.toml");
    std::fs::write(&file, "jobs = 1").unwrap();
    let flags = Flags {
        config_file: Some(file),
        ..Flags::default()
    };
    let config = Config::resolve(flags, Settings::default()).unwrap();
    let world = world::starter(Hooks::<Counter>::default());
    let embedded = vec![("a.feature".into(), feature.as_bytes())];
    let driver = Driver {
        world: &world,
        workers: &Default::default(),
        embedded: &embedded,
        config: &config,
        on_event: &|_| {},
        on_failure: None,
        cancel,
        explored: None,
        kept: None,
        history: None,
    };
    let run = driver.run(&Arc::new(Output::in_memory()), Purpose::Build);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    run
}

fn text_of(run: &Run, path: &str) -> String {
    String::from_utf8(run.out.read(path).unwrap()).unwrap()
}

#[test]
fn a_run_in_memory_has_its_books_and_writes_no_file() {
    let feature = "Feature: F\nScenario: S\nThen all is well";
    let run = run_in_memory(feature, Cancel::default()).unwrap();
    assert!(run.passed());

    assert!(text_of(&run, "markdown/a.md").contains("- **Then** all is well"));
    assert!(text_of(&run, HOME).contains("1 passed"));
}

#[test]
fn a_cancelled_run_starts_no_further_scenario_and_has_no_verdict() {
    let cancel = Cancel::default();
    *TO_CANCEL.lock().unwrap() = Some(cancel.clone());
    let feature = "Feature: F\nScenario: A\nThen the run is cancelled\nScenario: B\nThen the run is cancelled";
    let error = run_in_memory(feature, cancel).err().unwrap();
    assert!(error.to_string().contains("cancelled"), "{error}");
    assert_eq!(PLAYED.load(SeqCst), 1);
}
