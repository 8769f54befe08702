//! Where a feature of an imported run belongs: under which label, and with which file on disk.

use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
};

use foldhash::HashMap;

use super::uri;
use crate::{
    spec::{
        self, Reading,
        tree::{Entry, Tree},
    },
    text,
};

pub struct Place {
    /// The folders that its labels put before a path of the specs, with a final `/`.
    pub label: String,
    /// Under the features root, after its label.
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
    by_name: HashMap<&'a str, Namesakes<'a>>,
}

impl<'a> Places<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let mut by_name = HashMap::<_, Namesakes>::default();
        for entry in &tree.features {
            by_name
                .entry(file_name(&entry.path))
                .or_default()
                .entries
                .push(entry);
        }
        Self { tree, by_name }
    }

    /// The place of each source of one run, given with its Playwright project, if any, and its URI.
    pub fn of(&self, label: &str, sources: &[(&str, &str)]) -> Vec<Place> {
        let files: Vec<String> = sources.iter().map(|(_, uri)| uri::file(uri)).collect();
        let paths = uri::paths_under(&self.tree.root, &files);
        let place = |((project, _), (file, path)): (&(&str, &str), _)| {
            let project = project
                .trim()
                .trim_start_matches('.')
                .replace(['/', '\\'], "_");
            self.place(
                format!(
                    "{label}{project}{}",
                    if project.is_empty() { "" } else { "/" }
                ),
                file,
                path,
            )
        };
        sources
            .iter()
            .zip(files.into_iter().zip(paths))
            .map(place)
            .collect()
    }

    fn place(&self, mut label: String, file: String, mut path: String) -> Place {
        let (root, names_root) = (&self.tree.root, file != path);
        // A label that is also a folder of the specs has its files and its catalogue there.
        let own_folder = root.join(&label);
        if !label.is_empty()
            && own_folder.is_dir()
            && (own_folder.join(&path).is_file() || !root.join(&path).is_file())
        {
            path.insert_str(0, &std::mem::take(&mut label));
        }
        let from_here = (!uri::is_absolute(&file)).then(|| PathBuf::from(&file));
        let location = [root.join(&path)]
            .into_iter()
            .chain(from_here)
            .find(|location| location.is_file());
        let on_disk = location.map(|location| Entry {
            path: path.clone(),
            location,
        });
        let file = match &on_disk {
            Some(entry)
                if Path::new(&file) != entry.location && !self.is_named_well(&file, entry) =>
            {
                entry.file()
            }
            // Another machine's folders mean nothing here.
            None if uri::is_absolute(&file) => Entry {
                path: String::new(),
                location: root.join(&path),
            }
            .file(),
            _ => file,
        };
        Place {
            path: format!("{label}{path}"),
            label,
            file,
            on_disk,
            names_root,
            former_path: None,
        }
    }

    /// A URI that leads to the file from here makes a better link than an absolute `--features` does.
    fn is_named_well(&self, file: &str, entry: &Entry) -> bool {
        entry.location.is_absolute()
            && !uri::is_absolute(file)
            && same_file::is_same_file(file, &entry.location).unwrap_or(false)
    }

    /// Cucumber JSON may give only the end of a path, or that of a copy among compiled classes. If that fits several
    /// files, the feature's title picks one.
    pub fn by_ending(&self, place: Place, uri: &str, title: &str) -> Place {
        let file = uri::file(uri);
        let Some(namesakes) = self.by_name.get(file_name(&file)) else {
            return place;
        };
        if place.on_disk.is_some() && namesakes.entries.len() == 1 {
            return place;
        }
        let given = uri::names(&file);
        let fits = |entry: &&&Entry| {
            given.ends_with(&uri::names(&entry.path)) || uri::names(&entry.file()).ends_with(&given)
        };
        let with_title = namesakes
            .by_title(self.tree)
            .get(&*text::one_line(title))
            .map_or(&[][..], Vec::as_slice);
        let is_settled = place
            .on_disk
            .as_ref()
            .is_some_and(|found| with_title.iter().any(|entry| entry.path == found.path));
        match with_title.iter().find(fits).filter(|_| !is_settled) {
            Some(entry) => {
                let on_disk = Some(Entry {
                    path: entry.path.clone(),
                    location: entry.location.clone(),
                });
                Place {
                    path: format!("{}{}", place.label, entry.path),
                    file: entry.file(),
                    on_disk,
                    ..place
                }
            }
            None => place,
        }
    }
}

/// The feature files of one name.
#[derive(Default)]
struct Namesakes<'a> {
    entries: Vec<&'a Entry>,
    by_title: OnceCell<HashMap<String, Vec<&'a Entry>>>,
}

impl<'a> Namesakes<'a> {
    fn by_title(&self, tree: &Tree) -> &HashMap<String, Vec<&'a Entry>> {
        self.by_title.get_or_init(|| {
            let mut by_title = HashMap::<_, Vec<_>>::default();
            for &entry in &self.entries {
                if let Some(feature) = spec::read_one(tree, entry, Reading::Official)
                    .0
                    .groups
                    .first()
                {
                    by_title
                        .entry(text::one_line(&feature.head.name).into_owned())
                        .or_default()
                        .push(entry);
                }
            }
            by_title
        })
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}
