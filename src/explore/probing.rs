//! Reads the facts of a World that lists none, by playing the suite's own Thens.
//!
//! A Then is tried with the value that it had last. If it fails, its assertion tells the actual
//! value, and that is a fact once the Then has passed with it.

use std::collections::VecDeque;

use super::{
    facts::about,
    play::{Failure, PlayFromStart},
};
use crate::{
    model::{
        Fact, Status, Step, StepResult,
        exploration::{Probe, sentences::numbers_in},
    },
    text::{one_line, shortened},
};

const MOST_TRIES: usize = 6;
const LONGEST_VALUE: usize = 300;
/// What a step may multiply its argument by before it compares, as from euros to cents.
const SCALES: [f64; 4] = [1.0, 100.0, 1000.0, 0.01];

/// A probe whose fact is not known yet.
struct Question<'a> {
    probe: &'a Probe,
    topic: String,
    untried: VecDeque<String>,
    tried: Vec<String>,
}

/// `earlier` are the facts that held last, which mostly still do.
pub async fn read(
    play: &mut PlayFromStart<'_>,
    probes: &[Probe],
    earlier: &[Fact],
) -> Result<Vec<Fact>, Failure> {
    let mut questions: Vec<Question> = probes.iter().map(|it| Question::new(it, earlier)).collect();
    let mut facts = Vec::new();
    while !questions.is_empty() {
        let steps: Vec<Step> = questions.iter_mut().map(Question::next_try).collect();
        let results = play.try_each(&Vec::from_iter(&steps)).await?;

        let mut still_open = Vec::new();
        for ((mut question, step), result) in questions.into_iter().zip(steps).zip(results) {
            let Some(mut sentence) = question.answer(step, &result) else {
                question
                    .untried
                    .retain(|value| play.start.may_play(&question.probe.with_value(value)));
                if !question.untried.is_empty() && question.tried.len() < MOST_TRIES {
                    still_open.push(question);
                }
                continue;
            };
            if about(earlier, &question.topic) != Some(&sentence) {
                sentence = play.scrubbed(sentence, &question.probe.step);
            }
            facts.push(Fact::new(question.topic, sentence));
        }
        questions = still_open;
    }
    Ok(facts)
}

impl<'a> Question<'a> {
    fn new(probe: &'a Probe, earlier: &[Fact]) -> Self {
        let topic = probe.topic();
        let last_value = about(earlier, &topic).and_then(|sentence| probe.value_in(sentence));
        // A Then that looks for a part of a text would go on passing with an empty one.
        let mut untried = VecDeque::from_iter(last_value.filter(|value| !value.is_empty()));
        if !untried.contains(&probe.written_value()) {
            untried.push_back(probe.written_value());
        }
        Self {
            probe,
            topic,
            untried: untried.into_iter().map(str::to_owned).collect(),
            tried: Vec::new(),
        }
    }

    fn next_try(&mut self) -> Step {
        let value = self.untried.pop_front().unwrap_or_default();
        let step = self.probe.with_value(&value);
        self.tried.push(value);
        step
    }

    /// The sentence of the fact, if this result settles it. If not, it may add values to try.
    fn answer(&mut self, step: Step, result: &StepResult) -> Option<String> {
        if result.status == Status::Passed {
            return Some(step.text);
        }
        if self.probe.value.is_none() {
            return finding(self.probe, result);
        }
        let tried = self.tried.last()?;
        for value in values_told(result, tried, self.probe.written_value())
            .into_iter()
            .rev()
        {
            if !self.tried.contains(&value) {
                self.untried.retain(|known| *known != value);
                self.untried.push_front(value);
            }
        }
        None
    }
}

/// What a Then with no value of its own found in the place of what it expects.
fn finding(probe: &Probe, result: &StepResult) -> Option<String> {
    let actual = result.assertion.as_ref()?.actual.as_deref()?;
    let says_only_that_it_fails = ["true", "false", "null", "none", ""]
        .iter()
        .any(|word| actual.eq_ignore_ascii_case(word));
    if says_only_that_it_fails || super::failure::names_a_place_in_memory(actual) {
        return None;
    }
    Some(probe.finding(&shortened(&one_line(actual), 3 * LONGEST_VALUE)))
}

/// The values with which a Then might pass, going by how it failed with `tried`. The likeliest is first.
pub fn values_told(result: &StepResult, tried: &str, written: &str) -> Vec<String> {
    if result.status != Status::Failed {
        return Vec::new();
    }
    let assertion = result.assertion.as_deref();
    let actual = assertion.and_then(|sides| sides.actual.as_deref());
    let expected = assertion.and_then(|sides| sides.expected.as_deref());

    let mut values = Vec::new();
    if let (Some(actual), Some(expected)) = (actual, expected) {
        // Authors do not always put the two sides in the order that their library means.
        values.extend(counterparts(tried, expected, actual, written));
        values.extend(counterparts(tried, actual, expected, written));
    }
    if values.is_empty() {
        values = from_message(&result.message, tried, written);
    }
    if values.is_empty() && expected.is_none() {
        values.extend(actual.map(str::to_owned));
    }
    values.retain(|value| value != tried && value.len() <= LONGEST_VALUE && !value.contains('\n'));
    values.dedup();
    values
}

