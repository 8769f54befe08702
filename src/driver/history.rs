//! Reads the approved pages' past from git, and reviews each release.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{
    Driver, Event,
    review::{Other, Sides},
};
use crate::{
    approval::{
        Change, Images, PageChange, Review,
        git::UNSHALLOW,
        history::{Past, Release, StoryKey, story_changes},
    },
    model::naming,
    problem::{Problem, Result},
    report::html::{History, ReleaseView, StoryReview},
    text::capitalised,
};

/// This many releases share one call of git, and are in memory together.
const RELEASES_AT_ONCE: usize = 32;

impl Driver<'_> {
    /// The history has no say in the verdict, so whatever keeps it from being read is a warning.
    pub fn history(&self) -> History {
        match self.read_history() {
            Ok(history) => history,
            Err(error) => self.history_with_warning(Vec::new(), error.0.into_iter().next()),
        }
    }

    fn read_history(&self) -> Result<History> {
        let past = Past::read(&self.config.approved)?;
        let load_copies = |name: &str| past.copies_of_image(name);
        let reviewer = ReleaseReviewer {
            past: &past,
            images: Images::new(&load_copies, &self.config.images),
            sides: Sides {
                approved: &self.config.approved,
                other: Other::Past,
            },
        };
        let batches: Vec<Vec<ReleaseView>> = past
            .releases
            .par_chunks(RELEASES_AT_ONCE)
            .enumerate()
            .map(|(batch, releases)| reviewer.views(batch * RELEASES_AT_ONCE, releases))
            .collect::<Result<_>>()?;
        let newest_first: Vec<ReleaseView> = batches.into_iter().flatten().rev().collect();

        let warning = if past.is_shallow() {
            let cause = "this is a shallow clone, so the history starts later than the rules did";
            Some(Problem::new(cause, UNSHALLOW))
        } else if newest_first.is_empty() {
            let cause = "git has no approved pages yet, so there is no history";
            Some(Problem::new(cause, "Approve them, and commit them."))
        } else {
            None
        };
        Ok(self.history_with_warning(newest_first, warning))
    }

    /// The warning goes to the caller, and on the history's pages.
    fn history_with_warning(
        &self,
        releases: Vec<ReleaseView>,
        warning: Option<Problem>,
    ) -> History {
        let mut note = None;
        if let Some(warning) = warning {
            note = Some(format!("{}. {}", capitalised(&warning.cause), warning.help));
            (self.on_event)(Event::Warnings(&[warning]));
        }
        History { releases, note }
    }
}

struct ReleaseReviewer<'a> {
    past: &'a Past,
    images: Images<'a>,
    sides: Sides<'a>,
}

impl ReleaseReviewer<'_> {
    /// `first_number` is that of the first of these releases, counted from the oldest of all.
    fn views(&self, first_number: usize, releases: &[Release]) -> Result<Vec<ReleaseView>> {
        let changed_pages = self.past.changes(releases)?;
        let mut views = Vec::new();
        for (index, (release, pages)) in releases.iter().zip(&changed_pages).enumerate() {
            let number = first_number + index;
            let review = self.sides.review(pages, None, &self.images);
            if review.groups.is_empty() && !release.is_tagged {
                continue;
            }
            let mut stories = story_reviews(pages, &review);
            if number == 0 && self.past.is_shallow() {
                // Where the history is cut off, nobody can tell when a story came.
                for story in &mut stories {
                    story.row = None;
                }
            }
            views.push(ReleaseView::new(
                number,
                release,
                &review,
                stories,
                &self.images,
            ));
        }
        Ok(views)
    }
}

/// What a release did to each story that it concerns.
fn story_reviews(pages: &[PageChange], review: &Review) -> Vec<StoryReview> {
    let mut rows = story_changes(pages);
    let mut reviews = review.split_by(stories_of);
    let stories: BTreeSet<StoryKey> = rows.keys().chain(reviews.keys()).cloned().collect();

    let mut story_reviews = Vec::new();
    for story in stories {
        story_reviews.push(StoryReview {
            row: rows.remove(&story),
            review: reviews.remove(&story).unwrap_or_default(),
            story,
        });
    }
    story_reviews
}

fn stories_of(change: &Change) -> Vec<StoryKey> {
    let mut stories = Vec::new();
    for id in change.stories() {
        let folder = naming::folder_of(&change.page).into();
        stories.push(StoryKey { folder, id });
    }
    stories
}
