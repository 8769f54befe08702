//! Whatever makes the gate lenient is told, and reaches no further than it says.

use std::io::Cursor;

use image::{ImageFormat, Rgba, RgbaImage};

use crate::{
    foreign::{Case, passed},
    project::{Project, ROLL, Ran, holds, lacks},
    pull_requests::git,
};

const SUMMARY: &str = "target/rulebook/summary.md";
const REVIEW: &str = "target/rulebook/review.html";

fn grey(width: u32, height: u32, shade: u8) -> RgbaImage {
    RgbaImage::from_pixel(width, height, Rgba([shade, shade, shade, 255]))
}

fn with_dots(mut image: RgbaImage, dots: &[(u32, u32)]) -> RgbaImage {
    for &(x, y) in dots {
        image.put_pixel(x, y, Rgba([255, 0, 0, 255]));
    }
    image
}

/// A scenario that attaches an image, which is named after it.
fn shot(title: &str, image: RgbaImage) -> Case {
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).unwrap();
    passed(title)
        .attaching("image/png", png.into_inner())
        .called(&format!("{title}.png"))
}

fn run(project: &Project, command: &str, settings: &str, cases: &[Case]) -> Ran {
    project.has_run(&[("shop", cases)]);
    project.write(
        "rulebook.toml",
        format!("results = ['run.ndjson']\n{settings}"),
    );
    project.run(command)
}

fn approved(cases: &[Case]) -> Project {
    let project = Project::with(&[]);
    run(&project, "approve", "", cases).exits(0);
    project
}

pub fn commit_all(project: &Project) {
    project.write(".gitignore", "target\n");
    git(project, "init -q");
    git(project, "add -A");
    git(project, "commit -qm step");
}

#[test]
fn check_counts_the_images_that_passed_by_tolerance_and_names_the_nearest() {
    let plain = |title| shot(title, grey(30, 30, 100));
    let project = approved(&[plain("Cart"), plain("Till"), plain("Door")]);
    let settings = "[images]\ntolerance = 0.2\nmax-pixels = 4";
    let dotted = shot("Cart", with_dots(grey(30, 30, 100), &[(0, 0), (1, 0)]));

    let words = "2 images passed only by tolerance. The nearest to the limit is \
        “Till.png (image/png)” of “Till” in shop.md: a colour moved by 0.196, and tolerance is 0.2.";
    let cases = [
        dotted.clone(),
        shot("Till", grey(30, 30, 150)),
        plain("Door"),
    ];
    run(&project, "check", settings, &cases)
        .exits(0)
        .says(words);
    holds(&project.read(SUMMARY), "2 images passed only by tolerance.");

    let cases = [dotted, shot("Till", grey(30, 30, 101)), plain("Door")];
    run(&project, "check", settings, &cases)
        .exits(0)
        .says("of “Cart” in shop.md: 2 pixels changed, and max-pixels is 4.");

    let cases = [plain("Cart"), plain("Till"), plain("Door")];
    run(&project, "check", settings, &cases)
        .exits(0)
        .omits("tolerance");
}

#[test]
fn an_icon_that_max_pixels_lets_change_entirely_is_named() {
    let project = approved(&[shot("Tick", grey(8, 8, 0))]);
    run(
        &project,
        "check",
        "[images]\nmax-pixels = 500",
        &[shot("Tick", grey(8, 8, 255))],
    )
    .exits(0)
    .says("Over half of the pixels changed in 1 passing image, such as “Tick.png");
}

#[test]
fn pixels_that_come_or_go_count_towards_max_pixels() {
    let project = approved(&[shot("Page", grey(30, 20, 100))]);
    let check = |settings, image| run(&project, "check", settings, &[shot("Page", image)]);
    let thirty = "[images]\nmax-pixels = 30";

    check(thirty, grey(30, 21, 100))
        .exits(0)
        .says("30 pixels changed");
    check(thirty, grey(30, 19, 100)).exits(0);
    check(thirty, with_dots(grey(30, 21, 100), &[(3, 3)])).exits(1);
    // This one has nearly the same area, but a column has come and a row has gone.
    check(thirty, grey(31, 19, 100)).exits(1);
    check("[images]\ntolerance = 1", grey(30, 21, 100))
        .exits(1)
        .says("the image is 30×21 pixels; was 30×20");
}

const CLOCK: &str = "[[images.ignore]]\nname = 'TI*'\nx = 10\ny = 0\nwidth = 5\nheight = 4\n";

