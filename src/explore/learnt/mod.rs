//! Explores a suite that was not written for it, with moves and facts learnt from its own steps.
//!
//! Approved pages depend on every choice that is made here. A change to one must keep older pages
//! passing, as `docs/page-format.md` says.

mod corpus;
mod lesson;
mod lots;
mod offers;
mod quantity;
mod repeating;
mod route;
mod scenarios;
mod thens;
mod values;
mod variations;
mod walker;
mod wording;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, atomic::Ordering},
};

pub use self::{
    corpus::Corpus,
    offers::{Listing, editor_moves, editor_probes, listing},
    scenarios::add_scenarios,
};
use self::{
    corpus::{Group, Script},
    lesson::Lesson,
    repeating::{Culprit, Repeater},
    route::Route,
    thens::LearntThen,
    values::Values,
    walker::Walker,
};
use super::{
    play::{Failure, NOT_REPEATABLE, Start},
    recording::{Pictures, Recording},
    walks::MOST_MOVES,
};
use crate::model::{
    Step, StepKind,
    exploration::{ExplorationReport, Position, Probe, Purpose, Unused, WhyUnused},
};

/// A variation is short, so this many of them cost less than one walk.
const VARIATIONS_FOR_EACH_WALK: usize = 2;

/// The scenarios and Thens that an exploration may still use.
struct Material {
    scripts: Vec<Script>,
    /// By their phrase.
    probes: BTreeMap<Arc<str>, Vec<Probe>>,
    unused: BTreeMap<Arc<str>, WhyUnused>,
}

/// Why the walks were given up.
enum Setback {
    /// They can be taken again without this phrase.
    Unusable(Arc<str>, WhyUnused),
    Fatal(Failure),
}

pub async fn explore(
    start: &Start<'_>,
    walks: usize,
    length: usize,
) -> Result<ExplorationReport, Failure> {
    if walks.saturating_mul(length.saturating_add(1)) > MOST_MOVES {
        return Err(Failure::new(format!(
            "That passes the limit of {MOST_MOVES} moves for one feature. Lower `walks` or `moves`."
        )));
    }
    let mut material = Material::gather(start).await?;
    // The page must not depend on when a phrase was found out, so the walks start afresh without it.
    loop {
        match take_walks(start, &material, walks, length).await {
            Ok(report) => return Ok(report),
            Err(Setback::Unusable(phrase, why)) => material.leave_out(phrase, why),
            Err(Setback::Fatal(failure)) => return Err(failure),
        }
    }
}

fn group_of<'a>(start: &Start<'a>) -> Option<&'a Group> {
    let corpus = start.guidance.corpus.as_ref()?;
    corpus.group(&start.feature.file, start.scenario.explored_rule())
}

fn scripts_for(start: &Start) -> Vec<Script> {
    match &start.guidance.corpus {
        Some(corpus) => corpus.scripts_for(group_of(start)),
        None => Vec::new(),
    }
}

impl Material {
    async fn gather(start: &Start<'_>) -> Result<Self, Failure> {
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

    fn leave_out(&mut self, phrase: Arc<str>, why: WhyUnused) {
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
    fn setback_from(&self, failure: Failure, walker: Option<&Walker>) -> Setback {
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

    fn setback_for(&self, culprit: &Culprit, walker: &Walker) -> Setback {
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

/// No two have one topic, and none is barred or undefined.
fn playable_probes<'a>(start: &Start, probes: impl Iterator<Item = &'a Probe>) -> Vec<Probe> {
    let mut topics = BTreeSet::new();
    let playable =
        probes.filter(|probe| start.can_play(&probe.step) && topics.insert(probe.topic()));
    playable.cloned().collect()
}

async fn take_walks(
    start: &Start<'_>,
    material: &Material,
    walks: usize,
    length: usize,
) -> Result<ExplorationReport, Setback> {
    let probes = playable_probes(start, material.probes.values().flatten());
    let start = &Start {
        probes: Some(&probes),
        ..start.clone()
    };
    let lesson = Lesson::of(&material.scripts, &start.steps);
    let recording = Recording::begin_with_rules(start, Pictures::Ignored).await;
    let recording = recording.map_err(|failure| material.setback_from(failure, None))?;
    let mut tour = Tour {
        start,
        material,
        walker: Walker::new(start, &lesson, recording),
    };

    // The scenarios as they are written show which facts repeat, should a later walk not.
    let mut written_ends = vec![Position::START];
    for opening in &lesson.openings {
        written_ends.push(
            tour.walk(Route::fixed(&lesson, opening.moves.clone()))
                .await?,
        );
    }
    for end in written_ends {
        tour.require_repeatable(end).await?;
    }

    let variations = variations::likeliest(&lesson, VARIATIONS_FOR_EACH_WALK * walks);
    let variation_count = variations.len();
    let mut variations = variations.into_iter();
    let mut ends = Vec::new();
    for number in 0..walks {
        let end = tour.walk(Route::random(&lesson, number, length)).await?;
        tour.require_repeatable(end).await?;
        ends.push(end);
        for moves in variations.by_ref().take(VARIATIONS_FOR_EACH_WALK) {
            tour.walk(Route::fixed(&lesson, moves)).await?;
        }
        start.guidance.walks_taken.fetch_add(1, Ordering::Relaxed);
    }

    let purpose = Purpose::Learnt {
        ends,
        variation_count,
        probes: probes.clone(),
    };
    let mut report = tour.walker.recording.finish(purpose).await;
    report.phrases = tour.walker.phrases;
    for (phrase, &why) in &material.unused {
        let phrase = phrase.to_string();
        report.unused.push(Unused { phrase, why });
    }
    Ok(report)
}

/// The walks that are taken with one state of the material.
struct Tour<'a> {
    start: &'a Start<'a>,
    material: &'a Material,
    walker: Walker<'a>,
}

impl Tour<'_> {
    async fn walk(&mut self, route: Route<'_>) -> Result<Position, Setback> {
        let end = self.walker.walk(route).await;
        end.map_err(|failure| self.material.setback_from(failure, Some(&self.walker)))
    }

    async fn require_repeatable(&self, end: Position) -> Result<(), Setback> {
        let repeater = Repeater {
            start: self.start,
            walker: &self.walker,
        };
        match repeater.culprit(end).await {
            Ok(None) => Ok(()),
            Ok(Some(culprit)) => Err(self.material.setback_for(&culprit, &self.walker)),
            Err(failure) => Err(self.material.setback_from(failure, Some(&self.walker))),
        }
    }
}
