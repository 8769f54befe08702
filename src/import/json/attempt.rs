//! Reads one attempt at a scenario from the steps and hooks of its elements.

use std::time::Duration;

use chrono::DateTime;

use super::{dialect, wire};
use crate::{
    decode,
    import::{
        attachment::{Attachment, Encoding, RawAttachment},
        reading::RanHook,
        reason,
        slim::SlimResult,
    },
    model::{Argument, DocString, Hook, HookKind, Status, StepResult},
    problem::Result,
    store::Spool,
};

/// An attempt as the results list it. It may lack steps that its scenario has.
#[derive(Default)]
pub struct ListedAttempt {
    pub steps: Vec<ListedStep>,
    /// A hook's position counts the listed steps.
    pub hooks: Vec<RanHook>,
    /// Whether any step or hook has a result, or the scenario itself a verdict.
    pub has_result: bool,
    /// When it started, as the time since the epoch.
    pub started: Option<Duration>,
    /// Whether the results show that no retry follows.
    pub is_last: bool,
}

/// Every step of a run is held until the last is read, so its fields have no room to grow.
pub struct ListedStep {
    pub keyword: Option<Box<str>>,
    pub text: Box<str>,
    pub line: usize,
    pub argument: Option<Box<Argument>>,
    /// Only the feature file can say where the doc string ends, if there is one, and the log starts.
    pub doc_string_and_log: Option<Box<str>>,
    pub result: SlimResult,
    pub attachments: Box<[Attachment]>,
}

/// What a scenario's element, and the Backgrounds before it, give of an attempt.
#[derive(Default)]
pub struct Parts {
    before: Vec<wire::Step>,
    steps: Vec<wire::Step>,
    after: Vec<wire::Step>,
    /// Few runners give a verdict on a whole scenario.
    verdict: Option<Status>,
    scenario_line: usize,
    started: Option<Duration>,
    is_last_attempt: bool,
}

impl Parts {
    pub fn take_from(&mut self, element: &mut wire::Element) {
        self.before
            .extend(element.before.take().unwrap_or_default());
        self.steps.extend(element.steps.take().unwrap_or_default());
        self.after.extend(element.after.take().unwrap_or_default());
        self.after.extend(element.around.take().unwrap_or_default());
        self.verdict = element.status.as_deref().and_then(dialect::status);
        self.scenario_line = element.line.unwrap_or(0);
        self.started = start_of(element);
        self.is_last_attempt = element.is_last_attempt;
    }
}

fn start_of(element: &wire::Element) -> Option<Duration> {
    let text = element.start_timestamp.as_ref()?.as_str()?;
    let time = DateTime::parse_from_rfc3339(text).ok()?;
    let millis = u64::try_from(time.timestamp_millis()).ok()?;
    Some(Duration::from_millis(millis))
}

impl ListedAttempt {
    pub fn read(parts: Parts, spool: &Spool) -> Result<Self> {
        let mut reader = Reader {
            spool,
            attempt: Self {
                steps: Vec::with_capacity(parts.steps.len()),
                started: parts.started,
                is_last: parts.is_last_attempt,
                ..Self::default()
            },
            first_without_result: None,
        };
        reader.add_hooks(HookKind::Before, parts.before)?;
        for step in parts.steps {
            if is_hook(&step, parts.scenario_line) {
                reader.add_hook_among_steps(step)?;
            } else {
                reader.add_step(step)?;
            }
        }
        reader.add_hooks(HookKind::After, parts.after)?;

        if !reader.attempt.fails() {
            reader.look_for_unlisted_failure(parts.verdict);
        }
        reader.attempt.hooks.shrink_to_fit();
        Ok(reader.attempt)
    }

    fn hook_results(&self) -> impl Iterator<Item = &StepResult> {
        self.hooks.iter().map(|ran| &ran.hook.result)
    }

    fn statuses(&self) -> impl Iterator<Item = Status> {
        let of_steps = self.steps.iter().map(|step| step.result.status());
        of_steps.chain(self.hook_results().map(|result| result.status))
    }

    pub fn messages(&self) -> impl Iterator<Item = &str> {
        let of_steps = self.steps.iter().map(|step| step.result.message());
        of_steps.chain(self.hook_results().map(|result| result.message.as_str()))
    }

