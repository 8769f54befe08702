//! Format 2 kept no record of an exploration, but tables and checksums on the page.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::{
    model::OldAndNew,
    page::{
        Page, Reader, Section,
        exploration::{self, Load},
    },
};

/// Each step of a scenario starts so, and nothing else does.
const STEP_START: &str = "\n- **";
/// A step or a hook.
const ITEM_START: &str = "\n- *";

/// Gives each exploration of `page` its approved frames, if those are what format 2 kept of it.
pub fn with_approved_frames<'a>(page: &'a str, approved: &str, load: Load) -> Cow<'a, str> {
    if !exploration::may_be_in(approved) {
        return page.into();
    }
    let (Ok(old_page), Ok(new_page)) = (Page::parse(approved), Page::parse(page)) else {
        return page.into();
    };
    let approved_by_title: HashMap<&str, &Section> = old_page
        .scenarios()
        .map(|section| (section.title, section))
        .collect();

    let rewritten = new_page.with_sections(|new| match approved_by_title.get(new.title) {
        Some(&old) if old.may_hold_exploration() => {
            Some(scenario_with_approved_frames(OldAndNew { old, new }, load).into())
        }
        _ => Some(new.text.into()),
    });
    rewritten.into()
}

fn scenario_with_approved_frames(sections: OldAndNew<&Section>, load: Load) -> String {
    if sections.old.steps_key() != sections.new.steps_key() {
        return sections.new.text.into();
    }
    let recorded = sections.map(|section| section.read(&mut Reader::default()));
    let pieces = sections.map(|section| section.text.split(STEP_START).collect::<Vec<_>>());

    let mut rewritten: Vec<Cow<str>> = pieces.new.iter().map(|&piece| piece.into()).collect();
    for (position, step) in recorded.new.scenario.steps.iter().enumerate() {
        let frames = recorded
            .as_ref()
            .map(|side| &side.outcome.steps[position].frames[..]);
        // The first piece is what comes before the steps.
        let old = pieces.old.get(position + 1);
        if let (Some(old), Some(new)) = (old, rewritten.get_mut(position + 1))
            && exploration::is_same_in_format_2(step, frames, load)
        {
            *new = with_frames_of(new, old).into();
        }
    }
    rewritten.join(STEP_START)
}

/// Each piece is a step's line, what the step shows, and any hooks that follow it.
fn with_frames_of(new: &str, old: &str) -> String {
    let (new_line, _, new_hooks) = parts_of(new);
    let (_, old_shown, _) = parts_of(old);
    let ending = if new_hooks.is_empty() && !new.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    format!("{new_line}\n{}{ending}{new_hooks}", old_shown.trim_end())
}

fn parts_of(piece: &str) -> (&str, &str, &str) {
    let (line, rest) = piece.split_once('\n').unwrap_or((piece, ""));
    let (shown, hooks) = rest.split_at(rest.find(ITEM_START).unwrap_or(rest.len()));
    (line, shown, hooks)
}
