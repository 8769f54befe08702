//! Sets apart the explorations of a team's suite, which a worker plays and the runner leaves out.

use crate::{
    model::{Absence, Scenario, Suite},
    spec::instruction,
};

pub fn set_apart(suite: &mut Suite) {
    for step in suite.steps_mut() {
        step.instruction = instruction::parse(&step.text).map(Box::new);
    }

    // The results rightly have nothing of a file that holds only explorations.
    for feature in &mut suite.features {
        let scenarios = &feature.scenarios;
        let only_explores = scenarios.iter().any(Scenario::is_exploration)
            && scenarios
                .iter()
                .all(|scenario| scenario.is_exploration() || scenario.is_pending());
        if only_explores && feature.absence == Some(Absence::Whole) {
            feature.absence = None;
        }
    }
}
