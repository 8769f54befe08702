//! Turns the body of an attachment into the bytes that were attached.

use base64::{Engine, prelude::BASE64_STANDARD};

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Plain,
    Base64,
    /// Cucumber JSON does not say. It is base64, but some runners leave text as it is.
    Unstated,
}

/// Text of more characters than this is not valid base64 by chance.
const LONGEST_WORD: usize = 16;

/// Gives `None` if the body is damaged base64.
pub fn decode(body: Vec<u8>, encoding: Encoding, media_type: &str) -> Option<Vec<u8>> {
    match encoding {
        Encoding::Plain => Some(body),
        Encoding::Unstated if is_text_type(media_type) => Some(decode_if_encoded(body)),
        Encoding::Unstated | Encoding::Base64 => from_base64(&body),
    }
}

fn is_text_type(media_type: &str) -> bool {
    media_type.starts_with("text/") || media_type.ends_with("json") || media_type.ends_with("xml")
}

fn from_base64(body: &[u8]) -> Option<Vec<u8>> {
    // A screenshot is large and rarely wrapped, so the body is first tried without a copy.
    if let Ok(bytes) = BASE64_STANDARD.decode(body) {
        return Some(bytes);
    }
    let mut unwrapped = body.to_vec();
    unwrapped.retain(|byte| !byte.is_ascii_whitespace());
    BASE64_STANDARD.decode(unwrapped).ok()
}

/// A word such as "done" is valid base64 too, but not that of any text.
fn decode_if_encoded(body: Vec<u8>) -> Vec<u8> {
    let mut unwrapped = body.clone();
    unwrapped.retain(|byte| !b"\r\n".contains(byte));
    let Ok(bytes) = BASE64_STANDARD.decode(unwrapped) else {
        return body;
    };

    let is_checksum = body.iter().all(u8::is_ascii_hexdigit);
    if is_readable(&bytes) || (body.len() > LONGEST_WORD && !is_checksum) {
        bytes
    } else {
        body
    }
}

fn is_readable(bytes: &[u8]) -> bool {
    let Ok(text) = str::from_utf8(bytes) else {
        return false;
    };
    text.chars()
        .all(|character| !character.is_control() || "\t\n\r\x1b".contains(character))
}
