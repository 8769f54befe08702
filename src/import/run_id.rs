//! Writes and reads what our own streams say about their run, in the id of `testRunStarted`.

use std::{collections::BTreeMap, fmt};

use super::reading::Run;
use crate::{
    problem::{Problem, Result},
    spec::select::Shard,
};

#[derive(Clone, Debug)]
pub struct RunId {
    /// A hash of the specs and the filters, equal for all shards of a run.
    pub specs: String,
    pub shard: Option<Shard>,
    pub is_filtered: bool,
    /// Whether a standing selection left scenarios of its documents out.
    pub has_selection: bool,
    /// The first release tidied the text of its sources.
    pub is_as_written: bool,
}

const PREFIX: &str = "rulebook-1;specs=";

const SHARDS_HELP: &str = "Give --messages each shard of one run once, all made from the same commit with the same options.";
const MOST_SHARDS_LISTED: usize = 20;

impl fmt::Display for RunId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{PREFIX}{}", self.specs)?;
        if self.is_filtered {
            out.write_str(";filtered")?;
        }
        if self.has_selection {
            out.write_str(";selected")?;
        }
        if self.is_as_written {
            out.write_str(";as-written")?;
        }
        if let Some(shard) = self.shard {
            write!(out, ";shard={shard}")?;
        }
        Ok(())
    }
}

impl RunId {
    pub fn parse(id: &str) -> Option<Self> {
        let fields: Vec<&str> = id.strip_prefix(PREFIX)?.split(';').collect();
        let shard = fields
            .iter()
            .find_map(|field| field.strip_prefix("shard=")?.parse().ok());
        Some(Self {
            specs: fields[0].into(),
            shard,
            is_filtered: fields.contains(&"filtered"),
            has_selection: fields.contains(&"selected"),
            is_as_written: fields.contains(&"as-written"),
        })
    }
}

/// A run that is one shard of a larger one.
struct ShardRun<'a> {
    file: &'a str,
    specs: &'a str,
    shard: Shard,
}

impl<'a> ShardRun<'a> {
    fn of(run: &'a Run) -> Option<Self> {
        let id = run.id.as_ref()?;
        Some(Self {
            file: &run.file,
            specs: &id.specs,
            shard: id.shard?,
        })
    }
}

/// If any of the runs is a shard, they must be exactly the shards of one larger run.
pub fn check_shards(runs: &[&Run]) -> Result {
    let Some(first) = runs.iter().find_map(|run| ShardRun::of(run)) else {
        return Ok(());
    };

    let mut files_by_index = BTreeMap::new();
    for run in runs {
        add_shard(run, &first, &mut files_by_index)
            .map_err(|cause| Problem::new(cause, SHARDS_HELP).at(&run.file, 0))?;
    }

    let count = first.shard.count;
    let missing: Vec<String> = (1..=count)
        .filter(|index| !files_by_index.contains_key(index))
        .take(MOST_SHARDS_LISTED)
        .map(|index| format!("{index}/{count}"))
        .collect();
    let cause = match missing.as_slice() {
        [] => return Ok(()),
        [shard] => format!("shard {shard} is missing"),
        shards => {
            let missing_count = count - files_by_index.len();
            format!("{missing_count} shards are missing: {}", shards.join(", "))
        }
    };
    Err(Problem::new(cause, SHARDS_HELP).into())
}

/// The error says why `run` does not go with the shards before it.
fn add_shard<'a>(
    run: &'a Run,
    first: &ShardRun,
    files_by_index: &mut BTreeMap<usize, &'a str>,
) -> Result<(), String> {
    let first_file = first.file;
    let Some(ShardRun { file, specs, shard }) = ShardRun::of(run) else {
        return Err(format!("this is not a shard, but {first_file} is"));
    };
    if specs != first.specs {
        return Err(format!(
            "shard {shard} was run from different specs or filters than {first_file}"
        ));
    }
    let count = first.shard.count;
    if shard.count != count {
        return Err(format!(
            "this is shard {shard}, but {first_file} is one of {count}"
        ));
    }
    match files_by_index.insert(shard.index, file) {
        Some(other) => Err(format!("shard {shard} is repeated: it is also in {other}")),
        None => Ok(()),
    }
}
