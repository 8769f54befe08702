//! Compares what came of a scenario's steps: their failures, their results and their pictures.

use foldhash::HashSet;

use super::{
    Differences, all_of_kind,
    board::KnownDifferences,
    frame,
    image::Images,
    parting::Parting,
    pictures::{Picture, Pictures},
    steps::Edits,
};
use crate::{
    approval::{
        Finding, Kind,
        align::{Pair, hash},
        contrast::contrasted,
        finding::Prominence,
        quote::quoted,
    },
    model::OldAndNew,
    page::Recorded,
    text::{counted, one_line, shortened},
};

const LONGEST_MESSAGE: usize = 400;

/// A finding for each step or hook that fails.
pub fn failures(recorded: &Recorded) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (entry, result) in recorded.outcome.in_order(&recorded.scenario) {
        if !result.status.fails() {
            continue;
        }
        let message = match result.message.as_str() {
            "" => format!("{}.", result.status.word()),
            message => message.into(),
        };
        let title = entry.title();
        let words = format!(
            "Now fails at {}: {}",
            quoted(&title),
            shortened(&one_line(&message), LONGEST_MESSAGE)
        );
        let finding = Finding::behaviour(words).about("fails", (&title, &message));
        let mut finding = finding.with_words_of(&title).with_words_of(&message);
        finding.failure = Some(message);
        findings.push(finding.leading_to_others());
    }
    findings
}

/// Compares the result of each step, in two recordings that have the same steps.
pub fn in_step_results(old: &Recorded, new: &Recorded) -> Vec<Finding> {
    let mut findings = Vec::new();
    let results = old.outcome.steps.iter().zip(&new.outcome.steps);
    for (step, (old, new)) in new.scenario.steps.iter().zip(results) {
        if old.status != new.status {
            findings.push(Finding::behaviour(format!(
                "{} is now {}; was {}.",
                quoted(&step.sentence()),
                new.status.word(),
                old.status.word()
            )));
        }
    }
    findings
}

pub fn in_hook_titles(old: &Recorded, new: &Recorded) -> Vec<Finding> {
    let mut findings = Vec::new();
    if old.outcome.hooks.len() == new.outcome.hooks.len() {
        for (old, new) in old.outcome.hooks.iter().zip(&new.outcome.hooks) {
            findings.extend(contrasted("Now", &old.title(), &new.title()));
        }
    }
    all_of_kind(Kind::Wording, findings)
}

/// How far the new run of a scenario got.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Complete,
    /// It failed or was skipped, so it is no news that its last pictures are missing.
    CutShort,
}

pub fn in_pictures(
    pictures: &Pictures,
    edits: &Edits,
    ending: Ending,
    images: &Images,
) -> Differences {
    let mut pairs = &pictures.pairs[..];
    while ending == Ending::CutShort
        && let [earlier @ .., Pair::Removed(_)] = pairs
    {
        pairs = earlier;
    }

    let mut comparison = PictureComparison {
        pictures,
        edits,
        images,
        tokens: KnownDifferences::default(),
        has_told_a_renumbering: false,
        reported: HashSet::default(),
        found: Differences::default(),
    };
    for (index, &pair) in pairs.iter().enumerate() {
        comparison.add(pair);
        if let Some(parting) = &pictures.parting
            && parting.turn.end == index + 1
        {
            comparison.add_parting(parting, pair);
        }
    }
    comparison.found
}

/// Goes through a scenario's pictures in order, and remembers what has been said of them.
struct PictureComparison<'a> {
    pictures: &'a Pictures<'a>,
    edits: &'a Edits,
    images: &'a Images<'a>,
    tokens: KnownDifferences,
    /// One heading that comes or goes renumbers all that follow, which is told only once.
    has_told_a_renumbering: bool,
    /// The identity of each finding so far.
    reported: HashSet<u64>,
    found: Differences,
}

