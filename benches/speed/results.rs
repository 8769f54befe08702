//! Writes results in the shapes that cucumber-js gives them, which would take it minutes at these sizes.
//!
//! They are streamed, because a child's peak memory is counted from this process's own.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    ops::Range,
    path::Path,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::suites::{self, Shape};

const STEPS: Range<usize> = 0..8;
/// The step that attaches some JSON.
const ATTACHING_STEP: usize = 6;

/// A run of the project that `suites::project` writes.
pub struct Run {
    pub shape: Shape,
    pub size: usize,
    /// This is in every attachment, so another text changes every scenario.
    pub holder: &'static str,
}

struct Scenario {
    number: usize,
    line: usize,
    uri: String,
    /// The keyword and the text of each step.
    steps: Vec<(String, String)>,
}

impl Run {
    fn scenarios_in_a_file(&self) -> usize {
        match self.shape {
            Shape::OneFile => self.size,
            _ => suites::SCENARIOS_IN_A_FILE,
        }
    }

    fn files(&self) -> Range<usize> {
        0..self.size / self.scenarios_in_a_file()
    }

    fn scenarios_of(&self, file: usize) -> impl Iterator<Item = Scenario> {
        let count = self.scenarios_in_a_file();
        (0..count).map(move |position| Scenario::new(file, position, file * count + position))
    }

    fn scenarios(&self) -> impl Iterator<Item = Scenario> {
        self.files().flat_map(|file| self.scenarios_of(file))
    }

    pub fn write_json(&self, path: &Path) {
        let mut out = create(path);
        for file in self.files() {
            write!(out, "{}", separator(file)).expect("it is written");
            self.write_feature(&mut out, file, self.scenarios_of(file));
        }
        writeln!(out, "]").expect("it is written");
    }

    /// Gives each scenario a file of Cucumber JSON in `folder`.
    pub fn write_json_apart(&self, folder: &Path) {
        fs::create_dir_all(folder).expect("the folder is made");
        for file in self.files() {
            for scenario in self.scenarios_of(file) {
                let mut out = create(&folder.join(format!("{}.json", scenario.number)));
                write!(out, "[").expect("it is written");
                self.write_feature(&mut out, file, [scenario].into_iter());
                writeln!(out, "]").expect("it is written");
            }
        }
    }

