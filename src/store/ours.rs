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
pub const BADGE_MARK: &str = r#"data-generator="Rulebook""#;
pub const SUMMARY_MARK: &str = "## Rulebook: ";

const DRAFT_MARK: &str = "# Drafted by Rulebook";

/// Every mark is within this many bytes of the start of its file.
const MARKED_BYTES: u64 = 1024;

/// How the style sheet and the scripts began before they had a mark.
const UNMARKED_ASSETS: [&str; 3] = [
    ":root{color-scheme:light dark;--paper:",
    "(() => {\n\"use strict\";\n",
    "self.rulebookIndex=",
];

/// A file is replaced only by one of its own kind, so a stream cannot take the place of a page.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Page,
    Html,
    Asset,
    Attachment,
    Junit,
    Summary,
    Badge,
    Messages,
    Draft,
}

impl Kind {
    /// What Rulebook would write at this path, among the pages or the site.
    pub fn at(path: &Path) -> Option<Self> {
        let folder = path.parent()?;
        if folder.ends_with(IMAGES) {
            let name = path.file_name()?.to_str()?;
            return naming::is_attachment_name(name).then_some(Self::Attachment);
        }
        match path.extension()?.to_str()? {
            "md" => Some(Self::Page),
            "feature" if folder.ends_with(super::DRAFTS) => Some(Self::Draft),
            "html" => Some(Self::Html),
            "css" | "js" if folder.ends_with(naming::SITE) => Some(Self::Asset),
            _ => None,
        }
    }

