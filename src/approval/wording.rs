//! Finds the changes to prose, and to a book's index.

use foldhash::HashSet;

use super::{
    Finding, Kind, align,
    contrast::{contrasted, contrasted_prose},
    formatter,
    quote::spelt_out,
};
use crate::{
    model::OldAndNew,
    page::{escape::unescaped, images_in, index},
    spec::prose,
    text::shortened,
};

const STORIES_IN_A_SENTENCE: usize = 30;
const LONGEST_LIST_OF_STORIES: usize = 1000;
/// No page draws prose, so a longer paragraph is quoted in several sentences, and not cut short.
const WORDS_IN_A_QUOTE: usize = 150;
const LONGEST_QUOTE: usize = 4000;
/// Every index has a line of ours that starts so.
const ASSURANCE_START: &str = "*The examples in this book ";
/// The catalogue's heading, its header and the line under that stand before its first story.
const LINES_BEFORE_THE_STORIES: usize = 3;

pub fn index_changes(old: &str, new: &str) -> Vec<Finding> {
    let mut lines = OldAndNew { old, new }.map(index::wording);
    let old_stories = story_ids(&lines.old);
    let new_stories = story_ids(&lines.new);
    let removed = take_stories_not_among(&new_stories, &mut lines.old);
    let added = take_stories_not_among(&old_stories, &mut lines.new);

    let mut findings = story_list("No longer in the catalogue, and so not checked", &removed);
    findings.extend(story_list("New in the catalogue", &added));
    findings.extend(story_texts(Kind::Stories, &added));
    findings.extend(reworded(&lines.old, &lines.new));
    findings
}

/// Quotes what the author of a new book wrote on its index.
pub fn new_index(text: &str) -> Vec<Finding> {
    let mut lines = index::wording(text);
    if let Some(first_story) = lines
        .iter()
        .position(|line| index::story_of(line).is_some())
    {
        lines.drain(first_story.saturating_sub(LINES_BEFORE_THE_STORIES)..first_story);
    }
    let stories = take_stories_not_among(&HashSet::default(), &mut lines);
    lines.retain(|line| !line.starts_with("# ") && !line.starts_with(ASSURANCE_START));

    let mut findings = new_text(Kind::NewText, &lines);
    findings.extend(story_texts(Kind::NewText, &stories));
    findings
}

/// A row of a catalogue.
struct Story<'a> {
    id: String,
    /// The Markdown of its other cells.
    cells: &'a str,
}

fn story_ids<'a>(lines: &[&'a str]) -> HashSet<&'a str> {
    lines
        .iter()
        .filter_map(|line| index::story_of(line))
        .collect()
}

/// Takes the rows of those stories out of `lines`.
fn take_stories_not_among<'a>(others: &HashSet<&str>, lines: &mut Vec<&'a str>) -> Vec<Story<'a>> {
    let mut stories = Vec::new();
    lines.retain(|line| match index::story_of(line) {
        Some(id) if !others.contains(id) => {
            stories.push(Story {
                id: unescaped(id),
                cells: cells_of_story(line),
            });
            false
        }
        _ => true,
    });
    stories
}

/// What a story's row says after its first cell, which is a link.
pub fn cells_of_story(row: &str) -> &str {
    let (_, other_cells) = row.split_once(") |").unwrap_or_default();
    other_cells.trim()
}

fn story_list(label: &str, stories: &[Story]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for stories in stories.chunks(STORIES_IN_A_SENTENCE) {
        let ids: Vec<&str> = stories.iter().map(|story| story.id.as_str()).collect();
        let list = ids.join(", ");
        let words = format!("{label}: {}.", shortened(&list, LONGEST_LIST_OF_STORIES));
        findings.push(Finding::new(Kind::Stories, words));
    }
    findings
}

fn story_texts(kind: Kind, stories: &[Story]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for story in stories {
        let label = format!("Story {}", shortened(&story.id, LONGEST_LIST_OF_STORIES));
        findings.extend(quoted_in_full(kind, &label, &prose::plain(story.cells)));
    }
    findings
}

/// Quotes lines of prose that were not there before.
pub fn new_text(kind: Kind, lines: &[&str]) -> Vec<Finding> {
    let findings = reworded(&[], lines).into_iter();
    findings.map(|finding| finding.of_kind(kind)).collect()
}

fn quoted_in_full(kind: Kind, label: &str, text: &str) -> Vec<Finding> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let mut findings = Vec::new();
    for words in words.chunks(WORDS_IN_A_QUOTE) {
        let label = if findings.is_empty() {
            label
        } else {
            "It goes on"
        };
        let quote = spelt_out(&shortened(&words.join(" "), LONGEST_QUOTE));
        let full_stop = if quote.ends_with(['.', '!', '?']) {
            ""
        } else {
            "."
        };
        findings.push(Finding::new(kind, format!("{label}: “{quote}”{full_stop}")));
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
    if words.old == words.new {
        in_markup(markdown)
    } else if words.old.is_empty() {
        quoted_in_full(Kind::Wording, "New text", &words.new)
    } else if words.new.is_empty() {
        quoted_in_full(Kind::Wording, "Text removed", &words.old)
    } else {
        contrasted_prose(&words.old, &words.new)
    }
}

/// Compares two paragraphs that have the same words.
fn in_markup(markdown: OldAndNew<&str>) -> Vec<Finding> {
    if !images_in(markdown.old).eq(images_in(markdown.new)) {
        return vec![Finding::new(Kind::Wording, "An image in the text changed.")];
    }
    let opening = "The text is laid out or linked differently: now";
    contrasted(opening, markdown.old, markdown.new)
}

/// Joins the lines that only wrap, and drops those that have nothing to read.
fn paragraphs(lines: &[&str]) -> Vec<String> {
    lines
        .chunk_by(|line, next| wraps_into(line, next))
        .map(|lines| lines.join("\n"))
        .filter(|paragraph| !is_blank_or_a_ruler(paragraph))
        .collect()
}

fn is_blank_or_a_ruler(paragraph: &str) -> bool {
    unquoted(paragraph)
        .chars()
        .all(|character| "|-: ".contains(character))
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
