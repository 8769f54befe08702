//! Makes the file that a change would leave.
//!
//! Each change is made twice, to the lines and to the syntax tree. Whatever is odd about a file, the
//! new lines are used only if they read as the new tree.

use std::ops::Range;

use super::{
    BlockId, OpenFile, Reader, Target, Typed,
    layout::Layout,
    levels::{self, LevelledLine},
    lines::{self, Line, SavedText},
    meaning::Meaning,
    style::Style,
};
use crate::{
    model::Scenario,
    problem::{Problem, Result},
    spec::ast::{Block, Document},
};

/// A file as a change would leave it.
pub struct Rewritten {
    pub file: OpenFile,
    /// The line of the heading that was typed, or the line at which something was removed.
    pub line: usize,
}

/// A change that is being made.
struct Rewriting<'a> {
    text: &'a SavedText,
    layout: Layout<'a>,
    /// Each puts its lines in the place of some of the file's. No two overlap.
    splices: Vec<(Range<usize>, Vec<Line>)>,
    expected: Document,
}

/// The heading that was typed, as the new document has it.
enum Heading {
    OfGroup(usize),
    OfBlock(BlockId),
}

impl OpenFile {
    /// What the file now has in the place of `target`, with the editor's own indentation.
    pub fn text_of(&self, target: Target) -> String {
        let text = SavedText::of_file(&self.bytes);
        let layout = Layout::of(&text, &self.document);
        let passage = match target {
            Target::Scenario { line, .. } => layout.of_block(self.block_on(line)),
            Target::Introduction { rule } => layout.of_introduction(self.group_of(rule)),
            _ => return String::new(),
        };
        let indented = Style::default().indented(&layout.lines[passage], &[], "");
        lines::joined(&indented, "\n")
    }

    /// The Feature's Background with the editor's own indentation, or an empty text.
    pub fn text_of_background(&self) -> String {
        let Some(background) = &self.document.groups[0].background else {
            return String::new();
        };
        let text = SavedText::of_file(&self.bytes);
        let layout = Layout::of(&text, &self.document);
        let end = layout.of_introduction(0).end;
        let passage = text.index_of(background.head.line).min(end)..end;
        let indented = Style::default().indented(&layout.lines[passage], &[], "  ");
        lines::joined(&indented, "\n")
    }

    /// The only scenario that has the steps and the Examples of `model`, whatever its title is.
    pub fn scenario_like(&self, model: &Block) -> Option<&Scenario> {
        let wanted = Meaning::of_body(model);
        let mut alike = self.blocks().filter(|it| Meaning::of_body(it) == wanted);
        let line = alike.next()?.head.line;
        if alike.next().is_some() {
            return None;
        }
        let mut scenarios = self.feature.scenarios.iter();
        scenarios.find(|scenario| scenario.heading_line == line)
    }

    /// The file with the typed text in it.
    pub fn with(&self, typed: &Typed, target: Target, reader: Reader) -> Result<Rewritten> {
        let text = SavedText::of_file(&self.bytes);
        let mut rewriting = Rewriting::of(&text, &self.document);
        let heading = match target {
            Target::NewScenario { rule, after } => {
                let place = match after {
                    Some(line) => just_after(self.block_on(line)),
                    None => rewriting.end_of(self.group_of(rule)),
                };
                rewriting.add_scenario(place, typed)
            }
            Target::Scenario { line, rule } => {
                rewriting.replace_scenario(self.block_on(line), self.group_of(rule), typed)
            }
            Target::Introduction { rule } => {
                rewriting.replace_introduction(self.group_of(rule), typed)
            }
            Target::NewRule => rewriting.add_rule(typed),
            Target::NewFeature => unreachable!("a new feature has a file of its own"),
        };

        let file = self.rewritten(rewriting, reader)?;
        let line = match heading {
            Heading::OfGroup(group) => file.document.groups[group].head.line,
            Heading::OfBlock(id) => file.block(id).head.line,
        };
        Ok(Rewritten { file, line })
    }

    /// The file without this scenario. Of an Outline only its row goes, unless `whole` is set.
    pub fn without(&self, scenario: &Scenario, whole: bool, reader: Reader) -> Result<Rewritten> {
        let text = SavedText::of_file(&self.bytes);
        let mut rewriting = Rewriting::of(&text, &self.document);
        let id = self.block_on(scenario.heading_line);
        if whole || self.rows_beside(scenario) <= 1 {
            rewriting.remove_scenario(id);
        } else {
            rewriting.remove_row(id, scenario.line);
        }

        let first_removed = rewriting.splices[0].0.start;
        Ok(Rewritten {
            file: self.rewritten(rewriting, reader)?,
            line: first_removed + 1,
        })
    }

    /// A new file in UTF-8, with the indentation and the line ends of this one.
    pub fn beside(&self, name: &str, typed: &Typed, reader: Reader) -> Result<Rewritten> {
        let text = SavedText::of_file(&self.bytes);
        let layout = Layout::of(&text, &self.document);
        let style = Style::near(&(0..0), &layout.lines);
        let indented = style.indented(&lines_of(typed), &[], "");
        let bytes = lines::joined(&indented, text.line_end()).into_bytes();

        let path = with_name(&self.feature.path, name);
        let file = Self::read(&path, &with_name(&self.feature.file, name), bytes, reader)?;
        let file = file.if_it_says(&typed.document)?;
        let line = file.document.groups[0].head.line;
        Ok(Rewritten { file, line })
    }

