//! Draws one changed scenario: its failure, its steps and its pictures.

use std::fmt::Write;

use super::{gallery, marked, table};
use crate::{
    approval::{
        Change, Images, Kind,
        align::Pair,
        differences::{pictures::Pictures, steps},
    },
    model::{OldAndNew, Step},
    page::{Reader, Recorded},
    report::html::{
        figure::FrameWriter,
        text::{self, Html},
    },
    text::counted,
};

const MOST_UNCHANGED_STEPS: usize = 300;

pub struct Drawing {
    pub failure: Option<String>,
    pub steps: Html,
    pub pictures: Html,
}

/// Returns `None` for a change whose sentences say all that a drawing could.
pub fn drawing(writer: &mut FrameWriter, change: &Change, images: &Images) -> Option<Drawing> {
    let unchanged_noun = match change.kind {
        _ if change.is_explored => return None,
        Kind::Behaviour | Kind::Edited => "unchanged picture",
        Kind::Added | Kind::Removed => "picture",
        _ => return None,
    };
    // A scenario that came or went is drawn as it stands.
    let mut reader = Reader::default();
    let old = change
        .old
        .as_ref()
        .or(change.new.as_ref())?
        .read(&mut reader);
    let new = change
        .new
        .as_ref()
        .or(change.old.as_ref())?
        .read(&mut reader);
    let pictures = Pictures::of(&old, &new);
    Some(Drawing {
        failure: failure(&new),
        steps: step_list(&old.scenario.steps, &new.scenario.steps),
        pictures: gallery::draw(writer, images, &pictures, unchanged_noun),
    })
}

fn failure(recorded: &Recorded) -> Option<String> {
    for (entry, result) in recorded.outcome.in_order(&recorded.scenario) {
        if !result.message.is_empty() {
            return Some(format!("Fails at: {}\n{}", entry.title(), result.message));
        }
    }
    None
}

fn step_list(old: &[Step], new: &[Step]) -> Html {
    let mut out = String::new();
    let mut unchanged_count = 0;
    for pair in steps::aligned(old, new) {
        let steps = pair.items(old, new);
        if matches!(steps, Pair::Both { old, new } if old == new) {
            unchanged_count += 1;
            if unchanged_count > MOST_UNCHANGED_STEPS {
                continue;
            }
        }
        step_item(&mut out, steps);
    }
    if unchanged_count > MOST_UNCHANGED_STEPS {
        let more = counted(
            unchanged_count - MOST_UNCHANGED_STEPS,
            "more unchanged step",
        );
        _ = write!(out, "<li><small>{more} not shown.</small></li>");
    }
    Html(out)
}

fn step_item(out: &mut String, pair: Pair<&Step>) {
    let steps = pair.sides();
    let sentences = steps.map(|step| step.map(Step::sentence).unwrap_or_default());
    let sentence = marked::merged(OldAndNew {
        old: &sentences.old,
        new: &sentences.new,
    });
    _ = write!(out, r#"<li class="{}">{sentence}"#, marked::class_of(pair));

    let tables = steps.map(|step| step.map(Step::table).unwrap_or_default());
    if !tables.old.is_empty() || !tables.new.is_empty() {
        table::draw(out, tables.old, tables.new);
    }

    let doc_strings = steps.map(|step| step.map_or("", steps::doc_string_text));
    if doc_strings.old != doc_strings.new {
        marked::text(out, doc_strings);
    } else if !doc_strings.new.is_empty() {
        text::preformatted(out, doc_strings.new);
    }
    out.push_str("</li>");
}
