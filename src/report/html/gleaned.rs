//! What the search and the home page need of a part's pictures, which are let go once its page is written.

use foldhash::{HashMap, HashSet};

use crate::{
    model::{Feature, Figure, Frame, Outcome},
    text::shortened,
};

/// Of a scenario's captions past this many, those that only repeat each other's words are left out.
const MOST_CAPTIONS: usize = 12;
const LONGEST_CAPTION: usize = 400;

#[derive(Default)]
pub struct Gleaned {
    /// Each caption of the part, once.
    pub captions: Vec<String>,
    /// For each scenario, its positions in `captions`.
    pub of_scenarios: Vec<Vec<u32>>,
    /// The first board or image.
    pub picture: Option<Frame>,
}

pub fn is_picture(frame: &Frame) -> bool {
    matches!(
        frame.figure,
        Some(Figure::Board(_) | Figure::StoredImage(_))
    )
}

impl Gleaned {
    pub fn from(feature: &Feature, part: usize, outcomes: &[Outcome]) -> Self {
        let (mut gleaned, mut positions) = (Self::default(), HashMap::<&str, u32>::default());
        for (scenario, outcome) in feature.scenarios[feature.part(part)].iter().zip(outcomes) {
            let written = outcome
                .results()
                .filter(|result| result.exploration.is_none());
            let (mut own, mut words) = (Vec::new(), HashSet::default());
            for (nth, frame) in written.flat_map(|result| &result.frames).enumerate() {
                if gleaned.picture.is_none() && is_picture(frame) {
                    gleaned.picture = Some(frame.clone());
                }
                // A legend's tables explain the game, and are worth finding.
                let cells = match &frame.figure {
                    Some(Figure::Table { rows }) if scenario.has_tag("@legend") => rows.as_slice(),
                    _ => &[],
                };
                for row in cells {
                    own.push(gleaned.captions.len() as u32);
                    gleaned.captions.push(row.join(" · "));
                }
                let own_words = frame.caption.split(|c: char| !c.is_alphabetic());
                let is_repeat = nth >= MOST_CAPTIONS
                    && own_words.filter(|word| words.insert(*word)).count() == 0;
                if frame.caption.is_empty() || is_repeat {
                    continue;
                }
                own.push(*positions.entry(&frame.caption).or_insert_with(|| {
                    gleaned
                        .captions
                        .push(shortened(&frame.caption, LONGEST_CAPTION).into());
                    gleaned.captions.len() as u32 - 1
                }));
            }
            gleaned.of_scenarios.push(own);
        }
        gleaned
    }
}
