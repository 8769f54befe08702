//! `review.html`: each change, with its old and new pictures side by side.

use std::fmt::Write;

use askama::Template;
use similar::{Algorithm, ChangeTag, TextDiff};

use super::{
    assets::REVIEW_STYLE,
    board::Boards,
    figure::FrameWriter,
    links::data_url,
    text::{Html, Text},
};
use crate::{
    Frame, Token,
    approval::{Change, Kind},
    explore::Draft,
    model::Entry,
    page::{Reader, Recorded},
    report::{gherkin, summary::Summary},
};

/// Past these, changes are listed without pictures, so that the page opens at once.
const MOST_DRAWN: usize = 200;
const MOST_FRAMES: usize = 150;
const MOST_FRAMES_OF_A_DRAFT: usize = 3;

#[derive(Template)]
#[template(path = "review.html", whitespace = "suppress")]
struct ReviewPage<'a> {
    summary: &'a Summary<'a>,
    style: &'a str,
    definitions: Html,
    kinds: Vec<(Kind, usize, Vec<Vec<ChangeView<'a>>>)>,
}

struct ChangeView<'a> {
    change: &'a Change<'a>,
    drawing: Option<Drawing>,
    draft: Option<DraftView>,
}

struct DraftView {
    gherkin: String,
    /// The last pictures, which end with the move that changed.
    pictures: Vec<Html>,
}

struct Drawing {
    steps: Vec<(ChangeTag, String)>,
    failure: Option<String>,
    stretches: Vec<Stretch>,
    is_cut: bool,
}

/// Consecutive frames that all differ, or all do not.
struct Stretch {
    differs: bool,
    first_group: String,
    last_group: String,
    /// Was and now for frames that differ; one picture for those that do not.
    rows: Vec<[Html; 2]>,
}

impl Drawing {
    fn is_first_difference(&self, stretch: usize) -> bool {
        self.stretches.iter().position(|stretch| stretch.differs) == Some(stretch)
    }
}

impl Stretch {
    fn title(&self) -> String {
        let state = if self.differs { "Changed" } else { "Unchanged" };
        let pictures = crate::text::counted(self.rows.len(), "picture");
        match (self.first_group.as_str(), self.last_group.as_str()) {
            ("", _) | (_, "") => format!("{state}: {pictures}"),
            (first, last) if first == last => format!("{state}: {pictures} of {first}"),
            (first, last) => format!("{state}: {pictures}, from {first} to {last}"),
        }
    }
}

/// `load` gives the bytes of an image of either side.
pub fn page<'a>(summary: &'a Summary, load: &dyn Fn(&str) -> Option<Vec<u8>>) -> String {
    let mut writer =
        FrameWriter { boards: Boards::default(), address: &|name| data_url(name, &load(name).unwrap_or_default()) };
    let groups = summary.review.map_or(&[][..], |review| &review.groups);
    // Every group gets its first pictures before any gets many.
    let share = (1..=MOST_DRAWN)
        .take_while(|share| groups.iter().map(|group| group.len().min(*share)).sum::<usize>() <= MOST_DRAWN)
        .last()
        .unwrap_or(1);
    let mut budget = 0..MOST_DRAWN;
    let mut view = |(rank, change): (usize, &'a Change)| ChangeView {
        change,
        draft: change.draft.as_deref().map(|draft| draft_view(&mut writer, draft)),
        drawing: (rank < share && budget.next().is_some()).then(|| drawing(&mut writer, change)).flatten(),
    };
    let kinds = summary.review.iter().flat_map(|review| review.kinds());
    let kinds = kinds
        .map(|(kind, count, groups)| {
            (kind, count, groups.iter().map(|group| group.iter().enumerate().map(&mut view).collect()).collect())
        })
        .collect();
    ReviewPage { summary, style: &REVIEW_STYLE, definitions: Html(writer.boards.definitions()), kinds }.to_string()
}

fn drawing(writer: &mut FrameWriter, change: &Change) -> Option<Drawing> {
    if change.is_explored || matches!(change.kind, Kind::Stories | Kind::Moved | Kind::Wording | Kind::Unreadable) {
        return None;
    }
    let [old, new] = [change.old, change.new]
        .map(|section| section.map(|section| section.read(&mut Reader::default())).unwrap_or_default());
    let [old_steps, new_steps] = [&old, &new].map(step_lines);
    let operations = similar::capture_diff_slices(Algorithm::Myers, &old_steps, &new_steps);
    let steps = operations
        .iter()
        .flat_map(|operation| operation.iter_changes(&old_steps, &new_steps))
        .map(|line| (line.tag(), line.value()));

    let pairs = frame_pairs(&old, &new);
    let first_difference = pairs.iter().position(|(_, was, now)| was != now).unwrap_or(0);
    let shown = &pairs[first_difference.saturating_sub(MOST_FRAMES / 2)..];
    let shown = &shown[..shown.len().min(MOST_FRAMES)];
    let same_stretch = |a: &FramePair, b: &FramePair| (a.1 == a.2) == (b.1 == b.2) && (a.1 == a.2 || a.0 == b.0);
    let stretches = shown.chunk_by(same_stretch).map(|pairs| Stretch {
        differs: pairs[0].1 != pairs[0].2,
        first_group: pairs[0].0.into(),
        last_group: pairs[pairs.len() - 1].0.into(),
        rows: pairs.iter().map(|(_, was, now)| row(writer, *was, *now)).collect(),
    });
    let failure = new.outcome.in_order(&new.scenario).into_iter().find(|(_, result)| !result.message.is_empty());
    let failure = failure.map(|(entry, result)| format!("Fails at: {}\n{}", entry.title(), result.message));
    Some(Drawing { steps: steps.collect(), failure, stretches: stretches.collect(), is_cut: shown.len() < pairs.len() })
}

