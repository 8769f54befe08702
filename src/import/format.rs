//! Tells the formats of results apart by their content, and refuses the others by name.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, BufRead, BufReader, Cursor, Read},
    path::Path,
};

use encoding_rs::{Encoding, UTF_8};
use serde::de::DeserializeOwned;

use super::runners;
use crate::problem::{AtPath, Problem, Result};

pub const DAMAGED: &str = "The file is cut short or damaged. Run the suite again.";

/// This much of a file is enough to tell its format, and which runner wrote it.
const SAMPLE_BYTES: u64 = 16 << 10;
const BUFFER_BYTES: usize = 64 << 10;

const REPLACEMENT: &[u8] = br"\ufffd";

pub enum Format {
    Messages,
    Json,
}

pub struct OpenFile {
    pub format: Format,
    /// Gives the file's bytes after any byte-order mark.
    pub reader: Box<dyn BufRead + Send>,
}

pub fn open(path: &Path) -> Result<OpenFile> {
    let file = File::open(path).at_path(path, "read")?;
    let mut file = BufReader::with_capacity(BUFFER_BYTES, file);
    let blank_lines = skip_blank_start(&mut file).at_path(path, "read")?;
    let mut start = Vec::new();
    file.by_ref()
        .take(SAMPLE_BYTES)
        .read_to_end(&mut start)
        .at_path(path, "read")?;

    let format = recognise(&start).map_err(|problem| problem.at(path.display(), 1))?;
    // The blank lines are put back, so that errors name the right lines.
    let whole = io::repeat(b'\n')
        .take(blank_lines)
        .chain(Cursor::new(start))
        .chain(file);
    Ok(OpenFile {
        format,
        reader: Box::new(BufReader::with_capacity(BUFFER_BYTES, whole)),
    })
}

/// Skips a byte-order mark and all white space. Gives the number of line ends in that.
fn skip_blank_start(file: &mut impl BufRead) -> io::Result<u64> {
    let mark = "\u{feff}".as_bytes();
    if file.fill_buf()?.starts_with(mark) {
        file.consume(mark.len());
    }

    let mut line_ends = 0;
    loop {
        let buffer = file.fill_buf()?;
        let length = buffer.len() - buffer.trim_ascii_start().len();
        if length == 0 {
            return Ok(line_ends);
        }
        line_ends += memchr::memchr_iter(b'\n', &buffer[..length]).count() as u64;
        file.consume(length);
    }
}

fn recognise(start: &[u8]) -> Result<Format, Box<Problem>> {
    if Encoding::for_bom(start).is_some_and(|(encoding, _)| encoding != UTF_8) {
        let help = "Have the runner write the file itself, not through a shell's >.";
        return Err(Problem::new("this file is UTF-16, and results are UTF-8", help).into());
    }

    let text = String::from_utf8_lossy(start);
    if text.is_empty() {
        return Err(Problem::new("this file is empty", runners::EMPTY_FILE_HELP).into());
    }
    if let Some(name) = other_format(&text) {
        let cause = format!("this is {name}. Rulebook reads Cucumber Messages and Cucumber JSON");
        return Err(Problem::new(cause, runners::how_to_ask_for_results(&text)).into());
    }

    if text.starts_with('[') {
        Ok(Format::Json)
    } else {
        Ok(Format::Messages)
    }
}

/// Names the format of a report that we do not read.
fn other_format(text: &str) -> Option<&'static str> {
    if !text.starts_with('<') {
        runners::own_format(text)
    } else if text.contains("<testsuite") {
        Some("JUnit XML, which holds no steps")
    } else {
        Some("XML or HTML")
    }
}

/// Half of a surrogate pair is read as U+FFFD.
pub fn parse_json<T: DeserializeOwned>(json: &[u8]) -> serde_json::Result<T> {
    // Checking the whole as UTF-8 is much quicker than checking each string in it.
    let Ok(text) = str::from_utf8(json) else {
        return serde_json::from_slice(json);
    };
    serde_json::from_str(text).or_else(|_| serde_json::from_slice(&without_half_pairs(json)))
}

/// JavaScript and Python write half of a surrogate pair for a text that was cut inside an emoji.
///
/// Its replacement is as long, so an error still has the right column.
pub fn without_half_pairs(json: &[u8]) -> Cow<'_, [u8]> {
    let mut mended = Cow::Borrowed(json);
    let mut offset = 0;
    while let Some(rest) = json.get(offset..)
        && let Some(distance) = memchr::memchr(b'\\', rest)
    {
        offset += distance;
        let first = escaped_unit(json, offset);
        let second = escaped_unit(json, offset + REPLACEMENT.len());
        match (first, second) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => offset += 2 * REPLACEMENT.len(),
            (Some(0xD800..=0xDFFF), _) => {
                mended.to_mut()[offset..][..REPLACEMENT.len()].copy_from_slice(REPLACEMENT);
                offset += REPLACEMENT.len();
            }
            // What is escaped may be another backslash.
            _ => offset += 2,
        }
    }
    mended
}

/// Reads an escape such as `\ud83d`, if one is at `offset`.
fn escaped_unit(json: &[u8], offset: usize) -> Option<u16> {
    let digits = json.get(offset..)?.strip_prefix(br"\u")?.get(..4)?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}
