//! The diff by meaning, as a reviewer gets it: changes by kind, and alike ones together.

use std::sync::Arc;

use foldhash::HashMap;

use super::{
    Change, Downgrade, Drafter, Finding, Images, PageChange, classify, explored, grouping,
    standouts,
};
use crate::{explore::Draft, text::counted};

/// The kinds of change, in the order in which a reviewer should see them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// A setting that decides what is gated has changed.
    Settings,
    OlderFormat,
    Behaviour,
    Unreadable,
    Reformatted,
    Edited,
    Added,
    NewText,
    Removed,
    /// Other moves or facts are explored, and none that both sides have differs.
    Explored,
    Stories,
    Moved,
    Wording,
}

impl Kind {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Settings => "The gate's settings changed",
            Self::OlderFormat => "Pages put back in an older format",
            Self::Behaviour => "Behaviour changed",
            Self::Unreadable => "Unreadable pages",
            Self::Reformatted => "Rewritten by a formatter",
            Self::Edited => "Scenarios edited",
            Self::Added => "Scenarios added",
            Self::NewText => "Rules and descriptions added",
            Self::Removed => "Scenarios removed",
            Self::Explored => "Explored differently, with the same outcomes",
            Self::Stories => "Story catalogue changed",
            Self::Moved => "Renamed or moved",
            Self::Wording => "Wording only",
        }
    }

    /// This kind's part of a review's headline.
    fn counted(self, count: usize) -> String {
        match self {
            Self::Settings => format!("{} of the gate changed", counted(count, "setting")),
            Self::OlderFormat => format!("{} put back in an older format", counted(count, "page")),
            Self::Behaviour => format!("Behaviour changed in {}", counted(count, "scenario")),
            Self::Unreadable => counted(count, "unreadable page"),
            Self::Reformatted => format!("{} rewritten by a formatter", counted(count, "page")),
            Self::Edited => format!("{} edited", counted(count, "scenario")),
            Self::Added => format!("{} added", counted(count, "scenario")),
            Self::NewText if count == 1 => "1 rule or description added".into(),
            Self::NewText => format!("{count} rules or descriptions added"),
            Self::Removed => format!("{} removed", counted(count, "scenario")),
            Self::Explored => format!("{} changed in scope", counted(count, "exploration")),
            Self::Stories => counted(count, "catalogue change"),
            Self::Moved => format!("{count} renamed or moved"),
            Self::Wording => counted(count, "wording edit"),
        }
    }
}

/// Changes of one kind, in which the same things changed.
pub struct Group {
    /// There is at least one.
    pub changes: Vec<Change>,
}

impl Group {
    /// The change whose sentences stand for the group.
    pub fn first(&self) -> &Change {
        &self.changes[0]
    }

    pub fn others(&self) -> &[Change] {
        &self.changes[1..]
    }

    pub fn kind(&self) -> Kind {
        self.first().kind
    }

    /// Sentences that give the range of the numbers that changed in it, where there are many.
    pub fn ranges(&self) -> Vec<String> {
        standouts::ranges(self.changes.iter().flat_map(|change| &change.findings))
    }
}

/// The groups of one kind, which stand under one heading.
#[derive(Clone, Copy)]
pub struct Chapter<'a> {
    pub kind: Kind,
    pub groups: &'a [Group],
}

impl Chapter<'_> {
    pub fn change_count(&self) -> usize {
        self.groups.iter().map(|group| group.changes.len()).sum()
    }

    /// A heading such as "Scenarios added (3)".
    pub fn heading(&self) -> String {
        format!("{} ({})", self.kind.heading(), self.change_count())
    }
}

#[derive(Default)]
pub struct Review {
    /// The groups of each kind are together, and the kinds are in their order.
    pub groups: Vec<Group>,
}

impl Review {
    /// `books` has the title of the book that holds each page.
    pub fn of(
        pages: &[PageChange],
        books: &HashMap<&str, Arc<str>>,
        drafter: Option<&Drafter>,
        images: &Images,
    ) -> Self {
        let mut changes = classify::changes(pages, images);
        for change in &mut changes {
            change.book.clone_from(&books[&*change.page]);
        }

        let mut groups = Vec::new();
        for changes in explored::take(&mut changes, drafter, images) {
            groups.push(Group { changes });
        }
        groups.extend(grouping::groups(changes));
        Self { groups }
    }

    /// The changes to the gate itself, which go before those of any page.
    pub fn of_gate(settings_file: &str, settings: &[Finding], downgrades: &[Downgrade]) -> Self {
        let mut groups = Vec::new();
        for finding in settings {
            let changes = vec![Change::of_file(settings_file, finding.clone())];
            groups.push(Group { changes });
        }
        for alike in downgrades.chunk_by(|one, next| one.formats == next.formats) {
            let changes = alike
                .iter()
                .map(|it| Change::of_file(&it.page, it.finding()));
            groups.push(Group {
                changes: changes.collect(),
            });
        }
        Self { groups }
    }

    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.groups.iter().flat_map(|group| &group.changes)
    }

    pub fn drafts(&self) -> Vec<&Draft> {
        self.changes()
            .filter_map(|change| change.draft.as_deref())
            .collect()
    }

    pub fn changes_behaviour(&self) -> bool {
        let mut groups = self.groups.iter();
        groups.any(|group| group.kind() == Kind::Behaviour)
    }

    /// A review of each page by itself.
    pub fn by_page(&self) -> HashMap<String, Self> {
        self.split_by(|change| vec![change.page.clone()])
    }

    /// A review for each key that `keys_of` gives, of the changes that have that key.
    pub fn split_by<K: Eq + std::hash::Hash>(
        &self,
        keys_of: impl Fn(&Change) -> Vec<K>,
    ) -> HashMap<K, Self> {
        let mut reviews = HashMap::<K, Self>::default();
        for group in &self.groups {
            let mut shares = HashMap::<K, Vec<Change>>::default();
            for change in &group.changes {
                for key in keys_of(change) {
                    shares.entry(key).or_default().push(change.clone());
                }
            }
            for (key, changes) in shares {
                let review = reviews.entry(key).or_default();
                review.groups.push(Group { changes });
            }
        }
        reviews
    }

    /// A chapter for each kind that occurs.
    pub fn chapters(&self) -> Vec<Chapter<'_>> {
        let mut chapters = Vec::new();
        for groups in self.groups.chunk_by(|one, next| one.kind() == next.kind()) {
            let kind = groups[0].kind();
            chapters.push(Chapter { kind, groups });
        }
        chapters
    }

    /// The whole review in one line.
    pub fn headline(&self) -> String {
        if self.groups.is_empty() {
            return "No changes to the rules".into();
        }
        let mut parts = Vec::new();
        for chapter in self.chapters() {
            parts.push(chapter.kind.counted(chapter.change_count()));
        }
        parts.join(", ")
    }
}