/// If `ours` is what the step made of `tried`, gives what it would make `theirs` of.
fn counterparts(tried: &str, ours: &str, theirs: &str, written: &str) -> Vec<String> {
    let as_number = tried
        .parse::<f64>()
        .ok()
        .filter(|_| only_number(tried).is_some());
    if let (Some(tried), Some(ours), Some(theirs)) =
        (as_number, only_number(ours), only_number(theirs))
    {
        let scales = SCALES
            .into_iter()
            .filter(|scale| is_close(ours, scale * tried));
        return scales
            .flat_map(|scale| spellings(theirs / scale, written))
            .collect();
    }

    if let Some((before, after)) = ours.split_once(tried) {
        let value = theirs
            .strip_prefix(before)
            .and_then(|rest| rest.strip_suffix(after));
        return Vec::from_iter(value.map(str::to_owned));
    }
    // A constant such as Status.ON_HOLD is written "on hold" in a step.
    let ours = as_words(ours);
    match ours.strip_suffix(&as_words(tried)) {
        Some(before) => Vec::from_iter(as_words(theirs).strip_prefix(before).map(str::to_owned)),
        None => Vec::new(),
    }
}

fn as_words(constant: &str) -> String {
    constant.to_lowercase().replace('_', " ")
}

/// The other numbers or quoted texts of a message that has the value which was tried.
fn from_message(message: &str, tried: &str, written: &str) -> Vec<String> {
    if let Ok(tried) = tried.parse::<f64>() {
        let mut numbers: Vec<f64> = numbers_in(message).iter().map(|it| it.value).collect();
        if !numbers.contains(&tried) {
            return Vec::new();
        }
        numbers.retain(|&number| number != tried);
        return numbers
            .into_iter()
            .rev()
            .flat_map(|it| spellings(it, written))
            .collect();
    }
    for quote in ['"', '\''] {
        let quoted: Vec<&str> = message.split(quote).skip(1).step_by(2).collect();
        if quoted.contains(&tried) {
            return quoted.into_iter().rev().map(str::to_owned).collect();
        }
    }
    Vec::new()
}

fn only_number(text: &str) -> Option<f64> {
    match &numbers_in(text)[..] {
        [number] => Some(number.value),
        _ => None,
    }
}

fn is_close(one: f64, other: f64) -> bool {
    (one - other).abs() <= 1e-9 * one.abs().max(1.0)
}

/// A number with as many decimals as the written value has, and exactly too if that is not exact.
fn spellings(number: f64, written: &str) -> Vec<String> {
    // Adding zero turns a negative zero into a plain one.
    let number = number + 0.0;
    let decimals = written
        .split_once('.')
        .map_or(0, |(_, fraction)| fraction.len());
    let rounded = format!("{number:.decimals$}");
    match rounded.parse::<f64>() {
        Ok(value) if value == number => vec![rounded],
        Ok(value) if is_close(value, number) => vec![rounded, number.to_string()],
        _ => vec![number.to_string(), rounded],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Assertion;

    fn first_value(tried: &str, actual: &str, expected: &str) -> Option<String> {
        let result = StepResult {
            assertion: Some(Box::new(Assertion {
                actual: Some(actual.into()),
                expected: Some(expected.into()),
            })),
            ..StepResult::ended(Status::Failed, "")
        };
        values_told(&result, tried, tried).into_iter().next()
    }

    #[test]
    fn the_value_is_spelt_as_the_step_would_have_it() {
        for (tried, actual, expected, value) in [
            ("5", "7", "5", "7"),
            ("5", "5", "7", "7"),
            ("5", "-7.0", "5", "-7"),
            ("12.50", "990", "1250", "9.90"),
            ("12.50", "Decimal('3')", "Decimal('12.5')", "3.00"),
            ("5", "Some(8)", "Some(5)", "8"),
            ("open", "", "open", ""),
            ("open", "Status.ON_HOLD", "Status.OPEN", "on hold"),
            ("2026-03-01", "2026-04-02", "2026-03-01", "2026-04-02"),
        ] {
            assert_eq!(first_value(tried, actual, expected).as_deref(), Some(value));
        }
    }

    #[test]
    fn sides_that_do_not_hold_the_tried_value_tell_none() {
        assert_eq!(first_value("3", "8", "6"), None);
        assert_eq!(first_value("Ann", "false", "true"), None);
    }

    #[test]
    fn a_message_of_the_suites_own_tells_a_value_too() {
        let result = StepResult::ended(Status::Failed, "Expected a balance of 70, but found -5.");
        assert_eq!(values_told(&result, "70", "70"), ["-5"]);
        assert!(values_told(&result, "71", "70").is_empty());
    }
}
