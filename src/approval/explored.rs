//! Tells the changes that explorations found: one entry for each change of rule, however many cases it touches.

use std::{collections::BTreeSet, sync::Arc};

use super::{Change, Finding, Kind};
use crate::{
    explore::{
        Draft, ExploringStep, Replayer,
        changes::{self, RuleChange},
        shape,
    },
    model::{Exploration, Status, Step, StepKind, Suite, exploration::CaseTable},
    page::{Reader, Recorded},
    text::counted,
};

/// How many of the walks that differ soonest are replayed, to find one that the tables of cases do not explain.
const MOST_REPLAYED: usize = 60;

/// The specs and the World that can replay the new side, where they are at hand.
pub struct Drafter<'a> {
    pub suite: &'a Suite,
    pub replayer: &'a Replayer,
}

impl Drafter<'_> {
    fn replay(&self, change: &Change, step: usize) -> Option<ExploringStep<'_>> {
        let (feature, title) = (
            self.suite
                .features
                .iter()
                .find(|it| it.markdown_page() == change.page)?,
            change.scenario()?,
        );
        let scenario = feature
            .scenarios
            .iter()
            .find(|scenario| scenario.title == title)?;
        (step < scenario.steps.len()).then_some(ExploringStep {
            feature,
            scenario,
            position: step,
        })
    }
}

/// What the explorations of one book found.
#[derive(Default)]
struct Found<'a> {
    outcomes: Vec<(Change<'a>, RuleChange)>,
    reach: Vec<(Change<'a>, RuleChange)>,
    walks: Vec<WalkChange<'a>>,
    walk_count: usize,
}

/// The changes of one rule, and the traits by which others of that rule are known.
type Entry<'a> = (Vec<Change<'a>>, BTreeSet<String>);

struct WalkChange<'a> {
    change: Arc<Change<'a>>,
    step: usize,
    number: usize,
    /// Up to the first move that differs.
    signs: String,
}

/// Takes the explorations out of `changes`, and returns their findings, with those of one rule together.
pub fn take<'a>(changes: &mut Vec<Change<'a>>, drafter: Option<&Drafter>) -> Vec<Vec<Change<'a>>> {
    let mut by_book = std::collections::BTreeMap::<String, Found>::new();
    changes.retain_mut(|change| {
        let Some([old, new]) = both_sides(change) else {
            return true;
        };
        if by_book
            .entry(change.book.clone())
            .or_default()
            .add(change, &old, &new, drafter)
        {
            change
                .findings
                .retain(|finding| finding.kind != Kind::Behaviour);
            change.kind = change
                .findings
                .iter()
                .map(|finding| finding.kind)
                .min()
                .unwrap_or(change.kind);
            change.consequences = 0;
        }
        !change.findings.is_empty()
    });
    // Books may share an engine, and then one change of rule shows in each.
    let entries = by_book
        .into_values()
        .flat_map(|found| found.entries(drafter))
        .collect();
    changes::connected(entries)
        .into_iter()
        .map(|(entries, _)| entries.concat())
        .collect()
}

fn both_sides(change: &Change) -> Option<[Recorded; 2]> {
    let sections = [change.old?, change.new?];
    let may_explore = change.kind == Kind::Behaviour && sections[1].may_hold_exploration();
    (may_explore
        && sections[0].steps_key() == sections[1].steps_key()
        && sections
            .iter()
            .all(|section| section.status == Some(Status::Passed)))
    .then(|| sections.map(|section| section.read(&mut Reader::default())))
}

impl<'a> Found<'a> {
    fn count(&self) -> usize {
        self.outcomes.len() + self.reach.len() + self.walks.len()
    }

    /// Says whether that is all there is to tell of the scenario.
    fn add(
        &mut self,
        change: &Change<'a>,
        old: &Recorded,
        new: &Recorded,
        drafter: Option<&Drafter>,
    ) -> bool {
        let hooks = |recorded: &Recorded| {
            recorded
                .outcome
                .hooks
                .iter()
                .map(|hook| hook.result.frames.clone())
                .collect::<Vec<_>>()
        };
        let mut is_all_told = hooks(old) == hooks(new);
        let results = old.outcome.steps.iter().zip(&new.outcome.steps);
        for (index, (was, now)) in results
            .enumerate()
            .filter(|(_, (was, now))| was.frames != now.frames)
        {
            let count = self.count();
            match (was.exploration.as_deref(), now.exploration.as_deref()) {
                (Some(Exploration::Walks(was)), Some(Exploration::Walks(now))) => {
                    let change = Arc::new(change.clone());
                    let differing = changes::in_walks(was, now).into_iter();
                    self.walks
                        .extend(differing.map(|(number, signs)| WalkChange {
                            change: Arc::clone(&change),
                            step: index,
                            number,
                            signs: signs.into(),
                        }));
                    self.walk_count += now.len();
                }
                (Some(Exploration::Cases(was)), Some(Exploration::Cases(now))) => {
                    self.add_cases(change, index, was, now, drafter);
                }
                _ => {}
            }
            is_all_told &= count < self.count();
        }
        is_all_told
    }

