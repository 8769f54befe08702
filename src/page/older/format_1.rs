//! What format 1 would have recorded of a page.

use std::{borrow::Cow, collections::VecDeque};

use foldhash::{HashMap, HashSet};

use super::with_approved_scenarios;
use crate::{
    decode,
    model::{
        Figure, Frame, OldAndNew, json,
        naming::{self, IMAGES},
    },
    page::{
        Format, Reader, Recorded, Section,
        escape::{EDGE, TAB, unescaped},
        figure::{FRAME, code, file::DOWNLOAD},
        format::is_index_text,
        index, shield,
    },
    scrub,
    spec::line,
    text::{self, is_escaped},
};

/// The caption that format 1 has for a table with numbers in it, which was not read then.
const UNREAD_FRAME: &str = "(application/vnd.rulebook.frame+json) cannot be shown.";

/// Whether the index of a run that lacks some results is left ungated, given its approved copy.
///
/// Format 1 wrote no index for such a run, or kept one that differs.
pub fn is_index_optional(approved_index: Option<&str>) -> bool {
    approved_index.is_none_or(|index| Format::of(index) == Some(Format::One))
}

/// Gives an approved page as it would read at its feature's present path, with its images in reach.
///
/// Gives `None` unless the page is in a format that had the feature at the old path.
pub fn moved_page(approved: &str, paths: OldAndNew<&str>) -> Option<String> {
    if Format::of(approved) != Some(Format::One) {
        return None;
    }
    let image_links = paths.map(|path| format!("]({}/", naming::relative(path, IMAGES)));
    Some(approved.replace(&image_links.old, &image_links.new))
}

/// Takes from a page all that format 1 did not record.
///
/// Format 1 tidied the data of a live run but not that of an imported one, so `approved` settles which it was.
pub fn without_format_2(page: &str, approved: &str) -> String {
    let is_index = is_index_text(page);
    let mut older = String::new();
    let mut tidier = Tidier {
        approved,
        approved_lines: None,
        in_frames: false,
        has_tidied_data: false,
    };
    let mut fence = None;
    let page = with_json_as_text(page, approved);
    for line in page.lines() {
        let line: Cow<str> = match fence {
            Some(opening) if line == opening => {
                fence = None;
                line.into()
            }
            Some(_) => code::split_end(line).0.trim_end().into(),
            None if line.starts_with(code::START) && (!is_index || line.ends_with("`text")) => {
                fence = Some(&line[..line.rfind('`').unwrap_or(0) + 1]);
                line.into()
            }
            None if line.starts_with(DOWNLOAD) && !is_index => {
                older.pop();
                continue;
            }
            None if line.starts_with('>') => line.into(),
            None if is_index => with_shared_anchor(without_spaces(&tidier.unshielded(line)))
                .into_owned()
                .into(),
            None if line.starts_with(['`', '✅', '⏳', '⏩', '❌', '⚪', '🔗']) => {
                line.into()
            }
            None => without_spaces(&tidier.unshielded(line)).into_owned().into(),
        };
        older.extend([&tidier.as_approved(line), "\n"]);
    }
    if approved.contains(UNREAD_FRAME) {
        with_approved_scenarios(&older, approved, is_same_but_for_unread)
    } else {
        older
    }
}

/// Format 1 has attached JSON as it came. That is taken from the approved page, if it is laid out the same.
fn with_json_as_text<'a>(page: &'a str, approved: &str) -> Cow<'a, str> {
    if !page.contains("```json\n") {
        return page.into();
    }
    let mut spellings = HashMap::<String, VecDeque<&str>>::default();
    for (block, json) in code::of_frames(approved)
        .filter_map(|block| Some((&approved[block.clone()], as_json(&approved[block])?)))
    {
        spellings.entry(json).or_default().push_back(block);
    }
    let mut older = String::new();
    let mut copied = 0;
    for block in code::of_frames(page) {
        if let Some(known) = spellings
            .get_mut(&page[block.clone()])
            .filter(|known| !known.is_empty())
        {
            // The last one stays, for a page that now shows it more often.
            let spelling = if known.len() > 1 {
                known.pop_front()
            } else {
                known.front().copied()
            };
            older.extend([&page[copied..block.start], spelling.unwrap_or_default()]);
            copied = block.end;
        }
    }
    (older + &page[copied..]).into()
}

/// The block that the current format has for a block of text that is JSON.
fn as_json(block: &str) -> Option<String> {
    let ("text", text) = code::read(block)? else {
        return None;
    };
    let laid_out = json::laid_out(&text)?;
    let sorted = scrub::with_sorted_keys(&laid_out).unwrap_or(laid_out);
    let mut written = String::new();
    code::write(&mut written, "json", &sorted);
    Some(written.trim_matches('\n').to_owned())
}

