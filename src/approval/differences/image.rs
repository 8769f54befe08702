//! Images: how much changed, and where.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicUsize, Ordering},
};

use foldhash::HashMap;
use image::RgbaImage;

use crate::{
    approval::{Finding, Tolerance, pixels},
    locked,
    text::counted,
};

/// Changed pixels in neighbouring squares of this size are one region.
const TILE: u32 = 24;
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
    compared: Mutex<HashMap<[String; 2], Arc<Compared>>>,
    drawn: AtomicUsize,
}

pub struct Changed {
    /// The width and height of the old image, and of the new.
    pub sizes: [(u32, u32); 2],
    pixels: u64,
    /// The largest first.
    pub regions: Vec<Region>,
}

#[derive(Clone, Copy, Hash)]
pub struct Region {
    pub left: u32,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
}

impl Region {
    pub fn width(&self) -> u32 {
        self.right - self.left
    }

    pub fn height(&self) -> u32 {
        self.bottom - self.top
    }

    fn with(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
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

    pub fn compare(&self, names: [&str; 2]) -> Arc<Compared> {
        let key = names.map(str::to_owned);
        if let Some(known) = locked(&self.compared).get(&key) {
            return Arc::clone(known);
        }
        let compare = || {
            Ok(changed(
                [self.decode(names[0], "old")?, self.decode(names[1], "new")?],
                self.tolerance,
            ))
        };
        let found = Arc::new(compare());
        locked(&self.compared).insert(key, Arc::clone(&found));
        found
    }

    fn decode(&self, name: &str, side: &str) -> Result<RgbaImage, String> {
        let Some(bytes) = self.bytes(name) else {
            return Err(format!(
                "The {side} one {}",
                if self.has_pointer(name) {
                    LFS_ADVICE
                } else {
                    "is missing."
                }
            ));
        };
        if name.ends_with(".svg") {
            return Err("An SVG has no pixels to compare.".into());
        }
        pixels::decode(&bytes).map_err(|reason| format!("The {side} one {reason}."))
    }

    pub fn finding(&self, names: [&str; 2]) -> Finding {
        let changed = self.compare(names);
        let Changed {
            sizes: [old, new],
            pixels,
            regions,
        } = match &*changed {
            Ok(changed) => changed,
            Err(reason) => {
                return Finding::behaviour(format!("the image changed. {reason}"))
                    .about(reason, names);
            }
        };
        let mut places: Vec<String> = regions
            .iter()
            .take(MOST_REGIONS_NAMED)
            .map(|it| {
                format!(
                    "{}×{} pixels at {}, {}",
                    it.width(),
                    it.height(),
                    it.left,
                    it.top
                )
            })
            .collect();
        places.extend(
            (regions.len() > MOST_REGIONS_NAMED)
                .then(|| counted(regions.len() - MOST_REGIONS_NAMED, "more place")),
        );
        let share =
            100.0 * *pixels as f64 / (f64::from(old.0.min(new.0)) * f64::from(old.1.min(new.1)));
        let share = if share < 0.1 {
            "under 0.1%".into()
        } else {
            format!("{share:.1}%")
        };
        let resized = format!(
            "the image is {}×{} pixels; was {}×{}.",
            new.0, new.1, old.0, old.1
        );
        let words = match (old == new, regions.is_empty()) {
            (true, true) => {
                "the image has the same pixels, within any tolerance, in another file.".into()
            }
            (true, false) => format!("{share} of the image changed: {}.", places.join(", and ")),
            (false, true) => format!("{resized} What both cover is the same."),
            (false, false) => format!(
                "{resized} Of what both cover, {share} changed: {}.",
                places.join(", and ")
            ),
        };
        // A clock that ticks in every screenshot is one subject, and a button that changes in one of them is another.
        let tiles: Vec<_> = regions
            .iter()
            .map(|it| [it.left, it.top, it.right, it.bottom].map(|edge| edge / (4 * TILE)))
            .collect();
        Finding::behaviour(words).about((old == new, tiles), (pixels, regions, old, new))
    }
}

fn changed([old, new]: [RgbaImage; 2], tolerance: Tolerance) -> Changed {
    let (mut tiles, mut pixels) = (std::collections::BTreeMap::<(u32, u32), Region>::new(), 0);
    for ((was, now), top) in old.rows().zip(new.rows()).zip(0..) {
        let differing = was
            .zip(now)
            .zip(0..)
            .filter(|((was, now), _)| tolerance.is_passed_by(was, now));
        let columns: Vec<u32> = differing.map(|(_, left)| left).collect();
        pixels += columns.len() as u64;
        for run in columns.chunk_by(|a, b| a / TILE == b / TILE) {
            let region = Region {
                left: run[0],
                top,
                right: run[run.len() - 1] + 1,
                bottom: top + 1,
            };
            tiles
                .entry((top / TILE, run[0] / TILE))
                .and_modify(|known| *known = known.with(region))
                .or_insert(region);
        }
    }
    let mut regions = Vec::new();
    while let Some((first, mut region)) = tiles.pop_first() {
        let mut unvisited = vec![first];
        while let Some((row, column)) = unvisited.pop() {
            for near in (row.saturating_sub(1)..=row + 1).flat_map(|row| {
                (column.saturating_sub(1)..=column + 1).map(move |column| (row, column))
            }) {
                if let Some(other) = tiles.remove(&near) {
                    region = region.with(other);
                    unvisited.push(near);
                }
            }
        }
        regions.push(region);
    }
    regions.sort_by_key(|region| std::cmp::Reverse(region.width() * region.height()));
    Changed {
        sizes: [old.dimensions(), new.dimensions()],
        pixels,
        regions,
    }
}
