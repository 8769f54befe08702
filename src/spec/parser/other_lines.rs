//! Lines with no keyword in its place: near misses, prose and strays.

use super::{Parser, Place};
use crate::spec::{
    ast::{Head, Role},
    dialect::{Dialect, Section},
    line,
    near_miss::{self, HeadingMiss},
};

impl Parser<'_> {
    /// A line with no keyword in its place: a near miss, prose, or a stray.
    pub(super) fn read_other(&mut self, source: &str, text: &str) {
        let may_be_prose = self.is_in_prose() && self.tags.is_empty();
        if let Some(miss) = near_miss::heading(self.dialect, text)
            && (!may_be_prose || self.is_meant_as_heading(&miss, source))
        {
            let article = if miss.keyword.starts_with(['A', 'E', 'I', 'O']) {
                "an"
            } else {
                "a"
            };
            if self.near_miss(
                &format!("this line is not quite {article} {} heading", miss.keyword),
                &miss.fix(),
            ) {
                self.heading(miss.section, miss.keyword, miss.name);
            } else {
                self.describe(source);
            }
            return;
        }
        if self.place != Place::Start
            && let Some(miss) = near_miss::step(self.dialect, text)
            && (!may_be_prose
                || (self.place == Place::BlockProse && miss.is_plainly_a_step())
                || (self.is_known)(miss.text))
        {
            if self.keeps_prose() {
                self.near_miss("this line is not quite a step", &miss.fix());
                return self.describe(source);
            }
            return self.misplaced_step(&miss);
        }
        if may_be_prose {
            if self.reads_like_a_step(text) {
                let help =
                    "To run it, start it with a keyword and put it among a scenario's steps.";
                self.warn(
                    self.number,
                    "this reads like a step, but is taken as prose",
                    help,
                );
            }
            return self.describe(source);
        }
        self.stray(text);
    }

    /// Whether a line of a description is a mistyped heading, given the lines around it.
    fn is_meant_as_heading(&mut self, miss: &HeadingMiss, source: &str) -> bool {
        let is_scenario_word = miss.section == Section::Outline
            || miss.keyword == self.dialect.keyword(Section::Scenario);
        let open_scenario = self.group().scenarios.last().map(|block| block.head.line);
        // The steps that follow a scenario's own prose are no sign of a new heading.
        if let Some(heading) =
            open_scenario.filter(|line| self.place == Place::BlockProse && *line > 0)
        {
            let is_indented = self.lines[heading - 1]
                .chars()
                .take(line::indentation(source))
                .any(|c| !c.is_whitespace());
            let runs_on = !miss.has_colon && self.blank_lines == 0;
            if (is_scenario_word && is_indented && !miss.has_colon)
                || (!is_scenario_word && (is_indented || runs_on))
            {
                return false;
            }
        }
        miss.is_not_prose(self.dialect, source, self.next_line(), self.is_known)
            || (is_scenario_word
                && self.place == Place::GroupProse
                && self
                    .step_after_prose()
                    .is_some_and(|sentence| (self.is_known)(&sentence)))
    }

    /// Whether a line of prose is doubtful enough for a warning.
    fn reads_like_a_step(&self, text: &str) -> bool {
        let miss = || near_miss::step(self.dialect, text);
        let step_follows = || {
            self.dialect
                .step(&line::evenly_spaced(line::trimmed(self.next_line())))
                .is_some()
        };
        match self.place {
            Place::BlockProse => {
                (self.is_known)(text)
                    || (miss().is_some_and(|miss| miss.role == Role::Given) && step_follows())
            }
            Place::ExamplesProse => {
                miss().is_some_and(|miss| miss.role == Role::Then && miss.is_plainly_a_step())
            }
            _ => false,
        }
    }

    fn misplaced_step(&mut self, miss: &near_miss::StepMiss) {
        match self.place {
            Place::BlockProse | Place::Steps => {
                self.error("this line is not quite a step", miss.fix())
            }
            Place::ExamplesProse | Place::ExamplesTable => {
                self.error(
                    "this step comes after the Examples",
                    "Move it above them, or start a new scenario.",
                );
            }
            Place::Start | Place::GroupProse => {
                let scenario = self.dialect.keyword(Section::Scenario);
                let help = format!(
                    "Put \"{scenario}: \" and a title above it. If it is prose, reword it."
                );
                self.error(
                    "this step is outside any scenario, so it would never run",
                    help,
                );
                self.open_scenario(Head::default(), false);
            }
        }
        self.tags.clear();
        self.step(miss.role, miss.keyword, miss.text);
    }

    fn stray(&mut self, text: &str) {
        if ["<<<<<<<", "=======", ">>>>>>>"]
            .iter()
            .any(|marker| text.starts_with(marker))
        {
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
                format!(
                    "this looks like {}, but the file is read as {}",
                    dialect.name, self.dialect.name
                ),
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
            _ => {
                &mut self
                    .block()
                    .examples
                    .last_mut()
                    .expect("Examples are open")
                    .head
            }
        };
        if !head.description.is_empty() {
            head.description += &"\n".repeat(blank_lines + 1);
        }
        head.description += source.trim_end();
    }
}
