//! Live steps in other languages: a trial and a batch in each example, beside its own runner.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use crate::{
    RUNS, copy, explored_moves,
    measure::{median, once, repeated},
    rulebook,
    site::Server,
    write,
};

const TRIALS: usize = 21;
const ADDED_SCENARIOS: usize = 5000;
const STEPS_IN_A_SCENARIO: usize = 6;
/// A batch takes seconds, so it is timed less often than the rest.
const RUNS_OF_A_BATCH: usize = 3;

struct Example {
    name: &'static str,
    install: &'static str,
    /// The team's own command, as a line for the shell.
    command: &'static str,
    /// What makes that command write its results to the file `results`.
    asking_for_results: &'static str,
    features: &'static str,
    /// A feature whose Background is `given_steps` long.
    file: &'static str,
    given_steps: usize,
    /// With the Background, these make six. `NUMBER` stands for any from 1 to 9.
    steps: &'static [&'static str],
}

const EXAMPLES: [Example; 3] = [
    Example {
        name: "bike-hire",
        install: "npm install",
        command: "node_modules/.bin/cucumber-js",
        asking_for_results: "--format message:results",
        features: "features",
        file: "credit.feature",
        given_steps: 2,
        steps: &[
            "When I unlock a classic bike at Market",
            "And NUMBER minutes pass",
            "And I dock at Harbour",
            "Then Harbour has 4 bikes",
        ],
    },
    Example {
        name: "lending",
        install: "python3 -m venv .venv && .venv/bin/pip install -r requirements.txt",
        command: ".venv/bin/python -m behave --format null",
        asking_for_results: "--outfile /dev/null --format json --outfile results",
        features: "features",
        file: "renewing.feature",
        given_steps: 1,
        steps: &[
            "When I borrow \"Kim\"",
            "And NUMBER days pass",
            "And I renew \"Kim\"",
            "And I return \"Kim\"",
            "Then I owe 0",
        ],
    },
    Example {
        name: "car-park",
        install: "mvn --batch-mode test",
        command: "mvn --batch-mode test",
        asking_for_results: "-Dcucumber.plugin=message:results",
        features: "src/test/resources/features",
        file: "leaving.feature",
        given_steps: 1,
        steps: &[
            "When Van drives in",
            "And 2NUMBER minutes pass",
            "And Van pays",
            "And Van drives out",
            "Then the takings are 200",
        ],
    },
];

/// The seconds that each side takes over all the written scenarios, with its start.
struct Played {
    by_runner: f64,
    by_worker: f64,
}

pub fn all(root: &Path) {
    for example in &EXAMPLES {
        assert_eq!(
            example.given_steps + example.steps.len(),
            STEPS_IN_A_SCENARIO
        );
        let project = example.installed(root);
        let trial = example.trial(&project);
        let few = example.played(&project, RUNS);
        example.add_scenarios(&project);
        let many = example.played(&project, RUNS_OF_A_BATCH);

        println!(
            "{}: a trial takes {:.1} ms, and the team's command {:.2} s, {:.0}x as long",
            example.name,
            trial * 1000.0,
            few.by_runner,
            few.by_runner / trial
        );
        let steps = (ADDED_SCENARIOS * STEPS_IN_A_SCENARIO) as f64;
        println!(
            "  batched, the worker plays {:.0} steps a second, and the runner {:.0}",
            steps / (many.by_worker - few.by_worker),
            steps / (many.by_runner - few.by_runner)
        );
    }
}

