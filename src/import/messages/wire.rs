//! The parts of the Cucumber Messages schema that we read. Anything else in a stream is ignored.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::compact::{Id, Ids, Word};
use crate::{decode, import::on_disk};

/// Declares a struct for each message. Its fields are public, and each may be absent from the JSON.
macro_rules! messages {
    ($($(#[$more:meta])* $name:ident { $($field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Clone, Default, PartialEq, Deserialize)]
        $(#[$more])*
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $(pub $field: $kind),* }
    )*};
}

/// As `messages`, for those that wait in the spool.
macro_rules! spooled_messages {
    ($($name:ident $fields:tt)*) => {
        messages! { $(#[derive(Serialize)] $name $fields)* }
    };
}

/// Some runners write `null` for text that is absent.
pub type Text = Option<String>;

/// Something that is rarely there, and is boxed so that it takes little room when it is not.
type Rare<T> = Option<Box<T>>;

messages! {
    // Each line is an envelope, with one of these fields.
    Envelope {
        meta: Rare<Meta>,
        source: Rare<Source>,
        gherkin_document: Rare<Document>,
        parse_error: Rare<ParseError>,
        pickle: Rare<Pickle>,
        step_definition: Rare<StepDefinition>,
        hook: Rare<Hook>,
        test_run_started: Rare<RunStarted>,
        test_case: Rare<TestCase>,
        test_case_started: Rare<CaseStarted>,
        test_step_started: Rare<StepStarted>,
        test_step_finished: Rare<StepFinished>,
        test_case_finished: Rare<CaseFinished>,
        test_run_hook_started: Rare<RunHookStarted>,
        test_run_hook_finished: Rare<RunHookFinished>,
        test_run_finished: Rare<RunFinished>,
        attachment: Rare<Attachment>,
        external_attachment: Rare<Attachment>,
    }

    Meta { implementation: Option<Product> }
    Product { name: Text }
    Source { uri: String, data: Option<TextHash> }
    ParseError { source: SourceReference, message: String }
    SourceReference { uri: Text, location: Option<Location> }

    StepDefinition { id: Id, pattern: Pattern, source_reference: serde_json::Value }
    Pattern { source: String, r#type: String }
    Hook { id: Id, name: Text, r#type: Text }

    RunStarted { id: Text, timestamp: Time }
    CaseStarted { id: Id, test_case_id: Id, attempt: usize, timestamp: Time }
    StepStarted { test_case_started_id: Id }
    StepFinished { test_case_started_id: Id, test_step_id: Id, test_step_result: StepResult }
    StepResult { status: Word, message: Rare<String>, exception: Rare<Exception>, duration: Time }
    Exception { r#type: Text, message: Text, stack_trace: Text }
    CaseFinished { test_case_started_id: Id, will_be_retried: bool }
    RunHookStarted { id: Id, hook_id: Id, timestamp: Time }
    RunHookFinished { test_run_hook_started_id: Id, result: StepResult }
    RunFinished { success: Option<bool>, message: Text, exception: Option<Exception> }
    Timestamp { seconds: serde_json::Value, nanos: f64 }

    // Any value is taken for these fields, so that a bad attachment spoils only itself.
    Attachment {
        test_case_started_id: Option<Id>, test_step_id: Option<Id>, test_run_hook_started_id: Option<Id>, timestamp: Time,
        body: serde_json::Value, content_encoding: serde_json::Value, media_type: serde_json::Value,
        file_name: serde_json::Value, url: serde_json::Value,
    }
}

spooled_messages! {
    Document { uri: Text, feature: Option<Node> }
    // A Feature, Rule, Background, Scenario or Examples.
    Node {
        id: Id, location: Location, keyword: String, name: Text, description: Text, language: Text, tags: Vec<Tag>,
        children: Vec<Child>, steps: Vec<Step>, examples: Vec<Node>, table_header: Option<Row>, table_body: Vec<Row>,
    }
    Child { rule: Rare<Node>, background: Rare<Node>, scenario: Rare<Node> }
    Location { line: usize }
    Tag { name: String, location: Location }
    Step {
        id: Id, location: Location, keyword: Word, text: String, data_table: Option<Table>,
        doc_string: Option<Box<DocString>>,
    }
    Row { id: Id, location: Location, cells: Vec<Cell> }
    Cell { value: String }

    Pickle { id: Id, uri: String, ast_node_ids: Ids, steps: Vec<PickleStep> }
    PickleStep { id: Id, ast_node_ids: Ids, r#type: Option<Word>, text: String, argument: Option<Box<Argument>> }
    Argument { doc_string: Option<DocString>, data_table: Option<Table> }
    DocString { media_type: Text, content: String }
    Table { rows: Vec<Row> }

    TestCase { id: Id, pickle_id: Id, test_steps: Vec<TestStep> }
    TestStep { id: Id, hook_id: Rare<Id>, pickle_step_id: Option<Id>, step_definition_ids: Option<Ids> }
}

impl StepResult {
    pub fn has_failed(&self) -> bool {
        self.status.as_str() == "FAILED"
    }
}

/// A duration, or the time since the epoch. Zero if there is none.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(from = "Option<Timestamp>")]
pub struct Time(pub Duration);

impl Time {
    pub fn if_given(self) -> Option<Duration> {
        (!self.0.is_zero()).then_some(self.0)
    }
}

impl From<Option<Timestamp>> for Time {
    /// Some runners write the seconds as a string, and some write negative nanoseconds.
    fn from(timestamp: Option<Timestamp>) -> Self {
        let Timestamp { seconds, nanos } = timestamp.unwrap_or_default();
        let seconds = match seconds.as_str() {
            Some(text) => text.parse().ok(),
            None => seconds.as_u64(),
        };
        let whole = Duration::from_secs(seconds.unwrap_or(0));
        let fraction = Duration::from_nanos(nanos.abs() as u64);
        if nanos < 0.0 {
            Self(whole.saturating_sub(fraction))
        } else {
            Self(whole.saturating_add(fraction))
        }
    }
}

/// All that is kept of a file's text.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(from = "String")]
pub struct TextHash(pub String);

impl From<String> for TextHash {
    fn from(text: String) -> Self {
        Self(on_disk::text_hash(&decode::utf8(text.as_bytes()).text))
    }
}
