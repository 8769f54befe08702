//! Compares the approved pages and the gate's settings with those of a git revision.

use std::{
    fs,
    path::{Path, PathBuf},
};

use toml::Table;

use super::{
    Driver,
    config::DEFAULT_APPROVED,
    review::{Other, Sides},
};
use crate::{
    approval::{
        self, Comparison, Downgrade, Drafter, Finding, Images, Review,
        baseline::Listing,
        revision::{Commit, Revision},
        settings,
    },
    decode,
    explore::Guidance,
    model::{OldAndNew, Suite},
    problem::Result,
    report::summary::Summary,
    store::{Output, REVIEW, SUMMARY, resolved},
    text::{counted, counted_with_verb, with_slashes},
};

/// How the approved pages and the gate's settings differ from a revision's.
pub struct Diff {
    /// The revision as the user named it.
    base: String,
    revision: Revision,
    page_counts: OldAndNew<usize>,
    pub pages: Comparison,
    settings_file: String,
    setting_changes: Vec<Finding>,
    downgrades: Vec<Downgrade>,
    /// Sentences about what could not be compared, or was compared in another place.
    caveats: Vec<String>,
    /// The specs lend their explorations and line numbers. A diff does not fail on them.
    pub suite: Suite,
    pub out: Output,
}

/// A diff in words. Its review and its summary have been written.
pub struct DiffReport {
    pub review: Review,
    pub headline: String,
    pub notes: Vec<String>,
    /// The Markdown of `summary.md`.
    pub summary: String,
}

