//! Finds each combination of some facts that play can reach, and tries every move there.

mod topics_met;

use std::{cmp::Reverse, collections::BTreeMap, mem};

use foldhash::HashSet;

use self::topics_met::TopicsMet;
use super::{
    facts::{about, changed},
    instruction::Topics,
    play::{Failure, PlayFromStart, Start, require_same},
};
use crate::{
    model::{
        Fact, Move, Step, StepKind,
        exploration::{Case, CaseTable, MOST_CASES, NO_FACT},
    },
    text::counted,
};

const MOST_SITUATIONS: usize = 5_000;
/// How many moves of others may come between two that an exploration names.
const MOST_IN_BETWEEN: usize = 30;

pub struct FoundCases {
    pub table: CaseTable,
    /// How each case of the table came about, in the same order.
    pub plays: Vec<CasePlay>,
    situations: Vec<Situation>,
    /// Why there may be more, if there may.
    pub limit: Option<String>,
}

pub struct CasePlay {
    /// A position in the list of situations.
    situation: usize,
    action: Step,
}

/// One combination of the named facts.
struct Situation {
    /// The shortest way there.
    path: Vec<Step>,
    facts: Vec<Fact>,
    /// How many of the named Whens are on that way.
    depth: usize,
    untried_moves: Vec<Move>,
}

impl FoundCases {
    /// The steps that lead to a case, and its move.
    pub fn steps_of(&self, play: &CasePlay) -> Vec<Step> {
        let mut steps = self.situations[play.situation].path.clone();
        steps.push(play.action.clone());
        steps
    }

    pub fn length_of(&self, play: &CasePlay) -> usize {
        self.situations[play.situation].path.len() + 1
    }
}

pub async fn explore(
    start: &Start<'_>,
    step: &Step,
    most_depth: Option<usize>,
) -> Result<FoundCases, Failure> {
    let topics = Topics::of(step).map_err(Failure::new)?;
    let mut search = Search {
        topics,
        most_depth,
        ..Search::default()
    };
    start
        .play(&[], async |play| search.note_arranged(play).await)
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
    for situation in search
        .situations
        .first()
        .into_iter()
        .chain(search.situations.last())
    {
        start.verify(&situation.path, &situation.facts).await?;
    }
    Ok(search.finish())
}

/// A breadth-first search. Each situation is tried in the order in which it was found.
#[derive(Default)]
struct Search {
    topics: Topics,
    most_depth: Option<usize>,
    situations: Vec<Situation>,
    /// The named facts of each situation.
    seen: HashSet<Vec<String>>,
    topics_met: TopicsMet,
    cases: Vec<Case>,
    plays: Vec<CasePlay>,
    /// The limit that was reached last, such as "5000 situations".
    limit_reached: Option<String>,
    /// Whether a new situation lies beyond `most_depth`.
    goes_deeper: bool,
}

impl Search {
    async fn try_givens(&mut self, start: &Start<'_>) -> Result<(), Failure> {
        let mut tried = 0;
        let mut index = 0;
        while let Some(situation) = self.situations.get_mut(index) {
            let is_given = |offered: &mut Move| offered.kind == StepKind::Given;
            let givens: Vec<Move> = situation.untried_moves.extract_if(.., is_given).collect();
            let path = situation.path.clone();
            for given in givens {
                if tried == MOST_CASES {
                    self.limit_reached = Some(format!("{MOST_CASES} Givens"));
                    break;
                }
                tried += 1;
                let arranged = start.play(&path, async |play| {
                    play.step(given.into_step()).await?;
                    self.note_arranged(play).await
                });
                arranged.await?;
            }
            index += 1;
        }
        Ok(())
    }

