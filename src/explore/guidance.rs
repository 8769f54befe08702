//! What a run's settings and specs say about exploring.

use crate::scrub::Scrub;

#[derive(Default)]
pub struct Guidance {
    pub scrub: Scrub,
}
