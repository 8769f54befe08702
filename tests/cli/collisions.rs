//! No two scenarios, features or files share a page or an anchor.

use std::collections::HashSet;

use crate::project::{Project, ROLL, holds};

fn titled(index: usize) -> String {
    ROLL.replace("Rolling", &format!("Number {index} here"))
}

/// Each of `count` features is on a page of its own in both formats, even where case is ignored.
#[track_caller]
fn each_has_a_page(project: &Project, count: usize) {
    project.run("approve").exits(0);
    project.run("check").exits(0);
    for folder in ["docs/rules", "target/rulebook/html"] {
        let files = project.files(folder);
        let folded: HashSet<_> = files.keys().map(|path| path.to_lowercase()).collect();
        assert_eq!(folded.len(), files.len(), "{:?}", files.keys());
        for index in 0..count {
            let headings = [
                format!("\n# Number {index} here\n"),
                format!("Number {index} here</h1>"),
            ];
            let pages = files
                .values()
                .filter(|page| headings.iter().any(|heading| page.contains(heading)));
            assert_eq!(pages.count(), 1, "feature {index} in {:?}", files.keys());
        }
    }
    holds(&project.read("docs/rules/README.md"), "rulebook index");
}

fn project_of(paths: &[&str]) -> Project {
    let project = Project::with(&[]);
    paths.iter().enumerate().for_each(|(index, path)| {
        project.write(&format!("features/{path}.feature"), titled(index))
    });
    project
}

#[test]
fn reserved_and_look_alike_names_get_pages_of_their_own() {
    let paths = [
        "README",
        "index",
        "a/README",
        "a/index",
        "a/x",
        "b/x",
        "a",
        "a.md/x",
        "a.html/x",
        "_rulebook/steps",
        "_images/x",
        "规则",
        "游戏",
        "правила",
        "x y",
        "x-y",
        "x_y",
        "x.y",
        "x~2",
    ];
    each_has_a_page(&project_of(&paths), paths.len());
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_only_linux_tells_apart_get_pages_of_their_own() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

    let paths = [
        "roll", "Roll", "ROLL", "readme", "README", "d/x", "D/x", "é", "É", "e\u{301}", "a?", "a*",
        "con",
    ];
    let project = project_of(&paths);
    for (index, name) in [b"caf\xe9.feature", b"caf\xe8.feature"]
        .into_iter()
        .enumerate()
    {
        std::fs::write(
            project.path("features").join(OsStr::from_bytes(name)),
            titled(paths.len() + index),
        )
        .unwrap();
    }
    each_has_a_page(&project, paths.len() + 2);
    holds(&project.read("docs/rules/roll.md"), "Number 0 here");
}

#[test]
#[cfg(unix)]
fn the_longest_names_get_pages_of_their_own() {
    let stem = "名".repeat(82);
    each_has_a_page(&project_of(&[&format!("{stem}1"), &format!("{stem}~")]), 2);
}

#[test]
fn same_named_features_keep_their_own_results() {
    let project = Project::with(&[
        ("a/x.feature", ROLL),
        ("b/x.feature", &ROLL.replace("place 4", "place 5")),
    ]);
    project
        .run("build")
        .exits(1)
        .says("features/b/x.feature:5")
        .omits("features/a/x.feature");
    holds(
        &project.read("target/rulebook/markdown/a/x.md"),
        "✅ passed",
    );
    holds(
        &project.read("target/rulebook/markdown/b/x.md"),
        "❌ failed",
    );
}

#[test]
fn same_named_scenarios_get_titles_and_anchors_of_their_own() {
    let names = [
        "Same", "Same", "Same (2)", "same", "Same!", "同じ", "違う", "", "", "🎲", "🎯",
    ];
    let scenario = |name: &&str| {
        ROLL.replace("Feature: Rolling\n", "")
            .replace("A roll moves Chet", name)
    };
    let feature = format!(
        "@story-1\nFeature: Same\n{}",
        names.iter().map(scenario).collect::<String>()
    );
    let project = Project::approved(&[
        ("a.feature", &feature),
        ("README.md", "| Story |\n|---|\n| 1 |\n"),
    ]);
    project.run("check").exits(0);
    let page = project.read("docs/rules/a.md");
    let titles: HashSet<_> = page
        .lines()
        .filter(|line| line.starts_with("## "))
        .collect();
    assert_eq!(titles.len(), names.len(), "{titles:?}");
    let html = project.read("target/rulebook/html/a.html");
    let ids: Vec<_> = html
        .split(" id=\"")
        .skip(1)
        .filter_map(|rest| rest.split('"').next())
        .collect();
    assert!(ids.len() >= names.len());
    assert_eq!(
        ids.iter().collect::<HashSet<_>>().len(),
        ids.len(),
        "{ids:?}"
    );
}