fn draft_view(writer: &mut FrameWriter, draft: &Draft) -> DraftView {
    let frames: Vec<&Frame> = draft.outcome.steps.iter().flat_map(|result| &result.frames).collect();
    let pictures = frames[frames.len().saturating_sub(MOST_FRAMES_OF_A_DRAFT)..].iter().map(|frame| {
        let [_, picture] = row(writer, None, Some(frame));
        picture
    });
    DraftView { gherkin: gherkin::scenario(&draft.scenario), pictures: pictures.collect() }
}

fn step_lines(recorded: &Recorded) -> Vec<String> {
    let mut text = String::new();
    for step in recorded.scenario.steps.iter().take(MOST_FRAMES) {
        gherkin::step(&mut text, step, "");
        text.push('\n');
    }
    text.lines().take(MOST_FRAMES).map(str::to_owned).collect()
}

/// A group, and a frame before and after.
type FramePair<'a> = (&'a str, Option<&'a Frame>, Option<&'a Frame>);

fn frame_pairs<'a>(old: &'a Recorded, new: &'a Recorded) -> Vec<FramePair<'a>> {
    let [old, new] = [old, new].map(|recorded| {
        let entries = recorded.outcome.entries(&recorded.scenario).into_iter();
        entries
            .filter_map(|entry| if let Entry::Frames(frames) = entry { Some(frames) } else { None })
            .collect::<Vec<_>>()
    });
    let mut pairs = Vec::new();
    for index in 0..old.len().max(new.len()) {
        let [was, now] = [&old, &new].map(|side| side.get(index).map_or(&[][..], Vec::as_slice));
        let group = now.first().or(was.first()).map_or("", |frame| &frame.group);
        pairs.extend((0..was.len().max(now.len())).map(|at| (group, was.get(at).copied(), now.get(at).copied())));
    }
    pairs
}

fn row(writer: &mut FrameWriter, was: Option<&Frame>, now: Option<&Frame>) -> [Html; 2] {
    let was = if was == now { None } else { was };
    [(was, now, "del"), (now, was, "ins")].map(|(frame, other, tag)| {
        let mut html = String::new();
        if let Some(frame) = frame {
            let caption = Html(marked_words(&frame.caption, &other.unwrap_or(frame).caption, tag));
            writer.frame(&mut html, frame, &caption, |token| other.is_some_and(|other| differs(frame, other, token)));
            if let Some(other) = other {
                changed_lines(&mut html, frame, other, tag);
            }
        }
        Html(html)
    })
}

fn differs(frame: &Frame, other: &Frame, token: &Token) -> bool {
    let facts = |frame: &Frame| {
        let board = frame.as_board()?;
        board
            .token(&token.name)
            .map(|token| (board.cell_name(token.cell).to_owned(), token.count, token.penalised, token.current))
    };
    facts(frame) != facts(other)
}

/// Lists the rows, lines or cells of a figure that the other side lacks.
fn changed_lines(out: &mut String, frame: &Frame, other: &Frame, tag: &str) {
    use crate::model::Figure;
    let lines = |frame: &Frame| -> Vec<String> {
        match &frame.figure {
            Some(Figure::Table { rows }) => rows.iter().map(|row| row.join(" | ")).collect(),
            Some(Figure::Transcript { text }) => text.lines().map(str::to_owned).collect(),
            Some(Figure::Board(board)) => board
                .layout
                .cells()
                .iter()
                .map(|cell| format!("{}: {} ({:?})", cell.name, cell.labels.join(", "), cell.tone))
                .collect(),
            _ => Vec::new(),
        }
    };
    let theirs: std::collections::HashSet<String> = lines(other).into_iter().collect();
    for line in lines(frame).iter().filter(|line| !theirs.contains(*line)).take(10) {
        _ = write!(out, "<p><{tag}>{}</{tag}></p>", Text(line));
    }
}

/// `text`, with the words that `other` lacks inside `tag`.
fn marked_words(text: &str, other: &str, tag: &str) -> String {
    let mut html = String::new();
    for word in TextDiff::from_words(other, text).iter_all_changes() {
        _ = match word.tag() {
            ChangeTag::Equal => write!(html, "{}", Text(word.value())),
            ChangeTag::Insert => write!(html, "<{tag}>{}</{tag}>", Text(word.value())),
            ChangeTag::Delete => Ok(()),
        };
    }
    html.replace(&format!("</{tag}><{tag}>"), "")
}
