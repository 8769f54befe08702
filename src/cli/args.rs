//! The commands and their options.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use clap::{Args, Parser, Subcommand};
use cucumber::gherkin::tagexpr::TagOperation;

use super::Program;
use crate::spec::select::{self, Shard};

/// Runs Gherkin specs, draws the run as illustrated books, and gates the build on them.
#[derive(Parser)]
#[command(name = "rulebook", version, args_conflicts_with_subcommands = true)]
#[command(
    after_help = "With no command, it builds.\n\nExit codes: 0 all is well, 1 the specs say no, 2 the run could not be made."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the specs and write the books
    Build(RunArgs),
    /// Build, then compare the pages with the approved ones: the CI gate
    Check(RunArgs),
    /// Make the current pages the approved ones
    Approve {
        /// Approve only these pages, such as trivia/17-coins.md
        #[arg(value_name = "PAGE")]
        pages: Vec<String>,
        /// Go ahead even if every approved page would be deleted
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        run: RunArgs,
    },
    /// Walk through the changed pages: accept, reject or skip each
    Review {
        /// Go ahead even if every approved page would be deleted
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        run: RunArgs,
    },
    /// Describe how the approved pages changed since a git revision
    Diff {
        /// The revision to compare with, such as origin/main
        #[arg(long, value_name = "REV")]
        base: String,
        #[command(flatten)]
        places: Places,
    },
    /// Serve the books on this machine, and rebuild them when a spec is saved
    Serve {
        /// The port to listen on; a free one is taken if it is busy
        #[arg(long, value_name = "N", default_value_t = 7878)]
        port: u16,
        #[command(flatten)]
        run: RunArgs,
    },
    /// List the sentences that scenarios can use, each with an example
    Steps {
        #[command(flatten)]
        places: Places,
    },
}

#[derive(Args)]
pub struct Places {
    /// The root of the specs: a folder or one file [default: features]
    #[arg(long, value_name = "PATH")]
    pub features: Option<PathBuf>,
    /// The folder of approved pages [default: docs/rules]
    #[arg(long, value_name = "DIR")]
    pub approved: Option<PathBuf>,
    /// Where the books and reports go [default: target/rulebook]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub places: Places,
    /// Only scenarios whose tags fit, such as "@story-20 and not @decision"
    #[arg(long, value_name = "EXPR", value_parser = select::parse_tags)]
    pub tags: Option<TagOperation>,
    /// Only scenarios whose title holds this text, in any case
    #[arg(long, value_name = "TEXT")]
    pub name: Option<String>,
    /// Only this file or folder under the root; may be repeated
    #[arg(long, value_name = "PATH")]
    pub only: Vec<PathBuf>,
    /// Run only share I of N, counting from 1
    #[arg(long, value_name = "I/N", conflicts_with = "messages")]
    pub shard: Option<Shard>,
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub jobs: Option<u32>,
    /// Fail a step or hook that takes longer than this, such as 30, 500ms or 2m
    #[arg(long, value_name = "SECONDS", value_parser = duration)]
    pub timeout: Option<Duration>,
    /// Write the HTML as one self-contained file
    #[arg(long)]
    pub single_file: bool,
    /// Link scenarios to their source under this address, such as https://github.com/OWNER/REPO/blob/main
    #[arg(long, value_name = "URL", env = "RULEBOOK_REPO_URL", value_parser = web_address)]
    pub repo_url: Option<String>,
    /// Also write the run as Cucumber Messages
    #[arg(long, value_name = "FILE", conflicts_with = "messages")]
    pub emit_messages: Option<PathBuf>,
    /// Take the run from these files of Cucumber Messages instead of running anything
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub messages: Vec<PathBuf>,
}

/// More threads than this only cost memory.
const MOST_JOBS: u32 = 256;

impl Command {
    /// 0 for all cores.
    pub fn jobs(&self) -> usize {
        match self {
            Self::Build(run)
            | Self::Check(run)
            | Self::Approve { run, .. }
            | Self::Review { run, .. }
            | Self::Serve { run, .. } => run.jobs.map_or(0, |jobs| jobs.min(MOST_JOBS) as usize),
            Self::Diff { .. } | Self::Steps { .. } => 0,
        }
    }
}

impl Places {
    pub fn features<'a>(&'a self, program: &'a Program) -> &'a Path {
        self.features.as_ref().unwrap_or(&program.settings.features)
    }

    pub fn approved<'a>(&'a self, program: &'a Program) -> &'a Path {
        self.approved.as_ref().unwrap_or(&program.settings.approved)
    }

    pub fn out<'a>(&'a self, program: &'a Program) -> &'a Path {
        self.out.as_ref().unwrap_or(&program.settings.out)
    }
}

impl RunArgs {
    /// The command line that runs `command` on the same specs.
    pub fn command_line(&self, program: &Program, command: &str) -> String {
        let mut words = vec![program.invocation.clone(), command.into()];
        let mut add = |option: &str, value: String| {
            let is_plain = !value.is_empty() && value.chars().all(|c| c.is_alphanumeric() || "/._-@:".contains(c));
            words.extend([
                format!("--{option}"),
                if is_plain { value } else { format!("'{}'", value.replace('\'', "'\\''")) },
            ]);
        };
        let Places { features, approved, out } = &self.places;
        let paths = [
            ("features", features.as_slice()),
            ("approved", approved.as_slice()),
            ("out", out.as_slice()),
            ("only", &self.only),
            ("messages", &self.messages),
        ];
        paths
            .into_iter()
            .for_each(|(option, paths)| paths.iter().for_each(|path| add(option, path.display().to_string())));
        self.tags.iter().for_each(|tags| add("tags", expression(tags)));
        self.name.iter().for_each(|name| add("name", name.clone()));
        self.shard.iter().for_each(|shard| add("shard", shard.to_string()));
        words.join(" ")
    }
}

fn expression(tags: &TagOperation) -> String {
    match tags {
        TagOperation::And(left, right) => format!("({} and {})", expression(left), expression(right)),
        TagOperation::Or(left, right) => format!("({} or {})", expression(left), expression(right)),
        TagOperation::Not(inner) => format!("(not {})", expression(inner)),
        TagOperation::Tag(name) => format!("@{}", name.replace('\\', "\\\\").replace('(', "\\(").replace(')', "\\)")),
    }
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("", 1.0)];
    let seconds =
        units.into_iter().find_map(|(unit, size)| Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * size));
    seconds
        .filter(|seconds| (0.001..1e8).contains(seconds))
        .map(Duration::from_secs_f64)
        .ok_or("write a time such as 30, 500ms or 2m")
}

fn web_address(text: &str) -> Result<String, &'static str> {
    let is_usable = text.is_empty() || ["https://", "http://"].iter().any(|scheme| text.starts_with(scheme));
    is_usable.then(|| text.into()).ok_or("write an address that starts with https://")
}
