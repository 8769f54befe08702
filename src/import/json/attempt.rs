//! One attempt at a scenario, from the steps and hooks of its elements.

use std::time::Duration;

use super::{
    dialect::Dialect,
    wire::{self, Lines, Loose},
};
use crate::{
    decode,
    import::{
        attachment::{Attached, Encoding, Given},
        reason,
    },
    model::{Argument, DocString, Hook, HookKind, Status, StepResult},
    problem::Result,
    store::Spool,
};

#[derive(Default)]
pub struct Attempt {
    pub steps: Vec<Listed>,
    /// A hook's position counts the steps here.
    pub hooks: Vec<(Hook, Vec<Attached>)>,
    /// Whether any step or hook has a result, or the scenario itself a verdict.
    pub has_result: bool,
}

/// A step as the results list it.
pub struct Listed {
    pub keyword: String,
    pub text: String,
    pub line: usize,
    pub argument: Option<Box<Argument>>,
    /// Karate's log of the step, after its doc string if it has one.
    pub karate_log: String,
    pub result: StepResult,
    pub attachments: Vec<Attached>,
}

/// Turns the steps of one feature into attempts.
pub struct Reader<'a> {
    pub dialect: Dialect,
    pub spool: &'a Spool,
}

/// What one or two elements give of an attempt.
#[derive(Default)]
pub struct Parts {
    pub before: Vec<wire::Step>,
    pub steps: Vec<wire::Step>,
    pub after: Vec<wire::Step>,
    /// behave's verdict on the scenario.
    pub status: Option<String>,
    /// The scenario's line.
    pub line: usize,
}

impl Attempt {
    pub fn results(&self) -> impl Iterator<Item = &StepResult> {
        self.steps
            .iter()
            .map(|step| &step.result)
            .chain(self.hooks.iter().map(|(hook, _)| &hook.result))
    }

    pub fn results_mut(&mut self) -> impl Iterator<Item = &mut StepResult> {
        self.steps
            .iter_mut()
            .map(|step| &mut step.result)
            .chain(self.hooks.iter_mut().map(|(hook, _)| &mut hook.result))
    }

    pub fn fails(&self) -> bool {
        self.results().any(|result| result.status.fails())
    }

    /// Whether something happened after which a runner plays no more steps.
    pub fn has_stopped(&self) -> bool {
        self.results().any(|result| result.status != Status::Passed)
    }
}

