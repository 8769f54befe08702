//! Tests what holds for every language and for every file.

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
    let reading = Reading::Strict(&|text| text.contains("rolls"));
    let source = read_source(
        "a.feature",
        "a.feature".into(),
        bytes,
        reading,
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
fn sample(dialect: &Dialect, nth: usize, step: &str) -> String {
    let code = dialect.code;
    let [feature, rule, background, scenario, outline, examples] = dialect
        .headings
        .map(|words| words[nth.min(words.len() - 1)]);
    format!(
        "# language: {code}
        {feature}: F
        {rule}: R
        {background}:
        {step}1
        {scenario}: S
        {step}2
        {outline}: O
        {step}<n>
        {examples}:
        |n|
        |3|"
    )
}

fn assert_sample_is_read(text: &str) {
    let feature = feature(text.as_bytes()).expect(text).unwrap();
    let steps = feature
        .scenarios
        .iter()
        .flat_map(|scenario| &scenario.steps);
    let texts: Vec<_> = steps.map(|step| &step.text).collect();
    assert_eq!(texts, ["1", "2", "1", "3"], "{text}");
    assert_eq!(feature.rules.len(), 1, "{text}");
}

#[test]
fn every_heading_keyword_of_every_language_works() {
    assert_eq!(DIALECTS.len(), 80);
    for dialect in DIALECTS {
        let synonyms = dialect.headings.iter().map(|words| words.len());
        for nth in 0..synonyms.max().unwrap() {
            assert_sample_is_read(&sample(dialect, nth, "* "));
        }
        let outline = dialect.keyword(Section::Outline);
        assert!(is_outline_keyword(Some(dialect.code), outline), "{outline}");
    }
}

#[test]
fn every_step_keyword_of_every_language_works() {
    for dialect in DIALECTS {
        for (role, keyword) in dialect.step_keywords() {
            assert_sample_is_read(&sample(dialect, 0, keyword));

            let is_shared = dialect
                .step_keywords()
                .any(|(other_role, other)| other == keyword && other_role != role);
            let expected = if is_shared { Role::Any } else { role };
            let found = dialect.step(&format!("{keyword}1")).unwrap().role;
            assert_eq!(found, expected, "{} {keyword}", dialect.code);
        }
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

fn words() -> impl Strategy<Value = String> {
    let word = select(&["Zoë", "café", "4", "名前", "\"a b\"", "it's", "*x*"][..]);
    prop::collection::vec(word, 1..4).prop_map(|words| words.join(" "))
}

prop_compose! {
    fn clean_step()(
        keyword in select(&["Given", "When", "Then", "And", "*"][..]),
        text in words(),
        kind_of_argument in 0..4,
    ) -> String {
        let argument = match kind_of_argument {
            0 => format!("      | a | b |\n      | {text} | |\n"),
            1 => format!("      \"\"\"\n      {text}\n\n      end\n      \"\"\"\n"),
            _ => String::new(),
        };
        format!("    {keyword} {text}\n{argument}")
    }
}

prop_compose! {
    fn clean_scenario()(
        text in words(),
        steps in prop::collection::vec(clean_step(), 1..4),
        kind in 0..3,
    ) -> String {
        let steps = steps.concat();
        let scenario = format!("  @tagé\n  Scenario: {text}\n    On {text}\n\n    More.\n{steps}");
        match kind {
            0 => format!("  Rule: {text}\n{scenario}"),
            1 => format!("{scenario}    Examples:\n      | n |\n      | {text} |\n"),
            _ => scenario,
        }
    }
}

prop_compose! {
    /// A sound file, with `\n` line ends and two spaces to a level.
    fn clean_file()(
        text in words(),
        scenarios in prop::collection::vec(clean_scenario(), 1..4),
    ) -> String {
        format!("Feature: Zoë {text}\n  On {text}\n\n{}", scenarios.concat())
    }
}

/// Replaces a character wherever it is no data. In a clean file, data is either quoted or indented
/// furthest.
fn replace_outside_data(file: &str, from: char, to: &str) -> String {
    const QUOTED: &str = "\"a b\"";
    let mut edited = String::new();
    for line in file.split_inclusive('\n') {
        if line.starts_with("      ") || line.starts_with("\t\t\t") || line == "\n" {
            edited += line;
            continue;
        }
        let pieces: Vec<_> = line
            .split(QUOTED)
            .map(|piece| piece.replace(from, to))
            .collect();
        edited += &pieces.join(QUOTED);
    }
    edited
}

/// Ways in which people save the same file, in an order in which they can be combined.
const FORMS: [fn(&str) -> String; 7] = [
    |text| {
        text.replace("\n  @", "\n# a comment\n  @")
            .replace("|\n", "|\n  # another\n")
    },
    |text| text.replace("  ", "\t"),
    |text| replace_outside_data(text, '\n', "  \n"),
    |text| replace_outside_data(text, ' ', "\u{a0}"),
    |text| text.nfd().collect(),
    |text| text.trim_end().into(),
    |text| format!("\u{feff}{text}"),
];

proptest! {
    #![proptest_config(Config {
        cases: 256,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_file_is_read_or_refused_at_one_of_its_lines(
        start in select(&["", "Feature: F", "Feature: F\nScenario: S\nGiven a"][..]),
        text in jumble(),
        noise in prop::collection::vec(any::<u8>(), 0..2),
    ) {
        let bytes = [start.as_bytes(), text.as_bytes(), &noise].concat();
        let mut findings = Findings::default();
        let text = decode::with_line_feeds(text.into());
        readme::read("README.md", &decode::tidied(&text), &mut findings);
        if let Err(errors) = feature(&bytes) {
            findings.errors.extend(errors);
        }

        let lines = bytes.split(|byte| b"\r\n".contains(byte)).count();
        for problem in findings.errors {
            prop_assert!((1..=lines + 1).contains(&problem.line), "{problem}");
            prop_assert!(!problem.help.is_empty(), "{problem}");
        }
    }

    #[test]
    fn ordinary_forms_never_change_a_page(
        clean in clean_file(),
        forms in subsequence((0..FORMS.len()).collect::<Vec<_>>(), 0..=FORMS.len()),
        line_end in select(&["\n", "\r\n", "\r"][..]),
        encoding in 0..3,
    ) {
        let mut text = clean.clone();
        for form in forms {
            text = FORMS[form](&text);
        }
        let text = text.replace('\n', line_end);
        let bytes: Vec<u8> = match encoding {
            0 => text.into(),
            1 => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        };
        prop_assert_eq!(page(&bytes), page(clean.as_bytes()));
    }

    #[test]
    fn prose_never_holds_html_or_a_script_link(text in jumble()) {
        let safe = prose::redirected(&prose::harmless(&text), |_| Some("page.md".into()));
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
