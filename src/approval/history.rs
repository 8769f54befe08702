//! The past of the approved pages, release by release.

use std::{collections::BTreeMap, path::Path};

use foldhash::HashMap;

use super::{PageChange, comparator, git::Repository};
use crate::{
    model::naming::{self, IMAGES},
    page::{self, escape::unescaped, index},
    problem::Result,
};

/// The object id of each file that changed, before and after.
type Objects = BTreeMap<String, [Option<String>; 2]>;

pub struct Past {
    repository: Repository,
    /// The oldest first.
    pub releases: Vec<Release>,
    /// The object id of each image that was ever approved, by its name.
    images: HashMap<String, String>,
}

#[derive(Default)]
pub struct Release {
    pub name: String,
    /// What a link calls it: its tag, or its commit.
    pub id: String,
    pub is_tagged: bool,
    pub date: String,
    /// The subjects of its commits that changed a page, unless it is named by its only one.
    pub subjects: Vec<String>,
    pages: Objects,
}

struct Commit<'a> {
    id: &'a str,
    date: &'a str,
    tags: String,
    subject: &'a str,
}

/// How a story's row in its catalogue changed.
pub enum StoryChange {
    Came,
    /// From the book in this folder.
    Moved(String),
    /// With the Markdown that it had.
    Reworded(String),
}

impl Past {
    /// Follows the first parents from HEAD, as a branch's own log does.
    pub fn read(approved: &Path) -> Result<Self> {
        let repository = Repository::open(approved)?;
        #[rustfmt::skip]
        let log = repository.succeed(&[
            "log", "--first-parent", "--reverse", "-z", "--no-show-signature", "--no-color", "--encoding=UTF-8",
            "--decorate=short", "--decorate-refs=refs/tags/", "--format=%H%n%cs%n%D%n%s", "HEAD", "--",
        ], b"")?;
        let log = String::from_utf8_lossy(&log);
        let commits: Vec<Commit> = log.split('\0').filter_map(Commit::parse).collect();
        let mut changed = changed_files(&repository, &commits)?;
        let is_image = |path: &str| Some(path.strip_prefix(IMAGES)?.strip_prefix('/')?.to_owned());
        let added = changed
            .values()
            .flatten()
            .filter_map(|(path, [_, new])| is_image(path).zip(new.clone()));
        let images = added.collect();
        for files in changed.values_mut() {
            files.retain(|path, _| path.ends_with(".md"));
        }
        changed.retain(|_, pages| !pages.is_empty());
        let first = commits
            .iter()
            .position(|commit| changed.contains_key(commit.id))
            .unwrap_or(commits.len());
        Ok(Self {
            releases: releases(&commits[first..], changed),
            repository,
            images,
        })
    }

    pub fn is_shallow(&self) -> bool {
        self.repository.is_shallow
    }

    pub fn image(&self, name: &str) -> Vec<Vec<u8>> {
        self.images
            .get(name)
            .and_then(|id| self.repository.read(&[id]).ok())
            .unwrap_or_default()
    }

    /// The pages that each of these releases changed. No other page is read.
    pub fn changes(&self, releases: &[Release]) -> Result<Vec<Vec<PageChange>>> {
        let ids = releases
            .iter()
            .flat_map(|release| release.pages.values())
            .flatten()
            .flatten();
        let mut contents = self
            .repository
            .read(&ids.map(String::as_str).collect::<Vec<_>>())?
            .into_iter();
        // A file that is no text was no page of ours.
        let mut text = |page: &str, id: &Option<String>| {
            page::text_of(Path::new(page), &id.as_ref().and_then(|_| contents.next())?).ok()
        };
        let mut of_release = |release: &Release| {
            let sides = release
                .pages
                .iter()
                .map(|(page, [old, new])| (page.clone(), [text(page, old), text(page, new)]));
            comparator::between(sides.collect()).0.changes
        };
        Ok(releases.iter().map(&mut of_release).collect())
    }
}

impl<'a> Commit<'a> {
    fn parse(entry: &'a str) -> Option<Self> {
        let mut lines = entry.splitn(4, '\n');
        let (id, date, names, subject) =
            (lines.next()?, lines.next()?, lines.next()?, lines.next()?);
        let tags: Vec<&str> = names
            .split(", ")
            .filter_map(|name| name.strip_prefix("tag: "))
            .collect();
        Some(Self {
            id,
            date,
            tags: tags.join(", "),
            subject,
        })
    }
}

