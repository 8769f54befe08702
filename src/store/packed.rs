//! Records are stored packed with gzip, under a hash of what they hold.
//!
//! The name does not depend on the packed bytes, which another version of the packer may change.

use std::io::{Read, Write};

use flate2::{Compression, bufread::GzDecoder, write::GzEncoder};

use crate::{model::naming::RECORD_EXTENSION, text::content_hash};

/// No exploration within its limits comes near this, so a larger record is a damaged one.
const MOST_BYTES: u64 = 1 << 30;

pub struct Packed {
    pub name: String,
    pub data: Vec<u8>,
}

pub fn pack(json: &[u8]) -> Packed {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    let data = encoder.write_all(json).and_then(|()| encoder.finish());
    Packed {
        name: name_for(json),
        data: data.expect("writing to memory cannot fail"),
    }
}

/// `None` unless the data is whole, and holds what its name says.
pub fn unpack(name: &str, data: &[u8]) -> Option<Vec<u8>> {
    let mut json = Vec::new();
    let mut decoder = GzDecoder::new(data);
    decoder
        .by_ref()
        .take(MOST_BYTES)
        .read_to_end(&mut json)
        .ok()?;
    let has_more = !decoder.into_inner().is_empty();
    (!has_more && name_for(&json) == name).then_some(json)
}

fn name_for(json: &[u8]) -> String {
    format!("{}{RECORD_EXTENSION}", content_hash(json))
}
