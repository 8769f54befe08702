//! A run that plays the specs here.

use std::{
    collections::BTreeSet,
    sync::{Arc, atomic::Ordering},
};

use super::{
    Driver, Event, foreign,
    receiver::Receiver,
    running::{Outcomes, Prepared},
    specs::listed_sentences,
};
use crate::{
    explore::{self, Explorer, Guidance, Memory},
    import::{Delivered, RunId},
    model::{
        Feature, Hook, HookKind, Instruction, Outcome, Scenario, ScenarioId, Status, StepResult,
        Suite,
    },
    problem::{Findings, Problem, Result},
    report::messages::Emitter,
    run::{self, Advice, Plan, Player, Record, Vocabulary, world::panics},
    spec::{
        self, Keep, Reading, SpecFile,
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
    // Compiling the patterns and reading the embedded specs each take a moment.
    let (vocabulary, embedded) = rayon::join(|| driver.start_world(), || driver.embedded_suite());
    let reading = Reading::Strict(&|text| vocabulary.is_known(text));
    let keep = match config.emit_messages {
        Some(_) => Keep::Everything,
        None => Keep::OutlinesWithoutRows,
    };
    let (mut suite, files) = spec::read_keeping(keep, tree, &config.selection, reading, findings)?;
    for file in &files {
        suite.faults.extend(file.outlines_without_rows(filter));
    }

    filter.apply(&mut suite);
    // An empty shard is fine when the suite is not, so this comes before the split.
    select::require_scenarios(&mut suite);
    // A run that must be whole, and is, keeps its story and orphan checks.
    if let Some(shard) = config.shard
        && !(config.whole && shard.holds_all(&suite))
    {
        shard.apply(&mut suite);
    }
    make_playable(&mut suite, &vocabulary);
    suite.warnings.extend(unread_arguments(&vocabulary, &suite));

    let mut emitter = None;
    if let Some(path) = &config.emit_messages {
        let id = run_id(driver, filter, &files);
        let definitions = vocabulary.backend().definitions();
        emitter = Some(Emitter::start(path, &id, &files, &suite, definitions)?);
    }

    let sentences = listed_sentences(&vocabulary, &[&embedded, &suite]);
    // Only a program that ships its own specs is run in projects that have other steps.
    let ships_specs = !driver.embedded.is_empty();
    let advice = if ships_specs && foreign::are_specs_of_others(&suite, &vocabulary, &sentences) {
        Advice::Instead(foreign::ADVICE)
    } else {
        Advice::nearest(sentences.clone())
    };
    let player = Player {
        vocabulary,
        advice,
        timeout: config.timeout,
    };
    Ok(Prepared {
        suite,
        sentences,
        doubts: Vec::new(),
        emitter,
        has_own_steps: true,
        guidance: Arc::default(),
        outcomes: Box::new(player),
    })
}

/// Fits the steps to a backend: mends their typing, and marks those that explore.
pub fn make_playable(suite: &mut Suite, vocabulary: &Vocabulary) {
    vocabulary.forgive_typing(suite);
    explore::mark_instructions(suite, vocabulary);
}

/// A warning for each table or doc string under a step that does not read it.
fn unread_arguments(vocabulary: &Vocabulary, suite: &Suite) -> BTreeSet<Problem> {
    let mut warnings = BTreeSet::new();
    for (id, scenario) in suite
        .scenarios()
        .filter(|(_, scenario)| scenario.is_runnable())
    {
        for step in scenario.steps.iter().filter(|step| step.argument.is_some()) {
            if vocabulary.backend().takes_argument(&step.text) || !vocabulary.is_known(&step.text) {
                continue;
            }
            let argument = if step.table().is_empty() {
                "doc string"
            } else {
                "table"
            };
            let cause = format!(
                "this step takes no {argument}, so nothing in the one under it is played or checked"
            );
            let problem = Problem::new(cause, "Remove it, or move it under a step that reads it.");
            warnings.insert(problem.at(&suite.features[id.feature].file, step.line));
        }
    }
    warnings
}

/// What tells the shards of one run from those of another.
fn run_id(driver: &Driver, filter: &Filter, files: &[SpecFile]) -> RunId {
    let selection = &driver.config.selection;
    let mut inputs = String::new();
    for file in files {
        let hash = text::content_hash(file.text.as_bytes());
        inputs += &format!("{} {hash}\n", text::composed(&file.path));
    }
    inputs += &format!("{filter:?}{:?}", selection.tags);
    RunId {
        specs: text::content_hash(inputs.as_bytes()),
        shard: driver.config.shard,
        is_filtered: filter.is_set(),
        has_selection: selection.is_set(),
        is_as_written: true,
    }
}

impl Outcomes for Player {
    fn deliver(self: Box<Self>, driver: &Driver, receiver: &Arc<Receiver>) -> Result<Delivered> {
        let _restored_afterwards = WorkingFolder::keep();
        let part = Part {
            includes: |scenario| !scenario.is_learnt(),
            jobs: driver.config.jobs,
            guidance: Arc::clone(&receiver.guidance),
            memory: driver.explored.cloned(),
            deliver: Box::new(delivery_to(Arc::clone(receiver), driver.on_failure)),
        };
        play(*self, driver, &receiver.suite, part)?;
        Ok(stray_panics())
    }
}

/// Which of a suite's scenarios are played here, and how.
pub struct Part {
    pub includes: fn(&Scenario) -> bool,
    pub jobs: usize,
    pub guidance: Arc<Guidance>,
    pub memory: Option<Arc<Memory>>,
    pub deliver: Box<dyn Fn(ScenarioId, Outcome) + Send + Sync>,
}

pub fn play(player: Player, driver: &Driver, suite: &Arc<Suite>, part: Part) -> Result {
    let player = Arc::new(player);
    let explorer = Explorer {
        player: Arc::clone(&player),
        guidance: Arc::clone(&part.guidance),
        cancel: driver.cancel.clone(),
        memory: part.memory,
    };
    let play = async move |feature: &Feature, scenario: &Scenario, record: &Record| {
        explorer.play_scenario(feature, scenario, record).await
    };
    let plan = Plan {
        player,
        suite: Arc::clone(suite),
        includes: part.includes,
        jobs: part.jobs,
        at_once: driver.config.at_once,
        cancel: driver.cancel.clone(),
        deliver: part.deliver,
    };

    let scenarios = suite.scenarios().map(|(_, scenario)| scenario);
    let included: Vec<&Scenario> = scenarios.filter(|it| (part.includes)(it)).collect();
    let walk_count: usize = included.iter().copied().map(learnt_walks_of).sum();
    let played = run::play_all(plan, play, &|done| {
        let walks_taken = part.guidance.walks_taken.load(Ordering::Relaxed);
        (driver.on_event)(match walk_count {
            0 => Event::Progress {
                done,
                total: included.len(),
            },
            total => Event::Walked {
                done: walks_taken.min(total),
                total,
            },
        })
    });
    (driver.on_event)(Event::AllPlayed);
    played
}

fn learnt_walks_of(scenario: &Scenario) -> usize {
    match scenario.last_instruction() {
        Some(Instruction::Learn { walks, .. }) => walks,
        _ => 0,
    }
}

fn delivery_to(
    receiver: Arc<Receiver>,
    on_failure: Option<fn(&Problem)>,
) -> impl Fn(ScenarioId, Outcome) {
    move |id, outcome| {
        let scenario = receiver.suite.scenario(id);
        if let Some(on_failure) = on_failure
            && outcome.status(scenario).fails()
        {
            let file = &receiver.suite.features[id.feature].file;
            on_failure(&Problem::new(&scenario.title, "").at(file, scenario.line));
        }
        receiver.accept(id, outcome);
    }
}

/// A panic that no step heard of fails nothing, as under `cargo test`, but is not kept quiet.
fn stray_panics() -> Delivered {
    let logs = panics::take_strays();
    if logs.is_empty() {
        return Delivered::default();
    }
    let cause = "a task or thread that a step started has panicked";
    let warnings = logs
        .iter()
        .map(|panic| Problem::new(cause, panic))
        .collect();
    let hook = Hook {
        kind: HookKind::Run,
        name: "panics in tasks and threads".into(),
        position: 0,
        result: StepResult {
            logs,
            ..StepResult::ended(Status::Passed, "")
        },
    };
    Delivered {
        run_hooks: vec![hook],
        warnings,
        ..Delivered::default()
    }
}
