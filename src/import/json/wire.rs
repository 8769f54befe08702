//! The parts of Cucumber JSON that we read, in the shapes that its writers give them.
//!
//! Any field may be absent or null.

use serde::{Deserialize, Deserializer, de::IgnoredAny};

#[derive(Clone, Default, Deserialize)]
pub struct Feature {
    pub uri: Option<String>,
    /// `FILE:LINE`, in the place of `uri` and `line`.
    pub location: Option<String>,
    pub id: Option<String>,
    #[serde(default, deserialize_with = "line_number")]
    pub line: Option<usize>,
    pub keyword: Option<String>,
    pub name: Option<String>,
    pub description: Option<Text>,
    pub language: Option<String>,
    pub tags: Option<Vec<Tag>>,
    pub status: Option<String>,
    pub elements: Option<Vec<Element>>,
    /// The runner's own label for this run of the feature. Only a dialect sets it.
    #[serde(skip)]
    pub project: String,
}

/// A scenario, or the Background of the scenario after it.
#[derive(Clone, Default, Deserialize)]
pub struct Element {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub location: Option<String>,
    pub id: Option<String>,
    #[serde(default, deserialize_with = "line_number")]
    pub line: Option<usize>,
    pub keyword: Option<String>,
    pub name: Option<String>,
    pub description: Option<Text>,
    pub tags: Option<Vec<Tag>>,
    pub status: Option<String>,
    pub before: Option<Vec<Step>>,
    pub steps: Option<Vec<Step>>,
    pub after: Option<Vec<Step>>,
    pub around: Option<Vec<Step>>,
    pub start_timestamp: Option<MaybeText>,
    /// Whether the results show that no retry follows. Only a dialect sets it.
    #[serde(skip)]
    pub is_last_attempt: bool,
    /// Only a dialect sets it.
    #[serde(skip)]
    pub row_number: Option<RowNumber>,
}

/// Says which row of an Outline a scenario is. Both numbers start at 1.
#[derive(Clone, Copy)]
pub struct RowNumber {
    pub examples: usize,
    pub row: usize,
}

/// A step, or a hook, which has the same shape.
#[derive(Clone, Default, Deserialize)]
pub struct Step {
    pub location: Option<String>,
    #[serde(default, deserialize_with = "line_number")]
    pub line: Option<usize>,
    pub keyword: Option<String>,
    pub name: Option<String>,
    /// Marks a hook that is listed among the steps.
    pub hidden: Option<bool>,
    #[serde(rename = "match")]
    pub definition: Option<Definition>,
    pub result: Option<StepResult>,
    pub rows: Option<Vec<Row>>,
    pub table: Option<Box<Table>>,
    pub doc_string: Option<Box<DocString>>,
    pub text: Option<Text>,
    pub arguments: Option<Vec<Argument>>,
    pub embeddings: Option<Vec<Embedding>>,
    pub output: Option<Text>,
    pub before: Option<Vec<Step>>,
    pub after: Option<Vec<Step>>,
    /// The step's doc string, if it has one, with its log right behind it. Only a dialect sets it.
    #[serde(skip)]
    pub doc_string_and_log: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Definition {
    pub location: Option<MaybeText>,
}

#[derive(Clone, Default, Deserialize)]
pub struct StepResult {
    pub status: Option<String>,
    /// In nanoseconds, once the dialect has had its say.
    pub duration: Option<f64>,
    pub error_message: Option<Text>,
}

#[derive(Clone, Deserialize)]
pub struct Row {
    pub cells: Option<Vec<Cell>>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum Cell {
    Bare(String),
    Wrapped { value: String },
}

#[derive(Clone, Deserialize)]
pub struct Table {
    pub headings: Option<Vec<String>>,
    pub rows: Option<Vec<Vec<String>>>,
}

#[derive(Clone, Default, Deserialize)]
pub struct DocString {
    pub value: Option<String>,
    pub content_type: Option<String>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum Argument {
    DocString(String),
    Parts {
        rows: Option<Vec<Row>>,
        content: Option<String>,
    },
}

#[derive(Clone, Deserialize)]
pub struct Embedding {
    pub data: Option<MaybeText>,
    pub mime_type: Option<String>,
    pub media: Option<Media>,
    pub name: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Media {
    #[serde(rename = "type")]
    pub media_type: Option<String>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum Tag {
    Bare(String),
    Named { name: String },
}

/// A text, which may be written as an array of its lines.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "OneOrSeveral")]
pub struct Text(pub String);

#[derive(Clone, Deserialize)]
#[serde(untagged)]
enum OneOrSeveral {
    One(String),
    Several(Vec<String>),
}

impl From<OneOrSeveral> for Text {
    fn from(lines: OneOrSeveral) -> Self {
        match lines {
            OneOrSeveral::One(text) => Self(text),
            OneOrSeveral::Several(lines) => Self(lines.join("\n")),
        }
    }
}

/// A text, in a place where anything else is no reason to refuse the file.
#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum MaybeText {
    Text(String),
    Other(IgnoredAny),
}

impl MaybeText {
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Other(_) => None,
        }
    }
}

impl Feature {
    pub fn elements(&self) -> impl Iterator<Item = &Element> {
        self.elements.iter().flatten()
    }

