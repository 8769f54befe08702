//! Reads files as a revision of the project has them, even behind its links and in its submodules.

use std::{
    collections::{BTreeMap, VecDeque},
    path::{self, Path, PathBuf},
};

use super::git::{Repository, UNSHALLOW};
use crate::{
    problem::{Problem, Result},
    store::resolved,
    text::with_slashes,
};

const MOST_LINKS: usize = 40;

/// One commit of one repository.
#[derive(Clone)]
pub struct Commit {
    /// It is opened at its top folder, where the paths of the commit start.
    repository: Repository,
    id: String,
}

/// The files of one folder, as a commit has them.
#[derive(Default)]
pub struct Revision {
    /// The project's repository and those of its submodules, as far as they hold any of the files.
    repositories: Vec<Repository>,
    /// The files by their paths in the folder.
    files: BTreeMap<String, Object>,
}

struct Object {
    /// An index into `repositories`.
    repository: usize,
    id: String,
}

/// What a commit holds at one path.
struct TreeEntry {
    kind: EntryKind,
    id: String,
    path: String,
}

#[derive(Clone, Copy, PartialEq)]
enum EntryKind {
    File,
    Folder,
    Link,
    Submodule,
}

/// Where a path leads: to a file or a folder of this commit.
struct Destination {
    commit: Commit,
    kind: EntryKind,
    id: String,
}

impl Commit {
    /// The commit that `revision` names in the project that holds `approved`.
    ///
    /// A submodule has branches of its own, but a user who stands outside it means the project's.
    pub fn named(revision: &str, approved: &Path) -> Result<Self> {
        let here = resolved(Path::new("."));
        let mut repository = Repository::open(approved)?.at_top()?;
        while !here.starts_with(repository.folder()) {
            let Some(superproject) = repository.superproject()? else {
                break;
            };
            repository = superproject;
        }
        let id = repository.commit_named(revision)?;
        Ok(Self { repository, id })
    }

    /// The top folder of the commit's repository.
    pub fn top(&self) -> &Path {
        self.repository.folder()
    }

    /// Whether a path on disk is in the commit's repository, or in a submodule of it.
    pub fn covers(&self, path: &Path) -> bool {
        !self.spellings_of(path).is_empty()
    }

    /// The content that the file at this path had, or `None` if there was none.
    pub fn file(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        match self.find(path)? {
            Some(found) if found.kind == EntryKind::File => {
                Ok(found.commit.repository.read(&[&found.id])?.pop())
            }
            _ => Ok(None),
        }
    }

    /// The files that the folder at this path had. Links among them are left out.
    pub fn folder(&self, path: &Path) -> Result<Revision> {
        let mut revision = Revision::default();
        if let Some(found) = self.find(path)?
            && found.kind == EntryKind::Folder
        {
            revision.add_tree(&found.commit, &found.id, "", path)?;
        }
        Ok(revision)
    }

