//! Reads a scenario back from its page, into the model that it was written from.

use std::sync::Arc;

use super::{
    MESSAGE, STEP_STATUS, Section,
    escape::{self, unescaped},
    exploration,
    figure::{self, FRAME, Reader, code, table},
};
use crate::model::{
    Argument, DocString, Hook, HookKind, Outcome, Scenario, Status, Step, StepKind, StepResult, Tag,
};

/// What a page holds of a scenario. It has no line numbers, and no hook that shows nothing.
#[derive(Default)]
pub struct Recorded {
    pub scenario: Scenario,
    pub outcome: Outcome,
}

impl<'a> Section<'a> {
    pub fn read(&self, reader: &mut Reader) -> Recorded {
        let title = unescaped(self.title);
        let tags = self
            .tag_names()
            .map(|name| Tag {
                name: name.into(),
                line: 0,
            })
            .collect();
        let prose: Vec<&str> = self
            .prose()
            .map(|line| line.strip_prefix("> ").unwrap_or(&line[1..]))
            .collect();
        let scenario = Scenario {
            name: title.clone(),
            title,
            tags,
            prose: prose.join("\n"),
            ..Scenario::default()
        };
        let mut recorded = Recorded {
            scenario,
            outcome: Outcome::default(),
        };
        // A pending scenario's steps are not marked one by one.
        let unmarked = if self.status.is_some_and(Status::is_unplayed) {
            Status::Skipped
        } else {
            Status::Passed
        };
        let mut group = String::new();
        for block in blocks(self.body) {
            if let Some(item) = block.strip_prefix("- ") {
                recorded.add_item(item, unmarked);
                group.clear();
            } else if block.starts_with(FRAME) {
                if let Some(result) = recorded.last_result() {
                    result.frames.push(reader.frame(block).group(&group));
                }
            } else if block.starts_with(['#', '-']) {
                group = unescaped(
                    block
                        .lines()
                        .next()
                        .unwrap_or_default()
                        .trim_start_matches(['#', '-'])
                        .trim(),
                );
            }
        }
        exploration::recognise(&recorded.scenario, &mut recorded.outcome);
        recorded
    }

    /// Whether reading it may give an exploration. This is far quicker than reading it.
    pub fn may_hold_exploration(&self) -> bool {
        exploration::may_be_in(self.body)
    }

    /// The author's lines, each still behind its `>`.
    pub fn prose(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.body
            .trim_start_matches('\n')
            .lines()
            .take_while(|line| line.starts_with('>'))
    }

    /// The text of each step and its argument, as a key that is cheap to make. Keywords are only wording.
    pub fn steps_key(&self) -> Vec<&'a str> {
        let items = blocks(self.body)
            .filter_map(|block| block.strip_prefix("- "))
            .map(split_item);
        let steps =
            items.filter_map(|item| Some([escape::split_bold(item.line)?.1, item.argument]));
        steps.flatten().collect()
    }
}

/// Splits a body before each line that starts something: code is indented, and a figure's lines go with their frame.
pub(super) fn blocks(body: &str) -> impl Iterator<Item = &str> {
    let continues = |line: &str| {
        line.starts_with(['|', '\n', ' '])
            || line.starts_with(figure::PATH)
            || figure::file::STARTS
                .iter()
                .any(|start| line.starts_with(start))
    };
    let mut rest = body.trim_start_matches('\n');
    std::iter::from_fn(move || {
        let mut line_starts =
            memchr::memchr_iter(b'\n', rest.as_bytes()).map(|newline| newline + 1);
        let (block, after) = rest.split_at(
            line_starts
                .find(|&start| !continues(&rest[start..]))
                .unwrap_or(rest.len()),
        );
        rest = after;
        (!block.is_empty()).then(|| block.trim_end())
    })
}

/// The parts of a list item, still escaped. Those that it lacks are empty.
struct ItemText<'a> {
    line: &'a str,
    status: &'a str,
    argument: &'a str,
    message: &'a str,
}

fn split_item(item: &str) -> ItemText<'_> {
    let (line, rest) = item.split_once('\n').unwrap_or((item, ""));
    let (line, status) = line.rsplit_once(STEP_STATUS).unwrap_or((line, ""));
    let (before_last, last) = rest.rsplit_once('\n').unwrap_or(("", rest));
    let (argument, message) = last
        .strip_prefix(MESSAGE)
        .map_or((rest, ""), |message| (before_last, message));
    ItemText {
        line,
        status: status.trim_end_matches('*'),
        argument: argument.trim_matches('\n'),
        message,
    }
}

impl Recorded {
    fn add_item(&mut self, item: &str, unmarked: Status) {
        let item = split_item(item);
        let status = Status::ALL
            .into_iter()
            .find(|status| status.word() == item.status)
            .unwrap_or(unmarked);
        let result = StepResult::ended(status, unescaped(item.message));
        if let Some((keyword, text)) = escape::split_bold(item.line) {
            self.scenario.steps.push(Step {
                keyword: (unescaped(keyword) + " ").into(),
                kind: StepKind::Any,
                text: unescaped(text),
                argument: (!item.argument.is_empty()).then(|| Arc::new(argument(item.argument))),
                line: 0,
                from_background: false,
                instruction: None,
            });
            self.outcome.steps.push(result);
        } else {
            let title = item
                .line
                .strip_prefix('*')
                .and_then(|title| title.strip_suffix('*'))
                .unwrap_or(item.line);
            let (word, name) = title.split_once(" hook").unwrap_or(("", title));
            let kind = HookKind::ALL
                .into_iter()
                .find(|kind| kind.word() == word)
                .unwrap_or(HookKind::Run);
            let name = unescaped(name.strip_prefix(": ").unwrap_or(name));
            self.outcome.hooks.push(Hook {
                kind,
                name,
                position: self.outcome.steps.len(),
                result,
            });
        }
    }

    fn last_result(&mut self) -> Option<&mut StepResult> {
        match self.outcome.hooks.last_mut() {
            Some(hook) if hook.position == self.outcome.steps.len() => Some(&mut hook.result),
            _ => self.outcome.steps.last_mut(),
        }
    }
}

fn argument(text: &str) -> Argument {
    let (rows, block) = if text.starts_with(code::START) {
        ("", text)
    } else {
        text.split_once("\n\n").unwrap_or((text, ""))
    };
    let doc_string = code::read(block).map(|(media_type, content)| DocString {
        media_type: media_type.into(),
        content,
    });
    Argument {
        table: table::read(rows),
        doc_string,
        doc_string_first: false,
    }
}
