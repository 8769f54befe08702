//! Everything that a page shows is gated, or says that it is not.

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    strategy::ValueTree,
    test_runner::TestRunner,
};
use serde_json::{Value, json};

use crate::{
    foreign::{Case, passed},
    project::{Project, ROLL, Ran, holds, lacks},
};

#[rustfmt::skip]
const PIECES: [&str; 24] = [
    "a", "B", "7", "é", "e\u{301}", " ", "  ", "\t", "\u{a0}", "\u{200b}", "\n", "|", "\\", "*", "`", "&#9;", "&#x20;", "<br>",
    "⟦␣⟧", "␣", " · ", "➁", "⚂", "(3)",
];

fn words() -> impl Strategy<Value = String> {
    (
        vec(select(&PIECES[..]), 0..3),
        vec(select(&PIECES[..]), 0..3),
    )
        .prop_map(|(a, b)| format!("{}x{}", a.concat(), b.concat()))
}

/// What a step can attach. Every string and number in it is shown.
fn shown() -> impl Strategy<Value = Value> {
    let board = (words(), words(), words(), 0..14).prop_map(|(name, label, token, count)| {
        let cells = json!([{"name": name, "column": 0, "row": 0, "labels": [label]}, {"name": "far", "column": 3, "row": 0}]);
        json!({"type": "board", "cells": cells, "tokens": [{"name": token, "cell": 0, "count": count, "current": false, "penalised": true}]})
    });
    let table = (words(), words(), 0..99, any::<bool>())
        .prop_map(|(a, b, c, d)| json!({"type": "table", "rows": [[a, b], [c, d]]}));
    let figure = prop_oneof![
        board,
        table,
        words().prop_map(|text| json!({"type": "transcript", "text": text}))
    ];
    let frame = (words(), words(), 1..5, figure).prop_map(|(caption, label, die, figure)| {
        json!({"frame": {"caption": caption, "dice": [die], "mark": {"ok": true, "label": label}, "figure": figure}})
    });
    let kinds = select(&["text", "long text", "pdf", "zip", "png"][..]);
    prop_oneof![2 => frame, 1 => (kinds, words()).prop_map(|(kind, text)| json!({kind: text}))]
}

fn leaves<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Object(fields) => fields
            .iter_mut()
            .filter(|(key, _)| *key != "type")
            .for_each(|(_, field)| leaves(field, found)),
        Value::Array(items) => items.iter_mut().for_each(|item| leaves(item, found)),
        leaf => found.push(leaf),
    }
}

fn edited(mut value: Value, (leaf, place, piece): (Index, Index, &str)) -> Value {
    let mut found = Vec::new();
    leaves(&mut value, &mut found);
    match leaf.get_mut(&mut found) {
        Value::String(text) => {
            let places: Vec<usize> = text
                .char_indices()
                .map(|(offset, _)| offset)
                .chain([text.len()])
                .collect();
            // A final line end only ends the last line, so no reader sees it.
            text.insert_str(
                *place.get(&places),
                if piece == "\n" { "\n." } else { piece },
            );
        }
        Value::Bool(flag) => *flag = !*flag,
        number => **number = json!(number.as_u64().unwrap() + 1),
    }
    value
}

fn case(shown: &Value) -> [Case; 1] {
    let mut case = passed("It");
    for (kind, content) in shown
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|each| each.as_object().unwrap())
    {
        let text = content.as_str().unwrap_or_default();
        case = match kind.as_str() {
            "frame" => case.showing(content.clone()),
            "text" => case.attaching("text/plain", text),
            "long text" => case.attaching("text/plain", "line\n".repeat(14_000) + text),
            "pdf" => case.attaching("application/pdf", format!("%PDF-{text}")),
            "zip" => case.attaching("application/zip", format!("PK\0{text}")),
            _ => case.attaching("image/png", [b"\x89", text.as_bytes()].concat()),
        };
    }
    [case]
}

