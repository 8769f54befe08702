//! Reads the log, and adds a run to it. Whatever it cannot be sure that it wrote, it keeps.

use std::{
    collections::VecDeque,
    io,
    ops::Range,
    path::{Path, PathBuf},
};

use super::{
    Fingerprint, Heading, Keys, LoggedRun, Mark,
    findings::RUNS_FOR_A_USUAL_TIME,
    line::{self, Line, Parsed},
};
use crate::{
    problem::{AtPath, Problem, Result},
    store::{LogFile, Stamp, resolved},
    text::counted,
};

pub const KEPT_RUNS: usize = 200;

/// So many lines at the start of a file show whether it is a log.
const LINES_THAT_SHOW_THE_OWNER: usize = 10;

pub struct Log {
    /// The path as the user gave it.
    name: PathBuf,
    /// This is absolute, since a step may change the working folder.
    path: PathBuf,
    /// What the file held when it was read. It saves reading it again, if it has not changed.
    known: Option<Index>,
}

/// What the log has of the time before some results.
#[derive(Default)]
pub struct Past {
    /// The oldest comes first.
    pub runs: Vec<LoggedRun>,
    /// This is set if the log has those very results.
    pub same_run: Option<Heading>,
    /// How many runs were logged after them.
    pub later_count: usize,
    pub warnings: Vec<Problem>,
}

/// The lines of one state of the file.
struct Index {
    stamp: Stamp,
    lines: Vec<IndexedLine>,
}

struct IndexedLine {
    place: Range<u64>,
    kind: Kind,
}

enum Kind {
    Run(Heading),
    Newer,
    Damaged,
    Blank,
    Unknown,
}

impl Log {
    /// Fails if the path names anything but a log, an empty file or nothing.
    pub fn at(name: &Path) -> Result<Self> {
        let log = Self {
            name: name.into(),
            path: resolved(name),
            known: None,
        };
        if log.path.exists() && !log.path.is_file() {
            return Err(log.in_the_way().into());
        }
        if let Some(file) = LogFile::open_to_read(&log.path).at_path(name, "read")? {
            log.require_ours(&file)?;
        }
        Ok(log)
    }

    fn require_ours(&self, file: &LogFile) -> Result {
        if is_ours(file).at_path(&self.name, "read")? {
            Ok(())
        } else {
            Err(self.in_the_way().into())
        }
    }

    fn in_the_way(&self) -> Problem {
        let cause = "`runs` names this, but it is no log of runs that Rulebook wrote";
        let help = "It is left as it is. Give `runs` a file of its own, such as \
                    \".rulebook/runs.jsonl\". If this is a log beyond repair, delete it.";
        Problem::new(cause, help).at(self.name.display(), 0)
    }

    /// Reads the runs before these `results`, or all of them if the results are new or not yet made.
    pub fn read(
        &mut self,
        keys: &Keys,
        results: Option<&Fingerprint>,
        commit: &str,
    ) -> Result<Past> {
        self.try_read(keys, results, commit)
            .at_path(&self.name, "read")
    }

    fn try_read(
        &mut self,
        keys: &Keys,
        results: Option<&Fingerprint>,
        commit: &str,
    ) -> io::Result<Past> {
        let Some(file) = LogFile::open_to_read(&self.path)? else {
            return Ok(Past::default());
        };
        let mut runs = VecDeque::new();
        let index = Index::of(&file, |line| {
            if runs.len() == KEPT_RUNS {
                runs.pop_front();
            }
            runs.push_back(LoggedRun::of_line(line, keys));
        })?;
        let mut past = Past {
            runs: runs.into(),
            warnings: index.warnings(&self.name),
            ..Past::default()
        };
        if let Some(results) = results {
            past.end_before(results, commit);
        }

        let places = index.runs().rev().skip(past.left_out_count());
        let latest_first = past.runs.iter_mut().rev().zip(places);
        for (run, (place, _)) in latest_first.take(RUNS_FOR_A_USUAL_TIME + 1) {
            if let Parsed::Run(line) = line::parse(&file.read(place)?) {
                run.times = keys.line_up(&line.scenarios, line.times(), 0);
            }
        }
        self.known = Some(index);
        Ok(past)
    }

    /// Adds the run, unless the log has its results. The oldest run may make way for it.
    pub fn add(self, run: &LoggedRun, keys: &Keys, results: &Fingerprint) -> Result {
        let file = LogFile::open_to_change(&self.path).at_path(&self.name, "write")?;
        let stamp = file.stamp().at_path(&self.name, "read")?;
        let index = match self.known {
            Some(index) if index.stamp == stamp => index,
            _ => {
                self.require_ours(&file)?;
                Index::of(&file, |_| {}).at_path(&self.name, "read")?
            }
        };

        let logged: Vec<&Heading> = index.runs().map(|(_, heading)| heading).collect();
        if results
            .position_among(&logged, &run.heading.commit)
            .is_some()
        {
            return Ok(());
        }
        let line = Line::new(run.heading.clone(), &keys.joined, &run.marks, &run.times);
        let kept = index.lines_to_keep();
        let written = if kept.len() == index.lines.len() {
            file.append(&line.to_text())
        } else {
            file.replace(&kept, &line.to_text())
        };
        written.at_path(&self.name, "write")
    }
}

