//! `rulebook review` asks about each changed page, and approves those that are accepted.

use std::io::{self, Write};

use super::{Answer, approve, print, terminal, with_run};
use crate::{
    approval::{Images, PageChange},
    driver::{
        Approvable, Driver, Purpose, Run,
        review::{Other, Sides},
    },
    problem::Result,
    store::{ApprovedLock, JUNIT},
};

const DIFF_LINES: usize = 80;

enum Choice {
    Accept,
    Reject,
    Skip,
    Quit,
}

/// What the user made of the pages. Those that are not counted here were skipped.
#[derive(Default)]
struct Choices<'a> {
    accepted: Vec<&'a PageChange>,
    rejected: usize,
}

pub fn run(driver: &Driver, force: bool) -> Result<Answer> {
    let out = driver.clear_out(&[JUNIT])?;
    with_run(driver, &out, Purpose::Judge, |run| {
        let Some(Approvable { pages, lock }) = approve::approvable(driver, run)? else {
            return Ok(Answer::No);
        };
        if !force {
            driver.refuse_sweeping_deletion(&pages.changes)?;
        }
        let choices = ask_about_each(driver, run, &lock, &pages.changes)?;
        approve::delete_unused_images(&lock, &choices.accepted)?;
        print_tally(&choices, pages.changes.len());
        Ok(Answer::of(choices.accepted.len() == pages.changes.len()))
    })
}

fn ask_about_each<'a>(
    driver: &Driver,
    run: &Run,
    lock: &ApprovedLock,
    changes: &'a [PageChange],
) -> Result<Choices<'a>> {
    let approved = &driver.config.approved;
    let sides = Sides {
        approved,
        other: Other::Run(&run.out),
    };
    let load_copies = |name: &str| sides.copies(name);
    let images = Images::new(&load_copies, &driver.config.images);
    let reviews = sides.review(changes, None, &images).by_page();

    let mut choices = Choices::default();
    for (index, change) in changes.iter().enumerate() {
        let position = format!("Page {} of {}", index + 1, changes.len());
        let state = change.state().word();
        terminal::bold(&format!("\n{position}: {} is {state}", change.page));
        print::diff(change, approved, &run.out, DIFF_LINES);
        if let Some(review) = reviews.get(&*change.page) {
            print::review(review, DIFF_LINES);
        }

        match ask() {
            // Each page is written as it is accepted, so an interruption loses no decision.
            Choice::Accept => {
                approve::accept(lock, run, &[change])?;
                choices.accepted.push(change);
            }
            Choice::Reject => {
                terminal::say(
                    "Rejected: the approved page stays, and check fails until the change is undone.",
                );
                choices.rejected += 1;
            }
            Choice::Skip => {}
            Choice::Quit => break,
        }
    }
    Ok(choices)
}

fn ask() -> Choice {
    loop {
        let mut stdout = io::stdout();
        _ = write!(stdout, "\n[a]ccept, [r]eject, [s]kip or [q]uit? ");
        _ = stdout.flush();

        let mut line = String::new();
        if io::stdin().read_line(&mut line).unwrap_or(0) == 0 {
            return Choice::Quit;
        }
        match line.trim().to_lowercase().as_str() {
            "a" | "accept" => return Choice::Accept,
            "r" | "reject" => return Choice::Reject,
            "s" | "skip" => return Choice::Skip,
            "q" | "quit" => return Choice::Quit,
            _ => terminal::say("Type a, r, s or q, then Enter."),
        }
    }
}

fn print_tally(choices: &Choices, page_count: usize) {
    if page_count == 0 {
        terminal::say("Nothing to review: no page has changed.");
        return;
    }
    let accepted = choices.accepted.len();
    let rejected = choices.rejected;
    let skipped = page_count - accepted - rejected;
    terminal::say(&format!(
        "\n{accepted} accepted, {rejected} rejected, {skipped} skipped."
    ));
}