#[test]
fn an_ignored_region_hides_only_its_own_pixels_in_the_images_that_it_names() {
    let dotted = |title, dots: &[(u32, u32)]| shot(title, with_dots(grey(30, 30, 100), dots));
    let project = approved(&[dotted("Till", &[]), dotted("Cart", &[])]);
    let check = |till, cart| {
        run(
            &project,
            "check",
            CLOCK,
            &[dotted("Till", till), dotted("Cart", cart)],
        )
    };

    check(&[(10, 0), (14, 3)], &[])
        .exits(0)
        .says("1 passing image changed inside an ignored region")
        .omits("by tolerance");
    check(&[(10, 0)], &[(10, 0)])
        .exits(1)
        .says("Behaviour changed (1)")
        .says("› Cart");
    lacks(&project.read(REVIEW), "hatch");

    check(&[(10, 0), (15, 3)], &[])
        .exits(1)
        .says("changed: 1×1 pixels at 15, 3.");
    holds(
        &project.read(REVIEW),
        r#"<rect x="10" y="0" width="5" height="4" fill="url(#hatch-0)"/>"#,
    );

    let everywhere = CLOCK.replace("name = 'TI*'\n", "");
    let cases = [dotted("Till", &[(10, 0)]), dotted("Cart", &[(10, 0)])];
    run(&project, "check", &everywhere, &cases)
        .exits(0)
        .says("2 passing images");
    run(
        &project,
        "check",
        &CLOCK.replace("width = 5", "width = 0"),
        &cases,
    )
    .exits(2)
    .says("rulebook.toml:6")
    .says("a whole number from 1");
}

#[test]
fn diff_tells_the_settings_first_and_shows_a_change_that_they_would_excuse() {
    let project = approved(&[shot("Till", grey(30, 30, 255))]);
    commit_all(&project);
    let black = [shot("Till", grey(30, 30, 0))];
    run(&project, "approve", "", &black).exits(0);

    let settings =
        format!("title = 'Shop'\njobs = 2\ntags = 'not @slow'\n[images]\ntolerance = 1\n{CLOCK}");
    let said = run(&project, "diff --base HEAD", &settings, &black)
        .exits(0)
        .says("3 settings of the gate changed, Behaviour changed in 1 scenario")
        .says("`images.tolerance` is 1; was 0, so the gate is looser.")
        .says("`images.ignore` gains { height = 4, name = \"TI*\", width = 5, x = 10, y = 0 }")
        .says("`tags` is \"not @slow\"; was \"\".")
        .says("100.0% of the image changed")
        .omits("jobs");
    for report in [said.text, project.read(SUMMARY), project.read(REVIEW)] {
        let setting = report.find("images.tolerance").unwrap();
        assert!(
            setting < report.find("of the image changed").unwrap(),
            "{report}"
        );
    }
}

#[test]
fn diff_tells_a_settings_file_that_is_deleted_or_was_unreadable() {
    let project = Project::approved(&[("a.feature", ROLL)]);
    project.write("rulebook.toml", "\u{feff}whole = true\r\n");
    commit_all(&project);
    project.remove("rulebook.toml");
    let mut diff = project.command();
    diff.args(["diff", "--base", "HEAD"])
        .env("GITHUB_ACTIONS", "true");
    Ran::of(&mut diff)
        .exits(0)
        .says("`whole` is false; was true, so the gate is looser.")
        .says("::notice file=rulebook.toml,")
        .omits("No changes");

    project.write("rulebook.toml", "whole = yes");
    commit_all(&project);
    project.write("rulebook.toml", "whole = true");
    project
        .run("diff --base HEAD")
        .exits(0)
        .says("The base's rulebook.toml cannot be read")
        .says("so the gate is stricter");
}

#[test]
fn diff_tells_a_page_that_goes_back_to_an_older_format_even_under_a_new_name() {
    let project = Project::approved(&[("a.feature", ROLL)]);
    commit_all(&project);
    project.edit("docs/rules/a.md", "format 3", "format 1");
    project
        .run("diff --base HEAD")
        .exits(0)
        .says("1 page put back in an older format")
        .says("from format 3 to format 1")
        .says("the checksums of downloads")
        .omits("with the same behaviour");

    git(&project, "mv docs/rules/a.md docs/rules/b.md");
    project
        .run("diff --base HEAD")
        .says("1 page put back in an older format");

    git(&project, "mv docs/rules/b.md docs/rules/a.md");
    commit_all(&project);
    project.run("approve").exits(0);
    project
        .run("diff --base HEAD")
        .says("No changes")
        .says("with the same behaviour");
}

#[test]
fn a_filter_that_leaves_nothing_out_of_a_whole_run_keeps_the_orphan_check() {
    let with_pending = format!("{ROLL}  @pending\n  Scenario: Later\n    Given a plan\n");
    let project = Project::approved(&[("a.feature", &with_pending), ("b.feature", ROLL)]);
    project.remove("features/b.feature");
    for options in [
        "--name=",
        "--whole --name roll",
        "--whole --only a.feature",
        "--whole --shard 1/1",
    ] {
        project
            .run(&format!("check {options}"))
            .exits(1)
            .says("orphaned  docs/rules/b.md")
            .omits("partial run");
    }
    project
        .run("check --only a.feature")
        .exits(0)
        .says("partial run");
}

#[test]
fn a_filter_keeps_the_orphan_check_of_whole_results_too() {
    let cases = [passed("Pay"), passed("Later").tagged("@pending").left_out()];
    let project = Project::with(&[]);
    project.has_run(&[("shop", &cases), ("gone", &[passed("Pay")])]);
    project.run("approve --results run.ndjson").exits(0);

    project.remove("features/gone.feature");
    run(&project, "check --name Pay", "whole = true", &cases)
        .exits(1)
        .says("orphaned  docs/rules/gone.md");
}
