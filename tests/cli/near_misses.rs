//! A typo fails with its place and its fix, prose stays prose, and what is doubtful gets a warning.

use crate::project::{Project, ROLL, Ran, holds};

const FEATURE: &str = "Feature: Rolling\n";
const SCENARIO: &str = "  Scenario: A roll moves Chet\n";
const OUTLINE: &str = "Feature: Rolling
  Scenario Outline: A roll
    Given a trivia game with Chet and Pat
    When Chet rolls a <roll>
    Then Chet is on place 4
    Examples:
      | roll |
      | 4    |
";

/// A file, the line that is reported, and words of that report.
type Case = (String, usize, &'static str);

fn after(line: &str, added: &str) -> String {
    ROLL.replace(line, &format!("{line}{added}\n"))
}

/// Runs all the cases at once, each in a file of its own.
#[track_caller]
fn reports(severity: &str, code: i32, cases: &[Case]) -> Ran {
    let project = Project::with(&[]);
    cases
        .iter()
        .enumerate()
        .for_each(|(index, case)| project.write(&format!("features/{index}.feature"), &case.0));
    let ran = project.run("build").exits(code);
    for (index, (text, line, words)) in cases.iter().enumerate() {
        let start = format!("{severity}: features/{index}.feature:{line}: ");
        let (_, rest) = ran
            .text
            .split_once(&start)
            .unwrap_or_else(|| panic!("no {start}for\n{text}\nin\n{}", ran.text));
        let report = rest.split(&format!("\n{severity}: ")).next().unwrap();
        holds(report, words);
        if let Some(source) = text.lines().nth(line - 1) {
            holds(report, &format!("{line} | {}", source.trim()));
        }
    }
    ran
}

#[track_caller]
fn fail(cases: &[Case]) {
    reports("error", 2, cases);
}

#[test]
fn a_mistyped_step_fails() {
    let given = "Write \"Given a trivia game with Chet and Pat\".";
    let typos = [
        "given ",
        "GIVEN ",
        "Given: ",
        "Givn ",
        "Gievn: ",
        "1. Given ",
        "- Given ",
        "• Given ",
    ];
    let mut cases: Vec<Case> = typos
        .map(|typo| (ROLL.replace("Given ", typo), 3, given))
        .into();
    cases.extend([
        (
            ROLL.replace("Then ", "Then: "),
            5,
            "Write \"Then Chet is on place 4\".",
        ),
        (
            ROLL.replace("When ", "when "),
            4,
            "Write \"When Chet rolls a 4\".",
        ),
        (
            ROLL.replace("When ", "When"),
            4,
            "Write \"When Chet rolls a 4\".",
        ),
        (ROLL.replace("Then ", ""), 5, "neither a step nor a heading"),
        (
            format!("{ROLL}    and something unknown\n"),
            6,
            "Write \"And something unknown\".",
        ),
        (
            format!("{ROLL}    Then\n"),
            6,
            "Write a sentence after \"Then\".",
        ),
        (
            after(SCENARIO, "then something unknown"),
            3,
            "Write \"Then something unknown\".",
        ),
        (
            after(SCENARIO, "and Chet rolls a 4"),
            3,
            "Write \"And Chet rolls a 4\".",
        ),
        (
            after(SCENARIO, "but Chet rolls a 4"),
            3,
            "Write \"But Chet rolls a 4\".",
        ),
    ]);
    fail(&cases);
}

#[test]
fn a_mistyped_heading_fails() {
    let scenario = "Write \"Scenario: A roll moves Chet\".";
    let typos = [
        "scenario:",
        "SCENARIO:",
        "Scenario",
        "Scenario :",
        "Scenario;",
        "Scenario -",
        "Senario:",
        "Scenario：",
    ];
    let mut cases: Vec<Case> = typos
        .map(|typo| (ROLL.replace("Scenario:", typo), 2, scenario))
        .into();
    cases.extend([
        (
            ROLL.replace(SCENARIO, "  Scenario A roll moves Chet\n    Some prose.\n"),
            2,
            scenario,
        ),
        (
            format!("{ROLL}  Scenario Another\n"),
            6,
            "Write \"Scenario: Another\".",
        ),
        (
            after(FEATURE, "  @pending\n  Scenario: Later").replace("Scenario: A", "Scenario A"),
            4,
            scenario,
        ),
        (
            after(FEATURE, "  @pending\n  Scenario: Later").replace("Scenario: A", "example: A"),
            4,
            "Write \"Example: A",
        ),
        (
            ROLL.replace("Feature:", "feature:"),
            1,
            "Write \"Feature: Rolling\".",
        ),
        (
            after(FEATURE, "  background:\n    Given a new trivia game"),
            2,
            "Write \"Background:\".",
        ),
        (
            after(FEATURE, "  rule: Moving"),
            2,
            "Write \"Rule: Moving\".",
        ),
        (
            OUTLINE.replace("Outline", "outline"),
            2,
            "Write \"Scenario Outline: A roll\".",
        ),
        (
            OUTLINE.replace("Examples:", "Examples"),
            6,
            "not quite an Examples heading",
        ),
        (
            OUTLINE.replace("Examples:", "Example:"),
            6,
            "Write \"Examples:\".",
        ),
    ]);
    fail(&cases);
}

#[test]
fn a_line_out_of_place_fails() {
    fail(&[
        (
            after(FEATURE, "  Given a new trivia game"),
            2,
            "outside any scenario",
        ),
        (
            after(FEATURE, "  Rule: R\n  when Chet rolls a 4"),
            3,
            "outside any scenario",
        ),
        (
            format!("{OUTLINE}    Then Pat is on place 0\n"),
            9,
            "comes after the Examples",
        ),
        (
            format!("{ROLL}  Background:\n"),
            6,
            "a Background cannot stand here",
        ),
        (format!("{ROLL}{ROLL}"), 6, "a file holds one feature"),
        (ROLL.replace(FEATURE, ""), 1, "comes before any feature"),
        (format!("{ROLL}<<<<<<< HEAD\n"), 6, "merge-conflict marker"),
        ("Fonctionnalité: Lancer\n".into(), 1, "# language: fr"),
        (
            format!("# language: klingon\n{ROLL}"),
            1,
            "no language \"klingon\"",
        ),
    ]);
}

#[test]
fn a_broken_table_doc_string_or_placeholder_fails() {
    let open = format!("{ROLL}      \"\"\"\n      a note\n");
    fail(&[
        (
            format!("{ROLL}| a | b |\n| 1 | 2 | 3 |\n"),
            7,
            "this row has 3 cells, but the first has 2",
        ),
        (
            format!("{ROLL}| a | b |\n| 1 | 2\n"),
            7,
            "End the row with |.",
        ),
        (open.clone(), 8, "6 | \"\"\"\n    Close it with \"\"\""),
        (
            format!("{open}{SCENARIO}    Given a note\n      \"\"\"\n      more\n      \"\"\"\n"),
            6,
            "takes in line 8",
        ),
        (
            OUTLINE.replace("<roll>", "<rol>"),
            4,
            "Did you mean <roll>?",
        ),
        (
            OUTLINE.replace("<roll>", "<Roll>"),
            4,
            "Did you mean <roll>?",
        ),
        (
            OUTLINE.replace("<roll>", "< roll >"),
            4,
            "Did you mean <roll>?",
        ),
        (
            format!("{OUTLINE}Examples:\n| die |\n| 4 |\n"),
            4,
            "<roll> has no column in the Examples on line 10",
        ),
    ]);
}

#[test]
fn a_mistyped_tag_fails() {
    let typos = [
        "@story20",
        "@Story-20",
        "@story_20",
        "@story–20",
        "@stroy-20",
        "@story-20, @story-21",
    ];
    let mut cases: Vec<Case> = typos
        .map(|typo| (after(FEATURE, typo), 2, "Write @story-20."))
        .into();
    cases.extend([
        (
            after(FEATURE, "@story 20\n"),
            2,
            "a tag cannot hold a space",
        ),
        (
            after(FEATURE, "@pending for now\n# why"),
            2,
            "a tag cannot hold a space",
        ),
        (
            ROLL.replace("    When", "@story-20\n    When"),
            5,
            "@story-20 cannot tag this line",
        ),
        (format!("{ROLL}@story-20\n"), 7, "6 | @story-20"),
    ]);
    fail(&cases);
}

#[test]
fn a_flawed_catalogue_fails() {
    let readme = "| Story | Rule |\n|---|---|\n| C1 | a |\n| c1 | b |\n| | c |\n| 2 and 3 | d |\n";
    let ran = Project::with(&[("README.md", readme), ("a.feature", ROLL)])
        .run("build")
        .exits(2);
    ran.says("README.md:4: story c1 is listed twice, first on line 3\n    4 | | c1 | b |")
        .says("README.md:5: this row names no story")
        .says("README.md:6: no tag can name the story \"2 and 3\"");
}

#[test]
fn prose_stays_prose() {
    let anywhere = [
        "Rules are rules.",
        "Examples follow.",
        "Examples: a four, or a five.",
        "Example of a roll",
        "Background noise is ignored",
        "and so it goes on",
        "but not for long",
        "Whenever a die falls, it counts.",
        "The die decides.",
        "| a | table |",
    ];
    let above_scenarios = [
        "When in doubt, roll again.",
        "Given time, anyone wins.",
        "then again, perhaps not",
        "Scenario planning is not covered.",
        "@chet asked for this.\n  So here it is.",
        "* a bullet",
    ];
    let mut files: Vec<(String, &str)> = Vec::new();
    for prose in anywhere.iter().chain(&above_scenarios) {
        files.push((after(FEATURE, &format!("  {prose}")), prose));
        files.push((after(FEATURE, &format!("  Rule: R\n  {prose}")), prose));
    }
    for prose in anywhere
        .iter()
        .chain(&["Scenario planning is not covered."])
    {
        files.push((after(SCENARIO, &format!("    {prose}")), prose));
    }
    let project = Project::with(&[]);
    files
        .iter()
        .enumerate()
        .for_each(|(index, file)| project.write(&format!("features/{index}.feature"), &file.0));
    project.run("build").exits(0).omits("warning");
    for (index, (_, prose)) in files.iter().enumerate() {
        let page = project.read(&format!("target/rulebook/markdown/{index}.md"));
        holds(&page, &format!("> {}\n", prose.lines().next().unwrap()));
    }
}

#[test]
fn what_is_doubtful_gets_a_warning() {
    let with_argument =
        |argument: &str| OUTLINE.replace("    Examples", &format!("{argument}\n    Examples"));
    let cases = [
        (
            ROLL.replace("    Then Chet is on place 4\n", ""),
            2,
            "this scenario has no Then",
        ),
        (
            format!("{ROLL}{}", ROLL.replace(FEATURE, "")),
            6,
            "the scenario on line 2 has the same name",
        ),
        (FEATURE.into(), 1, "this feature has no scenario"),
        (with_argument("| <square> |"), 6, "<square> has no column"),
        (
            with_argument("\"\"\"\n<square>\n\"\"\""),
            6,
            "<square> has no column",
        ),
        (
            OUTLINE.replace("A roll", "A <rol>"),
            2,
            "Did you mean <roll>?",
        ),
        (
            format!("{OUTLINE}Examples:\n"),
            9,
            "these Examples have no rows",
        ),
        (
            OUTLINE
                .replace("roll |", "roll | roll |")
                .replace("4    |", "4 | 5 |"),
            7,
            "two columns are headed",
        ),
        (format!("{ROLL}| a | b\n"), 6, "End the row with |"),
        (
            format!("{ROLL}    \"\"\"\n{SCENARIO}    \"\"\"\n"),
            6,
            "takes in line 7",
        ),
        (
            after(SCENARIO, "Chet rolls a 3"),
            3,
            "this reads like a step",
        ),
        (
            after(SCENARIO, "Givn something unknown"),
            3,
            "this reads like a step",
        ),
        (
            OUTLINE.replace("Examples:", "Examples:\nThen something unknown"),
            7,
            "this reads like a step",
        ),
        (after(FEATURE, "@Pending"), 2, "Did you mean @pending?"),
        (after(FEATURE, "@seriel"), 2, "Did you mean @serial?"),
    ];
    reports("warning", 0, &cases);
}

#[test]
fn a_file_or_table_that_is_passed_over_gets_a_warning() {
    let readme = "| Story ID | Rule |\n|---|---|\n| 1 | a |\n";
    let files = [
        ("a.feature", ROLL),
        ("x.feature.txt", ROLL),
        ("y.features", ROLL),
        ("README.md.txt", ""),
        ("README.md", readme),
    ];
    let ran = Project::with(&files).run("build").exits(0);
    ran.says("warning: features/x.feature.txt: this file is not read")
        .says("warning: features/y.features: this file is not read")
        .says("warning: features/README.md.txt: this file is not read")
        .says("warning: features/README.md:1: this table is not read as the story catalogue");
}

#[test]
fn all_errors_come_at_once_in_a_stable_order() {
    let flawed = format!(
        "@story20\n{}",
        ROLL.replace("Given", "given").replace("Then", "Then:")
    );
    let readme = "| Story |\n|---|\n| 1 |\n| 1 |\n";
    let project = Project::with(&[
        ("b.feature", &flawed),
        ("a.feature", &flawed),
        ("README.md", readme),
    ]);
    project.write("features/c.feature", after(FEATURE, "![lost](lost.png)"));
    let text = project.run("build --jobs 1").exits(2).text;
    let places: Vec<_> = text
        .lines()
        .filter_map(|line| line.strip_prefix("error: features/")?.split(": ").next())
        .collect();
    assert_eq!(
        places.join(" "),
        "README.md:4 a.feature:1 a.feature:4 a.feature:6 b.feature:1 b.feature:4 b.feature:6 c.feature:1"
    );
    assert_eq!(project.run("build --jobs 4").text, text);
}
