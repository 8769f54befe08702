//! Each label of an imported run has its own copy of the books that hold its features.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    model::{Book, Feature, story_id},
    text::folded,
};

/// Both maps are by folder.
pub fn under_labels(books: BTreeMap<String, Book>, features: &[Feature]) -> BTreeMap<String, Book> {
    if features.iter().all(|feature| feature.label.is_empty()) {
        return books;
    }
    let mut labels = BTreeMap::<&str, BTreeSet<&str>>::new();
    for Feature { path, label, .. } in features {
        let path = &path[label.len()..];
        for folder in path
            .match_indices('/')
            .map(|(slash, _)| &path[..=slash])
            .chain([""])
        {
            labels.entry(folder).or_default().insert(label);
        }
    }
    let mut labelled = BTreeMap::new();
    for (folder, book) in books {
        for label in labels.get(&*folder).unwrap_or(&BTreeSet::from([""])) {
            labelled.insert(
                format!("{label}{folder}"),
                Book {
                    label: (*label).into(),
                    ..book.clone()
                },
            );
        }
    }
    labelled
}

/// Services may share a catalogue. A story that one of them covers is none of another's business.
pub fn leave_out_stories_of_other_labels(books: &mut BTreeMap<String, Book>, features: &[Feature]) {
    if books.values().all(|book| book.label.is_empty()) {
        return;
    }
    let claims = |book: &Book| -> BTreeSet<String> {
        let scenarios = book
            .features
            .iter()
            .flat_map(|&feature| &features[feature].scenarios);
        scenarios
            .flat_map(|scenario| scenario.tag_names().filter_map(story_id))
            .map(folded)
            .collect()
    };
    let mut by_readme = BTreeMap::<String, BTreeSet<String>>::new();
    for book in books.values() {
        by_readme
            .entry(book.file.clone())
            .or_default()
            .extend(claims(book));
    }
    for book in books.values_mut() {
        let (own, all) = (claims(book), &by_readme[&book.file]);
        if let Some(catalogue) = &mut book.catalogue {
            catalogue.stories.retain(|story| {
                own.contains(&folded(&story.id)) || !all.contains(&folded(&story.id))
            });
        }
    }
}
