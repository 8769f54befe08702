//! Reads a feature's page back into its scenarios, steps and frames.

use crate::{
    book::{Status, story_id},
    render::markdown::{self, FRAME, STEP_STATUS, escape::unescaped},
};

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
    /// From the heading on.
    pub text: &'a str,
    /// What follows the heading and the result line.
    pub body: &'a str,
}

/// A scenario's body, taken apart.
#[derive(Default)]
pub struct Telling<'a> {
    pub prose: Vec<&'a str>,
    pub items: Vec<Item<'a>>,
    pub strips: Vec<Strip<'a>>,
}

/// A step or a hook.
#[derive(Default)]
pub struct Item<'a> {
    /// `None` for a hook.
    pub keyword: Option<&'a str>,
    pub text: &'a str,
    /// The lines of its table and doc string.
    pub argument: Vec<&'a str>,
    /// Empty if it passed.
    pub status: &'a str,
    pub message: &'a str,
}

pub struct Strip<'a> {
    pub group: &'a str,
    /// How many items come before it.
    pub position: usize,
    /// The text of each frame.
    pub frames: Vec<&'a str>,
}

/// Why a page cannot be read, and on which line.
#[derive(Debug)]
pub struct Damage {
    pub line: usize,
    pub cause: &'static str,
}

/// What would keep a page or an index from being read.
pub fn damage(text: &str) -> Option<Damage> {
    let conflict = ["<<<<<<<", ">>>>>>>"].into_iter().find_map(|marker| line_starts(text, marker).next());
    if let Some(offset) = conflict {
        return Some(Damage {
            line: text[..offset].matches('\n').count() + 1,
            cause: "it holds merge-conflict markers",
        });
    }
    if markdown::version_of(text).is_none() {
        return Some(Damage { line: 1, cause: "it does not start with Rulebook's marker" });
    }
    title(text).is_none().then_some(Damage { line: 3, cause: "it has no title" })
}

pub fn title(text: &str) -> Option<&str> {
    line_starts(text, "# ").next().map(|offset| first_line(&text[offset + 2..]).0)
}

/// A title without the " (2)" that tells it from another of the same name.
pub fn unnumbered(title: &str) -> &str {
    let numbered = title.strip_suffix(')').and_then(|title| title.rsplit_once(" ("));
    numbered.filter(|(_, number)| number.parse::<usize>().is_ok()).map_or(title, |(name, _)| name)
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
        damage(text).map_or(Ok(()), Err)?;
        let mut starts = Vec::new();
        let mut rule = "";
        for offset in line_starts(text, "##") {
            let (heading, rest) = first_line(&text[offset..]);
            let (level, title) = heading.split_once(' ').unwrap_or((heading, ""));
            let (next, after) = first_line(rest.trim_start_matches('\n'));
            let (status, tags) = result_line(next).unzip();
            if level == "##" {
                rule = if status.is_some() { "" } else { title };
            }
            // Any other heading names a group of frames.
            if status.is_some() || level == "##" {
                let body = text.len() - if status.is_some() { after.len() } else { rest.len() };
                starts.push((
                    offset,
                    body,
                    Section { title, rule, status, tags: tags.unwrap_or_default(), text: "", body: "" },
                ));
            }
        }
        let ends: Vec<usize> = starts.iter().map(|start| start.0).chain([text.len()]).collect();
        let sections = starts.into_iter().zip(&ends[1..]).map(|((start, body, section), &end)| Section {
            text: text[start..end].trim_end(),
            body: text[body.min(end)..end].trim_end(),
            ..section
        });
        Ok(Self {
            title: title(text).unwrap_or_default(),
            head: text[..ends[0]].trim_end(),
            sections: sections.collect(),
        })
    }

    pub fn scenarios(&self) -> impl Iterator<Item = &Section<'a>> {
        self.sections.iter().filter(|section| section.status.is_some())
    }

    /// The lines that belong to no scenario, apart from the marker and the title.
    pub fn wording(&self) -> Vec<&'a str> {
        let rules = self.sections.iter().filter(|section| section.status.is_none()).flat_map(|rule| rule.text.lines());
        self.head
            .lines()
            .skip(1)
            .filter(|line| !line.starts_with("# "))
            .chain(rules)
            .filter(|line| !line.is_empty())
            .collect()
    }
}

