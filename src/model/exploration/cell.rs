//! Several sentences in one cell of a table, as in "on place [0–3, 8]".

use std::sync::LazyLock;

use regex::Regex;

use super::MOST_CASES;

/// A list of numbers in brackets that are not escaped.
static NUMBER_LIST: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:^|[^\\])\[([0-9–, ]+)\]").expect("it is valid"));

/// A sentence, split at its last number.
#[derive(Clone, Copy)]
struct SplitSentence<'a> {
    /// All of the sentence, if it has no number that can go in a list.
    before: &'a str,
    after: &'a str,
    number: Option<u32>,
}

impl<'a> SplitSentence<'a> {
    fn of(text: &'a str) -> Self {
        let end = text.trim_end_matches(|c: char| !c.is_ascii_digit()).len();
        let start = text[..end]
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .len();
        let digits = &text[start..end];
        // A list could not give back "007", and would misread after a minus or a decimal point.
        // A sentence's own brackets would confuse it too.
        if let Ok(number) = digits.parse::<u32>()
            && number.to_string() == digits
            && !text[..start].ends_with(['-', '.', ','])
            && !text.contains(['[', '\\'])
        {
            return Self {
                before: &text[..start],
                after: &text[end..],
                number: Some(number),
            };
        }
        Self {
            before: text,
            after: "",
            number: None,
        }
    }

    fn shares_a_line_with(&self, other: &Self) -> bool {
        let have_numbers = self.number.is_some() && other.number.is_some();
        have_numbers && self.before == other.before && self.after == other.after
    }
}

/// Writes one sentence a line. Neighbours that differ only in their last number share a line.
pub fn fold<'a>(sentences: impl Iterator<Item = &'a str>) -> String {
    let sentences: Vec<_> = sentences.map(SplitSentence::of).collect();
    let lines: Vec<String> = sentences
        .chunk_by(SplitSentence::shares_a_line_with)
        .map(folded_line)
        .collect();
    lines.join("\n")
}

/// Whether a cell has a list of numbers in brackets.
pub fn has_number_list(cell: &str) -> bool {
    NUMBER_LIST.is_match(cell)
}

fn folded_line(alike: &[SplitSentence]) -> String {
    let SplitSentence { before, after, .. } = alike[0];
    let numbers: Vec<u32> = alike
        .iter()
        .filter_map(|sentence| sentence.number)
        .collect();
    // A sentence's own brackets and line breaks must not be taken for ours.
    let line = match numbers[..] {
        [] => before.replace('\\', "\\\\").replace('[', "\\["),
        [number] => format!("{before}{number}{after}"),
        _ => format!("{before}[{}]{after}", number_list(&numbers)),
    };
    line.replace('\n', "\\n")
}

/// "0–3, 8, 9"
fn number_list(numbers: &[u32]) -> String {
    let mut items = Vec::new();
    for run in numbers.chunk_by(|a, b| a + 1 == *b) {
        match run {
            [first, _, .., last] => items.push(format!("{first}–{last}")),
            _ => items.extend(run.iter().map(u32::to_string)),
        }
    }
    items.join(", ")
}

/// The sentences that a cell stands for. `None` if it was edited to hold more than any table can.
pub fn unfold(cell: &str) -> Option<Vec<String>> {
    let mut sentences = Vec::new();
    for line in cell.split('\n') {
        let Some(list) = NUMBER_LIST.captures(line).and_then(|found| found.get(1)) else {
            sentences.push(unescaped(line));
            continue;
        };
        let before = unescaped(&line[..list.start() - 1]);
        let after = unescaped(&line[list.end() + 1..]);
        for run in list.as_str().split(", ") {
            let (first, last) = run.split_once('–').unwrap_or((run, run));
            let first: u32 = first.parse().ok()?;
            let last: u32 = last.parse().ok()?;
            for number in first..=last {
                sentences.push(format!("{before}{number}{after}"));
                if sentences.len() > MOST_CASES {
                    return None;
                }
            }
        }
    }
    Some(sentences)
}

fn unescaped(text: &str) -> String {
    let mut pieces = Vec::new();
    for piece in text.split("\\\\") {
        pieces.push(piece.replace("\\[", "[").replace("\\n", "\n"));
    }
    pieces.join("\\")
}
