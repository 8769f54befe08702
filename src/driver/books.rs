//! Writes the books, as Markdown and as HTML, part by part.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use super::Config;
use crate::{
    locked,
    model::{
        Outcome, PartId, Suite,
        naming::{IMAGES, SITE},
    },
    page,
    problem::Result,
    report::html::{self, Content, Report, Site},
    store::{Attachments, BADGE, HOME, HTML, MARKDOWN, Output, Piece},
    trends::Timeline,
};

pub struct Books {
    suite: Arc<Suite>,
    out: Arc<Output>,
    pub attachments: Arc<Attachments>,
    site: Site,
    /// How far the page of each feature has been written.
    markdown: Vec<Mutex<PageSoFar>>,
    /// The HTML pages wait here if they are to become one file.
    for_single_file: Mutex<BTreeMap<PartId, Content>>,
}

/// What the site may show besides the run. No Markdown page has any of it.
pub struct Extras {
    pub history: Option<Arc<html::History>>,
    pub past_runs: Option<Arc<Timeline>>,
    pub face: html::Face,
}

/// A Markdown page is never split, so its parts are written in order.
#[derive(Default)]
struct PageSoFar {
    parts_written: usize,
    /// How many bytes those parts have.
    length: usize,
    /// Parts that were finished before their turn.
    early: BTreeMap<usize, String>,
}

impl Books {
    pub fn new(
        suite: Arc<Suite>,
        out: Arc<Output>,
        config: &Config,
        extras: Extras,
    ) -> Result<Self> {
        let attachments = Arc::new(Attachments::new(
            Arc::clone(&out),
            config.single_file,
            config.show_only.clone(),
        ));
        for (name, bytes) in &suite.images {
            attachments.add_image(name, bytes)?;
        }

        let mut options = html::Options {
            title: config.title.clone(),
            repository: config.repo_url.clone(),
            tag_links: config.links.clone(),
            embed: None,
            history: extras.history,
            past_runs: extras.past_runs,
            face: extras.face,
        };
        if config.single_file {
            let attachments = Arc::clone(&attachments);
            options.embed = Some(Box::new(move |name: &str| attachments.load(name)));
        }
        let site = Site::new(Arc::clone(&suite), options);
        let markdown = suite.features.iter().map(|_| Mutex::default()).collect();
        Ok(Self {
            suite,
            out,
            attachments,
            site,
            markdown,
            for_single_file: Mutex::default(),
        })
    }

    /// Writes one part of both books. It leaves in the outcomes only what the approved pages hold.
    pub fn add_part(&self, id: PartId, outcomes: &mut [Outcome]) -> Result {
        for result in outcomes.iter_mut().flat_map(Outcome::results_mut) {
            for frame in &mut result.frames {
                self.attachments.take_image(frame)?;
            }
        }
        let content = self.site.feature_part(id.feature, id.part, outcomes);

        for result in outcomes.iter_mut().flat_map(Outcome::results_mut) {
            result.frames.retain(|frame| !frame.is_shown_only);
        }
        let markdown = page::part(&self.suite.features[id.feature], id.part, outcomes);
        self.add_markdown(id, markdown)?;

        if self.site.is_single_file() {
            locked(&self.for_single_file).insert(id, content);
            return Ok(());
        }
        self.write_html(&content)
    }

    fn add_markdown(&self, id: PartId, text: String) -> Result {
        let feature = &self.suite.features[id.feature];
        let path = format!("{MARKDOWN}/{}", feature.markdown_page());
        let page = &mut *locked(&self.markdown[id.feature]);

        page.early.insert(id.part, text);
        while let Some(text) = page.early.remove(&page.parts_written) {
            page.parts_written += 1;
            let piece = Piece {
                start: page.length,
                bytes: text.as_bytes(),
                is_last: page.parts_written == feature.part_count(),
            };
            self.out.write_piece(&path, piece)?;
            page.length += text.len();
        }
        Ok(())
    }

    fn write_html(&self, content: &Content) -> Result {
        let path = format!("{HTML}/{}", content.path);
        self.out.write(&path, self.site.page(content).as_bytes())
    }

    /// Writes the pages about the run as a whole, and removes what earlier runs left.
    pub fn finish(&self, report: &Report) -> Result {
        // The search index takes as long as all the rest, so it is made on another core.
        let (search, overviews) = rayon::join(
            || self.site.search_index(report),
            || -> Result<Vec<Content>> {
                self.write_indexes(report)?;
                self.write_assets()?;
                Ok(self.site.overviews(report))
            },
        );
        let overviews = overviews?;
        self.out.write(BADGE, self.site.badge(report).as_bytes())?;

        if self.site.is_single_file() {
            self.write_single_file(&overviews, &search)?;
        } else {
            self.write_site_file("search.js", &search)?;
            // The home page is first in the list. It is written last, as the sign that all is there.
            for overview in overviews.iter().rev() {
                self.write_html(overview)?;
            }
        }
        self.out.sweep()
    }

    fn write_single_file(&self, overviews: &[Content], search: &str) -> Result {
        let features = locked(&self.for_single_file);
        let contents: Vec<&Content> = overviews.iter().chain(features.values()).collect();
        let html = self.site.single_file(&contents, search);
        self.out.write(HOME, html.as_bytes())
    }

    /// Writes the styles, the script and the logo. A single file holds its own.
    fn write_assets(&self) -> Result {
        if self.site.is_single_file() {
            return Ok(());
        }
        self.write_site_file("style.css", &self.site.style())?;
        self.write_site_file("script.js", &html::SCRIPT)?;

        let face = self.site.face();
        if let Some(logo) = &face.logo {
            let path = format!("{HTML}/{IMAGES}/{}", logo.name);
            self.out.write(&path, &logo.bytes)?;
        }
        if let Some(stylesheet) = face.stylesheet_file() {
            self.write_site_file("team.css", &stylesheet)?;
        }
        Ok(())
    }

    fn write_site_file(&self, name: &str, text: &str) -> Result {
        self.out
            .write(&format!("{HTML}/{SITE}/{name}"), text.as_bytes())
    }

    /// Writes each book's `README.md`.
    fn write_indexes(&self, report: &Report) -> Result {
        for (book, coverage) in self.suite.books.iter().zip(report.coverage) {
            let index = page::index::write(
                &self.suite,
                book,
                report.results,
                coverage,
                page::index::NotRun::Listed,
            );
            let path = format!("{MARKDOWN}/{}", book.index_page());
            self.out.write(&path, index.as_bytes())?;
        }
        Ok(())
    }
}