fn result_line(line: &str) -> Option<(Status, &str)> {
    let (result, tags) = line.split_once(" · ").unwrap_or((line, ""));
    let (icon, word) = result.split_once(' ')?;
    Status::ALL
        .into_iter()
        .find(|status| status.word() == word && markdown::icon(*status) == icon)
        .map(|status| (status, tags))
}

impl<'a> Section<'a> {
    pub fn tag_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.tags.split_whitespace().map(|tag| tag.trim_matches('`')).filter(|tag| !tag.is_empty())
    }

    pub fn stories(&self) -> Vec<String> {
        self.tag_names().filter_map(story_id).map(str::to_owned).collect()
    }

    pub fn telling(&self) -> Telling<'a> {
        let mut telling = Telling::default();
        let (mut group, mut strip_is_open) = ("", false);
        for block in blocks(self.body) {
            if let Some(item) = block.strip_prefix("- ") {
                telling.items.push(Item::parse(item));
                (group, strip_is_open) = ("", false);
            } else if block.starts_with(FRAME) {
                if !std::mem::replace(&mut strip_is_open, true) {
                    telling.strips.push(Strip { group, position: telling.items.len(), frames: Vec::new() });
                }
                telling.strips.last_mut().into_iter().for_each(|strip| strip.frames.push(block));
            } else if block.starts_with(['#', '-']) {
                (group, strip_is_open) = (first_line(block).0.trim_start_matches(['#', '-']).trim(), false);
            } else {
                telling.prose.push(block);
            }
        }
        telling
    }
}

/// Splits a body before each line that starts something: code is indented, and a figure's lines go with their frame.
fn blocks(body: &str) -> impl Iterator<Item = &str> {
    let continues = |line: &str| {
        line.starts_with(['|', '\n', ' '])
            || ["![", markdown::PATH, markdown::LINK].iter().any(|start| line.starts_with(start))
    };
    let mut rest = body.trim_start_matches('\n');
    std::iter::from_fn(move || {
        let mut line_starts = memchr::memchr_iter(b'\n', rest.as_bytes()).map(|newline| newline + 1);
        let (block, after) = rest.split_at(line_starts.find(|&start| !continues(&rest[start..])).unwrap_or(rest.len()));
        rest = after;
        (!block.is_empty()).then(|| block.trim_end())
    })
}

impl<'a> Item<'a> {
    fn parse(block: &'a str) -> Self {
        let (line, rest) = first_line(block);
        let (line, status) =
            line.rsplit_once(STEP_STATUS).map_or((line, ""), |(line, status)| (line, status.trim_end_matches('*')));
        let step = line
            .strip_prefix("**")
            .and_then(|step| step.split_once("** ").or(step.strip_suffix("**").map(|keyword| (keyword, ""))));
        let mut argument: Vec<&str> = rest.trim_start_matches('\n').lines().collect();
        let message = argument
            .pop_if(|last| last.starts_with("  > "))
            .map_or("", |line| line.trim_start_matches([' ', '>', '❌']));
        argument.pop_if(|last| last.is_empty());
        Self {
            keyword: step.map(|step| step.0),
            text: step.map_or(line.trim_matches('*'), |step| step.1),
            argument,
            status,
            message,
        }
    }

    pub fn sentence(&self) -> String {
        unescaped(format!("{} {}", self.keyword.unwrap_or_default(), self.text).trim())
    }
}

impl<'a> Telling<'a> {
    pub fn steps(&self) -> impl Iterator<Item = &Item<'a>> {
        self.items.iter().filter(|item| item.keyword.is_some())
    }

    /// What the scenario asks. Keywords are wording: And for When changes nothing.
    pub fn script(&self) -> Vec<&'a str> {
        self.steps().flat_map(|step| [step.text].into_iter().chain(step.argument.iter().copied())).collect()
    }
}
