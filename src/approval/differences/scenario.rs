//! All that differs between a scenario and the one that it continues.

use foldhash::HashSet;

use super::{
    Differences,
    image::Images,
    outcome::{self, Pictures},
    steps,
};
use crate::{
    approval::{
        Finding, Kind,
        pairing::Entry,
        quote::{contrasted, quoted},
        wording::reworded,
    },
    model::Status,
    page::{Reader, Recorded, Section, escape::unescaped, unnumbered},
    text::{one_line, shortened},
};

pub fn added(reader: &mut Reader, section: &Section) -> Vec<Finding> {
    let words = match section.status {
        Some(Status::Passed) | None => "Added.".into(),
        Some(status) => format!("Added, with the result {}.", status.word()),
    };
    let mut findings = Vec::new();
    if section.status.is_some_and(Status::fails) {
        let failures = outcome::failures(&section.read(reader));
        findings.extend(
            failures
                .into_iter()
                .map(|failure| failure.of_kind(Kind::Added)),
        );
    }
    findings.push(Finding::new(Kind::Added, words));
    findings
}

/// `carried` is prose that moved between rows.
pub fn compare(
    reader: &mut Reader,
    was: &Entry,
    now: &Entry,
    is_displaced: bool,
    carried: &HashSet<&str>,
    images: &Images,
) -> Differences {
    let (mut findings, mut consequences) = (Vec::new(), 0);
    if (was.section.body, was.section.status) != (now.section.body, now.section.status) {
        let [old, new] = [was, now].map(|entry| entry.section.read(reader));
        let [old_status, new_status] =
            [was, now].map(|entry| entry.section.status.unwrap_or(Status::Passed));
        let edits = steps::edits(&old, &new);
        let is_edited = edits
            .findings
            .iter()
            .any(|finding| finding.kind != Kind::Wording);
        let kind = if is_edited {
            Kind::Edited
        } else {
            Kind::Behaviour
        };
        findings.extend(
            outcome::failures(&new)
                .into_iter()
                .map(|failure| failure.of_kind(kind)),
        );
        let fails = !findings.is_empty();
        findings.extend(edits.findings);
        match (old_status, new_status) {
            (Status::Pending, Status::Pending) => {}
            (Status::Pending, _) => findings.push(Finding::new(
                Kind::Edited,
                format!("No longer pending: the result is {}.", new_status.word()),
            )),
            (_, Status::Pending) => findings.push(Finding::new(
                Kind::Edited,
                "Now pending, so it no longer runs.",
            )),
            _ => {
                if !fails {
                    if old_status == new_status {
                        findings.extend(in_results(&old, &new, is_edited));
                    } else {
                        let words = format!(
                            "The result is now {}; was {}.",
                            new_status.word(),
                            old_status.word()
                        );
                        findings.push(Finding::behaviour(words));
                    }
                }
                let mut same_play = edits.is_same_play;
                // A step that is gone from the end leaves no mark on the new ones.
                same_play.push(!is_edited);
                let was_cut_short =
                    fails || (new_status != Status::Passed && new_status != old_status);
                let found = outcome::in_pictures(
                    &Pictures::of(&old, &new),
                    &same_play,
                    was_cut_short,
                    images,
                );
                findings.extend(found.findings);
                consequences = found.consequences;
            }
        }
        let [old_prose, new_prose] = [was, now].map(|entry| {
            entry
                .section
                .prose()
                .filter(|line| !carried.contains(line))
                .collect::<Vec<_>>()
        });
        findings.extend(reworded(&old_prose, &new_prose));
    }
    findings.extend(retagged(&was.section, &now.section));
    findings.extend(
        movement(was, now, is_displaced)
            .into_iter()
            .map(|finding| finding.of_kind(Kind::Moved)),
    );
    Differences {
        findings,
        consequences,
    }
}

fn in_results(old: &Recorded, new: &Recorded, is_edited: bool) -> Vec<Finding> {
    let results = old
        .outcome
        .steps
        .iter()
        .zip(&new.outcome.steps)
        .zip(&new.scenario.steps);
    let differing = results.filter(|((was, now), _)| !is_edited && was.status != now.status);
    let mut findings: Vec<Finding> = differing
        .map(|((was, now), step)| {
            Finding::behaviour(format!(
                "{} is now {}; was {}.",
                quoted(&step.sentence()),
                now.status.word(),
                was.status.word()
            ))
        })
        .collect();
    if old.outcome.hooks.len() == new.outcome.hooks.len() {
        for (was, now) in old.outcome.hooks.iter().zip(&new.outcome.hooks) {
            let renamed = contrasted(&was.title(), &now.title(), |now, was| {
                format!("Now {now}; was {was}.")
            });
            findings.extend(
                renamed
                    .into_iter()
                    .map(|finding| finding.of_kind(Kind::Wording)),
            );
        }
    }
    findings
}

fn movement(was: &Entry, now: &Entry, is_displaced: bool) -> Vec<Finding> {
    let mut findings = Vec::new();
    let [old_title, new_title] = [was, now].map(|entry| unescaped(entry.section.title));
    // A row of an Outline is titled by its values, whose edit has been told.
    let outline = |title: &str| {
        title
            .strip_suffix(')')
            .and_then(|title| Some(title.split_once(" (")?.0.to_owned()))
    };
    let is_edited_row = was.steps != now.steps
        && outline(&old_title).is_some_and(|name| Some(name) == outline(&new_title));
    if unnumbered(&old_title) != unnumbered(&new_title) && !is_edited_row {
        let mut old = quoted(&old_title);
        if one_line(&old) == one_line(&quoted(&new_title)) {
            old = contrasted(&old_title, &new_title, |_, was| was.into())
                .first()
                .map_or(old, Finding::to_string);
        }
        findings
            .push(Finding::behaviour(format!("Renamed from {old}.")).about("renamed", &old_title));
    }
    if was.page != now.page {
        findings.push(Finding::behaviour(format!(
            "Moved from {} to {}.",
            was.page, now.page
        )));
    } else if was.section.rule != now.section.rule {
        let under = |rule: &str| {
            if rule.is_empty() {
                "no rule".into()
            } else {
                quoted(&unescaped(rule))
            }
        };
        findings.push(Finding::behaviour(format!(
            "Now under {}; was under {}.",
            under(now.section.rule),
            under(was.section.rule)
        )));
    } else if is_displaced {
        findings.push(Finding::behaviour("Moved within its page."));
    }
    findings
}

fn retagged(was: &Section, now: &Section) -> Vec<Finding> {
    let only_on = |section: &Section, other: &Section, label: &str| {
        let tags: Vec<&str> = section
            .tag_names()
            .filter(|tag| *tag != "@pending" && other.tag_names().all(|other| other != *tag))
            .collect();
        (!tags.is_empty()).then(|| {
            Finding::new(
                Kind::Edited,
                format!("{label} {}.", shortened(&tags.join(" "), 200)),
            )
        })
    };
    only_on(now, was, "Now tagged")
        .into_iter()
        .chain(only_on(was, now, "No longer tagged"))
        .collect()
}
