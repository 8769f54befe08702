//! `rulebook check`

use std::path::Path;

use super::{
    Answer, Program,
    args::RunArgs,
    github, report,
    session::{self, Purpose, Run},
    terminal,
};
use crate::{
    approval::{PageChange, Review},
    problem::{Problem, Result},
    render::summary::Summary,
    text::counted,
};

/// The most lines of diff for one page, and for all.
const PAGE_LINES: usize = 200;
const ALL_LINES: usize = 1000;

pub fn run(program: &Program, args: &RunArgs) -> Result<Answer> {
    session::perform(program, args, Purpose::Compare, |run| judge(program, args, &run)).inspect_err(|error| {
        let summary = Summary { headline: "The run could not be made", notes: &[], failures: &error.0, review: None };
        _ = session::open_out(program, &args.places).and_then(|out| report::write_review(&out, &summary, &|_| None));
    })
}

fn judge(program: &Program, args: &RunArgs, run: &Run) -> Result<Answer> {
    let (approved, current) = (args.places.approved(program), run.out.path("markdown"));
    let changes = run.changes(approved)?;
    let folders = [current.as_path(), approved];
    let review = Review::of(&changes, &report::book_finder(&changes, &folders));
    let (failures, accept) = (report::failures(run), args.command_line(program, "approve"));

    let mut notes = report::notes(run);
    let differing = format!(
        "{} from {}",
        counted(changes.len(), "page") + if changes.len() == 1 { " differs" } else { " differ" },
        approved.display()
    );
    notes.extend((!changes.is_empty()).then(|| format!("The gate fails: {differing}.")));
    let headline = match (failures.len(), changes.len()) {
        (0, 0) => "The run matches the approved pages".into(),
        (0, _) => review.headline(),
        (failed, 0) => counted(failed, "failure"),
        (failed, _) => format!("{}; {}", review.headline(), counted(failed, "failure")),
    };
    let summary = Summary { headline: &headline, notes: &notes, failures: &failures, review: Some(&review) };
    let page_problem = |change: &PageChange| {
        Problem::new(format!("this page is {}", change.state()), format!("If that is intended, run: {accept}"))
            .at(approved.join(&change.page).display(), 0)
    };
    let pages: Vec<Problem> = changes.iter().map(page_problem).collect();
    let (review_written, junit_written) = rayon::join(
        || report::write_review(&run.out, &summary, &|name| report::stored_image(&folders, name)),
        || run.write_junit(&pages),
    );
    review_written.and(junit_written)?;

    print_pages(run, &changes, approved);
    report::print_review(&review);
    if !changes.is_empty() {
        terminal::say("");
    }
    report::print_run(run, &failures);
    if changes.is_empty() {
        terminal::verdict(run.passed(), &format!("Nothing differs from the approved pages in {}.", approved.display()));
    } else {
        terminal::verdict(false, &format!("{differing}. See {}", run.out.path("review.html").display()));
        terminal::say(&format!(
            "{} accept them with: {accept}",
            if run.passed() { "If the changes are intended," } else { "Once the run passes," }
        ));
    }
    if github::is_active() {
        github::annotate(
            "error",
            &[
                &failures[..failures.len().min(github::MOST_ANNOTATIONS)],
                &report::annotations(&review, &run.suite, approved),
            ]
            .concat(),
        );
    }
    Ok(Answer::of(run.passed() && changes.is_empty()))
}

fn print_pages(run: &Run, changes: &[PageChange], approved: &Path) {
    let mut printed = 0;
    // A new or orphaned page's diff is the whole page, which tells less than its name.
    for change in changes.iter().filter(|change| change.state() == "changed") {
        if printed < ALL_LINES {
            printed += report::print_diff(change, approved, &run.out, PAGE_LINES);
        }
    }
    if printed > 0 {
        terminal::say("");
    }
    changes
        .iter()
        .take(PAGE_LINES)
        .for_each(|change| terminal::say(&format!("{:>8}  {}", change.state(), approved.join(&change.page).display())));
    if changes.len() > PAGE_LINES {
        terminal::say(&format!("… and {}", counted(changes.len() - PAGE_LINES, "more page")));
    }
}
