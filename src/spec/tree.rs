//! Finds the files of the specs, on disk or embedded in the program.

use std::{
    collections::HashMap,
    fs,
    io::{self, Read},
    path::{Component, Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use super::limits;
use crate::{
    model::naming,
    problem::{AtPath, Findings, Problem, Result},
    store::{
        ours::{self, Kind},
        resolved,
    },
    text,
};

/// Paths under the features root, with their contents.
pub type Embedded = Vec<(String, &'static [u8])>;

#[derive(Default)]
pub struct Tree<'a> {
    pub features: Vec<Entry>,
    pub readmes: Vec<Entry>,
    /// The folder that paths are relative to.
    pub root: PathBuf,
    embedded: Option<&'a Embedded>,
}

pub struct Entry {
    /// Under the root, with `/`.
    pub path: String,
    /// Where it is, and what errors call it.
    pub location: PathBuf,
}

impl Entry {
    pub fn file(&self) -> String {
        let file = spelt_out(&self.location);
        file.strip_prefix("./").unwrap_or(&file).into()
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
        let mut tree = Self {
            root: "features".into(),
            embedded: Some(files),
            ..Self::default()
        };
        for (path, _) in files {
            tree.add(Path::new(path), &mut Findings::default());
        }
        tree.sorted()
    }

    /// Each path is a folder or one file. Where `outputs` lie inside one, only our pages and drafts there are passed over.
    pub fn on_disk(paths: &[PathBuf], outputs: &[&Path], findings: &mut Findings) -> Result<Self> {
        if let [only] = paths {
            return Self::under(only, outputs, findings);
        }
        let mut tree = Self::empty(&shared_root(paths));
        for path in paths {
            let part = Self::under(path, outputs, findings)?;
            let folder = spelt_out(
                plain(&part.root)
                    .strip_prefix(plain(&tree.root))
                    .unwrap_or(Path::new("")),
            );
            let from_root = |entry: Entry| Entry {
                path: format!("{folder}/{}", entry.path)
                    .trim_start_matches('/')
                    .into(),
                ..entry
            };
            tree.features
                .extend(part.features.into_iter().map(from_root));
            tree.readmes.extend(part.readmes.into_iter().map(from_root));
        }
        Ok(tree.sorted())
    }

    fn under(root: &Path, outputs: &[&Path], findings: &mut Findings) -> Result<Self> {
        let metadata = fs::metadata(root).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                let help = "Run from the project's folder, or name the specs with --features PATH.";
                Problem::new("there is no such folder or file", help).at(root.display(), 0)
            }
            _ => Problem::io(root, "read", &error),
        })?;
        if !metadata.is_dir() {
            let path = root
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into();
            let folder = root.parent().unwrap_or(root).into();
            return Ok(Self {
                features: vec![Entry {
                    path,
                    location: root.into(),
                }],
                root: folder,
                ..Self::default()
            });
        }
        let mut tree = Self::empty(root);
        let outputs: Vec<PathBuf> = outputs.iter().map(|output| resolved(output)).collect();
        let real_root = resolved(root);
        let is_our_page = |path: &Path| {
            let is_in = |output: &PathBuf| {
                (output == &real_root || !real_root.starts_with(output))
                    && resolved(path).starts_with(output)
            };
            outputs.iter().any(is_in)
                && Kind::at(path).is_some_and(|kind| ours::is_ours(path, kind).unwrap_or(false))
        };
        let is_passed_over = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            if entry.file_type().is_dir() {
                name.starts_with('.') || name == "node_modules"
            } else {
                (name == "README.md"
                    || name.contains(".feature.")
                    || Kind::at(entry.path()) == Some(Kind::Draft))
                    && is_our_page(entry.path())
            }
        };
        let is_too_deep =
            |entry: &DirEntry| entry.file_type().is_dir() && entry.depth() > limits::FOLDER_DEPTH;
        let walk = WalkDir::new(root)
            .follow_links(true)
            .min_depth(1)
            .into_iter();
        let mut ways = HashMap::<PathBuf, usize>::new();
        let mut is_reached_too_often = |entry: &DirEntry| {
            let count = ways.entry(resolved(entry.path())).or_default();
            *count += 1;
            *count > limits::WAYS_TO_A_FOLDER
        };
        for (count, entry) in walk
            .filter_entry(|entry| !is_passed_over(entry))
            .enumerate()
        {
            match entry {
                Ok(entry) if is_too_deep(&entry) || count >= limits::FOLDER_ENTRIES => {
                    let cause = format!(
                        "the specs pass the limit of {} nested folders or {} files",
                        limits::FOLDER_DEPTH,
                        limits::FOLDER_ENTRIES
                    );
                    return Err(Problem::new(cause, "Point --features at the specs alone.")
                        .at(entry.path().display(), 0)
                        .into());
                }
                Ok(entry)
                    if entry.file_type().is_dir()
                        && entry.path_is_symlink()
                        && is_reached_too_often(&entry) =>
                {
                    let cause = format!(
                        "links lead to this folder in more than the limit of {} ways",
                        limits::WAYS_TO_A_FOLDER
                    );
                    return Err(Problem::new(cause, "Remove some of them.")
                        .at(entry.path().display(), 0)
                        .into());
                }
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => tree.add(
                    entry.path().strip_prefix(root).unwrap_or(entry.path()),
                    findings,
                ),
                Err(error) => findings.errors.extend(walk_problem(root, &error)),
            }
        }
        Ok(tree.sorted())
    }

    fn add(&mut self, relative: &Path, findings: &mut Findings) {
        let path = spelt_out(relative);
        let name = path[naming::folder_of(&path).len()..].to_lowercase();
        let entry = Entry {
            path,
            location: self.root.join(relative),
        };
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        if is_editor_litter(&name) {
            return;
        }
        if extension == "feature" {
            self.features.push(entry);
        } else if name == "readme.md" {
            self.readmes.push(entry);
        } else if name.contains(".feature.") || strsim::osa_distance(extension, "feature") == 1 {
            let problem = Problem::new(
                "this file is not read, because its name does not end in .feature",
                "Rename it if it is a spec.",
            );
            findings.warnings.push(problem.at(entry.file(), 0));
        } else if name.starts_with("readme.md.") {
            let problem = Problem::new(
                "this file is not read as the book's README.md",
                "Rename it if it holds the stories.",
            );
            findings.warnings.push(problem.at(entry.file(), 0));
        }
    }

    fn sorted(mut self) -> Self {
        for entries in [&mut self.features, &mut self.readmes] {
            entries.sort_by_cached_key(|entry| reading_order(&entry.path));
            entries.dedup_by(|one, other| one.path == other.path);
        }
        self
    }

    pub fn read(&self, location: &Path) -> Result<Vec<u8>> {
        if let Some(files) = self.embedded {
            let wanted = naming::resolve(
                "",
                &location
                    .strip_prefix(&self.root)
                    .unwrap_or(location)
                    .to_string_lossy()
                    .replace('\\', "/"),
            );
            let found = files.iter().find(|(path, _)| Some(path) == wanted.as_ref());
            return found
                .map(|(_, bytes)| bytes.to_vec())
                .ok_or(io::ErrorKind::NotFound.into())
                .at_path(location, "read");
        }
        let metadata = fs::metadata(location).at_path(location, "read")?;
        let refuse =
            |cause: String, help| Err(Problem::new(cause, help).at(location.display(), 0).into());
        if !metadata.is_file() {
            return refuse(
                "this is not an ordinary file".into(),
                "Remove it from the specs.",
            );
        }
        if metadata.len() > limits::FILE_BYTES {
            return refuse(
                format!(
                    "this file passes the limit of {} MiB",
                    limits::FILE_BYTES >> 20
                ),
                "Split it into smaller files.",
            );
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        fs::File::open(location)
            .and_then(|file| file.take(limits::FILE_BYTES).read_to_end(&mut bytes))
            .at_path(location, "read")?;
        Ok(bytes)
    }
}

