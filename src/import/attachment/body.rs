//! Turns the body of an attachment into the bytes that were attached.

use base64::{Engine, prelude::BASE64_STANDARD};

use crate::model::media;

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Plain,
    Base64,
    /// Cucumber JSON does not say. It is base64, but some runners leave text as it is.
    Unstated,
    /// It is unstated, and the same runner has left other text as it is.
    LikelyPlain,
}

/// What the body of a text shows of its encoding.
#[derive(Clone, Copy, PartialEq)]
pub enum Appearance {
    Plain,
    Encoded,
    /// It is a word such as "SW12", or a token, which may be base64 by chance.
    Either,
}

/// Text of more characters than this is rarely valid base64 by chance.
const LONGEST_WORD: usize = 16;
/// Text of more characters than this is not the base64 of another text by chance.
const LONGEST_CODE: usize = 8;

/// Gives `None` if the body is damaged base64.
pub fn decode(body: Vec<u8>, encoding: Encoding, media_type: &str) -> Option<Vec<u8>> {
    let is_image = media::image_extension(media_type).is_some();
    let bytes = match encoding {
        Encoding::Plain => body,
        Encoding::Unstated | Encoding::LikelyPlain if is_text_type(media_type) => {
            decode_if_encoded(body, encoding)
        }
        _ => match media::from_base64(&body) {
            Some(bytes) => bytes,
            None if is_image => return media::image_in_text(&body),
            None => return None,
        },
    };

    // Browsers give a screenshot as a data URI or as base64, and steps attach it as they get it.
    if is_image && media::is_text_and_no_image(&bytes) {
        return media::image_in_text(&bytes).or(Some(bytes));
    }
    Some(bytes)
}

pub fn is_text_type(media_type: &str) -> bool {
    media_type.starts_with("text/") || media_type.ends_with("json") || media_type.ends_with("xml")
}

pub fn appearance(body: &[u8]) -> Appearance {
    match as_base64(body) {
        Some(bytes) => appearance_of_base64(body, &bytes),
        None => Appearance::Plain,
    }
}

/// `bytes` are what `body` decodes to.
fn appearance_of_base64(body: &[u8], bytes: &[u8]) -> Appearance {
    let is_long = body.len() > LONGEST_WORD;
    let is_padded = body.ends_with(b"=");
    let is_checksum = body.iter().all(u8::is_ascii_hexdigit);
    match is_readable(bytes) {
        true if body.len() > LONGEST_CODE || is_padded => Appearance::Encoded,
        true => Appearance::Either,
        false if is_long && !is_checksum => Appearance::Either,
        // A word such as "done" is valid base64 too, but not that of any text.
        false => Appearance::Plain,
    }
}

/// A runner that leaves strings as they are still encodes bytes, so one file may have both.
fn decode_if_encoded(body: Vec<u8>, encoding: Encoding) -> Vec<u8> {
    let Some(bytes) = as_base64(&body) else {
        return body;
    };
    match appearance_of_base64(&body, &bytes) {
        Appearance::Encoded => bytes,
        Appearance::Either if encoding == Encoding::Unstated => bytes,
        Appearance::Either | Appearance::Plain => body,
    }
}

fn as_base64(body: &[u8]) -> Option<Vec<u8>> {
    let mut unwrapped = body.to_vec();
    unwrapped.retain(|byte| !b"\r\n".contains(byte));
    BASE64_STANDARD.decode(unwrapped).ok()
}

fn is_readable(bytes: &[u8]) -> bool {
    let Ok(text) = str::from_utf8(bytes) else {
        return false;
    };
    text.chars()
        .all(|character| !character.is_control() || "\t\n\r\x1b".contains(character))
}
