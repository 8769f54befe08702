//! What holds for every language and for every file.

use proptest::{
    prelude::*,
    sample::{select, subsequence},
    test_runner::{Config, RngSeed},
};
use pulldown_cmark::{Event, Parser, Tag};
use unicode_normalization::UnicodeNormalization;

use super::{
    ast::Role,
    dialect::{Dialect, Section},
    languages::DIALECTS,
    *,
};
use crate::{
    model::{Feature, Outcome},
    page,
};

fn feature(bytes: &[u8]) -> Result<Option<Feature>, Vec<Problem>> {
    let mut findings = Findings::default();
    let source = read_source(
        "a.feature",
        "a.feature".into(),
        bytes,
        Reading::Strict(&|text| text.contains("rolls")),
        &mut findings,
    );
    findings.into_warnings().map_err(|error| error.0)?;
    let source = source.expect("no error was found");
    check_size([("a.feature", &source.document)].into_iter()).map_err(|problem| vec![problem])?;
    Ok(expand::expand(&source.path, &source.file, &source.document))
}

fn page(bytes: &[u8]) -> String {
    let feature = feature(bytes).unwrap().unwrap();
    let outcomes: Vec<_> = feature.scenarios.iter().map(Outcome::skipped).collect();
    page::part(&feature, 0, &outcomes)
}

/// A file that uses each section's `nth` keyword, or its last.
fn sample(dialect: &Dialect, nth: usize, step_keyword: &str) -> String {
    let [feature, rule, background, scenario, outline, examples] = dialect
        .headings
        .map(|words| words[nth.min(words.len() - 1)]);
    format!(
        "# language: {}\n{feature}: F\n{rule}: R\n{background}:\n{step_keyword}1\n{scenario}: S\n{step_keyword}2
{outline}: O\n{step_keyword}<n>\n{examples}:\n|n|\n|3|\n",
        dialect.code
    )
}

#[test]
fn every_keyword_of_every_language_works() {
    assert_eq!(DIALECTS.len(), 80);
    for dialect in DIALECTS {
        let most_synonyms = dialect
            .headings
            .iter()
            .map(|words| words.len())
            .max()
            .unwrap();
        let of_headings = (0..most_synonyms).map(|nth| sample(dialect, nth, "* "));
        for text in of_headings.chain(
            dialect
                .step_keywords()
                .map(|(_, keyword)| sample(dialect, 0, keyword)),
        ) {
            let feature = feature(text.as_bytes()).expect(&text).unwrap();
            let steps: Vec<_> = feature
                .scenarios
                .iter()
                .flat_map(|each| &each.steps)
                .map(|step| &step.text)
                .collect();
            assert_eq!(steps, ["1", "2", "1", "3"], "{text}");
            assert_eq!(feature.rules.len(), 1, "{text}");
        }
        for (role, keyword) in dialect.step_keywords() {
            let is_shared = dialect
                .step_keywords()
                .any(|other| other.1 == keyword && other.0 != role);
            let found = dialect.step(&format!("{keyword}1")).map(|step| step.0);
            assert_eq!(
                found,
                Some(if is_shared { Role::Any } else { role }),
                "{} {keyword}",
                dialect.code
            );
        }
        assert!(
            is_outline_keyword(Some(dialect.code), dialect.keyword(Section::Outline)),
            "{}",
            dialect.code
        );
    }
}

#[rustfmt::skip]
const PIECES: [&str; 48] = [
    "\nFeature: ", "\nRule: ", "\nBackground:", "\nScenario: ", "\nScenario Outline: ", "\nExamples:", "\nExample:",
    "\nscenario ", "\nGiven ", "\nThen ", "\nAnd ", "\n* ", "\ngiven ", "Al rolls", "\n@story-1", "@", "\n# language: fr",
    "\n\"\"\"", "\n```", "\n| a |", "\n| Story |", "\n|---|", "|", "\\", "<a>", "<", ">", "\n", "\n\n", "\r", " ", "    ",
    "\t", "#", ":", "é", "\u{301}", "“", "\u{feff}", "\0", "[a]", "](", ")", "![", "(javascript:a)", "]: javascript:a",
    "`", "<!--",
];

fn jumble() -> impl Strategy<Value = String> {
    prop::collection::vec(select(&PIECES[..]), 0..30).prop_map(|pieces| pieces.concat())
}

