//! Saves the typed scenario into its feature file. It approves nothing.

use std::{fs, io::Write, path::Path};

use serde::Serialize;

use super::{Editor, Request, trial::Verdict};
use crate::{
    locked,
    model::Feature,
    problem::{AtPath, Problem, Result},
    report::html,
    spec::{
        Reading,
        addition::OpenFile,
        ast::{Block, Role},
    },
    store::resolved,
    text::shortened,
};

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Saved {
    /// The address of the new scenario, from the site's root.
    At(String),
    /// Nothing was saved, because the file is no longer the one that was opened.
    Outdated(()),
}

impl Editor {
    pub fn save(&self, request: &Request) -> Result<Saved> {
        let state = &mut *locked(&self.state);
        let edited = self.edited_file(state, &request.file)?;
        if edited.file.version() != request.version {
            return Ok(Saved::Outdated(()));
        }
        let (place, typed) = (
            edited.place(request)?,
            crate::decode::with_line_feeds((&request.text).into()),
        );
        let (tried, _) = self.play(&edited, &typed, place)?;
        let vocabulary = edited.trials.vocabulary();
        let reading = Reading::Strict(&|text| vocabulary.is_known(text));
        let block = edited.file.parse(&typed, reading, &mut Default::default());
        let Some(block) = block.filter(|_| tried.verdict != Verdict::Unsound) else {
            let first = tried.remarks.iter().find(|remark| remark.fails);
            let help = first.map_or("Give it a step.", |remark| &remark.text);
            return Err(Problem::new("this is not yet a scenario that can be saved", help).into());
        };
        let is_tagged = block.head.tags.iter().any(|tag| tag.name == "@pending");
        if tried.verdict == Verdict::Failed && !request.pending && !is_tagged {
            return Err(
                Problem::new("this scenario fails", "Mend it, or save it as pending.").into(),
            );
        }
        let text = completed(
            &typed,
            &block,
            tried.verdict == Verdict::Failed && !is_tagged,
        );
        let (added, position) = edited.file.with_addition(&text, place, reading)?;
        if !self.replace(&edited.file, &added)? {
            return Ok(Saved::Outdated(()));
        }
        let (page, anchor) = (
            &edited.suite.features[edited.position].page,
            &added.feature.scenarios[position].anchor,
        );
        Ok(Saved::At(html::address_of(
            page,
            Feature::part_of(position),
            anchor,
            self.config.single_file,
        )))
    }

    /// Swaps the new file in whole. Returns `false` if the old one has changed after all.
    fn replace(&self, old: &OpenFile, new: &OpenFile) -> Result<bool> {
        let name = Path::new(&old.feature.file);
        let path = resolved(name);
        let is_feature = path
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("feature"));
        if !is_feature
            || !self
                .config
                .feature_paths
                .iter()
                .any(|root| path.starts_with(resolved(root)))
        {
            let cause =
                "this is no .feature file under the specs, or it is a link to a file outside them";
            return Err(Problem::new(cause, "Paste the scenario there by hand.")
                .at(name.display(), 0)
                .into());
        }
        let permissions = fs::metadata(&path).at_path(name, "read")?.permissions();
        if permissions.readonly() {
            return Err(Problem::new(
                "this file is read-only",
                "Make it writable, and save again.",
            )
            .at(name.display(), 0)
            .into());
        }
        let write_aside = || {
            let folder = path.parent().unwrap_or(&path);
            let mut staged = tempfile::Builder::new()
                .prefix(".rulebook-")
                .suffix(".tmp")
                .tempfile_in(folder)?;
            staged.write_all(new.bytes())?;
            staged.as_file().set_permissions(permissions)?;
            staged.as_file().sync_all().map(|()| staged)
        };
        let staged = write_aside().at_path(name, "write")?;
        // Playing the scenario took time.
        if fs::read(&path).at_path(name, "read")? != old.bytes() {
            return Ok(false);
        }
        staged
            .persist(&path)
            .map(|_| true)
            .map_err(|failure| failure.error)
            .at_path(name, "replace")
    }
}

/// The text with a title if it has none, and with the tag `@pending` if that is asked for.
fn completed(typed: &str, block: &Block, add_pending: bool) -> String {
    let mut lines: Vec<String> = typed.lines().map(str::to_owned).collect();
    let index = |line: usize| (line - 1).min(typed.lines().count() - 1);
    let heading = index(block.head.line);
    if block.head.name.is_empty() {
        lines[heading] = format!("{} {}", lines[heading].trim_end(), title(block));
    }
    match block.head.tags.first().map(|tag| index(tag.line)) {
        _ if !add_pending => {}
        Some(tags) => lines[tags] = lines[tags].replacen('@', "@pending @", 1),
        None => {
            let indent = lines[heading].len() - lines[heading].trim_start().len();
            lines.insert(heading, format!("{}@pending", &lines[heading][..indent]));
        }
    }
    lines.join("\n")
}

/// The last thing that is done, and the first that then holds.
fn title(block: &Block) -> String {
    let last_then = block
        .steps
        .iter()
        .rposition(|step| step.role == Role::Then)
        .unwrap_or(block.steps.len());
    let steps = &block.steps[last_then.saturating_sub(1)..block.steps.len().min(last_then + 1)];
    let words = steps
        .iter()
        .map(|step| step.text.trim_end_matches(':'))
        .collect::<Vec<_>>()
        .join(", and ");
    crate::text::capitalised(&shortened(&words, 120))
}
