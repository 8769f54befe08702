//! One line of the log, which is one run. `docs/trends.md` describes the format.
//!
//! A line needs no other, so damage costs one run. What it has for each scenario is packed into
//! three strings, which are read many times faster than lists would be.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::keys::KEY_LENGTH;
use crate::model::{Scenario, Status};

const FORMAT: &str = "rulebook-runs";
const VERSION: u64 = 1;

/// Every line starts with this, and then its version.
const OPENING: &[u8] = br#"{"format":"rulebook-runs""#;
const BEFORE_VERSION: &[u8] = br#","version":"#;

#[derive(Serialize, Deserialize)]
pub struct Line<'a> {
    format: Cow<'a, str>,
    version: u64,
    pub run: Heading,
    /// The key of each scenario, with nothing between them.
    #[serde(borrow)]
    pub scenarios: Cow<'a, str>,
    /// The letter of each scenario's [`Mark`].
    #[serde(borrow)]
    results: Cow<'a, str>,
    /// The milliseconds that each scenario took, with spaces between them.
    #[serde(borrow)]
    times: Cow<'a, str>,
}

/// What the log says of a run as a whole.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Heading {
    /// The hash of its results.
    pub id: String,
    /// When it was made, in milliseconds since 1970.
    pub time: u64,
    /// It is empty outside a git repository.
    #[serde(default)]
    pub commit: String,
    /// The hash of what was edited and not committed. It is empty if nothing was.
    #[serde(default)]
    pub edits: String,
    /// The hash of all the scenarios' steps.
    #[serde(default)]
    pub specs: String,
    /// How long the scenarios took, one after another.
    pub milliseconds: u64,
    #[serde(default)]
    pub about: Vec<(String, String)>,
}

/// How a scenario ended in one run.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub enum Mark {
    Passed = b'p',
    PassedOnRetry = b'r',
    Failed = b'f',
    Pending = b'n',
    Skipped = b's',
    /// The run has no result for it.
    Absent = b'-',
}

/// What a line of the file turns out to be.
pub enum Parsed<'a> {
    Run(Box<Line<'a>>),
    /// A later release wrote it.
    Newer,
    /// This release wrote it, and it has been cut off or changed.
    Damaged,
    Blank,
    /// Nothing shows that Rulebook wrote it.
    Unknown,
}

#[derive(Deserialize)]
struct Opening {
    format: String,
    version: u64,
}

impl Mark {
    pub fn of(scenario: &Scenario, status: Status, retries: usize) -> Self {
        match status {
            Status::Passed if retries > 0 => Self::PassedOnRetry,
            Status::Passed => Self::Passed,
            Status::Skipped => Self::Skipped,
            Status::Pending => Self::Pending,
            Status::NotRun if scenario.is_pending() => Self::Pending,
            Status::NotRun => Self::Absent,
            _ => Self::Failed,
        }
    }

    pub fn passes(self) -> bool {
        matches!(self, Self::Passed | Self::PassedOnRetry)
    }

    fn from_letter(letter: u8) -> Self {
        match letter {
            b'p' => Self::Passed,
            b'r' => Self::PassedOnRetry,
            b'f' => Self::Failed,
            b'n' => Self::Pending,
            b's' => Self::Skipped,
            _ => Self::Absent,
        }
    }
}

impl<'a> Line<'a> {
    pub fn new(run: Heading, scenarios: &'a str, marks: &[Mark], times: &[u32]) -> Self {
        let times: Vec<String> = times.iter().map(u32::to_string).collect();
        Self {
            format: FORMAT.into(),
            version: VERSION,
            run,
            scenarios: scenarios.into(),
            results: marks.iter().map(|&mark| char::from(mark as u8)).collect(),
            times: times.join(" ").into(),
        }
    }

    /// It ends with a line feed.
    pub fn to_text(&self) -> String {
        serde_json::to_string(self).expect("a line holds only text and numbers") + "\n"
    }

    pub fn marks(&self) -> Vec<Mark> {
        self.results.bytes().map(Mark::from_letter).collect()
    }

    /// They are read only for the last few runs. If they are damaged, there are none.
    pub fn times(&self) -> Vec<u32> {
        let numbers = self.times.split(' ').map(str::parse);
        match numbers.collect::<Result<Vec<u32>, _>>() {
            Ok(times) if times.len() == self.results.len() => times,
            _ => Vec::new(),
        }
    }

    fn is_sound(&self) -> bool {
        let has_odd_letter = crate::text::has_byte(&self.results, |letter| {
            !matches!(letter, b'p' | b'r' | b'f' | b'n' | b's' | b'-')
        });
        self.format == FORMAT
            && self.version == VERSION
            && self.scenarios.len() == self.results.len() * KEY_LENGTH
            && !has_odd_letter
    }
}

pub fn parse(bytes: &[u8]) -> Parsed<'_> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    if let Ok(line) = serde_json::from_slice::<Line>(bytes)
        && line.is_sound()
    {
        return Parsed::Run(Box::new(line));
    }
    match version_of(bytes) {
        Some(version) if version > VERSION => Parsed::Newer,
        Some(_) => Parsed::Damaged,
        None if bytes.trim_ascii().is_empty() => Parsed::Blank,
        None if is_left_by_a_crash(bytes.trim_ascii()) => Parsed::Damaged,
        None => Parsed::Unknown,
    }
}

/// A crash can cut a line off in its first word, or leave zeros in its place. A lone `{` may well
/// begin somebody's JSON.
fn is_left_by_a_crash(bytes: &[u8]) -> bool {
    let is_cut_off = bytes.len() > 1 && OPENING.starts_with(bytes);
    is_cut_off || bytes.iter().all(|&byte| byte == 0)
}

/// The version of a line of ours, even if it is no longer JSON. It is 0 if that is lost too.
fn version_of(bytes: &[u8]) -> Option<u64> {
    if let Ok(opening) = serde_json::from_slice::<Opening>(bytes) {
        return (opening.format == FORMAT).then_some(opening.version);
    }
    let rest = bytes.strip_prefix(OPENING)?;
    let rest = rest.strip_prefix(BEFORE_VERSION).unwrap_or_default();
    let mut version: u64 = 0;
    for digit in rest.iter().take_while(|byte| byte.is_ascii_digit()) {
        version = version.saturating_mul(10);
        version = version.saturating_add(u64::from(digit - b'0'));
    }
    Some(version)
}
