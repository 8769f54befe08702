//! `[scrub]`: replaces what differs from run to run by placeholders, numbered within a scenario.

mod advice;
mod json;
mod kinds;
mod placeholders;

use std::borrow::Cow;

pub use advice::advice;
use regex::Regex;
use serde::Deserialize;
use serde_json_path::JsonPath;

use self::{kinds::Kind, placeholders::Placeholders};
use crate::{
    model::{Board, Figure, Frame, Layout, Outcome, Scenario},
    text::content_hash,
};

/// A placeholder reads `‹uuid 1›`. No page has to escape these signs.
pub const PLACEHOLDER_START: char = '‹';

/// The default scrubs nothing.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Keys")]
pub struct Scrub {
    keys: Keys,
    /// The user's own patterns come first, since one may hold a value of a named kind.
    finders: Vec<Finder>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Keys {
    kinds: Vec<Kind>,
    patterns: Vec<Pattern>,
    json: Vec<json::Path>,
    /// The placeholders that get no number, as their values may be equal by chance.
    unnumbered: Vec<String>,
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
struct Pattern(Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match Regex::new(&text) {
            Ok(regex) if regex.is_match("") => {
                Err(format!("the pattern {text} matches empty text"))
            }
            Ok(regex) => Ok(Self(regex)),
            Err(error) => {
                let error = error.to_string();
                let reason = error
                    .lines()
                    .last()
                    .unwrap_or_default()
                    .trim_start_matches("error: ");
                Err(format!("{text} is no regular expression: {reason}"))
            }
        }
    }
}

#[derive(Clone)]
struct Finder {
    /// `None` for a pattern of the user's.
    kind: Option<Kind>,
    regex: Regex,
}

impl Finder {
    fn of(kind: Kind) -> Self {
        Self {
            kind: Some(kind),
            regex: Regex::new(kind.pattern()).expect("it is valid"),
        }
    }

    /// Where each value stands: the group named `value`, or else the whole match.
    fn find(&self, text: &str) -> Vec<std::ops::Range<usize>> {
        if !self.regex.capture_names().any(|name| name == Some("value")) {
            return self
                .regex
                .find_iter(text)
                .map(|found| found.range())
                .collect();
        }
        self.regex
            .captures_iter(text)
            .filter_map(|groups| Some(groups.name("value")?.range()))
            .collect()
    }
}

impl From<Keys> for Scrub {
    fn from(mut keys: Keys) -> Self {
        keys.kinds.sort();
        keys.kinds.dedup();
        let own = keys.patterns.iter().map(|pattern| Finder {
            kind: None,
            regex: pattern.0.clone(),
        });
        Self {
            finders: own
                .chain(keys.kinds.iter().copied().map(Finder::of))
                .collect(),
            keys,
        }
    }
}

impl Scrub {
    /// Scrubs what the approved page will hold. What is only shown stays as it is, and takes no number.
    pub fn apply(&self, scenario: &Scenario, outcome: &mut Outcome) {
        let mut placeholders = Placeholders::new(self, scenario);
        let is_on = !self.finders.is_empty() || !self.keys.json.is_empty();
        let opening = outcome.hooks.partition_point(|hook| hook.position == 0);
        let (before, after) = outcome.hooks.split_at_mut(opening);
        let [before, after] =
            [before, after].map(|hooks| hooks.iter_mut().map(|hook| &mut hook.result));
        for frame in before
            .chain(&mut outcome.steps)
            .chain(after)
            .flat_map(|result| &mut result.frames)
        {
            if is_on && !frame.is_shown_only {
                self.frame(frame, &mut placeholders);
            }
            if let Some(Figure::Download(download)) = &mut frame.figure {
                download.text = None;
            }
        }
    }

    fn frame(&self, frame: &mut Frame, placeholders: &mut Placeholders) {
        let label = frame.mark.as_mut().map(|mark| &mut mark.label);
        for text in [&mut frame.group, &mut frame.caption]
            .into_iter()
            .chain(label)
        {
            placeholders.put_in(text);
        }
        match &mut frame.figure {
            Some(Figure::Table { rows }) => {
                for cell in rows.iter_mut().flatten() {
                    placeholders.put_in(cell);
                }
            }
            Some(Figure::Link(url)) => _ = placeholders.put_in(url),
            Some(Figure::Board(board)) => scrub_board(board, placeholders),
            Some(Figure::Transcript { text }) => _ = self.text(text, placeholders),
            Some(Figure::Json { text }) => {
                let by_path = json::scrub(text, self.paths(), placeholders);
                if (placeholders.put_in(text) || by_path) && !json::mend(text) {
                    frame.figure = Some(Figure::Transcript {
                        text: std::mem::take(text),
                    });
                }
            }
            Some(Figure::Download(download)) => {
                if let Some(text) = &mut download.text
                    && self.text(text, placeholders)
                {
                    download.content = Some((text.len(), content_hash(text.as_bytes())));
                }
            }
            Some(Figure::Image { .. } | Figure::StoredImage(_)) | None => {}
        }
    }

    /// Returns whether it changed. Some runners attach JSON as plain text, so the paths apply here too.
    fn text(&self, text: &mut String, placeholders: &mut Placeholders) -> bool {
        json::scrub(text, self.paths(), placeholders) | placeholders.put_in(text)
    }

    fn paths(&self) -> impl Iterator<Item = &JsonPath> + Clone {
        self.keys.json.iter().map(|path| &path.parsed)
    }
}

fn scrub_board(board: &mut Board, placeholders: &mut Placeholders) {
    let is_volatile = |text: &String| matches!(placeholders.replaced(text), Cow::Owned(_));
    if board
        .layout
        .cells()
        .iter()
        .flat_map(|cell| cell.labels.iter().chain([&cell.name]))
        .any(is_volatile)
    {
        let mut cells = board.layout.cells().to_vec();
        for text in cells
            .iter_mut()
            .flat_map(|cell| cell.labels.iter_mut().chain([&mut cell.name]))
        {
            placeholders.put_in(text);
        }
        board.layout = Layout::new(cells);
    }
    for token in &mut board.tokens {
        if let Cow::Owned(name) = placeholders.replaced(&token.name) {
            token.name = name.into();
        }
    }
}
