//! What a run is to do, settled from the flags, the builder, `rulebook.toml` and the defaults.

mod file;
mod source;
mod values;

use std::{
    collections::{BTreeMap, BTreeSet},
    num::NonZero,
    path::PathBuf,
    thread,
    time::Duration,
};

use self::{
    file::SettingsFile,
    values::{FilePath, ShellLine},
};
pub use self::{
    source::{Delivery, Launch, Source, TeamSuite, WorkerSettings},
    values::{Address, Paths, Timeout},
};
use crate::{
    approval::Tolerance,
    explore::{ExploreSettings, GuidanceSettings},
    problem::{Problem, Result},
    process::Runner,
    report::html::About,
    scrub::Scrub,
    spec::{
        select::{Selection, Shard, Tags},
        tree,
    },
    store::ShowOnly,
};

pub const DEFAULT_APPROVED: &str = "docs/rules";

/// More threads than this only cost memory.
const MOST_JOBS: usize = 256;

#[derive(Clone)]
pub struct Config {
    /// Where the settings file is, or would be.
    pub settings_file: PathBuf,
    pub source: Source,
    pub workers: Option<WorkerSettings>,
    pub title: Option<String>,
    /// The root of the specs. With several paths, the folder that holds them all.
    pub features: PathBuf,
    pub feature_paths: Vec<PathBuf>,
    /// Whether the user named the specs, which must then be there.
    pub names_features: bool,
    pub approved: PathBuf,
    pub out: PathBuf,
    /// The standing selection: what the suite is.
    pub selection: Selection,
    /// Whether a scenario with no result fails the run.
    pub whole: bool,
    pub jobs: usize,
    /// The most scenarios that may be under way together.
    pub at_once: usize,
    pub timeout: Option<Duration>,
    pub repo_url: Option<String>,
    /// For each start of a tag, the address that it links to.
    pub links: BTreeMap<String, String>,
    pub scrub: Scrub,
    pub guidance: GuidanceSettings,
    pub show_only: ShowOnly,
    pub images: Tolerance,
    pub target_among_others: Option<String>,
    /// The log of past runs.
    pub runs: Option<PathBuf>,
    pub logo: Option<PathBuf>,
    pub stylesheet: Option<PathBuf>,
    pub about: Vec<About>,

    // These narrow the suite, and make a partial run.
    pub tags: Tags,
    pub name: Option<String>,
    pub only: Vec<PathBuf>,
    /// The path and title of each scenario that a test runner asks for.
    pub picked: Option<BTreeSet<(String, String)>>,
    pub shard: Option<Shard>,

    pub single_file: bool,
    pub emit_messages: Option<PathBuf>,
}

/// What one of the flags, the builder and the file says. Its fields are the file's keys.
#[derive(Clone, Default, serde::Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub title: Option<String>,
    pub features: Option<Paths>,
    pub approved: Option<PathBuf>,
    pub out: Option<PathBuf>,
    pub runner: Option<Runner>,
    pub command: Option<ShellLine>,
    pub results: Option<Vec<PathBuf>>,
    pub workers: Option<NonZero<usize>>,
    pub hints: Option<String>,
    pub always: Option<Tags>,
    pub explore: Option<ExploreSettings>,
    pub tags: Option<Tags>,
    pub whole: Option<bool>,
    pub jobs: Option<NonZero<usize>>,
    pub timeout: Option<Timeout>,
    pub repo_url: Option<Address>,
    pub links: Option<BTreeMap<String, Address>>,
    pub scrub: Option<Scrub>,
    pub attachments: Option<AttachmentSettings>,
    pub images: Option<Tolerance>,
    pub runs: Option<FilePath>,
    pub site: Option<SiteSettings>,

    // Only a program can give these.
    #[serde(skip)]
    pub selection: Selection,
    #[serde(skip)]
    pub at_once: Option<NonZero<usize>>,
    /// The name of this test target, if its crate has others, which may share its folders.
    #[serde(skip)]
    pub target_among_others: Option<String>,
}

#[derive(Clone, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct AttachmentSettings {
    show_only: ShowOnly,
}

#[derive(Clone, Default, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SiteSettings {
    logo: Option<FilePath>,
    stylesheet: Option<FilePath>,
}

