//! A scenario that an imported run has no result for keeps what was approved of it, and is given nothing new.

use foldhash::HashMap;

use super::{Comparator, baseline};
use crate::{
    model::{Absence, Book, Coverage, Results, Status},
    page::{self, Page, Section, escape::unescaped, index::NotRun, unnumbered},
    problem::Result,
};

/// The page with the approved text of each scenario that did not run, and without those that have none.
/// `None` if it needs no page at all.
pub fn with_approved(page: &str, approved: Option<&Page>) -> Option<String> {
    let (page, old) = (
        Page::parse(page).ok()?,
        approved.iter().flat_map(|page| page.scenarios()),
    );
    let by_title: HashMap<String, &Section> = old
        .clone()
        .map(|section| (unescaped(section.title), section))
        .collect();
    // Namesakes are numbered, so deleting one gives its title to the next.
    let by_steps: HashMap<_, &Section> = old.map(|section| (identity(section), section)).collect();
    let mut has_scenario = false;
    let fitted = page.with_sections(|section| {
        if section.status != Some(Status::NotRun) {
            has_scenario |= section.status.is_some();
            return Some(section.text.into());
        }
        let (own, same_title) = (identity(section), by_title.get(&unescaped(section.title)));
        let old = same_title
            .filter(|old| identity(old) == own)
            .or(by_steps.get(&own))
            .or(same_title)?;
        if section.tag_names().any(|tag| tag == "@pending") {
            return Some(section.with_status(Status::Pending).into());
        }
        // Its heading follows the specs: its number or its rule may have changed.
        let heading = section.text.lines().next().unwrap_or_default();
        Some(format!("{heading}{}", &old.text[old.text.find('\n').unwrap_or(0)..]).into())
    });
    (approved.is_some() || has_scenario).then_some(fitted)
}

/// Its title and steps, which formats escape differently.
fn identity(section: &Section) -> Vec<String> {
    [unnumbered(section.title)]
        .into_iter()
        .chain(section.steps_key())
        .map(unescaped)
        .collect()
}

/// A book's index, with the approved result of each scenario that did not run. `None` if its legend did not.
pub fn index(run: &Comparator, book: &Book) -> Result<Option<String>> {
    let mut results = Results {
        verdicts: vec![Vec::new(); run.suite.features.len()],
        run_hooks: Vec::new(),
    };
    for &position in &book.features {
        let (feature, verdicts) = (
            &run.suite.features[position],
            &mut results.verdicts[position],
        );
        verdicts.clone_from(&run.results.verdicts[position]);
        if verdicts
            .iter()
            .all(|verdict| verdict.status != Status::NotRun)
        {
            continue;
        }
        let text = baseline::read(&run.approved.join(feature.markdown_page()))?.unwrap_or_default();
        let sections = Page::parse(&text)
            .map(|page| page.sections)
            .unwrap_or_default();
        let recorded: HashMap<String, Status> = sections
            .iter()
            .filter_map(|section| Some((unescaped(section.title), section.status?)))
            .collect();
        for (scenario, verdict) in feature
            .scenarios
            .iter()
            .zip(verdicts)
            .filter(|(_, verdict)| verdict.status == Status::NotRun)
        {
            if scenario.has_tag("@legend") || feature.absence == Some(Absence::Unreadable) {
                return Ok(None);
            }
            verdict.status = match recorded.get(&scenario.title) {
                Some(_) if scenario.is_pending() => Status::Pending,
                status => status.copied().unwrap_or(Status::NotRun),
            };
        }
    }
    Ok(Some(page::index::write(
        run.suite,
        book,
        &results,
        &Coverage::of(run.suite, book),
        NotRun::LeftOut,
    )))
}
