//! A file that Rulebook did not write is never replaced or deleted, and no spec or page is passed over.

use std::fs;

use crate::{
    process::Running,
    project::{Project, ROLL, holds},
};

#[test]
fn a_users_file_where_we_would_write_is_named_and_kept() {
    let project = Project::approved(&[("a.feature", ROLL)]);
    let written = [
        "junit.xml",
        "summary.md",
        "review.html",
        "markdown/a.md",
        "markdown/README.md",
        "html/a.html",
        "html/_rulebook/style.css",
    ];
    for file in written.map(|file| format!("target/rulebook/{file}")) {
        project.run("check").exits(0);
        project.write(&file, "mine");
        project
            .run("check")
            .exits(2)
            .says(&format!("{file}:1: this file is in the way"));
        assert_eq!(project.read(&file), "mine");
        project.remove(&file);
    }
}

#[test]
fn a_users_file_beside_ours_outlives_every_command() {
    let project = Project::with(&[("a.feature", ROLL)]);
    let files = [
        "summary.md",
        "review.html",
        "html/.nojekyll",
        "html/_images/logo.png",
        "html/_images/0123456789abcdef.png",
        "html/_rulebook/own.css",
        "html/old/index.html",
        "markdown/old/README.md",
    ];
    for folder in ["site", "docs/rules"] {
        files
            .iter()
            .for_each(|file| project.write(&format!("{folder}/{file}"), "mine"));
    }
    project.write("docs/rules/.rulebook-my-notes.tmp", "mine");
    project.write("_images/summary.md", "## Rulebook: my notes\n\nMine.\n");
    project.run("build --out _images").exits(0);
    holds(&project.read("_images/summary.md"), "Mine.");
    for command in ["build", "approve", "build --single-file"] {
        project.run(&format!("{command} --out site")).exits(0);
    }
    project.run("diff --base HEAD --out site").exits(2);
    assert_eq!(
        project
            .files("")
            .values()
            .filter(|text| *text == "mine")
            .count(),
        2 * files.len() + 1
    );
}

#[test]
fn the_output_of_the_first_release_is_reused() {
    let project = Project::approved(&[("a.feature", ROLL)]);
    for (file, text) in project.files("target") {
        project.write(
            &format!("target/{file}"),
            text.replace("/* Rulebook */", "")
                .replace("format 3", "format 1"),
        );
    }
    project.write(
        "target/rulebook/html/_rulebook/style.css",
        ":root{color-scheme:light dark;--paper:#fff}",
    );
    project.write(
        "target/rulebook/html/gone.html",
        project.read("target/rulebook/html/a.html"),
    );
    project.write("target/rulebook/markdown/a.md", "");
    project.run("check").exits(0);
    assert!(!project.path("target/rulebook/html/gone.html").exists());
}

#[test]
fn a_stream_replaces_only_a_stream_of_ours() {
    let project = Project::approved(&[("a.feature", ROLL)]);
    project.write(
        "theirs.ndjson",
        "{\"meta\":{\"implementation\":{\"name\":\"cucumber-js\",\"version\":\"12\"}}}\n",
    );
    for file in ["features/a.feature", "docs/rules/a.md", "theirs.ndjson"] {
        let before = project.read(file);
        project
            .run(&format!("check --emit-messages {file}"))
            .exits(2)
            .says(&format!("{file}:1: this file is in the way"));
        project
            .run(&format!("check --features absent --emit-messages {file}"))
            .exits(2);
        assert_eq!(project.read(file), before);
    }
    project.run("check --emit-messages ours.ndjson").exits(0);
    project.run("check --emit-messages ours.ndjson").exits(0);
}

#[test]
fn a_hard_link_to_an_approved_page_is_not_written_through() {
    // Long enough to be written in parts, of which only the last differs.
    let early: String = (0..150)
        .map(|n| format!("Scenario: {n}\nGiven a new trivia game\nThen nobody has won\n"))
        .collect();
    let project = Project::approved(&[(
        "a.feature",
        &ROLL.replace("Rolling\n", &format!("Rolling\n{early}")),
    )]);
    let before = project.files("docs");
    project.remove("target/rulebook/markdown/a.md");
    fs::hard_link(
        project.path("docs/rules/a.md"),
        project.path("target/rulebook/markdown/a.md"),
    )
    .unwrap();
    project.edit("features/a.feature", " 4\n    ", " 5\n    ");
    project.edit("features/a.feature", "place 4", "place 5");
    project
        .run("check")
        .exits(1)
        .says("1 page differs")
        .omits("Scenarios removed")
        .omits("Unreadable");
    assert_eq!(project.files("docs"), before);
}

#[test]
fn a_feature_renamed_only_in_case_keeps_a_page() {
    let project = Project::approved(&[("Shop/Turn.feature", ROLL)]);
    project.remove("features/Shop");
    project.write("features/shop/turn.feature", ROLL);
    project.run("approve").exits(0);
    assert_eq!(
        project.files("docs/rules").keys().collect::<Vec<_>>(),
        ["shop/README.md", "shop/turn.md"]
    );
}

