//! Frames as HTML figures. The animated player reads these same figures.

use std::fmt::Write;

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
    /// The address of a stored image or download.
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

    /// A strip with each figure folded under its caption, for what is long and only looked up.
    pub fn folded_strip(&mut self, frames: &[&Frame]) -> Html {
        let mut out = String::new();
        for frame in frames {
            let caption = Text(&frame.caption);
            if frame.figure.is_some() {
                _ = write!(out, r#"<details class="line"><summary>{caption}</summary>"#);
                self.frame(&mut out, frame, &"", |_| false);
                out.push_str("</details>");
            } else {
                self.frame(&mut out, frame, &caption, |_| false);
            }
        }
        Html(out)
    }

    /// `caption` is the frame's caption as HTML, which the review marks up.
    pub fn frame(
        &mut self,
        out: &mut String,
        frame: &Frame,
        caption: &dyn std::fmt::Display,
        is_marked: impl Fn(&Token) -> bool,
    ) {
        match &frame.figure {
            Some(Figure::Board(board)) => board::open_figure(out, &board.layout),
            Some(Figure::Table { .. } | Figure::StoredImage(_)) => out.push_str("<figure>"),
            _ => out.push_str(r#"<figure class="line">"#),
        }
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
        match &frame.figure {
            Some(Figure::Board(board)) => self.boards.draw(out, board, is_marked),
            Some(Figure::Table { rows }) => table::write(out, rows),
            Some(Figure::Transcript { text }) => text::preformatted(out, text),
            Some(Figure::Json { text }) if text.lines().count() > MOST_UNFOLDED_LINES => {
                _ = write!(
                    out,
                    "<details><summary>{} of JSON</summary>",
                    counted(text.lines().count(), "line")
                );
                text::preformatted(out, text);
                out.push_str("</details>");
            }
            Some(Figure::Json { text }) => text::preformatted(out, text),
            // In an <img>, an SVG's scripts do not run.
            Some(Figure::StoredImage(name)) => {
                _ = write!(
                    out,
                    r#"<img src="{}" alt="{}">"#,
                    (self.address)(name),
                    Plain(&frame.caption)
                )
            }
            Some(Figure::Download(download)) => self.download(out, download),
            Some(Figure::Link(url))
                if prose::is_external(url) && !url.contains(PLACEHOLDER_START) =>
            {
                _ = write!(out, r#"<a href="{0}">{0}</a>"#, Plain(url))
            }
            Some(Figure::Link(text)) => _ = write!(out, "<code>{}</code>", Plain(text)),
            Some(Figure::Image { .. }) | None => {}
        }
        if frame.is_shown_only {
            _ = write!(out, r#"<small class="aside">{NOT_COMPARED}</small>"#);
        }
        out.push_str("</figure>");
    }

    fn download(
        &self,
        out: &mut String,
        Download {
            name,
            content,
            file_name,
            ..
        }: &Download,
    ) {
        if !name.is_empty() {
            let (address, file_name) = (
                (self.address)(name),
                Plain(if file_name.is_empty() {
                    name
                } else {
                    file_name
                }),
            );
            if media::type_of(name).starts_with("video/") {
                _ = write!(
                    out,
                    r#"<video controls preload="metadata" src="{address}" aria-label="{file_name}"></video>"#
                );
            }
            _ = write!(
                out,
                r#"<a href="{address}" download="{file_name}">Download {file_name}</a> "#
            );
        }
        _ = match content {
            Some((size, checksum)) => {
                write!(
                    out,
                    "<small>{}, checksum {}</small>",
                    counted(*size, "byte"),
                    Plain(checksum)
                )
            }
            None => write!(out, "<small>{NOT_COMPARED}</small>"),
        };
    }
}
