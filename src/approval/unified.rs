//! The plain text diff of a page, for the terminal.

use similar::TextDiff;

use super::PageChange;
use crate::{model::OldAndNew, store::SpooledText};

const CONTEXT: usize = 3;
/// How many lines are compared for each one that can be printed.
const LINES_READ_PER_LINE: usize = 25;
/// A unified diff gives this name to a file that one side lacks.
const NO_FILE: &str = "/dev/null";

/// The first lines of a unified diff.
pub struct Diff {
    pub lines: Vec<String>,
    /// Whether the diff may go on after these lines.
    pub is_cut: bool,
}

pub fn diff(change: &PageChange, file_names: OldAndNew<String>, most_lines: usize) -> Diff {
    let texts = change.texts();
    let texts = texts.as_ref().map(String::as_str);

    // Only a window from the first difference is compared, so a vast page costs no more than a
    // small one.
    let window_start = shared_line_count(texts).saturating_sub(CONTEXT);
    let window_end = window_start + most_lines * LINES_READ_PER_LINE;
    let window = texts.map(|text| lines_of(text).take(window_end).collect::<Vec<_>>());
    let fills_window = window.old.len().max(window.new.len()) == window_end;

    let diff = TextDiff::configure()
        .newline_terminated(true)
        .diff_slices(&window.old, &window.new);
    let mut hunks: Vec<_> = diff
        .unified_diff()
        .context_radius(CONTEXT)
        .iter_hunks()
        .collect();
    if fills_window && hunks.len() > 1 {
        // The last hunk may be only the window's ragged edge.
        hunks.pop();
    }

    let mut lines = vec![
        header("---", &file_names.old, change.old.as_ref()),
        header("+++", &file_names.new, change.new.as_ref()),
    ];
    for hunk in hunks {
        lines.extend(hunk.to_string().lines().map(str::to_owned));
    }
    let is_cut = fills_window || lines.len() > most_lines;
    lines.truncate(most_lines);
    Diff { lines, is_cut }
}

fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive('\n')
}

fn shared_line_count(texts: OldAndNew<&str>) -> usize {
    let pairs = lines_of(texts.old).zip(lines_of(texts.new));
    pairs.take_while(|(old, new)| old == new).count()
}

fn header(signs: &str, file_name: &str, text: Option<&SpooledText>) -> String {
    match text {
        Some(_) => format!("{signs} {file_name}"),
        None => format!("{signs} {NO_FILE}"),
    }
}
