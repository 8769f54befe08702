//! `rulebook build` runs the specs, and writes the books.

use super::{
    Answer,
    github::{self, Level},
    print, terminal, with_run,
};
use crate::{
    driver::{Driver, Purpose},
    problem::Result,
    store::{HOME, JUNIT},
};

pub fn run(driver: &Driver) -> Result<Answer> {
    let out = driver.clear_out(&[JUNIT])?;
    with_run(driver, &out, Purpose::Build, |run| {
        run.write_junit(&[])?;

        let failures = run.failures();
        print::run(run, &failures);
        github::annotate(Level::Error, &failures);

        let home = run.out.path(HOME);
        terminal::say(&format!("Open the books at {}", home.display()));
        Ok(Answer::of(run.passed()))
    })
}
