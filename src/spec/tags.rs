//! Parses and evaluates Cucumber's tag expressions, such as `@story-20 and not (@slow or @bug\(7\))`.

use std::{iter::Peekable, mem, str::FromStr, vec::IntoIter};

use crate::text;

const HELP: &str = "write tags with their @, joined by and, or, not and brackets, \
    as in \"@story-20 and not @slow\"";

const MAX_BYTES: usize = 4000;
/// The most brackets and `not`s in an expression. Parsing and evaluating it both recurse on them.
const MAX_NESTING_WORDS: usize = 100;

/// A tag expression. The default, like an empty one, admits everything.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Tags {
    written: String,
    expression: Option<Expression>,
}

#[derive(Clone, Debug)]
enum Expression {
    Tag(String),
    Not(Box<Expression>),
    All(Vec<Expression>),
    Any(Vec<Expression>),
}

impl Tags {
    pub fn is_set(&self) -> bool {
        self.expression.is_some()
    }

    pub fn as_written(&self) -> &str {
        &self.written
    }

    pub fn admits<'a>(&self, tags: impl Iterator<Item = &'a str>) -> bool {
        let Some(expression) = &self.expression else {
            return true;
        };
        let tags: Vec<&str> = tags.collect();
        expression.holds_for(&tags)
    }
}

impl Expression {
    fn holds_for(&self, tags: &[&str]) -> bool {
        match self {
            Self::Tag(name) => tags.contains(&name.as_str()),
            Self::Not(inner) => !inner.holds_for(tags),
            Self::All(parts) => parts.iter().all(|part| part.holds_for(tags)),
            Self::Any(parts) => parts.iter().any(|part| part.holds_for(tags)),
        }
    }
}

impl FromStr for Tags {
    type Err = &'static str;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        let words = split_into_words(&text::composed(written))?;
        let nesting_words = words
            .iter()
            .filter(|word| matches!(word.as_str(), "(" | ")" | "not"));
        if written.len() > MAX_BYTES || nesting_words.count() > MAX_NESTING_WORDS {
            return Err("the expression is too long");
        }
        if words.is_empty() {
            return Ok(Self::default());
        }

        let mut words = words.into_iter().peekable();
        let expression = parse_or(&mut words).ok_or(HELP)?;
        if words.next().is_some() {
            return Err(HELP);
        }
        Ok(Self {
            written: written.into(),
            expression: Some(expression),
        })
    }
}

impl TryFrom<String> for Tags {
    type Error = &'static str;

    fn try_from(written: String) -> Result<Self, Self::Error> {
        written.parse()
    }
}

/// Each bracket is a word of its own, unless it is escaped.
fn split_into_words(expression: &str) -> Result<Vec<String>, &'static str> {
    let mut words = Vec::new();
    let mut word = String::new();
    let mut characters = expression.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => match characters.next() {
                Some(escaped) if "()\\".contains(escaped) || escaped.is_whitespace() => {
                    word.push(escaped)
                }
                _ => return Err("a \\ may stand only before a bracket, a space or another \\"),
            },
            '(' | ')' => {
                words.push(mem::take(&mut word));
                words.push(character.into());
            }
            _ if character.is_whitespace() => words.push(mem::take(&mut word)),
            _ => word.push(character),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    Ok(words)
}

type Words = Peekable<IntoIter<String>>;

fn parse_or(words: &mut Words) -> Option<Expression> {
    let mut parts = vec![parse_and(words)?];
    while words.next_if_eq("or").is_some() {
        parts.push(parse_and(words)?);
    }
    Some(Expression::Any(parts))
}

fn parse_and(words: &mut Words) -> Option<Expression> {
    let mut parts = vec![parse_operand(words)?];
    while words.next_if_eq("and").is_some() {
        parts.push(parse_operand(words)?);
    }
    Some(Expression::All(parts))
}

fn parse_operand(words: &mut Words) -> Option<Expression> {
    match words.next()?.as_str() {
        "not" => {
            let inner = parse_operand(words)?;
            Some(Expression::Not(Box::new(inner)))
        }
        "(" => {
            let inner = parse_or(words)?;
            words.next_if_eq(")")?;
            Some(inner)
        }
        tag if tag.starts_with('@') && tag.len() > 1 => Some(Expression::Tag(tag.into())),
        // A word with no @ could match nothing, and after `not` it would select everything.
        _ => None,
    }
}

#[cfg(test)]
#[test]
fn expressions_mean_what_they_do_to_cucumber() {
    for (expression, tags, is_admitted) in [
        (" ", "", true),
        ("@a or @b and @c", "@a", true),
        ("(@a or @b)and @c", "@a", false),
        ("not @a and @b", "@a", false),
        ("not not @nothing", "@nothing", true),
        (r"@bug\(7\) and not @bug", "@bug(7)", true),
        (r"(@a\\)", r"@a\", true),
        (r"not @a\ b", "@a", true),
    ] {
        assert_eq!(
            expression.parse::<Tags>().unwrap().admits(tags.split(' ')),
            is_admitted,
            "{expression}"
        );
    }
    for wrong in [
        r"@a\b", r"@a\", "@a @b", "@a and", "(@a", "@a)", "()", "not slow", "or @a",
    ] {
        assert!(wrong.parse::<Tags>().is_err(), "{wrong}");
    }
}
