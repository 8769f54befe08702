//! The parts of the Cucumber Messages schema that we read. Anything else in a stream is ignored.

use std::time::Duration;

use serde::Deserialize;

macro_rules! messages {
    ($($name:ident { $($field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Default, PartialEq, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $(pub $field: $kind),* }
    )*};
}

/// Some runners write `null` for text that is absent.
pub type Text = Option<String>;

messages! {
    Envelope {
        meta: Option<Meta>,
        source: Option<Source>,
        gherkin_document: Option<Box<Document>>,
        parse_error: Option<ParseError>,
        pickle: Option<Pickle>,
        step_definition: Option<StepDefinition>,
        hook: Option<Hook>,
        test_run_started: Option<RunStarted>,
        test_case: Option<TestCase>,
        test_case_started: Option<CaseStarted>,
        test_step_started: Option<StepEvent>,
        test_step_finished: Option<StepEvent>,
        test_case_finished: Option<CaseFinished>,
        test_run_hook_started: Option<RunHookStarted>,
        test_run_hook_finished: Option<RunHookFinished>,
        test_run_finished: Option<RunFinished>,
        attachment: Option<Attachment>,
        external_attachment: Option<Attachment>,
    }

    Meta { implementation: Option<Product> }
    Product { name: Text }
    Source { uri: String, data: Text }
    Document { uri: Text, feature: Option<Node> }
    Node {
        id: String, location: Location, keyword: String, name: Text, description: Text, language: Text, tags: Vec<Tag>,
        children: Vec<Child>, steps: Vec<Step>, examples: Vec<Node>, table_header: Option<Row>, table_body: Vec<Row>,
    }
    Child { rule: Option<Node>, background: Option<Node>, scenario: Option<Node> }
    Location { line: usize }
    Tag { name: String, location: Location }
    Step {
        id: String, location: Location, keyword: String, text: String, data_table: Option<Table>,
        doc_string: Option<Box<DocString>>,
    }
    Row { id: String, location: Location, cells: Vec<Cell> }
    Cell { value: String }
    ParseError { source: SourceReference, message: String }
    SourceReference { uri: Text, location: Option<Location> }

    Pickle { id: String, uri: String, ast_node_ids: Vec<String>, steps: Vec<PickleStep> }
    PickleStep { id: String, ast_node_ids: Vec<String>, r#type: Text, text: String, argument: Option<Box<Argument>> }
    Argument { doc_string: Option<DocString>, data_table: Option<Table> }
    DocString { media_type: Text, content: String }
    Table { rows: Vec<Row> }

    StepDefinition { id: String, pattern: Pattern }
    Pattern { source: String, r#type: String }
    Hook { id: String, name: Text, r#type: Text }
    TestCase { id: String, pickle_id: String, test_steps: Vec<TestStep> }
    TestStep { id: String, hook_id: Text, pickle_step_id: Text, step_definition_ids: Option<Vec<String>> }

    RunStarted { id: Text }
    CaseStarted { id: String, test_case_id: String, attempt: usize }
    StepEvent { test_case_started_id: String, test_step_id: String, test_step_result: StepResult }
    StepResult { status: String, message: Text, exception: Option<Box<Exception>>, duration: Option<Timestamp> }
    Exception { r#type: Text, message: Text, stack_trace: Text }
    CaseFinished { test_case_started_id: String, will_be_retried: bool }
    RunHookStarted { id: String, hook_id: String, timestamp: Option<Timestamp> }
    RunHookFinished { test_run_hook_started_id: String, result: StepResult }
    RunFinished { success: Option<bool>, message: Text, exception: Option<Exception> }
    Timestamp { seconds: serde_json::Value, nanos: f64 }

    Attachment {
        test_case_started_id: Text, test_step_id: Text, test_run_hook_started_id: Text, timestamp: Option<Timestamp>,
        body: serde_json::Value, content_encoding: serde_json::Value, media_type: serde_json::Value,
        file_name: serde_json::Value, url: serde_json::Value,
    }
}

impl Timestamp {
    /// Older runners write the seconds as a string, and Cypress may write negative nanoseconds.
    pub fn duration(this: Option<&Self>) -> Duration {
        let Some(Self { seconds, nanos }) = this else { return Duration::ZERO };
        let seconds = Duration::from_secs(seconds.as_u64().or_else(|| seconds.as_str()?.parse().ok()).unwrap_or(0));
        let fraction = Duration::from_nanos(nanos.abs() as u64);
        if *nanos < 0.0 { seconds.saturating_sub(fraction) } else { seconds.saturating_add(fraction) }
    }
}
