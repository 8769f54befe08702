//! Reads the attachments that are frames. `docs/messages.md` gives their JSON.

use serde::{Deserialize, Serialize};
use serde_json::{Value, value::RawValue};

use crate::Frame;

pub const FRAME_TYPE: &str = "application/vnd.rulebook.frame+json";
pub const FRAME_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct VersionedFrame<F> {
    pub version: u32,
    #[serde(flatten)]
    pub frame: F,
}

/// A frame of which only the figure is read.
#[derive(Deserialize)]
struct OnlyFigure<F> {
    figure: F,
}

/// A table whose cells keep their spelling, so that no digit of a number is lost.
#[derive(Deserialize)]
struct RawTable {
    rows: Vec<Vec<Box<RawValue>>>,
}

/// A JSON figure whose value keeps its spelling.
#[derive(Deserialize)]
struct RawJson {
    value: Box<RawValue>,
}

/// The error says why the frame cannot be shown.
pub fn read(json: &[u8]) -> Result<Frame, String> {
    let json = &*super::format::without_half_pairs(json);
    let VersionedFrame { version, frame } = match serde_json::from_slice(json) {
        Ok(versioned) => versioned,
        Err(error) => with_cells_as_text(json)
            .or_else(|| with_value_as_text(json))
            .ok_or(error.to_string())?,
    };
    if version != FRAME_VERSION {
        return Err(format!(
            "it is a frame of version {version}, and this Rulebook reads version {FRAME_VERSION}"
        ));
    }
    match frame.flaw() {
        Some(flaw) => Err(flaw),
        None => Ok(frame),
    }
}

/// Reads a table whose cells may be numbers and booleans.
fn with_cells_as_text(json: &[u8]) -> Option<VersionedFrame<Frame>> {
    let table: OnlyFigure<RawTable> = serde_json::from_slice(json).ok()?;
    let mut rows = Vec::new();
    for row in table.figure.rows {
        let mut cells = Vec::new();
        for cell in row {
            cells.push(cell_text(&cell)?);
        }
        rows.push(cells);
    }

    let mut frame: Value = serde_json::from_slice(json).ok()?;
    *frame.pointer_mut("/figure/rows")? = rows.into();
    serde_json::from_value(frame).ok()
}

fn cell_text(cell: &RawValue) -> Option<String> {
    match serde_json::from_str(cell.get()).ok()? {
        Value::String(text) => Some(text),
        Value::Number(_) | Value::Bool(_) => Some(cell.get().into()),
        _ => None,
    }
}

/// Reads a JSON figure that holds a `value` instead of a `text`.
fn with_value_as_text(json: &[u8]) -> Option<VersionedFrame<Frame>> {
    let raw: OnlyFigure<RawJson> = serde_json::from_slice(json).ok()?;
    let mut frame: Value = serde_json::from_slice(json).ok()?;
    let figure = frame.get_mut("figure")?;
    if figure["type"] != "json" {
        return None;
    }
    figure["text"] = raw.figure.value.get().into();
    serde_json::from_value(frame).ok()
}
