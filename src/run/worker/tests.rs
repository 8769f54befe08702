//! The backend, with a stand-in for a worker: this test program, started once more.

use std::{
    env,
    io::{BufRead, BufReader, Write},
    os::unix::{fs::PermissionsExt, net::UnixStream},
    path::Path,
    process::{self, Command},
    sync::Arc,
    thread,
};

use futures::executor::block_on;
use serde_json::{Value, json};

use super::*;
use crate::{
    model::{Feature, Scenario, Step},
    run::{Advice, Play, Player, Record, Vocabulary},
};

/// It keeps a count, which "add" raises and "count" tells as the actual value of a failure.
#[test]
#[ignore = "the other tests start this as their worker"]
fn stand_in() {
    let Some(path) = env::var_os("RULEBOOK_CHANNEL") else {
        return;
    };
    let folder = Path::new(&path).parent().unwrap();
    let mode = folder.metadata().unwrap().permissions().mode() & 0o777;
    let channel = UnixStream::connect(&path).unwrap();
    let send = |message: Value| writeln!(&channel, "{message}").unwrap();
    send(json!({ "protocol": 1, "definitions": [{ "pattern": format!("{mode:o}") }] }));

    let mut count = 0;
    for line in BufReader::new(&channel).lines() {
        let request: Value = serde_json::from_str(&line.unwrap()).unwrap();
        if request["do"] == "open" {
            count = 0;
        }
        let Some(steps) = request["steps"].as_array() else {
            send(json!({ "status": "passed" }));
            continue;
        };
        for step in steps {
            let answer = answer_to(step["text"].as_str().unwrap(), &mut count);
            let stops = answer["status"] != "passed" && request["goOn"] == false;
            send(answer);
            if stops {
                break;
            }
        }
    }
}

fn answer_to(step: &str, count: &mut u32) -> Value {
    match step {
        "add" => *count += 1,
        "count" => {
            return json!({ "status": "failed", "assertion": { "actual": count.to_string() } });
        }
        "pid" => return json!({ "status": "failed", "message": process::id().to_string() }),
        "spoil" => return json!({ "status": "passed", "replace": true }),
        "babble" => return json!("passed"),
        "exit" => process::exit(3),
        _ => thread::sleep(Duration::from_secs(600)),
    }
    json!({ "status": "passed" })
}

struct Fixture {
    player: Player,
    feature: Feature,
    scenario: Scenario,
}

impl Fixture {
    fn new(count: usize, timeout: Option<Duration>) -> Self {
        let command = |_: &Path| {
            let mut command = Command::new(env::current_exe().unwrap());
            command.args(["--ignored", "--exact", "run::worker::tests::stand_in"]);
            Ok(command)
        };
        let recipe = Recipe {
            files: Vec::new(),
            command: Box::new(command),
            hints: None,
        };
        let options = Options {
            count,
            timeout,
            draw: |_, _| {},
        };
        let patience = Patience {
            limit: LIMIT_FOR_SETTING_UP,
            keep_waiting: &|| true,
        };
        let workers = Workers::start_from(recipe, &options, patience).unwrap();
        Self {
            player: Player {
                vocabulary: Vocabulary::new(Arc::new(workers)),
                advice: Advice::nearest(Vec::new()),
                timeout: None,
            },
            feature: Feature::default(),
            scenario: Scenario::default(),
        }
    }

    fn open(&self) -> Play<'_> {
        let mut play = self
            .player
            .unseen_play(&self.feature, &self.scenario, Record::unwatched());
        assert_eq!(block_on(play.open()).status, Status::Passed);
        play
    }
}

fn try_each(play: &mut Play, texts: &[&str]) -> Vec<StepResult> {
    let steps: Vec<Step> = texts
        .iter()
        .map(|&text| Step::new(StepKind::When, text.into()))
        .collect();
    block_on(play.try_each(&steps.iter().collect::<Vec<_>>()))
}

fn count_in(play: &mut Play) -> String {
    let result = try_each(play, &["count"]).remove(0);
    result.assertion.unwrap().actual.unwrap()
}

fn process_of(play: &mut Play) -> String {
    try_each(play, &["pid"]).remove(0).message
}

#[test]
fn only_this_user_can_enter_the_folder_of_the_channel() {
    let fixture = Fixture::new(1, None);
    assert_eq!(
        fixture.player.vocabulary.backend().definitions()[0].pattern,
        "700"
    );
}

#[test]
fn a_play_that_made_way_for_another_gets_its_world_back() {
    let fixture = Fixture::new(1, None);
    let mut outer = fixture.open();
    try_each(&mut outer, &["add", "add"]);

    let mut inner = fixture.open();
    assert_eq!(count_in(&mut inner), "0");
    block_on(inner.close());
    assert_eq!(count_in(&mut outer), "2");
}

#[test]
fn a_fault_fails_its_own_step_and_the_batch_goes_on_in_a_new_worker() {
    let fixture = Fixture::new(1, Some(Duration::from_secs(3)));
    for (fault, reason) in [
        ("exit", "exit status: 3"),
        ("babble", "answer cannot be read"),
        ("hang", "timeout of 3s"),
    ] {
        let results = try_each(&mut fixture.open(), &["add", fault, "add", "count"]);
        assert_eq!(results[0].status, Status::Passed);
        assert!(results[1].message.contains(reason), "{results:?}");
        let assertion = results[3].assertion.as_ref().unwrap();
        assert_eq!(assertion.actual.as_deref(), Some("2"));
    }
}

#[test]
fn a_worker_that_asks_to_be_replaced_is_kept_until_its_play_ends() {
    let fixture = Fixture::new(1, None);
    let mut play = fixture.open();
    let first = process_of(&mut play);
    try_each(&mut play, &["spoil"]);
    assert_eq!(process_of(&mut play), first);
    block_on(play.close());
    assert_ne!(process_of(&mut fixture.open()), first);
}

#[test]
fn each_thread_gets_a_worker_of_its_own() {
    let fixture = Fixture::new(2, None);
    let mut held = fixture.open();
    let other = thread::scope(|scope| scope.spawn(|| process_of(&mut fixture.open())).join());
    assert_ne!(other.unwrap(), process_of(&mut held));
}

#[test]
fn killing_the_backend_ends_a_step_that_hangs() {
    let fixture = Fixture::new(1, None);
    let mut play = fixture.open();
    fixture.player.vocabulary.backend().kill();
    let results = try_each(&mut play, &["hang"]);
    assert_eq!(results[0].message, "The run was cancelled.");
    assert_eq!(count_in(&mut play), "0");
}
