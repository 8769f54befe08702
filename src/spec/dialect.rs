//! Recognises the keywords of one Gherkin language.

use std::slice;

use super::{ast::Role, languages::DIALECTS};
use crate::text::straight_quote;

/// The keywords of one language.
pub struct Dialect {
    pub code: &'static str,
    pub name: &'static str,
    /// The keywords of each [`Section`], in its order.
    pub headings: [&'static [&'static str]; 6],
    /// The keywords for Given, When, Then, And and But. Every language also has `*`.
    pub steps: [&'static [&'static str]; 5],
}

/// What a heading opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Feature,
    Rule,
    Background,
    Scenario,
    Outline,
    Examples,
}

/// The section of each list in [`Dialect::headings`].
const SECTIONS: [Section; 6] = [
    Section::Feature,
    Section::Rule,
    Section::Background,
    Section::Scenario,
    Section::Outline,
    Section::Examples,
];

/// The role of each list in [`Dialect::steps`].
const ROLES: [Role; 5] = [
    Role::Given,
    Role::When,
    Role::Then,
    Role::Conjunction,
    Role::Conjunction,
];

/// A line such as "Scenario: A sale", taken apart.
#[derive(Clone, Copy)]
pub struct HeadingLine<'a> {
    pub section: Section,
    pub keyword: &'static str,
    pub name: &'a str,
}

/// A line such as "Given a basket", taken apart.
#[derive(Clone, Copy)]
pub struct StepLine<'a> {
    pub role: Role,
    pub keyword: &'static str,
    pub text: &'a str,
}

impl Dialect {
    pub fn find(code: &str) -> Option<&'static Self> {
        let code = code.replace('_', "-");
        DIALECTS
            .iter()
            .find(|dialect| dialect.code.eq_ignore_ascii_case(&code))
    }

    pub fn find_or_english(code: &str) -> &'static Self {
        Self::find(code).unwrap_or_else(Self::english)
    }

    pub fn english() -> &'static Self {
        Self::find("en").expect("the table has English")
    }

    /// The language in which `line` opens a Feature.
    pub fn guess(line: &str) -> Option<&'static Self> {
        DIALECTS.iter().find(|dialect| dialect.opens_feature(line))
    }

    fn opens_feature(&self, line: &str) -> bool {
        self.heading(line)
            .is_some_and(|heading| heading.section == Section::Feature)
    }

    pub fn keywords(&self, section: Section) -> &'static [&'static str] {
        self.headings[section as usize]
    }

    /// The usual keyword of a section.
    pub fn keyword(&self, section: Section) -> &'static str {
        let keywords = self.keywords(section);
        if section == Section::Scenario {
            // Gherkin lists "Example" before "Scenario".
            keywords[keywords.len() - 1]
        } else {
            keywords[0]
        }
    }

    pub fn heading_keywords(&self) -> impl Iterator<Item = (Section, &'static str)> {
        let lists = SECTIONS.into_iter().zip(self.headings);
        lists
            .flat_map(|(section, keywords)| keywords.iter().map(move |keyword| (section, *keyword)))
    }

    pub fn step_keywords(&self) -> impl Iterator<Item = (Role, &'static str)> {
        let lists = ROLES.into_iter().zip(self.steps);
        lists
            .flat_map(|(role, keywords)| keywords.iter().map(move |keyword| (role, *keyword)))
            .chain([(Role::Any, "* ")])
    }

    /// Reads a line as a heading, if it is one.
    pub fn heading<'a>(&self, line: &'a str) -> Option<HeadingLine<'a>> {
        for (section, keyword) in self.heading_keywords() {
            if let Some(rest) = after_keyword(line, keyword)
                && let Some(name) = rest.strip_prefix(':')
            {
                return Some(HeadingLine {
                    section,
                    keyword,
                    name: name.trim(),
                });
            }
        }
        None
    }

    /// Reads a line as a step, if it is one. The longest keyword wins.
    pub fn step<'a>(&self, line: &'a str) -> Option<StepLine<'a>> {
        let mut longest: Option<StepLine> = None;
        for (role, keyword) in self.step_keywords() {
            let Some(text) = after_keyword(line, keyword) else {
                continue;
            };
            if longest.is_none_or(|step| keyword.len() >= step.keyword.len()) {
                longest = Some(StepLine {
                    role,
                    keyword,
                    text: text.trim(),
                });
            }
        }

        let mut step = longest?;
        // A few languages use one word for two roles. Gherkin then leaves the role open.
        let has_another_role = self
            .step_keywords()
            .any(|(role, keyword)| keyword == step.keyword && role != step.role);
        if has_another_role {
            step.role = Role::Any;
        }
        Some(step)
    }

    fn role_of(&self, keyword: &str) -> Option<Role> {
        let (role, _) = self
            .step_keywords()
            .find(|(_, known)| known.trim() == keyword.trim())?;
        Some(role)
    }

    fn has_step_keywords(&self, keywords: &[&str]) -> bool {
        keywords
            .iter()
            .all(|keyword| self.role_of(keyword).is_some())
    }
}

/// Like `strip_prefix`, but a word processor's apostrophe will do for a keyword's.
fn after_keyword<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let mut rest = line.chars();
    for expected in keyword.chars() {
        if straight_quote(rest.next()?) != straight_quote(expected) {
            return None;
        }
    }
    Some(rest.as_str())
}

/// Whether a keyword opens an Outline. With no language, it is enough that it does in some language.
pub fn is_outline_keyword(language: Option<&str>, keyword: &str) -> bool {
    let candidates = match language {
        Some(code) => Dialect::find(code).map(slice::from_ref).unwrap_or_default(),
        None => DIALECTS,
    };
    candidates
        .iter()
        .any(|dialect| dialect.keywords(Section::Outline).contains(&keyword))
}

/// Which of a scenario's steps are Thens. A page does not name its language, so its keywords must
/// tell.
pub fn thens(keywords: &[&str]) -> Vec<bool> {
    let dialect = dialect_with(keywords);
    let has_only_stars = keywords.iter().all(|keyword| keyword.trim() == "*");

    let mut thens = Vec::new();
    let mut is_then = false;
    for keyword in keywords {
        is_then = match dialect.role_of(keyword) {
            Some(Role::Given | Role::When) => false,
            Some(Role::Conjunction) => is_then,
            Some(Role::Then) => true,
            Some(Role::Any) => is_then || has_only_stars,
            // A step with no kind may be an expectation, and is safer taken for one.
            None => true,
        };
        thens.push(is_then);
    }
    thens
}

/// The first language that has all of these step keywords, with English before the others.
fn dialect_with(keywords: &[&str]) -> &'static Dialect {
    let english = Dialect::english();
    if english.has_step_keywords(keywords) {
        return english;
    }
    DIALECTS
        .iter()
        .find(|dialect| dialect.has_step_keywords(keywords))
        .unwrap_or(english)
}
