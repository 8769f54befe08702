//! Applies the standing selection, which says what the suite is.
//!
//! Unlike a filter, it does not make a run partial: what it leaves out is as if never written.

use std::{mem, slice, sync::Arc};

use super::{
    ast::{Block, Document, Examples, Group, Head},
    expand::expand,
    tags::Tags,
};
use crate::model::{Feature, Scenario};

pub type Closure = Arc<dyn Fn(&Feature, &Scenario) -> bool + Send + Sync>;

#[derive(Clone, Default)]
pub struct Selection {
    pub tags: Tags,
    /// A program's own filter.
    pub closure: Option<Closure>,
    /// Whether a team's suite has explorations, which are for a worker and not for its runner.
    pub explores: bool,
}

impl Selection {
    pub fn is_set(&self) -> bool {
        self.tags.is_set() || self.closure.is_some()
    }

    /// Takes out of a document all that is not admitted.
    ///
    /// Gives, for each scenario that it had, whether that was admitted. With no selection, the list
    /// is empty.
    pub fn prune(&self, file: &str, document: &mut Document) -> Vec<bool> {
        if !self.is_set() {
            return Vec::new();
        }
        let Some(feature) = expand("", file, document) else {
            return Vec::new();
        };
        let admitted: Vec<bool> = feature
            .scenarios
            .iter()
            .map(|scenario| self.admits(&feature, scenario))
            .collect();

        let mut pruner = Pruner {
            tags: &self.tags,
            feature: &feature,
            admitted: admitted.iter(),
        };
        pruner.prune_document(document);
        admitted
    }

    fn admits(&self, feature: &Feature, scenario: &Scenario) -> bool {
        if !self.tags.admits(scenario.tag_names()) {
            return false;
        }
        match &self.closure {
            Some(closure) => closure(feature, scenario),
            None => true,
        }
    }
}

/// Walks a document in the order in which it expands, so that it meets its scenarios in turn.
///
/// Each method that prunes a part of the document says whether that part stays.
struct Pruner<'a> {
    tags: &'a Tags,
    feature: &'a Feature,
    /// Whether each scenario that has not been met yet is admitted.
    admitted: slice::Iter<'a, bool>,
}

impl Pruner<'_> {
    fn prune_document(&mut self, document: &mut Document) {
        let had_scenarios = document.blocks().next().is_some();
        for (index, mut group) in mem::take(&mut document.groups).into_iter().enumerate() {
            let is_feature = index == 0;
            if self.prune_group(&mut group) || is_feature {
                document.groups.push(group);
            }
        }

        let stays = if had_scenarios {
            document.blocks().next().is_some()
        } else {
            self.admits_tags_of(&[])
        };
        if !stays {
            document.groups.clear();
        }
    }

    fn prune_group(&mut self, group: &mut Group) -> bool {
        if group.scenarios.is_empty() {
            return self.admits_tags_of(&[&group.head]);
        }
        group
            .scenarios
            .retain_mut(|block| self.prune_block(block, &group.head));
        !group.scenarios.is_empty()
    }

    fn prune_block(&mut self, block: &mut Block, group: &Head) -> bool {
        if block.examples.is_empty() {
            return self.admits_next_scenario();
        }
        block
            .examples
            .retain_mut(|examples| self.prune_examples(examples, group, &block.head));
        !block.examples.is_empty()
    }

    fn prune_examples(&mut self, examples: &mut Examples, group: &Head, block: &Head) -> bool {
        if !examples.has_rows() {
            return self.admits_tags_of(&[group, block, &examples.head]);
        }
        let rows_under_header = examples.rows.split_off(1);
        for row in rows_under_header {
            if self.admits_next_scenario() {
                examples.rows.push(row);
            }
        }
        examples.has_rows()
    }

    fn admits_next_scenario(&mut self) -> bool {
        self.admitted.next() == Some(&true)
    }

    /// A part that has no scenario to be judged by goes by its headings' tags and the feature's.
    fn admits_tags_of(&self, heads: &[&Head]) -> bool {
        let own_tags = heads.iter().flat_map(|head| &head.tags);
        let tags = self.feature.tags.iter().chain(own_tags);
        self.tags.admits(tags.map(|tag| tag.name.as_str()))
    }
}
