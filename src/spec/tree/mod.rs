//! Finds the files of the specs, on disk or embedded in the program.

mod paths;
mod walk;

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use self::paths::{path_below, spelt_out};
pub use self::paths::{reading_order, shared_root};
use super::limits;
use crate::{
    model::naming,
    problem::{AtPath, Findings, Problem, Result},
};

/// Paths under the features root, with their contents.
pub type Embedded = Vec<(String, &'static [u8])>;

/// The feature files and READMEs of a suite, each in reading order.
#[derive(Default)]
pub struct Tree<'a> {
    pub features: Vec<Entry>,
    pub readmes: Vec<Entry>,
    /// The folder that paths are relative to.
    pub root: PathBuf,
    embedded: Option<&'a Embedded>,
    /// A file that is read from here, whatever the disk has at its location.
    unsaved: Option<(PathBuf, &'a [u8])>,
}

/// A file that was found, and has not been read yet.
pub struct Entry {
    /// Its path under the root, with `/`.
    pub path: String,
    /// The path by which it is opened.
    pub location: PathBuf,
}

impl Entry {
    /// The file as errors name it.
    pub fn file(&self) -> String {
        let file = spelt_out(&self.location);
        file.strip_prefix("./").unwrap_or(&file).into()
    }

    /// Makes its path start from a root that is further up, and holds the old root as `folder`.
    fn under(mut self, folder: &str) -> Self {
        if !folder.is_empty() {
            self.path = format!("{folder}/{}", self.path);
        }
        self
    }
}

impl<'a> Tree<'a> {
    pub fn empty(root: &Path) -> Self {
        Self {
            root: root.into(),
            ..Self::default()
        }
    }

    pub fn embedded(files: &'a Embedded) -> Self {
        let mut tree = Self::empty(Path::new("features"));
        tree.embedded = Some(files);
        for (path, _) in files {
            tree.add(Path::new(path), &mut Findings::default());
        }
        tree.sorted()
    }

    /// Each path is a folder or one file. Where `outputs` lie inside one, only our own pages and
    /// drafts there are passed over.
    pub fn on_disk(paths: &[PathBuf], outputs: &[&Path], findings: &mut Findings) -> Result<Self> {
        if let [only] = paths {
            return Self::at(only, outputs, findings);
        }

        let mut tree = Self::empty(&shared_root(paths));
        for path in paths {
            let part = Self::at(path, outputs, findings)?;
            let folder = path_below(&tree.root, &part.root);
            for entry in part.features {
                tree.features.push(entry.under(&folder));
            }
            for entry in part.readmes {
                tree.readmes.push(entry.under(&folder));
            }
        }
        Ok(tree.sorted())
    }

    fn at(path: &Path, outputs: &[&Path], findings: &mut Findings) -> Result<Self> {
        let metadata = fs::metadata(path).map_err(|error| unreadable_root(path, &error))?;
        if !metadata.is_dir() {
            return Ok(Self::of_one_file(path));
        }

        let mut tree = Self::empty(path);
        for file in walk::files_under(path, outputs, findings)? {
            tree.add(&file, findings);
        }
        Ok(tree.sorted())
    }

    fn of_one_file(file: &Path) -> Self {
        let name = file.file_name().unwrap_or_default();
        let mut tree = Self::empty(file.parent().unwrap_or(file));
        tree.features.push(Entry {
            path: name.to_string_lossy().into(),
            location: file.into(),
        });
        tree
    }

    /// Takes a file in if it is a spec, and warns of one that only nearly is.
    fn add(&mut self, relative: &Path, findings: &mut Findings) {
        let path = spelt_out(relative);
        let name = path[naming::folder_of(&path).len()..].to_lowercase();
        if is_editor_litter(&name) {
            return;
        }

        let entry = Entry {
            path,
            location: self.root.join(relative),
        };
        if name.ends_with(".feature") {
            self.features.push(entry);
        } else if name == "readme.md" {
            self.readmes.push(entry);
        } else if let Some(problem) = nearly_a_spec(&name) {
            findings.warnings.push(problem.at(entry.file(), 0));
        }
    }

    /// The specs as they would be if the feature file at `path` under the root had these bytes.
    pub fn with_unsaved(mut self, path: &str, bytes: &'a [u8]) -> Self {
        if self.features.iter().all(|entry| entry.path != path) {
            self.add(Path::new(path), &mut Findings::default());
        }
        let entry = self.features.iter().find(|entry| entry.path == path);
        self.unsaved = entry.map(|entry| (entry.location.clone(), bytes));
        self.sorted()
    }

    fn sorted(mut self) -> Self {
        for entries in [&mut self.features, &mut self.readmes] {
            entries.sort_by_cached_key(|entry| reading_order(&entry.path));
            entries.dedup_by(|one, other| one.path == other.path);
        }
        self
    }

    /// Reads a file of the specs, or one that their prose refers to.
    pub fn read(&self, location: &Path) -> Result<Vec<u8>> {
        if let Some((unsaved, bytes)) = &self.unsaved
            && unsaved == location
        {
            return Ok(bytes.to_vec());
        }
        match self.embedded {
            Some(files) => self
                .read_embedded(files, location)
                .at_path(location, "read"),
            None => read_from_disk(location),
        }
    }

    fn read_embedded(&self, files: &Embedded, location: &Path) -> io::Result<Vec<u8>> {
        let relative = location.strip_prefix(&self.root).unwrap_or(location);
        let relative = relative.to_string_lossy().replace('\\', "/");
        if let Some(wanted) = naming::resolve("", &relative)
            && let Some((_, bytes)) = files.iter().find(|(path, _)| *path == wanted)
        {
            return Ok(bytes.to_vec());
        }
        Err(io::ErrorKind::NotFound.into())
    }
}

fn read_from_disk(location: &Path) -> Result<Vec<u8>> {
    let metadata = fs::metadata(location).at_path(location, "read")?;
    if !metadata.is_file() {
        let problem = Problem::new("this is not an ordinary file", "Remove it from the specs.");
        return Err(problem.at(location.display(), 0).into());
    }
    if metadata.len() > limits::FILE_BYTES {
        let cause = format!(
            "this file passes the limit of {} MiB",
            limits::FILE_BYTES >> 20
        );
        let problem = Problem::new(cause, "Split it into smaller files.");
        return Err(problem.at(location.display(), 0).into());
    }

    // The file may have grown since it was measured.
    let mut file = File::open(location)
        .at_path(location, "read")?
        .take(limits::FILE_BYTES);
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    file.read_to_end(&mut bytes).at_path(location, "read")?;
    Ok(bytes)
}

fn unreadable_root(root: &Path, error: &io::Error) -> Problem {
    if error.kind() != io::ErrorKind::NotFound {
        return Problem::io(root, "read", error);
    }
    let help = "Run from the project's folder, or name the specs with --features PATH.";
    Problem::new("there is no such folder or file", help).at(root.display(), 0)
}

/// The warning for a name, in lower case, such as `sale.feature.txt` or `sale.featrue`.
fn nearly_a_spec(name: &str) -> Option<Problem> {
    let (_, extension) = name.rsplit_once('.')?;
    if name.contains(".feature.") || strsim::osa_distance(extension, "feature") == 1 {
        let cause = "this file is not read, because its name does not end in .feature";
        Some(Problem::new(cause, "Rename it if it is a spec."))
    } else if name.starts_with("readme.md.") {
        let cause = "this file is not read as the book's README.md";
        Some(Problem::new(cause, "Rename it if it holds the stories."))
    } else {
        None
    }
}

/// Whether a name is that of a lock, swap or backup file.
fn is_editor_litter(name: &str) -> bool {
    let has_prefix = [".#", "._", "~$"]
        .iter()
        .any(|start| name.starts_with(start));
    let has_suffix = ["~", ".swp", ".swx", ".tmp"]
        .iter()
        .any(|end| name.ends_with(end));
    // Emacs saves to `#sale.feature#`, but `#12 refunds.feature` is a spec.
    let is_auto_save = name.starts_with('#') && !name.ends_with(".feature");
    has_prefix || has_suffix || is_auto_save
}
