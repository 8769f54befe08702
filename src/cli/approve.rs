//! `rulebook approve` makes the pages of a passing run the approved ones.

use super::{Answer, print, terminal, with_run};
use crate::{
    approval::{Comparison, PageChange, State},
    driver::{Driver, Purpose, Run},
    problem::Result,
    store::JUNIT,
    text::counted,
};

/// With no `names`, every page is approved.
pub fn run(driver: &Driver, names: &[String], force: bool) -> Result<Answer> {
    let out = driver.clear_out(&[JUNIT])?;
    with_run(driver, &out, Purpose::Judge, |run| {
        let Some(mut pages) = approvable(driver, run)? else {
            return Ok(Answer::No);
        };
        let any_differs = pages.all().next().is_some();
        driver.keep_named(run, &mut pages, names)?;
        if !force {
            driver.refuse_sweeping_deletion(&pages.changes)?;
        }
        let chosen: Vec<&PageChange> = pages.all().collect();
        accept(driver, run, &chosen)?;
        delete_unused_images(driver, &chosen)?;

        let approved = driver.config.approved.display();
        if !chosen.is_empty() {
            let count = counted(chosen.len(), "page");
            terminal::say(&format!(
                "Approved {count}. Commit {approved} with the change."
            ));
        } else if any_differs {
            terminal::say(&format!(
                "Nothing to approve: {approved} is up to date for those pages."
            ));
        } else {
            terminal::say(&format!("Nothing to approve: {approved} is up to date."));
        }
        Ok(Answer::Yes)
    })
}

/// Reports the run. Returns its changes, or `None` if it failed and so may not be approved.
pub fn approvable(driver: &Driver, run: &Run) -> Result<Option<Comparison>> {
    run.write_junit(&[])?;
    print::run(run, &run.failures());
    let pages = driver.approvable(run)?;
    if pages.is_none() {
        terminal::verdict(
            false,
            "Nothing was approved: only a run that passes can be.",
        );
    }
    Ok(pages)
}

pub fn accept(driver: &Driver, run: &Run, changes: &[&PageChange]) -> Result {
    driver.accept(run, changes)?;
    for change in changes {
        let verb = match change.state() {
            State::New => "added",
            State::Changed => "updated",
            State::Orphaned => "deleted",
        };
        let path = driver.config.approved.join(&change.page);
        terminal::say(&format!("{verb:>8}  {}", path.display()));
    }
    Ok(())
}

pub fn delete_unused_images(driver: &Driver, accepted: &[&PageChange]) -> Result {
    for image in driver.delete_unused_images(accepted)? {
        terminal::say(&format!(" deleted  {}", image.display()));
    }
    Ok(())
}
