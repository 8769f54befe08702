//! Cucumber's tag expressions, such as `@story-20 and not (@slow or @bug\(7\))`.

use std::{iter::Peekable, str::FromStr, vec::IntoIter};

use crate::text;

const HELP: &str = "write tags with their @, joined by and, or, not and brackets, as in \"@story-20 and not @slow\"";

/// An expression, as written and as parsed. The default, like an empty one, admits everything.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Tags(Option<(String, Expression)>);

#[derive(Clone, Debug)]
enum Expression {
    Tag(String),
    Not(Box<Expression>),
    All(Vec<Expression>),
    Any(Vec<Expression>),
}

impl Tags {
    pub fn is_set(&self) -> bool {
        self.0.is_some()
    }

    pub fn as_written(&self) -> &str {
        self.0.as_ref().map_or("", |(text, _)| text)
    }

    pub fn admits<'a>(&self, tags: impl Iterator<Item = &'a str> + Clone) -> bool {
        self.0
            .as_ref()
            .is_none_or(|(_, wanted)| wanted.holds(&|name| tags.clone().any(|tag| tag == name)))
    }
}

impl Expression {
    fn holds(&self, has_tag: &dyn Fn(&str) -> bool) -> bool {
        match self {
            Self::Tag(name) => has_tag(name),
            Self::Not(inner) => !inner.holds(has_tag),
            Self::All(parts) => parts.iter().all(|part| part.holds(has_tag)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(has_tag)),
        }
    }
}

impl FromStr for Tags {
    type Err = &'static str;

    fn from_str(expression: &str) -> Result<Self, Self::Err> {
        let words = words(&text::composed(expression))?;
        // The parser and the evaluation both recurse.
        if expression.len() > 4000
            || words
                .iter()
                .filter(|word| ["(", ")", "not"].contains(&word.as_str()))
                .count()
                > 100
        {
            return Err("the expression is too long");
        }
        if words.is_empty() {
            return Ok(Self(None));
        }
        let mut words = words.into_iter().peekable();
        let parsed = any(&mut words)
            .filter(|_| words.next().is_none())
            .ok_or(HELP)?;
        Ok(Self(Some((expression.into(), parsed))))
    }
}

impl TryFrom<String> for Tags {
    type Error = &'static str;

    fn try_from(expression: String) -> Result<Self, Self::Error> {
        expression.parse()
    }
}

fn words(expression: &str) -> Result<Vec<String>, &'static str> {
    let (mut words, mut word, mut characters) = (Vec::new(), String::new(), expression.chars());
    while let Some(character) = characters.next() {
        match character {
            '\\' => {
                let escaped = characters
                    .next()
                    .filter(|next| "()\\".contains(*next) || next.is_whitespace());
                word.push(
                    escaped.ok_or("a \\ may stand only before a bracket, a space or another \\")?,
                );
            }
            '(' | ')' => words.extend([std::mem::take(&mut word), character.into()]),
            _ if character.is_whitespace() => words.push(std::mem::take(&mut word)),
            _ => word.push(character),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    Ok(words)
}

type Words = Peekable<IntoIter<String>>;

fn any(words: &mut Words) -> Option<Expression> {
    joined(words, "or", |words| {
        joined(words, "and", single).map(Expression::All)
    })
    .map(Expression::Any)
}

fn joined(
    words: &mut Words,
    joint: &str,
    part: fn(&mut Words) -> Option<Expression>,
) -> Option<Vec<Expression>> {
    let mut parts = vec![part(words)?];
    while words.next_if_eq(joint).is_some() {
        parts.push(part(words)?);
    }
    Some(parts)
}

/// A word with no @ is refused: it could match nothing, and after `not` it would select everything.
fn single(words: &mut Words) -> Option<Expression> {
    match words.next()?.as_str() {
        "not" => Some(Expression::Not(Box::new(single(words)?))),
        "(" => any(words).filter(|_| words.next_if_eq(")").is_some()),
        tag => (tag.starts_with('@') && tag.len() > 1).then(|| Expression::Tag(tag.into())),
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
