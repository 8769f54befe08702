//! Reads the past of the approved pages from git, release by release.

use std::{collections::BTreeMap, mem, path::Path};

use foldhash::HashMap;

use super::{Comparison, PageChange, git::Repository, wording::cells_of_story};
use crate::{
    model::{
        OldAndNew,
        naming::{self, IMAGES},
    },
    page::{self, escape::unescaped, index},
    problem::Result,
};

/// These list the commits along the first parents of HEAD, as a branch's own log does.
const LOG_ARGUMENTS: [&str; 12] = [
    "log",
    "--first-parent",
    "--reverse",
    "-z",
    "--no-show-signature",
    "--no-color",
    "--encoding=UTF-8",
    "--decorate=short",
    "--decorate-refs=refs/tags/",
    "--format=%H%n%cs%n%D%n%s",
    "HEAD",
    "--",
];
/// These list the files that differ between each two commits that stand on a line of the input.
const DIFF_ARGUMENTS: [&str; 11] = [
    "--literal-pathspecs",
    "diff-tree",
    "--stdin",
    "--root",
    "-r",
    "-z",
    "--raw",
    "--no-abbrev",
    "--no-renames",
    "--relative",
    "--",
];
const SHORT_ID_LENGTH: usize = 10;

/// The object id of each file that changed, by its path. A side that lacks the file has none.
type ChangedFiles = BTreeMap<String, OldAndNew<Option<String>>>;

pub struct Past {
    repository: Repository,
    /// The oldest release comes first.
    pub releases: Vec<Release>,
    /// The object id of each image that was ever approved, by its name.
    images: HashMap<String, String>,
}

#[derive(Default)]
pub struct Release {
    pub name: String,
    /// What a link calls it, which is its tag or its commit.
    pub id: String,
    pub is_tagged: bool,
    pub date: String,
    /// The subjects of its commits that changed a page, unless it is named by its only one.
    pub subjects: Vec<String>,
    pages: ChangedFiles,
}

struct Commit {
    id: String,
    date: String,
    /// The names of its tags, with commas between them.
    tags: String,
    subject: String,
}

impl Past {
    pub fn read(approved: &Path) -> Result<Self> {
        let repository = Repository::open(approved)?;
        let log = repository.succeed(&LOG_ARGUMENTS, b"")?;
        let log = String::from_utf8_lossy(&log);
        let commits: Vec<Commit> = log.split('\0').filter_map(Commit::parse).collect();

        let mut changed = changed_files_by_commit(&repository, &commits)?;
        let images = changed.values().flat_map(added_images).collect();
        for files in changed.values_mut() {
            files.retain(|path, _| path.ends_with(".md"));
        }
        changed.retain(|_, pages| !pages.is_empty());

        let first_approval = commits
            .iter()
            .position(|commit| changed.contains_key(&commit.id))
            .unwrap_or(commits.len());
        Ok(Self {
            releases: releases(&commits[first_approval..], changed),
            repository,
            images,
        })
    }

    pub fn is_shallow(&self) -> bool {
        self.repository.is_shallow
    }

    /// The copies of an image that git can give, which are one or none.
    pub fn copies_of_image(&self, name: &str) -> Vec<Vec<u8>> {
        match self.images.get(name) {
            Some(id) => self.repository.read(&[id]).unwrap_or_default(),
            None => Vec::new(),
        }
    }

    /// The pages that each of these releases changed. No other page is read.
    pub fn changes(&self, releases: &[Release]) -> Result<Vec<Vec<PageChange>>> {
        let mut ids = Vec::new();
        for objects in releases.iter().flat_map(|release| release.pages.values()) {
            ids.extend(objects.old.as_deref());
            ids.extend(objects.new.as_deref());
        }
        // The contents come in the order of the ids, in which they are taken below.
        let mut contents = self.repository.read(&ids)?.into_iter();

        let mut changes = Vec::new();
        for release in releases {
            let mut texts = BTreeMap::new();
            for (page, objects) in &release.pages {
                let old = objects.old.as_ref().and_then(|_| contents.next());
                let new = objects.new.as_ref().and_then(|_| contents.next());
                // A file that is no text was no page of ours.
                let sides = OldAndNew { old, new }
                    .map(|bytes| page::text_of(Path::new(page), &bytes?).ok());
                texts.insert(page.clone(), sides);
            }
            let load = |name: &str| self.copies_of_image(name);
            changes.push(Comparison::between(texts, &load)?.changes);
        }
        Ok(changes)
    }
}

impl Commit {
    /// Reads one entry in the format of `LOG_ARGUMENTS`.
    fn parse(entry: &str) -> Option<Self> {
        let lines: Vec<&str> = entry.splitn(4, '\n').collect();
        let [id, date, references, subject] = lines[..] else {
            return None;
        };
        let tags: Vec<&str> = references
            .split(", ")
            .filter_map(|reference| reference.strip_prefix("tag: "))
            .collect();
        Some(Self {
            id: id.into(),
            date: date.into(),
            tags: tags.join(", "),
            subject: subject.into(),
        })
    }
}

