//! Turns the suite's Thens into probes, by finding out which argument of each is its value.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    corpus::Script,
    values::Values,
    wording::{Wording, stem},
};
use crate::{
    explore::{
        play::{Failure, PlayFromStart, Start},
        probing,
    },
    model::{Status, Step, exploration::Probe},
};

const MOST_PROBES_OF_A_PHRASE: usize = 8;
const MOST_PROBES_WITH_A_TABLE: usize = 3;
/// In how many scenarios a Then is looked for, until it passes in one.
const MOST_USES_TRIED: usize = 3;

/// What became of one phrase of Thens.
pub enum LearntThen {
    Probes(Vec<Probe>),
    /// It passes only once, so playing it after each move would change the play.
    Consumes,
}

/// One place where a Then is written.
#[derive(Clone, Copy)]
struct Use<'a> {
    script: &'a Script,
    position: usize,
}

impl<'a> Use<'a> {
    fn wording(&self) -> &'a Wording {
        &self.script.steps[self.position]
    }

    fn steps_before(&self) -> Vec<Step> {
        let earlier = &self.script.steps[..self.position];
        let wordings = self.script.background.iter().chain(earlier);
        wordings.map(|wording| wording.step.clone()).collect()
    }
}

/// What a Then does where it is written.
enum Behaviour {
    Fails,
    Consumes,
    /// With the slot of its value, if it gives one.
    Passes(Option<usize>),
}

/// Plays written scenarios only, from `blank`, which has no steps of its own.
pub async fn learn(
    blank: &Start<'_>,
    scripts: &[Script],
    values: &Values,
) -> BTreeMap<Arc<str>, LearntThen> {
    let mut uses = BTreeMap::<Arc<str>, Vec<Use>>::new();
    for script in scripts {
        for (position, wording) in script.steps.iter().enumerate() {
            if !wording.is_move() {
                let of_phrase = uses.entry(Arc::clone(&wording.phrase)).or_default();
                of_phrase.push(Use { script, position });
            }
        }
    }

    let mut thens = BTreeMap::new();
    for (phrase, uses) in uses {
        let then = match behaviour_of(blank, &uses, values).await {
            Behaviour::Consumes => LearntThen::Consumes,
            Behaviour::Passes(value_slot) => LearntThen::Probes(probes(&uses, value_slot, values)),
            Behaviour::Fails => LearntThen::Probes(probes(&uses, None, values)),
        };
        thens.insert(phrase, then);
    }
    thens
}

async fn behaviour_of(blank: &Start<'_>, uses: &[Use<'_>], values: &Values) -> Behaviour {
    for written in uses.iter().take(MOST_USES_TRIED) {
        let steps = written.steps_before();
        let tried = blank.play(&steps, async |play| {
            try_out(play, written.wording(), values).await
        });
        match tried.await {
            Ok(Behaviour::Fails) | Err(_) => {}
            Ok(behaviour) => return behaviour,
        }
    }
    Behaviour::Fails
}

async fn try_out(
    play: &mut PlayFromStart<'_>,
    then: &Wording,
    values: &Values,
) -> Result<Behaviour, Failure> {
    let results = play.try_each(&[&then.step, &then.step]).await?;
    match [results[0].status, results[1].status] {
        [Status::Passed, Status::Passed] => {}
        [Status::Passed, _] => return Ok(Behaviour::Consumes),
        _ => return Ok(Behaviour::Fails),
    }
    // The value usually comes last, after what it is the value of.
    for slot in (0..then.slots.len()).rev() {
        if then.range(slot).is_some() && is_value(play, then, slot, values).await? {
            return Ok(Behaviour::Passes(Some(slot)));
        }
    }
    Ok(Behaviour::Passes(None))
}

/// Whether each wrong value in this slot fails, in a way that leads to a right one.
async fn is_value(
    play: &mut PlayFromStart<'_>,
    then: &Wording,
    slot: usize,
    values: &Values,
) -> Result<bool, Failure> {
    let mut has_led_to_one = false;
    for wrong in wrong_values(then, slot, values) {
        let guess = then.with_value(slot, &wrong);
        if !play.start.may_play(&guess.step) {
            continue;
        }
        let result = play.try_each(&[&guess.step]).await?.remove(0);
        let right_values = probing::values_told(&result, &wrong, then.value(slot));
        let mut right_steps = Vec::new();
        for value in &right_values {
            right_steps.push(then.with_value(slot, value).step);
        }
        right_steps.retain(|step| play.start.may_play(step));
        let confirmations = play.try_each(&Vec::from_iter(&right_steps)).await?;

        if confirmations.iter().any(|it| it.status == Status::Passed) {
            has_led_to_one = true;
        } else if result.status == Status::Passed || result.assertion.is_some() {
            return Ok(false);
        }
    }
    // Where its only slot takes no value that is known to be wrong, the walks may still find one.
    let has_no_others = then.slots.len() == 1 && values.words_for(then, slot).len() == 1;
    Ok(has_led_to_one || has_no_others)
}

fn wrong_values(then: &Wording, slot: usize, values: &Values) -> Vec<String> {
    if let Some(right) = then.quantity(slot) {
        // These are far enough off for a Then that allows for rounding.
        let step = (right.count.abs() / 10).max(3);
        let mut counts = vec![right.count + step];
        counts.extend(Some(right.count - step).filter(|&count| count >= 0));
        let wrong = counts.into_iter().map(|count| right.with_count(count));
        return wrong.map(|quantity| quantity.to_string()).collect();
    }
    let right = then.value(slot);
    let mut others = values.words_for(then, slot).iter();
    match others.find(|word| !word.is_empty() && stem(word) != stem(right)) {
        Some(other) => vec![other.clone()],
        None => vec![format!("{right}x")],
    }
}

/// One probe for each subject that the Then is written with, and for each other that it could have.
fn probes(uses: &[Use], value_slot: Option<usize>, values: &Values) -> Vec<Probe> {
    let first = uses[0].wording();
    let mut wordings: Vec<Wording> = uses.iter().map(|it| it.wording().clone()).collect();
    wordings.retain(|wording| value_slot.is_none() || wording.slots.len() == first.slots.len());
    for slot in first.word_slots() {
        if Some(slot) != value_slot {
            let words = values.words_for(first, slot).iter();
            wordings.extend(words.map(|word| first.with_value(slot, word)));
        }
    }

    let mut subjects = Vec::new();
    let mut probes = Vec::new();
    for wording in wordings {
        let subject = subject_of(&wording, value_slot);
        if !subjects.contains(&subject) {
            subjects.push(subject);
            probes.push(Probe {
                value: value_slot.and_then(|slot| wording.range(slot)),
                step: wording.step,
            });
        }
    }
    let most = match first.step.argument {
        Some(_) => MOST_PROBES_WITH_A_TABLE,
        None => MOST_PROBES_OF_A_PHRASE,
    };
    probes.truncate(most);
    probes
}

fn subject_of(wording: &Wording, value_slot: Option<usize>) -> Vec<String> {
    let slots = (0..wording.slots.len()).filter(|&slot| Some(slot) != value_slot);
    let mut subject: Vec<String> = slots.map(|slot| stem(wording.value(slot)).into()).collect();
    subject.extend(wording.step.doc_string().map(|doc| doc.content.clone()));
    subject
}
