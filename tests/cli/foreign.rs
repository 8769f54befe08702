//! Builds the stream that another runner would write, for features whose scenarios have one step each.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::project::Project;

#[derive(Clone, Debug)]
pub struct Case {
    pub title: String,
    pub tag: &'static str,
    pub step: String,
    /// `None` if the runner left it out.
    pub result: Option<Value>,
    pub attachments: Vec<Value>,
}

pub fn passed(title: &str) -> Case {
    let result = Some(json!({"status": "PASSED"}));
    Case {
        title: title.into(),
        tag: "@any",
        step: format!("{title} works"),
        result,
        attachments: Vec::new(),
    }
}

impl Case {
    pub fn left_out(self) -> Self {
        Self {
            result: None,
            ..self
        }
    }

    pub fn ended(self, result: Value) -> Self {
        Self {
            result: Some(result),
            ..self
        }
    }

    pub fn tagged(self, tag: &'static str) -> Self {
        Self { tag, ..self }
    }

    pub fn attaching(mut self, media_type: &str, body: impl AsRef<[u8]>) -> Self {
        self.attachments
            .push(json!({"mediaType": media_type, "contentEncoding": "BASE64", "body": BASE64_STANDARD.encode(body)}));
        self
    }

    /// Gives the last attachment a file name.
    pub fn called(mut self, name: &str) -> Self {
        self.attachments.last_mut().unwrap()["fileName"] = json!(name);
        self
    }

    pub fn showing(self, mut frame: Value) -> Self {
        frame["version"] = json!(1);
        self.attaching("application/vnd.rulebook.frame+json", frame.to_string())
    }
}

pub fn failed(title: &str) -> Case {
    passed(title).ended(json!({"status": "FAILED", "message": "It broke."}))
}

/// The messages with some text replaced in all of them.
pub fn edited(messages: &[Value], from: &str, to: &str) -> Vec<Value> {
    messages
        .iter()
        .map(|message| serde_json::from_str(&message.to_string().replace(from, to)).unwrap())
        .collect()
}

pub fn source(cases: &[Case]) -> String {
    let scenario = |case: &Case| {
        format!(
            "{}\nScenario: {}\nThen {}\n",
            case.tag, case.title, case.step
        )
    };
    format!(
        "Feature: Shop\n{}",
        cases.iter().map(scenario).collect::<String>()
    )
}

/// Each file is named by its path under `features/`, without the extension.
pub fn messages(files: &[(&str, &[Case])]) -> Vec<Value> {
    let (mut run, mut success) = (Vec::new(), true);
    for (name, cases) in files {
        let (uri, mut children) = (format!("features/{name}.feature"), Vec::new());
        run.push(json!({"source": {"uri": uri, "data": source(cases)}}));
        for (index, case) in cases.iter().enumerate() {
            let (id, at) = (
                |kind: &str| format!("{kind}-{name}-{index}"),
                |line: usize| json!({"line": 3 * index + line}),
            );
            let tags = json!([{"name": case.tag, "location": at(2)}]);
            let step =
                json!({"id": id("step"), "keyword": "Then ", "text": case.step, "location": at(4)});
            children.push(json!({"scenario": {"id": id("scenario"), "keyword": "Scenario", "name": case.title, "tags": tags, "steps": [step], "location": at(3)}}));
            let step =
                json!({"id": id("pickle-step"), "astNodeIds": [id("step")], "text": case.step});
            run.push(json!({"pickle": {"id": id("pickle"), "uri": uri, "tags": tags, "astNodeIds": [id("scenario")], "steps": [step]}}));
            let Some(result) = &case.result else { continue };
            success &= result["status"] != "FAILED";
            run.push(json!({"testCase": {"id": id("case"), "pickleId": id("pickle"), "testSteps": [{"id": id("test"), "pickleStepId": id("pickle-step")}]}}));
            run.push(json!({"testCaseStarted": {"id": id("try"), "testCaseId": id("case")}}));
            for mut attachment in case.attachments.clone() {
                (attachment["testCaseStartedId"], attachment["testStepId"]) =
                    (json!(id("try")), json!(id("test")));
                run.push(json!({"attachment": attachment}));
            }
            run.push(json!({"testStepFinished": {"testCaseStartedId": id("try"), "testStepId": id("test"), "testStepResult": result}}));
            run.push(json!({"testCaseFinished": {"testCaseStartedId": id("try"), "willBeRetried": false}}));
        }
        let feature = json!({"keyword": "Feature", "name": "Shop", "language": "en", "children": children, "location": {"line": 1}});
        run.push(json!({"gherkinDocument": {"uri": uri, "feature": feature}}));
    }
    run.push(json!({"testRunFinished": {"success": success}}));
    run
}

impl Project {
    pub fn write_messages(&self, path: &str, messages: &[Value]) {
        self.write(
            path,
            messages
                .iter()
                .map(|message| format!("{message}\n"))
                .collect::<String>(),
        );
    }

    /// Writes `run.ndjson` and the specs that it ran, and has the settings name it.
    pub fn has_run(&self, files: &[(&str, &[Case])]) -> &Self {
        for (name, cases) in files {
            self.write(&format!("features/{name}.feature"), source(cases));
        }
        self.write_messages("run.ndjson", &messages(files));
        self.write("rulebook.toml", "results = ['run.ndjson']");
        self
    }
}
