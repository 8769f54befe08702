//! Reads the file's one array a feature at a time, so that the whole is never in memory.

use std::{io::Read, path::Path};

use super::wire::Feature;
use crate::problem::{AtPath, Error, Problem, Result};

const CHUNK_BYTES: usize = 1 << 20;
const FEATURE_BYTES: usize = 1 << 30;
const CUT: &str = "The file is cut short or damaged. Run the suite again.";

struct Reader<'a, R> {
    path: &'a Path,
    source: R,
    buffer: Vec<u8>,
    /// How much of the buffer has been read, and on which line that ends.
    offset: usize,
    line: usize,
}

/// Hands each feature to `take`, with the line on which it starts.
pub fn read(path: &Path, source: impl Read, mut take: impl FnMut(Feature, usize) -> Result) -> Result {
    let mut reader = Reader { path, source, buffer: Vec::new(), offset: 0, line: 1 };
    reader.peek()?;
    reader.advance(1);
    let mut is_first = true;
    while reader.peek()? != Some(b']') {
        if !std::mem::take(&mut is_first) {
            if reader.peek()? != Some(b',') {
                return Err(reader.error(0, "this file is not JSON: its list of features breaks off here", CUT));
            }
            reader.advance(1);
            reader.peek()?;
        }
        let line = reader.line;
        take(reader.feature()?, line)?;
    }
    reader.advance(1);
    if reader.peek()?.is_some() {
        let help = "Have the runner write a file of its own for each run, not through a shell's > or >>.";
        return Err(reader.error(0, "other text follows the Cucumber JSON here", help));
    }
    Ok(())
}

impl<R: Read> Reader<'_, R> {
    fn feature(&mut self) -> Result<Feature> {
        loop {
            let mut values = serde_json::Deserializer::from_slice(&self.buffer[self.offset..]).into_iter();
            let (value, length) = (values.next(), values.byte_offset());
            match value {
                Some(Ok(feature)) => {
                    self.advance(length);
                    return Ok(feature);
                }
                Some(Err(error)) if !error.is_eof() => {
                    let reason = error.to_string();
                    let reason = reason.rsplit_once(" at line ").map_or(&*reason, |(reason, _)| reason);
                    let cause = format!(
                        "this file is not {}: {reason}",
                        if error.is_data() { "Cucumber JSON" } else { "JSON" }
                    );
                    return Err(self.error(error.line().saturating_sub(1), &cause, CUT));
                }
                _ if self.read_more()? => {}
                _ => {
                    self.advance(self.buffer.len() - self.offset);
                    return Err(self.error(0, "the file ends here, in the middle of its JSON", CUT));
                }
            }
        }
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Result<Option<u8>> {
        loop {
            let rest = &self.buffer[self.offset..];
            self.advance(rest.len() - rest.trim_ascii_start().len());
            if self.offset < self.buffer.len() || !self.read_more()? {
                return Ok(self.buffer.get(self.offset).copied());
            }
        }
    }

    fn advance(&mut self, length: usize) {
        self.line += memchr::memchr_iter(b'\n', &self.buffer[self.offset..self.offset + length]).count();
        self.offset += length;
    }

    /// Returns whether there was more. What is unread grows fourfold, so a long feature is not parsed too often.
    fn read_more(&mut self) -> Result<bool> {
        self.buffer.drain(..std::mem::take(&mut self.offset));
        if self.buffer.len() >= FEATURE_BYTES {
            let cause = format!("this feature passes the limit of {} MiB", FEATURE_BYTES >> 20);
            return Err(self.error(0, &cause, "Attach less, or split the feature."));
        }
        let wanted = (3 * self.buffer.len()).max(CHUNK_BYTES).min(FEATURE_BYTES - self.buffer.len());
        Ok(self.source.by_ref().take(wanted as u64).read_to_end(&mut self.buffer).at_path(self.path, "read")? > 0)
    }

    fn error(&self, lines_on: usize, cause: &str, help: &str) -> Error {
        Problem::new(cause, help).at(self.path.display(), self.line + lines_on).into()
    }
}
