//! Replaces, makes or deletes one feature file, unless it has changed meanwhile.

use std::{
    fs::{self, Permissions},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::{
    problem::{AtPath, Problem, Result},
    store::resolved,
};

#[derive(PartialEq)]
pub enum Written {
    Done,
    FileHasChanged,
}

/// A `.feature` file under the specs, which need not exist.
pub struct SpecOnDisk<'a> {
    /// The file as errors name it.
    name: &'a Path,
    path: PathBuf,
}

impl<'a> SpecOnDisk<'a> {
    pub fn at(file: &'a str, roots: &[PathBuf]) -> Result<Self> {
        let name = Path::new(file);
        let path = resolved(name);
        let extension = path.extension().unwrap_or_default();
        let is_under_the_specs = roots.iter().any(|root| path.starts_with(resolved(root)));
        if !extension.eq_ignore_ascii_case("feature") || !is_under_the_specs {
            let problem = Problem::new(
                "this is no .feature file under the specs, or it is a link to a file outside them",
                "Make the change there by hand.",
            );
            return Err(problem.at(file, 0).into());
        }
        Ok(Self { name, path })
    }

    /// Swaps the new bytes in whole, so that no reader ever sees half of them.
    pub fn replace(&self, old: &[u8], new: &[u8]) -> Result<Written> {
        if !self.path.exists() {
            return Ok(Written::FileHasChanged);
        }
        let permissions = self.writable_permissions()?;
        let staged = self.stage(new, permissions).at_path(self.name, "write")?;

        // Playing and writing took time, in which someone else may have saved the file.
        if !self.holds(old)? {
            return Ok(Written::FileHasChanged);
        }
        let persisted = staged.persist(&self.path).map_err(|failure| failure.error);
        persisted.at_path(self.name, "replace")?;
        Ok(Written::Done)
    }

    /// It gets the permissions of its neighbour.
    pub fn create(&self, bytes: &[u8], neighbour: &Path) -> Result<Written> {
        let metadata = fs::metadata(neighbour).at_path(neighbour, "read")?;
        let staged = self.stage(bytes, metadata.permissions());
        let staged = staged.at_path(self.name, "write")?;
        match staged.persist_noclobber(&self.path) {
            Ok(_) => Ok(Written::Done),
            Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => {
                Ok(Written::FileHasChanged)
            }
            Err(failure) => Err(Problem::io(self.name, "write", &failure.error).into()),
        }
    }

    pub fn delete(&self, old: &[u8]) -> Result<Written> {
        if !self.holds(old)? {
            return Ok(Written::FileHasChanged);
        }
        fs::remove_file(&self.path).at_path(self.name, "delete")?;
        Ok(Written::Done)
    }

    pub fn holds(&self, bytes: &[u8]) -> Result<bool> {
        match fs::read(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            found => Ok(found.at_path(self.name, "read")? == bytes),
        }
    }

    fn writable_permissions(&self) -> Result<Permissions> {
        let metadata = fs::metadata(&self.path).at_path(self.name, "read")?;
        if metadata.permissions().readonly() {
            let help = "Make it writable, and save again.";
            let problem = Problem::new("this file is read-only", help);
            return Err(problem.at(self.name.display(), 0).into());
        }
        Ok(metadata.permissions())
    }

    fn stage(&self, bytes: &[u8], permissions: Permissions) -> io::Result<NamedTempFile> {
        let folder = self.path.parent().unwrap_or(&self.path);
        let mut staged = tempfile::Builder::new()
            .prefix(".rulebook-")
            .suffix(".tmp")
            .tempfile_in(folder)?;

        staged.write_all(bytes)?;
        staged.as_file().set_permissions(permissions)?;
        staged.as_file().sync_all()?;
        Ok(staged)
    }
}