    async fn try_whens(&mut self, start: &Start<'_>) -> Result<(), Failure> {
        let mut index = 0;
        while let Some(situation) = self.situations.get_mut(index) {
            let whens = mem::take(&mut situation.untried_moves);
            let path = situation.path.clone();
            for (number, when) in whens.into_iter().enumerate() {
                if self.cases.len() == MOST_CASES {
                    self.limit_reached = Some(format!("{MOST_CASES} cases"));
                    break;
                }
                let tried = start.play(&path, async |play| {
                    if number == 0 {
                        require_same(&self.situations[index].facts, &play.facts().await?)?;
                    }
                    self.try_when(play, index, when.into_step()).await
                });
                tried.await?;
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
        play.step(action.clone()).await?;
        let after = play.facts().await?;
        self.cases
            .push(self.case(&self.situations[situation].facts, &action, &after));
        self.plays.push(CasePlay { situation, action });

        let depth = self.situations[situation].depth + 1;
        if self.most_depth.is_some_and(|most| depth >= most) {
            self.goes_deeper |= !self.seen.contains(&self.named_facts(&after));
            return Ok(());
        }
        let facts = self.play_until_a_named_move(play, after).await?;
        self.note_situation(play, facts, depth).await
    }

    fn case(&self, before: &[Fact], action: &Step, after: &[Fact]) -> Case {
        let mut cells = self.named_facts(before);
        cells.push(action.text.clone());

        let mut effects = BTreeMap::new();
        for fact in changed(before, after) {
            effects.insert(fact.topic.to_string(), fact.sentence.clone());
        }
        for fact in before {
            if about(after, &fact.topic).is_none() {
                effects.insert(fact.topic.to_string(), NO_FACT.into());
            }
        }
        Case { cells, effects }
    }

    /// While none of the named moves is on offer, as in another player's turn, plays the likeliest
    /// one that is. Gives the facts that hold then.
    async fn play_until_a_named_move(
        &self,
        play: &mut PlayFromStart<'_>,
        mut facts: Vec<Fact>,
    ) -> Result<Vec<Fact>, Failure> {
        if self.topics.moves.is_none() {
            return Ok(facts);
        }
        for _ in 0..MOST_IN_BETWEEN {
            let mut whens = play.moves().await?;
            whens.retain(|offered| offered.kind == StepKind::When);
            if whens
                .iter()
                .any(|offered| is_named(offered, &self.topics.moves))
            {
                break;
            }
            let Some(next) = likeliest(&whens) else {
                break;
            };
            play.step(next.clone().into_step()).await?;
            let facts_now = play.facts().await?;
            if facts_now == facts {
                break;
            }
            facts = facts_now;
        }
        Ok(facts)
    }

    async fn note_arranged(&mut self, play: &mut PlayFromStart<'_>) -> Result<(), Failure> {
        let facts = play.facts().await?;
        self.note_situation(play, facts, 0).await
    }

    /// Keeps the play's position, unless a shorter play gave the same named facts.
    async fn note_situation(
        &mut self,
        play: &mut PlayFromStart<'_>,
        facts: Vec<Fact>,
        depth: usize,
    ) -> Result<(), Failure> {
        let named_facts = self.named_facts(&facts);
        if self.seen.contains(&named_facts) {
            return Ok(());
        }
        if self.situations.len() == MOST_SITUATIONS {
            self.limit_reached = Some(format!("{MOST_SITUATIONS} situations"));
            return Ok(());
        }
        self.seen.insert(named_facts);

        let mut moves = play.moves().await?;
        self.topics_met.add(&facts, &moves);
        moves.retain(|offered| match offered.kind {
            StepKind::Given => depth == 0 && is_named(offered, &self.topics.set_up),
            _ => is_named(offered, &self.topics.moves),
        });
        // The World's own order must make no difference.
        moves.sort_by(|a, b| order_of_trying(a).cmp(&order_of_trying(b)));
        moves.dedup_by(|a, b| a.kind == b.kind && a.sentence == b.sentence);

        let path = play.path.clone();
        self.situations.push(Situation {
            path,
            facts,
            depth,
            untried_moves: moves,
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

    fn finish(self) -> FoundCases {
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
        FoundCases {
            table: CaseTable {
                columns: self.topics.facts,
                cases: self.cases,
            },
            plays: self.plays,
            situations: self.situations,
            limit,
        }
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
