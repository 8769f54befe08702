//! `[scrub]`: replaces what differs from run to run by placeholders, numbered within a scenario.

mod advice;
pub mod first_edition;
mod given;
mod json_paths;
mod key_order;
mod kinds;
mod moment;
mod placeholders;
mod scrubber;
mod settings;
mod times;
mod unset;
mod zone;

use regex::Regex;

use self::scrubber::{Edition, Scrubber};
pub use self::{
    advice::advice,
    key_order::with_sorted_keys,
    settings::{Pattern, Scrub},
};
use crate::model::{Download, Figure, Frame, Outcome, Scenario};

/// A placeholder reads `‹uuid 1›`. No page has to escape these signs.
pub const PLACEHOLDER_START: char = '‹';

impl Scrub {
    /// Scrubs what the approved page will hold, and sorts the keys of its JSON.
    ///
    /// What is only shown stays as it is, and takes no number.
    pub fn apply(&self, scenario: &Scenario, outcome: &mut Outcome) {
        let mut frames = frames_in_order(outcome);
        self.note_former_checksums(scenario, &mut frames);

        let mut scrubber = Scrubber::new(self, scenario, Edition::Current);
        for frame in frames {
            scrubber.scrub_frame(frame);
            if let Some(download) = download_of(frame) {
                download.text = None;
                if download.former_content == download.content {
                    download.former_content = None;
                }
            }
        }
    }

    pub fn scrubs_text(&self) -> bool {
        !self.kinds.is_empty() || !self.patterns.is_empty()
    }

    /// Scrubs one sentence, as if it were all that the scenario showed.
    pub fn sentence(&self, scenario: &Scenario, sentence: String) -> String {
        let mut frame = Frame::new(sentence);
        Scrubber::new(self, scenario, Edition::Current).scrub_frame(&mut frame);
        frame.caption
    }

    /// Works out the checksum that the first edition gave to each long text.
    ///
    /// A page holds nothing else of such a text, so older pages could not be compared without it.
    fn note_former_checksums(&self, scenario: &Scenario, frames: &mut [&mut Frame]) {
        if !frames.iter().any(|frame| is_long_text(frame)) {
            return;
        }
        // Every frame is scrubbed, because the earlier ones decide the numbers in the later ones.
        let mut scrubber = Scrubber::new(self, scenario, Edition::First);
        for frame in frames {
            let mut copy = frame.clone();
            scrubber.scrub_frame(&mut copy);
            if let (Some(download), Some(former)) = (download_of(frame), download_of(&mut copy)) {
                download.former_content = former.content.take();
            }
        }
    }
}

/// The frames of the opening hooks, then of the steps, then of the other hooks.
fn frames_in_order(outcome: &mut Outcome) -> Vec<&mut Frame> {
    let opening_count = outcome.hooks.partition_point(|hook| hook.position == 0);
    let (opening_hooks, other_hooks) = outcome.hooks.split_at_mut(opening_count);

    let mut frames = Vec::new();
    for hook in opening_hooks {
        frames.extend(&mut hook.result.frames);
    }
    for step in &mut outcome.steps {
        frames.extend(&mut step.frames);
    }
    for hook in other_hooks {
        frames.extend(&mut hook.result.frames);
    }
    frames
}

fn download_of(frame: &mut Frame) -> Option<&mut Download> {
    match &mut frame.figure {
        Some(Figure::Download(download)) => Some(download),
        _ => None,
    }
}

fn is_long_text(frame: &Frame) -> bool {
    matches!(&frame.figure, Some(Figure::Download(download)) if download.text.is_some())
}

/// Compiles a regular expression that is part of this source.
fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("it is valid")
}
