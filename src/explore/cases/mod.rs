//! Finds each combination of some facts that play can reach, and tries every move there.

mod returning;
mod topics_met;

use std::{cmp::Reverse, mem};

use foldhash::HashSet;

use self::{
    returning::{ReplayBudget, WayBack},
    topics_met::TopicsMet,
};
use super::{
    facts::about,
    instruction::Topics,
    play::{Failure, PlayFromStart, Start, require_same},
    recording::{Pictures, Place, Recording},
};
use crate::{
    model::{
        Fact, Move, Step, StepKind,
        exploration::{
            ExplorationReport, MOST_CASES, NO_FACT, PlayedMove, Position, Purpose, sentences::shape,
        },
    },
    run::WorldCopy,
    text::counted,
};

const MOST_SITUATIONS: usize = 5_000;
/// How many moves of others may come between two that an exploration names.
const MOST_IN_BETWEEN: usize = 30;

/// One combination of the named facts.
struct Situation {
    /// Where the shortest way there ends.
    place: Place,
    /// How many of the named Whens are on that way.
    depth: usize,
    untried_moves: Vec<Move>,
    /// It is let go once every move has been tried.
    world: Option<WorldCopy>,
}

pub async fn explore(
    start: &Start<'_>,
    step: &Step,
    most_depth: Option<usize>,
) -> Result<ExplorationReport, Failure> {
    let topics = Topics::of(step).map_err(Failure::new)?;
    if most_depth == Some(0) {
        return Err(Failure::new(
            "This exploration finds nothing to try: a case is one move, so it must go at least 1 move deep.",
        ));
    }
    let recording = Recording::begin_with_rules(start, Pictures::Scrubbed).await?;
    let mut search = Search::new(start, topics, most_depth, recording);

    let place = search.recording.place(Position::START);
    start
        .play(&[], async |play| {
            search.note_situation(play, place, 0).await
        })
        .await?;
    // Givens come first, so that a position is arranged wherever it can be, not played towards.
    search.try_givens(start).await?;
    search.try_whens(start).await?;

    search.topics_met.require_all(&search.topics)?;
    if search.cases.is_empty() {
        return Err(Failure::new(
            "This exploration finds nothing to try: the World offers none of its moves here.",
        ));
    }
    search.verify_first_and_last(start).await?;
    search.drop_pictures_unless_they_repeat(start).await?;
    Ok(search.finish().await)
}

/// A breadth-first search. Each situation is tried in the order in which it was found.
struct Search<'a> {
    topics: Topics,
    most_depth: Option<usize>,
    recording: Recording<'a>,
    situations: Vec<Situation>,
    /// The named facts of each situation.
    seen: HashSet<Vec<String>>,
    topics_met: TopicsMet,
    /// The position after the move of each case.
    cases: Vec<Position>,
    replay_budget: ReplayBudget,
    /// The limit that was reached last, such as "5000 situations".
    limit_reached: Option<String>,
    /// Whether a new situation lies beyond `most_depth`.
    goes_deeper: bool,
}

impl<'a> Search<'a> {
    fn new(
        start: &Start,
        topics: Topics,
        most_depth: Option<usize>,
        recording: Recording<'a>,
    ) -> Self {
        Self {
            topics,
            most_depth,
            recording,
            situations: Vec::new(),
            seen: HashSet::default(),
            topics_met: TopicsMet::default(),
            cases: Vec::new(),
            replay_budget: ReplayBudget::of(start),
            limit_reached: None,
            goes_deeper: false,
        }
    }

    async fn try_givens(&mut self, start: &Start<'_>) -> Result<(), Failure> {
        let mut tried = 0;
        let mut index = 0;
        while let Some(situation) = self.situations.get_mut(index) {
            let is_given = |offered: &mut Move| offered.kind == StepKind::Given;
            let givens: Vec<Move> = situation.untried_moves.extract_if(.., is_given).collect();
            let from = situation.place.position;
            let way = WayBack::to(from, situation.world.clone(), &self.recording.plays);
            for given in givens {
                if tried == MOST_CASES {
                    self.limit_reached = Some(format!("{MOST_CASES} Givens"));
                    return Ok(());
                }
                if !self.can_afford(&way) {
                    return Ok(());
                }
                tried += 1;
                let arranged = way.play(start, async |play| {
                    self.try_given(play, index, given.into_step()).await
                });
                if let Err(failure) = arranged.await {
                    return Err(way.with_whole_path(failure, from, &self.recording.plays));
                }
            }
            index += 1;
        }
        Ok(())
    }

