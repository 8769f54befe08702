//! The format of the approved pages: written from the model, and read back into it.
//!
//! Pages are stored, so every byte written here is a promise. `docs/page-format.md` gives the grammar.

pub mod escape;
pub mod exploration;
mod figure;
mod format;
pub mod index;
pub mod older;
mod read;
mod sections;
mod shield;
#[cfg(test)]
mod tests;
mod write;

pub use figure::{Reader, file::images_in};
pub use format::{Format, text_of};
pub use read::Recorded;
pub use sections::{Page, Section, damage, title, unnumbered};
pub use write::part;

use crate::model::Status;

/// Between a step and its status, when it did not pass.
const STEP_STATUS: &str = " — *";
/// Before the reason that a step failed.
const MESSAGE: &str = "  > ❌ ";

fn icon(status: Status) -> &'static str {
    match status {
        Status::Passed => "✅",
        Status::Skipped => "⏩",
        Status::Pending => "⏳",
        Status::NotRun => "⚪",
        _ => "❌",
    }
}

pub fn is_index(page: &str) -> bool {
    page.rsplit('/').next() == Some("README.md")
}