    pub fn durations(&self) -> impl Iterator<Item = Duration> {
        let of_steps = self.steps.iter().map(|step| step.result.duration());
        of_steps.chain(self.hook_results().map(|result| result.duration))
    }

    pub fn multiply_durations(&mut self, factor: u32) {
        for step in &mut self.steps {
            step.result.multiply_duration(factor);
        }
        for ran in &mut self.hooks {
            ran.hook.result.duration *= factor;
        }
    }

    pub fn attachments_mut(&mut self) -> impl Iterator<Item = &mut Attachment> {
        let of_steps = self.steps.iter_mut().flat_map(|step| &mut step.attachments);
        let of_hooks = self.hooks.iter_mut().flat_map(|ran| &mut ran.attachments);
        of_steps.chain(of_hooks)
    }

    /// Whether both list the same steps, as far as the shorter goes.
    pub fn has_steps_of(&self, other: &Self) -> bool {
        let mut pairs = self.steps.iter().zip(&other.steps);
        pairs.all(|(own, other)| own.text == other.text && own.argument == other.argument)
    }

    pub fn fails(&self) -> bool {
        self.statuses().any(Status::fails)
    }

    /// Whether something happened after which a runner plays no more steps.
    pub fn has_stopped(&self) -> bool {
        self.statuses().any(|status| status != Status::Passed)
    }
}

/// Some runners list hooks among the steps. Such a hook is marked, or else has no line in the feature file.
fn is_hook(step: &wire::Step, scenario_line: usize) -> bool {
    if step.hidden == Some(true) {
        return true;
    }
    if step.location.is_some() {
        return false;
    }
    let has_hook_keyword = matches!(step.keyword().trim(), "Before" | "After");
    match step.line {
        None => has_hook_keyword,
        Some(0) => has_hook_keyword || scenario_line > 0,
        Some(_) => false,
    }
}

struct Reader<'a> {
    spool: &'a Spool,
    attempt: ListedAttempt,
    /// The position of the first step that is listed without a result.
    first_without_result: Option<usize>,
}

impl Reader<'_> {
    fn add_step(&mut self, mut step: wire::Step) -> Result {
        let hooks_after = step.after.take().unwrap_or_default();
        self.add_hooks(HookKind::BeforeStep, step.before.take().unwrap_or_default())?;

        let result = take_result(&mut step);
        if result.is_some() {
            self.attempt.has_result = true;
        } else if self.first_without_result.is_none() {
            self.first_without_result = Some(self.attempt.steps.len());
        }
        let listed = ListedStep {
            keyword: keyword_of(&step),
            text: step.name.take().unwrap_or_default().into(),
            line: wire::line_of(step.line, step.location.as_deref()),
            doc_string_and_log: step.doc_string_and_log.take().map(Box::from),
            result: result.unwrap_or_default().into(),
            attachments: self.attachments_of(&step)?.into(),
            argument: argument_of(step),
        };
        self.attempt.steps.push(listed);

        self.add_hooks(HookKind::AfterStep, hooks_after)
    }

    fn add_hook_among_steps(&mut self, hook: wire::Step) -> Result {
        let kind = if self.attempt.steps.is_empty() && hook.keyword().trim() != "After" {
            HookKind::Before
        } else {
            HookKind::After
        };
        self.add_hooks(kind, vec![hook])
    }

    fn add_hooks(&mut self, kind: HookKind, hooks: Vec<wire::Step>) -> Result {
        for mut listed in hooks {
            let Some(result) = take_result(&mut listed) else {
                continue;
            };
            let attachments = self.attachments_of(&listed)?;
            let hook = Hook {
                kind,
                name: listed.name.unwrap_or_default(),
                position: self.attempt.steps.len(),
                result,
            };
            self.attempt.hooks.push(RanHook { hook, attachments });
            self.attempt.has_result = true;
        }
        Ok(())
    }

    fn attachments_of(&self, step: &wire::Step) -> Result<Vec<Attachment>> {
        let embeddings = step.embeddings.as_deref().unwrap_or_default();
        let mut attachments = Vec::with_capacity(embeddings.len());
        for embedding in embeddings {
            let raw = RawAttachment {
                media_type: embedding.media_type(),
                name: embedding.name.as_deref(),
                body: embedding.body(),
                encoding: Encoding::Unstated,
                url: None,
                line: 0,
            };
            attachments.push(raw.put_in(self.spool)?);
        }
        Ok(attachments)
    }

    /// No step or hook has failed. But the scenario may have, or a step may lack its result for no reason.
    fn look_for_unlisted_failure(&mut self, verdict: Option<Status>) {
        match verdict {
            Some(Status::Skipped) => {}
            Some(status) if status.fails() => self.add_unexplained_failure(),
            _ if self.attempt.steps.is_empty() => self.attempt.has_result = true,
            _ if self.attempt.has_result => self.fail_step_without_result(),
            _ => {}
        }
    }

    /// Puts the failure on a hook: one before the steps if none of them ran, and otherwise one after them.
    fn add_unexplained_failure(&mut self) {
        let attempt = &mut self.attempt;
        let message = "The results do not say why. See the runner's own output.";
        let mut hook = Hook {
            kind: HookKind::Before,
            name: String::new(),
            position: 0,
            result: StepResult::ended(Status::Failed, message),
        };
        if attempt.has_result {
            hook.kind = HookKind::After;
            hook.position = attempt.steps.len();
        }
        attempt.hooks.push(RanHook {
            hook,
            attachments: Vec::new(),
        });
        attempt.has_result = true;
    }

    fn fail_step_without_result(&mut self) {
        let Some(position) = self.first_without_result else {
            return;
        };
        let steps = &mut self.attempt.steps;
        let was_reached = steps[..position]
            .iter()
            .all(|earlier| earlier.result.status() == Status::Passed);
        if was_reached {
            steps[position].result = dialect::step_without_result().into();
        }
    }
}

