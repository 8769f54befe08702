//! Works out the file that a request would leave. Both the preview and the save start from this.

use std::path::Path;

use super::{
    EditedFile, Editor, Request, State, finishing,
    request::Kind,
    trial::{Occasion, Trial, Verdict},
};
use crate::{
    decode,
    model::{Suite, naming::folder_of},
    problem::{Error, Findings, Problem, Result},
    spec::{
        Reading,
        editing::{Reader, Rewritten, Target, Typed},
    },
    text::{folded, slug},
};

const LONGEST_FILE_STEM: usize = 60;

pub struct Proposal {
    pub new: Rewritten,
    pub is_new_file: bool,
    /// The title of what is added, changed or removed.
    pub title: String,
    /// A removal has none.
    pub trial: Option<Trial>,
    pub adds_pending_tag: bool,
    /// All the specs as they would be, unless some other file cannot be read.
    pub suite: Option<Suite>,
}

impl Editor {
    /// Fails if the change cannot be made, or if `build` would refuse the specs after it.
    pub(super) fn propose(
        &self,
        state: &State,
        edited: &EditedFile,
        request: &Request,
    ) -> Result<Proposal> {
        let is_known = |text: &str| edited.vocabulary().is_known(text);
        let reader = self.reader(&is_known);
        let mut proposal = match request.kind {
            Kind::Remove => removal(edited, request, reader)?,
            _ => self.rewriting(state, edited, request, reader)?,
        };

        let file = &proposal.new.file;
        proposal.suite = self.sound_specs(&file.feature.path, file.bytes(), edited.vocabulary())?;
        Ok(proposal)
    }

    fn rewriting(
        &self,
        state: &State,
        edited: &EditedFile,
        request: &Request,
        reader: Reader,
    ) -> Result<Proposal> {
        let target = request.target_in(&edited.file.feature)?;
        let mut text = decode::with_line_feeds((&request.text).into()).into_owned();
        let trial = self.play(edited, &text, target, Occasion::Saving)?;
        let as_typed = match &trial.typed {
            Some(typed) if trial.verdict != Verdict::Unsound => typed,
            _ => return Err(unsound(&trial).into()),
        };

        let mut adds_pending_tag = false;
        if let Some(block) = &as_typed.scenario {
            adds_pending_tag = trial.would_fail_the_run && !state.fails_already(edited, request);
            text = finishing::finished(&text, block, adds_pending_tag);
        }
        let typed = parsed(edited, &text, target)?;
        let title = title_of(&typed);

        let is_new_file = matches!(target, Target::NewFeature);
        let new = if is_new_file {
            let name = free_file_name(edited, &title);
            edited.file.beside(&name, &typed, reader)?
        } else {
            edited.file.with(&typed, target, reader)?
        };
        Ok(Proposal {
            new,
            is_new_file,
            title,
            trial: Some(trial),
            adds_pending_tag,
            suite: None,
        })
    }
}

fn removal(edited: &EditedFile, request: &Request, reader: Reader) -> Result<Proposal> {
    let scenario = request.required_scenario_in(&edited.file.feature)?;
    let title = if request.whole {
        &scenario.name
    } else {
        &scenario.title
    };
    Ok(Proposal {
        new: edited.file.without(scenario, request.whole, reader)?,
        is_new_file: false,
        title: title.clone(),
        trial: None,
        adds_pending_tag: false,
        suite: None,
    })
}

fn parsed(edited: &EditedFile, text: &str, target: Target) -> Result<Typed> {
    let mut findings = Findings::default();
    let reading = Reading::Strict(&|text| edited.vocabulary().is_known(text));
    let typed = edited.file.parse(text, target, reading, &mut findings);
    typed.ok_or(Error(findings.errors))
}

fn unsound(trial: &Trial) -> Problem {
    let help = match trial.remarks.iter().rfind(|remark| remark.fails) {
        Some(remark) => &remark.text,
        None => "Give the scenario a step.",
    };
    Problem::new("this cannot be saved yet", help)
}

fn title_of(typed: &Typed) -> String {
    match (&typed.introduction, &typed.scenario) {
        (Some(group), _) => group.head.name.clone(),
        (None, Some(block)) => block.head.name.clone(),
        (None, None) => String::new(),
    }
}

/// A name from the title that no file beside the open one has, even where case is ignored.
fn free_file_name(edited: &EditedFile, title: &str) -> String {
    let slug: String = slug(title).chars().take(LONGEST_FILE_STEM).collect();
    let stem = match slug.trim_matches('-') {
        "" => "new",
        stem => stem,
    };

    let mut name = format!("{stem}.feature");
    let mut number = 1;
    while is_taken(edited, &name) {
        number += 1;
        name = format!("{stem}-{number}.feature");
    }
    name
}

fn is_taken(edited: &EditedFile, name: &str) -> bool {
    let neighbour = &edited.file.feature;
    let location = Path::new(&neighbour.file).with_file_name(name);
    let path = folded(&format!("{}{name}", folder_of(&neighbour.path)));
    let mut features = edited.suite.features.iter();
    location.symlink_metadata().is_ok() || features.any(|it| folded(&it.path) == path)
}

impl Proposal {
    pub fn types_a_scenario(&self) -> bool {
        let typed = self.trial.as_ref().and_then(|trial| trial.typed.as_ref());
        typed.is_some_and(|typed| typed.scenario.is_some())
    }
}

impl State {
    /// Whether the request edits a scenario that failed in the last run. That may be a regression,
    /// which a correction of its words must not switch off.
    pub(super) fn fails_already(&self, edited: &EditedFile, request: &Request) -> bool {
        let feature = &edited.file.feature;
        let Some(opened) = request.scenario_in(feature) else {
            return false;
        };
        let mut rows = feature
            .scenarios
            .iter()
            .filter(|row| row.heading_line == opened.heading_line);
        request.kind == Kind::Edit
            && rows.any(|row| {
                self.failing
                    .contains(&(feature.path.clone(), row.title.clone()))
            })
    }
}
