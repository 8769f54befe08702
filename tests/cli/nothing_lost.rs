//! Drafts that the user keeps stay, and commands that approve at once do not mix their pages.

use crate::project::{Project, ROLL};

const DRAFTS: &str = "target/rulebook/drafts";
const WALKS: &str = "Feature: Walks
  Scenario: Any play
    Given a trivia game with Ann and Bo
    Then 3 random walks of 4 moves are taken
";

/// A project that has been explored, and the name of its first draft.
fn explored() -> (Project, String) {
    let project = Project::with(&[("walks.feature", WALKS)]);
    project.run("explore").exits(0);
    let first = project.files(DRAFTS).into_keys().next().unwrap();
    (project, first)
}

#[test]
fn a_renamed_draft_stays_and_the_others_go() {
    let (project, first) = explored();
    let renamed = format!("keep-{first}");
    project.write(
        &format!("{DRAFTS}/{renamed}"),
        project.read(&format!("{DRAFTS}/{first}")),
    );
    project.run("check").exits(1);
    assert_eq!(
        project.files(DRAFTS).into_keys().collect::<Vec<_>>(),
        [renamed]
    );
}

#[test]
fn a_draft_of_an_earlier_release_is_known_by_its_name() {
    // The checksum is that of the text alone.
    let draft = "# Drafted by Rulebook (3564787f). To keep it, edit it or move it.\n\
        Feature: Found by \"Any play\"\n\n  Scenario: When Ann rolls a 2\n";
    let project = Project::approved(&[("a.feature", ROLL)]);
    for name in [
        "when-ann-rolls-0a1b2c",
        "when-ann-rolls-0a1b2c-2",
        "mine-0a1b2c",
        "ann-rolls",
    ] {
        project.write(&format!("{DRAFTS}/{name}.feature"), draft);
    }
    project.run("check").exits(0);
    assert_eq!(
        project.files(DRAFTS).into_keys().collect::<Vec<_>>(),
        ["ann-rolls.feature", "mine-0a1b2c.feature"]
    );
}

#[cfg(unix)]
#[test]
fn no_draft_is_deleted_that_is_a_spec_or_is_behind_a_link() {
    use std::os::unix::fs::symlink;

    let (project, first) = explored();
    let before = project.files(DRAFTS);
    project
        .run(&format!("check --features features --features {DRAFTS}"))
        .exits(1);
    assert_eq!(project.files(DRAFTS), before);

    std::fs::rename(project.path(DRAFTS), project.path("kept")).unwrap();
    symlink("../../kept", project.path(DRAFTS)).unwrap();
    project.run("check").exits(1);
    project.run("explore").exits(0);
    assert_eq!(project.files("kept"), before);

    std::fs::remove_file(project.path(DRAFTS)).unwrap();
    std::fs::rename(project.path("kept"), project.path(DRAFTS)).unwrap();
    symlink(
        format!("../{DRAFTS}/{first}"),
        project.path("features/found.feature"),
    )
    .unwrap();
    project.run("check").exits(1);
    assert_eq!(
        project.files(DRAFTS).into_keys().collect::<Vec<_>>(),
        [first]
    );
}

#[cfg(unix)]
#[test]
fn an_approve_compares_only_once_another_has_finished_and_no_lock_is_left() {
    let project = Project::approved(&[("a.feature", ROLL), ("b.feature", ROLL)]);
    let pages: Vec<String> = project.files("docs/rules").into_keys().collect();
    let five = ROLL.replace('4', "5");
    project.write("first/a.feature", &five);
    project.write("first/b.feature", five.replace("Pat", "Sue"));
    project.write("features/b.feature", five);

    let mut review = project.command();
    review.args(["review", "--features", "first", "--out", "first-out"]);
    let mut review = crate::terminal::start(review);
    review.exp_string("[q]uit? ").unwrap();
    let mut approve = crate::process::Running::start(project.command().arg("approve"));
    approve.wait_until_it_says("Waiting for another run to finish with docs/rules");

    // This changes a.md, which did not differ for the other command when it started.
    review.send_line("a").unwrap();
    review.exp_string("[q]uit? ").unwrap();
    assert_eq!(
        project.files("docs/rules").into_keys().collect::<Vec<_>>(),
        pages
    );
    review.send_control('c').unwrap();
    review.exp_eof().unwrap();

    assert_eq!(approve.finish().0, 0);
    project.run("check").exits(0);
}