/// `check` of each example with an empty `[explore]`, and without its own moves and facts.
pub fn learnt(root: &Path) {
    for example in &EXAMPLES {
        let project = example.installed(root);
        let settings = fs::read_to_string(project.join("rulebook.toml")).expect("it has settings");
        let mut lines: Vec<&str> = settings.lines().collect();
        lines.retain(|line| !line.starts_with("hints"));
        lines.extend(["tags = \"not @exploration\"", "[explore]"]);
        write(&project.join("rulebook.toml"), lines.join("\n"));

        once(&mut rulebook(&project, "approve --force"), 0);
        let cost = repeated(RUNS_OF_A_BATCH, || {
            once(&mut rulebook(&project, "check"), 0)
        });
        let records = fs::read_dir(project.join("rules/_images")).expect("it has records");
        let sizes = records
            .flatten()
            .filter_map(|record| record.metadata().ok());
        let bytes: u64 = sizes.map(|metadata| metadata.len()).sum();
        println!(
            "{}: check takes {:.1} s, explores {} moves, and its records have {} KB",
            example.name,
            cost.seconds,
            explored_moves(&project.join("rules")),
            bytes / 1000
        );
    }
}

impl Example {
    fn installed(&self, root: &Path) -> PathBuf {
        let project = root.join(self.name);
        _ = fs::remove_dir_all(&project);
        copy(&format!("examples/{}", self.name), &project);
        _ = fs::remove_dir_all(project.join("target"));
        once(&mut shell(&project, self.install), 0);
        project
    }

    fn scenario(&self, number: usize) -> String {
        let digit = (number % 9 + 1).to_string();
        let steps = self.steps.join("\n").replace("NUMBER", &digit);
        format!("Scenario: Number {number}\n{steps}\n")
    }

    /// The median seconds from sending the editor's text until its verdict, moves and facts are back.
    fn trial(&self, project: &Path) -> f64 {
        let mut serve = rulebook(project, "serve --port 0");
        serve.stderr(Stdio::null());
        let server = Server::start(serve);
        let token = server.token();
        server.ask_editor(&token, "open", self.file, "");

        let mut seconds = Vec::new();
        for number in 0..TRIALS {
            let start = Instant::now();
            let answer = server.ask_editor(&token, "try", self.file, &self.scenario(number));
            seconds.push(start.elapsed().as_secs_f64());
            assert!(answer.contains(r#""verdict":"passed""#), "{answer}");
        }
        median(seconds)
    }

    /// A worker plays each written scenario as one batch before it explores. So its time is what
    /// a build from results takes longer with the example's exploration than without.
    fn played(&self, project: &Path, runs: usize) -> Played {
        let with_results = format!("{} {}", self.command, self.asking_for_results);
        once(&mut shell(project, &with_results), 0);

        let by_runner = repeated(runs, || once(&mut shell(project, self.command), 0));
        let exploring = build(project, "--results results", runs);
        let plain = build(project, "--results results --tags not(@exploration)", runs);
        Played {
            by_runner: by_runner.seconds,
            by_worker: exploring - plain,
        }
    }

    /// In files of the size that people write, because a runner may be slow on one large file.
    fn add_scenarios(&self, project: &Path) {
        const SCENARIOS_IN_A_FILE: usize = 50;
        let features = project.join(self.features);
        let model = fs::read_to_string(features.join(self.file)).expect("the feature is there");
        let (head, _) = model.split_once("Scenario:").expect("it has a scenario");
        for file in 0..ADDED_SCENARIOS / SCENARIOS_IN_A_FILE {
            let mut text = head.replacen("Feature:", &format!("Feature: {file}"), 1);
            for number in 0..SCENARIOS_IN_A_FILE {
                text += &self.scenario(number);
            }
            write(&features.join(format!("added-{file}.feature")), text);
        }
    }
}

fn build(project: &Path, options: &str, runs: usize) -> f64 {
    let arguments = format!("build {options}");
    let cost = repeated(runs, || {
        _ = fs::remove_dir_all(project.join("target/rulebook"));
        once(&mut rulebook(project, &arguments), 0)
    });
    cost.seconds
}

fn shell(project: &Path, line: &str) -> Command {
    let mut command = Command::new("sh");
    command.current_dir(project).args(["-c", line]);
    command
}
