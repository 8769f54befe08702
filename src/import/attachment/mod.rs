//! Attachments wait on disk until their scenario is drawn, and then become frames or logs.

mod at_once;
mod body;
mod draw;

pub use self::{at_once::draw_at_once, body::Encoding};
use super::{FRAME_TYPE, frame_json, reading::Run};
use crate::{
    Frame,
    model::StepResult,
    problem::{Problem, Result},
    store::{Attachments, Extent, Spool},
};

pub const LOG_TYPE: &str = "text/x.cucumber.log+plain";

/// An attachment as the results give it.
pub struct RawAttachment<'a> {
    pub media_type: Option<&'a str>,
    pub name: Option<&'a str>,
    pub body: Option<&'a str>,
    pub encoding: Encoding,
    pub url: Option<&'a str>,
    /// Its line in the results, or 0.
    pub line: usize,
}

/// An attachment whose body waits in the spool.
pub struct Attachment {
    /// Its line in the results, or 0.
    pub line: usize,
    /// Whether only a retry brought it, so that it is shown and not gated.
    pub is_diagnostic: bool,
    media_type: String,
    name: String,
    encoding: Encoding,
    /// Where it is kept, if it has no body.
    url: Option<String>,
    body: Option<Extent>,
}

/// Says where attachments come from, and where their images and downloads go.
pub struct Context<'a> {
    pub run: &'a Run,
    pub spool: &'a Spool,
    pub store: &'a Attachments,
}

/// What came of drawing an attachment.
enum Drawing {
    Done,
    /// It cannot be shown, for this reason.
    Unreadable(String),
}

impl RawAttachment<'_> {
    /// Moves the body out of memory.
    pub fn put_in(self, spool: &Spool) -> Result<Attachment> {
        let body = match self.body {
            Some(body) => Some(spool.put(body.as_bytes())?),
            None => None,
        };
        Ok(Attachment {
            line: self.line,
            is_diagnostic: false,
            media_type: bare_media_type(self.media_type.unwrap_or("application/octet-stream")),
            name: without_folders(self.name.unwrap_or_default()).into(),
            encoding: self.encoding,
            url: self.url.map(str::to_owned),
            body,
        })
    }
}

/// Gives the type in lower case, without parameters such as `charset`.
fn bare_media_type(media_type: &str) -> String {
    let bare = media_type.split(';').next().unwrap_or_default();
    bare.trim()
        .to_ascii_lowercase()
        .replace("image/jpg", "image/jpeg")
}

fn without_folders(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

impl Attachment {
    pub fn is_frame(&self) -> bool {
        self.media_type == FRAME_TYPE
    }

    /// Its name and type, which are the same in every attempt that attaches it.
    pub fn caption(&self) -> String {
        format!("{} ({})", self.name_or("Attachment"), self.media_type)
    }

    fn name_or<'a>(&'a self, fallback: &'a str) -> &'a str {
        if self.name.is_empty() {
            fallback
        } else {
            &self.name
        }
    }

    /// Adds the attachment to `result`. One that cannot be shown says so in its place.
    ///
    /// Gives a problem if that leaves a gap in what is gated.
    pub fn add_to(&self, result: &mut StepResult, context: &Context) -> Result<Option<Problem>> {
        let first_new_frame = result.frames.len();
        let drawing = self.draw(result, context.spool, context.store)?;
        if let Drawing::Unreadable(_) = drawing {
            let caption = format!("{} cannot be shown.", self.caption());
            result.frames.push(Frame::new(caption));
        }

        let show_only = &context.store.show_only;
        if self.is_diagnostic || show_only.covers(&self.media_type, &self.name) {
            for frame in &mut result.frames[first_new_frame..] {
                frame.is_shown_only = true;
            }
            return Ok(None);
        }

        let Drawing::Unreadable(reason) = drawing else {
            return Ok(None);
        };
        let cause =
            format!("this attachment cannot be shown, so its content is not compared: {reason}");
        let problem = Problem::new(cause, "Correct the step that attaches it.");
        Ok(Some(problem.at(&context.run.file, self.line)))
    }

    fn draw(&self, result: &mut StepResult, spool: &Spool, store: &Attachments) -> Result<Drawing> {
        let body = match self.body {
            Some(extent) => spool.get(extent)?,
            None => Vec::new(),
        };
        if let Some(url) = &self.url
            && body.is_empty()
        {
            // The address is apt to differ from run to run, so it is only logged.
            let log = format!("{} is kept at {url}", self.caption());
            result.logs.push(log);
            return Ok(Drawing::Done);
        }
        if self.body.is_none() {
            return Ok(Drawing::Unreadable("it has no body".into()));
        }

        let Some(bytes) = body::decode(body, self.encoding, &self.media_type) else {
            return Ok(Drawing::Unreadable("its base64 is damaged".into()));
        };
        if !self.is_frame() {
            return draw::content(self, bytes, result, store);
        }
        match frame_json::read(&bytes) {
            Ok(frame) => draw::frame(frame, result, store),
            Err(reason) => Ok(Drawing::Unreadable(reason)),
        }
    }
}
