//! The first edition of the scrubbers, under which users have approved pages.
//!
//! It hid more than the current one: whatever looked like a zone after a time, values that a step gave in
//! another spelling, and values that mean "never set". What it found must never change.

use std::{ops::Range, sync::LazyLock};

use foldhash::{HashMap, HashSet};
use regex::Regex;

use super::{
    given::{Given, step_texts},
    kinds::{self, Kind},
    placeholders::{self, Placeholder},
    regex, unset,
};
use crate::model::{OldAndNew, Scenario};

const FRACTION: &str = r",(?:\d{3})+\ ";
const ISO_ZONE: &str =
    r"Z | \ UTC | \ ? (?:[+-]|%2[Bb]|\\u002[Bb]) \d\d (?::|%3[Aa])? \d\d | [+-]\d\d\b";
const HTTP_ZONE: &str = r"\ GMT(?:[+-]\d{4})? | \ UTC | \ [+-]\d{4}";

static TIMESTAMP: LazyLock<Regex> = LazyLock::new(|| {
    regex(&format!(
        r"(?x-u)
        \d{{4}}-\d\d-\d\d [T\ ] \d\d (?::|%3[Aa]) \d\d (?: (?::|%3[Aa]) \d\d (?:\.\d+|{FRACTION})? )?
            (?: {ISO_ZONE} )?
        | [MTWFS][a-z][a-z] (?: ,\ \d\d?\ [A-Z][a-z][a-z] | \ [A-Z][a-z][a-z]\ \d\d ) \ \d{{4}}\ \d\d:\d\d:\d\d
            (?: {HTTP_ZONE} )?"
    ))
});

/// What a timestamp took in, and may now leave behind. The lone space is the one after a fraction.
static TIMESTAMP_TAIL: LazyLock<Regex> = LazyLock::new(|| {
    regex(&format!(
        r"(?x-u) ^(?: (?:{FRACTION})? (?:{ISO_ZONE}|{HTTP_ZONE})? | \ )$"
    ))
});

/// Where the first edition found values of a kind.
pub(super) fn find(kind: Kind, text: &str) -> Vec<Range<usize>> {
    let regex = match kind {
        Kind::Uuid => &kinds::UUID,
        Kind::Timestamp => &TIMESTAMP,
        Kind::Epoch => &kinds::EPOCH,
        Kind::Jwt => &kinds::JWT,
        Kind::Hex => &kinds::HEX,
        Kind::Port => &kinds::PORT,
        Kind::WrittenTime => return kind.find(text),
    };
    kinds::matches_of(regex, text)
}

/// The values that the first edition kept: those that the steps give, in the very same spelling.
pub(super) fn given_values(scenario: &Scenario) -> HashSet<&str> {
    let mut values = HashSet::default();
    for text in step_texts(scenario) {
        for kind in Kind::ALL {
            // It had no such kind.
            if kind != Kind::WrittenTime {
                values.extend(find(kind, text).into_iter().map(|range| &text[range]));
            }
        }
    }
    values
}

/// Compares the texts of one scenario, as the first edition scrubbed them and as the current one does.
pub struct Comparer<'a> {
    given: Given,
    given_verbatim: HashSet<&'a str>,
    /// What stands in the new texts for each numbered placeholder of the old ones, and the reverse.
    new_by_old: HashMap<String, String>,
    old_by_new: HashMap<String, String>,
}

/// A placeholder of an old text, with what follows it.
struct Gap<'a> {
    placeholder: Placeholder<'a>,
    /// The text up to the next placeholder.
    after: &'a str,
    is_last: bool,
}

impl Gap<'_> {
    fn is_followed_by(&self, text: &str) -> bool {
        if self.is_last {
            return text == self.after;
        }
        // The quote before the next placeholder may be lost as well.
        text.starts_with(self.after.strip_suffix('"').unwrap_or(self.after))
    }
}

