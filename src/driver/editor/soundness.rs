//! Reads all the specs as a change would leave them, and refuses one that would fail the build.

use super::Editor;
use crate::{
    driver::live::make_playable,
    explore::{Guidance, GuidanceSettings},
    model::{Coverage, Suite},
    problem::{Error, Findings, Problem, Result},
    run::Vocabulary,
    spec::{
        self,
        select::{self, Filter},
        tree::Tree,
    },
};

/// What a run would make of the specs before it played any step.
struct Inspection {
    /// It is `None` if they cannot be read.
    suite: Option<Suite>,
    problems: Vec<Problem>,
}

impl Editor {
    /// The suite as it would be if the file at `path` had these bytes. What is wrong with the specs
    /// already is no reason to refuse a change, though there may then be no suite.
    pub(super) fn sound_specs(
        &self,
        path: &str,
        bytes: &[u8],
        vocabulary: &Vocabulary,
    ) -> Result<Option<Suite>> {
        let after = self.inspect(&self.tree()?.with_unsaved(path, bytes), vocabulary);
        self.require_no_new_problem(&after.problems, vocabulary)?;
        Ok(after.suite)
    }

    /// Going back may well bring back a gap in the stories, but the specs must stay readable.
    pub(super) fn require_readable_specs(&self, path: &str, bytes: &[u8]) -> Result {
        let vocabulary = self.vocabulary()?;
        let after = self.inspect(&self.tree()?.with_unsaved(path, bytes), &vocabulary);
        match after.suite {
            Some(_) => Ok(()),
            None => self.require_no_new_problem(&after.problems, &vocabulary),
        }
    }

    fn require_no_new_problem(&self, problems: &[Problem], vocabulary: &Vocabulary) -> Result {
        if problems.is_empty() {
            return Ok(());
        }
        let mut known = self.inspect(&self.tree()?, vocabulary).problems;
        for problem in problems {
            // A change moves lines, so those are not compared.
            let same = known
                .iter()
                .position(|it| it.file == problem.file && it.cause == problem.cause);
            match same {
                Some(position) => drop(known.swap_remove(position)),
                None => return Err(refusal(problem).into()),
            }
        }
        Ok(())
    }

    fn tree<'a>(&self) -> Result<Tree<'a>> {
        let config = &self.config;
        let outputs = [config.out.as_path(), config.approved.as_path()];
        Tree::on_disk(&config.feature_paths, &outputs, &mut Findings::default())
    }

    fn inspect(&self, tree: &Tree, vocabulary: &Vocabulary) -> Inspection {
        let is_known = |text: &str| vocabulary.is_known(text);
        let reader = self.reader(&is_known);
        let read = spec::read(tree, reader.selection, reader.reading, Findings::default());
        let (mut suite, files) = match read {
            Ok(read) => read,
            Err(Error(problems)) => {
                return Inspection {
                    suite: None,
                    problems,
                };
            }
        };

        select::require_scenarios(&mut suite);
        let mut problems = suite.faults.clone();
        for file in &files {
            problems.extend(file.outlines_without_rows(&Filter::default()));
        }
        for book in &suite.books {
            problems.extend(Coverage::of(&suite, book).faults);
        }
        make_playable(&mut suite, vocabulary);
        problems.extend(self.guidance_without_learning(&suite, vocabulary).faults);
        Inspection {
            suite: Some(suite),
            problems,
        }
    }

    /// It has the rules that always hold, which is all that a written exploration needs.
    pub(super) fn guidance_without_learning(
        &self,
        suite: &Suite,
        vocabulary: &Vocabulary,
    ) -> Guidance {
        let settings = GuidanceSettings {
            explore: None,
            ..self.config.guidance.clone()
        };
        Guidance::new(settings, suite, vocabulary)
    }
}

fn refusal(problem: &Problem) -> Problem {
    let cause = format!("the build would fail after this, because {}", problem.cause);
    Problem::new(cause, &problem.help)
}
