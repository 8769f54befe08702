//! `badge.svg`, which gives the count of passed and failed scenarios.

use askama::Template;
use unicode_width::UnicodeWidthStr;

use super::{Report, Site, text::Plain};
use crate::text::{one_line, shortened, visible};

const LONGEST_LABEL: usize = 40;
/// In pixels. The text is then fitted to its box, whatever font draws it.
const COLUMN_WIDTH: f64 = 6.3;
const PADDING: usize = 7;

const GREEN: &str = "#1a7f37";
const RED: &str = "#c62828";
const AMBER: &str = "#8a5a00";
const GREY: &str = "#666b75";

#[derive(Template)]
#[template(path = "badge.svg", escape = "html", whitespace = "suppress")]
struct Badge {
    label: Half,
    message: Half,
    colour: &'static str,
}

struct Half {
    text: String,
    text_width: usize,
}

impl Half {
    fn of(text: &str) -> Self {
        let text = visible(text).into_owned();
        Self {
            text_width: (text.width() as f64 * COLUMN_WIDTH).ceil() as usize,
            text,
        }
    }

    fn width(&self) -> usize {
        self.text_width + 2 * PADDING
    }
}

/// It is green only if the run is whole, something passed, and nothing fails it.
pub fn svg(site: &Site, report: &Report) -> String {
    let suite = &site.suite;
    let tally = report.results.tally();
    let mut message = format!("{} passed, {} failed", tally.passed, tally.failed);
    let mut colour = if tally.passed > 0 { GREEN } else { GREY };
    if suite.partial.is_some() || tally.not_run > 0 {
        message += ", partial";
        colour = AMBER;
    }
    if tally.failed > 0 {
        colour = RED;
    } else if !suite.faults.is_empty() {
        message += ", but the run fails";
        colour = RED;
    }
    if suite.is_unplayed {
        message = "not run".into();
        colour = GREY;
    }

    let name = one_line(site.name().unwrap_or_default());
    let label = if name.is_empty() { "scenarios" } else { &name };
    let badge = Badge {
        label: Half::of(&shortened(label, LONGEST_LABEL)),
        message: Half::of(&message),
        colour,
    };
    badge.to_string()
}
