//! `diff --base`, GitHub Actions and `init`.

use std::process::Command;

use crate::project::{Project, ROLL, Ran, holds};

pub fn git(project: &Project, arguments: &str) {
    let identity = [
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "commit.gpgsign=false",
    ];
    Ran::of(
        Command::new("git")
            .current_dir(project.path(""))
            .args(identity)
            .args(arguments.split(' ')),
    )
    .exits(0);
}

/// Three commits: specs alone, their approved pages, and an approved edit.
fn repository() -> Project {
    let project = Project::with(&[("a.feature", ROLL)]);
    git(&project, "init -q");
    let commit = |paths: &str| {
        [format!("add {paths}"), "commit -qm step".into()]
            .iter()
            .for_each(|command| git(&project, command))
    };
    commit("features");
    project.run("approve").exits(0);
    commit("docs");
    project.edit("features/a.feature", "4", "5");
    project.run("approve").exits(0);
    commit("features docs");
    project
}

#[test]
fn diff_describes_what_was_approved_since_the_base() {
    let project = repository();
    project.run("diff --base HEAD").exits(0).says("No changes");
    project.run("diff --base HEAD~1").exits(0);
    holds(
        &project.read("target/rulebook/summary.md"),
        "Turn 1: Chet ends on place 5; was place 4.",
    );
    holds(
        &project.read("target/rulebook/review.html"),
        "Behaviour changed",
    );
    project.remove("docs");
    project
        .run("diff --base HEAD")
        .exits(0)
        .says("1 scenario removed");
}

#[test]
fn diff_ignores_where_a_git_hook_says_the_repository_is() {
    let project = repository();
    let diff = |variables: &[(&str, &str)]| {
        Ran::of(
            project
                .command()
                .args(["diff", "--base", "HEAD"])
                .envs(variables.iter().copied()),
        )
        .exits(0)
        .says("No changes");
    };
    diff(&[
        ("GIT_DIR", project.path(".git").to_str().unwrap()),
        ("GIT_INDEX_FILE", ".git/index"),
    ]);
    diff(&[
        ("GIT_DIR", ".git"),
        ("GIT_WORK_TREE", "."),
        ("GIT_GLOB_PATHSPECS", "1"),
    ]);
    std::fs::rename(project.path(".git"), project.path("kept-apart")).unwrap();
    diff(&[("GIT_DIR", "kept-apart"), ("GIT_WORK_TREE", ".")]);
}

#[test]
fn diff_explains_what_git_lacks() {
    let project = repository();
    project
        .run("diff --base HEAD~2")
        .exits(0)
        .says("no approved pages")
        .says("1 scenario added");
    project
        .run("diff --base nowhere")
        .exits(2)
        .says("no revision \"nowhere\"");
    project
        .run("diff --base=--output=x")
        .exits(2)
        .says("no revision");
    git(&project, "clone -q --no-local --depth 1 . shallow");
    Ran::of(
        project
            .command()
            .current_dir(project.path("shallow"))
            .args(["diff", "--base", "HEAD~1"]),
    )
    .exits(2)
    .says("shallow clone");
    Ran::of(
        project
            .command()
            .env("PATH", "")
            .args(["diff", "--base", "HEAD"]),
    )
    .exits(2)
    .says("cannot run git");
}

#[test]
fn under_github_actions_the_summary_is_appended_and_annotations_are_escaped() {
    let failing = |n| {
        format!(
            "Scenario: 100% {n}\nGiven a trivia game with Chet\nThen Chet is on place 5\n\"\"\"\n::stop-commands::x\n\"\"\"\n"
        )
    };
    let project = Project::approved(&[("a,b.feature", ROLL)]);
    project.write(
        "features/a,b.feature",
        format!("Feature: F\n{}", (0..12).map(failing).collect::<String>()),
    );
    project.write("job.md", "Earlier.\n");
    let ran = Ran::of(
        project
            .command()
            .arg("check")
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_STEP_SUMMARY", "job.md"),
    )
    .exits(1);
    let commands: Vec<&str> = ran
        .text
        .lines()
        .filter(|line| line.trim_start().starts_with("::"))
        .collect();
    assert_eq!(commands.len(), 10, "{}", ran.text);
    holds(
        commands[0],
        "::error file=features/a%2Cb.feature,line=4,title=Rulebook::100%25 0%0AThen Chet is on place 5%0AExpected",
    );
    assert!(
        project
            .read("job.md")
            .starts_with("Earlier.\n\n## Rulebook: ")
    );
}

#[test]
fn init_writes_a_passing_start_and_overwrites_nothing() {
    let project = Project::with(&[]);
    project
        .run("init")
        .exits(0)
        .says("created  .github/workflows/rulebook.yml");
    project.run("approve").exits(0).omits("warning");
    project.run("check").exits(0);
    project.write(".github/workflows/rulebook.yml", "mine");
    project.write("features/README.md", "mine");
    let before = project.files("");
    project.run("init").exits(0).says("kept");
    assert!(project.files("") == before);
}
