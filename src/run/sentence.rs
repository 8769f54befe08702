//! Step patterns in words that a product owner can read.

use super::Sentence;
use crate::text;

/// Turns `^(?<player>.+) has (\d+) coins?$` into `<player> has <number> coin(s)`.
pub fn readable(pattern: &str) -> String {
    let pattern = pattern.strip_prefix('^').unwrap_or(pattern);
    let mut rest = pattern.strip_suffix('$').filter(|rest| !rest.ends_with('\\')).unwrap_or(pattern);
    let mut words = String::new();
    while let Some(first) = rest.chars().next() {
        let (piece, length) = match first {
            '(' => {
                let length = group_length(rest);
                (group(rest.get(1..length - 1).unwrap_or_default()), length)
            }
            '\\' => match rest[1..].chars().next() {
                Some(escaped) if !escaped.is_alphanumeric() => (escaped.into(), 1 + escaped.len_utf8()),
                _ => (first.into(), 1),
            },
            other => (other.into(), other.len_utf8()),
        };
        rest = &rest[length..];
        match rest.strip_prefix('?') {
            // An optional colon before a table is always written.
            Some(after) => {
                (rest, words) = (after, if piece == ":" { words + ":" } else { format!("{words}({piece})") })
            }
            None => words += &piece,
        }
    }
    words
}

fn group_length(pattern: &str) -> usize {
    let (mut depth, mut in_class, mut is_escaped) = (0, false, false);
    for (offset, character) in pattern.char_indices() {
        match character {
            _ if is_escaped => {}
            '[' | ']' => in_class = character == '[',
            '(' if !in_class => depth += 1,
            ')' if !in_class && depth == 1 => return offset + 1,
            ')' if !in_class => depth -= 1,
            _ => {}
        }
        is_escaped = !is_escaped && character == '\\';
    }
    pattern.len()
}

fn group(inside: &str) -> String {
    let named = inside.strip_prefix("?P<").or(inside.strip_prefix("?<")).and_then(|rest| rest.split_once('>'));
    let body = named.map_or(inside.strip_prefix("?:").unwrap_or(inside), |(_, body)| body);
    let is_choice = body.chars().all(|c| c.is_alphanumeric() || " |'-,:".contains(c));
    match named {
        _ if is_choice => body.replace('|', if body.contains(' ') { " / " } else { "/" }),
        Some((name, _)) if !name.starts_with("__") => format!("<{}>", name.replace('_', " ")),
        _ if body.starts_with('"') => "\"<text>\"".into(),
        _ if body.contains("\\d") || body.contains("[0-9]") => "<number>".into(),
        _ if ["[^\\s]+", "\\S+", "\\w+"].contains(&body) => "<word>".into(),
        _ if inside.starts_with("?:") => readable(body),
        _ => "<text>".into(),
    }
}

/// Up to three sentences whose fixed words are most like those of `text`.
pub fn nearest<'a>(text: &str, sentences: &'a [Sentence]) -> Vec<&'a Sentence> {
    let typed = text::shortened(text, 200).to_lowercase();
    let typed: Vec<&str> = typed.split_whitespace().collect();
    let likeness = |sentence: &Sentence| {
        let fixed = sentence.text.split(" / ").next().unwrap_or_default().to_lowercase();
        let fixed: Vec<_> = fixed
            .split_whitespace()
            .filter(|word| !word.contains(['<', '>']))
            .map(|word| word.split('(').next().unwrap_or(word))
            .collect();
        let closest = |word: &str| {
            typed.iter().map(|other| strsim::normalized_damerau_levenshtein(word, other)).fold(0.0, f64::max)
        };
        // Long words tell more than "a" and "the".
        let shared: f64 = fixed.iter().map(|word| closest(word).powi(2) * word.len() as f64).sum();
        shared / (fixed.iter().map(|word| word.len()).sum::<usize>() + 3) as f64
    };
    let mut ranked: Vec<_> = sentences.iter().map(|sentence| (likeness(sentence), sentence)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().take(3).map(|(_, sentence)| sentence).collect()
}

#[cfg(test)]
mod tests {
    use super::readable;

    #[test]
    fn patterns_become_sentences() {
        for (pattern, sentence) in [
            (r"^(?<player>.+) has (?<number>[0-9]+) gold coins?$", "<player> has <number> gold coin(s)"),
            (r"^a new trivia game$", "a new trivia game"),
            (r"^I pay ((?:-?\d+)|(?:\d+)) \(net\) to ([^\s]+)$", "I pay <number> (net) to <word>"),
            (r"^it is (?:hot|cold):?$", "it is hot/cold:"),
            (r#"^I say (?:"(?P<__0_0>[^"\\]*(?:\\.[^"\\]*)*)"|'(?P<__0_1>[^'\\]*)')$"#, "I say \"<text>\""),
        ] {
            assert_eq!(readable(pattern), sentence);
        }
    }
}