/// By commit, against its first parent.
fn changed_files(repository: &Repository, commits: &[Commit]) -> Result<HashMap<String, Objects>> {
    let parents = [""]
        .into_iter()
        .chain(commits.iter().map(|commit| commit.id));
    let pairs: String = commits
        .iter()
        .zip(parents)
        .map(|(commit, parent)| format!("{} {parent}", commit.id).trim().to_owned() + "\n")
        .collect();
    #[rustfmt::skip]
    let listing = repository.succeed(&[
        "--literal-pathspecs", "diff-tree", "--stdin", "--root", "-r", "-z", "--raw", "--no-abbrev", "--no-renames",
        "--relative", "--", &format!("./{}", repository.prefix),
    ], pairs.as_bytes())?;
    let listing = String::from_utf8_lossy(&listing);
    let (mut changed, mut commit, mut fields) = (
        HashMap::<String, Objects>::default(),
        "",
        listing.split('\0'),
    );
    while let Some(field) = fields.next() {
        let [old_mode, new_mode, old, new, _] =
            field.trim_start_matches(':').split(' ').collect::<Vec<_>>()[..]
        else {
            commit = field;
            continue;
        };
        let is_file = |mode: &str| mode.starts_with("100");
        let sides = [(old_mode, old), (new_mode, new)]
            .map(|(mode, id)| is_file(mode).then(|| id.to_owned()));
        if let Some(path) = fields
            .next()
            .and_then(|path| path.strip_prefix(&repository.prefix))
        {
            changed
                .entry(commit.into())
                .or_default()
                .insert(path.into(), sides);
        }
    }
    Ok(changed)
}

/// One for each tag, and one for what follows the last. With no tag, one for each commit that changed a page.
fn releases(commits: &[Commit], mut changed: HashMap<String, Objects>) -> Vec<Release> {
    let has_tags = commits.iter().any(|commit| !commit.tags.is_empty());
    let (mut releases, mut open) = (Vec::<Release>::new(), Release::default());
    for commit in commits {
        if let Some(pages) = changed.remove(commit.id) {
            for (page, [old, new]) in pages {
                open.pages.entry(page).or_insert([old, None])[1] = new;
            }
            open.date = commit.date.into();
            open.subjects.push(commit.subject.into());
        }
        if !commit.tags.is_empty() {
            let (name, date) = (commit.tags.clone(), commit.date.into());
            releases.push(Release {
                id: name.clone(),
                name,
                date,
                is_tagged: true,
                ..std::mem::take(&mut open)
            });
        } else if !has_tags && let Some(name) = open.subjects.pop() {
            releases.push(Release {
                name,
                id: commit.id[..10].into(),
                ..std::mem::take(&mut open)
            });
        }
    }
    if let Some(last) = releases.last().filter(|_| !open.subjects.is_empty()) {
        releases.push(Release {
            name: format!("Since {}", last.name),
            id: "unreleased".into(),
            ..open
        });
    }
    releases
}

/// Each story that came, moved or was reworded in some book's index, with that book's folder.
pub fn story_changes(pages: &[PageChange]) -> Vec<(&str, String, StoryChange)> {
    let [old, new] = [0, 1].map(|side| {
        let mut rows = BTreeMap::new();
        for page in pages.iter().filter(|page| page::is_index(&page.page)) {
            for row in index::wording(page.sides()[side].unwrap_or_default()) {
                let words = row.split_once(") |").map_or("", |(_, words)| words.trim());
                rows.extend(
                    index::story_of(row).map(|id| ((naming::folder_of(&page.page), id), words)),
                );
            }
        }
        rows
    });
    let gone = old.iter().filter(|(story, _)| !new.contains_key(story));
    let gone: HashMap<_, _> = gone
        .map(|((folder, id), words)| ((*id, *words), *folder))
        .collect();
    let change = |((folder, id), words): ((_, &str), &str)| {
        let change = match (old.get(&(folder, id)), gone.get(&(id, words))) {
            (Some(was), _) if *was == words => return None,
            (Some(was), _) => StoryChange::Reworded((*was).into()),
            (None, Some(from)) => StoryChange::Moved((*from).into()),
            (None, None) => StoryChange::Came,
        };
        Some((folder, unescaped(id), change))
    };
    new.into_iter().filter_map(change).collect()
}
