//! Writes users' text as HTML, so that it stays text.

use std::{
    borrow::Cow,
    fmt::{self, Display, Write},
    time::Duration,
};

use askama::filters::HtmlSafe;

use crate::{
    model::{COINS, DIE_FACES},
    text::{has_byte, stand_in, visible},
};

/// Escaped text in which dice, coins and marks are drawn, for machines with no font that has them.
pub struct Text<'a>(pub &'a str);

/// Escaped text, for attributes, SVG and fixed-width blocks.
pub struct Plain<'a>(pub &'a str);

/// Markup that is already safe.
#[derive(Default)]
pub struct Html(pub String);

/// How long something took. It shows nothing if that is unknown, or under a millisecond.
pub struct Time(pub Duration);

/// What becomes of the signs for dice, coins and marks.
#[derive(Clone, Copy)]
enum Glyphs {
    Drawn,
    LeftAsText,
}

impl HtmlSafe for Text<'_> {}
impl HtmlSafe for Plain<'_> {}
impl HtmlSafe for Html {}
impl HtmlSafe for Time {}

impl Html {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        escape(out, self.0, Glyphs::Drawn)
    }
}

impl Display for Plain<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        escape(out, self.0, Glyphs::LeftAsText)
    }
}

impl Display for Html {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl Time {
    pub fn words(&self) -> String {
        let seconds = self.0.as_secs();
        match seconds {
            0 => format!("{} ms", self.0.as_millis()),
            1..60 => format!("{:.1} s", self.0.as_secs_f64()),
            60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
            _ => format!("{} h {} min", seconds / 3600, seconds % 3600 / 60),
        }
    }
}

impl Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.as_millis() == 0 {
            return Ok(());
        }
        write!(out, r#"<small class="time">{}</small>"#, self.words())
    }
}

/// All the text of a site comes through here, so plain stretches are copied whole.
fn escape(out: &mut impl Write, text: &str, glyphs: Glyphs) -> fmt::Result {
    if !has_byte(text, needs_care) {
        return out.write_str(text);
    }

    let mut rest = text;
    while let Some(offset) = rest.bytes().position(needs_care) {
        out.write_str(&rest[..offset])?;
        let mut characters = rest[offset..].chars();
        escape_character(out, characters.next().unwrap_or_default(), glyphs)?;
        rest = characters.as_str();
    }
    out.write_str(rest)
}

/// With `|` and not `||` this has no branch, so that many bytes can be tested at once.
fn needs_care(byte: u8) -> bool {
    !(b' '..=b'~').contains(&byte) | matches!(byte, b'<' | b'>' | b'&' | b'"')
}

fn escape_character(out: &mut impl Write, character: char, glyphs: Glyphs) -> fmt::Result {
    match (character, glyphs) {
        ('<', _) => out.write_str("&lt;"),
        ('>', _) => out.write_str("&gt;"),
        ('&', _) => out.write_str("&amp;"),
        ('"', _) => out.write_str("&quot;"),
        (_, Glyphs::Drawn) => glyph(out, character),
        (_, Glyphs::LeftAsText) => out.write_char(stand_in(character).unwrap_or(character)),
    }
}

/// The style sheet draws the sign. The character stays, for copying, searching and screen readers.
pub fn glyph(out: &mut impl Write, character: char) -> fmt::Result {
    if let Some(index) = DIE_FACES.iter().position(|face| *face == character) {
        let pips = index + 1;
        return write!(out, r#"<i class="die d{pips}">{character}</i>"#);
    }
    if let Some(index) = COINS.iter().position(|coin| *coin == character) {
        let count = index + 1;
        return write!(out, r#"<i class="coin" data-n="{count}">{character}</i>"#);
    }
    match character {
        '✔' => out.write_str(r#"<i class="yes">✔</i>"#),
        '✘' => out.write_str(r#"<i class="no">✘</i>"#),
        other => out.write_char(stand_in(other).unwrap_or(other)),
    }
}

pub fn preformatted(out: &mut String, text: &str) {
    out.push_str("<pre tabindex=\"0\">\n");
    for line in text.lines() {
        _ = escape(out, line, Glyphs::LeftAsText);
        out.push('\n');
    }
    out.push_str("</pre>");
}

pub fn script_json(value: &impl serde::Serialize) -> String {
    for_script(serde_json::to_string(value).unwrap_or_default())
}

/// Makes JSON safe to stand inside a `<script>`, where any "<" could end it.
pub fn for_script(json: String) -> String {
    match visible(&json) {
        Cow::Borrowed(unchanged) if !unchanged.contains('<') => json,
        text => text.replace('<', "\\u003c"),
    }
}
