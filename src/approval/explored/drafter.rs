//! Plays steps for a review, where the system is at hand.

use super::sides::{Explored, Sides};
use crate::{
    explore::{Draft, ExploringStep, Replayer, changes::Cause},
    model::{
        Suite,
        exploration::{Plays, Position},
    },
};

/// The specs and the system that can play the new side.
pub struct Drafter<'a> {
    pub suite: &'a Suite,
    pub replayer: &'a Replayer,
    /// Whether this system has just made the new side. In a diff, it may have changed since.
    pub made_the_new_side: bool,
}

impl Drafter<'_> {
    /// Plays the old plays that the new side left out, so that they can be compared too.
    pub(super) fn replay(&self, explored: &mut Explored) {
        let Some(exploring) = self.step_of(explored) else {
            return;
        };
        let uncompared = explored.comparison(0).map(|it| it.uncompared_ends);
        let Sides::Records { records, replayed } = &mut explored.sides else {
            return;
        };
        // With other Thens, each old play has to be read again with its own.
        let uncompared = uncompared.filter(|_| records.old.probes() == records.new.probes());
        let ends = uncompared.unwrap_or_else(|| records.old.plays.ends());
        if ends.is_empty() {
            return;
        }
        if self.made_the_new_side || self.replayer.plays_as_recorded(exploring, &records.new) {
            let again = self.replayer.replay(exploring, (**records).as_ref(), &ends);
            *replayed = again.map(Box::new);
        }
    }

    pub(super) fn draft(&self, explored: &Explored, cause: &Cause) -> Option<Draft> {
        self.replayer
            .draft_change(self.step_of(explored)?, cause, explored.new_probes())
    }

    pub(super) fn draft_play(
        &self,
        explored: &Explored,
        plays: &Plays,
        end: Position,
    ) -> Option<Draft> {
        self.replayer
            .draft_play(self.step_of(explored)?, plays, end)
    }

    fn step_of(&self, explored: &Explored) -> Option<ExploringStep<'_>> {
        let change = &explored.change;
        let title = change.scenario()?;
        let mut features = self.suite.features.iter();
        let feature = features.find(|feature| feature.markdown_page() == change.page)?;
        let scenario = feature.scenarios.iter().find(|it| it.title == title)?;
        let position = explored.position;
        (position < scenario.steps.len()).then_some(ExploringStep {
            feature,
            scenario,
            position,
        })
    }
}
