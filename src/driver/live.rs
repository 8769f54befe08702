//! A run that plays the specs here.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    Driver, Event, foreign,
    receiver::Receiver,
    run::{Outcomes, Prepared},
};
use crate::{
    import::{Delivered, RunId},
    model::{Hook, HookKind, Status, StepResult, Suite},
    problem::{Findings, Problem, Result},
    report::messages::Emitter,
    run::{Matcher, Plan, Vocabulary, panics},
    spec::{
        self, Source,
        select::{self, Filter},
        tree::Tree,
    },
    store::WorkingFolder,
    text,
};

pub fn prepare(
    driver: &Driver,
    tree: &Tree,
    filter: &Filter,
    findings: Findings,
) -> Result<Prepared> {
    let config = driver.config;
    let (vocabulary, embedded) =
        rayon::join(|| driver.system.vocabulary(), || driver.embedded_suite());
    let reading = spec::Reading::Strict(&|text| vocabulary.is_known(text));
    let (mut suite, sources) = spec::read_keeping(
        config.emit_messages.is_some(),
        tree,
        &config.selection,
        reading,
        findings,
    )?;
    for Source {
        path,
        file,
        document,
        ..
    } in &sources
    {
        suite
            .faults
            .extend(spec::outlines_without_rows(path, file, document, filter));
    }
    filter.apply(&mut suite);
    // An empty shard is fine when the suite is not, so this comes before the split.
    select::require_scenarios(&mut suite);
    if let Some(shard) = config.shard {
        shard.apply(&mut suite);
    }
    vocabulary.forgive_typing(&mut suite);
    suite
        .warnings
        .extend(unread_arguments(driver, &vocabulary, &suite));
    let emitter = match &config.emit_messages {
        Some(path) => Some(Emitter::start(
            path,
            &run_id(driver, filter, &sources),
            &sources,
            &suite,
            &vocabulary,
        )?),
        None => None,
    };
    rayon::spawn(|| drop(sources));
    let sentences = driver.vocabulary(&vocabulary, &[&embedded, &suite]);
    // Only a program that ships its own specs is run in projects that have other steps.
    let is_foreign = !driver.embedded.is_empty()
        && foreign::are_specs_of_others(&suite, &vocabulary, &sentences);
    let mut matcher = Matcher::new(vocabulary, sentences.clone());
    matcher.other_advice = is_foreign.then_some(foreign::ADVICE);
    Ok(Prepared {
        suite,
        emitter,
        doubts: Vec::new(),
        outcomes: Box::new(matcher),
        sentences,
    })
}

fn unread_arguments(driver: &Driver, vocabulary: &Vocabulary, suite: &Suite) -> BTreeSet<Problem> {
    let mut warnings = BTreeSet::new();
    for (id, scenario) in suite
        .scenarios()
        .filter(|(_, scenario)| scenario.is_runnable())
    {
        for step in scenario.steps.iter().filter(|step| step.argument.is_some()) {
            if !driver.system.takes_argument(&step.text) && vocabulary.is_known(&step.text) {
                let argument = if step.table().is_empty() {
                    "doc string"
                } else {
                    "table"
                };
                let cause = format!(
                    "this step takes no {argument}, so nothing in the one under it is played or checked"
                );
                let problem =
                    Problem::new(cause, "Remove it, or move it under a step that reads it.");
                warnings.insert(problem.at(&suite.features[id.feature].file, step.line));
            }
        }
    }
    warnings
}

fn run_id(driver: &Driver, filter: &Filter, sources: &[Source]) -> RunId {
    let hash = |source: &Source| {
        format!(
            "{} {}\n",
            text::composed(&source.path),
            text::content_hash(source.text.as_bytes())
        )
    };
    let hashes: String = sources.iter().map(hash).collect();
    RunId {
        specs: text::content_hash(
            format!("{hashes}{filter:?}{:?}", driver.config.selection.tags).as_bytes(),
        ),
        shard: driver.config.shard,
        is_filtered: filter.is_set(),
        has_selection: driver.config.selection.is_set(),
        is_as_written: true,
    }
}

impl Outcomes for Matcher {
    fn deliver(self: Box<Self>, driver: &Driver, receiver: &Arc<Receiver>) -> Result<Delivered> {
        let (total, shared) = (receiver.suite.scenario_count(), Arc::clone(receiver));
        let (on_failure, _folder) = (driver.on_failure, WorkingFolder::keep());
        let plan = Plan {
            suite: Arc::clone(&receiver.suite),
            jobs: driver.config.jobs,
            at_once: driver.config.at_once,
            timeout: driver.config.timeout,
            cancel: driver.cancel.clone(),
            deliver: Box::new(move |id, outcome| {
                let (suite, scenario) = (&shared.suite, shared.suite.scenario(id));
                if let Some(tell) = on_failure.filter(|_| outcome.status(scenario).fails()) {
                    tell(
                        &Problem::new(&scenario.title, "")
                            .at(&suite.features[id.feature].file, scenario.line),
                    );
                }
                shared.accept(id, outcome);
            }),
        };
        let progress = |done| (driver.on_event)(Event::Progress { done, total });
        let played = Arc::clone(driver.system).play_all(driver, *self, plan, &progress);
        (driver.on_event)(Event::AllPlayed);
        played.map(|()| stray_panics())
    }
}

/// A panic that no step heard of fails nothing, as under `cargo test`, but is not kept quiet.
fn stray_panics() -> Delivered {
    let logs = panics::take_strays();
    if logs.is_empty() {
        return Delivered::default();
    }
    let warnings = logs
        .iter()
        .map(|panic| Problem::new("a task or thread that a step started has panicked", panic))
        .collect();
    let result = StepResult {
        logs,
        ..StepResult::ended(Status::Passed, "")
    };
    let hook = Hook {
        kind: HookKind::Run,
        name: "panics in tasks and threads".into(),
        position: 0,
        result,
    };
    Delivered {
        run_hooks: vec![hook],
        warnings,
        ..Delivered::default()
    }
}
