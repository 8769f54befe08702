//! What real cucumber-rs suites do, beyond steps and hooks.

use std::{
    env, fs,
    io::Write,
    process::ExitCode,
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use cucumber::{World, then};
use rulebook::{Log, Rulebook};
use tokio::sync::{mpsc, oneshot};

use crate::{Project, Running, holds, numbered};

#[derive(Debug, Default, World)]
struct Shop;

static SERVER: OnceLock<mpsc::UnboundedSender<oneshot::Sender<()>>> = OnceLock::new();

pub fn main(entry: &str) -> ExitCode {
    let rulebook = Rulebook::<Shop>::new();
    match entry {
        "shop" => rulebook.main(),
        "shop-test" => rulebook.test(),
        "three-at-once" => rulebook.max_concurrent_scenarios(3).main(),
        "filtered" => rulebook
            .feature_paths(["features", "more/b.feature"])
            .filter(|feature, _, scenario| {
                !scenario.name.contains("slow") && feature.tags != ["off"]
            })
            .main(),
        _ => on_a_runtime(entry, rulebook),
    }
}

fn on_a_runtime(entry: &str, rulebook: Rulebook<Shop>) -> ExitCode {
    use tokio::runtime::Builder;
    let mut builder = if entry == "threaded" {
        Builder::new_multi_thread()
    } else {
        Builder::new_current_thread()
    };
    builder.build().unwrap().block_on(async {
        if entry != "idle" {
            let (requests, mut inbox) = mpsc::unbounded_channel::<oneshot::Sender<()>>();
            SERVER.set(requests).unwrap();
            tokio::spawn(async move {
                while let Some(reply) = inbox.recv().await {
                    _ = reply.send(());
                }
            });
        }
        if entry == "awaited" {
            rulebook.main_async().await
        } else {
            rulebook.main()
        }
    })
}

#[then("the server answers")]
async fn ask(_: &mut Shop) {
    let (reply, answer) = oneshot::channel();
    SERVER.get().unwrap().send(reply).unwrap();
    answer.await.unwrap();
}

#[then("all is well")]
fn well(_: &mut Shop) {}

#[then(expr = "at most {int} are under way")]
async fn at_most(_: &mut Shop, most: usize) {
    static UNDER_WAY: AtomicUsize = AtomicUsize::new(0);
    assert!(UNDER_WAY.fetch_add(1, SeqCst) < most, "too many");
    tokio::time::sleep(Duration::from_millis(5)).await;
    UNDER_WAY.fetch_sub(1, SeqCst);
}

#[then("the order is lost")]
fn lose(_: &mut Shop) {
    println!("Printed on the way");
    writeln!(Log::default(), "\x1b[2mlooking for order 7").unwrap();
    look_in_the_warehouse();
}

#[inline(never)]
fn look_in_the_warehouse() {
    panic!("no such order");
}

#[then("a thread breaks, and is joined")]
fn join(_: &mut Shop) {
    std::thread::spawn(|| panic!("the thread broke"))
        .join()
        .unwrap();
}

#[then("a task breaks, unheard")]
async fn detach(_: &mut Shop) {
    _ = tokio::spawn(async { panic!("the task broke") }).await;
}

#[then("a panic is expected")]
fn expect_panic(_: &mut Shop) {
    assert!(std::panic::catch_unwind(|| panic!("as expected")).is_err());
}

#[then("it works elsewhere")]
fn wander(_: &mut Shop) {
    fs::create_dir_all("elsewhere")
        .and_then(|()| env::set_current_dir("elsewhere"))
        .unwrap();
}

impl Project {
    fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap())
            .and_then(|()| fs::write(path, text))
            .unwrap();
    }
}

pub fn a_closure_and_several_paths_say_what_the_suite_is() {
    let rows = "Scenario Outline: It is <how>\nThen all is well\nExamples:\n| how |\n| slow |\n| quick |\n";
    let project = Project::with(&format!("Scenario: A slow one\nThen nonsense\n{rows}"));
    project.write(
        "features/off.feature",
        "@off\nFeature: Off\nScenario: S\nThen nonsense",
    );
    project.write(
        "more/b.feature",
        "Feature: B\nScenario: S\nThen all is well",
    );
    project.write(
        "more/unlisted.feature",
        "Feature: C\nScenario: S\nThen nonsense",
    );
    holds(
        &project.run("filtered", "approve --whole --emit-messages run.ndjson", 0),
        "2 scenarios: 2 passed",
    );
    holds(&project.read("docs/rules/features/a.md"), "It is quick");
    assert!(!project.read("docs/rules/features/a.md").contains("slow"));
    project.run("filtered", "check --whole --results run.ndjson", 0);
    project.write(
        "more/b.feature",
        "Feature: B\nScenario: Now slow\nThen all is well",
    );
    holds(
        &project.run("filtered", "check", 1),
        "orphaned  docs/rules/more/b.md",
    );
}

