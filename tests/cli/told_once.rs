//! The review shows all new text, says each thing once, and folds what cannot be compared.

use serde_json::json;

use crate::{
    project::{holds, lacks},
    staged::Reviewed,
};

const RETURNS: &str = "Feature: Returns
Rule: Within a month
Scenario: A week later
Then it is taken back
Scenario: A day later
Then it is refunded
";

#[test]
fn all_the_prose_of_a_new_file_is_shown() {
    let long = format!(
        "{}The fee is waived.",
        "Every return is inspected. ".repeat(60)
    );
    let fees = format!(
        "Feature: Fees\n{long}\nRule: Members pay nothing\nA card proves it.\n\
         Scenario: A member\nEven a lapsed one.\nThen nothing is charged\n"
    );
    let readme =
        "# Loans\n\nA loan lasts a week.\n\n| Story | Rule |\n|---|---|\n| 1 | Fees are fair. |\n";
    let reviewed = Reviewed::of(
        &[("returns.feature", RETURNS)],
        &[
            ("returns.feature", RETURNS),
            ("loans/README.md", readme),
            ("loans/fees.feature", &format!("@story-1\n{fees}")),
        ],
    );
    for account in reviewed.accounts() {
        for words in [
            "The fee is waived.",
            "The rule “Members pay nothing” is new.",
            "A card proves it.",
            "Even a lapsed one.",
            "A loan lasts a week.",
            "Story 1: “Fees are fair.”",
        ] {
            holds(&account, words);
        }
        lacks(&account, "The examples in this book");
    }
}

#[test]
fn the_prose_of_a_moved_file_is_not_new() {
    let feature = RETURNS.replace("Rule:", "We take things back.\nRule:");
    let readme = "# Shop\n\nWe are open daily.\n";
    let reviewed = Reviewed::of(
        &[
            ("a/README.md", readme),
            ("a/old.feature", &feature),
            (
                "stays.feature",
                "Feature: Stays\nScenario: S\nThen it does\n",
            ),
        ],
        &[
            ("b/README.md", readme),
            ("b/new.feature", &feature),
            (
                "stays.feature",
                "Feature: Stays\nScenario: S\nThen it does\n",
            ),
        ],
    );
    holds(&reviewed.summary, "## Rulebook: 2 renamed or moved\n");
}

#[test]
fn a_long_sentence_that_joins_a_paragraph_is_shown_whole() {
    let old = RETURNS.replace("Rule:", "We take things back.\nRule:");
    let sentence = format!(
        "{}unless they are food.",
        "That holds for sales as well, ".repeat(9)
    );
    let new = old.replace("back.\nRule:", &format!("back. {sentence}\nRule:"));
    holds(
        &Reviewed::of_feature(&old, &new).summary,
        "unless they are food",
    );
}

#[test]
fn the_list_at_the_top_names_each_removed_scenario() {
    let more =
        "Scenario: Ann\nThen she smiles\nScenario: Bo\nThen he frowns\nScenario: Cy\nThen 3 go\n";
    let new = RETURNS.replace("A week later", "Seven days later");
    let page = Reviewed::of_feature(&format!("{RETURNS}{more}"), &new).page_text();
    let (list, _) = page.split_once("Scenarios removed (3)").unwrap();
    holds(
        list,
        "3 Rules › Returns › Ann\nRules › Returns › Bo\nRules › Returns › Cy\n",
    );
}

#[test]
fn a_new_tag_or_title_above_the_scenarios_is_told_once() {
    for (from, to, sentence) in [
        ("Feature:", "@slow\nFeature:", "slow"),
        ("Rule:", "@slow\nRule:", "slow"),
        (
            "a month",
            "thirty days",
            "was renamed from “Within a month”.",
        ),
    ] {
        let reviewed = Reviewed::of_feature(RETURNS, &RETURNS.replace(from, to));
        assert_eq!(reviewed.summary.matches("\n### ").count(), 1);
        for account in reviewed.accounts() {
            assert_eq!(account.matches(sentence).count(), 1, "{account}");
        }
    }
}

#[test]
fn a_tag_that_changes_no_scenario_is_still_told() {
    let old = RETURNS.replace("Scenario:", "@slow\nScenario:");
    let reviewed = Reviewed::of_feature(&old, &format!("@slow\n{RETURNS}"));
    holds(&reviewed.terminal, "The feature is now tagged @slow.");
}

