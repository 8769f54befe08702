//! The sentences that tell a changed outcome, with both its sides and its cause.

use super::{
    Cause, Difference, FEWEST_TO_GENERALISE, FactDifference,
    observations::Source,
    trigger::{Condition, Values},
};
use crate::{
    model::{
        OldAndNew,
        exploration::{
            Position,
            sentences::{briefly, numbers_in, only_differing_number},
        },
    },
    text::{counted, shortened},
};

/// How many differing facts of one move are named.
const MOST_FACTS: usize = 4;
/// For how many of those the sentence also says what they were before the move.
const MOST_FACTS_BEFORE: usize = 2;
const MOST_MOVES_OF_A_WAY: usize = 8;
const LONGEST_QUOTE: usize = 300;

impl Cause<'_> {
    /// "When Chet has 3 gold coins, and Chet answers incorrectly: Chet has 2 gold coins; was 3."
    pub fn sentence(&self) -> String {
        format!("{}: {}.", self.situation(), outcome(self.example))
    }

    fn situation(&self) -> String {
        let action = &self.example.step().text;
        if self.example.position == Position::START {
            return format!("From the start, once {action}");
        }

        let mut facts = self.sentences_from(Source::Before);
        facts.dedup();
        let differing = self.example.facts.iter().take(MOST_FACTS_BEFORE);
        for before in differing.filter_map(|fact| fact.before.as_deref()) {
            if !facts.contains(&before) {
                facts.push(before);
            }
        }
        let mut situation = if facts.is_empty() {
            format!("When {action}")
        } else {
            format!("When {}, and {action}", facts.join(", "))
        };

        let mut earlier = self.sentences_from(Source::Earlier);
        earlier.extend(self.sentences_from(Source::TimesEarlier));
        earlier.extend(self.earlier_moves_of_a_kind());
        earlier.dedup();
        if !earlier.is_empty() {
            situation += &format!(", after “{}”", earlier.join("” and “"));
        }

        // An outcome of the old side is a part of the cause only if it still comes about.
        let mut results = self.sentences_from(Source::After);
        results.retain(|result| !self.is_old_side(result));
        if !results.is_empty() {
            situation += &format!(", so that {}", results.join(" and "));
        }
        situation
    }

    fn sentences_from(&self, source: Source) -> Vec<&str> {
        let conditions = self.trigger.conditions.iter();
        let from_source = conditions.filter(|condition| condition.source == source);
        from_source
            .map(|condition| condition.sentence.as_str())
            .collect()
    }

    /// The example's own earlier moves of each phrase that the trigger counts.
    fn earlier_moves_of_a_kind(&self) -> Vec<&str> {
        let phrases = self.sentences_from(Source::TimesOfAKind);
        let plays = self.example.plays;
        let mut moves = Vec::new();
        for position in plays.way_to(plays.previous(self.example.position)) {
            let text = plays.played(position).step.text.as_str();
            if phrases.contains(&plays.kind_of(text).as_str()) {
                moves.push(text);
            }
        }
        moves
    }

    /// Whether its trigger names an outcome of the old code, which no shorter play can be tried for.
    pub fn rests_on_the_old_outcome(&self) -> bool {
        let mut results = self.sentences_from(Source::After).into_iter();
        results.any(|result| self.is_old_side(result))
    }

    fn is_old_side(&self, sentence: &str) -> bool {
        let mut facts = self.example.facts.iter();
        facts.any(|fact| fact.after.old.as_deref() == Some(sentence))
    }

    /// How far the change reaches. `None` if too few moves differ to say.
    pub fn extent(&self) -> Option<String> {
        let differing = self.reach.differing;
        if differing < FEWEST_TO_GENERALISE {
            return None;
        }
        let share = match self.reach.agreeing {
            0 => format!("all {differing}"),
            agreeing => format!("{differing} of the {}", differing + agreeing),
        };

        let conditions: Vec<String> = self
            .trigger
            .conditions
            .iter()
            .map(Condition::in_general)
            .collect();
        let mut extent = if conditions.is_empty() {
            format!("It changes {share} such moves that were tried.")
        } else {
            format!(
                "It changes {share} moves where {}. The same move is as it was in {}.",
                conditions.join(", and "),
                counted(self.reach.agreeing_elsewhere, "other situation")
            )
        };
        if let Some(amounts) = self.amounts() {
            extent += &amounts;
        }
        Some(extent)
    }

    /// The nearest moves that are as they were. `None` if none is near.
    pub fn boundary(&self) -> Option<String> {
        let neighbours = self.neighbours.iter();
        let cases: Vec<String> = neighbours.map(|it| it.clauses.join(" and ")).collect();
        if cases.is_empty() {
            return None;
        }
        Some(format!(
            "Nothing changes in a play where {}.",
            cases.join("; or where ")
        ))
    }

    /// By how much the first differing fact's number is off, if it is a number each time.
    fn amounts(&self) -> Option<String> {
        let mut amounts = Vec::new();
        for difference in &self.differences {
            let OldAndNew { old, new } = &difference.facts.first()?.after;
            let (old, new) = only_differing_number(old.as_deref()?, new.as_deref()?)?;
            amounts.push(((new.value - old.value) * 1000.0).round() / 1000.0);
        }
        amounts.sort_by(f64::total_cmp);
        let least = *amounts.first()?;
        let most = *amounts.last()?;
        let number = match self.example.facts.len() {
            1 => "The number",
            _ => "The first number",
        };
        Some(if least != most {
            format!(" {number} is off by {least:+} to {most:+}.")
        } else if least > 0.0 {
            format!(" {number} is always {least} higher.")
        } else {
            format!(" {number} is always {} lower.", -least)
        })
    }

    /// What the move's pictures say on each side, where that adds to [`Self::sentence`].
    pub fn pictures(&self) -> Option<String> {
        let example = self.example;
        let is_told =
            example.facts.is_empty() && example.played.old.failure == example.played.new.failure;
        if is_told || !example.pictures_differ {
            return None;
        }
        Some(format!("Also, {}.", pictures(example)))
    }
}

