//! Reads the lines that have no keyword in its place: near misses, prose and strays.

use super::{Parser, State, normalised};
use crate::spec::{
    ast::{Head, Role},
    dialect::{Dialect, Section},
    line,
    near_miss::{self, HeadingMiss, StepMiss},
};

const CONFLICT_MARKERS: [&str; 3] = ["<<<<<<<", "=======", ">>>>>>>"];
const NOT_QUITE_A_STEP: &str = "this line is not quite a step";

impl Parser<'_> {
    /// `source` is the whole line, and `text` is that line trimmed and with single spaces.
    pub(super) fn read_other_line(&mut self, source: &str, text: &str) {
        if let Some(miss) = near_miss::heading(self.dialect, text)
            && self.is_meant_as_heading(&miss, source)
        {
            self.read_mistyped_heading(&miss, source);
        } else if let Some(miss) = near_miss::step(self.dialect, text)
            && self.is_meant_as_step(&miss)
        {
            self.read_mistyped_step(&miss, source);
        } else if self.may_be_prose() {
            self.read_prose(source, text);
        } else {
            self.report_stray(text);
        }
    }

    /// Whether a line that is nearly a heading was meant as one, given the lines around it.
    fn is_meant_as_heading(&self, miss: &HeadingMiss, source: &str) -> bool {
        if !self.may_be_prose() {
            return true;
        }
        if self.continues_scenario_prose(miss, source) {
            return false;
        }
        if self.looks_like_a_heading(miss, source) {
            return true;
        }
        // No step belongs in the description of a Feature or a Rule, however far down.
        self.state == State::GroupProse
            && self.has_scenario_keyword(miss)
            && self
                .step_after_prose()
                .is_some_and(|sentence| self.reading.knows(&sentence))
    }

    /// Whether its keyword is "Scenario" or "Scenario Outline", which prose seldom starts with.
    fn has_scenario_keyword(&self, miss: &HeadingMiss) -> bool {
        miss.meant.section == Section::Outline
            || miss.meant.keyword == self.dialect.keyword(Section::Scenario)
    }

    /// Whether the line belongs to the description of the scenario above it. The steps that follow
    /// are then that scenario's, and no sign of a new heading.
    fn continues_scenario_prose(&self, miss: &HeadingMiss, source: &str) -> bool {
        let Some(scenario) = self.last_scenario() else {
            return false;
        };
        // A scenario that was opened to read on after an error has no line.
        if self.state != State::BlockProse || scenario.head.line == 0 {
            return false;
        }

        let heading = self.lines[scenario.head.line - 1];
        let is_indented = is_indented_further(source, heading);
        if self.has_scenario_keyword(miss) {
            is_indented && !miss.has_colon
        } else {
            let runs_on = !miss.has_colon && self.blank_lines == 0;
            is_indented || runs_on
        }
    }

    /// Whether its spelling and the next line make this a heading, though it is in a description.
    fn looks_like_a_heading(&self, miss: &HeadingMiss, source: &str) -> bool {
        match miss.meant.section {
            Section::Scenario | Section::Outline if self.has_scenario_keyword(miss) => {
                miss.is_spelt_right || self.is_above_steps(source)
            }
            // "Example" and "Background" are everyday words, so they take more evidence.
            Section::Scenario | Section::Outline | Section::Background => {
                self.is_above_steps(source) && (miss.is_spelt_right || self.is_above_known_step())
            }
            Section::Rule => {
                miss.is_spelt_right && self.is_tag_or_heading(&normalised(self.next_line()))
            }
            Section::Feature | Section::Examples => false,
        }
    }

    /// Whether the next line is a step, and not just prose that starts with a keyword.
    fn is_above_steps(&self, source: &str) -> bool {
        let next = self.next_line();
        let next_text = normalised(next);
        let Some(step) = self.dialect.step(&next_text) else {
            return false;
        };
        // An indented `*` may be an item of a list.
        let is_indented =
            step.role != Role::Any && line::indentation(next) > line::indentation(source);
        step.role == Role::Given || is_indented || self.reading.knows(step.text)
    }

    fn is_above_known_step(&self) -> bool {
        let next = normalised(self.next_line());
        self.dialect
            .step(&next)
            .is_some_and(|step| self.reading.knows(step.text))
    }

    fn read_mistyped_heading(&mut self, miss: &HeadingMiss, source: &str) {
        if self.keeps_prose() {
            self.warn_of_prose(&miss.cause(), &miss.advice());
            self.add_to_description(source);
        } else {
            self.error(miss.cause(), miss.advice());
            self.try_heading(miss.meant);
        }
    }

    fn is_meant_as_step(&self, miss: &StepMiss) -> bool {
        match self.state {
            State::BeforeFeature => false,
            _ if !self.may_be_prose() => true,
            State::BlockProse if miss.is_plainly_a_step() => true,
            _ => self.reading.knows(miss.meant.text),
        }
    }

    fn read_mistyped_step(&mut self, miss: &StepMiss, source: &str) {
        if self.keeps_prose() {
            self.warn_of_prose(NOT_QUITE_A_STEP, &miss.advice());
            self.add_to_description(source);
            return;
        }

        match self.state {
            State::BlockProse | State::Steps => self.error(NOT_QUITE_A_STEP, miss.advice()),
            State::ExamplesProse | State::ExamplesTable => {
                self.error(
                    "this step comes after the Examples",
                    "Move it above them, or start a new scenario.",
                );
            }
            State::BeforeFeature | State::GroupProse => {
                let scenario = self.dialect.keyword(Section::Scenario);
                self.error(
                    "this step is outside any scenario, so it would never run",
                    format!(
                        "Put \"{scenario}: \" and a title above it. If it is prose, reword it."
                    ),
                );
                self.open_scenario(Head::default());
            }
        }
        self.waiting_tags.clear();
        self.add_step(miss.meant);
    }

    fn read_prose(&mut self, source: &str, text: &str) {
        if self.reads_like_a_step(text) {
            self.warn(
                "this reads like a step, but is taken as prose",
                "To run it, start it with a keyword and put it among a scenario's steps.",
            );
        }
        self.add_to_description(source);
    }

    /// Whether a line of prose is doubtful enough for a warning.
    fn reads_like_a_step(&self, text: &str) -> bool {
        if self.state == State::BlockProse && self.reading.knows(text) {
            return true;
        }
        let Some(miss) = near_miss::step(self.dialect, text) else {
            return false;
        };
        match (self.state, miss.meant.role) {
            (State::BlockProse, Role::Given) => {
                self.dialect.step(&normalised(self.next_line())).is_some()
            }
            (State::ExamplesProse, Role::Then) => miss.is_plainly_a_step(),
            _ => false,
        }
    }

    fn add_to_description(&mut self, source: &str) {
        let line_ends = "\n".repeat(self.blank_lines + 1);
        let head = match self.state {
            State::GroupProse => &mut self.current_group().head,
            State::BlockProse => &mut self.current_block().head,
            _ => &mut self.current_examples().head,
        };
        if !head.description.is_empty() {
            head.description += &line_ends;
        }
        head.description += source.trim_end();
    }

    /// Reports a line that is like no keyword, and stands where prose cannot.
    fn report_stray(&mut self, text: &str) {
        if CONFLICT_MARKERS
            .iter()
            .any(|marker| text.starts_with(marker))
        {
            self.error("this is a merge-conflict marker", "Resolve the conflict.");
            return;
        }
        if self.state == State::BeforeFeature {
            self.report_line_before_feature(text);
            return;
        }

        let cause = if self.waiting_tags.is_empty() {
            "this line is neither a step nor a heading"
        } else {
            "this line follows a tag, but is no heading"
        };
        let help = "Start it with a keyword, move it above the first step as prose, \
            or make it a comment with #.";
        self.error(cause, help);
        self.waiting_tags.clear();
    }

    fn report_line_before_feature(&mut self, text: &str) {
        let Some(other) = Dialect::guess(text) else {
            let feature = self.dialect.keyword(Section::Feature);
            let help = format!(
                "Begin the file with \"{feature}: \" and a title, or make this line a comment with #."
            );
            self.error("this line comes before any feature", help);
            return;
        };

        let cause = format!(
            "this looks like {}, but the file is read as {}",
            other.name, self.dialect.name
        );
        let help = format!("Put \"# language: {}\" on the first line.", other.code);
        self.error(cause, help);
        // Reading on in that language spares the user an error on every line.
        self.dialect = other;
        self.open_group(Head::default());
    }
}

fn is_indented_further(source: &str, other: &str) -> bool {
    let mut other_margin = other.chars().take(line::indentation(source));
    other_margin.any(|character| !character.is_whitespace())
}
