//! Chooses how an attachment is shown: as an image, a log, links, text or a download.

use super::{Attachment, Drawing, LOG_TYPE};
use crate::{
    Frame,
    model::{Download, Figure, StepResult, image_extension, json, media},
    problem::Result,
    store::Attachments,
    text::content_hash,
};

/// Longer text is offered as a download instead of being shown.
const MOST_TEXT_BYTES: usize = 64 << 10;

/// Adds a frame to `result`, and moves its image to the store.
pub fn frame(mut frame: Frame, result: &mut StepResult, store: &Attachments) -> Result<Drawing> {
    store.take_image(&mut frame)?;
    result.frames.push(frame);
    Ok(Drawing::Done)
}

/// Adds an attachment that is not a frame to `result`.
pub fn content(
    attachment: &Attachment,
    bytes: Vec<u8>,
    result: &mut StepResult,
    store: &Attachments,
) -> Result<Drawing> {
    let media_type = attachment.media_type.as_str();
    let mut captioned = Frame::new(attachment.caption());
    if image_extension(media_type).is_some() {
        if media::is_text_and_no_image(&bytes) {
            text_or_download(attachment, captioned, &bytes, result, store)?;
            return Ok(Drawing::NoImage);
        }
        return frame(captioned.image(media_type, bytes), result, store);
    }
    if media_type.starts_with("image/") {
        // A page cannot show this kind of image, but must still change with it.
        captioned.caption += &format!(", {}", content_hash(&bytes));
    }
    text_or_download(attachment, captioned, &bytes, result, store)
}

fn text_or_download(
    attachment: &Attachment,
    captioned: Frame,
    bytes: &[u8],
    result: &mut StepResult,
    store: &Attachments,
) -> Result<Drawing> {
    let media_type = attachment.media_type.as_str();
    let text = match as_text(media_type, bytes) {
        Some(text) if text.len() <= MOST_TEXT_BYTES => console::strip_ansi_codes(text),
        _ => {
            let figure = download(attachment, bytes, store)?;
            return frame(captioned.figure(figure), result, store);
        }
    };
    match media_type {
        LOG_TYPE => result.logs.push(text.into()),
        "text/uri-list" => result.frames.extend(links(attachment, &text)),
        _ => result
            .frames
            .push(captioned.figure(text_figure(media_type, &text))),
    }
    Ok(Drawing::Done)
}

fn as_text<'a>(media_type: &str, bytes: &'a [u8]) -> Option<&'a str> {
    let text = str::from_utf8(bytes).ok()?;
    let is_binary =
        text.contains('\0') || text.starts_with("%PDF-") || media_type.starts_with("video/");
    if is_binary { None } else { Some(text) }
}

fn text_figure(media_type: &str, text: &str) -> Figure {
    let is_json = media_type.ends_with("/json") || media_type.ends_with("+json");
    if is_json && let Some(text) = json::laid_out(text) {
        return Figure::Json { text };
    }
    Figure::Transcript { text: text.into() }
}

fn links(attachment: &Attachment, uri_list: &str) -> Vec<Frame> {
    let mut frames = Vec::new();
    for line in uri_list.lines().map(str::trim) {
        if !line.is_empty() && !line.starts_with('#') {
            let link = Figure::Link(line.into());
            frames.push(Frame::new(attachment.name_or("Link")).figure(link));
        }
    }
    frames
}

fn download(attachment: &Attachment, bytes: &[u8], store: &Attachments) -> Result<Figure> {
    let stored_name = store.add_download(&attachment.media_type, bytes)?;
    let mut download = Download {
        file_name: file_name(attachment, &stored_name),
        name: stored_name,
        ..Download::default()
    };
    // A log is never compared, however long it is.
    if attachment.media_type != LOG_TYPE {
        download.content = Some((bytes.len(), content_hash(bytes)));
        download.text = as_text(&attachment.media_type, bytes).map(str::to_owned);
    }
    Ok(Figure::Download(Box::new(download)))
}

/// Gives the attachment's own name, with the extension of the stored file if it has none.
fn file_name(attachment: &Attachment, stored_name: &str) -> String {
    let name = attachment.name_or("attachment");
    match stored_name.rsplit_once('.') {
        Some((_, extension)) if !name.contains('.') && extension != "bin" => {
            format!("{name}.{extension}")
        }
        _ => name.into(),
    }
}