    fn find(&self, path: &Path) -> Result<Option<Destination>> {
        for spelling in self.spellings_of(path) {
            if let Some(found) = self.follow(&spelling)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// The path from the top folder: as it is written, and then with today's links followed.
    ///
    /// The first comes first because a link may have led elsewhere in this commit.
    fn spellings_of(&self, path: &Path) -> Vec<String> {
        let as_written = path::absolute(path).unwrap_or(path.into());
        let mut spellings = Vec::new();
        for absolute in [as_written, resolved(path)] {
            if let Ok(relative) = absolute.strip_prefix(self.top()) {
                spellings.push(with_slashes(relative));
            }
        }
        spellings.dedup();
        spellings
    }

    /// Walks down a path name by name, as the system would in a checkout of this commit.
    fn follow(&self, path: &str) -> Result<Option<Destination>> {
        let mut commit = self.clone();
        let mut walked = PathBuf::new();
        let mut names: VecDeque<String> = path.split('/').map(String::from).collect();
        let mut links_followed = 0;

        while let Some(name) = names.pop_front() {
            match name.as_str() {
                "" | "." => continue,
                ".." if walked.pop() => continue,
                ".." => return Ok(None),
                _ => walked.push(name),
            }
            let Some(entry) = commit.entry(&with_slashes(&walked))? else {
                return Ok(None);
            };
            match entry.kind {
                EntryKind::Folder => {}
                EntryKind::File => {
                    let file = Destination {
                        commit,
                        kind: entry.kind,
                        id: entry.id,
                    };
                    return Ok(names.is_empty().then_some(file));
                }
                EntryKind::Submodule => {
                    commit = Self::of_submodule(&commit.top().join(&walked), &entry.id)?;
                    walked.clear();
                }
                EntryKind::Link => {
                    let target = commit.link_target(&entry)?;
                    links_followed += 1;
                    if target.starts_with('/') || links_followed > MOST_LINKS {
                        return Ok(None);
                    }
                    walked.pop();
                    for name in target.rsplit('/') {
                        names.push_front(name.into());
                    }
                }
            }
        }
        let id = format!("{}:{}", commit.id, with_slashes(&walked));
        Ok(Some(Destination {
            commit,
            kind: EntryKind::Folder,
            id,
        }))
    }

    fn entry(&self, path: &str) -> Result<Option<TreeEntry>> {
        Ok(self.list(&[&self.id, "--", path])?.pop())
    }

    fn link_target(&self, link: &TreeEntry) -> Result<String> {
        let content = self.repository.read(&[&link.id])?.concat();
        Ok(String::from_utf8_lossy(&content).into())
    }

    fn list(&self, arguments: &[&str]) -> Result<Vec<TreeEntry>> {
        let question = [&["--literal-pathspecs", "ls-tree", "-z"], arguments].concat();
        let listing = self.repository.succeed(&question, b"")?;
        let listing = String::from_utf8_lossy(&listing);
        Ok(listing.split('\0').filter_map(TreeEntry::parse).collect())
    }

    /// The commit `id` of the submodule that is checked out in `folder`.
    fn of_submodule(folder: &Path, id: &str) -> Result<Self> {
        if !folder.join(".git").exists() {
            let problem = Problem::new(
                "the base has a git submodule here, which is not checked out",
                "Run \"git submodule update --init --recursive\", \
                 or set submodules: recursive on actions/checkout.",
            );
            return Err(problem.at(folder.display(), 0).into());
        }
        let repository = Repository::open(folder)?.at_top()?;
        if repository.commit_named(id).is_err() {
            let cause = format!("this git submodule lacks commit {id}, which the base has of it");
            let help = if repository.is_shallow {
                format!("It is a shallow clone. {UNSHALLOW}")
            } else {
                "Run \"git fetch\" in it.".into()
            };
            return Err(Problem::new(cause, help).at(folder.display(), 0).into());
        }
        Ok(Self {
            repository,
            id: id.into(),
        })
    }
}

impl TreeEntry {
    /// Reads a line of `git ls-tree`: a mode, a type and an id, and after a tab the path.
    fn parse(line: &str) -> Option<Self> {
        let (object, path) = line.split_once('\t')?;
        let (mode, _) = object.split_once(' ')?;
        let (_, id) = object.rsplit_once(' ')?;
        let kind = match mode {
            "040000" => EntryKind::Folder,
            "120000" => EntryKind::Link,
            "160000" => EntryKind::Submodule,
            _ => EntryKind::File,
        };
        Some(Self {
            kind,
            id: id.into(),
            path: path.into(),
        })
    }
}

impl Revision {
    /// Adds the files of a tree of `commit`, under `prefix`. `on_disk` is where the tree is now.
    fn add_tree(&mut self, commit: &Commit, tree: &str, prefix: &str, on_disk: &Path) -> Result {
        let repository = self.repositories.len();
        self.repositories.push(commit.repository.clone());
        for entry in commit.list(&["-r", tree])? {
            let path = format!("{prefix}{}", entry.path);
            match entry.kind {
                EntryKind::File => {
                    self.files.insert(
                        path,
                        Object {
                            repository,
                            id: entry.id,
                        },
                    );
                }
                EntryKind::Submodule => {
                    let folder = on_disk.join(&entry.path);
                    let inner = Commit::of_submodule(&folder, &entry.id)?;
                    self.add_tree(&inner, &inner.id, &format!("{path}/"), &folder)?;
                }
                EntryKind::Folder | EntryKind::Link => {}
            }
        }
        Ok(())
    }

    pub fn has_pages(&self) -> bool {
        self.files.keys().any(|path| path.ends_with(".md"))
    }

    /// `None` if there is no such file, or git cannot produce it.
    pub fn file(&self, path: &str) -> Option<Vec<u8>> {
        let object = self.files.get(path)?;
        let repository = &self.repositories[object.repository];
        repository.read(&[&object.id]).ok()?.pop()
    }

    /// The content of each Markdown file, by its path.
    pub fn pages(&self) -> Result<BTreeMap<&str, Vec<u8>>> {
        let mut pages = BTreeMap::new();
        for (index, repository) in self.repositories.iter().enumerate() {
            let mut paths = Vec::new();
            let mut ids = Vec::new();
            for (path, object) in &self.files {
                if object.repository == index && path.ends_with(".md") {
                    paths.push(path.as_str());
                    ids.push(object.id.as_str());
                }
            }
            pages.extend(paths.into_iter().zip(repository.read(&ids)?));
        }
        Ok(pages)
    }
}
