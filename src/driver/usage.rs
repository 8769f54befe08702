//! Finds the step definitions that no scenario uses. It plays nothing.

use std::{collections::HashSet, fs};

use super::{Driver, Purpose, Source, imported, live::make_playable};
use crate::{
    import::{self, ResultFiles},
    model::{
        Sentence, Step, StepKind,
        naming::{self, IMAGES},
    },
    page::exploration::record,
    problem::{Findings, Problem, Result},
    run::{StepText, Vocabulary},
    spec::{
        self, Reading,
        select::{Filter, Selection},
    },
    store::packed,
};

#[derive(Default)]
pub struct StepUsage {
    pub definition_count: usize,
    pub unused: Vec<Sentence>,
    /// No scenario has these as a step, but an approved exploration has them as a move or a fact.
    pub only_explored: Vec<Sentence>,
    /// Whether there may be scenarios whose steps were not counted.
    pub is_partial: bool,
}

impl Driver<'_> {
    pub fn step_usage(&self) -> Result<StepUsage> {
        let config = self.config;
        let prefers_results = matches!(config.source, Source::Results(_));
        match (config.source.named_results(), config.why_no_live_steps()) {
            (Some(files), Some(_)) => self.usage_in_results(files),
            (Some(files), None) if prefers_results => self.usage_in_results(files),
            (None, Some(reason)) => Err(unknowable(&reason.cause).into()),
            (_, None) => self.usage_in_specs(),
        }
    }

    fn usage_in_results(&self, files: &ResultFiles) -> Result<StepUsage> {
        let mut findings = Findings::default();
        let tree = self.tree(Purpose::Judge, &mut findings)?;
        let everything = Selection::default();
        let imported = import::read(files, &tree, &everything, &Filter::default(), findings)?;
        self.warn(&imported.doubts);
        self.report_age(files);

        let run = imported::prepared(self, imported);
        if run.sentences.is_empty() {
            return Err(unknowable("the results name no step definitions").into());
        }
        if run.sentences.iter().all(|it| it.uses.is_none()) {
            return Err(unknowable("the results do not say which definition a step has").into());
        }
        let mut usage = StepUsage::of(run.sentences);
        usage.is_partial = !run.suite.without_result.is_empty();
        if run.has_own_steps {
            self.set_explored_apart(&mut usage, &self.start_world());
        }
        Ok(usage)
    }

    /// Every scenario on disk counts, even one that the settings' `tags` leave out: it would break
    /// too, if its step were deleted.
    fn usage_in_specs(&self) -> Result<StepUsage> {
        let config = self.config;
        let mut findings = Findings::default();
        let outputs = [config.out.as_path(), config.approved.as_path()];
        let tree = spec::tree::Tree::on_disk(&config.feature_paths, &outputs, &mut findings)?;
        let vocabulary = self.live_steps()?;
        let is_known = |text: &str| vocabulary.is_known(text);
        let reading = match config.workers {
            Some(_) => Reading::Official,
            None => Reading::Strict(&is_known),
        };
        let (mut suite, _) = spec::read(&tree, &Selection::default(), reading, findings)?;
        if config.workers.is_none() {
            make_playable(&mut suite, &vocabulary);
        }

        let mut usage = StepUsage::of(vocabulary.sentences(&[&suite]));
        // A worker that breaks down matches nothing, which must not read as leave to delete it all.
        let matches_nothing = usage.unused.len() == usage.definition_count;
        if config.workers.is_some() && matches_nothing && suite.scenario_count() > 0 {
            let cause = "the runner matched no step of the specs, so what is unused is not known";
            let help = "Check `features` in the settings, and that `rulebook build` passes.";
            return Err(Problem::new(cause, help).into());
        }
        self.set_explored_apart(&mut usage, &vocabulary);
        Ok(usage)
    }

    fn set_explored_apart(&self, usage: &mut StepUsage, vocabulary: &Vocabulary) {
        if usage.unused.is_empty() || !vocabulary.backend().explores() {
            return;
        }
        let steps = self.explored_steps();
        let texts: Vec<StepText> = steps.iter().map(StepText::from).collect();
        let matches = vocabulary.backend().matches(&texts);
        let found = matches.iter().flat_map(|matches| matches.iter());
        let positions: HashSet<usize> = found.map(|found| found.definition).collect();

        for position in positions {
            let definition = &vocabulary.backend().definitions()[position];
            let explored = usage.unused.extract_if(.., |it| {
                it.text == definition.sentence
                    && it.file == definition.file
                    && it.line == definition.line
            });
            usage.only_explored.extend(explored);
        }
        usage.only_explored.sort_by(by_place);
    }

    /// The moves and the facts in the records of the approved explorations.
    fn explored_steps(&self) -> HashSet<Step> {
        let mut steps = HashSet::new();
        let entries = fs::read_dir(self.config.approved.join(IMAGES));
        for entry in entries.into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if naming::is_record_name(&name)
                && let Ok(data) = fs::read(entry.path())
                && let Some(json) = packed::unpack(&name, &data)
                && let Some(record) = record::read(&json)
            {
                for position in record.plays.positions() {
                    let played = record.plays.played(position);
                    steps.insert(played.step.bare());
                    let facts = played.changes.iter().filter_map(|it| it.sentence.clone());
                    steps.extend(facts.map(|fact| Step::new(StepKind::Then, fact)));
                }
            }
        }
        steps
    }
}

impl StepUsage {
    fn of(mut sentences: Vec<Sentence>) -> Self {
        sentences.retain(|sentence| sentence.uses.is_some());
        let definition_count = sentences.len();
        sentences.retain(Sentence::is_unused);
        sentences.sort_by(by_place);
        Self {
            definition_count,
            unused: sentences,
            ..Self::default()
        }
    }
}

fn by_place(one: &Sentence, other: &Sentence) -> std::cmp::Ordering {
    one.file.cmp(&other.file).then(one.line.cmp(&other.line))
}

fn unknowable(reason: &str) -> Problem {
    Problem::new(
        format!("which step definitions are unused cannot be known: {reason}"),
        "It is known for a Rust World, for a `runner` of cucumber-js, behave or cucumber-jvm, and \
         for results in Cucumber Messages that hold step definitions.",
    )
}
