//! A book's index: its opening, its legend, its stories and its features.

use std::fmt::Write;

use super::{
    Format, escape,
    figure::{FRAME, Writer, table},
    icon,
};
use crate::{
    Frame,
    model::{Book, Catalogue, Coverage, Feature, Results, Status, Suite, Tally, naming},
};

/// How a row of the story table starts.
const STORY_LINE: &str = "| [";

/// Whether to list the scenarios that an imported run has no result for. No approved page holds them.
#[derive(Clone, Copy, PartialEq)]
pub enum NotRun {
    Listed,
    LeftOut,
}

pub fn write(
    suite: &Suite,
    book: &Book,
    results: &Results,
    coverage: &Coverage,
    not_run: NotRun,
) -> String {
    let page = book.index_page();
    let link = |feature: &Feature| naming::url(&naming::relative(&page, &feature.markdown_page()));
    let is_listed = |status: Status| status != Status::NotRun || not_run == NotRun::Listed;
    let mut out = Format::CURRENT.marker("index");
    escape::heading(&mut out, 1, &book.title);
    prose(&mut out, &book.opening);
    prose(&mut out, &format!("*{}*", suite.assurance()));

    let mut writer = Writer::new(&page);
    let legend: Vec<&Frame> = results
        .of_book(book)
        .flat_map(|verdict| &verdict.legend)
        .collect();
    for together in legend.chunk_by(|a, b| a.group == b.group) {
        writer.frames(&mut out, 2, together);
    }

    if let Some(catalogue) = &book.catalogue {
        story_table(
            &mut out,
            catalogue,
            results,
            coverage,
            suite.partial.is_some(),
        );
        prose(&mut out, &book.closing);
        for (story, claims) in catalogue.stories.iter().zip(&coverage.claims) {
            escape::heading(&mut out, 3, &format!("Story {}", story.id));
            let claims: Vec<_> = claims
                .iter()
                .copied()
                .filter(|id| is_listed(results.verdict(*id).status))
                .collect();
            if !claims.is_empty() {
                out.push('\n');
            }
            for claims in claims.chunk_by(|a, b| a.feature == b.feature) {
                let target = link(&suite.features[claims[0].feature]);
                for &id in claims {
                    let scenario = suite.scenario(id);
                    entry(
                        &mut out,
                        Some(results.verdict(id).status),
                        &scenario.title,
                        &target,
                        &scenario.anchor,
                    );
                }
            }
        }
    }
    let statuses = book.features.iter().map(|&position| {
        (
            position,
            results.verdicts[position]
                .iter()
                .collect::<Tally>()
                .status(),
        )
    });
    for (count, (position, status)) in statuses
        .filter(|(_, status)| status.is_none_or(is_listed))
        .enumerate()
    {
        if count == 0 {
            out += "\n## Features\n\n";
        }
        entry(
            &mut out,
            status,
            &suite.features[position].title,
            &link(&suite.features[position]),
            "",
        );
    }
    out
}

fn story_table(
    out: &mut String,
    catalogue: &Catalogue,
    results: &Results,
    coverage: &Coverage,
    is_partial: bool,
) {
    escape::heading(
        out,
        2,
        if catalogue.heading.is_empty() {
            "Stories"
        } else {
            &catalogue.heading
        },
    );
    let header = ["Story".into()]
        .into_iter()
        .chain(catalogue.columns.iter().cloned())
        .chain(["Result".into()]);
    table::write(out, "", &[header.collect()]);
    for (story, claims) in catalogue.stories.iter().zip(&coverage.claims) {
        _ = write!(
            out,
            "{STORY_LINE}{}](#{}) |",
            escape::link_text(&story.id),
            story.anchor
        );
        for cell in &story.cells {
            _ = write!(out, " {} |", cell.replace('|', "\\|"));
        }
        _ = match results.tally_of(claims).status() {
            Some(status) => writeln!(out, " {} {} |", icon(status), status.word()),
            None if is_partial => writeln!(out, " not run |"),
            None => writeln!(out, " {} no scenario |", icon(Status::Failed)),
        };
    }
}

fn entry(out: &mut String, status: Option<Status>, title: &str, page: &str, anchor: &str) {
    out.push_str("- ");
    if let Some(status) = status {
        out.extend([icon(status), " "]);
    }
    out.push('[');
    out.push_str(&escape::link_text(title));
    out.extend([
        "](",
        page,
        if anchor.is_empty() { "" } else { "#" },
        anchor,
        ")",
    ]);
    if let Some(status) = status.filter(|status| *status != Status::Passed) {
        out.extend([" — ", status.word()]);
    }
    out.push('\n');
}

fn prose(out: &mut String, markdown: &str) {
    if !markdown.is_empty() {
        out.extend(["\n", markdown, "\n"]);
    }
}

/// The story of a row of the story table.
pub fn story_of(line: &str) -> Option<&str> {
    Some(line.strip_prefix(STORY_LINE)?.split_once("](#story-")?.0)
}

/// An index without what follows from its scenarios: the legend, the results and the lists.
pub fn wording(index: &str) -> Vec<&str> {
    let (mut in_legend, mut in_lists) = (false, false);
    let is_entry = |line: &str| {
        Status::ALL
            .into_iter()
            .any(|status| line.starts_with(&format!("- {} [", icon(status))))
    };
    let lines = index.lines().skip(1).filter_map(|line| {
        in_legend = line.starts_with(FRAME) || (in_legend && !line.starts_with('#'));
        let opens_list = line.starts_with("### Story ") || line == "## Features";
        in_lists = opens_list
            || (in_lists && (line.is_empty() || is_entry(line) || line.starts_with("- [")));
        let without_result = story_of(line)
            .and(line.trim_end_matches('|').rsplit_once('|'))
            .map_or(line, |(rest, _)| rest);
        (!in_legend && !in_lists && !line.is_empty()).then_some(without_result)
    });
    lines.collect()
}
