//! Writes files without replacing any, and says what it did.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use super::{Refusal, Result};

/// The characters that are special in an ignore file.
const PATTERN_SIGNS: [char; 5] = ['\\', '[', '?', '#', '!'];

pub fn say(line: &str) {
    _ = writeln!(io::stdout(), "{}", harmless(line));
}

/// A name from the project must not steer the terminal.
pub fn harmless(text: &str) -> String {
    text.replace(|it: char| it.is_control() && it != '\n', "?")
}

pub fn create(path: &str, text: &str) -> Result {
    match write_new(Path::new(path), text) {
        Ok(()) => say(&format!("created  {path}")),
        Err(_) if Path::new(path).is_file() => {
            say(&format!("   kept  {path}, which already exists"));
        }
        Err(error) => return Err(cannot_write(path, &error)),
    }
    Ok(())
}

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let written = File::create_new(path)?.write_all(text.as_bytes());
    if written.is_err() {
        _ = fs::remove_file(path);
    }
    written
}

/// Adds to the end of an ignore file the paths that it does not cover yet.
pub fn ignore(file: &str, paths: &[String]) -> Result {
    let bytes = fs::read(file).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };

    let mut added = String::new();
    for pattern in paths.iter().filter_map(|path| pattern_for(path)) {
        if !text.lines().any(|line| covers(line, &pattern)) {
            added += &pattern;
            added += line_end;
        }
    }
    if added.is_empty() {
        return Ok(());
    }
    if !Path::new(file).exists() {
        return create(file, &added);
    }
    if !text.is_empty() && !text.ends_with('\n') {
        added.insert_str(0, line_end);
    }
    append(file, &added).map_err(|error| cannot_write(file, &error))?;
    say(&format!("  added  to {file}"));
    Ok(())
}

/// An ignore file has no say over what lies outside its folder.
fn pattern_for(path: &str) -> Option<String> {
    let is_inside = Path::new(path).is_relative() && !path.starts_with("../");
    if !is_inside || path == "./" {
        return None;
    }
    let mut pattern = String::new();
    // A name without a slash would match in every folder.
    if !path.trim_end_matches('/').contains('/') {
        pattern.push('/');
    }
    for character in path.chars() {
        if PATTERN_SIGNS.contains(&character) {
            pattern.push('\\');
        }
        pattern.push(character);
    }
    Some(pattern)
}

fn covers(line: &str, pattern: &str) -> bool {
    let ignored = line.trim().trim_matches('/');
    !ignored.is_empty() && Path::new(pattern.trim_start_matches('/')).starts_with(ignored)
}

fn append(path: &str, text: &str) -> io::Result<()> {
    let mut file = File::options().append(true).open(path)?;
    file.write_all(text.as_bytes())
}

fn cannot_write(path: &str, error: &io::Error) -> Refusal {
    Refusal {
        cause: format!("{path}: cannot write: {error}"),
        help: "Check the folder and its permissions.".into(),
    }
}