impl Past {
    fn end_before(&mut self, results: &Fingerprint, commit: &str) {
        let logged: Vec<&Heading> = self.runs.iter().map(|run| &run.heading).collect();
        if let Some(position) = results.position_among(&logged, commit) {
            self.same_run = Some(logged[position].clone());
            self.later_count = logged.len() - position - 1;
            self.runs.truncate(position);
        }
    }

    fn left_out_count(&self) -> usize {
        self.later_count + usize::from(self.same_run.is_some())
    }
}

impl LoggedRun {
    fn of_line(line: &Line, keys: &Keys) -> Self {
        let mut run = Self::new(line.run.clone(), line.marks(), Vec::new());
        run.marks = keys.line_up(&line.scenarios, run.marks, Mark::Absent);
        run
    }
}

impl Index {
    fn of(file: &LogFile, mut on_run: impl FnMut(&Line)) -> io::Result<Self> {
        let mut lines = Vec::new();
        let mut reader = file.lines()?;
        while let Some(next) = reader.next_line()? {
            let kind = match line::parse(next.bytes) {
                Parsed::Run(line) => {
                    on_run(&line);
                    Kind::Run(line.run)
                }
                Parsed::Newer => Kind::Newer,
                Parsed::Damaged => Kind::Damaged,
                Parsed::Blank => Kind::Blank,
                Parsed::Unknown => Kind::Unknown,
            };
            lines.push(IndexedLine {
                place: next.place,
                kind,
            });
        }
        Ok(Self {
            stamp: file.stamp()?,
            lines,
        })
    }

    fn runs(&self) -> impl DoubleEndedIterator<Item = (&Range<u64>, &Heading)> {
        self.lines.iter().filter_map(|line| match &line.kind {
            Kind::Run(heading) => Some((&line.place, heading)),
            _ => None,
        })
    }

    /// The lines that stay when one more run is added.
    fn lines_to_keep(&self) -> Vec<Range<u64>> {
        let mut surplus = (self.runs().count() + 1).saturating_sub(KEPT_RUNS);
        let mut kept = Vec::new();
        for line in &self.lines {
            match line.kind {
                Kind::Damaged => {}
                Kind::Run(_) if surplus > 0 => surplus -= 1,
                _ => kept.push(line.place.clone()),
            }
        }
        kept
    }

    /// One warning for each kind of line that cannot be read.
    fn warnings(&self, file: &Path) -> Vec<Problem> {
        let mut found: Vec<(Problem, usize)> = Vec::new();
        for (line, number) in self.lines.iter().zip(1..) {
            let Some(problem) = line.kind.problem() else {
                continue;
            };
            match found.iter_mut().find(|(it, _)| it.cause == problem.cause) {
                Some((_, others)) => *others += 1,
                None => found.push((problem.at(file.display(), number), 0)),
            }
        }

        let mut warnings = Vec::new();
        for (mut problem, others) in found {
            if others > 0 {
                problem.cause += &format!(", with {} like it", counted(others, "other"));
            }
            warnings.push(problem);
        }
        warnings
    }
}

impl Kind {
    fn problem(&self) -> Option<Problem> {
        match self {
            Self::Run(_) | Self::Blank => None,
            Self::Newer => Some(Problem::new(
                "this run was logged in a newer format, so the trends leave it out",
                "It stays in the log. To see it, upgrade Rulebook.",
            )),
            Self::Damaged => Some(Problem::new(
                "this line of the log is damaged, so the trends leave it out",
                "It is removed when the next run is logged.",
            )),
            Self::Unknown => Some(Problem::new(
                "this line of the log is no run, so the trends leave it out",
                "It may be somebody's text, so it stays until you delete it.",
            )),
        }
    }
}

/// A log starts with a run, or if its start is damaged, is at least half runs.
fn is_ours(file: &LogFile) -> io::Result<bool> {
    let mut ours = 0;
    let mut others = 0;
    let mut reader = file.lines()?;
    while ours + others < LINES_THAT_SHOW_THE_OWNER
        && let Some(next) = reader.next_line()?
    {
        match line::parse(next.bytes) {
            Parsed::Blank => {}
            Parsed::Unknown => others += 1,
            _ if others == 0 => return Ok(true),
            _ => ours += 1,
        }
    }
    Ok(ours >= others)
}
