//! Steps that no file holds, as a person would write them down.

use super::{Step, StepKind};

/// The steps with English keywords, and "And" where a person would write it.
pub fn with_keywords<'a>(steps: impl Iterator<Item = &'a Step>) -> Vec<Step> {
    let mut reworded = Vec::new();
    let mut last_kind = StepKind::Any;
    for step in steps {
        let is_repeat = step.kind == last_kind && step.kind != StepKind::Any;
        let keyword = if is_repeat {
            "And "
        } else {
            step.kind.keyword()
        };
        reworded.push(Step {
            keyword: keyword.into(),
            ..step.clone()
        });
        last_kind = step.kind;
    }
    reworded
}

/// Each step and each row of its table, indented, on a new line.
pub fn as_gherkin<'a>(steps: impl Iterator<Item = &'a Step>) -> String {
    let mut text = String::new();
    for step in with_keywords(steps) {
        text += &format!("\n  {}", step.sentence());
        for row in step.table() {
            text += &format!("\n    | {} |", row.join(" | "));
        }
    }
    text
}
