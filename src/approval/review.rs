//! The diff by meaning, as a reviewer gets it: changes by kind, and alike ones together.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Drafter, PageChange, classify, difference::Difference, explored};
use crate::{
    explore::Draft,
    model::Status,
    page::{Section, escape::unescaped},
    text::{counted, shortened},
};

/// In the order in which a reviewer should see them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Behaviour,
    Unreadable,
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
    pub difference: Difference,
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
            Self::Edited => "Scenarios edited",
            Self::Added => "Scenarios added",
            Self::Removed => "Scenarios removed",
            Self::Stories => "Story catalogue changed",
            Self::Moved => "Renamed or moved",
            Self::Wording => "Wording only",
        }
    }
}

impl Change<'_> {
    pub fn scenario(&self) -> Option<String> {
        self.new.or(self.old).map(|section| unescaped(section.title))
    }

    /// Whether its kind says all that there is to say.
    pub fn needs_no_sentence(&self) -> bool {
        self.kind == Kind::Removed
            || (self.kind == Kind::Added && self.new.is_some_and(|new| new.status == Some(Status::Passed)))
    }

    /// What there is to say of this change, beyond the sentence of the first in its group.
    pub fn remarks(&self, first: &Self) -> impl Iterator<Item = &String> + use<'_> {
        Some(&self.difference.sentence)
            .filter(|own| **own != first.difference.sentence)
            .into_iter()
            .chain(&self.difference.others)
    }

    /// "Book › Feature › Scenario (story 20)".
    pub fn subject(&self) -> String {
        let names = [self.book.clone(), self.feature.clone()]
            .into_iter()
            .chain(self.scenario())
            .filter(|name| !name.is_empty());
        let path = names.map(|name| shortened(&name, 200).into_owned()).collect::<Vec<_>>().join(" › ");
        match &self.new.or(self.old).map(|section| section.stories()).unwrap_or_default()[..] {
            [] => path,
            [story] => format!("{path} (story {})", shortened(story, 200)),
            stories => format!("{path} (stories {})", shortened(&stories.join(", "), 200)),
        }
    }
}

impl<'a> Review<'a> {
    /// `books` has the title of the book that holds each page.
    pub fn of(pages: &'a [PageChange], books: &HashMap<&str, String>, drafter: Option<&Drafter>) -> Self {
        let mut changes = classify::changes(pages);
        for change in &mut changes {
            change.book.clone_from(&books[change.page]);
        }
        let mut explored = explored::take(&mut changes, drafter);
        let (mut groups, mut positions) = (Vec::<Vec<Change>>::new(), HashMap::default());
        for change in changes {
            let position = *positions.entry((change.kind, change.difference.pattern.clone())).or_insert(groups.len());
            groups.resize_with(groups.len().max(position + 1), Vec::new);
            groups[position].push(change);
        }
        groups.sort_by_key(|group| (group[0].kind, std::cmp::Reverse(group.len())));
        explored.append(&mut groups);
        Self { groups: explored }
    }

    pub fn drafts(&self) -> Vec<&Draft> {
        self.groups.iter().flatten().filter_map(|change| change.draft.as_deref()).collect()
    }

    pub fn of_page(&self, page: &str) -> Self {
        let on_page =
            |group: &Vec<Change<'a>>| group.iter().filter(|change| change.page == page).cloned().collect::<Vec<_>>();
        Self { groups: self.groups.iter().map(on_page).filter(|group| !group.is_empty()).collect() }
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
            Kind::Edited => format!("{} edited", counted(count, "scenario")),
            Kind::Added => format!("{} added", counted(count, "scenario")),
            Kind::Removed => format!("{} removed", counted(count, "scenario")),
            Kind::Stories => counted(count, "catalogue change"),
            Kind::Moved => format!("{count} renamed or moved"),
            Kind::Wording => counted(count, "wording edit"),
        });
        if self.groups.is_empty() { "No changes to the rules".into() } else { parts.collect::<Vec<_>>().join(", ") }
    }
}