impl Condition {
    /// "Chet has 3 or more gold coins"
    fn in_general(&self) -> String {
        let sentence = shortened(&self.with_its_limit(), LONGEST_QUOTE).into_owned();
        match self.source {
            Source::Before => sentence,
            Source::Mover => format!("it is {sentence} who moves"),
            Source::Move => format!("the move is “{sentence}”"),
            Source::After => format!("the old outcome was “{sentence}”"),
            Source::Shown => format!("the old picture said “{sentence}”"),
            Source::Earlier => format!("an earlier move was “{sentence}”"),
            Source::TimesEarlier => {
                let times = self.number.as_ref().map(|test| test.values.in_words());
                let times = times.unwrap_or_else(|| "several".into());
                format!("“{sentence}” came {times} times before")
            }
            Source::TimesOfAKind => match &self.number {
                Some(test) => format!("the play has “{sentence}” {}", test.values.as_times()),
                None => format!("the play has “{sentence}”"),
            },
        }
    }

    /// Its sentence, with the values that each number may have.
    fn with_its_limit(&self) -> String {
        if matches!(self.source, Source::TimesEarlier | Source::TimesOfAKind) {
            return self.sentence.clone();
        }
        let mut sentence = self.sentence.clone();
        for (index, number) in numbers_in(&self.sentence).into_iter().enumerate().rev() {
            let words = match &self.number {
                Some(test) if test.index == index => test.values.in_words(),
                _ => "[any number]".into(),
            };
            sentence.replace_range(number.place, &words);
        }
        sentence
    }
}

impl Values {
    fn as_times(&self) -> String {
        match self {
            Self::OneOf(values) if values[..] == [1.0] => "once".into(),
            _ => format!("{} times", self.in_words()),
        }
    }

    fn in_words(&self) -> String {
        match self {
            Self::OneOf(values) if values.len() == 1 => values[0].to_string(),
            Self::OneOf(values) => {
                let values: Vec<String> = values.iter().map(f64::to_string).collect();
                format!("[{}]", values.join(" or "))
            }
            Self::AtLeast(least) => format!("[{least} or more]"),
            Self::AtMost(most) => format!("[{most} or less]"),
            Self::Between(least, most) => format!("[{least} to {most}]"),
        }
    }
}

/// "Chet has 2 gold coins; was 3"
pub fn outcome(difference: &Difference) -> String {
    let failures = difference
        .played
        .map(|side| side.failure.as_deref().map(quoted));
    match (failures.old, failures.new) {
        (None, Some(new)) => {
            let results = difference
                .facts
                .iter()
                .filter_map(|fact| fact.after.old.as_deref());
            format!("the step fails with {new}; it passed{}", so_that(results))
        }
        (Some(old), None) => {
            let results = difference
                .facts
                .iter()
                .filter_map(|fact| fact.after.new.as_deref());
            format!("the step passes{}; it failed with {old}", so_that(results))
        }
        (Some(old), Some(new)) => format!("the step fails with {new}; it failed with {old}"),
        (None, None) if difference.facts.is_empty() => pictures(difference),
        (None, None) => facts(&difference.facts),
    }
}

fn so_that<'a>(results: impl Iterator<Item = &'a str>) -> String {
    let results: Vec<&str> = results.take(MOST_FACTS).collect();
    if results.is_empty() {
        return String::new();
    }
    format!(", so that {}", results.join(" and "))
}

fn facts(differences: &[FactDifference]) -> String {
    let mut clauses = Vec::new();
    for fact in differences.iter().take(MOST_FACTS) {
        clauses.push(match (&fact.after.old, &fact.after.new) {
            // What a failing Then finds begins with that Then, which is in quotes already.
            (Some(old), Some(new)) if old.starts_with('“') && !new.starts_with('“') => {
                format!("{new}; before, {old}")
            }
            (Some(old), Some(new)) => format!("{new}; was {}", briefly(old, new)),
            (None, Some(new)) => format!("{new}, which did not hold before"),
            (Some(old), None) => format!("“{old}” no longer holds"),
            (None, None) => format!("{} is told differently", fact.topic),
        });
    }
    if differences.len() > MOST_FACTS {
        let more = counted(differences.len() - MOST_FACTS, "more fact");
        clauses.push(format!("{more} changed"));
    }
    clauses.join(". And ")
}

/// What each side's pictures say that the other's do not.
fn pictures(difference: &Difference) -> String {
    let statements = difference.own_statements();
    let OldAndNew { old, new } =
        statements.map(|own| (!own.is_empty()).then(|| quoted(&own.join(" "))));
    match (old, new) {
        (Some(old), Some(new)) => format!("it shows {new}; it showed {old}"),
        (None, Some(new)) => format!("it shows {new}, which it did not"),
        (Some(old), None) => format!("it no longer shows {old}"),
        (None, None) => "it shows the same pictures in another order, or with other dice".into(),
    }
}

fn quoted(text: &str) -> String {
    format!("“{}”", shortened(text, LONGEST_QUOTE))
}

/// The moves that lead to a difference, if they are few enough for one line.
pub fn way_there(difference: &Difference) -> Option<String> {
    let path = difference.plays.path_to(difference.position);
    if !(2..=MOST_MOVES_OF_A_WAY).contains(&path.len()) {
        return None;
    }
    let moves: Vec<&str> = path.iter().map(|step| step.text.as_str()).collect();
    Some(format!("The whole play: {}.", moves.join(" → ")))
}
