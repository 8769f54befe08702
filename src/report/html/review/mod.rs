//! `review.html`: a list of every group of changes, and then each change with its differences marked in place.

mod image;
mod marked;
mod scenario;

use askama::Template;

use super::{
    assets::REVIEW_STYLE,
    board::Boards,
    figure::FrameWriter,
    links::data_url,
    text::{Html, Plain, Text},
};
use crate::{
    approval::{Change, Images, Kind, Review},
    report::summary::Summary,
};

/// Past these, changes are listed without pictures, so that the page opens at once.
const MOST_DRAWN: usize = 200;
/// How many findings are told of a change: in the list at the top, of a group's first change, and of its others.
const MOST_LISTED: usize = 3;
const MOST_TOLD: usize = 200;
const MOST_TOLD_OF_OTHERS: usize = 20;
/// A longer group is folded after its first change.
const MOST_UNFOLDED: usize = 5;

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
    /// Keeps its ids apart from others on the page. It is empty if it has the page to itself.
    prefix: &'a str,
    definitions: Html,
    kinds: Vec<(Kind, usize, Vec<GroupView<'a>>)>,
}

struct GroupView<'a> {
    number: usize,
    in_brief: Html,
    heading: Html,
    changes: Vec<ChangeView<'a>>,
}

struct ChangeView<'a> {
    change: &'a Change<'a>,
    /// Empty if its group's heading says it all.
    sentences: Html,
    drawing: Option<scenario::Drawing>,
    draft: Option<scenario::DraftView>,
}

pub fn page(summary: &Summary, images: &Images) -> String {
    let nothing = Review { groups: Vec::new() };
    let review = summary.review.unwrap_or(&nothing);
    let changes = changes(review, images, "", MOST_DRAWN);
    ReviewPage {
        summary,
        style: &REVIEW_STYLE,
        changes,
        group_count: review.groups.len(),
    }
    .to_string()
}

pub fn changes<'a>(
    review: &'a Review<'a>,
    images: &Images,
    prefix: &'a str,
    most_drawn: usize,
) -> Changes<'a> {
    let mut writer = FrameWriter {
        boards: Boards::new(prefix.into()),
        address: &|name| data_url(name, &images.bytes(name).unwrap_or_default()),
    };
    let groups = &review.groups;
    // Every group gets its first pictures before any gets many.
    let fits = |share: &usize| {
        groups
            .iter()
            .map(|group| group.len().min(*share))
            .sum::<usize>()
            <= most_drawn
    };
    let share = (1..=most_drawn).take_while(fits).last().unwrap_or(1);
    let (mut budget, mut number) = (0..most_drawn, 0);
    let mut group_view = |group: &'a Vec<Change<'a>>| {
        let view = |(rank, change): (usize, &'a Change)| ChangeView {
            change,
            sentences: if change.repeats(&group[0]) {
                Html::default()
            } else {
                sentences(change, MOST_TOLD_OF_OTHERS)
            },
            draft: change
                .draft
                .as_deref()
                .map(|draft| scenario::draft(&mut writer, draft)),
            drawing: (rank < share && budget.next().is_some())
                .then(|| scenario::drawing(&mut writer, change, images))
                .flatten(),
        };
        number += 1;
        let in_brief = if group[0].needs_no_sentence() {
            Html(Text(&group[0].subject()).to_string())
        } else {
            sentences(&group[0], MOST_LISTED)
        };
        GroupView {
            number,
            in_brief,
            heading: sentences(&group[0], MOST_TOLD),
            changes: group.iter().enumerate().map(view).collect(),
        }
    };
    let kinds = review.kinds();
    let kinds = kinds
        .map(|(kind, count, groups)| (kind, count, groups.iter().map(&mut group_view).collect()))
        .collect();
    Changes {
        prefix,
        definitions: Html(writer.boards.definitions()),
        kinds,
    }
}

fn sentences(change: &Change, most: usize) -> Html {
    let (told, rest) = change.told(most);
    let lines = told.into_iter().map(|finding| {
        let path = if finding.path.is_empty() {
            String::new()
        } else {
            format!("<code>{}</code> ", Plain(&finding.path))
        };
        format!(
            "<span>{}{path}{}</span> ",
            Text(&finding.opening()),
            Text(&finding.words)
        )
    });
    Html(
        lines
            .chain(rest.map(|rest| format!("<span><small>{rest}</small></span>")))
            .collect(),
    )
}
