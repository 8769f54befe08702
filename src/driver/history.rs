//! Reads the approved pages' past from git, and reviews each release.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{
    Driver, Event,
    review::{Other, Sides},
};
use crate::{
    approval::{
        Change, Images, Kind, PageChange, Review,
        git::UNSHALLOW,
        history::{Past, Release, StoryChange, story_changes},
    },
    model::naming,
    problem::{Problem, Result},
    report::html::{History, ReleaseView, StoryEvent},
    text::capitalised,
};

/// So many releases share one call of git, and are in memory together.
const AT_ONCE: usize = 32;

impl Driver<'_> {
    /// The history has no say in the verdict, so whatever keeps it from being read is a warning.
    pub fn history(&self) -> History {
        let (releases, doubt) = self
            .read_history()
            .unwrap_or_else(|error| (Vec::new(), error.0.into_iter().next()));
        if let Some(doubt) = &doubt {
            (self.on_event)(Event::Warnings(std::slice::from_ref(doubt)));
        }
        History {
            releases,
            note: doubt.map(|doubt| format!("{}. {}", capitalised(&doubt.cause), doubt.help)),
        }
    }

    /// The newest first, and why there may be more.
    fn read_history(&self) -> Result<(Vec<ReleaseView>, Option<Problem>)> {
        let past = Past::read(&self.config.approved)?;
        let load = |name: &str| past.image(name);
        let (images, sides) = (
            Images::new(&load, self.config.images),
            Sides {
                approved: &self.config.approved,
                other: Other::Past,
            },
        );
        let chunks = past
            .releases
            .par_chunks(AT_ONCE)
            .enumerate()
            .map(|(chunk, releases)| {
                let numbered = (chunk * AT_ONCE..)
                    .zip(releases)
                    .zip(past.changes(releases)?);
                let view = |((number, release), pages): ((usize, &Release), Vec<PageChange>)| {
                    let review = sides.review(&pages, None, &images);
                    let stories = story_events(
                        number,
                        number == 0 && past.is_shallow(),
                        &pages,
                        &review,
                        &images,
                    );
                    (release.is_tagged || !review.groups.is_empty())
                        .then(|| ReleaseView::new(number, release, &review, &images, stories))
                };
                Ok(numbered.filter_map(view).collect::<Vec<_>>())
            });
        let releases: Vec<_> = chunks
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .rev()
            .collect();
        let doubt = if past.is_shallow() {
            Some(Problem::new(
                "this is a shallow clone, so the history starts later than the rules did",
                UNSHALLOW,
            ))
        } else {
            releases.is_empty().then(|| {
                Problem::new(
                    "git has no approved pages yet, so there is no history",
                    "Approve them, and commit them.",
                )
            })
        };
        Ok((releases, doubt))
    }
}

/// What a release changed of one story.
#[derive(Default)]
struct OfStory<'a> {
    /// In the catalogue.
    row: Option<StoryChange>,
    /// In its scenarios.
    groups: Vec<Vec<Change<'a>>>,
}

/// What a release did to each story, by the folder of the page and the story's id.
///
/// Where the history `is_cut_off`, nobody can tell when a story came.
fn story_events(
    number: usize,
    is_cut_off: bool,
    pages: &[PageChange],
    review: &Review,
    images: &Images,
) -> Vec<StoryEvent> {
    let mut stories = BTreeMap::<(&str, String), OfStory>::new();
    for (folder, id, change) in story_changes(pages) {
        stories.entry((folder, id)).or_default().row = if is_cut_off { None } else { Some(change) };
    }
    let is_of_a_rule = |kind| {
        matches!(
            kind,
            Kind::Behaviour | Kind::Edited | Kind::Added | Kind::Removed
        )
    };
    for group in review
        .groups
        .iter()
        .filter(|group| is_of_a_rule(group[0].kind))
    {
        let mut shares = BTreeMap::<_, Vec<Change>>::new();
        for change in group {
            let mut ids: Vec<String> = change
                .old
                .iter()
                .chain(&change.new)
                .flat_map(|section| section.stories())
                .collect();
            ids.sort();
            ids.dedup();
            for id in ids {
                shares
                    .entry((naming::folder_of(change.page), id))
                    .or_default()
                    .push(change.clone());
            }
        }
        for (story, share) in shares {
            stories.entry(story).or_default().groups.push(share);
        }
    }
    let event = |(position, ((folder, id), OfStory { row, groups }))| {
        StoryEvent::new(
            number,
            position,
            folder,
            id,
            row,
            &Review { groups },
            images,
        )
    };
    stories.into_iter().enumerate().map(event).collect()
}
