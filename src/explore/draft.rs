//! A scenario that the explorer wrote.

use super::play::Start;
use crate::{
    model::{Fact, Outcome, Scenario, Status, Step, StepKind, StepResult, Tag},
    run::Record,
    text,
};

/// With more Thens than this, a title names none of them.
const MOST_FACTS_FOR_A_TITLE: usize = 3;
const LONGEST_TITLE: usize = 160;
const MOST_WORDS_OF_A_NAME: usize = 8;
const LONGEST_WORD_OF_A_NAME: usize = 19;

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
        let slug = text::slug(&self.scenario.title);
        let mut words: Vec<&str> = slug.split(|c: char| !c.is_ascii_alphanumeric()).collect();
        words.retain(|word| (1..=LONGEST_WORD_OF_A_NAME).contains(&word.len()));
        words.truncate(MOST_WORDS_OF_A_NAME);

        let steps: String = self.scenario.steps.iter().map(Step::sentence).collect();
        let hash = text::content_hash(steps.as_bytes());
        words.push(&hash[..6]);
        words.join("-")
    }
}

/// A scenario of the start, `path` and a Then for each of `facts`. `None` unless it passes.
pub async fn write(start: &Start<'_>, path: &[Step], facts: &[Fact]) -> Option<Draft> {
    let thens: Vec<Step> = facts
        .iter()
        .map(|fact| Step::new(StepKind::Then, fact.sentence.clone()))
        .collect();
    let title = title(path, facts);
    let scenario = Scenario {
        keyword: "Scenario".into(),
        name: title.clone(),
        title,
        tags: start
            .scenario
            .tags
            .iter()
            .filter(|tag| is_kept(tag))
            .cloned()
            .collect(),
        steps: with_keywords(start.steps.iter().copied().chain(path).chain(&thens)),
        ..Scenario::default()
    };

    let record = Record::new(&scenario);
    let no_exploring = async |_, _| StepResult::default();
    let outcome = start
        .player
        .play_scenario(start.feature, &scenario, &record, no_exploring)
        .await
        .ok()?;
    if outcome.status(&scenario) != Status::Passed {
        return None;
    }
    Some(Draft {
        source: start.scenario.title.clone(),
        scenario,
        outcome,
    })
}

/// A draft keeps the tags that hooks and selections may need.
fn is_kept(tag: &Tag) -> bool {
    tag.name != "@explore" && !tag.name.starts_with("@story-")
}

fn title(path: &[Step], facts: &[Fact]) -> String {
    let Some(last) = path.last() else {
        return "What holds at the start".into();
    };
    let title = match facts.first() {
        Some(fact) if facts.len() <= MOST_FACTS_FOR_A_TITLE => {
            format!("When {}, {}", last.text, fact.sentence)
        }
        _ => format!("What holds after {}", last.text),
    };
    text::shortened(&text::one_line(&title), LONGEST_TITLE).into_owned()
}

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
