//! Reads `rulebook.toml`.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use super::Settings;
use crate::{
    decode,
    problem::{AtPath, Problem, Result},
    store::resolved,
};

const NAME: &str = "rulebook.toml";

/// The folder that the file's paths start from, and its settings. Only a file that was `named` must be there.
pub fn read(named: Option<&Path>) -> Result<(PathBuf, Settings)> {
    let path = named.unwrap_or(Path::new(NAME));
    if named.is_none() && path.symlink_metadata().is_err() {
        return Ok(Default::default());
    }
    let bytes = fs::read(path).at_path(path, "read")?;
    let text = decode::saved_file(&bytes).text;
    let settings = toml::from_str(&text).map_err(|error| {
        let start = text.floor_char_boundary(error.span().map_or(0, |span| span.start));
        let line = text[..start].matches('\n').count() + 1;
        let source = text.lines().nth(line - 1).unwrap_or_default();
        explain(error.message(), source)
            .at(path.display(), line)
            .quoting(line, source)
    })?;
    Ok((path.parent().unwrap_or(path).into(), settings))
}

fn explain(message: &str, source: &str) -> Problem {
    // serde quotes the unknown key, and then each that it knows.
    for (start, noun) in [("unknown field `", "key"), ("unknown variant `", "kind")] {
        let Some((unknown, known)) = message
            .strip_prefix(start)
            .and_then(|rest| rest.split_once("`, expected"))
        else {
            continue;
        };
        let known: Vec<&str> = known.split('`').skip(1).step_by(2).collect();
        let likeness = |key: &str| strsim::jaro_winkler(&unknown.to_lowercase(), key);
        let nearest = known
            .iter()
            .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
            .unwrap_or(&"");
        let help = format!(
            "The nearest is \"{nearest}\". The {noun}s are: {}.",
            known.join(", ")
        );
        return Problem::new(format!("there is no {noun} \"{unknown}\""), help);
    }
    let message = message
        .replace("a nonzero usize", "a whole number from 1")
        .replace("a map", "a table")
        .replace("u64", "a whole number from 0")
        .replace("f64", "a number")
        .replace("struct Keys", "a table")
        .replace("struct Tolerance", "a table")
        .replace("struct AttachmentSettings", "a table")
        .replace("a sequence", "a list in [ ]")
        .replace("path string", "a path in quotes");
    let help = "Write each setting as key = value, with text in straight quotes and / in paths.";
    match source.split_once('=') {
        Some((key, _)) => Problem::new(
            format!("\"{}\" cannot be read: {message}", key.trim()),
            help,
        ),
        None => Problem::new(format!("this line cannot be read: {message}"), help),
    }
}

/// A path from the file, as seen from the current folder. Links and annotations need it without `..`.
pub fn relative_to(folder: &Path, path: &Path) -> PathBuf {
    let joined = folder.join(path);
    if !joined
        .components()
        .any(|component| component == Component::ParentDir)
    {
        return joined;
    }
    match resolved(&joined).strip_prefix(resolved(Path::new("."))) {
        Ok(below) if below.as_os_str().is_empty() => ".".into(),
        Ok(below) => below.into(),
        Err(_) => joined,
    }
}
