//! The Markdown pages. They are a stored format, so every byte written here is a promise:
//! `docs/page-format.md` gives the grammar.

pub mod escape;
mod figure;
mod index;
mod page;

pub use index::{STORY_LINE, index};
pub use page::part;

use crate::{Tone, book::Status};

pub const FORMAT_VERSION: u32 = 1;
pub const MARKER_START: &str = "<!-- rulebook ";

pub const FRAME: &str = "▸";
pub const PATH: &str = "↪ ";
pub const LINK: &str = "🔗 ";
pub const BOARD_RULE: &str = "|:-:";
/// Between a step and its status, when it did not pass.
pub const STEP_STATUS: &str = " — *";

pub const TONES: [(Tone, char); 8] = [
    (Tone::Red, '🟥'),
    (Tone::Orange, '🟧'),
    (Tone::Yellow, '🟨'),
    (Tone::Green, '🟩'),
    (Tone::Blue, '🟦'),
    (Tone::Purple, '🟪'),
    (Tone::Brown, '🟫'),
    (Tone::Grey, '⬜'),
];

pub fn icon(status: Status) -> &'static str {
    match status {
        Status::Passed => "✅",
        Status::Skipped => "⏩",
        Status::Pending => "⏳",
        _ => "❌",
    }
}

fn marker(kind: &str) -> String {
    format!("{MARKER_START}{kind} format {FORMAT_VERSION} -->\n")
}

/// The format version of a page, if it carries our marker. A merge conflict may have pushed it down a line.
pub fn version_of(page: &str) -> Option<u32> {
    let mut lines = page.trim_start_matches('\u{feff}').trim_start().split(['\n', '\r']);
    let marker = lines.find(|line| !line.is_empty() && !line.starts_with("<<<<<<<"))?;
    marker.trim_end().strip_prefix(MARKER_START)?.strip_suffix(" -->")?.rsplit(' ').next()?.parse().ok()
}
