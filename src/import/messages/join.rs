//! Joins the document, the pickles and the attempts of one feature file.

use super::{
    Stream, attempts,
    by_file::{PlacedSource, UnpackedFile},
    definitions::Uses,
    pickles::Pickles,
};
use crate::{
    import::{
        on_disk::{self, RanSource, Words},
        reading::{Origin, RanFile, free_replaced_steps},
    },
    problem::Result,
    spec::{self, tree::Tree},
};

/// What all the files of a run share.
pub struct Joiner<'a> {
    pub stream: &'a Stream,
    pub run_number: usize,
    pub tree: &'a Tree<'a>,
}

pub struct JoinedFile {
    /// There is one for each time that the stream has the document.
    pub ran_files: Vec<RanFile>,
    pub uses: Uses,
    /// Whether it has a test case that was never started.
    pub was_cut_short: bool,
}

impl Joiner<'_> {
    pub fn join(&self, file: UnpackedFile) -> Result<JoinedFile> {
        let plan = file.plan;
        let attempts = attempts::by_pickle(self.stream, &plan, file.attempts, self.run_number)?;
        let mut test_cases = plan.test_cases.values();
        let was_cut_short = test_cases.any(|case| !attempts.contains_key(&case.message.pickle_id));
        let uses = Uses::of(&plan, file.sources.last().map(|placed| &placed.source));

        let mut pickles = Pickles::new(plan.pickles, attempts);
        let mut ran_files = Vec::with_capacity(file.sources.len());
        for source in file.sources {
            ran_files.push(self.ran_file(source, &mut pickles)?);
        }
        pickles.require_none_left(self.stream)?;
        Ok(JoinedFile {
            ran_files,
            uses,
            was_cut_short,
        })
    }

    fn ran_file(&self, placed: PlacedSource, pickles: &mut Pickles) -> Result<RanFile> {
        let PlacedSource {
            line,
            source,
            place,
        } = placed;
        let stream = self.stream;
        spec::check_size([(place.file.as_str(), &source.document)].into_iter())?;

        let own_pickles = pickles.take_those_of(&source);
        let mut scenarios = Vec::with_capacity(own_pickles.len());
        for pickle in own_pickles {
            scenarios.push(pickle.into_scenario(&source, stream)?);
        }

        let text_hash = stream.text_hashes.get(&source.uri).cloned();
        let mut document = source.document;
        let words = Words::of(&document);
        free_replaced_steps(&mut document, &scenarios);

        let ran = RanSource {
            text_hash: text_hash.as_deref(),
            words,
            may_be_tidied: stream.run_id.as_ref().is_some_and(|id| !id.is_as_written),
        };
        Ok(RanFile {
            on_disk: on_disk::compare(self.tree, &place, &ran),
            place,
            origin: Origin {
                run: self.run_number,
                line,
            },
            document,
            words,
            text_hash,
            may_lack_rows: false,
            scenarios,
        })
    }
}
