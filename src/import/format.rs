//! Tells the formats of results apart by their content, and refuses the others by name.

use std::{
    fs::File,
    io::{BufRead, BufReader, Cursor, Read},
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
    let mut file = File::open(path).at_path(path, "read")?;
    let mut start = Vec::new();
    file.by_ref()
        .take(SAMPLE_BYTES)
        .read_to_end(&mut start)
        .at_path(path, "read")?;
    if let Some(rest) = start.strip_prefix("\u{feff}".as_bytes()) {
        start = rest.to_vec();
    }

    let format = recognise(&start).map_err(|problem| problem.at(path.display(), 1))?;
    let whole = Cursor::new(start).chain(file);
    Ok(OpenFile {
        format,
        reader: Box::new(BufReader::with_capacity(BUFFER_BYTES, whole)),
    })
}

fn recognise(start: &[u8]) -> Result<Format, Box<Problem>> {
    if Encoding::for_bom(start).is_some_and(|(encoding, _)| encoding != UTF_8) {
        let help = "Have the runner write the file itself, not through a shell's >.";
        return Err(Problem::new("this file is UTF-16, and results are UTF-8", help).into());
    }

    let text = String::from_utf8_lossy(start.trim_ascii_start());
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

/// Checking the whole as UTF-8 is much quicker than checking each string in it.
pub fn parse_json<T: DeserializeOwned>(json: &[u8]) -> serde_json::Result<T> {
    match str::from_utf8(json) {
        Ok(text) => serde_json::from_str(text),
        Err(_) => serde_json::from_slice(json),
    }
}
