//! The gate: whether a run passes, and the reports that explain why.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Driver, Run,
    review::{Other, Sides},
};
use crate::{
    approval::{Comparator, Comparison, Drafter, Images, PageChange, Review, tolerated},
    page,
    problem::{Error, Problem, Result},
    report::summary::Summary,
    scrub,
    store::Output,
    text::counted,
};

/// The gate's decision on one run.
pub struct Decision {
    /// The failed scenarios, and whatever else fails the run.
    pub failures: Vec<Problem>,
    pub pages: Comparison,
}

/// Why the gate decided as it did. Its reports have been written.
pub struct Explanation {
    pub review: Review,
    /// The Markdown of `summary.md`.
    pub summary: String,
    /// The files of the drafted scenarios.
    pub drafts: Vec<PathBuf>,
    /// What to say of the images that passed only because of the `[images]` settings.
    pub image_notes: Vec<String>,
    /// What `approve` would add to pages that pass in an older format.
    pub upgrade_note: Option<String>,
    /// The `[scrub]` table under which no page would differ.
    pub scrub_table: Option<String>,
}

impl Decision {
    pub fn passes(&self) -> bool {
        self.failures.is_empty() && self.pages.changes.is_empty()
    }

    /// "2 pages differ from docs/rules"
    pub fn differing_pages(&self, approved: &Path) -> String {
        let count = self.pages.changes.len();
        let verb = if count == 1 { "differs" } else { "differ" };
        format!(
            "{} {verb} from {}",
            counted(count, "page"),
            approved.display()
        )
    }

    fn headline(&self, review: &Review) -> String {
        let failures = counted(self.failures.len(), "failure");
        if self.passes() {
            "The run matches the approved pages".into()
        } else if self.failures.is_empty() {
            review.headline()
        } else if self.pages.changes.is_empty() {
            failures
        } else {
            format!("{}; {failures}", review.headline())
        }
    }

    fn page_problems(&self, approved: &Path, approve_command: &str) -> Vec<Problem> {
        let help = format!("If that is intended, run: {approve_command}");
        let mut problems = Vec::new();
        for change in &self.pages.changes {
            let problem = Problem::new(format!("this page is {}", change.state().word()), &help);
            problems.push(problem.at(approved.join(&change.page).display(), 0));
        }
        problems
    }
}

impl Explanation {
    pub const BEFORE_SCRUB_TABLE: &'static str = "Only what looks like ids and times differs. \
        If those change from run to run, put this in rulebook.toml, and approve once more:";
}

impl Driver<'_> {
    pub fn decide(&self, run: &Run) -> Result<Decision> {
        Ok(Decision {
            failures: run.failures(),
            pages: self.compare(run)?,
        })
    }

    /// The pages that `approve` would write or delete.
    pub(super) fn compare(&self, run: &Run) -> Result<Comparison> {
        let comparator = Comparator {
            approved: &self.config.approved,
            suite: &run.suite,
            results: &run.results,
            out: &run.out,
            images: &run.attachments.image_names(),
            tolerance: &self.config.images,
        };
        comparator.compare()
    }

    /// Reviews the changes, and writes the review, the summary, the drafts and the JUnit report.
    ///
    /// `approve_command` is the command line that would approve this run.
    pub fn explain(
        &self,
        run: &Run,
        decision: &Decision,
        approve_command: &str,
    ) -> Result<Explanation> {
        let approved = &self.config.approved;
        let changes = &decision.pages.changes;
        let sides = Sides {
            approved,
            other: Other::Run(&run.out),
        };
        let load_copies = |name: &str| sides.copies(name);
        let images = Images::new(&load_copies, &self.config.images);

        let replayer = if changes.is_empty() {
            None
        } else {
            self.replayer(&run.suite, Arc::clone(&run.guidance))?
        };
        let drafter = replayer.as_ref().map(|replayer| Drafter {
            suite: &run.suite,
            replayer,
            made_the_new_side: true,
        });
        let review = sides.review(changes, drafter.as_ref(), &images);
        let of_broken_rules = run.drafts_of_broken_rules();
        let mut drafts = review.drafts();
        drafts.extend(&of_broken_rules);
        let drafts = self.write_drafts(&run.out, &drafts)?;

        let scrub_table = scrub::advice(&self.config.scrub, changes.iter().map(PageChange::texts));
        let upgrades = decision.pages.upgrades.iter();
        let formats = upgrades.filter_map(|change| change.formats.old).collect();
        let upgrade_note = page::older::upgrade_note(formats, approve_command);
        let image_notes = tolerated::notes(&decision.pages.tolerated, &self.config.images);
        let mut notes = run.notes();
        notes.extend_from_slice(&image_notes);
        if !changes.is_empty() {
            notes.push(format!(
                "The gate fails: {}.",
                decision.differing_pages(approved)
            ));
        }
        if let Some(table) = &scrub_table {
            notes.push(format!("{}\n{table}", Explanation::BEFORE_SCRUB_TABLE));
        }
        notes.extend(upgrade_note.clone());

        let summary = Summary {
            headline: &decision.headline(&review),
            notes: &notes,
            failures: &decision.failures,
            review: Some(&review),
        };
        run.write_junit(&decision.page_problems(approved, approve_command))?;
        let summary = sides.write(&run.out, &summary, &images)?;
        Ok(Explanation {
            review,
            summary,
            drafts,
            image_notes,
            upgrade_note,
            scrub_table,
        })
    }

    /// Writes a review and a summary that say why there is no decision. Gives that summary.
    pub fn explain_error(&self, out: &Output, error: &Error) -> Result<String> {
        let sides = Sides {
            approved: &self.config.approved,
            other: Other::Run(out),
        };
        let summary = Summary {
            headline: "The run could not be made",
            notes: &[],
            failures: &error.0,
            review: None,
        };
        sides.write(
            out,
            &summary,
            &Images::new(&|_| Vec::new(), &self.config.images),
        )
    }
}
