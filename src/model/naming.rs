//! Decides where each page goes. No two sources share a page, on any file system.

use std::collections::{BTreeMap, BTreeSet};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::text;

/// The folder of images, at the root of the pages.
pub const IMAGES: &str = "_images";
/// The records of explorations are stored among the images.
pub const RECORD_EXTENSION: &str = ".json.gz";
/// The folder of the site's own pages and scripts.
pub const SITE: &str = "_rulebook";

/// The most bytes in a page's name. It leaves room for suffixes within the 255 that file systems
/// allow.
const LONGEST_STEM: usize = 200;

/// Names pages and folders, given every source path.
pub struct Names<'a> {
    /// The names of the files or folders that would take each slot.
    rivals: BTreeMap<Slot<'a>, BTreeSet<&'a str>>,
}

/// A place for one file or folder, on a file system that ignores case and the form of accents.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Slot<'a> {
    parent: &'a str,
    is_file: bool,
    folded_name: String,
}

/// One name in a source's path.
struct Component<'a> {
    /// The path up to this name.
    parent: &'a str,
    name: &'a str,
    is_file: bool,
}

impl<'a> Names<'a> {
    /// `paths` are relative, with `/`. One that ends in `/` is a folder.
    pub fn new(paths: impl IntoIterator<Item = &'a str>) -> Self {
        let mut rivals = BTreeMap::<_, BTreeSet<_>>::new();
        for component in paths.into_iter().flat_map(components) {
            rivals
                .entry(component.slot())
                .or_default()
                .insert(component.name);
        }
        Self { rivals }
    }

    /// The page of a feature file, without an extension; or the folder of a folder.
    pub fn of(&self, path: &'a str) -> String {
        let mut page = String::new();
        for component in components(path) {
            page += &self.name_of(&component);
            if !component.is_file {
                page.push('/');
            }
        }
        page
    }

    /// The portable name, with a hash of the real one if the portable name alone will not do.
    fn name_of(&self, component: &Component<'a>) -> String {
        let mut name = component.portable_name();
        let is_too_long = component.is_file && name.len() > LONGEST_STEM;
        if is_too_long {
            name.truncate(name.floor_char_boundary(LONGEST_STEM));
        }

        let slot = component.slot();
        if is_too_long || slot.is_reserved() || self.yields_to_a_rival(component.name, &slot) {
            let hash = text::content_hash(component.name.as_bytes());
            name += &format!("~{}", &hash[..6]);
        }
        name
    }

    /// Of names that differ only in case, the one in lower case keeps its page.
    fn yields_to_a_rival(&self, name: &str, slot: &Slot<'a>) -> bool {
        let is_contested = self.rivals.get(slot).is_some_and(|names| names.len() > 1);
        let ending = if slot.is_file { ".feature" } else { "" };
        is_contested && name != format!("{}{ending}", slot.folded_name)
    }
}

fn components(path: &str) -> Vec<Component<'_>> {
    let mut components = Vec::new();
    let mut start = 0;
    for piece in path.split_inclusive('/') {
        components.push(Component {
            parent: &path[..start],
            name: piece.trim_end_matches('/'),
            is_file: !piece.ends_with('/'),
        });
        start += piece.len();
    }
    components
}

impl<'a> Component<'a> {
    fn slot(&self) -> Slot<'a> {
        Slot {
            parent: self.parent,
            is_file: self.is_file,
            folded_name: text::folded(&self.portable_name()),
        }
    }

    /// The stem, with `_` for each character that some file system refuses.
    fn portable_name(&self) -> String {
        text::composed(self.stem()).replace(is_refused_in_names, "_")
    }

    /// The name without the ending of a feature file.
    fn stem(&self) -> &'a str {
        let lower_case = self.name.to_ascii_lowercase();
        for ending in [".feature.md", ".feature"] {
            if self.is_file && lower_case.ends_with(ending) {
                return &self.name[..self.name.len() - ending.len()];
            }
        }
        self.name
    }
}

fn is_refused_in_names(character: char) -> bool {
    character.is_control() || r#"\:*?"<>|"#.contains(character)
}

