//! A scenario that an imported run has no result for keeps what was approved of it, and is given nothing new.

use foldhash::HashMap;

use super::{Comparator, baseline};
use crate::{
    model::{Book, Coverage, Results, Status},
    page::{self, Page, Section, escape::unescaped, index::NotRun},
    problem::Result,
};

fn by_title<'p, 'a>(page: &'p Page<'a>) -> HashMap<&'a str, &'p Section<'a>> {
    page.scenarios().map(|section| (section.title, section)).collect()
}

/// The page without the scenarios that neither ran nor were ever approved. `None` if it needs no page at all.
pub fn without_unrecorded(page: &str, approved: Option<&Page>) -> Option<String> {
    let (page, recorded) = (Page::parse(page).ok()?, approved.map(by_title).unwrap_or_default());
    let is_kept = |section: &Section| section.status != Some(Status::NotRun) || recorded.contains_key(section.title);
    let is_needed = approved.is_some() || page.scenarios().any(is_kept);
    is_needed.then(|| page.with_sections(|section| is_kept(section).then(|| section.text.into())))
}

/// The page with the approved text of each scenario that did not run.
pub fn with_approved(page: &Page, approved: &Page) -> String {
    let recorded = by_title(approved);
    page.with_sections(|section| match recorded.get(section.title) {
        Some(old) if section.status == Some(Status::NotRun) => {
            // Its heading's level follows its rule, which may have come or gone.
            let heading = section.text.lines().next().unwrap_or_default();
            Some(format!("{heading}{}", &old.text[old.text.find('\n').unwrap_or(0)..]).into())
        }
        _ => Some(section.text.into()),
    })
}

/// A book's index, with the approved result of each scenario that did not run. `None` if its legend did not.
pub fn index(run: &Comparator, book: &Book) -> Result<Option<String>> {
    let mut results = Results { verdicts: vec![Vec::new(); run.suite.features.len()], run_hooks: Vec::new() };
    for &position in &book.features {
        let (feature, verdicts) = (&run.suite.features[position], &mut results.verdicts[position]);
        verdicts.clone_from(&run.results.verdicts[position]);
        if verdicts.iter().all(|verdict| verdict.status != Status::NotRun) {
            continue;
        }
        let text = baseline::read(&run.approved.join(feature.markdown_page()))?.unwrap_or_default();
        let sections = Page::parse(&text).map(|page| page.sections).unwrap_or_default();
        let recorded: HashMap<String, Status> =
            sections.iter().filter_map(|section| Some((unescaped(section.title), section.status?))).collect();
        for (scenario, verdict) in
            feature.scenarios.iter().zip(verdicts).filter(|(_, verdict)| verdict.status == Status::NotRun)
        {
            if scenario.has_tag("@legend") || feature.is_left_alone {
                return Ok(None);
            }
            verdict.status = recorded.get(&scenario.title).copied().unwrap_or(Status::NotRun);
        }
    }
    Ok(Some(page::index::write(run.suite, book, &results, &Coverage::of(run.suite, book), NotRun::LeftOut)))
}
