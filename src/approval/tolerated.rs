//! Tells which images passed only because of the `[images]` settings, and how narrowly.

use super::{Tolerance, pixels::Changed};
use crate::{
    approval::quote::quoted,
    text::{counted, shortened},
};

const LONGEST_NAME: usize = 60;

/// An image that passes, though its pixels are not those of its approved copy.
pub struct Tolerated {
    pub page: String,
    pub scenario: String,
    pub caption: String,
    pub changed: Changed,
}

impl Tolerated {
    fn needs_tolerance(&self) -> bool {
        self.changed.pixels_to_excuse() > 0 || self.changed.farthest_drift > 0
    }

    /// How much it uses of the limit that decides whether it passes, from 0 to 1.
    fn nearness(&self, tolerance: &Tolerance) -> f64 {
        match self.changed.pixels_to_excuse() {
            0 => f64::from(self.changed.farthest_drift) / f64::from(tolerance.steps()),
            pixels => pixels as f64 / tolerance.max_pixels as f64,
        }
    }

    fn nearness_in_words(&self, tolerance: &Tolerance) -> String {
        let pixels = self.changed.pixels_to_excuse();
        if pixels > 0 {
            let pixels = counted(pixels as usize, "pixel");
            return format!(
                "{pixels} changed, and max-pixels is {}",
                tolerance.max_pixels
            );
        }
        let drift = f64::from(self.changed.farthest_drift) / 255.0;
        format!(
            "a colour moved by {drift:.3}, and tolerance is {}",
            tolerance.share()
        )
    }

    /// A `max-pixels` that suits a screenshot may be more than an icon has.
    fn is_mostly_changed(&self) -> bool {
        2 * self.changed.pixels_to_excuse() > self.changed.sizes.old.area()
    }

    fn name(&self) -> String {
        format!(
            "{} of {} in {}",
            quoted(&shortened(&self.caption, LONGEST_NAME)),
            quoted(&shortened(&self.scenario, LONGEST_NAME)),
            shortened(&self.page, 2 * LONGEST_NAME)
        )
    }
}

/// A sentence or two for each way in which the settings let images pass.
pub fn notes(images: &[Tolerated], tolerance: &Tolerance) -> Vec<String> {
    let mut notes = Vec::new();

    let drifted: Vec<&Tolerated> = images.iter().filter(|it| it.needs_tolerance()).collect();
    let nearest = drifted.iter().max_by(|one, other| {
        one.nearness(tolerance)
            .total_cmp(&other.nearness(tolerance))
    });
    if let Some(nearest) = nearest {
        notes.push(format!(
            "{} passed only by tolerance. The nearest to the limit is {}: {}.",
            counted(drifted.len(), "image"),
            nearest.name(),
            nearest.nearness_in_words(tolerance)
        ));
    }

    let replaced: Vec<&Tolerated> = images.iter().filter(|it| it.is_mostly_changed()).collect();
    if let Some(first) = replaced.first() {
        notes.push(format!(
            "Over half of the pixels changed in {}, such as {}. Is max-pixels too high for it?",
            counted(replaced.len(), "passing image"),
            first.name()
        ));
    }

    let masked = images
        .iter()
        .filter(|it| it.changed.ignored_pixels > 0)
        .count();
    if masked > 0 {
        notes.push(format!(
            "{} changed inside an ignored region, which is not compared.",
            counted(masked, "passing image")
        ));
    }
    notes
}
