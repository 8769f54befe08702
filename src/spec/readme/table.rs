//! Reads Markdown tables as people write them, which is more loosely than Markdown allows.

use std::collections::HashMap;

use crate::text;

/// Which column is headed `Story`, if `lines` starts with such a table.
pub fn story_column(lines: &[&str]) -> Option<usize> {
    let header = lines[0];
    if !header.contains('|') {
        return None;
    }
    let column = cells(header)
        .iter()
        .position(|cell| without_emphasis(cell).eq_ignore_ascii_case("story"))?;

    // A catalogue that lacks its ruled line still counts. To miss it would switch the story check
    // off.
    let is_plainly_a_catalogue = column == 0 && starts_with_bar(header);
    if starts_with_header(lines) || is_plainly_a_catalogue {
        Some(column)
    } else {
        None
    }
}

/// Whether `lines` starts with a table whose first heading is something like "Story".
pub fn is_nearly_a_catalogue(lines: &[&str]) -> bool {
    if !starts_with_header(lines) {
        return false;
    }
    // Cutting it short keeps the comparison quick.
    let heading = text::shortened(&cells(lines[0])[0], 40).to_lowercase();
    (heading.contains("story") && !heading.contains("history"))
        || heading.contains("stories")
        || strsim::osa_distance(&heading, "story") == 1
}

/// How many lines the table at the start of `lines` has. It goes on over blank lines and comments,
/// until prose or another table begins.
pub fn length(lines: &[&str]) -> usize {
    let mut length = 1;
    for (index, line) in lines.iter().enumerate().skip(1) {
        if line.is_empty() || is_comment(line) {
            continue;
        }
        let rest = &lines[index..];
        let follows_a_gap = index > length;
        let is_row = if follows_a_gap {
            starts_with_bar(line) && !starts_with_header(rest)
        } else {
            let starts_a_catalogue = starts_with_header(rest) && story_column(rest).is_some();
            line.contains('|') && !starts_a_catalogue
        };
        if !is_row {
            break;
        }
        length = index + 1;
    }
    length
}

/// Where each of `columns` stands in `header`, if all are there.
pub fn positions_of(columns: &[String], header: &[String]) -> Option<Vec<usize>> {
    let mut by_name = HashMap::new();
    for (position, name) in header.iter().enumerate() {
        by_name.insert(text::folded(name), position);
    }
    columns
        .iter()
        .map(|name| by_name.get(&text::folded(name)).copied())
        .collect()
}

/// The cells of a row. There is always at least one.
pub fn cells(row: &str) -> Vec<String> {
    // An escaped bar is hidden as a NUL while the row is split.
    let row = row.trim().replace("\\|", "\0");
    let row = row.strip_prefix('|').unwrap_or(&row);
    let row = row.strip_suffix('|').unwrap_or(row);
    row.split('|')
        .map(|cell| text::one_line(cell).replace('\0', "|"))
        .collect()
}

pub fn without_emphasis(cell: &str) -> &str {
    cell.trim_matches(['*', '_', '`'])
}

pub fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with("<!--") && line.ends_with("-->")
}

/// Whether this is the line under a header, such as `|---|:-:|`.
pub fn is_ruled_line(line: &str) -> bool {
    line.contains('-')
        && line.contains('|')
        && line.chars().all(|character| "|-: \t".contains(character))
}

/// Whether the first line has a ruled line under it.
fn starts_with_header(lines: &[&str]) -> bool {
    lines.get(1).is_some_and(|next| is_ruled_line(next))
}

fn starts_with_bar(line: &str) -> bool {
    line.trim_start().starts_with('|')
}
