//! Attachments wait on disk until their scenario is drawn, and then become frames or logs.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    sync::Mutex,
};

use base64::{Engine, prelude::BASE64_STANDARD};

use super::{FRAME_TYPE, FRAME_VERSION, VersionedFrame, wire};
use crate::{
    Frame,
    book::{Act, Figure, image_extension},
    locked,
    output::Store,
    problem::{AtPath, Problem, Result},
};

/// Longer text is offered as a download instead of being shown.
const MOST_TEXT_BYTES: usize = 64 << 10;

/// A temporary file that is only ever appended to.
pub struct Spool(Mutex<File>);

#[derive(Clone, Copy)]
pub struct Extent {
    start: u64,
    length: usize,
}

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

impl Spool {
    pub fn new() -> Result<Self> {
        Ok(Self(tempfile::tempfile().at_path(&std::env::temp_dir(), "write a temporary file")?.into()))
    }

    pub fn put(&self, bytes: &[u8]) -> Result<Extent> {
        self.with(|file| {
            Ok(Extent { start: file.seek(SeekFrom::End(0))?, length: file.write_all(bytes).map(|()| bytes.len())? })
        })
    }

    pub fn get(&self, extent: Extent) -> Result<Vec<u8>> {
        let mut bytes = vec![0; extent.length];
        self.with(|file| file.seek(SeekFrom::Start(extent.start)).and_then(|_| file.read_exact(&mut bytes)))?;
        Ok(bytes)
    }

    fn with<T>(&self, work: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T> {
        work(&mut locked(&self.0)).or_else(|error| Err(error).at_path(&std::env::temp_dir(), "use a temporary file"))
    }

    pub fn keep(&self, line: usize, attachment: wire::Attachment) -> Result<Attached> {
        let media_type = attachment.media_type.as_str().unwrap_or("application/octet-stream");
        let file_name = attachment.file_name.as_str().unwrap_or_default();
        Ok(Attached {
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
            body: attachment.body.as_str().map(|body| self.put(body.as_bytes())).transpose()?,
            step: attachment.test_step_id,
        })
    }
}

impl Attached {
    /// Adds the attachment to `act`. One that cannot be shown says so in its place, and gives a warning.
    pub fn add_to(&self, act: &mut Act, file: &str, spool: &Spool, store: &Store) -> Result<Option<Problem>> {
        let body = self.body.map(|extent| spool.get(extent)).transpose()?;
        let shown = match (body, &self.url) {
            (body, Some(url)) if body.as_ref().is_none_or(Vec::is_empty) => {
                // Its address is apt to differ from run to run.
                act.logs.push(format!("{} is kept at {url}", self.caption()));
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
                Ok(frame) => return self.push(act, frame, store),
                Err(reason) => reason,
            },
            Ok(bytes) => return self.show(act, bytes, store),
            Err(reason) => reason,
        };
        act.frames.push(Frame::new(format!("{} cannot be shown.", self.caption())));
        let problem =
            Problem::new(format!("this attachment cannot be shown: {reason}"), "Correct the step that attaches it.");
        Ok(Some(problem.at(file, self.line)))
    }

    fn show(&self, act: &mut Act, bytes: Vec<u8>, store: &Store) -> Result<Option<Problem>> {
        let mut frame = Frame::new(self.caption());
        if image_extension(&self.media_type).is_some() {
            return self.push(act, frame.image(&self.media_type, bytes), store);
        }
        if self.media_type.starts_with("image/") {
            // A page cannot show this kind of image, but must still change with it.
            frame.caption += &format!(", {}", crate::text::content_hash(&bytes));
        }
        let text = str::from_utf8(&bytes)
            .ok()
            .filter(|text| text.len() <= MOST_TEXT_BYTES && !text.contains('\0') && !text.starts_with("%PDF-"));
        match (self.media_type.as_str(), text.map(console::strip_ansi_codes)) {
            ("text/x.cucumber.log+plain", Some(log)) => act.logs.push(log.into()),
            ("text/uri-list", Some(list)) => {
                let links = list.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
                act.frames.extend(links.map(|url| {
                    Frame::new(if self.name.is_empty() { "Link" } else { &self.name }).figure(Figure::Link(url.into()))
                }));
            }
            (_, Some(text)) => act.frames.push(frame.transcript(text)),
            (_, None) => act.frames.push(frame.figure(Figure::Download(store.download(&bytes)?))),
        }
        Ok(None)
    }

    fn push(&self, act: &mut Act, mut frame: Frame, store: &Store) -> Result<Option<Problem>> {
        store.take_image(&mut frame)?;
        act.frames.push(frame);
        Ok(None)
    }

    fn caption(&self) -> String {
        format!("{} ({})", if self.name.is_empty() { "Attachment" } else { &self.name }, self.media_type)
    }
}

fn frame(json: &[u8]) -> Result<Frame, String> {
    let VersionedFrame::<Frame> { version, frame } = serde_json::from_slice(json).map_err(|error| error.to_string())?;
    if version != FRAME_VERSION {
        return Err(format!("it is a frame of version {version}, and this Rulebook reads version {FRAME_VERSION}"));
    }
    frame.flaw().map_or(Ok(frame), Err)
}
