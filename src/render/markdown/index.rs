//! A book's index: its opening, its legend, its stories and its features.

use std::fmt::Write;

use super::{escape, figure::Frames, icon, marker};
use crate::{
    Frame,
    book::{Book, Catalogue, Coverage, Feature, Results, Status, Suite, Tally, naming},
    text,
};

const ASSURANCE: &str = "*The examples in this book come from running the code, and are checked for non-regression.*";
/// How a row of the story table starts.
pub const STORY_LINE: &str = "| [";

pub fn index(suite: &Suite, book: &Book, results: &Results, coverage: &Coverage) -> String {
    let page = book.index_page();
    let link = |feature: &Feature| naming::url(&naming::relative(&page, &feature.markdown_page()));
    let mut out = marker("index");
    escape::heading(&mut out, 1, &book.title);
    prose(&mut out, &book.opening);
    prose(&mut out, ASSURANCE);

    let mut frames = Frames::new(&page);
    let legend: Vec<&Frame> = results.of_book(book).flat_map(|verdict| &verdict.legend).collect();
    legend.chunk_by(|a, b| a.group == b.group).for_each(|strip| frames.strip(&mut out, 2, strip));

    if let Some(catalogue) = &book.catalogue {
        story_table(&mut out, catalogue, results, coverage, suite.partial.is_some());
        prose(&mut out, &book.closing);
        for (story, claims) in catalogue.stories.iter().zip(&coverage.claims) {
            escape::heading(&mut out, 3, &format!("Story {}", story.id));
            out.extend((!claims.is_empty()).then_some('\n'));
            for claims in claims.chunk_by(|a, b| a.0 == b.0) {
                let (feature, target) = (&suite.features[claims[0].0], link(&suite.features[claims[0].0]));
                for &(position, index) in claims {
                    let scenario = &feature.scenarios[index];
                    entry(
                        &mut out,
                        Some(results.verdicts[position][index].status),
                        &scenario.title,
                        &target,
                        &scenario.anchor,
                    );
                }
            }
        }
    }
    if !book.features.is_empty() {
        out += "\n## Features\n\n";
    }
    for &position in &book.features {
        let feature = &suite.features[position];
        entry(
            &mut out,
            results.verdicts[position].iter().collect::<Tally>().status(),
            &feature.title,
            &link(feature),
            "",
        );
    }
    out
}

fn story_table(out: &mut String, catalogue: &Catalogue, results: &Results, coverage: &Coverage, is_partial: bool) {
    escape::heading(out, 2, if catalogue.heading.is_empty() { "Stories" } else { &catalogue.heading });
    let header = ["Story".into()].into_iter().chain(catalogue.columns.iter().cloned()).chain(["Result".into()]);
    escape::table(out, "", &[header.collect()]);
    for (story, claims) in catalogue.stories.iter().zip(&coverage.claims) {
        _ = write!(out, "{STORY_LINE}{}](#story-{}) |", escape::escaped(&story.id), text::slug(&story.id));
        story.cells.iter().for_each(|cell| _ = write!(out, " {} |", cell.replace('|', "\\|")));
        _ = match results.tally_of(claims).status() {
            Some(status) => writeln!(out, " {} {} |", icon(status), status.word()),
            None if is_partial => writeln!(out, " not run |"),
            None => writeln!(out, " {} no scenario |", icon(Status::Failed)),
        };
    }
}

fn entry(out: &mut String, status: Option<Status>, title: &str, page: &str, anchor: &str) {
    out.push_str("- ");
    status.into_iter().for_each(|status| out.extend([icon(status), " "]));
    out.push('[');
    escape::inline(out, title);
    out.extend(["](", page, if anchor.is_empty() { "" } else { "#" }, anchor, ")"]);
    status.into_iter().filter(|status| *status != Status::Passed).for_each(|status| out.extend([" — ", status.word()]));
    out.push('\n');
}

fn prose(out: &mut String, markdown: &str) {
    if !markdown.is_empty() {
        out.extend(["\n", markdown, "\n"]);
    }
}
