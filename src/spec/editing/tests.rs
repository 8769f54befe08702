//! Files are made up in many styles. After any change, each must be, byte for byte, the file that
//! its author would have written.

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};

use super::*;

#[derive(Clone, Copy, Debug)]
struct Language {
    code: &'static str,
    /// Feature, Background, Rule, Scenario, Outline and Examples.
    headings: [&'static str; 6],
    given: &'static str,
    then: &'static str,
    word: &'static str,
}

#[rustfmt::skip]
const LANGUAGES: &[Language] = &[
    Language { code: "en", headings: ["Feature", "Background", "Rule", "Scenario", "Scenario Outline", "Examples"], given: "Given ", then: "Then ", word: "£5" },
    Language { code: "fr", headings: ["Fonctionnalité", "Contexte", "Règle", "Scénario", "Plan du scénario", "Exemples"], given: "Soit ", then: "Alors ", word: "dé" },
    Language { code: "ja", headings: ["機能", "背景", "ルール", "シナリオ", "シナリオアウトライン", "例"], given: "前提", then: "ならば", word: "賽🎲" },
    Language { code: "he", headings: ["תכונה", "רקע", "כלל", "תרחיש", "תבנית תרחיש", "דוגמאות"], given: "בהינתן ", then: "אז ", word: "קובייה" },
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Saving {
    Utf8,
    Utf8WithMark,
    Utf16LittleEndian,
    Utf16BigEndian,
    Windows1252,
}

#[derive(Clone, Copy, Debug)]
enum Shape {
    Plain,
    Tagged,
    WithTable,
    WithDocString,
    Outline { rows: usize },
}

#[derive(Clone, Copy, Debug)]
struct SampleScenario {
    number: usize,
    shape: Shape,
    /// A word of its last step.
    result: &'static str,
}

#[derive(Clone, Debug)]
struct SampleFile {
    language: Language,
    saving: Saving,
    indent: &'static str,
    line_end: &'static str,
    has_last_line_end: bool,
    /// What its author's editor leaves after each heading.
    trailing_space: &'static str,
    has_rule: bool,
    /// A word of its Background.
    setting: &'static str,
    scenarios: Vec<SampleScenario>,
}

/// A line's depth, and its text.
type DeepLine = (usize, String);

impl SampleFile {
    fn introduction(&self) -> Vec<DeepLine> {
        let Language { given, word, .. } = self.language;
        let [feature, background, ..] = self.language.headings;
        vec![
            (0, format!("{feature}: {word}{}", self.trailing_space)),
            (1, format!("{word}, in prose.")),
            (0, String::new()),
            (1, format!("{background}:{}", self.trailing_space)),
            (2, format!("{given}{word} is {}", self.setting)),
        ]
    }

    fn lines_of(&self, scenario: &SampleScenario) -> Vec<DeepLine> {
        let Language {
            given, then, word, ..
        } = self.language;
        let [.., plain, outline, examples] = self.language.headings;
        let keyword = match scenario.shape {
            Shape::Outline { .. } => outline,
            _ => plain,
        };

        let mut lines = vec![
            (0, format!("{keyword}: {word} {}", scenario.number)),
            (1, format!("{given}{word} <n>")),
        ];
        match scenario.shape {
            Shape::Tagged => {
                lines.insert(0, (0, "@slow  @old".into()));
                lines.push((1, "# Still  true.".into()));
            }
            Shape::WithTable => lines.push((2, format!("|{word}  | a \\| b|"))),
            Shape::WithDocString => {
                let text = ["\"\"\"", "Scenario: data", "   # data", "\"\"\""];
                lines.extend(text.map(|line| (2, line.to_owned())));
            }
            _ => {}
        }
        lines.push((1, format!("{then}{word} is {}", scenario.result)));
        if let Shape::Outline { rows } = scenario.shape {
            lines.push((0, String::new()));
            lines.push((1, format!("{examples}:")));
            lines.push((2, "| n |".into()));
            lines.extend((0..rows).map(|row| (2, format!("| {row} |"))));
        }
        lines
    }

    fn bytes(&self) -> Vec<u8> {
        let mut lines = vec![(0, format!("# language: {}", self.language.code))];
        lines.extend(self.introduction());
        if self.has_rule {
            let [_, _, rule, ..] = self.language.headings;
            lines.push((0, String::new()));
            lines.push((1, format!("{rule}: R{}", self.trailing_space)));
        }
        let top = 1 + usize::from(self.has_rule);
        for scenario in &self.scenarios {
            lines.push((0, String::new()));
            let own = self.lines_of(scenario).into_iter();
            lines.extend(own.map(|(depth, text)| (top + depth, text)));
        }

        let mut text = indented(&lines, self.indent).join(self.line_end);
        if self.has_last_line_end {
            text += self.line_end;
        }
        let marked = format!("\u{feff}{text}");
        match self.saving {
            Saving::Utf8 => text.into(),
            Saving::Utf8WithMark => marked.into(),
            Saving::Utf16LittleEndian => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Saving::Utf16BigEndian => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Saving::Windows1252 => text.chars().map(|letter| letter as u8).collect(),
        }
    }

    fn open(&self) -> OpenFile {
        with_reader(|reader| OpenFile::read("a.feature", "a.feature", self.bytes(), reader))
    }

    fn rule(&self) -> Option<usize> {
        self.has_rule.then_some(0)
    }
}

fn indented(lines: &[DeepLine], indent: &str) -> Vec<String> {
    let mut indented = Vec::new();
    for (depth, text) in lines {
        let depth = if text.is_empty() { 0 } else { *depth };
        indented.push(indent.repeat(depth) + text);
    }
    indented
}

fn with_reader<T>(work: impl FnOnce(Reader) -> Result<T>) -> T {
    let reader = Reader {
        reading: Reading::Official,
        selection: &Selection::default(),
    };
    work(reader).unwrap_or_else(|error| panic!("{error}"))
}

fn bytes_after(file: &OpenFile, text: &str, target: Target) -> Vec<u8> {
    let mut findings = Findings::default();
    let typed = file.parse(text, target, Reading::Official, &mut findings);
    let typed = typed.unwrap_or_else(|| panic!("{text}\n{:?}", findings.errors));
    with_reader(|reader| file.with(&typed, target, reader))
        .file
        .bytes
}

fn heading_line(file: &OpenFile, position: usize) -> usize {
    file.blocks().nth(position).unwrap().head.line
}

fn any_shape() -> impl Strategy<Value = Shape> {
    select(vec![
        Shape::Plain,
        Shape::Tagged,
        Shape::WithTable,
        Shape::WithDocString,
        Shape::Outline { rows: 1 },
        Shape::Outline { rows: 3 },
    ])
}

/// How the typed or pasted text is indented, whatever its file does.
fn any_typed_indent() -> impl Strategy<Value = &'static str> {
    select(vec!["", " ", "  ", "\t", "       ", " \t"])
}

prop_compose! {
    fn any_file()(
        language in select(LANGUAGES),
        saving in select(vec![Saving::Utf8, Saving::Utf8WithMark, Saving::Utf16LittleEndian, Saving::Utf16BigEndian, Saving::Windows1252]),
        indent in select(vec!["  ", "    ", "\t", " "]),
        line_end in select(vec!["\n", "\r\n", "\r", "\r\r\n"]),
        has_last_line_end in any::<bool>(),
        trailing_space in select(vec!["", " ", "\t "]),
        has_rule in any::<bool>(),
        shapes in vec(any_shape(), 1..5),
    ) -> SampleFile {
        let is_latin = matches!(language.code, "en" | "fr");
        let saving = if saving == Saving::Windows1252 && !is_latin { Saving::Utf8 } else { saving };
        let scenarios = shapes.into_iter().enumerate();
        let scenarios = scenarios.map(|(number, shape)| SampleScenario { number, shape, result: "old" }).collect();
        SampleFile { language, saving, indent, line_end, has_last_line_end, trailing_space, has_rule, setting: "old", scenarios }
    }
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn saving_what_was_opened_changes_no_byte(sample in any_file(), index in any::<Index>()) {
        let file = sample.open();
        let line = heading_line(&file, index.index(sample.scenarios.len()));
        let rule = sample.rule();
        for target in [Target::Scenario { line, rule }, Target::Introduction { rule }, Target::Introduction { rule: None }] {
            prop_assert_eq!(bytes_after(&file, &file.text_of(target), target), sample.bytes());
        }
    }

    #[test]
    fn a_scenario_is_replaced_in_the_files_own_style(
        mut sample in any_file(), index in any::<Index>(), shape in any_shape(), indent in any_typed_indent(),
    ) {
        let file = sample.open();
        let position = index.index(sample.scenarios.len());
        let scenario = SampleScenario { number: position, shape, result: "new" };
        let text = indented(&sample.lines_of(&scenario), indent).join("\n");
        let target = Target::Scenario { line: heading_line(&file, position), rule: sample.rule() };

        sample.scenarios[position] = scenario;
        prop_assert_eq!(bytes_after(&file, &text, target), sample.bytes());
    }

    #[test]
    fn a_scenario_is_added_in_the_files_own_style(
        mut sample in any_file(), index in any::<Index>(), shape in any_shape(), indent in any_typed_indent(),
    ) {
        let file = sample.open();
        let position = index.index(sample.scenarios.len());
        let scenario = SampleScenario { number: 9, shape, result: "new" };
        let text = format!("\n{}\n\n", indented(&sample.lines_of(&scenario), indent).join("\n"));
        let target = Target::NewScenario { rule: sample.rule(), after: Some(heading_line(&file, position)) };

        sample.scenarios.insert(position + 1, scenario);
        prop_assert_eq!(bytes_after(&file, &text, target), sample.bytes());
    }

    #[test]
    fn a_background_is_changed_in_the_files_own_style(mut sample in any_file(), indent in any_typed_indent()) {
        let file = sample.open();
        sample.setting = "new";
        let text = indented(&sample.introduction(), indent).join("\n");
        prop_assert_eq!(bytes_after(&file, &text, Target::Introduction { rule: None }), sample.bytes());
    }

    #[test]
    fn a_removal_leaves_no_trace(mut sample in any_file(), index in any::<Index>(), whole in any::<bool>()) {
        let file = sample.open();
        let position = index.index(sample.scenarios.len());
        let line = heading_line(&file, position);
        let last_row = file.feature.scenarios.iter().rfind(|it| it.heading_line == line).unwrap();
        let removed = with_reader(|reader| file.without(last_row, whole, reader));

        match &mut sample.scenarios[position].shape {
            Shape::Outline { rows } if *rows > 1 && !whole => *rows -= 1,
            _ => _ = sample.scenarios.remove(position),
        }
        prop_assert_eq!(removed.file.bytes, sample.bytes());
    }
}

#[test]
fn each_line_of_a_mixed_file_keeps_its_own_end_and_margin() {
    let old = "Feature: F\r\n  Scenario: A\n\tGiven a  \r\n      Then b\n  # End\r\n\x1a";
    let file = with_reader(|reader| OpenFile::read("a.feature", "a.feature", old.into(), reader));
    let target = Target::Scenario {
        line: 2,
        rule: None,
    };
    let new = bytes_after(&file, "Scenario: A\nGiven a\nThen c", target);
    assert_eq!(new, old.replace("Then b", "Then c").as_bytes());
}