pub fn concurrency_can_be_limited() {
    let project = Project::with(&numbered(20, "Scenario: N\nThen at most 3 are under way\n"));
    project.run("shop", "build --jobs 2", 1);
    project.run("three-at-once", "approve --jobs 8", 0);
    project.run("shop-test", "--test-threads 3", 0);
}

pub fn a_test_filter_runs_the_scenarios_that_it_names() {
    let project = Project::with(
        "Scenario: Paying\nThen all is well\nScenario: Losing\nThen the order is lost\n",
    );
    holds(
        &project.run("shop-test", "paying", 0),
        "test a.feature::Paying ... ok",
    );
    holds(
        &project.run("shop-test", "a.feature --skip Losing", 0),
        "1 passed",
    );
    let text = project.run("shop-test", "ing", 101);
    ["1 passed; 1 failed", "no such order", "looking for order 7"]
        .iter()
        .for_each(|words| holds(&text, words));
    assert_eq!(
        project.run("shop-test", "Losing --list", 0),
        "a.feature::Losing: test\n"
    );
    holds(&project.run("shop-test", "Los --exact", 0), "0 passed");
    let two_filters = "--no-capture --report-time --format junit nothing Losing";
    holds(
        &project.run("shop-test", two_filters, 101),
        "0 passed; 1 failed",
    );
    assert!(!project.0.path().join("target").exists());
}

pub fn a_panic_shows_its_place_and_what_was_logged() {
    let project = Project::with("Scenario: S\nThen the order is lost\n");
    let text = project.run("shop", "build --jobs 1", 1).replace('\\', "/");
    holds(
        &text,
        "Printed on the way\n✘ features/a.feature:2: \"S\" failed here.",
    );
    for output in [
        text,
        project
            .read("target/rulebook/html/a.html")
            .replace('\\', "/"),
    ] {
        holds(&output, "looking for order 7");
        holds(&output, "Panic at tests/library/adopting.rs:");
        assert!(
            !output.contains("look_in_the_warehouse") && !output.contains("[2m"),
            "{output}"
        );
    }
    assert!(!project.page().contains("adopting.rs") && !project.page().contains("order 7"));
    let (_, text) =
        Running::start(project.command("shop", "build").env("RUST_BACKTRACE", "1")).finish();
    for output in [text, project.read("target/rulebook/html/a.html")] {
        holds(&output, "look_in_the_warehouse");
        assert!(!output.contains("tokio"), "{output}");
    }
}

pub fn a_panic_in_a_task_or_thread_is_told() {
    let project = Project::with("Scenario: S\nThen a thread breaks, and is joined\n");
    holds(
        &project.run("shop", "build", 1),
        "Meanwhile, in a task or thread: Panic at",
    );
    holds(
        &project.read("target/rulebook/html/a.html"),
        "the thread broke",
    );
    project.specify("Scenario: S\nThen a task breaks, unheard\nAnd a panic is expected\n");
    let text = project.run("shop", "build", 0);
    holds(&text, "the task broke");
    assert!(!text.contains("as expected"), "{text}");
    holds(
        &project.read("target/rulebook/html/index.html"),
        "the task broke",
    );
}

pub fn a_step_may_change_the_working_folder() {
    let project = Project::with("Scenario: S\nThen it works elsewhere\n");
    project.run("shop", "approve", 0);
    project.run("shop", "check", 0);
    holds(&project.page(), "it works elsewhere");
    assert_eq!(
        fs::read_dir(project.0.path().join("elsewhere"))
            .unwrap()
            .count(),
        0
    );
}

pub fn set_up_on_the_callers_runtime_works_or_is_refused() {
    let project = Project::with("Scenario: S\nThen the server answers\n");
    project.run("threaded", "build", 0);
    project.run("awaited", "build", 0);
    holds(&project.run("blocked", "build", 2), "main_async");
    project.specify("Scenario: S\nThen all is well\n");
    holds(
        &project.run("idle", "build", 0),
        "warning: this was called on a current-thread",
    );
}

pub fn two_test_targets_are_told_to_keep_apart() {
    let project = Project::with("Scenario: S\nThen all is well\n");
    project.run("shop", "approve", 0);
    fs::rename(
        project.0.path().join("features/a.feature"),
        project.0.path().join("features/b.feature"),
    )
    .unwrap();
    project.write(
        "Cargo.toml",
        "[[test]]\nname = 'library'\nharness = false\n[[test]]\nname = 'other'\nharness = false",
    );
    for (arguments, code) in [("", 101), ("rulebook approve", 2)] {
        let text = project.run("shop-test", arguments, code);
        holds(&text, ".approved(\"docs/rules/library\")");
        assert!(!text.contains("--force"), "{text}");
    }
}
