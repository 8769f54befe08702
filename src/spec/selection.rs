//! The standing selection: what the suite is. What it leaves out is as if it had never been written.

use std::sync::Arc;

use super::{
    ast::{Document, Head},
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
}

impl Selection {
    pub fn is_set(&self) -> bool {
        self.tags.is_set() || self.closure.is_some()
    }

    /// Takes out of a document all that is not admitted. Returns whether each of its scenarios was, if any may not be.
    pub fn prune(&self, file: &str, document: &mut Document) -> Vec<bool> {
        let Some(feature) = self.is_set().then(|| expand("", file, document)).flatten() else {
            return Vec::new();
        };
        let is_admitted = |scenario| {
            self.tags.admits(Scenario::tag_names(scenario))
                && self
                    .closure
                    .as_ref()
                    .is_none_or(|admits| admits(&feature, scenario))
        };
        let admitted: Vec<bool> = feature.scenarios.iter().map(is_admitted).collect();
        let (mut verdicts, had_scenarios) = (admitted.iter(), document.blocks().next().is_some());
        // What has no scenario to be judged by goes by its tags.
        let has_tags = |heads: &[&Head]| {
            self.tags.admits(
                feature
                    .tags
                    .iter()
                    .chain(heads.iter().flat_map(|head| &head.tags))
                    .map(|tag| tag.name.as_str()),
            )
        };
        let mut is_root = true;
        document.groups.retain_mut(|group| {
            let was_empty = group.scenarios.is_empty();
            group.scenarios.retain_mut(|block| {
                if block.examples.is_empty() {
                    return verdicts.next() == Some(&true);
                }
                block.examples.retain_mut(|examples| {
                    if examples.rows.len() < 2 {
                        return has_tags(&[&group.head, &block.head, &examples.head]);
                    }
                    let mut is_header = true;
                    examples.rows.retain(|_| {
                        std::mem::take(&mut is_header) || verdicts.next() == Some(&true)
                    });
                    examples.rows.len() > 1
                });
                !block.examples.is_empty()
            });
            std::mem::take(&mut is_root)
                || !group.scenarios.is_empty()
                || (was_empty && has_tags(&[&group.head]))
        });
        if document.blocks().next().is_none() && (had_scenarios || !has_tags(&[])) {
            document.groups.clear();
        }
        admitted
    }
}
