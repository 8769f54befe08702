//! `rulebook review`

use std::io::{self, Write};

use super::{Answer, approve, print, terminal, with_run};
use crate::{
    approval::{Comparison, Images},
    driver::{
        Driver, Purpose,
        review::{Other, Sides},
    },
    problem::Result,
    store::JUNIT,
};

const DIFF_LINES: usize = 80;

enum Choice {
    Accept,
    Reject,
    Skip,
    Quit,
}

pub fn run(driver: &Driver, force: bool) -> Result<Answer> {
    with_run(
        driver,
        &driver.clear_out(&[JUNIT])?,
        Purpose::Judge,
        |run| {
            let approved = &driver.config.approved;
            let Some(Comparison { changes, .. }) = approve::approvable(driver, run)? else {
                return Ok(Answer::No);
            };
            if !force {
                driver.refuse_sweeping_deletion(&changes)?;
            }
            let sides = Sides {
                approved,
                other: Other::Run(&run.out),
            };
            let review = sides.review(
                &changes,
                None,
                &Images::new(&|name| sides.copies(name), driver.config.images),
            );
            let (mut accepted, mut rejected, by_page) = (Vec::new(), 0, review.by_page());
            for (index, change) in changes.iter().enumerate() {
                terminal::bold(&format!(
                    "\nPage {} of {}: {} is {}",
                    index + 1,
                    changes.len(),
                    change.page,
                    change.state().word()
                ));
                print::diff(change, approved, &run.out, DIFF_LINES);
                if let Some(of_page) = by_page.get(&*change.page) {
                    print::review(of_page, DIFF_LINES);
                }
                match ask() {
                    // Each page is written as it is accepted, so an interruption loses no decision.
                    Choice::Accept => {
                        approve::accept(driver, run, &[change])?;
                        accepted.push(change);
                    }
                    Choice::Reject => {
                        terminal::say(
                            "Rejected: the approved page stays, and check fails until the change is undone.",
                        );
                        rejected += 1;
                    }
                    Choice::Skip => {}
                    Choice::Quit => break,
                }
            }
            approve::delete_unused_images(driver, &accepted)?;
            let accepted = accepted.len();
            terminal::say(&match changes.len() {
                0 => "Nothing to review: no page has changed.".into(),
                all => format!(
                    "\n{accepted} accepted, {rejected} rejected, {} skipped.",
                    all - accepted - rejected
                ),
            });
            Ok(Answer::of(accepted == changes.len()))
        },
    )
}

fn ask() -> Choice {
    loop {
        _ = write!(io::stdout(), "\n[a]ccept, [r]eject, [s]kip or [q]uit? ")
            .and_then(|()| io::stdout().flush());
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
