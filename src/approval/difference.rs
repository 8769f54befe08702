//! Says, in one sentence, where two outcomes of the same steps first part. It knows no game.

use crate::{
    model::{Board, Entry, Figure, Frame, Mark, Status, StepResult, Token, coin_glyph},
    page::Recorded,
    text::{one_line, shortened},
};

#[derive(Clone, Debug)]
pub struct Difference {
    pub sentence: String,
    /// Equal for scenarios that changed in the same way.
    pub pattern: String,
    /// Labelled lines that back the sentence up.
    pub details: Vec<(&'static str, String)>,
    /// What else changed in the same scenario, a sentence each.
    pub others: Vec<String>,
}

impl Difference {
    pub fn plain(sentence: impl Into<String>) -> Self {
        let sentence = sentence.into();
        Self { pattern: sentence.clone(), sentence, details: Vec::new(), others: Vec::new() }
    }

    fn about(fact: String) -> Self {
        Self { pattern: shape(&fact), ..Self::plain(fact) }
    }
}

pub fn quoted(text: &str) -> String {
    format!("“{}”", shortened(&one_line(text), 200))
}

/// `None` if the outcome is the same.
pub fn in_outcome(
    (old, old_status): (&Recorded, Status),
    (new, new_status): (&Recorded, Status),
) -> Option<Difference> {
    let mut results = new.outcome.in_order(&new.scenario).into_iter();
    let failure = results.find(|(_, result)| result.status.fails()).map(|(entry, result)| failure_text(&entry, result));
    match (in_pictures(old, new, failure.is_some()), failure) {
        (Some(mut difference), failure) => {
            difference.details.extend(failure.map(|text| ("Fails at", text)));
            Some(difference)
        }
        (None, _) if old_status == new_status => in_statuses(old, new),
        (None, Some(text)) => Some(Difference::about(format!("Now fails at {text}"))),
        (None, None) => {
            Some(Difference::plain(format!("The result is now {}; was {}.", new_status.word(), old_status.word())))
        }
    }
}

fn failure_text(entry: &Entry, result: &StepResult) -> String {
    let message = if result.message.is_empty() { &format!("{}.", result.status.word()) } else { &result.message };
    format!("{}: {}", quoted(&entry.title()), shortened(&one_line(message), 300))
}

fn in_statuses(old: &Recorded, new: &Recorded) -> Option<Difference> {
    let mut results = old.outcome.steps.iter().zip(&new.outcome.steps).zip(&new.scenario.steps);
    let ((was, now), step) =
        results.find(|((was, now), _)| (was.status, &was.message) != (now.status, &now.message))?;
    Some(Difference::about(format!(
        "{} is now {}; was {}.",
        quoted(&step.sentence()),
        now.status.word(),
        was.status.word()
    )))
}

/// Frames that are drawn together, and where they stand.
struct Pictures<'a> {
    frames: Vec<&'a Frame>,
    steps_before: usize,
    after: Option<Entry<'a>>,
}

impl<'a> Pictures<'a> {
    fn of(recorded: &'a Recorded) -> Vec<Self> {
        let (mut all, mut steps_before, mut after) = (Vec::new(), 0, None);
        for entry in recorded.outcome.entries(&recorded.scenario) {
            match entry {
                Entry::Frames(frames) => all.push(Self { frames, steps_before, after: after.clone() }),
                other => {
                    steps_before += usize::from(matches!(other, Entry::Step(..)));
                    after = Some(other);
                }
            }
        }
        all
    }

    fn place(&self) -> String {
        match &self.after {
            Some(entry) if self.frames[0].group.is_empty() => format!("After {}", quoted(&entry.title())),
            _ => self.frames[0].group.clone(),
        }
    }
}

fn in_pictures(old: &Recorded, new: &Recorded, was_cut_short: bool) -> Option<Difference> {
    let [old, new] = [old, new].map(Pictures::of);
    let is_same =
        |(was, now): &(&Pictures, &Pictures)| was.frames == now.frames && was.steps_before == now.steps_before;
    let index = old.iter().zip(&new).take_while(is_same).count();
    let (place, mut difference) = match (old.get(index), new.get(index)) {
        (None, None) => return None,
        (Some(_), None) if was_cut_short => return None,
        (Some(was), None) => (was.place(), in_frames(&was.frames, &[])),
        (None, Some(now)) => (now.place(), in_frames(&[], &now.frames)),
        (Some(was), Some(now)) => (now.place(), in_frames(&was.frames, &now.frames)),
    };
    difference.sentence = format!("{place}: {}", difference.sentence);
    Some(difference)
}

