//! Tells a mistyped keyword from prose.

use super::{
    ast::Role,
    dialect::{Dialect, Section},
    line,
};

/// Whether a text is a sentence that some step definition matches.
pub type IsKnown<'a> = &'a (dyn Fn(&str) -> bool + Sync);

/// A line that was probably meant as a step.
pub struct StepMiss<'a> {
    pub role: Role,
    pub keyword: &'static str,
    pub text: &'a str,
    /// The keyword is all there, and only its case or a colon is wrong.
    is_spelt_right: bool,
}

impl StepMiss<'_> {
    pub fn fix(&self) -> String {
        if self.text.is_empty() {
            return format!("Write a sentence after \"{}\".", self.keyword.trim());
        }
        format!(
            "Write \"{}{}\".",
            self.keyword,
            crate::text::shortened(self.text, 120)
        )
    }

    /// Whether this cannot be prose before a scenario's first step, whatever its sentence.
    pub fn is_plainly_a_step(&self) -> bool {
        self.is_spelt_right && matches!(self.role, Role::Given | Role::When | Role::Then)
    }
}

pub fn step<'a>(dialect: &Dialect, line: &'a str) -> Option<StepMiss<'a>> {
    let unlisted = line.trim_start_matches(|c: char| c.is_ascii_digit() || "-–•·>.) ".contains(c));
    let exact = dialect.step_keywords().filter_map(|(role, keyword)| {
        let rest = after_any_case(unlisted, keyword.trim_end())?;
        let is_whole_word =
            !keyword.ends_with(' ') || rest.is_empty() || rest.starts_with([' ', ':', '：']);
        let text = rest.trim_start_matches([' ', ':', '：', ',']);
        Some(StepMiss {
            role,
            keyword,
            text,
            is_spelt_right: is_whole_word && unlisted.len() == line.len(),
        })
        .filter(|_| is_whole_word || !rest.starts_with(char::is_lowercase))
    });
    exact
        .max_by_key(|miss| miss.keyword.len())
        .or_else(|| misspelt_step(dialect, line))
}

fn misspelt_step<'a>(dialect: &Dialect, line: &'a str) -> Option<StepMiss<'a>> {
    const ORDINARY_WORDS: [&str; 11] = [
        "the", "they", "them", "ten", "give", "gives", "an", "any", "end", "put", "add",
    ];
    let (word, text) = line.split_once(' ')?;
    let word = word.trim_end_matches(':').to_lowercase();
    if ORDINARY_WORDS.contains(&word.as_str()) {
        return None;
    }
    dialect
        .step_keywords()
        .find(|(_, keyword)| {
            keyword.chars().count() > 3 && is_within(1, &word, &keyword.trim().to_lowercase())
        })
        .map(|(role, keyword)| StepMiss {
            role,
            keyword,
            text,
            is_spelt_right: false,
        })
}

/// A line that was probably meant as a heading.
pub struct HeadingMiss<'a> {
    pub section: Section,
    pub keyword: &'static str,
    pub name: &'a str,
    pub has_colon: bool,
    /// The keyword and a colon are there, and only the case or the spacing is wrong.
    is_spelt_right: bool,
}

impl HeadingMiss<'_> {
    pub fn fix(&self) -> String {
        format!(
            "Write \"{}\".",
            format!(
                "{}: {}",
                self.keyword,
                crate::text::shortened(self.name, 120)
            )
            .trim_end()
        )
    }

    /// Whether this is a heading though it stands in a description, given the lines around it.
    pub fn is_not_prose(
        &self,
        dialect: &Dialect,
        source: &str,
        next: &str,
        is_known: IsKnown,
    ) -> bool {
        let next_line = line::evenly_spaced(line::trimmed(next));
        let steps_follow = || {
            dialect.step(&next_line).is_some_and(|(role, _, text)| {
                let is_indented =
                    role != Role::Any && line::indentation(next) > line::indentation(source);
                role == Role::Given || is_indented || is_known(text)
            })
        };
        match self.section {
            Section::Outline if self.is_spelt_right => true,
            Section::Scenario if self.keyword == dialect.keyword(Section::Scenario) => {
                self.is_spelt_right || steps_follow()
            }
            // "Example" and "Background" are everyday words, so they take more evidence.
            Section::Scenario | Section::Background => {
                steps_follow()
                    && (self.is_spelt_right
                        || dialect
                            .step(&next_line)
                            .is_some_and(|step| is_known(step.2)))
            }
            Section::Outline => steps_follow(),
            Section::Rule => {
                self.is_spelt_right
                    && (next_line.starts_with('@') || dialect.heading(&next_line).is_some())
            }
            Section::Feature | Section::Examples => false,
        }
    }
}

pub fn heading<'a>(dialect: &Dialect, line: &'a str) -> Option<HeadingMiss<'a>> {
    let miss = |(section, keyword), name: &'a str, is_spelt_right| HeadingMiss {
        section,
        keyword,
        name: name.trim(),
        has_colon: true,
        is_spelt_right,
    };
    let with_colon = line
        .split_once([':', '：', ';'])
        .map(|(word, name)| (word.trim().to_lowercase(), name));
    let within = |typos: fn(&str) -> usize| {
        let (word, name) = with_colon.as_ref()?;
        let found = dialect
            .heading_keywords()
            .find(|(_, keyword)| is_within(typos(keyword), word, &keyword.to_lowercase()))?;
        Some(miss(found, name, typos(found.1) == 0))
    };
    let without_colon = || {
        dialect
            .heading_keywords()
            .filter_map(|found| Some((found, after_any_case(line, found.1)?)))
            .filter(|(_, rest)| rest.is_empty() || rest.starts_with(' '))
            .max_by_key(|((_, keyword), _)| keyword.len())
            .map(|(found, rest)| HeadingMiss {
                has_colon: false,
                ..miss(found, rest.trim_start_matches([' ', '-', '–']), false)
            })
    };
    within(|_| 0)
        .or_else(|| within(|keyword| (keyword.chars().count() / 4).min(2)))
        .or_else(without_colon)
}

fn is_within(typos: usize, word: &str, keyword: &str) -> bool {
    word.len().abs_diff(keyword.len()) <= typos * 4 && strsim::osa_distance(word, keyword) <= typos
}

fn after_any_case<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let lower = |character| crate::text::straight_quote(character).to_lowercase();
    let mut rest = line.chars();
    keyword
        .chars()
        .all(|expected| {
            rest.next()
                .is_some_and(|found| lower(found).eq(lower(expected)))
        })
        .then_some(rest.as_str())
}
