//! Plays the table of "these turns are played:".

use super::{
    facts::{Fact, check},
    steps::{Action, must},
    table::TriviaTable,
};
use crate::games::{words::number, world::StepResult};

const USAGE: &str = "Put a table under this step, with the columns player, roll and answer, and a row for each turn.";

/// The first three columns play the turn. The others, if present, are checked.
#[derive(Clone, Copy, PartialEq)]
enum Column {
    Player,
    Roll,
    Answer,
    Turn,
    Category,
    Place,
    Coins,
    Penalised,
    Note,
}

impl Column {
    fn named(heading: &str) -> StepResult<Self> {
        Ok(
            match heading
                .to_lowercase()
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
                .as_str()
            {
                "player" => Self::Player,
                "roll" => Self::Roll,
                "answer" => Self::Answer,
                "turn" => Self::Turn,
                "category" => Self::Category,
                "place" => Self::Place,
                "coins" | "gold coins" | "points" => Self::Coins,
                "jailed" | "penalty box" => Self::Penalised,
                "note" | "notes" | "comment" => Self::Note,
                _ => {
                    return Err(format!(
                        "The table has a column \"{heading}\". Its columns are player, roll and answer, and if you \
                     wish turn, category, place, coins, penalty box and note."
                    ));
                }
            },
        )
    }
}

struct Row<'a> {
    columns: &'a [Column],
    cells: &'a [String],
}

impl Row<'_> {
    fn cell(&self, column: Column) -> Option<&str> {
        self.columns
            .iter()
            .position(|known| *known == column)
            .map(|index| content(&self.cells[index]))
    }

    fn filled(&self, column: Column) -> Option<&str> {
        self.cell(column).filter(|cell| !cell.is_empty())
    }
}

/// A dash stands for nothing, and so does a cell of Markdown's ruled line.
fn content(cell: &str) -> &str {
    if cell.chars().all(|character| "-–—: ".contains(character)) {
        ""
    } else {
        cell.trim()
    }
}

pub fn play(table: &mut TriviaTable, rows: &[Vec<String>]) -> StepResult {
    let rows: Vec<_> = rows
        .iter()
        .filter(|row| row.iter().any(|cell| !content(cell).is_empty()))
        .collect();
    let [header, turns @ ..] = &rows[..] else {
        return Err(USAGE.into());
    };
    let is_unused = |index: usize| rows.iter().all(|row| content(&row[index]).is_empty());
    let mut columns = Vec::new();
    for (index, heading) in header.iter().enumerate() {
        let column = if is_unused(index) {
            Column::Note
        } else {
            Column::named(heading)?
        };
        if column != Column::Note && columns.contains(&column) {
            return Err(format!(
                "The table has the column \"{heading}\" twice. Remove one."
            ));
        }
        columns.push(column);
    }
    if turns.is_empty() || !columns.contains(&Column::Player) {
        return Err(USAGE.into());
    }
    for (index, cells) in turns.iter().enumerate() {
        play_row(
            table,
            &Row {
                columns: &columns,
                cells,
            },
        )
        .map_err(|reason| {
            format!(
                "Row {} of the table (| {} |):\n{reason}",
                index + 1,
                cells.join(" | ")
            )
        })?;
    }
    Ok(())
}

fn play_row(table: &mut TriviaTable, row: &Row) -> StepResult {
    let name = row
        .filled(Column::Player)
        .ok_or("The row names no player.")?;
    let roll = row.filled(Column::Roll).map(number).transpose()?;
    let answer = row.filled(Column::Answer).map(is_correct).transpose()?;
    if roll.is_none() && answer.is_none() {
        return Err("The row has neither a roll nor an answer.".into());
    }
    if let Some(face) = roll {
        must(table, name, Action::Roll(face))?;
    }
    if let Some(category) = row.filled(Column::Category) {
        check(table, name, Fact::Asked(Some(category)))?;
    }
    if let Some(correct) = answer {
        must(table, name, Action::Answer(correct))?;
    }
    check_outcome(table, name, row)
}

fn check_outcome(table: &TriviaTable, name: &str, row: &Row) -> StepResult {
    if let Some(turn) = row.filled(Column::Turn)
        && number::<u32>(turn)? != table.turns()
    {
        return Err(format!(
            "Expected: this is turn {turn}.\nFound: this is turn {}.",
            table.turns()
        ));
    }
    if let Some(place) = row.filled(Column::Place) {
        check(table, name, Fact::OnPlace(number(place)?))?;
    }
    if let Some(coins) = row.filled(Column::Coins) {
        check(table, name, Fact::Coins(number(coins)?))?;
    }
    match row
        .cell(Column::Penalised)
        .map(str::to_lowercase)
        .as_deref()
    {
        None => Ok(()),
        Some("yes") => check(table, name, Fact::Penalised(true)),
        Some("no" | "") => check(table, name, Fact::Penalised(false)),
        Some(other) => Err(format!("\"{other}\" is neither yes nor no.")),
    }
}

fn is_correct(answer: &str) -> StepResult<bool> {
    // Pasted marks often carry an invisible request to be drawn as emoji.
    match answer
        .trim_end_matches(['\u{fe0e}', '\u{fe0f}'])
        .to_lowercase()
        .as_str()
    {
        "correct" | "✔" | "✓" | "✅" => Ok(true),
        "incorrect" | "✘" | "✗" | "✖" | "❌" => Ok(false),
        _ => Err(format!(
            "\"{answer}\" is not an answer. Write correct, incorrect, ✔ or ✘, or leave the cell blank."
        )),
    }
}