/// Format 1 has a space for a tab, and nothing for the white space at the edge of a text.
fn without_spaces(line: &str) -> Cow<'_, str> {
    if !line.contains("&#") {
        return line.into();
    }
    let mut plain = String::new();
    let mut copied = 0;
    for (start, _) in line
        .match_indices("&#")
        .filter(|(start, _)| !is_escaped(line, *start))
    {
        let reference = line[start..]
            .split_inclusive(';')
            .next()
            .unwrap_or_default();
        if start >= copied && (reference == TAB || reference.starts_with(EDGE)) {
            plain.extend([
                &line[copied..start],
                if reference == TAB { " " } else { "" },
            ]);
            copied = start + reference.len();
        }
    }
    (plain + &line[copied..]).into()
}

/// In format 1, stories such as 1.1 and 11 link to one anchor.
fn with_shared_anchor(line: Cow<'_, str>) -> Cow<'_, str> {
    let parts = index::story_of(&line).zip(line.split_once("](#story-"));
    match parts.and_then(|(id, (before, after))| Some((id, before, after.split_once(')')?.1))) {
        Some((id, before, rest)) => {
            format!("{before}](#story-{}){rest}", text::slug(&unescaped(id))).into()
        }
        None => line,
    }
}

struct Tidier<'a> {
    approved: &'a str,
    approved_lines: Option<HashSet<&'a str>>,
    in_frames: bool,
    /// Whether this scenario's steps were given tidied data, which its frames may then repeat.
    has_tidied_data: bool,
}

impl Tidier<'_> {
    /// A line that the author wrote, with code spans of their own, is approved as it stands.
    fn unshielded<'l>(&mut self, line: &'l str) -> Cow<'l, str> {
        match shield::removed(line) {
            Cow::Owned(plain)
                if !self
                    .approved_lines
                    .get_or_insert_with(|| self.approved.lines().collect())
                    .contains(line) =>
            {
                plain.into()
            }
            _ => line.into(),
        }
    }

    fn as_approved<'l>(&mut self, line: Cow<'l, str>) -> Cow<'l, str> {
        self.in_frames =
            line.starts_with(FRAME) || (self.in_frames && !line.starts_with(['-', '#']));
        self.has_tidied_data &= !line.starts_with("✅ ");
        if (self.in_frames && !self.has_tidied_data)
            || (line.is_ascii() && !line.trim_start().contains("  "))
        {
            return line;
        }
        let approved = self
            .approved_lines
            .get_or_insert_with(|| self.approved.lines().collect());
        if approved.contains(&*line) {
            return line;
        }
        let tidied = decode::tidied(&line).trim_end().to_owned();
        let candidates = if line.starts_with("- ") || self.has_tidied_data {
            // Format 1 evens the spaces and straightens the quotes only of a step's own text.
            let spaced = line::evenly_spaced(&tidied).into_owned();
            vec![
                text::straight_quotes(&tidied),
                tidied,
                text::straight_quotes(&spaced),
                spaced,
            ]
        } else {
            vec![tidied]
        };
        let found = candidates
            .into_iter()
            .find(|candidate| approved.contains(candidate.as_str()));
        self.has_tidied_data |= found.is_some();
        found.map_or(line, Cow::from)
    }
}

/// Whether a scenario differs only by tables that could not be read when it was approved.
fn is_same_but_for_unread(OldAndNew { old, new }: OldAndNew<&Section>) -> bool {
    if !old.text.contains(UNREAD_FRAME) {
        return false;
    }
    let frames = |section: &Section| -> Vec<Frame> {
        let Recorded { scenario, outcome } = section.read(&mut Reader::default());
        outcome
            .in_order(&scenario)
            .into_iter()
            .flat_map(|(_, result)| result.frames.clone())
            .collect()
    };
    let items = |section: &Section<'_>| -> Vec<String> {
        section
            .body
            .lines()
            .filter(|line| line.starts_with('>') || line.starts_with("- "))
            .map(str::to_owned)
            .collect()
    };
    let was = frames(old);
    let now = frames(new);
    let fits = |(was, now): (&Frame, &Frame)| {
        was == now
            || (was.caption.ends_with(UNREAD_FRAME)
                && matches!(now.figure, Some(Figure::Table { .. })))
    };
    (old.status, old.tags, old.steps_key(), items(old))
        == (new.status, new.tags, new.steps_key(), items(new))
        && was.len() == now.len()
        && was.iter().zip(&now).all(fits)
}
