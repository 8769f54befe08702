//! Draws one changed picture: as one figure with its differences marked, or old beside new.

use super::{image, marked, table};
use crate::{
    Frame, Token,
    approval::Images,
    model::{Figure, OldAndNew},
    report::html::{figure::FrameWriter, text::Text},
};

/// A side is `None` if it lacks the picture.
pub type Frames<'a> = OldAndNew<Option<&'a Frame>>;

pub struct Painter<'p, 'w> {
    pub writer: &'p mut FrameWriter<'w>,
    pub images: &'p Images<'p>,
}

impl Painter<'_, '_> {
    pub fn draw_changed(&mut self, out: &mut String, frames: Frames) {
        if let (Some(old), Some(new)) = (frames.old, frames.new)
            && let Some(figure) = self.merged_figure(old, new)
        {
            self.draw_captions(out, &without_figure(old), &without_figure(new));
            out.push_str(&figure);
        } else {
            self.draw_side_by_side(out, frames);
        }
    }

    /// Draws two figures as one, if they are of a kind that allows it.
    fn merged_figure(&self, old: &Frame, new: &Frame) -> Option<String> {
        use Figure::{Json, StoredImage, Table, Transcript};
        let caption = &new.caption;
        let mut html = String::new();
        match (old.figure.as_ref()?, new.figure.as_ref()?) {
            (Table { rows: old }, Table { rows: new }) => table::draw(&mut html, old, new),
            (
                Transcript { text: old } | Json { text: old },
                Transcript { text: new } | Json { text: new },
            ) => marked::text(&mut html, OldAndNew { old, new }),
            (StoredImage(old), StoredImage(new)) if old != new => {
                let compared = self.images.compare(OldAndNew { old, new }, caption);
                let changed = compared.as_ref().as_ref().ok()?;
                let addresses = OldAndNew { old, new }.map(|name| (self.writer.address)(name));
                image::draw(&mut html, addresses, changed, self.images.next_number());
            }
            _ => return None,
        }
        Some(html)
    }

    fn draw_captions(&mut self, out: &mut String, old: &Frame, new: &Frame) {
        if old == new {
            self.writer.frame(out, new, &Text(&new.caption), |_| false);
        } else {
            self.draw_side_by_side(out, OldAndNew { old, new }.map(Some));
        }
    }

    fn draw_side_by_side(&mut self, out: &mut String, frames: Frames) {
        let captions = marked::apart(frames.map(|frame| frame.map_or("", |frame| &frame.caption)));
        out.push_str(r#"<div class="pair"><div><h4>Was</h4>"#);
        self.draw_side(out, frames.old, &captions.old, frames.new);
        out.push_str("</div><div><h4>Now</h4>");
        self.draw_side(out, frames.new, &captions.new, frames.old);
        out.push_str("</div></div>");
    }

    /// Rings each token that stands otherwise in the `other` frame.
    fn draw_side(
        &mut self,
        out: &mut String,
        frame: Option<&Frame>,
        caption: &str,
        other: Option<&Frame>,
    ) {
        let Some(frame) = frame else {
            out.push_str("<p>Nothing.</p>");
            return;
        };
        self.writer.frame(out, frame, &caption, |token| {
            other.is_some_and(|other| TokenState::of(token, frame) != TokenState::of(token, other))
        });
    }
}

fn without_figure(frame: &Frame) -> Frame {
    Frame {
        figure: None,
        ..frame.clone()
    }
}

#[derive(PartialEq)]
struct TokenState<'a> {
    place: &'a str,
    count: u32,
    is_penalised: bool,
    has_the_turn: bool,
}

impl<'a> TokenState<'a> {
    /// How the token of that name stands in a frame.
    fn of(token: &Token, frame: &'a Frame) -> Option<Self> {
        let board = frame.as_board()?;
        let token = board.token(&token.name)?;
        Some(Self {
            place: board.cell_name(token.cell),
            count: token.count,
            is_penalised: token.penalised,
            has_the_turn: token.current,
        })
    }
}
