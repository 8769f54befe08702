//! Cuts a feature's page into its rules and scenarios, without reading them further.

use std::borrow::Cow;

use super::{Format, icon};
use crate::model::{Status, story_id};

/// Text is borrowed from the page, and so is still escaped.
pub struct Page<'a> {
    pub title: &'a str,
    /// Everything before the first rule or scenario.
    pub head: &'a str,
    pub sections: Vec<Section<'a>>,
}

/// A rule's heading and prose, or a whole scenario.
#[derive(Clone, Copy)]
pub struct Section<'a> {
    pub title: &'a str,
    /// The title of the rule that holds this scenario, or empty.
    pub rule: &'a str,
    /// `None` for a rule.
    pub status: Option<Status>,
    pub tags: &'a str,
    /// Where on its page it starts.
    pub start: usize,
    /// From the heading on.
    pub text: &'a str,
    /// What follows the heading and the result line.
    pub body: &'a str,
}

/// Why a page cannot be read, and on which line.
#[derive(Debug)]
pub struct Damage {
    pub line: usize,
    pub cause: &'static str,
}

/// What would keep a page or an index from being read.
pub fn damage(text: &str) -> Option<Damage> {
    let conflict = ["<<<<<<<", ">>>>>>>"]
        .into_iter()
        .find_map(|marker| line_starts(text, marker).next());
    if let Some(offset) = conflict {
        return Some(Damage {
            line: text[..offset].matches('\n').count() + 1,
            cause: "it holds merge-conflict markers",
        });
    }
    if Format::of(text).is_none() {
        return Some(Damage {
            line: 1,
            cause: "it does not start with Rulebook's marker",
        });
    }
    title(text).is_none().then_some(Damage {
        line: 3,
        cause: "it has no title",
    })
}

pub fn title(text: &str) -> Option<&str> {
    line_starts(text, "# ")
        .next()
        .map(|offset| first_line(&text[offset + 2..]).0)
}

/// A title without the " (2)" that tells it from another of the same name.
pub fn unnumbered(title: &str) -> &str {
    let numbered = title
        .strip_suffix(')')
        .and_then(|title| title.rsplit_once(" ("));
    numbered
        .filter(|(_, number)| number.parse::<usize>().is_ok())
        .map_or(title, |(name, _)| name)
}

fn line_starts<'a>(text: &'a str, start: &'a str) -> impl Iterator<Item = usize> {
    memchr::memmem::find_iter(text.as_bytes(), start)
        .filter(|&offset| offset == 0 || text.as_bytes()[offset - 1] == b'\n')
}

fn first_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

impl<'a> Page<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Damage> {
        if let Some(damage) = damage(text) {
            return Err(damage);
        }
        let sections = Section::all_in(text);
        let end_of_head = sections.first().map_or(text.len(), |first| first.start);
        Ok(Self {
            title: title(text).unwrap_or_default(),
            head: text[..end_of_head].trim_end(),
            sections,
        })
    }

    pub fn scenarios(&self) -> impl Iterator<Item = &Section<'a>> + Clone {
        self.sections
            .iter()
            .filter(|section| section.status.is_some())
    }

    /// The page's text, with what `text_for` gives in the place of each section.
    pub fn with_sections(
        &self,
        text_for: impl FnMut(&Section<'a>) -> Option<Cow<'a, str>>,
    ) -> String {
        let mut page = self.head.to_owned();
        for text in self.sections.iter().filter_map(text_for) {
            page.extend(["\n\n", &text]);
        }
        page + "\n"
    }
}

fn result_line(line: &str) -> Option<(Status, &str)> {
    let (result, tags) = line.split_once(" · ").unwrap_or((line, ""));
    let (sign, word) = result.split_once(' ')?;
    Status::ALL
        .into_iter()
        .find(|status| status.word() == word && icon(*status) == sign)
        .map(|status| (status, tags))
}

impl<'a> Section<'a> {
    pub fn all_in(text: &'a str) -> Vec<Self> {
        let mut sections: Vec<Self> = Vec::new();
        let mut rule = "";
        for start in line_starts(text, "##") {
            let (heading, after_heading) = first_line(&text[start..]);
            let (level, title) = heading.split_once(' ').unwrap_or((heading, ""));
            let (next_line, after_result) = first_line(after_heading.trim_start_matches('\n'));
            let (status, tags) = result_line(next_line).unzip();
            if level == "##" {
                rule = if status.is_some() { "" } else { title };
            } else if status.is_none() {
                // Any other heading names a group of frames.
                continue;
            }

            if let Some(previous) = sections.last_mut() {
                previous.cut_off(text.len() - start);
            }
            sections.push(Self {
                title,
                rule,
                status,
                tags: tags.unwrap_or_default(),
                start,
                text: &text[start..],
                body: if status.is_some() {
                    after_result
                } else {
                    after_heading
                },
            });
        }
        if let Some(last) = sections.last_mut() {
            last.cut_off(0);
        }
        sections
    }

    /// A section first runs to the end of the page. This takes off the bytes of those after it.
    fn cut_off(&mut self, length: usize) {
        self.text = self.text[..self.text.len() - length].trim_end();
        self.body = self.body[..self.body.len().saturating_sub(length)].trim_end();
    }

    pub fn tag_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.tags
            .split_whitespace()
            .map(|tag| tag.trim_matches('`'))
            .filter(|tag| !tag.is_empty())
    }

    /// Its text with another result.
    pub fn with_status(&self, status: Status) -> String {
        let line = |status: Status| format!("\n{} {}", icon(status), status.word());
        self.text
            .replacen(&self.status.map(line).unwrap_or_default(), &line(status), 1)
    }

    pub fn stories(&self) -> Vec<String> {
        self.tag_names()
            .filter_map(story_id)
            .map(str::to_owned)
            .collect()
    }
}
