//! `serve` follows the specs, and guards its editor.

use serde_json::json;

use crate::{
    project::{Project, ROLL, holds, lacks},
    serving::Serving,
};

fn serve(project: &Project, arguments: &str) -> Serving {
    Serving::start(
        project
            .command()
            .arg("serve")
            .args(arguments.split_whitespace()),
    )
}

fn titled(title: &str) -> String {
    ROLL.replace("Rolling", title)
}

#[test]
fn it_hears_a_save_after_the_folder_above_the_specs_was_made_anew() {
    let project = Project::with(&[]);
    project.write("tests/features/a.feature", ROLL);
    let server = serve(&project, "--features tests/features");
    project.remove("tests");
    server.wait_until_it_shows("a.html", "no such folder");
    for title in ["Back again", "Same length 1", "Same length 2"] {
        project.write("tests/features/a.feature", titled(title));
        server.wait_until_it_shows("a.html", title);
    }
}

#[test]
fn it_hears_a_save_when_the_output_holds_the_specs_and_when_they_hold_it() {
    for arguments in ["--out .", "--out features/site"] {
        let project = Project::with(&[("a.feature", ROLL), ("README.md", "# Book")]);
        let server = serve(&project, arguments);
        project.write("features/README.md", "# Retitled");
        server.wait_until_it_shows("a.html", "Retitled");
    }
}

#[cfg(unix)]
#[test]
fn it_hears_a_save_behind_a_link_and_writes_through_none_that_leaves_the_specs() {
    let project = Project::with(&[("a.feature", ROLL)]);
    project.write("elsewhere/x.feature", ROLL);
    std::os::unix::fs::symlink(
        "../elsewhere/x.feature",
        project.path("features/file.feature"),
    )
    .unwrap();
    std::os::unix::fs::symlink("../elsewhere", project.path("features/folder")).unwrap();
    let server = serve(&project, "");
    project.write("elsewhere/x.feature", titled("Linked"));
    server.wait_until_it_shows("file.html", "Linked");
    for file in ["file.feature", "folder/x.feature"] {
        let request = server.editing(file, "", ROLL.split_once('\n').unwrap().1);
        holds(
            &server.ask("save", &request).unwrap_err(),
            "link to a file outside",
        );
    }
    assert_eq!(project.read("elsewhere/x.feature"), titled("Linked"));
}

#[test]
fn it_shows_its_own_run_whatever_another_command_writes() {
    let project = Project::with(&[("a.feature", ROLL), ("b.feature", &titled("Other"))]);
    let server = serve(&project, "");
    project.run("build --only b.feature").exits(0);
    holds(&server.page("a.html"), "Rolling");
    lacks(&server.page(""), "partial run");
}

#[test]
fn in_an_empty_folder_it_suggests_init() {
    Project::with(&[])
        .run("serve --port 0")
        .exits(2)
        .says("rulebook init");
}

#[test]
fn the_editor_answers_only_a_page_of_this_start_of_this_server() {
    let project = Project::with(&[("a.feature", ROLL)]);
    let (earlier_token, server) = (serve(&project, "").token(), serve(&project, ""));
    let (token, origin) = (server.token(), server.origin.as_str());
    let request = server
        .editing("a.feature", "", ROLL.split_once('\n').unwrap().1)
        .to_string();
    let status = |origin: &str, token: &str, host: &str| {
        let headers = [
            ("origin", origin),
            ("x-rulebook-token", token),
            ("host", host),
        ];
        server
            .post(
                "save",
                &Vec::from_iter(headers.into_iter().filter(|(_, value)| !value.is_empty())),
                &request,
            )
            .0
    };
    for other in ["", "null", "http://127.0.0.1:1", "http://example.com"] {
        assert_eq!(status(other, &token, ""), 403, "{other}");
    }
    assert_eq!(
        [status(origin, "", ""), status(origin, &earlier_token, "")],
        [403; 2]
    );
    assert_eq!(status("http://example.com", &token, "example.com"), 403);
    assert_eq!(project.read("features/a.feature"), ROLL);
    assert_eq!(status(origin, &token, ""), 200);
}

#[test]
fn the_editor_takes_no_long_text_and_no_path_but_a_features() {
    let project = Project::with(&[("a.feature", ROLL), ("README.md", "# Book")]);
    project.write("outside.feature", ROLL);
    let server = serve(&project, "");
    let long = server.editing("a.feature", "", &"x".repeat(66_000));
    holds(&server.ask("try", &long).unwrap_err(), "up to 64 KiB");
    for file in [
        "../outside.feature",
        "README.md",
        "new.feature",
        &project.path("outside.feature").to_string_lossy(),
    ] {
        for action in ["open", "try", "save"] {
            holds(
                &server.ask(action, &json!({ "file": file })).unwrap_err(),
                "have no feature",
            );
        }
    }
}

#[test]
fn there_is_no_editor_when_read_only_nor_in_the_written_site() {
    let project = Project::with(&[("a.feature", ROLL)]);
    holds(&serve(&project, "").page("a.html"), "Try a variation");
    assert!(
        project
            .files("target/rulebook/html")
            .values()
            .all(|text| !text.contains("Try a variation"))
    );
    for arguments in ["--read-only", "--no-run"] {
        let server = serve(&project, arguments);
        lacks(&server.page("a.html"), "Try a variation");
        holds(
            &server
                .ask("open", &json!({ "file": "a.feature" }))
                .unwrap_err(),
            "no editor",
        );
    }
}
