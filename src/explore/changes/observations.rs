//! What can be said of a move and its situation, in a form that can be counted.
//!
//! Each move is an example, known by its number. Those that differ come first.

use std::{collections::BTreeMap, rc::Rc};

use foldhash::HashMap;

use super::Difference;
use crate::model::exploration::{
    PlayedMove, Plays, Position,
    sentences::{numbers_in, template},
};

/// Stands for the name of whoever moves, so that Pat's turn is like Chet's.
const MOVER: &str = "\u{1}";
const NO_NAMES: [&str; 9] = ["i", "we", "you", "it", "the", "a", "an", "my", "there"];
/// Moves further back than this are not taken for a cause.
const MOST_EARLIER_MOVES: usize = 24;

/// Where a sentence comes from. A trigger is told in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    /// A move earlier in the play, with its numbers.
    Earlier,
    /// A kind of move earlier in the play. Its one number says how often.
    TimesEarlier,
    /// A learnt phrase in the play, with the move itself. Its one number says how often.
    TimesOfAKind,
    /// A fact before the move.
    Before,
    /// The name of whoever moves.
    Mover,
    Move,
    /// A fact that the move brought about on the old side.
    After,
    /// A sentence of a caption that the move showed on the old side.
    Shown,
}

/// Sentences from one source that differ only in their numbers and in who moves.
pub struct Column {
    pub source: Source,
    /// Each example that has such a sentence, with its numbers. An example may have several.
    pub holders: Vec<Holder>,
}

pub struct Holder {
    pub example: usize,
    pub numbers: Rc<[f64]>,
}

/// One sentence that is true of an example.
pub struct Observation {
    pub column: usize,
    pub sentence: String,
    pub numbers: Rc<[f64]>,
    /// Whether it is a fact that is as it was at the start, and is not one that differs.
    pub is_untouched: bool,
}

#[derive(Default)]
pub struct Observations {
    pub columns: Vec<Column>,
    /// For each example that differs, all that is true of it.
    pub of_differing: Vec<Vec<Observation>>,
    pub example_count: usize,
    /// Whether any example that differs is of a learnt exploration.
    pub are_learnt: bool,
    column_numbers: HashMap<(Source, String), usize>,
    /// The same sentences come up again and again, so each is read once for each mover.
    known: HashMap<(Source, String), HashMap<String, Reading>>,
}

/// The column of a sentence, and its numbers.
type Reading = (usize, Rc<[f64]>);

/// A sentence that is true of an example, before it is read.
struct Said<'a> {
    source: Source,
    sentence: &'a str,
    times: Option<usize>,
}

impl Observations {
    pub fn add_differing(&mut self, difference: &Difference) {
        let said = said_of(difference.plays, difference.position, difference.played.old);
        let mut untouched = difference.plays.facts_at(Position::START);
        for fact in &difference.facts {
            untouched.remove(fact.topic.as_str());
        }
        let mut observations = Vec::new();
        for (said, (column, numbers)) in said.iter().zip(self.add(&said)) {
            let sentence = said.sentence.into();
            observations.push(Observation {
                column,
                sentence,
                numbers,
                is_untouched: said.source == Source::Before
                    && untouched.values().any(|&fact| fact == said.sentence),
            });
        }
        self.of_differing.push(observations);
        self.are_learnt |= difference.plays.is_learnt();
    }

    pub fn add_agreeing(&mut self, plays: &Plays, position: Position) {
        self.add(&said_of(plays, position, plays.played(position)));
    }

    /// Gives the column and the numbers of each sentence.
    fn add(&mut self, all_said: &[Said]) -> Vec<Reading> {
        let example = self.example_count;
        self.example_count += 1;
        let mover = all_said.iter().find(|said| said.source == Source::Mover);
        let mover = mover.map_or("", |said| said.sentence);

        let mut read = Vec::new();
        for said in all_said {
            let (column, mut numbers) = self.read(said, mover);
            if let Some(times) = said.times {
                numbers = Rc::new([times as f64]);
            }
            let holder = Holder {
                example,
                numbers: Rc::clone(&numbers),
            };
            self.columns[column].holders.push(holder);
            read.push((column, numbers));
        }
        read
    }