    /// Whether the file has the mark of this kind.
    fn marks(self, path: &Path) -> io::Result<bool> {
        let mut bytes = Vec::new();
        File::open(path)?
            .take(MARKED_BYTES)
            .read_to_end(&mut bytes)?;
        let start = decode::utf8(&bytes).text;
        Ok(match self {
            Self::Page => page_format(&start).is_some(),
            Self::Html => start.contains(HTML_MARK),
            Self::Asset => starts_an_asset(&start),
            // Its name is the hash of what belongs there.
            Self::Attachment => true,
            Self::Junit => start.contains(r#"<testsuites name="rulebook" "#),
            Self::Summary => starts_a_summary(&start),
            Self::Badge => start.contains(BADGE_MARK),
            Self::Draft => start.starts_with(DRAFT_MARK) && is_untouched_draft(path)?,
            Self::Messages => starts_our_messages(&start),
        })
    }
}

fn starts_an_asset(start: &str) -> bool {
    start.starts_with(ASSET_MARK) || UNMARKED_ASSETS.iter().any(|old| start.starts_with(old))
}

/// A person could write the heading, but not the note that follows it.
fn starts_a_summary(start: &str) -> bool {
    if !start.starts_with(SUMMARY_MARK) {
        return false;
    }
    let note = start.lines().nth(2).unwrap_or_default();
    if note.starts_with("The approved pages in ") || note.starts_with("### Failures (") {
        return true;
    }
    let after_count = note.trim_start_matches(|c: char| c.is_ascii_digit());
    [" scenario: ", " scenarios: ", " scenarios."]
        .iter()
        .any(|words| after_count.starts_with(words))
}

fn starts_our_messages(start: &str) -> bool {
    let first_line = start.lines().next().unwrap_or_default();
    first_line.starts_with(r#"{"meta":"#) && first_line.contains(r#"{"name":"rulebook","#)
}

/// A draft's mark holds a checksum of its name and its text. So a draft that somebody has renamed
/// or edited is theirs.
fn is_untouched_draft(path: &Path) -> io::Result<bool> {
    let bytes = fs::read(path)?;
    let text = decode::utf8(&bytes).text;
    let Some((_, feature)) = text.split_once('\n') else {
        return Ok(false);
    };
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    if with_draft_mark(&name, feature) == text {
        return Ok(true);
    }
    // Earlier releases left the name out of the checksum.
    Ok(with_draft_mark("", feature) == text && is_drafted_name(&name, feature))
}

/// Whether a name is like those that drafts get: words of the text, six hex digits, and perhaps
/// a number.
fn is_drafted_name(name: &str, feature: &str) -> bool {
    let words: Vec<&str> = name.split('-').collect();
    let is_hash = |word: &&str| word.len() == 6 && word.chars().all(|it| it.is_ascii_hexdigit());
    let Some(hash_at) = words.iter().rposition(is_hash) else {
        return false;
    };
    let slug = text::slug(feature);
    words[..hash_at].iter().all(|word| slug.contains(word))
        && words[hash_at + 1..]
            .iter()
            .all(|word| word.parse::<u8>().is_ok())
}

/// The text of a draft whose file has this name, without its extension.
pub fn with_draft_mark(name: &str, feature: &str) -> String {
    let checksum = &text::content_hash(format!("{name}{feature}").as_bytes())[..8];
    format!("{DRAFT_MARK} ({checksum}). To keep it, edit it or move it.\n{feature}")
}

/// The format version of a page, if it carries our marker.
pub fn page_format(page: &str) -> Option<u32> {
    // A merge conflict may have pushed the marker down a line.
    let mut lines = page.trim_start().lines();
    let marker = lines.find(|line| !line.is_empty() && !line.starts_with("<<<<<<<"))?;
    let words = marker
        .trim_end()
        .strip_prefix(PAGE_MARK)?
        .strip_suffix(" -->")?;
    let version = words.rsplit(' ').next()?;
    version.parse().ok()
}

/// Whether the file, or what it links to, is one of ours of this kind. An absent one is not.
pub fn is_ours(path: &Path, kind: Kind) -> Result<bool> {
    match kind.marks(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        found => found.at_path(path, "read"),
    }
}

/// Fails, naming the file, unless a file of this kind can be written here with nothing lost.
pub fn require_replaceable(path: &Path, kind: Kind) -> Result {
    let Ok(found) = fs::symlink_metadata(path) else {
        return Ok(());
    };
    // A full disk leaves empty files, and they hold nothing to lose.
    if found.is_file() && (found.len() == 0 || is_ours(path, kind)?) {
        Ok(())
    } else {
        Err(in_the_way(path, kind))
    }
}

pub fn in_the_way(path: &Path, kind: Kind) -> Error {
    let thing = if path.is_symlink() {
        "link"
    } else if path.is_dir() {
        "folder"
    } else {
        "file"
    };
    let cause = format!("this {thing} is in the way, and Rulebook did not write it");
    let problem = match kind {
        Kind::Messages => Problem::new(
            format!("{cause} as a stream of messages"),
            "Give --emit-messages a file of its own.",
        ),
        _ => Problem::new(
            cause,
            "Move or delete it, or give Rulebook a folder of its own. Then run again.",
        ),
    };
    // Only a file has a line to point at.
    let line = if thing == "file" { 1 } else { 0 };
    problem.at(path.display(), line).into()
}

/// Deletes a file if it is ours, and says whether it did.
///
/// The folders under `root` that this leaves empty go too.
pub fn remove(root: &Path, path: &Path, kind: Kind) -> Result<bool> {
    let is_file = fs::symlink_metadata(path).is_ok_and(|found| found.is_file());
    if !is_file || !is_ours(path, kind)? {
        return Ok(false);
    }
    if kind == Kind::Attachment && !is_named_by_content(path)? {
        return Ok(false);
    }
    fs::remove_file(path).at_path(path, "delete")?;

    for folder in path.ancestors().skip(1) {
        // Removing a folder fails if it is not empty, or is a link.
        if folder == root || fs::remove_dir(folder).is_err() {
            break;
        }
    }
    Ok(true)
}

fn is_named_by_content(path: &Path) -> Result<bool> {
    let stem = path.file_stem().unwrap_or_default();
    let bytes = fs::read(path).at_path(path, "read")?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if naming::is_record_name(&name) {
        return Ok(super::packed::unpack(&name, &bytes).is_some());
    }
    if *stem == *text::content_hash(&bytes) {
        return Ok(true);
    }
    // A checkout may have changed the line ends of an SVG.
    Ok(*stem == *text::content_hash(&text::without_carriage_returns(bytes)))
}
