//! Reads the approved folder. Nothing here writes.

use std::{fs, io, path::Path};

use walkdir::WalkDir;

use crate::{
    page,
    problem::{AtPath, Problem, Result},
    text::with_slashes,
};

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        bytes => page::text_of(path, &bytes.at_path(path, "read")?).map(Some),
    }
}

/// Every Markdown file under `folder`, ours or not, by its path there. An absent folder is an empty one.
pub fn markdown_files(folder: &Path) -> Result<Vec<String>> {
    if !folder.try_exists().at_path(folder, "read")? {
        return Ok(Vec::new());
    }
    fs::read_dir(folder).at_path(folder, "read the folder")?;
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| entry.file_name() != ".git")
    {
        let entry = entry.map_err(|error| {
            Problem::io(error.path().unwrap_or(folder), "read", &io::Error::other(error.to_string()))
        })?;
        if entry.path().extension().is_some_and(|extension| extension == "md") && entry.path().is_file() {
            let relative = entry.path().strip_prefix(folder).unwrap_or(entry.path());
            files.push(with_slashes(relative));
        }
    }
    Ok(files)
}
