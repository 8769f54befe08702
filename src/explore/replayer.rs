//! Plays parts of an exploration again after the run: to compare them, and to draft scenarios.

use std::sync::Arc;

use tokio::runtime::Runtime;

use super::{
    Draft, ExploredStep, Guidance, Listing, UnshownOutcome,
    changes::Cause,
    draft,
    facts::about,
    learnt,
    play::{Failure, Start, steps_leading_to},
    recording::{Pictures, Recording},
    shorten::{LastMove, shorten},
    unshown,
};
use crate::{
    model::{
        Fact, Feature, OldAndNew, Scenario, Step,
        exploration::{ExplorationRecord, Plays, Position, Probe, Purpose, is_then},
    },
    run::{Cancel, Player, Record},
};

/// A recorded play of up to this many steps is drafted as it is, since both its sides are known.
const MOST_STEPS_OF_AN_UNCUT_DRAFT: usize = 6;
/// The same holds up to this many moves, where it is not known what in them sets off the change.
const MOST_MOVES_OF_A_PLAY_IN_DOUBT: usize = 7;
const MOST_THENS_OF_A_DRAFT: usize = 2;

/// It drafts nothing unless the system plays as the page says.
pub struct Replayer {
    pub player: Player,
    pub guidance: Arc<Guidance>,
    pub cancel: Cancel,
    pub runtime: Runtime,
}

/// One exploring step of the specs.
#[derive(Clone, Copy)]
pub struct ExploringStep<'a> {
    pub feature: &'a Feature,
    pub scenario: &'a Scenario,
    /// Among the scenario's steps.
    pub position: usize,
}

/// What comes today of an older record's plays.
pub struct Replayed {
    pub plays: Plays,
    /// Those of the older record's probes that the suite still has.
    pub probes: Option<Vec<Probe>>,
}

impl Replayer {
    /// The new plays, and what comes today of the old plays that end at `ends`.
    ///
    /// So a new move, which reshuffles the walks, cannot hide a change that comes with it.
    pub fn replay(
        &self,
        exploring: ExploringStep,
        records: OldAndNew<&ExplorationRecord>,
        ends: &[Position],
    ) -> Option<Replayed> {
        let old = &records.old.plays;
        let mut start = Start {
            steps: old.start.iter().collect(),
            ..self.start_of(exploring, None)
        };
        let mut probes = records.old.probes().map(<[Probe]>::to_vec);
        if let Some(probes) = &mut probes {
            probes.retain(|probe| start.can_play(&probe.step));
        }
        start.probes = probes.as_deref();
        if !old.start.iter().all(|step| start.may_play(step)) {
            return None;
        }

        let pictures = pictures_of(records.new);
        let is_alike = old.start == records.new.plays.start && start.probes == records.new.probes();
        let plays = self.runtime.block_on(async {
            let mut recording = if is_alike {
                Recording::resume(&start, records.new.plays.clone(), pictures)
            } else {
                Recording::begin(&start, pictures).await.ok()?
            };
            recording.plays.phrases.extend(old.phrases.clone());
            for &end in ends {
                // A play that cannot be made again is only left uncompared.
                _ = replay_path(&start, &mut recording, &old.path_to(end)).await;
            }
            Some(recording.plays)
        })?;
        Some(Replayed { plays, probes })
    }

    /// Whether the system at hand is the one that made this record.
    pub fn plays_as_recorded(&self, exploring: ExploringStep, record: &ExplorationRecord) -> bool {
        let start = self.start_of(exploring, record.probes());
        self.runtime.block_on(async {
            let mut recording =
                Recording::resume(&start, record.plays.clone(), pictures_of(record));
            for end in record.plays.ends() {
                let path = record.plays.path_to(end);
                let played = start.play(&[], async |play| {
                    let mut place = recording.place(Position::START);
                    for step in path {
                        recording.play_move(play, &mut place, step).await?;
                    }
                    Ok(())
                });
                if played.await.is_err() {
                    return false;
                }
            }
            true
        })
    }

    /// The shortest scenario that was found to show a change. Its Thens are the facts that differ.
    pub fn draft_change(
        &self,
        exploring: ExploringStep,
        cause: &Cause,
        probes: Option<&[Probe]>,
    ) -> Option<Draft> {
        let example = cause.example;
        if example.played.new.failure.is_some() || (probes.is_some() && !example.can_be_drafted()) {
            return None;
        }
        let start = Start {
            steps: example.plays.start.iter().collect(),
            ..self.start_of(exploring, probes)
        };
        let mut path = example.plays.path_to(example.position);
        let thens = thens_for(cause);
        self.runtime.block_on(async {
            let is_long = start.steps.len() + path.len() > MOST_STEPS_OF_AN_UNCUT_DRAFT;
            // Learnt facts tell too little of a World to be sure that a shorter play differs too.
            let is_safe = probes.is_none()
                && (path.len() > MOST_MOVES_OF_A_PLAY_IN_DOUBT
                    || !cause.rests_on_the_old_outcome());
            if is_long && example.can_be_drafted() && is_safe {
                path = shorten(&start, path, |last_move| still_shows(cause, last_move)).await;
            }
            draft::write(&start, &path, &thens).await
        })
    }

