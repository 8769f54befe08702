//! Finds the changes to prose, and to a book's index.

use foldhash::HashSet;

use super::{Finding, Kind, align, contrast::contrasted, formatter, quote::quoted};
use crate::{
    model::OldAndNew,
    page::{escape::unescaped, images_in, index},
    spec::prose,
    text::shortened,
};

const STORIES_IN_A_SENTENCE: usize = 30;
const LONGEST_LIST_OF_STORIES: usize = 1000;

pub fn index_changes(old: &str, new: &str) -> Vec<Finding> {
    let mut lines = OldAndNew { old, new }.map(index::wording);
    let old_stories = story_ids(&lines.old);
    let new_stories = story_ids(&lines.new);
    let removed = take_stories_not_among(&new_stories, &mut lines.old);
    let added = take_stories_not_among(&old_stories, &mut lines.new);

    let mut findings = story_findings("No longer in the catalogue, and so not checked", &removed);
    findings.extend(story_findings("New in the catalogue", &added));
    findings.extend(reworded(&lines.old, &lines.new));
    findings
}

fn story_ids<'a>(lines: &[&'a str]) -> HashSet<&'a str> {
    lines
        .iter()
        .filter_map(|line| index::story_of(line))
        .collect()
}

/// Takes the rows of those stories out of `lines`, and returns their ids.
fn take_stories_not_among(others: &HashSet<&str>, lines: &mut Vec<&str>) -> Vec<String> {
    let mut ids = Vec::new();
    lines.retain(|line| match index::story_of(line) {
        Some(id) if !others.contains(id) => {
            ids.push(unescaped(id));
            false
        }
        _ => true,
    });
    ids
}

fn story_findings(label: &str, ids: &[String]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for ids in ids.chunks(STORIES_IN_A_SENTENCE) {
        let list = ids.join(", ");
        let words = format!("{label}: {}.", shortened(&list, LONGEST_LIST_OF_STORIES));
        findings.push(Finding::new(Kind::Stories, words));
    }
    findings
}

/// A finding for each paragraph, list item or row that differs between two lists of lines.
pub fn reworded(old: &[&str], new: &[&str]) -> Vec<Finding> {
    if old == new || formatter::shows_the_same(&old.join("\n"), &new.join("\n")) {
        return Vec::new();
    }
    let old = paragraphs(old);
    let new = paragraphs(new);

    let mut findings = Vec::new();
    for pair in align::texts(&old, &new) {
        let sides = pair.items(&old, &new).sides();
        let markdown = sides.map(|paragraph| paragraph.map_or("", String::as_str));
        for finding in in_paragraph(markdown) {
            findings.push(finding.of_kind(Kind::Wording));
        }
    }
    findings
}

fn in_paragraph(markdown: OldAndNew<&str>) -> Vec<Finding> {
    if markdown.old == markdown.new || formatter::shows_the_same(markdown.old, markdown.new) {
        return Vec::new();
    }
    let words = markdown.map(prose::plain);
    let sentence = if words.old == words.new {
        if images_in(markdown.old).eq(images_in(markdown.new)) {
            let opening = "The text is laid out or linked differently: now";
            return contrasted(opening, markdown.old, markdown.new);
        }
        "An image in the text changed.".into()
    } else if words.old.is_empty() {
        format!("New text: {}.", quoted(&words.new))
    } else if words.new.is_empty() {
        format!("Text removed: {}.", quoted(&words.old))
    } else {
        return contrasted("Now", &words.old, &words.new);
    };
    vec![Finding::new(Kind::Wording, sentence)]
}

/// Joins the lines that only wrap.
fn paragraphs(lines: &[&str]) -> Vec<String> {
    lines
        .chunk_by(|line, next| wraps_into(line, next))
        .map(|lines| lines.join("\n"))
        .collect()
}

fn wraps_into(line: &str, next: &str) -> bool {
    let opens_an_item = unquoted(next).starts_with(['-', '*']);
    !stands_alone(line)
        && !stands_alone(next)
        && !opens_an_item
        && line.starts_with('>') == next.starts_with('>')
}

/// Whether a line is blank, or is a table's row, a heading, code or a frame's caption.
fn stands_alone(line: &str) -> bool {
    let content = unquoted(line);
    content.is_empty() || content.starts_with(['|', '#', '`', '▸'])
}

fn unquoted(line: &str) -> &str {
    line.trim_start_matches(['>', ' '])
}
