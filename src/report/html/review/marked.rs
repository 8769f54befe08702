//! Draws two texts as one, with their differences marked in place and long unchanged runs folded.

use std::{fmt::Write, ops::Range};

use crate::{
    approval::{
        align::{self, Pair},
        quote::stretches,
    },
    model::{OldAndNew, json},
    report::html::text::Text,
    text::counted,
};

/// How many unchanged lines or rows stay in view before a change, and after it.
const CONTEXT_BEFORE: usize = 2;
const CONTEXT_AFTER: usize = 3;
/// To fold fewer lines or rows than this would save no room.
const LEAST_FOLDED: usize = 3;
/// How many lines or rows of one figure are drawn, and how many unchanged ones can be unfolded.
const MOST_ROWS: usize = 500;

/// The HTML of each text, with what the other lacks marked.
pub fn apart(texts: OldAndNew<&str>) -> OldAndNew<String> {
    let mut html = OldAndNew::<String>::default();
    for stretch in stretches(texts.old, texts.new) {
        if stretch.differs {
            html.old += &element("del", &stretch.text.old);
            html.new += &element("ins", &stretch.text.new);
        } else {
            let same = Text(&stretch.text.new).to_string();
            html.old += &same;
            html.new += &same;
        }
    }
    html
}

/// The HTML of both texts as one.
pub fn merged(texts: OldAndNew<&str>) -> String {
    if texts.old == texts.new {
        return Text(texts.new).to_string();
    }
    let mut html = String::new();
    for stretch in stretches(texts.old, texts.new) {
        if stretch.differs {
            html += &element("del", &stretch.text.old);
            html += &element("ins", &stretch.text.new);
        } else {
            html += &element("span", &stretch.text.new);
        }
    }
    html
}

fn element(tag: &str, text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    format!("<{tag}>{}</{tag}>", Text(text))
}

/// The class by which the style sheet marks a line, a row or a step that only one side has.
pub fn class_of<T>(pair: Pair<T>) -> &'static str {
    match pair {
        Pair::Both { .. } => "",
        Pair::Removed(_) => "gone",
        Pair::Added(_) => "new",
    }
}

/// Which lines or rows of a figure are in view, which are folded, and which have no room.
pub struct Folding {
    pub runs: Vec<Run>,
    changes_left_out: usize,
}

pub struct Run {
    pub rows: Range<usize>,
    pub is_folded: bool,
}

impl Folding {
    /// `differs` has an item for each row. The first `always_in_view` rows are never folded.
    pub fn of(differs: &[bool], always_in_view: usize) -> Self {
        let mut in_view = Vec::new();
        let mut count_in_view = 0;
        for row in 0..differs.len() {
            let first_near = row.saturating_sub(CONTEXT_AFTER);
            let last_near = (row + CONTEXT_BEFORE).min(differs.len() - 1);
            let is_in_view =
                row < always_in_view || differs[first_near..=last_near].contains(&true);
            count_in_view += usize::from(is_in_view);
            if count_in_view > MOST_ROWS {
                break;
            }
            in_view.push(is_in_view);
        }

        let mut runs = Vec::new();
        let mut start = 0;
        for run in in_view.chunk_by(|one, next| one == next) {
            runs.push(Run {
                rows: start..start + run.len(),
                is_folded: !run[0] && run.len() >= LEAST_FOLDED,
            });
            start += run.len();
        }
        let left_out = differs[in_view.len()..].iter();
        Self {
            runs,
            changes_left_out: left_out.filter(|differs| **differs).count(),
        }
    }

    pub fn note_what_is_left_out(&self, out: &mut String, noun: &str) {
        out.push_str(&note_on_room(
            self.changes_left_out,
            &format!("more changed {noun}"),
        ));
    }
}

/// A note that counts what is not drawn, or nothing if all is.
pub fn note_on_room(left_out: usize, noun: &str) -> String {
    if left_out == 0 {
        return String::new();
    }
    let more = counted(left_out, noun);
    format!(r#"<p class="note">There is no room to draw {more}.</p>"#)
}

/// Draws numbered lines. JSON is laid out first, unless only its layout differs.
pub fn text(out: &mut String, texts: OldAndNew<&str>) {
    let laid_out = texts.map(json::laid_out);
    match (&laid_out.old, &laid_out.new) {
        (Some(old), Some(new)) if old != new => lines(out, OldAndNew { old, new }),
        _ => lines(out, texts),
    }
}

fn lines(out: &mut String, texts: OldAndNew<&str>) {
    let lines: OldAndNew<Vec<&str>> = texts.map(|text| text.lines().collect());
    let pairs = align::texts(&lines.old, &lines.new);
    let mut differs = Vec::new();
    for pair in &pairs {
        let sides = pair.items(&lines.old, &lines.new).sides();
        differs.push(sides.old != sides.new);
    }
    let folding = Folding::of(&differs, 0);

    out.push_str(r#"<div class="lines">"#);
    let mut folded_count = 0;
    for run in &folding.runs {
        let pairs = &pairs[run.rows.clone()];
        if !run.is_folded {
            out.push_str(&paired_lines(pairs, &lines));
            continue;
        }
        folded_count += pairs.len();
        let title = counted(pairs.len(), "unchanged line");
        if folded_count > MOST_ROWS {
            _ = write!(out, "<p>{title}</p>");
        } else {
            let html = paired_lines(pairs, &lines);
            _ = write!(out, "<details><summary>{title}</summary>{html}</details>");
        }
    }
    out.push_str("</div>");
    folding.note_what_is_left_out(out, "line");
}

fn paired_lines(pairs: &[Pair], lines: &OldAndNew<Vec<&str>>) -> String {
    let mut out = String::new();
    for &pair in pairs {
        let sides = pair.items(&lines.old, &lines.new).sides();
        let texts = sides.map(|line| line.copied().unwrap_or_default());
        if sides.old == sides.new {
            line(&mut out, pair, &Text(texts.new).to_string());
            continue;
        }
        let html = apart(texts);
        if let Some(old) = pair.sides().old {
            line(&mut out, Pair::Removed(old), &html.old);
        }
        if let Some(new) = pair.sides().new {
            line(&mut out, Pair::Added(new), &html.new);
        }
    }
    out
}

fn line(out: &mut String, position: Pair, html: &str) {
    let class = class_of(position);
    let OldAndNew { old, new } = position.sides().map(|index| match index {
        Some(index) => (index + 1).to_string(),
        None => String::new(),
    });
    _ = write!(
        out,
        r#"<div class="{class}"><small>{old}</small><small>{new}</small><span>{html}</span></div>"#
    );
}
