//! Past a limit, or at a file that cannot be read, the run is refused by name.

use std::fs;

use crate::project::{Project, ROLL};

#[track_caller]
fn refused(path: &str, text: &str, words: &str) {
    Project::with(&[(path, text)])
        .run("build")
        .exits(2)
        .says(words);
}

fn outline(steps: &str, rows: usize) -> String {
    format!(
        "Feature: F\nScenario Outline: S\n{steps}\nExamples:\n|n|\n{}",
        "|1|\n".repeat(rows)
    )
}

#[test]
fn a_file_of_ten_thousand_scenarios_is_read() {
    let scenarios: String = (0..10_000)
        .map(|n| format!("Scenario: Number {n}\nThen nobody has won\n"))
        .collect();
    let feature = format!("Feature: F\nBackground:\nGiven a new trivia game\n{scenarios}");
    Project::with(&[("a.feature", &feature)])
        .run("build --name 9999")
        .exits(0)
        .says("1 scenario");
}

#[test]
fn a_long_title_is_whole_only_on_the_first_page_of_its_feature() {
    let title = format!("{}end", "word ".repeat(1000));
    let scenarios = "Scenario: S\nGiven a new trivia game\n".repeat(101);
    let project = Project::with(&[("a.feature", &format!("Feature: {title}\n{scenarios}"))]);
    project.run("build").exits(0);

    let mut pages = project.files("target/rulebook/html");
    pages.retain(|_, html| html.contains("<article") && html.contains("data-source"));
    assert_eq!(pages.len(), 2, "{:?}", pages.keys());
    for (path, html) in pages {
        assert!(html.contains("word word"), "{path}");
        let heading = html
            .split_once("<h1")
            .unwrap()
            .1
            .split_once("</h1>")
            .unwrap()
            .0;
        assert_eq!(heading.contains(&title), path == "a.html", "{path}");
    }
}

#[test]
fn a_vast_file_is_refused() {
    let project = Project::with(&[("a.feature", ROLL)]);
    fs::File::create(project.path("features/vast.feature"))
        .unwrap()
        .set_len((64 << 20) + 1)
        .unwrap();
    project
        .run("build")
        .exits(2)
        .says("features/vast.feature: this file passes the limit of 64 MiB");
}

#[test]
fn folders_nest_only_so_deep() {
    Project::with(&[(&format!("{}a.feature", "d/".repeat(32)), ROLL)])
        .run("build")
        .exits(0);
    refused(
        &format!("{}a.feature", "d/".repeat(33)),
        ROLL,
        "the limit of 32 nested folders",
    );
}

#[cfg(unix)]
#[test]
fn a_fan_of_links_is_refused() {
    let project = Project::with(&[("a.feature", ROLL)]);
    let link = |target: String, path: String| {
        std::os::unix::fs::symlink(target, project.path(&path)).unwrap()
    };
    for depth in 0..=24 {
        project.write(&format!("fan/{depth}/empty"), "");
    }
    for (depth, name) in (0..24).flat_map(|depth| [(depth, "a"), (depth, "b")]) {
        link(format!("../{}", depth + 1), format!("fan/{depth}/{name}"));
    }
    link("../fan/0".into(), "features/fan".into());
    project.run("build").exits(2).says("the limit of 100 ways");
}

#[test]
fn a_single_file_holds_a_large_image_once() {
    let image = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg">{}</svg>"#,
        " ".repeat(200_000)
    );
    let feature = format!(
        "Feature: F\n{}\nScenario: S\nGiven a new trivia game\nThen nobody has won\n",
        "![x](i.svg)\n".repeat(50)
    );
    let project = Project::with(&[("a.feature", &feature), ("i.svg", &image)]);
    project.run("build --single-file").exits(0);
    let site = project.read("target/rulebook/html/index.html");
    assert_eq!(
        [
            site.matches("data:image/svg").count(),
            site.matches("<img data-same").count()
        ],
        [1, 49]
    );
}

