//! `rulebook check` runs the gate, and prints its decision.

use std::path::{Path, PathBuf};

use super::{
    Answer,
    github::{self, Level},
    print, terminal, with_run,
};
use crate::{
    approval::{PageChange, State},
    driver::{Decision, Driver, Explanation, Purpose, Run},
    problem::Result,
    store::{DRAFTS, JUNIT, REVIEW, SUMMARY},
    text::counted,
};

/// The most lines of diff for one page.
const PAGE_LINES: usize = 200;
/// The most lines of diff for all pages, and the most lines of changes, under `--diff`.
const ALL_LINES: usize = 1000;
const PAGES_ON_A_SCREEN: usize = 4;
const FAILURES_ON_A_SCREEN: usize = 2;

/// How much to print.
#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    OneScreen,
    Full,
}

/// `approve_command` is the command line that would approve this run.
pub fn run(driver: &Driver, approve_command: &str, length: Length) -> Result<Answer> {
    let out = driver.clear_out(&[JUNIT, SUMMARY, REVIEW])?;
    let answer = with_run(driver, &out, Purpose::Check, |run| {
        run.free_steps();
        let decision = driver.decide(run)?;
        let explanation = driver.explain(run, &decision, approve_command)?;
        github::append_summary(&explanation.summary)?;

        let check = Check {
            driver,
            run,
            decision: &decision,
            explanation,
            length,
        };
        check.print_changes();
        check.print_failures();
        check.print_verdict(approve_command);
        check.annotate();
        Ok(Answer::of(decision.passes()))
    });
    if let Err(error) = &answer
        && let Ok(summary) = driver.explain_error(&out, error)
    {
        _ = github::append_summary(&summary);
    }
    answer
}

/// A check that has been made, and is now to be printed.
struct Check<'a> {
    driver: &'a Driver<'a>,
    run: &'a Run,
    decision: &'a Decision,
    explanation: Explanation,
    length: Length,
}

impl Check<'_> {
    fn approved(&self) -> &Path {
        &self.driver.config.approved
    }

    fn changes(&self) -> &[PageChange] {
        &self.decision.pages.changes
    }

    fn print_changes(&self) {
        let review = &self.explanation.review;
        match self.length {
            Length::Full => {
                self.print_diffs();
                print::review(review, ALL_LINES);
            }
            Length::OneScreen if self.run.passed() => print::review(review, print::SCREEN),
            Length::OneScreen => print::review(review, print::SCREEN / 2),
        }
        self.print_pages();
        print_drafts(&self.explanation.drafts, &self.run.out.path(DRAFTS));
    }

    fn print_diffs(&self) {
        let mut printed = 0;
        for change in self.changes() {
            // A new or orphaned page's diff is the whole page, which tells less than its name.
            if change.state() == State::Changed && printed < ALL_LINES {
                printed += print::diff(change, self.approved(), &self.run.out, PAGE_LINES);
            }
        }
    }

    fn print_pages(&self) {
        let changes = self.changes();
        if !changes.is_empty() {
            terminal::say("");
        }
        let most = if self.length == Length::Full {
            PAGE_LINES
        } else {
            PAGES_ON_A_SCREEN
        };
        for change in changes.iter().take(most) {
            let path = self.approved().join(&change.page);
            terminal::say(&format!("{:>8}  {}", change.state().word(), path.display()));
        }
        if changes.len() > most {
            terminal::say(&format!(
                "… and {}",
                counted(changes.len() - most, "more page")
            ));
        }
    }

    fn print_failures(&self) {
        // Failures that come with changed behaviour are among the changes above.
        let behaviour_changed = self.explanation.review.changes_behaviour();
        let are_told_above = behaviour_changed && self.run.faults().is_empty();
        let most = if are_told_above && self.length == Length::OneScreen {
            FAILURES_ON_A_SCREEN
        } else {
            print::MOST_FAILURES
        };
        print::run_with(self.run, &self.decision.failures, most);
    }

    fn print_verdict(&self, approve_command: &str) {
        for note in &self.explanation.image_notes {
            terminal::say(note);
        }
        if let Some(note) = &self.explanation.upgrade_note {
            terminal::say(note);
        }
        if self.changes().is_empty() {
            let approved = self.approved().display();
            let line = format!("Nothing differs from the approved pages in {approved}.");
            terminal::verdict(self.run.passed(), &line);
            return;
        }
        let differing = self.decision.differing_pages(self.approved());
        let review_page = self.run.out.path(REVIEW);
        terminal::verdict(
            false,
            &format!("{differing}. See {}", review_page.display()),
        );
        self.print_next_step(approve_command);
        if let Some(table) = &self.explanation.scrub_table {
            terminal::say(&format!("\n{}\n\n{table}", Explanation::BEFORE_SCRUB_TABLE));
        }
    }

    fn print_next_step(&self, approve_command: &str) {
        // Approving would be the wrong advice if the pages are those of another test target.
        if self.driver.config.target_among_others.is_some()
            && let Err(refusal) = self.driver.refuse_sweeping_deletion(self.changes())
        {
            for problem in &refusal.0 {
                terminal::say(&problem.help);
            }
        } else if self.run.passed() {
            terminal::say(&format!(
                "If the changes are intended, accept them with: {approve_command}"
            ));
        } else {
            terminal::say(&format!(
                "Once the run passes, accept them with: {approve_command}"
            ));
        }
    }

    fn annotate(&self) {
        if github::is_active() {
            let mut problems = self.decision.failures.clone();
            let review = &self.explanation.review;
            problems.extend(github::changes(review, &self.run.suite, self.approved()));
            github::annotate(Level::Error, &problems);
        }
    }
}

fn print_drafts(drafts: &[PathBuf], folder: &Path) {
    match drafts {
        [] => {}
        [draft] => terminal::say(&format!("Drafted {}", draft.display())),
        _ => {
            let count = counted(drafts.len(), "scenario");
            terminal::say(&format!("Drafted {count} in {}", folder.display()));
        }
    }
}
