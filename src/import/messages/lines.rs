//! Parses the lines of a file on all cores, and hands them over in order.

use std::{
    io::{self, BufRead, Read},
    path::Path,
};

use super::wire::Envelope;
use crate::{
    import::{
        format::{DAMAGED, parse_json},
        in_order::map_in_order,
    },
    problem::{AtPath, Problem, Result},
};

const BATCH_BYTES: u64 = 128 << 10;
const MOST_LINE_BYTES: u64 = 256 << 20;

/// A blank line has no message.
type ParsedLine = Result<Option<Envelope>, Box<Problem>>;

/// Gives `take` each message with the number of its line. Returns the number of the last line.
pub fn read(
    path: &Path,
    mut reader: impl BufRead + Send,
    mut take: impl FnMut(usize, Envelope) -> Result + Send,
) -> Result<usize> {
    let mut line_number = 0;
    map_in_order(
        || next_batch(&mut reader).at_path(path, "read"),
        |batch| Ok(parse_batch(&batch)),
        |parsed_lines| {
            for parsed in parsed_lines {
                line_number += 1;
                match parsed {
                    Ok(Some(message)) => take(line_number, message)?,
                    Ok(None) => {}
                    Err(problem) => return Err(problem.at(path.display(), line_number).into()),
                }
            }
            Ok(())
        },
    )?;
    Ok(line_number)
}

/// Gives some whole lines, or `None` at the end of the file.
fn next_batch(reader: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    // There is room for the rest of a usual line, so that the batch need not be moved.
    let mut batch = Vec::with_capacity(2 * BATCH_BYTES as usize);
    reader.take(BATCH_BYTES).read_to_end(&mut batch)?;
    reader.take(MOST_LINE_BYTES).read_until(b'\n', &mut batch)?;
    if batch.is_empty() {
        return Ok(None);
    }
    Ok(Some(batch))
}

fn parse_batch(batch: &[u8]) -> Vec<ParsedLine> {
    let mut parsed_lines = Vec::new();
    let mut start = 0;
    // A large run has a hundred megabytes, and `memchr` finds their line ends many times faster than `split`.
    for end in memchr::memchr_iter(b'\n', batch) {
        parsed_lines.push(parse_line(&batch[start..=end]));
        start = end + 1;
    }
    if start < batch.len() {
        parsed_lines.push(parse_line(&batch[start..]));
    }
    parsed_lines
}

fn parse_line(line: &[u8]) -> ParsedLine {
    if line.len() as u64 >= MOST_LINE_BYTES {
        let cause = format!(
            "this line passes the limit of {} MiB",
            MOST_LINE_BYTES >> 20
        );
        return Err(Problem::new(cause, "Attach less in one step.").into());
    }
    // Files that were joined may each have begun with a byte-order mark.
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let line = line.trim_ascii();
    if line.is_empty() {
        return Ok(None);
    }
    if !line.starts_with(b"{") {
        return Err(Problem::new("this line is not a JSON object", DAMAGED).into());
    }

    match parse_json(line) {
        Ok(message) => Ok(Some(message)),
        Err(error) => Err(Problem::new(cause_of(&error), DAMAGED).into()),
    }
}

fn cause_of(error: &serde_json::Error) -> String {
    let reason = error.to_string().replace(" at line 1 ", " at ");
    if error.is_data() {
        format!("this line is not a valid message: {reason}")
    } else {
        format!("this line is not JSON: {reason}")
    }
}
