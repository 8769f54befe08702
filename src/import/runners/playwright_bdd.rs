//! Finds the Playwright project, such as a browser, under which playwright-bdd ran a feature.

use std::collections::HashMap;

use crate::import::{
    json::{self, wire},
    place::Source,
};

/// In Messages, the project opens the URI, as in `[chromium]:features/pay.feature`.
pub fn source_of_uri(uri: &str) -> Source<'_> {
    if let Some(rest) = uri.strip_prefix('[')
        && let Some((project, uri)) = rest.split_once("]:")
    {
        return Source { project, uri };
    }
    Source { project: "", uri }
}

/// In Cucumber JSON, the project opens the feature's id, as in `chromium-›-pay`.
pub fn take_project_from_id(feature: &mut wire::Feature) {
    let title = feature.name.as_deref().unwrap_or_default();
    if !title.contains('›')
        && let Some(id) = &feature.id
        && let Some((project, _)) = id.split_once("-›-")
    {
        feature.project = project.into();
    }
}

/// The project may open the title too, as in "webkit › Pay". That shows only where one file has two titles.
pub fn take_projects_from_titles(features: &mut [json::Feature]) {
    if !has_file_with_two_titles(features) {
        return;
    }
    for feature in features {
        if let Some((project, title)) = feature.head.name.split_once(" › ") {
            feature.project = project.into();
            feature.head.name = title.into();
        }
    }
}

fn has_file_with_two_titles(features: &[json::Feature]) -> bool {
    let mut titles = HashMap::new();
    for feature in features {
        let title = &feature.head.name;
        if *titles.entry(&feature.uri).or_insert(title) != title {
            return true;
        }
    }
    false
}
