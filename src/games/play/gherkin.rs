//! Writes the parts of a recorded scenario that hold players' names.

use unicode_width::UnicodeWidthStr;

use super::dialogue::padded;
use crate::games::name::Name;

/// A name as a step can hold it. Steps ignore the case of names, and their own words are all in lower case, so
/// "Tom And Jerry" is one player, and no name can be taken for part of a sentence.
pub fn in_step(name: &Name) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        letters
            .next()
            .map(|first| first.to_ascii_uppercase())
            .into_iter()
            .chain(letters)
            .collect::<String>()
    };
    name.as_str()
        .split(' ')
        .map(capitalised)
        .collect::<Vec<_>>()
        .join(" ")
}

/// A step's table, lined up and indented.
pub fn table(rows: &[Vec<String>]) -> String {
    let escaped = |cell: &String| cell.replace('\\', r"\\").replace('|', r"\|");
    let rows: Vec<Vec<String>> = rows
        .iter()
        .map(|row| row.iter().map(escaped).collect())
        .collect();
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].width())
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells: Vec<String> = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| padded(cell, *width))
            .collect();
        format!("      | {} |\n", cells.join(" | "))
    };
    rows.iter().map(line).collect()
}

/// Steps of one kind: the first has `keyword`, and the rest have "And".
pub fn steps(keyword: &str, sentences: impl IntoIterator<Item = String>) -> String {
    let keywords = [keyword].into_iter().chain(std::iter::repeat("And"));
    keywords
        .zip(sentences)
        .map(|(keyword, sentence)| format!("    {keyword} {sentence}\n"))
        .collect()
}

pub fn feature(game: &str, title: &str, steps: &str) -> String {
    format!("Feature: A recorded game of {game}\n\n  Scenario: {title}\n{steps}")
}
