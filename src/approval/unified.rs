//! The plain text diff of a page, for the terminal.

use similar::TextDiff;

use super::PageChange;

const CONTEXT: usize = 3;

/// The first lines of a unified diff, and whether there were more than `most`.
pub fn diff(
    change: &PageChange,
    old_name: &str,
    new_name: &str,
    most: usize,
) -> (Vec<String>, bool) {
    let [old, new] = change.sides().map(Option::unwrap_or_default);
    // Only a window from the first difference is compared, so a vast page costs no more than a small one.
    let shared = old
        .split_inclusive('\n')
        .zip(new.split_inclusive('\n'))
        .take_while(|(was, now)| was == now)
        .count();
    let (start, window) = (shared.saturating_sub(CONTEXT), most * 25);
    let [old, new] = [old, new].map(|text| {
        text.split_inclusive('\n')
            .take(start + window)
            .collect::<Vec<_>>()
    });
    let is_windowed = old.len().max(new.len()) == start + window;

    let name = |text: &Option<String>, name| if text.is_some() { name } else { "/dev/null" };
    let mut lines = vec![
        format!("--- {}", name(&change.old, old_name)),
        format!("+++ {}", name(&change.new, new_name)),
    ];
    let diff = TextDiff::configure()
        .newline_terminated(true)
        .diff_slices(&old, &new);
    let mut hunks: Vec<_> = diff
        .unified_diff()
        .context_radius(CONTEXT)
        .iter_hunks()
        .collect();
    if is_windowed && hunks.len() > 1 {
        // The last hunk may be only the window's ragged edge.
        hunks.pop();
    }
    lines.extend(
        hunks
            .iter()
            .flat_map(|hunk| {
                hunk.to_string()
                    .lines()
                    .map(str::to_owned)
                    .collect::<Vec<_>>()
            })
            .take(most),
    );
    let is_cut = is_windowed || lines.len() > most;
    lines.truncate(most);
    (lines, is_cut)
}
