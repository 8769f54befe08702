//! A learnt exploration in words: what was played, what each Then gave, and what could not be used.

use std::collections::BTreeMap;

use crate::{
    model::{
        Frame,
        exploration::{
            Plays, Position, Probe, Unused, WhyUnused, is_then,
            sentences::{shape, sorting_key},
        },
    },
    text::{counted, shortened},
};

const MOST_VALUES_LISTED: usize = 8;
const MOST_REASONS_LISTED: usize = 4;
const LONGEST_CELL: usize = 160;

pub fn frames(
    plays: &Plays,
    ends: &[Position],
    variation_count: usize,
    probes: &[Probe],
) -> Vec<Frame> {
    let extent = format!(
        "Explored: {}, in {} and {} of the scenarios. Each move is a Given or When of this suite, \
         and after each its Thens were read.",
        counted(plays.move_count(), "move"),
        counted(ends.len(), "random walk"),
        counted(variation_count, "variation")
    );
    let mut frames = vec![Frame::new(extent)];
    if plays.move_count() > 0 {
        frames.push(moves(plays));
    }
    frames.push(thens(plays, probes));
    frames
}

/// The moves of one phrase.
#[derive(Default)]
struct KindOfMove<'a> {
    passes: usize,
    /// By the shape of their message, each with its first message.
    failures: BTreeMap<String, &'a str>,
    failure_count: usize,
}

fn moves(plays: &Plays) -> Frame {
    let mut kinds = BTreeMap::<String, KindOfMove>::new();
    for position in plays.positions() {
        let played = plays.played(position);
        let phrase = played.step.kind.keyword().to_owned() + &plays.kind_of(&played.step.text);
        let kind = kinds.entry(phrase).or_default();
        match &played.failure {
            Some(message) => {
                kind.failure_count += 1;
                kind.failures.entry(shape(message)).or_insert(message);
            }
            None => kind.passes += 1,
        }
    }

    let mut rows = vec![["move", "passed", "failed", "failing with"].map(String::from)];
    for (phrase, kind) in kinds {
        let reasons: Vec<&str> = kind.failures.into_values().collect();
        rows.push([
            phrase,
            kind.passes.to_string(),
            kind.failure_count.to_string(),
            listed(&reasons, MOST_REASONS_LISTED),
        ]);
    }
    Frame::new("What was played. A move that fails is an outcome like any other.").table(rows)
}

fn listed(items: &[&str], most: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items.iter().take(most) {
        lines.push(shortened(item, LONGEST_CELL).into_owned());
    }
    if items.len() > most {
        lines.push(format!("and {} more", items.len() - most));
    }
    lines.join("\n")
}

fn thens(plays: &Plays, probes: &[Probe]) -> Frame {
    if probes.is_empty() {
        return Frame::new("No Then could be used, so only whether each move passes is compared.");
    }
    let mut sentences = BTreeMap::<&str, Vec<&str>>::new();
    for position in plays.positions().chain([Position::START]) {
        for change in &plays.played(position).changes {
            let of_topic = sentences.entry(&change.topic).or_default();
            of_topic.extend(change.sentence.as_deref());
        }
    }

    let mut rows = vec![["Then", "what it gave"].map(String::from)];
    for probe in probes {
        let topic = probe.topic();
        let mut of_probe = sentences.remove(topic.as_str()).unwrap_or_default();
        of_probe.sort_unstable();
        of_probe.dedup();
        let title = shortened(&topic, LONGEST_CELL).into_owned();
        rows.push([title, what_it_gave(probe, &of_probe)]);
    }
    Frame::new("What was compared after each move.").table(rows)
}

fn what_it_gave(probe: &Probe, sentences: &[&str]) -> String {
    if sentences.is_empty() {
        return "nothing: it never passed here".into();
    }
    if probe.value.is_none() {
        return if sentences.iter().all(|sentence| is_then(sentence)) {
            "no value: only whether it passes".into()
        } else {
            "whether it passes, and what it finds when it does not".into()
        };
    }

    let mut values: Vec<&str> = sentences
        .iter()
        .filter_map(|it| probe.value_in(it))
        .collect();
    values.sort_by_cached_key(|value| sorting_key(value));
    let count = counted(values.len(), "value");
    match values[..] {
        [least, .., most] if values.iter().all(|value| value.parse::<f64>().is_ok()) => {
            format!("{count}, from {least} to {most}")
        }
        _ => {
            let quoted: Vec<String> = values.iter().map(|value| format!("“{value}”")).collect();
            let quoted: Vec<&str> = quoted.iter().map(String::as_str).collect();
            format!("{count}:\n{}", listed(&quoted, MOST_VALUES_LISTED))
        }
    }
}

/// `None` if every sentence was used.
pub fn unused(unused: &[Unused]) -> Option<Frame> {
    let mut rows = vec![["sentence", "why"].map(String::from)];
    for Unused { phrase, why } in unused {
        let reason = match why {
            WhyUnused::Barred => "`never` in the settings bars it",
            WhyUnused::FailsHere => "it is from another feature, and fails after this Background",
            WhyUnused::DoesNotRepeat => "it does not repeat: the same play gave different outcomes",
            WhyUnused::Hangs => "it ran out of time, or ended its process",
            WhyUnused::Consumes => "it passes only once, so it changes what it checks",
        };
        rows.push([phrase.clone(), reason.into()]);
    }
    let caption = "What was left out. A change that only these would show is not seen.";
    (!unused.is_empty()).then(|| Frame::new(caption).table(rows))
}
