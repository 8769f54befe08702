//! Pages that the release approved under its own scrubbers, in `tests/fixtures/pages-2-scrubbed`.

use std::{fs, path::Path, process::Command};

use serde_json::{Value, json};

use crate::project::{Project, holds, lacks};

const NOTE: &str =
    "in format 2, which still passes. To add the values that scrubbing no longer hides";

fn approved_by_the_release() -> Project {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/pages-2-scrubbed");
    let project = Project::with(&[]);
    for file in [
        "rulebook.toml",
        "evidence.json",
        "approved/README.md",
        "approved/bank.md",
    ] {
        project.write(file, fs::read(fixture.join(file)).unwrap());
    }
    project
}

/// Writes the results of a run. `evidence.json` has its scenarios, with `#` for a digit that differs
/// from run to run, and `…` for enough text to make an attachment a download.
fn write_results(project: &Project, digit: &str) {
    let evidence = project
        .read("evidence.json")
        .replace('#', digit)
        .replace('…', &"x".repeat(70_000));
    let scenarios: Vec<Value> = serde_json::from_str(&evidence).unwrap();

    let mut elements = Vec::new();
    for (index, scenario) in scenarios.iter().enumerate() {
        let step = json!({
            "keyword": "Given ", "name": scenario["step"], "line": 2 * index + 3,
            "result": {"status": "passed"}, "embeddings": scenario["shows"],
        });
        elements.push(json!({
            "type": "scenario", "keyword": "Scenario", "name": scenario["name"],
            "line": 2 * index + 2, "steps": [step],
        }));
    }
    let feature = json!({
        "uri": "features/bank.feature", "keyword": "Feature", "name": "Bank", "line": 1,
        "elements": elements,
    });
    project.write("run.json", json!([feature]).to_string());
}

fn commit_pages(project: &Project) {
    for arguments in ["init -q", "add approved rulebook.toml", "commit -qm pages"] {
        let status = Command::new("git")
            .args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
            .args(["-c", "commit.gpgsign=false"])
            .args(arguments.split(' '))
            .current_dir(project.path(""))
            .status();
        assert!(status.unwrap().success());
    }
}

#[test]
fn they_pass_and_migrate_with_no_change_of_behaviour() {
    let project = approved_by_the_release();
    commit_pages(&project);
    write_results(&project, "2");
    let ran = project.run("check").exits(0);
    assert_eq!(ran.text.matches(NOTE).count(), 1, "{}", ran.text);

    project.run("approve").exits(0);
    let page = project.read("approved/bank.md");
    holds(&page, "‹timestamp 1› -1250 rent");
    holds(&page, "00000000-0000-0000-0000-000000000000");
    lacks(&page, "format 2");
    project
        .run("diff --base HEAD")
        .exits(0)
        .says("No changes to the rules");

    write_results(&project, "3");
    project.run("check").exits(0).omits("format 2");
    project.edit("evidence.json", "-1250 rent", "-9999 rent");
    write_results(&project, "3");
    project.run("check").exits(1);
}

#[test]
fn they_still_catch_what_they_recorded() {
    for (old, new) in [
        ("-1250 rent", "-1250 food"),
        ("11:02:0# -1250", "11:02:0# 1250"),
        ("-17:00 booked", "-17:00 free"),
        ("again 0a1b2c3#", "again 9a1b2c3#"),
        ("nobody 00000000-0000-0000-0000-000000000000", "nobody null"),
        ("owner 5e5e5e5e", "owner 0a1b2c3#"),
        (
            "owner 5e5e5e5e-1ff3-4f55-8d0f-ff8d2fc70e25",
            "owner 5E5E5E5E-1FF3-4F55-8D0F-FF8D2FC70E25",
        ),
        (r#"\"id\":0"#, r#"\"id\":null"#),
        ("[1,2]", "[2,1]"),
        ("-4200 wages", "-4200 bonus"),
        (r#"\"size\":3"#, r#"\"size\":4"#),
    ] {
        let project = approved_by_the_release();
        project.edit("evidence.json", old, new);
        write_results(&project, "2");
        let ran = project.run("check");
        assert_eq!(ran.code, 1, "{old} became {new}:\n{}", ran.text);
    }
}
