//! The attachments that are frames. `docs/messages.md` gives their JSON.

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

/// The error says why it cannot be shown.
pub fn read(json: &[u8]) -> Result<Frame, String> {
    let read = serde_json::from_slice(json).or_else(|error| {
        with_cells_as_text(json)
            .or_else(|| with_value_as_text(json))
            .ok_or(error)
    });
    let VersionedFrame::<Frame> { version, frame } = read.map_err(|error| error.to_string())?;
    if version != FRAME_VERSION {
        return Err(format!(
            "it is a frame of version {version}, and this Rulebook reads version {FRAME_VERSION}"
        ));
    }
    frame.flaw().map_or(Ok(frame), Err)
}

/// Reads a table whose cells may be numbers and booleans. Each keeps its spelling, so that no digit is lost.
fn with_cells_as_text(json: &[u8]) -> Option<VersionedFrame<Frame>> {
    #[derive(Deserialize)]
    struct TableFrame {
        figure: Table,
    }
    #[derive(Deserialize)]
    struct Table {
        rows: Vec<Vec<Box<RawValue>>>,
    }
    let as_text = |cell: &RawValue| match serde_json::from_str(cell.get()).ok()? {
        Value::String(text) => Some(Value::from(text)),
        Value::Number(_) | Value::Bool(_) => Some(Value::from(cell.get())),
        _ => None,
    };
    let rows = serde_json::from_slice::<TableFrame>(json).ok()?.figure.rows;
    let rows = rows.iter().map(|row| {
        row.iter()
            .map(|cell| as_text(cell))
            .collect::<Option<Value>>()
    });
    let mut frame: Value = serde_json::from_slice(json).ok()?;
    *frame.pointer_mut("/figure/rows")? = rows.collect::<Option<Value>>()?;
    serde_json::from_value(frame).ok()
}

/// Reads a JSON figure that holds its `value` itself. It keeps its spelling too.
fn with_value_as_text(json: &[u8]) -> Option<VersionedFrame<Frame>> {
    #[derive(Deserialize)]
    struct JsonFrame {
        figure: Json,
    }
    #[derive(Deserialize)]
    struct Json {
        value: Box<RawValue>,
    }
    let value = serde_json::from_slice::<JsonFrame>(json).ok()?.figure.value;
    let mut frame: Value = serde_json::from_slice(json).ok()?;
    let figure = frame
        .get_mut("figure")
        .filter(|figure| figure["type"] == "json")?;
    figure["text"] = value.get().into();
    serde_json::from_value(frame).ok()
}
