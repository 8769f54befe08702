//! The parts of the Cucumber Messages schema that we write.

use std::io::{self, Write};

use serde::Serialize;

/// One line of the file.
#[derive(Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Envelope<'a> {
    Meta {
        protocol_version: &'a str,
        implementation: Product,
        runtime: Product,
        os: Product,
        cpu: Product,
    },
    Source {
        uri: &'a str,
        data: &'a str,
        media_type: &'a str,
    },
    GherkinDocument(Document<'a>),
    ParseError {
        message: &'a str,
        source: SourceReference<'a>,
    },
    Pickle(Pickle<'a>),
    StepDefinition {
        id: String,
        pattern: Pattern<'a>,
        source_reference: SourceReference<'a>,
    },
    Hook {
        id: &'a str,
        r#type: &'a str,
        source_reference: SourceReference<'a>,
    },
    TestRunStarted {
        id: &'a str,
        timestamp: Time,
    },
    TestCase {
        id: &'a str,
        pickle_id: &'a str,
        test_run_started_id: &'a str,
        test_steps: &'a [TestStep],
    },
    TestCaseStarted {
        id: &'a str,
        test_case_id: &'a str,
        attempt: usize,
        timestamp: Time,
    },
    TestStepStarted(StepEvent<'a>),
    Attachment(Attachment<'a>),
    TestStepFinished(StepEvent<'a>),
    TestCaseFinished {
        test_case_started_id: &'a str,
        will_be_retried: bool,
        timestamp: Time,
    },
    TestRunFinished(RunFinished<'a>),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Child<'a> {
    Rule(Node<'a>),
    Background(Node<'a>),
    Scenario(Node<'a>),
}

#[derive(Serialize)]
pub struct Product {
    pub name: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<&'static str>,
}

#[derive(Default, Serialize)]
pub struct Time {
    pub seconds: u64,
    pub nanos: usize,
}

#[derive(Default, Serialize)]
pub struct Location {
    pub line: usize,
}

#[derive(Default, Serialize)]
pub struct SourceReference<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uri: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

#[derive(Serialize)]
pub struct Pattern<'a> {
    pub source: &'a str,
    pub r#type: &'static str,
}

#[derive(Serialize)]
pub struct Document<'a> {
    pub uri: &'a str,
    /// The schema requires this list, but our reader keeps no comments.
    pub comments: [(); 0],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feature: Option<Node<'a>>,
}

/// A Feature, Rule, Background, Scenario or Examples. Each fills the fields that it has.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Node<'a> {
    pub location: Location,
    pub keyword: &'a str,
    pub name: &'a str,
    pub description: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tags: Option<Vec<Tag<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub children: Option<Vec<Child<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Vec<Step<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub examples: Option<Vec<Node<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table_header: Option<Row<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table_body: Option<Vec<Row<'a>>>,
}

/// A tag of a document, or of a pickle.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tag<'a> {
    pub name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ast_node_id: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Step<'a> {
    pub id: String,
    pub location: Location,
    pub keyword: &'a str,
    pub keyword_type: &'static str,
    pub text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data_table: Option<Table<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doc_string: Option<DocString<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Table<'a> {
    pub rows: Vec<Row<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub argument_index: Option<usize>,
}

#[derive(Default, Serialize)]
pub struct Row<'a> {
    pub cells: Vec<Cell<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

#[derive(Serialize)]
pub struct Cell<'a> {
    pub value: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DocString<'a> {
    pub content: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub media_type: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delimiter: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub argument_index: Option<usize>,
}

/// A scenario as it is played, with its Background and its values filled in.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Pickle<'a> {
    pub id: String,
    pub uri: &'a str,
    pub location: Location,
    pub name: &'a str,
    pub language: &'a str,
    pub ast_node_ids: Vec<String>,
    pub tags: Vec<Tag<'a>>,
    pub steps: Vec<PickleStep<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PickleStep<'a> {
    pub id: String,
    pub ast_node_ids: Vec<String>,
    pub r#type: &'static str,
    pub text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub argument: Option<Argument<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Argument<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data_table: Option<Table<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doc_string: Option<DocString<'a>>,
}

/// Either a hook or a step of a pickle.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TestStep {
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hook_id: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pickle_step_id: Option<String>,
}

/// The start of a test step, or with a result its end.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StepEvent<'a> {
    pub test_case_started_id: &'a str,
    pub test_step_id: &'a str,
    pub timestamp: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test_step_result: Option<StepResult<'a>>,
}

#[derive(Serialize)]
pub struct StepResult<'a> {
    pub status: &'static str,
    pub duration: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Attachment<'a> {
    pub test_case_started_id: &'a str,
    pub test_step_id: &'a str,
    pub timestamp: Time,
    pub media_type: &'static str,
    pub content_encoding: &'static str,
    pub body: String,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RunFinished<'a> {
    pub success: bool,
    pub timestamp: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test_run_started_id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<&'a str>,
}

impl Envelope<'_> {
    pub fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        serde_json::to_writer(&mut *out, self)?;
        out.write_all(b"\n")
    }
}

impl Product {
    pub fn named(name: &'static str) -> Self {
        Self {
            name,
            version: None,
        }
    }
}

impl Time {
    pub const ZERO: Self = Self {
        seconds: 0,
        nanos: 0,
    };
}

impl<'a> SourceReference<'a> {
    pub fn at(uri: &'a str, line: usize) -> Self {
        Self {
            uri: Some(uri),
            location: Some(Location { line }),
        }
    }
}
