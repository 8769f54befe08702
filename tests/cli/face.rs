//! The team's logo and style sheet, `--about`, and the badge.

use crate::project::{Project, ROLL, holds, lacks};

const LOGO: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>"#;
const HOME: &str = "target/rulebook/html/index.html";
const BADGE: &str = "target/rulebook/badge.svg";

fn project_with_a_face() -> Project {
    let project = Project::approved(&[("roll.feature", ROLL)]);
    project.write("brand/logo.svg", LOGO);
    project.write(
        "brand/own.css",
        "/* </style> */ h1 { background: url(logo.svg) }",
    );
    project.write(
        "rulebook.toml",
        "[site]\nlogo = 'brand/logo.svg'\nstylesheet = 'brand/own.css'",
    );
    project
}

#[test]
fn the_site_has_the_face_and_no_approved_page_does() {
    let project = project_with_a_face();
    project
        .run("check --about browser=<b>=1 --about unset=")
        .exits(0);
    let site = project.files("target/rulebook/html");
    holds(&site["index.html"], "<dt>browser</dt><dd>&lt;b&gt;=1</dd>");
    lacks(&site["index.html"], "unset");
    holds(&site["roll.html"], "team.css");
    holds(
        &site["_rulebook/team.css"],
        "url(data:image/svg+xml;base64,",
    );
    let (logo, _) = site.iter().find(|(_, text)| *text == LOGO).unwrap();
    holds(&site["roll.html"], &format!("<img src=\"{logo}\""));
}

#[test]
fn the_single_file_holds_the_face() {
    let project = project_with_a_face();
    project.run("build --single-file --about build=7").exits(0);
    assert_eq!(project.files("target/rulebook/html").len(), 1);
    let page = project.read(HOME);
    holds(&page, "<img src=\"data:image/svg+xml;base64,");
    holds(&page, r"<style>/* <\/style> */ h1");
    holds(&page, "<dt>build</dt><dd>7</dd>");
    holds(&project.read(BADGE), "1 passed, 0 failed");
}

#[test]
fn a_face_that_cannot_be_shown_is_refused() {
    let project = project_with_a_face();
    project
        .run("build --about Firefox")
        .exits(2)
        .says("KEY=VALUE");
    project.write("brand/own.css", "\nh1 { background: url(gone.png) }");
    project
        .run("build")
        .exits(2)
        .says("own.css:2: cannot read \"gone.png\"");
    project.write("brand/logo.svg", "A logo");
    project.run("build").exits(2).says("the logo is no image");
}

#[test]
fn the_badge_counts_this_run_and_keeps_text_as_text() {
    let failing = ROLL.replace("place 4", "place 5");
    let project = Project::with(&[("roll.feature", ROLL), ("wrong.feature", &failing)]);
    project.write("rulebook.toml", "title = '<Tom> & Co'");
    project.run("build").exits(1);
    holds(
        &project.read(BADGE),
        "&lt;Tom&gt; &amp; Co: 1 passed, 1 failed",
    );
    project.run("build --only roll.feature").exits(0);
    holds(&project.read(BADGE), "1 passed, 0 failed, partial");

    project.write("features/wrong.feature", "Scenario: No feature");
    project.run("build").exits(2);
    assert!(!project.path(BADGE).exists());
}

#[test]
fn a_badge_that_somebody_else_made_is_kept() {
    let project = Project::with(&[("roll.feature", ROLL)]);
    project.write(BADGE, LOGO);
    project.run("build").exits(0).says("the run has no badge");
    assert_eq!(project.read(BADGE), LOGO);
}
