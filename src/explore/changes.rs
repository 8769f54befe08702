//! Says in words how two tables of cases differ, one rule at a time.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::shape;
use crate::{
    model::{
        WalkChecksums,
        exploration::{
            Case, CaseTable, NO_FACT, NumberedCases,
            rows::{self, Conditions, Row},
        },
    },
    text::counted,
};

/// How many further places of one change are named.
const MOST_DETAILS: usize = 5;
/// How many differing facts of one case are named.
const MOST_FACTS: usize = 4;

/// Cases that changed in one way.
pub struct RuleChange {
    pub sentence: String,
    pub details: Vec<String>,
    pub cases: Vec<ChangedCase>,
    /// Two changes that share one of these are one change of rule, even in different tables.
    pub traits: BTreeSet<String>,
    /// The shapes of its moves.
    pub moves: BTreeSet<String>,
}

pub struct ChangedCase {
    pub cells: Vec<String>,
    /// The topics on which the case differs.
    pub topics: Vec<String>,
}

/// For each topic on which a case differs, the fact after the move now and before.
type Differences<'a> = BTreeMap<&'a str, [Option<&'a str>; 2]>;

/// The changes among the cases that both tables have.
pub fn in_outcomes(old: &CaseTable, new: &CaseTable) -> Vec<RuleChange> {
    let approved: HashMap<&[String], &Case> = old
        .cases
        .iter()
        .map(|case| (&case.cells[..], case))
        .collect();
    let (shared, differences): (Vec<&Case>, Vec<Differences>) = new
        .cases
        .iter()
        .filter_map(|now| {
            Some((
                now,
                differences(&new.columns, approved.get(&now.cells[..])?, now),
            ))
        })
        .unzip();
    let differing = (0..shared.len()).filter(|&index| !differences[index].is_empty());
    let groups = connected(
        differing
            .map(|index| (index, traits(shared[index], &differences[index])))
            .collect(),
    );
    let numbered = NumberedCases::of(&shared);
    let describe = |(members, traits): (Vec<usize>, BTreeSet<String>)| {
        let (sentence, details) = describe(&numbered, &members, &differences);
        let changed_case = |&index: &usize| ChangedCase {
            cells: shared[index].cells.clone(),
            topics: differences[index]
                .keys()
                .map(|topic| topic.to_string())
                .collect(),
        };
        RuleChange {
            sentence,
            details,
            cases: members.iter().map(changed_case).collect(),
            traits,
            moves: members
                .iter()
                .map(|&index| shape(action(shared[index])))
                .collect(),
        }
    };
    groups.into_iter().map(describe).collect()
}

fn action(case: &Case) -> &str {
    case.cells.last().map_or("", String::as_str)
}

fn differences<'a>(columns: &[String], was: &'a Case, now: &'a Case) -> Differences<'a> {
    let after = |case: &'a Case, topic: &String| {
        let before = || Some(&case.cells[columns.iter().position(|column| column == topic)?]);
        case.effects.get(topic).or_else(before).map(String::as_str)
    };
    let topics = was.effects.keys().chain(now.effects.keys());
    let both = topics.map(|topic| (topic.as_str(), [after(now, topic), after(was, topic)]));
    both.filter(|(_, [now, was])| now != was).collect()
}

/// The same kind of move differing on the same kind of fact is one change, and so is the very same difference.
fn traits(case: &Case, differences: &Differences) -> BTreeSet<String> {
    let by_topic = differences
        .keys()
        .map(|topic| format!("{}: {}", shape(action(case)), shape(topic)));
    by_topic.chain([format!("{differences:?}")]).collect()
}

/// Gathers items into groups, in which each shares a trait with some other.
pub fn connected<T>(items: Vec<(T, BTreeSet<String>)>) -> Vec<(Vec<T>, BTreeSet<String>)> {
    let mut groups: Vec<(Vec<T>, BTreeSet<String>)> = Vec::new();
    for (item, traits) in items {
        let mut related = (0..groups.len())
            .filter(|&index| traits.iter().any(|it| groups[index].1.contains(it)))
            .collect::<Vec<_>>()
            .into_iter();
        let Some(first) = related.next() else {
            groups.push((vec![item], traits));
            continue;
        };
        for other in related.rev() {
            let (members, traits) = groups.remove(other);
            groups[first].0.extend(members);
            groups[first].1.extend(traits);
        }
        groups[first].0.push(item);
        groups[first].1.extend(traits);
    }
    groups
}

fn describe(
    numbered: &NumberedCases,
    members: &[usize],
    differences: &[Differences],
) -> (String, Vec<String>) {
    let mut outcomes = vec![None; differences.len()];
    for &index in members {
        outcomes[index] = Some(outcome(&differences[index]));
    }
    let whether: Vec<Option<()>> = outcomes
        .iter()
        .map(|outcome| outcome.as_ref().map(drop))
        .collect();
    let (exact, broad) = (
        rows::summarise(&numbered.cases, &outcomes),
        rows::summarise(&numbered.cases, &whether),
    );
    let told =
        |Row {
             conditions,
             result: outcome,
         }: &Row<String>| { format!("{}: {outcome}.", situation(numbered, conditions)) };
    // The row with the fewest words is the easiest to take in.
    let mut rows: Vec<String> = exact.iter().map(told).collect();
    let sentence = rows.remove(
        (0..rows.len())
            .min_by_key(|&index| rows[index].len())
            .unwrap_or(0),
    );
    if rows.len() > MOST_DETAILS && broad.len() < rows.len() {
        rows = broad
            .iter()
            .map(|Row { conditions, .. }| {
                format!("{}, the outcome differs.", situation(numbered, conditions))
            })
            .collect();
    }
    if rows.len() > MOST_DETAILS {
        let more = rows.split_off(MOST_DETAILS).len();
        rows.push(format!("And in {}.", counted(more, "more situation")));
    }
    (sentence, rows)
}

