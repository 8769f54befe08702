//! Cucumber Messages, in and out.

use serde_json::{Value, json};

use crate::project::{Project, ROLL, Ran, holds, lacks, shared, untimed};

/// A run of one scenario by another runner. `id` starts every id in it.
fn foreign_run(id: &str, uri: &str, result: Value, attachments: &[Value]) -> Vec<Value> {
    let id = |name: &str| format!("{id}{name}");
    let step =
        json!({"id": id("s"), "keyword": "Given ", "text": "a basket", "location": {"line": 3}});
    let scenario = json!({"id": id("sc"), "keyword": "Scenario", "name": "Shopping", "steps": [step], "location": {"line": 2}});
    let attachment = |fields: &Value| {
        let mut attachment = json!({"testCaseStartedId": id("r"), "testStepId": id("t"), "contentEncoding": "IDENTITY"});
        attachment
            .as_object_mut()
            .unwrap()
            .extend(fields.as_object().unwrap().clone());
        json!({"attachment": attachment})
    };
    let success = result["status"] == "PASSED";
    let mut run = vec![
        json!({"somethingNew": {}}),
        json!({"gherkinDocument": {"uri": uri, "feature": {"keyword": "Feature", "name": "Shop", "children": [{"scenario": scenario}], "extra": 1}}}),
        json!({"pickle": {"id": id("p"), "uri": uri, "astNodeIds": [id("sc")], "steps": [{"id": id("ps"), "astNodeIds": [id("s")], "text": "a basket"}]}}),
        json!({"testCase": {"id": id("c"), "pickleId": id("p"), "testSteps": [{"id": id("t"), "pickleStepId": id("ps")}]}}),
        json!({"testCaseStarted": {"id": id("r"), "testCaseId": id("c"), "attempt": 0}}),
        json!({"testStepFinished": {"testCaseStartedId": id("r"), "testStepId": id("t"), "testStepResult": result}}),
        json!({"testCaseFinished": {"testCaseStartedId": id("r"), "willBeRetried": false}}),
    ];
    run.extend(attachments.iter().map(attachment));
    run.push(json!({"testRunFinished": {"success": success}}));
    run
}

fn passing(attachments: &[Value]) -> Vec<Value> {
    foreign_run(
        "a",
        "features/shop.feature",
        json!({"status": "PASSED"}),
        attachments,
    )
}

fn import(project: &Project, command: &str, run: &[Value]) -> Ran {
    project.write(
        "run.ndjson",
        run.iter()
            .map(|message| format!("{message}\n"))
            .collect::<String>(),
    );
    project.run(&format!("{command} --messages run.ndjson"))
}

#[test]
fn our_own_stream_reads_back_to_the_same_site() {
    let project = Project::with(&[
        ("pending.feature", &format!("@pending\n{ROLL}")),
        (
            "failing.feature",
            &format!(
                "{}Scenario: Empty\nScenario: Undefined\n* nonsense\n",
                ROLL.replace("place 4", "place 5")
            ),
        ),
    ]);
    let fixture = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/fixtures/pages-1/features"
    );
    for entry in std::fs::read_dir(fixture).unwrap().flatten() {
        project.write(
            &format!("features/all/{}", entry.file_name().display()),
            std::fs::read(entry.path()).unwrap(),
        );
    }
    project
        .run("build --out live --emit-messages run.ndjson")
        .exits(1);
    project.write(
        "reversed.ndjson",
        format!(
            "\u{feff}{}",
            project
                .read("run.ndjson")
                .lines()
                .rev()
                .flat_map(|line| [line, "\r\n\r\n"])
                .collect::<String>()
        ),
    );
    for stream in ["run", "reversed"] {
        project
            .run(&format!("build --out {stream} --messages {stream}.ndjson"))
            .exits(1);
        project.files("live").iter().for_each(|(path, text)| {
            assert_eq!(
                untimed(&project.read(&format!("{stream}/{path}"))),
                untimed(text),
                "{path}"
            )
        });
    }
}

#[test]
fn a_filtered_stream_stays_partial() {
    let project = Project::approved(&[("a.feature", ROLL), ("b.feature", ROLL)]);
    project
        .run("build --only a.feature --emit-messages run.ndjson")
        .exits(0);
    project
        .run("approve --messages run.ndjson")
        .exits(0)
        .says("partial run");
    assert!(project.path("docs/rules/b.md").exists());
}

#[test]
fn two_runs_of_one_suite_pass_the_gate_until_an_image_changes() {
    let project = Project::with(&[]);
    let shown = |image: &str, log: &str| {
        [
            json!({"mediaType": "image/png", "contentEncoding": "BASE64", "body": image}),
            json!({"mediaType": "text/x.cucumber.log+plain", "body": log}),
        ]
    };
    import(&project, "approve", &passing(&shown("AAAA", "took 3 ms"))).exits(0);
    let elsewhere = |image| {
        foreign_run(
            "b",
            "file:///ci/7/features/shop.feature",
            json!({"status": "PASSED"}),
            &shown(image, "took 9 ms"),
        )
    };
    import(&project, "check", &elsewhere("AAAA")).exits(0);
    holds(&project.read("target/rulebook/html/shop.html"), "took 9 ms");
    import(&project, "check", &elsewhere("AAAB"))
        .exits(1)
        .says("the image changed");
}

