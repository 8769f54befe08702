//! Damage in Messages is named, and what is odd but harmless is read.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::import;
use crate::{
    foreign::{messages, passed, source},
    project::{Project, holds},
};

const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg"><text>Open</text></svg>"#;

fn attaching(media_type: &str, encoding: &str, body: &str) -> Vec<Value> {
    let mut case = passed("A");
    let attachment = json!({"mediaType": media_type, "contentEncoding": encoding, "body": body});
    case.attachments.push(attachment);
    messages(&[("shop", &[case])])
}

fn data_uri(image: &str) -> String {
    format!(
        "data:image/svg+xml;base64,{}",
        BASE64_STANDARD.encode(image)
    )
}

#[test]
fn damage_is_named_even_where_a_step_only_starts() {
    let project = Project::with(&[]);
    project.write_messages("sound.ndjson", &messages(&[("shop", &[passed("A")])]));
    for (start, code) in [
        (r#""testCaseStartedId":"try-shop-0""#, 0),
        (r#""testCaseStartedId":"try-shop-0" Killed"#, 2),
        (r#""testCaseStartedId":"try-shop-0"#, 2),
        (r#""testCaseStartedId":"nothing""#, 2),
    ] {
        let line = format!(r#"{{"testStepStarted":{{{start},"timestamp":{{"seconds":1}}}}}}"#);
        project.write(
            "run.ndjson",
            format!("{line}\n{}", project.read("sound.ndjson")),
        );
        let ran = project.run("build --results run.ndjson").exits(code);
        assert_eq!(ran.text.contains("run.ndjson:1:"), code == 2);
    }
}

#[test]
fn an_image_is_found_in_a_data_uri_or_in_base64() {
    let project = Project::with(&[]);
    import(
        &project,
        "approve",
        &attaching("image/svg+xml", "IDENTITY", SVG),
    )
    .exits(0);
    for (encoding, body) in [
        ("IDENTITY", data_uri(SVG)),
        (
            "IDENTITY",
            format!("data:image/svg+xml,{}", SVG.replace('<', "%3C")),
        ),
        ("IDENTITY", BASE64_STANDARD.encode(SVG)),
        ("BASE64", data_uri(SVG)),
        ("BASE64", BASE64_STANDARD.encode(data_uri(SVG))),
    ] {
        import(
            &project,
            "check",
            &attaching("image/svg+xml", encoding, &body),
        )
        .exits(0)
        .omits("warning");
    }
}

#[test]
fn a_text_that_is_attached_as_an_image_is_named_and_gated_as_text() {
    let project = Project::with(&[]);
    import(
        &project,
        "approve",
        &attaching("image/png", "IDENTITY", "shots/1.png"),
    )
    .exits(0)
    .says("is not an image");
    holds(&project.read("docs/rules/shop.md"), "shots/1.png");
    assert!(!project.path("docs/rules/_images").exists());
    import(
        &project,
        "check",
        &attaching("image/png", "IDENTITY", "shots/2.png"),
    )
    .exits(1);
}

#[test]
fn a_text_that_format_2_kept_as_an_image_still_passes() {
    let shut = SVG.replace("Open", "Shut");
    for (body, changed) in [
        (data_uri(SVG), data_uri(&shut)),
        ("one".into(), "two".into()),
    ] {
        // A frame's image is kept as it is, as any attached image once was.
        let image = json!({"type": "image", "mediaType": "image/png", "data": BASE64_STANDARD.encode(&body)});
        let case =
            passed("A").showing(json!({"caption": "Attachment (image/png)", "figure": image}));
        let project = Project::with(&[]);
        import(&project, "approve", &messages(&[("shop", &[case])])).exits(0);
        project.edit("docs/rules/shop.md", "format 3", "format 2");

        import(
            &project,
            "check",
            &attaching("image/png", "IDENTITY", &body),
        )
        .exits(0);
        import(
            &project,
            "check",
            &attaching("image/png", "IDENTITY", &changed),
        )
        .exits(1);
    }
}

#[test]
fn a_frame_may_hold_half_an_emoji() {
    let project = Project::with(&[]);
    let frame = r#"{"version": 1, "caption": "Thanks \ud83d"}"#;
    let run = attaching("application/vnd.rulebook.frame+json", "IDENTITY", frame);
    import(&project, "approve", &run).exits(0);
    holds(&project.read("docs/rules/shop.md"), "Thanks \u{fffd}");
}

#[test]
fn warnings_that_differ_only_in_their_place_are_counted() {
    let cases = [passed("A")];
    let project = Project::with(&[]);
    let names: Vec<String> = (0..20).map(|number| format!("shop{number}")).collect();
    let mut files = Vec::new();
    for name in &names {
        project.write(&format!("features/{name}.feature"), source(&[passed("B")]));
        files.push((name.as_str(), &cases[..]));
    }
    let ran = import(&project, "build", &messages(&files)).exits(0);
    assert_eq!(ran.text.matches("warning").count(), 1, "{}", ran.text);
    ran.says("(and in 19 other places)");
}
