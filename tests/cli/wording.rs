//! Holds the review's wording with snapshots, so that a change to it is read.
//!
//! To accept new wording, run `INSTA_UPDATE=always cargo test --test cli wording::`, and read the diff.

use serde_json::{Value, json};

use crate::{
    project::Project,
    pull_requests::git,
    staged::{Reviewed, text_of_page},
};

const CATALOGUE: &str = "# The shop

Prices include tax.

| Story | Rule |
|---|---|
| 1 | An order is paid before it is sent. |
| 2 | A refund needs a receipt. |
";

const ORDERS: &str = r#"Feature: Orders
  An order holds what one customer buys.

  Rule: Paying

    Cards are charged at once.

    @story-1
    Scenario: A card pays for the basket
      Given a basket with 2 pens
      And the customer is Ann
      When Ann pays by card
      Then the order is paid
      And a receipt is mailed

    @story-1
    Scenario: A voucher lowers the price
      Vouchers never expire.

      Given these vouchers:
        | code | worth |
        | A1   | 5     |
        | B2   | 10    |
      When the shop is sent:
        """json
        {"voucher": "A1", "items": [1, 2]}
        """
      Then the total is 15

  Rule: Refunds

    @story-2
    Scenario: A refund with a receipt
      Given a paid order of 20
      When its receipt is shown
      Then 20 is refunded

    @story-2
    Scenario: A refund without a receipt
      Given a paid order of 30
      When nothing is shown
      Then the refund is refused
"#;

/// Everything that the reviewer reads, in one text.
fn transcript(reviewed: &Reviewed) -> String {
    let [terminal, summary, page] = reviewed.accounts();
    format!("── terminal ──\n{terminal}\n\n── summary.md ──\n{summary}\n── review.html ──\n{page}")
}

fn edited(text: &str, edits: &[(&str, &str)]) -> String {
    let mut text = text.to_owned();
    for (from, to) in edits {
        assert!(text.contains(from), "{from}");
        text = text.replace(from, to);
    }
    text
}

fn after_edits(edits: &[(&str, &str)]) -> String {
    transcript(&Reviewed::of(
        &[("README.md", CATALOGUE), ("orders.feature", ORDERS)],
        &[
            ("README.md", CATALOGUE),
            ("orders.feature", &edited(ORDERS, edits)),
        ],
    ))
}

/// A feature with a scenario of one step for each list of frames.
fn showing(scenarios: &[Vec<Value>]) -> String {
    let mut text = String::from("Feature: Checkout\n");
    for (frames, number) in scenarios.iter().zip(1..) {
        text += &format!("Scenario: Order {number}\nWhen order {number} is placed\n");
        for frame in frames {
            text += &format!("# shows: {frame}\n");
        }
    }
    text
}

fn after_showing(old: &[Vec<Value>], new: &[Vec<Value>]) -> String {
    transcript(&Reviewed::of_feature(&showing(old), &showing(new)))
}

fn json_frame(value: Value) -> Value {
    json!({"caption": "The response", "figure": {"type": "json", "value": value}})
}

fn table_frame(rows: Value) -> Value {
    json!({"caption": "The invoice", "figure": {"type": "table", "rows": rows}})
}

fn text_frame(text: &str) -> Value {
    json!({"caption": "The mail", "figure": {"type": "transcript", "text": text}})
}

#[test]
fn json() {
    let old = json!({
        "coupon": "SPRING", "note": "Leave it at the door", "paid": false, "ship to": {"zip": "1010"},
        "lines": [{"name": "blue ink in a jar", "price": 4}, {"name": "pen", "price": 2}, 7, 8],
    });
    let new = json!({
        "gift": null, "note": "Leave it at the desk", "paid": true, "ship to": {"zip": 1010},
        "lines": [{"name": "pen", "price": 3}, 7, 8, {"name": "blue ink in a jar", "price": 4}],
    });
    insta::assert_snapshot!(after_showing(
        &[vec![json_frame(old)]],
        &[vec![json_frame(new)]]
    ));
}

