//! The diff by meaning. An engine change is staged by giving the approved page what another engine drew.

use crate::project::{Project, ROLL, holds, lacks};

const OTHER: &str =
    "  Scenario: Untouched\n    Given a trivia game with Al and Joe\n    Then it is Al's turn\n";

fn summary(project: &Project) -> String {
    project.run("check").exits(1);
    let summary = project.read("target/rulebook/summary.md");
    lacks(&summary, "Untouched");
    summary
}

/// Approves `was`, then gives its page the steps of `now`: the same steps, with another outcome.
fn summary_after_engine_change(now: &str, was: (&str, &str)) -> String {
    let feature = |steps: &str| {
        format!("@story-7\nFeature: Game\nScenario: Play\n{steps}\nThen nobody has won\n{OTHER}")
    };
    let project = Project::approved(&[("README.md", "# Book"), ("a.feature", &feature(now))]);
    let is_step = |line: &&str| line.starts_with("- **") || line.starts_with("  |");
    let page = project.read("docs/rules/a.md");
    project.write("was/a.feature", feature(&now.replace(was.1, was.0)));
    project
        .run("approve --features was --approved was-approved")
        .exits(0);
    let mut steps = page.lines().filter(is_step);
    let old = project.read("was-approved/a.md");
    let lines = old.lines().map(|line| {
        if is_step(&line) {
            steps.next().unwrap()
        } else {
            line
        }
    });
    project.write(
        "docs/rules/a.md",
        lines.collect::<Vec<_>>().join("\n") + "\n",
    );
    let summary = summary(&project);
    holds(&summary, "## Rulebook: Behaviour changed in 1 scenario\n");
    holds(&summary, "Book › Game › Play (story 7)");
    holds(
        &project.read("target/rulebook/review.html"),
        "class=\"ring\"",
    );
    summary
}

#[test]
fn a_wrap_off_by_one_names_both_places() {
    let steps =
        "Given a trivia game with Chet and Pat\nAnd Chet starts on place 10\nWhen Chet rolls a 3";
    holds(
        &summary_after_engine_change(steps, ("rolls a 4", "rolls a 3")),
        "Turn 1: Chet ends on place 1; was place 2.",
    );
}

#[test]
fn an_early_release_names_the_turn() {
    let steps = "Given a trivia game with Chet and Pat\nAnd Chet starts in the penalty box\nWhen these turns are played:\n|player|roll|answer|\n|Chet|2||\n|Pat|1|correct|\n|Chet|3||";
    holds(
        &summary_after_engine_change(steps, ("|Chet|4|", "|Chet|3|")),
        "Turn 3: Chet ends on place 3; was the penalty box.",
    );
}

#[test]
fn a_coin_for_an_answer_names_the_coins() {
    let steps = "Given a classic trivia game with Chet\nAnd Chet starts with 2 gold coins\nWhen Chet rolls a 2\nAnd Chet answers correctly";
    let summary = summary_after_engine_change(steps, ("incorrectly", "correctly"));
    holds(&summary, "Turn 1: Chet ends with 3 coins; was 2.");
    holds(
        &summary,
        "now “Chet answers correctly and earns a third point”",
    );
}

