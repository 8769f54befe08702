//! What came of the steps: failures first, and then each picture that differs.

use foldhash::HashSet;

use super::{Differences, board, image::Images, steps::in_text, table};
use crate::{
    approval::{
        Finding, Kind,
        align::{Pair, align, hash},
        finding::without_numbers,
        quote::{contrasted, quoted},
    },
    model::{Board, Download, Entry, Exploration, Figure, Frame, Mark},
    page::Recorded,
    text::{counted, one_line, shortened},
};

/// A frame, and where it stands in its scenario.
pub struct Picture<'a> {
    pub frame: &'a Frame,
    after: Entry<'a>,
    steps_before: usize,
    has_neighbours: bool,
    is_of_a_failure: bool,
    pub exploration: Option<&'a Exploration>,
}

impl Picture<'_> {
    pub fn place(&self) -> String {
        match (self.frame.group.as_str(), &self.frame.figure) {
            ("", Some(_)) if self.has_neighbours && !self.frame.caption.is_empty() => {
                format!(
                    "After {}, in {}",
                    quoted(&self.after.title()),
                    quoted(&self.frame.caption)
                )
            }
            ("", _) => format!("After {}", quoted(&self.after.title())),
            (group, _) => shortened(group, 200).into(),
        }
    }
}

pub struct Pictures<'a> {
    pub old: Vec<Picture<'a>>,
    pub new: Vec<Picture<'a>>,
    pub pairs: Vec<Pair>,
}

impl<'a> Pictures<'a> {
    pub fn of(old: &'a Recorded, new: &'a Recorded) -> Self {
        let [old, new] = [old, new].map(pictures);
        let text = |picture: &Picture| {
            format!(
                "{} {} {}",
                picture.frame.group,
                picture.frame.caption,
                figure_name(picture.frame)
            )
        };
        let is_in_step = old.len() == new.len()
            && old.iter().zip(&new).all(|(was, now)| {
                was.frame.caption == now.frame.caption && was.steps_before == now.steps_before
            });
        let pairs = if is_in_step {
            (0..new.len()).map(|at| [Some(at); 2]).collect()
        } else {
            align(&old, &new, |picture| key(picture.frame), text)
        };
        Self { old, new, pairs }
    }

    pub fn sides(&self, [was, now]: Pair) -> [Option<&Picture<'a>>; 2] {
        [was.map(|was| &self.old[was]), now.map(|now| &self.new[now])]
    }

    /// The last pair of boards in the group that the pair at `index` belongs to.
    fn last_boards(&self, index: usize) -> Option<[&Board; 2]> {
        let [Some(was), Some(now)] = self.pairs[index] else {
            return None;
        };
        let last = |pictures: &'_ [Picture<'a>]| {
            let is_together = |it: &&Picture| {
                it.frame.group == pictures[0].frame.group
                    && it.steps_before == pictures[0].steps_before
            };
            // No turn has more pictures than this, and an endless group must not cost more.
            pictures
                .iter()
                .take(50)
                .take_while(is_together)
                .filter_map(|it| it.frame.as_board())
                .last()
        };
        Some([last(&self.old[was..])?, last(&self.new[now..])?])
    }
}

fn pictures(recorded: &Recorded) -> Vec<Picture<'_>> {
    let (mut pictures, mut steps_before) = (Vec::new(), 0);
    for (after, result) in recorded.outcome.in_order(&recorded.scenario) {
        steps_before += usize::from(matches!(after, Entry::Step(..)));
        let (has_neighbours, is_of_a_failure) = (result.frames.len() > 1, result.status.fails());
        pictures.extend(result.frames.iter().map(|frame| Picture {
            frame,
            after: after.clone(),
            steps_before,
            has_neighbours,
            is_of_a_failure,
            exploration: result.exploration.as_deref(),
        }));
    }
    pictures
}

/// Boards are left out: the caption says which moment a board shows, whatever is on it.
fn key(frame: &Frame) -> u64 {
    let figure = match &frame.figure {
        Some(Figure::Table { rows }) => hash(rows),
        Some(
            Figure::Transcript { text }
            | Figure::Json { text }
            | Figure::StoredImage(text)
            | Figure::Link(text),
        ) => hash(text),
        Some(Figure::Download(download)) => hash(&download.content),
        _ => 0,
    };
    hash((&frame.caption, &frame.dice, figure))
}

