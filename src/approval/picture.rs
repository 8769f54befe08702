//! Reads a frame back from the text that a page has for it.

use crate::{
    Board, Cell, Frame, Layout, Token, Tone,
    book::{COINS, DIE_FACES, Figure, Mark},
    render::markdown::{BOARD_RULE, FRAME, LINK, PATH, TONES, escape::unescaped},
    text::is_escaped,
};

/// A figure that was edited past reading comes back as a transcript of its text.
pub fn frame(text: &str) -> Frame {
    let (line, figure) = text.split_once('\n').unwrap_or((text, ""));
    let mut frame = Frame::default();
    let mut rest = line.trim_start_matches(FRAME).trim_start();
    while let Some((face, after)) =
        DIE_FACES.iter().zip(1..).find_map(|(glyph, face)| Some((face, rest.strip_prefix(*glyph)?)))
    {
        frame.dice.push(face);
        rest = after.trim_start();
    }
    let marked = rest
        .strip_prefix("**")
        .and_then(|mark| mark.split_once("** ").or(mark.strip_suffix("**").map(|mark| (mark, ""))));
    if let Some((mark, after)) = marked {
        frame.mark = Some(Mark {
            ok: mark.starts_with('✔'),
            label: unescaped(mark.strip_prefix(['✔', '✘']).unwrap_or(mark).trim()),
        });
        rest = after;
    }
    frame.caption = unescaped(rest);
    let figure = figure.trim_matches('\n');
    frame.figure = (!figure.is_empty())
        .then(|| self::figure(figure).unwrap_or_else(|| Figure::Transcript { text: figure.into() }));
    frame
}

fn figure(text: &str) -> Option<Figure> {
    let lines: Vec<&str> = text.lines().collect();
    if let Some(link) = text.strip_prefix(LINK) {
        let url = link.strip_prefix('<').and_then(|url| url.strip_suffix('>'));
        Some(Figure::Link(url.map_or_else(|| unescaped(link), str::to_owned)))
    } else if text.starts_with("![") {
        super::baseline::images_in(text).last().map(|name| Figure::StoredImage(name.into()))
    } else if text.starts_with("  ```") {
        let content: Vec<&str> =
            lines.get(1..lines.len() - 1)?.iter().map(|line| line.strip_prefix("  ").unwrap_or(line)).collect();
        Some(Figure::Transcript { text: content.join("\n") })
    } else if lines.get(1)?.starts_with(BOARD_RULE) {
        board(&lines[2..]).map(Figure::Board)
    } else {
        let rows = lines[..1].iter().chain(&lines[2..]).map(|row| cells(row).into_iter().map(unescaped).collect());
        Some(Figure::Table { rows: rows.collect() })
    }
}

/// Splits at each `sign` that no backslash escapes.
fn split<'a>(text: &'a str, sign: &str) -> Vec<&'a str> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (offset, _) in text.match_indices(sign).filter(|(offset, _)| !is_escaped(text, *offset)) {
        pieces.push(text[start..offset].trim());
        start = offset + sign.len();
    }
    pieces.push(text[start..].trim());
    pieces
}

fn cells(row: &str) -> Vec<&str> {
    let mut cells = split(row.strip_prefix('|').unwrap_or(row), "|");
    cells.pop_if(|last| last.is_empty());
    cells
}

fn board(lines: &[&str]) -> Option<Board> {
    let (mut places, mut tokens) = (Vec::new(), Vec::new());
    for (row, line) in lines.iter().take_while(|line| line.starts_with('|')).enumerate() {
        for (column, text) in cells(line).into_iter().enumerate().filter(|(_, text)| !text.is_empty()) {
            let pieces = split(text, "<br>");
            tokens.extend(pieces[1..].iter().map(|piece| token(piece, places.len())));
            places.push(cell(pieces[0], column.try_into().ok()?, row.try_into().ok()?)?);
        }
    }
    for line in lines.iter().filter_map(|line| line.strip_prefix(PATH)) {
        let (name, path) = line.split_once(" · ")?;
        let token = tokens.iter_mut().find(|token| *token.name == unescaped(name))?;
        token.path = path
            .split(" → ")
            .map(unescaped)
            .map(|name| places.iter().position(|cell| cell.name == name))
            .collect::<Option<_>>()?;
        token.path.pop();
    }
    // The page lists tokens by cell. By name, they keep their colour as they move.
    tokens.sort_by(|a, b| a.name.cmp(&b.name));
    Some(Board::new(&Layout::new(places), tokens)).filter(|board| board.flaw().is_none())
}

fn cell(text: &str, column: u8, row: u8) -> Option<Cell> {
    let pieces = split(text, "<!--");
    let (width, height) = pieces.get(1).map_or(Some(("1", "1")), |span| span.strip_suffix("-->")?.split_once('x'))?;
    let toned = TONES.iter().find_map(|(tone, square)| Some((*tone, pieces[0].strip_prefix(*square)?.trim_start())));
    let (tone, text) = toned.unwrap_or((Tone::Plain, pieces[0]));
    let mut texts = text.split(" · ").map(unescaped);
    let cell = Cell::new(texts.next()?, column, row).tone(tone).span(width.parse().ok()?, height.parse().ok()?);
    Some(texts.fold(cell, Cell::label))
}

