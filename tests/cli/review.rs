//! The review of a system that is no game: nothing hides, and nothing is misstated.

use std::io::Cursor;

use proptest::{
    collection::{btree_map, btree_set},
    prelude::*,
    test_runner::{Config, RngSeed},
};
use serde_json::{Value, json};

use crate::{
    foreign::{Case, passed},
    project::{Project, ROLL, holds, lacks},
    pull_requests::git,
};

/// The project after a failing check, and what that printed.
fn reviewed(old: &[Case], new: &[Case]) -> (Project, String) {
    let project = Project::with(&[]);
    project.has_run(&[("a", old)]).run("approve").exits(0);
    let text = project.has_run(&[("a", new)]).run("check").exits(1).text;
    (project, text)
}

fn summary(project: &Project) -> String {
    project.read("target/rulebook/summary.md")
}

/// The sentences of the one change.
fn told(old: Case, new: Case) -> Vec<String> {
    let (_, text) = reviewed(&[old], &[new]);
    let lines = text
        .lines()
        .filter(|line| line.starts_with("  After") || line.starts_with("  Also there"));
    lines
        .map(|line| line.split_once(": ").unwrap().1.into())
        .collect()
}

fn with_json(title: &str, value: Value) -> Case {
    passed(title).attaching("application/json", value.to_string())
}

#[test]
fn json_is_told_by_path_and_an_inserted_item_shifts_nothing() {
    let order = |version: u32, names: &[&str], price: u32| {
        let line =
            |name: &&str| json!({"name": name, "price": if *name == "ink" { price } else { 5 }});
        with_json(
            "A",
            json!({"api": version, "lines": names.iter().map(line).collect::<Vec<_>>()}),
        )
    };
    assert_eq!(
        told(
            order(1, &["pen", "pad", "ink"], 10),
            order(2, &["gum", "pen", "pad", "ink"], 999)
        ),
        [
            "`api` is 2; was 1.",
            "`lines[0]` is new: { \"name\": \"gum\", \"price\": 5 }.",
            "`lines[3].price` is 999; was 10."
        ]
    );
    let frame = |digits: &str| {
        let body = format!(
            r#"{{"version": 1, "figure": {{"type": "json", "value": {{"id": 1234567890123456789012{digits}}}}}}}"#
        );
        passed("A").attaching("application/vnd.rulebook.frame+json", body)
    };
    assert_eq!(
        told(frame("3"), frame("4")),
        ["`id` is 12345678901234567890124; was 12345678901234567890123."]
    );
}

#[test]
fn text_and_tables_are_lined_up_before_they_are_compared() {
    let text = |text: &str| passed("A").attaching("text/plain", text);
    assert_eq!(
        told(
            text("one\ntwo\nthree\nfour"),
            text("zero\none\ntwo \nthree")
        ),
        [
            "line 1 is new: “zero”.",
            "line 3 reads “two␣”; was “two”.",
            "line 4 is gone: “four”."
        ]
    );
    let table =
        |rows: Value| passed("A").showing(json!({"figure": {"type": "table", "rows": rows}}));
    assert_eq!(
        told(
            table(json!([["Item", "Cost"], ["Pen", 1], ["Ink", 2]])),
            table(json!([
                ["Item", "Tax", "Cost"],
                ["Gum", 0, 7],
                ["Pen", 0, 1],
                ["Ink", 0, 3]
            ]))
        ),
        [
            "the column “Tax” is new.",
            "row 1 is new: “Gum | 0 | 7”.",
            "“Cost” of “Ink” (row 3) is “3”; was “2”."
        ]
    );
    let pictures = |captions: &[&str]| {
        captions.iter().fold(passed("A"), |case, caption| {
            case.showing(json!({"caption": caption}))
        })
    };
    assert_eq!(
        told(
            pictures(&["Paid", "Sent"]),
            pictures(&["Checked", "Paid", "Sent"])
        ),
        ["now also shown: “Checked”."]
    );
}

#[test]
fn the_rare_change_comes_first_and_outlasts_the_repeats() {
    let invoices = |rate: u32, odd_total: u32| -> Vec<Case> {
        let invoice = |n: u32| {
            let value =
                json!({"vat": (n + 10) * rate, "total": if n == 777 { odd_total } else { n }});
            with_json(
                &format!("Invoice {n} {}", "of a long name ".repeat(5)),
                value,
            )
        };
        (0..900).map(invoice).collect()
    };
    let (project, text) = reviewed(&invoices(20, 10), &invoices(21, 999));
    assert!(text.lines().count() <= 36, "{text}");
    for told in [
        text,
        summary(&project),
        project.read("target/rulebook/review.html"),
    ] {
        assert!(told.find("is 999; was 10").unwrap() < told.find("Invoice 0 ").unwrap());
    }
    holds(&summary(&project), "more changes like this left out");
    holds(&project.read("target/rulebook/review.html"), "<b>899×</b>");
}

