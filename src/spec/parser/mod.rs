//! Reads Gherkin in one pass, and goes on after an error so that all are reported at once.

mod arguments;
mod keywords;
mod other_lines;

use super::{
    ast::{Block, Document, Group, Step},
    dialect::Dialect,
    limits, line,
    near_miss::IsKnown,
};
use crate::{
    decode,
    model::Tag,
    problem::{Findings, Problem},
    text,
};

/// How many lines of prose a look ahead crosses. Without a bound, reading would be quadratic.
const LOOK_AHEAD: usize = 30;

/// The line ends that pasting brings. In data they are characters like any other.
const UNICODE_LINE_ENDS: [char; 2] = ['\u{2028}', '\u{2029}'];

/// What becomes of a line that Gherkin takes as prose, though its author meant a step or a heading.
#[derive(Clone, Copy)]
pub enum Reading<'a> {
    /// It is an error, since a run would pass without it. The document has what was meant.
    Strict(IsKnown<'a>),
    /// It is prose, as for the official parser, with a warning.
    Official,
}

pub fn parse(file: &str, text: &str, reading: Reading, findings: &mut Findings) -> Document {
    parse_from(None, file, text, reading, findings)
}

/// With a dialect, the text is what follows the heading of a Feature in that language.
pub fn parse_from(
    within: Option<&'static Dialect>,
    file: &str,
    text: &str,
    reading: Reading,
    findings: &mut Findings,
) -> Document {
    let mut found = Findings::default();
    let (mut document, was_saved_decomposed) =
        parse_as_written(within, file, text, reading, &mut found);
    // Accents that are decomposed even in the sentences are how the file was saved, not what its data is.
    if was_saved_decomposed {
        found = Findings::default();
        (document, _) = parse_as_written(within, file, &text::composed(text), reading, &mut found);
    }
    findings.absorb(found);
    document
}

fn parse_as_written(
    within: Option<&'static Dialect>,
    file: &str,
    text: &str,
    reading: Reading,
    findings: &mut Findings,
) -> (Document, bool) {
    let tidied = decode::tidied(text);
    let mut parser = Parser {
        file,
        lines: tidied.lines().collect(),
        written: text
            .split_inclusive(|c| c == '\n' || UNICODE_LINE_ENDS.contains(&c))
            .collect(),
        has_decomposed_words: false,
        number: 0,
        dialect: within.unwrap_or(Dialect::english()),
        is_known: match reading {
            Reading::Strict(is_known) => is_known,
            Reading::Official => &|_| false,
        },
        is_official: matches!(reading, Reading::Official),
        findings,
        groups: Vec::from_iter(within.map(|_| Group::default())),
        place: if within.is_some() {
            Place::GroupProse
        } else {
            Place::Start
        },
        tags: Vec::new(),
        blank_lines: 0,
        doubtful_fence: None,
    };
    parser.read_all();
    parser.blame_doubtful_fence();
    (
        Document {
            language: parser.dialect.code.into(),
            groups: parser.groups,
        },
        parser.has_decomposed_words,
    )
}

/// What the lines so far leave open.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Start,
    /// The description of a Feature or a Rule.
    GroupProse,
    /// The description of a Background or a Scenario.
    BlockProse,
    Steps,
    ExamplesProse,
    ExamplesTable,
}

struct Parser<'a> {
    file: &'a str,
    /// Tidied, for finding keywords.
    lines: Vec<&'a str>,
    /// The same lines as they were written, with their line ends, for taking data.
    written: Vec<&'a str>,
    has_decomposed_words: bool,
    /// The number of the line being read, which is also the index of the next.
    number: usize,
    dialect: &'static Dialect,
    is_known: IsKnown<'a>,
    is_official: bool,
    findings: &'a mut Findings,
    groups: Vec<Group>,
    place: Place,
    /// Tags that wait for their heading.
    tags: Vec<Tag>,
    blank_lines: usize,
    /// The warning about the first doc string that seems to have run on into the next scenario.
    doubtful_fence: Option<Problem>,
}

impl<'a> Parser<'a> {
    fn read_all(&mut self) {
        while let Some(&source) = self.lines.get(self.number) {
            self.number += 1;
            self.read_line(source);
            if self.findings.errors.len() >= limits::ERRORS_IN_A_FILE {
                return self.error(
                    "too many errors to read on",
                    "Correct those above, and run again.",
                );
            }
        }
        if let Some(tag) = self.tags.last() {
            self.error_at_end(
                tag.line,
                "the file ends after a tag",
                "Put a scenario under the tag, or remove it.",
            );
        }
    }