    fn write_feature(
        &self,
        out: &mut impl Write,
        file: usize,
        scenarios: impl Iterator<Item = Scenario>,
    ) {
        let uri = uri(file);
        let head = format!(r#""uri":"{uri}","keyword":"Feature","name":"File {file}","line":1"#);
        write!(out, r#"{{{head},"elements":"#).expect("it is written");
        for (position, scenario) in scenarios.enumerate() {
            let element = scenario.element(self.holder);
            write!(out, "{}{element}", separator(position)).expect("it is written");
        }
        writeln!(out, "]}}").expect("it is written");
    }

    pub fn write_messages(&self, project: &Path, path: &Path) {
        let mut out = create(path);
        let mut send = |message: Value| writeln!(out, "{message}").expect("it is written");
        send(json!({ "meta": { "implementation": { "name": "cucumber-js" } } }));
        for file in self.files() {
            let uri = uri(file);
            let text = fs::read_to_string(project.join(&uri)).expect("the feature is there");
            send(json!({ "source": { "uri": uri, "data": text } }));

            let children: Vec<Value> = self.scenarios_of(file).map(|it| it.node()).collect();
            let feature = json!({
                "keyword": "Feature", "name": format!("File {file}"), "language": "en",
                "location": { "line": 1 }, "children": children,
            });
            send(json!({ "gherkinDocument": { "uri": uri, "feature": feature } }));
            for scenario in self.scenarios_of(file) {
                send(scenario.pickle());
            }
        }

        send(json!({ "testRunStarted": {} }));
        for scenario in self.scenarios() {
            send(scenario.test_case());
        }
        for scenario in self.scenarios() {
            scenario
                .attempt(self.holder)
                .into_iter()
                .for_each(&mut send);
        }
        send(json!({ "testRunFinished": { "success": true } }));
    }
}

fn create(path: &Path) -> BufWriter<File> {
    BufWriter::new(File::create(path).expect("the file is made"))
}

fn uri(file: usize) -> String {
    format!("features/{file:05}.feature")
}

/// What goes before the item at this position of a JSON array.
fn separator(position: usize) -> char {
    if position == 0 { '[' } else { ',' }
}

impl Scenario {
    /// `position` counts within its file, and `number` within the suite.
    fn new(file: usize, position: usize, number: usize) -> Self {
        let mut steps = Vec::new();
        for line in suites::steps(suites::values(number)).lines() {
            let (keyword, text) = line.trim().split_once(' ').expect("it has a keyword");
            steps.push((format!("{keyword} "), text.to_owned()));
        }
        Self {
            number,
            line: 3 + position * (STEPS.end + 2),
            uri: uri(file),
            steps,
        }
    }

    fn name(&self) -> String {
        format!("Two turns, number {}", self.number)
    }

    /// A UUID for one of its messages, or for a step of one.
    fn id(&self, kind: &str, step: Option<usize>) -> String {
        let key = format!("{kind} {} {step:?}", self.number);
        uuid::Uuid::from_u128(xxhash_rust::xxh3::xxh3_128(key.as_bytes())).to_string()
    }

    fn reply(&self, holder: &str) -> String {
        let reply = json!({
            "id": self.id("reply", None), "at": "2026-03-01T09:30:00.000Z", "player": "Chet",
            "place": self.number % 12, "coins": [1, 2, 3], "box": { "holds": holder },
        });
        reply.to_string()
    }

    fn element(&self, holder: &str) -> Value {
        let mut steps = Vec::new();
        for (step, (keyword, text)) in self.steps.iter().enumerate() {
            steps.push(json!({
                "keyword": keyword, "name": text, "line": self.line + 1 + step, "arguments": [],
                "result": { "status": "passed", "duration": 25_000_000 },
            }));
        }
        let data = BASE64_STANDARD.encode(self.reply(holder));
        steps[ATTACHING_STEP]["embeddings"] =
            json!([{ "mime_type": "application/json", "data": data }]);
        json!({
            "type": "scenario", "keyword": "Scenario", "name": self.name(), "line": self.line,
            "id": format!("file;two-turns,-number-{}", self.number), "steps": steps,
        })
    }

    fn node(&self) -> Value {
        let mut steps = Vec::new();
        for (step, (keyword, text)) in self.steps.iter().enumerate() {
            steps.push(json!({
                "id": self.id("node", Some(step)), "keyword": keyword, "text": text,
                "location": { "line": self.line + 1 + step },
            }));
        }
        json!({ "scenario": {
            "id": self.id("node", None), "keyword": "Scenario", "name": self.name(),
            "location": { "line": self.line }, "steps": steps,
        } })
    }

    fn pickle(&self) -> Value {
        let mut steps = Vec::new();
        for (step, (_, text)) in self.steps.iter().enumerate() {
            steps.push(json!({
                "id": self.id("pickle", Some(step)), "text": text,
                "astNodeIds": [self.id("node", Some(step))],
            }));
        }
        json!({ "pickle": {
            "id": self.id("pickle", None), "uri": self.uri, "steps": steps,
            "astNodeIds": [self.id("node", None)],
        } })
    }

    fn test_case(&self) -> Value {
        let mut steps = Vec::new();
        for step in STEPS.map(Some) {
            steps.push(
                json!({ "id": self.id("case", step), "pickleStepId": self.id("pickle", step) }),
            );
        }
        json!({ "testCase": {
            "id": self.id("case", None), "pickleId": self.id("pickle", None), "testSteps": steps,
        } })
    }

    fn attempt(&self, holder: &str) -> Vec<Value> {
        let id = self.id("attempt", None);
        let started = json!({ "id": id, "testCaseId": self.id("case", None) });
        let mut messages = vec![json!({ "testCaseStarted": started })];
        for step in STEPS {
            let step_id = self.id("case", Some(step));
            if step == ATTACHING_STEP {
                messages.push(json!({ "attachment": {
                    "testCaseStartedId": id, "testStepId": step_id,
                    "mediaType": "application/json", "body": self.reply(holder),
                } }));
            }
            messages.push(json!({ "testStepFinished": {
                "testCaseStartedId": id, "testStepId": step_id,
                "testStepResult": { "status": "PASSED", "duration": { "nanos": 25_000_000 } },
            } }));
        }
        messages.push(json!({ "testCaseFinished": { "testCaseStartedId": id } }));
        messages
    }
}