impl Slot<'_> {
    /// Whether we, git or Windows have another use for this name.
    fn is_reserved(&self) -> bool {
        let name = self.folded_name.as_str();
        // `~` starts our own suffixes, so a name that holds one could imitate them.
        if name.contains('~') || is_windows_device(name) {
            return true;
        }
        if self.is_file {
            return ["readme", "index", ""].contains(&name);
        }
        let looks_like_a_page = name.ends_with(".md") || name.ends_with(".html");
        let is_trimmed_by_windows = name.ends_with(['.', ' ']);
        [IMAGES, SITE, ".git"].contains(&name) || looks_like_a_page || is_trimmed_by_windows
    }
}

fn is_windows_device(name: &str) -> bool {
    // Windows takes "con.txt" for the device too.
    let stem = name.split('.').next().unwrap_or_default();
    match stem.split_at_checked(3) {
        Some(("con" | "prn" | "aux" | "nul", "")) => true,
        Some(("com" | "lpt", number)) => matches!(number.as_bytes(), [b'1'..=b'9']),
        _ => false,
    }
}

/// Whether a file is named as an image or download is stored: by a hash, with an extension.
pub fn is_attachment_name(name: &str) -> bool {
    let Some((hash, _extension)) = name.split_once('.') else {
        return false;
    };
    hash.len() == 16 && hash.chars().all(|digit| digit.is_ascii_hexdigit())
}

/// Whether it is the name of an exploration's record: a hash of its content, and its extension.
pub fn is_record_name(name: &str) -> bool {
    let stem = name.strip_suffix(RECORD_EXTENSION);
    is_attachment_name(name) && stem.is_some_and(|stem| !stem.contains('.'))
}

/// The folder part of a path, with its final `/`.
pub fn folder_of(path: &str) -> &str {
    match path.rfind('/') {
        Some(slash) => &path[..=slash],
        None => "",
    }
}

/// Each folder that holds a path, the nearest first and the root last.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/')
        .map(|(slash, _)| &path[..=slash])
        .chain([""])
}

/// The way from the page `from` to `to`, both under one root.
pub fn relative(from: &str, to: &str) -> String {
    let mut folder = folder_of(from);
    let mut way_up = String::new();
    while !to.starts_with(folder) {
        folder = folder_of(folder.trim_end_matches('/'));
        way_up += "../";
    }
    way_up + &to[folder.len()..]
}

/// Where `link` leads from the page `from`, unless it leaves the root.
pub fn resolve(from: &str, link: &str) -> Option<String> {
    let mut path: Vec<&str> = folder_of(from).split_terminator('/').collect();
    for name in link.split('/') {
        match name {
            "" | "." => {}
            ".." => {
                path.pop()?;
            }
            name => path.push(name),
        }
    }
    Some(path.join("/"))
}

/// A path or anchor as it must stand in a link, in HTML or Markdown.
pub fn url(path: &str) -> String {
    const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'-')
        .remove(b'_')
        .remove(b'.')
        .remove(b'~');
    utf8_percent_encode(path, UNSAFE).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_sources_share_a_page() {
        let paths = [
            "a.feature",
            "A.feature",
            "a.FEATURE",
            "README.feature",
            "index.feature",
            "é.feature",
            "É.feature",
            "e\u{301}.feature",
            "d/x.feature",
            "D/x.feature",
            "a?.feature",
            "a*.feature",
            "a.md/x.feature",
        ];
        let names = Names::new(paths);
        let pages: BTreeSet<_> = paths
            .iter()
            .map(|path| text::folded(&names.of(path)))
            .collect();
        assert_eq!(pages.len(), paths.len());
        assert_eq!(names.of("a.feature"), "a");
        assert_eq!(names.of("d/x.feature"), "d/x");
        assert!(names.of("README.feature").starts_with("README~"));
    }

    #[test]
    fn links_go_there_and_back() {
        for (from, to) in [
            ("a/b/c.md", "a/d/e.md"),
            ("c.md", "a/e.md"),
            ("ab/c.md", "a/e.md"),
            ("a/c.md", "e.md"),
        ] {
            assert_eq!(resolve(from, &relative(from, to)).as_deref(), Some(to));
        }
        assert_eq!(resolve("a/c.md", "../../x"), None);
    }
}
