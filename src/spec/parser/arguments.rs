//! Tables and doc strings.

use super::{Parser, Place, UNICODE_LINE_ENDS};
use crate::{
    decode,
    model::DocString,
    problem::Problem,
    spec::{ast::Row, line},
    text::counted,
};

impl Parser<'_> {
    /// Reads a table row or a doc string, if one starts here and may stand here.
    pub(super) fn read_argument(&mut self, source: &str, trimmed: &str) -> bool {
        let takes_rows = matches!(
            self.place,
            Place::Steps | Place::ExamplesProse | Place::ExamplesTable
        );
        if !self.tags.is_empty() || !takes_rows {
            return false;
        }
        if trimmed.starts_with('|') {
            self.row();
            return true;
        }
        match line::doc_string_fence(trimmed).filter(|_| self.place == Place::Steps) {
            Some(_) if self.last_step().doc_string.is_some() => {
                self.error(
                    "this step already has a doc string",
                    "Join the two, or give each a step of its own.",
                );
            }
            Some((fence, media_type)) => {
                self.doc_string(fence, media_type, line::indentation(source))
            }
            None => return false,
        }
        true
    }

    fn row(&mut self) {
        let line = self.number;
        let written = self.written_line(|whole, end| {
            !whole[..end].trim_end().ends_with('|') && whole[end..].contains('|')
        });
        let (mut cells, left_over) = line::cells(&written[written.find('|').unwrap_or(0)..]);
        let left_over = decode::tidied(&left_over);
        // The headings of Examples name placeholders, and are no data.
        if self.place == Place::ExamplesProse {
            cells = cells
                .iter()
                .map(|name| decode::tidied(name).trim().into())
                .collect();
        }
        let (found, left_over) = (cells.len(), line::trimmed(&left_over));
        let rows = if self.place == Place::Steps {
            let step = self.last_step();
            if step
                .table
                .last()
                .zip(step.doc_string.as_ref())
                .is_some_and(|(row, doc_string)| row.line < doc_string.0)
            {
                return self.error(
                    "this step already has a table",
                    "Move the row up to the others.",
                );
            }
            &mut self.last_step().table
        } else {
            self.place = Place::ExamplesTable;
            &mut self
                .block()
                .examples
                .last_mut()
                .expect("Examples are open")
                .rows
        };
        let expected = rows.first().map_or(found, |first| first.cells.len());
        if found != expected {
            // An empty row holds nothing that could land in the wrong column.
            if left_over.is_empty() && cells.iter().all(String::is_empty) {
                return;
            }
            let help = if left_over.is_empty() {
                "Give every row the same cells. Write a | inside a cell as \\|."
            } else {
                "End the row with |."
            };
            return self.error(
                format!(
                    "this row has {}, but the first has {expected}",
                    counted(found, "cell")
                ),
                help,
            );
        }
        rows.push(Row { cells, line });
        if !left_over.is_empty() && !left_over.starts_with('#') {
            self.warn(
                line,
                "the text after this row's last | is ignored",
                "End the row with | to make it a cell.",
            );
        }
    }

    /// An open doc string ends at the next one's start, and the errors that follow hide their cause.
    pub(super) fn blame_doubtful_fence(&mut self) {
        let Some(doubt) = self.doubtful_fence.take() else {
            return;
        };
        let has_consequences = self
            .findings
            .errors
            .iter()
            .any(|error| error.line > doubt.line);
        if has_consequences {
            self.findings.errors.push(doubt);
        } else {
            self.findings.warnings.push(doubt);
        }
    }

    fn doc_string(&mut self, fence: &'static str, media_type: &str, indentation: usize) {
        let opening = self.number;
        let escaped_fence: String = fence
            .chars()
            .flat_map(|character| ['\\', character])
            .collect();
        // If the opening line ends as usual, Unicode's line ends are data.
        let keeps_line_ends = self.written[opening - 1].ends_with('\n');
        let (mut content, mut is_mid_line) = (String::new(), false);
        while let Some(&source) = self.lines.get(self.number) {
            self.number += 1;
            let trimmed = line::trimmed(source);
            if line::doc_string_fence(trimmed).is_some_and(|(closing, _)| closing == fence) {
                content.pop();
                let doc_string = DocString {
                    media_type: media_type.trim().into(),
                    content,
                };
                self.last_step().doc_string = Some(Box::new((opening, doc_string)));
                return;
            }
            let own_indentation = line::indentation(source);
            let is_structure =
                || self.dialect.heading(trimmed).is_some() || self.dialect.step(trimmed).is_some();
            if !is_mid_line
                && own_indentation < indentation
                && self.doubtful_fence.is_none()
                && is_structure()
            {
                let cause = format!(
                    "this doc string takes in line {}, which looks like Gherkin",
                    self.number
                );
                let help = format!("If it should end before that, close it with {fence}.");
                self.doubtful_fence = Some(self.quoted(opening, Problem::new(cause, help)));
            }
            let written = self.written[self.number - 1];
            let text = written
                .strip_suffix(|c| c == '\n' || UNICODE_LINE_ENDS.contains(&c))
                .unwrap_or(written);
            let margin = if is_mid_line {
                0
            } else {
                line::indentation(text).min(indentation)
            };
            content += &text
                .chars()
                .skip(margin)
                .collect::<String>()
                .replace(&escaped_fence, fence);
            is_mid_line = keeps_line_ends && written.ends_with(UNICODE_LINE_ENDS);
            content += if is_mid_line {
                &written[text.len()..]
            } else {
                "\n"
            };
        }
        let opening = self
            .doubtful_fence
            .take()
            .map_or(opening, |doubt| doubt.line);
        let cause = format!("the file ends inside the doc string that opens on line {opening}");
        self.error_at_end(
            opening,
            &cause,
            &format!("Close it with {fence} on a line of its own."),
        );
    }
}
