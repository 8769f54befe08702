//! What Rulebook and a worker say to each other. `docs/worker-protocol.md` describes it.

use std::ops::Range;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::sides::Sides;
use crate::{
    model::{Fact, Move, Status, Step, StepKind, StepResult, Tag},
    run::{self, Ending, Setting, StepText},
    text::shortened,
};

pub const VERSION: u32 = 1;

#[derive(Serialize)]
#[serde(tag = "do", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Request<'a> {
    Match {
        steps: Vec<SentStep<'a>>,
    },
    Start,
    Open {
        feature: FeatureHeading<'a>,
        rule: Option<Heading<'a>>,
        scenario: Heading<'a>,
        shown: bool,
    },
    Play {
        steps: Vec<SentStep<'a>>,
        go_on: bool,
    },
    Moves,
    Facts,
    Close {
        status: &'static str,
        message: &'a str,
    },
    Stop,
}

#[derive(Serialize)]
pub struct Heading<'a> {
    name: &'a str,
    line: usize,
    tags: Vec<&'a str>,
}

#[derive(Serialize)]
pub struct FeatureHeading<'a> {
    file: &'a str,
    language: &'a str,
    #[serde(flatten)]
    heading: Heading<'a>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SentStep<'a> {
    keyword: &'static str,
    text: &'a str,
    line: usize,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    table: &'a [Vec<String>],
    #[serde(skip_serializing_if = "Option::is_none")]
    doc_string: Option<SentDocString<'a>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    doc_string_first: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SentDocString<'a> {
    media_type: &'a str,
    content: &'a str,
}

impl<'a> Request<'a> {
    pub fn open(setting: &Setting<'a>) -> Self {
        let Setting {
            feature, scenario, ..
        } = *setting;
        let rule = scenario.rule.and_then(|rule| feature.rules.get(rule));
        Self::Open {
            feature: FeatureHeading {
                file: &feature.file,
                language: &feature.language,
                heading: Heading::new(&feature.title, feature.line, &feature.tags),
            },
            rule: rule.map(|rule| Heading::new(&rule.title, rule.line, &rule.tags)),
            scenario: Heading::new(&scenario.name, scenario.line, &scenario.tags),
            shown: setting.takes_snapshots,
        }
    }

    pub fn close(ending: &'a Ending) -> Self {
        let (status, message) = match ending {
            Ending::Passed => ("passed", ""),
            Ending::Skipped => ("skipped", ""),
            Ending::BeforeHookFailed(message) | Ending::StepFailed(message) => {
                ("failed", message.as_str())
            }
        };
        Self::Close { status, message }
    }
}

impl<'a> Heading<'a> {
    fn new(name: &'a str, line: usize, tags: &'a [Tag]) -> Self {
        let tags = tags.iter().map(|tag| tag.name.as_str()).collect();
        Self { name, line, tags }
    }
}

impl<'a> From<StepText<'a>> for SentStep<'a> {
    fn from(step: StepText<'a>) -> Self {
        Self {
            keyword: step.kind.word(),
            text: step.text,
            ..Self::default()
        }
    }
}

impl<'a> From<&'a Step> for SentStep<'a> {
    fn from(step: &'a Step) -> Self {
        let argument = step.argument.as_ref();
        Self {
            line: step.line,
            table: step.table(),
            doc_string: step.doc_string().map(|doc_string| SentDocString {
                media_type: &doc_string.media_type,
                content: &doc_string.content,
            }),
            doc_string_first: argument.is_some_and(|argument| argument.doc_string_first),
            ..StepText::from(step).into()
        }
    }
}

/// A worker's first message.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Greeting {
    pub protocol: u32,
    pub refusal: Option<Refusal>,
    #[serde(default)]
    pub definitions: Vec<Definition>,
    /// The most milliseconds that the runner's own settings allow a step or hook.
    #[serde(default)]
    pub longest_timeout: u64,
}

