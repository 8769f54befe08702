//! One changed scenario, drawn: its steps, and its pictures lined up.

use std::fmt::Write;

use super::{image, marked};
use crate::{
    Frame, Token,
    approval::{
        Change, Images, Kind,
        differences::{
            outcome::{Picture, Pictures},
            steps,
        },
    },
    explore::Draft,
    model::{Figure, Step, json},
    page::Reader,
    report::{
        gherkin,
        html::{
            figure::FrameWriter,
            text::{self, Html, Text},
        },
    },
    text::counted,
};

const MOST_STEPS: usize = 300;
/// How many pictures that differ are drawn, and how many that do not.
const MOST_CHANGED: usize = 100;
const MOST_UNCHANGED: usize = 50;
/// How many stretches of changed pictures are open at first.
const MOST_OPEN: usize = 3;
const MOST_FRAMES_OF_A_DRAFT: usize = 3;

pub struct Drawing {
    pub steps: Html,
    pub failure: Option<String>,
    pub stretches: Vec<Stretch>,
    /// How many changed pictures are not drawn.
    pub cut: usize,
}

/// Consecutive pictures that all differ, or all do not.
pub struct Stretch {
    pub title: String,
    pub is_open: bool,
    pub pictures: Html,
}

pub struct DraftView {
    pub gherkin: String,
    /// The last pictures, which end with the move that changed.
    pub pictures: Html,
}

pub fn draft(writer: &mut FrameWriter, draft: &Draft) -> DraftView {
    let frames: Vec<&Frame> = draft
        .outcome
        .steps
        .iter()
        .flat_map(|result| &result.frames)
        .collect();
    let pictures = writer.strip(&frames[frames.len().saturating_sub(MOST_FRAMES_OF_A_DRAFT)..]);
    DraftView {
        gherkin: gherkin::scenario(&draft.scenario),
        pictures,
    }
}

