//! Writes `review.html`: a list of the groups, and then each change with its differences marked.

mod explored;
mod gallery;
mod image;
mod marked;
mod picture;
mod scenario;
mod table;

use std::fmt::Write;

use askama::Template;

use super::{
    assets::REVIEW_STYLE,
    board::Boards,
    figure::FrameWriter,
    links::data_url,
    text::{Html, Plain, Text},
};
use crate::{
    approval::{Change, Chapter, Group, Images, Kind, Review},
    report::summary::Summary,
};

/// Further changes are listed without pictures, so that the page opens at once.
const MOST_DRAWN: usize = 200;
const MOST_FAILURES: usize = 200;
/// How many findings are told of a group in the list at the top.
const MOST_LISTED: usize = 3;
/// How many findings are told of a group's first change, and of each of its others.
const MOST_TOLD: usize = 200;
const MOST_TOLD_OF_OTHERS: usize = 20;
/// How many scenarios that came or went are named in the list at the top.
const MOST_TITLES_LISTED: usize = 10;
/// A longer group is folded after its first change.
const MOST_UNFOLDED: usize = 5;
/// The page starts with this much room for each change, so that its text is seldom copied to grow.
const USUAL_CHANGE_BYTES: usize = 500;

#[derive(Template)]
#[template(path = "review.html", whitespace = "suppress")]
struct ReviewPage<'a> {
    summary: &'a Summary<'a>,
    style: &'a str,
    changes: Changes<'a>,
    group_count: usize,
}

/// Every change of a review, by kind and group.
#[derive(Template)]
#[template(path = "changes.html", whitespace = "suppress")]
pub struct Changes<'a> {
    /// This keeps its ids apart from others on the page. It is empty if it has the page to itself.
    prefix: &'a str,
    /// The layouts of the boards, which every drawing of a board refers to.
    definitions: Html,
    chapters: Vec<ChapterView<'a>>,
}

struct ChapterView<'a> {
    chapter: Chapter<'a>,
    groups: Vec<GroupView<'a>>,
}

struct GroupView<'a> {
    number: usize,
    /// Its line in the list at the top.
    in_brief: Html,
    heading: Html,
    changes: Vec<ChangeView<'a>>,
}

struct ChangeView<'a> {
    change: &'a Change,
    /// This is empty if the group's heading says it all.
    sentences: Html,
    drawing: Option<Box<scenario::Drawing>>,
    explored: Option<Box<explored::ExploredView<'a>>>,
}

impl GroupView<'_> {
    /// Scenarios that came or went are a list of titles, and not one change many times over.
    fn is_a_list_of_titles(&self) -> bool {
        self.changes[0].change.needs_no_sentence()
    }

    /// The position of the first change that is folded away, if any is.
    fn first_folded(&self) -> Option<usize> {
        if self.is_a_list_of_titles() {
            (self.changes.len() > MOST_TITLES_LISTED).then_some(MOST_TITLES_LISTED)
        } else {
            (self.changes.len() > MOST_UNFOLDED).then_some(1)
        }
    }

    /// The drawing of a scenario that came or went shows no difference, and so stays closed.
    fn opens_its_first_drawing(&self) -> bool {
        !matches!(self.changes[0].change.kind, Kind::Added | Kind::Removed)
    }
}

pub fn page(summary: &Summary, images: &Images) -> String {
    let no_changes = Review::default();
    let review = summary.review.unwrap_or(&no_changes);
    let page = ReviewPage {
        summary,
        style: &REVIEW_STYLE,
        changes: changes(review, images, "", MOST_DRAWN),
        group_count: review.groups.len(),
    };
    let mut html = String::with_capacity(review.changes().count() * USUAL_CHANGE_BYTES);
    _ = page.render_into(&mut html);
    html
}