    /// A play as it stands, with a Then for every fact at its end.
    pub fn draft_play(
        &self,
        exploring: ExploringStep,
        plays: &Plays,
        end: Position,
    ) -> Option<Draft> {
        let start = self.start_of(exploring, None);
        let mut facts = Vec::new();
        for (topic, sentence) in plays.facts_at(end) {
            facts.push(Fact::new(topic.to_owned(), sentence));
        }
        let path = plays.path_to(end);
        self.runtime.block_on(draft::write(&start, &path, &facts))
    }

    /// Each kind of outcome that these explorations found, and the features' scenarios do not show.
    pub fn unshown(&self, features: &[&Feature], explored: &[ExploredStep]) -> Vec<UnshownOutcome> {
        self.runtime
            .block_on(unshown::find(self, features, explored))
    }

    /// What an exploration would try. Nothing is played but the steps that lead to its start.
    pub fn listing(&self, feature: &Feature, scenario: &Scenario) -> Listing {
        let mut steps = scenario.steps.iter();
        let position = steps.position(|step| step.instruction.is_some());
        let exploring = ExploringStep {
            feature,
            scenario,
            position: position.unwrap_or_default(),
        };
        let start = self.start_of(exploring, None);
        if scenario.is_learnt() {
            return learnt::listing(&start);
        }
        let offered = start.play(&[], async |play| {
            Ok(Listing::of_offers(play.moves().await?, play.facts().await?))
        });
        self.runtime.block_on(offered).unwrap_or_default()
    }

    pub(super) fn start_of<'a>(
        &'a self,
        exploring: ExploringStep<'a>,
        probes: Option<&'a [Probe]>,
    ) -> Start<'a> {
        Start {
            steps: steps_leading_to(exploring.scenario, exploring.position),
            probes,
            ..self.empty_start(exploring.feature, exploring.scenario)
        }
    }

    /// The World as the before hooks leave it.
    pub(super) fn empty_start<'a>(
        &'a self,
        feature: &'a Feature,
        scenario: &'a Scenario,
    ) -> Start<'a> {
        Start {
            player: &self.player,
            guidance: &self.guidance,
            feature,
            scenario,
            steps: Vec::new(),
            probes: None,
            record: Record::unwatched(),
            cancel: &self.cancel,
        }
    }
}

fn pictures_of(record: &ExplorationRecord) -> Pictures {
    match record.purpose {
        Purpose::Walks { .. } => Pictures::AsShown,
        Purpose::Cases { .. } => Pictures::Scrubbed,
        Purpose::Learnt { .. } => Pictures::Ignored,
    }
}

/// Adds the moves of a path that the recording lacks, up to one that fails or is no step any more.
async fn replay_path(
    start: &Start<'_>,
    recording: &mut Recording<'_>,
    path: &[Step],
) -> Result<(), Failure> {
    let mut position = Position::START;
    let mut known = 0;
    while let Some(next) = path
        .get(known)
        .and_then(|step| recording.plays.after(position, step))
    {
        position = next;
        known += 1;
    }
    if recording.plays.played(position).failure.is_some() {
        return Ok(());
    }

    let playable = path[known..].iter().take_while(|step| start.can_play(step));
    let playable: Vec<&Step> = playable.collect();
    if playable.is_empty() {
        return Ok(());
    }
    let mut place = recording.place(position);
    let failed = start.play(&path[..known], async |play| {
        for step in playable {
            if let Some(message) = recording.try_move(play, &mut place, step).await? {
                return Ok(Some((step, message)));
            }
        }
        Ok(None)
    });
    match failed.await? {
        Some((step, message)) => recording.add_failure(place.position, step, &message).await,
        None => Ok(()),
    }
}

/// The facts that differ. Where only pictures do, those that the move brought about.
fn thens_for(cause: &Cause) -> Vec<Fact> {
    let mut thens = Vec::new();
    for fact in &cause.example.facts {
        if let Some(sentence) = &fact.after.new {
            thens.push(Fact::new(fact.topic.clone(), sentence));
        }
    }
    thens.retain(|fact| is_then(&fact.sentence));
    if thens.is_empty() {
        for change in &cause.example.played.new.changes {
            if let Some(sentence) = &change.sentence {
                thens.push(Fact::new(change.topic.clone(), sentence));
            }
        }
    }
    thens.retain(|fact| is_then(&fact.sentence));
    thens.truncate(MOST_THENS_OF_A_DRAFT);
    thens
}

/// The old code is not at hand to try a shorter play on. So that must keep the trigger, and take
/// each differing fact from the same value to the same new one.
fn still_shows(cause: &Cause, last_move: &LastMove) -> bool {
    let Some(after) = &last_move.after else {
        return false;
    };
    let differs_alike = cause.example.facts.iter().all(|fact| {
        about(&last_move.before, &fact.topic) == fact.before.as_deref()
            && about(after, &fact.topic) == fact.after.new.as_deref()
    });
    let changes = cause.example.played.new.changes.iter();
    let mut topics = changes.map(|change| change.topic.as_str());
    let changes_alike = topics.all(|topic| about(&last_move.before, topic) != about(after, topic));
    differs_alike && changes_alike && cause.trigger.is_kept_by(last_move)
}
