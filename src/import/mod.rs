//! Takes a run from the files that another program wrote: Cucumber Messages, or Cucumber JSON.

mod activity;
mod attachment;
mod deliver;
mod files;
mod format;
mod frame_json;
mod in_order;
mod json;
mod merge;
mod messages;
mod on_disk;
mod place;
mod reading;
mod reason;
mod run_id;
mod uri;

pub use attachment::LOG_TYPE;
pub use deliver::{Delivered, Imported};
pub use files::{Named, ResultFiles, matching};
pub use frame_json::{FRAME_TYPE, FRAME_VERSION, VersionedFrame};
pub use merge::{Read, read};
pub use run_id::RunId;

/// How our own streams start to say that their run failed for more than its scenarios.
pub const GATE_FAILED: &str = "Rulebook failed this run: ";
