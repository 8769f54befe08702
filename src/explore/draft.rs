//! A scenario that the explorer wrote.

use super::play::Start;
use crate::{
    model::{
        Fact, Outcome, Scenario, Status, Step, StepResult, Tag, exploration::BrokenRule,
        with_keywords,
    },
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
    /// What came of playing it, which was a pass. It is empty for a play that breaks a rule.
    pub outcome: Outcome,
}

impl Draft {
    /// It fails until the rule holds. `found_by` is the exploration that broke the rule.
    pub fn of_broken(rule: &BrokenRule, found_by: &Scenario) -> Self {
        let title = format!("Broken: {}", rule.title);
        Self {
            source: found_by.title.clone(),
            scenario: scenario_like(found_by, title, rule.steps.iter()),
            outcome: Outcome::default(),
        }
    }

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
    let thens: Vec<Step> = facts.iter().map(|fact| start.then_for(fact)).collect();
    let steps = start.steps.iter().copied().chain(path).chain(&thens);
    let scenario = scenario_like(start.scenario, title(path, facts), steps);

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

fn scenario_like<'a>(
    exploration: &Scenario,
    title: String,
    steps: impl Iterator<Item = &'a Step>,
) -> Scenario {
    let tags = exploration.tags.iter().filter(|tag| is_kept(tag));
    Scenario {
        keyword: "Scenario".into(),
        name: title.clone(),
        title,
        tags: tags.cloned().collect(),
        steps: with_keywords(steps),
        ..Scenario::default()
    }
}

/// A draft keeps the tags that hooks and selections may need.
fn is_kept(tag: &Tag) -> bool {
    !["@explore", "@exploration"].contains(&tag.name.as_str()) && !tag.name.starts_with("@story-")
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
