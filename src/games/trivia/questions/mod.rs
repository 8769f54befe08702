//! Trivia's multiple-choice questions: the built-in bank, or a team's own.

mod columns;
mod sheet;
#[cfg(test)]
mod tests;

use std::{fs, path::Path};

use self::columns::Columns;
use super::engine::{Category, Rules};
use crate::games::{dice::Dice, words::join_list};

const CATEGORIES: [Category; 5] = [
    Category::Pop,
    Category::Science,
    Category::Sports,
    Category::Rock,
    Category::Winning,
];
const MOST_PROBLEMS_SHOWN: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq)]
struct Question {
    category: Category,
    text: String,
    answer: String,
    wrong: Vec<String>,
}

/// Has a question for every category that its rules can ask.
#[derive(Debug)]
pub struct QuestionBank {
    questions: Vec<Question>,
    /// Those not asked since their category was last shuffled.
    fresh: Vec<Question>,
}

/// What is wrong with a file, and on which line if it is one line's fault.
type Problem = (Option<usize>, String);

impl QuestionBank {
    pub fn built_in(rules: Rules) -> Result<Self, String> {
        Self::parse(
            "the built-in questions",
            include_bytes!("questions.csv"),
            rules,
        )
    }

    /// The error has a line for each problem.
    pub fn read(path: &Path, rules: Rules) -> Result<Self, String> {
        let source = path.display().to_string();
        let bytes = fs::read(path).map_err(|cause| {
            format!("{source}: the questions cannot be read: {cause}. Check the path.")
        })?;
        Self::parse(&source, &bytes, rules)
    }

    fn parse(source: &str, bytes: &[u8], rules: Rules) -> Result<Self, String> {
        let problems = match questions_in(bytes, rules) {
            Ok(questions) => {
                return Ok(Self {
                    questions,
                    fresh: Vec::new(),
                });
            }
            Err(problems) => problems,
        };
        let located = |(line, problem): &Problem| match line {
            Some(line) => format!("{source}:{line}: {problem}"),
            None => format!("{source}: {problem}"),
        };
        let mut lines: Vec<String> = problems
            .iter()
            .take(MOST_PROBLEMS_SHOWN)
            .map(located)
            .collect();
        if problems.len() > lines.len() {
            lines.push(format!(
                "{source}: and {} more.",
                problems.len() - lines.len()
            ));
        }
        Err(lines.join("\n"))
    }

    /// No question comes twice until its category has run out, and then the category is shuffled again.
    pub fn draw(&mut self, category: Category, dice: &mut Dice) -> Posed {
        let fits = |question: &Question| question.category == category;
        let index = self.fresh.iter().rposition(fits).unwrap_or_else(|| {
            self.fresh.extend(
                dice.shuffled(
                    self.questions
                        .iter()
                        .filter(|question| fits(question))
                        .cloned(),
                ),
            );
            self.fresh.len() - 1
        });
        let Question {
            text,
            answer,
            wrong,
            ..
        } = self.fresh.remove(index);
        let mut choices = dice.shuffled(wrong);
        let solution = dice.below(choices.len() as u32 + 1) as usize;
        choices.insert(solution, answer);
        Posed {
            text,
            choices,
            solution,
        }
    }
}

fn questions_in(bytes: &[u8], rules: Rules) -> Result<Vec<Question>, Vec<Problem>> {
    let text = sheet::text(bytes).map_err(|problem| vec![(None, problem)])?;
    let (columns, rows) = sheet::below_header(&text, Columns::find)
        .ok_or_else(|| vec![(None, columns::USAGE.into())])?;
    let mut questions = Vec::new();
    let mut problems = Vec::new();
    // A header may come again where two sheets were pasted together.
    for row in rows
        .iter()
        .filter(|row| Columns::find(&row.cells).as_ref() != Some(&columns))
    {
        match columns.question(row) {
            Ok(question) => questions.push(question),
            Err(problem) => problems.push((Some(row.line), problem)),
        }
    }
    let needed = CATEGORIES
        .into_iter()
        .filter(|category| rules == Rules::Standard || *category != Category::Winning);
    for category in needed.filter(|category| {
        questions
            .iter()
            .all(|question| question.category != *category)
    }) {
        problems.push((
            None,
            format!(
                "the category {} has no questions. Add at least one.",
                category.name()
            ),
        ));
    }
    if problems.is_empty() {
        Ok(questions)
    } else {
        Err(problems)
    }
}

fn category_named(name: &str) -> Result<Category, String> {
    CATEGORIES
        .into_iter()
        .find(|category| category.name().eq_ignore_ascii_case(name))
        .ok_or_else(|| {
            let problem = if name.is_empty() {
                "the category is blank".into()
            } else {
                format!("\"{name}\" is no category")
            };
            format!(
                "{problem}. The categories are {}.",
                join_list(CATEGORIES.map(Category::name))
            )
        })
}

/// A question as it is put to a player.
pub struct Posed {
    pub text: String,
    choices: Vec<String>,
    solution: usize,
}

impl Posed {
    pub fn lettered(&self) -> impl Iterator<Item = (char, &String)> {
        ('A'..).zip(&self.choices)
    }

    /// "A to D".
    pub fn letters(&self) -> String {
        format!(
            "A to {}",
            self.lettered().last().map_or('A', |(letter, _)| letter)
        )
    }

    pub fn solution(&self) -> &str {
        &self.choices[self.solution]
    }

    /// Whether the choice that `entry` names, by its letter or else in full, is the right one.
    pub fn judge(&self, entry: &str) -> Option<bool> {
        let by_letter = self
            .lettered()
            .position(|(letter, _)| entry.eq_ignore_ascii_case(&letter.to_string()));
        let in_full = || {
            self.choices
                .iter()
                .position(|choice| choice.to_lowercase() == entry.to_lowercase())
        };
        by_letter
            .or_else(in_full)
            .map(|choice| choice == self.solution)
    }
}
