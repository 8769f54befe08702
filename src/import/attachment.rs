//! Attachments wait on disk until their scenario is drawn, and then become frames or logs.

use base64::{Engine, prelude::BASE64_STANDARD};

use super::{FRAME_TYPE, frame_json};
use crate::{
    Frame,
    model::{Download, Figure, StepResult, image_extension, json},
    problem::{Problem, Result},
    store::{Attachments, Extent, Spool},
};

/// Longer text is offered as a download instead of being shown.
const MOST_TEXT_BYTES: usize = 64 << 10;
pub const LOG_TYPE: &str = "text/x.cucumber.log+plain";

pub struct Attached {
    /// Its line in the results, or 0.
    pub line: usize,
    media_type: String,
    name: String,
    encoding: Encoding,
    /// Where it is, if it has no body.
    pub url: Option<String>,
    body: Option<Extent>,
}

/// An attachment as the results give it.
pub struct Given<'a> {
    pub media_type: Option<&'a str>,
    pub name: Option<&'a str>,
    pub body: Option<&'a str>,
    pub encoding: Encoding,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Plain,
    Base64,
    /// Cucumber JSON does not say, and cucumber-js 2 to 9 leave text as it is.
    Unstated,
}

/// Where an attachment comes from and goes to.
pub struct Context<'a> {
    /// The file of results.
    pub file: &'a str,
    pub spool: &'a Spool,
    pub store: &'a Attachments,
}

impl Attached {
    pub fn keep(
        spool: &Spool,
        Given {
            media_type,
            name,
            body,
            encoding,
        }: Given,
    ) -> Result<Self> {
        let media_type = media_type
            .unwrap_or("application/octet-stream")
            .split(';')
            .next()
            .unwrap_or_default();
        Ok(Self {
            line: 0,
            media_type: media_type
                .trim()
                .to_ascii_lowercase()
                .replace("image/jpg", "image/jpeg"),
            name: name
                .unwrap_or_default()
                .rsplit(['/', '\\'])
                .next()
                .unwrap_or_default()
                .into(),
            encoding,
            url: None,
            body: body.map(|body| spool.put(body.as_bytes())).transpose()?,
        })
    }

    /// What it has in common with the same attachment of another attempt. `None` for a frame, which is no diagnostic.
    pub fn sort(&self) -> Option<(&str, &str)> {
        (self.media_type != FRAME_TYPE).then_some((&self.media_type, &self.name))
    }

    /// Adds the attachment to `result`. One that cannot be shown says so in its place, and gives a warning.
    pub fn add_to(
        &self,
        result: &mut StepResult,
        is_diagnostic: bool,
        context: &Context,
    ) -> Result<Option<Problem>> {
        let is_shown_only =
            is_diagnostic || context.store.show_only.covers(&self.media_type, &self.name);
        let count = result.frames.len();
        let flaw = self.draw(result, context)?;
        if flaw.is_some() {
            result
                .frames
                .push(Frame::new(format!("{} cannot be shown.", self.caption())));
        }
        for frame in &mut result.frames[count..] {
            frame.is_shown_only |= is_shown_only;
        }
        Ok(flaw.filter(|_| !is_shown_only).map(|reason| {
            let cause = format!(
                "this attachment cannot be shown, so its content is not compared: {reason}"
            );
            Problem::new(cause, "Correct the step that attaches it.").at(context.file, self.line)
        }))
    }

    /// Returns why it cannot be shown, if it cannot.
    fn draw(
        &self,
        result: &mut StepResult,
        Context { spool, store, .. }: &Context,
    ) -> Result<Option<String>> {
        let body = match (
            self.body.map(|extent| spool.get(extent)).transpose()?,
            &self.url,
        ) {
            (body, Some(url)) if body.as_ref().is_none_or(Vec::is_empty) => {
                // Its address is apt to differ from run to run.
                result
                    .logs
                    .push(format!("{} is kept at {url}", self.caption()));
                return Ok(None);
            }
            (None, _) => return Ok(Some("it has no body".into())),
            (Some(body), _) => body,
        };
        let Some(bytes) = self.decoded(body) else {
            return Ok(Some("its base64 is damaged".into()));
        };
        if self.media_type == FRAME_TYPE {
            match frame_json::read(&bytes) {
                Ok(frame) => push(result, frame, store)?,
                Err(reason) => return Ok(Some(reason)),
            }
        } else {
            self.show(result, bytes, store)?;
        }
        Ok(None)
    }

