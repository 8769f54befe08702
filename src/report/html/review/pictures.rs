//! Draws a changed scenario's pictures, with each old one beside the new one that continues it.

use super::{image, marked, table};
use crate::{
    Frame, Token,
    approval::{
        Images,
        align::Pair,
        differences::pictures::{Picture, Pictures},
    },
    model::{Figure, OldAndNew},
    report::html::{
        figure::FrameWriter,
        text::{Html, Text},
    },
    text::counted,
};

/// How many pictures that differ are drawn, and how many that do not.
const MOST_CHANGED: usize = 100;
const MOST_UNCHANGED: usize = 50;
/// How many folds of changed pictures are open at first.
const MOST_OPEN: usize = 3;

type PicturePair<'a> = Pair<&'a Picture<'a>>;
type Frames<'a> = OldAndNew<Option<&'a Frame>>;

#[derive(Default)]
pub struct Gallery {
    pub folds: Vec<Fold>,
    /// How many changed pictures there is no room to draw.
    pub left_out: usize,
}

/// Consecutive pictures that all differ, or all do not.
pub struct Fold {
    pub title: String,
    pub is_open: bool,
    pub pictures: Html,
}

/// `unchanged_noun` is what a fold's title calls a picture that is the same on both sides.
pub fn gallery(
    writer: &mut FrameWriter,
    images: &Images,
    pictures: &Pictures,
    unchanged_noun: &str,
) -> Gallery {
    let pairs: Vec<PicturePair> = pictures
        .pairs
        .iter()
        .map(|&pair| pictures.at(pair))
        .collect();
    let mut painter = Painter {
        writer,
        images,
        gallery: Gallery::default(),
        changed_room: MOST_CHANGED,
        unchanged_room: MOST_UNCHANGED,
        open_folds: 0,
    };
    for run in pairs.chunk_by(|&one, &next| share_a_fold(one, next)) {
        if differs(run[0]) {
            painter.add_changed(run);
        } else {
            painter.add_unchanged(run, unchanged_noun);
        }
    }
    painter.gallery
}

fn frames_of(pair: PicturePair<'_>) -> Frames<'_> {
    pair.sides().map(|picture| Some(picture?.frame))
}

fn differs(pair: PicturePair) -> bool {
    let frames = frames_of(pair);
    frames.old != frames.new
}

/// Changed pictures get a fold for each place, and unchanged ones share one.
fn share_a_fold(one: PicturePair, next: PicturePair) -> bool {
    if differs(one) {
        differs(next) && one.latest().place() == next.latest().place()
    } else {
        !differs(next)
    }
}

fn fold_title(run: &[PicturePair], noun: &str) -> String {
    format!("{}: {}", run[0].latest().place(), counted(run.len(), noun))
}

/// Adds folds to a gallery for as long as there is room.
struct Painter<'p, 'w> {
    writer: &'p mut FrameWriter<'w>,
    images: &'p Images<'p>,
    gallery: Gallery,
    changed_room: usize,
    unchanged_room: usize,
    open_folds: usize,
}

impl Painter<'_, '_> {
    fn add_changed(&mut self, run: &[PicturePair]) {
        let drawn = &run[..run.len().min(self.changed_room)];
        self.changed_room -= drawn.len();
        self.gallery.left_out += run.len() - drawn.len();
        if drawn.is_empty() {
            return;
        }

        let mut html = String::new();
        for &pair in drawn {
            self.draw_changed(&mut html, frames_of(pair));
        }
        let is_open = self.open_folds < MOST_OPEN;
        self.open_folds += usize::from(is_open);
        self.gallery.folds.push(Fold {
            title: fold_title(run, "changed picture"),
            is_open,
            pictures: Html(html),
        });
    }

    fn add_unchanged(&mut self, run: &[PicturePair], noun: &str) {
        let drawn = &run[..run.len().min(self.unchanged_room)];
        self.unchanged_room -= drawn.len();
        if drawn.is_empty() {
            return;
        }

        let frames: Vec<&Frame> = drawn.iter().map(|pair| pair.latest().frame).collect();
        let strip = if drawn[0].latest().exploration.is_some() {
            self.writer.folded_strip(&frames)
        } else {
            self.writer.strip(&frames)
        };
        self.gallery.folds.push(Fold {
            title: fold_title(run, noun),
            is_open: false,
            pictures: Html(format!(r#"<div class="strip">{strip}</div>"#)),
        });
    }

    fn draw_changed(&mut self, out: &mut String, frames: Frames) {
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
