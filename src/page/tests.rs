//! Whatever is written reads back as the same facts.

use proptest::{
    collection::vec,
    option,
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};
use pulldown_cmark::{Event, Parser, Tag};

use super::*;
use crate::{
    model::{
        Board, Cell, Feature, Figure, Frame, Hook, HookKind, Layout, Mark, Outcome, StepResult,
        Token, Tone,
    },
    problem::Findings,
    spec::{self, prose, select::Selection, tree::Tree},
};

#[rustfmt::skip]
const PIECES: [&str; 55] = [
    "a", "名", " ", "\n", "|", "\\", "*", "**", "_", "`", "```", "~~", "[", "]", "(", ")", "(3)", "!", "#", "## ", "- ",
    "> ", "<br>", "<b>", "<!--2x2-->", "&#10;", "&amp;", "[x](javascript:y)", "<https://example.com>", " · ", " → ",
    "➁", "⚂", "✔", "✘", "🟥", "▸", "↪ ", "🔗 ", "|:-:", "---", ":", "$", "✅ passed",
    "\t", "\u{a0}", "⟦␣⟧", "&#x20;", "📎 ",
    "https://a.test/x_y?b[]=(1)&c=", "www.a.test", "@ann", "#12", ":tada:", ";",
];

/// Not blank, since a page takes that for no text.
fn hostile() -> impl Strategy<Value = String> {
    vec(select(&PIECES[..]), 1..5)
        .prop_map(|pieces| pieces.concat())
        .prop_filter("blank", |text| !text.trim().is_empty())
}

/// With its cells and tokens in the order in which they are read back.
fn any_board() -> impl Strategy<Value = Board> {
    let cell = (
        hostile(),
        vec(hostile(), 0..3),
        select(&[Tone::Plain, Tone::Red][..]),
        1..3_u8,
    );
    let token = (
        hostile(),
        0..3_usize,
        0..13_u32,
        any::<[bool; 2]>(),
        vec(0..3_usize, 0..3),
    );
    (vec(cell, 3), vec(token, 0..4))
        .prop_map(|(cells, mut tokens)| {
            let cells = cells
                .into_iter()
                .zip(0..)
                .map(|((name, labels, tone, height), column)| {
                    labels.into_iter().fold(
                        Cell::new(name, column, 0).tone(tone).span(1, height),
                        Cell::label,
                    )
                });
            tokens.sort();
            let tokens =
                tokens
                    .into_iter()
                    .map(|(name, cell, count, [current, penalised], path)| {
                        Token::new(name, cell)
                            .count(count)
                            .current(current)
                            .penalised(penalised)
                            .path(path)
                    });
            Board::new(&Layout::new(cells), tokens)
        })
        .prop_filter("two of one name", |board| board.flaw().is_none())
}

fn any_frame() -> impl Strategy<Value = Frame> {
    let text = || prop_oneof![1 => Just(String::new()), 4 => hostile()];
    let lines = |text: String| text.trim_end_matches('\n').to_owned();
    let figure = prop_oneof![
        3 => any_board().prop_map(Figure::Board),
        1 => vec(vec(text(), 2), 1..3).prop_map(|rows| Figure::Table { rows }),
        1 => text().prop_map(move |text| Figure::Transcript { text: lines(text) }),
        1 => hostile().prop_map(|text| Frame::new("").json([text]).figure.unwrap()),
        1 => hostile().prop_map(|link| Figure::Link(link.trim().into())),
    ];
    let mark = (any::<bool>(), text()).prop_map(|(ok, label)| Mark { ok, label });
    (
        text(),
        text(),
        vec(1..=6_u8, 0..3),
        option::of(mark),
        option::of(figure),
    )
        .prop_map(|(group, caption, dice, mark, figure)| Frame {
            group: group.trim().into(),
            caption,
            dice,
            mark,
            figure,
            ..Frame::default()
        })
}

const FEATURE: &str = "Feature: F
  @a @b
  Scenario: S *1*
    Some prose.

    More.
    Given a | b
      | x | y\\|z |
      | 1 |      |
      ```json
      one

      > ❌ two
      ```
    Then c
";

fn page_with(frame: &Frame) -> String {
    let files = vec![("a.feature".into(), FEATURE.as_bytes())];
    let (suite, _) = spec::read(
        &Tree::embedded(&files),
        &Selection::default(),
        spec::Reading::Official,
        Findings::default(),
    )
    .unwrap();
    let mut outcome = Outcome::skipped(&suite.features[0].scenarios[0]);
    outcome.steps[0] = StepResult {
        frames: vec![frame.clone(); 2],
        ..StepResult::ended(Status::Passed, "")
    };
    outcome.steps[1] = StepResult::ended(Status::Failed, "no\n*good*");
    let result = StepResult::ended(Status::Failed, "late");
    outcome.hooks.push(Hook {
        kind: HookKind::After,
        name: "tidy".into(),
        position: 2,
        result,
    });
    part(&suite.features[0], 0, &[outcome])
}

proptest! {
    #![proptest_config(Config { cases: 512, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_frame_reads_back_as_the_same_facts(written in any_frame()) {
        let text = page_with(&written);
        let page = Page::parse(&text).unwrap();
        prop_assert_eq!(page.sections.len(), 1, "{}", text);
        let Recorded { scenario, outcome } = page.sections[0].read(&mut Reader::default());
        // The second board is read by the first one's template.
        prop_assert_eq!(&outcome.steps[0].frames, &vec![written; 2], "{}", text);
        let feature = Feature { title: "F".into(), scenarios: vec![scenario], ..Feature::default() };
        prop_assert_eq!(part(&feature, 0, &[outcome]), text);
    }

    #[test]
    fn no_text_in_a_frame_becomes_markup(written in any_frame()) {
        let text = page_with(&written);
        let tokens = written.as_board().map_or(&[][..], |board| &board.tokens);
        // The steps' keywords, and each frame's mark and current tokens.
        let mut bold = 2 + 2 * (usize::from(written.mark.is_some()) + tokens.iter().filter(|token| token.current).count());
        // The tags; the two failures and the hook; the prose and the two reasons.
        let mut code = 2;
        let mut emphasis = 3;
        let mut quotes = 3;
        for event in Parser::new_ext(text.split_once('\n').unwrap().1, prose::OPTIONS) {
            match event {
                Event::InlineHtml(html) if ["<br>", "<!--1x2-->"].contains(&&*html) => {}
                Event::Code(word) if ["@ann", "#1", ":", "www.a.test"].iter().any(|start| word.starts_with(start)) => {}
                Event::Start(Tag::Link { dest_url, .. }) if dest_url.starts_with("https://") => {}
                Event::Code(_) if code > 0 => code -= 1,
                Event::Start(Tag::Emphasis) if emphasis > 0 => emphasis -= 1,
                Event::Start(Tag::BlockQuote(None)) if quotes > 0 => quotes -= 1,
                Event::Start(Tag::Strong) if bold > 0 => bold -= 1,
                Event::Start(Tag::Heading { .. } | Tag::Paragraph | Tag::List(None) | Tag::Item | Tag::CodeBlock(_))
                | Event::Start(Tag::Table(_) | Tag::TableHead | Tag::TableRow | Tag::TableCell)
                | Event::Text(_)
                | Event::End(_) => {}
                other => prop_assert!(false, "{other:?} in\n{text}"),
            }
        }
        prop_assert_eq!(bold, 0, "{}", text);
    }
}
