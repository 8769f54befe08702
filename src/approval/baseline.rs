//! The approved folder, and how the pages of a run differ from it. Nothing here writes.

use std::{
    collections::HashSet,
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::{PageChange, is_index, merge, page::Page};
use crate::{
    book::{Feature, Suite, naming::IMAGES},
    problem::{AtPath, Problem, Result},
    render::markdown::{self, FORMAT_VERSION},
    text::with_slashes,
};

/// A page's text as it was written, whatever a checkout or an editor did to its line ends.
pub fn decoded(name: &Path, bytes: Vec<u8>) -> Result<String> {
    let mut text =
        String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    match markdown::version_of(&text) {
        Some(version) if version > FORMAT_VERSION => {
            let cause =
                format!("this page is in format {version}, and this Rulebook reads up to format {FORMAT_VERSION}");
            Err(Problem::new(cause, "Upgrade Rulebook.").at(name.display(), 1).into())
        }
        _ => Ok(text),
    }
}

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        bytes => decoded(path, bytes.at_path(path, "read")?).map(Some),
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

pub fn carries_marker(path: &Path) -> Result<bool> {
    let mut start = Vec::new();
    fs::File::open(path).and_then(|file| file.take(512).read_to_end(&mut start)).at_path(path, "read")?;
    Ok(markdown::version_of(&String::from_utf8_lossy(&start)).is_some())
}

/// The file names of the stored images that a page shows.
pub fn images_in(text: &str) -> impl Iterator<Item = &str> {
    memchr::memmem::find_iter(text.as_bytes(), IMAGES).filter_map(|offset| {
        let rest = text[offset + IMAGES.len()..].strip_prefix('/')?;
        let name = &rest[..rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '.').unwrap_or(rest.len())];
        name.split_once('.')
            .is_some_and(|(hash, _)| hash.len() == 16 && hash.chars().all(|c| c.is_ascii_hexdigit()))
            .then_some(name)
    })
}

pub struct Comparison<'a> {
    pub suite: &'a Suite,
    pub approved: &'a Path,
    /// The folder of the run's own pages.
    pub current: PathBuf,
    /// Pages that were seen to equal their approved copy while they were written.
    pub known_equal: &'a HashSet<String>,
}

impl Comparison<'_> {
    /// The pages that `approve` would write or delete, in the order of their paths.
    pub fn changes(&self) -> Result<Vec<PageChange>> {
        let is_whole = self.suite.partial.is_none();
        let features = self.suite.features.iter().map(|feature| (feature.markdown_page(), Some(feature)));
        let indexes = self.suite.books.iter().filter(|_| is_whole).map(|book| (book.index_page(), None));
        let pages: Vec<_> = features.chain(indexes).collect();
        let doubtful = pages.par_iter().filter(|(page, _)| !self.known_equal.contains(page));
        let compared: Vec<_> = doubtful.map(|(page, feature)| self.compare(page, *feature)).collect();
        let mut changes: Vec<PageChange> = compared.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;

        let current: HashSet<&str> = pages.iter().map(|(page, _)| page.as_str()).collect();
        for page in
            markdown_files(self.approved)?.into_iter().filter(|page| is_whole && !current.contains(page.as_str()))
        {
            let path = self.approved.join(&page);
            if carries_marker(&path)? {
                changes.push(PageChange { page, old: read(&path)?, new: None });
            }
        }
        changes.sort_by(|a, b| (is_index(&a.page), &a.page).cmp(&(is_index(&b.page), &b.page)));
        Ok(changes)
    }

    fn compare(&self, page: &str, feature: Option<&Feature>) -> Result<Option<PageChange>> {
        let (approved, current) = (self.approved.join(page), self.current.join(page));
        let old = read(&approved)?;
        let mut new = fs::read_to_string(&current).at_path(&current, "read")?;
        if let Some((feature, old)) = feature.filter(|_| self.suite.partial.is_some()).zip(old.as_ref()) {
            new = match (Page::parse(old), Page::parse(&new)) {
                (Ok(was), Ok(now)) => merge::merged(feature, &was, &now).unwrap_or_else(|| old.clone()),
                (Err(damage), _) if !feature.left_out.is_empty() => {
                    let cause = format!("a partial run cannot be fitted into this page: {}", damage.cause);
                    return Err(Problem::new(cause, "Restore the page, or approve a full run.")
                        .at(approved.display(), damage.line)
                        .into());
                }
                _ => new,
            };
        }
        let image_differs = |name: &str| {
            let [approved, current] =
                [self.approved, &self.current].map(|folder| fs::read(folder.join(IMAGES).join(name)).ok());
            // A checkout may have changed the line ends of an SVG.
            let plain = |bytes: Vec<u8>| {
                if name.ends_with(".svg") { bytes.into_iter().filter(|byte| *byte != b'\r').collect() } else { bytes }
            };
            current.is_some() && approved.map(plain) != current.map(plain)
        };
        let is_same = old.as_ref() == Some(&new) && !images_in(&new).any(image_differs);
        Ok((!is_same).then(|| PageChange { page: page.into(), old, new: Some(new) }))
    }
}
