//! Scrubs the frames of one scenario.

use std::{cell::OnceCell, cmp::Reverse, ops::Range};

use foldhash::HashSet;

use super::{
    Scrub, first_edition,
    given::Given,
    json_paths::{self, Selected},
    key_order,
    kinds::{self, Kind},
    placeholders::{self, Placeholders, replace_ranges},
    unset,
};
use crate::{
    model::{Board, Figure, Frame, Layout, Scenario},
    text::content_hash,
};

/// Which rules to scrub by.
#[derive(Clone, Copy, PartialEq)]
pub enum Edition {
    /// The rules under which pages were approved before page format 3.
    First,
    Current,
}

pub struct Scrubber<'a> {
    settings: &'a Scrub,
    scenario: &'a Scenario,
    edition: Edition,
    placeholders: Placeholders<'a>,
    /// Most scenarios show no volatile value, so the steps are read only once one is found.
    given: OnceCell<Given>,
    given_verbatim: OnceCell<HashSet<&'a str>>,
}

/// Something that was found in a text.
struct Found {
    range: Range<usize>,
    finder: Finder,
}

/// Of two finds that start together, the one that comes first here is taken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Finder {
    /// An emitted run is scrubbed again when it is read, and its placeholders must stay the same.
    Placeholder,
    /// A pattern of the user's, whose match may hold a value of a named kind.
    Pattern,
    Kind(Kind),
}

impl<'a> Scrubber<'a> {
    pub fn new(settings: &'a Scrub, scenario: &'a Scenario, edition: Edition) -> Self {
        Self {
            settings,
            scenario,
            edition,
            placeholders: Placeholders::new(&settings.unnumbered),
            given: OnceCell::new(),
            given_verbatim: OnceCell::new(),
        }
    }

    pub fn scrub_frame(&mut self, frame: &mut Frame) {
        if frame.is_shown_only {
            return;
        }
        self.scrub_text(&mut frame.group);
        self.scrub_text(&mut frame.caption);
        if let Some(mark) = &mut frame.mark {
            self.scrub_text(&mut mark.label);
        }

        match &mut frame.figure {
            Some(Figure::Table { rows }) => {
                for cell in rows.iter_mut().flatten() {
                    self.scrub_text(cell);
                }
            }
            Some(Figure::Link(url)) => _ = self.scrub_text(url),
            Some(Figure::Board(board)) => self.scrub_board(board),
            Some(Figure::Transcript { text }) => _ = self.scrub_document(text),
            Some(Figure::Json { text }) => {
                if self.scrub_document(text) && !json_paths::quote_placeholders(text) {
                    let text = std::mem::take(text);
                    frame.figure = Some(Figure::Transcript { text });
                }
            }
            Some(Figure::Download(download)) => {
                if let Some(text) = &mut download.text
                    && self.scrub_document(text)
                {
                    download.content = Some((text.len(), content_hash(text.as_bytes())));
                }
            }
            Some(Figure::Image { .. } | Figure::StoredImage(_) | Figure::Record { .. }) | None => {}
        }
    }

    fn scrub_board(&mut self, board: &mut Board) {
        if !self.searches_text() {
            return;
        }
        let mut cells = board.layout.cells().to_vec();
        let mut has_changed = false;
        for cell in &mut cells {
            for label in &mut cell.labels {
                has_changed |= self.scrub_text(label);
            }
            has_changed |= self.scrub_text(&mut cell.name);
        }
        // Boards share their layout, which lets a page draw it once.
        if has_changed {
            board.layout = Layout::new(cells);
        }

        for token in &mut board.tokens {
            if let Some(name) = self.scrubbed(&token.name) {
                token.name = name.into();
            }
        }
    }

    /// Scrubs a text that may be JSON, as some runners attach JSON as plain text. Returns whether it changed.
    fn scrub_document(&mut self, text: &mut String) -> bool {
        if !key_order::may_be_json(text) {
            return self.scrub_text(text);
        }
        let original = text.clone();
        let earlier_counts = self.placeholders.counts();

        // The keys are sorted last, since a pattern of the user's is written for the text as it comes.
        self.scrub_paths(text);
        self.scrub_text(text);
        if self.edition == Edition::Current
            && let Some(sorted) = key_order::with_sorted_keys(text)
        {
            *text = self.placeholders.renumber(&sorted, earlier_counts);
        }
        *text != original
    }

    fn scrub_paths(&mut self, json: &mut String) {
        // These come in the order of their keys, so equal values get one name however they are ordered.
        let mut selected = json_paths::select(json, &self.settings.json);
        if self.edition == Edition::First {
            selected.sort_by_key(|value| value.range.start);
        }

        let mut replacements = Vec::new();
        for Selected { range, name } in selected {
            let value = json[range.clone()].trim_matches('"');
            if let Some(placeholder) = self.placeholder_for_field(&name, value) {
                replacements.push((range, format!("\"{placeholder}\"")));
            }
        }
        replacements.sort_by_key(|(range, _)| range.start);
        *json = replace_ranges(json, replacements);
    }

