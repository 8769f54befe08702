//! All that an exploration has to tell.

use super::ExplorationRecord;
use crate::model::{Step, as_gherkin};

pub struct ExplorationReport {
    pub record: ExplorationRecord,
    pub held_rules: Vec<HeldRule>,
    pub broken_rules: Vec<BrokenRule>,
    pub unused: Vec<Unused>,
}

/// A rule that must always hold, and that no move broke.
pub struct HeldRule {
    pub title: String,
    /// After how many moves its Thens passed.
    pub move_count: usize,
}

#[derive(Clone, Debug)]
pub struct BrokenRule {
    pub title: String,
    /// Where the rule is written.
    pub file: String,
    pub line: usize,
    /// Why its Then fails.
    pub message: String,
    /// The shortest play that was found to break it, from the first Given to the rule's Thens.
    pub steps: Vec<Step>,
}

impl BrokenRule {
    /// Why it fails, and the play as steps that can be pasted.
    pub fn explanation(&self) -> String {
        let play = as_gherkin(self.steps.iter());
        format!(
            "{}\nThe shortest play found that breaks it is:{play}",
            self.message
        )
    }
}

/// A sentence of the suite that a learnt exploration could not use.
pub struct Unused {
    /// With its keyword, and "…" for each value.
    pub phrase: String,
    pub why: WhyUnused,
}

#[derive(Clone, Copy)]
pub enum WhyUnused {
    Barred,
    /// It is another feature's, and needs what this Background does not give.
    FailsHere,
    DoesNotRepeat,
    /// It took too long, or ended its process.
    Hangs,
    /// It is a Then that passes only once.
    Consumes,
}
