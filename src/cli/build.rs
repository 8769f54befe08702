//! `rulebook build`

use super::{
    Answer, Program,
    args::RunArgs,
    github, report,
    session::{self, Purpose},
    terminal,
};
use crate::problem::Result;

pub fn run(program: &Program, args: &RunArgs) -> Result<Answer> {
    session::perform(program, args, Purpose::Build, |run| {
        run.write_junit(&[])?;
        let failures = report::failures(&run);
        report::print_run(&run, &failures);
        github::annotate("error", &failures);
        terminal::say(&format!("Open the books at {}", run.out.path("html").join("index.html").display()));
        Ok(Answer::of(run.passed()))
    })
}
