//! Lists the failed scenarios on an overview, with those of one cause together.

use askama::Template;

use super::{
    Report,
    language::TitleLink,
    links::Links,
    text::{Plain, Text},
};
use crate::{
    model::{Failure, ScenarioId},
    report::causes::ByCause,
};

/// How many causes are listed, and how many failures that share none.
const MOST_CAUSES: usize = 20;
const MOST_OTHERS: usize = 200;
/// How many scenarios of one cause are listed, and how many of those are not folded away.
const MOST_CASES: usize = 50;
const CASES_IN_VIEW: usize = 3;

#[derive(Clone, Copy)]
struct FailedScenario<'a> {
    id: ScenarioId,
    failure: &'a Failure,
}

#[derive(Template)]
#[template(path = "failures.html", whitespace = "suppress")]
pub struct FailureList<'a> {
    links: &'a Links<'a>,
    report: &'a Report<'a>,
    failures: ByCause<FailedScenario<'a>>,
}

impl<'a> FailureList<'a> {
    /// The failures of the features at these positions.
    pub fn of(links: &'a Links<'a>, report: &'a Report<'a>, features: &[usize]) -> Self {
        let mut failed = Vec::new();
        for &feature in features {
            for (scenario, verdict) in report.results.verdicts[feature].iter().enumerate() {
                if let Some(failure) = &verdict.failure {
                    let id = ScenarioId { feature, scenario };
                    failed.push(FailedScenario { id, failure });
                }
            }
        }
        Self {
            links,
            report,
            failures: ByCause::of(&failed, |failed| &failed.failure.message),
        }
    }

    fn link(&self, failed: &FailedScenario) -> TitleLink {
        let status = self.report.results.verdict(failed.id).status;
        let href = self.links.to_result(failed.id, status);
        let title = self.links.site.suite.title_with_label(failed.id);
        self.links.titled(failed.id.feature, href, &title)
    }

    fn feature_title(&self, failed: &FailedScenario) -> &str {
        &self.links.site.suite.features[failed.id.feature].title
    }

    /// How many failures have no room, apart from those that a listed cause counts.
    fn unlisted_count(&self) -> usize {
        let unlisted_causes = self.failures.causes.iter().skip(MOST_CAUSES);
        let with_a_cause: usize = unlisted_causes.map(|cause| cause.cases.len()).sum();
        with_a_cause + self.failures.others.len().saturating_sub(MOST_OTHERS)
    }
}
