//! Draws an attachment that belongs to no run, such as one from a trial in the editor.

use std::sync::Arc;

use super::RawAttachment;
use crate::{
    Frame,
    model::{Figure, StepResult, media},
    problem::Result,
    store::{Attachments, Output, ShowOnly, Spool},
};

/// Adds the attachment to `result`. Its images stay in their frames, and a download is only named.
pub fn draw_at_once(raw: RawAttachment, result: &mut StepResult) {
    if let Err(error) = try_drawing(raw, result) {
        result.frames.push(Frame::new(format!(
            "An attachment cannot be shown: {error}"
        )));
    }
}

fn try_drawing(raw: RawAttachment, result: &mut StepResult) -> Result {
    let spool = Spool::default();
    let store = Attachments::new(Arc::new(Output::in_memory()), true, ShowOnly::default());
    let attachment = raw.put_in(&spool)?;
    let first_new_frame = result.frames.len();
    if let super::Drawing::Unreadable(reason) = attachment.draw(result, &spool, &store)? {
        result.frames.push(Frame::new(format!(
            "{} cannot be shown: {reason}.",
            attachment.caption()
        )));
    }

    for frame in &mut result.frames[first_new_frame..] {
        match &frame.figure {
            Some(Figure::StoredImage(name)) => {
                let bytes = store.load(name).unwrap_or_default();
                *frame = frame.clone().image(media::type_of(name), bytes);
            }
            Some(Figure::Download(_)) => frame.figure = None,
            _ => {}
        }
    }
    Ok(())
}
