//! Writes what GitHub Actions reads: annotations, and the job's summary.

use std::{
    env, fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::{
    approval::{Change, Group, Kind, Review},
    model::Suite,
    problem::{AtPath, Problem, Result},
    text,
};

/// GitHub shows this many annotations of each level for a step, and takes this much summary.
const MOST_ANNOTATIONS: usize = 10;
const SUMMARY_BYTES: u64 = 1 << 20;

const MOST_CHARACTERS: usize = 2000;
const MOST_FINDINGS: usize = 5;

pub fn is_active() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// The runner obeys a line that starts with `::` or holds `##[`, whoever wrote it.
pub fn without_commands(text: &str) -> String {
    let may_hold_a_command = text.contains("::") || text.contains("##[");
    if !may_hold_a_command || !is_active() {
        return text.into();
    }
    let lines: Vec<String> = text.split('\n').map(line_without_commands).collect();
    lines.join("\n")
}

fn line_without_commands(line: &str) -> String {
    let line = line.replace("##[", "## [");
    if line.trim_start().starts_with("::") {
        return line.replacen("::", ": :", 1);
    }
    line
}

#[derive(Clone, Copy)]
pub enum Level {
    Error,
    Notice,
}

pub fn annotate(level: Level, problems: &[Problem]) {
    if !is_active() {
        return;
    }
    let level = match level {
        Level::Error => "error",
        Level::Notice => "notice",
    };
    for problem in problems.iter().take(MOST_ANNOTATIONS) {
        let place = place_of(problem);
        let message = escaped(&format!("{}\n{}", problem.cause, problem.help));
        _ = writeln!(
            io::stdout().lock(),
            "::{level} {place}title=Rulebook::{message}"
        );
    }
}

/// The properties that put an annotation at a line, each with its comma.
fn place_of(problem: &Problem) -> String {
    if problem.file.is_empty() {
        return String::new();
    }
    let file = escaped(&in_workspace(Path::new(&problem.file)));
    // In a property, these two would end the value.
    let file = file.replace(':', "%3A").replace(',', "%2C");
    format!("file={file},line={},", problem.line.max(1))
}

/// GitHub takes paths from the root of the checkout.
fn in_workspace(file: &Path) -> String {
    let workspace = match env::var_os("GITHUB_WORKSPACE") {
        Some(folder) => PathBuf::from(folder),
        None => env::current_dir().unwrap_or_default(),
    };
    let absolute = std::path::absolute(file).unwrap_or_default();
    let relative = absolute.strip_prefix(&workspace).unwrap_or(file);
    relative.to_string_lossy().replace('\\', "/")
}

fn escaped(text: &str) -> String {
    let short = text::shortened(text.trim_end(), MOST_CHARACTERS);
    let visible = text::visible(&short);
    visible.replace('%', "%25").replace('\n', "%0A")
}

pub fn append_summary(markdown: &str) -> Result {
    let path = PathBuf::from(env::var_os("GITHUB_STEP_SUMMARY").unwrap_or_default());
    if path.as_os_str().is_empty() {
        return Ok(());
    }
    let mut file = fs::File::options()
        .create(true)
        .append(true)
        .open(&path)
        .at_path(&path, "write")?;
    let used = file.metadata().at_path(&path, "read")?.len();

    // GitHub drops the whole summary if it is too long.
    let stand_in = "Rulebook's summary does not fit here. See summary.md.";
    for text in [markdown, stand_in] {
        let addition = format!("\n{text}\n");
        if used + addition.len() as u64 <= SUMMARY_BYTES {
            return file.write_all(addition.as_bytes()).at_path(&path, "write");
        }
    }
    Ok(())
}

/// The changes that most deserve an annotation. Every group has one before any has a second.
pub fn changes(review: &Review, suite: &Suite, approved: &Path) -> Vec<Problem> {
    let mut changes: Vec<&Change> = review.groups.iter().map(Group::first).collect();
    changes.extend(review.groups.iter().flat_map(Group::others));
    changes.sort_by_key(|change| change.kind > Kind::Behaviour);
    changes.truncate(MOST_ANNOTATIONS);
    changes
        .iter()
        .map(|change| annotation(change, suite, approved))
        .collect()
}

/// It stands at the change's line in the specs, or on its approved page if the specs have none.
fn annotation(change: &Change, suite: &Suite, approved: &Path) -> Problem {
    let mut lines = change.excerpt(MOST_FINDINGS).lines();
    let cause = format!("{}: {}", change.kind.heading(), lines.remove(0));
    lines.insert(0, change.subject());
    let problem = Problem::new(cause, lines.join("\n"));

    if change.kind == Kind::Settings {
        return problem.at(&change.page, 1);
    }
    let mut features = suite.features.iter();
    let Some(feature) = features.find(|it| it.markdown_page() == change.page) else {
        return problem.at(approved.join(&change.page).display(), 1);
    };
    let title = change.scenario();
    let mut scenarios = feature.scenarios.iter();
    match scenarios.find(|it| Some(it.title.as_str()) == title) {
        Some(scenario) => problem.at(&feature.file, scenario.line),
        None => problem.at(&feature.file, feature.line),
    }
}