impl Reader<'_> {
    pub fn attempt(&self, parts: Parts) -> Result<Attempt> {
        let (mut attempt, mut without_result) = (Attempt::default(), None);
        let mut has_failed = self.add_hooks(&mut attempt, HookKind::Before, parts.before)?;
        for mut step in parts.steps {
            if let Some(kind) = self.hook_kind(&step, &attempt, parts.line) {
                has_failed |= self.add_hooks(&mut attempt, kind, vec![step])?;
                continue;
            }
            if self.is_called(&step) && !attempt.steps.is_empty() {
                self.add_to_caller(&mut attempt, step)?;
                continue;
            }
            has_failed |= self.add_hooks(
                &mut attempt,
                HookKind::BeforeStep,
                step.before.take().unwrap_or_default(),
            )?;
            let (result, attachments) = self.result(&mut step)?;
            attempt.has_result |= result.is_some();
            without_result = without_result.or(result.is_none().then_some(attempt.steps.len()));
            let mut result = result.unwrap_or_default();
            // pytest-bdd calls every step after a failed one failed.
            if has_failed && self.dialect == Dialect::PytestBdd {
                result = StepResult::default();
            }
            has_failed |= result.status.fails();
            let after = step.after.take().unwrap_or_default();
            attempt.steps.push(self.listed(step, result, attachments));
            has_failed |= self.add_hooks(&mut attempt, HookKind::AfterStep, after)?;
        }
        has_failed |= self.add_hooks(&mut attempt, HookKind::After, parts.after)?;
        if !has_failed {
            self.account_for_silence(&mut attempt, parts.status.as_deref(), without_result);
        }
        Ok(attempt)
    }

    /// No step has failed, but the scenario may have, or a step may lack its result for no reason.
    fn account_for_silence(
        &self,
        attempt: &mut Attempt,
        verdict: Option<&str>,
        without_result: Option<usize>,
    ) {
        let verdict = verdict.and_then(|word| self.dialect.status(word));
        if verdict.is_some_and(Status::fails) {
            let (kind, position) = if attempt.has_result {
                (HookKind::After, attempt.steps.len())
            } else {
                (HookKind::Before, 0)
            };
            let result = StepResult::ended(
                Status::Failed,
                "The results do not say why. See the runner's own output.",
            );
            let index = attempt
                .hooks
                .partition_point(|(hook, _)| hook.position <= position);
            attempt.hooks.insert(
                index,
                (
                    Hook {
                        kind,
                        name: String::new(),
                        position,
                        result,
                    },
                    Vec::new(),
                ),
            );
            attempt.has_result = true;
        } else if let Some(step) =
            without_result.filter(|_| attempt.has_result && verdict != Some(Status::Skipped))
            && attempt.steps[..step]
                .iter()
                .all(|earlier| earlier.result.status == Status::Passed)
        {
            attempt.steps[step].result =
                StepResult::ended(Status::Failed, "The results say nothing of this step.");
        }
        attempt.has_result |= attempt.steps.is_empty() && verdict != Some(Status::Skipped);
    }

    /// cucumber-js lists hooks among the steps, and so does Karate with what happens around them.
    fn hook_kind(
        &self,
        step: &wire::Step,
        attempt: &Attempt,
        scenario_line: usize,
    ) -> Option<HookKind> {
        let keyword = step.keyword.as_deref().unwrap_or_default().trim();
        let is_made_up = self.dialect == Dialect::Karate
            && step.line == Some(scenario_line)
            && !self.is_called(step);
        let has_no_line = step.line.is_none_or(|line| line == 0) && step.location.is_none();
        let is_hook = step.hidden == Some(true)
            || is_made_up
            || (has_no_line
                && (step.line.is_some() && scenario_line > 0
                    || ["Before", "After"].contains(&keyword)));
        is_hook.then_some(if attempt.steps.is_empty() && keyword != "After" {
            HookKind::Before
        } else {
            HookKind::After
        })
    }

    /// Karate lists the steps of a feature that a step calls after that step.
    fn is_called(&self, step: &wire::Step) -> bool {
        self.dialect == Dialect::Karate
            && step
                .keyword
                .as_ref()
                .is_none_or(|word| word.is_empty() || word.starts_with('>'))
    }

    fn add_to_caller(&self, attempt: &mut Attempt, mut step: wire::Step) -> Result {
        let (result, attachments) = self.result(&mut step)?;
        let (Some(caller), result) = (attempt.steps.last_mut(), result.unwrap_or_default()) else {
            return Ok(());
        };
        let called = self.listed(step, result, attachments);
        let line = format!("{}{}\n{}", called.keyword, called.text, called.karate_log);
        match caller.result.logs.last_mut() {
            Some(log) => log.extend(["\n", line.trim()]),
            None => caller.result.logs.push(line.trim().into()),
        }
        if called.result.status.fails() && !caller.result.status.fails() {
            (caller.result.status, caller.result.message) =
                (called.result.status, called.result.message);
        }
        caller.attachments.extend(called.attachments);
        Ok(())
    }

    /// Returns whether any of them failed.
    fn add_hooks(
        &self,
        attempt: &mut Attempt,
        kind: HookKind,
        hooks: Vec<wire::Step>,
    ) -> Result<bool> {
        let mut has_failed = false;
        for mut hook in hooks {
            let (result, attachments) = self.result(&mut hook)?;
            let Some(result) = result else { continue };
            (attempt.has_result, has_failed) = (true, has_failed || result.status.fails());
            let (name, position) = (hook.name.unwrap_or_default(), attempt.steps.len());
            attempt.hooks.push((
                Hook {
                    kind,
                    name,
                    position,
                    result,
                },
                attachments,
            ));
        }
        Ok(has_failed)
    }

    fn result(&self, step: &mut wire::Step) -> Result<(Option<StepResult>, Vec<Attached>)> {
        let keep = |embedding: &wire::Embedding| {
            let media_type = embedding
                .mime_type
                .as_deref()
                .or_else(|| embedding.media.as_ref()?.r#type.as_deref());
            let (name, body) = (
                embedding.name.as_deref(),
                Loose::text(embedding.data.as_ref()),
            );
            Attached::keep(
                self.spool,
                Given {
                    media_type,
                    name,
                    body,
                    encoding: Encoding::Unstated,
                },
            )
        };
        let attachments = step
            .embeddings
            .take()
            .iter()
            .flatten()
            .map(keep)
            .collect::<Result<_>>()?;
        let result = step.result.take().and_then(|result| {
            // pytest-bdd gives no status to the step at which an attempt failed that is then rerun.
            let status = self
                .dialect
                .status(result.status.as_deref().unwrap_or("failed"))?;
            let message = Lines::text(result.error_message);
            // cucumber-rs first says where the definition is, which changes with the code around it.
            let located = message
                .strip_prefix("Matched: ")
                .and_then(|rest| rest.split_once('\n'));
            let reason = located.map_or_else(|| message.clone(), |(_, reason)| reason.into());
            let mut ended = reason::result(status, [&reason], Some(&message));
            ended
                .logs
                .extend(Some(Lines::text(step.output.take())).filter(|output| !output.is_empty()));
            let duration =
                Duration::try_from_secs_f64(result.duration.unwrap_or(0.0) * self.dialect.unit());
            Some(StepResult {
                duration: duration.unwrap_or_default(),
                ..ended
            })
        });
        Ok((result, attachments))
    }

    fn listed(
        &self,
        mut step: wire::Step,
        result: StepResult,
        attachments: Vec<Attached>,
    ) -> Listed {
        let mut keyword = step.keyword.take().unwrap_or_default().replace('\n', " ");
        if matches!(
            self.dialect,
            Dialect::Behave | Dialect::PytestBdd | Dialect::Karate
        ) && !keyword.ends_with([' ', '\''])
        {
            keyword.push(' ');
        }
        let log = step
            .doc_string
            .take_if(|_| self.dialect == Dialect::Karate)
            .and_then(|doc| doc.value);
        Listed {
            keyword: if keyword.trim().is_empty() && self.dialect != Dialect::Karate {
                "* ".into()
            } else {
                keyword
            },
            text: step.name.take().unwrap_or_default(),
            line: line(step.line, step.location.as_deref()),
            karate_log: log.unwrap_or_default(),
            argument: argument(step),
            result,
            attachments,
        }
    }
}

