//! Seeded random play. A page keeps only checksums of it, enough to find the first move that differs.

use cucumber::{World, codegen::WorldInventory};
use xxhash_rust::xxh3::xxh3_64_with_seed as hash;

use super::{
    WALKED,
    play::{Failure, NOT_REPEATABLE, Play, Start, require_same},
};
use crate::{
    model::{Fact, Figure, Frame, Move, Step, StepKind},
    text::counted,
};

const MOST_MOVES: usize = 2_000_000;
const MOST_GIVENS: u64 = 12;
/// After this many walks have failed, a shorter failure is no longer looked for.
const MOST_FAILURES: usize = 10;
const SIGNS: &[u8; 62] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

pub struct Walk {
    pub steps: Vec<Step>,
    /// Those that hold at its end.
    pub facts: Vec<Fact>,
    /// A sign for each move, a space, and a longer checksum of them all.
    pub line: String,
}

/// Which walk to take, and how far.
#[derive(Clone, Copy)]
pub struct Route {
    pub number: usize,
    /// The most Whens.
    pub length: usize,
    /// The most moves of any kind.
    pub stop_after: usize,
}

pub async fn explore<W: World + WorldInventory>(
    start: &Start<'_, W>,
    count: usize,
    length: usize,
) -> Result<Vec<Frame>, Failure> {
    if count.saturating_mul(length + 1) > MOST_MOVES {
        return Err(Failure::new(format!(
            "That passes the limit of {MOST_MOVES} moves for one step. Take fewer or shorter walks."
        )));
    }
    let (mut lines, mut moves, mut whens, mut failures) = (String::new(), 0, 0, Vec::new());
    for number in 0..count {
        let route = Route {
            number,
            length,
            stop_after: usize::MAX,
        };
        let walk = match walk(start, route, &mut |_, _, _| {}).await {
            Ok(walk) => walk,
            Err(failure) => {
                failures.push(failure);
                if failures.len() == MOST_FAILURES {
                    break;
                }
                continue;
            }
        };
        if number == 0 || number + 1 == count {
            let again = self::walk(start, route, &mut |_, _, _| {}).await?;
            require_same(&walk.facts, &again.facts)?;
            if again.line != walk.line {
                return Err(Failure::new(NOT_REPEATABLE));
            }
            start.verify(&walk.steps, &walk.facts).await?;
        }
        moves += walk.steps.len();
        whens += walk
            .steps
            .iter()
            .filter(|step| step.kind == StepKind::When)
            .count();
        lines.extend([&walk.line, "\n"]);
    }
    if !failures.is_empty() {
        return Err(shortest(start, failures).await);
    }
    if whens == 0 {
        return Err(Failure::new(
            "This exploration finds nothing to try: its walks play no When.",
        ));
    }
    let (moves, walks) = (counted(moves, "move"), counted(count, "random walk"));
    let caption =
        format!("{WALKED}{moves}, in {walks}. Each line holds the checksums of one walk.");
    Ok(vec![Frame::new(caption).transcript(lines.trim_end())])
}

async fn shortest<W: World + WorldInventory>(
    start: &Start<'_, W>,
    failures: Vec<Failure>,
) -> Failure {
    let Failure { play, message } = failures
        .into_iter()
        .min_by_key(|failure| failure.play.len())
        .expect("some walk failed");
    let play = start.shorten(play, |_, after| after.is_err()).await;
    // The shorter play may fail in other words.
    let again = start
        .play(&play, async |play| play.moves().and_then(|_| play.facts()))
        .await;
    again.err().unwrap_or(Failure { play, message })
}

/// `observe` gets the facts before each move, the steps so far, and the facts after.
pub async fn walk<W: World + WorldInventory>(
    start: &Start<'_, W>,
    route: Route,
    observe: &mut impl FnMut(&[Fact], &[Step], &[Fact]),
) -> Result<Walk, Failure> {
    let seed = start.steps.iter().fold(
        (route.number as u64) << 20 | route.length as u64,
        |seed, step| hash(step.text.as_bytes(), seed),
    );
    let take = async |play: &mut Play<'_, W>| {
        let (mut givens_left, mut whens) = (hash(b"givens", seed) % (MOST_GIVENS + 1), 0);
        let (mut facts, mut line, mut whole) = (play.facts()?, String::new(), 0);
        while whens < route.length && play.steps.len() < route.stop_after {
            let mut offered = play.moves()?;
            let seed = hash(&(play.steps.len() as u64).to_le_bytes(), seed);
            let given = if givens_left > 0 {
                pick(&offered, StepKind::Given, seed)
            } else {
                None
            };
            let Some(position) = given.or_else(|| pick(&offered, StepKind::When, seed)) else {
                break;
            };
            if given.is_some() {
                givens_left -= 1;
            } else {
                (givens_left, whens) = (0, whens + 1);
            }
            let step = offered.swap_remove(position).into_step();
            let of_step = hash(step.text.as_bytes(), 0);
            let frames = play.step(step).await?;
            let before = std::mem::replace(&mut facts, play.facts()?);
            observe(&before, &play.steps, &facts);
            let checksum = checksum(of_step, &facts, &frames);
            line.push(sign(checksum));
            whole = hash(&checksum.to_le_bytes(), whole);
        }
        line.push(' ');
        line.extend((0..6).map(|place| sign(whole >> (10 * place))));
        Ok(Walk {
            steps: std::mem::take(&mut play.steps),
            facts,
            line: line.trim_start().into(),
        })
    };
    start.play(&[], take).await
}

/// Each move draws its own lot from its sentence, so that adding or reordering others seldom changes the pick.
fn pick(offered: &[Move], kind: StepKind, seed: u64) -> Option<usize> {
    let candidates = offered
        .iter()
        .enumerate()
        .filter(|(_, it)| it.kind == kind && it.weight > 0);
    let lot = |it: &Move| hash(it.sentence.as_bytes(), seed) / u64::from(it.weight);
    candidates
        .min_by_key(|(_, it)| (lot(it), &it.sentence))
        .map(|(position, _)| position)
}

/// Covers the facts, and the words of the pictures. Boards and images repeat the facts, or may be drawn anew.
fn checksum(seed: u64, facts: &[Fact], frames: &[Frame]) -> u64 {
    let mut sum = facts
        .iter()
        .fold(seed, |sum, fact| hash(fact.sentence.as_bytes(), sum));
    for frame in frames {
        sum = hash(&frame.dice, hash(frame.caption.as_bytes(), sum));
        if let Some(mark) = &frame.mark {
            sum = hash(mark.label.as_bytes(), sum ^ u64::from(mark.ok));
        }
        sum = match &frame.figure {
            Some(Figure::Table { rows }) => rows
                .iter()
                .flatten()
                .fold(sum, |sum, cell| hash(cell.as_bytes(), sum)),
            Some(Figure::Transcript { text } | Figure::Json { text }) => hash(text.as_bytes(), sum),
            _ => sum,
        };
    }
    sum
}

fn sign(checksum: u64) -> char {
    SIGNS[(checksum % SIGNS.len() as u64) as usize].into()
}

/// The line of each walk, if these are the frames of walks.
pub fn read(frames: &[Frame]) -> Option<Vec<&str>> {
    match frames {
        [
            Frame {
                caption,
                figure: Some(Figure::Transcript { text }),
                ..
            },
        ] if caption.starts_with(WALKED) => Some(text.lines().collect()),
        _ => None,
    }
}

/// The signs of a walk's moves.
pub fn signs(line: &str) -> &str {
    line.rsplit_once(' ').map_or("", |(signs, _)| signs)
}