#[test]
fn each_kind_of_spec_change_is_told_apart() {
    let whole = format!(
        "{}{OTHER}",
        ROLL.replace("Rolling\n", "Rolling\n  Dice decide.\n")
    );
    for (from, to, heading, sentence) in [
        (
            "A roll moves Chet",
            "Chet moves",
            "Renamed or moved (1)",
            "Renamed from “A roll moves Chet”.",
        ),
        (
            "Feature: Rolling",
            "Feature: Dice",
            "Renamed or moved (1)",
            "The feature was renamed from “Rolling”.",
        ),
        (
            "Dice decide.",
            "Dice rule.",
            "Wording only (1)",
            "Now “Dice rule”; was “Dice decide”.",
        ),
        (
            "Then Chet",
            "* Chet",
            "Wording only (1)",
            "was “Then Chet is on place 4”",
        ),
        (
            "When Chet rolls a 4",
            "When Chet rolls a 4\nAnd Chet answers correctly",
            "Scenarios edited (1)",
            "The step “And Chet answers correctly” is new.",
        ),
        (
            "4",
            "5",
            "Behaviour changed (1)",
            "Now “When Chet rolls a 5”; was “When Chet rolls a 4”.",
        ),
        (
            "  Scenario: A",
            "  @pending\n  Scenario: A",
            "Scenarios edited (1)",
            "Now pending",
        ),
        (
            "  Scenario: A",
            "  @slow\n  Scenario: A",
            "Scenarios edited (1)",
            "Now tagged",
        ),
        (
            "Al's turn\n",
            "Al's turn\nScenario: More\nGiven a new trivia game\nThen nobody has won\n",
            "Scenarios added (1)",
            "› More",
        ),
        (
            ROLL.split_once('\n').unwrap().1,
            "",
            "Scenarios removed (1)",
            "› A roll moves Chet",
        ),
    ] {
        let project = Project::approved(&[("a.feature", &whole)]);
        project.edit("features/a.feature", from, to);
        let summary = summary(&project);
        assert_eq!(
            summary
                .lines()
                .filter_map(|line| line.strip_prefix("### "))
                .collect::<Vec<_>>(),
            [heading],
            "{summary}"
        );
        holds(&summary, sentence);
    }
}

#[test]
fn a_moved_file_is_one_move_and_no_addition() {
    let project = Project::approved(&[("a.feature", ROLL)]);
    std::fs::rename(
        project.path("features/a.feature"),
        project.path("features/b.feature"),
    )
    .unwrap();
    let summary = summary(&project);
    holds(&summary, "## Rulebook: 1 renamed or moved\n");
    holds(&summary, "Moved from a.md to b.md.");
}

#[test]
fn behaviour_comes_first_and_alike_changes_share_a_group() {
    let project = Project::approved(&[
        ("a.feature", ROLL),
        ("b.feature", &ROLL.replace("Chet", "Sue")),
        ("0.feature", &ROLL.replace('4', "1")),
    ]);
    project.edit("features/0.feature", "moves", "shifts");
    ["a", "b"].iter().for_each(|name| {
        project.edit(
            &format!("docs/rules/{name}.md"),
            "is asked a Pop",
            "skips a Pop",
        )
    });
    let summary = summary(&project);
    assert!(
        summary.find("### Behaviour changed (2)").unwrap()
            < summary.find("### Renamed or moved (1)").unwrap()
    );
    assert_eq!(summary.matches("\n**Turn 1:").count(), 1, "{summary}");
    holds(
        &summary,
        "and is asked a Pop question”; was “Chet rolls a 4, moves to place 4 and skips a Pop question”.",
    );
}

#[test]
fn a_damaged_page_is_reported_and_can_be_approved_again() {
    let project = Project::approved(&[("a.feature", ROLL)]);
    project.write(
        "docs/rules/a.md",
        format!(
            "<<<<<<< ours\n{}=======\n>>>>>>> theirs\n",
            project.read("docs/rules/a.md")
        ),
    );
    holds(
        &summary(&project),
        "a.md:1 cannot be compared: it holds merge-conflict markers",
    );
    project.run("approve").exits(0);
    let page = project.read("docs/rules/a.md");
    for length in (40..page.len()).step_by(61) {
        project.write("docs/rules/a.md", &page.as_bytes()[..length]);
        project.run("check").exits(1);
    }
}

