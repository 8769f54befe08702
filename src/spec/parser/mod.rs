//! Reads Gherkin in one pass, and goes on after an error so that all are reported at once.

mod arguments;
mod keywords;
mod other_lines;

use std::borrow::Cow;

use super::{
    ast::{Block, Document, Examples, Group, Head, Step},
    dialect::Dialect,
    limits, line,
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
    ///
    /// The function says whether some step definition matches a sentence.
    Strict(&'a (dyn Fn(&str) -> bool + Sync)),
    /// It is prose, as for the official parser, with a warning.
    Official,
}

impl Reading<'_> {
    pub(super) fn is_official(self) -> bool {
        matches!(self, Self::Official)
    }

    /// Whether some step definition is known to match the sentence.
    fn knows(self, sentence: &str) -> bool {
        match self {
            Self::Strict(is_known) => is_known(sentence),
            Self::Official => false,
        }
    }
}

/// Reads a whole file.
pub fn parse(file: &str, text: &str, reading: Reading, findings: &mut Findings) -> Document {
    parse_from(Start::TopOfFile, file, text, reading, findings)
}

/// Where in a file the text begins.
#[derive(Clone, Copy)]
pub enum Start {
    TopOfFile,
    /// It follows the comment that names this language.
    BelowLanguage(&'static Dialect),
    /// It follows the heading of a Feature in this language.
    InsideFeature(&'static Dialect),
}

pub fn parse_from(
    start: Start,
    file: &str,
    text: &str,
    reading: Reading,
    findings: &mut Findings,
) -> Document {
    let mut parsed = parse_as_written(start, file, text, reading);
    // If accents are decomposed even outside the data, that is only how the file was saved. Its
    // data is then composed too.
    if parsed.has_decomposed_words {
        parsed = parse_as_written(start, file, &text::composed(text), reading);
    }
    findings.absorb(parsed.findings);
    parsed.document
}

struct Parsed {
    document: Document,
    findings: Findings,
    has_decomposed_words: bool,
}

fn parse_as_written(start: Start, file: &str, text: &str, reading: Reading) -> Parsed {
    let tidied = decode::tidied(text);
    let mut parser = Parser {
        file,
        reading,
        dialect: Dialect::english(),
        lines: tidied.lines().collect(),
        written_lines: text.split_inclusive(is_line_end).collect(),
        line_number: 0,
        state: State::BeforeFeature,
        groups: Vec::new(),
        waiting_tags: Vec::new(),
        blank_lines: 0,
        has_decomposed_words: false,
        doubtful_fence: None,
        findings: Findings::default(),
    };
    match start {
        Start::TopOfFile => {}
        Start::BelowLanguage(dialect) => parser.dialect = dialect,
        Start::InsideFeature(dialect) => {
            parser.dialect = dialect;
            parser.open_group(Head::default());
        }
    }

    parser.read_all();
    parser.report_doubtful_fence();
    Parsed {
        document: Document {
            language: parser.dialect.code.into(),
            groups: parser.groups,
        },
        findings: parser.findings,
        has_decomposed_words: parser.has_decomposed_words,
    }
}

fn is_line_end(character: char) -> bool {
    character == '\n' || UNICODE_LINE_ENDS.contains(&character)
}

/// A line as keywords are looked for in it: trimmed, and with single spaces.
fn normalised(source: &str) -> Cow<'_, str> {
    line::evenly_spaced(line::trimmed(source))
}

/// Which part of the file the parser is in.
#[derive(Clone, Copy, PartialEq)]
enum State {
    BeforeFeature,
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
    reading: Reading<'a>,
    dialect: &'static Dialect,
    /// The tidied lines, in which keywords are found.
    lines: Vec<&'a str>,
    /// The same lines as they were written, with their line ends. Data is taken from these.
    written_lines: Vec<&'a str>,
    /// The number of the line being read, which is also the index of the next.
    line_number: usize,
    state: State,
    groups: Vec<Group>,
    /// Tags that have not met their heading yet.
    waiting_tags: Vec<Tag>,
    /// How many blank lines stand just above the line being read.
    blank_lines: usize,
    has_decomposed_words: bool,
    /// The warning about the first doc string that seems to have run on into the next scenario.
    doubtful_fence: Option<Problem>,
    findings: Findings,
}

impl<'a> Parser<'a> {
    fn read_all(&mut self) {
        while let Some(source) = self.advance() {
            self.read_line(source);
            if self.findings.errors.len() >= limits::ERRORS_IN_A_FILE {
                self.error(
                    "too many errors to read on",
                    "Correct those above, and run again.",
                );
                return;
            }
        }
        if let Some(tag) = self.waiting_tags.last() {
            self.error_at_end(
                tag.line,
                "the file ends after a tag",
                "Put a scenario under the tag, or remove it.",
            );
        }
    }

    /// Moves on to the next line, and gives it.
    fn advance(&mut self) -> Option<&'a str> {
        let source = *self.lines.get(self.line_number)?;
        self.line_number += 1;
        Some(source)
    }

    fn read_line(&mut self, source: &str) {
        let trimmed = line::trimmed(source);
        if trimmed.is_empty() {
            self.blank_lines += 1;
            return;
        }
        if trimmed.starts_with('#') {
            self.read_comment(trimmed);
            return;
        }

        if !self.try_argument(source, trimmed) {
            let first_index = self.line_number - 1;
            let text = line::evenly_spaced(trimmed);
            if !self.try_keyword_line(&text) {
                self.read_other_line(source, &text);
            }
            self.look_for_decomposed_words(first_index);
        }
        self.blank_lines = 0;
    }

