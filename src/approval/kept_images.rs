//! Keeps an approved image where the new one is as good, so that small drifts cannot add up.

use std::{
    collections::{HashMap, HashSet},
    fs, mem,
    path::Path,
    sync::Mutex,
};

use rayon::prelude::*;

use super::{
    Tolerance,
    pixels::{self, Changed},
    regions::Region,
    tolerated::Tolerated,
};
use crate::{
    locked,
    model::{OldAndNew, naming::IMAGES},
    page::{Page, escape::unescaped, images_in, is_index},
    store::{Output, markdown_image},
    text,
};

/// Compares a run's images with the approved ones, and remembers those that it let pass.
pub struct ImageKeeper<'a> {
    approved: &'a Path,
    out: &'a Output,
    tolerance: &'a Tolerance,
    tolerated: Mutex<Vec<Tolerated>>,
}

/// Which frame of a page an image belongs to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place<'a> {
    scenario: &'a str,
    caption: &'a str,
    /// How many images with the same scenario and caption come before it.
    repeat: usize,
}

struct Image<'a> {
    place: Place<'a>,
    /// The name of its file, as a slice of the page.
    name: &'a str,
}

/// A place whose image has another name than the approved one.
struct Replacement<'a> {
    place: Place<'a>,
    names: OldAndNew<&'a str>,
}

/// All that decides whether a replacement passes. Many places may share it.
#[derive(PartialEq, Eq, Hash)]
struct Pair<'a> {
    names: OldAndNew<&'a str>,
    ignored: Vec<Region>,
}

impl<'a> ImageKeeper<'a> {
    pub fn new(approved: &'a Path, out: &'a Output, tolerance: &'a Tolerance) -> Self {
        Self {
            approved,
            out,
            tolerance,
            tolerated: Mutex::default(),
        }
    }

    /// The new text of a page, with the approved image in each place where the new one is as good.
    pub fn with_approved(&self, page: &str, old: &str, new: String) -> String {
        let replacements = replacements(old, &new);
        if replacements.is_empty() {
            return new;
        }
        let pairs: HashSet<Pair> = replacements.iter().map(|it| self.pair_of(it)).collect();
        let passing: HashMap<&Pair, Changed> = pairs
            .par_iter()
            .filter_map(|pair| Some((pair, self.change_if_passing(pair)?)))
            .collect();

        let mut text = String::new();
        let mut copied = 0;
        for replacement in &replacements {
            let Some(changed) = passing.get(&self.pair_of(replacement)) else {
                continue;
            };
            self.remember(page, replacement.place, changed);
            let start = offset_in(&new, replacement.names.new);
            text += &new[copied..start];
            text += replacement.names.old;
            copied = start + replacement.names.new.len();
        }
        text + &new[copied..]
    }

    /// The images that passed with other pixels than the approved ones, in the order of their pages.
    pub fn into_tolerated(self) -> Vec<Tolerated> {
        let mut tolerated = mem::take(&mut *locked(&self.tolerated));
        tolerated.sort_by(|one, other| one.page.cmp(&other.page));
        tolerated
    }

    fn pair_of<'p>(&self, replacement: &Replacement<'p>) -> Pair<'p> {
        let caption = unescaped(replacement.place.caption);
        Pair {
            names: replacement.names,
            ignored: self.tolerance.ignored_in(&caption, replacement.names.new),
        }
    }

    /// `None` if the new image does not pass. Files that cannot be decoded never do.
    fn change_if_passing(&self, pair: &Pair) -> Option<Changed> {
        let old = fs::read(self.approved.join(IMAGES).join(pair.names.old)).ok()?;
        let new = self.out.read(&markdown_image(pair.names.new)).ok()?;
        // An approved file that was swapped for another is not what anybody approved.
        if !pair.names.old.starts_with(&text::content_hash(&old)) {
            return None;
        }

        let images = OldAndNew {
            old: pixels::decode(&old).ok()?,
            new: pixels::decode(&new).ok()?,
        };
        let changed = Changed::between(&images, self.tolerance.steps(), &pair.ignored);
        (changed.pixels_to_excuse() <= self.tolerance.max_pixels).then_some(changed)
    }

    fn remember(&self, page: &str, place: Place, changed: &Changed) {
        // The images of an index repeat those of a legend's own page.
        if changed.is_identical() || is_index(page) {
            return;
        }
        locked(&self.tolerated).push(Tolerated {
            page: page.into(),
            scenario: unescaped(place.scenario),
            caption: unescaped(place.caption),
            changed: changed.clone(),
        });
    }
}

/// They come in the order of the new page.
fn replacements<'a>(old: &'a str, new: &'a str) -> Vec<Replacement<'a>> {
    let approved: HashMap<Place, &str> = images(old)
        .into_iter()
        .map(|image| (image.place, image.name))
        .collect();
    if approved.is_empty() {
        return Vec::new();
    }

    let mut replacements = Vec::new();
    for Image { place, name: new } in images(new) {
        if let Some(&old) = approved.get(&place)
            && old != new
        {
            replacements.push(Replacement {
                place,
                names: OldAndNew { old, new },
            });
        }
    }
    replacements
}

/// The image of each frame, in the order of the page.
fn images(text: &str) -> Vec<Image<'_>> {
    if images_in(text).next().is_none() {
        return Vec::new();
    }
    let Ok(page) = Page::parse(text) else {
        return Vec::new();
    };
    // An index has no scenarios, but its head may have a legend.
    let mut parts = vec![("", page.head)];
    parts.extend(page.sections.iter().map(|it| (it.title, it.text)));

    let mut images = Vec::new();
    let mut counts = HashMap::new();
    for (scenario, text) in parts {
        for line in text.lines() {
            let Some((caption, link)) = caption_and_link(line) else {
                continue;
            };
            let count = counts.entry((scenario, caption)).or_insert(0);
            let place = Place {
                scenario,
                caption,
                repeat: *count,
            };
            *count += 1;
            if let Some(name) = images_in(link).next() {
                images.push(Image { place, name });
            }
        }
    }
    images
}

fn caption_and_link(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("![")?.rsplit_once("](")
}

/// Where `slice`, which must be borrowed from `text`, starts in it.
fn offset_in(text: &str, slice: &str) -> usize {
    slice.as_ptr().addr() - text.as_ptr().addr()
}
