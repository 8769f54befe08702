//! The peer that sets the floor: stock cucumber-rs, steps that do nothing, and no output.

use cucumber::{Event, World, WriterExt, cli, event, given, parser, then, when};

#[derive(Debug, Default, World)]
struct Nothing;

#[given(regex = r"^a trivia game with (.+)$")]
#[given(regex = r"^(.+) starts on place (\d+)$")]
#[when(regex = r"^(.+) rolls a (\d+)$")]
#[when(regex = r"^(.+) answers (?:in)?correctly$")]
#[then(regex = r"^(.+) is on place (\d+)$")]
#[then(regex = r"^(.+) is in the penalty box$")]
fn nothing(_: &mut Nothing) {}

struct Silence;

impl cucumber::Writer<Nothing> for Silence {
    type Cli = cli::Empty;

    async fn handle_event(
        &mut self,
        event: parser::Result<Event<event::Cucumber<Nothing>>>,
        _: &cli::Empty,
    ) {
        event.expect("the peer reads the suite");
    }
}

pub fn run(features: &str) {
    let cucumber = Nothing::cucumber()
        .with_writer(Silence.assert_normalized())
        .with_default_cli();
    tokio::runtime::Runtime::new()
        .expect("tokio starts")
        .block_on(cucumber.run(features));
}