fn figure_name(frame: &Frame) -> &'static str {
    match frame.figure {
        None => "no figure",
        Some(Figure::Board(_)) => "a board",
        Some(Figure::Table { .. }) => "a table",
        Some(Figure::Transcript { .. }) => "text",
        Some(Figure::Json { .. }) => "JSON",
        Some(Figure::Image { .. } | Figure::StoredImage(_)) => "an image",
        Some(Figure::Download(_)) => "a download",
        Some(Figure::Link(_)) => "a link",
    }
}

pub fn failures(new: &Recorded) -> Vec<Finding> {
    let failing = new
        .outcome
        .in_order(&new.scenario)
        .into_iter()
        .filter(|(_, result)| result.status.fails());
    let findings = failing.map(|(entry, result)| {
        let message = if result.message.is_empty() {
            &format!("{}.", result.status.word())
        } else {
            &result.message
        };
        let (title, told) = (entry.title(), one_line(message));
        let finding = Finding::behaviour(format!(
            "Now fails at {}: {}",
            quoted(&title),
            shortened(&told, 400)
        ));
        finding
            .about("fails", (&title, message))
            .with_words_of(&title)
    });
    findings.collect()
}

/// `is_same_play` says for each step whether the play up to it is unedited. Only there is a change one of behaviour.
pub fn in_pictures(
    pictures: &Pictures,
    is_same_play: &[bool],
    was_cut_short: bool,
    images: &Images,
) -> Differences {
    let (mut findings, mut consequences) = (Vec::new(), 0);
    let (mut tokens, mut seen) = (board::Told::default(), HashSet::default());
    let reached = pictures
        .pairs
        .iter()
        .rposition(|pair| pair[1].is_some())
        .map_or(0, |last| last + 1);
    let is_unedited = is_same_play.iter().all(|is_same| *is_same);
    for (index, pair) in
        pictures
            .pairs
            .iter()
            .enumerate()
            .take(if was_cut_short { reached } else { usize::MAX })
    {
        let [was, now] = pictures.sides(*pair);
        let Some(picture) = now.or(was) else { continue };
        let mut found = match (was, now) {
            (Some(was), Some(now)) if was.frame == now.frame => {
                if now.frame.as_board().is_some() {
                    tokens = board::Told::default();
                }
                if !is_unedited || was.steps_before == now.steps_before {
                    continue;
                }
                vec![Finding::behaviour(format!(
                    "this step now shows what {} did.",
                    quoted(&was.after.title())
                ))]
            }
            (Some(_), Some(now)) if matches!(now.exploration, Some(Exploration::Walks(_))) => {
                vec![Finding::behaviour("the random walks go differently.")]
            }
            (Some(was), Some(now)) => in_frame(
                was.frame,
                now.frame,
                &mut tokens,
                || pictures.last_boards(index),
                images,
            ),
            // What a failing step shows is part of its failure.
            (None, Some(now)) if now.is_of_a_failure => continue,
            _ if tokens.explains([&picture.frame.caption; 2]) => Vec::new(),
            (_, Some(now)) => vec![came_or_went("now also shown", now.frame)],
            _ => vec![came_or_went("no longer shown", picture.frame)],
        };
        // A figure that is drawn again after each step repeats its difference.
        let identity = |finding: &Finding| {
            hash((
                finding.exact,
                &finding.facets,
                &finding.path,
                &finding.words,
            ))
        };
        found.retain(|finding| !seen.contains(&identity(finding)));
        seen.extend(found.iter().map(identity));
        consequences += usize::from(found.is_empty());
        let follows_same_play =
            |now: &Picture| now.steps_before == 0 || is_same_play[now.steps_before - 1];
        let is_behaviour = is_unedited || now.is_some_and(follows_same_play);
        let (kind, place) = (
            if is_behaviour {
                Kind::Behaviour
            } else {
                Kind::Edited
            },
            picture.place(),
        );
        findings.extend(
            found
                .into_iter()
                .map(|finding| finding.of_kind(kind).at(&place)),
        );
    }
    Differences {
        findings,
        consequences,
    }
}