/// The one path, or the folder that holds them all.
pub fn shared_root(paths: &[PathBuf]) -> PathBuf {
    if let [only] = paths {
        return only.clone();
    }
    let mut root = plain(&paths[0]);
    while (root.is_file() || !paths.iter().all(|path| plain(path).starts_with(&root))) && root.pop()
    {
    }
    match root.strip_prefix(plain(Path::new("."))) {
        Ok(below) if below.as_os_str().is_empty() => ".".into(),
        Ok(below) => below.into(),
        Err(_) => root,
    }
}

/// Absolute, and without `..`. Links are not followed, so that a linked folder keeps its name.
fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in std::path::absolute(Path::new(".").join(path))
        .unwrap_or(path.into())
        .components()
    {
        if component == Component::ParentDir {
            _ = plain.pop()
        } else {
            plain.push(component)
        }
    }
    plain
}

/// A folder's own files come before its subfolders, however the accents in their names are stored.
pub fn reading_order(path: &str) -> (Vec<String>, String, String) {
    let folder = naming::folder_of(path);
    let folders = folder
        .split_terminator('/')
        .map(|name| text::composed(name).into_owned())
        .collect();
    (
        folders,
        text::composed(&path[folder.len()..]).into_owned(),
        path.into(),
    )
}

/// A path with `/`. Bytes that are not UTF-8 are given in hex, so that such names stay apart.
fn spelt_out(path: &Path) -> String {
    let mut text = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        text += chunk.valid();
        text.extend(
            chunk
                .invalid()
                .iter()
                .map(|byte| format!("\u{fffd}{byte:02X}")),
        );
    }
    text.replace(std::path::MAIN_SEPARATOR, "/")
}

/// Lock, swap and backup files.
fn is_editor_litter(name: &str) -> bool {
    [".#", "._", "~$", "#"]
        .iter()
        .any(|start| name.starts_with(start))
        && !(name.starts_with('#') && name.ends_with(".feature"))
        || ["~", ".swp", ".swx", ".tmp"]
            .iter()
            .any(|end| name.ends_with(end))
}

fn walk_problem(root: &Path, error: &walkdir::Error) -> Option<Problem> {
    let path = error.path().unwrap_or(root);
    if is_editor_litter(&path.file_name().unwrap_or_default().to_string_lossy()) {
        return None;
    }
    Some(match error.io_error() {
        Some(cause) => Problem::io(path, "read", cause),
        None => Problem::new(
            "this symlink makes a loop",
            "Remove it, or point it elsewhere.",
        )
        .at(path.display(), 0),
    })
}
