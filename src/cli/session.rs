//! One run from specs to books, which every command that builds shares.

use std::{
    collections::HashSet,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use super::{
    Program,
    args::{Places, RunArgs},
    progress,
    terminal::{self, Severity},
};
use crate::{
    approval::{PageChange, baseline::Comparison},
    book::{Coverage, Results, Status, Suite},
    messages::{self, Emitter, RunId},
    output::{OutFolder, Press, PressOptions},
    problem::{Findings, Problem, Result},
    render::{
        html::{self, Report},
        junit,
    },
    run::{Plan, Sentence, Vocabulary},
    spec::{
        self, Source,
        select::{self, Filter},
        tree::Tree,
    },
    text,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Only `build` may fall back to the embedded specs.
    Build,
    Serve,
    Compare,
}

/// A finished run. It holds the lock on the output folder.
pub struct Run {
    pub suite: Arc<Suite>,
    pub results: Results,
    /// What fails the run besides its scenarios.
    pub faults: Vec<Problem>,
    pub out: Arc<OutFolder>,
    known_equal: HashSet<String>,
}

impl Run {
    pub fn passed(&self) -> bool {
        self.faults.is_empty() && self.results.failures().next().is_none()
    }

    pub fn changes(&self, approved: &Path) -> Result<Vec<PageChange>> {
        Comparison { suite: &self.suite, approved, current: self.out.path("markdown"), known_equal: &self.known_equal }
            .changes()
    }

    /// `pages` has a problem for each page that fails the gate.
    pub fn write_junit(&self, pages: &[Problem]) -> Result {
        self.out.write_report("junit.xml", &junit::report(&self.suite, &self.results, &self.faults, pages))
    }
}

pub fn open_out(program: &Program, places: &Places) -> Result<Arc<OutFolder>> {
    let (out, approved) = (places.out(program), places.approved(program));
    for tree in ["markdown", "html"].map(|tree| resolved(&out.join(tree))) {
        if tree.starts_with(resolved(approved)) || resolved(approved).starts_with(&tree) {
            let cause =
                format!("the approved folder {} and the output folder {} overlap", approved.display(), out.display());
            return Err(Problem::new(
                cause,
                "A run would overwrite what it is compared with. Keep --approved and --out apart.",
            )
            .into());
        }
    }
    Ok(Arc::new(OutFolder::open(out, || {
        terminal::aside(&format!("Waiting for another run to finish with {}", out.display()))
    })?))
}

/// Absolute and without symlinks, as far as it exists.
pub fn resolved(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path).unwrap_or(path.into()).components() {
        if component == Component::ParentDir {
            _ = resolved.pop()
        } else {
            resolved.push(component)
        }
        resolved = resolved.canonicalize().unwrap_or(resolved);
    }
    resolved
}

/// Builds the books, and hands the run to `then`. If either fails, the reports say so.
pub fn perform<T>(
    program: &Program,
    args: &RunArgs,
    purpose: Purpose,
    then: impl FnOnce(Run) -> Result<T>,
) -> Result<T> {
    let out = open_out(program, &args.places)?;
    out.withdraw_verdict()?;
    out.write(
        "html/index.html",
        html::notice("This run did not finish", "It is still going, or it was stopped. Run it again to get the books.")
            .as_bytes(),
    )?;
    let run = Session { program, args, purpose, out: Arc::clone(&out) }.run().inspect_err(|error| {
        _ = out.write("html/index.html", html::notice("The run could not be made", &error.to_string()).as_bytes());
        args.emit_messages.iter().for_each(|path| _ = Emitter::errors(path, &error.0));
    });
    run.and_then(then).inspect_err(|error| _ = out.write_report("junit.xml", &junit::errors(&error.0)))
}

/// The specs that ship with the program, as a source of examples.
pub fn embedded_suite(program: &Program) -> Suite {
    spec::read(&Tree::embedded(&program.settings.embedded), &|_| false, Findings::default())
        .map(|(suite, _)| suite)
        .unwrap_or_default()
}

struct Session<'a> {
    program: &'a Program,
    args: &'a RunArgs,
    purpose: Purpose,
    out: Arc<OutFolder>,
}

