//! Several tests may play one scenario, such as one for each browser. A rerun must make up for each that failed.

use foldhash::HashMap;

use crate::import::reading::{Attempt, RanScenario, Run};

/// One test's run of a scenario.
pub struct TestRun {
    pub test_id: String,
    pub scenario: RanScenario,
}

impl TestRun {
    fn last_attempt(&self) -> Option<&Attempt> {
        self.scenario.attempts.last()
    }

    fn run_number(&self) -> Option<usize> {
        Some(self.last_attempt()?.run)
    }

    fn fails(&self) -> bool {
        self.last_attempt().is_some_and(Attempt::fails)
    }

    fn passes(&self) -> bool {
        let last = self.last_attempt();
        last.is_some_and(|attempt| !attempt.fails() && !attempt.is_skipped())
    }
}

/// Takes the attempts from each pass in a rerun, while another test of its scenario still stands failed.
///
/// `tests` are in the order of their runs.
pub fn withhold_passes(tests: &mut [TestRun], runs: &[Run]) {
    let mut by_scenario: HashMap<usize, Vec<&mut TestRun>> = HashMap::default();
    for test in tests.iter_mut().filter(|test| test.run_number().is_some()) {
        let position = test.scenario.position;
        by_scenario.entry(position).or_default().push(test);
    }

    for mut of_scenario in by_scenario.into_values() {
        // Tests in different modules may share an id, which is then here more than once.
        let mut failed_ids = Vec::new();
        for of_run in of_scenario.chunk_by_mut(|one, next| one.run_number() == next.run_number()) {
            if of_run[0].run_number().is_some_and(|run| runs[run].is_rerun) {
                apply_rerun(of_run, &mut failed_ids);
            } else {
                let failed = of_run.iter().filter(|test| test.fails());
                failed_ids.extend(failed.map(|test| test.test_id.clone()));
            }
        }
    }
}

fn apply_rerun(tests: &mut [&mut TestRun], failed_ids: &mut Vec<String>) {
    for test in tests.iter().filter(|test| test.passes()) {
        if let Some(index) = failed_ids.iter().position(|id| *id == test.test_id) {
            failed_ids.swap_remove(index);
        }
    }
    for test in tests.iter().filter(|test| test.fails()) {
        if !failed_ids.contains(&test.test_id) {
            failed_ids.push(test.test_id.clone());
        }
    }

    if !failed_ids.is_empty() {
        for test in tests.iter_mut().filter(|test| test.passes()) {
            test.scenario.attempts.clear();
        }
    }
}
