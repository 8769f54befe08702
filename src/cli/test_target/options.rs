//! The options of libtest, which `cargo test` hands to every test target alike.

use std::{env, num::NonZero};

use clap::{Args, Parser, builder::Resettable};
use libtest_mimic::{Arguments, FormatSetting};

use super::GATE;
use crate::text::folded;

/// Runs Rulebook's gate, or the scenarios whose file or title holds a filter.
#[derive(Parser)]
#[command(args_override_self = true)]
#[command(mut_arg("quiet", |quiet| quiet.conflicts_with(Resettable::Reset)))]
#[command(mut_arg("test", |test| test.conflicts_with(Resettable::Reset)))]
#[command(mut_arg("format", |format| format.value_parser(format_named)))]
pub struct TestOptions {
    #[command(flatten)]
    common: Arguments,
    /// More filters. A test runs if it fits any of them
    #[arg(value_name = "FILTER")]
    more_filters: Vec<String>,
    #[command(flatten)]
    _without_effect: WithoutEffect,
}

/// libtest has these and libtest-mimic does not. They are meant for a crate's other tests.
#[derive(Args)]
#[command(next_help_heading = "Accepted, with no effect")]
struct WithoutEffect {
    #[arg(long)]
    no_capture: bool,
    #[arg(long)]
    report_time: bool,
    #[arg(long)]
    ensure_time: bool,
    #[arg(long)]
    fail_fast: bool,
    #[arg(long)]
    exclude_should_panic: bool,
    #[arg(long)]
    force_run_in_process: bool,
    #[arg(long)]
    shuffle: bool,
    #[arg(long, value_name = "SEED")]
    shuffle_seed: Option<u64>,
}

fn format_named(name: &str) -> Result<FormatSetting, &'static str> {
    match name {
        // libtest-mimic cannot write JUnit. The gate writes its own `junit.xml`.
        "pretty" | "junit" => Ok(FormatSetting::Pretty),
        "terse" => Ok(FormatSetting::Terse),
        "json" => Ok(FormatSetting::Json),
        _ => Err("the formats are pretty, terse, json and junit"),
    }
}

impl TestOptions {
    pub fn from_arguments() -> Self {
        let mut options = Self::parse();
        // In libtest, a format that is named beats `--quiet`.
        options.common.quiet &= options.common.format.is_none();
        options.common.test &= !options.common.bench;
        options
    }

    pub fn threads(&self) -> Option<NonZero<usize>> {
        match self.common.test_threads {
            Some(threads) => NonZero::new(threads),
            None => env::var("RUST_TEST_THREADS").ok()?.parse().ok(),
        }
    }

    pub fn only_lists(&self) -> bool {
        self.common.list
    }

    /// Whether there are filters, and none of them names the gate, which has every scenario.
    pub fn asks_for_scenarios(&self) -> bool {
        let names_gate = self.filters().any(|filter| self.fits(GATE, filter));
        self.common.filter.is_some() && !names_gate && !self.common.ignored
    }

    /// Whether the filters choose a scenario that goes by these names. Case matters only to `--exact`.
    pub fn chooses(&self, names: &[&str]) -> bool {
        let is_wanted = names.iter().any(|name| self.is_wanted(name));
        let is_skipped = names.iter().any(|name| self.is_skipped(name));
        is_wanted && !is_skipped
    }

    /// The options under which libtest-mimic runs the gate, or counts it as filtered out.
    pub fn for_the_gate(&self) -> Arguments {
        let mut arguments = self.common.clone();
        if !self.asks_for_scenarios() {
            arguments.filter = None;
        }
        arguments
    }

    /// The options for scenarios that have been chosen and played, so that only verdicts are left.
    pub fn for_verdicts(&self) -> Arguments {
        Arguments {
            filter: None,
            skip: Vec::new(),
            include_ignored: false,
            ..self.common.clone()
        }
    }

    fn filters(&self) -> impl Iterator<Item = &String> {
        self.common.filter.iter().chain(&self.more_filters)
    }

    fn is_wanted(&self, name: &str) -> bool {
        self.filters().any(|filter| {
            let fits_in_any_case = !self.common.exact && folded(name).contains(&folded(filter));
            fits_in_any_case || self.fits(name, filter)
        })
    }

    fn is_skipped(&self, name: &str) -> bool {
        self.common.skip.iter().any(|skip| self.fits(name, skip))
    }

    fn fits(&self, name: &str, filter: &str) -> bool {
        if self.common.exact {
            name == filter
        } else {
            name.contains(filter)
        }
    }
}
