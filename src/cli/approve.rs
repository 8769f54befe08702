//! `rulebook approve`

use std::{collections::BTreeSet, path::Path};

use super::{Answer, print, terminal, with_run};
use crate::{
    approval::{self, Comparison, PageChange, State, baseline::Listing},
    driver::{Driver, Event, Purpose, Run},
    page::is_index,
    problem::{Error, Problem, Result},
    store::{
        JUNIT, MARKDOWN,
        ours::{self, Kind},
        resolved,
    },
    text::{counted, folded, with_slashes},
};

pub fn run(driver: &Driver, pages: &[String], force: bool, rival: Option<&str>) -> Result<Answer> {
    with_run(
        driver,
        &driver.clear_out(&[JUNIT])?,
        Purpose::Judge,
        |run| {
            let approved = &driver.config.approved;
            let Some(Comparison {
                mut changes,
                upgrades,
            }) = approvable(driver, run)?
            else {
                return Ok(Answer::No);
            };
            let real_changes = changes.len();
            changes.extend(upgrades);
            let named = pages
                .iter()
                .map(|name| page_named(run, &changes, approved, name))
                .collect::<Result<Vec<_>>>()?;
            let is_chosen = |change: &&PageChange| named.is_empty() || named.contains(&change.page);
            let chosen: Vec<&PageChange> = changes.iter().filter(is_chosen).collect();
            if !force {
                refuse_sweeping_deletion(
                    changes[..real_changes].iter().filter(is_chosen),
                    &driver.config.features,
                    approved,
                    rival,
                )?;
            }
            accept(driver, run, &chosen)?;
            tidy(driver, &chosen)?;
            terminal::say(&match chosen.len() {
                0 => format!(
                    "Nothing to approve: {} is up to date{}.",
                    approved.display(),
                    if chosen.len() < changes.len() {
                        " for those pages"
                    } else {
                        ""
                    }
                ),
                count => format!(
                    "Approved {}. Commit {} with the change.",
                    counted(count, "page"),
                    approved.display()
                ),
            });
            Ok(Answer::Yes)
        },
    )
}

/// Reports the run. Returns its changes, or `None` if it failed and so may not be approved.
pub fn approvable(driver: &Driver, run: &Run) -> Result<Option<Comparison>> {
    run.write_junit(&[])?;
    print::run(run, &run.failures());
    if !run.passed() {
        terminal::verdict(
            false,
            "Nothing was approved: only a run that passes can be.",
        );
        return Ok(None);
    }
    if !run.unreadable.is_empty() {
        let refusal = Problem::new(
            "nothing was approved, as no change in these attachments could ever be seen",
            "Correct them, and run the suite again.",
        );
        return Err(Error(
            run.unreadable.iter().cloned().chain([refusal]).collect(),
        ));
    }
    driver.compare(run).map(Some)
}

/// Deleting every page, or any page for the sake of one file, usually means a wrong `--features`.
///
/// `rival` is the name of this test target, if its crate has others.
pub fn refuse_sweeping_deletion<'a>(
    changes: impl IntoIterator<Item = &'a PageChange>,
    features: &Path,
    approved: &Path,
    rival: Option<&str>,
) -> Result {
    let (gone, written): (Vec<_>, Vec<_>) =
        changes.into_iter().partition(|change| change.new.is_none());
    // A page renamed only in case is no sign of a wrong root.
    let written: BTreeSet<String> = written.iter().map(|change| folded(&change.page)).collect();
    let orphans: BTreeSet<_> = gone
        .into_iter()
        .filter(|change| !is_index(&change.page) && !written.contains(&folded(&change.page)))
        .map(|change| change.page.as_str())
        .collect();
    let is_kept = |page: &String| {
        !is_index(page)
            && !orphans.contains(page.as_str())
            && ours::is_ours(&approved.join(page), Kind::Page).unwrap_or(false)
    };
    let is_one_file = features.is_file();
    if orphans.is_empty() || (!is_one_file && Listing::of(approved)?.pages.iter().any(is_kept)) {
        return Ok(());
    }
    let pages: String = orphans
        .iter()
        .take(50)
        .flat_map(|page| ["\n  ", page])
        .collect();
    let cause = format!(
        "this would delete every {} page ({}):{pages}",
        if is_one_file { "other" } else { "approved" },
        orphans.len()
    );
    let help = match rival {
        Some(target) => format!(
            "They may be those of another test target. Give each target its own folders, as in\n\
            .approved(\"docs/rules/{target}\").out(\"target/rulebook/{target}\"), and move its pages there.\n\
            If they are of specs that are gone, delete them."
        ),
        None => {
            "That usually means a wrong --features: to approve one file, use --only. If it is intended, add --force."
                .into()
        }
    };
    Err(Problem::new(cause, help).at(approved.display(), 0).into())
}

pub fn accept(driver: &Driver, run: &Run, changes: &[&PageChange]) -> Result {
    let approved = &driver.config.approved;
    approval::accept(changes, approved, &run.out, &|| {
        (driver.on_event)(Event::WaitingFor(approved))
    })?;
    for change in changes {
        let verb = match change.state() {
            State::New => "added",
            State::Changed => "updated",
            State::Orphaned => "deleted",
        };
        terminal::say(&format!(
            "{verb:>8}  {}",
            approved.join(&change.page).display()
        ));
    }
    Ok(())
}

pub fn tidy(driver: &Driver, accepted: &[&PageChange]) -> Result {
    let approved = &driver.config.approved;
    for image in approval::tidy(accepted, approved, &|| {
        (driver.on_event)(Event::WaitingFor(approved))
    })? {
        terminal::say(&format!(" deleted  {}", image.display()));
    }
    Ok(())
}

/// A page can be named by its path under or with the approved folder, or by its feature file.
fn page_named(run: &Run, changes: &[PageChange], approved: &Path, name: &str) -> Result<String> {
    let wanted = resolved(Path::new(name));
    let under = [approved.to_owned(), run.out.path(MARKDOWN)]
        .into_iter()
        .find_map(|root| Some(wanted.strip_prefix(resolved(&root)).ok()?.to_owned()));
    let plain = with_slashes(under.as_deref().unwrap_or(Path::new(name)));
    let plain = plain.trim_start_matches("./");
    let features = run.suite.features.iter();
    let by_source = features
        .clone()
        .find(|feature| {
            [&feature.path, &feature.file]
                .iter()
                .any(|source| *source == plain)
        })
        .map(|feature| feature.markdown_page());
    let mut pages = features
        .map(|feature| feature.markdown_page())
        .chain(run.suite.books.iter().map(|book| book.index_page()))
        .chain(changes.iter().map(|change| change.page.clone()));
    by_source
        .or_else(|| pages.find(|page| page == plain || page.strip_suffix(".md") == Some(plain)))
        .ok_or_else(|| {
            let changed: Vec<_> = changes
                .iter()
                .take(20)
                .map(|change| format!("\n  {}", change.page))
                .collect();
            let help = if changed.is_empty() {
                "No page has changed.".into()
            } else {
                format!("The pages that changed are:{}", changed.concat())
            };
            Problem::new(format!("this run has no page {name}"), help).into()
        })
}
