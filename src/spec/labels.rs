//! Gives each label of an imported run its own copy of the books that hold its features.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    model::{Book, Feature, naming, story_id},
    text::folded,
};

/// Copies each book under every label that has a feature in its folder. Books are keyed by folder.
pub fn under_labels(books: BTreeMap<String, Book>, features: &[Feature]) -> BTreeMap<String, Book> {
    if features.iter().all(|feature| feature.label.is_empty()) {
        return books;
    }

    let mut labels_by_folder = BTreeMap::<&str, BTreeSet<&str>>::new();
    for feature in features {
        let path_on_disk = &feature.path[feature.label.len()..];
        for folder in naming::folders_above(path_on_disk) {
            labels_by_folder
                .entry(folder)
                .or_default()
                .insert(&feature.label);
        }
    }

    let no_label = BTreeSet::from([""]);
    let mut labelled = BTreeMap::new();
    for (folder, book) in books {
        for &label in labels_by_folder.get(folder.as_str()).unwrap_or(&no_label) {
            let mut copy = book.clone();
            copy.label = label.into();
            labelled.insert(format!("{label}{folder}"), copy);
        }
    }
    labelled
}

/// Services may share a catalogue. A story that only others cover is left out of a service's book.
pub fn leave_out_stories_of_other_labels(books: &mut BTreeMap<String, Book>, features: &[Feature]) {
    if books.values().all(|book| book.label.is_empty()) {
        return;
    }

    let mut claims_by_readme = BTreeMap::<String, BTreeSet<String>>::new();
    for book in books.values() {
        let claims = claims_by_readme.entry(book.file.clone()).or_default();
        claims.extend(claimed_stories(book, features));
    }

    for book in books.values_mut() {
        let claimed_here = claimed_stories(book, features);
        let claimed_anywhere = &claims_by_readme[&book.file];
        if let Some(catalogue) = &mut book.catalogue {
            catalogue.stories.retain(|story| {
                let id = folded(&story.id);
                claimed_here.contains(&id) || !claimed_anywhere.contains(&id)
            });
        }
    }
}

/// The folded id of each story that a scenario of the book is tagged for.
fn claimed_stories(book: &Book, features: &[Feature]) -> BTreeSet<String> {
    let mut ids = BTreeSet::new();
    for &index in &book.features {
        for scenario in &features[index].scenarios {
            ids.extend(scenario.tag_names().filter_map(story_id).map(folded));
        }
    }
    ids
}