    fn placeholder_for_field(&mut self, name: &str, value: &str) -> Option<String> {
        if self.edition == Edition::Current {
            // A value that may equal another by chance, such as a duration, may also be 0 by chance.
            let is_unset_number = unset::is_number(value) && !self.placeholders.is_unnumbered(name);
            if is_unset_number || unset::is_value(value) || self.given().has_value(value) {
                return None;
            }
        }

        // A uuid is called that wherever it stands, whichever setting finds it first.
        let scrubbed = self.scrubbed(value).unwrap_or_else(|| value.to_owned());
        let is_one_placeholder = placeholders::starting(&scrubbed)
            .is_some_and(|found| found.range.end == scrubbed.len());
        if is_one_placeholder {
            return Some(scrubbed);
        }

        let is_container = value.starts_with(['{', '[']) && self.edition == Edition::Current;
        if is_container && let Some(sorted) = key_order::with_sorted_keys(value) {
            return Some(self.placeholders.of(name, &sorted));
        }
        Some(self.placeholders.of(name, value))
    }

    /// Returns whether the text changed.
    fn scrub_text(&mut self, text: &mut String) -> bool {
        let Some(scrubbed) = self.scrubbed(text) else {
            return false;
        };
        *text = scrubbed;
        true
    }

    /// Gives `None` if the text has nothing to scrub.
    fn scrubbed(&mut self, text: &str) -> Option<String> {
        let mut replacements = Vec::new();
        let mut taken_up_to = 0;
        for Found { range, finder } in self.find(text) {
            if range.start < taken_up_to {
                continue;
            }
            taken_up_to = range.end;
            if let Some(placeholder) = self.placeholder_for(finder, &text[range.clone()]) {
                replacements.push((range, placeholder));
            }
        }
        if replacements.is_empty() {
            return None;
        }
        Some(replace_ranges(text, replacements))
    }

    fn searches_text(&self) -> bool {
        !self.settings.kinds.is_empty() || !self.settings.patterns.is_empty()
    }

    /// Everything that the settings find in a text, in order. The finds may overlap.
    fn find(&self, text: &str) -> Vec<Found> {
        let mut all = Vec::new();
        let mut add = |finder: Finder, ranges: Vec<Range<usize>>| {
            let ranges = ranges.into_iter().filter(|range| !range.is_empty());
            all.extend(ranges.map(|range| Found { range, finder }));
        };
        for pattern in &self.settings.patterns {
            add(Finder::Pattern, kinds::matches_of(&pattern.0, text));
        }
        for &kind in &self.settings.kinds {
            let ranges = match self.edition {
                Edition::First => first_edition::find(kind, text),
                Edition::Current => kind.find(text),
            };
            add(Finder::Kind(kind), ranges);
        }
        if all.is_empty() {
            return all;
        }

        all.extend(placeholders::find(text).map(|placeholder| Found {
            range: placeholder.range,
            finder: Finder::Placeholder,
        }));
        all.sort_by_key(Found::precedence);
        all
    }

    /// Gives `None` for a value that stays as it is.
    fn placeholder_for(&mut self, finder: Finder, value: &str) -> Option<String> {
        let placeholder = match finder {
            Finder::Placeholder => return None,
            Finder::Pattern if self.keeps_match(value) => return None,
            Finder::Pattern => self.placeholders.of("value", value),
            Finder::Kind(kind) if self.is_given(kind, value) => return None,
            // The case of a UUID's letters means nothing.
            Finder::Kind(Kind::Uuid) => self.placeholders.of("uuid", &value.to_ascii_lowercase()),
            Finder::Kind(kind) => self.placeholders.of(kind.name(), value),
        };
        Some(placeholder)
    }

    /// A match with no digit in it is no id or time, so it is scrubbed even if a step has the same word.
    fn keeps_match(&self, value: &str) -> bool {
        let has_digit = value.contains(|character: char| character.is_ascii_digit());
        self.edition == Edition::Current
            && has_digit
            && (unset::is_value(value) || self.given().has_value(value))
    }

    fn is_given(&self, kind: Kind, value: &str) -> bool {
        if self.edition == Edition::Current {
            return self.given().has(kind, value);
        }
        let given = self
            .given_verbatim
            .get_or_init(|| first_edition::given_values(self.scenario));
        kind != Kind::Port && given.contains(value)
    }

    fn given(&self) -> &Given {
        self.given.get_or_init(|| Given::of(self.scenario))
    }
}

impl Found {
    /// A written time is taken before a timestamp that it starts with, as in "2026-03-01 08:46 PM".
    fn precedence(&self) -> impl Ord + use<> {
        match self.finder {
            Finder::Kind(Kind::Timestamp | Kind::WrittenTime) => {
                let rank = Finder::Kind(Kind::Timestamp);
                (self.range.start, rank, Reverse(self.range.end), self.finder)
            }
            _ => (self.range.start, self.finder, Reverse(0), self.finder),
        }
    }
}
