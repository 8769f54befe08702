//! Declares the commands and their options.

use std::{num::NonZero, path::PathBuf};

use clap::{Args, Parser, Subcommand};

use crate::{
    driver::{Address, Flags, Paths, Settings, Timeout},
    report::html::About,
    spec::select::{Shard, Tags},
};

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
    pub build: BuildArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the specs and write the books
    Build(BuildArgs),
    /// Build, then compare the pages with the approved ones: the CI gate
    Check {
        /// Also print every change and failure, and the unified diff of the pages
        #[arg(long)]
        diff: bool,
        #[command(flatten)]
        run: RunArgs,
    },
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
    /// Serve the books on this machine with an editor, and rebuild them when a spec is saved
    Serve(ServeArgs),
    /// Play beyond the written scenarios, and list broken rules and outcomes that no scenario shows
    Explore {
        #[command(flatten)]
        run: RunArgs,
        /// List the moves and facts that would be tried, and play none of them
        #[arg(long)]
        list: bool,
    },
    /// List the sentences that scenarios can use, each with an example
    Steps {
        #[command(flatten)]
        places: Places,
        /// List only the step definitions that no scenario uses, with their places
        #[arg(long)]
        unused: bool,
        /// Take the definitions and their uses from these files of Cucumber Messages
        #[arg(long, alias = "messages", value_name = "[LABEL=]FILE", num_args = 1.., requires = "unused")]
        results: Vec<PathBuf>,
    },
}

#[derive(Args, Clone, Default)]
pub struct Places {
    /// Read the settings from this file [default: rulebook.toml, if it is there]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// The root of the specs: a folder or one file; may be repeated [default: features]
    #[arg(long, value_name = "PATH")]
    pub features: Vec<PathBuf>,
    /// The folder of approved pages [default: docs/rules]
    #[arg(long, value_name = "DIR")]
    pub approved: Option<PathBuf>,
    /// Where the books and reports go [default: target/rulebook]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

#[derive(Args, Clone, Default)]
pub struct BuildArgs {
    #[command(flatten)]
    pub run: RunArgs,
    /// Make the books from the specs alone, with each scenario shown as not run
    #[arg(long, conflicts_with_all = ["results", "messages", "rerun", "emit_messages", "shard", "whole"])]
    pub no_run: bool,
    /// Add "What changed" and each story's history to the site, from the approved pages in git
    #[arg(long)]
    pub history: bool,
}

#[derive(Args)]
pub struct ServeArgs {
    /// The port to listen on; a free one is taken if it is busy
    #[arg(long, value_name = "N", default_value_t = 7878)]
    pub port: u16,
    /// Leave out the editor, so that no page can run steps or save a scenario
    #[arg(long)]
    pub read_only: bool,
    #[command(flatten)]
    pub build: BuildArgs,
}

#[derive(Args, Clone, Default)]
pub struct RunArgs {
    #[command(flatten)]
    pub places: Places,
    /// Only scenarios whose tags fit, such as "@story-20 and not @decision"
    #[arg(long, value_name = "EXPR")]
    pub tags: Option<Tags>,
    /// Only scenarios whose title holds this text, in any case
    #[arg(long, value_name = "TEXT")]
    pub name: Option<String>,
    /// Only this file or folder under the root; may be repeated
    #[arg(long, value_name = "PATH")]
    pub only: Vec<PathBuf>,
    /// Run only share I of N, counting from 1
    #[arg(long, value_name = "I/N", conflicts_with_all = ["results", "messages"])]
    pub shard: Option<Shard>,
    /// Fail if a scenario of the suite has no result
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub whole: Option<bool>,
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    /// Fail a step or hook that takes longer than this, such as 30, 500ms or 2m
    #[arg(long, value_name = "SECONDS")]
    pub timeout: Option<Timeout>,
    /// Write the HTML as one self-contained file
    #[arg(long)]
    pub single_file: bool,
    /// Link scenarios to their source under this address, such as https://github.com/OWNER/REPO/blob/main
    #[arg(long, value_name = "URL", env = "RULEBOOK_REPO_URL", value_parser = parse_address)]
    pub repo_url: Option<Address>,
    /// Show this line about the run in the site, such as browser=Firefox; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub about: Vec<About>,
    /// Also write the run as Cucumber Messages
    #[arg(long, value_name = "FILE", conflicts_with_all = ["results", "messages"])]
    pub emit_messages: Option<PathBuf>,
    /// Take the run from these files of Cucumber Messages or Cucumber JSON; a label keeps its pages under LABEL/
    #[arg(long, value_name = "[LABEL=]FILE", num_args = 1..)]
    pub results: Vec<PathBuf>,
    /// The same as --results
    #[arg(long, value_name = "[LABEL=]FILE", num_args = 1..)]
    pub messages: Vec<PathBuf>,
    /// Take later attempts at the scenarios of --results from these files
    #[arg(long, value_name = "[LABEL=]FILE", num_args = 1..)]
    pub rerun: Vec<PathBuf>,
}

fn parse_address(text: &str) -> Result<Address, &'static str> {
    Address::try_from(text.to_owned())
}

