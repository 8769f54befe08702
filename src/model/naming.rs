//! Where each page goes. No two sources share a page, on any file system.

use std::collections::{BTreeMap, BTreeSet};

use crate::text;

/// The folder of images, at the root of the pages.
pub const IMAGES: &str = "_images";
/// The folder of the site's own pages and scripts.
pub const SITE: &str = "_rulebook";

/// In bytes. It leaves room for suffixes within the 255 that file systems allow.
const LONGEST_STEM: usize = 200;

/// Names pages and folders, given every source path.
pub struct Names<'a> {
    /// The names that share a parent and a folded form, for files and for folders.
    rivals: BTreeMap<(&'a str, bool, String), BTreeSet<&'a str>>,
}

impl<'a> Names<'a> {
    /// `paths` are relative, with `/`. One that ends in `/` is a folder.
    pub fn new(paths: impl IntoIterator<Item = &'a str>) -> Self {
        let mut rivals = BTreeMap::<_, BTreeSet<_>>::new();
        for (parent, name, is_file) in paths.into_iter().flat_map(components) {
            rivals
                .entry((parent, is_file, text::folded(&portable(name, is_file))))
                .or_default()
                .insert(name);
        }
        Self { rivals }
    }

    /// The page of a feature file, without an extension; or the folder of a folder.
    pub fn of(&self, path: &'a str) -> String {
        let mut page = String::new();
        for (parent, name, is_file) in components(path) {
            let plain = portable(name, is_file);
            let folded = text::folded(&plain);
            let is_contested = self
                .rivals
                .get(&(parent, is_file, folded.clone()))
                .is_some_and(|names| names.len() > 1);
            // Of names that differ only in case, the one in lower case keeps its page.
            let has_priority = name
                == if is_file {
                    format!("{folded}.feature")
                } else {
                    folded.clone()
                };
            let is_too_long = is_file && plain.len() > LONGEST_STEM;
            page += if is_too_long {
                &plain[..plain.floor_char_boundary(LONGEST_STEM)]
            } else {
                &plain
            };
            if is_too_long || is_reserved(&folded, is_file) || (is_contested && !has_priority) {
                page += &format!("~{}", &text::content_hash(name.as_bytes())[..6]);
            }
            if !is_file {
                page.push('/');
            }
        }
        page
    }
}

fn components(path: &str) -> impl Iterator<Item = (&str, &str, bool)> {
    let mut start = 0;
    path.split_inclusive('/').map(move |piece| {
        let parent = &path[..start];
        start += piece.len();
        (parent, piece.trim_end_matches('/'), !piece.ends_with('/'))
    })
}

fn portable(name: &str, is_file: bool) -> String {
    let lower = name.to_ascii_lowercase();
    let ending = [".feature.md", ".feature"]
        .into_iter()
        .find(|ending| is_file && lower.ends_with(ending));
    let stem = text::composed(&name[..name.len() - ending.map_or(0, str::len)]);
    stem.chars()
        .map(|c| {
            if c.is_control() || r#"\:*?"<>|"#.contains(c) {
                '_'
            } else {
                c
            }
        })
        .collect()
}

fn is_reserved(folded: &str, is_file: bool) -> bool {
    // Windows takes "con.txt" for the device too.
    let stem = folded.split('.').next().unwrap_or_default();
    let is_numbered = |device| {
        stem.strip_prefix(device)
            .is_some_and(|n| matches!(n.as_bytes(), [b'1'..=b'9']))
    };
    let is_windows_device =
        ["con", "prn", "aux", "nul"].contains(&stem) || is_numbered("com") || is_numbered("lpt");
    let is_taken = if is_file {
        ["readme", "index", ""].contains(&folded)
    } else {
        [IMAGES, SITE, ".git"].contains(&folded)
            || [".md", ".html", ".", " "]
                .iter()
                .any(|end| folded.ends_with(end))
    };
    // `~` starts our own suffixes, so a name that holds one could imitate them.
    is_taken || is_windows_device || folded.contains('~')
}

/// Whether a file is named as an image or download is stored: by a hash, with an extension.
pub fn is_attachment_name(name: &str) -> bool {
    name.split_once('.')
        .is_some_and(|(hash, _)| hash.len() == 16 && hash.chars().all(|c| c.is_ascii_hexdigit()))
}

/// The folder part of a path, with its final `/`.
pub fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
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
            ".." => _ = path.pop()?,
            name => path.push(name),
        }
    }
    Some(path.join("/"))
}

/// A path or anchor as it must stand in a link, in HTML or Markdown.
pub fn url(path: &str) -> String {
    const UNSAFE: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'-')
        .remove(b'_')
        .remove(b'.')
        .remove(b'~');
    percent_encoding::utf8_percent_encode(path, UNSAFE).to_string()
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
