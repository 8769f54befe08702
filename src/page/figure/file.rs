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
const RECORD: &str = "🗃 [The record](";
const LINK: &str = "🔗 ";
pub const DOWNLOAD: &str = "📎 ";
/// How the line of each of these figures starts.
pub const STARTS: [&str; 4] = [IMAGE, LINK, DOWNLOAD, RECORD];

/// These enclose the size and checksum that format 2 has for a long text, where those differ.
const FORMER_START: &str = "<!-- before format 3: ";
const FORMER_END: &str = " -->";

pub fn write_image(out: &mut String, page: &str, name: &str, caption: &str) {
    _ = writeln!(
        out,
        "\n{IMAGE}{}]({})",
        link_text(caption),
        naming::relative(page, &format!("{IMAGES}/{name}"))
    );
}

pub fn write_record(out: &mut String, page: &str, name: &str) {
    let path = naming::relative(page, &format!("{IMAGES}/{name}"));
    _ = writeln!(out, "\n{RECORD}{path})");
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
    out.extend(["\n", DOWNLOAD]);
    match &download.content {
        Some(content) => write_content(out, content),
        None => out.push_str("not compared"),
    }
    if let Some(former_content) = &download.former_content {
        out.push_str(FORMER_START);
        write_content(out, former_content);
        out.push_str(FORMER_END);
    }
    out.push('\n');
}

fn write_content(out: &mut String, (size, checksum): &(usize, String)) {
    _ = write!(out, "{}, checksum `{checksum}`", counted(*size, "byte"));
}

pub fn has_former_checksum(text: &str) -> bool {
    text.contains(FORMER_START)
}

/// A download's line as format 2 has it.
pub fn with_former_checksum(line: &str) -> String {
    match line.split_once(FORMER_START) {
        Some((_, former)) => format!("{DOWNLOAD}{}", former.trim_end_matches(FORMER_END)),
        None => line.to_owned(),
    }
}

/// A download's line without what it holds for the sake of format 2.
pub fn with_own_checksum(line: &str) -> String {
    let (own, _former) = line.split_once(FORMER_START).unwrap_or((line, ""));
    own.to_owned()
}

pub fn read(text: &str) -> Option<Figure> {
    if let Some(path) = text.strip_prefix(RECORD) {
        let name = images_in(path).next()?.into();
        return Some(Figure::Record {
            name,
            data: Vec::new(),
        });
    }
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
