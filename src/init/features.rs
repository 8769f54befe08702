//! Chooses the folders that `features` names.

use std::{collections::BTreeSet, path::Path};

use super::{folder::Folder, settings::tidied};

/// By convention, the specs start at the first of these that a file is under.
const ROOTS: [&str; 5] = [
    "features",
    "src/test/resources",
    "src/test/java",
    "cypress/e2e",
    "cypress/integration",
];

/// The fewest conventional folders that hold these feature files.
pub fn folders_of(files: &[String]) -> Vec<String> {
    outermost(files.iter().map(|file| root_of(file)).collect())
}

fn root_of(file: &str) -> String {
    for root in ROOTS {
        if let Some(start) = format!("/{file}").find(&format!("/{root}/")) {
            return file[..start + root.len()].into();
        }
    }
    // A Gradle build may have more sets of sources than `test`.
    if let Some((before, _)) = file.split_once("/resources/") {
        return format!("{before}/resources");
    }
    let (first, _) = file.split_once('/').unwrap_or((file, ""));
    first.into()
}

/// The paths that a runner is given, without their patterns and lines, if they hold feature files.
pub fn folders_named(paths: &[String], files: &[String]) -> Vec<String> {
    let mut folders = BTreeSet::new();
    for path in paths {
        let fixed_part = fixed_part_of(path);
        if fixed_part == "." {
            return folders_of(files);
        }
        if files.iter().any(|file| is_under(file, &fixed_part)) {
            folders.insert(fixed_part);
        }
    }
    outermost(folders)
}

fn fixed_part_of(path: &str) -> String {
    let (path, _lines) = path.split_once(':').unwrap_or((path, ""));
    let names: Vec<&str> = path
        .split('/')
        .take_while(|name| !name.contains(['*', '?', '{', '[']))
        .collect();
    tidied(&names.join("/"))
}

/// Whether a runner that is given this path may leave out some of what its fixed part holds.
pub fn is_selective(path: &str) -> bool {
    let folder = path
        .trim_end_matches("/*.feature")
        .trim_end_matches("/*.{feature,feature.md}")
        .trim_end_matches("/**");
    folder.contains(['*', '?', '{', '[', ':']) || folder.starts_with('@')
}

pub fn is_under(path: &str, outer: &str) -> bool {
    Path::new(path).starts_with(outer)
}

fn outermost(folders: BTreeSet<String>) -> Vec<String> {
    let mut kept: Vec<String> = Vec::new();
    // In their order, a folder comes before those inside it.
    for folder in folders {
        if !kept.iter().any(|outer| is_under(&folder, outer)) {
            kept.push(folder);
        }
    }
    kept
}

/// The tags that are written in these feature files, each with its `@`.
pub fn tags_in(folder: &Folder, files: &[String]) -> BTreeSet<String> {
    let mut tags = BTreeSet::new();
    for line in folder.joined_text(files).lines() {
        if line.trim_start().starts_with('@') {
            tags.extend(line.split_whitespace().map(str::to_owned));
        }
    }
    tags
}
