//! Keeps what was approved of each scenario that an imported run has no result for.

use std::{collections::HashMap, path::Path};

use super::{Comparator, baseline};
use crate::{
    model::{Absence, Book, Coverage, Feature, Results, Status, Verdict},
    page::{self, Page, Section, escape::unescaped, index::NotRun, unnumbered},
    problem::Result,
};

/// The page with the approved text of each scenario that did not run, and without those that have
/// none. `None` if it needs no page at all.
pub fn with_approved(page: &str, approved: Option<&Page>) -> Option<String> {
    let page = Page::parse(page).ok()?;
    let approved_scenarios = approved.map(ApprovedScenarios::of).unwrap_or_default();
    let fitted = page.with_sections(|section| {
        if section.status != Some(Status::NotRun) {
            return Some(section.text.into());
        }
        let old = approved_scenarios.find(section)?;
        Some(stand_in(section, old).into())
    });

    let any_ran = page
        .scenarios()
        .any(|section| section.status != Some(Status::NotRun));
    (approved.is_some() || any_ran).then_some(fitted)
}

/// The text of a scenario that did not run, and was approved as `old`.
fn stand_in(section: &Section, old: &Section) -> String {
    if section.tag_names().any(|tag| tag == "@pending") {
        return section.with_status(Status::Pending);
    }
    // Its heading follows the specs, since its number or its rule may have changed.
    let heading = section.text.lines().next().unwrap_or_default();
    let old_heading_length = old.text.find('\n').unwrap_or(0);
    format!("{heading}{}", &old.text[old_heading_length..])
}

/// The scenarios of an approved page, ready to be looked up.
#[derive(Default)]
struct ApprovedScenarios<'a> {
    by_title: HashMap<String, &'a Section<'a>>,
    by_identity: HashMap<Vec<String>, &'a Section<'a>>,
}

impl<'a> ApprovedScenarios<'a> {
    fn of(page: &'a Page<'a>) -> Self {
        let mut scenarios = Self::default();
        for section in page.scenarios() {
            scenarios.by_title.insert(unescaped(section.title), section);
            scenarios.by_identity.insert(identity(section), section);
        }
        scenarios
    }

    /// Namesakes are numbered, and deleting one gives its title to the next. So a scenario with
    /// the same steps is a better match than one with only the same title.
    fn find(&self, section: &Section) -> Option<&'a Section<'a>> {
        let wanted = identity(section);
        let same_title = self.by_title.get(&unescaped(section.title)).copied();
        if same_title.is_some_and(|old| identity(old) == wanted) {
            return same_title;
        }
        self.by_identity.get(&wanted).copied().or(same_title)
    }
}

/// A scenario's title and steps. They are unescaped, because formats escape them differently.
fn identity(section: &Section) -> Vec<String> {
    let mut identity = vec![unescaped(unnumbered(section.title))];
    identity.extend(section.steps_key().into_iter().map(unescaped));
    identity
}

/// A book's index, with the approved result of each scenario that did not run.
///
/// `None` if the run does not say enough to write it.
pub fn index(run: &Comparator, book: &Book) -> Result<Option<String>> {
    let mut results = Results {
        verdicts: vec![Vec::new(); run.suite.features.len()],
        run_hooks: Vec::new(),
    };
    for &position in &book.features {
        let feature = &run.suite.features[position];
        let verdicts = &run.results.verdicts[position];
        let Some(filled) = with_approved_statuses(run.approved, feature, verdicts)? else {
            return Ok(None);
        };
        results.verdicts[position] = filled;
    }

    let coverage = Coverage::of(run.suite, book);
    let text = page::index::write(run.suite, book, &results, &coverage, NotRun::LeftOut);
    Ok(Some(text))
}

/// `None` if a legend did not run, or if the file neither ran nor can be read.
fn with_approved_statuses(
    approved: &Path,
    feature: &Feature,
    verdicts: &[Verdict],
) -> Result<Option<Vec<Verdict>>> {
    let mut verdicts = verdicts.to_vec();
    if verdicts.iter().all(|it| it.status != Status::NotRun) {
        return Ok(Some(verdicts));
    }

    let statuses = statuses_by_title(&approved.join(feature.markdown_page()))?;
    for (scenario, verdict) in feature.scenarios.iter().zip(&mut verdicts) {
        if verdict.status != Status::NotRun {
            continue;
        }
        if scenario.has_tag("@legend") || feature.absence == Some(Absence::Unreadable) {
            return Ok(None);
        }
        verdict.status = match statuses.get(&scenario.title) {
            Some(_) if scenario.is_pending() => Status::Pending,
            Some(status) => *status,
            None => Status::NotRun,
        };
    }
    Ok(Some(verdicts))
}

/// A page that is missing or damaged has none.
fn statuses_by_title(path: &Path) -> Result<HashMap<String, Status>> {
    let text = baseline::read(path)?.unwrap_or_default();
    let mut statuses = HashMap::new();
    if let Ok(page) = Page::parse(&text) {
        for section in page.sections {
            if let Some(status) = section.status {
                statuses.insert(unescaped(section.title), status);
            }
        }
    }
    Ok(statuses)
}
