//! Tells how much of an image changed, and where.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
};

use image::RgbaImage;

pub use crate::approval::{
    pixels::{Changed, Size},
    regions::Region,
};
use crate::{
    approval::{Finding, Tolerance, pixels},
    locked,
    model::OldAndNew,
    text::counted,
};

const MOST_REGIONS_NAMED: usize = 3;
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";
pub const LFS_ADVICE: &str = "is a Git LFS pointer, and not the image itself. Run git lfs pull.";

/// Gives each copy of an image that the two sides have, by its name.
pub type Load<'a> = &'a (dyn Fn(&str) -> Vec<Vec<u8>> + Sync);

/// The error says why the pixels cannot be compared.
pub type Compared = Result<Changed, String>;

/// Compares images, each pair once.
pub struct Images<'a> {
    load: Load<'a>,
    tolerance: &'a Tolerance,
    compared: Mutex<HashMap<Pair, Arc<Compared>>>,
    drawn: AtomicUsize,
}

#[derive(PartialEq, Eq, Hash)]
struct Pair {
    names: OldAndNew<String>,
    ignored: Vec<Region>,
}

impl<'a> Images<'a> {
    pub fn new(load: Load<'a>, tolerance: &'a Tolerance) -> Self {
        Self {
            load,
            tolerance,
            compared: Mutex::default(),
            drawn: AtomicUsize::new(0),
        }
    }

    pub fn loader(&self) -> Load<'a> {
        self.load
    }

    /// A number that no other drawing of an image has.
    pub fn next_number(&self) -> usize {
        self.drawn.fetch_add(1, Ordering::Relaxed)
    }

    pub fn bytes(&self, name: &str) -> Option<Vec<u8>> {
        (self.load)(name)
            .into_iter()
            .find(|bytes| !bytes.starts_with(LFS_POINTER))
    }

    pub fn has_pointer(&self, name: &str) -> bool {
        (self.load)(name)
            .iter()
            .any(|bytes| bytes.starts_with(LFS_POINTER))
    }

    /// `caption` is that of the new image, and says which regions are ignored.
    pub fn compare(&self, names: OldAndNew<&str>, caption: &str) -> Arc<Compared> {
        let pair = Pair {
            names: names.map(str::to_owned),
            ignored: self.tolerance.ignored_in(caption, names.new),
        };
        if let Some(known) = locked(&self.compared).get(&pair) {
            return Arc::clone(known);
        }
        // The lock is not held meanwhile, since decoding is slow.
        let compared = Arc::new(self.compare_anew(&pair));
        locked(&self.compared).insert(pair, Arc::clone(&compared));
        compared
    }

    fn compare_anew(&self, pair: &Pair) -> Compared {
        let images = OldAndNew {
            old: self.decode(&pair.names.old, "old")?,
            new: self.decode(&pair.names.new, "new")?,
        };
        let changed = Changed::between(&images, self.tolerance.steps(), &pair.ignored);
        if changed.pixels > 0 || changed.is_resized() {
            return Ok(changed);
        }
        // The approved image was replaced all the same. Settings that may have come with the
        // change must not keep a reviewer from seeing how.
        Ok(Changed {
            ignored: changed.ignored,
            ..Changed::between(&images, 0, &[])
        })
    }

    fn decode(&self, name: &str, side: &str) -> Result<RgbaImage, String> {
        match self.bytes(name) {
            None if self.has_pointer(name) => Err(format!("The {side} one {LFS_ADVICE}")),
            None => Err(format!("The {side} one is missing.")),
            Some(_) if name.ends_with(".svg") => Err("An SVG has no pixels to compare.".into()),
            Some(bytes) => {
                pixels::decode(&bytes).map_err(|reason| format!("The {side} one {reason}."))
            }
        }
    }

    pub fn finding(&self, names: OldAndNew<&str>, caption: &str) -> Finding {
        match &*self.compare(names, caption) {
            Ok(changed) => changed.finding(),
            Err(reason) => {
                Finding::behaviour(format!("the image changed. {reason}")).about(reason, names)
            }
        }
    }
}

impl Changed {
    fn finding(&self) -> Finding {
        // A clock that ticks in every screenshot is one subject, and a button that changes in one
        // of them is another.
        let rough_places: Vec<Region> = self.regions.iter().map(Region::roughly).collect();
        let subject = (self.is_resized(), rough_places);
        let values = (self.pixels, &self.regions, self.sizes);
        Finding::behaviour(self.sentence()).about(subject, values)
    }

    fn sentence(&self) -> String {
        if !self.is_resized() {
            if self.regions.is_empty() {
                return "the image has the same pixels, in another file.".into();
            }
            return format!("{} of the image changed: {}.", self.share(), self.places());
        }
        let OldAndNew { old, new } = self.sizes;
        let resized = format!("the image is {new} pixels; was {old}.");
        if self.regions.is_empty() {
            return format!("{resized} What both cover is the same.");
        }
        format!(
            "{resized} Of what both cover, {} changed: {}.",
            self.share(),
            self.places()
        )
    }

    /// How much of what both images cover has changed.
    fn share(&self) -> String {
        let percent = 100.0 * self.pixels as f64 / self.shared_area() as f64;
        if percent < 0.1 {
            "under 0.1%".into()
        } else {
            format!("{percent:.1}%")
        }
    }

    fn places(&self) -> String {
        let named = self.regions.iter().take(MOST_REGIONS_NAMED);
        let mut places: Vec<String> = named.map(Region::to_string).collect();
        let left_out = self.regions.len() - places.len();
        if left_out > 0 {
            places.push(counted(left_out, "more place"));
        }
        places.join(", and ")
    }
}
