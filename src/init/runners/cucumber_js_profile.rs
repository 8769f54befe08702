//! Reads from cucumber-js's profiles which scenarios they choose.
//!
//! A profile may be code. That is never run here, so only what it spells out is understood.

use regex::Regex;

use super::{captured, is_found, values_of};
use crate::init::folder::Folder;

const EXTENSIONS: [&str; 9] = [
    "js", "cjs", "mjs", "ts", "cts", "mts", "json", "yaml", "yml",
];
const STRING: &str = r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`"#;
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// What shows that a file chooses scenarios somewhere.
const ANY_CHOICE: &str = r#"\b(tags|paths|name)\b["']?\s*[:,}]|--tags|--name|-t |\.feature"#;

pub struct Profiles {
    /// The choices of the profiles, as they would be written on the command line.
    pub arguments: Vec<String>,
    pub is_understood: bool,
}

impl Profiles {
    pub fn usual_file(folder: &Folder) -> Option<String> {
        let mut names = EXTENSIONS.iter().map(|it| format!("cucumber.{it}"));
        names.find(|name| folder.has(name))
    }

    /// The profiles that cucumber-js uses when it is given these arguments.
    pub fn chosen_by(arguments: &[String], folder: &Folder) -> Self {
        let mut profiles = Self {
            arguments: Vec::new(),
            is_understood: true,
        };
        let named_file = values_of(&["-c", "--config"], arguments).pop();
        let Some(file) = named_file.or_else(|| Self::usual_file(folder)) else {
            return profiles;
        };
        let mut names = values_of(&["-p", "--profile"], arguments);
        if names.is_empty() {
            names.push("default".into());
        }

        let text = folder.text(&file);
        for name in names {
            if file.ends_with(".yaml") || file.ends_with(".yml") {
                profiles.add_from_yaml(&text, &name);
            } else {
                profiles.add_from_script(&without_comments(&text), &name);
            }
        }
        profiles
    }

    /// JSON is read as a script too.
    fn add_from_script(&mut self, script: &str, name: &str) {
        let exported = match name {
            "default" => value_after(r"export\s+default\s", script),
            _ => value_after(&format!(r"const\s+{}\s*=", regex::escape(name)), script),
        };
        let Some(profile) = value_of_key(name, script).or(exported) else {
            // A file may well have no default profile, but it may also take one from elsewhere.
            self.is_understood &= name == "default" && !is_found(r"require\(|\bfrom\b", script);
            return;
        };
        let profile = with_constant_resolved(profile, script);
        if profile.starts_with('{') {
            self.add_object(profile);
            // What it takes from another object may choose scenarios too.
            for spread in captured(r"\.\.\.\s*([\w.]+)", profile) {
                let other = with_constant_resolved(&spread, script);
                self.is_understood &= other.starts_with('{') && !other.contains("...");
                self.add_object(other);
            }
        } else {
            let line = strings_in(profile).join(" ");
            self.arguments
                .extend(shlex::split(&line).unwrap_or_default());
            let is_spelt_out = is_literal(profile.trim_end_matches(".join(' ')"))
                || is_literal(profile.trim_end_matches(".join(\" \")"));
            self.is_understood &=
                is_spelt_out || !(line.is_empty() || is_found(ANY_CHOICE, script));
        }
    }

    fn add_object(&mut self, object: &str) {
        for key in ["paths", "tags", "name"] {
            if let Some(value) = value_of_key(key, &top_level_of(object)) {
                self.is_understood &= is_literal(value);
                self.add(key, strings_in(value));
            }
        }
        // A key that is given no value takes that of a variable.
        self.is_understood &= !is_found(r"[{,]\s*(paths|tags|name)\s*[,}]", object);
    }

    fn add_from_yaml(&mut self, yaml: &str, name: &str) {
        let Some(profile) = yaml_value(name, yaml) else {
            return;
        };
        self.is_understood &= !profile.contains("<<:");
        if !profile.starts_with('\n') && !profile.trim_start().starts_with('&') {
            let line = yaml_strings(&profile).join(" ");
            self.arguments
                .extend(shlex::split(&line).unwrap_or_default());
            return;
        }
        for key in ["paths", "tags", "name"] {
            if let Some(value) = yaml_value(key, &profile) {
                self.add(key, yaml_strings(&value));
            }
        }
    }

    fn add(&mut self, key: &str, values: Vec<String>) {
        for value in values {
            if key != "paths" {
                self.arguments.push(format!("--{key}"));
            }
            self.arguments.push(value);
        }
    }
}

fn without_comments(script: &str) -> String {
    let pattern = format!(r"({STRING})|//[^\n]*|(?s:/\*.*?\*/)");
    let pattern = Regex::new(&pattern).expect("it is valid");
    pattern.replace_all(script, "$1").into_owned()
}

fn with_constant_resolved<'a>(value: &'a str, script: &'a str) -> &'a str {
    if !is_found(r"^\w+$", value) {
        return value;
    }
    value_after(&format!(r"(const|let|var)\s+{value}\s*="), script).unwrap_or(value)
}

fn value_of_key<'a>(key: &str, script: &'a str) -> Option<&'a str> {
    let key = regex::escape(key);
    value_after(&format!(r#"[{{,]\s*["']?{key}["']?\s*:"#), script)
}

/// The expression that follows the first match of `opening`.
fn value_after<'a>(opening: &str, script: &'a str) -> Option<&'a str> {
    let start = Regex::new(opening).ok()?.find(script)?.end();
    let rest = script[start..].trim_start();
    let mut depth = 0;
    for (offset, character) in outside_strings(rest) {
        match character {
            '{' | '[' | '(' => depth += 1,
            '}' | ']' | ')' if depth > 0 => depth -= 1,
            '\n' if rest[..offset].ends_with('+') => {}
            '}' | ']' | ')' | ',' | ';' | '\n' if depth == 0 => return Some(rest[..offset].trim()),
            _ => {}
        }
    }
    Some(rest.trim())
}

/// An object without the objects inside it, such as `worldParameters`.
fn top_level_of(object: &str) -> String {
    let mut kept = String::new();
    let mut kept_from = 0;
    let mut depth = 0;
    for (offset, character) in outside_strings(object) {
        match character {
            '{' => depth += 1,
            '}' => depth -= 1,
            _ => continue,
        }
        if character == '{' && depth == 2 {
            kept += &object[kept_from..offset];
        } else if character == '}' && depth == 1 {
            kept_from = offset + 1;
        }
    }
    kept + &object[kept_from..]
}

/// Each character of the code that is not in a string, with its offset.
fn outside_strings(code: &str) -> Vec<(usize, char)> {
    let mut characters = Vec::new();
    let mut open_quote = None;
    let mut is_escaped = false;
    for (offset, character) in code.char_indices() {
        match open_quote {
            None if QUOTES.contains(&character) => open_quote = Some(character),
            None => characters.push((offset, character)),
            Some(quote) if character == quote && !is_escaped => open_quote = None,
            Some(_) => {}
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    characters
}

/// Whether a value is a string or a list of strings, with nothing computed.
fn is_literal(value: &str) -> bool {
    let mut code = outside_strings(value).into_iter();
    !value.contains("${") && code.all(|(_, it)| it.is_whitespace() || "[],".contains(it))
}

fn strings_in(code: &str) -> Vec<String> {
    let mut strings = Vec::new();
    for literal in captured(&format!("({STRING})"), code) {
        let inside = &literal[1..literal.len() - 1];
        strings.push(inside.replace("\\\"", "\"").replace("\\'", "'"));
    }
    strings
}

/// The rest of the key's line, and the lines under it.
fn yaml_value(key: &str, yaml: &str) -> Option<String> {
    let opening = format!("{key}:");
    let mut lines = yaml.lines();
    let first = lines.find(|line| line.trim_start().starts_with(&opening))?;
    let mut value = first.trim()[opening.len()..].to_owned();
    for line in lines.filter(|line| !is_found(r"^\s*(#|$)", line)) {
        let is_item = line.trim_start().starts_with("- ");
        if indent_of(line) <= indent_of(first) && !is_item {
            break;
        }
        value += &format!("\n{line}");
    }
    Some(value)
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn yaml_strings(value: &str) -> Vec<String> {
    let mut strings = Vec::new();
    for line in value.lines() {
        let item = line.trim().trim_start_matches("- ");
        let (item, _comment) = item.split_once(" #").unwrap_or((item, ""));
        if is_found(r#"^\[?\s*["']"#, item) {
            strings.extend(strings_in(item));
        } else if let Some(list) = item.strip_prefix('[') {
            let items = list.trim_end_matches(']').split(',');
            strings.extend(items.map(|it| it.trim().to_owned()));
        } else if !item.is_empty() {
            strings.push(item.into());
        }
    }
    strings
}
