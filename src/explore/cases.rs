//! Finds each combination of some facts that play can reach, and tries every move there.

use std::{cmp::Reverse, collections::BTreeSet};

use cucumber::{World, codegen::WorldInventory};
use foldhash::HashSet;

use super::{
    instruction::Topics,
    play::{Failure, Play, Start, about, changed, require_same},
    table::{Case, CaseTable, NO_FACT},
};
use crate::{
    model::{Fact, Move, Step, StepKind},
    text::counted,
};

pub const MOST_SITUATIONS: usize = 5_000;
pub const MOST_CASES: usize = 100_000;
/// How many moves of others may come between two that an exploration names.
const MOST_IN_BETWEEN: usize = 30;

pub struct Cases {
    pub table: CaseTable,
    /// How each case of the table came about, in the same order.
    pub plays: Vec<CasePlay>,
    pub situations: Vec<Situation>,
    /// Why there may be more, if there may.
    pub limit: Option<String>,
}

pub struct Situation {
    /// The shortest way there.
    pub path: Vec<Step>,
    pub facts: Vec<Fact>,
    depth: usize,
    moves: Vec<Move>,
}

pub struct CasePlay {
    pub situation: usize,
    pub action: Step,
}

struct Search<'a, W> {
    start: &'a Start<'a, W>,
    topics: &'a Topics,
    situations: Vec<Situation>,
    seen: HashSet<Vec<String>>,
    met: Met,
    limit: Option<String>,
}

/// The topics of all facts and moves that were met, to tell a misspelt one.
#[derive(Default)]
struct Met {
    facts: BTreeSet<String>,
    givens: BTreeSet<String>,
    whens: BTreeSet<String>,
}

impl Met {
    fn add(&mut self, facts: &[Fact], moves: &[Move]) {
        // Nearly every topic has been met before, and needs no copy.
        let add_to = |topics: &mut BTreeSet<String>, topic: &str| {
            if !topics.contains(topic) {
                topics.insert(topic.into());
            }
        };
        for fact in facts {
            add_to(&mut self.facts, &fact.topic);
        }
        for offered in moves {
            match offered.kind {
                StepKind::When => add_to(&mut self.whens, &offered.topic),
                _ => add_to(&mut self.givens, &offered.topic),
            }
        }
    }
}

impl Cases {
    /// The steps that lead to a case, and its move.
    pub fn steps_of(&self, play: &CasePlay) -> Vec<Step> {
        [
            &self.situations[play.situation].path[..],
            std::slice::from_ref(&play.action),
        ]
        .concat()
    }
}

fn is_named(names: &Option<Vec<String>>, offered: &Move) -> bool {
    names
        .as_ref()
        .is_none_or(|names| names.iter().any(|name| *name == offered.topic))
}

fn without_digits(topic: &str) -> String {
    topic.replace(|c: char| c.is_ascii_digit(), "")
}

pub async fn explore<W: World + WorldInventory>(
    start: &Start<'_, W>,
    step: &Step,
    depth: Option<usize>,
) -> Result<Cases, Failure> {
    let topics = &Topics::of(step).map_err(Failure::new)?;
    let mut search = Search {
        start,
        topics,
        situations: Vec::new(),
        seen: HashSet::default(),
        met: Met::default(),
        limit: None,
    };
    start
        .play(&[], async |play| search.note(play, play.facts()?, 0))
        .await?;
    // Givens come first, so that a position is arranged wherever it can be, and not played towards.
    search.arrange().await?;
    let (cases, plays) = search.try_moves(depth).await?;
    search.check_names()?;
    if cases.is_empty() {
        return Err(Failure::new(
            "This exploration finds nothing to try: the World offers none of its moves here.",
        ));
    }
    for situation in [search.situations.first(), search.situations.last()]
        .into_iter()
        .flatten()
    {
        start.verify(&situation.path, &situation.facts).await?;
    }
    let table = CaseTable {
        columns: topics.facts.clone(),
        cases,
    };
    Ok(Cases {
        table,
        plays,
        situations: search.situations,
        limit: search.limit,
    })
}

