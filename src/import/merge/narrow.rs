//! Applies our own filter to an imported suite, and notes what the runner left out.

use crate::{
    import::Imported,
    model::{Absence, Scenario, ScenarioId, Suite},
    problem::Problem,
    spec::select::{self, Filter},
    text::counted,
};

/// Without a filter of ours, the scenarios that have no result stay in the suite, and are shown as not run.
pub fn narrow(suite: &mut Suite, results: &mut Imported, filter: &Filter) {
    let missing = without_result(suite, results);
    results.is_filtered |= !missing.is_empty();
    let all_are_missing = !missing.is_empty() && missing.len() == judged_count(suite);
    note_unreadable_files(suite);

    let attempts = &results.attempts;
    if filter.narrows(suite) && results.is_filtered {
        let count = counted(missing.len(), "scenario");
        let reason = format!("the imported run left out {count}");
        select::keep(suite, &reason, |path, scenario| {
            attempts.has_run(path, scenario) || scenario.is_exploration()
        });
    } else {
        for id in missing {
            suite.note_without_result(id);
        }
    }
    filter.apply(suite);

    // A run that failed before its first scenario has already said why.
    if !suite.faults.is_empty() && attempts.is_empty() {
        return;
    }
    let nothing_ran = all_are_missing || (attempts.is_empty() && results.is_filtered);
    let only_explores = suite
        .scenarios()
        .all(|(_, scenario)| scenario.is_exploration());
    if nothing_ran && suite.faults.is_empty() && !only_explores {
        let cause = "no scenario was selected by the runner";
        let help = "Check its filters, and that it was no dry run.";
        suite.faults.push(Problem::new(cause, help));
    } else {
        select::require_scenarios(suite);
    }
}

fn is_for_the_runner(scenario: &Scenario) -> bool {
    !scenario.is_pending() && !scenario.is_exploration()
}

fn without_result(suite: &Suite, results: &Imported) -> Vec<ScenarioId> {
    let mut missing = Vec::new();
    for (id, scenario) in suite.scenarios() {
        let path = &suite.features[id.feature].path;
        if is_for_the_runner(scenario) && !results.attempts.has_run(path, scenario) {
            missing.push(id);
        }
    }
    missing
}

fn judged_count(suite: &Suite) -> usize {
    suite
        .scenarios()
        .filter(|(_, scenario)| is_for_the_runner(scenario))
        .count()
}

fn note_unreadable_files(suite: &mut Suite) {
    for feature in &suite.features {
        if feature.absence == Some(Absence::Unreadable) {
            let cause = "this file did not run, and cannot be read in full";
            let problem = Problem::new(cause, "Correct it, and run the suite again.");
            suite.without_result.push(problem.at(&feature.file, 0));
        }
    }
}
