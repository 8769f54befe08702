//! What our own streams say about their run, in the id of `testRunStarted`.

use std::fmt;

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

impl fmt::Display for RunId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{PREFIX}{}", self.specs)?;
        let flags = [
            (self.is_filtered, "filtered"),
            (self.has_selection, "selected"),
            (self.is_as_written, "as-written"),
        ];
        for (_, flag) in flags.into_iter().filter(|(is_set, _)| *is_set) {
            write!(out, ";{flag}")?;
        }
        self.shard
            .map_or(Ok(()), |shard| write!(out, ";shard={shard}"))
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

/// If any stream is a shard, the streams must be exactly the shards of one run.
pub fn check_shards(streams: &[(&str, Option<&RunId>)]) -> Result {
    let Some((first_file, first, count)) = streams
        .iter()
        .find_map(|(file, id)| Some((file, (*id)?, (*id)?.shard?.count)))
    else {
        return Ok(());
    };
    let help = "Give --messages each shard of one run once, all made from the same commit with the same options.";
    let mut seen = std::collections::BTreeMap::new();
    for (file, id) in streams {
        let cause = match id.and_then(|id| Some((id, id.shard?))) {
            None => format!("this is not a shard, but {first_file} is"),
            Some((id, shard)) if id.specs != first.specs => {
                format!("shard {shard} was run from different specs or filters than {first_file}")
            }
            Some((_, shard)) if shard.count != count => {
                format!("this is shard {shard}, but {first_file} is one of {count}")
            }
            Some((_, shard)) => match seen.insert(shard.index, file) {
                Some(other) => format!("shard {shard} is repeated: it is also in {other}"),
                None => continue,
            },
        };
        return Err(Problem::new(cause, help).at(file, 0).into());
    }
    let missing: Vec<String> = (1..=count)
        .filter(|index| !seen.contains_key(index))
        .take(20)
        .map(|index| format!("{index}/{count}"))
        .collect();
    match &missing[..] {
        [] => Ok(()),
        [shard] => Err(Problem::new(format!("shard {shard} is missing"), help).into()),
        shards => Err(Problem::new(
            format!(
                "{} shards are missing: {}",
                count - seen.len(),
                shards.join(", ")
            ),
            help,
        )
        .into()),
    }
}
