//! Saves a change into its feature file, and takes it back. It approves nothing.

use std::{collections::BTreeMap, path::Path};

use serde::Serialize;

use super::{
    EditedFile, Editor, Request, State,
    disk::{SpecOnDisk, Written},
    proposal::Proposal,
    request::Kind,
};
use crate::{
    model::{
        Feature,
        naming::{Names, folder_of},
    },
    problem::{Problem, Result},
    report::html,
    spec::editing::OpenFile,
};

/// Each holds its file twice, so older ones are forgotten.
const MOST_CHANGES_KEPT: usize = 50;
const HOME: &str = "index.html";

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer<T> {
    Done(T),
    /// Nothing was done, because the file is no longer the one that the request knew.
    Outdated {
        outdated: (),
    },
}

#[derive(Serialize)]
pub struct Saved {
    /// The address of what was saved, from the site's root.
    at: String,
    /// The title of what was added, changed or removed.
    title: String,
    /// The number by which it can be undone.
    change: usize,
}

#[derive(Serialize)]
pub struct Undone {
    at: String,
}

/// The last changes that this server has saved, by their numbers.
#[derive(Default)]
pub struct SavedChanges {
    changes: BTreeMap<usize, SavedChange>,
    count: usize,
}

struct SavedChange {
    path: String,
    file: String,
    /// It is `None` if the change made the file.
    before: Option<Vec<u8>>,
    after: Vec<u8>,
    /// The address of the place that it changed, as that was before.
    address_before: String,
}

impl<T> Answer<T> {
    pub(super) fn outdated() -> Self {
        Self::Outdated { outdated: () }
    }
}

impl SavedChanges {
    fn add(&mut self, change: SavedChange) -> usize {
        self.count += 1;
        self.changes.insert(self.count, change);
        if self.changes.len() > MOST_CHANGES_KEPT {
            self.changes.pop_first();
        }
        self.count
    }
}

impl EditedFile {
    /// A new feature leaves the open file as it is, whatever has become of that.
    pub(super) fn is_outdated_for(&self, request: &Request) -> bool {
        request.kind != Kind::Feature && self.file.version() != request.version
    }
}

impl Editor {
    pub fn save(&self, request: &Request) -> Result<Answer<Saved>> {
        let mut state = self.state.for_a_request();
        let edited = self.read_file(&state, request)?;
        if edited.is_outdated_for(request) {
            return Ok(Answer::outdated());
        }

        let mut proposal = self.propose(&state, &edited, request)?;
        self.require_consent(&state, &edited, &mut proposal, request)?;
        let old = &edited.file;
        let new = &proposal.new.file;
        let on_disk = SpecOnDisk::at(&new.feature.file, &self.config.feature_paths)?;
        let written = if proposal.is_new_file {
            on_disk.create(new.bytes(), Path::new(&old.feature.file))?
        } else {
            on_disk.replace(old.bytes(), new.bytes())?
        };
        if written == Written::FileHasChanged {
            return Ok(Answer::outdated());
        }

        let page = &edited.feature_in_suite().page;
        let change = state.saved.add(SavedChange {
            path: new.feature.path.clone(),
            file: new.feature.file.clone(),
            before: (!proposal.is_new_file).then(|| old.bytes().to_vec()),
            after: new.bytes().to_vec(),
            address_before: self.address(page, old, line_before(old, request, &proposal)),
        });
        state.edited = None;
        Ok(Answer::Done(Saved {
            at: self.address(&page_after(page, &proposal), new, proposal.new.line),
            title: proposal.title,
            change,
        }))
    }

    /// Puts back the very bytes that a change replaced, if the file is still as it left it.
    pub fn undo(&self, request: &Request) -> Result<Answer<Undone>> {
        let mut state = self.state.for_a_request();
        let Some(change) = state.saved.changes.get(&request.change) else {
            let cause = "this change has been undone already, or is too old to be undone";
            return Err(Problem::new(cause, "Edit the scenario instead.").into());
        };

        let on_disk = SpecOnDisk::at(&change.file, &self.config.feature_paths)?;
        if !on_disk.holds(&change.after)? {
            return Ok(Answer::outdated());
        }
        let written = match &change.before {
            Some(before) => {
                self.require_readable_specs(&change.path, before)?;
                on_disk.replace(&change.after, before)?
            }
            None => on_disk.delete(&change.after)?,
        };
        if written == Written::FileHasChanged {
            return Ok(Answer::outdated());
        }

        let at = change.address_before.clone();
        state.saved.changes.remove(&request.change);
        state.edited = None;
        Ok(Answer::Done(Undone { at }))
    }

    /// Nothing becomes pending, and nothing else is made to fail, unless the request allows it.
    fn require_consent(
        &self,
        state: &State,
        edited: &EditedFile,
        proposal: &mut Proposal,
        request: &Request,
    ) -> Result {
        if proposal.adds_pending_tag && !request.pending {
            let help = "Mend it, or save it as pending.";
            return Err(Problem::new("this scenario fails", help).into());
        }
        if request.previewed {
            return Ok(());
        }
        match self.consequences(state, edited, proposal)?.failing.first() {
            Some(other) => {
                let cause = format!("\"{}\" would fail after this", other.title);
                Err(Problem::new(cause, "Look at the preview first.").into())
            }
            None => Ok(()),
        }
    }

    /// The address of the heading on this line, or else of the nearest scenario.
    fn address(&self, page: &str, file: &OpenFile, line: usize) -> String {
        if file.is_left_out() {
            return HOME.into();
        }
        let feature = &file.feature;
        let scenarios = &feature.scenarios;
        let next = scenarios.partition_point(|scenario| scenario.line < line);
        let mut position = next.min(scenarios.len().saturating_sub(1));

        let mut anchor = "";
        if let Some(rule) = feature.rules.iter().find(|rule| rule.line == line) {
            anchor = &rule.anchor;
        } else if line > feature.line && !scenarios.is_empty() {
            anchor = &scenarios[position].anchor;
        } else {
            position = 0;
        }
        let part = Feature::part_of(position);
        html::address_of(page, part, anchor, self.config.single_file)
    }
}

/// The line of the old file that a change was made at.
fn line_before(old: &OpenFile, request: &Request, proposal: &Proposal) -> usize {
    match request.scenario_in(&old.feature) {
        Some(scenario) => scenario.line,
        None => proposal.new.line,
    }
}

fn page_after(open_page: &str, proposal: &Proposal) -> String {
    if !proposal.is_new_file {
        return open_page.to_owned();
    }
    let path = &proposal.new.file.feature.path;
    let name = &path[folder_of(path).len()..];
    format!("{}{}", folder_of(open_page), Names::new([name]).of(name))
}
