//! The parts of Cucumber JSON that we read, in the shapes that its writers give them. Any field may be absent or null.

use serde::{Deserialize, de::IgnoredAny};

macro_rules! objects {
    ($($name:ident { $($field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default)]
        pub struct $name { $(pub $field: Option<$kind>),* }
    )*};
}

objects! {
    Feature {
        uri: String, location: String, id: String, line: usize, keyword: String, name: String, description: Lines,
        language: String, tags: Vec<Tag>, status: String, elements: Vec<Element>,
    }
    Element {
        r#type: String, location: String, id: String, line: usize, keyword: String, name: String, description: Lines,
        tags: Vec<Tag>, status: String, before: Vec<Step>, steps: Vec<Step>, after: Vec<Step>, around: Vec<Step>,
    }
    // A hook has the shape of a step.
    Step {
        location: String, line: usize, keyword: String, name: String, hidden: bool, r#match: Match, result: StepResult,
        rows: Vec<Row>, table: Box<Table>, doc_string: Box<DocString>, text: Lines, arguments: Vec<Argument>,
        embeddings: Vec<Embedding>, output: Lines, before: Vec<Step>, after: Vec<Step>,
    }
    Match { location: Loose }
    StepResult { status: String, duration: f64, error_message: Lines }
    Row { cells: Vec<String> }
    Table { headings: Vec<String>, rows: Vec<Vec<String>> }
    DocString { value: String, content_type: String }
    Argument { rows: Vec<Row>, content: String }
    Embedding { data: Loose, mime_type: String, media: Media, name: String }
    Media { r#type: String }
}

/// behave writes a text of several lines as an array.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Lines {
    One(String),
    Several(Vec<String>),
}

impl Lines {
    pub fn text(this: Option<Self>) -> String {
        match this {
            Some(Self::One(text)) => text,
            Some(Self::Several(lines)) => lines.join("\n"),
            None => String::new(),
        }
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Tag {
    Bare(String),
    Named { name: String },
}

/// Text, where anything else is no reason to refuse the file.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Loose {
    Text(String),
    Other(IgnoredAny),
}

impl Loose {
    pub fn text(this: Option<&Self>) -> Option<&str> {
        match this? {
            Self::Text(text) => Some(text),
            Self::Other(_) => None,
        }
    }
}
