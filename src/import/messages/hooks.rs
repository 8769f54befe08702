//! Reads the hooks of a stream: their definitions, and those that ran around the whole run.

use std::mem;

use super::{Stream, compact::Id, test_case::step_result, wire};
use crate::{
    import::reading::RanHook,
    model::{Hook, HookKind, Status, StepResult},
    problem::Result,
};

/// `line` is that of the message which refers to the hook.
pub fn definition<'a>(stream: &'a Stream, id: &Id, line: usize) -> Result<&'a wire::Hook> {
    stream
        .hooks
        .get(id)
        .ok_or_else(|| stream.dangling(line, "hook", id))
}

/// `position` counts the steps that came before the hook.
pub fn hook(definition: &wire::Hook, position: usize, result: StepResult) -> Hook {
    let kind = match definition.r#type.as_deref() {
        Some("BEFORE_TEST_RUN") => HookKind::BeforeAll,
        Some("AFTER_TEST_RUN") => HookKind::AfterAll,
        Some("BEFORE_TEST_STEP") => HookKind::BeforeStep,
        Some("AFTER_TEST_STEP") => HookKind::AfterStep,
        Some("BEFORE_TEST_CASE") => HookKind::Before,
        None if position == 0 => HookKind::Before,
        _ => HookKind::After,
    };
    Hook {
        kind,
        name: definition.name.clone().unwrap_or_default(),
        position,
        result,
    }
}

/// Gives the hooks around the whole run, in the order in which they ran.
pub fn around_run(stream: &mut Stream) -> Result<Vec<RanHook>> {
    let mut in_order: Vec<_> = mem::take(&mut stream.run_hooks).into_iter().collect();
    in_order.sort_by_key(|(_, messages)| {
        let started = messages.started.as_ref();
        let time = started.map(|started| started.message.timestamp.0);
        (time, messages.first_line)
    });

    let mut hooks = Vec::new();
    for (id, messages) in in_order {
        let Some(started) = messages.started else {
            return Err(stream.dangling(messages.first_line, "testRunHookStarted", &id));
        };
        let Some(result) = messages.results.first() else {
            return Err(stream.incomplete(started.line, "this hook never finishes"));
        };
        let definition = definition(stream, &started.message.hook_id, started.line)?;
        hooks.push(RanHook {
            hook: hook(definition, 0, step_result(stream, &result.message)),
            attachments: messages.attachments,
        });
    }

    if !stream.loose_attachments.is_empty() {
        let holder = Hook {
            kind: HookKind::Run,
            name: String::new(),
            position: 0,
            result: StepResult::ended(Status::Passed, ""),
        };
        hooks.push(RanHook {
            hook: holder,
            attachments: mem::take(&mut stream.loose_attachments),
        });
    }
    Ok(hooks)
}
