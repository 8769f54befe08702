//! Holds a worker to the verdicts of the team's own runner.
//!
//! If a written scenario ends otherwise in a worker, then the worker lacks something that the
//! runner has, and nothing that it explores can be trusted.

use futures::executor::block_on;

use crate::{
    driver::running::Outcomes,
    explore::Guidance,
    model::{Feature, Scenario, Status, Step, StepResult, Suite},
    problem::Problem,
    run::{Cancel, Player, Record},
};

/// More would only repeat one cause, and each may cost the start of a worker.
const MOST_DISAGREEMENTS: usize = 5;
const ADVICE: &str = "A scenario must not depend on the ones before it, on chance, or on a setting \
    that only the suite's own command gives.";

/// The first step or hook that does not pass.
struct Stop {
    line: usize,
    /// The step as it is written, or which hooks.
    title: String,
    result: StepResult,
}

/// Plays the written scenarios again, and gives a problem for each that ends otherwise.
pub fn disagreements(
    player: &Player,
    suite: &Suite,
    results: &dyn Outcomes,
    guidance: &Guidance,
    cancel: &Cancel,
) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (id, scenario) in suite.scenarios() {
        if problems.len() == MOST_DISAGREEMENTS || cancel.is_requested() {
            break;
        }
        let feature = &suite.features[id.feature];
        if scenario.is_runnable()
            && !scenario.is_exploration()
            && guidance.may_replay(scenario)
            && let Some(status) = results.known_status(feature, scenario)
            && status != Status::Skipped
        {
            let stop = block_on(play(player, feature, scenario));
            problems.extend(compare(status, stop, feature, scenario));
        }
    }
    problems
}

async fn play(player: &Player, feature: &Feature, scenario: &Scenario) -> Option<Stop> {
    let mut play = player.unseen_play(feature, scenario, Record::unwatched());
    let mut stop = Stop::at(scenario.line, "Before hooks".into(), play.open().await);
    if stop.is_none() {
        let steps: Vec<&Step> = scenario.steps.iter().collect();
        let mut results = play.steps(&steps).await;
        if let Some(last) = results.pop() {
            let step = steps[results.len()];
            stop = Stop::at(step.line, step.sentence(), last);
        }
    }
    let closed = play.close().await;
    stop.or(Stop::at(scenario.line, "After hooks".into(), closed))
}

impl Stop {
    fn at(line: usize, title: String, result: StepResult) -> Option<Self> {
        if result.status == Status::Passed {
            return None;
        }
        Some(Self {
            line,
            title,
            result,
        })
    }
}

fn compare(
    under_runner: Status,
    stop: Option<Stop>,
    feature: &Feature,
    scenario: &Scenario,
) -> Option<Problem> {
    let title = &scenario.title;
    match stop {
        Some(stop) if under_runner == Status::Passed => {
            let cause =
                format!("\"{title}\" passes under the suite's own runner, but not in a worker");
            let reason = match stop.result.message.as_str() {
                "" => stop.result.status.word(),
                message => message,
            };
            let help = format!("{}\n{reason}\n{ADVICE}", stop.title);
            Some(Problem::new(cause, help).at(&feature.file, stop.line))
        }
        None if under_runner.fails() => {
            let cause =
                format!("\"{title}\" fails under the suite's own runner, but passes in a worker");
            Some(Problem::new(cause, ADVICE).at(&feature.file, scenario.line))
        }
        _ => None,
    }
}
