//! What the search and the home page need of a part's outcomes.
//!
//! The outcomes themselves are dropped as soon as the part's page is written.

use std::collections::HashSet;

// Every frame of a run is looked up here, which the standard hasher would slow down.
use foldhash::HashMap;

use crate::{
    model::{Feature, Figure, Frame, Outcome, Scenario},
    text::shortened,
};

/// After this many frames of a scenario, a caption is kept only if it brings a new word.
const FRAMES_ALWAYS_KEPT: usize = 12;
const LONGEST_CAPTION: usize = 400;

#[derive(Default)]
pub struct PartSummary {
    /// Each caption of the part, once.
    pub captions: Vec<String>,
    /// For each scenario, the positions of its own captions in `captions`.
    pub captions_by_scenario: Vec<Vec<u32>>,
    /// The first board or image.
    pub picture: Option<Frame>,
}

#[derive(Default)]
struct Summariser<'a> {
    summary: PartSummary,
    caption_positions: HashMap<&'a str, u32>,
}

pub fn is_picture(frame: &Frame) -> bool {
    matches!(
        frame.figure,
        Some(Figure::Board(_) | Figure::StoredImage(_))
    )
}

impl PartSummary {
    pub fn of(feature: &Feature, part: usize, outcomes: &[Outcome]) -> Self {
        let scenarios = &feature.scenarios[feature.part(part)];
        let mut summariser = Summariser::default();
        for (scenario, outcome) in scenarios.iter().zip(outcomes) {
            summariser.add_scenario(scenario, outcome);
        }
        summariser.summary
    }

    fn add_caption(&mut self, caption: String) -> u32 {
        self.captions.push(caption);
        self.captions.len() as u32 - 1
    }
}

impl<'a> Summariser<'a> {
    fn add_scenario(&mut self, scenario: &Scenario, outcome: &'a Outcome) {
        let frames = outcome
            .results()
            .filter(|result| result.exploration.is_none())
            .flat_map(|result| &result.frames);

        let mut positions = Vec::new();
        let mut seen_words = HashSet::new();
        for (index, frame) in frames.enumerate() {
            if self.summary.picture.is_none() && is_picture(frame) {
                self.summary.picture = Some(frame.clone());
            }

            // A legend's tables explain the game, and so are worth finding.
            if let Some(Figure::Table { rows }) = &frame.figure
                && scenario.has_tag("@legend")
            {
                for row in rows {
                    positions.push(self.summary.add_caption(row.join(" · ")));
                }
            }

            let caption = frame.caption.as_str();
            let is_kept = index < FRAMES_ALWAYS_KEPT || adds_a_word(caption, &mut seen_words);
            if is_kept && !caption.is_empty() {
                positions.push(self.position_of(caption));
            }
        }
        self.summary.captions_by_scenario.push(positions);
    }

    fn position_of(&mut self, caption: &'a str) -> u32 {
        if let Some(&position) = self.caption_positions.get(caption) {
            return position;
        }
        let short = shortened(caption, LONGEST_CAPTION).into_owned();
        let position = self.summary.add_caption(short);
        self.caption_positions.insert(caption, position);
        position
    }
}

fn adds_a_word<'a>(caption: &'a str, seen_words: &mut HashSet<&'a str>) -> bool {
    let count_before = seen_words.len();
    seen_words.extend(caption.split(|character: char| !character.is_alphabetic()));
    seen_words.len() > count_before
}
