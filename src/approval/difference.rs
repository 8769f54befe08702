//! Says, in one sentence, where two tellings of the same steps first part. It knows no game.

use super::{
    page::{Item, Strip, Telling},
    picture,
};
use crate::{
    Board, Frame, Token,
    book::{Figure, Mark, Status, coin_glyph},
    render::markdown::escape::unescaped,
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
pub fn in_outcome(old: (&Telling, Status), new: (&Telling, Status)) -> Option<Difference> {
    let failure = new.0.items.iter().find(|item| !["", "skipped"].contains(&item.status));
    let Some(mut difference) = in_strips(old.0, new.0, failure.is_some()) else {
        return match failure {
            Some(item) if old.1 != new.1 => Some(Difference::about(format!("Now fails at {}", failure_text(item)))),
            _ if old.1 != new.1 => {
                Some(Difference::plain(format!("The result is now {}; was {}.", new.1.word(), old.1.word())))
            }
            _ => in_statuses(old.0, new.0),
        };
    };
    difference.details.extend(failure.map(|item| ("Fails at", failure_text(item))));
    Some(difference)
}

fn failure_text(item: &Item) -> String {
    let message = if item.message.is_empty() { format!("{}.", item.status) } else { unescaped(item.message) };
    format!("{}: {}", quoted(&item.sentence()), shortened(&one_line(&message), 300))
}

fn in_statuses(old: &Telling, new: &Telling) -> Option<Difference> {
    let (was, now) =
        old.steps().zip(new.steps()).find(|(was, now)| (was.status, was.message) != (now.status, now.message))?;
    let [now_status, was_status] =
        [now.status, was.status].map(|status| if status.is_empty() { "passed" } else { status });
    Some(Difference::about(format!("{} is now {now_status}; was {was_status}.", quoted(&now.sentence()))))
}

fn in_strips(old: &Telling, new: &Telling, was_cut_short: bool) -> Option<Difference> {
    let steps_before = |telling: &Telling, strip: &Strip| {
        telling.items[..strip.position].iter().filter(|item| item.keyword.is_some()).count()
    };
    let is_same = |was: &Strip, now: &Strip| {
        was.group == now.group
            && was.frames == now.frames
            && (was.position == now.position || steps_before(old, was) == steps_before(new, now))
    };
    let index = old.strips.iter().zip(&new.strips).take_while(|(was, now)| is_same(was, now)).count();
    let label = |telling: &Telling, strip: &Strip| match telling.items[..strip.position].last() {
        Some(item) if strip.group.is_empty() => format!("After {}", quoted(&item.sentence())),
        _ => unescaped(strip.group),
    };
    let first_caption = |strip: &Strip| picture::frame(strip.frames[0]).caption;
    let (place, mut difference) = match (old.strips.get(index), new.strips.get(index)) {
        (None, None) => return None,
        (Some(_), None) if was_cut_short => return None,
        (Some(was), None) => {
            (label(old, was), Difference::about(format!("no longer shown: {}", quoted(&first_caption(was)))))
        }
        (None, Some(now)) => {
            (label(new, now), Difference::about(format!("now also shown: {}", quoted(&first_caption(now)))))
        }
        (Some(was), Some(now)) if was.frames == now.frames && was.group != now.group => {
            (label(new, now), Difference::about(format!("this was headed {}.", quoted(&unescaped(was.group)))))
        }
        (Some(was), Some(now)) => (label(new, now), in_frames(&was.frames, &now.frames)),
    };
    difference.sentence = format!("{place}: {}", difference.sentence);
    Some(difference)
}

fn in_frames(old: &[&str], new: &[&str]) -> Difference {
    let index = old.iter().zip(new).take_while(|(was, now)| was == now).count();
    let [was, now] = [old, new].map(|frames| frames.get(index).map(|text| picture::frame(text)));
    let last_board = |frames: &[&str], parsed: &Option<Frame>| {
        let frames = frames.iter().enumerate().rev();
        frames
            .map(|(at, text)| parsed.clone().filter(|_| at == index).unwrap_or_else(|| picture::frame(text)))
            .find_map(|frame| frame.as_board().cloned())
    };
    let ending = last_board(old, &was).zip(last_board(new, &now)).and_then(|(was, now)| in_tokens(&was, &now, "ends"));
    let mut difference = ending.map(Difference::about).unwrap_or_else(|| match (&was, &now) {
        (Some(was), Some(now)) => in_frame(was, now),
        (Some(was), None) => Difference::about(format!("no longer shown: {}", quoted(&was.caption))),
        (None, Some(now)) => Difference::about(format!("now also shown: {}", quoted(&now.caption))),
        (None, None) => Difference::plain("the pictures come from another step."),
    });
    if let Some((was, now)) = was.zip(now).filter(|(was, now)| {
        was.caption != now.caption && !difference.sentence.contains(now.caption.trim_end_matches('.'))
    }) {
        difference.details = [("Now", now), ("Was", was)]
            .map(|(label, frame)| (label, shortened(&frame.caption, 300).into_owned()))
            .into();
    }
    difference
}

fn in_frame(was: &Frame, now: &Frame) -> Difference {
    let tokens = || was.as_board().zip(now.as_board()).and_then(|(was, now)| in_tokens(was, now, "is"));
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

fn in_tokens(old: &Board, new: &Board, verb: &str) -> Option<String> {
    let count = |count: u32| coin_glyph(count).map_or(count.to_string(), String::from);
    let changed = pairs(old, new).find_map(|(was, now)| {
        let (name, from, to) = (&now.name, old.cell_name(was.cell), new.cell_name(now.cell));
        if from != to {
            Some(format!("{name} {verb} on {to}; was {from}."))
        } else if was.count != now.count {
            Some(format!(
                "{name} {} {}; was {}.",
                if verb == "is" { "has" } else { "ends with" },
                count(now.count),
                count(was.count)
            ))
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