#[test]
fn an_edited_expectation_is_paired_and_is_a_change_of_behaviour() {
    let outline = |rows: &str| {
        format!(
            "Feature: F\nScenario Outline: A <roll> leads to <place>\nGiven a classic trivia game with <who>\nWhen <who> rolls a <roll>\n\
             Then <who> is on place <place>\nExamples:\n| who | roll | place |\n{rows}"
        )
    };
    let project = Project::approved(&[
        ("a.feature", &outline("|Al|1|1|\n|Sue|2|2|\n|Joe|3|3|\n")),
        ("b.feature", ROLL),
    ]);
    ["init -q", "add docs", "commit -qm pages"]
        .iter()
        .for_each(|command| git(&project, command));
    project.write(
        "features/a.feature",
        outline("|Kim|6|6|\n|Al|1|1|\n|Sue|5|5|\n|Joe|3|3|\n"),
    );
    project.edit("features/b.feature", "A roll moves Chet", "Dice are thrown");
    project.edit(
        "features/b.feature",
        "Then Chet is on place 4",
        "And Chet answers correctly",
    );
    project.run("approve").exits(0);
    project
        .run("diff --base HEAD")
        .exits(0)
        .says("Behaviour changed in 2 scenarios, 1 scenario added (")
        .says("Now “Then Sue is on place 5”; was “Then Sue is on place 2”.")
        .says("was “Then Chet is on place 4”");
}

#[test]
fn names_and_ids_that_always_differ_neither_part_a_group_nor_hide_the_odd_one() {
    let name = |n: usize| format!("{}{}", FIELDS[n % 12], FIELDS[n / 12]);
    let text = |n, text: String| passed(&format!("R{n}")).attaching("text/plain", text);
    type Sample<'a> = &'a dyn Fn(usize, usize) -> Case;
    let samples: [(Sample, &str); 3] = [
        (
            &|n, age| {
                text(
                    n,
                    format!(
                        "id {age}f{n}e {}",
                        if (n, age) == (40, 2) {
                            "refused"
                        } else {
                            "paid"
                        }
                    ),
                )
            },
            "refused",
        ),
        (
            &|n, age| {
                with_json(
                    &format!("R{n}"),
                    json!({name(n): {"v": if (n, age) == (40, 2) { 999 } else { age }}}),
                )
            },
            "999",
        ),
        (
            &|n, age| {
                text(
                    n,
                    format!(
                        "Sent{}",
                        [
                            "".into(),
                            if n == 40 {
                                "\nERROR".into()
                            } else {
                                format!("\nRef {}", name(n))
                            }
                        ][age - 1]
                    ),
                )
            },
            "ERROR",
        ),
    ];
    for (case, odd) in samples {
        let [old, new] = [1, 2].map(|age| (0..50).map(|n| case(n, age)).collect::<Vec<_>>());
        let summary = summary(&reviewed(&old, &new).0);
        let groups: Vec<&str> = summary.split("\n**").skip(1).collect();
        assert_eq!(groups.len(), 2, "{summary}");
        holds(groups[0], odd);
    }
}

#[test]
fn what_moved_is_still_compared() {
    let table =
        |rows: Value| passed("A").showing(json!({"figure": {"type": "table", "rows": rows}}));
    assert_eq!(
        told(
            table(json!([["Item", "Cost", "Qty"], ["Ink", 2, 5]])),
            table(json!([["Item", "Qty", "Cost"], ["Ink", 777, 2]]))
        )[1],
        "“Qty” of “Ink” (row 1) is “777”; was “5”."
    );
    let ink = |price: u32| json!({"name": "blue ink in a jar", "price": price});
    assert_eq!(
        told(
            with_json("A", json!([ink(1), 7, 8])),
            with_json("A", json!([7, 8, ink(999)]))
        ),
        [
            "`[2].price` is 999; was 1.",
            "`[2]` has moved here from position 0."
        ]
    );
}

#[test]
fn a_failure_leads_its_entry() {
    let total = |total: u32| with_json("A", json!({"total": total}));
    let (_, text) = reviewed(
        &[total(1)],
        &[total(2).ended(json!({"status": "FAILED", "message": "too dear"}))],
    );
    assert!(
        text.find("Now fails at “Then A works”: too dear").unwrap()
            < text.find("`total` is 2").unwrap()
    );
}

fn png(width: u32, is_dark: impl Fn(u32, u32) -> bool) -> Case {
    let mut bytes = Cursor::new(Vec::new());
    let image = image::GrayImage::from_fn(width, 100, |x, y| {
        image::Luma([if is_dark(x, y) { 0 } else { 255 }])
    });
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    passed("A").attaching("image/png", bytes.into_inner())
}

