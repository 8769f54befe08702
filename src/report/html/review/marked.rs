//! Text and tables, drawn once with their differences marked in place, and long unchanged runs folded.

use std::fmt::Write;

use crate::{
    approval::{
        align::{self, Pair},
        differences::table::{self, Aligned, cell},
        quote::stretches,
    },
    report::html::text::Text,
    text::counted,
};

/// How many unchanged lines or rows stay in view on either side of a change.
const CONTEXT: usize = 2;
/// How many lines or rows of one figure are drawn, and how many unchanged ones can be unfolded.
const MOST_ROWS: usize = 500;

/// One side of two texts, with what the other lacks marked.
pub fn words(was: &str, now: &str, side: usize) -> String {
    let (mut html, tag) = (String::new(), ["del", "ins"][side]);
    for stretch in stretches(was, now)
        .iter()
        .filter(|stretch| !stretch.sides[side].is_empty())
    {
        let text = Text(&stretch.sides[side]);
        _ = if stretch.differs {
            write!(html, "<{tag}>{text}</{tag}>")
        } else {
            write!(html, "{text}")
        };
    }
    html
}

/// Both texts as one.
pub fn merged(was: &str, now: &str) -> String {
    if was == now {
        return Text(now).to_string();
    }
    let mut html = String::new();
    for stretch in stretches(was, now) {
        let tags = if stretch.differs {
            &["del", "ins"][..]
        } else {
            &["span"]
        };
        for (text, tag) in stretch
            .sides
            .iter()
            .zip(tags)
            .filter(|(text, _)| !text.is_empty())
        {
            _ = write!(html, "<{tag}>{}</{tag}>", Text(text));
        }
    }
    html
}

/// Runs of pairs, each with whether it is in view. Also how many changes there was no room for.
fn runs(
    pairs: &[Pair],
    differs: impl Fn(Pair) -> bool,
    always: usize,
) -> (Vec<(bool, &[Pair])>, usize) {
    let differing: Vec<bool> = pairs.iter().map(|pair| differs(*pair)).collect();
    let near =
        |index: usize| index.saturating_sub(CONTEXT + 1)..pairs.len().min(index + CONTEXT + 1);
    let in_view: Vec<bool> = (0..pairs.len())
        .map(|index| index < always || differing[near(index)].contains(&true))
        .collect();
    let end = (0..pairs.len())
        .filter(|&index| in_view[index])
        .nth(MOST_ROWS)
        .unwrap_or(pairs.len());
    let mut start = 0;
    let runs = in_view[..end].chunk_by(|a, b| a == b).map(|run| {
        start += run.len();
        (
            run[0] || run.len() <= CONTEXT,
            &pairs[start - run.len()..start],
        )
    });
    (
        runs.collect(),
        differing[end..].iter().filter(|differs| **differs).count(),
    )
}

fn note_cut(out: &mut String, count: usize, noun: &str) {
    if count > 0 {
        _ = write!(
            out,
            r#"<p class="note">There is no room to draw {}.</p>"#,
            counted(count, &format!("more changed {noun}"))
        );
    }
}

pub fn lines(out: &mut String, old: &str, new: &str) {
    let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let texts = |[was, now]: Pair| [was.map(|was| old[was]), now.map(|now| new[now])];
    let row = |out: &mut String, class: &str, numbers: Pair, html: &str| {
        let [was, now] =
            numbers.map(|number| number.map_or(String::new(), |number| (number + 1).to_string()));
        _ = write!(
            out,
            r#"<div class="{class}"><small>{was}</small><small>{now}</small><span>{html}</span></div>"#
        );
    };
    let pairs = align::texts(&old, &new);
    let (runs, cut) = runs(&pairs, |pair| texts(pair)[0] != texts(pair)[1], 0);
    let mut folded = 0;
    out.push_str(r#"<div class="lines">"#);
    for (in_view, run) in runs {
        if !in_view {
            folded += run.len();
            if folded > MOST_ROWS {
                _ = write!(out, "<p>{}</p>", counted(run.len(), "unchanged line"));
                continue;
            }
            _ = write!(
                out,
                "<details><summary>{}</summary>",
                counted(run.len(), "unchanged line")
            );
        }
        for &[was, now] in run {
            match texts([was, now]) {
                [Some(old), Some(new)] if old == new => {
                    row(out, "", [was, now], &Text(new).to_string())
                }
                [old, new] => {
                    let html = |side| words(old.unwrap_or_default(), new.unwrap_or_default(), side);
                    if old.is_some() {
                        row(out, "gone", [was, None], &html(0));
                    }
                    if new.is_some() {
                        row(out, "new", [None, now], &html(1));
                    }
                }
            }
        }
        if !in_view {
            out.push_str("</details>");
        }
    }
    out.push_str("</div>");
    note_cut(out, cut, "line");
}

pub fn table(out: &mut String, old: &[Vec<String>], new: &[Vec<String>]) {
    let aligned = table::aligned(old, new);
    let (Aligned { columns, rows, .. }, columns_of) =
        (&aligned, |row| aligned.columns_of([old, new], row));
    let texts = |row: Pair, column: Pair| {
        [(old, 0), (new, 1)].map(|(rows, side)| {
            row[side]
                .zip(column[side])
                .map_or("", |(row, column)| cell(rows, row, column))
        })
    };
    let differs = |row: Pair| {
        row.contains(&None)
            || columns_of(row)
                .iter()
                .map(|column| texts(row, *column))
                .any(|[was, now]| was != now)
    };
    let is_narrow = columns.len() <= 100;
    // A table that has not changed is there to be read.
    let (runs, cut) = runs(rows, differs, if old == new { 20 } else { 1 });
    out.push_str(r#"<div class="wide" tabindex="0"><table>"#);
    for (in_view, run) in runs {
        if !in_view {
            _ = write!(
                out,
                r#"<tr><td class="fold" colspan="{}">{}</td></tr>"#,
                columns.len(),
                counted(run.len(), "unchanged row")
            );
            continue;
        }
        for &row in run {
            let class = if row[1].is_none() {
                "gone"
            } else if row[0].is_none() {
                "new"
            } else {
                ""
            };
            _ = write!(out, r#"<tr class="{class}">"#);
            let shown = if is_narrow { columns } else { columns_of(row) };
            for [was, now] in shown.iter().map(|column| texts(row, *column)) {
                let tag = if row[1] == Some(0) && !now.is_empty() {
                    "th"
                } else {
                    "td"
                };
                _ = write!(out, "<{tag}>{}</{tag}>", merged(was, now));
            }
            out.push_str("</tr>");
        }
    }
    out.push_str("</table></div>");
    note_cut(out, cut, "row");
}
