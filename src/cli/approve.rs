//! `rulebook approve` makes the pages of a passing run the approved ones.

use super::{Answer, print, terminal, with_run};
use crate::{
    approval::{self, PageChange, State, tolerated},
    driver::{Approvable, Driver, Purpose, Run},
    problem::Result,
    store::{ApprovedLock, JUNIT},
    text::counted,
};

/// With no `names`, every page is approved.
pub fn run(driver: &Driver, names: &[String], force: bool) -> Result<Answer> {
    let out = driver.clear_out(&[JUNIT])?;
    with_run(driver, &out, Purpose::Judge, |run| {
        let Some(Approvable { mut pages, lock }) = approvable(driver, run)? else {
            return Ok(Answer::No);
        };
        let any_differs = pages.all().next().is_some();
        driver.keep_named(run, &mut pages, names)?;
        if !force {
            driver.refuse_sweeping_deletion(&pages.changes)?;
        }
        let chosen: Vec<&PageChange> = pages.all().collect();
        accept(&lock, run, &chosen)?;
        delete_unused_images(&lock, &chosen)?;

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
pub fn approvable(driver: &Driver, run: &Run) -> Result<Option<Approvable>> {
    run.write_junit(&[])?;
    print::run(run, &run.failures());
    let Some(approvable) = driver.approvable(run)? else {
        terminal::verdict(
            false,
            "Nothing was approved: only a run that passes can be.",
        );
        return Ok(None);
    };
    for note in tolerated::notes(&approvable.pages.tolerated, &driver.config.images) {
        terminal::say(&note);
    }
    Ok(Some(approvable))
}

pub fn accept(lock: &ApprovedLock, run: &Run, changes: &[&PageChange]) -> Result {
    approval::accept(changes, lock, &run.out)?;
    for change in changes {
        let verb = match change.state() {
            State::New => "added",
            State::Changed => "updated",
            State::Orphaned => "deleted",
        };
        let path = lock.folder().join(&change.page);
        terminal::say(&format!("{verb:>8}  {}", path.display()));
    }
    Ok(())
}

pub fn delete_unused_images(lock: &ApprovedLock, accepted: &[&PageChange]) -> Result {
    for image in approval::tidy(accepted, lock)? {
        terminal::say(&format!(" deleted  {}", image.display()));
    }
    Ok(())
}