fn token(text: &str, cell: usize) -> Token {
    let count_of = |badge: &str| {
        let coin = COINS.iter().zip(1..).find(|(coin, _)| badge.strip_prefix(**coin) == Some(""));
        coin.map(|(_, count)| count).or_else(|| badge.strip_prefix('(')?.strip_suffix(')')?.parse().ok())
    };
    let (name, count) =
        text.rsplit_once(' ').and_then(|(name, badge)| Some((name, count_of(badge)?))).unwrap_or((text, 0));
    let bold = name.strip_prefix("**").and_then(|name| name.strip_suffix("**"));
    let name = bold.unwrap_or(name);
    let bracketed = name.strip_prefix('[').and_then(|name| name.strip_suffix(']'));
    Token::new(unescaped(bracketed.unwrap_or(name)), cell)
        .count(count)
        .current(bold.is_some())
        .penalised(bracketed.is_some())
}

#[cfg(test)]
mod tests {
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
        approval::page::Page,
        book::{Outcome, Status},
        problem::Findings,
        render::markdown,
        spec::{self, prose, tree::Tree},
    };

    #[rustfmt::skip]
    const PIECES: [&str; 44] = [
        "a", "名", " ", "\n", "|", "\\", "*", "**", "_", "`", "```", "~~", "[", "]", "(", ")", "(3)", "!", "#", "## ", "- ",
        "> ", "<br>", "<b>", "<!--2x2-->", "&#10;", "&amp;", "[x](javascript:y)", "<https://example.com>", " · ", " → ",
        "➁", "⚂", "✔", "✘", "🟥", "▸", "↪ ", "🔗 ", "|:-:", "---", ":", "$", "✅ passed",
    ];

    /// Trimmed and not empty, since a page keeps no outer spaces.
    fn hostile() -> impl Strategy<Value = String> {
        vec(select(&PIECES[..]), 1..5)
            .prop_map(|pieces| pieces.concat().trim().to_owned())
            .prop_filter("blank", |text| !text.is_empty())
    }

    /// With its cells and tokens in the order in which they are read back.
    fn any_board() -> impl Strategy<Value = Board> {
        let cell = (hostile(), vec(hostile(), 0..3), select(&[Tone::Plain, Tone::Red][..]), 1..3_u8);
        let token = (hostile(), 0..3_usize, 0..13_u32, any::<[bool; 2]>(), vec(0..3_usize, 0..3));
        (vec(cell, 3), vec(token, 0..4))
            .prop_map(|(cells, mut tokens)| {
                let cells = cells.into_iter().zip(0..).map(|((name, labels, tone, height), column)| {
                    labels.into_iter().fold(Cell::new(name, column, 0).tone(tone).span(1, height), Cell::label)
                });
                tokens.sort();
                let tokens = tokens.into_iter().map(|(name, cell, count, [current, penalised], path)| {
                    Token::new(name, cell).count(count).current(current).penalised(penalised).path(path)
                });
                Board::new(&Layout::new(cells), tokens)
            })
            .prop_filter("two of one name", |board| board.flaw().is_none())
    }

    fn any_frame() -> impl Strategy<Value = Frame> {
        let text = || prop_oneof![1 => Just(String::new()), 4 => hostile()];
        let lines = |text: String| text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
        let figure = prop_oneof![
            3 => any_board().prop_map(Figure::Board),
            1 => vec(vec(text(), 2), 1..3).prop_map(|rows| Figure::Table { rows }),
            1 => text().prop_map(move |text| Figure::Transcript { text: lines(text) }),
            1 => hostile().prop_map(Figure::Link),
        ];
        let mark = (any::<bool>(), text()).prop_map(|(ok, label)| Mark { ok, label });
        (text(), text(), vec(1..=6_u8, 0..3), option::of(mark), option::of(figure))
            .prop_map(|(group, caption, dice, mark, figure)| Frame { group, caption, dice, mark, figure })
    }

    fn page_with(frame: &Frame) -> String {
        let files = vec![("a.feature".into(), &b"Feature: F\nScenario: S\nThen a"[..])];
        let (suite, _) = spec::read(&Tree::embedded(&files), &|_| false, Findings::default()).unwrap();
        let mut outcome = Outcome::not_run(&suite.features[0].scenarios[0]);
        (outcome.steps[0].status, outcome.steps[0].frames) = (Status::Passed, vec![frame.clone()]);
        markdown::part(&suite.features[0], 0, &[outcome])
    }

    proptest! {
        #![proptest_config(Config { cases: 512, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_frame_reads_back_as_the_same_facts(written in any_frame()) {
            let text = page_with(&written);
            let page = Page::parse(&text).unwrap();
            let strips = page.sections[0].telling().strips;
            prop_assert_eq!((page.sections.len(), strips.len(), strips[0].frames.len()), (1, 1, 1), "{}", text);
            prop_assert_eq!(frame(strips[0].frames[0]).group(unescaped(strips[0].group)), written, "{}", text);
        }

        #[test]
        fn no_text_in_a_frame_becomes_markup(written in any_frame()) {
            let text = page_with(&written);
            let tokens = written.as_board().map_or(&[][..], |board| &board.tokens);
            // The step's keyword, the mark and the current tokens.
            let mut bold = 1 + usize::from(written.mark.is_some()) + tokens.iter().filter(|token| token.current).count();
            for event in Parser::new_ext(text.split_once('\n').unwrap().1, prose::OPTIONS) {
                match event {
                    Event::InlineHtml(html) if ["<br>", "<!--1x2-->"].contains(&&*html) => {}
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
}
