//! Recognises the keywords of one Gherkin language.

use super::{ast::Role, languages::DIALECTS};
use crate::text;

pub struct Dialect {
    pub code: &'static str,
    pub name: &'static str,
    /// In the order of [`Section`].
    pub headings: [&'static [&'static str]; 6],
    /// Given, When, Then, And and But. Every language also has `*`.
    pub steps: [&'static [&'static str]; 5],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Feature,
    Rule,
    Background,
    Scenario,
    Outline,
    Examples,
}

impl Dialect {
    pub fn find(code: &str) -> Option<&'static Self> {
        let code = code.replace('_', "-");
        DIALECTS
            .iter()
            .find(|dialect| dialect.code.eq_ignore_ascii_case(&code))
    }

    pub fn english() -> &'static Self {
        Self::find("en").expect("the table has English")
    }

    /// The language that has `line` as a Feature line.
    pub fn guess(line: &str) -> Option<&'static Self> {
        DIALECTS
            .iter()
            .find(|dialect| matches!(dialect.heading(line), Some((Section::Feature, ..))))
    }

    pub fn keyword(&self, section: Section) -> &'static str {
        let keywords = self.headings[section as usize];
        if section == Section::Scenario {
            keywords[keywords.len() - 1]
        } else {
            keywords[0]
        }
    }

    pub fn heading_keywords(&self) -> impl Iterator<Item = (Section, &'static str)> {
        use Section::{Background, Examples, Feature, Outline, Rule, Scenario};
        let sections = [Feature, Rule, Background, Scenario, Outline, Examples];
        sections
            .into_iter()
            .zip(self.headings)
            .flat_map(|(section, words)| words.iter().map(move |word| (section, *word)))
    }

    pub fn step_keywords(&self) -> impl Iterator<Item = (Role, &'static str)> {
        let roles = [
            Role::Given,
            Role::When,
            Role::Then,
            Role::Conjunction,
            Role::Conjunction,
        ];
        let words = roles
            .into_iter()
            .zip(self.steps)
            .flat_map(|(role, words)| words.iter().map(move |word| (role, *word)));
        words.chain([(Role::Any, "* ")])
    }

    /// The section, keyword and name of a heading.
    pub fn heading<'a>(&self, line: &'a str) -> Option<(Section, &'static str, &'a str)> {
        self.heading_keywords().find_map(|(section, keyword)| {
            Some((
                section,
                keyword,
                after_keyword(line, keyword)?.strip_prefix(':')?.trim(),
            ))
        })
    }

    /// The role, keyword and text of a step. The longest keyword wins.
    pub fn step<'a>(&self, line: &'a str) -> Option<(Role, &'static str, &'a str)> {
        let (role, keyword, text) = self
            .step_keywords()
            .filter_map(|(role, keyword)| {
                Some((role, keyword, after_keyword(line, keyword)?.trim()))
            })
            .max_by_key(|(_, keyword, _)| keyword.len())?;
        // A few languages use one word for two roles. Gherkin then leaves the role open.
        let is_shared = self
            .step_keywords()
            .any(|other| other.1 == keyword && other.0 != role);
        Some((if is_shared { Role::Any } else { role }, keyword, text))
    }
}

/// Like `strip_prefix`, but a word processor's apostrophe will do for a keyword's.
fn after_keyword<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    // Most keywords differ from the line in their first letter.
    if line
        .bytes()
        .zip(keyword.bytes())
        .next()
        .is_some_and(|(one, other)| one != other && one.is_ascii() && other.is_ascii())
    {
        return None;
    }
    let mut rest = line.chars();
    keyword
        .chars()
        .all(|expected| {
            rest.next()
                .is_some_and(|found| text::straight_quote(found) == text::straight_quote(expected))
        })
        .then_some(rest.as_str())
}

/// Which of a scenario's steps are Thens. A page does not name its language, so its keywords must tell.
pub fn thens(keywords: &[&str]) -> Vec<bool> {
    let role = |dialect: &Dialect, keyword: &str| {
        dialect
            .step_keywords()
            .find(|(_, known)| known.trim() == keyword.trim())
            .map(|(role, _)| role)
    };
    let mut dialects = [Dialect::english()].into_iter().chain(DIALECTS);
    let dialect = dialects
        .find(|dialect| {
            keywords
                .iter()
                .all(|keyword| role(dialect, keyword).is_some())
        })
        .unwrap_or(Dialect::english());
    let mut is_then = false;
    let follow = |keyword: &&str| {
        is_then = match role(dialect, keyword) {
            Some(Role::Given | Role::When) => false,
            Some(Role::Conjunction) => is_then,
            // A step with no kind may be an expectation, and is safer taken for one.
            _ => {
                keyword.trim() != "*"
                    || is_then
                    || keywords.iter().all(|keyword| keyword.trim() == "*")
            }
        };
        is_then
    };
    keywords.iter().map(follow).collect()
}
