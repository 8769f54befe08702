//! Matches the stories of a book's catalogue with the scenarios that are tagged for them.

use std::collections::HashMap;

use super::{Book, Feature, ScenarioId, Story, Suite, Tag, story_id};
use crate::{problem::Problem, text};

/// Which scenarios claim each story of a book.
pub struct Coverage {
    /// For each story of the catalogue, its scenarios.
    pub claims: Vec<Vec<ScenarioId>>,
    /// Stories with no scenario, and tags with no story.
    pub faults: Vec<Problem>,
}

impl Coverage {
    pub fn of(suite: &Suite, book: &Book) -> Self {
        let mut coverage = Self {
            claims: vec![Vec::new(); book.stories().len()],
            faults: Vec::new(),
        };
        if book.catalogue.is_none() {
            return coverage;
        }

        let mut positions = HashMap::new();
        for (position, story) in book.stories().iter().enumerate() {
            positions.insert(text::folded(&story.id), position);
        }

        for &index in &book.features {
            let feature = &suite.features[index];
            for TagUse { tag, scenario } in tag_uses(feature, index) {
                let Some(id) = story_id(&tag.name) else {
                    continue;
                };
                match positions.get(&text::folded(id)) {
                    Some(&story) => coverage.claims[story].extend(scenario),
                    None => coverage
                        .faults
                        .push(unknown_story(book, tag, id).at(&feature.file, tag.line)),
                }
            }
        }

        for (story, claims) in book.stories().iter().zip(&mut coverage.claims) {
            claims.dedup();
            if claims.is_empty() {
                coverage.faults.push(unclaimed_story(book, story));
            }
        }
        coverage.faults.sort();
        coverage.faults.dedup();
        coverage
    }
}

struct TagUse<'a> {
    tag: &'a Tag,
    /// The scenario that has the tag, or `None` for the heading of a Feature or a Rule.
    scenario: Option<ScenarioId>,
}

/// Every tag of the feature at `index`. The headings are included because a tag on one that has no
/// scenario can still name an unknown story.
fn tag_uses(feature: &Feature, index: usize) -> Vec<TagUse<'_>> {
    let mut uses = Vec::new();
    let rule_tags = feature.rules.iter().flat_map(|rule| &rule.tags);
    for tag in feature.tags.iter().chain(rule_tags) {
        uses.push(TagUse {
            tag,
            scenario: None,
        });
    }
    for id in ScenarioId::all_of(index, feature.scenarios.len()) {
        for tag in feature.scenarios[id.scenario].tags.iter() {
            uses.push(TagUse {
                tag,
                scenario: Some(id),
            });
        }
    }
    uses
}

fn unknown_story(book: &Book, tag: &Tag, id: &str) -> Problem {
    let cause = format!("{} names an unknown story", tag.name);
    let help = format!(
        "Correct the tag, or add story {id} to the table in {}.",
        book.file
    );
    Problem::new(cause, help)
}

fn unclaimed_story(book: &Book, story: &Story) -> Problem {
    let id = &story.id;
    let cause = format!("story {id} has no scenario");
    let help = format!("Tag a scenario @story-{id}. Add @pending if it cannot run yet.");
    Problem::new(cause, help).at(&book.file, story.line)
}
