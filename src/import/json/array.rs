//! Reads the file's one array a feature at a time, so that the whole is never in memory.

use std::{io::Read, path::Path};

use super::wire::Feature;
use crate::{
    import::{
        format::{DAMAGED, parse_json},
        in_order::map_in_order,
    },
    problem::{AtPath, Error, Problem, Result},
};

const CHUNK_BYTES: u64 = 128 << 10;
const FEATURE_BYTES: usize = 1 << 30;

struct Reader<'a, R> {
    path: &'a Path,
    source: R,
    buffer: Vec<u8>,
    /// How much of the buffer has been read, and on which line that ends.
    offset: usize,
    line: usize,
    is_at_first: bool,
}

/// A feature that waits to be parsed.
struct Unparsed {
    json: Vec<u8>,
    line: usize,
}

/// Gives what `convert` makes of each feature and the line on which it starts. It is called on all cores.
pub fn read<T: Send>(
    path: &Path,
    source: impl Read + Send,
    convert: impl Fn(Feature, usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let mut reader = Reader {
        path,
        source,
        buffer: Vec::new(),
        offset: 0,
        line: 1,
        is_at_first: true,
    };
    let mut converted = Vec::new();
    // The `[` by which the format was recognised.
    reader.peek()?;
    reader.advance(1);
    let work = |Unparsed { json, line }| convert(parse(path, json, line)?, line);
    let take = |feature| {
        converted.push(feature);
        Ok(())
    };
    map_in_order(|| reader.next_feature(), work, take)?;
    // The `]` at which the features ended.
    reader.advance(1);
    if reader.peek()?.is_some() {
        let help =
            "Have the runner write a file of its own for each run, not through a shell's > or >>.";
        return Err(reader.error("other text follows the Cucumber JSON here", help));
    }
    Ok(converted)
}

fn parse(path: &Path, json: Vec<u8>, line: usize) -> Result<Feature> {
    parse_json(&json).map_err(|error| {
        let reason = error.to_string();
        let reason = reason
            .rsplit_once(" at line ")
            .map_or(&*reason, |(reason, _)| reason);
        let cause = if error.is_eof() {
            "the file ends here, in the middle of its JSON".into()
        } else {
            format!(
                "this file is not {}: {reason}",
                if error.is_data() {
                    "Cucumber JSON"
                } else {
                    "JSON"
                }
            )
        };
        Problem::new(cause, DAMAGED)
            .at(path.display(), line + error.line().saturating_sub(1))
            .into()
    })
}

/// Finds where a value ends by its brackets alone. Whether it is JSON is the parser's business.
#[derive(Default)]
struct Brackets {
    length: usize,
    depth: usize,
    is_in_string: bool,
}

impl Brackets {
    /// Goes on from where it stopped. Returns whether the value has ended.
    fn scan(&mut self, bytes: &[u8]) -> bool {
        while let Some(rest) = bytes.get(self.length..) {
            let next = if self.is_in_string {
                memchr::memchr2(b'"', b'\\', rest)
            } else {
                rest.iter()
                    .position(|byte| matches!(byte, b'"' | b'{' | b'[' | b'}' | b']'))
            };
            let Some(next) = next else {
                self.length = bytes.len();
                return false;
            };
            self.length += next + 1;
            match rest[next] {
                b'\\' => self.length += 1,
                b'"' => self.is_in_string = !self.is_in_string,
                b'{' | b'[' => self.depth += 1,
                _ => self.depth = self.depth.saturating_sub(1),
            }
            if self.depth == 0 && !self.is_in_string {
                return true;
            }
        }
        false
    }
}

impl<R: Read> Reader<'_, R> {
    /// `None` once the array has ended.
    fn next_feature(&mut self) -> Result<Option<Unparsed>> {
        if self.peek()? == Some(b']') {
            return Ok(None);
        }
        if !std::mem::take(&mut self.is_at_first) {
            if self.peek()? != Some(b',') {
                return Err(self.error(
                    "this file is not JSON: its list of features breaks off here",
                    DAMAGED,
                ));
            }
            self.advance(1);
            self.peek()?;
        }
        let mut brackets = Brackets::default();
        while !brackets.scan(&self.buffer[self.offset..]) && self.read_more()? {}
        let (line, length) = (
            self.line,
            brackets.length.min(self.buffer.len() - self.offset),
        );
        let start = self.offset;
        self.advance(length);
        // A long feature is at the start of the buffer, and takes that with it instead of being copied.
        let json = if start == 0 {
            let rest = self.buffer.split_off(std::mem::take(&mut self.offset));
            std::mem::replace(&mut self.buffer, rest)
        } else {
            self.buffer[start..self.offset].to_vec()
        };
        Ok(Some(Unparsed { json, line }))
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
        self.line +=
            memchr::memchr_iter(b'\n', &self.buffer[self.offset..self.offset + length]).count();
        self.offset += length;
    }

    /// Returns whether there was more.
    fn read_more(&mut self) -> Result<bool> {
        self.buffer.drain(..std::mem::take(&mut self.offset));
        if self.buffer.len() >= FEATURE_BYTES {
            let cause = format!(
                "this feature passes the limit of {} MiB",
                FEATURE_BYTES >> 20
            );
            return Err(self.error(&cause, "Attach less, or split the feature."));
        }
        Ok(self
            .source
            .by_ref()
            .take(CHUNK_BYTES)
            .read_to_end(&mut self.buffer)
            .at_path(self.path, "read")?
            > 0)
    }

    fn error(&self, cause: &str, help: &str) -> Error {
        Problem::new(cause, help)
            .at(self.path.display(), self.line)
            .into()
    }
}
