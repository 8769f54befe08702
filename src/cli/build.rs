//! `rulebook build`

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
    with_run(
        driver,
        &driver.clear_out(&[JUNIT])?,
        Purpose::Build,
        |run| {
            run.write_junit(&[])?;
            let failures = run.failures();
            print::run(run, &failures);
            github::annotate(Level::Error, &failures);
            terminal::say(&format!(
                "Open the books at {}",
                run.out.path(HOME).display()
            ));
            Ok(Answer::of(run.passed()))
        },
    )
}
