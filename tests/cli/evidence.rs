//! Evidence that is never the same twice: `[scrub]`, `[images]` and `[attachments]`.

mod older_pages;
mod scrubbing;

use image::{
    ExtendedColorType, Frame, ImageEncoder, Rgba, RgbaImage,
    codecs::{
        gif::GifEncoder,
        png::{CompressionType, FilterType, PngEncoder},
    },
};
use serde_json::json;

use crate::{
    foreign::{Case, passed},
    project::{Project, ROLL, Ran, holds, lacks},
};

fn run(project: &Project, command: &str, settings: &str, case: Case) -> Ran {
    project.has_run(&[("shop", &[case])]).write(
        "rulebook.toml",
        format!("results = ['run.ndjson']\n{settings}"),
    );
    project.run(command)
}

fn id(number: u32) -> String {
    format!("{number:08x}-1ff3-4f55-8d0f-ff8d2fc70e25")
}

/// An order that is placed and then fetched, shown in every kind of figure.
fn order(placed: u32, fetched: u32) -> Case {
    let (time, reference) = (
        format!("2026-03-0{placed}T08:46:10.507Z"),
        format!("ORD-{}", 7000 + placed),
    );
    let reply = format!(
        r#"{{"id":"{}","at":"{time}","token":"t0ken-of-{placed}","total":10.50}}"#,
        id(placed)
    );
    passed("A")
        .attaching("application/json", reply)
        .attaching("text/plain", format!("GET /orders/{}\nDate: Mon, 0{placed} Mar 2026 08:46:10 GMT", id(fetched)))
        .attaching("text/uri-list", format!("https://example.com/{}?at={}", id(placed), time.replace(':', "%3A")))
        .showing(json!({"caption": format!("{reference} is placed."), "figure": {"type": "table", "rows": [["id"], [id(placed)]]}}))
}

const SCRUB: &str =
    "[scrub]\nkinds = [\"uuid\", \"timestamp\"]\npatterns = ['ORD-\\d+']\njson = [\"$..token\"]";

#[test]
fn a_failed_check_gives_the_settings_that_settle_it() {
    let project = Project::with(&[]);
    run(&project, "approve", "", order(1, 1)).exits(0);
    run(&project, "check", "", order(2, 2)).exits(1).says(SCRUB);
    run(&project, "check", "", order(2, 3))
        .exits(1)
        .omits("[scrub]");
    run(
        &project,
        "check",
        "",
        order(2, 2).attaching("text/plain", "More"),
    )
    .exits(1)
    .omits("[scrub]");

    run(&project, "approve", SCRUB, order(1, 1)).exits(0);
    run(&project, "check", SCRUB, order(2, 2)).exits(0);
    let page = project.read("docs/rules/shop.md");
    for words in [
        "\"id\": \"‹uuid 1›\"",
        "\"token\": \"‹token 1›\"",
        "10.50",
        "/orders/‹uuid 1›",
        "▸ ‹value 1› is placed.",
    ] {
        holds(&page, words);
    }
    run(&project, "check", SCRUB, order(2, 3))
        .exits(1)
        .says("‹uuid 2›")
        .omits("[scrub]");
}

#[test]
fn times_that_are_equal_by_chance_can_go_unnumbered() {
    let times = |second: u8| {
        passed("A").attaching(
            "text/plain",
            format!("2026-03-01 08:46:10 to 2026-03-01 08:46:{second}"),
        )
    };
    let (project, settings) = (Project::with(&[]), "[scrub]\nkinds = [\"timestamp\"]");
    let unnumbered = format!("{settings}\nunnumbered = [\"timestamp\"]");
    run(&project, "approve", settings, times(10)).exits(0);
    run(&project, "check", settings, times(11))
        .exits(1)
        .says(&unnumbered);
    run(&project, "approve", &unnumbered, times(10)).exits(0);
    run(&project, "check", &unnumbered, times(11)).exits(0);
}

#[test]
fn what_the_scenario_itself_gives_is_not_scrubbed() {
    for given in [id(1), "aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa".into()] {
        let fetching = |found| {
            Case {
                step: format!("order {given} is found"),
                ..passed("A")
            }
            .attaching("text/plain", found)
        };
        let project = Project::with(&[]);
        run(&project, "approve", SCRUB, fetching(given.clone())).exits(0);
        run(&project, "check", SCRUB, fetching(id(2))).exits(1);
    }
}

