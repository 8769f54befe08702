//! Tells how much of an image changed, and where.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
};

use image::RgbaImage;

pub use crate::approval::regions::Region;
use crate::{
    approval::{Finding, Tolerance, pixels, regions::Tiles},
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
    tolerance: Tolerance,
    compared: Mutex<HashMap<OldAndNew<String>, Arc<Compared>>>,
    drawn: AtomicUsize,
}

/// How two images differ.
pub struct Changed {
    /// The width and height of the old image, and of the new.
    pub sizes: [(u32, u32); 2],
    pixels: u64,
    /// The largest comes first.
    pub regions: Vec<Region>,
}

impl<'a> Images<'a> {
    pub fn new(load: Load<'a>, tolerance: Tolerance) -> Self {
        Self {
            load,
            tolerance,
            compared: Mutex::default(),
            drawn: AtomicUsize::new(0),
        }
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

    pub fn compare(&self, [old, new]: [&str; 2]) -> Arc<Compared> {
        let names = OldAndNew { old, new };
        let key = names.map(str::to_owned);
        if let Some(known) = locked(&self.compared).get(&key) {
            return Arc::clone(known);
        }
        // The lock is not held meanwhile, since decoding is slow.
        let compared = Arc::new(self.compare_anew(names));
        locked(&self.compared).insert(key, Arc::clone(&compared));
        compared
    }

    fn compare_anew(&self, names: OldAndNew<&str>) -> Compared {
        let old = self.decode(names.old, "old")?;
        let new = self.decode(names.new, "new")?;
        Ok(Changed::between(&old, &new, self.tolerance))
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

    pub fn finding(&self, names: [&str; 2]) -> Finding {
        match &*self.compare(names) {
            Ok(changed) => changed.finding(),
            Err(reason) => {
                Finding::behaviour(format!("the image changed. {reason}")).about(reason, names)
            }
        }
    }
}

impl Changed {
    /// Compares what both images cover, from their top left corners.
    fn between(old: &RgbaImage, new: &RgbaImage, tolerance: Tolerance) -> Self {
        let mut tiles = Tiles::default();
        let mut pixels = 0;
        for (y, (old_row, new_row)) in old.rows().zip(new.rows()).enumerate() {
            let mut columns = Vec::new();
            for (x, (old_pixel, new_pixel)) in old_row.zip(new_row).enumerate() {
                if tolerance.is_exceeded(old_pixel, new_pixel) {
                    columns.push(x as u32);
                }
            }
            tiles.add_row(y as u32, &columns);
            pixels += columns.len() as u64;
        }
        Self {
            sizes: [old.dimensions(), new.dimensions()],
            pixels,
            regions: tiles.into_regions(),
        }
    }

    fn is_resized(&self) -> bool {
        self.sizes[0] != self.sizes[1]
    }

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
                return "the image has the same pixels, within any tolerance, in another file."
                    .into();
            }
            return format!("{} of the image changed: {}.", self.share(), self.places());
        }
        let [old, new] = self.sizes;
        let resized = format!(
            "the image is {}×{} pixels; was {}×{}.",
            new.0, new.1, old.0, old.1
        );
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
        let [old, new] = self.sizes;
        let area = f64::from(old.0.min(new.0)) * f64::from(old.1.min(new.1));
        let percent = 100.0 * self.pixels as f64 / area;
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
