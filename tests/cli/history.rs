//! `build --history`

use crate::{
    project::{Project, ROLL, holds, lacks},
    pull_requests::git,
};

const README: &str = "# Book\n\n| Story | Rule |\n|---|---|\n| 1 | A roll moves. |\n";
const WHAT_CHANGED: &str = "target/rulebook/html/_rulebook/history.html";

fn story(project: &Project, id: &str) -> String {
    project.read(&format!("target/rulebook/html/index~story-{id}.html"))
}

fn approve_and_commit(project: &Project, subject: &str) {
    project.run("approve").exits(0);
    git(project, "add features docs");
    git(project, &format!("commit -qm {subject}"));
}

/// Three commits: the first story, a change to its behaviour, and a second story.
fn repository() -> Project {
    let tagged = |id: usize| {
        format!(
            "@story-{id}\n{}",
            ROLL.replace("Rolling", &format!("Rolling {id}"))
        )
    };
    let project = Project::with(&[("README.md", README), ("a.feature", &tagged(1))]);
    git(&project, "init -q -b main");
    approve_and_commit(&project, "Begin");
    project.edit("docs/rules/a.md", "moves to place 4", "moves to place 3");
    git(&project, "commit -qa --amend --no-edit");
    approve_and_commit(&project, "Move<b>further");
    project.write(
        "features/README.md",
        format!("{README}| 2 | So does another. |\n"),
    );
    project.write("features/b.feature", tagged(2).replace('4', "5"));
    approve_and_commit(&project, "Another");
    project
}

#[track_caller]
fn in_order(text: &str, words: &[&str]) {
    let mut rest = text;
    for each in words {
        holds(rest, each);
        rest = rest.split_once(each).unwrap().1;
    }
}

#[test]
fn with_no_tags_each_commit_is_told_and_each_story_has_its_own() {
    let project = repository();
    let approved = project.files("docs");
    project.run("build --history").exits(0).omits("warning");
    let told = [
        "Another",
        "1 scenario added",
        "Move&lt;b&gt;further",
        "Behaviour changed in 1 scenario",
        "<del>3",
        "<svg",
        "Begin",
    ];
    in_order(
        project
            .read(WHAT_CHANGED)
            .split_once("</ul></nav>")
            .unwrap()
            .1,
        &told,
    );
    in_order(
        &story(&project, "1"),
        &[
            "A roll moves.",
            "further",
            "<h4>Was</h4>",
            "Begin",
            "The story came, with 1 scenario",
        ],
    );
    lacks(&story(&project, "1"), "Another");
    lacks(&story(&project, "2"), "further");
    for page in ["index.html", "a.html", "_rulebook/coverage.html"] {
        holds(
            &project.read(&format!("target/rulebook/html/{page}")),
            "index~story-1.html",
        );
    }
    assert_eq!(project.files("docs"), approved);

    project.run("build").exits(0);
    assert!(!project.path(WHAT_CHANGED).exists());
}

#[test]
fn a_story_keeps_its_history_when_its_book_moves() {
    let project = repository();
    std::fs::rename(project.path("features"), project.path("game")).unwrap();
    std::fs::create_dir(project.path("features")).unwrap();
    std::fs::rename(project.path("game"), project.path("features/game")).unwrap();
    project.run("approve --force").exits(0);
    approve_and_commit(&project, "Tidy");
    project.run("build --history").exits(0);
    let page = project.read("target/rulebook/html/game/index~story-1.html");
    in_order(
        &page,
        &["moved to this book", "Behaviour changed", "The story came"],
    );
}

#[test]
fn tags_are_releases_and_a_merge_is_one_step() {
    let project = repository();
    git(&project, "tag v1 HEAD~2");
    git(&project, "tag -a -m two v2");
    git(&project, "checkout -qb side");
    project.edit("features/README.md", "A roll moves.", "A throw moves.");
    approve_and_commit(&project, "Reword");
    git(&project, "checkout -q main");
    git(&project, "merge -q --no-ff -m Merged side");
    project.run("build --history --single-file").exits(0);
    let site = project.read("target/rulebook/html/index.html");
    in_order(
        &site,
        &[
            "<h1>What changed",
            ">Since v2<",
            "Merged",
            ">v2<",
            "Behaviour changed in 1 scenario, 1 scenario added",
            ">v1<",
        ],
    );
    holds(&site, "Before, it said: “A roll moves.”");
}

#[test]
fn what_keeps_the_history_from_being_read_is_explained_and_fails_nothing() {
    let project = repository();
    let origin = format!("file://{}", project.path("").display());
    let clone = Project::with(&[]);
    git(&clone, &format!("clone -q --depth 2 {origin} ."));
    clone
        .run("build --history")
        .exits(0)
        .says("shallow clone")
        .says("--unshallow");
    in_order(
        &story(&clone, "1"),
        &["shallow clone", "The history begins"],
    );

    project.remove(".git");
    project
        .run("build --history")
        .exits(0)
        .says("cannot read a repository");
    git(&project, "init -q");
    git(&project, "commit -q --allow-empty -m Empty");
    project.edit("features/a.feature", "place 4", "place 9");
    project
        .run("build --history")
        .exits(1)
        .says("no approved pages yet");
}

#[test]
fn a_migration_from_format_1_is_no_change() {
    let project = Project::with(&[]);
    let fixture = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/pages-1");
    for file in walkdir::WalkDir::new(&fixture)
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().is_file())
    {
        project.write(
            &file
                .path()
                .strip_prefix(&fixture)
                .unwrap()
                .to_string_lossy()
                .replacen("approved", "docs/rules", 1),
            std::fs::read(file.path()).unwrap(),
        );
    }
    git(&project, "init -q");
    git(&project, "add .");
    git(&project, "commit -qm Released");
    approve_and_commit(&project, "Migrate");
    project.run("build --history").exits(0);
    in_order(
        &project.read(WHAT_CHANGED),
        &["Released", "The history begins, with"],
    );
    lacks(&project.read(WHAT_CHANGED), "Migrate");
}
