//! Files as editors save them give the same pages as clean ones.

use unicode_normalization::UnicodeNormalization;

use crate::project::{Project, ROLL, holds, lacks};

const FEATURE: &str = r#"@story-1
Feature: Zoë goes first

  The café opens at noon.

  And stays open.

  Scenario Outline: A roll of <roll>
    Given a trivia game with Zoë and "Big Al"
    When these turns are played:
      | player | roll   | answer  |
      | Zoë    | <roll> | correct |
    Then it is "Big Al"'s turn
      """
      a note on
      two lines
      """

    Examples:
      | roll |
      | 4    |
"#;

const README: &str =
    "# The café\n\nSome prose.\n\n| Story | Rule |\n|---|---|\n| 1 | Zoë rolls. |\n";

type Form = (&'static str, fn(&str) -> Vec<u8>);

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

/// Replaces text everywhere but in the data of [`FEATURE`].
fn around_data(text: &str, from: &str, to: &str) -> Vec<u8> {
    let data = ["Big Al", "a note on\n", "two lines\n", "| roll   |"];
    data.into_iter()
        .fold(text.replace(from, to), |text, data| {
            text.replace(&data.replace(from, to), data)
        })
        .into()
}

fn windows_1252(text: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1252.encode(text).0.into()
}

/// Gives each form a folder, and compares its pages with those of the clean files.
#[track_caller]
fn same_pages(forms: &[Form], readme_too: bool) {
    let project = Project::with(&[("clean/a.feature", FEATURE), ("clean/README.md", README)]);
    for (name, form) in forms {
        project.write(&format!("features/{name}/a.feature"), form(FEATURE));
        project.write(
            &format!("features/{name}/README.md"),
            if readme_too {
                form(README)
            } else {
                README.into()
            },
        );
    }
    project.run("build").exits(0);
    let clean = project.files("target/rulebook/markdown/clean");
    holds(&clean["a.md"], "**Zoë** ➀");
    for (name, _) in forms {
        assert_eq!(
            project.files(&format!("target/rulebook/markdown/{name}")),
            clean,
            "{name}"
        );
    }
}

#[test]
fn encodings_change_no_page() {
    let forms: [Form; 8] = [
        ("bom", |text| format!("\u{feff}{text}").into()),
        ("two-boms", |text| format!("\u{feff}\u{feff}{text}").into()),
        ("utf-16-le", |text| {
            utf16(&format!("\u{feff}{text}"), u16::to_le_bytes)
        }),
        ("utf-16-be", |text| {
            utf16(&format!("\u{feff}{text}"), u16::to_be_bytes)
        }),
        ("utf-16-unmarked", |text| utf16(text, u16::to_le_bytes)),
        ("utf-16-crlf", |text| {
            utf16(
                &format!("\u{feff}{text}").replace('\n', "\r\n"),
                u16::to_le_bytes,
            )
        }),
        ("windows-1252", windows_1252),
        ("decomposed", |text| text.nfd().collect::<String>().into()),
    ];
    same_pages(&forms, true);
}

#[test]
fn line_ends_and_spaces_change_no_page() {
    let forms: [Form; 12] = [
        ("crlf", |text| text.replace('\n', "\r\n").into()),
        ("cr", |text| text.replace('\n', "\r").into()),
        ("cr-crlf", |text| text.replace('\n', "\r\r\n").into()),
        ("line-separator", |text| {
            text.replace('\n', "\u{2028}").into()
        }),
        ("no-final-newline", |text| text.trim_end().into()),
        ("ctrl-z", |text| format!("{text}\x1a").into()),
        ("outer-blank-lines", |text| format!("\n\n{text}\n\n").into()),
        ("tabs", |text| text.replace("  ", "\t").into()),
        ("no-break-spaces", |text| around_data(text, " ", "\u{a0}")),
        ("thin-spaces", |text| around_data(text, " ", "\u{2009}")),
        ("trailing-spaces", |text| around_data(text, "\n", " \t \n")),
        ("invisible-marks", |text| {
            around_data(text, "oll", "o\u{ad}l\u{200b}l")
        }),
    ];
    same_pages(&forms, true);
}

#[test]
fn comments_and_layout_change_no_page() {
    let forms: [Form; 8] = [
        ("comments", |text| {
            format!(
                "# one\n{}# end",
                text.replace(":\n", ":\n  # Then: no step\n")
            )
            .into()
        }),
        ("comment-in-prose", |text| {
            text.replace("noon.\n", "noon.\n# really?\n").into()
        }),
        ("comment-after-tag", |text| {
            text.replace("@story-1", "@story-1 # why").into()
        }),
        ("language-line", |text| {
            format!("#Language : EN\n{text}").into()
        }),
        ("no-indentation", |text| {
            text.lines()
                .flat_map(|line| [line.trim(), "\n"])
                .collect::<String>()
                .into()
        }),
        ("wide-gaps", |text| {
            text.replace("Given a trivia", "Given\ta  trivia")
                .replace(": ", ":")
                .into()
        }),
        ("gaps-in-tables", |text| {
            text.replace("answer  |\n", "answer  |\n\n      ||\n")
                .into()
        }),
        ("curly-fences", |text| text.replace("\"\"\"", "“””").into()),
    ];
    same_pages(&forms, false);
}

#[test]
fn curly_apostrophes_and_quotes_match_the_steps() {
    let curly = FEATURE.replace("is \"Big Al\"'s", "is “Big Al”’s");
    let project = Project::approved(&[("a.feature", FEATURE)]);
    project.write("features/a.feature", curly);
    project.run("check").exits(0);
}

#[test]
fn files_that_hold_no_spec_change_nothing() {
    let project = Project::approved(&[("a.feature", ROLL)]);
    project.write("features/notes.feature", "# Nothing yet\n");
    project.write("features/empty.feature", "");
    for litter in [
        "._a.feature",
        ".#a.feature",
        "~$a.feature",
        "a.feature~",
        ".a.feature.swp",
        ".old/a.feature",
    ] {
        project.write(&format!("features/{litter}"), "not Gherkin");
    }
    project.run("check").exits(0).omits("warning");
}

#[test]
fn windows_1252_is_named_and_other_formats_are_refused_by_name() {
    let project = Project::with(&[]);
    project.write("features/a.feature", windows_1252(FEATURE));
    project
        .run("build")
        .exits(0)
        .says("features/a.feature:2: this file is not UTF-8, so it was read as Windows-1252");
    project.write(
        "features/a.feature",
        [FEATURE.as_bytes(), b"# caf\xe9"].concat(),
    );
    project.write("features/b.feature", b"PK\x03\x04");
    project.write("features/c.feature", r"{\rtf1 Feature: F}");
    let ran = project
        .run("build")
        .exits(2)
        .says("a.feature:22: this line is not valid UTF-8");
    ran.says("b.feature:1: this file is a Word document")
        .says("c.feature:1: this file is rich text");
}

#[test]
fn a_catalogue_forgives_how_its_table_is_typed() {
    let tables = [
        "| Story | Rule |\n|---|---|\n| 1 | One. |\n| C2 | Two. |",
        "|  STORY|Rule   |\n| :- | --: |\n|1|One.|\n|   C2   |   Two.   |",
        "| Rule | story |\n|---|---|\n| One. | 1 |\n| Two. | C2 |",
        "Story | Rule\n--- | ---\n1 | One.\nC2 | Two.",
        "| Story | Rule |\n|---|---|\n| | |\n| 1 | One. |\n\n||\n| C2 | Two. |",
        "| Story | Rule |\n| 1 | One. |\n| C2 | Two. |",
        "| Story | Rule |\n|---|---|\n| 1 | One. |\n|---|---|\n| C2 | Two. |\n|---|---|",
        "| | |\n|---|---|\n| **Story** | **Rule** |\n| **1** | One. |\n| STORY C2 | Two. |",
        "| Story | Rule |\n|---|---|\n| 1 | One. |\n<!-- | 9 | Dropped. | -->\n| C2 | Two. |",
        "| Story | Rule |\n|---|---|\n| 1 | One. |\n\n| rule | Story |\n|---|---|\n| Two. | C2 |",
    ];
    let project = Project::with(&[]);
    for (index, table) in tables.iter().enumerate() {
        project.write(
            &format!("features/{index}/README.md"),
            format!("# Book\n\n{table}\n"),
        );
        project.write(
            &format!("features/{index}/a.feature"),
            format!("@story-1 @story-C2\n{ROLL}"),
        );
    }
    project.run("build").exits(0);
    let index_of = |index| project.read(&format!("target/rulebook/markdown/{index}/README.md"));
    holds(&index_of(0), "| [C2](#story-c2) | Two. | ✅ passed |");
    (1..tables.len())
        .for_each(|index| assert_eq!(index_of(index), index_of(0), "{}", tables[index]));
}

#[test]
fn a_table_that_only_mentions_stories_is_no_catalogue() {
    let decisions = "| Decision | Story |\n|---|---|\n| Zoë starts | 1 |\n";
    let sample = "````\n```\n| Story | Rule |\n|---|---|\n| 7 | A sample. |\n````\n";
    let readme = format!(
        "{}\n{sample}\n{decisions}",
        README.replace("Some prose.\n", decisions)
    );
    let project = Project::with(&[("README.md", &readme), ("a.feature", FEATURE)]);
    project.run("build").exits(0);
    let index = project.read("target/rulebook/markdown/README.md");
    assert_eq!(index.matches(decisions).count(), 2, "{index}");
    lacks(&index, "Story 7");
}

#[test]
fn a_turn_table_forgives_how_it_is_typed() {
    let tables = [
        "| PLAYER | Roll | Answer |\n| chet | 4 | CORRECT |",
        "|answer|roll|player|\n|✔\u{fe0f}|4|Chet|",
        "| | | |\n| player | roll | answer |\n| | | |\n| Chet | 4 | correct |\n||",
        "| player | roll | answer | |\n| Chet | 4 | correct | |",
        "| player | roll | answer |\n|---|:-:|---|\n| Chet | 4 | - |\n| Chet | – | ✓ |",
        "| player | roll | answer | Penalty  Box | Category | Gold coins |\n| Chet | 4 | correct | No | pop | 1 |",
    ];
    let scenario = |(index, table)| {
        format!(
            "Scenario: Table {index}\nGiven a trivia game with Chet and Pat\nWhen these turns are played:\n{table}
Then Chet is on place 4\nAnd Chet has 1 gold coin\n"
        )
    };
    let scenarios: String = tables.into_iter().enumerate().map(scenario).collect();
    Project::with(&[("a.feature", &format!("Feature: F\n{scenarios}"))])
        .run("build")
        .exits(0)
        .says("6 scenarios");
}

#[test]
fn paths_may_hold_spaces_and_any_script() {
    let project = Project::approved(&[
        ("règles du jeu/规则 (1) #2 100%.feature", ROLL),
        ("LOUD.FEATURE", ROLL),
    ]);
    project.run("check").exits(0).says("2 scenarios");
    holds(
        &project.read("docs/rules/règles du jeu/规则 (1) #2 100%.md"),
        "# Rolling",
    );
    holds(
        &project.read("docs/rules/règles du jeu/README.md"),
        "(%E8%A7%84%E5%88%99%20%281%29%20%232%20100%25.md)",
    );
}

#[test]
fn prose_may_link_to_features_and_show_images() {
    let prose =
        "Feature: Rolling\n  See [the other](b.feature) and ![a die](my%20die.svg?raw=true).\n";
    let feature = ROLL.replace("Feature: Rolling\n", prose);
    let project = Project::with(&[
        ("a.feature", &feature),
        ("b.feature", ROLL),
        ("my die.svg", "<svg/>"),
    ]);
    project.run("build").exits(0);
    holds(
        &project.read("target/rulebook/markdown/a.md"),
        "See [the other](b.md) and ![a die](_images/",
    );
    project.remove("features/my die.svg");
    project
        .run("build")
        .exits(2)
        .says("features/a.feature:1: the image my die.svg cannot be read");
}