pub fn changes<'a>(
    review: &'a Review,
    images: &Images,
    prefix: &'a str,
    most_drawn: usize,
) -> Changes<'a> {
    let mut renderer = Renderer {
        writer: FrameWriter {
            boards: Boards::new(prefix.into()),
            address: &|name| data_url(name, &images.bytes(name).unwrap_or_default()),
        },
        images,
        drawings_per_group: drawings_per_group(review, most_drawn),
        drawings_left: most_drawn,
        group_count: 0,
    };
    let mut chapters = Vec::new();
    for chapter in review.chapters() {
        let groups = chapter.groups.iter().map(|group| renderer.group(group));
        chapters.push(ChapterView {
            chapter,
            groups: groups.collect(),
        });
    }
    Changes {
        prefix,
        definitions: Html(renderer.writer.boards.definitions()),
        chapters,
    }
}

/// Every group gets its first drawing before any gets many.
fn drawings_per_group(review: &Review, most_drawn: usize) -> usize {
    for share in 2..=most_drawn {
        let groups = review.groups.iter();
        let total: usize = groups.map(|group| group.changes.len().min(share)).sum();
        if total > most_drawn {
            return share - 1;
        }
    }
    most_drawn
}

struct Renderer<'r> {
    writer: FrameWriter<'r>,
    images: &'r Images<'r>,
    drawings_per_group: usize,
    drawings_left: usize,
    group_count: usize,
}

impl Renderer<'_> {
    fn group<'a>(&mut self, group: &'a Group) -> GroupView<'a> {
        let first = group.first();
        let mut changes = Vec::with_capacity(group.changes.len());
        for (position, change) in group.changes.iter().enumerate() {
            let own_sentences = if change.repeats(first) {
                Html::default()
            } else {
                Html(sentences(change, MOST_TOLD_OF_OTHERS))
            };

            changes.push(ChangeView {
                change,
                sentences: own_sentences,
                explored: explored::view(&mut self.writer, change).map(Box::new),
                drawing: self.drawing(change, position).map(Box::new),
            });
        }

        let ranges: String = group.ranges().iter().map(|range| aside(range)).collect();
        let in_brief = if first.needs_no_sentence() {
            titles(group)
        } else {
            sentences(first, MOST_LISTED) + &ranges + &note_on_variants(group)
        };
        self.group_count += 1;
        GroupView {
            number: self.group_count,
            in_brief: Html(in_brief),
            heading: Html(sentences(first, MOST_TOLD) + &ranges),
            changes,
        }
    }

    /// `position` is that of the change in its group.
    fn drawing(&mut self, change: &Change, position: usize) -> Option<scenario::Drawing> {
        if position >= self.drawings_per_group || self.drawings_left == 0 {
            return None;
        }
        self.drawings_left -= 1;
        scenario::drawing(&mut self.writer, change, self.images)
    }
}

/// A `<span>` for each of a change's sentences, which the style sheet puts on lines of their own.
fn sentences(change: &Change, most_findings: usize) -> String {
    let excerpt = change.excerpt(most_findings);
    let mut html = String::new();
    for finding in &excerpt.findings {
        html += if finding.is_explanation {
            "<span class=\"why\">"
        } else {
            "<span>"
        };
        _ = write!(html, "{}", Text(&finding.opening()));
        if !finding.path.is_empty() {
            _ = write!(html, "<code>{}</code> ", Plain(&finding.path));
        }
        _ = write!(html, "{}</span> ", Text(&finding.words));
    }
    if let Some(footnote) = &excerpt.footnote {
        html += &aside(footnote);
    }
    html
}

fn aside(text: &str) -> String {
    format!("<span><small>{}</small></span> ", Text(text))
}

fn titles(group: &Group) -> String {
    let mut html = String::new();
    for change in group.changes.iter().take(MOST_TITLES_LISTED) {
        _ = write!(html, "<span>{}</span> ", Text(&change.subject()));
    }
    if group.changes.len() > MOST_TITLES_LISTED {
        html += &aside(&format!(
            "And {} more.",
            group.changes.len() - MOST_TITLES_LISTED
        ));
    }
    html
}

/// A count beside one change's sentences must not pass for as many changes that read the same.
fn note_on_variants(group: &Group) -> String {
    let first = group.first();
    if group.others().iter().all(|change| change.repeats(first)) {
        return String::new();
    }
    aside("This is the first of them. The others have their own details.")
}
