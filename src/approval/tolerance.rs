//! The `[images]` settings: how far an image may be from its approved copy, and still pass.

use std::num::NonZero;

use serde::Deserialize;

use super::regions::Region;
use crate::{model::media, store::ShowOnly};

/// By default, every pixel must be the same.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Tolerance {
    tolerance: Drift,
    /// How many pixels may drift further, or be in only one of the two images.
    pub(super) max_pixels: u64,
    ignore: Vec<IgnoredRegion>,
}

/// How far any one of a pixel's red, green, blue and opacity may move, from 0 to 1.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
struct Drift(f64);

impl TryFrom<f64> for Drift {
    type Error = &'static str;

    fn try_from(share: f64) -> Result<Self, Self::Error> {
        if (0.0..=1.0).contains(&share) {
            Ok(Self(share))
        } else {
            Err("write a number from 0 to 1")
        }
    }
}

/// One `[[images.ignore]]`.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
struct IgnoredRegion {
    /// Without a name, the region is in every image.
    name: Option<ImageName>,
    x: u32,
    y: u32,
    width: NonZero<u32>,
    height: NonZero<u32>,
}

/// It is matched as a name in `show-only` is.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
struct ImageName(ShowOnly);

impl TryFrom<String> for ImageName {
    type Error = regex::Error;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        ShowOnly::try_from(vec![name]).map(Self)
    }
}

impl Tolerance {
    /// How far a colour may move, from 0 to 1.
    pub(super) fn share(&self) -> f64 {
        self.tolerance.0
    }

    /// How far a colour may move, out of 255.
    pub(super) fn steps(&self) -> u8 {
        (self.share() * 255.0) as u8
    }

    /// The regions that are not compared in the image with this caption and file.
    pub(super) fn ignored_in(&self, caption: &str, file_name: &str) -> Vec<Region> {
        let media_type = media::type_of(file_name);
        let name = attachment_name(caption, media_type);

        let mut regions = Vec::new();
        for ignored in &self.ignore {
            if ignored
                .name
                .as_ref()
                .is_none_or(|it| it.0.covers(media_type, name))
            {
                regions.push(Region {
                    left: ignored.x,
                    top: ignored.y,
                    right: ignored.x.saturating_add(ignored.width.get()),
                    bottom: ignored.y.saturating_add(ignored.height.get()),
                });
            }
        }
        regions
    }
}

/// An attachment's caption is its name, and then its type in brackets. Any other is all name.
fn attachment_name<'a>(caption: &'a str, media_type: &str) -> &'a str {
    match caption.rsplit_once(" (") {
        Some((name, rest)) if rest.eq_ignore_ascii_case(&format!("{media_type})")) => name,
        _ => caption,
    }
}
