//! Puts the images and downloads into the single file.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::{Captures, Regex};

use super::links::data_url;
use crate::model::naming::IMAGES;

/// The copies of one file may take this much. Its later uses get their data from its first, by script.
const MOST_COPIED_BYTES: usize = 256 << 10;

/// Users' text is escaped, so these tags are ours.
static USE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(
        r#"(<(?:img|a|video)(?: [^<>"]*(?:"[^"]*")?)*? )(src|href)="{IMAGES}/([0-9a-z.]+)""#
    ))
    .expect("it is valid")
});

pub fn with_data(page: &str, load: impl Fn(&str) -> Option<Vec<u8>>) -> String {
    let mut files = HashMap::<String, (String, usize)>::default();
    let embed = |found: &Captures| {
        let (_, [opening, attribute, name]) = found.extract();
        let (data, uses) = files
            .entry(name.into())
            .or_insert_with(|| (data_url(name, &load(name).unwrap_or_default()), 0));
        *uses += 1;
        if *uses == 1 {
            format!(r#"{opening}data-file="{name}" {attribute}="{data}""#)
        } else if *uses * data.len() <= MOST_COPIED_BYTES {
            format!(r#"{opening}{attribute}="{data}""#)
        } else {
            format!(r#"{opening}data-same="{name}""#)
        }
    };
    USE.replace_all(page, embed).into()
}
