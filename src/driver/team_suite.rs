//! A run of the team's own suite, which Rulebook starts and then imports.

use std::{env, process::Command, sync::Arc};

use super::{
    Driver, Event,
    config::{Delivery, Launch, TeamSuite},
    imported,
    running::Prepared,
    suite_plan::SuitePlan,
    unplayed,
};
use crate::{
    import::{self, Named, ResultFiles},
    model::Suite,
    problem::{Error, Findings, Problem, Result},
    process::{self, Runner},
    runners::{self, Exchange, Exit, FilesBefore, Observer},
    spec::{
        select::{self, Filter},
        tree::Tree,
    },
    store::resolved,
};

/// Holds the folder of the suite that is being run, so that a command cannot start itself again.
const RUNNING_IN: &str = "RULEBOOK_SUITE_FOLDER";

/// How the import starts its warning about feature files that the results lack.
const ABSENT_FILE_WARNING: &str = "the results have nothing of this file";

pub fn prepare(
    driver: &Driver,
    team_suite: &TeamSuite,
    tree: &Tree,
    filter: &Filter,
    findings: Findings,
) -> Result<Prepared> {
    let run = SuiteRun {
        driver,
        team_suite,
        tree,
        filter,
    };
    run.refuse_what_cannot_work()?;
    let plan = run.plan();
    if plan.leaves_out_everything() {
        return run.of_nothing(findings);
    }

    let finished = match driver.kept_results() {
        Some(finished) => finished,
        None => Arc::new(run.execute(&plan)?),
    };
    if let Some(kept) = driver.kept {
        kept.keep_results(Arc::clone(&finished));
    }
    let imported = import::read(
        &finished.files,
        tree,
        &driver.config.selection,
        filter,
        findings,
    );
    let mut imported = imported.map_err(|error| finished.exit.explaining(error))?;

    run.narrow(&mut imported.suite, &plan);
    if !finished.exit.is_success() && !imported.shows_failure {
        imported.suite.faults.push(finished.exit.as_fault());
    }
    Ok(imported::prepared(driver, imported))
}

struct SuiteRun<'a> {
    driver: &'a Driver<'a>,
    team_suite: &'a TeamSuite,
    tree: &'a Tree<'a>,
    filter: &'a Filter,
}

pub struct Finished {
    files: ResultFiles,
    exit: Exit,
    /// It may hold the files, so it stays until they have been read.
    _exchange: Exchange,
}