#[test]
fn numbers_stay_json_and_long_texts_are_scrubbed_too() {
    let settings = "[scrub]\nkinds = ['epoch', 'uuid']\njson = ['$.session', '$.gone']";
    let replies = |number: u32, filler: &str| {
        let reply = format!(
            r#"{{"at":{},"session":{{"n":{number}}},"gone":null}}"#,
            1_798_188_370 + number
        );
        passed("A")
            .attaching("application/json", reply)
            .attaching("text/csv", id(number) + &filler.repeat(70_000))
    };
    let project = Project::with(&[]);
    run(&project, "approve", settings, replies(1, "x")).exits(0);
    holds(
        &project.read("docs/rules/shop.md"),
        "```json\n  {\n    \"at\": \"‹epoch 1›\",\n    \"gone\": null,\n    \"session\": \"‹sessionObject 1›\"",
    );
    run(&project, "check", settings, replies(2, "x")).exits(0);
    run(&project, "check", settings, replies(2, "y")).exits(1);
}

#[test]
fn a_live_run_is_scrubbed_and_reads_back_the_same() {
    let project = Project::with(&[("roll.feature", ROLL)]);
    project.write(
        "rulebook.toml",
        "[scrub]\npatterns = ['Pat', 'Turn (?<value>\\d)', 'value \\d']",
    );
    project.run("approve --emit-messages run.ndjson").exits(0);
    let page = project.read("docs/rules/roll.md");
    holds(&page, "a trivia game with Chet and Pat");
    assert_eq!(page.matches("Pat").count(), 1, "{page}");
    project.run("check --results run.ndjson").exits(0);
}

#[test]
fn a_wrong_setting_is_refused_with_its_line() {
    for (settings, words) in [
        ("[scrub]\nkinds = ['uid']", "The nearest is \"uuid\""),
        ("[scrub]\npatterns = ['(']", "no regular expression"),
        ("[scrub]\npatterns = ['x*']", "matches empty text"),
        ("[scrub]\njson = ['token']", "no JSONPath"),
        ("[images]\ntolerance = 10", "from 0 to 1"),
        ("[images]\nmax_pixels = 1", "The nearest is \"max-pixels\""),
        ("[attachments]\nshow = []", "The nearest is \"show-only\""),
    ] {
        run(&Project::with(&[]), "build", settings, passed("A"))
            .exits(2)
            .says("rulebook.toml:3")
            .says(words);
    }
}

/// A grey square with `spots` black pixels.
fn screenshot(grey: u8, spots: u32, compression: CompressionType) -> Case {
    let pixel = |x, y| {
        if y * 20 + x < spots {
            Rgba([0, 0, 0, 255])
        } else {
            Rgba([grey, grey, grey, 255])
        }
    };
    let mut png = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut png, compression, FilterType::NoFilter);
    encoder
        .write_image(
            &RgbaImage::from_fn(20, 20, pixel),
            20,
            20,
            ExtendedColorType::Rgba8,
        )
        .unwrap();
    passed("A").attaching("image/png", png)
}

#[test]
fn images_are_compared_by_their_pixels_and_drift_cannot_add_up() {
    let (project, settings) = (
        Project::with(&[]),
        "[images]\ntolerance = 0.1\nmax-pixels = 5",
    );
    let shot = |grey, spots| screenshot(grey, spots, CompressionType::Fast);
    run(
        &project,
        "approve",
        "",
        screenshot(200, 0, CompressionType::Best),
    )
    .exits(0);
    let approved = project.files("docs/rules");
    run(&project, "check", "", shot(200, 0)).exits(0);
    run(&project, "check", "", shot(201, 0)).exits(1);
    run(&project, "check", settings, shot(220, 5)).exits(0);
    run(&project, "check", settings, shot(220, 6))
        .exits(1)
        .says("6×1 pixels");
    run(&project, "approve", settings, shot(220, 0))
        .exits(0)
        .says("Nothing to approve");
    run(&project, "check", settings, shot(240, 0)).exits(1);

    run(
        &project,
        "approve",
        settings,
        shot(220, 0).attaching("text/plain", "New"),
    )
    .exits(0)
    .says("updated");
    let images =
        |files: std::collections::BTreeMap<String, String>| files.into_keys().collect::<Vec<_>>();
    assert_eq!(images(project.files("docs/rules")), images(approved));
}

