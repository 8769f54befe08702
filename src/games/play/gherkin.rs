//! Writes the parts of a recorded scenario that hold players' names.

use super::dialogue::{column_width, padded};
use crate::games::name::Name;

/// A name as a step can hold it, with a capital on each word.
///
/// Steps ignore the case of names, and their own words are all in lower case. So "Tom And Jerry" is
/// one player, and no name can be taken for part of a sentence.
pub fn in_step(name: &Name) -> String {
    let mut capitalised = String::new();
    for letter in name.as_str().chars() {
        let starts_word = capitalised.is_empty() || capitalised.ends_with(' ');
        if starts_word {
            capitalised.push(letter.to_ascii_uppercase());
        } else {
            capitalised.push(letter);
        }
    }
    capitalised
}

/// A step's table, lined up and indented.
pub fn table(rows: &[Vec<String>]) -> String {
    let rows: Vec<Vec<String>> = rows.iter().map(|row| escaped(row)).collect();
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns)
        .map(|column| column_width(&rows, column))
        .collect();

    let mut table = String::new();
    for row in &rows {
        table += "      |";
        for (cell, &width) in row.iter().zip(&widths) {
            table += &format!(" {} |", padded(cell, width));
        }
        table.push('\n');
    }
    table
}

fn escaped(row: &[String]) -> Vec<String> {
    row.iter()
        .map(|cell| cell.replace('\\', r"\\").replace('|', r"\|"))
        .collect()
}

/// Steps of one kind: the first has `keyword`, and the rest have "And".
pub fn steps(keyword: &str, sentences: impl IntoIterator<Item = String>) -> String {
    let mut steps = String::new();
    for sentence in sentences {
        let keyword = if steps.is_empty() { keyword } else { "And" };
        steps += &format!("    {keyword} {sentence}\n");
    }
    steps
}

pub fn feature(game: &str, title: &str, steps: &str) -> String {
    format!("Feature: A recorded game of {game}\n\n  Scenario: {title}\n{steps}")
}
