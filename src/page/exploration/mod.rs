//! An exploration as the frames that a page holds, and back.

pub mod cases;
pub mod walks;

use std::sync::Arc;

use crate::{
    model::{Exploration, Frame, Instruction, Outcome, Scenario, Step},
    spec::instruction,
};

pub(super) const CAPTION_STARTS: [&str; 2] = [cases::CAPTION_START, walks::CAPTION_START];

/// Reads each exploration that the frames of an outcome hold into its step's result.
///
/// Released pages and emitted Messages have no other mark of an exploration than its sentence and
/// its captions. So their readers call this, and nothing else does.
pub fn recognise(scenario: &Scenario, outcome: &mut Outcome) {
    for (step, result) in scenario.steps.iter().zip(&mut outcome.steps) {
        result.exploration = read(step, &result.frames).map(Arc::new);
    }
}

fn read(step: &Step, frames: &[Frame]) -> Option<Exploration> {
    if frames.is_empty() {
        return None;
    }
    match instruction::parse(&step.text)? {
        Instruction::Cases { .. } => cases::read(frames).map(Exploration::Cases),
        Instruction::Walks { .. } => walks::read(frames).map(Exploration::Walks),
    }
}
