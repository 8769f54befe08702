//! A server that a test starts, and requests to it.

use std::{
    process::Command,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::process::Running;

pub struct Serving {
    pub running: Running,
    /// Such as `http://127.0.0.1:4000`.
    pub origin: String,
    agent: ureq::Agent,
}

impl Serving {
    pub fn start(serve: &mut Command) -> Self {
        let mut running = Running::start(serve.args(["--port", "0"]));
        running.wait_until_it_says("Press Ctrl-C");
        let origin = regex::Regex::new(r"http://127.0.0.1:\d+")
            .unwrap()
            .find(&running.text())
            .unwrap()
            .as_str()
            .into();
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false);
        Self {
            running,
            origin,
            agent: config
                .timeout_global(Some(Duration::from_secs(120)))
                .build()
                .into(),
        }
    }

    pub fn page(&self, path: &str) -> String {
        self.agent
            .get(format!("{}/{path}", self.origin))
            .call()
            .unwrap()
            .body_mut()
            .read_to_string()
            .unwrap()
    }

    #[track_caller]
    pub fn wait_until_it_shows(&self, path: &str, words: &str) {
        let start = Instant::now();
        while !self.page(path).contains(words) {
            assert!(
                start.elapsed().as_secs() < 120,
                "{path} never shows {words:?}:\n{}",
                self.running.text()
            );
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Empty if the pages have no editor.
    pub fn token(&self) -> String {
        self.page("")
            .split_once("data-token=\"")
            .map_or("", |(_, rest)| &rest[..32])
            .into()
    }

    /// The status and the body of the editor's answer.
    pub fn post(&self, action: &str, headers: &[(&str, &str)], body: &str) -> (u16, String) {
        let request = self
            .agent
            .post(format!("{}/_rulebook/editor/{action}", self.origin));
        let request = headers.iter().fold(request, |request, (name, value)| {
            request.header(*name, *value)
        });
        let mut response = request.send(body).unwrap();
        (
            response.status().as_u16(),
            response.body_mut().read_to_string().unwrap(),
        )
    }

    /// Asks as the editor does. The error has the words of a refusal.
    pub fn ask(&self, action: &str, request: &Value) -> Result<Value, String> {
        let headers = [
            ("origin", &*self.origin),
            ("x-rulebook-token", &self.token()),
        ];
        match self.post(action, &headers, &request.to_string()) {
            (200, answer) => Ok(serde_json::from_str(&answer).unwrap()),
            (_, words) => Err(words),
        }
    }

    /// Opens a scenario of a file, or none, and gives the request that would try or save `text` there.
    pub fn editing(&self, file: &str, scenario: &str, text: &str) -> Value {
        let opened = self
            .ask("open", &json!({ "file": file, "scenario": scenario }))
            .unwrap();
        json!({ "file": file, "scenario": scenario, "text": text, "version": opened["version"], "rule": opened["rule"] })
    }
}
