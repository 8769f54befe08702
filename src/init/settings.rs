//! Writes `rulebook.toml`, and reads the one that a project already has.

use std::{
    env, fs,
    path::{Component, Path, PathBuf},
};

use super::{
    Refusal, Result,
    scope::Scope,
    suite::{Results, Suite},
};
use crate::decode;

pub const FILE: &str = "rulebook.toml";

pub const USUAL_RUNS: &str = ".rulebook/runs.jsonl";

const EVERYTHING: &str = r#"
# Every scenario must have a result. If your runner leaves some out, say which, as in tags = "not @wip".
# To check only some, add --whole=false to --tags or --name.
whole = true
"#;

const TAGGED: &str = r#"
# Each of those must have a result. To check only some, add --whole=false to --tags or --name.
whole = true
"#;

const UNKNOWN: &str = r#"
# Your runner may leave some scenarios out. Say which, as in tags = "not @wip", and set this to true,
# so that any other scenario with no result fails the gate.
whole = false
"#;

const SCRUB_TABLE: &str = r#"
[scrub]
kinds = ["uuid", "timestamp"]
"#;

const ALWAYS: &str = r#"
# A scenario with this tag holds only Thens, and they are checked after every explored move.
always = "@always"
"#;

const EXPLORE_TABLE: &str = r#"
# With this table, `check` also plays your steps in new orders and with new values, thousands of
# times. Steps act on real systems, so see what that would play first: rulebook explore --list
# [explore]
"#;

/// The whole text of a new settings file: first its keys, and then its tables.
pub fn text(suite: &Suite) -> String {
    let mut keys = Vec::new();
    match &suite.features[..] {
        [] => {}
        [folder] => keys.push(format!("features = {}", quoted(folder))),
        several => keys.push(format!("features = {}", list(several))),
    }
    keys.extend(launch_lines(suite));

    let mut text = keys.join("\n") + "\n";
    text += &scope_keys(&suite.scope);
    text += &format!("\n# A log of past runs, for the Trends page.\nruns = \"{USUAL_RUNS}\"\n");
    if suite.has_live_steps() {
        text += ALWAYS;
    }
    text += SCRUB_TABLE;
    if suite.has_live_steps() {
        text += EXPLORE_TABLE;
    }
    text.trim_start().into()
}

/// The keys that say how the suite is run.
pub fn launch_lines(suite: &Suite) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(runner) = suite.runner {
        lines.push(format!("runner = {}", quoted(runner)));
    }
    if !suite.command.is_empty() && !suite.is_usual_command {
        lines.push(format!("command = {}", quoted(&suite.command)));
    }
    if !suite.results.is_empty() {
        let results: Vec<String> = suite.results.iter().map(Results::as_written).collect();
        lines.push(format!("results = {}", list(&results)));
    }
    lines
}

fn scope_keys(scope: &Scope) -> String {
    match scope {
        Scope::Everything => EVERYTHING.into(),
        Scope::Tagged(tags) => {
            let tags = quoted(tags);
            format!("\n# The scenarios that your runner plays.\ntags = {tags}{TAGGED}")
        }
        Scope::Unknown => UNKNOWN.into(),
    }
}

/// A string of JSON is also one of TOML, and of YAML.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn list(items: &[String]) -> String {
    let items: Vec<String> = items.iter().map(|item| quoted(item)).collect();
    format!("[{}]", items.join(", "))
}

/// The settings that were here before `init`.
#[derive(Default)]
pub struct Existing {
    pub is_there: bool,
    keys: toml::Table,
}

impl Existing {
    pub fn read() -> Result<Self> {
        if fs::symlink_metadata(FILE).is_err() {
            return Ok(Self::default());
        }
        let bytes = fs::read(FILE).map_err(|error| Refusal {
            cause: format!("{FILE}: cannot read: {error}"),
            help: "Check the file and its permissions.".into(),
        })?;
        let text = decode::saved_file(&bytes).text;
        let keys = text.parse().map_err(|error| unreadable(&text, &error))?;
        Ok(Self {
            is_there: true,
            keys,
        })
    }

    pub fn starts_the_suite(&self) -> bool {
        self.keys.contains_key("runner") || self.keys.contains_key("command")
    }

    pub fn names_a_suite(&self) -> bool {
        self.starts_the_suite() || self.keys.contains_key("results")
    }

    /// There is at least one.
    pub fn features(&self) -> Vec<String> {
        let mut paths = Vec::new();
        if let Some(toml::Value::Array(values)) = self.keys.get("features") {
            paths.extend(values.iter().filter_map(toml::Value::as_str).map(tidied));
        }
        if paths.is_empty() {
            paths.push(self.path_or("features", "features"));
        }
        paths
    }

    pub fn approved(&self) -> String {
        self.path_or("approved", "docs/rules")
    }

    pub fn out(&self) -> String {
        self.path_or("out", "target/rulebook")
    }

    pub fn runs(&self) -> String {
        self.path_or("runs", USUAL_RUNS)
    }

    pub fn has_runs(&self) -> bool {
        self.keys.contains_key("runs")
    }

    fn path_or(&self, key: &str, default: &str) -> String {
        let written = self.keys.get(key).and_then(toml::Value::as_str);
        tidied(written.unwrap_or(default))
    }
}

fn unreadable(text: &str, error: &toml::de::Error) -> Refusal {
    let offset = error.span().map_or(0, |span| span.start);
    let before = &text[..text.floor_char_boundary(offset)];
    let line = before.matches('\n').count() + 1;
    Refusal {
        cause: format!(
            "{FILE}:{line}: this line cannot be read: {}",
            error.message()
        ),
        help: "Correct it, and run `rulebook init` again.".into(),
    }
}

/// The shortest spelling of a path from the current folder, with `/`.
pub fn tidied(written: &str) -> String {
    let here = env::current_dir().unwrap_or_default();
    let written = Path::new(written);
    let mut path = PathBuf::new();
    for component in written.strip_prefix(here).unwrap_or(written).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
            other => path.push(other),
        }
    }
    if path.as_os_str().is_empty() {
        return ".".into();
    }
    path.to_string_lossy().replace('\\', "/")
}