    fn can_afford(&mut self, way: &WayBack) -> bool {
        match self.replay_budget.spend_on(way) {
            Ok(()) => true,
            Err(limit) => {
                self.limit_reached = Some(limit);
                false
            }
        }
    }

    /// Plays one Given in a situation, and keeps it if it leads to a new one.
    async fn try_given(
        &mut self,
        play: &mut PlayFromStart<'_>,
        situation: usize,
        given: Step,
    ) -> Result<(), Failure> {
        let from = &self.situations[situation].place;
        let (played, facts) = self.recording.outcome_of(play, &from.facts, given).await?;
        if self.seen.contains(&self.named_facts(&facts)) {
            return Ok(());
        }
        if let Ok(position) = self.recording.plays.add(from.position, played) {
            self.recording.hold_to_the_rules(play, position).await?;
            self.note_situation(play, Place { position, facts }, 0)
                .await?;
        }
        Ok(())
    }

    async fn try_whens(&mut self, start: &Start<'_>) -> Result<(), Failure> {
        let mut index = 0;
        while let Some(situation) = self.situations.get_mut(index) {
            let whens = mem::take(&mut situation.untried_moves);
            let from = situation.place.position;
            let way = WayBack::to(from, situation.world.take(), &self.recording.plays);
            for (number, when) in whens.into_iter().enumerate() {
                if self.cases.len() == MOST_CASES {
                    self.limit_reached = Some(format!("{MOST_CASES} cases"));
                    return Ok(());
                }
                if !self.can_afford(&way) {
                    return Ok(());
                }
                let tried = way.play(start, async |play| {
                    if number == 0 {
                        require_same(&self.situations[index].place.facts, &play.facts().await?)?;
                    }
                    self.try_when(play, index, when.into_step()).await
                });
                if let Err(failure) = tried.await {
                    return Err(way.with_whole_path(failure, from, &self.recording.plays));
                }
            }
            index += 1;
        }
        Ok(())
    }

    /// Plays one move in a situation. Keeps its case, and the situation that it leads to.
    async fn try_when(
        &mut self,
        play: &mut PlayFromStart<'_>,
        situation: usize,
        action: Step,
    ) -> Result<(), Failure> {
        let mut place = self.situations[situation].place.clone();
        self.recording.play_move(play, &mut place, action).await?;
        self.cases.push(place.position);

        let depth = self.situations[situation].depth + 1;
        if self.most_depth.is_some_and(|most| depth >= most) {
            self.goes_deeper |= !self.seen.contains(&self.named_facts(&place.facts));
            return Ok(());
        }
        self.play_until_a_named_move(play, &mut place).await?;
        self.note_situation(play, place, depth).await
    }

