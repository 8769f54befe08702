//! Frames as Markdown, and back. Each kind of figure has a file that does both.

mod board;
pub mod code;
pub mod file;
pub mod table;

pub use self::board::{PATH, TONES};
use super::escape::{self, unescaped};
use crate::model::{DIE_FACES, Figure, Frame, Mark, die_glyph};

pub const FRAME: &str = "▸";

/// Writes the frames of one page.
pub struct Writer<'a> {
    page: &'a str,
    boards: board::Boards,
    /// Whether a frame with no group would be taken for part of the group before it.
    in_group: bool,
}

impl<'a> Writer<'a> {
    pub fn new(page: &'a str) -> Self {
        Self {
            page,
            boards: board::Boards::default(),
            in_group: false,
        }
    }

    /// A step or a heading has ended the group.
    pub fn end_group(&mut self) {
        self.in_group = false;
    }

    /// Writes frames that are drawn together.
    pub fn frames(&mut self, out: &mut String, heading_level: usize, frames: &[&Frame]) {
        let group = frames.first().map_or("", |frame| frame.group.trim());
        if !group.is_empty() {
            escape::heading(out, heading_level, group);
        } else if self.in_group {
            out.push_str("\n---\n");
        }
        self.in_group = !group.is_empty();
        for frame in frames {
            caption_line(out, frame);
            match &frame.figure {
                Some(Figure::Board(board)) => self.boards.write(out, board),
                Some(Figure::Table { rows }) => table::write(out, "", rows),
                Some(Figure::Transcript { text }) => code::write(out, "text", text),
                Some(Figure::Json { text }) => code::write(out, "json", text),
                Some(Figure::StoredImage(name)) => {
                    file::write_image(out, self.page, name, &frame.caption)
                }
                Some(Figure::Record { name, .. }) => file::write_record(out, self.page, name),
                Some(Figure::Link(url)) => file::write_link(out, url),
                Some(Figure::Download(download)) => file::write_download(out, download),
                Some(Figure::Image { .. }) | None => {}
            }
        }
    }
}

fn caption_line(out: &mut String, frame: &Frame) {
    out.extend(["\n", FRAME]);
    for &face in &frame.dice {
        out.extend([' ', die_glyph(face)]);
    }
    if let Some(mark) = &frame.mark {
        out.push_str(" **");
        if mark.label.trim().is_empty() {
            out.push(mark.glyph());
        } else {
            escape::exact(out, &format!("{} {}", mark.glyph(), mark.label));
        }
        out.push_str("**");
    }
    if !frame.caption.trim().is_empty() {
        out.push(' ');
        escape::caption(out, &frame.caption);
    }
    out.push('\n');
}

/// Reads frames. One that is kept for many scenarios reads their boards faster.
#[derive(Default)]
pub struct Reader {
    boards: board::Boards,
}

impl Reader {
    /// A figure that was edited past reading comes back as a transcript of its text.
    pub fn frame(&mut self, text: &str) -> Frame {
        let (line, figure) = text.split_once('\n').unwrap_or((text, ""));
        let mut frame = read_caption_line(line);
        let figure = figure.trim_matches('\n');
        if !figure.is_empty() {
            frame.figure = Some(self.figure(figure).unwrap_or_else(|| Figure::Transcript {
                text: figure.into(),
            }));
        }
        frame
    }

    fn figure(&mut self, text: &str) -> Option<Figure> {
        if text.starts_with(code::START) {
            code::read(text).map(|(language, text)| {
                if language == "json" {
                    Figure::Json { text }
                } else {
                    Figure::Transcript { text }
                }
            })
        } else if !text.starts_with('|') {
            file::read(text)
        } else if text.lines().nth(1)?.contains(':') {
            self.boards.read(text).map(Figure::Board)
        } else {
            Some(Figure::Table {
                rows: table::read(text),
            })
        }
    }
}

fn read_caption_line(line: &str) -> Frame {
    let mut frame = Frame::default();
    let mut rest = line.trim_start_matches(FRAME).trim_start();
    while let Some((face, after)) = DIE_FACES
        .iter()
        .zip(1..)
        .find_map(|(glyph, face)| Some((face, rest.strip_prefix(*glyph)?)))
    {
        frame.dice.push(face);
        rest = after.trim_start();
    }
    if let Some((mark, after)) = escape::split_bold(rest) {
        let label = unescaped(mark.strip_prefix(['✔', '✘']).unwrap_or(mark));
        let label = label.strip_prefix(' ').unwrap_or(&label).into();
        frame.mark = Some(Mark {
            ok: mark.starts_with('✔'),
            label,
        });
        rest = after;
    }
    frame.caption = unescaped(rest);
    frame
}
