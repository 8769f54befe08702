//! Finds what each column of a question sheet holds, and reads a row by it.

use super::{Question, category_named, sheet::Row};
use crate::games::words::is_control;

pub const USAGE: &str = "no row is a header. One row must name the columns category, question, answer and at \
                         least one of wrong 1, wrong 2 and so on.";
const MOST_CHOICES: usize = 8;

#[derive(Debug, PartialEq, Eq)]
pub struct Columns {
    category: usize,
    question: usize,
    answer: usize,
    others: Others,
    width: usize,
}

#[derive(Debug, PartialEq, Eq)]
enum Others {
    Wrong(Vec<usize>),
    /// Every choice, each with the letter or number of its heading. The answer names one of them.
    Choices(Vec<(String, usize)>),
}

impl Columns {
    /// `None` unless `cells` is a header. Columns with other headings are ignored.
    pub fn find(cells: &[String]) -> Option<Self> {
        let plain = |cell: &String| {
            cell.to_lowercase()
                .replace(|letter: char| !letter.is_alphanumeric(), "")
        };
        let headings: Vec<String> = cells.iter().map(plain).collect();
        let column = |names: &[&str]| {
            names
                .iter()
                .find_map(|name| headings.iter().position(|found| found == name))
        };
        let is_wrong = |heading: &str| {
            ["wrong", "incorrect", "distractor"]
                .iter()
                .any(|word| heading.starts_with(word))
        };
        let wrong: Vec<usize> = (0..headings.len())
            .filter(|index| is_wrong(&headings[*index]))
            .collect();
        let choices: Vec<_> = headings
            .iter()
            .zip(0..)
            .filter_map(|(text, index)| Some((label(text)?, index)))
            .collect();
        Some(Self {
            category: column(&["category"])?,
            question: column(&["question"])?,
            answer: column(&["correctanswer", "rightanswer", "answer", "correct"])?,
            others: match (wrong.is_empty(), choices.is_empty()) {
                (false, _) => Others::Wrong(wrong),
                (true, false) => Others::Choices(choices),
                (true, true) => return None,
            },
            width: cells.len(),
        })
    }

    pub fn question(&self, row: &Row) -> Result<Question, String> {
        if row.runs_on {
            return Err(
                "a quotation mark is not closed. Close it, and write \"\" for one inside a cell."
                    .into(),
            );
        }
        if row
            .cells
            .iter()
            .skip(self.width)
            .any(|cell| !cell.is_empty())
        {
            return Err("the row has more cells than the header. Put quotes round text with a separator in it.".into());
        }
        let cell = |index: usize| row.cells.get(index).map_or("", String::as_str);
        let filled = |index, what| match cell(index) {
            "" => Err(format!(
                "the {what} is blank. Fill it in, or remove the row."
            )),
            text => Ok(text),
        };
        let category = category_named(cell(self.category))?;
        let text = filled(self.question, "question")?;
        let answer = filled(self.answer, "answer")?;
        let (answer, others): (&str, Vec<usize>) = match &self.others {
            Others::Wrong(columns) => (answer, columns.clone()),
            Others::Choices(choices) => {
                let right = chosen(choices, answer, cell)?;
                (
                    cell(right),
                    choices
                        .iter()
                        .map(|(_, index)| *index)
                        .filter(|index| *index != right)
                        .collect(),
                )
            }
        };
        let mut wrong: Vec<String> = others
            .into_iter()
            .map(cell)
            .filter(|cell| !cell.is_empty())
            .map(Into::into)
            .collect();
        // So that the order of the columns makes no difference to a seeded game.
        wrong.sort();
        if !(1..MOST_CHOICES).contains(&wrong.len()) {
            Err(format!(
                "the question has {} wrong answers. Give it 1 to {}.",
                wrong.len(),
                MOST_CHOICES - 1
            ))
        } else if wrong.iter().any(|wrong| wrong == answer) {
            Err(format!(
                "\"{answer}\" is both the answer and a wrong answer. Change one of them."
            ))
        } else if [text, answer]
            .into_iter()
            .chain(wrong.iter().map(String::as_str))
            .any(|cell| cell.contains(is_control))
        {
            Err(
                "the row has a control character. Remove it, or save the sheet as \"CSV UTF-8\"."
                    .into(),
            )
        } else {
            Ok(Question {
                category,
                text: text.into(),
                answer: answer.into(),
                wrong,
            })
        }
    }
}

/// The "b" of a heading such as "B", "Option B" or "Choice B".
fn label(heading: &str) -> Option<String> {
    let label = ["option", "choice", "answer"]
        .iter()
        .find_map(|word| heading.strip_prefix(word))
        .unwrap_or(heading);
    matches!(label.as_bytes(), [b'a'..=b'h' | b'1'..=b'8']).then(|| label.into())
}

/// The column of the choice that `answer` names, by its text or by its heading.
fn chosen<'a>(
    choices: &[(String, usize)],
    answer: &str,
    cell: impl Fn(usize) -> &'a str,
) -> Result<usize, String> {
    let filled = || choices.iter().filter(|(_, index)| !cell(*index).is_empty());
    let by_text = filled().find(|(_, index)| cell(*index) == answer);
    let by_text = by_text.or_else(|| {
        filled().find(|(_, index)| cell(*index).to_lowercase() == answer.to_lowercase())
    });
    match (
        by_text,
        filled().find(|(label, _)| label.eq_ignore_ascii_case(answer)),
    ) {
        (Some(first), Some(second)) if first != second => Err(format!(
            "the answer \"{answer}\" is the text of one choice and the heading of another. Put that text in the \
             column of that heading."
        )),
        (Some((_, index)), _) | (_, Some((_, index))) => Ok(*index),
        (None, None) => Err(format!(
            "the answer \"{answer}\" is none of the choices. Give its text or its heading."
        )),
    }
}
