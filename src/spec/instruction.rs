//! The two sentences that ask for an exploration.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::Instruction;

static CASES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^every case is tried(?:,? ([0-9]{1,9}) moves? deep)?:?$").expect("it is valid")
});
static WALKS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^([0-9]{1,9}) random walks? of ([0-9]{1,9}) moves? (?:are|is) taken$")
        .expect("it is valid")
});

/// What a step with this text would ask of a World that explores.
///
/// The text alone makes no exploration: another team's suite may well use these words.
pub fn parse(text: &str) -> Option<Instruction> {
    if let Some(found) = CASES.captures(text) {
        let depth = found.get(1).and_then(|depth| depth.as_str().parse().ok());
        return Some(Instruction::Cases { depth });
    }
    let found = WALKS.captures(text)?;
    Some(Instruction::Walks {
        count: found[1].parse().ok()?,
        length: found[2].parse().ok()?,
    })
}
