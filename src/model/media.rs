//! The media types that a site may hold under their own extensions. A browser runs none of them.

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