    /// While none of the named moves is on offer, as in another player's turn, plays the likeliest
    /// one that is.
    async fn play_until_a_named_move(
        &mut self,
        play: &mut PlayFromStart<'_>,
        place: &mut Place,
    ) -> Result<(), Failure> {
        if self.topics.moves.is_none() {
            return Ok(());
        }
        for _ in 0..MOST_IN_BETWEEN {
            let mut whens = play.moves().await?;
            whens.retain(|offered| offered.kind == StepKind::When);
            if whens.iter().any(|it| is_named(it, &self.topics.moves)) {
                break;
            }
            let Some(next) = likeliest(&whens) else {
                break;
            };
            let step = next.clone().into_step();
            self.recording.play_move(play, place, step).await?;
            let played = self.recording.plays.played(place.position);
            if played.changes.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Keeps the play's position, unless a shorter play gave the same named facts.
    async fn note_situation(
        &mut self,
        play: &mut PlayFromStart<'_>,
        place: Place,
        depth: usize,
    ) -> Result<(), Failure> {
        let named_facts = self.named_facts(&place.facts);
        if self.seen.contains(&named_facts) {
            return Ok(());
        }
        if self.situations.len() == MOST_SITUATIONS {
            self.limit_reached = Some(format!("{MOST_SITUATIONS} situations"));
            return Ok(());
        }
        self.seen.insert(named_facts);

        let mut moves = play.moves().await?;
        self.topics_met.add(&place.facts, &moves);
        moves.retain(|offered| match offered.kind {
            StepKind::Given => depth == 0 && is_named(offered, &self.topics.set_up),
            _ => is_named(offered, &self.topics.moves),
        });
        // The World's own order must make no difference.
        moves.sort_by(|a, b| order_of_trying(a).cmp(&order_of_trying(b)));
        moves.dedup_by(|a, b| a.kind == b.kind && a.sentence == b.sentence);

        self.situations.push(Situation {
            place,
            depth,
            untried_moves: moves,
            world: play.copy(),
        });
        Ok(())
    }

    /// The sentence of each fact that the table names, in the table's order.
    fn named_facts(&self, facts: &[Fact]) -> Vec<String> {
        let topics = self.topics.facts.iter();
        topics
            .map(|topic| about(facts, topic).unwrap_or(NO_FACT).into())
            .collect()
    }

    async fn verify_first_and_last(&self, start: &Start<'_>) -> Result<(), Failure> {
        for situation in [self.situations.first(), self.situations.last()]
            .into_iter()
            .flatten()
        {
            let Place { position, facts } = &situation.place;
            start
                .verify(&self.recording.plays.path_to(*position), facts)
                .await?;
        }
        Ok(())
    }

    /// Only the facts of a case have to repeat, so a picture that holds a new id each time is no
    /// fault. One move of each kind is played again to see.
    async fn drop_pictures_unless_they_repeat(&mut self, start: &Start<'_>) -> Result<(), Failure> {
        let recording = &self.recording;
        let mut kinds = HashSet::default();
        let mut do_repeat = true;
        for position in recording.plays.positions() {
            let first = recording.plays.played(position);
            let kind: Vec<String> = first.captions().iter().map(|it| shape(it)).collect();
            if first.pictures.is_empty() || !kinds.insert((shape(&first.step.text), kind)) {
                continue;
            }
            let path = recording.plays.path_to(recording.plays.previous(position));
            let replayed = start.play(&path, async |play| {
                recording.outcome_of(play, &[], first.step.clone()).await
            });
            if replayed.await?.0.pictures != first.pictures {
                do_repeat = false;
                break;
            }
        }

        if !do_repeat {
            let plays = &mut self.recording.plays;
            for position in plays.positions() {
                let without_pictures = PlayedMove {
                    pictures: Vec::new(),
                    ..plays.played(position).clone()
                };
                plays.replace(position, without_pictures);
            }
        }
        Ok(())
    }

    async fn finish(self) -> ExplorationReport {
        let limit = if let Some(limit) = self.limit_reached {
            Some(format!("It reached its limit of {limit}"))
        } else if let Some(depth) = self.most_depth
            && self.goes_deeper
        {
            Some(format!(
                "It stops {} deep, as the step asks",
                counted(depth, "move")
            ))
        } else {
            None
        };
        let purpose = Purpose::Cases {
            columns: self.topics.facts,
            cases: self.cases,
            limit,
        };
        self.recording.finish(purpose).await
    }
}

fn is_named(offered: &Move, names: &Option<Vec<String>>) -> bool {
    match names {
        Some(names) => names.iter().any(|name| *name == offered.topic),
        None => true,
    }
}

/// Shorter sentences come first, so that "rolls a 2" is before "rolls a 10".
fn order_of_trying(offered: &Move) -> (StepKind, usize, &str) {
    (offered.kind, offered.sentence.len(), &offered.sentence)
}

fn likeliest(moves: &[Move]) -> Option<&Move> {
    let usual = moves.iter().filter(|offered| offered.weight > 0);
    usual.min_by_key(|offered| (Reverse(offered.weight), &offered.sentence))
}
