//! `rulebook explore`: explorations for their own sake, with no page and no gate.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use super::{
    Config, Driver, Purpose,
    live::{self, make_playable},
};
use crate::{
    explore::{self, Draft, ExploredStep, ExploringStep, Guidance, Listing, UnshownOutcome},
    locked,
    model::{Book, Outcome, Scenario, ScenarioId, Suite, exploration::BrokenRule},
    page,
    problem::{Findings, Problem, Result},
    run::Vocabulary,
    spec::{self, Reading},
    store::WorkingFolder,
};

/// What exploring found.
#[derive(Default)]
pub struct Survey {
    pub broken_rules: Vec<(BrokenRule, Draft)>,
    /// The explorations that fail for any other reason.
    pub failures: Vec<Problem>,
    pub books: Vec<Unshown>,
    pub move_count: usize,
    pub duration: Duration,
    /// Whether `check` would not explore like this, as the settings have no `[explore]`.
    pub lacks_setting: bool,
    pub is_of_a_teams_suite: bool,
}

/// What one book's explorations find and its written scenarios do not show.
pub struct Unshown {
    pub book: String,
    pub outcomes: Vec<UnshownOutcome>,
}

/// A suite whose explorations are ready to be played.
struct Explorable {
    suite: Arc<Suite>,
    guidance: Arc<Guidance>,
    vocabulary: Vocabulary,
}

impl Driver<'_> {
    /// What each exploration would try, with its file and title.
    pub fn list_explorations(&self) -> Result<Vec<(String, Listing)>> {
        let Explorable {
            suite,
            guidance,
            vocabulary,
        } = self.explorable()?;
        let replayer = self.replayer_with(guidance, vocabulary)?;
        let _restored_afterwards = WorkingFolder::keep();
        let mut listings = Vec::new();
        for (id, scenario) in suite.scenarios().filter(|(_, it)| is_explored(it)) {
            let feature = &suite.features[id.feature];
            let title = format!("{}: {}", feature.file, scenario.title);
            listings.push((title, replayer.listing(feature, scenario)));
        }
        Ok(listings)
    }

    pub fn survey(&self) -> Result<Survey> {
        let explorable = self.explorable()?;
        let _restored_afterwards = WorkingFolder::keep();
        let started = Instant::now();
        let outcomes = self.play_explorations(&explorable)?;

        let Explorable {
            suite,
            guidance,
            vocabulary,
        } = explorable;
        let mut survey = Survey {
            duration: started.elapsed(),
            failures: guidance.faults.clone(),
            lacks_setting: guidance.settings.explore.is_some()
                && self.config.guidance.explore.is_none(),
            is_of_a_teams_suite: self.config.workers.is_some(),
            ..Survey::default()
        };
        for (id, outcome) in &outcomes {
            survey.note_failures(&suite, *id, outcome);
        }

        let replayer = self.replayer_with(guidance, vocabulary)?;
        for book in &suite.books {
            let explored = explored_steps(&suite, book, &outcomes);
            for step in &explored {
                survey.move_count += step.record.plays.move_count();
            }
            let features: Vec<_> = book
                .features
                .iter()
                .map(|&it| &suite.features[it])
                .collect();
            survey.books.push(Unshown {
                book: book.title.clone(),
                outcomes: replayer.unshown(&features, &explored),
            });
        }
        self.workers.stop()?;
        Ok(survey)
    }

    fn play_explorations(&self, explorable: &Explorable) -> Result<Vec<(ScenarioId, Outcome)>> {
        let delivered = Arc::<Mutex<Vec<(ScenarioId, Outcome)>>>::default();
        let to_fill = Arc::clone(&delivered);
        let part = live::Part {
            includes: is_explored,
            jobs: self.exploring_jobs(),
            guidance: Arc::clone(&explorable.guidance),
            memory: None,
            deliver: Box::new(move |id, outcome| locked(&to_fill).push((id, outcome))),
        };
        let player = self.exploring_player(explorable.vocabulary.clone(), &explorable.guidance);
        live::play(player, self, &explorable.suite, part)?;

        let mut outcomes = std::mem::take(&mut *locked(&delivered));
        outcomes.sort_by_key(|(id, _)| *id);
        Ok(outcomes)
    }

    /// A filter picks the explorations. Every written scenario stays, to show what it shows.
    fn explorable(&self) -> Result<Explorable> {
        if let Some(problem) = self.config.why_no_live_steps() {
            return Err(problem.into());
        }
        let vocabulary = self.live_steps()?;
        let mut findings = Findings::default();
        let tree = self.tree(Purpose::Judge, &mut findings)?;
        let is_known = |text: &str| vocabulary.is_known(text);
        let reading = match self.config.workers {
            Some(_) => Reading::Official,
            None => Reading::Strict(&is_known),
        };
        let (mut suite, _) = spec::read(&tree, &self.config.selection, reading, findings)?;
        make_playable(&mut suite, &vocabulary);

        // This command is itself the request to explore, where nothing else makes one.
        let mut settings = self.config.guidance.clone();
        if !suite.scenarios().any(|(_, scenario)| is_explored(scenario)) {
            settings.explore.get_or_insert_default();
        }
        let guidance = Arc::new(Guidance::new(settings, &suite, &vocabulary));
        explore::add_scenarios(&mut suite, &guidance, |_, _| true);
        self.warn(&suite.warnings);

        let filter = self.filter(&tree)?;
        for feature in &mut suite.features {
            feature.scenarios.retain(|scenario| {
                !scenario.is_exploration()
                    || filter.admits(&feature.path, &scenario.title, scenario.tags.iter())
            });
        }
        if !suite.scenarios().any(|(_, scenario)| is_explored(scenario)) {
            return Err(nothing_to_explore(self.config).into());
        }
        Ok(Explorable {
            suite: Arc::new(suite),
            guidance,
            vocabulary,
        })
    }
}