/// Gives `None` if the step was never reached.
fn take_result(step: &mut wire::Step) -> Option<StepResult> {
    let listed = step.result.take()?;
    let status = dialect::status(listed.status.as_deref().unwrap_or("failed"))?;
    let wire::Text(message) = listed.error_message.unwrap_or_default();
    let mut result = reason::result(status, &[&message], Some(&message));

    if let Some(wire::Text(output)) = step.output.take()
        && !output.is_empty()
    {
        result.logs.push(output);
    }
    let seconds = listed.duration.unwrap_or(0.0) / 1e9;
    result.duration = Duration::try_from_secs_f64(seconds).unwrap_or_default();
    Some(result)
}

fn keyword_of(step: &wire::Step) -> Option<Box<str>> {
    let keyword = step.keyword();
    (!keyword.trim().is_empty()).then(|| keyword.replace('\n', " ").into())
}

/// Writers put a step's table, and its doc string, in one of three places each.
fn argument_of(step: wire::Step) -> Option<Box<Argument>> {
    let doc_string = step.doc_string.unwrap_or_default();
    let mut content = doc_string.value.or(step.text.map(|text| text.0));
    let mut rows = step.rows;
    for argument in step.arguments.unwrap_or_default() {
        match argument {
            wire::Argument::DocString(text) => content = content.or(Some(text)),
            wire::Argument::Parts {
                rows: given_rows,
                content: given_content,
            } => {
                content = content.or(given_content);
                rows = rows.or(given_rows);
            }
        }
    }

    let mut argument = Argument::default();
    for row in rows.unwrap_or_default() {
        argument.table.extend(row.cells.map(texts_of));
    }
    if let Some(table) = step.table {
        argument.table.extend(table.headings);
        argument.table.extend(table.rows.unwrap_or_default());
    }
    if let Some(content) = content {
        argument.doc_string = Some(DocString {
            media_type: doc_string.content_type.unwrap_or_default(),
            content: decode::with_line_feeds(content.into()).into(),
        });
    }

    if argument.table.is_empty() && argument.doc_string.is_none() {
        return None;
    }
    Some(Box::new(argument))
}

fn texts_of(cells: Vec<wire::Cell>) -> Vec<String> {
    let mut texts = Vec::with_capacity(cells.len());
    for wire::Cell::Bare(text) | wire::Cell::Wrapped { value: text } in cells {
        texts.push(text);
    }
    texts
}