#[test]
fn any_change_that_a_reader_would_see_changes_the_verdict() {
    let mut runner = TestRunner::deterministic();
    let strategy = vec(
        (
            vec(shown(), 1..3),
            (any::<Index>(), any::<Index>(), select(&PIECES[..])),
        ),
        400,
    );
    let samples = strategy.new_tree(&mut runner).unwrap().current();
    let names: Vec<String> = (0..samples.len())
        .map(|index| format!("f{index}"))
        .collect();
    // Each sample has a page of its own, so one run judges them all. Every fifth is left as it is.
    let is_edited = |index: usize| !index.is_multiple_of(5);
    let project = Project::with(&[]);
    let run = |command: &str, is_after: bool| {
        let outcomes = samples.iter().enumerate().map(|(index, (shown, edit))| {
            case(&if is_after && is_edited(index) {
                edited(json!(shown), *edit)
            } else {
                json!(shown)
            })
        });
        let cases: Vec<_> = outcomes.collect();
        let files: Vec<(&str, &[Case])> = names
            .iter()
            .zip(&cases)
            .map(|(name, cases)| (&**name, &cases[..]))
            .collect();
        project
            .has_run(&files)
            .run(command)
            .omits("cannot be shown")
    };
    run("approve", false).exits(0);
    run("check", true).exits(1);
    let report = project.read("target/rulebook/junit.xml");
    for (index, name) in names.iter().enumerate() {
        assert_eq!(
            report.contains(&format!("docs/rules/{name}.md")),
            is_edited(index),
            "{:?}",
            samples[index]
        );
    }
}

#[test]
fn numbers_and_booleans_in_a_table_are_text_to_their_last_digit() {
    let project = Project::with(&[]);
    let table = |cells: &str| {
        let frame = format!(
            r#"{{"version":1,"figure":{{"type":"table","rows":[["a","b","c"],[{cells}]]}}}}"#
        );
        [passed("A").attaching("application/vnd.rulebook.frame+json", frame)]
    };
    project
        .has_run(&[("a", &table("1.10, true, 123456789012345678901234567890"))])
        .run("approve")
        .exits(0);
    holds(
        &project.read("docs/rules/a.md"),
        "| 1.10 | true | 123456789012345678901234567890 |",
    );
    project
        .has_run(&[("a", &table("1.10, true, 123456789012345678901234567891"))])
        .run("check")
        .exits(1);
    for cells in ["1, null, 3", "1, [2], 3"] {
        project
            .has_run(&[("a", &table(cells))])
            .run("approve")
            .exits(2)
            .says("run.ndjson:5: this attachment cannot be shown");
        project.run("check").exits(1);
    }
}

#[test]
fn what_is_not_compared_says_so() {
    let project = Project::with(&[]);
    let logs = |log: &str| {
        let kind = "text/x.cucumber.log+plain";
        [
            passed("Short").attaching(kind, log),
            passed("Long").attaching(kind, log.repeat(9000)),
        ]
    };
    project
        .has_run(&[("a", &logs("took 3 ms\n"))])
        .run("approve")
        .exits(0);
    project
        .has_run(&[("a", &logs("took 45 ms\n"))])
        .run("check")
        .exits(0);
    assert_eq!(
        project
            .read("target/rulebook/html/a.html")
            .matches("Not compared with the approved pages")
            .count(),
        2
    );
}

#[test]
fn stories_whose_ids_look_alike_have_an_anchor_each() {
    let ids = ["1.1", "11", "1/1", "A", "A+"];
    let catalogue = format!(
        "| Story |\n|---|\n{}",
        ids.map(|id| format!("| {id} |\n")).concat()
    );
    let project = Project::approved(&[
        ("README.md", &catalogue),
        (
            "a.feature",
            &format!("{}\n{ROLL}", ids.map(|id| format!("@story-{id} ")).concat()),
        ),
    ]);
    for link in [
        "[1.1](#story-11)",
        "[11](#story-11-1)",
        "[1/1](#story-11-2)",
        "[A+](#story-a-1)",
    ] {
        holds(&project.read("docs/rules/README.md"), link);
    }
    let html = project.read("target/rulebook/html/index.html");
    let anchors: std::collections::HashSet<_> = html
        .split(" id=\"story-")
        .skip(1)
        .map(|rest| rest.split('"').next())
        .collect();
    assert_eq!(anchors.len(), ids.len());
}

