//! One side of a scenario that has changed.

use super::pairing::PageScenario;
use crate::{
    model::Status,
    page::{Reader, Recorded, Section, escape::unescaped},
    store::SpooledText,
};

/// What a review says of every such scenario. The rest is read only for the few that are drawn.
#[derive(Clone)]
pub struct ChangedScenario {
    pub title: String,
    pub stories: Vec<String>,
    pub status: Option<Status>,
    /// A hash of its steps, if it has any.
    pub steps: Option<u64>,
    pub may_hold_exploration: bool,
    text: SpooledText,
}

impl ChangedScenario {
    /// It is boxed because a review moves its changes from list to list.
    pub(super) fn of(scenario: &PageScenario) -> Box<Self> {
        let section = &scenario.section;
        Box::new(Self {
            title: unescaped(section.title),
            stories: section.stories(),
            status: section.status,
            steps: scenario.steps,
            may_hold_exploration: section.may_hold_exploration(),
            text: scenario.page_text.part(section.start, section.text.len()),
        })
    }

    pub fn read(&self, reader: &mut Reader) -> Recorded {
        let text = self.text.read();
        let section = Section::all_in(&text).pop();
        section.map(|it| it.read(reader)).unwrap_or_default()
    }
}
