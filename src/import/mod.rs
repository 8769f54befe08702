//! Takes a run from the files that another program wrote: Cucumber Messages, or Cucumber JSON.
//!
//! `messages` and `json` each read their format into a [`reading::Reading`], and ask `runners` about
//! whatever only one runner does. `merge` makes one suite of that, and `deliver` gives its outcomes.

mod activity;
mod attachment;
mod deliver;
mod diagnostics;
mod excluded;
mod files;
mod fingerprint;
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
mod runners;
mod slim;
mod uri;

pub use attachment::{Encoding, LOG_TYPE, RawAttachment, draw_at_once};
pub use deliver::{Delivered, Imported};
pub use files::{Named, ResultFiles, matching};
pub use frame_json::{FRAME_TYPE, FRAME_VERSION, VersionedFrame};
pub use merge::{ImportedSuite, read};
pub use run_id::RunId;

/// Our own streams start their last message with this if their run failed for more than its scenarios.
pub const GATE_FAILED: &str = "Rulebook failed this run: ";