    fn add_cases(
        &mut self,
        change: &Change<'a>,
        step: usize,
        old: &CaseTable,
        new: &CaseTable,
        drafter: Option<&Drafter>,
    ) {
        let outcomes = changes::in_outcomes(old, new);
        // Cases come and go as a consequence of other outcomes.
        let (rules, list) = if outcomes.is_empty() {
            (Vec::from_iter(changes::in_reach(old, new)), &mut self.reach)
        } else {
            (outcomes, &mut self.outcomes)
        };
        let cases: Vec<_> = rules.iter().map(|rule| &rule.cases[..]).collect();
        let drafts = drafter.and_then(|drafter| {
            Some(
                drafter
                    .replayer
                    .draft_cases(drafter.replay(change, step)?, new, &cases),
            )
        });
        let mut drafts = drafts.unwrap_or_default().into_iter();
        for rule in rules {
            let mut others = Vec::new();
            if rule.cases.len() > 1 && !rule.moves.is_empty() {
                others.push(format!(
                    "This changes {}.",
                    counted(rule.cases.len(), "case")
                ));
            }
            let mut change = found(change, &rule.sentence, others, drafts.next().flatten());
            change
                .findings
                .extend(rule.details.iter().map(Finding::behaviour));
            list.push((change, rule));
        }
    }

    fn entries(mut self, drafter: Option<&Drafter>) -> Vec<Entry<'a>> {
        let explained: BTreeSet<String> = self
            .outcomes
            .iter()
            .flat_map(|(_, rule)| rule.moves.clone())
            .collect();
        let with_traits = self
            .outcomes
            .drain(..)
            .map(|(change, rule)| (change, rule.traits))
            .collect();
        let mut entries: Vec<Entry> = changes::connected(with_traits);
        for (entry, _) in &mut entries {
            // The shortest draft leads, and is the only one that the entry needs.
            entry.sort_by_key(|change| {
                (
                    change
                        .draft
                        .as_ref()
                        .map_or(usize::MAX, |draft| draft.scenario.steps.len()),
                    change.findings[0].words.len(),
                )
            });
            for change in &mut entry[1..] {
                change.draft = None;
            }
        }
        let (count, reached) = (self.walks.len(), self.reach.len());
        let walk = self.shortest_walk(drafter, &explained, entries.is_empty());
        let reach = self.reach.into_iter().map(|(change, _)| change);
        match entries.first_mut() {
            Some((first, _)) => {
                let others = &mut first[0].remarks;
                if count > 0 {
                    others.push(format!(
                        "In this book, {} also went differently.",
                        counted(count, "random walk")
                    ));
                }
                if reached > 0 {
                    others.push(format!(
                        "Other cases now arise in {}.",
                        counted(reached, "more table")
                    ));
                }
                first.extend(walk);
            }
            None => {
                let entry: Vec<Change> = walk.into_iter().chain(reach).collect();
                let last_move = entry
                    .first()
                    .and_then(|change| moves_of(change.draft.as_deref()?).next());
                let traits = last_move
                    .map(|step| format!("walk: {}", shape(&step.text)))
                    .into_iter()
                    .collect();
                entries.push((entry, traits));
            }
        }
        entries.retain(|(entry, _)| !entry.is_empty());
        entries
    }

    /// The walk that differs soonest, at a move that no changed case explains.
    fn shortest_walk(
        &mut self,
        drafter: Option<&Drafter>,
        explained: &BTreeSet<String>,
        is_only_news: bool,
    ) -> Option<Change<'a>> {
        self.walks.sort_by_key(|walk| walk.signs.len());
        let replayed = self.walks.iter().take(MOST_REPLAYED).filter_map(|walk| {
            let draft = drafter?.replayer.draft_walk(
                drafter?.replay(&walk.change, walk.step)?,
                walk.number,
                &walk.signs,
            )?;
            let last = moves_of(&draft).next()?.clone();
            // One sign in 62 is the same by chance, so the move before may be the first that differs.
            let is_explained = moves_of(&draft)
                .take(2)
                .any(|step| explained.contains(&shape(&step.text)));
            // A Given that differs was most likely picked differently, and did not play differently.
            let is_news = !is_explained && (is_only_news || last.kind == StepKind::When);
            is_news.then_some((walk, last, draft))
        });
        let differing = format!(
            "{} of {} went differently.",
            self.walks.len(),
            counted(self.walk_count, "random walk")
        );
        let Some((walk, last, draft)) = replayed.min_by_key(|(_, last, draft)| {
            (last.kind != StepKind::When, draft.scenario.steps.len())
        }) else {
            let walk = self.walks.first().filter(|_| is_only_news)?;
            let sentence = format!(
                "Random walk {} now goes differently, at its move {}.",
                walk.number + 1,
                walk.signs.len()
            );
            return Some(found(&walk.change, &sentence, vec![differing], None));
        };
        let frames = draft
            .outcome
            .steps
            .iter()
            .rev()
            .find(|result| !result.frames.is_empty())
            .filter(|_| last.kind == StepKind::When);
        let now = frames
            .and_then(|result| result.frames.last())
            .map_or(String::new(), |frame| format!(" Now: {}", frame.caption));
        let sentence = format!(
            "A random walk now goes differently when {}.{now}",
            last.text
        );
        Some(found(
            &walk.change,
            &sentence,
            if is_only_news {
                vec![differing]
            } else {
                Vec::new()
            },
            Some(draft),
        ))
    }
}

/// The last one first.
fn moves_of(draft: &Draft) -> impl Iterator<Item = &Step> {
    draft
        .scenario
        .steps
        .iter()
        .rev()
        .filter(|step| step.kind != StepKind::Then)
}

fn found<'a>(
    change: &Change<'a>,
    sentence: &str,
    remarks: Vec<String>,
    draft: Option<Draft>,
) -> Change<'a> {
    let findings = vec![Finding::behaviour(sentence)];
    Change {
        findings,
        remarks,
        consequences: 0,
        draft: draft.map(Arc::new),
        is_explored: true,
        ..change.clone()
    }
}