#[test]
fn a_later_picture_of_an_animation_is_gated() {
    let animation = |last: u8| {
        let (mut gif, frames) = (
            Vec::new(),
            [0, last].map(|grey| Frame::new(RgbaImage::from_pixel(2, 2, Rgba([grey; 4])))),
        );
        GifEncoder::new(&mut gif).encode_frames(frames).unwrap();
        passed("A").attaching("image/gif", gif)
    };
    let project = Project::with(&[]);
    run(&project, "approve", "", animation(100)).exits(0);
    run(&project, "check", "", animation(200))
        .exits(1)
        .says("animated");
}

#[test]
fn what_is_only_shown_is_in_the_site_and_not_in_the_gate() {
    let settings = "[attachments]\nshow-only = ['application/zip', 'video/*', 'screenshot']";
    let evidence = |bytes: &str, total: &str| {
        let case = passed("A")
            .attaching("application/zip", format!("PK\0{bytes}"))
            .called("trace");
        let case = case
            .attaching("video/webm", bytes)
            .called("run \"1\".webm")
            .attaching("image/png", [b"\x89", bytes.as_bytes()].concat())
            .called("Screenshot.png");
        case.attaching("text/plain", total)
    };
    let project = Project::with(&[]);
    run(&project, "approve", settings, evidence("one", "3")).exits(0);
    assert_eq!(project.files("docs/rules").len(), 2, "no image is approved");
    lacks(&project.read("docs/rules/shop.md"), "trace");
    run(&project, "check", settings, evidence("two", "4")).exits(1);
    run(&project, "check", settings, evidence("two", "3")).exits(0);
    let page = project.read("target/rulebook/html/shop.html");
    for words in [
        "download=\"trace.zip\"",
        "download=\"run &quot;1&quot;.webm\"",
        "<video controls",
        "<img ",
    ] {
        holds(&page, words);
    }
    assert_eq!(page.matches("Not compared").count(), 3);
}

#[test]
fn each_kind_takes_its_values_and_no_others() {
    let settings =
        "[scrub]\nkinds = ['uuid', 'timestamp', 'epoch', 'jwt', 'hex', 'port']\njson = ['$.key']";
    for (text, scrubbed) in [
        (
            "2026-03-01 08:46:10.5+01 on 2026-03-02",
            "‹timestamp 1› on 2026-03-02",
        ),
        ("2026-03-01 08:46:10,250", "‹timestamp 1›,250"),
        (
            "user_1798188371 at 0.1712345678",
            "user_‹epoch 1› at 0.1712345678",
        ),
        (
            "id_0123456789abcdef01234567 eyJhb.eyJz.c2ln",
            "id_‹hex 1› ‹jwt 1›",
        ),
        ("localhost%3A49151", "localhost%3A‹port 1›"),
        (r#"{"key":""}"#, r#"{"key":""}"#),
        (r#"{"key":["a"]}"#, r#"{"key":"‹keyList 1›"}"#),
    ] {
        let project = Project::with(&[]);
        run(
            &project,
            "build",
            settings,
            passed("A").attaching("text/plain", text),
        )
        .exits(0);
        holds(
            &project.read("target/rulebook/markdown/shop.md"),
            &format!("  {scrubbed}\n"),
        );
    }
}

#[test]
fn another_teams_words_make_no_exploration() {
    let visit = |step: &str, number: u32, distance: u32| Case {
        step: step.into(),
        ..passed("A").showing(json!({
            "caption": format!("Walked: {distance} km"),
            "figure": {"type": "transcript", "text": format!("visit {}", id(number))},
        }))
    };
    for step in [
        "every case is tried:",
        "3 random walks of 9 moves are taken",
        "the dog is out",
    ] {
        let project = Project::with(&[]);
        run(&project, "approve", SCRUB, visit(step, 1, 3)).exits(0);
        run(&project, "check", SCRUB, visit(step, 2, 3)).exits(0);
        run(&project, "check", SCRUB, visit(step, 3, 8))
            .exits(1)
            .says("8 km")
            .omits("went differently");
    }
}
