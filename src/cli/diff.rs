//! `rulebook diff --base REV`

use std::{collections::BTreeMap, path::Path};

use super::{Answer, Program, args::Places, github, report, session, terminal};
use crate::{
    approval::{PageChange, Review, baseline, git::Revision},
    book::naming::IMAGES,
    problem::{Findings, Result},
    render::{markdown, summary::Summary},
    spec::{self, tree::Tree},
    text::counted,
};

pub fn run(program: &Program, places: &Places, base: &str) -> Result<Answer> {
    let approved = places.approved(program);
    let out = session::open_out(program, places)?;
    out.withdraw_reports(&["summary.md", "review.html"])?;
    let revision = Revision::open(approved, base)?;
    let mut pages = pages(&revision, approved)?;
    let mut notes = vec![format!("The approved pages in {}, compared with {base}.", approved.display())];
    let has_pages = !pages.is_empty();
    if pages.iter().all(|page| page.old.is_none()) {
        let outcome =
            if has_pages { "so every page is new" } else { "and nor does this checkout. Is --approved right?" };
        notes.push(format!("The base has no approved pages there, {outcome}{}", if has_pages { "." } else { "" }));
    }
    pages.retain(|page| page.old != page.new);
    let review = Review::of(&pages, &report::book_finder(&pages, &[approved]));
    let headline = if has_pages { review.headline() } else { "Nothing to compare".into() };
    let summary = Summary { headline: &headline, notes: &notes, failures: &[], review: Some(&review) };
    let old_image = |name: &str| revision.read(&[&format!("{IMAGES}/{name}")]).ok()?.pop();
    report::write_review(&out, &summary, &|name| report::stored_image(&[approved], name).or_else(|| old_image(name)))?;

    notes.iter().for_each(|note| terminal::say(note));
    report::print_review(&review);
    terminal::bold(&format!("\n{} ({} changed).", summary.headline, counted(pages.len(), "page")));
    terminal::say(&format!("See {} and {}", out.path("review.html").display(), out.path("summary.md").display()));
    if github::is_active() {
        // The specs only lend their line numbers, so a diff does not fail on them.
        let tree = Tree::on_disk(places.features(program), &[], &mut Findings::default());
        let suite = tree
            .and_then(|tree| spec::read(&tree, &|_| false, Findings::default()))
            .map(|(suite, _)| suite)
            .unwrap_or_default();
        github::annotate("notice", &report::annotations(&review, &suite, approved));
    }
    Ok(Answer::Yes)
}

/// Every file that carries our marker, then or now.
fn pages(revision: &Revision, approved: &Path) -> Result<Vec<PageChange>> {
    let mut sides = BTreeMap::<String, [Option<String>; 2]>::new();
    let old_pages: Vec<&str> = revision.files.keys().map(String::as_str).filter(|path| path.ends_with(".md")).collect();
    for (page, bytes) in old_pages.iter().zip(revision.read(&old_pages)?) {
        sides.entry((*page).into()).or_default()[0] = Some(baseline::decoded(&approved.join(page), bytes)?);
    }
    for page in baseline::markdown_files(approved)? {
        let text = baseline::read(&approved.join(&page))?;
        sides.entry(page).or_default()[1] = text;
    }
    let ours =
        sides.into_iter().filter(|(_, texts)| texts.iter().flatten().any(|text| markdown::version_of(text).is_some()));
    Ok(ours.map(|(page, [old, new])| PageChange { page, old, new }).collect())
}
