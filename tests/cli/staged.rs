//! Stages the run of a system that is no game. Comments in its feature files say what it did.
//!
//! Under a step, `# shows: FRAME` attaches a frame in its JSON form, and `# fails: MESSAGE` fails
//! the step. No page holds a comment, so editing one is a change of behaviour alone.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::project::Project;

const KEYWORDS: [&str; 5] = ["Given ", "When ", "Then ", "And ", "* "];

/// A path under `features/`, and the text of that file.
pub type File<'a> = (&'a str, &'a str);

/// What a reviewer is given.
pub struct Reviewed {
    /// The changes that `check` prints, without its verdict.
    pub terminal: String,
    pub summary: String,
    pub html: String,
}

impl Reviewed {
    /// Approves a run of the `old` files, and checks a run of the `new` ones.
    pub fn of(old: &[File], new: &[File]) -> Self {
        let project = Project::with(&[]);
        project.stage(old).run("approve").exits(0);
        Self::check(project.stage(new))
    }

    /// The same for one feature file.
    pub fn of_feature(old: &str, new: &str) -> Self {
        Self::of(&[("shop.feature", old)], &[("shop.feature", new)])
    }

    pub fn check(project: &Project) -> Self {
        let output = project.run("check").exits(1).text;
        let changes = output.lines().take_while(|line| !lists_a_page(line));
        Self {
            terminal: changes.collect::<Vec<_>>().join("\n").trim().into(),
            summary: project.read("target/rulebook/summary.md"),
            html: project.read("target/rulebook/review.html"),
        }
    }

    pub fn page_text(&self) -> String {
        text_of_page(&self.html)
    }

    /// The terminal, the summary and the page's text.
    pub fn accounts(&self) -> [String; 3] {
        [
            self.terminal.clone(),
            self.summary.clone(),
            self.page_text(),
        ]
    }
}

fn lists_a_page(line: &str) -> bool {
    line.contains("  docs/rules/") || line.contains("  docs\\rules\\")
}

/// A page's words, a block to a line. `[-this-]` is struck out, and `▸` opens a closed fold.
pub fn text_of_page(html: &str) -> String {
    let replacements = [
        (r"(?s)^.*?<main[^>]*>|</main>.*$|<svg.*?</svg>", ""),
        (r#"<span class="figures">(.*?)</span>"#, "$1"),
        ("<del>", "[-"),
        ("</del>", "-]"),
        ("<ins>", "{+"),
        ("</ins>", "+}"),
        (r"<details[^>]* open>\s*<summary>", "\n▾ "),
        (r"<details[^>]*>\s*<summary>", "\n▸ "),
        ("</t[dh]>", " | "),
        ("</(b|small)>|<small[^>]*>", " "),
        ("</span> |</(summary|h.|p|li|tr|div|figcaption|pre)>", "\n"),
        ("<(pre|table)[^>]*>", "\n"),
        ("<[^>]*>", ""),
        ("&quot;", "\""),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&amp;", "&"),
        (" +", " "),
        (r"\s*\n\s*", "\n"),
    ];
    let mut text = html.to_owned();
    for (pattern, replacement) in replacements {
        let pattern = regex::Regex::new(pattern).unwrap();
        text = pattern.replace_all(&text, replacement).into();
    }
    text.trim().into()
}

impl Project {
    /// Replaces the specs with these files, and writes the Cucumber JSON of their run.
    pub fn stage(&self, files: &[File]) -> &Self {
        if self.path("features").exists() {
            self.remove("features");
        }
        let mut features = Vec::new();
        for (name, text) in files {
            let uri = format!("features/{name}");
            self.write(&uri, text);
            if name.ends_with(".feature") {
                features
                    .push(json!({"uri": uri, "keyword": "Feature", "elements": scenarios(text)}));
            }
        }
        self.write("run.json", Value::from(features).to_string());
        self.write("rulebook.toml", "results = ['run.json']");
        self
    }
}

fn scenarios(feature: &str) -> Vec<Value> {
    let mut scenarios = Vec::new();
    for (text, line) in feature.lines().map(str::trim).zip(1..) {
        if let Some(name) = text.strip_prefix("Scenario: ") {
            scenarios.push(
                json!({"type": "scenario", "keyword": "Scenario", "name": name, "line": line, "steps": []}),
            );
        } else if let Some(scenario) = scenarios.last_mut() {
            add_line(scenario["steps"].as_array_mut().unwrap(), text, line);
        }
    }
    scenarios
}

fn add_line(steps: &mut Vec<Value>, text: &str, line: usize) {
    if let Some(keyword) = KEYWORDS.into_iter().find(|word| text.starts_with(word)) {
        steps.push(json!({
            "keyword": keyword,
            "name": text[keyword.len()..],
            "line": line,
            "result": {"status": "passed"},
            "embeddings": [],
        }));
    } else if let Some(message) = text.strip_prefix("# fails: ") {
        steps.last_mut().unwrap()["result"] = json!({"status": "failed", "error_message": message});
    } else if let Some(frame) = text.strip_prefix("# shows: ") {
        let mut frame: Value = serde_json::from_str(frame).expect(frame);
        frame["version"] = json!(1);
        let embeddings = steps.last_mut().unwrap()["embeddings"].as_array_mut();
        embeddings.unwrap().push(json!({
            "mime_type": "application/vnd.rulebook.frame+json",
            "data": BASE64_STANDARD.encode(frame.to_string()),
        }));
    }
}
