//! A book's index: its opening, its legend, its stories and its features.

use std::fmt::Write;

use super::{
    Format, escape,
    figure::{FRAME, Writer, table},
    icon,
};
use crate::{
    Frame,
    model::{
        Book, Catalogue, Coverage, Feature, Results, ScenarioId, Status, Suite, Tally, naming,
    },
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
    let mut out = Format::CURRENT.marker("index");
    escape::heading(&mut out, 1, &book.title);
    prose(&mut out, &book.opening);
    prose(&mut out, &format!("*{}*", suite.assurance()));

    let index = Index {
        suite,
        book,
        results,
        not_run,
        page: book.index_page(),
    };
    index.write_legend(&mut out);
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
            index.write_scenarios(&mut out, claims);
        }
    }
    index.write_features(&mut out);
    out
}

struct Index<'a> {
    suite: &'a Suite,
    book: &'a Book,
    results: &'a Results,
    not_run: NotRun,
    /// Its own path, which links start from.
    page: String,
}

impl Index<'_> {
    fn link_to(&self, feature: &Feature) -> String {
        naming::url(&naming::relative(&self.page, &feature.markdown_page()))
    }

    fn lists(&self, status: Status) -> bool {
        status != Status::NotRun || self.not_run == NotRun::Listed
    }

    fn write_legend(&self, out: &mut String) {
        let verdicts = self.results.of_book(self.book);
        let legend: Vec<&Frame> = verdicts.flat_map(|verdict| &verdict.legend).collect();
        let mut writer = Writer::new(&self.page);
        for together in legend.chunk_by(|a, b| a.group == b.group) {
            writer.frames(out, 2, together);
        }
    }

    fn write_scenarios(&self, out: &mut String, scenarios: &[ScenarioId]) {
        let mut listed = scenarios.to_vec();
        listed.retain(|&id| self.lists(self.results.verdict(id).status));
        if !listed.is_empty() {
            out.push('\n');
        }
        for of_feature in listed.chunk_by(|a, b| a.feature == b.feature) {
            let link = self.link_to(&self.suite.features[of_feature[0].feature]);
            for &id in of_feature {
                let scenario = self.suite.scenario(id);
                let status = self.results.verdict(id).status;
                entry(out, Some(status), &scenario.title, &link, &scenario.anchor);
            }
        }
    }

    fn write_features(&self, out: &mut String) {
        let mut list = String::new();
        for &position in &self.book.features {
            let feature = &self.suite.features[position];
            let status = Tally::from_iter(&self.results.verdicts[position]).status();
            if status.is_none_or(|status| self.lists(status)) {
                entry(
                    &mut list,
                    status,
                    &feature.title,
                    &self.link_to(feature),
                    "",
                );
            }
        }
        if !list.is_empty() {
            out.push_str("\n## Features\n\n");
            out.push_str(&list);
        }
    }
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
    let mut is_in_legend = false;
    let mut is_in_list = false;
    let mut wording = Vec::new();
    for line in index.lines().skip(1).filter(|line| !line.is_empty()) {
        let opens_list = line.starts_with("### Story ") || line == "## Features";
        is_in_list = opens_list || (is_in_list && is_entry(line));
        is_in_legend = line.starts_with(FRAME) || (is_in_legend && !line.starts_with('#'));
        if !is_in_legend && !is_in_list {
            wording.push(without_result(line));
        }
    }
    wording
}

fn is_entry(line: &str) -> bool {
    let mut starts = Status::ALL.iter().map(|&it| format!("- {} [", icon(it)));
    line.starts_with("- [") || starts.any(|start| line.starts_with(&start))
}

/// A row of the story table without its last cell. Any other line stays whole.
fn without_result(line: &str) -> &str {
    match line.trim_end_matches('|').rsplit_once('|') {
        Some((other_cells, _)) if story_of(line).is_some() => other_cells,
        _ => line,
    }
}
