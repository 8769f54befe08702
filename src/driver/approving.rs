//! Decides what may be approved.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use super::{Driver, Event, Run};
use crate::{
    approval::{Comparison, PageChange, State, baseline::Listing},
    page::is_index,
    problem::{Error, Problem, Result},
    store::{
        ApprovedLock, MARKDOWN,
        ours::{self, Kind},
        resolved,
    },
    text::{folded, with_slashes},
};

const MOST_DELETED_LISTED: usize = 50;
const MOST_CHANGED_LISTED: usize = 20;

/// The pages that approving a run would write or delete.
pub struct Approvable {
    pub pages: Comparison,
    /// It is taken before the pages are compared. Otherwise two commands could each write only the
    /// pages that differed for it, and leave a folder that matches neither run.
    pub lock: ApprovedLock,
}

impl Driver<'_> {
    /// `None` if the run failed. It waits for any other command that is approving pages.
    pub fn approvable(&self, run: &Run) -> Result<Option<Approvable>> {
        if !run.passed() {
            return Ok(None);
        }
        if !run.unreadable.is_empty() {
            let mut problems = run.unreadable.clone();
            problems.push(Problem::new(
                "nothing was approved, as no change in these attachments could ever be seen",
                "Correct them, and run the suite again.",
            ));
            return Err(Error(problems));
        }
        let approved = &self.config.approved;
        let lock = ApprovedLock::take(approved, &|| (self.on_event)(Event::WaitingFor(approved)))?;
        let pages = self.compare(run)?;
        Ok(Some(Approvable { pages, lock }))
    }

    /// Keeps only the pages that the user named, if any were named.
    pub fn keep_named(&self, run: &Run, pages: &mut Comparison, names: &[String]) -> Result {
        if names.is_empty() {
            return Ok(());
        }
        let mut named = BTreeSet::new();
        for name in names {
            named.insert(self.page_named(run, pages, name)?);
        }
        pages.changes.retain(|change| named.contains(&change.page));
        pages.upgrades.retain(|change| named.contains(&change.page));
        Ok(())
    }

    /// A page can be named by its path under or with the approved folder, or by its feature file.
    fn page_named(&self, run: &Run, pages: &Comparison, name: &str) -> Result<String> {
        let roots = [self.config.approved.clone(), run.out.path(MARKDOWN)];
        let path = with_slashes(&under_one_of(&roots, Path::new(name)));
        let path = path.trim_start_matches("./");

        let features = &run.suite.features;
        if let Some(feature) = features
            .iter()
            .find(|it| it.path == path || it.file == path)
        {
            return Ok(feature.markdown_page());
        }
        let mut known: Vec<String> = features.iter().map(|it| it.markdown_page()).collect();
        known.extend(run.suite.books.iter().map(|book| book.index_page()));
        known.extend(pages.all().map(|change| change.page.clone()));
        let found = known
            .into_iter()
            .find(|page| page == path || page.strip_suffix(".md") == Some(path));
        found.ok_or_else(|| no_such_page(name, pages).into())
    }

    /// Deleting every page, or any for the sake of one file, usually means a wrong `--features`.
    pub fn refuse_sweeping_deletion(&self, changes: &[PageChange]) -> Result {
        let orphans = true_orphans(changes);
        let is_one_file = self.config.features.is_file();
        if orphans.is_empty() || (!is_one_file && self.keeps_a_page_besides(&orphans)?) {
            return Ok(());
        }

        let which = if is_one_file { "other" } else { "approved" };
        let mut cause = format!("this would delete every {which} page ({}):", orphans.len());
        for page in orphans.iter().take(MOST_DELETED_LISTED) {
            cause += &format!("\n  {page}");
        }
        let help = match &self.config.target_among_others {
            Some(target) => format!(
                "They may be those of another test target. Give each target its own folders, \
                 as in\n.approved(\"docs/rules/{target}\").out(\"target/rulebook/{target}\"), \
                 and move its pages there.\nIf they are of specs that are gone, delete them."
            ),
            None => "That usually means a wrong --features: to approve one file, use --only. \
                     If it is intended, add --force."
                .into(),
        };
        Err(Problem::new(cause, help)
            .at(self.config.approved.display(), 0)
            .into())
    }

    fn keeps_a_page_besides(&self, orphans: &BTreeSet<&str>) -> Result<bool> {
        let approved = &self.config.approved;
        for page in &Listing::of(approved)?.pages {
            if !is_index(page)
                && !orphans.contains(page.as_str())
                && ours::is_ours(&approved.join(page), Kind::Page).unwrap_or(false)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The pages of features that would be deleted, but for those that are renamed only in case.
fn true_orphans(changes: &[PageChange]) -> BTreeSet<&str> {
    let mut orphans = BTreeSet::new();
    let mut written = BTreeSet::new();
    for change in changes {
        if change.state() == State::Orphaned {
            orphans.insert(change.page.as_str());
        } else {
            written.insert(folded(&change.page));
        }
    }
    orphans.retain(|page| !is_index(page) && !written.contains(&folded(page)));
    orphans
}

/// The part of `path` below the first root that holds it, or else all of it.
fn under_one_of(roots: &[PathBuf], path: &Path) -> PathBuf {
    for root in roots {
        if let Ok(below) = resolved(path).strip_prefix(resolved(root)) {
            return below.into();
        }
    }
    path.into()
}

fn no_such_page(name: &str, pages: &Comparison) -> Problem {
    let cause = format!("this run has no page {name}");
    if pages.all().next().is_none() {
        return Problem::new(cause, "No page has changed.");
    }
    let mut help = String::from("The pages that changed are:");
    for change in pages.all().take(MOST_CHANGED_LISTED) {
        help += &format!("\n  {}", change.page);
    }
    Problem::new(cause, help)
}
