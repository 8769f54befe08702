//! Lays out a changed scenario's pictures in folds, of which only the telling ones are open.

use std::fmt::Write;

use super::{
    marked::note_on_room,
    picture::{Frames, Painter},
};
use crate::{
    Frame,
    approval::{
        Images,
        align::Pair,
        differences::pictures::{Picture, Pictures},
    },
    report::html::{
        figure::FrameWriter,
        text::{Html, Text},
    },
    text::counted,
};

/// How many pictures that differ are drawn, and how many that do not.
const MOST_CHANGED: usize = 100;
const MOST_UNCHANGED: usize = 50;
/// How many pictures are drawn of the turn in which two plays part, and of each play after it.
const MOST_AT_A_PARTING: usize = 10;
const MOST_OUT_OF_STEP: usize = 100;
/// How many folds of changed pictures are open at first.
const MOST_OPEN: usize = 3;
/// If more folds than this follow the open ones, they go into one fold together.
const MOST_CLOSED_IN_VIEW: usize = 5;

type PicturePair<'a> = Pair<&'a Picture<'a>>;

/// `unchanged_noun` is what a fold's title calls a picture that is the same on both sides.
pub fn draw(
    writer: &mut FrameWriter,
    images: &Images,
    pictures: &Pictures,
    unchanged_noun: &str,
) -> Html {
    let pairs: Vec<PicturePair> = pictures
        .pairs
        .iter()
        .map(|&pair| pictures.at(pair))
        .collect();
    let mut gallery = Gallery {
        painter: Painter { writer, images },
        unchanged_noun,
        changed_room: MOST_CHANGED,
        unchanged_room: MOST_UNCHANGED,
        left_out: 0,
        folds_to_open: MOST_OPEN,
    };

    let mut html = String::new();
    if let Some(parting) = &pictures.parting {
        let rest = pictures.out_of_step(parting);
        html += &gallery.folds(&pairs[..parting.turn.start]);
        html += &gallery.parting_turn(&pairs[parting.turn.clone()]);
        html += &gallery.rest_of_play("as it was", rest.old);
        html += &gallery.rest_of_play("as it is now", rest.new);
        html += &gallery.folds(&pairs[parting.turn.end..]);
    } else {
        html += &gallery.folds(&pairs);
    }
    html += &note_on_room(gallery.left_out, "more changed picture");
    Html(html)
}

/// Draws folds for as long as there is room.
struct Gallery<'g, 'w> {
    painter: Painter<'g, 'w>,
    unchanged_noun: &'g str,
    changed_room: usize,
    unchanged_room: usize,
    /// How many changed pictures there was no room to draw.
    left_out: usize,
    folds_to_open: usize,
}

impl Gallery<'_, '_> {
    fn folds(&mut self, pairs: &[PicturePair]) -> String {
        let runs: Vec<_> = pairs
            .chunk_by(|&one, &next| share_a_fold(one, next))
            .collect();
        let mut html = String::new();
        let mut rest = &runs[..];
        while self.folds_to_open > 0
            && let [run, later @ ..] = rest
        {
            html += &self.fold(run);
            rest = later;
        }

        let closed: String = rest.iter().map(|run| self.fold(run)).collect();
        if rest.len() <= MOST_CLOSED_IN_VIEW || closed.is_empty() {
            return html + &closed;
        }
        let pairs = rest.concat();
        let changed = pairs.iter().filter(|&&pair| differs(pair)).count();
        let title = format!(
            "{}: {}",
            span(pairs[0].latest(), pairs[pairs.len() - 1].latest()),
            counted(changed, "more changed picture")
        );
        html + &closed_fold(&title, &closed)
    }

    fn fold(&mut self, run: &[PicturePair]) -> String {
        if differs(run[0]) {
            self.changed_fold(run)
        } else {
            self.unchanged_fold(run)
        }
    }

    fn changed_fold(&mut self, run: &[PicturePair]) -> String {
        let drawn = take_from_room(run, &mut self.changed_room);
        self.left_out += run.len() - drawn.len();
        if drawn.is_empty() {
            return String::new();
        }

        let title = fold_title(run, "changed picture");
        let content = self.old_and_new(drawn);
        if self.folds_to_open == 0 {
            return closed_fold(&title, &content);
        }
        self.folds_to_open -= 1;
        open_fold(&title, &content)
    }

    fn old_and_new(&mut self, pairs: &[PicturePair]) -> String {
        let mut html = String::new();
        for &pair in pairs {
            self.painter.draw_changed(&mut html, frames_of(pair));
        }
        html
    }

    fn unchanged_fold(&mut self, run: &[PicturePair]) -> String {
        let drawn = take_from_room(run, &mut self.unchanged_room);
        if drawn.is_empty() {
            return String::new();
        }

        let frames: Vec<&Frame> = drawn.iter().map(|pair| pair.latest().frame).collect();
        let strip = if drawn[0].latest().exploration.is_some() {
            self.painter.writer.folded_strip(&frames)
        } else {
            self.painter.writer.strip(&frames)
        };
        let content = format!(r#"<div class="strip">{strip}</div>"#);
        closed_fold(&fold_title(run, self.unchanged_noun), &content)
    }

    fn parting_turn(&mut self, turn: &[PicturePair]) -> String {
        let drawn = &turn[..turn.len().min(MOST_AT_A_PARTING)];
        self.left_out += turn.len() - drawn.len();
        let title = format!("{}: the plays part here", turn[0].latest().place());
        open_fold(&title, &self.old_and_new(drawn))
    }

    /// One side's pictures after the parting, turn by turn.
    fn rest_of_play(&mut self, side: &str, pictures: &[Picture]) -> String {
        let drawn = &pictures[..pictures.len().min(MOST_OUT_OF_STEP)];
        let mut content = String::from(r#"<div class="turns">"#);
        for turn in drawn.chunk_by(|one, next| one.place() == next.place()) {
            let frames: Vec<&Frame> = turn.iter().map(|picture| picture.frame).collect();
            let strip = self.painter.writer.strip(&frames);
            _ = write!(
                content,
                r#"<h4>{}</h4><div class="strip">{strip}</div>"#,
                Text(&turn[0].place())
            );
        }
        content += "</div>";
        content += &note_on_room(pictures.len() - drawn.len(), "more picture");

        let title = format!(
            "{}, {side}: {}",
            span(&pictures[0], &pictures[pictures.len() - 1]),
            counted(pictures.len(), "picture")
        );
        closed_fold(&title, &content)
    }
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

/// As many of the items as there is room for.
fn take_from_room<'a, T>(items: &'a [T], room: &mut usize) -> &'a [T] {
    let taken = &items[..items.len().min(*room)];
    *room -= taken.len();
    taken
}

fn fold_title(run: &[PicturePair], noun: &str) -> String {
    format!("{}: {}", run[0].latest().place(), counted(run.len(), noun))
}

/// The places of two pictures, as in "Turn 12 to Turn 40".
fn span(first: &Picture, last: &Picture) -> String {
    if first.place() == last.place() {
        first.place()
    } else if last.frame.group.is_empty() {
        format!("{}, and later", first.place())
    } else {
        format!("{} to {}", first.place(), last.place())
    }
}

fn open_fold(title: &str, html: &str) -> String {
    format!(
        "<details open><summary>{}</summary>{html}</details>",
        Text(title)
    )
}

fn closed_fold(title: &str, html: &str) -> String {
    format!(
        "<details><summary>{}</summary>{html}</details>",
        Text(title)
    )
}
