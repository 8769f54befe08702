//! Recognises a line that is nearly a step or a heading. The parser decides whether it is prose.

use super::{
    ast::Role,
    dialect::{Dialect, HeadingLine, StepLine},
};
use crate::text;

/// How many characters of a line are repeated in the advice on how to write it.
const LONGEST_ADVICE: usize = 120;

/// Each of these is one slip away from an English keyword, and starts ordinary prose.
const ORDINARY_WORDS: [&str; 11] = [
    "the", "they", "them", "ten", "give", "gives", "an", "any", "end", "put", "add",
];

/// A line that was probably meant as a step.
pub struct StepMiss<'a> {
    pub meant: StepLine<'a>,
    /// The keyword is all there, and only its case or a colon is wrong.
    is_spelt_right: bool,
}

impl StepMiss<'_> {
    pub fn advice(&self) -> String {
        let keyword = self.meant.keyword;
        if self.meant.text.is_empty() {
            return format!("Write a sentence after \"{}\".", keyword.trim());
        }
        let text = text::shortened(self.meant.text, LONGEST_ADVICE);
        format!("Write \"{keyword}{text}\".")
    }

    /// Whether this cannot be prose before a scenario's first step, whatever its sentence.
    pub fn is_plainly_a_step(&self) -> bool {
        self.is_spelt_right && matches!(self.meant.role, Role::Given | Role::When | Role::Then)
    }
}

pub fn step<'a>(dialect: &Dialect, line: &'a str) -> Option<StepMiss<'a>> {
    step_in_another_form(dialect, line).or_else(|| misspelt_step(dialect, line))
}

/// Finds a keyword in the wrong case, before a colon, after a list's marker, or with no space after
/// it.
fn step_in_another_form<'a>(dialect: &Dialect, line: &'a str) -> Option<StepMiss<'a>> {
    let without_marker = line.trim_start_matches(is_in_list_marker);
    let has_marker = without_marker.len() < line.len();

    let mut misses = Vec::new();
    for (role, keyword) in dialect.step_keywords() {
        let Some(rest) = after_keyword_in_any_case(without_marker, keyword.trim_end()) else {
            continue;
        };
        let needs_space = keyword.ends_with(' ');
        let is_whole_word = !needs_space || rest.is_empty() || rest.starts_with([' ', ':', '：']);
        // "Whenever" is another word, but "WhenPat rolls" only lacks a space.
        if !is_whole_word && rest.starts_with(char::is_lowercase) {
            continue;
        }
        let text = rest.trim_start_matches([' ', ':', '：', ',']);
        misses.push(StepMiss {
            meant: StepLine {
                role,
                keyword,
                text,
            },
            is_spelt_right: is_whole_word && !has_marker,
        });
    }
    misses
        .into_iter()
        .max_by_key(|miss| miss.meant.keyword.len())
}

fn is_in_list_marker(character: char) -> bool {
    character.is_ascii_digit() || "-–•·>.) ".contains(character)
}

fn misspelt_step<'a>(dialect: &Dialect, line: &'a str) -> Option<StepMiss<'a>> {
    let (word, text) = line.split_once(' ')?;
    let word = word.trim_end_matches(':').to_lowercase();
    if ORDINARY_WORDS.contains(&word.as_str()) {
        return None;
    }

    for (role, keyword) in dialect.step_keywords() {
        // Too many words are one slip away from a very short keyword.
        let is_long_enough = keyword.chars().count() > 3;
        if is_long_enough && is_within(1, &word, &keyword.trim().to_lowercase()) {
            return Some(StepMiss {
                meant: StepLine {
                    role,
                    keyword,
                    text,
                },
                is_spelt_right: false,
            });
        }
    }
    None
}

/// A line that was probably meant as a heading.
pub struct HeadingMiss<'a> {
    pub meant: HeadingLine<'a>,
    pub has_colon: bool,
    /// The keyword and a colon are there, and only the case or the spacing is wrong.
    pub is_spelt_right: bool,
}

impl HeadingMiss<'_> {
    pub fn cause(&self) -> String {
        let keyword = self.meant.keyword;
        let article = if keyword.starts_with(['A', 'E', 'I', 'O']) {
            "an"
        } else {
            "a"
        };
        format!("this line is not quite {article} {keyword} heading")
    }

    pub fn advice(&self) -> String {
        let name = text::shortened(self.meant.name, LONGEST_ADVICE);
        let heading = format!("{}: {name}", self.meant.keyword);
        format!("Write \"{}\".", heading.trim_end())
    }
}

pub fn heading<'a>(dialect: &Dialect, line: &'a str) -> Option<HeadingMiss<'a>> {
    heading_with_colon(dialect, line).or_else(|| heading_without_colon(dialect, line))
}

/// Finds a keyword in the wrong case, or else a misspelt one, before a colon or something like one.
fn heading_with_colon<'a>(dialect: &Dialect, line: &'a str) -> Option<HeadingMiss<'a>> {
    let (word, name) = line.split_once([':', '：', ';'])?;
    let word = word.trim().to_lowercase();

    let exact = dialect
        .heading_keywords()
        .find(|(_, keyword)| word == keyword.to_lowercase());
    let (section, keyword) = match exact {
        Some(found) => found,
        None => dialect
            .heading_keywords()
            .find(|(_, keyword)| is_misspelling(&word, keyword))?,
    };
    Some(HeadingMiss {
        meant: HeadingLine {
            section,
            keyword,
            name: name.trim(),
        },
        has_colon: true,
        is_spelt_right: exact.is_some(),
    })
}

/// A keyword may have one slip for every four letters, and two at most.
fn is_misspelling(word: &str, keyword: &str) -> bool {
    let slips = (keyword.chars().count() / 4).min(2);
    is_within(slips, word, &keyword.to_lowercase())
}

fn heading_without_colon<'a>(dialect: &Dialect, line: &'a str) -> Option<HeadingMiss<'a>> {
    let mut headings = Vec::new();
    for (section, keyword) in dialect.heading_keywords() {
        if let Some(rest) = after_keyword_in_any_case(line, keyword)
            && (rest.is_empty() || rest.starts_with(' '))
        {
            let name = rest.trim_start_matches([' ', '-', '–']).trim();
            headings.push(HeadingLine {
                section,
                keyword,
                name,
            });
        }
    }
    let meant = headings
        .into_iter()
        .max_by_key(|heading| heading.keyword.len())?;
    Some(HeadingMiss {
        meant,
        has_colon: false,
        is_spelt_right: false,
    })
}

fn is_within(slips: usize, word: &str, keyword: &str) -> bool {
    // A slip changes the length by at most four bytes, so a long line is never compared in full.
    let has_likely_length = word.len().abs_diff(keyword.len()) <= slips * 4;
    has_likely_length && strsim::osa_distance(word, keyword) <= slips
}

fn after_keyword_in_any_case<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let mut rest = line.chars();
    for expected in keyword.chars() {
        let expected = text::straight_quote(expected).to_lowercase();
        let found = text::straight_quote(rest.next()?).to_lowercase();
        if !found.eq(expected) {
            return None;
        }
    }
    Some(rest.as_str())
}
