//! `rulebook approve`

use std::path::Path;

use super::{
    Answer, Program,
    args::RunArgs,
    report,
    session::{self, Purpose, Run},
    terminal,
};
use crate::{
    approval::{self, PageChange, baseline, is_index},
    problem::{Problem, Result},
    text::counted,
};

pub fn run(program: &Program, args: &RunArgs, pages: &[String], force: bool) -> Result<Answer> {
    session::perform(program, args, Purpose::Compare, |run| {
        let approved = args.places.approved(program);
        let Some(changes) = approvable(&run, approved, force)? else { return Ok(Answer::No) };
        let named = pages.iter().map(|name| page_named(&run, &changes, approved, name)).collect::<Result<Vec<_>>>()?;
        let chosen: Vec<&PageChange> =
            changes.iter().filter(|change| named.is_empty() || named.contains(&change.page)).collect();
        accept(&run, &chosen, approved)?;
        terminal::say(&match chosen.len() {
            0 => format!(
                "Nothing to approve: {} is up to date{}.",
                approved.display(),
                if chosen.len() < changes.len() { " for those pages" } else { "" }
            ),
            count => format!("Approved {}. Commit {} with the change.", counted(count, "page"), approved.display()),
        });
        Ok(Answer::Yes)
    })
}

/// Reports the run. Returns its changes, or `None` if it failed and so may not be approved.
pub fn approvable(run: &Run, approved: &Path, force: bool) -> Result<Option<Vec<PageChange>>> {
    run.write_junit(&[])?;
    report::print_run(run, &report::failures(run));
    if !run.passed() {
        terminal::verdict(false, "Nothing was approved: only a run that passes can be.");
        return Ok(None);
    }
    let changes = run.changes(approved)?;
    let orphans: Vec<_> = changes.iter().filter(|change| change.new.is_none() && !is_index(&change.page)).collect();
    let is_approved = |page: String| baseline::carries_marker(&approved.join(page)).unwrap_or(false);
    if !force && !orphans.is_empty() && !run.suite.features.iter().any(|feature| is_approved(feature.markdown_page())) {
        let pages: Vec<_> = orphans.iter().take(50).map(|change| format!("\n  {}", change.page)).collect();
        let cause = format!("this would delete every approved page ({}):{}", orphans.len(), pages.concat());
        return Err(Problem::new(cause, "That usually means a wrong --features. If it is intended, add --force.")
            .at(approved.display(), 0)
            .into());
    }
    Ok(Some(changes))
}

pub fn accept(run: &Run, changes: &[&PageChange], approved: &Path) -> Result {
    let deleted_images = approval::accept(changes, approved, &run.out.path("markdown"))?;
    for change in changes {
        let verb = if change.new.is_none() {
            "deleted"
        } else if change.old.is_none() {
            "added"
        } else {
            "updated"
        };
        terminal::say(&format!("{verb:>8}  {}", approved.join(&change.page).display()));
    }
    deleted_images.iter().for_each(|image| terminal::say(&format!(" deleted  {}", image.display())));
    Ok(())
}

/// A page can be named by its path under or with the approved folder, or by its feature file.
fn page_named(run: &Run, changes: &[PageChange], approved: &Path, name: &str) -> Result<String> {
    let wanted = session::resolved(Path::new(name));
    let under = [approved.to_owned(), run.out.path("markdown")]
        .into_iter()
        .find_map(|root| Some(wanted.strip_prefix(session::resolved(&root)).ok()?.to_owned()));
    let plain = under.as_deref().unwrap_or(Path::new(name)).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let plain = plain.trim_start_matches("./");
    let features = run.suite.features.iter();
    let by_source = features
        .clone()
        .find(|feature| [&feature.path, &feature.file].iter().any(|source| *source == plain))
        .map(|feature| feature.markdown_page());
    let mut pages = features
        .map(|feature| feature.markdown_page())
        .chain(run.suite.books.iter().map(|book| book.index_page()))
        .chain(changes.iter().map(|change| change.page.clone()));
    by_source.or_else(|| pages.find(|page| page == plain || page.strip_suffix(".md") == Some(plain))).ok_or_else(|| {
        let changed: Vec<_> = changes.iter().take(20).map(|change| format!("\n  {}", change.page)).collect();
        let help = if changed.is_empty() {
            "No page has changed.".into()
        } else {
            format!("The pages that changed are:{}", changed.concat())
        };
        Problem::new(format!("this run has no page {name}"), help).into()
    })
}
