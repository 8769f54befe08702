//! Learns how a file is indented, and indents typed lines in the same way.

use std::{collections::HashMap, ops::Range};

use similar::{Algorithm, DiffTag};

use super::{
    levels::{Level, LevelledLine},
    lines::Line,
};

const USUAL_INDENT: &str = "  ";
const DEPTHS: usize = 5;

/// For each level, how much further it is indented than the line that it stands under.
#[derive(Default)]
pub struct Style<'a>(HashMap<Level, &'a str>);

/// The line of the file that a typed line stands for.
#[derive(Clone, Copy)]
enum Origin<'a> {
    New,
    Same(&'a LevelledLine<'a>),
    Changed(&'a LevelledLine<'a>),
}

impl<'a> Style<'a> {
    /// A file may mix styles, so each level is taken from its line that is nearest to `place`.
    pub fn near(place: &Range<usize>, file: &[LevelledLine<'a>]) -> Self {
        let mut style = Self::default();
        let mut distances = HashMap::new();
        let mut margins = [""; DEPTHS];
        for (index, line) in file.iter().enumerate() {
            if !line.has_meaning() || line.level == Level::DocString {
                continue;
            }
            let depth = line.level.depth();
            margins[depth] = line.margin;

            let distance = distance_from(place, index);
            let is_nearest = distances
                .get(&line.level)
                .is_none_or(|&nearest| distance < nearest);
            if depth > 0
                && is_nearest
                && let Some(indent) = line.margin.strip_prefix(margins[depth - 1])
            {
                style.0.insert(line.level, indent);
                distances.insert(line.level, distance);
            }
        }
        style
    }

    pub fn indent(&self, level: Level) -> &'a str {
        if let Some(indent) = self.0.get(&level) {
            return indent;
        }
        match level {
            Level::DocString => "",
            Level::Conjunction => self.indent(Level::Step),
            _ => self.one_indent(),
        }
    }

    /// What the file indents by, for a level that it does not have yet.
    fn one_indent(&self) -> &'a str {
        for level in [Level::Step, Level::Block, Level::GroupProse] {
            if let Some(indent) = self.0.get(&level)
                && !indent.is_empty()
            {
                return indent;
            }
        }
        USUAL_INDENT
    }

    /// Indents `typed`, with its heading at `top_margin`. Where it has a line of `old`, which it
    /// takes the place of, that line keeps its bytes.
    pub fn indented(
        &self,
        typed: &[LevelledLine],
        old: &[LevelledLine],
        top_margin: &str,
    ) -> Vec<Line> {
        let typed = without_outer_blanks(typed);
        let heading = typed.iter().find(|line| line.has_meaning());
        let top_depth = heading.map_or(0, |line| line.level.depth());
        let mut margins = vec![top_margin.to_owned(); DEPTHS];

        let mut lines = Vec::new();
        for (line, origin) in typed.iter().zip(origins(typed, old)) {
            let depth = line.level.depth();
            let mut margin = top_margin.to_owned();
            if depth > top_depth {
                margin = format!("{}{}", margins[depth - 1], self.indent(line.level));
            }

            match origin {
                Origin::Same(old) if may_stay(old, &margin) => {
                    margin = old.margin.to_owned();
                    lines.push(old.line.clone());
                }
                Origin::Changed(old) if lends_its_margin(old, line) => {
                    margin = old.margin.to_owned();
                    lines.push(Line {
                        end: old.line.end.clone(),
                        ..new_line(&margin, line.content)
                    });
                }
                _ => lines.push(new_line(&margin, line.content)),
            }
            if line.has_meaning() {
                margins[depth] = margin;
            }
        }
        lines
    }
}

fn distance_from(place: &Range<usize>, index: usize) -> usize {
    if index < place.start {
        place.start - index
    } else {
        (index + 1).saturating_sub(place.end)
    }
}

fn without_outer_blanks<'a, 'b>(lines: &'a [LevelledLine<'b>]) -> &'a [LevelledLine<'b>] {
    let start = lines.iter().position(|line| line.level != Level::Blank);
    let end = lines.iter().rposition(|line| line.level != Level::Blank);
    match (start, end) {
        (Some(start), Some(end)) => &lines[start..=end],
        _ => &[],
    }
}

fn origins<'a>(typed: &[LevelledLine], old: &'a [LevelledLine<'a>]) -> Vec<Origin<'a>> {
    let old_keys: Vec<_> = old.iter().map(key_of).collect();
    let typed_keys: Vec<_> = typed.iter().map(key_of).collect();

    let mut origins = vec![Origin::New; typed.len()];
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old_keys, &typed_keys) {
        let (tag, of_old, of_typed) = operation.as_tag_tuple();
        for (old_index, typed_index) in of_old.zip(of_typed) {
            origins[typed_index] = match tag {
                DiffTag::Equal => Origin::Same(&old[old_index]),
                _ => Origin::Changed(&old[old_index]),
            };
        }
    }
    origins
}

/// Equal for two lines that say the same.
fn key_of<'a>(line: &LevelledLine<'a>) -> (bool, &'a str) {
    (line.level == Level::DocString, line.content)
}

/// A line of a doc string would gain or lose data, if its fence had moved and it did not.
fn may_stay(old: &LevelledLine, wanted_margin: &str) -> bool {
    if old.level != Level::DocString {
        return true;
    }
    let width = old.margin.chars().count();
    let wanted_width = wanted_margin.chars().count();
    let is_flush = !old.content.starts_with(char::is_whitespace);
    width == wanted_width || (width < wanted_width && is_flush) || old.is_closing_fence
}

fn lends_its_margin(old: &LevelledLine, typed: &LevelledLine) -> bool {
    old.level == typed.level && old.level != Level::DocString && old.is_comment == typed.is_comment
}

fn new_line(margin: &str, content: &str) -> Line {
    let mut line = Line::default();
    if !content.is_empty() {
        line.text = format!("{margin}{content}");
    }
    line
}
