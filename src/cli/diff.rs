//! `rulebook diff --base REV`

use super::{
    Answer,
    github::{self, Level},
    print, terminal,
};
use crate::{
    approval::{self, Comparison, Drafter, Images, git::Revision},
    driver::{
        Driver,
        review::{Other, Sides},
    },
    model::Suite,
    problem::Result,
    report::summary::Summary,
    store::{Output, REVIEW, SUMMARY},
    text::counted,
};

pub fn run(driver: &Driver, base: &str) -> Result<Answer> {
    let (approved, folder) = (&driver.config.approved, driver.open_out()?);
    folder.withdraw_reports(&[SUMMARY, REVIEW])?;
    let (out, revision) = (Output::Folder(folder), Revision::open(approved, base)?);
    let (
        Comparison {
            changes: pages,
            upgrades,
        },
        counts,
    ) = approval::against_revision(approved, &revision)?;
    let sides = Sides {
        approved,
        other: Other::Revision(&revision),
    };
    // The specs only lend their explorations and line numbers, so a diff does not fail on them.
    let suite = if pages.is_empty() {
        Suite::default()
    } else {
        driver.suite_if_readable()
    };
    let replayer = driver.replayer(&suite)?;
    let copies = |name: &str| sides.copies(name);
    let images = Images::new(&copies, driver.config.images);
    let review = sides.review(
        &pages,
        replayer
            .as_deref()
            .map(|replayer| Drafter {
                suite: &suite,
                replayer,
            })
            .as_ref(),
        &images,
    );
    let mut notes = vec![format!(
        "The approved pages in {}, compared with {base}.",
        approved.display()
    )];
    match counts {
        [0, 0] => {
            notes.push("The base has no approved pages there, and nor does this checkout. Is --approved right?".into())
        }
        [0, _] => notes.push("The base has no approved pages there, so every page is new.".into()),
        _ => {}
    }
    if let Some(pages) = print::in_format_1(&upgrades) {
        notes.push(format!(
            "{pages} in another format, with the same behaviour."
        ));
    }
    let headline = if counts == [0, 0] {
        "Nothing to compare".into()
    } else {
        review.headline()
    };
    let summary = Summary {
        headline: &headline,
        notes: &notes,
        failures: &[],
        review: Some(&review),
    };
    github::append_summary(&sides.write(&out, &summary, &images)?)?;

    terminal::say(&notes.join("\n"));
    print::review(&review, 2 * print::SCREEN);
    terminal::bold(&format!(
        "\n{headline} ({} changed).",
        counted(pages.len(), "page")
    ));
    terminal::say(&format!(
        "See {} and {}",
        out.path(REVIEW).display(),
        out.path(SUMMARY).display()
    ));
    if github::is_active() {
        github::annotate(Level::Notice, &github::changes(&review, &suite, approved));
    }
    Ok(Answer::Yes)
}