impl<'a> Comparer<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        Self {
            given: Given::of(scenario),
            given_verbatim: given_values(scenario),
            new_by_old: HashMap::default(),
            old_by_new: HashMap::default(),
        }
    }

    /// Whether the first edition would have made the old text of what the new one was made of.
    ///
    /// Values that were equal must still be equal, across all the texts that this is given.
    pub fn is_same(&mut self, texts: OldAndNew<&str>) -> bool {
        self.match_texts(texts).is_some()
    }

    fn match_texts(&mut self, OldAndNew { old, new }: OldAndNew<&str>) -> Option<()> {
        let mut placeholders = placeholders::find(old).peekable();
        let mut old_position = 0;
        let mut rest = new;
        while let Some(placeholder) = placeholders.next() {
            let range = placeholder.range.clone();
            let next_start = placeholders.peek().map(|next| next.range.start);
            let mut before = &old[old_position..range.start];
            let mut gap = Gap {
                placeholder,
                after: &old[range.end..next_start.unwrap_or(old.len())],
                is_last: next_start.is_none(),
            };
            old_position = range.end;

            // A number or a list in JSON got quotes with its placeholder, and has none when it is kept.
            let has_lost_quotes = !rest.starts_with(before);
            if has_lost_quotes {
                before = before.strip_suffix('"')?;
                gap.after = gap.after.strip_prefix('"')?;
                old_position += 1;
            }
            rest = rest.strip_prefix(before)?;

            let filling = self.filling(&gap, rest)?;
            let is_bare_word = matches!(filling, "null" | "true" | "false");
            if has_lost_quotes && (is_bare_word || placeholders::starting(filling).is_some()) {
                return None;
            }
            if gap.placeholder.number.is_some() && !self.pair(&old[range], filling) {
                return None;
            }
            rest = &rest[filling.len()..];
        }
        (rest == &old[old_position..]).then_some(())
    }

    /// The start of `new` that the first edition would have replaced by the gap's placeholder.
    fn filling<'t>(&self, gap: &Gap, new: &'t str) -> Option<&'t str> {
        const LONGEST_TAIL: usize = 24;
        const LONGEST_KEPT_VALUE: usize = 200;

        let longest = match placeholders::starting(new) {
            Some(placeholder) => placeholder.range.end + LONGEST_TAIL,
            None => LONGEST_KEPT_VALUE,
        };
        // The longest is tried first, as the first edition took all that it could.
        for end in (1..=longest).rev() {
            if let Some((filling, rest)) = new.split_at_checked(end)
                && gap.is_followed_by(rest)
                && self.was_scrubbed_as(&gap.placeholder, filling)
            {
                return Some(filling);
            }
        }
        None
    }

    fn was_scrubbed_as(&self, old: &Placeholder, filling: &str) -> bool {
        let old_kind = Kind::named(old.name);
        let Some(new) = placeholders::starting(filling) else {
            return self.is_now_kept(old_kind, filling);
        };
        // Equal values are named after the first of their keys, which is another once keys are sorted.
        let is_named_alike = old_kind == Kind::named(new.name);
        if !is_named_alike || old.number.is_some() != new.number.is_some() {
            return false;
        }
        let tail = &filling[new.range.end..];
        match old_kind {
            Some(Kind::Timestamp) => TIMESTAMP_TAIL.is_match(tail),
            Some(Kind::Jwt) => matches!(tail, "" | "."),
            _ => tail.is_empty(),
        }
    }

    /// Whether the first edition scrubbed a value that the current one keeps on purpose.
    fn is_now_kept(&self, old_kind: Option<Kind>, value: &str) -> bool {
        let is_kept_field =
            unset::is_number(value) || unset::is_value(value) || self.given.has_value(value);
        let Some(kind) = old_kind else {
            return is_kept_field && !value.contains('\n');
        };
        let was_found = find(kind, value).contains(&(0..value.len()));
        if !was_found {
            // A key such as "timestamp" gives its name to a placeholder too.
            return unset::is_number(value);
        }
        let is_given = |range: Range<usize>| self.given.has(kind, &value[range]);
        !self.given_verbatim.contains(value) && kind.find(value).into_iter().all(is_given)
    }

    /// Notes that `new` stands for the placeholder `old`. Returns whether that agrees with the pairs so far.
    fn pair(&mut self, old: &str, new: &str) -> bool {
        let new = new.to_ascii_lowercase();
        let known_old = self.old_by_new.entry(new.clone()).or_insert(old.into());
        let known_new = self.new_by_old.entry(old.into()).or_insert(new.clone());
        known_old == old && *known_new == new
    }
}
