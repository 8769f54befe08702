//! Compares boards. A token that has gone another way stays different, which is told only once.

use foldhash::HashMap;

use crate::{
    approval::{Finding, contrast::contrasted, number::Number, quote::quoted, shift::Shift},
    model::{Board, COINS, Cell, OldAndNew, Token},
    text::counted,
};

type Boards<'a> = OldAndNew<&'a Board>;

/// A way in which a token can differ.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Aspect {
    Presence,
    Place,
    Count,
    Penalty,
    Turn,
}

impl Aspect {
    const ALL: [Self; 5] = [
        Self::Presence,
        Self::Place,
        Self::Count,
        Self::Penalty,
        Self::Turn,
    ];
}

/// When in its turn a token differs.
#[derive(Clone, Copy)]
enum Moment {
    AtTheEnd,
    OnTheWay,
}

/// The differences between tokens that have been told, and still hold.
#[derive(Default)]
pub struct KnownDifferences {
    /// The size of each difference, by the token's name and the aspect.
    sizes: HashMap<(String, Aspect), i64>,
}

impl KnownDifferences {
    /// Whether a caption names a token that already differs, and may differ for that alone.
    pub fn may_explain(&self, caption: &str) -> bool {
        self.sizes.keys().any(|(name, _)| caption.contains(name))
    }

    /// Returns what is newly different. The last boards of the same turn tell a move best.
    pub fn compare(&mut self, boards: Boards, last_boards: Boards) -> Vec<Finding> {
        let earlier = std::mem::take(&mut self.sizes);
        let mut findings = Vec::new();
        for name in token_names(boards) {
            for aspect in Aspect::ALL {
                let Some(size) = size_of_difference(boards, name, aspect) else {
                    continue;
                };
                let key = (name.to_owned(), aspect);
                let earlier_size = earlier.get(&key);
                self.sizes.insert(key, size);
                if earlier_size == Some(&size) {
                    continue;
                }
                let mut finding = match size_of_difference(last_boards, name, aspect) {
                    Some(_) => in_token(last_boards, name, aspect, Moment::AtTheEnd),
                    None => in_token(boards, name, aspect, Moment::OnTheWay),
                };
                if earlier_size.is_some() {
                    // A gap that has built up over several turns has no size of its own.
                    finding.shifts.clear();
                }
                findings.push(finding);
            }
        }
        if earlier.is_empty() && self.sizes.is_empty() {
            findings.extend(in_paths(boards));
        }
        findings.extend(in_layout(boards));
        findings
    }
}

/// The tokens of the new board, and then those that it has lost.
fn token_names(boards: Boards<'_>) -> impl Iterator<Item = &str> {
    let old_tokens = boards.old.tokens.iter();
    let lost = old_tokens.filter(|token| boards.new.token(&token.name).is_none());
    let all = boards.new.tokens.iter().chain(lost);
    all.map(|token| &*token.name)
}

/// Returns `None` if the token is the same in this aspect. Only a difference in count has a size
/// other than 1, because it is news again when it grows or shrinks.
fn size_of_difference(boards: Boards, name: &str, aspect: Aspect) -> Option<i64> {
    let differs = match (boards.old.token(name), boards.new.token(name)) {
        (Some(old), Some(new)) => match aspect {
            Aspect::Count if old.count != new.count => {
                return Some(i64::from(new.count) - i64::from(old.count));
            }
            Aspect::Count | Aspect::Presence => false,
            Aspect::Place => boards.old.cell_name(old.cell) != boards.new.cell_name(new.cell),
            Aspect::Penalty => old.penalised != new.penalised,
            Aspect::Turn => old.current != new.current,
        },
        (None, None) => false,
        _ => aspect == Aspect::Presence,
    };
    differs.then_some(1)
}

