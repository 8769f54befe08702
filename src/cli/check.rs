//! `rulebook check`

use super::{
    Answer, approve,
    github::{self, Level},
    print, terminal, with_run,
};
use crate::{
    approval::{Comparison, Drafter, Images, Kind, PageChange, State},
    driver::{
        Driver, Purpose, Run,
        review::{Other, Sides},
    },
    page::Format,
    problem::{Problem, Result},
    report::summary::Summary,
    scrub,
    store::{DRAFTS, JUNIT, REVIEW, SUMMARY},
    text::counted,
};

/// The most lines of diff for one page, and for all.
const PAGE_LINES: usize = 200;
const ALL_LINES: usize = 1000;
const PAGES_ON_A_SCREEN: usize = 4;
const FAILURES_ON_A_SCREEN: usize = 2;
const VOLATILE: &str = "Only what looks like ids and times differs. \
    If those change from run to run, put this in rulebook.toml, and approve once more:";

/// `accept` is the command line that would approve this run. Unless `in_full`, the changes are told on one screen.
pub fn run(driver: &Driver, accept: &str, in_full: bool, rival: Option<&str>) -> Result<Answer> {
    let out = driver.clear_out(&[JUNIT, SUMMARY, REVIEW])?;
    let sides = Sides {
        approved: &driver.config.approved,
        other: Other::Run(&out),
    };
    let copies = |name: &str| sides.copies(name);
    let images = Images::new(&copies, driver.config.images);
    with_run(driver, &out, Purpose::Judge, |run| {
        judge(driver, run, &sides, &images, accept, in_full, rival)
    })
    .inspect_err(|error| {
        let summary = Summary {
            headline: "The run could not be made",
            notes: &[],
            failures: &error.0,
            review: None,
        };
        _ = sides
            .write(&out, &summary, &images)
            .and_then(|markdown| github::append_summary(&markdown));
    })
}

fn judge(
    driver: &Driver,
    run: &Run,
    sides: &Sides,
    images: &Images,
    accept: &str,
    in_full: bool,
    rival: Option<&str>,
) -> Result<Answer> {
    let (approved, failures) = (sides.approved, run.failures());
    let Comparison { changes, upgrades } = driver.compare(run)?;
    let replayer = if changes.is_empty() {
        None
    } else {
        driver.replayer(&run.suite)?
    };
    let drafter = replayer.as_deref().map(|replayer| Drafter {
        suite: &run.suite,
        replayer,
    });
    let review = sides.review(&changes, drafter.as_ref(), images);
    let drafts = driver.write_drafts(&run.out, &review.drafts())?;
    let verb = if changes.len() == 1 {
        "differs"
    } else {
        "differ"
    };
    let differing = format!(
        "{} {verb} from {}",
        counted(changes.len(), "page"),
        approved.display()
    );
    let mut notes = run.notes();
    if !changes.is_empty() {
        notes.push(format!("The gate fails: {differing}."));
    }
    let volatile = scrub::advice(&driver.config.scrub, changes.iter().map(PageChange::sides));
    notes.extend(
        volatile
            .as_ref()
            .map(|table| format!("{VOLATILE}\n{table}")),
    );
    let upgrade = print::in_format_1(&upgrades).map(|pages| {
        format!(
            "{pages} in format 1, which still passes. To add {}, run: {accept}",
            Format::GAIN
        )
    });
    notes.extend(upgrade.clone());
    let headline = match (failures.len(), changes.len()) {
        (0, 0) => "The run matches the approved pages".into(),
        (0, _) => review.headline(),
        (failed, 0) => counted(failed, "failure"),
        (failed, _) => format!("{}; {}", review.headline(), counted(failed, "failure")),
    };
    let summary = Summary {
        headline: &headline,
        notes: &notes,
        failures: &failures,
        review: Some(&review),
    };
    let page_problem = |change: &PageChange| {
        Problem::new(
            format!("this page is {}", change.state().word()),
            format!("If that is intended, run: {accept}"),
        )
        .at(approved.join(&change.page).display(), 0)
    };
    let pages: Vec<Problem> = changes.iter().map(page_problem).collect();
    let (markdown, junit_written) = rayon::join(
        || sides.write(&run.out, &summary, images),
        || run.write_junit(&pages),
    );
    junit_written?;
    github::append_summary(&markdown?)?;

    if in_full {
        print_diffs(run, &changes, sides);
    }
    let lines = if in_full {
        ALL_LINES
    } else if failures.is_empty() {
        print::SCREEN
    } else {
        print::SCREEN / 2
    };
    print::review(&review, lines);
    if !changes.is_empty() {
        terminal::say("");
    }
    print_pages(
        &changes,
        sides,
        if in_full {
            PAGE_LINES
        } else {
            PAGES_ON_A_SCREEN
        },
    );
    match &drafts[..] {
        [] => {}
        [draft] => terminal::say(&format!("Drafted {}", draft.display())),
        _ => terminal::say(&format!(
            "Drafted {} in {}",
            counted(drafts.len(), "scenario"),
            run.out.path(DRAFTS).display()
        )),
    }
    // Failures that come with changed behaviour are among the changes above.
    let is_told = !in_full
        && review
            .groups
            .first()
            .is_some_and(|group| group[0].kind == Kind::Behaviour)
        && run.faults.is_empty();
    print::run_with(
        run,
        &failures,
        if is_told {
            FAILURES_ON_A_SCREEN
        } else {
            print::MOST_FAILURES
        },
    );
    if let Some(line) = upgrade {
        terminal::say(&line);
    }
    if changes.is_empty() {
        terminal::verdict(
            run.passed(),
            &format!(
                "Nothing differs from the approved pages in {}.",
                approved.display()
            ),
        );
    } else {
        terminal::verdict(
            false,
            &format!("{differing}. See {}", run.out.path(REVIEW).display()),
        );
        if rival.is_some()
            && let Err(refusal) = approve::refuse_sweeping_deletion(
                &changes,
                &driver.config.features,
                approved,
                rival,
            )
        {
            for problem in &refusal.0 {
                terminal::say(&problem.help);
            }
        } else {
            let condition = if run.passed() {
                "If the changes are intended"
            } else {
                "Once the run passes"
            };
            terminal::say(&format!("{condition}, accept them with: {accept}"));
        }
    }
    if let Some(table) = volatile {
        terminal::say(&format!("\n{VOLATILE}\n\n{table}"));
    }
    if github::is_active() {
        github::annotate(
            Level::Error,
            &[failures, github::changes(&review, &run.suite, approved)].concat(),
        );
    }
    Ok(Answer::of(run.passed() && changes.is_empty()))
}

fn print_diffs(run: &Run, changes: &[PageChange], sides: &Sides) {
    let mut printed = 0;
    // A new or orphaned page's diff is the whole page, which tells less than its name.
    for change in changes
        .iter()
        .filter(|change| change.state() == State::Changed)
    {
        if printed < ALL_LINES {
            printed += print::diff(change, sides.approved, &run.out, PAGE_LINES);
        }
    }
}

fn print_pages(changes: &[PageChange], sides: &Sides, most: usize) {
    for change in changes.iter().take(most) {
        terminal::say(&format!(
            "{:>8}  {}",
            change.state().word(),
            sides.approved.join(&change.page).display()
        ));
    }
    if changes.len() > most {
        terminal::say(&format!(
            "… and {}",
            counted(changes.len() - most, "more page")
        ));
    }
}