impl Driver<'_> {
    pub fn diff(&self, base: &str) -> Result<Diff> {
        let folder = self.open_out()?;
        folder.withdraw_reports(&[SUMMARY, REVIEW])?;
        let approved = &self.config.approved;
        let commit = Commit::named(base, approved)?;
        let listing = Listing::of(approved)?;
        let mut caveats = caveats_on_pages(base, &commit, &listing);

        let settings = self.settings_since(base, &commit, &mut caveats)?;
        let mut revision = commit.folder(approved)?;
        if !revision.has_pages()
            && let Some(former) = self.former_approved_folder(&settings)
        {
            caveats.push(format!(
                "The base's pages are taken from {}.",
                former.display()
            ));
            revision = commit.folder(&former)?;
        }

        let texts = approval::texts_since(&revision, approved, &listing)?;
        let downgrades = Downgrade::find_all(&texts);
        let page_counts = OldAndNew {
            old: texts.values().filter(|sides| sides.old.is_some()).count(),
            new: texts.values().filter(|sides| sides.new.is_some()).count(),
        };
        let sides = Sides {
            approved,
            other: Other::Revision(&revision),
        };
        let pages = Comparison::between(texts, &|name| sides.copies(name))?;
        let suite = if pages.changes.is_empty() {
            Suite::default()
        } else {
            self.playable_suite()
        };
        Ok(Diff {
            base: base.into(),
            revision,
            page_counts,
            pages,
            settings_file: with_slashes(&self.config.settings_file),
            setting_changes: settings::changes(OldAndNew {
                old: &settings.old,
                new: &settings.new,
            }),
            downgrades,
            caveats,
            suite,
            out: Output::Folder(folder),
        })
    }

    /// The settings file as the base has it, and as it is now. An absent one has no settings.
    fn settings_since(
        &self,
        base: &str,
        commit_of_pages: &Commit,
        caveats: &mut Vec<String>,
    ) -> Result<OldAndNew<Table>> {
        let path = &self.config.settings_file;
        // The command has read this file already, and would have stopped at any fault in it.
        let new = parse_settings(&fs::read(path).unwrap_or_default()).unwrap_or_default();

        let old_bytes = if commit_of_pages.covers(path) {
            commit_of_pages.file(path)?
        } else if let Ok(commit) = Commit::named(base, path) {
            commit.file(path)?
        } else {
            if path.exists() {
                let path = path.display();
                caveats.push(format!(
                    "git has no {base} where {path} is, so changes to those settings are not told."
                ));
            }
            return Ok(OldAndNew::default());
        };

        let old = parse_settings(&old_bytes.unwrap_or_default());
        if old.is_none() {
            let path = path.display();
            caveats.push(format!(
                "The base's {path} cannot be read, so every setting is told as new."
            ));
        }
        Ok(OldAndNew {
            old: old.unwrap_or_default(),
            new,
        })
    }

    /// Where the base's settings put the approved pages, if that has changed since.
    ///
    /// Without this, moving the folder would show every page as new, and no change in any.
    fn former_approved_folder(&self, settings: &OldAndNew<Table>) -> Option<PathBuf> {
        let folders = OldAndNew {
            old: &settings.old,
            new: &settings.new,
        }
        .map(approved_folder_in);
        if folders.old == folders.new {
            return None;
        }
        Some(self.config.settings_file.parent()?.join(folders.old))
    }

    pub fn report_diff(&self, diff: &Diff) -> Result<DiffReport> {
        let sides = Sides {
            approved: &self.config.approved,
            other: Other::Revision(&diff.revision),
        };
        let load_copies = |name: &str| sides.copies(name);
        let images = Images::new(&load_copies, &self.config.images);
        let guidance = Guidance::without_specs(self.config.guidance.clone());
        let replayer = self.replayer(&diff.suite, guidance.into())?;
        let drafter = replayer.as_ref().map(|replayer| Drafter {
            suite: &diff.suite,
            replayer,
            made_the_new_side: false,
        });
        let mut review =
            Review::of_gate(&diff.settings_file, &diff.setting_changes, &diff.downgrades);
        let of_pages = sides.review(&diff.pages.changes, drafter.as_ref(), &images);
        review.groups.extend(of_pages.groups);

        let has_no_pages = diff.page_counts == OldAndNew::default();
        let headline = if has_no_pages && review.groups.is_empty() {
            "Nothing to compare".into()
        } else {
            review.headline()
        };
        let notes = self.notes_on(diff);
        let summary = Summary {
            headline: &headline,
            notes: &notes,
            failures: &[],
            review: Some(&review),
        };
        let summary = sides.write(&diff.out, &summary, &images)?;
        Ok(DiffReport {
            review,
            headline,
            notes,
            summary,
        })
    }

    fn notes_on(&self, diff: &Diff) -> Vec<String> {
        let approved = self.config.approved.display();
        let mut notes = vec![format!(
            "The approved pages in {approved}, compared with {}.",
            diff.base
        )];
        match diff.page_counts {
            OldAndNew { old: 0, new: 0 } => notes.push(
                "The base has no approved pages there, and nor does this checkout. \
                 Is --approved right?"
                    .into(),
            ),
            OldAndNew { old: 0, .. } => {
                notes.push("The base has no approved pages there, so every page is new.".into());
            }
            _ => {}
        }
        notes.extend_from_slice(&diff.caveats);

        let reformatted = diff.pages.pages_in_a_newer_format();
        if reformatted > 0 {
            let pages_are = counted_with_verb(reformatted, "approved page");
            notes.push(format!(
                "{pages_are} in another format, with the same behaviour."
            ));
        }
        notes
    }
}

fn caveats_on_pages(base: &str, commit: &Commit, listing: &Listing) -> Vec<String> {
    let mut caveats = Vec::new();
    if !resolved(Path::new(".")).starts_with(commit.top()) {
        caveats.push(format!(
            "{base} is that of the git repository in {}, which holds the pages.",
            commit.top().display()
        ));
    }
    let linked = listing
        .pages
        .iter()
        .filter(|page| listing.is_linked(page))
        .count();
    if linked > 0 {
        caveats.push(format!(
            "This leaves out {} behind a symlink, which git does not follow.",
            counted(linked, "page")
        ));
    }
    caveats
}

fn parse_settings(bytes: &[u8]) -> Option<Table> {
    decode::saved_file(bytes).text.parse().ok()
}

fn approved_folder_in(settings: &Table) -> &str {
    let folder = settings.get("approved").and_then(toml::Value::as_str);
    folder.unwrap_or(DEFAULT_APPROVED)
}
