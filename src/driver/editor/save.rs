//! Saves the typed scenario into its feature file. It approves nothing.

use std::{
    fs::{self, Permissions},
    io::{self, Write},
    path::Path,
};

use serde::Serialize;
use tempfile::NamedTempFile;

use super::{
    Editor, PENDING, Request,
    trial::{Trial, Verdict},
};
use crate::{
    decode, locked,
    model::Feature,
    problem::{AtPath, Problem, Result},
    report::html,
    spec::{
        Reading,
        addition::OpenFile,
        ast::{Block, Role},
    },
    store::resolved,
    text::{capitalised, shortened},
};

const LONGEST_MADE_UP_TITLE: usize = 120;

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Saved {
    /// The address of the new scenario, from the site's root.
    At(String),
    /// Nothing was saved, because the file is no longer the one that was opened.
    Outdated(()),
}

enum Replacement {
    Done,
    FileHasChanged,
}

impl Editor {
    pub fn save(&self, request: &Request) -> Result<Saved> {
        let state = locked(&self.state);
        let edited = self.read_file(&state, &request.file)?;
        if edited.file.version() != request.version {
            return Ok(Saved::Outdated(()));
        }

        let place = edited.place(request)?;
        let typed = decode::with_line_feeds((&request.text).into());
        let trial = self.play(&edited, &typed, place)?;
        let text = text_to_save(&typed, &trial, request)?;

        let vocabulary = edited.trials.vocabulary();
        let reading = Reading::Strict(&|text| vocabulary.is_known(text));
        let (new_file, position) = edited.file.with_addition(&text, place, reading)?;
        if let Replacement::FileHasChanged = self.replace(&edited.file, &new_file)? {
            return Ok(Saved::Outdated(()));
        }

        Ok(Saved::At(html::address_of(
            &edited.feature_in_suite().page,
            Feature::part_of(position),
            &new_file.feature.scenarios[position].anchor,
            self.config.single_file,
        )))
    }

    /// Swaps the new file in whole, so that no reader ever sees half of it.
    fn replace(&self, old: &OpenFile, new: &OpenFile) -> Result<Replacement> {
        let name = Path::new(&old.feature.file);
        let path = resolved(name);
        if !self.is_feature_file_of_the_specs(&path) {
            let problem = Problem::new(
                "this is no .feature file under the specs, or it is a link to a file outside them",
                "Paste the scenario there by hand.",
            );
            return Err(problem.at(name.display(), 0).into());
        }

        let permissions = fs::metadata(&path).at_path(name, "read")?.permissions();
        if permissions.readonly() {
            let problem = Problem::new(
                "this file is read-only",
                "Make it writable, and save again.",
            );
            return Err(problem.at(name.display(), 0).into());
        }
        let staged = write_beside(&path, new.bytes(), permissions).at_path(name, "write")?;

        // Playing the scenario took time, in which someone else may have saved the file.
        if fs::read(&path).at_path(name, "read")? != old.bytes() {
            return Ok(Replacement::FileHasChanged);
        }
        let persisted = staged.persist(&path).map_err(|failure| failure.error);
        persisted.at_path(name, "replace")?;
        Ok(Replacement::Done)
    }

    fn is_feature_file_of_the_specs(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        let mut roots = self.config.feature_paths.iter();
        extension.eq_ignore_ascii_case("feature")
            && roots.any(|root| path.starts_with(resolved(root)))
    }
}

fn write_beside(path: &Path, bytes: &[u8], permissions: Permissions) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    let mut staged = tempfile::Builder::new()
        .prefix(".rulebook-")
        .suffix(".tmp")
        .tempfile_in(folder)?;

    staged.write_all(bytes)?;
    staged.as_file().set_permissions(permissions)?;
    staged.as_file().sync_all()?;
    Ok(staged)
}

/// Gives the typed text a title if it has none, and the tag `@pending` if it fails.
fn text_to_save(typed: &str, trial: &Trial, request: &Request) -> Result<String> {
    let block = match &trial.block {
        Some(block) if trial.verdict != Verdict::Unsound => block,
        _ => return Err(not_a_scenario(trial).into()),
    };

    let is_tagged_pending = block.head.tags.iter().any(|tag| tag.name == PENDING);
    let needs_pending_tag = trial.verdict == Verdict::Failed && !is_tagged_pending;
    if needs_pending_tag && !request.pending {
        return Err(Problem::new("this scenario fails", "Mend it, or save it as pending.").into());
    }

    let mut lines: Vec<String> = typed.lines().map(str::to_owned).collect();
    if block.head.name.is_empty() {
        let heading = index_of_line(&lines, block.head.line);
        lines[heading] = format!("{} {}", lines[heading].trim_end(), made_up_title(block));
    }
    if needs_pending_tag {
        add_pending_tag(&mut lines, block);
    }
    Ok(lines.join("\n"))
}

fn not_a_scenario(trial: &Trial) -> Problem {
    let help = match trial.remarks.iter().find(|remark| remark.fails) {
        Some(remark) => &remark.text,
        None => "Give it a step.",
    };
    Problem::new("this is not yet a scenario that can be saved", help)
}

fn index_of_line(lines: &[String], line: usize) -> usize {
    line.min(lines.len()) - 1
}

fn add_pending_tag(lines: &mut Vec<String>, block: &Block) {
    if let Some(first_tag) = block.head.tags.first() {
        let index = index_of_line(lines, first_tag.line);
        lines[index] = lines[index].replacen('@', "@pending @", 1);
        return;
    }

    let index = index_of_line(lines, block.head.line);
    let heading = &lines[index];
    let indent = &heading[..heading.len() - heading.trim_start().len()];
    lines.insert(index, format!("{indent}{PENDING}"));
}

/// A title of the last thing that is done, and the first that then holds.
fn made_up_title(block: &Block) -> String {
    let steps = &block.steps;
    let telling_steps = match steps.iter().rposition(|step| step.role == Role::Then) {
        Some(last_then) => &steps[last_then.saturating_sub(1)..=last_then],
        None => &steps[steps.len().saturating_sub(1)..],
    };

    let sentences: Vec<&str> = telling_steps
        .iter()
        .map(|step| step.text.trim_end_matches(':'))
        .collect();
    capitalised(&shortened(&sentences.join(", and "), LONGEST_MADE_UP_TITLE))
}
