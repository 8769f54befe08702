//! Figures that stand for something outside the page: images, links and downloads.

use std::fmt::Write;

use crate::{
    model::{
        Download, Figure,
        naming::{self, IMAGES},
    },
    page::escape::{link_text, plainly_escaped, unescaped},
    spec::prose,
    text::counted,
};

const IMAGE: &str = "![";
const LINK: &str = "🔗 ";
pub const DOWNLOAD: &str = "📎 ";
/// How the line of each of these figures starts.
pub const STARTS: [&str; 3] = [IMAGE, LINK, DOWNLOAD];

pub fn write_image(out: &mut String, page: &str, name: &str, caption: &str) {
    _ = writeln!(
        out,
        "\n{IMAGE}{}]({})",
        link_text(caption),
        naming::relative(page, &format!("{IMAGES}/{name}"))
    );
}

pub fn write_link(out: &mut String, url: &str) {
    let is_live = prose::is_external(url)
        && !url.contains(|c: char| c.is_whitespace() || c.is_control() || "<>".contains(c));
    _ = if is_live {
        writeln!(out, "\n{LINK}<{url}>")
    } else {
        writeln!(out, "\n{LINK}{}", plainly_escaped(url))
    };
}

pub fn write_download(out: &mut String, download: &Download) {
    _ = match &download.content {
        Some((size, checksum)) => writeln!(
            out,
            "\n{DOWNLOAD}{}, checksum `{checksum}`",
            counted(*size, "byte")
        ),
        None => writeln!(out, "\n{DOWNLOAD}not compared"),
    };
}

pub fn read(text: &str) -> Option<Figure> {
    if let Some(download) = text.strip_prefix(DOWNLOAD) {
        let content = || {
            Some((
                download.split(' ').next()?.parse().ok()?,
                download.split('`').nth(1)?.into(),
            ))
        };
        return Some(Figure::Download(
            Download {
                content: content(),
                ..Download::default()
            }
            .into(),
        ));
    }
    if let Some(link) = text.strip_prefix(LINK) {
        let url = link.strip_prefix('<').and_then(|url| url.strip_suffix('>'));
        return Some(Figure::Link(
            url.map_or_else(|| unescaped(link), str::to_owned),
        ));
    }
    images_in(text.strip_prefix(IMAGE)?)
        .last()
        .map(|name| Figure::StoredImage(name.into()))
}

/// The file names of the stored images that a page shows.
pub fn images_in(text: &str) -> impl Iterator<Item = &str> {
    memchr::memmem::find_iter(text.as_bytes(), IMAGES).filter_map(|offset| {
        let rest = text[offset + IMAGES.len()..].strip_prefix('/')?;
        let name = &rest[..rest
            .find(|c: char| !c.is_ascii_alphanumeric() && c != '.')
            .unwrap_or(rest.len())];
        naming::is_attachment_name(name).then_some(name)
    })
}
