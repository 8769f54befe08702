//! Which files are ours. A file that Rulebook did not write is never replaced or deleted.
//!
//! Each kind of file says so in its first bytes, or in its name. So there is no list to keep in
//! step with the folder, and the files of earlier releases are known too.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::Path,
};

use crate::{
    decode,
    model::naming::{self, IMAGES},
    problem::{AtPath, Error, Problem, Result},
    text,
};

pub const PAGE_MARK: &str = "<!-- rulebook ";
pub const HTML_MARK: &str = r#"<meta name="generator" content="Rulebook">"#;
pub const ASSET_MARK: &str = "/* Rulebook */";
pub const SUMMARY_MARK: &str = "## Rulebook: ";

const DRAFT_MARK: &str = "# Drafted by Rulebook";

/// How the style sheet and the scripts began before they had a mark.
const UNMARKED_ASSETS: [&str; 3] = [
    ":root{color-scheme:light dark;--paper:",
    "(() => {\n\"use strict\";\n",
    "self.rulebookIndex=",
];

/// A file is replaced only by one of its own kind, so that a stream cannot take the place of a page.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Page,
    Html,
    Asset,
    Attachment,
    Junit,
    Summary,
    Messages,
    Draft,
}

impl Kind {
    /// What Rulebook would write at this path, among the pages or the site.
    pub fn at(path: &Path) -> Option<Self> {
        if path.parent()?.ends_with(IMAGES) {
            return naming::is_attachment_name(path.file_name()?.to_str()?)
                .then_some(Self::Attachment);
        }
        match path.extension()?.to_str()? {
            "md" => Some(Self::Page),
            "feature" if path.parent()?.ends_with(super::DRAFTS) => Some(Self::Draft),
            "html" => Some(Self::Html),
            "css" | "js" if path.parent()?.ends_with(naming::SITE) => Some(Self::Asset),
            _ => None,
        }
    }

    fn is_in(self, path: &Path) -> io::Result<bool> {
        let mut start = Vec::new();
        File::open(path)?.take(1024).read_to_end(&mut start)?;
        let start = decode::utf8(&start).text;
        let first_line = start.lines().next().unwrap_or_default();
        Ok(match self {
            Self::Page => page_format(&start).is_some(),
            Self::Html => start.contains(HTML_MARK),
            Self::Asset => {
                start.starts_with(ASSET_MARK)
                    || UNMARKED_ASSETS.iter().any(|old| start.starts_with(old))
            }
            // Its name is the hash of what belongs there.
            Self::Attachment => true,
            Self::Junit => start.contains(r#"<testsuites name="rulebook" "#),
            // A person could write that heading, but not what follows it.
            Self::Summary => {
                let is_ours = |note: &str| {
                    let tally = note.trim_start_matches(|c: char| c.is_ascii_digit());
                    ["The approved pages in ", "### Failures ("]
                        .iter()
                        .any(|start| note.starts_with(start))
                        || [" scenario: ", " scenarios: ", " scenarios."]
                            .iter()
                            .any(|start| tally.starts_with(start))
                };
                start.starts_with(SUMMARY_MARK) && start.lines().nth(2).is_some_and(is_ours)
            }
            // Its mark holds a checksum, so a draft that somebody has edited is theirs.
            Self::Draft if start.starts_with(DRAFT_MARK) => {
                let bytes = fs::read(path)?;
                let text = decode::utf8(&bytes).text;
                text.split_once('\n')
                    .is_some_and(|(_, feature)| with_draft_mark(feature) == text)
            }
            Self::Draft => false,
            Self::Messages => {
                first_line.starts_with(r#"{"meta":"#)
                    && first_line.contains(r#"{"name":"rulebook","#)
            }
        })
    }
}

pub fn with_draft_mark(feature: &str) -> String {
    format!(
        "{DRAFT_MARK} ({}). To keep it, edit it or move it.\n{feature}",
        &text::content_hash(feature.as_bytes())[..8]
    )
}

/// The format version of a page, if it carries our marker. A merge conflict may have pushed it down a line.
pub fn page_format(page: &str) -> Option<u32> {
    let marker = page
        .trim_start()
        .lines()
        .find(|line| !line.is_empty() && !line.starts_with("<<<<<<<"))?;
    marker
        .trim_end()
        .strip_prefix(PAGE_MARK)?
        .strip_suffix(" -->")?
        .rsplit(' ')
        .next()?
        .parse()
        .ok()
}

/// Whether the file, or what it links to, is one of ours of this kind. An absent one is not.
pub fn is_ours(path: &Path, kind: Kind) -> Result<bool> {
    match kind.is_in(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        found => found.at_path(path, "read"),
    }
}

/// Fails, naming the file, unless a file of this kind can be written here with nothing lost.
pub fn require_replaceable(path: &Path, kind: Kind) -> Result {
    match fs::symlink_metadata(path) {
        Err(_) => Ok(()),
        // A full disk leaves empty files, and they hold nothing to lose.
        Ok(found) if found.is_file() && (found.len() == 0 || is_ours(path, kind)?) => Ok(()),
        Ok(_) => Err(in_the_way(path, kind)),
    }
}

pub fn in_the_way(path: &Path, kind: Kind) -> Error {
    // Only a file has a line to point at.
    let (thing, line) = if path.is_symlink() {
        ("link", 0)
    } else if path.is_dir() {
        ("folder", 0)
    } else {
        ("file", 1)
    };
    let (how, help) = match kind {
        Kind::Messages => (
            " as a stream of messages",
            "Give --emit-messages a file of its own.",
        ),
        _ => (
            "",
            "Move or delete it, or give Rulebook a folder of its own. Then run again.",
        ),
    };
    let cause = format!("this {thing} is in the way, and Rulebook did not write it{how}");
    Problem::new(cause, help).at(path.display(), line).into()
}

/// Deletes a file if it is ours, with the folders under `root` that this leaves empty. Says whether it did.
pub fn remove(root: &Path, path: &Path, kind: Kind) -> Result<bool> {
    let is_file = fs::symlink_metadata(path).is_ok_and(|found| found.is_file());
    if !is_file
        || !is_ours(path, kind)?
        || (kind == Kind::Attachment && !is_named_by_content(path)?)
    {
        return Ok(false);
    }
    fs::remove_file(path).at_path(path, "delete")?;
    // This stops at the first that is not empty, or is a link.
    _ = path
        .ancestors()
        .skip(1)
        .take_while(|folder| *folder != root)
        .try_for_each(fs::remove_dir);
    Ok(true)
}

fn is_named_by_content(path: &Path) -> Result<bool> {
    let bytes = fs::read(path).at_path(path, "read")?;
    let is_named_by = |bytes: &[u8]| {
        path.file_stem()
            .is_some_and(|stem| *stem == *text::content_hash(bytes))
    };
    Ok(is_named_by(&bytes) || is_named_by(&text::without_carriage_returns(bytes)))
}
