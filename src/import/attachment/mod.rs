//! Attachments wait on disk until their scenario is drawn, and then become frames or logs.

mod at_once;
mod body;
mod draw;

use foldhash::HashSet;

use self::body::Appearance;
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
    /// Only a text whose encoding is unstated has one.
    appearance: Option<Appearance>,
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

/// What is wrong with an attachment.
pub enum Flaw {
    /// It is still gated.
    Odd(Problem),
    /// It leaves a gap in what is gated.
    Unreadable(Problem),
}

/// What came of drawing an attachment.
enum Drawing {
    Done,
    /// It was attached as an image, and is shown as the text that it is.
    NoImage,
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
        let media_type = bare_media_type(self.media_type.unwrap_or("application/octet-stream"));
        let is_in_doubt = self.encoding == Encoding::Unstated && body::is_text_type(&media_type);
        let appearance = match self.body {
            Some(text) if is_in_doubt => Some(body::appearance(text.as_bytes())),
            _ => None,
        };
        Ok(Attachment {
            line: self.line,
            is_diagnostic: false,
            media_type,
            appearance,
            name: without_folders(self.name.unwrap_or_default()).into(),
            encoding: self.encoding,
            url: self.url.map(str::to_owned),
            body,
        })
    }
}

/// Reads each text that may or may not be base64 in the way of the other texts of its file.
pub fn settle_encodings(attachments: Vec<&mut Attachment>) {
    let plain_types = types_that_appear(Appearance::Plain, &attachments);
    if plain_types.is_empty() {
        return;
    }
    let encoded_types = types_that_appear(Appearance::Encoded, &attachments);

    for attachment in attachments {
        // Some runners encode only some types.
        let media_type = &attachment.media_type;
        let is_plain = plain_types.contains(media_type) || !encoded_types.contains(media_type);
        if is_plain && attachment.appearance == Some(Appearance::Either) {
            attachment.encoding = Encoding::LikelyPlain;
        }
    }
}

fn types_that_appear(appearance: Appearance, attachments: &[&mut Attachment]) -> HashSet<String> {
    let mut media_types = HashSet::default();
    for attachment in attachments {
        if attachment.appearance == Some(appearance) {
            media_types.insert(attachment.media_type.clone());
        }
    }
    media_types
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
    pub fn add_to(&self, result: &mut StepResult, context: &Context) -> Result<Option<Flaw>> {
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

        let help = "Correct the step that attaches it.";
        let flaw = match drawing {
            Drawing::Done => return Ok(None),
            Drawing::NoImage => {
                let cause = format!("{} is not an image, but text", self.caption());
                Flaw::Odd(Problem::new(cause, help).at(&context.run.file, self.line))
            }
            Drawing::Unreadable(reason) => {
                let cause = format!(
                    "this attachment cannot be shown, so its content is not compared: {reason}"
                );
                Flaw::Unreadable(Problem::new(cause, help).at(&context.run.file, self.line))
            }
        };
        Ok(Some(flaw))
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