impl PictureComparison<'_> {
    fn add(&mut self, pair: Pair) {
        let Some(mut findings) = self.compare(pair) else {
            return;
        };
        // A figure that is drawn again after each step repeats its difference.
        findings.retain(|finding| !self.reported.contains(&identity(finding)));
        self.reported.extend(findings.iter().map(identity));
        if findings.is_empty() {
            self.found.consequences += 1;
            return;
        }

        let pictures = self.pictures.at(pair);
        if self.found.findings.is_empty() && pictures.latest().frame.as_board().is_some() {
            // In a play, whatever differs first leads to the rest.
            findings[0].prominence = Prominence::Cause;
        }

        let kind = self.kind_of(pictures);
        let place = pictures.latest().place();
        for finding in findings {
            self.found.findings.push(finding.of_kind(kind).at(&place));
        }
    }

    /// `last_pair` is the last of the turn in which the plays part.
    fn add_parting(&mut self, parting: &Parting, last_pair: Pair) {
        let rest = self.pictures.out_of_step(parting).map(extent);
        let words = format!(
            "after this, the plays are out of step, and are not compared. \
             The new one goes on for {}; the old went on for {}.",
            rest.new, rest.old
        );
        let pictures = self.pictures.at(last_pair);
        let finding = Finding::new(self.kind_of(pictures), words)
            .about("out of step", rest)
            .at(&pictures.latest().place());
        self.found.findings.push(finding.leading_to_others());
    }

    /// Returns `None` if nothing differs, and no findings if earlier ones explain the difference.
    fn compare(&mut self, pair: Pair) -> Option<Vec<Finding>> {
        if let Pair::Both { old, new } = pair {
            return self.compare_both(OldAndNew { old, new });
        }
        let picture = self.pictures.at(pair).latest();
        let is_added = matches!(pair, Pair::Added(_));
        if is_added && picture.is_of_a_failure {
            // What a failing step shows is part of its failure.
            None
        } else if self.tokens.may_explain(&picture.frame.caption) {
            Some(Vec::new())
        } else if is_added {
            Some(vec![frame::came_or_went("now also shown", picture.frame)])
        } else {
            Some(vec![frame::came_or_went("no longer shown", picture.frame)])
        }
    }

    fn compare_both(&mut self, positions: OldAndNew<usize>) -> Option<Vec<Finding>> {
        let old = &self.pictures.old[positions.old];
        let new = &self.pictures.new[positions.new];
        if old.frame == new.frame {
            return self.compare_steps_of_same_frame(old, new);
        }

        let frames = OldAndNew { old, new }.map(|picture| picture.frame);
        let are_words_explained = self.tokens.may_explain(&frames.old.caption)
            || self.tokens.may_explain(&frames.new.caption);
        let mut findings = match (frames.old.as_board(), frames.new.as_board()) {
            (Some(old), Some(new)) => {
                let boards = OldAndNew { old, new };
                let last_boards = self.pictures.last_boards(positions).unwrap_or(boards);
                self.tokens.compare(boards, last_boards)
            }
            _ => frame::in_figure(frames, self.images),
        };
        if !(self.has_told_a_renumbering && frame::is_renumbered(frames)) {
            findings.extend(frame::in_heading(frames));
        }
        self.has_told_a_renumbering |= frame::is_renumbered(frames);
        findings.extend(frame::in_dice(frames));
        if !are_words_explained {
            findings.extend(frame::in_mark_and_caption(frames));
        }
        Some(findings)
    }

    fn compare_steps_of_same_frame(
        &mut self,
        old: &Picture,
        new: &Picture,
    ) -> Option<Vec<Finding>> {
        if new.frame.as_board().is_some() {
            self.tokens = KnownDifferences::default();
        }
        if self.edits.are_more_than_wording() || old.steps_before == new.steps_before {
            return None;
        }
        let former_step = quoted(&old.shown_by.title());
        let words = format!("this step now shows what {former_step} did.");
        Some(vec![Finding::behaviour(words)])
    }

    /// A picture shows a change of behaviour only if the play up to it is unedited.
    fn kind_of(&self, pictures: Pair<&Picture>) -> Kind {
        let is_same_play = match pictures.sides().new {
            Some(new) => self.edits.leave_play_alone(new.steps_before),
            None => !self.edits.are_more_than_wording(),
        };
        if is_same_play {
            Kind::Behaviour
        } else {
            Kind::Edited
        }
    }
}

/// This is equal for findings that say the same, wherever they stand.
fn identity(finding: &Finding) -> u64 {
    hash((
        finding.exact,
        &finding.facets,
        &finding.path,
        &finding.words,
    ))
}

/// How far some pictures go, as in "40 pictures, to “Turn 52”".
fn extent(pictures: &[Picture]) -> String {
    let count = counted(pictures.len(), "picture");
    match pictures.last() {
        Some(last) if !last.frame.group.is_empty() => {
            format!("{count}, to {}", quoted(&last.frame.group))
        }
        _ => count,
    }
}
