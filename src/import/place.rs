//! Finds where a feature of an imported run belongs: under which label, and with which file on disk.

use std::{
    cell::OnceCell,
    collections::HashMap,
    path::{Path, PathBuf},
};

use super::uri;
use crate::{
    spec::{
        self, Reading,
        tree::{Entry, Tree},
    },
    text,
};

/// A feature file as the results name it.
pub struct Source<'a> {
    /// The runner's own label for it, such as a browser's name, or empty.
    pub project: &'a str,
    pub uri: &'a str,
}

pub struct Place {
    /// The folders that its labels put before a path of the specs, with a final `/`.
    pub label: String,
    /// Its label, and then its path under the features root.
    pub path: String,
    /// What errors, links and annotations call it.
    pub file: String,
    pub on_disk: Option<Entry>,
    /// Whether its URI holds the name of the features root, so that it ought to be there.
    pub names_root: bool,
    /// The path that the first release gave it, if that was another.
    pub former_path: Option<String>,
}

pub struct Places<'a> {
    pub tree: &'a Tree<'a>,
    by_file_name: HashMap<&'a str, Namesakes<'a>>,
}

impl<'a> Places<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let mut by_file_name: HashMap<&str, Namesakes> = HashMap::new();
        for file in &tree.features {
            let namesakes = by_file_name.entry(file_name(&file.path)).or_default();
            namesakes.files.push(file);
        }
        Self { tree, by_file_name }
    }

    /// Gives the place of each source of one run.
    pub fn of(&self, run_label: &str, sources: &[Source]) -> Vec<Place> {
        let files: Vec<String> = sources.iter().map(|source| uri::file(source.uri)).collect();
        let paths = uri::paths_under(&self.tree.root, &files);

        let mut places = Vec::new();
        for (index, path) in paths.into_iter().enumerate() {
            let label = with_project(run_label, sources[index].project);
            places.push(self.place(label, &files[index], path));
        }
        places
    }

    /// `file` is the URI as a path, and `path` is its part under the features root.
    fn place(&self, mut label: String, file: &str, mut path: String) -> Place {
        let names_root = file != path;
        if self.is_in_folder_of_label(&label, &path) {
            path.insert_str(0, &label);
            label.clear();
        }

        let on_disk = self.locate(file, &path).map(|location| Entry {
            path: path.clone(),
            location,
        });
        let shown_name = match &on_disk {
            Some(found) if !is_good_name(file, found) => found.file(),
            // Another machine's folders mean nothing here.
            None if uri::is_absolute(file) => self.name_under_root(&path),
            _ => file.to_owned(),
        };
        Place {
            path: format!("{label}{path}"),
            label,
            file: shown_name,
            on_disk,
            names_root,
            former_path: None,
        }
    }

    /// A label that is also a folder of the specs has its files and its catalogue there.
    fn is_in_folder_of_label(&self, label: &str, path: &str) -> bool {
        let root = &self.tree.root;
        let folder = root.join(label);
        if label.is_empty() || !folder.is_dir() {
            return false;
        }
        folder.join(path).is_file() || !root.join(path).is_file()
    }

    /// Looks under the features root, and then where a relative URI leads from the current folder.
    fn locate(&self, file: &str, path: &str) -> Option<PathBuf> {
        let under_root = self.tree.root.join(path);
        if under_root.is_file() {
            Some(under_root)
        } else if !uri::is_absolute(file) && Path::new(file).is_file() {
            Some(file.into())
        } else {
            None
        }
    }

    fn name_under_root(&self, path: &str) -> String {
        let file = Entry {
            path: path.into(),
            location: self.tree.root.join(path),
        };
        file.file()
    }

    /// Cucumber JSON may give only the end of a path, or that of a copy among compiled classes.
    /// If that fits several files, the feature's title picks one.
    pub fn corrected_by_ending(&self, place: Place, uri: &str, title: &str) -> Place {
        let given = uri::file(uri);
        let Some(namesakes) = self.by_file_name.get(file_name(&given)) else {
            return place;
        };
        if let Some(found) = &place.on_disk
            && namesakes.is_settled_by(found, title, self.tree)
        {
            return place;
        }

        let candidates = namesakes.with_title(title, self.tree);
        let Some(file) = candidates.iter().find(|file| ends_alike(&given, file)) else {
            return place;
        };
        Place {
            path: format!("{}{}", place.label, file.path),
            file: file.file(),
            on_disk: Some(Entry {
                path: file.path.clone(),
                location: file.location.clone(),
            }),
            ..place
        }
    }
}

fn with_project(label: &str, project: &str) -> String {
    let folder = project
        .trim()
        .trim_start_matches('.')
        .replace(['/', '\\'], "_");
    if folder.is_empty() {
        label.into()
    } else {
        format!("{label}{folder}/")
    }
}

/// A URI that leads to the file from here makes a better link than an absolute `--features` does.
fn is_good_name(name: &str, file: &Entry) -> bool {
    if Path::new(name) == file.location {
        return true;
    }
    file.location.is_absolute()
        && !uri::is_absolute(name)
        && same_file::is_same_file(name, &file.location).unwrap_or(false)
}

fn ends_alike(given: &str, file: &Entry) -> bool {
    let given = uri::names(given);
    given.ends_with(&uri::names(&file.path)) || uri::names(&file.file()).ends_with(&given)
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

/// The feature files that have one name, in different folders.
#[derive(Default)]
struct Namesakes<'a> {
    files: Vec<&'a Entry>,
    /// The files are read only if a title is asked for.
    by_title: OnceCell<HashMap<String, Vec<&'a Entry>>>,
}

impl<'a> Namesakes<'a> {
    /// Whether a file that was found by its path is the right one.
    fn is_settled_by(&self, found: &Entry, title: &str, tree: &Tree) -> bool {
        if self.files.len() == 1 {
            return true;
        }
        let with_title = self.with_title(title, tree);
        with_title.iter().any(|file| file.path == found.path)
    }

    fn with_title(&self, title: &str, tree: &Tree) -> &[&'a Entry] {
        let by_title = self.by_title.get_or_init(|| self.read_titles(tree));
        match by_title.get(text::one_line(title).as_ref()) {
            Some(files) => files,
            None => &[],
        }
    }

    fn read_titles(&self, tree: &Tree) -> HashMap<String, Vec<&'a Entry>> {
        let mut by_title: HashMap<String, Vec<&Entry>> = HashMap::new();
        for &file in &self.files {
            let (document, _) = spec::read_one(tree, file, Reading::Official);
            if let Some(feature) = document.groups.first() {
                let title = text::one_line(&feature.head.name).into_owned();
                by_title.entry(title).or_default().push(file);
            }
        }
        by_title
    }
}
