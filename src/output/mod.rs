//! Writing a run's files.

mod folder;
mod page_stream;
mod press;
mod staged;
mod store;

pub use folder::OutFolder;
pub use press::{Press, PressOptions};
pub use staged::Staged;
pub use store::Store;
