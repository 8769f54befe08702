//! Boards. A token that has gone another way stays different, which is told once.

use foldhash::HashMap;

use crate::{
    approval::{
        Finding,
        quote::{contrasted, quoted},
    },
    model::{Board, COINS, Token},
    text::counted,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Aspect {
    Presence,
    Place,
    Count,
    Penalty,
    Turn,
}

/// The differences between tokens that have been told, and still hold.
#[derive(Default)]
pub struct Told(HashMap<(String, Aspect), i64>);

impl Told {
    /// Whether a frame's words may differ only because tokens already do.
    pub fn explains(&self, captions: [&str; 2]) -> bool {
        self.0.keys().any(|(name, _)| {
            captions
                .iter()
                .any(|caption| caption.contains(name.as_str()))
        })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What is newly different. `ends` are the last boards of the same turn, which tell a move best.
    pub fn news(&mut self, boards: [&Board; 2], ends: [&Board; 2]) -> Vec<Finding> {
        let (mut findings, earlier) = (Vec::new(), std::mem::take(&mut self.0));
        let gone = boards[0]
            .tokens
            .iter()
            .filter(|token| boards[1].token(&token.name).is_none());
        for name in boards[1]
            .tokens
            .iter()
            .chain(gone)
            .map(|token| &*token.name)
        {
            for aspect in [
                Aspect::Presence,
                Aspect::Place,
                Aspect::Count,
                Aspect::Penalty,
                Aspect::Turn,
            ] {
                let Some(gap) = gap(boards, name, aspect) else {
                    continue;
                };
                let key = (name.to_owned(), aspect);
                if earlier.get(&key) != Some(&gap) {
                    let lasts = self::gap(ends, name, aspect).is_some();
                    findings.push(finding(
                        if lasts { ends } else { boards },
                        name,
                        aspect,
                        lasts,
                    ));
                }
                self.0.insert(key, gap);
            }
        }
        findings
    }
}

/// `None` if the token is the same in this aspect. A gap in its count that grows or shrinks is news.
fn gap(boards: [&Board; 2], name: &str, aspect: Aspect) -> Option<i64> {
    let [Some(was), Some(now)] = boards.map(|board| board.token(name)) else {
        return (aspect == Aspect::Presence
            && boards.iter().any(|board| board.token(name).is_some()))
        .then_some(0);
    };
    match aspect {
        Aspect::Presence => None,
        Aspect::Place => {
            (boards[0].cell_name(was.cell) != boards[1].cell_name(now.cell)).then_some(0)
        }
        Aspect::Count => Some(i64::from(now.count) - i64::from(was.count)).filter(|gap| *gap != 0),
        Aspect::Penalty => (was.penalised != now.penalised).then_some(0),
        Aspect::Turn => (was.current != now.current).then_some(0),
    }
}

fn finding(boards: [&Board; 2], name: &str, aspect: Aspect, lasts: bool) -> Finding {
    let [Some(was), Some(now)] = boards.map(|board| board.token(name)) else {
        let state = if boards[1].token(name).is_some() {
            "now"
        } else {
            "no longer"
        };
        return Finding::behaviour(format!("{name} is {state} on the board."))
            .about((aspect, state), ());
    };
    let (verb, holds) = if lasts {
        ("ends", "ends with")
    } else {
        ("is", "has")
    };
    let state = |token: &Token| if token.penalised { "penalised" } else { "free" };
    let words = match aspect {
        Aspect::Place => format!(
            "{verb} on {}; was {}",
            boards[1].cell_name(now.cell),
            boards[0].cell_name(was.cell)
        ),
        // A page draws a count as a coin only up to ten, and does not say what a larger one counts.
        Aspect::Count if now.count.max(was.count) as usize > COINS.len() => {
            format!("{holds} a count of {}; was {}", now.count, was.count)
        }
        Aspect::Count => format!(
            "{holds} {}; was {}",
            counted(now.count as usize, "coin"),
            was.count
        ),
        Aspect::Penalty => format!("{verb} {}; was {}", state(now), state(was)),
        Aspect::Turn | Aspect::Presence => format!(
            "{} has the turn",
            if now.current { "now" } else { "no longer" }
        ),
    };
    let direction = (aspect == Aspect::Count).then_some(now.count > was.count);
    Finding::behaviour(format!("{name} {words}.")).about((aspect, direction), words)
}

pub fn in_paths([old, new]: [&Board; 2]) -> Vec<Finding> {
    let way = |board: &Board, token: &Token| {
        let cells: Vec<&str> = token
            .path
            .iter()
            .map(|&cell| board.cell_name(cell))
            .collect();
        if cells.is_empty() {
            "no move".into()
        } else {
            cells.join(", ")
        }
    };
    let differing = new.tokens.iter().filter_map(|token| {
        let (was, now) = (way(old, old.token(&token.name)?), way(new, token));
        let words = format!("{} goes by way of {now}; was {was}.", token.name);
        (was != now).then(|| Finding::behaviour(words).about("path", (was, now)))
    });
    differing.collect()
}

pub fn in_cells([old, new]: [&Board; 2]) -> Vec<Finding> {
    let mut findings = Vec::new();
    if old.layout == new.layout {
        return findings;
    }
    let mut gone: HashMap<&str, _> = old
        .layout
        .cells()
        .iter()
        .map(|cell| (&*cell.name, cell))
        .collect();
    for now in new.layout.cells() {
        let name = &now.name;
        let Some(was) = gone.remove(&**name) else {
            findings.push(Finding::behaviour(format!(
                "the board has a new cell, {}.",
                quoted(name)
            )));
            continue;
        };
        let labels = contrasted(
            &was.labels.join(", "),
            &now.labels.join(", "),
            |now, was| format!("{name} is labelled {now}; was {was}."),
        );
        findings.extend(labels.into_iter().map(|finding| finding.within(name)));
        if was.tone != now.tone {
            findings.push(Finding::behaviour(format!(
                "{name} is {}; was {}.",
                now.tone.word(),
                was.tone.word()
            )));
        }
        if (was.column, was.row, was.width, was.height)
            != (now.column, now.row, now.width, now.height)
        {
            findings.push(Finding::behaviour(format!(
                "{name} has another position or size."
            )));
        }
    }
    let gone = old
        .layout
        .cells()
        .iter()
        .filter(|cell| gone.contains_key(&*cell.name));
    findings.extend(gone.map(|cell| {
        Finding::behaviour(format!(
            "the board no longer has the cell {}.",
            quoted(&cell.name)
        ))
    }));
    findings
}
