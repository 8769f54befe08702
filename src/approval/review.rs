//! The diff by meaning, as a reviewer gets it: changes by kind, and alike ones together.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Drafter, Finding, Images, PageChange, classify, explored, grouping};
use crate::{
    explore::Draft,
    model::Status,
    page::{Section, escape::unescaped},
    text::{counted, shortened},
};

const LONGEST_REPEATED_PLACE: usize = 20;

/// In the order in which a reviewer should see them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Behaviour,
    Unreadable,
    Reformatted,
    Edited,
    Added,
    Removed,
    Stories,
    Moved,
    Wording,
}

#[derive(Clone)]
pub struct Change<'a> {
    pub kind: Kind,
    pub page: &'a str,
    pub book: String,
    /// Empty for a change to a book's index.
    pub feature: String,
    /// Never empty. They are in the order in which they are told, a failure first.
    pub findings: Vec<Finding>,
    /// How many more pictures differ, only as a consequence of those.
    pub consequences: usize,
    /// Sentences about its extent, which go with it wherever it is told.
    pub remarks: Vec<String>,
    /// Whether it is known by its page's path, as there may be no title to read.
    pub names_its_page: bool,
    /// The scenario before and after. Both are `None` for a change to a page's own text.
    pub old: Option<Section<'a>>,
    pub new: Option<Section<'a>>,
    /// Whether an exploration found it, whose own pictures are tables and checksums.
    pub is_explored: bool,
    /// The shortest scenario that shows it.
    pub draft: Option<Arc<Draft>>,
}

/// Changes by kind, with those that changed in the same way together.
pub struct Review<'a> {
    pub groups: Vec<Vec<Change<'a>>>,
}

impl Kind {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Behaviour => "Behaviour changed",
            Self::Unreadable => "Unreadable pages",
            Self::Reformatted => "Rewritten by a formatter",
            Self::Edited => "Scenarios edited",
            Self::Added => "Scenarios added",
            Self::Removed => "Scenarios removed",
            Self::Stories => "Story catalogue changed",
            Self::Moved => "Renamed or moved",
            Self::Wording => "Wording only",
        }
    }
}

impl<'a> Change<'a> {
    /// Its weightiest finding gives its kind.
    pub(super) fn new(page: &'a str, feature: String, findings: Vec<Finding>) -> Self {
        Self {
            kind: findings
                .iter()
                .map(|finding| finding.kind)
                .min()
                .unwrap_or(Kind::Wording),
            page,
            book: String::new(),
            feature,
            findings,
            consequences: 0,
            remarks: Vec::new(),
            names_its_page: false,
            old: None,
            new: None,
            is_explored: false,
            draft: None,
        }
    }

    pub fn scenario(&self) -> Option<String> {
        self.new
            .or(self.old)
            .map(|section| unescaped(section.title))
    }

    /// Whether its kind says all that there is to say.
    pub fn needs_no_sentence(&self) -> bool {
        self.kind == Kind::Removed
            || (self.kind == Kind::Added
                && self
                    .new
                    .is_some_and(|new| new.status == Some(Status::Passed)))
    }

    /// Up to `most` findings, in their order, and a sentence that counts whatever else there is.
    pub fn told(&self, most: usize) -> (Vec<Finding>, Option<String>) {
        let mut chosen: Vec<usize> = (0..self.findings.len()).collect();
        chosen.sort_by_key(|&index| self.findings[index].rank);
        chosen.truncate(most);
        chosen.sort_unstable();
        let mut rest = Vec::new();
        let left_out = self.findings.len() - chosen.len();
        if left_out > 0 {
            rest.push(format!(
                "{} left out here.",
                counted(left_out, "more difference")
            ));
        }
        if self.consequences > 0 {
            rest.push(format!(
                "This carries on into {}.",
                counted(self.consequences, "more picture")
            ));
        }
        rest.extend_from_slice(&self.remarks);
        let mut told: Vec<Finding> = chosen
            .iter()
            .map(|&index| self.findings[index].clone())
            .collect();
        for (finding, &before) in told.iter_mut().skip(1).zip(&chosen) {
            if finding.place.len() > LONGEST_REPEATED_PLACE
                && finding.place == self.findings[before].place
            {
                finding.place = "Also there".into();
            }
        }
        (told, (!rest.is_empty()).then(|| rest.join(" ")))
    }

