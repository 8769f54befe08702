//! The parts of the Cucumber Messages schema that we read. Anything else in a stream is ignored.

use std::time::Duration;

use serde::Deserialize;

use super::{
    compact::{Id, Ids, Word},
    document::Converted,
};
use crate::{decode, import::on_disk};

macro_rules! messages {
    ($($name:ident { $($field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Default, PartialEq, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $(pub $field: $kind),* }
    )*};
}

/// Some runners write `null` for text that is absent.
pub type Text = Option<String>;
type Maybe<T> = Option<Box<T>>;

messages! {
    // There is one for each line, so each kind is boxed to keep it small.
    Envelope {
        meta: Maybe<Meta>,
        source: Maybe<Source>,
        gherkin_document: Maybe<Converted>,
        parse_error: Maybe<ParseError>,
        pickle: Maybe<Pickle>,
        step_definition: Maybe<StepDefinition>,
        hook: Maybe<Hook>,
        test_run_started: Maybe<RunStarted>,
        test_case: Maybe<TestCase>,
        test_case_started: Maybe<CaseStarted>,
        test_step_started: Maybe<StepStarted>,
        test_step_finished: Maybe<StepFinished>,
        test_case_finished: Maybe<CaseFinished>,
        test_run_hook_started: Maybe<RunHookStarted>,
        test_run_hook_finished: Maybe<RunHookFinished>,
        test_run_finished: Maybe<RunFinished>,
        attachment: Maybe<Attachment>,
        external_attachment: Maybe<Attachment>,
    }

    Meta { implementation: Option<Product> }
    Product { name: Text }
    Source { uri: String, data: Option<TextHash> }
    Document { uri: Text, feature: Option<Node> }
    Node {
        id: Id, location: Location, keyword: String, name: Text, description: Text, language: Text, tags: Vec<Tag>,
        children: Vec<Child>, steps: Vec<Step>, examples: Vec<Node>, table_header: Option<Row>, table_body: Vec<Row>,
    }
    Child { rule: Maybe<Node>, background: Maybe<Node>, scenario: Maybe<Node> }
    Location { line: usize }
    Tag { name: String, location: Location }
    Step {
        id: Id, location: Location, keyword: Word, text: String, data_table: Option<Table>,
        doc_string: Option<Box<DocString>>,
    }
    Row { id: Id, location: Location, cells: Vec<Cell> }
    Cell { value: String }
    ParseError { source: SourceReference, message: String }
    SourceReference { uri: Text, location: Option<Location> }

    Pickle { id: Id, uri: String, ast_node_ids: Ids, steps: Vec<PickleStep> }
    PickleStep { id: Id, ast_node_ids: Ids, r#type: Option<Word>, text: String, argument: Option<Box<Argument>> }
    Argument { doc_string: Option<DocString>, data_table: Option<Table> }
    DocString { media_type: Text, content: String }
    Table { rows: Vec<Row> }

    StepDefinition { id: Id, pattern: Pattern }
    Pattern { source: String, r#type: String }
    Hook { id: Id, name: Text, r#type: Text }
    TestCase { id: Id, pickle_id: Id, test_steps: Vec<TestStep> }
    TestStep { id: Id, hook_id: Maybe<Id>, pickle_step_id: Option<Id>, step_definition_ids: Option<Ids> }

    RunStarted { id: Text }
    CaseStarted { id: Id, test_case_id: Id, attempt: usize }
    StepStarted { test_case_started_id: Id }
    StepFinished { test_case_started_id: Id, test_step_id: Id, test_step_result: StepResult }
    StepResult { status: Word, message: Maybe<String>, exception: Maybe<Exception>, duration: Time }
    Exception { r#type: Text, message: Text, stack_trace: Text }
    CaseFinished { test_case_started_id: Id, will_be_retried: bool }
    RunHookStarted { id: Id, hook_id: Id, timestamp: Time }
    RunHookFinished { test_run_hook_started_id: Id, result: StepResult }
    RunFinished { success: Option<bool>, message: Text, exception: Option<Exception> }
    Timestamp { seconds: serde_json::Value, nanos: f64 }

    Attachment {
        test_case_started_id: Option<Id>, test_step_id: Option<Id>, test_run_hook_started_id: Option<Id>, timestamp: Time,
        body: serde_json::Value, content_encoding: serde_json::Value, media_type: serde_json::Value,
        file_name: serde_json::Value, url: serde_json::Value,
    }
}

/// A duration, or the time since the epoch. Zero if there is none.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(from = "Option<Timestamp>")]
pub struct Time(pub Duration);

impl From<Option<Timestamp>> for Time {
    /// Older runners write the seconds as a string, and Cypress may write negative nanoseconds.
    fn from(timestamp: Option<Timestamp>) -> Self {
        let Some(Timestamp { seconds, nanos }) = timestamp else {
            return Self::default();
        };
        let seconds = Duration::from_secs(
            seconds
                .as_u64()
                .or_else(|| seconds.as_str()?.parse().ok())
                .unwrap_or(0),
        );
        let fraction = Duration::from_nanos(nanos.abs() as u64);
        Self(if nanos < 0.0 {
            seconds.saturating_sub(fraction)
        } else {
            seconds.saturating_add(fraction)
        })
    }
}

/// All that is kept of a file's text.
#[derive(PartialEq, Deserialize)]
#[serde(from = "String")]
pub struct TextHash(pub String);

impl From<String> for TextHash {
    fn from(text: String) -> Self {
        Self(on_disk::text_hash(&decode::utf8(text.as_bytes()).text))
    }
}
