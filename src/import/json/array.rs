//! Reads the file's one array a feature at a time, so that the whole is never in memory.

use std::{io::Read, mem, path::Path};

use super::wire::Feature;
use crate::{
    import::{
        format::{DAMAGED, parse_json},
        in_order::map_in_order,
    },
    problem::{AtPath, Error, Problem, Result},
};

const CHUNK_BYTES: u64 = 128 << 10;
const MOST_FEATURE_BYTES: usize = 1 << 30;

/// Gives what `convert` makes of each feature and the line on which it starts. It is called on all cores.
pub fn read<T: Send>(
    path: &Path,
    source: impl Read + Send,
    convert: impl Fn(Feature, usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let mut splitter = Splitter::start(path, source)?;
    let mut converted = Vec::new();
    map_in_order(
        || splitter.next_feature(),
        |unparsed| {
            let line = unparsed.line;
            convert(unparsed.parse(path)?, line)
        },
        |feature| {
            converted.push(feature);
            Ok(())
        },
    )?;
    splitter.finish()?;
    Ok(converted)
}

struct UnparsedFeature {
    json: Vec<u8>,
    /// The line of the file on which it starts.
    line: usize,
}

impl UnparsedFeature {
    fn parse(self, path: &Path) -> Result<Feature> {
        parse_json(&self.json).map_err(|error| {
            let line = self.line + error.line().saturating_sub(1);
            let problem = Problem::new(cause_of(&error), DAMAGED);
            problem.at(path.display(), line).into()
        })
    }
}

fn cause_of(error: &serde_json::Error) -> String {
    // The parser counts its lines from the start of the feature, so its own position would mislead.
    let message = error.to_string();
    let reason = match message.rsplit_once(" at line ") {
        Some((reason, _)) => reason,
        None => &message,
    };
    if error.is_eof() {
        "the file ends here, in the middle of its JSON".into()
    } else if error.is_data() {
        format!("this file is not Cucumber JSON: {reason}")
    } else {
        format!("this file is not JSON: {reason}")
    }
}

/// Cuts the array into its features without parsing them.
struct Splitter<'a, R> {
    path: &'a Path,
    source: R,
    buffer: Vec<u8>,
    /// How much of the buffer has been used.
    offset: usize,
    /// The line of the file at `offset`.
    line: usize,
    expects_comma: bool,
}

impl<'a, R: Read> Splitter<'a, R> {
    /// Skips the `[` by which the format was recognised.
    fn start(path: &'a Path, source: R) -> Result<Self> {
        let mut splitter = Self {
            path,
            source,
            buffer: Vec::new(),
            offset: 0,
            line: 1,
            expects_comma: false,
        };
        splitter.skip_white_space()?;
        splitter.advance(1);
        Ok(splitter)
    }

    /// Gives `None` once the array has ended.
    fn next_feature(&mut self) -> Result<Option<UnparsedFeature>> {
        match self.skip_white_space()? {
            Some(b']') => return Ok(None),
            Some(b',') if self.expects_comma => {
                self.advance(1);
                self.skip_white_space()?;
            }
            _ if self.expects_comma => {
                let cause = "this file is not JSON: its list of features breaks off here";
                return Err(self.error(cause, DAMAGED));
            }
            _ => {}
        }
        self.expects_comma = true;

        let line = self.line;
        let length = self.length_of_value()?;
        let json = self.take_bytes(length);
        Ok(Some(UnparsedFeature { json, line }))
    }

    /// Skips the `]` at which the features ended, and requires that nothing follows.
    fn finish(mut self) -> Result {
        self.advance(1);
        if self.skip_white_space()?.is_some() {
            let help = "Have the runner write a file of its own for each run, not through a shell's > or >>.";
            return Err(self.error("other text follows the Cucumber JSON here", help));
        }
        Ok(())
    }

    /// Reads on until the buffer holds the next value, or all that there is of it.
    fn length_of_value(&mut self) -> Result<usize> {
        let mut scanner = BracketScanner::default();
        loop {
            if let Some(length) = scanner.find_end(self.unused()) {
                return Ok(length);
            }
            if !self.read_more()? {
                return Ok(self.unused().len());
            }
        }
    }

    fn take_bytes(&mut self, length: usize) -> Vec<u8> {
        let start = self.offset;
        self.advance(length);
        if start > 0 {
            return self.buffer[start..self.offset].to_vec();
        }
        // A long feature is always at the start of the buffer. It takes the buffer, so as not to be in memory twice.
        let rest = self.buffer.split_off(self.offset);
        self.offset = 0;
        mem::replace(&mut self.buffer, rest)
    }

    /// Gives the next byte after the white space, without using it.
    fn skip_white_space(&mut self) -> Result<Option<u8>> {
        loop {
            let unused = self.unused();
            self.advance(unused.len() - unused.trim_ascii_start().len());
            if let Some(&byte) = self.unused().first() {
                return Ok(Some(byte));
            }
            if !self.read_more()? {
                return Ok(None);
            }
        }
    }

    fn unused(&self) -> &[u8] {
        &self.buffer[self.offset..]
    }

    fn advance(&mut self, length: usize) {
        self.line += memchr::memchr_iter(b'\n', &self.unused()[..length]).count();
        self.offset += length;
    }

    /// Gives whether there was more.
    fn read_more(&mut self) -> Result<bool> {
        self.buffer.drain(..self.offset);
        self.offset = 0;
        if self.buffer.len() >= MOST_FEATURE_BYTES {
            let limit = MOST_FEATURE_BYTES >> 20;
            let cause = format!("this feature passes the limit of {limit} MiB");
            return Err(self.error(&cause, "Attach less, or split the feature."));
        }

        let mut chunk = self.source.by_ref().take(CHUNK_BYTES);
        let length = chunk
            .read_to_end(&mut self.buffer)
            .at_path(self.path, "read")?;
        Ok(length > 0)
    }

    fn error(&self, cause: &str, help: &str) -> Error {
        let problem = Problem::new(cause, help);
        problem.at(self.path.display(), self.line).into()
    }
}

/// Finds where a value ends by its brackets alone. Whether it is JSON is the parser's business.
#[derive(Default)]
struct BracketScanner {
    scanned: usize,
    depth: usize,
    is_in_string: bool,
}

impl BracketScanner {
    /// Gives the value's length, or `None` if `bytes` end first. It can then be called again with more of them.
    fn find_end(&mut self, bytes: &[u8]) -> Option<usize> {
        loop {
            let rest = bytes.get(self.scanned..)?;
            let Some(index) = self.next_sign(rest) else {
                self.scanned = bytes.len();
                return None;
            };
            self.scanned += index + 1;
            match rest[index] {
                b'\\' => self.scanned += 1,
                b'"' => self.is_in_string = !self.is_in_string,
                b'{' | b'[' => self.depth += 1,
                _ => self.depth = self.depth.saturating_sub(1),
            }
            if self.depth == 0 && !self.is_in_string {
                return Some(self.scanned);
            }
        }
    }

    fn next_sign(&self, bytes: &[u8]) -> Option<usize> {
        if self.is_in_string {
            // One core scans every byte while the others wait for features, and screenshots are long strings.
            memchr::memchr2(b'"', b'\\', bytes)
        } else {
            bytes
                .iter()
                .position(|byte| matches!(byte, b'"' | b'{' | b'[' | b'}' | b']'))
        }
    }
}