    /// Whether the sentences of `first` say all that there is to say of this change too.
    pub fn repeats(&self, first: &Self) -> bool {
        let parts = |change: &'_ Self| {
            change
                .findings
                .iter()
                .map(|it| (it.place.clone(), it.path.clone(), it.words.clone()))
                .collect::<Vec<_>>()
        };
        (self.consequences, &self.remarks) == (first.consequences, &first.remarks)
            && parts(self) == parts(first)
    }

    /// "Book › Feature › Scenario (story 20)".
    pub fn subject(&self) -> String {
        if self.names_its_page {
            return self.page.into();
        }
        let names = [self.book.clone(), self.feature.clone()]
            .into_iter()
            .chain(self.scenario())
            .filter(|name| !name.is_empty());
        let path = names
            .map(|name| shortened(&name, 200).into_owned())
            .collect::<Vec<_>>()
            .join(" › ");
        match &self
            .new
            .or(self.old)
            .map(|section| section.stories())
            .unwrap_or_default()[..]
        {
            [] => path,
            [story] => format!("{path} (story {})", shortened(story, 200)),
            stories => format!("{path} (stories {})", shortened(&stories.join(", "), 200)),
        }
    }
}

impl<'a> Review<'a> {
    /// `books` has the title of the book that holds each page.
    pub fn of(
        pages: &'a [PageChange],
        books: &HashMap<&str, String>,
        drafter: Option<&Drafter>,
        images: &Images,
    ) -> Self {
        let mut changes = classify::changes(pages, images);
        for change in &mut changes {
            change.book.clone_from(&books[change.page]);
        }
        let mut explored = explored::take(&mut changes, drafter);
        explored.append(&mut grouping::groups(changes));
        Self { groups: explored }
    }

    pub fn drafts(&self) -> Vec<&Draft> {
        self.groups
            .iter()
            .flatten()
            .filter_map(|change| change.draft.as_deref())
            .collect()
    }

    pub fn by_page(&self) -> HashMap<&'a str, Self> {
        let mut reviews = HashMap::default();
        for group in &self.groups {
            let mut shares = HashMap::<_, Vec<_>>::default();
            for change in group {
                shares.entry(change.page).or_default().push(change.clone());
            }
            for (page, share) in shares {
                reviews
                    .entry(page)
                    .or_insert(Self { groups: Vec::new() })
                    .groups
                    .push(share);
            }
        }
        reviews
    }

    /// Each kind that occurs, with its number of changes and its groups.
    pub fn kinds(&self) -> impl Iterator<Item = (Kind, usize, &[Vec<Change<'a>>])> {
        let kinds = self.groups.chunk_by(|a, b| a[0].kind == b[0].kind);
        kinds.map(|groups| (groups[0][0].kind, groups.iter().map(Vec::len).sum(), groups))
    }

    /// The whole review in one line.
    pub fn headline(&self) -> String {
        let parts = self.kinds().map(|(kind, count, _)| match kind {
            Kind::Behaviour => format!("Behaviour changed in {}", counted(count, "scenario")),
            Kind::Unreadable => counted(count, "unreadable page"),
            Kind::Reformatted => format!("{} rewritten by a formatter", counted(count, "page")),
            Kind::Edited => format!("{} edited", counted(count, "scenario")),
            Kind::Added => format!("{} added", counted(count, "scenario")),
            Kind::Removed => format!("{} removed", counted(count, "scenario")),
            Kind::Stories => counted(count, "catalogue change"),
            Kind::Moved => format!("{count} renamed or moved"),
            Kind::Wording => counted(count, "wording edit"),
        });
        if self.groups.is_empty() {
            "No changes to the rules".into()
        } else {
            parts.collect::<Vec<_>>().join(", ")
        }
    }
}
