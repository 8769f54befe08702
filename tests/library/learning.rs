//! `[explore]` and `always`, on a suite that was not written for exploring.

use std::fs;

use crate::{
    Project,
    exploring::{RUN_DRAFTS, commit_pages, drafts},
    holds,
    lockers::{CHANGE, LOG},
    process::Running,
};

const BACKGROUND: &str = "  Background:\n    Given an office with 6 lockers\n";

const SCENARIOS: &str = "
  Scenario: A short stay
    When Ada leaves 2 bags
    And 5 hours go by
    And Ada collects
    Then Ada has paid 6
    And the desk says \"Collected\"

  Scenario: A long stay
    When Bo leaves 1 bag
    And 40 hours go by
    And Bo collects
    Then Bo has paid 5
    And 6 lockers are free
    And the ticket is number 0
";

/// In `passes.feature`.
const PASSES: &str = "
  Scenario: A pass takes one off
    Given a rail pass
    When Ada leaves 1 bag
    And Ada collects
    Then Ada has paid 2
";

const RULE: &str = "
  @always
  Scenario: Lockers are never overbooked
    Then no locker is used twice
";

const SETTINGS: &str = "always = \"@always\"\n[explore]\nwalks = 60\nmoves = 6\n";

fn write(project: &Project, path: &str, text: &str) {
    fs::write(project.0.path().join(path), text).unwrap();
}

fn project_with(more_scenarios: &str, settings: &str) -> Project {
    let project = Project::with(&format!("{BACKGROUND}{SCENARIOS}{more_scenarios}"));
    let passes = format!("Feature: Passes\n{BACKGROUND}{PASSES}");
    write(&project, "features/passes.feature", &passes);
    write(&project, "rulebook.toml", settings);
    project
}

fn approved(more_scenarios: &str) -> Project {
    let project = project_with(more_scenarios, SETTINGS);
    run(&project, "", "approve", 0);
    project
}

#[track_caller]
fn run(project: &Project, change: &str, arguments: &str, code: i32) -> String {
    let mut command = project.command("lockers", arguments);
    let (found, text) = Running::start(command.env(CHANGE, change)).finish();
    assert_eq!(found, code, "{text}");
    text
}

/// The drafts alone, with nothing explored.
#[track_caller]
fn run_drafts(project: &Project, change: &str, code: i32) {
    write(project, "plain.toml", "");
    run(
        project,
        change,
        &format!("{RUN_DRAFTS} --config plain.toml"),
        code,
    );
}

pub fn a_change_that_every_scenario_misses_is_told_and_drafted() {
    let project = approved("");
    for (change, told) in [
        ("a day", "“23 hours go by” stands for “24 hours go by”"),
        ("passes", "a rail pass"),
    ] {
        let text = run(&project, change, "check", 1);
        holds(&text, "5 scenarios: 5 passed");
        holds(&text, "Behaviour changed");
        holds(&text, told);
        assert!(!drafts(&project).is_empty());
        run_drafts(&project, change, 0);
        run_drafts(&project, "", 1);
    }
}

pub fn the_page_says_what_each_then_gave() {
    let page = approved("").read("docs/rules/a.md");
    holds(&page, "in 60 random walks");
    holds(&page, "| Given a rail pass |");
    holds(&page, "| Too few lockers |");
    holds(&page, "| … lockers are free | 7 values, from 0 to 6 |");
    holds(&page, "“Nothing to collect”");
}

pub fn the_pages_are_the_same_however_the_run_is_made() {
    let project = approved(RULE);
    run(&project, "", "check --jobs 1", 0);
    run(&project, "", "check --only a.feature", 0);
    run(&project, "", "check --name short", 0);
    run(&project, "passes", "check --only a.feature", 1);
    for shard in 1..=2 {
        let arguments = format!("check --shard {shard}/2 --emit-messages {shard}.ndjson");
        run(&project, "", &arguments, 0);
    }
    run(&project, "", "check --results 1.ndjson 2.ndjson", 0);
    run(&project, "a day", "check --results 1.ndjson 2.ndjson", 1);
}

pub fn a_new_scenario_is_no_change_of_behaviour_and_hides_none() {
    let project = approved("");
    commit_pages(&project);
    let added = "
  Scenario: Broken lockers
    Given 2 lockers are broken
    When Cy leaves 4 bags
    Then 0 lockers are free
    And no locker is used twice
";
    let reworded = SCENARIOS.replace("A short stay", "A few hours");
    project.specify(&format!("{BACKGROUND}{reworded}{added}"));

    let text = run(&project, "", "check --diff", 1);
    holds(&text, "More is explored");
    assert!(!text.contains("Behaviour changed"), "{text}");
    holds(&run(&project, "a day", "check", 1), "24 hours go by");

    run(&project, "a day", "approve", 0);
    holds(
        &run(&project, "", "diff --base HEAD", 0),
        "Behaviour changed",
    );
    run(&project, "", "approve", 0);
    let text = run(&project, "", "diff --base HEAD", 0);
    assert!(!text.contains("Behaviour changed"), "{text}");
}

