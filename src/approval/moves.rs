//! Works out which page a renamed file had, so that its text is not taken for new.

use foldhash::{HashMap, HashSet};

use super::{classify::SoundPage, pairing::Pairing};
use crate::{
    model::OldAndNew,
    page::{self, Page, Section, is_index},
};

#[derive(Default)]
pub struct Moves<'p, 'a> {
    /// For each page, the one that its last continued scenario stood on.
    origins: HashMap<&'a str, &'a str>,
    /// The deleted page that each new page continues, by the new path.
    former_pages: HashMap<&'a str, &'p Page<'a>>,
    former_paths: HashSet<&'a str>,
    /// The text of each deleted index, by its book's title.
    deleted_indexes: HashMap<&'a str, &'a str>,
    /// For each page, the scenarios that stayed on it, or came along from its former page.
    kept_scenarios: HashMap<&'a str, Vec<OldAndNew<Section<'a>>>>,
}

impl<'p, 'a> Moves<'p, 'a> {
    pub fn of(pairing: &Pairing<'_, 'a>, pages: &'p [SoundPage<'a>]) -> Self {
        let mut moves = Self::default();
        for scenario in pairing.continued() {
            moves.origins.insert(scenario.new.page, scenario.old.page);
        }
        moves.find_former_pages(pages);

        // A list that grew as it went would end with room to spare, for each of a large suite's pages.
        for page in pages {
            if let Some(parsed) = &page.parsed.new {
                let room = Vec::with_capacity(parsed.sections.len());
                moves.kept_scenarios.insert(page.path(), room);
            }
        }
        for scenario in pairing.continued() {
            let paths = scenario.map(|scenario| scenario.page);
            let came_along =
                moves.former_pages.contains_key(paths.new) && moves.origins[paths.new] == paths.old;
            if paths.old == paths.new || came_along {
                let kept = moves.kept_scenarios.entry(paths.new).or_default();
                kept.push(scenario.map(|scenario| scenario.section));
            }
        }
        moves
    }

    fn find_former_pages(&mut self, pages: &'p [SoundPage<'a>]) {
        let mut deleted_pages = HashMap::default();
        for page in pages.iter().filter(|page| page.change.new.is_none()) {
            let text = page.texts.in_one_format().old.unwrap_or_default();
            if let Some(parsed) = &page.parsed.old {
                deleted_pages.insert(page.path(), parsed);
            } else if is_index(page.path())
                && let Some(title) = page::title(text)
            {
                self.deleted_indexes.insert(title, text);
            }
        }
        for page in pages.iter().filter(|page| page.change.old.is_none()) {
            if let Some(&origin) = self.origins.get(page.path())
                && let Some(&former) = deleted_pages.get(origin)
            {
                self.former_pages.insert(page.path(), former);
                self.former_paths.insert(origin);
            }
        }
    }

    pub fn former_page(&self, path: &str) -> Option<&'p Page<'a>> {
        self.former_pages.get(path).copied()
    }

    /// Whether this page is deleted, and lives on under another path.
    pub fn is_former_page(&self, path: &str) -> bool {
        self.former_paths.contains(path)
    }

    /// The text that a new index had in another folder, which has the same title.
    pub fn former_index(&self, text: &str) -> Option<&'a str> {
        self.deleted_indexes.get(page::title(text)?).copied()
    }

    pub fn scenarios_kept_on(&self, path: &str) -> &[OldAndNew<Section<'a>>] {
        self.kept_scenarios.get(path).map_or(&[], Vec::as_slice)
    }

    pub fn pages_moved_from(&self) -> impl Iterator<Item = &'a str> {
        let moves = self.origins.iter().filter(|(page, origin)| page != origin);
        moves.map(|(_, origin)| *origin)
    }
}
