//! Parses the lines of a file on all cores, and hands them over in order.

use std::{
    io::{self, BufRead, Read},
    path::Path,
};

use rayon::prelude::*;

use super::wire::Envelope;
use crate::problem::{AtPath, Problem, Result};

const BATCH_BYTES: u64 = 1 << 20;
const LINE_BYTES: u64 = 256 << 20;
const DAMAGED: &str = "The file is cut short or damaged. Run the suite again.";

/// A blank line has no message, and nor has one that we do not use.
type Parsed = Result<Option<Envelope>, Box<Problem>>;

/// Gives `take` each message with the number of its line. Returns the number of the last line.
pub fn read(
    path: &Path,
    mut reader: impl BufRead + Send,
    mut take: impl FnMut(usize, Envelope) -> Result + Send,
) -> Result<usize> {
    let (mut buffer, mut parsed, mut number) = (Vec::new(), Vec::<Parsed>::new(), 0);
    loop {
        let take_parsed = || {
            parsed.drain(..).try_for_each(|line| {
                number += 1;
                line.map_err(|problem| problem.at(path.display(), number))?
                    .map_or(Ok(()), |message| take(number, message))
            })
        };
        let (taken, next) = rayon::join(take_parsed, || next_batch(&mut reader, &mut buffer));
        taken?;
        parsed = next.at_path(path, "read")?;
        if parsed.is_empty() {
            return Ok(number);
        }
    }
}

fn next_batch(reader: &mut impl BufRead, buffer: &mut Vec<u8>) -> io::Result<Vec<Parsed>> {
    buffer.clear();
    reader.take(BATCH_BYTES).read_to_end(buffer)?;
    reader.take(LINE_BYTES).read_until(b'\n', buffer)?;
    let ends = memchr::memchr_iter(b'\n', buffer).map(|end| end + 1).chain([buffer.len()]);
    let lines = ends.scan(0, |start, end| Some(&buffer[std::mem::replace(start, end)..end]));
    Ok(lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().into_par_iter().map(parse).collect())
}

fn parse(line: &[u8]) -> Parsed {
    if line.len() as u64 >= LINE_BYTES {
        let cause = format!("this line passes the limit of {} MiB", LINE_BYTES >> 20);
        return Err(Problem::new(cause, "Attach less in one step.").into());
    }
    // Files that were joined may each have begun with a byte-order mark.
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    if line.is_empty() || is_step_started(line) {
        return Ok(None);
    }
    if !line.starts_with(b"{") {
        return Err(Problem::new("this line is not a JSON object", DAMAGED).into());
    }
    // Checking the whole line as UTF-8 is much quicker than checking each string in it.
    let message = str::from_utf8(line).map_or_else(|_| serde_json::from_slice(line), serde_json::from_str);
    message.map(Some).map_err(|error| {
        let kind = if error.is_data() { "a valid message" } else { "JSON" };
        Problem::new(format!("this line is not {kind}: {}", error.to_string().replace(" at line 1 ", " at ")), DAMAGED)
            .into()
    })
}

/// A third of all lines say only that a step started. One that may be cut, or joined to another, is parsed after all.
fn is_step_started(line: &[u8]) -> bool {
    let count = |bracket: u8| memchr::memchr_iter(bracket, line).count();
    line.starts_with(br#"{"testStepStarted":{""#) && line.ends_with(b"}}") && count(b'{') == 3 && count(b'}') == 3
}
