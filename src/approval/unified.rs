//! The plain text diff of a page, for the terminal.

use similar::{Algorithm, ChangeTag};

use super::PageChange;

const CONTEXT: usize = 3;

/// The first lines of a unified diff, and whether there were more than `most`.
pub fn diff(change: &PageChange, old_name: &str, new_name: &str, most: usize) -> (Vec<String>, bool) {
    let [old, new] = [&change.old, &change.new].map(|text| text.as_deref().unwrap_or_default());
    // Only a window from the first difference is compared, so a vast page costs no more than a small one.
    let shared = old.split_inclusive('\n').zip(new.split_inclusive('\n')).take_while(|(was, now)| was == now).count();
    let (start, window) = (shared.saturating_sub(CONTEXT), most * 25);
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').skip(start).take(window).collect::<Vec<_>>());

    let name = |text: &Option<String>, name| if text.is_some() { name } else { "/dev/null" };
    let mut lines =
        vec![format!("--- {}", name(&change.old, old_name)), format!("+++ {}", name(&change.new, new_name))];
    let is_windowed = old.len() == window || new.len() == window;
    let mut hunks = similar::group_diff_ops(similar::capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT);
    if is_windowed && hunks.len() > 1 {
        // The last hunk may be only the window's ragged edge.
        hunks.pop();
    }
    for hunk in hunks {
        let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else { continue };
        let span = |from: usize, to: usize| format!("{},{}", start + from + usize::from(to > from), to - from);
        lines.push(format!(
            "@@ -{} +{} @@",
            span(first.old_range().start, last.old_range().end),
            span(first.new_range().start, last.new_range().end)
        ));
        for line in hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new)).take(most) {
            let sign = match line.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            };
            lines.push(format!("{sign}{}", line.value().trim_end_matches('\n')));
            lines.extend((!line.value().ends_with('\n')).then(|| "\\ No newline at end of file".into()));
        }
        if lines.len() > most {
            lines.truncate(most);
            return (lines, true);
        }
    }
    (lines, is_windowed)
}
