//! The values of settings that need more than serde's own reading.

use std::{path::PathBuf, str::FromStr, time::Duration};

/// One path or several, and never none.
#[derive(Clone, serde::Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Paths(pub(super) Vec<PathBuf>);

impl Paths {
    pub fn of(paths: Vec<PathBuf>) -> Option<Self> {
        (!paths.is_empty()).then_some(Self(paths))
    }
}

impl TryFrom<toml::Value> for Paths {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        const HELP: &str = "write a path in quotes, or a list of them";
        let values = match value {
            toml::Value::Array(values) => values,
            single => vec![single],
        };
        let mut paths = Vec::new();
        for value in &values {
            paths.push(value.as_str().ok_or(HELP)?.into());
        }
        Self::of(paths).ok_or(HELP)
    }
}

#[derive(Clone, Copy, serde::Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Timeout(pub Duration);

impl FromStr for Timeout {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match seconds_in(text) {
            Some(seconds) if (0.001..1e8).contains(&seconds) => {
                Ok(Self(Duration::from_secs_f64(seconds)))
            }
            _ => Err("write a time such as 30, 500ms or 2m"),
        }
    }
}

fn seconds_in(text: &str) -> Option<f64> {
    const UNITS: [(&str, f64); 5] = [
        ("ms", 0.001),
        ("s", 1.0),
        ("m", 60.0),
        ("h", 3600.0),
        ("", 1.0),
    ];
    for (unit, seconds_per_unit) in UNITS {
        if let Some(number) = text.strip_suffix(unit)
            && let Ok(number) = number.trim().parse::<f64>()
        {
            return Some(number * seconds_per_unit);
        }
    }
    None
}

impl TryFrom<toml::Value> for Timeout {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match value {
            toml::Value::Integer(seconds) => seconds.to_string().parse(),
            toml::Value::Float(seconds) => seconds.to_string().parse(),
            other => other.as_str().unwrap_or_default().parse(),
        }
    }
}

/// A web address. It may be empty, as a CI variable that is not set is.
#[derive(Clone, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Address(pub(super) String);

impl TryFrom<String> for Address {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.is_empty() || text.starts_with("https://") || text.starts_with("http://") {
            Ok(Self(text))
        } else {
            Err("write an address that starts with https://")
        }
    }
}

/// The path of a file, which is never blank.
#[derive(Clone, serde::Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct FilePath(pub(super) PathBuf);

impl TryFrom<toml::Value> for FilePath {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match value.as_str() {
            Some(path) if !path.trim().is_empty() && !path.ends_with('/') => Ok(Self(path.into())),
            _ => Err("write the path of a file, in quotes"),
        }
    }
}

/// A line for the shell, which is never blank.
#[derive(Clone, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct ShellLine(pub(super) String);

impl TryFrom<String> for ShellLine {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.trim().is_empty() {
            return Err("write what runs the suite, such as \"npm test\"");
        }
        Ok(Self(text))
    }
}