#[test]
fn the_summary_fits_a_comment_and_says_what_it_left_out() {
    let scenarios = |word: &str| {
        (0..700)
            .map(|n| {
                format!(
                    "Scenario: {word} {n} {}\nGiven a classic trivia game with P{n}\nThen nobody has won\n",
                    "é_".repeat(40)
                )
            })
            .collect::<String>()
    };
    let project = Project::approved(&[("a.feature", &format!("Feature: F\n{}", scenarios("Old")))]);
    project.write(
        "features/a.feature",
        format!("Feature: F\n{}", scenarios("New")),
    );
    let summary = summary(&project);
    assert!(
        (30_000..=65_536).contains(&summary.len()),
        "{}",
        summary.len()
    );
    holds(&summary, "more changes like this left out");
}

#[test]
fn junit_is_valid_whatever_the_text() {
    let hostile = ROLL
        .replace(
            "A roll moves Chet",
            "<b> & \"]]>\" \u{1b}[31m \u{1} \u{ffff}",
        )
        .replace("place 4", "place 5");
    let project = Project::with(&[
        ("a.feature", &hostile),
        ("b.feature", ROLL),
        ("c.feature", &format!("@pending\n{ROLL}")),
    ]);
    project.run("check").exits(1);
    let xml = project.read("target/rulebook/junit.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let count = |name: &str| {
        document
            .descendants()
            .filter(|node| node.has_tag_name(name))
            .count()
    };
    // Three scenarios, and four new pages.
    assert_eq!(
        (count("testcase"), count("failure"), count("skipped")),
        (7, 5, 1)
    );
    assert!(document.descendants().any(|node| {
        node.attribute("name")
            .is_some_and(|name| name.starts_with("<b> & \"]]>\""))
    }));
}

#[test]
fn an_edit_hides_no_other_change_of_its_scenario() {
    let scenario = |name: &str| format!("Scenario: {name}\nThen nobody has won\n");
    let feature = format!(
        "Feature: F\nBackground:\nGiven a trivia game with Al and Joe\n{}{}When Al rolls a 1\n{}",
        scenario("A"),
        scenario("B"),
        scenario("C")
    );
    let project = Project::approved(&[("a.feature", &feature)]);
    project.edit("features/a.feature", "a trivia", "a classic trivia");
    project.edit(
        "features/a.feature",
        "Scenario: C",
        "@pending\nScenario: C\nNot yet.",
    );
    let summary = summary(&project);
    [
        "**Turn 1: the board no longer has",
        "**Now pending, so it no longer runs.**<br>**New text: “Not yet.”",
    ]
    .iter()
    .for_each(|words| holds(&summary, words));
}

#[test]
fn a_neighbour_that_comes_or_goes_changes_no_other_scenario() {
    let twin = |rule: u8| {
        format!(
            "Rule: R{rule}\nScenario: X\nGiven a classic trivia game with P{rule}\nThen nobody has won\n"
        )
    };
    let outline = "Scenario Outline: Rows\nSome prose.\nGiven a classic trivia game with <who>\nThen nobody has won\nExamples:\n| who |\n| Untouched |\n";
    let project = Project::approved(&[(
        "a.feature",
        &format!("Feature: F\n{outline}{}{}", twin(1), twin(2)),
    )]);
    project.edit("features/a.feature", "| who |\n", "| who |\n| Al |\n");
    project.edit("features/a.feature", &twin(1), "Rule: R1\n");
    holds(
        &summary(&project),
        "## Rulebook: 1 scenario added, 1 scenario removed\n",
    );
}

#[test]
fn a_dropped_story_is_more_than_wording() {
    let readme = "# Book\n\n| Story |\n|---|\n| 1 |\n| 2 |\n\n- At most 6, see [the law](https://example.com)\n";
    let project = Project::approved(&[
        ("README.md", readme),
        ("a.feature", &format!("@story-1 @story-2\n{ROLL}")),
    ]);
    project.edit(
        "features/README.md",
        "| 2 |\n\n- At most 6",
        "\n- At most 9",
    );
    project.edit("features/a.feature", " @story-2", "");
    let summary = summary(&project);
    [
        "### Story catalogue changed (1)\n\n**No longer in the catalogue, and so not checked: 2.**",
        "At most 9",
    ]
    .iter()
    .for_each(|words| holds(&summary, words));
}
