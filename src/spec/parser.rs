//! Reads Gherkin in one pass, and goes on after an error so that all are reported at once.

use super::{
    ast::{Block, Document, Examples, Group, Head, Role, Row, Step},
    dialect::{Dialect, Section},
    limits, line,
    near_miss::{self, IsKnown},
};
use crate::{
    book::{DocString, Tag},
    problem::{Findings, Problem},
    text::counted,
};

pub fn parse(file: &str, text: &str, is_known: IsKnown, findings: &mut Findings) -> Document {
    let mut parser = Parser {
        file,
        lines: text.lines().collect(),
        number: 0,
        dialect: Dialect::english(),
        is_known,
        findings,
        groups: Vec::new(),
        place: Place::Start,
        tags: Vec::new(),
        blank_lines: 0,
        doubtful_fence: None,
    };
    parser.read_all();
    Document { language: parser.dialect.code.into(), groups: parser.groups }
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
    lines: Vec<&'a str>,
    /// The number of the line being read, which is also the index of the next.
    number: usize,
    dialect: &'static Dialect,
    is_known: IsKnown<'a>,
    findings: &'a mut Findings,
    groups: Vec<Group>,
    place: Place,
    /// Tags that wait for their heading.
    tags: Vec<Tag>,
    blank_lines: usize,
    /// The first doc string that seems to have run on into the next scenario.
    doubtful_fence: Option<usize>,
}