    /// Looks outside the data of the lines that were just read, from `first_index` on.
    fn look_for_decomposed_words(&mut self, first_index: usize) {
        if self.written_lines[first_index].is_ascii() {
            return;
        }
        let written = self.written_lines[first_index..self.line_number].concat();
        let composed = line::around_data(&written, |words| text::composed(words).into());
        if composed != written {
            self.has_decomposed_words = true;
        }
    }

    /// Takes the line being read as it was written.
    ///
    /// A Unicode line end inside its data does not end it, so this may consume further lines.
    /// `ends_in_data` is given the joined lines and the offset after such a line end.
    fn take_written_line(&mut self, ends_in_data: fn(&str, usize) -> bool) -> String {
        let ahead = &self.written_lines[self.line_number - 1..];
        let unicode_ends = ahead
            .iter()
            .take(LOOK_AHEAD)
            .take_while(|piece| piece.ends_with(UNICODE_LINE_ENDS))
            .count();
        let pieces = &ahead[..ahead.len().min(unicode_ends + 1)];

        let mut joined = pieces.concat();
        let mut length = pieces[0].len();
        for piece in &pieces[1..] {
            if !ends_in_data(&joined, length) {
                break;
            }
            length += piece.len();
            self.line_number += 1;
        }
        joined.truncate(length);
        joined
    }

    /// A comment means nothing, unless it names the language before the Feature.
    fn read_comment(&mut self, comment: &str) {
        if self.state != State::BeforeFeature {
            return;
        }
        let Some(code) = line::language(comment) else {
            return;
        };
        match Dialect::find(code) {
            Some(dialect) => self.dialect = dialect,
            // The official parser knows the word only in lower case.
            None if self.reading.is_official() && !comment.contains("language") => {}
            None => self.error(
                format!("Gherkin has no language \"{code}\""),
                "Use a code such as en, fr, de or zh-CN.",
            ),
        }
    }

    /// Whether a line of a description can stand here.
    fn may_be_prose(&self) -> bool {
        let is_in_description = matches!(
            self.state,
            State::GroupProse | State::BlockProse | State::ExamplesProse
        );
        is_in_description && self.waiting_tags.is_empty()
    }

    /// Whether this line is to be prose, however much it looks like something else.
    fn keeps_prose(&self) -> bool {
        self.reading.is_official() && self.may_be_prose()
    }

    /// The next line that is neither blank nor a comment. It is empty at the end of the file.
    fn next_line(&self) -> &'a str {
        for source in &self.lines[self.line_number..] {
            let trimmed = line::trimmed(source);
            if !trimmed.is_empty() && !trimmed.starts_with('#') {
                return source;
            }
        }
        ""
    }

    fn is_tag_or_heading(&self, text: &str) -> bool {
        text.starts_with('@') || self.dialect.heading(text).is_some()
    }

    /// The sentence of the step that comes next, if only prose stands before it.
    fn step_after_prose(&self) -> Option<String> {
        for source in self.lines[self.line_number..].iter().take(LOOK_AHEAD) {
            let text = normalised(source);
            if text.starts_with('|') || self.is_tag_or_heading(&text) {
                break;
            }
            if let Some(step) = self.dialect.step(&text) {
                return Some(step.text.into());
            }
        }
        None
    }

    /// The last scenario of the current Feature or Rule, if it has one yet.
    fn last_scenario(&self) -> Option<&Block> {
        self.groups.last()?.scenarios.last()
    }

    fn current_group(&mut self) -> &mut Group {
        self.groups.last_mut().expect("a feature is open")
    }

    fn current_block(&mut self) -> &mut Block {
        let group = self.current_group();
        let block = group.scenarios.last_mut().or(group.background.as_mut());
        block.expect("a scenario or background is open")
    }

    fn current_step(&mut self) -> &mut Step {
        self.current_block()
            .steps
            .last_mut()
            .expect("a step is open")
    }

    fn current_examples(&mut self) -> &mut Examples {
        self.current_block()
            .examples
            .last_mut()
            .expect("Examples are open")
    }

    /// A problem that points at a line, and quotes it.
    fn problem(&self, line: usize, cause: impl Into<String>, help: impl Into<String>) -> Problem {
        Problem::new(cause, help)
            .at(self.file, line)
            .quoting(line, self.lines[line - 1])
    }

    fn error(&mut self, cause: impl Into<String>, help: impl Into<String>) {
        let problem = self.problem(self.line_number, cause, help);
        self.findings.errors.push(problem);
    }

    /// Reports, at the end of the file, something that `open_line` began and nothing finished.
    fn error_at_end(&mut self, open_line: usize, cause: &str, help: &str) {
        let mut problem = self.problem(open_line, cause, help);
        problem.line = self.lines.len() + 1;
        self.findings.errors.push(problem);
    }

    fn warn(&mut self, cause: impl Into<String>, help: impl Into<String>) {
        let problem = self.problem(self.line_number, cause, help);
        self.findings.warnings.push(problem);
    }

    fn warn_of_prose(&mut self, cause: &str, help: &str) {
        self.warn(format!("{cause}, so it is taken as prose"), help);
    }
}
