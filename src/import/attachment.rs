//! Attachments wait on disk until their scenario is drawn, and then become frames or logs.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::{FRAME_TYPE, FRAME_VERSION, VersionedFrame, wire};
use crate::{
    Frame,
    model::{Download, Figure, StepResult, image_extension, json},
    problem::{Problem, Result},
    store::{Attachments, Extent, Spool},
};

/// Longer text is offered as a download instead of being shown.
const MOST_TEXT_BYTES: usize = 64 << 10;
const LOG_TYPE: &str = "text/x.cucumber.log+plain";

pub struct Attached {
    pub line: usize,
    pub step: Option<String>,
    pub time: (u64, u64),
    media_type: String,
    name: String,
    is_base64: bool,
    url: Option<String>,
    body: Option<Extent>,
}

impl Attached {
    pub fn keep(spool: &Spool, line: usize, attachment: wire::Attachment) -> Result<Self> {
        let media_type = attachment.media_type.as_str().unwrap_or("application/octet-stream");
        let file_name = attachment.file_name.as_str().unwrap_or_default();
        Ok(Self {
            line,
            time: wire::Timestamp::order(attachment.timestamp.as_ref()),
            media_type: media_type
                .split(';')
                .next()
                .unwrap_or_default()
                .trim()
                .to_ascii_lowercase()
                .replace("image/jpg", "image/jpeg"),
            name: file_name.rsplit(['/', '\\']).next().unwrap_or_default().into(),
            is_base64: attachment.content_encoding == "BASE64",
            url: attachment.url.as_str().map(str::to_owned),
            body: attachment.body.as_str().map(|body| spool.put(body.as_bytes())).transpose()?,
            step: attachment.test_step_id,
        })
    }

    /// Adds the attachment to `result`. One that cannot be shown says so in its place, and gives a warning.
    pub fn add_to(
        &self,
        result: &mut StepResult,
        file: &str,
        spool: &Spool,
        store: &Attachments,
    ) -> Result<Option<Problem>> {
        let body = self.body.map(|extent| spool.get(extent)).transpose()?;
        let shown = match (body, &self.url) {
            (body, Some(url)) if body.as_ref().is_none_or(Vec::is_empty) => {
                // Its address is apt to differ from run to run.
                result.logs.push(format!("{} is kept at {url}", self.caption()));
                return Ok(None);
            }
            (None, _) => Err("it has no body".into()),
            (Some(body), _) if self.is_base64 => {
                let packed: Vec<u8> = body.into_iter().filter(|byte| !byte.is_ascii_whitespace()).collect();
                BASE64_STANDARD.decode(packed).map_err(|_| "its base64 is damaged".into())
            }
            (Some(body), _) => Ok(body),
        };
        let reason = match shown {
            Ok(bytes) if self.media_type == FRAME_TYPE => match frame(&bytes) {
                Ok(frame) => return self.push(result, frame, store),
                Err(reason) => reason,
            },
            Ok(bytes) => return self.show(result, bytes, store),
            Err(reason) => reason,
        };
        result.frames.push(Frame::new(format!("{} cannot be shown.", self.caption())));
        let problem = Problem::new(
            format!("this attachment cannot be shown, so its content is not compared: {reason}"),
            "Correct the step that attaches it.",
        );
        Ok(Some(problem.at(file, self.line)))
    }

    fn show(&self, result: &mut StepResult, bytes: Vec<u8>, store: &Attachments) -> Result<Option<Problem>> {
        let mut frame = Frame::new(self.caption());
        if image_extension(&self.media_type).is_some() {
            return self.push(result, frame.image(&self.media_type, bytes), store);
        }
        if self.media_type.starts_with("image/") {
            // A page cannot show this kind of image, but must still change with it.
            frame.caption += &format!(", {}", crate::text::content_hash(&bytes));
        }
        let text = str::from_utf8(&bytes)
            .ok()
            .filter(|text| text.len() <= MOST_TEXT_BYTES && !text.contains('\0') && !text.starts_with("%PDF-"));
        match (self.media_type.as_str(), text.map(console::strip_ansi_codes)) {
            (LOG_TYPE, Some(log)) => result.logs.push(log.into()),
            ("text/uri-list", Some(list)) => {
                let links = list.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
                result.frames.extend(links.map(|url| {
                    Frame::new(if self.name.is_empty() { "Link" } else { &self.name }).figure(Figure::Link(url.into()))
                }));
            }
            (media_type, Some(text)) => {
                let is_json = media_type.ends_with("/json") || media_type.ends_with("+json");
                let figure = is_json.then(|| json::laid_out(&text)).flatten().map(|text| Figure::Json { text });
                result.frames.push(frame.figure(figure.unwrap_or_else(|| Figure::Transcript { text: text.into() })));
            }
            (media_type, None) => {
                let content = (media_type != LOG_TYPE).then(|| (bytes.len(), crate::text::content_hash(&bytes)));
                result
                    .frames
                    .push(frame.figure(Figure::Download(Download { name: store.add_download(&bytes)?, content })));
            }
        }
        Ok(None)
    }

    fn push(&self, result: &mut StepResult, mut frame: Frame, store: &Attachments) -> Result<Option<Problem>> {
        store.take_image(&mut frame)?;
        result.frames.push(frame);
        Ok(None)
    }

    fn caption(&self) -> String {
        format!("{} ({})", if self.name.is_empty() { "Attachment" } else { &self.name }, self.media_type)
    }
}

fn frame(json: &[u8]) -> Result<Frame, String> {
    let read = serde_json::from_slice(json)
        .or_else(|error| with_cells_as_text(json).or_else(|| with_value_as_text(json)).ok_or(error));
    let VersionedFrame::<Frame> { version, frame } = read.map_err(|error| error.to_string())?;
    if version != FRAME_VERSION {
        return Err(format!("it is a frame of version {version}, and this Rulebook reads version {FRAME_VERSION}"));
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
    let rows = rows.iter().map(|row| row.iter().map(|cell| as_text(cell)).collect::<Option<Value>>());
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
    let figure = frame.get_mut("figure").filter(|figure| figure["type"] == "json")?;
    figure["text"] = value.get().into();
    serde_json::from_value(frame).ok()
}
