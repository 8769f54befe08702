//! The media types that a site may hold under their own extensions. A browser runs none of them.

use base64::{Engine, prelude::BASE64_STANDARD};
use percent_encoding::percent_decode_str;

/// Each media type, with its extension.
const IMAGE_TYPES: [(&str, &str); 5] = [
    ("image/png", "png"),
    ("image/jpeg", "jpg"),
    ("image/gif", "gif"),
    ("image/webp", "webp"),
    ("image/svg+xml", "svg"),
];

const DOWNLOAD_TYPES: [(&str, &str); 6] = [
    ("video/webm", "webm"),
    ("video/mp4", "mp4"),
    ("video/ogg", "ogv"),
    ("video/quicktime", "mov"),
    ("application/pdf", "pdf"),
    ("application/zip", "zip"),
];

pub fn image_extension(media_type: &str) -> Option<&'static str> {
    extension_among(&IMAGE_TYPES, media_type)
}

pub fn download_extension(media_type: &str) -> Option<&'static str> {
    extension_among(&DOWNLOAD_TYPES, media_type)
}

fn extension_among(types: &[(&str, &'static str)], media_type: &str) -> Option<&'static str> {
    for (known_type, extension) in types {
        if known_type.eq_ignore_ascii_case(media_type) {
            return Some(extension);
        }
    }
    None
}

/// The media type of a stored image or download.
pub fn type_of(name: &str) -> &'static str {
    let extension = name.rsplit('.').next().unwrap_or_default();
    for (media_type, known_extension) in IMAGE_TYPES.into_iter().chain(DOWNLOAD_TYPES) {
        if known_extension == extension {
            return media_type;
        }
    }
    "application/octet-stream"
}

/// Whether what was attached as an image is a text that no browser would draw.
pub fn is_text_and_no_image(bytes: &[u8]) -> bool {
    let Ok(text) = str::from_utf8(bytes) else {
        return false;
    };
    // An image that was read as UTF-8 has lost its first byte.
    let is_text = !text.contains('\0') || text.starts_with(char::REPLACEMENT_CHARACTER);
    is_text && !is_image(bytes)
}

/// Gives the image that a text holds as a data URI, or in base64.
pub fn image_in_text(bytes: &[u8]) -> Option<Vec<u8>> {
    let text = str::from_utf8(bytes).ok()?.trim();
    let image = match text
        .strip_prefix("data:")
        .and_then(|uri| uri.split_once(','))
    {
        Some((header, data)) if header.ends_with(";base64") => from_base64(data.as_bytes())?,
        Some((_, data)) => percent_decode_str(data).collect(),
        None => from_base64(text.as_bytes())?,
    };
    is_image(&image).then_some(image)
}

fn is_image(bytes: &[u8]) -> bool {
    extension_of_image(bytes).is_some()
}

/// The extension that fits the content, if that is an image.
pub fn extension_of_image(bytes: &[u8]) -> Option<&'static str> {
    if let Ok(format) = image::guess_format(bytes) {
        return image_extension(format.to_mime_type());
    }
    let text = str::from_utf8(bytes).unwrap_or_default();
    let markup = text.trim_start_matches('\u{feff}').trim_start();
    let is_svg = markup.starts_with('<') && (markup.contains("<svg") || markup.contains(":svg"));
    is_svg.then_some("svg")
}

/// The text may be wrapped.
pub fn from_base64(text: &[u8]) -> Option<Vec<u8>> {
    // A screenshot is large and rarely wrapped, so the text is first tried without a copy.
    if let Ok(bytes) = BASE64_STANDARD.decode(text) {
        return Some(bytes);
    }
    let mut unwrapped = text.to_vec();
    unwrapped.retain(|byte| !byte.is_ascii_whitespace());
    BASE64_STANDARD.decode(unwrapped).ok()
}