impl<W: World + WorldInventory> Search<'_, W> {
    fn key(&self, facts: &[Fact]) -> Vec<String> {
        self.topics
            .facts
            .iter()
            .map(|topic| about(facts, topic).map_or(NO_FACT, String::as_str).into())
            .collect()
    }

    /// Keeps the play's position, if no shorter play gave the same named facts.
    fn note(&mut self, play: &Play<W>, facts: Vec<Fact>, depth: usize) -> Result<(), Failure> {
        let key = self.key(&facts);
        if self.seen.contains(&key) {
            return Ok(());
        }
        if self.situations.len() == MOST_SITUATIONS {
            self.limit = Some(format!(
                "It reached its limit of {MOST_SITUATIONS} situations"
            ));
            return Ok(());
        }
        self.seen.insert(key);
        let mut moves = play.moves()?;
        self.met.add(&facts, &moves);
        moves.retain(|offered| match offered.kind {
            StepKind::Given => depth == 0 && is_named(&self.topics.set_up, offered),
            _ => is_named(&self.topics.moves, offered),
        });
        // The World's own order must make no difference.
        moves.sort_by(|a, b| {
            (a.kind, a.sentence.len(), &a.sentence).cmp(&(b.kind, b.sentence.len(), &b.sentence))
        });
        moves.dedup_by(|a, b| (a.kind, &a.sentence) == (b.kind, &b.sentence));
        self.situations.push(Situation {
            path: play.steps.clone(),
            facts,
            depth,
            moves,
        });
        Ok(())
    }

    async fn arrange(&mut self) -> Result<(), Failure> {
        let (mut index, mut tried) = (0, 0);
        while let Some(situation) = self.situations.get_mut(index) {
            let givens: Vec<Move> = situation
                .moves
                .extract_if(.., |offered| offered.kind == StepKind::Given)
                .collect();
            let path = situation.path.clone();
            for given in givens {
                tried += 1;
                if tried > MOST_CASES {
                    self.limit = Some(format!("It reached its limit of {MOST_CASES} Givens"));
                    break;
                }
                let arranged = self.start.play(&path, async |play| {
                    play.step(given.into_step()).await?;
                    self.note(play, play.facts()?, 0)
                });
                arranged.await?;
            }
            index += 1;
        }
        Ok(())
    }

    async fn try_moves(
        &mut self,
        most_depth: Option<usize>,
    ) -> Result<(Vec<Case>, Vec<CasePlay>), Failure> {
        let (mut cases, mut plays, mut index) = (Vec::new(), Vec::new(), 0);
        let mut goes_deeper = false;
        while let Some(situation) = self.situations.get_mut(index) {
            let (moves, depth) = (std::mem::take(&mut situation.moves), situation.depth + 1);
            let (path, before) = (situation.path.clone(), situation.facts.clone());
            for (number, offered) in moves.into_iter().enumerate() {
                if cases.len() == MOST_CASES {
                    self.limit = Some(format!("It reached its limit of {MOST_CASES} cases"));
                    break;
                }
                let action = offered.into_step();
                let tried = self.start.play(&path, async |play| {
                    if number == 0 {
                        require_same(&before, &play.facts()?)?;
                    }
                    play.step(action.clone()).await?;
                    let after = play.facts()?;
                    let case = self.case(&before, &action, &after);
                    if most_depth.is_none_or(|most| depth < most) {
                        let facts = self.come_round(play, after).await?;
                        self.note(play, facts, depth)?;
                    } else {
                        goes_deeper |= !self.seen.contains(&self.key(&after));
                    }
                    Ok(case)
                });
                cases.push(tried.await?);
                plays.push(CasePlay {
                    situation: index,
                    action,
                });
            }
            index += 1;
        }
        if let (true, Some(depth), None) = (goes_deeper, most_depth, &self.limit) {
            self.limit = Some(format!(
                "It stops {} deep, as the step asks",
                counted(depth, "move")
            ));
        }
        Ok((cases, plays))
    }

    fn case(&self, before: &[Fact], action: &Step, after: &[Fact]) -> Case {
        let gone = before
            .iter()
            .filter(|fact| about(after, &fact.topic).is_none());
        let effects =
            changed(before, after).map(|fact| (fact.topic.to_string(), fact.sentence.clone()));
        let mut cells = self.key(before);
        cells.push(action.text.clone());
        Case {
            cells,
            effects: effects
                .chain(gone.map(|fact| (fact.topic.to_string(), NO_FACT.into())))
                .collect(),
        }
    }

    /// While none of the named moves is on offer, as in another player's turn, plays the likeliest that is.
    async fn come_round(
        &self,
        play: &mut Play<'_, W>,
        mut facts: Vec<Fact>,
    ) -> Result<Vec<Fact>, Failure> {
        if self.topics.moves.is_none() {
            return Ok(facts);
        }
        for _ in 0..MOST_IN_BETWEEN {
            let whens: Vec<Move> = play
                .moves()?
                .into_iter()
                .filter(|offered| offered.kind == StepKind::When)
                .collect();
            if whens
                .iter()
                .any(|offered| is_named(&self.topics.moves, offered))
            {
                break;
            }
            let usual = whens.into_iter().filter(|offered| offered.weight > 0);
            let Some(next) = usual.min_by(|a, b| {
                (Reverse(a.weight), &a.sentence).cmp(&(Reverse(b.weight), &b.sentence))
            }) else {
                break;
            };
            play.step(next.into_step()).await?;
            let now = play.facts()?;
            if std::mem::replace(&mut facts, now) == facts {
                break;
            }
        }
        Ok(facts)
    }

    fn check_names(&self) -> Result<(), Failure> {
        let named = [
            ("fact", Some(&self.topics.facts), &self.met.facts),
            ("Given", self.topics.set_up.as_ref(), &self.met.givens),
            ("When", self.topics.moves.as_ref(), &self.met.whens),
        ];
        for (what, names, met) in named {
            // If "player 1's moves" are met and "player 4's moves" are not, that is a finding and no misspelling.
            let is_met = |name: &String| {
                met.contains(name)
                    || (what == "When"
                        && met
                            .iter()
                            .any(|known| without_digits(known) == without_digits(name)))
            };
            if let Some(name) = names.into_iter().flatten().find(|name| !is_met(name)) {
                let known = met
                    .iter()
                    .map(String::as_str)
                    .collect::<Vec<_>>()
                    .join(", ");
                return Err(Failure::new(format!(
                    "The World never offers a {what} about \"{name}\" here. It offers: {known}."
                )));
            }
        }
        Ok(())
    }
}
