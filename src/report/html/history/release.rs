//! Words and draws what one release changed, as a whole and for each story.

use crate::{
    approval::{
        Images, Kind, Review,
        history::{Release, RowChange, StoryKey},
    },
    report::html::{review, text::Html},
    spec::prose,
    text::{counted, slug},
};

/// How many of one release's changes are drawn. The others are told in words.
const MOST_DRAWN: usize = 10;
const MOST_SUBJECTS: usize = 10;
const HISTORY_BEGINS: &str = "The history begins";

/// What one release changed of one story.
pub struct StoryReview {
    pub story: StoryKey,
    /// The change to its row in the catalogue.
    pub row: Option<RowChange>,
    /// The changes to its scenarios, and to the rules and features that they stand under.
    pub review: Review,
}

/// A release that has been drawn, so that its old pages need not stay in memory.
pub struct ReleaseView {
    pub(super) name: String,
    pub(super) anchor: String,
    pub(super) date: String,
    pub(super) subjects: Vec<String>,
    pub(super) account: Account,
    pub(super) stories: Vec<StoryEvent>,
}

/// A `StoryReview` that has been drawn.
pub(super) struct StoryEvent {
    pub story: StoryKey,
    /// The folder that its book had before.
    pub moved_from: Option<String>,
    pub account: Account,
}

/// What a page says under a release's name.
pub(super) struct Account {
    pub headline: String,
    pub changes_behaviour: bool,
    pub changes: Html,
}

impl ReleaseView {
    /// `number` counts from the oldest release, which is 0.
    pub fn new(
        number: usize,
        release: &Release,
        review: &Review,
        stories: Vec<StoryReview>,
        images: &Images,
    ) -> Self {
        let mut events = Vec::new();
        for (position, story) in stories.into_iter().enumerate() {
            let account = if number == 0 && story.row.is_none() {
                Account::of_beginning(HISTORY_BEGINS, &story.review)
            } else {
                Account::of_story(&story, images, &format!("r{number}s{position}"))
            };
            events.push(StoryEvent::new(story, account));
        }
        let account = match number {
            0 => Account::of_beginning(HISTORY_BEGINS, review),
            _ => Account::of(review, images, &format!("r{number}")),
        };
        Self {
            name: release.name.clone(),
            anchor: format!("release-{}-{}", number + 1, slug(&release.id)),
            date: release.date.clone(),
            subjects: latest_subjects(&release.subjects),
            account,
            stories: events,
        }
    }
}

fn latest_subjects(all: &[String]) -> Vec<String> {
    let mut latest: Vec<String> = all.iter().rev().take(MOST_SUBJECTS).cloned().collect();
    if all.len() > MOST_SUBJECTS {
        let more = counted(all.len() - MOST_SUBJECTS, "more commit");
        latest.push(format!("and {more}"));
    }
    latest
}

impl StoryEvent {
    fn new(review: StoryReview, account: Account) -> Self {
        let moved_from = match review.row {
            Some(RowChange::Moved { from_folder }) => Some(from_folder),
            _ => None,
        };
        Self {
            story: review.story,
            moved_from,
            account,
        }
    }
}

impl Account {
    /// `prefix` keeps the ids in its drawings apart from others on the page.
    fn of(review: &Review, images: &Images, prefix: &str) -> Self {
        let changes = review::changes(review, images, prefix, MOST_DRAWN);
        Self {
            headline: format!("{}.", review.headline()),
            changes_behaviour: review.changes_behaviour(),
            changes: Html(changes.to_string()),
        }
    }

    /// Where everything is new, the books themselves show it, so nothing is drawn.
    fn of_beginning(words: &str, review: &Review) -> Self {
        let added = review.changes().filter(|change| change.kind == Kind::Added);
        let headline = match added.count() {
            0 => format!("{words}."),
            count => format!("{words}, with {}.", counted(count, "scenario")),
        };
        Self {
            headline,
            changes_behaviour: false,
            changes: Html::default(),
        }
    }

    fn of_story(story: &StoryReview, images: &Images, prefix: &str) -> Self {
        let review = &story.review;
        let only_adds = review
            .changes()
            .all(|change| matches!(change.kind, Kind::Added | Kind::NewText));
        let only_moves = review.changes().all(|change| change.kind == Kind::Moved);
        let headline = match &story.row {
            Some(RowChange::Came) if only_adds => {
                return Self::of_beginning("The story came", review);
            }
            Some(RowChange::Came) => format!("The story came. {}.", review.headline()),
            Some(RowChange::Moved { .. }) if only_moves => "The story moved to this book.".into(),
            Some(RowChange::Reworded { former_markdown }) => {
                rewording_headline(former_markdown, review)
            }
            Some(RowChange::Moved { .. }) | None => format!("{}.", review.headline()),
        };
        Self {
            headline,
            ..Self::of(review, images, prefix)
        }
    }
}

fn rewording_headline(former_markdown: &str, review: &Review) -> String {
    let former = prose::plain(former_markdown);
    let rewording = format!("The story was reworded. Before, it said: “{former}”");
    if review.groups.is_empty() {
        rewording
    } else {
        format!("{}. {rewording}", review.headline())
    }
}
