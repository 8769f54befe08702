//! Gives each volatile value of one scenario its placeholder, and finds placeholders in a text.

use std::ops::Range;

use foldhash::HashMap;

use super::PLACEHOLDER_START;

const PLACEHOLDER_END: char = '›';
/// The most characters between the two signs.
const LONGEST: usize = 80;

/// How many numbered placeholders there are of each name.
pub type Counts = HashMap<String, usize>;

/// The placeholders that have been handed out.
pub struct Placeholders<'a> {
    unnumbered: &'a [String],
    by_value: HashMap<String, String>,
    counts: Counts,
}

impl<'a> Placeholders<'a> {
    pub fn new(unnumbered: &'a [String]) -> Self {
        Self {
            unnumbered,
            by_value: HashMap::default(),
            counts: Counts::default(),
        }
    }

    /// The placeholder for a value. An equal value gets the same one, whatever found it.
    pub fn of(&mut self, name: &str, value: &str) -> String {
        if let Some(known) = self.by_value.get(value) {
            return known.clone();
        }
        let placeholder = if self.is_unnumbered(name) {
            format!("{PLACEHOLDER_START}{name}{PLACEHOLDER_END}")
        } else {
            next_numbered(&mut self.counts, name)
        };
        self.by_value.insert(value.into(), placeholder.clone());
        placeholder
    }

    pub fn is_unnumbered(&self, name: &str) -> bool {
        self.unnumbered.iter().any(|unnumbered| unnumbered == name)
    }

    pub fn counts(&self) -> Counts {
        self.counts.clone()
    }

    /// Numbers anew, in the order in which `text` has them, the placeholders handed out since `earlier`.
    pub fn renumber(&mut self, text: &str, earlier: Counts) -> String {
        let latest = std::mem::replace(&mut self.counts, earlier.clone());
        let count_in = |counts: &Counts, name: &str| counts.get(name).copied().unwrap_or(0);

        let mut renamed: HashMap<&str, String> = HashMap::default();
        let mut replacements = Vec::new();
        for found in find(text) {
            let fresh = count_in(&earlier, found.name) + 1..=count_in(&latest, found.name);
            if found.number.is_some_and(|number| fresh.contains(&number)) {
                let placeholder = renamed
                    .entry(&text[found.range.clone()])
                    .or_insert_with(|| next_numbered(&mut self.counts, found.name));
                replacements.push((found.range, placeholder.clone()));
            }
        }

        if latest != earlier {
            self.rename(&renamed, &earlier);
        }
        replace_ranges(text, replacements)
    }

    /// A value inside another that was scrubbed whole is in no text, so it gives up its new number.
    fn rename(&mut self, renamed: &HashMap<&str, String>, earlier: &Counts) {
        self.by_value.retain(|_, placeholder| {
            if let Some(new) = renamed.get(placeholder.as_str()) {
                placeholder.clone_from(new);
                return true;
            }
            starting(placeholder)
                .is_none_or(|found| found.number <= earlier.get(found.name).copied())
        });
    }
}

fn next_numbered(counts: &mut Counts, name: &str) -> String {
    let count = counts.entry(name.into()).or_default();
    *count += 1;
    format!("{PLACEHOLDER_START}{name} {count}{PLACEHOLDER_END}")
}

/// A placeholder that stands in a text.
pub struct Placeholder<'a> {
    pub range: Range<usize>,
    pub name: &'a str,
    pub number: Option<usize>,
}

/// The placeholders that a text has already.
pub fn find(text: &str) -> impl Iterator<Item = Placeholder<'_>> {
    text.match_indices(PLACEHOLDER_START)
        .filter_map(|(start, _)| {
            let mut found = starting(&text[start..])?;
            found.range = start..start + found.range.end;
            Some(found)
        })
}

/// The placeholder that a text starts with.
pub fn starting(text: &str) -> Option<Placeholder<'_>> {
    let rest = text.strip_prefix(PLACEHOLDER_START)?;
    let (length, _) = rest
        .char_indices()
        .take(LONGEST)
        .find(|(_, character)| *character == PLACEHOLDER_END)?;
    let inside = &rest[..length];

    let (name, number) = match inside.split_once(' ') {
        Some((name, number)) => (name, Some(number.parse().ok()?)),
        None => (inside, None),
    };
    let is_in_name = |character: char| character.is_alphanumeric() || character == '-';
    if !name.starts_with(char::is_alphabetic) || !name.chars().all(is_in_name) {
        return None;
    }
    let end = PLACEHOLDER_START.len_utf8() + length + PLACEHOLDER_END.len_utf8();
    Some(Placeholder {
        range: 0..end,
        name,
        number,
    })
}

/// The text with the same sign in the place of every placeholder.
pub fn masked(text: &str) -> String {
    let masks = find(text).map(|found| (found.range, PLACEHOLDER_START.to_string()));
    replace_ranges(text, masks.collect())
}

/// The text with each range replaced. The ranges are in order, and do not overlap.
pub fn replace_ranges(text: &str, replacements: Vec<(Range<usize>, String)>) -> String {
    let mut replaced = String::with_capacity(text.len());
    let mut copied = 0;
    for (range, replacement) in replacements {
        replaced += &text[copied..range.start];
        replaced += &replacement;
        copied = range.end;
    }
    replaced + &text[copied..]
}