fn is_explored(scenario: &Scenario) -> bool {
    scenario.is_exploration() && scenario.is_runnable()
}

fn nothing_to_explore(config: &Config) -> Problem {
    let help = "Check the filters, and `tags` under [explore]. \
        Exploring needs an exploration, or scenarios to learn its moves from.";
    Problem::new("there is nothing here to explore", help).at(config.features.display(), 0)
}

fn explored_steps<'a>(
    suite: &'a Suite,
    book: &Book,
    outcomes: &[(ScenarioId, Outcome)],
) -> Vec<ExploredStep<'a>> {
    let mut explored = Vec::new();
    for (id, outcome) in outcomes
        .iter()
        .filter(|(id, _)| book.features.contains(&id.feature))
    {
        for (position, result) in outcome.steps.iter().enumerate() {
            if let Some(record) = page::exploration::record_in(&result.frames) {
                let exploring = ExploringStep {
                    feature: &suite.features[id.feature],
                    scenario: suite.scenario(*id),
                    position,
                };
                explored.push(ExploredStep { exploring, record });
            }
        }
    }
    explored
}

impl Survey {
    fn note_failures(&mut self, suite: &Suite, id: ScenarioId, outcome: &Outcome) {
        let scenario = suite.scenario(id);
        for result in outcome.results().filter(|result| result.status.fails()) {
            if result.broken_rules().is_empty() {
                let problem =
                    Problem::new(format!("\"{}\" fails", scenario.title), &result.message);
                self.failures
                    .push(problem.at(&suite.features[id.feature].file, scenario.line));
            }
            for rule in result.broken_rules() {
                self.add_broken(rule, scenario);
            }
        }
    }

    /// Several explorations may break one rule, and the shortest of their plays is enough.
    fn add_broken(&mut self, rule: &BrokenRule, found_by: &Scenario) {
        let is_same = |known: &BrokenRule| known.file == rule.file && known.line == rule.line;
        let broken = &mut self.broken_rules;
        broken.retain(|(known, _)| !is_same(known) || known.steps.len() <= rule.steps.len());
        if !broken.iter().any(|(known, _)| is_same(known)) {
            broken.push((rule.clone(), Draft::of_broken(rule, found_by)));
        }
    }
}