impl<'a> Parser<'a> {
    fn read_all(&mut self) {
        let earlier_errors = self.findings.errors.len();
        while let Some(&source) = self.lines.get(self.number) {
            self.number += 1;
            self.read_line(source);
            if self.findings.errors.len() - earlier_errors >= limits::ERRORS_IN_A_FILE {
                return self.error("too many errors to read on", "Correct those above, and run again.");
            }
        }
        if let Some(tag) = self.tags.last() {
            self.error_at_end(tag.line, "the file ends after a tag", "Put a scenario under the tag, or remove it.");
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
        if !self.read_argument(source, trimmed) && !self.read_keyword_line(&line::evenly_spaced(trimmed)) {
            self.read_other(source, &line::evenly_spaced(trimmed));
        }
        self.blank_lines = 0;
    }

    fn comment(&mut self, comment: &str) {
        let Some(code) = line::language(comment).filter(|_| self.place == Place::Start) else { return };
        match Dialect::find(code) {
            Some(dialect) => self.dialect = dialect,
            None => {
                self.error(format!("Gherkin has no language \"{code}\""), "Use a code such as en, fr, de or zh-CN.")
            }
        }
    }

    /// Reads a table row or a doc string, if one starts here and may stand here.
    fn read_argument(&mut self, source: &str, trimmed: &str) -> bool {
        let takes_rows = matches!(self.place, Place::Steps | Place::ExamplesProse | Place::ExamplesTable);
        if !self.tags.is_empty() || !takes_rows {
            return false;
        }
        if trimmed.starts_with('|') {
            self.row(trimmed);
            return true;
        }
        match line::doc_string_fence(trimmed).filter(|_| self.place == Place::Steps) {
            Some(_) if self.last_step().doc_string.is_some() => {
                self.error("this step already has a doc string", "Join the two, or give each a step of its own.");
            }
            Some((fence, media_type)) => self.doc_string(fence, media_type, line::indentation(source)),
            None => return false,
        }
        true
    }

    fn read_keyword_line(&mut self, text: &str) -> bool {
        if text.starts_with('@') {
            return self.tag_line(text);
        }
        if let Some((section, keyword, name)) = self.dialect.heading(text) {
            return self.heading(section, keyword, name);
        }
        match self.dialect.step(text) {
            Some((role, keyword, text)) if matches!(self.place, Place::BlockProse | Place::Steps) => {
                self.refuse_tags();
                self.step(role, keyword, text);
                true
            }
            _ => false,
        }
    }

    fn tag_line(&mut self, text: &str) -> bool {
        let is_structure = |line: &str| line.starts_with('@') || self.dialect.heading(line).is_some();
        let could_be_prose = self.is_in_prose() && self.tags.is_empty();
        let Some(names) = line::tags(text) else {
            if could_be_prose && !self.lines.get(self.number).is_some_and(|next| is_structure(line::trimmed(next))) {
                return false;
            }
            self.error("a tag cannot hold a space", "Start each tag with @, and join a tag's words with hyphens.");
            return true;
        };
        let next = line::evenly_spaced(line::trimmed(self.next_line()));
        let prose_follows = !next.is_empty()
            && !is_structure(&next)
            && self.dialect.step(&next).is_none()
            && near_miss::heading(self.dialect, &next).is_none();
        // A story or pending tag that slipped into prose would go unnoticed.
        if could_be_prose && prose_follows && !names.iter().any(|name| name.starts_with("@story") || name == "@pending")
        {
            return false;
        }
        self.tags.extend(names.into_iter().map(|name| Tag { name, line: self.number }));
        true
    }

    /// Opens a section. `false` if the line is prose after all.
    fn heading(&mut self, section: Section, keyword: &'static str, name: &str) -> bool {
        let is_group_prose = self.place == Place::GroupProse && self.tags.is_empty();
        if self.place == Place::Start && section != Section::Feature {
            let help = format!("Begin the file with \"{}: \" and a title.", self.dialect.keyword(Section::Feature));
            self.error(format!("\"{keyword}:\" comes before any feature"), help);
            self.open_group(Head::default());
        }
        if section == Section::Background {
            self.refuse_tags();
        }
        let tags = std::mem::take(&mut self.tags);
        let head =
            Head { keyword: keyword.into(), name: name.into(), description: String::new(), tags, line: self.number };
        match section {
            Section::Feature if self.place == Place::Start => self.open_group(head),
            Section::Feature | Section::Examples if is_group_prose => return false,
            Section::Feature => {
                self.error("a file holds one feature", "Move this one to a file of its own.");
                self.open_group(head);
            }
            Section::Rule => self.open_group(head),
            Section::Background => {
                if self.place != Place::GroupProse {
                    self.error(
                        "a Background cannot stand here",
                        "A Feature or Rule has one, before its first scenario.",
                    );
                }
                (self.group().background, self.place) = (Some(Block { head, ..Block::default() }), Place::BlockProse);
                self.group().scenarios.clear();
            }
            Section::Scenario | Section::Outline => self.open_scenario(head, section == Section::Outline),
            Section::Examples if self.group().scenarios.is_empty() && self.place == Place::BlockProse => return false,
            Section::Examples => {
                if self.group().scenarios.is_empty() {
                    self.error("these Examples belong to no scenario", "Put them under a scenario's steps.");
                    self.open_scenario(Head::default(), true);
                }
                self.block().examples.push(Examples { head, rows: Vec::new() });
                self.place = Place::ExamplesProse;
            }
        }
        true
    }

    fn open_group(&mut self, head: Head) {
        self.groups.push(Group { head, ..Group::default() });
        self.place = Place::GroupProse;
    }

    fn open_scenario(&mut self, head: Head, has_outline_keyword: bool) {
        self.group().scenarios.push(Block { head, has_outline_keyword, ..Block::default() });
        self.place = Place::BlockProse;
    }

    fn step(&mut self, role: Role, keyword: &'static str, text: &str) {
        let step = Step {
            keyword: keyword.into(),
            role,
            text: text.into(),
            table: Vec::new(),
            doc_string: None,
            line: self.number,
        };
        self.block().steps.push(step);
        self.place = Place::Steps;
    }

    fn row(&mut self, text: &str) {
        let (cells, left_over) = line::cells(text);
        let (found, line) = (cells.len(), self.number);
        let rows = if self.place == Place::Steps {
            let step = self.last_step();
            if step.table.last().zip(step.doc_string.as_ref()).is_some_and(|(row, doc_string)| row.line < doc_string.0)
            {
                return self.error("this step already has a table", "Move the row up to the others.");
            }
            &mut self.last_step().table
        } else {
            self.place = Place::ExamplesTable;
            &mut self.block().examples.last_mut().expect("Examples are open").rows
        };
        let expected = rows.first().map_or(found, |first| first.cells.len());
        if found != expected {
            let help = if left_over.is_empty() {
                "Give every row the same cells. Write a | inside a cell as \\|."
            } else {
                "End the row with |."
            };
            return self.error(format!("this row has {}, but the first has {expected}", counted(found, "cell")), help);
        }
        rows.push(Row { cells, line });
        if !left_over.is_empty() && !left_over.starts_with('#') {
            self.warn(line, "the text after this row's last | is ignored", "End the row with | to make it a cell.");
        }
    }

    fn doc_string(&mut self, fence: &'static str, media_type: &str, indentation: usize) {
        let opening = self.number;
        let escaped_fence: String = fence.chars().flat_map(|character| ['\\', character]).collect();
        let mut content = Vec::new();
        while let Some(&source) = self.lines.get(self.number) {
            self.number += 1;
            let trimmed = line::trimmed(source);
            if line::doc_string_fence(trimmed).is_some_and(|(closing, _)| closing == fence) {
                let doc_string = DocString { media_type: media_type.trim().into(), content: content.join("\n") };
                self.last_step().doc_string = Some(Box::new((opening, doc_string)));
                return;
            }
            let own_indentation = line::indentation(source);
            let is_structure = || self.dialect.heading(trimmed).is_some() || self.dialect.step(trimmed).is_some();
            if own_indentation < indentation && self.doubtful_fence.is_none() && is_structure() {
                self.doubtful_fence = Some(opening);
                let cause = format!("this doc string takes in line {}, which looks like Gherkin", self.number);
                self.warn(opening, &cause, &format!("If it should end before that, close it with {fence}."));
            }
            let unindented: String = source.chars().skip(own_indentation.min(indentation)).collect();
            content.push(unindented.replace(&escaped_fence, fence));
        }
        let opening = self.doubtful_fence.unwrap_or(opening);
        let cause = format!("the file ends inside the doc string that opens on line {opening}");
        self.error_at_end(opening, &cause, &format!("Close it with {fence} on a line of its own."));
    }

    /// A line with no keyword in its place: a near miss, prose, or a stray.
    fn read_other(&mut self, source: &str, text: &str) {
        let may_be_prose = self.is_in_prose() && self.tags.is_empty();
        if let Some(miss) = near_miss::heading(self.dialect, text)
            && (!may_be_prose || miss.is_not_prose(self.dialect, source, self.next_line(), self.is_known))
        {
            self.error(format!("this line is not quite a {} heading", miss.keyword), miss.fix());
            self.heading(miss.section, miss.keyword, miss.name);
            return;
        }
        if self.place != Place::Start
            && let Some(miss) = near_miss::step(self.dialect, text)
            && (!may_be_prose
                || (self.place == Place::BlockProse && miss.is_plainly_a_step())
                || (self.is_known)(miss.text))
        {
            return self.misplaced_step(&miss);
        }
        if may_be_prose {
            if self.place == Place::BlockProse && (self.is_known)(text) {
                self.warn(
                    self.number,
                    "this reads like a step, but is taken as prose",
                    "Start it with a keyword to run it.",
                );
            }
            return self.describe(source);
        }
        self.stray(text);
    }

    fn misplaced_step(&mut self, miss: &near_miss::StepMiss) {
        match self.place {
            Place::BlockProse | Place::Steps => self.error("this line is not quite a step", miss.fix()),
            Place::ExamplesProse | Place::ExamplesTable => {
                self.error("this step comes after the Examples", "Move it above them, or start a new scenario.");
            }
            Place::Start | Place::GroupProse => {
                let scenario = self.dialect.keyword(Section::Scenario);
                let help = format!("Put \"{scenario}: \" and a title above it. If it is prose, reword it.");
                self.error("this step is outside any scenario, so it would never run", help);
                self.open_scenario(Head::default(), false);
            }
        }
        self.tags.clear();
        self.step(miss.role, miss.keyword, miss.text);
    }

    fn stray(&mut self, text: &str) {
        if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| text.starts_with(marker)) {
            return self.error("this is a merge-conflict marker", "Resolve the conflict.");
        }
        if self.place != Place::Start {
            let cause = if self.tags.is_empty() {
                "this line is neither a step nor a heading"
            } else {
                "this line follows a tag, but is no heading"
            };
            self.tags.clear();
            return self.error(
                cause,
                "Start it with a keyword, move it above the first step as prose, or make it a comment with #.",
            );
        }
        if let Some(dialect) = Dialect::guess(text) {
            let help = format!("Put \"# language: {}\" on the first line.", dialect.code);
            self.error(
                format!("this looks like {}, but the file is read as {}", dialect.name, self.dialect.name),
                help,
            );
            self.dialect = dialect;
            return self.open_group(Head::default());
        }
        let help = format!(
            "Begin the file with \"{}: \" and a title, or make this line a comment with #.",
            self.dialect.keyword(Section::Feature)
        );
        self.error("this line comes before any feature", help);
    }

