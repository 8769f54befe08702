//! Takes a run from the files that another program wrote: Cucumber Messages.

mod attachment;
mod deliver;
mod document;
mod files;
mod merge;
mod on_disk;
mod run_id;
mod stream;
mod test_cases;
mod uri;
mod verdict;
mod wire;

pub use deliver::{Delivered, Imported};
pub use files::{files_matching, pattern};
pub use merge::{Read, read};
pub use run_id::RunId;

/// How our own streams start to say that their run failed for more than its scenarios.
pub const GATE_FAILED: &str = "Rulebook failed this run: ";

/// An attachment of this type is a frame. `docs/messages.md` gives its JSON.
pub const FRAME_TYPE: &str = "application/vnd.rulebook.frame+json";
pub const FRAME_VERSION: u32 = 1;

#[derive(serde::Serialize, serde::Deserialize)]
pub struct VersionedFrame<F> {
    pub version: u32,
    #[serde(flatten)]
    pub frame: F,
}
