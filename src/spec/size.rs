//! Refuses specs that would expand past the limits, before any is expanded.

use super::{
    ast::{Block, Document, Group},
    limits,
};
use crate::{model::Tag, problem::Problem};

/// Roughly what a string costs in memory besides its text.
const OVERHEAD: usize = 64;

/// Checks the documents together. Each comes with the name of its file.
pub fn check_size<'a>(
    documents: impl Iterator<Item = (&'a str, &'a Document)>,
) -> Result<(), Problem> {
    let mut total = Total::default();
    for (file, document) in documents {
        let Some((root, rules)) = document.groups.split_first() else {
            continue;
        };
        let from_feature = Inherited::default().with(root);
        total.add_group(file, root, from_feature)?;
        for rule in rules {
            total.add_group(file, rule, from_feature.with(rule))?;
        }
    }
    Ok(())
}

/// What each scenario repeats from its Feature and Rule.
#[derive(Clone, Copy, Default)]
struct Inherited {
    tags: usize,
    bytes: usize,
}

impl Inherited {
    fn with(mut self, group: &Group) -> Self {
        self.tags += group.head.tags.len();
        self.bytes += tag_bytes(&group.head.tags);
        if let Some(background) = &group.background {
            self.bytes += BlockSize::of(background).bytes;
        }
        self
    }
}

/// What the specs so far would expand to.
#[derive(Default)]
struct Total {
    scenarios: usize,
    bytes: usize,
}

impl Total {
    fn add_group(
        &mut self,
        file: &str,
        group: &Group,
        inherited: Inherited,
    ) -> Result<(), Problem> {
        for block in &group.scenarios {
            self.add_block(block, inherited);
            if let Some(problem) = too_many_tags(block, inherited).or_else(|| self.excess()) {
                return Err(problem.at(file, block.head.line));
            }
        }
        Ok(())
    }

    fn add_block(&mut self, block: &Block, inherited: Inherited) {
        let size = BlockSize::of(block);
        let block_bytes = inherited.bytes + tag_bytes(&block.head.tags) + size.bytes;
        if block.examples.is_empty() {
            self.add_scenario(block_bytes);
        }
        for table in block.tables() {
            let unfilled_bytes = block_bytes + tag_bytes(&table.head.tags);
            for row in table.rows {
                // At worst, every placeholder takes the row's longest value.
                let longest_value = row.cells.iter().map(String::len).max().unwrap_or(0);
                let value_bytes = longest_value.saturating_mul(size.placeholders);
                self.add_scenario(unfilled_bytes.saturating_add(value_bytes));
            }
        }
    }

    fn add_scenario(&mut self, bytes: usize) {
        self.scenarios += 1;
        self.bytes = self.bytes.saturating_add(bytes);
    }

    fn excess(&self) -> Option<Problem> {
        let limit = if self.scenarios > limits::SCENARIOS {
            format!("{} scenarios", limits::SCENARIOS)
        } else if self.bytes > limits::EXPANDED_BYTES {
            format!("{} MiB of steps", limits::EXPANDED_BYTES >> 20)
        } else {
            return None;
        };
        let cause = format!("the specs expand past the limit of {limit}");
        let help = "Use fewer rows, or split the specs into separate runs.";
        Some(Problem::new(cause, help))
    }
}

fn too_many_tags(block: &Block, inherited: Inherited) -> Option<Problem> {
    let of_examples = block
        .examples
        .iter()
        .map(|examples| examples.head.tags.len());
    let tags = inherited.tags + block.head.tags.len() + of_examples.max().unwrap_or(0);
    let limit = limits::TAGS_ON_A_SCENARIO;
    if tags <= limit {
        return None;
    }
    let cause = format!("this scenario passes the limit of {limit} tags");
    Some(Problem::new(cause, "Remove some."))
}

/// The size of every text of a block that a placeholder may stand in.
#[derive(Default)]
struct BlockSize {
    bytes: usize,
    /// An upper bound: every `<` is counted.
    placeholders: usize,
}

impl BlockSize {
    fn of(block: &Block) -> Self {
        let mut size = Self::default();
        size.add(&block.head.name);
        for step in &block.steps {
            size.add(&step.text);
            for cell in step.table.iter().flat_map(|row| &row.cells) {
                size.add(cell);
            }
            if let Some((_, doc_string)) = step.doc_string.as_deref() {
                size.add(&doc_string.media_type);
                size.add(&doc_string.content);
            }
        }
        size
    }

    fn add(&mut self, text: &str) {
        self.bytes += text.len() + OVERHEAD;
        self.placeholders += text.matches('<').count();
    }
}

fn tag_bytes(tags: &[Tag]) -> usize {
    tags.iter().map(|tag| tag.name.len() + OVERHEAD).sum()
}