    pub fn elements_mut(&mut self) -> impl Iterator<Item = &mut Element> {
        self.elements.iter_mut().flatten()
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.elements().flat_map(Element::steps)
    }

    pub fn steps_mut(&mut self) -> impl Iterator<Item = &mut Step> {
        self.elements_mut().flat_map(Element::steps_mut)
    }

    /// Where the steps say that their definitions are.
    pub fn definitions(&self) -> impl Iterator<Item = &str> {
        self.steps().filter_map(Step::definition_location)
    }

    pub fn has_definition_at(&self, location: &str) -> bool {
        self.definitions().any(|given| given == location)
    }

    /// For a writer that trims the space off its keywords, puts it back.
    pub fn add_spaces_to_keywords(&mut self) {
        for step in self.steps_mut() {
            if let Some(keyword) = &mut step.keyword
                && !keyword.ends_with([' ', '\''])
            {
                keyword.push(' ');
            }
        }
    }
}

impl Element {
    pub fn id(&self) -> &str {
        self.id.as_deref().unwrap_or_default()
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().flatten()
    }

    pub fn steps_mut(&mut self) -> impl Iterator<Item = &mut Step> {
        self.steps.iter_mut().flatten()
    }

    pub fn is_background(&self) -> bool {
        match &self.kind {
            Some(kind) => kind == "background",
            None => self.keyword.as_deref() == Some("Background"),
        }
    }
}

impl Step {
    pub fn keyword(&self) -> &str {
        self.keyword.as_deref().unwrap_or_default()
    }

    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }

    pub fn definition_location(&self) -> Option<&str> {
        self.definition.as_ref()?.location.as_ref()?.as_str()
    }

    pub fn status(&self) -> Option<&str> {
        self.result.as_ref()?.status.as_deref()
    }

    pub fn has_passed(&self) -> bool {
        self.status() == Some("passed")
    }

    /// Adds lines to what the site shows of this step, and no approved page does.
    pub fn add_output(&mut self, lines: &str) {
        let Text(output) = self.output.get_or_insert_default();
        if !output.is_empty() {
            output.push('\n');
        }
        output.push_str(lines);
    }
}

impl Embedding {
    pub fn body(&self) -> Option<&str> {
        self.data.as_ref()?.as_str()
    }

    pub fn media_type(&self) -> Option<&str> {
        match &self.mime_type {
            Some(media_type) => Some(media_type),
            None => self.media.as_ref()?.media_type.as_deref(),
        }
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected the number of a line")]
enum LineNumber {
    Number(usize),
    Text(String),
}

/// A line may be given as a text, which is empty if the writer does not know it.
fn line_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<usize>, D::Error> {
    Ok(match Option::deserialize(deserializer)? {
        Some(LineNumber::Number(line)) => Some(line),
        Some(LineNumber::Text(text)) => text.parse().ok(),
        None => None,
    })
}

/// Gives `line`, or else the line in a location such as `features/pay.feature:12`, or else 0.
pub fn line_of(line: Option<usize>, location: Option<&str>) -> usize {
    if let Some(line) = line {
        return line;
    }
    match location.and_then(|location| location.rsplit_once(':')) {
        Some((_, line)) => line.parse().unwrap_or(0),
        None => 0,
    }
}