#[test]
fn stack_traces_stay_out_of_the_pages() {
    let project = Project::with(&[]);
    import(
        &project,
        "build",
        &foreign_run(
            "a",
            "shop.feature",
            json!({"status": "FAILED", "message": "Boom\n    at run (/ci/steps.js:7:1)"}),
            &[],
        ),
    )
    .exits(1)
    .says("Boom");
    lacks(
        &project.read("target/rulebook/markdown/shop.md"),
        "steps.js",
    );
    holds(&project.read("target/rulebook/html/shop.html"), "steps.js");
}

#[test]
fn an_incomplete_stream_is_never_green() {
    let (project, run) = (Project::with(&[]), passing(&[]));
    for missing in 1..run.len() {
        let ran = import(
            &project,
            "build",
            &[&run[..missing], &run[missing + 1..]].concat(),
        );
        ran.exits(2).says("run.ndjson:");
    }
    for (text, cause) in [
        ("{}\n{\"pickle\": {", "run.ndjson:2: this line is not JSON"),
        ("", "this file is empty"),
        ("{}", "no testRunFinished"),
    ] {
        project.write("run.ndjson", text);
        project
            .run("build --messages run.ndjson")
            .exits(2)
            .says(cause);
    }
    let mut failed = run.clone();
    failed[run.len() - 1] =
        json!({"testRunFinished": {"success": false, "message": "Out of memory"}});
    import(&project, "build", &failed)
        .exits(1)
        .says("Out of memory");
    import(&project, "build", &[&run[..5], &run[4..]].concat())
        .exits(2)
        .says("repeats");
}

#[test]
fn a_bad_attachment_spoils_only_itself() {
    let frame = |body: Value| json!({"mediaType": "application/vnd.rulebook.frame+json", "body": body.to_string()});
    let stray_token = json!({"type": "board", "cells": [{"name": "a", "column": 0, "row": 0}], "tokens": [{"name": "T", "cell": 4}]});
    let project = Project::with(&[]);
    let attachments = [
        json!({"mediaType": "image/png", "contentEncoding": "BASE64", "body": "!"}),
        json!({"mediaType": 7}),
        frame(json!({"version": 2})),
        frame(json!({"version": 1, "figure": stray_token})),
        frame(json!({"version": 1, "caption": "Still here.", "dice": [3]})),
    ];
    import(&project, "build", &passing(&attachments))
        .exits(0)
        .says("run.ndjson:8: this attachment cannot be shown");
    let page = project.read("target/rulebook/markdown/shop.md");
    assert_eq!(page.matches("cannot be shown").count(), 4);
    holds(&page, "⚂ Still here.");
}

#[test]
fn attachments_run_no_script_and_write_nowhere_else() {
    let project = Project::with(&[]);
    let attachments = [
        json!({"mediaType": "text/html", "body": "<script>alert(1)</script>", "fileName": "../../evil.html"}),
        json!({"mediaType": "image/svg+xml", "body": "<svg><script>alert(1)</script></svg>"}),
        json!({"mediaType": "text/uri-list", "body": "javascript:alert(1)"}),
    ];
    import(
        &project,
        "build --out a/b/out",
        &foreign_run(
            "a",
            "../../../evil.feature",
            json!({"status": "PASSED"}),
            &attachments,
        ),
    )
    .exits(0);
    let page = project.read("a/b/out/html/evil.html");
    ["<script>alert", "href=\"javascript"]
        .iter()
        .for_each(|markup| lacks(&page, markup));
    assert!(
        project
            .files("")
            .keys()
            .all(|path| path == "run.ndjson" || path.starts_with("a/b/out/"))
    );
}

#[test]
#[ignore = "reads outside data from ../shared"]
fn every_run_of_the_compatibility_kit_gets_its_verdict() {
    let streams = std::fs::read_dir(shared("messages"))
        .unwrap()
        .flatten()
        .map(|entry| entry.path());
    let streams: Vec<_> = streams
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == "ndjson")
        })
        .collect();
    assert_eq!(streams.len(), 35);
    for stream in streams {
        // The kit lets a scenario with no steps pass, and Rulebook does not.
        let passes = std::fs::read_to_string(&stream)
            .unwrap()
            .contains("\"success\":true")
            && !stream.ends_with("empty.ndjson");
        let ran = Ran::of(
            Project::with(&[])
                .command()
                .args(["build", "--messages"])
                .arg(&stream),
        );
        assert_eq!(
            ran.code,
            i32::from(!passes),
            "{}: {}",
            stream.display(),
            ran.text
        );
    }
}

#[test]
fn an_image_that_no_page_can_show_is_still_gated() {
    let (project, image) = (Project::with(&[]), |body| {
        passing(&[json!({"mediaType": "image/tiff", "contentEncoding": "BASE64", "body": body})])
    });
    import(&project, "approve", &image("AAAA")).exits(0);
    import(&project, "check", &image("AAAB")).exits(1);
}

#[test]
fn a_pending_scenario_excuses_a_failed_run_only_if_the_others_ran() {
    let mut pending = foreign_run("p", "later.feature", json!({"status": "UNDEFINED"}), &[]);
    pending[1]["gherkinDocument"]["feature"]["tags"] = json!([{"name": "@pending"}]);
    pending[2]["pickle"]["tags"] = json!([{"name": "@pending"}]);
    for (status, code) in [("PASSED", 0), ("SKIPPED", 1)] {
        let mut other = foreign_run("a", "shop.feature", json!({"status": status}), &[]);
        other.pop();
        import(
            &Project::with(&[]),
            "build",
            &[other, pending.clone()].concat(),
        )
        .exits(code);
    }
}