/// Where a token stands: at the end of its turn, or at some moment of it.
#[derive(Clone, Copy)]
enum Moment {
    End,
    During,
}

fn in_frames(old: &[&Frame], new: &[&Frame]) -> Difference {
    let is_same = |(was, now): &(&&Frame, &&Frame)| {
        (&was.caption, &was.dice, &was.mark, &was.figure) == (&now.caption, &now.dice, &now.mark, &now.figure)
    };
    let index = old.iter().zip(new).take_while(is_same).count();
    let (was, now) = (old.get(index), new.get(index));
    let [old_board, new_board] = [old, new].map(|frames| frames.iter().rev().find_map(|frame| frame.as_board()));
    let ending = old_board.zip(new_board).and_then(|(was, now)| in_tokens(was, now, Moment::End));
    let mut difference = match (ending, was, now) {
        (Some(ending), ..) => Difference::about(ending),
        (_, Some(was), Some(now)) => in_frame(was, now),
        (_, Some(was), None) => Difference::about(format!("no longer shown: {}", quoted(&was.caption))),
        (_, None, Some(now)) => Difference::about(format!("now also shown: {}", quoted(&now.caption))),
        _ if old[0].group != new[0].group => Difference::about(format!("this was headed {}.", quoted(&old[0].group))),
        _ => Difference::plain("the pictures come from another step."),
    };
    if let (Some(was), Some(now)) = (was, now)
        && was.caption != now.caption
        && !difference.sentence.contains(now.caption.trim_end_matches('.'))
    {
        difference.details =
            [("Now", now), ("Was", was)].map(|(label, frame)| (label, shortened(&frame.caption, 300).into())).into();
    }
    difference
}

fn in_frame(was: &Frame, now: &Frame) -> Difference {
    let tokens = || was.as_board().zip(now.as_board()).and_then(|(was, now)| in_tokens(was, now, Moment::During));
    match in_signs(was, now).or_else(tokens) {
        Some(fact) => Difference::about(fact),
        None if was.caption != now.caption => in_caption(&was.caption, &now.caption),
        None => Difference::about(in_figure(was, now).unwrap_or_else(|| "the picture is drawn differently.".into())),
    }
}

/// Quotes the words that differ, with a few round them. Captions that part after the same words are alike.
fn in_caption(old: &str, new: &str) -> Difference {
    const CONTEXT: usize = 3;
    let [old, new] = [old, new].map(|caption| caption.split(' ').collect::<Vec<_>>());
    let start = old.iter().zip(&new).take_while(|(was, now)| was == now).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(was, now)| was == now).count();
    let [was, now] = [&old, &new].map(|words| {
        let (from, to) = (start.saturating_sub(CONTEXT), words.len() - end.saturating_sub(CONTEXT));
        let dots = |is_cut| if is_cut { "…" } else { "" };
        quoted(&format!(
            "{}{}{}",
            dots(from > 0),
            words[from..to].join(" ").trim_end_matches('.'),
            dots(to < words.len())
        ))
    });
    Difference {
        pattern: format!("caption {}", shape(&old[..start].join(" "))),
        ..Difference::plain(format!("now {now}; was {was}."))
    }
}

fn in_signs(was: &Frame, now: &Frame) -> Option<String> {
    if was.dice != now.dice {
        let faces = |dice: &[u8]| {
            if dice.is_empty() {
                "none".into()
            } else {
                dice.iter().map(u8::to_string).collect::<Vec<_>>().join(" and ")
            }
        };
        return Some(format!("the roll is {}; was {}.", faces(&now.dice), faces(&was.dice)));
    }
    if was.mark != now.mark {
        let told = |mark: &Option<Mark>| {
            mark.as_ref().map_or("none".into(), |mark| format!("{} {}", mark.glyph(), mark.label))
        };
        return Some(format!("the mark is {}; was {}.", told(&now.mark).trim(), told(&was.mark).trim()));
    }
    None
}

fn in_figure(was: &Frame, now: &Frame) -> Option<String> {
    match (&was.figure, &now.figure) {
        (Some(Figure::Board(was)), Some(Figure::Board(now))) => in_cells(was, now).or_else(|| in_motion(was, now)),
        (Some(Figure::Table { rows: was }), Some(Figure::Table { rows: now })) => in_table(was, now),
        (Some(Figure::Transcript { text: was }), Some(Figure::Transcript { text: now })) => {
            in_lines("line", was.lines(), now.lines())
        }
        (Some(Figure::StoredImage(_)), Some(Figure::StoredImage(_))) => Some("the image changed.".into()),
        (Some(Figure::Link(was)), Some(Figure::Link(now))) => {
            Some(format!("the link is {}; was {}.", quoted(now), quoted(was)))
        }
        _ => None,
    }
}

