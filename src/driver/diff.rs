//! Compares the approved pages with those of a git revision.

use super::{
    Driver,
    review::{Other, Sides},
};
use crate::{
    approval::{self, Comparison, Drafter, Images, Review, git::Revision},
    model::{OldAndNew, Suite},
    problem::Result,
    report::summary::Summary,
    store::{Output, REVIEW, SUMMARY},
    text::counted_with_verb,
};

/// How the approved pages differ from a revision's.
pub struct Diff {
    /// As the user named it.
    base: String,
    revision: Revision,
    page_counts: OldAndNew<usize>,
    pub pages: Comparison,
    /// The specs lend their explorations and line numbers. A diff does not fail on them.
    pub suite: Suite,
    pub out: Output,
}

/// A diff in words. Its review and its summary have been written.
pub struct DiffReport<'a> {
    pub review: Review<'a>,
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
        let revision = Revision::open(approved, base)?;
        let texts = approval::texts_since(&revision, approved)?;
        let page_counts = OldAndNew {
            old: texts.values().filter(|sides| sides.old.is_some()).count(),
            new: texts.values().filter(|sides| sides.new.is_some()).count(),
        };
        let pages = Comparison::between(texts);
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
            suite,
            out: Output::Folder(folder),
        })
    }

    pub fn report_diff<'a>(&self, diff: &'a Diff) -> Result<DiffReport<'a>> {
        let sides = Sides {
            approved: &self.config.approved,
            other: Other::Revision(&diff.revision),
        };
        let load_copies = |name: &str| sides.copies(name);
        let images = Images::new(&load_copies, self.config.images);
        let replayer = self.replayer(&diff.suite)?;
        let drafter = replayer.as_ref().map(|replayer| Drafter {
            suite: &diff.suite,
            replayer,
        });
        let review = sides.review(&diff.pages.changes, drafter.as_ref(), &images);

        let has_no_pages = diff.page_counts == OldAndNew::default();
        let headline = if has_no_pages {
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
        let reformatted = diff.pages.pages_in_another_format();
        if reformatted > 0 {
            let pages_are = counted_with_verb(reformatted, "approved page");
            notes.push(format!(
                "{pages_are} in another format, with the same behaviour."
            ));
        }
        notes
    }
}