    fn read_line(&mut self, source: &'a str) {
        let trimmed = line::trimmed(source);
        if trimmed.is_empty() {
            self.blank_lines += 1;
            return;
        }
        if trimmed.starts_with('#') {
            return self.comment(trimmed);
        }
        if !self.read_argument(source, trimmed) {
            let first = self.number - 1;
            let text = line::evenly_spaced(trimmed);
            if !self.read_keyword_line(&text) {
                self.read_other(source, &text);
            }
            if !self.written[first].is_ascii() {
                let written = self.written[first..self.number].concat();
                self.has_decomposed_words |=
                    line::around_data(&written, |words| text::composed(words).into()) != written;
            }
        }
        self.blank_lines = 0;
    }

    /// The line being read, as written. It runs on over Unicode's line ends, if they are inside its data.
    fn written_line(&mut self, ends_in_data: impl Fn(&str, usize) -> bool) -> String {
        let ahead = &self.written[self.number - 1..];
        let pieces = ahead
            .iter()
            .take(LOOK_AHEAD)
            .take_while(|piece| piece.ends_with(UNICODE_LINE_ENDS))
            .count()
            + 1;
        let (whole, mut length) = (ahead[..pieces.min(ahead.len())].concat(), ahead[0].len());
        for piece in &ahead[1..pieces.min(ahead.len())] {
            if !ends_in_data(&whole, length) {
                break;
            }
            length += piece.len();
            self.number += 1;
        }
        whole[..length].into()
    }

    fn comment(&mut self, comment: &str) {
        let Some(code) = line::language(comment).filter(|_| self.place == Place::Start) else {
            return;
        };
        match Dialect::find(code) {
            Some(dialect) => self.dialect = dialect,
            // The official parser knows the word only in lower case.
            None if self.is_official && !comment.contains("language") => {}
            None => self.error(
                format!("Gherkin has no language \"{code}\""),
                "Use a code such as en, fr, de or zh-CN.",
            ),
        }
    }

    fn is_in_prose(&self) -> bool {
        matches!(
            self.place,
            Place::GroupProse | Place::BlockProse | Place::ExamplesProse
        )
    }

    /// Whether this line is to be prose, however much it looks like something else.
    fn keeps_prose(&self) -> bool {
        self.is_official && self.is_in_prose() && self.tags.is_empty()
    }

    /// Reports a line that is not what its author meant. Returns whether to read on as if it were.
    fn near_miss(&mut self, cause: &str, help: &str) -> bool {
        if self.keeps_prose() {
            self.warn(
                self.number,
                &format!("{cause}, so it is taken as prose"),
                help,
            );
            return false;
        }
        self.error(cause, help);
        true
    }

    /// The next line that is neither blank nor a comment.
    fn next_line(&self) -> &'a str {
        let has_content =
            |source: &&str| !matches!(line::trimmed(source).chars().next(), None | Some('#'));
        self.lines[self.number..]
            .iter()
            .copied()
            .find(has_content)
            .unwrap_or_default()
    }

    /// The sentence of the step that comes next, if only prose stands before it.
    fn step_after_prose(&self) -> Option<String> {
        for source in self.lines[self.number..].iter().take(LOOK_AHEAD) {
            let text = line::evenly_spaced(line::trimmed(source));
            if text.starts_with(['@', '|']) || self.dialect.heading(&text).is_some() {
                break;
            }
            if let Some((_, _, sentence)) = self.dialect.step(&text) {
                return Some(sentence.into());
            }
        }
        None
    }

    fn group(&mut self) -> &mut Group {
        self.groups.last_mut().expect("a feature is open")
    }

    fn block(&mut self) -> &mut Block {
        let group = self.group();
        group
            .scenarios
            .last_mut()
            .or(group.background.as_mut())
            .expect("a scenario or background is open")
    }

    fn last_step(&mut self) -> &mut Step {
        self.block().steps.last_mut().expect("a step is open")
    }

    fn quoted(&self, line: usize, problem: Problem) -> Problem {
        problem
            .at(self.file, line)
            .quoting(line, self.lines[line - 1])
    }

    fn error(&mut self, cause: impl Into<String>, help: impl Into<String>) {
        self.findings
            .errors
            .push(self.quoted(self.number, Problem::new(cause, help)));
    }

    fn error_at_end(&mut self, open_line: usize, cause: &str, help: &str) {
        self.findings.errors.push(
            self.quoted(open_line, Problem::new(cause, help))
                .at(self.file, self.lines.len() + 1),
        );
    }

    fn warn(&mut self, line: usize, cause: &str, help: &str) {
        self.findings
            .warnings
            .push(self.quoted(line, Problem::new(cause, help)));
    }
}