impl Command {
    /// The options of the run. A command that makes no run has only its places.
    pub fn run_args(&self) -> RunArgs {
        match self {
            Self::Build(build) | Self::Serve(ServeArgs { build, .. }) => build.run.clone(),
            Self::Check { run, .. }
            | Self::Explore { run, .. }
            | Self::Approve { run, .. }
            | Self::Review { run, .. } => run.clone(),
            Self::Diff { places, .. } => RunArgs {
                places: places.clone(),
                ..RunArgs::default()
            },
            Self::Steps {
                places, results, ..
            } => RunArgs {
                places: places.clone(),
                results: results.clone(),
                ..RunArgs::default()
            },
        }
    }

    fn starts_nothing(&self) -> bool {
        match self {
            Self::Build(build) | Self::Serve(ServeArgs { build, .. }) => build.no_run,
            _ => false,
        }
    }

    pub fn flags(&self) -> Flags {
        let args = self.run_args();
        let results = [args.results, args.messages].concat();
        let mut whole = args.whole;
        // A shard is no whole run. The file's `whole` is for the command that merges the shards.
        if whole.is_none() && args.shard.is_some() && args.emit_messages.is_some() {
            whole = Some(false);
        }

        let settings = Settings {
            features: Paths::of(args.places.features),
            approved: args.places.approved,
            out: args.places.out,
            results: (!results.is_empty()).then_some(results),
            tags: args.tags,
            whole,
            jobs: args.jobs,
            timeout: args.timeout,
            repo_url: args.repo_url,
            ..Settings::default()
        };
        Flags {
            settings,
            config_file: args.places.config,
            no_run: self.starts_nothing(),
            about: args.about,
            reruns: args.rerun,
            name: args.name,
            only: args.only,
            shard: args.shard,
            single_file: args.single_file,
            emit_messages: args.emit_messages,
        }
    }
}

impl RunArgs {
    /// The command line that runs `command` on the same specs.
    pub fn command_line(&self, invocation: &str, command: &str) -> String {
        let mut words = vec![invocation.to_owned(), command.to_owned()];
        let places = &self.places;
        for (name, paths) in [
            ("config", places.config.as_slice()),
            ("features", &places.features),
            ("approved", places.approved.as_slice()),
            ("out", places.out.as_slice()),
            ("only", &self.only),
            ("results", &self.results),
            ("messages", &self.messages),
            ("rerun", &self.rerun),
        ] {
            for path in paths {
                words.push(option(name, &path.to_string_lossy()));
            }
        }
        if let Some(tags) = &self.tags {
            words.push(option("tags", tags.as_written()));
        }
        if let Some(name) = &self.name {
            words.push(option("name", name));
        }
        if let Some(shard) = self.shard {
            words.push(option("shard", &shard.to_string()));
        }
        match self.whole {
            Some(true) => words.push("--whole".into()),
            Some(false) => words.push("--whole=false".into()),
            None => {}
        }
        words.join(" ")
    }
}

/// An option with its value, as it is typed into a shell.
fn option(name: &str, value: &str) -> String {
    // After a space, such a value would be taken for another option.
    let separator = if value.starts_with('-') { '=' } else { ' ' };
    // An argument holds no NUL, which is all that cannot be quoted.
    let quoted = shlex::try_quote(value).unwrap_or_default();
    format!("--{name}{separator}{quoted}")
}