/// What the command line says.
#[derive(Default)]
pub struct Flags {
    /// The flags that the file has a key for.
    pub settings: Settings,
    pub config_file: Option<PathBuf>,
    pub no_run: bool,
    pub about: Vec<About>,
    pub reruns: Vec<PathBuf>,
    pub name: Option<String>,
    pub only: Vec<PathBuf>,
    pub shard: Option<Shard>,
    pub single_file: bool,
    pub emit_messages: Option<PathBuf>,
}

impl Config {
    /// A flag beats a builder call, which beats the file.
    pub fn resolve(flags: Flags, builder: Settings) -> Result<Self> {
        let settings_file = SettingsFile::read(flags.config_file.as_deref())?;
        let source = Source::resolve(&flags, &settings_file)?;
        let workers = WorkerSettings::resolve(&flags, &settings_file);
        let explores = workers
            .as_ref()
            .is_some_and(|workers| workers.hints.is_some());
        let file = settings_file.settings.clone();
        let given = flags.settings;

        let names_features =
            given.features.is_some() || (builder.features.is_none() && file.features.is_some());
        let feature_paths = match given.features.or(builder.features) {
            Some(paths) => paths.0,
            None => settings_file.feature_paths(),
        };
        let approved_in_file = settings_file.path_or(file.approved, DEFAULT_APPROVED);
        let out_in_file = settings_file.path_or(file.out, "target/rulebook");

        let selection_tags = builder.tags.or(file.tags).unwrap_or_default();
        let whole = given.whole.or(file.whole).unwrap_or(false);
        let cores = thread::available_parallelism().ok();
        let jobs = given.jobs.or(builder.jobs).or(file.jobs).or(cores);
        let timeout = given.timeout.or(builder.timeout).or(file.timeout);
        let links = file.links.unwrap_or_default();
        let site = file.site.unwrap_or_default();
        let mut about = flags.about;
        // An empty value is what a variable that is not set gives.
        about.retain(|line| !line.value.is_empty());
        let scrub = file.scrub.unwrap_or_default();
        // A program's own rules are about its World, and not about a suite that it runs for a team.
        let always = file.always.or(builder.always.filter(|_| workers.is_none()));
        let guidance = GuidanceSettings {
            scrub: scrub.clone(),
            always: always.unwrap_or_default(),
            explore: file.explore,
        };

        Ok(Self {
            settings_file: flags.config_file.unwrap_or(file::NAME.into()),
            whole: whole && !matches!(source, Source::SpecsOnly),
            source,
            workers,
            title: file.title,
            features: tree::shared_root(&feature_paths),
            feature_paths,
            names_features,
            approved: given
                .approved
                .or(builder.approved)
                .unwrap_or(approved_in_file),
            out: given.out.or(builder.out).unwrap_or(out_in_file),
            selection: Selection {
                tags: selection_tags,
                explores,
                ..builder.selection
            },
            jobs: jobs.map_or(1, NonZero::get).min(MOST_JOBS),
            at_once: builder.at_once.map_or(usize::MAX, NonZero::get),
            timeout: timeout.map(|timeout| timeout.0),
            repo_url: unless_empty(given.repo_url).or(unless_empty(file.repo_url)),
            links: links
                .into_iter()
                .map(|(start, address)| (start, address.0))
                .collect(),
            scrub,
            guidance,
            show_only: file.attachments.unwrap_or_default().show_only,
            images: file.images.unwrap_or_default(),
            target_among_others: builder.target_among_others,
            runs: settings_file.path_of(file.runs),
            logo: settings_file.path_of(site.logo),
            stylesheet: settings_file.path_of(site.stylesheet),
            about,
            tags: given.tags.unwrap_or_default(),
            // An empty name is no filter. It is what a variable that is not set gives.
            name: flags.name.filter(|name| !name.is_empty()),
            only: flags.only,
            picked: None,
            shard: flags.shard,
            single_file: flags.single_file,
            emit_messages: flags.emit_messages,
        })
    }

    /// Tells a problem as the reason why the settings' `[explore]` cannot be followed.
    pub(super) fn at_explore_table(&self, problem: Problem) -> Problem {
        let cause = format!("[explore] cannot be followed: {}", problem.cause);
        let help = format!(
            "{}\nTo run without exploring, remove that table.",
            problem.help
        );
        Problem::new(cause, help).at(self.settings_file.display(), 0)
    }
}

fn unless_empty(address: Option<Address>) -> Option<String> {
    address
        .map(|address| address.0)
        .filter(|text| !text.is_empty())
}
