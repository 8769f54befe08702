//! Format 2 took some attachments for what they are not: text for an image, and a plain word for base64.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::{
    model::{Figure, OldAndNew, media},
    page::{Page, Reader, Section, exploration::Load, figure::FRAME, read::blocks},
    text::content_hash,
};

/// Gives each attachment of `page` its approved frame, if that is how format 2 read the same attachment.
pub fn with_approved_frames<'a>(page: &'a str, approved: &str, load: Load) -> Cow<'a, str> {
    if !approved.contains(FRAME) {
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
        Some(&old) if old.text != new.text => {
            let texts = OldAndNew { old, new }.map(|section| section.text);
            Some(scenario_with_approved_frames(texts, load).into())
        }
        _ => Some(new.text.into()),
    });
    rewritten.into()
}

fn scenario_with_approved_frames(texts: OldAndNew<&str>, load: Load) -> String {
    let mut rewritten = String::new();
    let mut rest = texts.new;
    for (old, new) in blocks(texts.old).zip(blocks(texts.new)) {
        let Some((gap, after)) = rest.split_once(new) else {
            break;
        };
        let is_same = old != new && was_misread(OldAndNew { old, new }, load);
        rewritten.push_str(gap);
        rewritten.push_str(if is_same { old } else { new });
        rest = after;
    }
    rewritten + rest
}

fn was_misread(blocks: OldAndNew<&str>, load: Load) -> bool {
    if !blocks.old.starts_with(FRAME) || !blocks.new.starts_with(FRAME) {
        return false;
    }
    let frames = blocks.map(|block| Reader::default().frame(block));
    let (Some(old), Some(new)) = (&frames.old.figure, &frames.new.figure) else {
        return false;
    };
    if frames.old.caption != frames.new.caption || frames.old.mark != frames.new.mark {
        return false;
    }

    match (old, new) {
        (Figure::StoredImage(name), _) => {
            let copies = load(name);
            copies.iter().any(|bytes| is_shown_as(bytes, new, load))
        }
        (_, Figure::Transcript { text: word } | Figure::Json { text: word }) => {
            // Only an attachment has its type in its caption.
            let is_attachment = frames.new.caption.ends_with(')');
            let decoded = media::from_base64(word.as_bytes());
            is_attachment && decoded.is_some_and(|bytes| holds(old, &bytes))
        }
        _ => false,
    }
}

/// Whether the bytes of an approved image are a text, which is now drawn as `figure`.
fn is_shown_as(bytes: &[u8], figure: &Figure, load: Load) -> bool {
    if !media::is_text_and_no_image(bytes) {
        return false;
    }
    match (media::image_in_text(bytes), figure) {
        (Some(image), Figure::StoredImage(name)) => load(name).contains(&image),
        _ => holds(figure, bytes),
    }
}

fn holds(figure: &Figure, bytes: &[u8]) -> bool {
    match figure {
        Figure::Transcript { text } | Figure::Json { text } => {
            text.lines().eq(String::from_utf8_lossy(bytes).lines())
        }
        Figure::Download(download) => download.content == Some((bytes.len(), content_hash(bytes))),
        _ => false,
    }
}
