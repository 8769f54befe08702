//! Cucumber Messages, in and out.

mod attachment;
mod document_in;
mod document_out;
mod emit;
mod import;
mod run_id;
mod stream;
mod test_cases;
mod uri;
mod wire;

pub use emit::Emitter;
pub use import::import;
pub use run_id::RunId;

/// An attachment of this type is a frame. `docs/messages.md` gives its JSON.
const FRAME_TYPE: &str = "application/vnd.rulebook.frame+json";
const FRAME_VERSION: u32 = 1;

#[derive(serde::Serialize, serde::Deserialize)]
struct VersionedFrame<F> {
    version: u32,
    #[serde(flatten)]
    frame: F,
}
