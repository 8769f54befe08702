//! What a full log of runs adds to a `check`.

use std::{
    fs::{self, File},
    io::Write,
    path::Path,
    process::Command,
};

use serde_json::{Value, json};

use crate::{
    RUNS, SIZE, approved, check,
    measure::{in_turns, once},
    suites::Shape,
    write,
};

const LOGGED_RUNS: usize = 200;
const KEY_LENGTH: usize = 8;
const WITH_THE_LOG: &str = "check --config logged.toml";

/// The log is full, so each `check` also writes it anew without its oldest run.
pub fn with_a_full_log(root: &Path) {
    let project = approved(&root.join("trends"), Shape::ManyFiles, SIZE);
    write(&project.join("logged.toml"), "runs = \"runs.jsonl\"\n");
    commit(&project);
    check(&project, WITH_THE_LOG, 0, 1);
    let log = project.join("runs.jsonl");
    fill(&log);
    let bytes = fs::metadata(&log).expect("the log is there").len();

    let [plain, logged] = in_turns(RUNS, |side| {
        check(&project, ["check", WITH_THE_LOG][side], 0, 1)
    });
    println!("check of {SIZE} scenarios {plain}");
    println!(
        "with {LOGGED_RUNS} logged runs     {logged}, {:+.0}% (the target is at most +20%)",
        100.0 * (logged.seconds / plain.seconds - 1.0)
    );
    println!(
        "the log takes {:.1} MB (the target is under 40 MB)",
        bytes as f64 / 1e6
    );
}

/// A logged run asks git what it is made on, which is part of the cost.
fn commit(project: &Path) {
    let identity = "-c user.name=Bench -c user.email=bench@example.com -c commit.gpgsign=false";
    for arguments in ["init -q", "add features docs", "commit -qm Begin"] {
        let mut git = Command::new("git");
        git.current_dir(project).args(identity.split(' '));
        once(git.args(arguments.split(' ')), 0);
    }
}

/// Makes a past from the log's one run. It is written line by line, because a child's peak memory
/// is counted from this process's own.
fn fill(log: &Path) {
    let text = fs::read_to_string(log).expect("a run was logged");
    let today: Value = serde_json::from_str(&text).expect("the line is JSON");
    let mut file = File::create(log).expect("the log is replaced");
    for number in 0..LOGGED_RUNS {
        let line = past_run(&today, number).to_string() + "\n";
        file.write_all(line.as_bytes()).expect("it is written");
    }
}

/// No two runs have the same scenarios, some fail or are flaky, and each takes up to a minute.
fn past_run(today: &Value, number: usize) -> Value {
    let mut keys = today["scenarios"].as_str().expect("it has keys").to_owned();
    let renamed = number * KEY_LENGTH..(number + 1) * KEY_LENGTH;
    keys.replace_range(renamed, &format!("{number:08}"));

    let mut results = String::new();
    let mut times = Vec::new();
    for scenario in 0..SIZE {
        results.push(match (scenario + number * 37) % 1000 {
            0..5 => 'f',
            5 => 'r',
            _ => 'p',
        });
        times.push(((scenario * 7919 + number) % 60_000).to_string());
    }

    let mut line = today.clone();
    line["run"]["id"] = json!(format!("{number:016x}"));
    line["run"]["commit"] = json!(format!("{:040x}", number / 2));
    line["run"]["time"] = json!(1_700_000_000_000 + number as u64 * 86_400_000);
    line["scenarios"] = json!(keys);
    line["results"] = json!(results);
    line["times"] = json!(times.join(" "));
    line
}
