//! An image that is as good as the approved one gives way to it, so that small drifts cannot add up.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::page::{Page, images_in};

/// The new page, with the approved image wherever `is_alike` says so of the names of that and of the new one.
pub fn with_approved(
    new: String,
    old: &str,
    is_alike: impl Fn(&str, &str) -> bool + Sync,
) -> String {
    let approved: HashMap<Place, &str> = images(old).into_iter().collect();
    if approved.is_empty() {
        return new;
    }
    let pairs = images(&new)
        .into_iter()
        .filter_map(|(place, now)| Some((*approved.get(&place)?, now)));
    let pairs: Vec<(&str, &str)> = pairs.filter(|(was, now)| was != now).collect();
    let distinct: foldhash::HashSet<_> = pairs.iter().collect();
    let alike: Vec<_> = distinct
        .into_par_iter()
        .filter(|(was, now)| is_alike(was, now))
        .collect();
    let alike: foldhash::HashSet<_> = alike.into_iter().collect();
    let (mut page, mut copied) = (String::with_capacity(new.len()), 0);
    for (was, now) in pairs.iter().filter(|pair| alike.contains(pair)) {
        let start = now.as_ptr().addr() - new.as_ptr().addr();
        page.extend([&new[copied..start], was]);
        copied = start + now.len();
    }
    page + &new[copied..]
}

/// An image's scenario and caption, and how many with both come before it.
type Place<'a> = (&'a str, &'a str, usize);

/// The name of each frame's image, in the order of the page. An index has no scenarios, but may have a legend.
fn images(text: &str) -> Vec<(Place<'_>, &str)> {
    if images_in(text).next().is_none() {
        return Vec::new();
    }
    let Ok(page) = Page::parse(text) else {
        return Vec::new();
    };
    let sections = page
        .sections
        .iter()
        .map(|section| (section.title, section.text));
    let (mut images, mut counts) = (Vec::new(), HashMap::default());
    for (title, text) in [("", page.head)].into_iter().chain(sections) {
        for (caption, link) in text
            .lines()
            .filter_map(|line| line.strip_prefix("![")?.rsplit_once("]("))
        {
            let nth = *counts
                .entry((title, caption))
                .and_modify(|count| *count += 1)
                .or_insert(0);
            images.extend(
                images_in(link)
                    .next()
                    .map(|name| ((title, caption, nth), name)),
            );
        }
    }
    images
}
