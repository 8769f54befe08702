//! A table of cases as frames, in which every row is true as it reads.

use crate::{
    model::{
        Frame,
        exploration::{
            Case, CaseTable, NO_FACT, NumberedCases, cell,
            rows::{self, Row},
            sentences::with_earlier,
        },
    },
    text::counted,
};

const MOVE_HEADING: &str = "move";
const OUTCOME_HEADING: &str = "what happens";
const ANY: &str = "any";
/// What the moves show seldom repeats, so a longer table of it would be too long to read.
const MOST_ROWS_WITH_CAPTIONS: usize = 70;

/// A table before it is put into words.
struct Part {
    caption: String,
    result_heading: String,
    rows: Vec<Row>,
}

/// `limit` says why there may be more cases.
pub fn frames(table: &CaseTable, limit: Option<&str>) -> Vec<Frame> {
    let numbered = table.numbered();
    let parts = fewest_rows(table, &numbered);

    let mut frames = vec![Frame::new(extent(table, limit))];
    for part in parts {
        frames.push(part.frame(&table.columns, &numbered));
    }
    frames
}

/// One table is the easier to read, but where facts are independent it repeats itself.
fn fewest_rows(table: &CaseTable, numbered: &NumberedCases) -> Vec<Part> {
    let whole = whole_outcomes(table, numbered);
    let mut by_topic = Vec::from_iter(what_is_shown(table, numbered));
    by_topic.retain(|part| part.rows.len() <= MOST_ROWS_WITH_CAPTIONS);
    by_topic.extend(changes_by_topic(table, numbered));

    let rows_by_topic: usize = by_topic.iter().map(|part| part.rows.len()).sum();
    let has_captions = table.cases.iter().any(|case| !case.captions.is_empty());
    let is_too_long = has_captions && whole.rows.len() > MOST_ROWS_WITH_CAPTIONS;
    if by_topic.is_empty() || (whole.rows.len() <= rows_by_topic && !is_too_long) {
        vec![whole]
    } else {
        by_topic
    }
}

fn extent(table: &CaseTable, limit: Option<&str>) -> String {
    let others = match limit {
        Some(limit) => format!("{limit}, so play may reach others"),
        None => "Play reaches no others".into(),
    };
    format!(
        "Tried: {}, which is every move in {}. {others}.",
        counted(table.cases.len(), "case"),
        counted(table.situation_count(), "situation")
    )
}

/// One table with all that each move shows and changes.
fn whole_outcomes(table: &CaseTable, numbered: &NumberedCases) -> Part {
    let mut outcomes = Vec::new();
    for case in &table.cases {
        let mut lines = case.captions.clone();
        for topic in case.effects.keys() {
            lines.extend(effect_in_words(table, case, topic));
        }
        if case.effects.is_empty() {
            lines.push("nothing changes".into());
        }
        outcomes.push(lines);
    }

    let mut caption = "What happens in each case.".to_owned();
    let shared = take_shared_lines(&mut outcomes);
    if !shared.is_empty() {
        caption += &format!(" In all of them: {}.", shared.join("; "));
    }
    let results = outcomes.iter().map(|lines| Some(lines.join("\n")));
    Part {
        caption,
        result_heading: OUTCOME_HEADING.into(),
        rows: rows::summarise(&numbered.cases, results.collect()),
    }
}

/// Takes out the lines that every outcome has, unless that would leave one of them empty.
fn take_shared_lines(outcomes: &mut [Vec<String>]) -> Vec<String> {
    let mut shared = outcomes.first().cloned().unwrap_or_default();
    shared.retain(|line| outcomes.iter().all(|lines| lines.contains(line)));
    if outcomes.iter().any(|lines| lines.len() <= shared.len()) {
        return Vec::new();
    }
    for lines in outcomes {
        lines.retain(|line| !shared.contains(line));
    }
    shared
}

/// `None` if no move shows anything.
fn what_is_shown(table: &CaseTable, numbered: &NumberedCases) -> Option<Part> {
    let mut shown = Vec::new();
    for case in &table.cases {
        shown.push((!case.captions.is_empty()).then(|| case.captions.join("\n")));
    }
    let rows = rows::summarise(&numbered.cases, shown);
    (!rows.is_empty()).then(|| Part {
        caption: "What each move shows.".into(),
        result_heading: OUTCOME_HEADING.into(),
        rows,
    })
}

/// A table for each fact that some move changes.
fn changes_by_topic(table: &CaseTable, numbered: &NumberedCases) -> Vec<Part> {
    let mut parts = Vec::new();
    for topic in table.changed_topics() {
        let cases = table.cases.iter();
        let results = cases.map(|case| effect_in_words(table, case, topic));
        parts.push(Part {
            caption: format!(
                "What changes: {topic}. In any other case that was tried, it stays as it was."
            ),
            result_heading: format!("then: {topic}"),
            rows: rows::summarise(&numbered.cases, results.collect()),
        });
    }
    parts
}

/// `None` if the move leaves this fact as it was.
fn effect_in_words(table: &CaseTable, case: &Case, topic: &String) -> Option<String> {
    let after = case.effects.get(topic)?.as_str();
    let before = case.before.get(topic).map(String::as_str);
    if after == NO_FACT {
        return Some(change_in_words(None, before));
    }
    // A column already says what its own fact was.
    if table.columns.contains(topic) {
        return Some(after.into());
    }
    Some(change_in_words(Some(after), before))
}

/// "Ann has 4300 points (before: 5000)"
pub fn change_in_words(after: Option<&str>, before: Option<&str>) -> String {
    match (after, before) {
        (Some(after), Some(before)) => with_earlier(after, before),
        (Some(after), None) => after.into(),
        (None, before) => format!("no longer: {}", before.unwrap_or(NO_FACT)),
    }
}

impl Part {
    fn frame(self, columns: &[String], numbered: &NumberedCases) -> Frame {
        let mut header = columns.to_vec();
        header.push(MOVE_HEADING.into());
        header.push(self.result_heading);

        let mut body = Vec::new();
        for row in self.rows {
            let mut cells = Vec::new();
            for (column, numbers) in row.conditions.iter().enumerate() {
                let is_fact = column < columns.len();
                cells.push(cell_text(numbers, &numbered.values[column], is_fact));
            }
            cells.push(row.result);
            body.push(cells);
        }

        let caption = self.caption + &notation(&body);
        Frame::new(caption).table([header].into_iter().chain(body))
    }
}

/// A fact makes no difference only if every one of its values was tried with the row's other cells.
fn cell_text(numbers: &[usize], values: &[&str], is_fact: bool) -> String {
    if is_fact && values.len() > 1 && numbers.len() == values.len() {
        return ANY.into();
    }
    cell::fold(numbers.iter().map(|&number| values[number]))
}

/// Explains the notation that these rows use, and no other.
fn notation(rows: &[Vec<String>]) -> String {
    let mut conditions = Vec::new();
    for row in rows {
        conditions.extend(&row[..row.len() - 1]);
    }

    let mut notes = String::new();
    if conditions.iter().any(|cell| *cell == ANY) {
        notes += " “any” means each value of that fact that came up here.";
    }
    if conditions.iter().any(|cell| cell::has_number_list(cell)) {
        notes += " Numbers in brackets are alternatives: [1–3, 8] means 1, 2, 3 or 8.";
    }
    if conditions.iter().any(|cell| cell.contains('\n')) {
        notes += " A fact or move with several lines stands for any one of them.";
    }
    notes
}

#[cfg(test)]
mod tests;