    fn rewritten(&self, mut rewriting: Rewriting, reader: Reader) -> Result<Self> {
        let file = &self.feature.file;
        let mut lines = rewriting.text.lines.clone();
        rewriting
            .splices
            .sort_by_key(|(old, _)| (old.start, old.end));
        for (old, new) in rewriting.splices.into_iter().rev() {
            lines.splice(old, new);
        }

        let bytes = rewriting.text.bytes_with(&lines);
        let bytes = bytes.map_err(|problem| problem.at(file, 0))?;
        Self::read(&self.feature.path, file, bytes, reader)?.if_it_says(&rewriting.expected)
    }

    fn if_it_says(self, expected: &Document) -> Result<Self> {
        if Meaning::of(&self.document) == Meaning::of(expected) {
            return Ok(self);
        }
        let cause = "this change cannot be fitted into the file";
        let problem = Problem::new(cause, "Make it there by hand.");
        Err(problem.at(&self.feature.file, 0).into())
    }
}

impl<'a> Rewriting<'a> {
    fn of(text: &'a SavedText, document: &'a Document) -> Self {
        Self {
            text,
            layout: Layout::of(text, document),
            splices: Vec::new(),
            expected: document.clone(),
        }
    }

    /// The place after the last scenario of a Feature or a Rule.
    fn end_of(&self, group: usize) -> BlockId {
        BlockId {
            group,
            block: self.expected.groups[group].scenarios.len(),
        }
    }

    fn add_scenario(&mut self, place: BlockId, typed: &Typed) -> Heading {
        let point = self.layout.insertion_point(place);
        let style = Style::near(&(point..point), &self.layout.lines);
        let margin = self.layout.margin_in(place.group, &style);
        self.insert(point, style.indented(&lines_of(typed), &[], &margin));

        let scenarios = &mut self.expected.groups[place.group].scenarios;
        scenarios.insert(place.block, typed.scenario.clone().unwrap_or_default());
        Heading::OfBlock(place)
    }

    fn add_rule(&mut self, typed: &Typed) -> Heading {
        let last_group = self.expected.groups.len() - 1;
        let point = self.layout.insertion_point(self.end_of(last_group));
        let style = Style::near(&(point..point), &self.layout.lines);
        let margin = self.layout.margin_of_a_rule(&style);
        self.insert(point, style.indented(&lines_of(typed), &[], &margin));

        self.expected.groups.push(typed.group());
        Heading::OfGroup(last_group + 1)
    }

    /// The new lines get a blank line on each side that touches another.
    fn insert(&mut self, point: usize, mut lines: Vec<Line>) {
        lines.insert(0, Line::default());
        if !self.layout.is_blank(point) {
            lines.push(Line::default());
        }
        self.splices.push((point..point, lines));
    }

    fn replace_scenario(&mut self, id: BlockId, group: usize, typed: &Typed) -> Heading {
        if group != id.group {
            self.remove_scenario(id);
            return self.add_scenario(self.end_of(group), typed);
        }
        self.replace(self.layout.of_block(id), typed);
        self.expected.groups[group].scenarios[id.block] =
            typed.scenario.clone().unwrap_or_default();
        Heading::OfBlock(id)
    }

    fn replace_introduction(&mut self, group: usize, typed: &Typed) -> Heading {
        self.replace(self.layout.of_introduction(group), typed);
        let introduction = typed.group();
        self.expected.groups[group].head = introduction.head;
        self.expected.groups[group].background = introduction.background;
        Heading::OfGroup(group)
    }

    fn replace(&mut self, passage: Range<usize>, typed: &Typed) {
        let old = &self.layout.lines[passage.clone()];
        let margin = old.first().map_or("", |first| first.margin);
        let style = Style::near(&passage, &self.layout.lines);
        let lines = style.indented(&lines_of(typed), old, margin);
        self.splices.push((passage, lines));
    }

    /// The blank lines above it go with it, unless they are all that would part its neighbours.
    fn remove_scenario(&mut self, id: BlockId) {
        let mut passage = self.layout.of_block(id);
        if self.layout.is_blank(passage.end) {
            while passage.start > 0 && self.layout.is_blank(passage.start - 1) {
                passage.start -= 1;
            }
        }
        self.splices.push((passage, Vec::new()));
        self.expected.groups[id.group].scenarios.remove(id.block);
    }

    fn remove_row(&mut self, id: BlockId, line: usize) {
        let position = self.text.index_of(line);
        self.splices.push((position..position + 1, Vec::new()));
        for examples in &mut self.expected.groups[id.group].scenarios[id.block].examples {
            examples.rows.retain(|row| row.line != line);
        }
    }
}

fn just_after(id: BlockId) -> BlockId {
    BlockId {
        block: id.block + 1,
        ..id
    }
}

fn lines_of(typed: &Typed) -> Vec<LevelledLine<'_>> {
    levels::levelled(&typed.text, &typed.document)
}

/// The path of another file in the same folder.
fn with_name(path: &str, name: &str) -> String {
    let folder_end = path.rfind(['/', '\\']).map_or(0, |slash| slash + 1);
    format!("{}{name}", &path[..folder_end])
}