impl Session<'_> {
    fn run(&self) -> Result<Run> {
        let mut findings = Findings::default();
        let tree = self.tree(&mut findings)?;
        let filter = self.filter(&tree)?;
        let (vocabulary, embedded) = rayon::join(|| self.program.system.vocabulary(), || embedded_suite(self.program));
        let sentences = |suite: &Suite| vocabulary.sentences(&[&embedded, suite]);
        if self.args.messages.is_empty() {
            return self.live(
                spec::read(&tree, &|text| vocabulary.is_known(text), findings)?,
                &filter,
                &vocabulary,
                &sentences,
            );
        }
        let (suite, mut imported) = messages::import(&self.args.messages, &tree, &filter, findings)?;
        let definitions = std::mem::take(&mut imported.definitions);
        let is_our_vocabulary = !definitions.is_empty()
            && vocabulary.patterns().iter().all(|(pattern, _)| definitions.contains_key(*pattern));
        let sentences = if is_our_vocabulary { sentences(&suite) } else { definitions.into_values().collect() };
        let (suite, press) = self.press(suite, None)?;
        let (run_hooks, mut warnings) = imported.deliver(&suite, &press)?;
        let results = Results { run_hooks, ..press.results()? };
        warnings.extend(retry_warnings(&suite, &results));
        terminal::problems(Severity::Warning, &warnings);
        self.finish(suite, &press, results, &sentences)
    }

    fn live(
        &self,
        (mut suite, sources): (Suite, Vec<Source>),
        filter: &Filter,
        vocabulary: &Vocabulary,
        sentences: &dyn Fn(&Suite) -> Vec<Sentence>,
    ) -> Result<Run> {
        suite.faults.extend(sources.iter().flat_map(|source| spec::outlines_without_rows(source, filter)));
        filter.apply(&mut suite);
        // An empty shard is fine when the suite is not, so this comes before the split.
        select::require_scenarios(&mut suite);
        self.args.shard.iter().for_each(|shard| shard.apply(&mut suite));
        let bindings = vocabulary.bind(&mut suite, sentences);
        let emitter = self.args.emit_messages.as_ref().map(|path| {
            let hashes: Vec<_> = sources
                .iter()
                .map(|source| (text::composed(&source.path), text::content_hash(source.text.as_bytes())))
                .collect();
            let run_id = RunId {
                specs: text::content_hash(format!("{hashes:?}{filter:?}").as_bytes()),
                shard: self.args.shard,
                is_filtered: filter.is_set(),
            };
            Emitter::start(path, &run_id, &sources, &suite, vocabulary)
        });
        rayon::spawn(|| drop(sources));
        let sentences = sentences(&suite);
        let (suite, press) = self.press(suite, emitter.transpose()?)?;

        let receiver = Arc::clone(&press);
        let deliver = Box::new(move |job, outcome| receiver.accept(job, outcome));
        let plan = Plan {
            suite: Arc::clone(&suite),
            bindings,
            jobs: rayon::current_num_threads(),
            timeout: self.args.timeout,
            deliver,
        };
        Arc::clone(&self.program.system).run(plan, &mut progress::reporter(suite.scenario_count()))?;
        let results = press.results()?;
        press
            .emitter
            .iter()
            .try_for_each(|emitter| emitter.finish(suite.faults.is_empty() && results.failures().next().is_none()))?;
        self.finish(suite, &press, results, &sentences)
    }

    fn press(&self, suite: Suite, emitter: Option<Emitter>) -> Result<(Arc<Suite>, Arc<Press>)> {
        terminal::problems(Severity::Warning, &suite.warnings);
        let options = PressOptions {
            single_file: self.args.single_file,
            repository: self.args.repo_url.clone().filter(|url| !url.is_empty()),
            approved: (self.purpose == Purpose::Compare).then(|| self.args.places.approved(self.program).into()),
            emitter,
        };
        let suite = Arc::new(suite);
        Ok((Arc::clone(&suite), Arc::new(Press::new(suite, Arc::clone(&self.out), options)?)))
    }

    fn finish(&self, suite: Arc<Suite>, press: &Press, results: Results, sentences: &[Sentence]) -> Result<Run> {
        let coverage: Vec<Coverage> = suite.books.iter().map(|book| Coverage::of(&suite, book)).collect();
        let story_faults = coverage.iter().filter(|_| suite.partial.is_none()).flat_map(|coverage| &coverage.faults);
        let faults: Vec<Problem> = suite.faults.iter().chain(story_faults).cloned().collect();
        press.finish(&Report { results: &results, coverage: &coverage, faults: &faults, sentences })?;
        Ok(Run { suite, results, faults, out: Arc::clone(&self.out), known_equal: press.pages_equal_to_approved() })
    }

    fn tree(&self, findings: &mut Findings) -> Result<Tree<'_>> {
        let (places, embedded) = (&self.args.places, &self.program.settings.embedded);
        let root = places.features(self.program);
        let is_absent = places.features.is_none() && root.symlink_metadata().is_err();
        if is_absent && !self.args.messages.is_empty() {
            return Ok(Tree::empty(root));
        }
        if is_absent && self.purpose == Purpose::Build && !embedded.is_empty() {
            terminal::say(&format!(
                "There is no {} folder here, so these books come from the embedded specs.",
                root.display()
            ));
            return Ok(Tree::embedded(embedded));
        }
        Tree::on_disk(root, &[places.out(self.program), places.approved(self.program)], findings)
    }

    fn filter(&self, tree: &Tree) -> Result<Filter> {
        let under_root = |only: &PathBuf| {
            let from_here = resolved(only).strip_prefix(resolved(&tree.root)).ok().map(Path::to_owned);
            let mut candidates =
                [Some(only.clone()).filter(|only| only.is_relative()), from_here].into_iter().flatten();
            let found = candidates.find_map(|path| {
                let path = crate::book::naming::resolve("", &text::with_slashes(&path))?;
                let is_there = tree.features.iter().any(|entry| select::is_under(&entry.path, &path))
                    || tree.root.join(&path).exists();
                (is_there || (!self.args.messages.is_empty() && !only.starts_with(&tree.root))).then_some(path)
            });
            let problem = || {
                Problem::new(
                    format!("there is no such file or folder under {}", tree.root.display()),
                    "Give --only a path under the features root.",
                )
            };
            found.ok_or_else(|| problem().at(only.display(), 0))
        };
        Ok(Filter {
            tags: self.args.tags.clone(),
            name: self.args.name.clone(),
            only: self.args.only.iter().map(under_root).collect::<Result<_, _>>()?,
        })
    }
}

fn retry_warnings(suite: &Suite, results: &Results) -> Vec<Problem> {
    let verdicts = suite
        .features
        .iter()
        .zip(&results.verdicts)
        .flat_map(|(feature, verdicts)| feature.scenarios.iter().zip(verdicts).map(move |pair| (feature, pair)));
    let flaky = verdicts.filter(|(_, (_, verdict))| verdict.retries > 0 && verdict.status == Status::Passed);
    flaky
        .map(|(feature, (scenario, verdict))| {
            let cause = format!("\"{}\" passed only on retry, at attempt {}", scenario.title, verdict.retries + 1);
            Problem::new(cause, "It may be flaky.").at(&feature.file, scenario.line)
        })
        .collect()
}