impl SuiteRun<'_> {
    fn refuse_what_cannot_work(&self) -> Result {
        if self.driver.config.emit_messages.is_some() {
            let cause = "--emit-messages needs a live run, but the settings name another runner";
            let help = "Leave it out, and have that runner write its own messages.";
            return Err(Problem::new(cause, help).into());
        }
        let folder = resolved(&self.team_suite.folder);
        if env::var_os(RUNNING_IN).is_some_and(|running| running == folder) {
            let cause = "the suite's command starts Rulebook, which would start that command again";
            let help = "Make `command` run only the suite.";
            return Err(Problem::new(cause, help).into());
        }
        Ok(())
    }

    fn is_partial(&self) -> bool {
        self.filter.is_set() || self.driver.config.shard.is_some()
    }

    /// A `command` runs as it is written, and so must whatever writes the files of `results`.
    fn chooses_scenarios(&self) -> bool {
        matches!(self.team_suite.launch, Launch::UsualCommandOf(_))
            && matches!(self.team_suite.delivery, Delivery::AskedOf(_))
    }

    fn plan(&self) -> SuitePlan {
        let config = self.driver.config;
        if !self.chooses_scenarios() {
            // The plan then serves only to show progress, which only an adapter reports.
            let tree = match self.team_suite.delivery {
                Delivery::AskedOf(_) => self.tree,
                Delivery::Files(_) => &Tree::default(),
            };
            return SuitePlan::new(tree, &Default::default(), &Filter::default());
        }
        if self.is_partial() && self.tree.features.is_empty() {
            let cause = "there are no specs here to choose from, so the whole suite runs";
            let help = "Set `features` to the folder of the feature files.";
            let warning = Problem::new(cause, help).at(self.tree.root.display(), 0);
            self.driver.warn(&[warning]);
        }
        let mut plan = SuitePlan::new(self.tree, &config.selection, self.filter);
        if let Some(shard) = config.shard {
            plan.keep_shard(shard);
        }
        plan
    }

    /// An empty shard passes, and any other run of nothing fails. Neither needs the suite.
    fn of_nothing(&self, findings: Findings) -> Result<Prepared> {
        let mut prepared = unplayed::prepare(self.driver, self.tree, self.filter, findings)?;
        let suite = &mut prepared.suite;
        suite.is_unplayed = false;
        if suite.faults.is_empty() {
            select::require_scenarios(suite);
        }
        if let Some(shard) = self.driver.config.shard {
            shard.apply(suite);
        }
        Ok(prepared)
    }

    fn execute(&self, plan: &SuitePlan) -> Result<Finished> {
        let exchange = Exchange::new(&plan.left_out())?;
        let mut command = self.command()?;
        match &self.team_suite.delivery {
            Delivery::Files(files) => {
                let before = FilesBefore::note(files)?;
                let exit = self.follow(command, None)?;
                let unwritten = before.unwritten()?;
                if !unwritten.is_empty() {
                    return Err(exit.explaining(Error(unwritten)));
                }
                let files = files.clone();
                Ok(Finished {
                    files,
                    exit,
                    _exchange: exchange,
                })
            }
            Delivery::AskedOf(runner) => {
                if self.is_partial() {
                    exchange.mark_partial()?;
                }
                exchange.make_known_to(&mut command);
                runners::adapter(*runner).install(&mut command, &exchange)?;
                let count = Count {
                    exchange: &exchange,
                    total: plan.count_to_run(),
                };
                let exit = self.follow(command, Some(count))?;
                self.collect(*runner, exchange, exit)
            }
        }
    }

    fn command(&self) -> Result<Command> {
        let folder = &self.team_suite.folder;
        let mut command = match &self.team_suite.launch {
            Launch::Command(line) => {
                let mut command = process::shell(line);
                process::tools::activate_venv(&mut command, folder);
                command
            }
            Launch::UsualCommandOf(runner) => runners::adapter(*runner).usual_command(folder)?,
        };
        command.current_dir(folder);
        command.env(RUNNING_IN, resolved(folder));
        Ok(command)
    }

    fn follow(&self, command: Command, count: Option<Count>) -> Result<Exit> {
        let command_line = match &self.team_suite.launch {
            Launch::Command(line) => line.trim().to_owned(),
            Launch::UsualCommandOf(_) => runners::short_form_of(&command),
        };
        let driver = self.driver;
        (driver.on_event)(Event::SuiteStarted(&command_line));
        let ending = runners::follow(command, &Reporter { driver, count });
        (driver.on_event)(Event::AllPlayed);

        match ending {
            Ok(Some(ending)) => Ok(Exit {
                command_line,
                ending,
            }),
            Ok(None) => Err(Problem::new("the run was cancelled", "Run it again.").into()),
            Err(error) => Err(runners::cannot_start(&command_line, &error.to_string()).into()),
        }
    }

    fn collect(&self, runner: Runner, exchange: Exchange, exit: Exit) -> Result<Finished> {
        let paths = runners::adapter(runner).collect(&exchange)?;
        if paths.is_empty() {
            let cause = format!("{runner} gave no results");
            let help = format!(
                "Check that `{}` finds the scenarios, and that {runner} is installed.\n\
                 If the suite starts in another way, or in a container, set `command` and `results`.",
                exit.command_line
            );
            return Err(exit.explaining(Problem::new(cause, help).into()));
        }
        let named = paths.into_iter().map(|path| Named {
            label: String::new(),
            path,
        });
        let files = ResultFiles {
            first_attempts: named.collect(),
            reruns: Vec::new(),
        };
        Ok(Finished {
            files,
            exit,
            _exchange: exchange,
        })
    }

    /// Keeps the shard that was asked for. The import has applied the other filters.
    fn narrow(&self, suite: &mut Suite, plan: &SuitePlan) {
        let config = self.driver.config;
        // A run that must be whole, and is, keeps its story and orphan checks.
        let shard = config
            .shard
            .filter(|shard| !(config.whole && shard.holds_all(suite)));
        let is_planned = self.chooses_scenarios() && !self.tree.features.is_empty();
        if !is_planned {
            if let Some(shard) = shard {
                shard.apply(suite);
            }
            return;
        }

        let mut reasons = Vec::new();
        if suite.partial.is_some() {
            reasons.push("filtered".to_owned());
        }
        if let Some(shard) = shard {
            let reason = format!("shard {shard}");
            plan.remove_other_shards(suite, &reason);
            reasons.push(reason);
        }
        // What Rulebook itself left out is no news about the runner.
        if self.is_partial() && suite.partial.is_some() && plan.is_carried_out_in(suite) {
            suite.partial = Some(reasons.join(", "));
            suite
                .warnings
                .retain(|it| !it.cause.starts_with(ABSENT_FILE_WARNING));
        }
    }
}

/// Turns what a running suite does into the driver's events.
struct Reporter<'a> {
    driver: &'a Driver<'a>,
    count: Option<Count<'a>>,
}

struct Count<'a> {
    exchange: &'a Exchange,
    total: usize,
}

impl Observer for Reporter<'_> {
    fn output(&self, lines: &str) {
        (self.driver.on_event)(Event::SuiteOutput(lines));
    }

    fn tick(&self) {
        let event = match self.count {
            Some(Count { exchange, total }) if total > 0 => {
                let done = exchange.finished_scenarios().min(total);
                Event::Progress { done, total }
            }
            _ => Event::SuiteStillRunning,
        };
        (self.driver.on_event)(event);
    }

    fn is_cancelled(&self) -> bool {
        self.driver.cancel.is_requested()
    }
}
