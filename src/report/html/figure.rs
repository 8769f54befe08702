//! Writes frames as HTML figures. The animated player reads these same figures.

use std::fmt::{Display, Write};

use super::{
    NOT_COMPARED,
    board::{self, Boards},
    table,
    text::{self, Html, Plain, Text},
};
use crate::{
    Frame, Token,
    model::{Download, Figure, die_glyph, media},
    scrub::PLACEHOLDER_START,
    spec::prose,
    text::counted,
};

const MOST_UNFOLDED_LINES: usize = 30;

pub struct FrameWriter<'a> {
    pub boards: Boards,
    /// Gives the address of a stored image or download, by its file name.
    pub address: &'a dyn Fn(&str) -> String,
}

impl FrameWriter<'_> {
    pub fn strip(&mut self, frames: &[&Frame]) -> Html {
        let mut out = String::new();
        for frame in frames {
            self.frame(&mut out, frame, &Text(&frame.caption), |_| false);
        }
        Html(out)
    }

    /// Folds each figure under its caption, which suits what is long and only looked up.
    pub fn folded_strip(&mut self, frames: &[&Frame]) -> Html {
        let mut out = String::new();
        for frame in frames {
            let caption = Text(&frame.caption);
            if !matches!(frame.figure, None | Some(Figure::Record { .. })) {
                _ = write!(out, r#"<details class="line"><summary>{caption}</summary>"#);
                self.frame(&mut out, frame, &"", |_| false);
                out.push_str("</details>");
            } else {
                self.frame(&mut out, frame, &caption, |_| false);
            }
        }
        Html(out)
    }

    /// `caption` is the frame's caption as HTML, in which the review marks what changed.
    pub fn frame(
        &mut self,
        out: &mut String,
        frame: &Frame,
        caption: &dyn Display,
        is_marked: impl Fn(&Token) -> bool,
    ) {
        match &frame.figure {
            Some(Figure::Board(board)) => board::open_figure(out, &board.layout),
            Some(Figure::Table { .. } | Figure::StoredImage(_)) => out.push_str("<figure>"),
            _ => out.push_str(r#"<figure class="line">"#),
        }
        write_caption(out, frame, caption);

        match &frame.figure {
            Some(Figure::Board(board)) => self.boards.draw(out, board, is_marked),
            Some(Figure::Table { rows }) => table::write(out, rows),
            Some(Figure::Transcript { text }) => text::preformatted(out, text),
            Some(Figure::Json { text }) => write_json(out, text),
            Some(Figure::StoredImage(name)) => self.write_image(out, name, &frame.caption),
            Some(Figure::Download(download)) => self.write_download(out, download),
            Some(Figure::Link(url)) => write_link(out, url),
            Some(Figure::Image { .. } | Figure::Record { .. }) | None => {}
        }

        if frame.is_shown_only {
            _ = write!(out, r#"<small class="aside">{NOT_COMPARED}</small>"#);
        }
        out.push_str("</figure>");
    }

    /// An SVG is shown in an `<img>` too, because there its scripts do not run.
    fn write_image(&self, out: &mut String, name: &str, caption: &str) {
        let address = (self.address)(name);
        _ = write!(out, r#"<img src="{address}" alt="{}">"#, Plain(caption));
    }

    fn write_download(&self, out: &mut String, download: &Download) {
        if !download.name.is_empty() {
            self.write_download_link(out, download);
        }

        if let Some((size, checksum)) = &download.content {
            let size = counted(*size, "byte");
            _ = write!(out, "<small>{size}, checksum {}</small>", Plain(checksum));
        } else {
            _ = write!(out, "<small>{NOT_COMPARED}</small>");
        }
    }

    fn write_download_link(&self, out: &mut String, download: &Download) {
        let address = (self.address)(&download.name);
        let label = if download.file_name.is_empty() {
            Plain(&download.name)
        } else {
            Plain(&download.file_name)
        };

        if media::type_of(&download.name).starts_with("video/") {
            _ = write!(
                out,
                r#"<video controls preload="metadata" src="{address}" aria-label="{label}"></video>"#
            );
        }
        _ = write!(
            out,
            r#"<a href="{address}" download="{label}">Download {label}</a> "#
        );
    }
}

fn write_caption(out: &mut String, frame: &Frame, caption: &dyn Display) {
    out.push_str("<figcaption>");
    for &face in &frame.dice {
        _ = text::glyph(out, die_glyph(face));
    }
    if let Some(mark) = &frame.mark {
        out.push_str("<b>");
        _ = text::glyph(out, mark.glyph());
        _ = write!(out, " {}</b>", Text(&mark.label));
    }
    _ = write!(out, " {caption}</figcaption>");
}

fn write_json(out: &mut String, json: &str) {
    let line_count = json.lines().count();
    if line_count <= MOST_UNFOLDED_LINES {
        text::preformatted(out, json);
        return;
    }

    let lines = counted(line_count, "line");
    _ = write!(out, "<details><summary>{lines} of JSON</summary>");
    text::preformatted(out, json);
    out.push_str("</details>");
}

/// An address that was scrubbed, or that is not on the web, would lead nowhere.
fn write_link(out: &mut String, url: &str) {
    if prose::is_external(url) && !url.contains(PLACEHOLDER_START) {
        _ = write!(out, r#"<a href="{0}">{0}</a>"#, Plain(url));
    } else {
        _ = write!(out, "<code>{}</code>", Plain(url));
    }
}
