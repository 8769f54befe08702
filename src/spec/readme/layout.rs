//! Finds the lines of a README that hold its title, and those that hold code.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};

pub struct Layout {
    /// The indexes of the title's line, and of its underline if it has one.
    pub title: Option<Range<usize>>,
    /// For each line, whether it is in a fenced code block.
    pub is_code: Vec<bool>,
}

impl Layout {
    pub fn of(lines: &[&str]) -> Self {
        // Only titles and fences are wanted. So that no other block can take one in, indentation
        // and the signs of HTML, quotes and lists are kept from the Markdown parser.
        let mut markdown = String::new();
        let mut line_ends = Vec::new();
        for line in lines {
            markdown += &line.trim_start().replace(['<', '>', '-', '*'], "x");
            line_ends.push(markdown.len());
            markdown.push('\n');
        }

        let mut layout = Self {
            title: None,
            is_code: vec![false; lines.len()],
        };
        let mut is_past_code = false;
        for (event, range) in Parser::new(&markdown).into_offset_iter() {
            let starts_line = range.start == 0 || markdown[..range.start].ends_with('\n');
            match event {
                Event::Start(Tag::CodeBlock(_)) if starts_line => {
                    layout.is_code[lines_of(&range, &line_ends)].fill(true);
                    is_past_code = true;
                }
                Event::Start(Tag::Heading {
                    level: HeadingLevel::H1,
                    ..
                }) if starts_line && !is_past_code => {
                    // Of an underlined paragraph, only the last line is the title.
                    let heading = lines_of(&range, &line_ends);
                    let start = heading.start.max(heading.end.saturating_sub(2));
                    layout.title.get_or_insert(start..heading.end);
                }
                _ => {}
            }
        }
        layout
    }
}

/// The indexes of the lines that a range of bytes touches.
fn lines_of(bytes: &Range<usize>, line_ends: &[usize]) -> Range<usize> {
    let first = line_ends.partition_point(|&end| end < bytes.start);
    let last = line_ends.partition_point(|&end| end < bytes.end - 1);
    first..last + 1
}
