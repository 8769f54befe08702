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
const LINE_BYTES: u64 = 256 << 20;

/// A blank line has no message, and nor has one that we do not use.
type Parsed = Result<Option<Envelope>, Box<Problem>>;

/// Gives `take` each message with the number of its line. Returns the number of the last line.
pub fn read(
    path: &Path,
    mut reader: impl BufRead + Send,
    mut take: impl FnMut(usize, Envelope) -> Result + Send,
) -> Result<usize> {
    let mut number = 0;
    let take_batch = |batch: Vec<Parsed>| {
        for line in batch {
            number += 1;
            if let Some(message) = line.map_err(|problem| problem.at(path.display(), number))? {
                take(number, message)?;
            }
        }
        Ok(())
    };
    map_in_order(
        || next_batch(&mut reader).at_path(path, "read"),
        |batch| Ok(parse_batch(&batch)),
        take_batch,
    )?;
    Ok(number)
}

/// Some whole lines, or `None` at the end of the file.
fn next_batch(reader: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    // With room for the rest of a usual line.
    let mut batch = Vec::with_capacity(2 * BATCH_BYTES as usize);
    reader.take(BATCH_BYTES).read_to_end(&mut batch)?;
    reader.take(LINE_BYTES).read_until(b'\n', &mut batch)?;
    Ok((!batch.is_empty()).then_some(batch))
}

fn parse_batch(batch: &[u8]) -> Vec<Parsed> {
    let ends = memchr::memchr_iter(b'\n', batch)
        .map(|end| end + 1)
        .chain([batch.len()]);
    let lines = ends.scan(0, |start, end| {
        Some(&batch[std::mem::replace(start, end)..end])
    });
    lines.filter(|line| !line.is_empty()).map(parse).collect()
}

fn parse(line: &[u8]) -> Parsed {
    if line.len() as u64 >= LINE_BYTES {
        let cause = format!("this line passes the limit of {} MiB", LINE_BYTES >> 20);
        return Err(Problem::new(cause, "Attach less in one step.").into());
    }
    // Files that were joined may each have begun with a byte-order mark.
    let line = line
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(line)
        .trim_ascii();
    if line.is_empty() || is_step_started(line) {
        return Ok(None);
    }
    if !line.starts_with(b"{") {
        return Err(Problem::new("this line is not a JSON object", DAMAGED).into());
    }
    parse_json(line).map(Some).map_err(|error| {
        let kind = if error.is_data() {
            "a valid message"
        } else {
            "JSON"
        };
        Problem::new(
            format!(
                "this line is not {kind}: {}",
                error.to_string().replace(" at line 1 ", " at ")
            ),
            DAMAGED,
        )
        .into()
    })
}

/// A third of all lines say only that a step started. One that may be cut, or joined to another, is parsed after all.
fn is_step_started(line: &[u8]) -> bool {
    let count = |bracket: u8| memchr::memchr_iter(bracket, line).count();
    line.starts_with(br#"{"testStepStarted":{""#)
        && line.ends_with(b"}}")
        && count(b'{') == 3
        && count(b'}') == 3
}
