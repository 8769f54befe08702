//! Refuses specs that would expand past the limits, before any is expanded.

use super::{
    ast::{Block, Document, Group},
    limits,
};
use crate::{model::Tag, problem::Problem};

/// Roughly what a string costs in memory besides its text.
const OVERHEAD: usize = 64;

/// Each document comes with its file's name.
pub fn check_size<'a>(
    documents: impl Iterator<Item = (&'a str, &'a Document)>,
) -> Result<(), Problem> {
    let mut total = Total::default();
    for (file, document) in documents {
        let Some(root) = document.groups.first() else {
            continue;
        };
        let from_feature = Inherited::default().and(root);
        for (index, group) in document.groups.iter().enumerate() {
            let inherited = if index == 0 {
                from_feature
            } else {
                from_feature.and(group)
            };
            for block in &group.scenarios {
                total
                    .add(block, inherited)
                    .map_err(|problem| problem.at(file, block.head.line))?;
            }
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
    fn and(self, group: &Group) -> Self {
        let background: usize = group.background.iter().flat_map(texts).map(weight).sum();
        Self {
            tags: self.tags + group.head.tags.len(),
            bytes: self.bytes + background + tag_bytes(&group.head.tags),
        }
    }
}

#[derive(Default)]
struct Total {
    scenarios: usize,
    bytes: usize,
}

impl Total {
    fn add(&mut self, block: &Block, inherited: Inherited) -> Result<(), Problem> {
        let examples_tags = block
            .examples
            .iter()
            .map(|examples| examples.head.tags.len())
            .max()
            .unwrap_or(0);
        if inherited.tags + block.head.tags.len() + examples_tags > limits::TAGS_ON_A_SCENARIO {
            let cause = format!(
                "this scenario passes the limit of {} tags",
                limits::TAGS_ON_A_SCENARIO
            );
            return Err(Problem::new(cause, "Remove some."));
        }
        let each =
            inherited.bytes + tag_bytes(&block.head.tags) + texts(block).map(weight).sum::<usize>();
        let placeholders: usize = texts(block).map(|text| text.matches('<').count()).sum();
        if block.examples.is_empty() {
            self.count(each);
        }
        for (examples, _, rows) in block.tables() {
            let each = each + tag_bytes(&examples.head.tags);
            for row in rows {
                let longest_value = row.cells.iter().map(String::len).max().unwrap_or(0);
                self.count(each.saturating_add(longest_value.saturating_mul(placeholders)));
            }
        }
        let limit = if self.scenarios > limits::SCENARIOS {
            format!("{} scenarios", limits::SCENARIOS)
        } else if self.bytes > limits::EXPANDED_BYTES {
            format!("{} MiB of steps", limits::EXPANDED_BYTES >> 20)
        } else {
            return Ok(());
        };
        let help = "Use fewer rows, or split the specs into separate runs.";
        Err(Problem::new(
            format!("the specs expand past the limit of {limit}"),
            help,
        ))
    }

    fn count(&mut self, bytes: usize) {
        (self.scenarios, self.bytes) = (self.scenarios + 1, self.bytes.saturating_add(bytes));
    }
}

/// Every text of a block that a placeholder may stand in.
fn texts(block: &Block) -> impl Iterator<Item = &String> {
    let of_steps = block.steps.iter().flat_map(|step| {
        let cells = step.table.iter().flat_map(|row| &row.cells);
        let doc_string = step
            .doc_string
            .iter()
            .flat_map(|doc| [&doc.1.media_type, &doc.1.content]);
        cells.chain(doc_string).chain([&step.text])
    });
    of_steps.chain([&block.head.name])
}

fn weight(text: impl AsRef<str>) -> usize {
    text.as_ref().len() + OVERHEAD
}

fn tag_bytes(tags: &[Tag]) -> usize {
    tags.iter().map(|tag| weight(&tag.name)).sum()
}