fn in_token(boards: Boards, name: &str, aspect: Aspect, moment: Moment) -> Finding {
    let (old, new) = match (boards.old.token(name), boards.new.token(name)) {
        (Some(old), Some(new)) => (old, new),
        (_, Some(_)) => return in_presence(name, "now"),
        (_, None) => return in_presence(name, "no longer"),
    };
    let verb = match (moment, aspect) {
        (Moment::AtTheEnd, Aspect::Count) => "ends with",
        (Moment::AtTheEnd, _) => "ends",
        (Moment::OnTheWay, Aspect::Count) => "has",
        (Moment::OnTheWay, _) => "is",
    };
    let words = match aspect {
        Aspect::Place => format!(
            "{verb} on {}; was {}",
            boards.new.cell_name(new.cell),
            boards.old.cell_name(old.cell)
        ),
        Aspect::Count => format!("{verb} {}; was {}", count_in_words(old, new), old.count),
        Aspect::Penalty => format!("{verb} {}; was {}", freedom(new), freedom(old)),
        Aspect::Turn | Aspect::Presence if new.current => "now has the turn".into(),
        Aspect::Turn | Aspect::Presence => "no longer has the turn".into(),
    };
    let has_gained = aspect == Aspect::Count && new.count > old.count;
    let mut finding =
        Finding::behaviour(format!("{name} {words}.")).about((aspect, has_gained), words);
    if aspect == Aspect::Count {
        let counts = OldAndNew { old, new }.map(|token| Number::whole(token.count as usize));
        finding
            .shifts
            .push(Shift::between(counts.old, counts.new).named("the count"));
    }
    finding
}

fn in_presence(name: &str, state: &str) -> Finding {
    Finding::behaviour(format!("{name} is {state} on the board."))
        .about((Aspect::Presence, state), ())
}

/// A page draws a count as a coin only up to ten, and does not say what a larger one counts.
fn count_in_words(old: &Token, new: &Token) -> String {
    if old.count.max(new.count) as usize > COINS.len() {
        format!("a count of {}", new.count)
    } else {
        counted(new.count as usize, "coin")
    }
}

fn freedom(token: &Token) -> &'static str {
    if token.penalised { "penalised" } else { "free" }
}

fn in_paths(boards: Boards) -> Vec<Finding> {
    let mut findings = Vec::new();
    for token in &boards.new.tokens {
        let Some(old_token) = boards.old.token(&token.name) else {
            continue;
        };
        let old = path_in_words(boards.old, old_token);
        let new = path_in_words(boards.new, token);
        if old != new {
            let words = format!("{} goes by way of {new}; was {old}.", token.name);
            findings.push(Finding::behaviour(words).about("path", (old, new)));
        }
    }
    findings
}

fn path_in_words(board: &Board, token: &Token) -> String {
    if token.path.is_empty() {
        return "no move".into();
    }
    let names = token.path.iter().map(|&cell| board.cell_name(cell));
    names.collect::<Vec<_>>().join(", ")
}

fn in_layout(boards: Boards) -> Vec<Finding> {
    if boards.old.layout == boards.new.layout {
        return Vec::new();
    }
    let cells = boards.map(|board| board.layout.cells());
    let mut unmatched: HashMap<&str, &Cell> =
        cells.old.iter().map(|cell| (&*cell.name, cell)).collect();

    let mut findings = Vec::new();
    for new in cells.new {
        if let Some(old) = unmatched.remove(&*new.name) {
            findings.extend(in_cell(old, new));
        } else {
            let words = format!("the board has a new cell, {}.", quoted(&new.name));
            findings.push(Finding::behaviour(words));
        }
    }
    for old in cells.old {
        if unmatched.contains_key(&*old.name) {
            let words = format!("the board no longer has the cell {}.", quoted(&old.name));
            findings.push(Finding::behaviour(words));
        }
    }
    findings
}

fn in_cell(old: &Cell, new: &Cell) -> Vec<Finding> {
    let name = &new.name;
    let cells = OldAndNew { old, new };
    let mut findings = Vec::new();

    let labels = cells.map(|cell| cell.labels.join(", "));
    for finding in contrasted(&format!("{name} is labelled"), &labels.old, &labels.new) {
        findings.push(finding.within(name));
    }
    if old.tone != new.tone {
        let words = format!("{name} is {}; was {}.", new.tone.word(), old.tone.word());
        findings.push(Finding::behaviour(words));
    }
    let bounds = cells.map(|cell| (cell.column, cell.row, cell.width, cell.height));
    if bounds.old != bounds.new {
        let words = format!("{name} has another position or size.");
        findings.push(Finding::behaviour(words));
    }
    findings
}
