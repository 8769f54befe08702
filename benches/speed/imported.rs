//! Runs that cucumber-js made, beside the other tools that report on them.

use std::{fs, io::Cursor, path::Path, process::Command};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::json;

use crate::{
    RUNS, SIZE, check, cucumber_js, installed_peers,
    measure::{in_turns, once},
    rulebook,
    suites::{self, Shape},
    write,
};

pub fn beside_the_peers(root: &Path) {
    let peer = installed_peers(root);
    let project = suites::project(&root.join("imported"), Shape::ManyFiles, SIZE);
    let formats = ["message:run.ndjson", "json:json/run.json"];
    once(
        cucumber_js(&peer, &project, &formats).env("ATTACH", "yes"),
        0,
    );
    let node = |script: &str, arguments: &str| {
        _ = fs::remove_dir_all(project.join("report"));
        once(
            Command::new("node")
                .current_dir(&project)
                .arg(peer.join(script))
                .args(arguments.split(' ')),
            0,
        )
    };
    node("split.mjs", "json/run.json split");
    write(
        &project.join("scrub.toml"),
        "approved = \"docs/scrubbed\"\n[scrub]\nkinds = [\"uuid\", \"timestamp\"]\n",
    );
    let options = [
        "--results run.ndjson",
        "--results run.ndjson --config scrub.toml",
        "--results json/run.json",
        "--results json/run.json --config scrub.toml",
    ];
    // Both formats give the same pages.
    for options in &options[..2] {
        once(&mut rulebook(&project, &format!("approve {options}")), 0);
    }
    let [
        messages,
        scrubbed_messages,
        json,
        scrubbed_json,
        reporter,
        allure,
    ] = in_turns(RUNS, |side| match side {
        0..4 => check(&project, &format!("check {}", options[side]), 0, 1),
        4 => node("report.mjs", "json report"),
        _ => node(
            "node_modules/allure/cli.js",
            "generate split --output report",
        ),
    });
    println!(
        "multiple-cucumber-html-reporter {reporter}\nAllure                          {allure}"
    );
    for (results, plain, scrubbed) in [
        ("run.ndjson", messages, scrubbed_messages),
        ("json/run.json", json, scrubbed_json),
    ] {
        let megabytes = fs::metadata(project.join(results))
            .expect("the run wrote it")
            .len()
            / 1_000_000;
        let lead = reporter.seconds.min(allure.seconds) / plain.seconds;
        println!("check of {results:13} ({megabytes} MB) {plain}, {lead:.1}x the faster peer");
        println!(
            "  with scrubbing                {scrubbed}, {:.2}x",
            scrubbed.seconds / plain.seconds
        );
    }
}

/// Beside the time that decoding them once would take.
pub fn screenshots(root: &Path) {
    const COUNT: u32 = 1000;
    let project = root.join("screenshots");
    _ = fs::remove_dir_all(&project);
    let mut decoding = 0.0;
    for number in 0..COUNT {
        let pixel = |x: u32, y: u32| {
            image::Rgb([
                (x / 40 * 7 + number) as u8,
                (y / 20 * 5) as u8,
                (number / 4) as u8,
            ])
        };
        let mut png = Vec::new();
        image::RgbImage::from_fn(1280, 720, pixel)
            .write_to(&mut Cursor::new(&mut png), image::ImageFormat::Png)
            .expect("it encodes");
        let start = std::time::Instant::now();
        image::load_from_memory(&png).expect("it decodes");
        decoding += start.elapsed().as_secs_f64();
        let embeddings = [json!({ "mime_type": "image/png", "data": BASE64_STANDARD.encode(png) })];
        let step = json!({ "keyword": "Then ", "name": "it shows", "line": 3, "result": { "status": "passed" }, "embeddings": embeddings });
        let scenario =
            json!({ "keyword": "Scenario", "name": "A page", "line": 2, "steps": [step] });
        let feature = json!([{ "uri": format!("{number}.feature"), "name": "Pages", "elements": [scenario] }]);
        write(
            &project.join(format!("run/{number}.json")),
            feature.to_string(),
        );
    }
    write(
        &project.join("rulebook.toml"),
        "results = [\"run/*.json\"]\n[images]\ntolerance = 0.1\n",
    );
    once(&mut rulebook(&project, "approve"), 0);
    println!(
        "check of {COUNT} unchanged screenshots {}; decoding them takes {decoding:.2} s",
        check(&project, "check", 0, RUNS)
    );
}
