//! One entry of a review: a scenario or a page, with all that was found to differ in it.

use std::{collections::BTreeSet, sync::Arc};

use super::{Example, Finding, Kind, changed_scenario::ChangedScenario};
use crate::{
    explore::Draft,
    model::Status,
    text::{counted, shortened},
};

/// A longer place is not spelt out again for the next finding.
const LONGEST_REPEATED_PLACE: usize = 20;
const LONGEST_NAME: usize = 200;

#[derive(Clone)]
pub struct Change {
    pub kind: Kind,
    pub page: String,
    pub book: Arc<str>,
    /// The feature's title, which is empty for a change to a book's index.
    pub feature: Arc<str>,
    /// The rule's title, for a change to a rule's own text. Otherwise it is empty.
    pub rule: String,
    /// For a change to the text of a feature or a rule, the stories of the scenarios under it.
    pub stories_below: BTreeSet<String>,
    /// The findings in the order in which they are told, a failure first. There is at least one.
    pub findings: Vec<Finding>,
    /// How many more pictures differ, only as a consequence of the findings.
    pub consequences: usize,
    /// Sentences about its extent, which go with it wherever it is told.
    pub remarks: Vec<String>,
    /// Whether it is known by its page's path, as there may be no title to read.
    pub names_its_page: bool,
    /// The scenario before and after. Both are `None` for a change to a page's own text.
    pub old: Option<Box<ChangedScenario>>,
    pub new: Option<Box<ChangedScenario>>,
    /// Whether an exploration found it. The pictures of an exploration are not drawn.
    pub is_explored: bool,
    /// Both sides of a move that an exploration found to differ, for each of its causes.
    pub examples: Vec<Example>,
    /// The shortest scenario that shows it.
    pub draft: Option<Arc<Draft>>,
}

/// As much of a change as there is room to tell.
pub struct Excerpt {
    pub findings: Vec<Finding>,
    /// A line that counts whatever else there is, and gives the change's remarks.
    pub footnote: Option<String>,
}

impl Excerpt {
    /// Each finding, and then the footnote, as plain text.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for finding in &self.findings {
            let indent = if finding.is_explanation { "  " } else { "" };
            lines.push(format!("{indent}{finding}"));
        }
        lines.extend(self.footnote.clone());
        lines
    }
}

impl Change {
    /// The weightiest of the findings gives the change its kind.
    pub(super) fn new(page: &str, feature: Arc<str>, findings: Vec<Finding>) -> Self {
        let weightiest = findings.iter().map(|finding| finding.kind).min();
        Self {
            kind: weightiest.unwrap_or(Kind::Wording),
            page: page.into(),
            book: Arc::default(),
            feature,
            rule: String::new(),
            stories_below: BTreeSet::new(),
            findings,
            consequences: 0,
            remarks: Vec::new(),
            names_its_page: false,
            old: None,
            new: None,
            is_explored: false,
            examples: Vec::new(),
            draft: None,
        }
    }

    /// A change to a whole file, which is known by its path.
    pub(super) fn of_file(path: &str, finding: Finding) -> Self {
        Self {
            names_its_page: true,
            ..Self::new(path, Arc::default(), vec![finding])
        }
    }

    /// The scenario as it is now, or as it was if it is gone.
    fn latest(&self) -> Option<&ChangedScenario> {
        self.new.as_deref().or(self.old.as_deref())
    }

    /// The scenario's title.
    pub fn scenario(&self) -> Option<&str> {
        Some(&self.latest()?.title)
    }

    /// The ids of the stories that it concerns, on either side.
    pub fn stories(&self) -> BTreeSet<String> {
        let mut stories = self.stories_below.clone();
        for side in self.old.iter().chain(&self.new) {
            stories.extend(side.stories.iter().cloned());
        }
        stories
    }

    pub fn now_fails(&self) -> bool {
        self.new_status().is_some_and(Status::fails)
    }

    fn new_status(&self) -> Option<Status> {
        self.new.as_ref()?.status
    }

    /// Whether its kind says all that there is to say.
    pub fn needs_no_sentence(&self) -> bool {
        match self.kind {
            Kind::Removed => true,
            Kind::Added => self.findings.len() == 1 && self.new_status() == Some(Status::Passed),
            _ => false,
        }
    }

    /// Chooses the `most` findings of the best rank, and keeps them in their order.
    pub fn excerpt(&self, most: usize) -> Excerpt {
        let mut chosen: Vec<usize> = (0..self.findings.len()).collect();
        chosen.sort_by_key(|&index| self.findings[index].rank);
        chosen.truncate(most);
        chosen.sort_unstable();

        let mut findings = Vec::new();
        let mut previous_place = "";
        for index in chosen {
            let mut finding = self.findings[index].clone();
            if finding.place == previous_place && finding.place.len() > LONGEST_REPEATED_PLACE {
                finding.place = "Also there".into();
            }
            previous_place = &self.findings[index].place;
            findings.push(finding);
        }

        let footnote = self.footnote(self.findings.len() - findings.len());
        Excerpt { findings, footnote }
    }

    fn footnote(&self, left_out: usize) -> Option<String> {
        let mut sentences = Vec::new();
        if left_out > 0 {
            let differences = counted(left_out, "more difference");
            sentences.push(format!("{differences} left out here."));
        }
        if self.consequences > 0 {
            let pictures = counted(self.consequences, "more picture");
            sentences.push(format!("This carries on into {pictures}."));
        }
        sentences.extend_from_slice(&self.remarks);

        if sentences.is_empty() {
            return None;
        }
        Some(sentences.join(" "))
    }

    /// Whether the sentences of `other` say all that there is to say of this change too.
    pub fn repeats(&self, other: &Self) -> bool {
        let mut pairs = self.findings.iter().zip(&other.findings);
        self.consequences == other.consequences
            && self.remarks == other.remarks
            && self.findings.len() == other.findings.len()
            && pairs.all(|(own, theirs)| own.reads_like(theirs))
    }

    /// What changed, as in "Book › Feature › Scenario (story 20)".
    pub fn subject(&self) -> String {
        if self.names_its_page {
            return self.page.clone();
        }

        let scenario = self.scenario().unwrap_or_default();
        let mut names = Vec::new();
        for name in [&*self.book, &self.feature, &self.rule, scenario] {
            if !name.is_empty() {
                names.push(shortened(name, LONGEST_NAME));
            }
        }
        let path = names.join(" › ");

        let Some(ChangedScenario { stories, .. }) = self.latest() else {
            return path;
        };
        let noun = match stories.len() {
            0 => return path,
            1 => "story",
            _ => "stories",
        };
        let ids = stories.join(", ");
        format!("{path} ({noun} {})", shortened(&ids, LONGEST_NAME))
    }
}