fn came_or_went(state: &str, frame: &Frame) -> Finding {
    let figure = frame
        .figure
        .as_ref()
        .map_or(String::new(), |_| format!(", with {}", figure_name(frame)));
    Finding::behaviour(format!("{state}: {}{figure}.", quoted(&frame.caption)))
        .about(state, key(frame))
        .with_words_of(&frame.caption)
}

fn in_frame<'a>(
    was: &'a Frame,
    now: &'a Frame,
    tokens: &mut board::Told,
    last_boards: impl Fn() -> Option<[&'a Board; 2]>,
    images: &Images,
) -> Vec<Finding> {
    let is_consequence = tokens.explains([&was.caption, &now.caption]);
    let mut findings = Vec::new();
    if let Some(boards) = was.as_board().zip(now.as_board()).map(<[_; 2]>::from) {
        let were_in_step = tokens.is_empty();
        findings = tokens.news(boards, last_boards().unwrap_or(boards));
        if were_in_step && tokens.is_empty() {
            findings.extend(board::in_paths(boards));
        }
        findings.extend(board::in_cells(boards));
    } else if was.figure != now.figure {
        let caption = without_numbers(&now.caption);
        findings.extend(
            in_figure(was, now, images)
                .into_iter()
                .map(|finding| finding.with_facets([&caption])),
        );
    }
    if was.group != now.group {
        let words = format!(
            "this stood under {}.",
            if was.group.is_empty() {
                "no heading".into()
            } else {
                quoted(&was.group)
            }
        );
        findings.push(Finding::behaviour(words).about(
            "heading",
            [&was.group, &now.group].map(|group| without_numbers(group)),
        ));
    }
    if was.dice != now.dice {
        let [was, now] = [was, now].map(|frame| {
            frame
                .dice
                .iter()
                .map(u8::to_string)
                .reduce(|all, face| format!("{all} and {face}"))
                .unwrap_or("none".into())
        });
        findings.push(
            Finding::behaviour(format!("the roll is {now}; was {was}.")).about("roll", (was, now)),
        );
    }
    if !is_consequence {
        let [old_mark, new_mark] = [was, now].map(|frame| {
            frame.mark.as_ref().map_or(String::new(), |mark: &Mark| {
                format!("{} {}", mark.glyph(), mark.label)
            })
        });
        findings.extend(contrasted(&old_mark, &new_mark, |now, was| {
            format!("the mark is {now}; was {was}.")
        }));
        findings.extend(contrasted(&was.caption, &now.caption, |now, was| {
            format!("now {now}; was {was}.")
        }));
    }
    findings
}

fn in_figure(was: &Frame, now: &Frame, images: &Images) -> Vec<Finding> {
    use Figure::{Json, Link, StoredImage, Table, Transcript};
    let download = |Download { content, .. }: &Download| {
        content
            .as_ref()
            .map_or("not compared".into(), |(size, checksum)| {
                format!("{} with checksum {checksum}", counted(*size, "byte"))
            })
    };
    let findings = match (&was.figure, &now.figure) {
        (Some(Table { rows: old }), Some(Table { rows: new })) => table::findings(old, new),
        (
            Some(Transcript { text: old } | Json { text: old }),
            Some(Transcript { text: new } | Json { text: new }),
        ) => in_text(old, new),
        (Some(StoredImage(old)), Some(StoredImage(new))) => vec![images.finding([old, new])],
        (Some(Link(old)), Some(Link(new))) => contrasted(old, new, |now, was| {
            format!("the link is {now}; was {was}.")
        }),
        (Some(Figure::Download(old)), Some(Figure::Download(new))) => {
            let words = format!("the file is {}; was {}.", download(new), download(old));
            vec![Finding::behaviour(words).about("download", (&old.content, &new.content))]
        }
        _ => Vec::new(),
    };
    if !findings.is_empty() {
        return findings;
    }
    let (was, now) = (figure_name(was), figure_name(now));
    if was == now {
        vec![Finding::behaviour("the figure is laid out differently.")]
    } else {
        vec![Finding::behaviour(format!(
            "the picture has {now}; was {was}."
        ))]
    }
}
