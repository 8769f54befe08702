//! Compares, orders and spells the paths of the specs.

use std::path::{self, Component, MAIN_SEPARATOR, Path, PathBuf};

use crate::{model::naming, text};

/// The one path, or the folder that holds them all.
pub fn shared_root(paths: &[PathBuf]) -> PathBuf {
    if let [only] = paths {
        return only.clone();
    }

    let paths: Vec<PathBuf> = paths.iter().map(|path| absolute(path)).collect();
    let mut root = paths[0].clone();
    while root.is_file() || !paths.iter().all(|path| path.starts_with(&root)) {
        if !root.pop() {
            break;
        }
    }

    let current_folder = absolute(Path::new("."));
    match root.strip_prefix(current_folder) {
        Ok(below) if below.as_os_str().is_empty() => ".".into(),
        Ok(below) => below.into(),
        Err(_) => root,
    }
}

/// The way down from `root` to `folder`, with `/`. It is empty if there is none.
pub fn path_below(root: &Path, folder: &Path) -> String {
    match absolute(folder).strip_prefix(absolute(root)) {
        Ok(below) => spelt_out(below),
        Err(_) => String::new(),
    }
}

/// The absolute path, without `..`. Links are not followed, so that a linked folder keeps its name.
fn absolute(path: &Path) -> PathBuf {
    // Joined to ".", an empty path means the current folder, and is no error.
    let with_dots = path::absolute(Path::new(".").join(path)).unwrap_or(path.into());
    let mut without_dots = PathBuf::new();
    for component in with_dots.components() {
        if component == Component::ParentDir {
            without_dots.pop();
        } else {
            without_dots.push(component);
        }
    }
    without_dots
}

/// The key by which files are sorted: their folders, their name, and their exact path.
///
/// A folder's own files come before its subfolders, however the accents in their names are stored.
pub fn reading_order(path: &str) -> (Vec<String>, String, String) {
    let (folder, name) = path.split_at(naming::folder_of(path).len());
    let folders = folder
        .split_terminator('/')
        .map(|folder| text::composed(folder).into_owned())
        .collect();
    (folders, text::composed(name).into_owned(), path.into())
}

/// A path with `/`. Bytes that are not UTF-8 are given in hex, so that such names stay apart.
pub fn spelt_out(path: &Path) -> String {
    let mut text = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        text += chunk.valid();
        for byte in chunk.invalid() {
            text += &format!("\u{fffd}{byte:02X}");
        }
    }
    text.replace(MAIN_SEPARATOR, "/")
}
