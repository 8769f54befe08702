//! A scenario that the explorer wrote.

use crate::{
    model::{Fact, Outcome, Scenario, Step, StepKind},
    text,
};

pub struct Draft {
    /// The title of the exploration that found it.
    pub source: String,
    pub scenario: Scenario,
    /// What came of playing it, which was a pass.
    pub outcome: Outcome,
}

impl Draft {
    /// The name of its file, without the extension.
    pub fn name(&self) -> String {
        let words =
            text::slug(&self.scenario.title).replace(|c: char| !c.is_ascii_alphanumeric(), " ");
        let steps: String = self.scenario.steps.iter().map(Step::sentence).collect();
        let words: Vec<&str> = words
            .split_whitespace()
            .filter(|word| word.len() < 20)
            .take(8)
            .collect();
        [&words[..], &[&text::content_hash(steps.as_bytes())[..6]]]
            .concat()
            .join("-")
    }
}

/// A scenario of the exploration's start, `play` and `facts`. It keeps the tags that hooks and selections may need.
pub fn scenario(
    exploration: &Scenario,
    start: &[&Step],
    play: &[Step],
    facts: &[&Fact],
) -> Scenario {
    let thens: Vec<Step> = facts
        .iter()
        .map(|fact| Step::new(StepKind::Then, fact.sentence.clone()))
        .collect();
    let title = match (play.last(), facts) {
        (Some(last), [fact] | [fact, _] | [fact, _, _]) => {
            format!("When {}, {}", last.text, fact.sentence)
        }
        (Some(last), _) => format!("What holds after {}", last.text),
        (None, _) => "What holds at the start".into(),
    };
    let title = text::shortened(&text::one_line(&title), 160).into_owned();
    let tags = exploration
        .tags
        .iter()
        .filter(|tag| tag.name != "@explore" && !tag.name.starts_with("@story-"));
    Scenario {
        keyword: "Scenario".into(),
        name: title.clone(),
        title,
        tags: tags.cloned().collect(),
        steps: with_keywords(start.iter().copied().chain(play).chain(&thens)),
        ..Scenario::default()
    }
}

/// The steps with English keywords, and "And" where a person would write it.
pub fn with_keywords<'a>(steps: impl Iterator<Item = &'a Step>) -> Vec<Step> {
    let mut last = StepKind::Any;
    let reworded = steps.map(|step| {
        let is_repeat =
            std::mem::replace(&mut last, step.kind) == step.kind && step.kind != StepKind::Any;
        Step {
            keyword: if is_repeat {
                "And "
            } else {
                step.kind.keyword()
            }
            .into(),
            ..step.clone()
        }
    });
    reworded.collect()
}