#[test]
fn a_table_under_a_step_that_takes_none_gets_a_warning() {
    let turns = "When these turns are played:\n| player | answer |\n| Chet | correct |\n";
    let project = Project::with(&[(
        "a.feature",
        &format!("{ROLL}| coins |\n| 9 |\n{turns}Then nobody has won\n```\nx\n```\n"),
    )]);
    let ran = project
        .run("build")
        .exits(0)
        .says("a.feature:5: this step takes no table")
        .says("a.feature:11: this step takes no doc string");
    assert_eq!(ran.text.matches("warning").count(), 2);
}

/// Each fixture was approved by the release that brought in its format, and must never be approved again.
fn with_fixture(name: &str) -> Project {
    let (project, fixture) = (
        Project::with(&[]),
        format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR")),
    );
    for file in walkdir::WalkDir::new(&fixture)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        project.write(
            file.path()
                .strip_prefix(&fixture)
                .unwrap()
                .to_str()
                .unwrap(),
            std::fs::read(file.path()).unwrap(),
        );
    }
    project
}

#[test]
fn format_1_passes_and_migrates_with_no_change_of_behaviour() {
    for (name, options) in [
        ("pages-1", ""),
        ("pages-1-tidied", ""),
        ("pages-1-imported", "--results run.ndjson"),
    ] {
        let project = with_fixture(name);
        let git = |arguments: &str| crate::pull_requests::git(&project, arguments);
        ["init -q", "add approved", "commit -qm first"]
            .into_iter()
            .for_each(git);
        let ran = project
            .run(&format!("check --approved approved {options}"))
            .exits(0);
        assert_eq!(
            ran.text
                .matches("in format 1, which still passes. To add ")
                .count(),
            1,
            "{}",
            ran.text
        );
        project
            .run(&format!("approve --approved approved {options}"))
            .exits(0);
        project
            .files("approved")
            .values()
            .for_each(|page| lacks(page, "format 1"));
        project
            .run(&format!("check --approved approved {options}"))
            .exits(0)
            .omits("format 1");
        project
            .run("diff --approved approved --base HEAD")
            .exits(0)
            .says("No changes to the rules");
    }
}

#[test]
fn format_1_still_catches_what_it_recorded() {
    let check = |project: &Project| -> Ran {
        project.run("check --approved approved --results run.ndjson")
    };
    for (from, to) in [
        ("total", "sum"),
        ("two  spaces", "two spaces"),
        ("in\\tside", "in side"),
        ("receipt.pdf", "bill.pdf"),
    ] {
        let project = with_fixture("pages-1-imported");
        project.edit("run.ndjson", from, to);
        check(&project).exits(1).omits("📎");
    }
}

#[test]
fn format_1_forgives_no_respelling_in_a_picture_whose_steps_had_none() {
    let (project, attaching) = (Project::with(&[]), |text: &str| {
        [passed("A").attaching("text/plain", text)]
    });
    project
        .has_run(&[("a", &attaching("\"1 000\""))])
        .run("approve")
        .exits(0);
    project.edit("docs/rules/a.md", "format 3", "format 1");
    project.run("check").exits(0);
    for respelt in ["“1 000”", "\"1\u{a0}000\""] {
        project
            .has_run(&[("a", &attaching(respelt))])
            .run("check")
            .exits(1);
    }
}

#[test]
fn pages_of_format_2_pass_as_they_were_approved() {
    with_fixture("pages-2")
        .run("check --approved approved --results run.ndjson")
        .exits(0)
        .omits("format 1");
}