pub fn drawing(writer: &mut FrameWriter, change: &Change, images: &Images) -> Option<Drawing> {
    if change.is_explored
        || !matches!(
            change.kind,
            Kind::Behaviour | Kind::Edited | Kind::Added | Kind::Removed
        )
    {
        return None;
    }
    // A scenario that came or went is drawn as it stands.
    let sections = [change.old.or(change.new)?, change.new.or(change.old)?];
    let [old, new] = sections.map(|section| section.read(&mut Reader::default()));
    let failure = new
        .outcome
        .in_order(&new.scenario)
        .into_iter()
        .find(|(_, result)| !result.message.is_empty());
    let failure =
        failure.map(|(entry, result)| format!("Fails at: {}\n{}", entry.title(), result.message));
    let pictures = Pictures::of(&old, &new);
    let pairs: Vec<[Option<&Picture>; 2]> = pictures
        .pairs
        .iter()
        .map(|pair| pictures.sides(*pair))
        .collect();
    let differs =
        |[was, now]: &[Option<&Picture>; 2]| was.map(|it| it.frame) != now.map(|it| it.frame);
    let place =
        |[was, now]: &[Option<&Picture>; 2]| now.or(*was).map(Picture::place).unwrap_or_default();
    let unchanged_noun = if change.old.is_some() && change.new.is_some() {
        "unchanged picture"
    } else {
        "picture"
    };
    let title = |run: &[_], noun| format!("{}: {}", place(&run[0]), counted(run.len(), noun));
    let mut stretches = Vec::new();
    let (mut changed_drawn, mut unchanged_drawn, mut opened) = (0, 0, 0);
    for run in
        pairs.chunk_by(|a, b| differs(a) == differs(b) && (!differs(a) || place(a) == place(b)))
    {
        let is_changed = differs(&run[0]);
        if is_changed && changed_drawn < MOST_CHANGED {
            let mut html = String::new();
            for pair in run.iter().take(MOST_CHANGED - changed_drawn) {
                changed_picture(
                    &mut html,
                    writer,
                    pair.map(|side| Some(side?.frame)),
                    images,
                );
                changed_drawn += 1;
            }
            opened += 1;
            let is_open = opened <= MOST_OPEN;
            stretches.push(Stretch {
                title: title(run, "changed picture"),
                is_open,
                pictures: Html(html),
            });
        } else if !is_changed && unchanged_drawn < MOST_UNCHANGED {
            let shown = &run[..run.len().min(MOST_UNCHANGED - unchanged_drawn)];
            unchanged_drawn += shown.len();
            let frames: Vec<&Frame> = shown
                .iter()
                .filter_map(|[_, now]| now.map(|now| now.frame))
                .collect();
            let is_explored = shown[0][1].is_some_and(|now| now.exploration.is_some());
            let strip = if is_explored {
                writer.folded_strip(&frames)
            } else {
                writer.strip(&frames)
            };
            let pictures = Html(format!(r#"<div class="strip">{strip}</div>"#));
            stretches.push(Stretch {
                title: title(run, unchanged_noun),
                is_open: false,
                pictures,
            });
        }
    }
    let cut = pairs.iter().filter(|pair| differs(pair)).count() - changed_drawn;
    Some(Drawing {
        steps: step_list(&old.scenario.steps, &new.scenario.steps),
        failure,
        stretches,
        cut,
    })
}

fn step_list(old: &[Step], new: &[Step]) -> Html {
    let (mut out, mut unchanged) = (String::new(), 0);
    for [was, now] in steps::aligned(old, new) {
        let sides = [was.map(|was| &old[was]), now.map(|now| &new[now])];
        unchanged += usize::from(sides[0] == sides[1]);
        if unchanged > MOST_STEPS && sides[0] == sides[1] {
            continue;
        }
        let [was, now] = sides.map(|step| step.map(Step::sentence).unwrap_or_default());
        let class = if now.is_empty() {
            "gone"
        } else if was.is_empty() {
            "new"
        } else {
            ""
        };
        _ = write!(out, r#"<li class="{class}">{}"#, marked::merged(&was, &now));
        let [was, now] = sides.map(|step| step.map_or(&[][..], Step::table));
        if !was.is_empty() || !now.is_empty() {
            marked::table(&mut out, was, now);
        }
        match sides.map(|step| {
            step.and_then(Step::doc_string)
                .map_or("", |doc| &doc.content)
        }) {
            ["", ""] => {}
            [was, now] if was == now => text::preformatted(&mut out, now),
            [was, now] => marked_text(&mut out, was, now),
        }
        out.push_str("</li>");
    }
    if unchanged > MOST_STEPS {
        _ = write!(
            out,
            "<li><small>{} not shown.</small></li>",
            counted(unchanged - MOST_STEPS, "more unchanged step")
        );
    }
    Html(out)
}

/// JSON is laid out first, unless only its layout differs.
fn marked_text(out: &mut String, was: &str, now: &str) {
    match [was, now].map(json::laid_out) {
        [Some(was), Some(now)] if was != now => marked::lines(out, &was, &now),
        _ => marked::lines(out, was, now),
    }
}

fn changed_picture(
    out: &mut String,
    writer: &mut FrameWriter,
    frames: [Option<&Frame>; 2],
    images: &Images,
) {
    use Figure::{Json, StoredImage, Table, Transcript};
    let mut figure = String::new();
    match frames.map(|frame| frame.and_then(|frame| frame.figure.as_ref())) {
        [Some(Table { rows: was }), Some(Table { rows: now })] => {
            marked::table(&mut figure, was, now)
        }
        [
            Some(Transcript { text: was } | Json { text: was }),
            Some(Transcript { text: now } | Json { text: now }),
        ] => marked_text(&mut figure, was, now),
        [Some(StoredImage(was)), Some(StoredImage(now))] if was != now => {
            if let Ok(changed) = &*images.compare([was, now]) {
                image::draw(
                    &mut figure,
                    writer,
                    [was, now],
                    changed,
                    images.next_number(),
                );
            }
        }
        _ => {}
    }
    if figure.is_empty() {
        return side_by_side(out, writer, frames);
    }
    let [was, now] = frames.map(|frame| {
        frame.map(|frame| Frame {
            figure: None,
            ..frame.clone()
        })
    });
    match &now {
        Some(frame) if was == now => writer.frame(out, frame, &Text(&frame.caption), |_| false),
        _ => side_by_side(out, writer, [was.as_ref(), now.as_ref()]),
    }
    out.push_str(&figure);
}

fn side_by_side(out: &mut String, writer: &mut FrameWriter, frames: [Option<&Frame>; 2]) {
    let [was, now] = frames.map(|frame| frame.map_or("", |frame| &frame.caption));
    out.push_str(r#"<div class="pair">"#);
    for (side, heading) in ["Was", "Now"].into_iter().enumerate() {
        _ = write!(out, "<div><h4>{heading}</h4>");
        match (frames[side], frames[1 - side]) {
            (Some(frame), other) => {
                let is_marked =
                    |token: &Token| other.is_some_and(|other| differs(frame, other, token));
                writer.frame(out, frame, &marked::words(was, now, side), is_marked);
            }
            (None, _) => out.push_str("<p>Nothing.</p>"),
        }
        out.push_str("</div>");
    }
    out.push_str("</div>");
}

fn differs(frame: &Frame, other: &Frame, token: &Token) -> bool {
    let facts = |frame: &Frame| {
        let board = frame.as_board()?;
        board.token(&token.name).map(|token| {
            (
                board.cell_name(token.cell).to_owned(),
                token.count,
                token.penalised,
                token.current,
            )
        })
    };
    facts(frame) != facts(other)
}
