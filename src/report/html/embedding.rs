//! Puts the images and downloads into the single file.

use std::{collections::HashMap, sync::LazyLock};

use regex::{Captures, Regex};

use super::{Loader, links::data_url};
use crate::model::naming::IMAGES;

/// Once the copies of one file take this much, a script gives its later uses the data of its first.
const MOST_COPIED_BYTES: usize = 256 * 1024;

/// This matches a tag up to its address of a stored file. Users' text is escaped, so it is ours.
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    let tag = r#"<(?:img|a|video)(?: [^<>"]*(?:"[^"]*")?)*? "#;
    Regex::new(&format!(r#"({tag})(src|href)="{IMAGES}/([0-9a-z.]+)""#)).expect("it is valid")
});

struct EmbeddedFile {
    data_url: String,
    uses: usize,
}

pub fn with_data(page: &str, load: &Loader) -> String {
    let mut files = HashMap::new();
    let page = REFERENCE.replace_all(page, |found: &Captures| embed(found, &mut files, load));
    page.into_owned()
}

fn embed(found: &Captures, files: &mut HashMap<String, EmbeddedFile>, load: &Loader) -> String {
    let (_, [tag, attribute, name]) = found.extract();
    let file = files.entry(name.into()).or_insert_with(|| EmbeddedFile {
        data_url: data_url(name, &load(name).unwrap_or_default()),
        uses: 0,
    });
    file.uses += 1;

    let data = &file.data_url;
    if file.uses == 1 {
        format!(r#"{tag}data-file="{name}" {attribute}="{data}""#)
    } else if file.uses * data.len() <= MOST_COPIED_BYTES {
        format!(r#"{tag}{attribute}="{data}""#)
    } else {
        format!(r#"{tag}data-same="{name}""#)
    }
}
