//! What GitHub Actions reads: annotations, and the job's summary.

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

pub fn is_active() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// The runner obeys a line that starts with `::` or holds `##[`, whoever wrote it.
pub fn without_commands(text: &str) -> String {
    if !(text.contains("::") || text.contains("##[")) || !is_active() {
        return text.into();
    }
    let defused = |line: &str| {
        if line.trim_start().starts_with("::") {
            line.replacen("::", ": :", 1)
        } else {
            line.into()
        }
    };
    text.replace("##[", "## [")
        .split('\n')
        .map(defused)
        .collect::<Vec<_>>()
        .join("\n")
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
    let data = |text: &str| {
        text::visible(&text::shortened(text.trim_end(), 2000))
            .replace('%', "%25")
            .replace('\n', "%0A")
    };
    let workspace = env::var_os("GITHUB_WORKSPACE")
        .map(PathBuf::from)
        .or_else(|| env::current_dir().ok())
        .unwrap_or_default();
    for problem in problems.iter().take(MOST_ANNOTATIONS) {
        let absolute = std::path::absolute(&problem.file).unwrap_or_default();
        let file = absolute
            .strip_prefix(&workspace)
            .unwrap_or(Path::new(&problem.file))
            .to_string_lossy()
            .replace('\\', "/");
        let file = data(&file).replace(':', "%3A").replace(',', "%2C");
        let place = if problem.file.is_empty() {
            String::new()
        } else {
            format!("file={file},line={},", problem.line.max(1))
        };
        _ = writeln!(
            io::stdout().lock(),
            "::{level} {place}title=Rulebook::{}",
            data(&format!("{}\n{}", problem.cause, problem.help))
        );
    }
}

pub fn append_summary(markdown: &str) -> Result {
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY")
        .filter(|path| !path.is_empty())
        .map(PathBuf::from)
    else {
        return Ok(());
    };
    let mut file = fs::File::options()
        .create(true)
        .append(true)
        .open(&path)
        .at_path(&path, "write")?;
    let room = SUMMARY_BYTES.saturating_sub(file.metadata().at_path(&path, "read")?.len());
    // GitHub drops the whole summary if it is too long.
    let fitting = [
        markdown,
        "Rulebook's summary does not fit here. See summary.md.",
    ]
    .into_iter()
    .find(|text| (text.len() as u64) + 2 <= room);
    fitting
        .map_or(Ok(()), |text| writeln!(file, "\n{text}"))
        .at_path(&path, "write")
}

/// The changes that most deserve an annotation, each at its line in the specs where it has one.
pub fn changes(review: &Review, suite: &Suite, approved: &Path) -> Vec<Problem> {
    let firsts = review.groups.iter().map(Group::first);
    let mut changes: Vec<_> = firsts
        .chain(review.groups.iter().flat_map(Group::others))
        .collect();
    changes.sort_by_key(|change| change.kind > Kind::Behaviour);
    let annotation = |change: &Change| {
        let mut lines = change.excerpt(5).lines();
        let cause = format!("{}: {}", change.kind.heading(), lines.remove(0));
        lines.insert(0, change.subject());
        let problem = Problem::new(cause, lines.join("\n"));
        if change.kind == Kind::Settings {
            return problem.at(change.page, 1);
        }
        let Some(feature) = suite
            .features
            .iter()
            .find(|feature| feature.markdown_page() == change.page)
        else {
            return problem.at(approved.join(change.page).display(), 1);
        };
        let title = change.scenario();
        let scenario = feature
            .scenarios
            .iter()
            .find(|scenario| Some(&scenario.title) == title.as_ref());
        problem.at(
            &feature.file,
            scenario.map_or(feature.line, |scenario| scenario.line),
        )
    };
    changes
        .into_iter()
        .take(MOST_ANNOTATIONS)
        .map(annotation)
        .collect()
}