#[test]
fn tables() {
    let old = json!([
        ["Item", "Cost", "Qty", "Shelf"],
        ["Pen", "2.00", 1, "A"],
        ["Pad", "3.00", 1, "B"],
        ["Ink", "4.00", 2, "C"],
        ["Clip", "0.10", 50, "D"],
    ]);
    let new = json!([
        ["Item", "Qty", "Cost", "Tax"],
        ["Gum", 3, "0.50", "0%"],
        ["Pen", 1, "2.00", "20%"],
        ["Pad", 1, "3.25", "20%"],
        ["Ink", 2, "4.00", "20%"],
    ]);
    insta::assert_snapshot!(after_showing(
        &[vec![table_frame(old)]],
        &[vec![table_frame(new)]]
    ));
}

#[test]
fn texts() {
    let terms: String = (1..12).map(|term| format!("Term {term}.\n")).collect();
    let long = "We pack each order with care, and hand it to the carrier on the next working day, \
                who brings it to you within 3 days of that, unless you live on an island.";
    let old = format!("Dear Ann,\nTotal: 20 EUR\n{terms}{long}\nRegards\nThe shop");
    let new = edited(
        &old,
        &[
            ("Dear", "PAID\nCOPY\nDear"),
            ("20 EUR", "20\u{a0}EUR"),
            ("3 days", "5 days"),
            ("\nThe shop", ""),
        ],
    );
    insta::assert_snapshot!(after_showing(
        &[vec![text_frame(&old)]],
        &[vec![text_frame(&new)]]
    ));
}

#[test]
fn captions_marks_and_pictures_that_come_and_go() {
    let old = [
        vec![json!({"caption": "The card is charged.", "mark": {"ok": true, "label": "Paid"}})],
        vec![json!({"caption": "Packed"}), json!({"caption": "Sent"})],
        vec![json!({"caption": "A prize is drawn", "group": "Monday", "dice": [2, 3]})],
        vec![text_frame("Thanks")],
    ];
    let new = [
        vec![json!({"caption": "The card is refused.", "mark": {"ok": false, "label": "Unpaid"}})],
        vec![
            table_frame(json!([["Due"], [5]])),
            json!({"caption": "Packed"}),
        ],
        vec![json!({"caption": "A prize is drawn", "group": "Tuesday", "dice": [6]})],
        vec![json!({"caption": "The mail"})],
    ];
    insta::assert_snapshot!(after_showing(&old, &new));
}

#[test]
fn boards() {
    let depot = |van: Value, tokens: Value| {
        let cells = json!([{"name": "the shelf", "column": 0, "row": 0}, van]);
        let figure = json!({"type": "board", "cells": cells, "tokens": tokens});
        vec![json!({"caption": "The depot", "group": "Day 1", "figure": figure})]
    };
    let van = json!({"name": "the van", "column": 1, "row": 0, "labels": ["Small"]});
    let red_van =
        json!({"name": "the van", "column": 1, "row": 0, "labels": ["Big"], "tone": "red"});
    let old = [
        depot(van.clone(), json!([{"name": "Box", "cell": 0, "count": 2}])),
        depot(van.clone(), json!([{"name": "Crate", "cell": 0}])),
    ];
    let new = [
        depot(
            van,
            json!([{"name": "Box", "cell": 1, "count": 30, "penalised": true}]),
        ),
        depot(red_van, json!([{"name": "Sack", "cell": 0}])),
    ];
    insta::assert_snapshot!(after_showing(&old, &new));
}

#[test]
fn many_alike_and_one_that_is_not() {
    let order =
        |total: usize, state: &str| vec![json_frame(json!({"state": state, "total": total}))];
    let old: Vec<_> = (1..=8).map(|n| order(100 * n, "open")).collect();
    let mut new: Vec<_> = (1..=8).map(|n| order(110 * n, "open")).collect();
    new[5] = order(600, "void");
    insta::assert_snapshot!(after_showing(&old, &new));
}

#[test]
fn edited_steps() {
    insta::assert_snapshot!(after_edits(&[
        ("      And the customer is Ann\n", ""),
        ("      And a receipt is mailed\n", ""),
        ("| B2   | 10 ", "| B2   | 12 "),
        ("[1, 2]", "[1, 2, 3]"),
        ("total is 15", "total is 16"),
        (
            "Then 20 is refunded",
            "Then 20 is refunded\nAnd the stock rises"
        ),
        ("When nothing is shown", "* nothing is shown"),
    ]));
}