#[test]
fn the_short_rows_of_a_vast_ragged_table_stay_short() {
    let rows = |last: &str| {
        format!(
            r#"{{"cells":[{}"h"]}},{}{{"cells":["{last}"]}}"#,
            r#""h","#.repeat(2000),
            r#"{"cells":["x"]},"#.repeat(2000)
        )
    };
    let project = Project::with(&[]);
    let run = |last: &str, command: &str| {
        let step = format!(
            r#"{{"keyword":"Then ","name":"it is:","line":3,"rows":[{}],"result":{{"status":"passed"}}}}"#,
            rows(last)
        );
        project.write(
            "run.json",
            format!(r#"[{{"uri":"a.feature","name":"F","elements":[{{"name":"S","line":2,"steps":[{step}]}}]}}]"#),
        );
        project.run(&format!("{command} --results run.json"))
    };
    run("old", "approve").exits(0);
    run("new", "check").exits(1).says("new");
    assert!(
        project
            .files("target")
            .values()
            .all(|text| text.len() < 1_000_000)
    );
}

#[test]
fn too_many_scenarios_are_refused() {
    refused(
        "a.feature",
        &outline("* <n>", 500_001),
        "a.feature:2: the specs expand past the limit of 500000 scenarios",
    );
}

#[test]
fn a_small_file_that_stands_for_a_vast_one_is_refused() {
    let steps = "* <n>\n".repeat(5000);
    let background = format!(
        "Feature: F\nBackground:\n{steps}{}",
        "Scenario:\n* s\n".repeat(5000)
    );
    let long_value =
        outline(&format!("* {}", "<n>".repeat(20_000)), 0) + &format!("|{}|", "x".repeat(60_000));
    for feature in [outline(&steps, 5000), background, long_value] {
        refused(
            "a.feature",
            &feature,
            "the specs expand past the limit of 1024 MiB of steps",
        );
    }
}

#[test]
fn too_many_tags_or_catalogue_columns_are_refused() {
    refused(
        "a.feature",
        &format!("{}\n{ROLL}", "@tag ".repeat(501)),
        "a.feature:3: this scenario passes the limit of 500 tags",
    );
    refused(
        "README.md",
        &format!("| Story |{}", " x |".repeat(50)),
        "README.md:1: this catalogue passes the limit of 50 columns",
    );
}

#[test]
fn reading_stops_after_a_hundred_errors() {
    let ran = Project::with(&[("a.feature", &"not Gherkin\n".repeat(1000))])
        .run("build")
        .exits(2);
    ran.says("a.feature:100: too many errors")
        .omits("a.feature:101");
}

#[test]
fn deeply_nested_prose_is_no_danger() {
    let prose = format!(
        "Rolling\n{} deep\n\n{}\n",
        ">".repeat(20_000),
        "[".repeat(20_000)
    );
    Project::with(&[("a.feature", &ROLL.replace("Rolling\n", &prose))])
        .run("build")
        .exits(0);
}

#[test]
#[cfg(unix)]
fn symlink_loops_and_unreadable_files_are_all_named() {
    use std::os::unix::fs::symlink;

    let project = Project::with(&[("book/a.feature", ROLL)]);
    symlink("..", project.path("features/book/up")).unwrap();
    symlink("self.feature", project.path("features/self.feature")).unwrap();
    symlink("nowhere", project.path("features/dangling.feature")).unwrap();
    assert!(
        std::process::Command::new("mkfifo")
            .arg(project.path("features/pipe.feature"))
            .status()
            .unwrap()
            .success()
    );
    let ran = project
        .run("build")
        .exits(2)
        .says("features/book/up: this symlink makes a loop");
    ran.says("features/self.feature: cannot read")
        .says("features/dangling.feature: cannot read")
        .says("features/pipe.feature: this is not an ordinary file");
}