pub fn what_does_not_repeat_is_left_out_and_named() {
    let more = "
  Scenario: A game of chance
    When Ada leaves 1 bag
    And Ada spins the wheel
    Then it is announced
";
    let scenarios = SCENARIOS.replace("    And the ticket is number 0\n", "");
    let untouched = "  Scenario: No ticket yet\n    Then the ticket is number 0\n";
    let project = project_with("", SETTINGS);
    project.specify(&format!("{BACKGROUND}{scenarios}{more}{untouched}"));

    run(&project, "tickets", "approve", 0);
    let page = project.read("docs/rules/a.md");
    holds(&page, "| Then the ticket is number … | it does not repeat");
    holds(&page, "| When … spins the wheel | it does not repeat");
    holds(&page, "| Then it is announced | it passes only once");
    holds(&page, "| Ada has paid … |");
    for _ in 0..3 {
        run(&project, "tickets", "check", 0);
    }

    run(&project, "", "approve", 0);
    holds(
        &run(&project, "tickets", "check", 1),
        "the ticket is number",
    );
}

pub fn a_move_that_hangs_is_left_out_and_named() {
    let project = project_with("", SETTINGS);
    run(&project, "sleeps", "approve --timeout 1", 0);
    holds(
        &project.read("docs/rules/a.md"),
        "go by | it ran out of time",
    );
}

pub fn no_move_is_played_that_the_settings_do_not_ask_for() {
    let mailing =
        "  Scenario: A report\n    When the manager is mailed\n    Then 6 lockers are free\n";
    let project = project_with(mailing, "always = \"@always\"\n");
    write(&project, LOG, "");
    run(&project, "", "approve", 0);
    assert_eq!(project.read(LOG).lines().count(), 4);

    write(&project, LOG, "");
    let text = run(&project, "", "explore --list", 0);
    holds(&text, "Bo leaves 2 bags");
    holds(&text, "When the manager is mailed");
    holds(&text, "Then … has paid …");
    assert_eq!(project.read(LOG), "");

    write(
        &project,
        "rulebook.toml",
        &format!("{SETTINGS}never = [\"mail\", \"leaves 3\"]\n"),
    );
    run(&project, "", "approve", 0);
    let played = project.read(LOG);
    assert_eq!(played.matches("mail").count(), 1);
    assert!(played.contains("leaves 4\n") && !played.contains("leaves 3"));
    holds(
        &project.read("docs/rules/a.md"),
        "| When the manager is mailed |",
    );
}

pub fn a_broken_rule_fails_with_its_shortest_play_and_cannot_be_approved() {
    let project = project_with("", SETTINGS);
    let always = format!("Feature: Always\n{BACKGROUND}{RULE}");
    write(&project, "features/always.feature", &always);

    let text = run(&project, "overbooks", "approve", 1);
    holds(
        &text,
        "“Lockers are never overbooked” (features/always.feature:6)",
    );
    assert_eq!(project.read("docs/rules/a.md"), "");

    run(&project, "", "approve", 0);
    holds(
        &project.read("docs/rules/passes.md"),
        "overbooked” held for",
    );
    run(&project, "overbooks", "check", 1);
    let mut drafts = drafts(&project);
    drafts.retain(|draft| draft.contains("Then no locker is used twice"));
    assert_eq!(drafts[0].matches(" leaves ").count(), 2, "{}", drafts[0]);
    assert!(!drafts[0].contains("hour"), "{}", drafts[0]);
    run_drafts(&project, "overbooks", 1);
}

pub fn a_rule_speaks_only_for_its_own_rule_and_no_given_breaks_it() {
    let rules = format!(
        "  Rule: Upkeep{RULE}
  Scenario: Broken lockers
    Given 2 lockers are broken
    Then 4 lockers are free
"
    );
    let page = approved(&rules).read("docs/rules/a.md");
    let (of_the_feature, of_the_rule) = page.split_once("Beyond the scenarios of").unwrap();
    holds(of_the_feature, "in 30 random walks");
    assert!(!of_the_feature.contains("held for"), "{of_the_feature}");
    holds(of_the_rule, "held for");
}

pub fn a_rule_with_a_move_is_refused() {
    let rule = RULE.replace("    Then", "    When Ada collects\n    Then");
    let text = run(&project_with(&rule, SETTINGS), "", "approve", 1);
    holds(&text, "may have only Thens");
}

pub fn explore_needs_no_setting_and_lists_what_it_finds() {
    let project = project_with(RULE, "always = \"@always\"\n");
    let text = run(&project, "overbooks", "explore", 1);
    holds(&text, "the desk says \"Nothing to collect\"");
    holds(
        &text,
        "\"Lockers are never overbooked\" does not always hold",
    );
    holds(&text, "`check` would take about");
    holds(&text, "[explore]");
}
