//! Writes a file so that a crash or a full disk leaves the old one whole.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

/// What to do about a file that is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    Replace,
    /// Fail if there is a file, however recently it appeared.
    Keep,
}

pub fn write_atomically(path: &Path, text: &str, existing: Existing) -> io::Result<()> {
    let folder = match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    };
    fs::create_dir_all(folder)?;

    // The draft is opened by hand, so that it gets the usual permissions and not the private ones
    // of a temporary file.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    draft.as_file_mut().write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;

    match existing {
        Existing::Replace => draft.persist(path)?,
        Existing::Keep => draft.persist_noclobber(path)?,
    };
    Ok(())
}
