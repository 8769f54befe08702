//! Step patterns in words that a product owner can read.

use regex_syntax::ast::{
    Ast, ClassSet, ClassSetItem, Group, GroupKind, Repetition, RepetitionKind, parse::Parser,
};

use crate::text;

/// Turns `^(?<player>.+) has (\d+) coins?$` into `<player> has <number> coin(s)`.
///
/// Another language's pattern may use syntax that Rust lacks, and is then shown as it is.
pub fn readable(pattern: &str) -> String {
    match Parser::new().parse(pattern) {
        Ok(ast) => words(pattern, &ast),
        Err(_) => pattern.trim_start_matches('^').trim_end_matches('$').into(),
    }
}

fn words(pattern: &str, ast: &Ast) -> String {
    match ast {
        Ast::Empty(_) | Ast::Flags(_) | Ast::Assertion(_) => String::new(),
        Ast::Literal(literal) => literal.c.into(),
        Ast::Concat(concat) => concat
            .asts
            .iter()
            .map(|part| words(pattern, part))
            .collect(),
        Ast::Alternation(alternation) => choice_words(pattern, &alternation.asts),
        Ast::Group(group) => group_words(pattern, group),
        Ast::Repetition(repetition) => repetition_words(pattern, repetition, source(pattern, ast)),
        // A class such as [Tt] only forgives a spelling.
        Ast::ClassBracketed(class)
            if !class.negated
                && let Some(letter) = only_letter(&class.kind) =>
        {
            letter.into()
        }
        _ if source(pattern, ast) == r"\s" => " ".into(),
        _ => placeholder(source(pattern, ast)).into(),
    }
}

fn choice_words(pattern: &str, choices: &[Ast]) -> String {
    let choices: Vec<_> = choices
        .iter()
        .map(|choice| words(pattern, choice))
        .collect();
    let has_phrases = choices.iter().any(|choice| choice.contains(' '));
    choices.join(if has_phrases { " / " } else { "/" })
}

fn repetition_words(pattern: &str, repetition: &Repetition, source: &str) -> String {
    let repeated = words(pattern, &repetition.ast);
    // An optional space, or an optional colon before a table, is always written.
    if repeated == " " || repeated == ":" {
        repeated
    } else if repetition.op.kind == RepetitionKind::ZeroOrOne {
        format!("({repeated})")
    } else if matches!(*repetition.ast, Ast::Group(_)) {
        format!("({repeated})…")
    } else {
        placeholder(source).into()
    }
}

fn group_words(pattern: &str, group: &Group) -> String {
    let body = source(pattern, &group.ast);
    let is_choice = body
        .chars()
        .all(|c| c.is_alphanumeric() || " |'-,:".contains(c));
    match &group.kind {
        _ if is_choice => words(pattern, &group.ast),
        // cucumber's expressions name their own groups `__0_0`.
        GroupKind::CaptureName { name, .. } if !name.name.starts_with("__") => {
            format!("<{}>", name.name.replace('_', " "))
        }
        _ if body.starts_with('"') => "\"<text>\"".into(),
        GroupKind::NonCapturing(_) => words(pattern, &group.ast),
        _ => placeholder(body).into(),
    }
}

fn only_letter(class: &ClassSet) -> Option<char> {
    let ClassSet::Item(ClassSetItem::Union(union)) = class else {
        return None;
    };
    let mut letters = union.items.iter().map(|item| match item {
        ClassSetItem::Literal(literal) => text::straight_quote(literal.c).to_lowercase().next(),
        _ => None,
    });
    let first = letters.next().flatten()?;
    letters.all(|letter| letter == Some(first)).then_some(first)
}

fn source<'a>(pattern: &'a str, ast: &Ast) -> &'a str {
    &pattern[ast.span().start.offset..ast.span().end.offset]
}

fn placeholder(source: &str) -> &'static str {
    match source {
        r"[^\s]+" | r"\S+" | r"\w+" => "<word>",
        _ if source.contains(r"\d") || source.contains("[0-9]") => "<number>",
        _ => "<text>",
    }
}

#[cfg(test)]
mod tests {
    use super::readable;

    #[test]
    fn patterns_become_sentences() {
        for (pattern, sentence) in [
            (
                r"^(?<player>.+) has (?<number>[0-9]+) gold coins?$",
                "<player> has <number> gold coin(s)",
            ),
            (r"(?i)^I have \d+ cukes$", "I have <number> cukes"),
            (
                r"\A[Tt]he\s+total\b is .*(?: in (\d{4}))?\z",
                "the total is <text>( in <number>)",
            ),
            (
                r#"^(?i:she|he) says "[^"]*" to \w+\.$"#,
                "she/he says \"<text>\" to <word>.",
            ),
            (r"^it is (?!cold)$", "it is (?!cold)"),
            (r"^a new trivia game$", "a new trivia game"),
            (
                r"^I pay ((?:-?\d+)|(?:\d+)) \(net\) to ([^\s]+)$",
                "I pay <number> (net) to <word>",
            ),
            (r"^it is (?:hot|cold):?$", "it is hot/cold:"),
            (
                r#"^I say (?:"(?P<__0_0>[^"\\]*(?:\\.[^"\\]*)*)"|'(?P<__0_1>[^'\\]*)')$"#,
                "I say \"<text>\"",
            ),
        ] {
            assert_eq!(readable(pattern), sentence);
        }
    }
}