    fn decoded(&self, body: Vec<u8>) -> Option<Vec<u8>> {
        let without = |is_gap: fn(&u8) -> bool| {
            body.iter()
                .copied()
                .filter(|byte| !is_gap(byte))
                .collect::<Vec<u8>>()
        };
        let is_text = self.media_type.starts_with("text/")
            || ["json", "xml"]
                .iter()
                .any(|end| self.media_type.ends_with(end));
        match self.encoding {
            Encoding::Plain => Some(body),
            Encoding::Unstated if is_text => {
                // A word such as "done" is valid base64 too, but not that of any text. A long one is not by chance.
                const LONGEST_WORD: usize = 16;
                let is_readable = |text: &str| {
                    !text.contains(|c: char| c.is_control() && !"\t\n\r\x1b".contains(c))
                };
                let decoded = BASE64_STANDARD
                    .decode(without(|byte| b"\r\n".contains(byte)))
                    .ok();
                let is_id = body.iter().all(u8::is_ascii_hexdigit);
                let is_meant = |bytes: &Vec<u8>| {
                    (body.len() > LONGEST_WORD && !is_id)
                        || str::from_utf8(bytes).is_ok_and(is_readable)
                };
                decoded.filter(is_meant).or(Some(body))
            }
            _ => BASE64_STANDARD
                .decode(&body)
                .or_else(|_| BASE64_STANDARD.decode(without(u8::is_ascii_whitespace)))
                .ok(),
        }
    }

    fn show(&self, result: &mut StepResult, bytes: Vec<u8>, store: &Attachments) -> Result {
        let mut frame = Frame::new(self.caption());
        if image_extension(&self.media_type).is_some() {
            return push(result, frame.image(&self.media_type, bytes), store);
        }
        if self.media_type.starts_with("image/") {
            // A page cannot show this kind of image, but must still change with it.
            frame.caption += &format!(", {}", crate::text::content_hash(&bytes));
        }
        let is_text = |text: &&str| {
            !text.contains('\0')
                && !text.starts_with("%PDF-")
                && !self.media_type.starts_with("video/")
        };
        let text = str::from_utf8(&bytes).ok().filter(is_text);
        match (
            self.media_type.as_str(),
            text.filter(|text| text.len() <= MOST_TEXT_BYTES)
                .map(console::strip_ansi_codes),
        ) {
            (LOG_TYPE, Some(log)) => result.logs.push(log.into()),
            ("text/uri-list", Some(list)) => {
                let links = list
                    .lines()
                    .map(str::trim)
                    .filter(|line| !line.is_empty() && !line.starts_with('#'));
                result.frames.extend(links.map(|url| {
                    Frame::new(if self.name.is_empty() {
                        "Link"
                    } else {
                        &self.name
                    })
                    .figure(Figure::Link(url.into()))
                }));
            }
            (media_type, Some(text)) => {
                let is_json = media_type.ends_with("/json") || media_type.ends_with("+json");
                let figure = is_json
                    .then(|| json::laid_out(&text))
                    .flatten()
                    .map(|text| Figure::Json { text });
                result
                    .frames
                    .push(frame.figure(
                        figure.unwrap_or_else(|| Figure::Transcript { text: text.into() }),
                    ));
            }
            (media_type, None) => {
                let name = store.add_download(media_type, &bytes)?;
                let content = (media_type != LOG_TYPE)
                    .then(|| (bytes.len(), crate::text::content_hash(&bytes)));
                let text = text.filter(|_| content.is_some()).map(str::to_owned);
                let download = Download {
                    file_name: self.file_name(&name),
                    name,
                    content,
                    text,
                };
                result
                    .frames
                    .push(frame.figure(Figure::Download(download.into())));
            }
        }
        Ok(())
    }

    /// Its own name, with the extension of the stored file if it has none.
    fn file_name(&self, stored: &str) -> String {
        let name = if self.name.is_empty() {
            "attachment"
        } else {
            &self.name
        };
        match stored.rsplit_once('.') {
            Some((_, extension)) if !name.contains('.') && extension != "bin" => {
                format!("{name}.{extension}")
            }
            _ => name.into(),
        }
    }

    fn caption(&self) -> String {
        format!(
            "{} ({})",
            if self.name.is_empty() {
                "Attachment"
            } else {
                &self.name
            },
            self.media_type
        )
    }
}

fn push(result: &mut StepResult, mut frame: Frame, store: &Attachments) -> Result {
    store.take_image(&mut frame)?;
    result.frames.push(frame);
    Ok(())
}