    fn describe(&mut self, source: &str) {
        let blank_lines = self.blank_lines;
        let head = match self.place {
            Place::GroupProse => &mut self.group().head,
            Place::BlockProse => &mut self.block().head,
            _ => &mut self.block().examples.last_mut().expect("Examples are open").head,
        };
        if !head.description.is_empty() {
            head.description += &"\n".repeat(blank_lines + 1);
        }
        head.description += source.trim_end();
    }

    fn refuse_tags(&mut self) {
        if let Some(tag) = std::mem::take(&mut self.tags).pop() {
            self.error(
                format!("{} cannot tag this line", tag.name),
                "Tags go above a Feature, Rule, Scenario or Examples.",
            );
        }
    }

    fn is_in_prose(&self) -> bool {
        matches!(self.place, Place::GroupProse | Place::BlockProse | Place::ExamplesProse)
    }

    /// The next line that is neither blank nor a comment.
    fn next_line(&self) -> &'a str {
        let has_content = |source: &&str| !matches!(line::trimmed(source).chars().next(), None | Some('#'));
        self.lines[self.number..].iter().copied().find(has_content).unwrap_or_default()
    }

    fn group(&mut self) -> &mut Group {
        self.groups.last_mut().expect("a feature is open")
    }

    fn block(&mut self) -> &mut Block {
        let group = self.group();
        group.scenarios.last_mut().or(group.background.as_mut()).expect("a scenario or background is open")
    }

    fn last_step(&mut self) -> &mut Step {
        self.block().steps.last_mut().expect("a step is open")
    }

    fn quoted(&self, line: usize, problem: Problem) -> Problem {
        problem.at(self.file, line).quoting(line, self.lines[line - 1])
    }

    fn error(&mut self, cause: impl Into<String>, help: impl Into<String>) {
        self.findings.errors.push(self.quoted(self.number, Problem::new(cause, help)));
    }

    fn error_at_end(&mut self, open_line: usize, cause: &str, help: &str) {
        self.findings
            .errors
            .push(self.quoted(open_line, Problem::new(cause, help)).at(self.file, self.lines.len() + 1));
    }

    fn warn(&mut self, line: usize, cause: &str, help: &str) {
        self.findings.warnings.push(self.quoted(line, Problem::new(cause, help)));
    }
}