#[test]
fn a_scenario_that_goes_to_another_rule_is_no_renaming() {
    let new = RETURNS.replace("Scenario: A day", "Rule: At once\nScenario: A day");
    let reviewed = Reviewed::of_feature(RETURNS, &new);
    holds(&reviewed.terminal, "The rule “At once” is new.");
    holds(
        &reviewed.terminal,
        "Now under “At once”; was under “Within a month”.",
    );
    lacks(&reviewed.terminal, "renamed from");
}

/// A courier's round, with a frame for each day.
fn round(captions: impl Iterator<Item = String>) -> String {
    let mut text = String::from("Feature: Couriers\nScenario: A season\nWhen the season passes\n");
    for (caption, day) in captions.zip(1..) {
        let frame = json!({"group": format!("Day {day}"), "caption": caption});
        text += &format!("# shows: {frame}\n");
    }
    text
}

fn visit(stop: usize, load: usize) -> String {
    let town = ["Ayr", "Bath", "Cork", "Deal", "Ely", "Fife", "Goole"][stop % 7];
    format!("The van is at stop {stop} in {town}, with {load} parcels")
}

#[test]
fn a_long_play_is_shown_where_it_parts_and_folded_after() {
    let old = (0..40).map(|stop| visit(stop, 5));
    let new = (0..10)
        .map(|stop| visit(stop, 5))
        .chain(["A tyre bursts".into()])
        .chain((10..45).map(|stop| visit(stop, 4)));
    let reviewed = Reviewed::of_feature(&round(old), &round(new));
    for account in reviewed.accounts() {
        holds(&account, "Day 11: now “A tyre bursts”");
        holds(
            &account,
            "Day 11: after this, the plays are out of step, and are not compared. The new one goes \
             on for 35 pictures, to “Day 46”; the old went on for 29 pictures, to “Day 40”.",
        );
        lacks(&account, "Day 20:");
    }
    let page = reviewed.page_text();
    let folds: Vec<&str> = page.lines().filter(|line| line.contains(" Day ")).collect();
    assert_eq!(
        folds,
        [
            "▸ Day 1: 10 unchanged pictures",
            "▾ Day 11: the plays part here",
            "▸ Day 12 to Day 40, as it was: 29 pictures",
            "▸ Day 12 to Day 46, as it is now: 35 pictures",
        ]
    );
}

#[test]
fn an_earlier_picture_that_is_gone_is_not_where_the_plays_part() {
    let stops = || (0..40).map(|stop| visit(stop, 5));
    let extra = json!({"group": "Day 2", "caption": "Lunch is taken"});
    let day_3 = format!(
        "# shows: {}",
        json!({"group": "Day 3", "caption": visit(2, 5)})
    );
    let old = round(stops()).replace(&day_3, &format!("# shows: {extra}\n{day_3}"));
    let new = stops()
        .take(10)
        .chain(["A tyre bursts".into()])
        .chain((10..45).map(|stop| visit(stop, 4)));
    let terminal = Reviewed::of_feature(&old, &round(new)).terminal;
    holds(&terminal, "Day 2: no longer shown: “Lunch is taken”.");
    holds(&terminal, "Day 11: after this, the plays are out of step");
}

#[test]
fn a_play_that_is_only_renumbered_is_still_compared() {
    let old = (0..40).map(|stop| visit(stop, 5));
    let later = (0..40).map(|stop| visit(stop, if stop == 30 { 9 } else { 5 }));
    let new = ["The van is washed".into()].into_iter().chain(later);
    let terminal = Reviewed::of_feature(&round(old), &round(new)).terminal;
    holds(&terminal, "with 9 parcels");
    lacks(&terminal, "out of step");
    assert_eq!(
        terminal.matches("this stood under").count(),
        1,
        "{terminal}"
    );
}

#[test]
fn a_huge_change_is_told_the_same_every_time() {
    // Few distinct lines in another order are the hardest case for lining up.
    let log = |factor: usize| {
        let lines = (0..9000_usize).map(|line| format!("{}\n", line * line * factor % 1009 % 50));
        let frame = json!({"figure": {"type": "transcript", "text": lines.collect::<String>()}});
        format!("Feature: Logs\nScenario: A day\nWhen it ends\n# shows: {frame}\n")
    };
    let first = Reviewed::of_feature(&log(3), &log(7));
    let second = Reviewed::of_feature(&log(3), &log(7));
    holds(&first.summary, "more differences left out here");
    assert_eq!(first.accounts(), second.accounts());
}
