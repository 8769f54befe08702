//! Lists the files under a folder of specs, within the limits and without our own output.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use super::is_editor_litter;
use crate::{
    problem::{Findings, Problem, Result},
    spec::limits,
    store::{
        ours::{self, Kind},
        resolved,
    },
};

/// The path from `root` of each file below it. Links are followed.
pub fn files_under(
    root: &Path,
    outputs: &[&Path],
    findings: &mut Findings,
) -> Result<Vec<PathBuf>> {
    let outputs = outputs_not_around(root, outputs);
    let entries = WalkDir::new(root)
        .follow_links(true)
        .min_depth(1)
        .into_iter()
        .filter_entry(|entry| !is_passed_over(entry, &outputs));

    let mut files = Vec::new();
    let mut links_by_folder = HashMap::<PathBuf, usize>::new();
    for (count, entry) in entries.enumerate() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                findings.errors.extend(walk_problem(root, &error));
                continue;
            }
        };
        let path = entry.path();
        let is_folder = entry.file_type().is_dir();

        let is_too_deep = is_folder && entry.depth() > limits::FOLDER_DEPTH;
        if is_too_deep || count >= limits::FOLDER_ENTRIES {
            return Err(too_many_files(path).into());
        }
        if !is_folder {
            files.push(path.strip_prefix(root).unwrap_or(path).to_owned());
        } else if entry.path_is_symlink() {
            let links = links_by_folder.entry(resolved(path)).or_default();
            *links += 1;
            if *links > limits::WAYS_TO_A_FOLDER {
                return Err(too_many_links(path).into());
            }
        }
    }
    Ok(files)
}

/// The real path of each output folder, but for any that is above the specs and so holds them all.
fn outputs_not_around(root: &Path, outputs: &[&Path]) -> Vec<PathBuf> {
    let root = resolved(root);
    outputs
        .iter()
        .map(|output| resolved(output))
        .filter(|output| *output == root || !root.starts_with(output))
        .collect()
}

fn is_passed_over(entry: &DirEntry, outputs: &[PathBuf]) -> bool {
    let name = entry.file_name().to_string_lossy();
    if entry.file_type().is_dir() {
        return name.starts_with('.') || name == "node_modules";
    }
    // Only a file that would be read or warned of is worth opening to see whose it is.
    let looks_like_a_spec = name == "README.md"
        || name.contains(".feature.")
        || Kind::at(entry.path()) == Some(Kind::Draft);
    looks_like_a_spec && is_our_output(entry.path(), outputs)
}

fn is_our_output(path: &Path, outputs: &[PathBuf]) -> bool {
    let real_path = resolved(path);
    if !outputs.iter().any(|output| real_path.starts_with(output)) {
        return false;
    }
    match Kind::at(path) {
        Some(kind) => ours::is_ours(path, kind).unwrap_or(false),
        None => false,
    }
}

fn too_many_files(path: &Path) -> Problem {
    let cause = format!(
        "the specs pass the limit of {} nested folders or {} files",
        limits::FOLDER_DEPTH,
        limits::FOLDER_ENTRIES
    );
    Problem::new(cause, "Point --features at the specs alone.").at(path.display(), 0)
}

fn too_many_links(folder: &Path) -> Problem {
    let limit = limits::WAYS_TO_A_FOLDER;
    let cause = format!("links lead to this folder in more than the limit of {limit} ways");
    Problem::new(cause, "Remove some of them.").at(folder.display(), 0)
}

/// An editor's lock file is often a link to nowhere, which is no problem.
fn walk_problem(root: &Path, error: &walkdir::Error) -> Option<Problem> {
    let path = error.path().unwrap_or(root);
    let name = path.file_name().unwrap_or_default();
    if is_editor_litter(&name.to_string_lossy()) {
        return None;
    }
    if let Some(cause) = error.io_error() {
        return Some(Problem::io(path, "read", cause));
    }
    let help = "Remove it, or point it elsewhere.";
    Some(Problem::new("this symlink makes a loop", help).at(path.display(), 0))
}