#[test]
fn failures() {
    insta::assert_snapshot!(after_edits(&[
        (
            "total is 15\n",
            "total is 15\n# fails: expected 15, but got 20\n"
        ),
        (
            "refund is refused\n",
            "refund is refused\nScenario: A late refund\nThen it is too late\n# fails: no clock\n"
        ),
    ]));
}

#[test]
fn renames_moves_and_tags() {
    insta::assert_snapshot!(after_edits(&[
        ("Feature: Orders", "@slow\nFeature: Purchases"),
        ("Rule: Refunds", "Rule: Returns"),
        ("A card pays for the basket", "Paying by card"),
    ]));
}

#[test]
fn prose_and_the_catalogue() {
    let catalogue = edited(
        CATALOGUE,
        &[("include", "exclude"), ("| 2 | A refund", "| 3 | A return")],
    );
    let orders = edited(
        ORDERS,
        &[
            ("story-2", "story-3"),
            (
                "one customer buys.",
                "one customer buys.\n\n  It has a number.",
            ),
            ("    Cards are charged at once.\n", ""),
            ("never expire", "expire after a year"),
        ],
    );
    insta::assert_snapshot!(transcript(&Reviewed::of(
        &[("README.md", CATALOGUE), ("orders.feature", ORDERS)],
        &[("README.md", &catalogue), ("orders.feature", &orders)],
    )));
}

#[test]
fn files_that_come_go_and_move() {
    let stock = "Feature: Stock\nShelves are counted daily.\n\
                 Scenario: A count\nThen 4 pens are left\n\
                 Scenario: A theft\nThen the police are called\n\
                 Scenario: A flood\nThen everything is written off\n";
    let gifts = "@seasonal\nFeature: Gifts\nAny order can be a gift.\n\
                 Rule: Wrapping is free\nExcept for furniture.\n\
                 Scenario: A wrapped book\nPaper is recycled.\nWhen a book is wrapped\n";
    let hours = "Feature: Hours\nScenario: Sunday\nThen the doors stay shut\n";
    insta::assert_snapshot!(transcript(&Reviewed::of(
        &[("stock.feature", stock), ("hours.feature", hours)],
        &[("gifts.feature", gifts), ("opening.feature", hours)],
    )));
}

#[test]
fn a_damaged_page() {
    let project = Project::with(&[]);
    project
        .stage(&[("orders.feature", ORDERS)])
        .run("approve")
        .exits(0);
    project.edit(
        "docs/rules/orders.md",
        "## Refunds",
        "<<<<<<< ours\n## Refunds",
    );
    insta::assert_snapshot!(transcript(&Reviewed::check(&project)));
}

#[test]
fn the_history_of_a_story() {
    let project = Project::with(&[]);
    git(&project, "init -q");
    let mut orders = ORDERS.to_owned();
    for (subject, from, to) in [
        ("Begin", "", ""),
        ("Raise", "total is 15", "total is 16"),
        ("Expire", "never expire", "expire after a year"),
        ("Delay", "charged at once", "charged on dispatch"),
        ("Retitle", "A card pays for the basket", "Paying by card"),
        ("Rename", "Rule: Paying", "Rule: Payment"),
        ("Elsewhere", "Rule: Refunds", "Rule: Returns"),
    ] {
        orders = orders.replace(from, to);
        project.stage(&[("README.md", CATALOGUE), ("orders.feature", &orders)]);
        project.run("approve").exits(0);
        git(&project, "add docs");
        git(&project, &format!("commit -qm {subject}"));
    }
    project.run("build --history").exits(0);

    let page = project.read("target/rulebook/html/index~story-1.html");
    let (_, history) = page.split_once("<h1>").unwrap();
    let dates = regex::Regex::new("<time>.*?</time>").unwrap();
    insta::assert_snapshot!(text_of_page(&dates.replace_all(history, "")));
}
