//! Reads tables and doc strings.

use super::{Parser, State, UNICODE_LINE_ENDS, is_line_end};
use crate::{
    decode,
    model::DocString,
    spec::{
        ast::Row,
        line::{self, Fence, RowLine},
    },
    text::counted,
};

impl Parser<'_> {
    /// Reads a table row or a doc string. Gives `false` if none starts here or may stand here.
    pub(super) fn try_argument(&mut self, source: &str, trimmed: &str) -> bool {
        if !self.waiting_tags.is_empty() {
            return false;
        }

        let takes_rows = matches!(
            self.state,
            State::Steps | State::ExamplesProse | State::ExamplesTable
        );
        if takes_rows && trimmed.starts_with('|') {
            self.read_row();
            return true;
        }
        if self.state == State::Steps
            && let Some(fence) = line::doc_string_fence(trimmed)
        {
            self.read_doc_string(&fence, line::indentation(source));
            return true;
        }
        false
    }

    fn read_row(&mut self) {
        let line = self.line_number;
        let written = self.take_written_line(ends_in_a_cell);
        let first_bar = written.find('|').unwrap_or(0);
        let RowLine {
            mut cells,
            left_over,
        } = line::row(&written[first_bar..]);
        let left_over = decode::tidied(&left_over);
        let left_over = line::trimmed(&left_over);

        if self.state == State::Steps && self.current_step().has_table_first() {
            self.error(
                "this step already has a table",
                "Move the row up to the others.",
            );
            return;
        }
        if self.state == State::ExamplesProse {
            // The header of Examples names placeholders. It is no data, so it is tidied.
            for name in &mut cells {
                *name = decode::tidied(name).trim().into();
            }
            self.state = State::ExamplesTable;
        }

        if let Some(first) = self.current_table().first()
            && first.cells.len() != cells.len()
        {
            let expected = first.cells.len();
            self.report_uneven_row(&cells, left_over, expected);
            return;
        }
        self.current_table().push(Row { cells, line });

        if !left_over.is_empty() && !left_over.starts_with('#') {
            let cause = "the text after this row's last | is ignored";
            let warning = self.problem(line, cause, "End the row with | to make it a cell.");
            self.findings.warnings.push(warning);
        }
    }

    fn current_table(&mut self) -> &mut Vec<Row> {
        if self.state == State::Steps {
            &mut self.current_step().table
        } else {
            &mut self.current_examples().rows
        }
    }

    fn report_uneven_row(&mut self, cells: &[String], left_over: &str, expected: usize) {
        // An empty row holds nothing that could land in the wrong column.
        if left_over.is_empty() && cells.iter().all(String::is_empty) {
            return;
        }
        let found = counted(cells.len(), "cell");
        let help = if left_over.is_empty() {
            "Give every row the same cells. Write a | inside a cell as \\|."
        } else {
            "End the row with |."
        };
        self.error(
            format!("this row has {found}, but the first has {expected}"),
            help,
        );
    }

    /// Reads from the line after `fence` up to the fence that closes it.
    fn read_doc_string(&mut self, fence: &Fence, indentation: usize) {
        if self.current_step().doc_string.is_some() {
            self.error(
                "this step already has a doc string",
                "Join the two, or give each a step of its own.",
            );
            return;
        }

        let opening_line = self.line_number;
        let delimiter = fence.delimiter;
        let mut content =
            Content::new(delimiter, indentation, self.written_lines[opening_line - 1]);
        while let Some(source) = self.advance() {
            let trimmed = line::trimmed(source);
            if line::doc_string_fence(trimmed).is_some_and(|closing| closing.delimiter == delimiter)
            {
                let doc_string = DocString {
                    media_type: fence.media_type.into(),
                    content: content.finish(),
                };
                self.current_step().doc_string = Some(Box::new((opening_line, doc_string)));
                return;
            }
            if !content.is_mid_line && line::indentation(source) < indentation {
                self.doubt_fence_if_gherkin(trimmed, opening_line, delimiter);
            }
            content.push(self.written_lines[self.line_number - 1]);
        }
        self.report_unclosed_doc_string(opening_line, delimiter);
    }

    /// A heading or a step to the left of a doc string's fence suggests that it was left open.
    fn doubt_fence_if_gherkin(&mut self, text: &str, opening_line: usize, delimiter: &str) {
        if self.doubtful_fence.is_some() {
            return;
        }
        if self.dialect.heading(text).is_some() || self.dialect.step(text).is_some() {
            let cause = format!(
                "this doc string takes in line {}, which looks like Gherkin",
                self.line_number
            );
            let help = format!("If it should end before that, close it with {delimiter}.");
            self.doubtful_fence = Some(self.problem(opening_line, cause, help));
        }
    }

    fn report_unclosed_doc_string(&mut self, opening_line: usize, delimiter: &str) {
        // An earlier doc string that was left open has put every later fence out of step.
        let line = match self.doubtful_fence.take() {
            Some(doubt) => doubt.line,
            None => opening_line,
        };
        let cause = format!("the file ends inside the doc string that opens on line {line}");
        let help = format!("Close it with {delimiter} on a line of its own.");
        self.error_at_end(line, &cause, &help);
    }

    /// A doc string that was left open ends where the next one starts. If errors follow, it is
    /// their likely cause, so the doubt about it becomes an error too.
    pub(super) fn report_doubtful_fence(&mut self) {
        let Some(doubt) = self.doubtful_fence.take() else {
            return;
        };
        if self
            .findings
            .errors
            .iter()
            .any(|error| error.line > doubt.line)
        {
            self.findings.errors.push(doubt);
        } else {
            self.findings.warnings.push(doubt);
        }
    }
}

/// Whether the line end just before `offset` is inside a cell of a row.
fn ends_in_a_cell(lines: &str, offset: usize) -> bool {
    let (before, after) = lines.split_at(offset);
    !before.trim_end().ends_with('|') && after.contains('|')
}

/// The content of a doc string, gathered line by line.
struct Content {
    text: String,
    delimiter: &'static str,
    /// The delimiter with a backslash before each character, as the content must spell it.
    escaped_delimiter: String,
    /// The indentation of the opening fence, which is taken off each line.
    indentation: usize,
    /// If the opening line ends as usual, Unicode's line ends are data.
    keeps_unicode_line_ends: bool,
    /// Whether the last piece ended in such data, so that the next one continues its line.
    is_mid_line: bool,
}

impl Content {
    fn new(delimiter: &'static str, indentation: usize, opening_line: &str) -> Self {
        Self {
            text: String::new(),
            delimiter,
            escaped_delimiter: delimiter
                .chars()
                .flat_map(|character| ['\\', character])
                .collect(),
            indentation,
            keeps_unicode_line_ends: opening_line.ends_with('\n'),
            is_mid_line: false,
        }
    }

    /// Adds a line as it was written, with its line end.
    fn push(&mut self, written: &str) {
        let line = written.strip_suffix(is_line_end).unwrap_or(written);
        let line_end = &written[line.len()..];

        let margin = if self.is_mid_line {
            0
        } else {
            line::indentation(line).min(self.indentation)
        };
        let unindented: String = line.chars().skip(margin).collect();
        self.text += &unindented.replace(&self.escaped_delimiter, self.delimiter);

        self.is_mid_line = self.keeps_unicode_line_ends && line_end.ends_with(UNICODE_LINE_ENDS);
        self.text += if self.is_mid_line { line_end } else { "\n" };
    }

    /// The last line end belongs to the closing fence.
    fn finish(mut self) -> String {
        self.text.pop();
        self.text
    }
}
