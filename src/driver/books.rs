//! Writes the books, as Markdown and as HTML, part by part.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use super::Config;
use crate::{
    locked,
    model::{Outcome, Suite, naming::SITE},
    page,
    problem::Result,
    report::html::{self, Content, Report, Site},
    store::{Attachments, HOME, HTML, MARKDOWN, Output, Piece},
};

pub struct Books {
    suite: Arc<Suite>,
    out: Arc<Output>,
    pub attachments: Arc<Attachments>,
    site: Site,
    /// One for each feature.
    markdown: Vec<Mutex<PageSoFar>>,
    /// The HTML pages, by feature and part, when they are to become one file.
    for_single_file: Mutex<BTreeMap<(usize, usize), Content>>,
}

/// A Markdown page is never split, so its parts are written in order.
#[derive(Default)]
struct PageSoFar {
    parts_written: usize,
    length: usize,
    /// Parts that were finished before their turn.
    early: BTreeMap<usize, String>,
}

impl Books {
    pub fn new(
        suite: Arc<Suite>,
        out: Arc<Output>,
        config: &Config,
        history: Option<Arc<html::History>>,
    ) -> Result<Self> {
        let attachments = Arc::new(Attachments::new(
            Arc::clone(&out),
            config.single_file,
            config.show_only.clone(),
        ));
        for (name, bytes) in &suite.images {
            attachments.add_image(name, bytes)?;
        }
        let shared = Arc::clone(&attachments);
        let embed = config
            .single_file
            .then(|| Box::new(move |name: &str| shared.load(name)) as html::Loader);
        let (title, repository, tag_links) = (
            config.title.clone(),
            config.repo_url.clone(),
            config.links.clone(),
        );
        let options = html::Options {
            title,
            repository,
            tag_links,
            embed,
            history,
        };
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

    /// Leaves in the outcomes only what the approved pages hold.
    pub fn add_part(&self, feature: usize, part: usize, outcomes: &mut [Outcome]) -> Result {
        for frame in outcomes
            .iter_mut()
            .flat_map(Outcome::results_mut)
            .flat_map(|result| &mut result.frames)
        {
            self.attachments.take_image(frame)?;
        }
        let content = self.site.feature_part(feature, part, outcomes);
        for result in outcomes.iter_mut().flat_map(Outcome::results_mut) {
            result.frames.retain(|frame| !frame.is_shown_only);
        }
        self.add_markdown(
            feature,
            part,
            page::part(&self.suite.features[feature], part, outcomes),
        )?;
        if self.site.is_single_file() {
            locked(&self.for_single_file).insert((feature, part), content);
            return Ok(());
        }
        self.write_html(&content)
    }

    fn add_markdown(&self, position: usize, part: usize, text: String) -> Result {
        let (feature, page) = (
            &self.suite.features[position],
            &mut *locked(&self.markdown[position]),
        );
        let path = format!("{MARKDOWN}/{}", feature.markdown_page());
        page.early.insert(part, text);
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
        self.out.write(
            &format!("{HTML}/{}", content.path),
            self.site.page(content).as_bytes(),
        )
    }

    /// Writes the pages about the run as a whole. The home page comes last, as the sign that all is there.
    pub fn finish(&self, report: &Report) -> Result {
        let (search, (overviews, indexes)) = rayon::join(
            || self.site.search_index(report),
            || (self.site.overviews(report), self.write_indexes(report)),
        );
        indexes?;
        if self.site.is_single_file() {
            let features = locked(&self.for_single_file);
            let contents: Vec<&Content> = overviews.iter().chain(features.values()).collect();
            self.out
                .write(HOME, self.site.single_file(&contents, &search).as_bytes())?;
        } else {
            for (name, text) in [
                ("style.css", &self.site.style()),
                ("script.js", &*html::SCRIPT),
                ("search.js", &search),
            ] {
                self.out
                    .write(&format!("{HTML}/{SITE}/{name}"), text.as_bytes())?;
            }
            overviews
                .iter()
                .rev()
                .try_for_each(|content| self.write_html(content))?;
        }
        self.out.sweep()
    }

    fn write_indexes(&self, report: &Report) -> Result {
        for (book, coverage) in self.suite.books.iter().zip(report.coverage) {
            let index = page::index::write(
                &self.suite,
                book,
                report.results,
                coverage,
                page::index::NotRun::Listed,
            );
            self.out.write(
                &format!("{MARKDOWN}/{}", book.index_page()),
                index.as_bytes(),
            )?;
        }
        Ok(())
    }
}