/// A sound file, with `\n` line ends and two spaces to a level.
fn clean_file() -> impl Strategy<Value = String> {
    let words = || {
        prop::collection::vec(
            select(&["Zoë", "café", "4", "名前", "\"a b\"", "it's", "*x*"][..]),
            1..4,
        )
        .prop_map(|words| words.join(" "))
    };
    let step = (
        select(&["Given", "When", "Then", "And", "*"][..]),
        words(),
        0..4,
    )
        .prop_map(|(keyword, text, argument)| {
            let argument = match argument {
                0 => format!("      | a | b |\n      | {text} | |\n"),
                1 => format!("      \"\"\"\n      {text}\n\n      end\n      \"\"\"\n"),
                _ => String::new(),
            };
            format!("    {keyword} {text}\n{argument}")
        });
    let scenario =
        (words(), prop::collection::vec(step, 1..4), 0..3).prop_map(|(text, steps, kind)| {
            let rule = if kind == 0 {
                format!("  Rule: {text}\n")
            } else {
                String::new()
            };
            let examples = if kind == 1 {
                format!("    Examples:\n      | n |\n      | {text} |\n")
            } else {
                String::new()
            };
            format!(
                "{rule}  @tagé\n  Scenario: {text}\n    On {text}\n\n    More.\n{}{examples}",
                steps.concat()
            )
        });
    (words(), prop::collection::vec(scenario, 1..4)).prop_map(|(text, scenarios)| {
        format!("Feature: Zoë {text}\n  On {text}\n\n{}", scenarios.concat())
    })
}

/// Edits what is no data in a line of a clean file, where tables and doc strings are indented furthest.
fn around_data(line: &str, edit: fn(&str) -> String) -> String {
    if line.starts_with("      ") || line.starts_with("\t\t\t") || line == "\n" {
        return line.into();
    }
    line.split("\"a b\"")
        .map(edit)
        .collect::<Vec<_>>()
        .join("\"a b\"")
}

/// In an order in which they can be combined.
const FORMS: [fn(&str) -> String; 7] = [
    |text| {
        text.replace("\n  @", "\n# a comment\n  @")
            .replace("|\n", "|\n  # another\n")
    },
    |text| text.replace("  ", "\t"),
    |text| {
        text.split_inclusive('\n')
            .map(|line| around_data(line, |text| text.replace('\n', "  \n")))
            .collect()
    },
    |text| {
        text.split_inclusive('\n')
            .map(|line| around_data(line, |text| text.replace(' ', "\u{a0}")))
            .collect()
    },
    |text| text.nfd().collect(),
    |text| text.trim_end().into(),
    |text| format!("\u{feff}{text}"),
];

proptest! {
    #![proptest_config(Config { cases: 256, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_file_is_read_or_refused_at_one_of_its_lines(
        start in select(&["", "Feature: F", "Feature: F\nScenario: S\nGiven a"][..]),
        text in jumble(),
        noise in prop::collection::vec(any::<u8>(), 0..2),
    ) {
        let bytes = [start.as_bytes(), text.as_bytes(), &noise].concat();
        let lines = bytes.split(|byte| b"\r\n".contains(byte)).count();
        let mut findings = Findings::default();
        readme::read("README.md", &decode::tidied(&decode::with_line_feeds(text.as_str().into())), &mut findings);
        for problem in feature(&bytes).err().into_iter().flatten().chain(findings.errors) {
            prop_assert!((1..=lines + 1).contains(&problem.line) && !problem.help.is_empty(), "{problem}");
        }
    }

    #[test]
    fn ordinary_forms_never_change_a_page(
        clean in clean_file(),
        forms in subsequence((0..FORMS.len()).collect::<Vec<_>>(), 0..=FORMS.len()),
        line_end in select(&["\n", "\r\n", "\r"][..]),
        encoding in 0..3,
    ) {
        let text = forms.into_iter().fold(clean.clone(), |text, form| FORMS[form](&text)).replace('\n', line_end);
        let bytes: Vec<u8> = match encoding {
            0 => text.into(),
            1 => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        };
        prop_assert_eq!(page(&bytes), page(clean.as_bytes()));
    }

    #[test]
    fn prose_never_holds_html_or_a_script_link(text in jumble()) {
        let safe = prose::redirected(&prose::harmless(&text), |_, _| Some("page.md".into()));
        for event in Parser::new_ext(&safe, prose::OPTIONS) {
            match event {
                Event::Html(_) | Event::InlineHtml(_) => prop_assert!(false, "{safe:?}"),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    prop_assert!(!dest_url.starts_with("javascript:"), "{safe:?}");
                }
                _ => {}
            }
        }
    }
}
