//! Seeded random play. A page keeps checksums of it, enough to find the first move that differs.
//!
//! Approved pages depend on every hash here, so none may change.

use xxhash_rust::xxh3::xxh3_64_with_seed as hash;

use super::{
    play::{Failure, NOT_REPEATABLE, PlayFromStart, Start, require_same},
    shorten::shorten,
};
use crate::model::{Fact, Figure, Frame, Move, Step, StepKind, WalkChecksums};

const MOST_MOVES: usize = 2_000_000;
const MOST_GIVENS: u64 = 12;
/// After this many walks have failed, a shorter failure is no longer looked for.
const MOST_FAILURES: usize = 10;
const SIGNS: &[u8; 62] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// How many signs the checksum of a whole walk has.
const SIGNS_OF_A_WALK: u32 = 6;

pub struct Walk {
    pub path: Vec<Step>,
    /// Those that hold at its end.
    pub facts: Vec<Fact>,
    pub checksums: WalkChecksums,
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

impl Route {
    pub fn whole(number: usize, length: usize) -> Self {
        Self {
            number,
            length,
            stop_after: usize::MAX,
        }
    }
}

/// The move that a walk has just played.
pub struct PlayedMove<'a> {
    /// The walk so far, which ends with this move.
    pub path: &'a [Step],
    pub before: &'a [Fact],
    pub after: &'a [Fact],
}

pub async fn explore(
    start: &Start<'_>,
    count: usize,
    length: usize,
) -> Result<Vec<WalkChecksums>, Failure> {
    if count.saturating_mul(length + 1) > MOST_MOVES {
        return Err(Failure::new(format!(
            "That passes the limit of {MOST_MOVES} moves for one step. Take fewer or shorter walks."
        )));
    }
    let mut checksums = Vec::new();
    let mut failures = Vec::new();
    let mut has_a_when = false;
    for number in 0..count {
        let route = Route::whole(number, length);
        match walk(start, route, &mut |_| {}).await {
            Ok(walk) => {
                if number == 0 || number + 1 == count {
                    require_repeatable(start, route, &walk).await?;
                }
                has_a_when |= walk.path.iter().any(|step| step.kind == StepKind::When);
                checksums.push(walk.checksums);
            }
            Err(failure) => failures.push(failure),
        }
        if failures.len() == MOST_FAILURES {
            break;
        }
    }
    if let Some(failure) = failures
        .into_iter()
        .min_by_key(|failure| failure.path.len())
    {
        return Err(shortened(start, failure).await);
    }
    if !has_a_when {
        return Err(Failure::new(
            "This exploration finds nothing to try: its walks play no When.",
        ));
    }
    Ok(checksums)
}

async fn require_repeatable(start: &Start<'_>, route: Route, first: &Walk) -> Result<(), Failure> {
    let again = walk(start, route, &mut |_| {}).await?;
    require_same(&first.facts, &again.facts)?;
    if again.checksums != first.checksums {
        return Err(Failure::new(NOT_REPEATABLE));
    }
    start.verify(&first.path, &first.facts).await
}

async fn shortened(start: &Start<'_>, failure: Failure) -> Failure {
    let path = shorten(start, failure.path, |last_move| last_move.after.is_none()).await;
    // The shorter play may fail in other words.
    match start
        .play(&path, async |play| play.facts_if_sound().await)
        .await
    {
        Err(shorter) => shorter,
        Ok(_) => Failure {
            path,
            message: failure.message,
        },
    }
}

/// Takes one walk, and shows each move to `observe`.
pub async fn walk(
    start: &Start<'_>,
    route: Route,
    observe: &mut impl FnMut(PlayedMove),
) -> Result<Walk, Failure> {
    let mut seed = (route.number as u64) << 20 | route.length as u64;
    for step in &start.steps {
        seed = hash(step.text.as_bytes(), seed);
    }
    start
        .play(&[], async |play| walk_on(play, route, seed, observe).await)
        .await
}

async fn walk_on(
    play: &mut PlayFromStart<'_>,
    route: Route,
    seed: u64,
    observe: &mut impl FnMut(PlayedMove),
) -> Result<Walk, Failure> {
    let most_givens = (hash(b"givens", seed) % (MOST_GIVENS + 1)) as usize;
    let mut when_count = 0;
    let mut facts = play.facts().await?;
    let mut signs = String::new();
    let mut whole_checksum = 0;

    while when_count < route.length && play.path.len() < route.stop_after {
        let moves = play.moves().await?;
        let seed_of_move = hash(&(play.path.len() as u64).to_le_bytes(), seed);
        let may_arrange = when_count == 0 && play.path.len() < most_givens;
        let Some(picked) = pick(&moves, may_arrange, seed_of_move) else {
            break;
        };
        if picked.kind == StepKind::When {
            when_count += 1;
        }

        let frames = play.step(picked.clone().into_step()).await?;
        let after = play.facts().await?;
        observe(PlayedMove {
            path: &play.path,
            before: &facts,
            after: &after,
        });
        facts = after;

        let checksum = checksum_of_move(&picked.sentence, &facts, &frames);
        signs.push(sign(checksum));
        whole_checksum = hash(&checksum.to_le_bytes(), whole_checksum);
    }

    let whole = (0..SIGNS_OF_A_WALK)
        .map(|place| sign(whole_checksum >> (10 * place)))
        .collect();
    let path = std::mem::take(&mut play.path);
    Ok(Walk {
        path,
        facts,
        checksums: WalkChecksums { signs, whole },
    })
}

/// A Given while the position may still be arranged, and otherwise a When.
fn pick(moves: &[Move], may_arrange: bool, seed: u64) -> Option<&Move> {
    if may_arrange && let Some(given) = draw_lots(moves, StepKind::Given, seed) {
        return Some(given);
    }
    draw_lots(moves, StepKind::When, seed)
}

/// Each move draws its lot from its own sentence, so other moves seldom change the pick.
fn draw_lots(moves: &[Move], kind: StepKind, seed: u64) -> Option<&Move> {
    let candidates = moves
        .iter()
        .filter(|offered| offered.kind == kind && offered.weight > 0);
    candidates.min_by_key(|offered| {
        let lot = hash(offered.sentence.as_bytes(), seed) / u64::from(offered.weight);
        (lot, &offered.sentence)
    })
}

/// Covers the move, the facts after it, and the words of its pictures.
///
/// Boards and images are left out. They repeat the facts, or may be drawn anew.
fn checksum_of_move(sentence: &str, facts: &[Fact], frames: &[Frame]) -> u64 {
    let mut sum = hash(sentence.as_bytes(), 0);
    for fact in facts {
        sum = hash(fact.sentence.as_bytes(), sum);
    }
    for frame in frames {
        sum = hash(frame.caption.as_bytes(), sum);
        sum = hash(&frame.dice, sum);
        if let Some(mark) = &frame.mark {
            sum = hash(mark.label.as_bytes(), sum ^ u64::from(mark.ok));
        }
        match &frame.figure {
            Some(Figure::Table { rows }) => {
                for cell in rows.iter().flatten() {
                    sum = hash(cell.as_bytes(), sum);
                }
            }
            Some(Figure::Transcript { text } | Figure::Json { text }) => {
                sum = hash(text.as_bytes(), sum);
            }
            _ => {}
        }
    }
    sum
}

fn sign(checksum: u64) -> char {
    SIGNS[(checksum % SIGNS.len() as u64) as usize].into()
}
