//! Tells the formats of results apart by their content, and refuses the others by name.

use std::{
    fs::File,
    io::{BufRead, Cursor, Read},
    path::Path,
};

use encoding_rs::{Encoding, UTF_8};
use serde::de::DeserializeOwned;

use crate::problem::{AtPath, Problem, Result};

pub const DAMAGED: &str = "The file is cut short or damaged. Run the suite again.";

pub enum Format {
    Messages,
    Json,
}

/// How each runner is asked for a format that we read, with the words that show it wrote some other file.
const RUNNERS: [(&[&str], &str); 8] = [
    (
        &[r#"name="pytest""#],
        "With pytest-bdd, add --cucumberjson=FILE.",
    ),
    (
        &["cucumber-js"],
        "With cucumber-js, add --format message:FILE.",
    ),
    (
        &["karate", "Karate"],
        "With Karate, call outputCucumberJson(true), and name the .json files in karate-reports.",
    ),
    (
        &["Reqnroll", "SpecFlow", "<TestRun "],
        "With Reqnroll, turn on the message formatter in reqnroll.json.",
    ),
    (
        &["surefire", "io.cucumber", r#"name="Cucumber""#],
        "With Cucumber-JVM, add the plugin message:FILE.",
    ),
    (&["@scenario.begin"], "With behave, add -f json -o FILE."),
    (&["godog"], "With godog, add --format cucumber:FILE."),
    (
        &[],
        "With Ruby's Cucumber, add --format message --out FILE.",
    ),
];

/// The file's format, and its bytes after any byte-order mark.
pub fn open(path: &Path) -> Result<(Format, impl BufRead + Send + use<>)> {
    let (mut file, mut start) = (File::open(path).at_path(path, "read")?, Vec::new());
    file.by_ref()
        .take(16 << 10)
        .read_to_end(&mut start)
        .at_path(path, "read")?;
    let refusal =
        |cause: &str, help: &str| Err(Problem::new(cause, help).at(path.display(), 1).into());
    match Encoding::for_bom(&start) {
        Some((encoding, length)) if encoding == UTF_8 => _ = start.drain(..length),
        Some(_) => {
            let help = "Have the runner write the file itself, not through a shell's >.";
            return refusal("this file is UTF-16, and results are UTF-8", help);
        }
        None => {}
    }
    let text = String::from_utf8_lossy(start.trim_ascii_start());
    let other = match text.chars().next() {
        None => {
            let help = "The run was cut short. cucumber-js also leaves it so when a BeforeAll or AfterAll hook fails.\n\
                See the runner's own output, and run the suite again.";
            return refusal("this file is empty", help);
        }
        Some('<') if text.contains("<testsuite") => Some("JUnit XML, which holds no steps"),
        Some('<') => Some("XML or HTML"),
        Some('{') if text.contains(r#""scenarioResults""#) => Some("Karate's own JSON"),
        Some(_) => None,
    };
    if let Some(other) = other {
        let known = RUNNERS
            .iter()
            .find(|(signs, _)| signs.iter().any(|sign| text.contains(sign)));
        let help = known.map_or_else(
            || RUNNERS.map(|(_, advice)| advice).join("\n"),
            |(_, advice)| (*advice).into(),
        );
        return refusal(
            &format!("this is {other}. Rulebook reads Cucumber Messages and Cucumber JSON"),
            &help,
        );
    }
    let format = if text.starts_with('[') {
        Format::Json
    } else {
        Format::Messages
    };
    Ok((
        format,
        std::io::BufReader::with_capacity(1 << 16, Cursor::new(start).chain(file)),
    ))
}

/// Checking the whole as UTF-8 is much quicker than checking each string in it.
pub fn parse_json<T: DeserializeOwned>(json: &[u8]) -> serde_json::Result<T> {
    match str::from_utf8(json) {
        Ok(text) => serde_json::from_str(text),
        Err(_) => serde_json::from_slice(json),
    }
}
