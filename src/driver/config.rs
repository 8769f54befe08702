//! What a run is to do, settled from the flags, the builder, `rulebook.toml` and the defaults.

use std::{
    collections::{BTreeMap, BTreeSet},
    num::NonZero,
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use super::config_file;
use crate::{
    approval::Tolerance,
    import::Named,
    problem::Result,
    scrub::Scrub,
    spec::{
        select::{Selection, Shard, Tags},
        tree,
    },
    store::ShowOnly,
};

/// More threads than this only cost memory.
const MOST_JOBS: usize = 256;

#[derive(Clone)]
pub struct Config {
    pub title: Option<String>,
    /// The root of the specs. With several paths, the folder that holds them all.
    pub features: PathBuf,
    pub feature_paths: Vec<PathBuf>,
    /// Whether the user named the specs, which must then be there.
    pub names_features: bool,
    pub approved: PathBuf,
    pub out: PathBuf,
    /// The files to take the run from. With none, the run is live.
    pub results: Vec<Named>,
    /// Later attempts at the scenarios of those.
    pub reruns: Vec<Named>,
    /// Whether to make the books from the specs alone.
    pub no_run: bool,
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
    pub show_only: ShowOnly,
    pub images: Tolerance,

    /// These narrow the suite, and make a partial run.
    pub tags: Tags,
    pub name: Option<String>,
    pub only: Vec<PathBuf>,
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
    pub results: Option<Vec<PathBuf>>,
    pub tags: Option<Tags>,
    pub whole: Option<bool>,
    pub jobs: Option<NonZero<usize>>,
    pub timeout: Option<Timeout>,
    pub repo_url: Option<Address>,
    pub links: Option<BTreeMap<String, Address>>,
    pub scrub: Option<Scrub>,
    pub attachments: Option<AttachmentSettings>,
    pub images: Option<Tolerance>,
    /// Only a program can give these.
    #[serde(skip)]
    pub selection: Selection,
    #[serde(skip)]
    pub at_once: Option<NonZero<usize>>,
}

#[derive(Clone, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct AttachmentSettings {
    show_only: ShowOnly,
}

impl Config {
    /// A flag beats a builder call, which beats the file. `file` is what `--config` names.
    pub fn resolve(flags: Settings, builder: Settings, file: Option<&Path>) -> Result<Self> {
        let (folder, file) = config_file::read(file)?;
        let names_features =
            flags.features.is_some() || (builder.features.is_none() && file.features.is_some());
        let in_folder = |path: &Path| config_file::relative_to(&folder, path);
        let path = |given: Option<PathBuf>, in_file: Option<PathBuf>, default: &str| {
            given.unwrap_or_else(|| in_folder(&in_file.unwrap_or(default.into())))
        };
        let in_file = || {
            file.features
                .map_or(vec!["features".into()], |paths| paths.0)
                .iter()
                .map(|it| in_folder(it))
                .collect()
        };
        let feature_paths: Vec<PathBuf> = flags
            .features
            .or(builder.features)
            .map_or_else(in_file, |paths| paths.0);
        let jobs = flags
            .jobs
            .or(builder.jobs)
            .or(file.jobs)
            .or_else(|| std::thread::available_parallelism().ok());
        Ok(Self {
            title: file.title,
            features: tree::shared_root(&feature_paths),
            feature_paths,
            at_once: builder.at_once.map_or(usize::MAX, NonZero::get),
            names_features,
            approved: path(
                flags.approved.or(builder.approved),
                file.approved,
                "docs/rules",
            ),
            out: path(flags.out.or(builder.out), file.out, "target/rulebook"),
            results: match flags.results {
                Some(arguments) => arguments
                    .iter()
                    .map(|argument| Named::parse(argument, Path::to_owned))
                    .collect(),
                None => file
                    .results
                    .iter()
                    .flatten()
                    .map(|entry| Named::parse(entry, in_folder))
                    .collect(),
            },
            reruns: Vec::new(),
            no_run: false,
            links: file
                .links
                .into_iter()
                .flatten()
                .map(|(start, url)| (start, url.0))
                .collect(),
            scrub: file.scrub.unwrap_or_default(),
            show_only: file.attachments.unwrap_or_default().show_only,
            images: file.images.unwrap_or_default(),
            selection: Selection {
                tags: builder.tags.or(file.tags).unwrap_or_default(),
                ..builder.selection
            },
            whole: flags.whole.or(file.whole).unwrap_or(false),
            jobs: jobs.map_or(1, NonZero::get).min(MOST_JOBS),
            timeout: flags
                .timeout
                .or(builder.timeout)
                .or(file.timeout)
                .map(|timeout| timeout.0),
            repo_url: [flags.repo_url, file.repo_url]
                .into_iter()
                .flatten()
                .map(|url| url.0)
                .find(|url| !url.is_empty()),
            tags: flags.tags.unwrap_or_default(),
            name: None,
            only: Vec::new(),
            picked: None,
            shard: None,
            single_file: false,
            emit_messages: None,
        })
    }
}

/// One path or several, and never none.
#[derive(Clone, serde::Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Paths(Vec<PathBuf>);

impl Paths {
    pub fn of(paths: Vec<PathBuf>) -> Option<Self> {
        (!paths.is_empty()).then_some(Self(paths))
    }
}

impl TryFrom<toml::Value> for Paths {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let values = value
            .as_array()
            .map_or(std::slice::from_ref(&value), Vec::as_slice);
        let paths: Option<_> = values
            .iter()
            .map(|value| value.as_str().map(PathBuf::from))
            .collect();
        paths
            .and_then(Self::of)
            .ok_or("write a path in quotes, or a list of them")
    }
}

#[derive(Clone, Copy, serde::Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Timeout(pub Duration);

impl FromStr for Timeout {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let units = [
            ("ms", 0.001),
            ("s", 1.0),
            ("m", 60.0),
            ("h", 3600.0),
            ("", 1.0),
        ];
        let in_seconds = |(unit, size): (&str, f64)| {
            Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * size)
        };
        match units.into_iter().find_map(in_seconds) {
            Some(seconds) if (0.001..1e8).contains(&seconds) => {
                Ok(Self(Duration::from_secs_f64(seconds)))
            }
            _ => Err("write a time such as 30, 500ms or 2m"),
        }
    }
}

impl TryFrom<toml::Value> for Timeout {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match value {
            toml::Value::Integer(seconds) => seconds.to_string().parse(),
            toml::Value::Float(seconds) => seconds.to_string().parse(),
            other => other.as_str().unwrap_or_default().parse(),
        }
    }
}

/// It may be empty, as a CI variable that is not set is.
#[derive(Clone, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Address(String);

impl TryFrom<String> for Address {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.is_empty() || text.starts_with("https://") || text.starts_with("http://") {
            Ok(Self(text))
        } else {
            Err("write an address that starts with https://")
        }
    }
}
