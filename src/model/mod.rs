//! The document model: plain data, no I/O.

mod board;
mod coverage;
pub(crate) mod exploration;
mod frame;
pub(crate) mod json;
mod keywords;
pub(crate) mod media;
pub(crate) mod naming;
mod offer;
mod old_and_new;
mod outcome;
mod results;
mod suite;

pub use board::{Board, Cell, Layout, Token, Tone};
pub(crate) use coverage::Coverage;
pub(crate) use exploration::Exploration;
pub use frame::Frame;
pub(crate) use frame::{COINS, DIE_FACES, Download, Figure, Mark, coin_glyph, die_glyph};
pub(crate) use keywords::{as_gherkin, with_keywords};
pub(crate) use media::image_extension;
pub use offer::{Fact, Move};
pub(crate) use old_and_new::OldAndNew;
pub(crate) use outcome::{Assertion, Entry, Hook, HookKind, Outcome, Status, StepResult};
pub(crate) use results::{Failure, Results, Tally, Verdict, total_time};
pub(crate) use suite::{
    Absence, Argument, Book, Catalogue, DocString, Feature, Instruction, PartId, Rule, Scenario,
    ScenarioId, Sentence, Step, StepKind, Story, Suite, Tag, story_id, with_label,
};