#[derive(Deserialize)]
pub struct Refusal {
    pub cause: String,
    pub help: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Definition {
    #[serde(default)]
    keyword: String,
    pub pattern: String,
    #[serde(default)]
    is_regex: bool,
    #[serde(default)]
    file: String,
    #[serde(default)]
    line: usize,
}

impl From<Definition> for run::Definition {
    fn from(definition: Definition) -> Self {
        let kind = match definition.keyword.as_str() {
            "Given" => StepKind::Given,
            "When" => StepKind::When,
            "Then" => StepKind::Then,
            _ => StepKind::Any,
        };
        let sentence = if definition.is_regex {
            run::readable(&definition.pattern)
        } else {
            definition.pattern.clone()
        };
        Self {
            kind,
            pattern: definition.pattern,
            sentence,
            file: definition.file,
            line: definition.line,
            note: String::new(),
        }
    }
}

#[derive(Deserialize)]
pub struct Matched {
    pub matches: Vec<Vec<Match>>,
}

#[derive(Deserialize)]
pub struct Match {
    definition: usize,
    arguments: Vec<Option<(usize, usize)>>,
}

impl Match {
    /// Leaves out whatever does not fit the text or the definitions, so that it can be indexed with.
    pub fn checked(self, text: &str, definition_count: usize) -> Option<run::Match> {
        if self.definition >= definition_count {
            return None;
        }
        let mut arguments = Vec::new();
        for place in self.arguments {
            let range = place.map(|(start, end)| start..end);
            arguments.push(range.filter(|range| text.get(Range::clone(range)).is_some()));
        }
        Some(run::Match {
            definition: self.definition,
            span: 0..text.len(),
            arguments,
        })
    }
}

/// How a step went, or a group of hooks.
#[derive(Deserialize)]
pub struct Answer {
    status: AnswerStatus,
    #[serde(default)]
    message: String,
    trace: Option<String>,
    assertion: Option<Sides>,
    /// The values that the step's definition was given, as text.
    #[serde(default)]
    arguments: Vec<String>,
    #[serde(default)]
    pub attachments: Vec<Attachment>,
    /// Whether the worker is no longer fit for another play.
    #[serde(default)]
    pub replace: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum AnswerStatus {
    Passed,
    Skipped,
    Pending,
    Undefined,
    Ambiguous,
    Failed,
}

/// What a step or hook has attached.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attachment {
    pub media_type: String,
    pub name: Option<String>,
    pub body: String,
    #[serde(default)]
    pub base64: bool,
}

impl Answer {
    /// All of it but the attachments.
    pub fn result(&self) -> StepResult {
        let status = match self.status {
            AnswerStatus::Passed => Status::Passed,
            AnswerStatus::Skipped => Status::Skipped,
            AnswerStatus::Pending => Status::Unfinished,
            AnswerStatus::Undefined => Status::Undefined,
            AnswerStatus::Ambiguous => Status::Ambiguous,
            AnswerStatus::Failed => Status::Failed,
        };
        let mut result = StepResult::ended(status, plain(&self.message));
        if status == Status::Unfinished && result.message.is_empty() {
            result.message = "This step says that it is not written yet.".into();
        }
        result.logs.extend(self.trace.as_deref().map(plain));
        if let Some(sides) = &self.assertion {
            result.assertion = Some(Box::new(sides.assertion(&self.arguments)));
        }
        result
    }
}

fn plain(text: &str) -> String {
    console::strip_ansi_codes(text.trim()).into()
}

/// What the team's `moves` or `facts` gave.
#[derive(Deserialize)]
pub struct Listed {
    #[serde(default)]
    list: serde_json::Value,
    error: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct HintedMove {
    given: Option<String>,
    when: Option<String>,
    topic: Option<String>,
    weight: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct HintedFact {
    topic: String,
    then: String,
}

impl Listed {
    pub fn moves(self) -> Result<Vec<Move>, String> {
        const EXAMPLE: &str = r#"{"when": "I add 2 pens", "topic": "adding", "weight": 50}"#;
        let mut moves = Vec::new();
        for hinted in self.items::<HintedMove>("move", EXAMPLE)? {
            let topic = hinted.topic.unwrap_or_else(|| "moves".into());
            let offer = match (hinted.given, hinted.when) {
                (Some(sentence), None) => Move::given(topic, sentence),
                (None, Some(sentence)) => Move::when(topic, sentence),
                _ => {
                    return Err(format!(
                        "a move needs one \"given\" or one \"when\", as in {EXAMPLE}"
                    ));
                }
            };
            moves.push(match hinted.weight {
                Some(weight) => offer.weight(weight),
                None => offer,
            });
        }
        Ok(moves)
    }

    pub fn facts(self) -> Result<Vec<Fact>, String> {
        const EXAMPLE: &str = r#"{"topic": "total", "then": "the total is 9"}"#;
        let hinted = self.items::<HintedFact>("fact", EXAMPLE)?;
        Ok(hinted
            .into_iter()
            .map(|fact| Fact::new(fact.topic, fact.then))
            .collect())
    }

    fn items<T: DeserializeOwned>(self, noun: &str, example: &str) -> Result<Vec<T>, String> {
        if let Some(error) = self.error {
            return Err(plain(&error));
        }
        let Some(values) = self.list.as_array() else {
            return Err(format!("it must give a list, such as [{example}]"));
        };
        let mut items = Vec::new();
        for value in values {
            let item = T::deserialize(value).map_err(|error| {
                let value = value.to_string();
                format!(
                    "{} is no {noun} like {example}: {error}",
                    shortened(&value, 200)
                )
            })?;
            items.push(item);
        }
        Ok(items)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(json: &str) -> Listed {
        serde_json::from_str(json).unwrap()
    }

    #[test]
    fn hints_become_moves() {
        let moves = listed(
            r#"{"list": [{"given": "a van"}, {"when": "it goes", "topic": "going", "weight": 5}]}"#,
        );
        let moves = moves.moves().unwrap();
        let told: Vec<_> = moves
            .iter()
            .map(|offer| (offer.kind, &*offer.topic, offer.weight))
            .collect();
        assert_eq!(
            told,
            [
                (StepKind::Given, "moves", 100),
                (StepKind::When, "going", 5)
            ]
        );
    }

    #[test]
    fn a_misshapen_hint_is_quoted_beside_a_good_one() {
        for (json, reason) in [
            (r#"{"list": null}"#, "must give a list"),
            (r#"{"list": ["it goes"]}"#, r#""it goes" is no move like"#),
            (r#"{"list": [{"wen": "it goes"}]}"#, "unknown field `wen`"),
            (r#"{"list": [{"topic": "going"}]}"#, "needs one"),
            (r#"{"error": "no van"}"#, "no van"),
        ] {
            let error = listed(json).moves().unwrap_err();
            assert!(error.contains(reason), "{error}");
        }
    }

    #[test]
    fn a_place_that_splits_a_letter_or_leaves_the_text_is_dropped() {
        let found: Match = serde_json::from_str(
            r#"{"definition": 0, "arguments": [[0, 2], [0, 1], [3, 9], null]}"#,
        )
        .unwrap();
        assert_eq!(
            found.checked("é 5", 1).unwrap().arguments,
            [Some(0..2), None, None, None]
        );
    }
}