/// "When Chet has 3 gold coins and Chet answers incorrectly".
fn situation(numbered: &NumberedCases, conditions: &Conditions) -> String {
    let spoken = |cell: &String| {
        let lines: Vec<&str> = cell.lines().collect();
        let more = if lines.len() > 3 {
            format!(" or {} like that", lines.len() - 3)
        } else {
            String::new()
        };
        lines[..lines.len().min(3)]
            .iter()
            .map(|line| with_spoken_list(line))
            .collect::<Vec<_>>()
            .join(" or ")
            + &more
    };
    let cells = numbered.cells(conditions);
    let mut parts: Vec<String> = cells
        .iter()
        .filter(|cell| !cell.is_empty() && *cell != NO_FACT)
        .map(spoken)
        .collect();
    let action = parts.pop().unwrap_or_default();
    if parts.is_empty() {
        format!("When {action}")
    } else {
        format!("When {}, and {action}", parts.join(", "))
    }
}

/// "rolls a [1–3, 5, 6]" becomes "rolls a 1 to 3, 5 or 6".
fn with_spoken_list(line: &str) -> String {
    let parts = line
        .split_once('[')
        .and_then(|(before, rest)| Some((before, rest.split_once(']')?)));
    let Some((before, (list, after))) = parts.filter(|(before, _)| !before.ends_with('\\')) else {
        return line.replace("\\[", "[");
    };
    let list = list
        .rsplit_once(", ")
        .map_or(list.into(), |(first, last)| format!("{first} or {last}"));
    format!("{before}{}{after}", list.replace('–', " to "))
}

/// "Chet has 2 gold coins; was 3".
fn outcome(differences: &Differences) -> String {
    let mut facts: Vec<_> = differences
        .iter()
        .map(|(topic, sides)| {
            (
                topic,
                sides.map(|side| side.filter(|fact| *fact != NO_FACT)),
            )
        })
        .collect();
    // A fact that is known on both sides tells most.
    facts.sort_by_key(|(_, sides)| sides.map(|side| side.is_none()));
    let mut told: Vec<String> = Vec::new();
    for (topic, sides) in facts.iter().take(MOST_FACTS) {
        told.push(match sides {
            [Some(now), Some(was)] => format!("{now}; was {}", differing_part(was, now)),
            [Some(now), None] => format!("{now}, which the move did not bring about before"),
            [None, Some(was)] => format!("the move no longer brings about “{was}”"),
            [None, None] => format!("{topic} is told differently"),
        });
    }
    if facts.len() > MOST_FACTS {
        told.push(format!(
            "{} changed",
            counted(facts.len() - MOST_FACTS, "more fact")
        ));
    }
    told.join(". And ")
}

/// Only the word that differs, if one does. "1 coin" and "2 coins" differ in one.
fn differing_part(was: &str, now: &str) -> String {
    let [old, new] = [was, now].map(|fact| fact.split(' ').collect::<Vec<_>>());
    let mut differing = old
        .iter()
        .zip(&new)
        .filter(|(was, now)| was.trim_end_matches('s') != now.trim_end_matches('s'));
    match (differing.next(), differing.next()) {
        (Some((word, _)), None)
            if old.len() == new.len() && word.starts_with(|c: char| c.is_ascii_digit()) =>
        {
            word.to_string()
        }
        _ => format!("“{was}”"),
    }
}

/// What to say of the cases that only one of the tables has, and the new ones among them.
pub fn in_reach(old: &CaseTable, new: &CaseTable) -> Option<RuleChange> {
    let only_in = |table: &'_ CaseTable, other: &CaseTable| -> Vec<Case> {
        let others: foldhash::HashSet<&[String]> =
            other.cases.iter().map(|case| &case.cells[..]).collect();
        table
            .cases
            .iter()
            .filter(|case| !others.contains(&case.cells[..]))
            .cloned()
            .collect()
    };
    let (gone, added) = (only_in(old, new), only_in(new, old));
    let told = |cases: &[Case], what: &str| {
        let cells: Vec<&str> = cases
            .first()?
            .cells
            .iter()
            .map(String::as_str)
            .filter(|cell| *cell != NO_FACT)
            .collect();
        Some(format!(
            "{} {what}, such as: {}.",
            counted(cases.len(), "case"),
            cells.join(", ")
        ))
    };
    let mut sentences = told(&added, "can now arise")
        .into_iter()
        .chain(told(&gone, "can no longer arise"));
    let topics = |case: &Case| {
        case.effects
            .keys()
            .chain(&new.columns)
            .cloned()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    };
    Some(RuleChange {
        sentence: sentences.next()?,
        details: sentences.collect(),
        cases: added
            .iter()
            .map(|case| ChangedCase {
                cells: case.cells.clone(),
                topics: topics(case),
            })
            .collect(),
        traits: BTreeSet::from(["reach".into()]),
        moves: BTreeSet::new(),
    })
}

/// Each walk that differs, with the signs of its moves up to the first that does.
pub fn in_walks<'a>(old: &[WalkChecksums], new: &'a [WalkChecksums]) -> Vec<(usize, &'a str)> {
    let differing = old
        .iter()
        .zip(new)
        .enumerate()
        .filter(|(_, (was, now))| was != now);
    let up_to_first = |was: &str, now: &'a str| {
        let same = was
            .bytes()
            .zip(now.bytes())
            .take_while(|(was, now)| was == now)
            .count();
        now.get(..same + 1).unwrap_or(now)
    };
    differing
        .map(|(number, (was, now))| (number, up_to_first(&was.signs, &now.signs)))
        .collect()
}
