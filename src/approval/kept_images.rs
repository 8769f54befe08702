//! Keeps an approved image where the new one is as good, so that small drifts cannot add up.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use crate::{
    model::OldAndNew,
    page::{Page, images_in},
};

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

/// The new page, with the approved image in each place where `is_alike` accepts the two names.
pub fn with_approved(
    new: String,
    old: &str,
    is_alike: impl Fn(OldAndNew<&str>) -> bool + Sync,
) -> String {
    let replaced = replaced_images(old, &new);
    if replaced.is_empty() {
        return new;
    }
    let distinct: HashSet<_> = replaced.iter().copied().collect();
    let alike: HashSet<_> = distinct
        .into_par_iter()
        .filter(|names| is_alike(*names))
        .collect();

    let mut page = String::new();
    let mut copied = 0;
    for names in replaced.iter().filter(|names| alike.contains(names)) {
        let start = offset_in(&new, names.new);
        page += &new[copied..start];
        page += names.old;
        copied = start + names.new.len();
    }
    page + &new[copied..]
}

/// The two names in each place whose image has another name now, in the order of the new page.
fn replaced_images<'a>(old: &'a str, new: &'a str) -> Vec<OldAndNew<&'a str>> {
    let approved: HashMap<Place, &str> = images(old)
        .into_iter()
        .map(|image| (image.place, image.name))
        .collect();
    if approved.is_empty() {
        return Vec::new();
    }

    let mut replaced = Vec::new();
    for image in images(new) {
        if let Some(&old) = approved.get(&image.place)
            && old != image.name
        {
            replaced.push(OldAndNew {
                old,
                new: image.name,
            });
        }
    }
    replaced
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