    fn read(&mut self, said: &Said, mover: &str) -> Reading {
        let known = self.known.entry((said.source, mover.into())).or_default();
        if let Some(read) = known.get(said.sentence) {
            return read.clone();
        }

        let key = match said.source {
            Source::Mover => said.sentence.into(),
            _ => without_name(&template(said.sentence), mover),
        };
        let next_number = self.columns.len();
        let column = *self
            .column_numbers
            .entry((said.source, key))
            .or_insert(next_number);
        if column == next_number {
            self.columns.push(Column {
                source: said.source,
                holders: Vec::new(),
            });
        }

        let numbers: Rc<[f64]> = numbers_in(said.sentence)
            .iter()
            .map(|it| it.value)
            .collect();
        known.insert(said.sentence.into(), (column, Rc::clone(&numbers)));
        (column, numbers)
    }
}

fn said_of<'a>(plays: &'a Plays, position: Position, played: &'a PlayedMove) -> Vec<Said<'a>> {
    let mut all = Vec::new();
    let mut add = |source, sentence, times| {
        all.push(Said {
            source,
            sentence,
            times,
        })
    };

    let facts = plays.facts_before(position);
    add(Source::Move, &played.step.text, None);
    if let Some(mover) = mover_of(&played.step.text, facts.values().copied()) {
        add(Source::Mover, mover, None);
    }
    for &sentence in facts.values() {
        add(Source::Before, sentence, None);
    }
    for sentence in played
        .changes
        .iter()
        .filter_map(|it| it.sentence.as_deref())
    {
        add(Source::After, sentence, None);
    }
    for picture in played.pictures.iter().filter(|it| !it.caption.is_empty()) {
        for sentence in picture.caption.split_inclusive(". ") {
            add(Source::Shown, sentence.trim_end(), None);
        }
    }

    let way_back = plays.way_back_from(plays.previous(position));
    let mut times = BTreeMap::<&str, usize>::new();
    for earlier in way_back.take(MOST_EARLIER_MOVES) {
        *times.entry(&plays.played(earlier).step.text).or_default() += 1;
    }
    for (sentence, count) in times {
        add(Source::Earlier, sentence, None);
        if count > 1 {
            add(Source::TimesEarlier, sentence, Some(count));
        }
    }

    for (phrase, count) in phrases_on_the_way(plays, position) {
        add(Source::TimesOfAKind, phrase, Some(count));
    }
    all
}

/// How often each learnt phrase comes in the play that ends here.
fn phrases_on_the_way(plays: &Plays, position: Position) -> BTreeMap<&str, usize> {
    let mut times = BTreeMap::<&str, usize>::new();
    if !plays.is_learnt() {
        return times;
    }
    for reached in plays.way_back_from(position) {
        if let Some(phrase) = plays.phrases.get(&plays.played(reached).step.text) {
            *times.entry(phrase).or_default() += 1;
        }
    }
    times
}

/// The first word of a move, if it is a name that facts begin with too.
fn mover_of<'a>(action: &'a str, mut facts: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let name = action.split(' ').next()?;
    let is_name = !NO_NAMES.contains(&name.to_lowercase().as_str());
    (is_name && facts.any(|fact| fact.split(' ').next() == Some(name))).then_some(name)
}

fn without_name(template: &str, name: &str) -> String {
    if name.is_empty() {
        return template.into();
    }
    // A template has lost the last "s" of each word, and so of a name.
    let name = name.trim_end_matches('s');
    let mut words = Vec::new();
    for word in template.split(' ') {
        let is_name = word.trim_end_matches(|c: char| !c.is_alphanumeric()) == name;
        words.push(if is_name { MOVER } else { word });
    }
    words.join(" ")
}
