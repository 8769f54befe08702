//! Turns outcomes into pages as they arrive, and lets each part go once it is written.

use std::{
    collections::{BTreeMap, HashSet},
    path::PathBuf,
    sync::{Arc, Mutex},
};

use super::{OutFolder, Store, page_stream::PageStream};
use crate::{
    book::{Feature, Outcome, Results, Suite, Verdict, naming::SITE},
    locked,
    messages::Emitter,
    problem::{AtPath, Error, Problem, Result},
    render::{
        html::{self, Report, Sheet, Site},
        markdown,
    },
    run::Job,
};

pub struct PressOptions {
    pub single_file: bool,
    pub repository: Option<String>,
    /// The folder to compare pages with as they are written.
    pub approved: Option<PathBuf>,
    pub emitter: Option<Emitter>,
}

pub struct Press {
    suite: Arc<Suite>,
    out: Arc<OutFolder>,
    pub store: Arc<Store>,
    pub emitter: Option<Emitter>,
    site: Site,
    features: Vec<Galley>,
    /// The HTML pages, when they are to become one file.
    sheets: Mutex<BTreeMap<(usize, usize), Sheet>>,
    first_error: Mutex<Option<Error>>,
}

/// One feature on its way to its pages.
struct Galley {
    parts: Vec<Mutex<Part>>,
    page: Mutex<PageStream>,
}

#[derive(Default)]
struct Part {
    arrived: Vec<(usize, Outcome)>,
    /// Set once the part is written.
    verdicts: Option<Vec<Verdict>>,
}

impl Press {
    pub fn new(suite: Arc<Suite>, out: Arc<OutFolder>, options: PressOptions) -> Result<Self> {
        let store = Arc::new(Store::new(Arc::clone(&out), options.single_file));
        suite.images.iter().try_for_each(|(name, bytes)| store.image(name, bytes))?;
        let galley = |feature: &Feature| {
            let (page, parts) = (feature.markdown_page(), feature.part_count());
            let approved = options.approved.as_ref().map(|folder| folder.join(&page));
            let page = PageStream::new(out.claim(&format!("markdown/{page}"))?, approved, parts).into();
            Ok(Galley { parts: (0..parts).map(|_| Mutex::default()).collect(), page })
        };
        let features = suite.features.iter().map(galley).collect::<Result<_>>()?;
        let shared_store = Arc::clone(&store);
        let embed = options.single_file.then(|| Box::new(move |name: &str| shared_store.load(name)) as html::Loader);
        let site = Site::new(Arc::clone(&suite), options.repository, embed);
        Ok(Self {
            suite,
            out,
            store,
            emitter: options.emitter,
            site,
            features,
            sheets: Mutex::default(),
            first_error: Mutex::default(),
        })
    }

    /// Whichever thread brings a part's last outcome writes that part.
    pub fn accept(&self, (feature, scenario): Job, outcome: Outcome) {
        let part = Feature::part_of(scenario);
        let mut waiting = locked(&self.features[feature].parts[part]);
        waiting.arrived.push((scenario, outcome));
        if waiting.arrived.len() == self.suite.features[feature].part(part).len() {
            let mut arrived = std::mem::take(&mut waiting.arrived);
            drop(waiting);
            arrived.sort_unstable_by_key(|(scenario, _)| *scenario);
            if let Err(error) = self.print(feature, part, arrived.into_iter().map(|(_, outcome)| outcome).collect()) {
                locked(&self.first_error).get_or_insert(error);
            }
        }
    }

    fn print(&self, position: usize, part: usize, mut outcomes: Vec<Outcome>) -> Result {
        let (feature, galley) = (&self.suite.features[position], &self.features[position]);
        self.emitter.iter().try_for_each(|emitter| emitter.part(feature, (position, part), &outcomes))?;
        let mut frames = outcomes.iter_mut().flat_map(Outcome::acts_mut).flat_map(|act| &mut act.frames);
        frames.try_for_each(|frame| self.store.take_image(frame))?;
        drop(frames);

        let text = markdown::part(feature, part, &outcomes);
        let mut page = locked(&galley.page);
        page.add(part, text).at_path(&page.path, "write")?;
        drop(page);
        let sheet = self.site.feature_part(position, part, &outcomes);
        if self.site.is_single_file() {
            locked(&self.sheets).insert((position, part), sheet);
        } else {
            self.write_sheet(&sheet)?;
        }
        let verdicts = feature.scenarios[feature.part(part)]
            .iter()
            .zip(&outcomes)
            .map(|(scenario, outcome)| Verdict::of(scenario, outcome));
        locked(&galley.parts[part]).verdicts = Some(verdicts.collect());
        Ok(())
    }

    fn write_sheet(&self, sheet: &Sheet) -> Result {
        self.out.write(&format!("html/{}", sheet.path), self.site.page(sheet).as_bytes())
    }

    /// Every scenario's verdict, once all have been delivered.
    pub fn results(&self) -> Result<Results> {
        locked(&self.first_error).take().map_or(Ok(()), Err)?;
        let mut results = Results::default();
        for (position, (feature, galley)) in self.suite.features.iter().zip(&self.features).enumerate() {
            if feature.scenarios.is_empty() {
                self.print(position, 0, Vec::new())?;
            }
            let parts: Option<Vec<_>> = galley.parts.iter().map(|part| locked(part).verdicts.take()).collect();
            let lost = || {
                Problem::new(
                    "Rulebook lost the result of a scenario in this file",
                    "This is a bug in Rulebook. Please report it.",
                )
            };
            results.verdicts.push(parts.ok_or_else(|| lost().at(&feature.file, 0))?.into_iter().flatten().collect());
        }
        Ok(results)
    }

    pub fn pages_equal_to_approved(&self) -> HashSet<String> {
        let equal =
            self.suite.features.iter().zip(&self.features).filter(|(_, galley)| locked(&galley.page).equals_approved());
        equal.map(|(feature, _)| feature.markdown_page()).collect()
    }

    /// Writes the pages about the run as a whole. The home page comes last, as the sign that all is there.
    pub fn finish(&self, report: &Report) -> Result {
        let indexes = || {
            self.suite.books.iter().zip(report.coverage).try_for_each(|(book, coverage)| {
                self.out.write(
                    &format!("markdown/{}", book.index_page()),
                    markdown::index(&self.suite, book, report.results, coverage).as_bytes(),
                )
            })
        };
        let (search, (overviews, written)) =
            rayon::join(|| self.site.search_index(report), || (self.site.overviews(report), indexes()));
        written?;
        if self.site.is_single_file() {
            let features = locked(&self.sheets);
            let sheets: Vec<&Sheet> = overviews.iter().chain(features.values()).collect();
            self.out.write("html/index.html", self.site.single_file(&sheets, &search).as_bytes())?;
        } else {
            for (name, text) in [("style.css", &*html::STYLE), ("script.js", &*html::SCRIPT), ("search.js", &search)] {
                self.out.write(&format!("html/{SITE}/{name}"), text.as_bytes())?;
            }
            overviews.iter().rev().try_for_each(|sheet| self.write_sheet(sheet))?;
        }
        self.out.sweep()
    }
}