/// Compares each commit with the one before it, which is its first parent.
fn changed_files_by_commit(
    repository: &Repository,
    commits: &[Commit],
) -> Result<HashMap<String, ChangedFiles>> {
    let mut input = String::new();
    for (index, commit) in commits.iter().enumerate() {
        input += &commit.id;
        if index > 0 {
            input.extend([" ", &commits[index - 1].id]);
        }
        input.push('\n');
    }
    let folder = format!("./{}", repository.prefix);
    let mut arguments = DIFF_ARGUMENTS.to_vec();
    arguments.push(&folder);
    let listing = repository.succeed(&arguments, input.as_bytes())?;
    let listing = String::from_utf8_lossy(&listing);

    // A commit's id is followed by two fields for each file: its objects, and its path.
    let mut changed = HashMap::<String, ChangedFiles>::default();
    let mut commit = "";
    let mut fields = listing.split('\0');
    while let Some(field) = fields.next() {
        let Some(objects) = parse_objects(field) else {
            commit = field;
            continue;
        };
        let path = fields.next().unwrap_or_default();
        if let Some(path) = path.strip_prefix(&repository.prefix) {
            let files = changed.entry(commit.into()).or_default();
            files.insert(path.into(), objects);
        }
    }
    Ok(changed)
}

/// Reads ":OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS".
fn parse_objects(field: &str) -> Option<OldAndNew<Option<String>>> {
    let parts: Vec<&str> = field.trim_start_matches(':').split(' ').collect();
    let [old_mode, new_mode, old_id, new_id, _] = parts[..] else {
        return None;
    };
    Some(OldAndNew {
        old: is_ordinary_file(old_mode).then(|| old_id.into()),
        new: is_ordinary_file(new_mode).then(|| new_id.into()),
    })
}

/// Any other mode is that of a link, a submodule, or no file at all.
fn is_ordinary_file(mode: &str) -> bool {
    mode.starts_with("100")
}

/// The object id of each image among these files, by the image's name.
fn added_images(files: &ChangedFiles) -> HashMap<String, String> {
    let mut images = HashMap::default();
    for (path, objects) in files {
        if let Some((IMAGES, name)) = path.split_once('/')
            && let Some(id) = &objects.new
        {
            images.insert(name.into(), id.clone());
        }
    }
    images
}

/// Each tag is a release, and what follows the last tag is one more. Where there is no tag, each
/// commit that changed a page is one.
fn releases(commits: &[Commit], mut changed: HashMap<String, ChangedFiles>) -> Vec<Release> {
    let has_tags = commits.iter().any(|commit| !commit.tags.is_empty());
    let mut releases = Vec::new();
    let mut open = Release::default();
    for commit in commits {
        if let Some(pages) = changed.remove(&commit.id) {
            open.add(commit, pages);
        }
        if !commit.tags.is_empty() {
            open.name.clone_from(&commit.tags);
            open.id.clone_from(&commit.tags);
            open.date.clone_from(&commit.date);
            open.is_tagged = true;
            releases.push(mem::take(&mut open));
        } else if !has_tags && let Some(subject) = open.subjects.pop() {
            open.name = subject;
            open.id = commit.id[..SHORT_ID_LENGTH].into();
            releases.push(mem::take(&mut open));
        }
    }
    if !open.subjects.is_empty()
        && let Some(last) = releases.last()
    {
        open.name = format!("Since {}", last.name);
        open.id = "unreleased".into();
        releases.push(open);
    }
    releases
}

impl Release {
    fn add(&mut self, commit: &Commit, pages: ChangedFiles) {
        for (page, objects) in pages {
            match self.pages.get_mut(&page) {
                Some(earlier) => earlier.new = objects.new,
                None => _ = self.pages.insert(page, objects),
            }
        }
        self.date.clone_from(&commit.date);
        self.subjects.push(commit.subject.clone());
    }
}

/// A story, as the pages of one release know it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StoryKey {
    /// The folder of a page that names the story. Its book is there, or in a folder above.
    pub folder: String,
    pub id: String,
}

/// How a story's row in its catalogue changed.
pub enum RowChange {
    Came,
    Moved { from_folder: String },
    Reworded { former_markdown: String },
}

/// Each story that came, moved or was reworded in some book's index.
pub fn story_changes(pages: &[PageChange]) -> BTreeMap<StoryKey, RowChange> {
    let mut old_rows = BTreeMap::new();
    let mut new_rows = BTreeMap::new();
    let indexes = pages.iter().filter(|page| page::is_index(&page.page));
    let indexes: Vec<_> = indexes.map(PageChange::read).collect();
    for page in &indexes {
        let texts = page.in_one_format().map(Option::unwrap_or_default);
        old_rows.extend(story_rows(&page.page, texts.old));
        new_rows.extend(story_rows(&page.page, texts.new));
    }

    let mut former_folders = HashMap::default();
    for (story, &words) in &old_rows {
        if !new_rows.contains_key(story) {
            former_folders.insert((story.id.as_str(), words), &story.folder);
        }
    }

    let mut changes = BTreeMap::new();
    for (story, &words) in &new_rows {
        let former_folder = former_folders.get(&(story.id.as_str(), words));
        let change = match (old_rows.get(story), former_folder) {
            (Some(&former), _) if former == words => continue,
            (Some(&former), _) => RowChange::Reworded {
                former_markdown: former.into(),
            },
            (None, Some(&folder)) => RowChange::Moved {
                from_folder: folder.clone(),
            },
            (None, None) => RowChange::Came,
        };
        changes.insert(story.clone(), change);
    }
    changes
}

/// What an index's catalogue says of each story.
fn story_rows<'a>(page: &str, text: &'a str) -> BTreeMap<StoryKey, &'a str> {
    let mut rows = BTreeMap::new();
    for line in index::wording(text) {
        let Some(id) = index::story_of(line) else {
            continue;
        };
        let story = StoryKey {
            folder: naming::folder_of(page).into(),
            id: unescaped(id),
        };
        rows.insert(story, cells_of_story(line));
    }
    rows
}
