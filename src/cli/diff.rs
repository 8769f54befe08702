//! `rulebook diff --base REV` tells how the approved pages changed since a git revision.

use super::{
    Answer,
    github::{self, Level},
    print, terminal,
};
use crate::{
    driver::Driver,
    problem::Result,
    store::{REVIEW, SUMMARY},
    text::counted,
};

pub fn run(driver: &Driver, base: &str) -> Result<Answer> {
    let diff = driver.diff(base)?;
    let report = driver.report_diff(&diff)?;
    github::append_summary(&report.summary)?;

    terminal::say(&report.notes.join("\n"));
    print::review(&report.review, 2 * print::SCREEN);
    let pages = counted(diff.pages.changes.len(), "page");
    terminal::bold(&format!("\n{} ({pages} changed).", report.headline));
    let review_page = diff.out.path(REVIEW);
    let summary_page = diff.out.path(SUMMARY);
    terminal::say(&format!(
        "See {} and {}",
        review_page.display(),
        summary_page.display()
    ));

    if github::is_active() {
        let changes = github::changes(&report.review, &diff.suite, &driver.config.approved);
        github::annotate(Level::Notice, &changes);
    }
    Ok(Answer::Yes)
}