/// behave gives `features/pay.feature:12` in the place of a line.
pub fn line(line: Option<usize>, location: Option<&str>) -> usize {
    line.or_else(|| location?.rsplit_once(':')?.1.parse().ok())
        .unwrap_or(0)
}

fn argument(step: wire::Step) -> Option<Box<Argument>> {
    let (mut rows, mut content) = (step.rows, step.text.map(|text| Lines::text(Some(text))));
    for argument in step.arguments.into_iter().flatten() {
        (rows, content) = (rows.or(argument.rows), content.or(argument.content));
    }
    let mut table: Vec<Vec<String>> = rows
        .into_iter()
        .flatten()
        .filter_map(|row| row.cells)
        .collect();
    if let Some(wire::Table { headings, rows }) = step.table.map(|table| *table) {
        table.extend(headings.into_iter().chain(rows.into_iter().flatten()));
    }
    let wire::DocString {
        value,
        content_type,
    } = step.doc_string.map(|doc| *doc).unwrap_or_default();
    let doc_string = value.or(content).map(|content| DocString {
        media_type: content_type.unwrap_or_default(),
        content: decode::with_line_feeds(content.into()).into(),
    });
    (!table.is_empty() || doc_string.is_some()).then(|| {
        Box::new(Argument {
            table,
            doc_string,
            doc_string_first: false,
        })
    })
}