fn pairs<'a>(was: &'a Board, now: &'a Board) -> impl Iterator<Item = (&'a Token, &'a Token)> {
    now.tokens.iter().filter_map(|token| Some((was.token(&token.name)?, token)))
}

fn in_tokens(old: &Board, new: &Board, moment: Moment) -> Option<String> {
    let (verb, holds) = match moment {
        Moment::End => ("ends", "ends with"),
        Moment::During => ("is", "has"),
    };
    let count = |count: u32| coin_glyph(count).map_or(count.to_string(), String::from);
    let changed = pairs(old, new).find_map(|(was, now)| {
        let (name, from, to) = (&now.name, old.cell_name(was.cell), new.cell_name(now.cell));
        if from != to {
            Some(format!("{name} {verb} on {to}; was {from}."))
        } else if was.count != now.count {
            Some(format!("{name} {holds} {}; was {}.", count(now.count), count(was.count)))
        } else {
            let state = |token: &Token| if token.penalised { "penalised" } else { "free" };
            (was.penalised != now.penalised).then(|| format!("{name} {verb} {}; was {}.", state(now), state(was)))
        }
    });
    let only_on = |board: &Board, other: &Board| {
        board.tokens.iter().find(|token| other.token(&token.name).is_none()).map(|token| token.name.clone())
    };
    changed
        .or_else(|| only_on(new, old).map(|name| format!("{name} is on the board; was not.")))
        .or_else(|| only_on(old, new).map(|name| format!("{name} is no longer on the board.")))
}

fn in_motion(old: &Board, new: &Board) -> Option<String> {
    let way = |board: &Board, token: &Token| {
        let cells: Vec<&str> = token.path.iter().map(|&cell| board.cell_name(cell)).collect();
        if cells.is_empty() { "no move".into() } else { cells.join(", ") }
    };
    pairs(old, new).find_map(|(was, now)| {
        if was.current != now.current {
            return Some(format!("it is {} {}'s turn.", if now.current { "now" } else { "no longer" }, now.name));
        }
        (way(old, was) != way(new, now))
            .then(|| format!("{} goes by way of {}; was {}.", now.name, way(new, now), way(old, was)))
    })
}

fn in_cells(old: &Board, new: &Board) -> Option<String> {
    let (was, now) = old.layout.cells().iter().zip(new.layout.cells()).find(|(was, now)| was != now)?;
    Some(if was.name != now.name {
        format!("the board has {} where it had {}.", quoted(&now.name), quoted(&was.name))
    } else if was.labels != now.labels {
        format!("{} is labelled {}; was {}.", now.name, quoted(&now.labels.join(", ")), quoted(&was.labels.join(", ")))
    } else {
        format!("{} has another colour, size or position.", now.name)
    })
}

fn in_table(old: &[Vec<String>], new: &[Vec<String>]) -> Option<String> {
    let changed_cell =
        old.iter().zip(new).enumerate().find(|(_, (was, now))| was != now).and_then(|(row, (was, now))| {
            let column =
                was.iter().zip(now).position(|(was, now)| was != now).filter(|column| row > 0 && *column > 0)?;
            Some(format!(
                "{} of {} is {}; was {}.",
                quoted(new[0].get(column)?),
                quoted(&now[0]),
                quoted(&now[column]),
                quoted(&was[column])
            ))
        });
    changed_cell
        .or_else(|| in_lines("row", old.iter().map(|row| row.join(" | ")), new.iter().map(|row| row.join(" | "))))
}

fn in_lines<T: AsRef<str>>(
    noun: &str,
    mut old: impl Iterator<Item = T>,
    mut new: impl Iterator<Item = T>,
) -> Option<String> {
    let told = |line: Option<T>| line.map_or("missing".into(), |line| quoted(line.as_ref()));
    (1..).find_map(|number| match (old.next(), new.next()) {
        (None, None) => Some(None),
        (Some(was), Some(now)) if was.as_ref() == now.as_ref() => None,
        (was, now) => Some(Some(format!("{noun} {number} reads {}; was {}.", told(now), told(was)))),
    })?
}

/// A sentence without its names and numbers.
fn shape(sentence: &str) -> String {
    let is_common_word = |word: &&str| word.starts_with(char::is_lowercase);
    sentence.split(|c: char| !c.is_alphanumeric()).filter(is_common_word).collect::<Vec<_>>().join(" ")
}