#[test]
fn an_approve_waits_for_another_and_leaves_its_staged_pages_alone() {
    let project = Project::with(&[("a.feature", ROLL)]);
    project.write("docs/rules/.rulebook-Ab12Cd.tmp", "staged by the other");
    let other = fs::File::create(project.path("docs/rules/.rulebook-lock.approving")).unwrap();
    other.lock().unwrap();
    let mut waiting = Running::start(project.command().arg("approve"));
    waiting.wait_until_it_says("Waiting for another run to finish with docs/rules");
    assert!(project.path("docs/rules/.rulebook-Ab12Cd.tmp").exists());
    project.remove("docs/rules/.rulebook-lock.approving");
    other.unlock().unwrap();
    assert_eq!(waiting.finish().0, 0);
    assert_eq!(
        project.files("docs/rules").keys().collect::<Vec<_>>(),
        ["README.md", "a.md"]
    );
}

#[test]
fn specs_under_the_output_and_approved_folders_are_run() {
    let failing = ROLL.replace("place 4", "place 5");
    for options in [
        "--approved features/in",
        "--out features/in",
        "--out .",
        "--features . --out .",
        "--features features/in/markdown/b.feature --out features/in",
    ] {
        let project = Project::with(&[
            ("README.md", "| Story |\n|---|\n| 1 |\n"),
            ("in/markdown/b.feature", &format!("@story-1\n{ROLL}")),
        ]);
        let options = format!(
            "{options}{}",
            if options.contains("--features .") {
                " --approved kept"
            } else {
                ""
            }
        );
        project.run(&format!("approve {options}")).exits(0);
        project
            .run(&format!("check {options}"))
            .exits(0)
            .omits("warning");
        project.write("features/in/markdown/b.feature", &failing);
        project
            .run(&format!("check {options}"))
            .exits(1)
            .says("1 failed");
    }
}

#[cfg(unix)]
mod unix {
    use std::{os::unix::fs::symlink, process::Command};

    use super::*;
    use crate::project::Ran;

    #[test]
    fn no_link_makes_a_run_its_own_baseline() {
        for (link, target) in [
            ("docs/rules/shop", "../../target/rulebook/markdown/shop"),
            (
                "docs/rules/shop/a.md",
                "../../../target/rulebook/markdown/shop/a.md",
            ),
            ("docs/rules", "../target/rulebook/markdown"),
            ("target/rulebook/markdown", "../../docs/rules"),
            ("target/rulebook/markdown/shop", "../../../docs/rules/shop"),
            (
                "target/rulebook/markdown/shop/a.md",
                "../../../../docs/rules/shop/a.md",
            ),
        ] {
            let project = Project::approved(&[("shop/a.feature", ROLL)]);
            project.remove(link);
            symlink(target, project.path(link)).unwrap();
            // As in a fresh checkout, the link leads to nothing yet.
            if link.starts_with("docs") {
                project.remove("target");
            }
            let before = project.files("docs");
            project.edit("features/shop/a.feature", "4", "5");
            project
                .run("check")
                .exits(2)
                .says(if link.ends_with("markdown") {
                    "overlap"
                } else {
                    link
                });
            assert_eq!(project.files("docs"), before, "{link}");
        }
    }

    #[test]
    fn an_orphan_behind_a_link_is_found() {
        let project = Project::approved(&[("shop/a.feature", ROLL), ("shop/b.feature", ROLL)]);
        fs::rename(project.path("docs/rules/shop"), project.path("elsewhere")).unwrap();
        symlink("../../elsewhere", project.path("docs/rules/shop")).unwrap();
        project.run("check").exits(0);
        project.remove("features/shop/b.feature");
        project
            .run("check")
            .exits(1)
            .says("orphaned  docs/rules/shop/b.md");
        project.run("approve").exits(0);
        project.run("check").exits(0);
        symlink("..", project.path("docs/rules/up")).unwrap();
        project.run("check").exits(2).says("docs/rules/up");
    }

    #[test]
    fn a_full_disk_is_named_and_nothing_waits() {
        let project = Project::approved(&[(
            "a.feature",
            &format!("{ROLL}{}", "    And nobody has won\n".repeat(3000)),
        )]);
        project.remove("target");
        let mut limited = Command::new("sh");
        let script = "trap '' XFSZ; ulimit -f 60; exec \"$0\" check";
        limited
            .current_dir(project.path(""))
            .args(["-c", script, env!("CARGO_BIN_EXE_rulebook")])
            .env_remove("GITHUB_STEP_SUMMARY");
        Ran::of(&mut limited)
            .exits(2)
            .says("a.md: cannot write")
            .omits("Waiting");
        holds(
            &project.read("target/rulebook/summary.md"),
            "could not be made",
        );
        project.run("check").exits(0);
    }
}