#[test]
fn an_image_says_how_much_changed_and_where() {
    let (plain, button) = (
        png(200, |_, _| false),
        png(200, |x, y| (50..90).contains(&x) && (20..30).contains(&y)),
    );
    let (project, text) = reviewed(std::slice::from_ref(&plain), &[button]);
    holds(&text, "2.0% of the image changed: 40×10 pixels at 50, 20.");
    holds(
        &project.read("target/rulebook/review.html"),
        r#"viewBox="38 8 64 34""#,
    );
    assert_eq!(
        told(plain.clone(), png(210, |_, _| false)),
        ["the image is 210×100 pixels; was 200×100. What both cover is the same."]
    );
    let vast = passed("A").attaching(
        "image/gif",
        b"GIF89a\xff\xff\xff\xff\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;",
    );
    holds(&told(plain.clone(), vast)[0], "over 25 million pixels");

    for name in project.files("docs/rules/_images").keys() {
        project.write(
            &format!("docs/rules/_images/{name}"),
            "version https://git-lfs.github.com/spec/v1\noid sha256:0\n",
        );
    }
    project
        .run("check")
        .exits(1)
        .says("The old one is a Git LFS pointer");
    project
        .has_run(&[("a", &[plain])])
        .run("check")
        .exits(1)
        .says("An approved image is a Git LFS pointer");
}

#[test]
fn a_formatter_is_named_and_hides_no_change() {
    let project = Project::approved(&[("a.feature", ROLL)]);
    project.edit(
        "docs/rules/a.md",
        "|:-:|:-:|:-:|:-:|",
        "| :---: | :---: | :---: | :---: |",
    );
    project.edit("docs/rules/a.md", " | 🟦", "    | 🟦");
    project
        .run("check")
        .exits(1)
        .says("Rewritten by a formatter (1)")
        .says(".prettierignore")
        .omits("Behaviour");
    project.edit("docs/rules/a.md", "a Pop question", "a Rock question");
    let text = project
        .run("check")
        .exits(1)
        .says("Rewritten by a formatter (1)")
        .text;
    assert_eq!(text.matches("  Turn 1: ").count(), 1, "{text}");
}

#[test]
fn format_1_passes_with_addresses_and_mentions_as_it_escaped_them() {
    let (project, case) = (
        Project::with(&[]),
        passed("See https://a.test/my_page for #3 by @ann :tada:"),
    );
    project
        .has_run(&[("a", &[case.clone(), passed("B")])])
        .run("approve")
        .exits(0);
    for page in ["a", "README"].map(|name| format!("docs/rules/{name}.md")) {
        let text = project
            .read(&page)
            .replace("format 3", "format 1")
            .replace("<https://a.test/my_page>", "https://a.test/my\\_page");
        project.write(
            &page,
            ["#3", "@ann", ":tada:"]
                .iter()
                .fold(text, |text, word| text.replace(&format!("`{word}`"), word)),
        );
    }
    project.run("check").exits(0);
    project
        .has_run(&[("a", &[case.left_out(), passed("B")])])
        .run("check")
        .exits(0);
}

const FIELDS: [&str; 12] = [
    "alpha", "bravo", "carol", "delta", "eagle", "flint", "gamma", "hotel", "igloo", "jolly",
    "karma", "lemon",
];

/// A scenario with four fields in each of some JSON, a table and a text.
fn record(number: usize, value: impl Fn(usize) -> Option<usize>) -> Case {
    let fields = |from: usize| {
        (from..from + 4)
            .filter_map(|field| Some((FIELDS[field], value(field)?)))
            .collect::<Vec<_>>()
    };
    let rows = [json!(["Field", "Value"])]
        .into_iter()
        .chain(fields(4).into_iter().map(|row| json!(row)));
    with_json(
        &format!("Record {number}."),
        fields(0).into_iter().collect(),
    )
    .showing(json!({"figure": {"type": "table", "rows": rows.collect::<Value>()}}))
    .attaching(
        "text/plain",
        fields(8)
            .iter()
            .map(|(name, value)| format!("{name} is {value}\n"))
            .collect::<String>()
            + "end",
    )
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// An edit gives a field another value, or deletes it. Some records lack a field at first, and gain it.
    #[test]
    fn every_edit_is_named_and_nothing_else_is(
        edits in btree_map((0..8_usize, 0..12_usize), any::<bool>(), 1..10),
        gained in btree_set((0..8_usize, 0..12_usize), 0..3),
    ) {
        let old: Vec<Case> = (0..8).map(|n| record(n, |field| (!gained.contains(&(n, field))).then_some(100 + field))).collect();
        let now = |n, field| edits.get(&(n, field)).map_or(Some(100 + field), |is_kept| is_kept.then_some(500 + field));
        let new: Vec<Case> = (0..8).map(|n| record(n, |field| now(n, field))).collect();
        let differs = |n, field| now(n, field) != (!gained.contains(&(n, field))).then_some(100 + field);
        prop_assume!((0..96).any(|at| differs(at / 12, at % 12)));
        let summary = summary(&reviewed(&old, &new).0);
        let blocks: Vec<&str> = summary.split("\n**").collect();
        for n in 0..8 {
            let block = blocks.iter().find(|block| block.contains(&format!("Record {n}.\n")) || block.contains(&format!("Record {n}.<br>")));
            for (field, name) in FIELDS.iter().enumerate() {
                if differs(n, field) { holds(block.expect(&summary), name) } else { lacks(block.unwrap_or(&""), name) }
            }
        }
    }
}
