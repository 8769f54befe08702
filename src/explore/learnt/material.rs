//! What a learnt exploration has to work with, and what it has had to leave out.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{
    corpus::Script,
    group_of,
    repeating::Culprit,
    scripts_for,
    thens::{self, LearntThen},
    values::Values,
    walker::Walker,
};
use crate::{
    explore::play::{Failure, NOT_REPEATABLE, Start},
    model::{
        Step, StepKind,
        exploration::{Probe, WhyUnused},
    },
};

/// The scenarios and Thens that an exploration may still use.
pub struct Material {
    pub scripts: Vec<Script>,
    /// By their phrase.
    pub probes: BTreeMap<Arc<str>, Vec<Probe>>,
    pub unused: BTreeMap<Arc<str>, WhyUnused>,
}

/// Why the walks were given up.
pub enum Setback {
    /// They can be taken again without this phrase.
    Unusable(Arc<str>, WhyUnused),
    Fatal(Failure),
}

impl Material {
    pub async fn gather(start: &Start<'_>) -> Result<Self, Failure> {
        let mut material = Self {
            scripts: Vec::new(),
            probes: BTreeMap::new(),
            unused: BTreeMap::new(),
        };
        for phrase in group_of(start).iter().flat_map(|group| &group.barred) {
            material
                .unused
                .insert(Arc::clone(phrase), WhyUnused::Barred);
        }
        material.keep_scripts_that_work(start).await?;

        let values = Values::of(&material.scripts);
        for (phrase, then) in thens::learn(&start.blank(), &material.scripts, &values).await {
            match then {
                LearntThen::Probes(probes) => _ = material.probes.insert(phrase, probes),
                LearntThen::Consumes => _ = material.unused.insert(phrase, WhyUnused::Consumes),
            }
        }
        Ok(material)
    }

    /// Another feature's scenario is borrowed only if its moves pass after this Background.
    async fn keep_scripts_that_work(&mut self, start: &Start<'_>) -> Result<(), Failure> {
        start.play(&[], async |_| Ok(())).await?;
        let mut failing = BTreeSet::new();
        for script in scripts_for(start) {
            let moves = script.moves_after(&start.steps);
            let steps: Vec<Step> = moves.iter().map(|it| it.step.clone()).collect();
            if script.is_borrowed
                && let Err(failure) = start.play(&steps, async |_| Ok(())).await
            {
                let failed = failure.path.len().checked_sub(1).map(|last| &moves[last]);
                failing.extend(failed.map(|wording| Arc::clone(&wording.phrase)));
            } else {
                self.scripts.push(script);
            }
        }
        for wording in self.scripts.iter().flat_map(Script::wordings) {
            failing.remove(&wording.phrase);
        }
        for phrase in failing {
            self.unused.insert(phrase, WhyUnused::FailsHere);
        }
        Ok(())
    }

    pub fn leave_out(&mut self, phrase: Arc<str>, why: WhyUnused) {
        for script in &mut self.scripts {
            script.background.retain(|wording| wording.phrase != phrase);
            script.steps.retain(|wording| wording.phrase != phrase);
        }
        self.probes.remove(&phrase);
        self.unused.insert(phrase, why);
    }

    fn phrase_of_probe(&self, is_it: impl Fn(&Probe) -> bool) -> Option<&Arc<str>> {
        let mut phrases = self.probes.iter();
        let (phrase, _) = phrases.find(|(_, probes)| probes.iter().any(&is_it))?;
        Some(phrase)
    }

    /// A step that hangs or does not repeat is left out. Anything else fails the exploration.
    pub fn setback_from(&self, failure: Failure, walker: Option<&Walker>) -> Setback {
        let (step, why) = match (&failure.stuck_step, failure.path.last()) {
            (Some(step), _) => (&**step, WhyUnused::Hangs),
            (None, Some(step)) if failure.is_of_a_step => (step, WhyUnused::DoesNotRepeat),
            _ => return Setback::Fatal(failure),
        };
        let phrase = match step.kind {
            StepKind::Then => self.phrase_of_probe(|probe| probe.may_play_as(&step.text)),
            _ => walker.and_then(|walker| walker.phrase_of(step)),
        };
        match phrase {
            Some(phrase) => Setback::Unusable(Arc::clone(phrase), why),
            None => Setback::Fatal(failure),
        }
    }

    pub fn setback_for(&self, culprit: &Culprit, walker: &Walker) -> Setback {
        let phrase = match culprit {
            Culprit::Move(step) => walker.phrase_of(step),
            Culprit::Fact(topic) => self.phrase_of_probe(|probe| probe.topic() == *topic),
        };
        match phrase {
            Some(phrase) => Setback::Unusable(Arc::clone(phrase), WhyUnused::DoesNotRepeat),
            None => Setback::Fatal(Failure::new(NOT_REPEATABLE)),
        }
    }
}
