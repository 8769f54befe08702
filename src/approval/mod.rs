//! Compares pages with their approved copies, describes what changed, and accepts it.

mod accept;
pub mod align;
pub mod baseline;
mod change;
mod classify;
mod comparator;
mod comparison;
mod contrast;
pub mod differences;
mod explored;
mod finding;
mod formatter;
pub mod git;
mod grouping;
pub mod history;
mod kept_images;
mod merge;
mod not_run;
mod pairing;
mod pixels;
pub mod quote;
mod regions;
mod review;
mod similarity;
mod spans;
pub mod unified;
mod wording;

pub use accept::{accept, tidy};
pub use change::Change;
pub use comparator::Comparator;
pub use comparison::{Comparison, PageChange, State, texts_since};
pub use differences::image::Images;
pub use explored::Drafter;
pub use finding::Finding;
pub use pixels::Tolerance;
pub use review::{Chapter, Group, Kind, Review};
