//! The parts of the Cucumber Messages schema that we write.

use serde::Serialize;

/// A field marked `?` is left out when it is `None`.
macro_rules! messages {
    ($($name:ident $(<$life:lifetime>)? { $($field:ident: $kind:ty),* $(; $($optional:ident?: $inner:ty),*)? })*) => {$(
        #[derive(Default, Serialize)]
        #[serde(rename_all = "camelCase")]
        pub struct $name $(<$life>)? {
            $(pub $field: $kind,)*
            $($(#[serde(skip_serializing_if = "Option::is_none")] pub $optional: Option<$inner>,)*)?
        }
    )*};
}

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

messages! {
    Product { name: &'static str; version?: &'static str }
    Time { seconds: u64, nanos: usize }
    Location { line: usize }
    SourceReference<'a> { ; uri?: &'a str, location?: Location }
    Pattern<'a> { source: &'a str, r#type: &'static str }

    Document<'a> { uri: &'a str, comments: [(); 0]; feature?: Node<'a> }
    Node<'a> {
        location: Location, keyword: &'a str, name: &'a str, description: &'a str;
        id?: String, tags?: Vec<Tag<'a>>, language?: &'a str, children?: Vec<Child<'a>>, steps?: Vec<Step<'a>>,
        examples?: Vec<Node<'a>>, table_header?: Row<'a>, table_body?: Vec<Row<'a>>
    }
    Tag<'a> { name: &'a str; id?: String, location?: Location, ast_node_id?: String }
    Step<'a> {
        id: String, location: Location, keyword: &'a str, keyword_type: &'static str, text: &'a str;
        data_table?: Table<'a>, doc_string?: DocString<'a>
    }
    Table<'a> { rows: Vec<Row<'a>>; location?: Location, argument_index?: usize }
    Row<'a> { cells: Vec<Cell<'a>>; id?: String, location?: Location }
    Cell<'a> { value: &'a str; location?: Location }
    DocString<'a> {
        content: &'a str;
        media_type?: &'a str, location?: Location, delimiter?: &'static str, argument_index?: usize
    }

    Pickle<'a> {
        id: String, uri: &'a str, location: Location, name: &'a str, language: &'a str, ast_node_ids: Vec<String>,
        tags: Vec<Tag<'a>>, steps: Vec<PickleStep<'a>>
    }
    PickleStep<'a> { id: String, ast_node_ids: Vec<String>, r#type: &'static str, text: &'a str; argument?: Argument<'a> }
    Argument<'a> { ; data_table?: Table<'a>, doc_string?: DocString<'a> }

    TestStep { id: String; hook_id?: &'static str, pickle_step_id?: String }
    StepEvent<'a> { test_case_started_id: &'a str, test_step_id: &'a str, timestamp: Time; test_step_result?: StepResult<'a> }
    StepResult<'a> { status: &'static str, duration: Time; message?: &'a str }
    Attachment<'a> {
        test_case_started_id: &'a str, test_step_id: &'a str, timestamp: Time, media_type: &'static str,
        content_encoding: &'static str, body: String
    }
    RunFinished<'a> { success: bool, timestamp: Time; test_run_started_id?: &'a str, message?: &'a str }
}
