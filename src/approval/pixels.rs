//! Decides when two images count as the same, by the `[images]` settings.

use std::io::Cursor;

use image::{
    AnimationDecoder, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader,
    ImageResult, Limits, Pixel, Rgba, RgbaImage,
    codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder},
};
use serde::Deserialize;

use crate::model::OldAndNew;

/// A larger image is not decoded, since a small file can claim any size.
const MOST_PIXELS: u64 = 25_000_000;

/// By default, every pixel must be the same.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Tolerance {
    tolerance: Drift,
    /// How many pixels may drift further.
    max_pixels: u64,
}

/// How far any one of a pixel's red, green, blue and opacity may move, out of 255.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
struct Drift(u8);

impl TryFrom<f64> for Drift {
    type Error = &'static str;

    fn try_from(share: f64) -> Result<Self, Self::Error> {
        if (0.0..=1.0).contains(&share) {
            Ok(Self((share * 255.0) as u8))
        } else {
            Err("write a number from 0 to 1")
        }
    }
}

impl Tolerance {
    /// Whether a pixel has moved further than `tolerance` allows.
    pub fn is_exceeded(self, old: &Rgba<u8>, new: &Rgba<u8>) -> bool {
        distance(old, new) > self.tolerance.0
    }

    /// Files that cannot be decoded are equal only byte for byte.
    pub fn admits(self, files: OldAndNew<&[u8]>) -> bool {
        let (Ok(old), Ok(new)) = (decode(files.old), decode(files.new)) else {
            return false;
        };
        if old.dimensions() != new.dimensions() {
            return false;
        }
        let pairs = old.pixels().zip(new.pixels());
        let changed = pairs.filter(|(old, new)| self.is_exceeded(old, new));
        changed.count() as u64 <= self.max_pixels
    }
}

/// How far the channel that moved most has moved.
fn distance(old: &Rgba<u8>, new: &Rgba<u8>) -> u8 {
    // The colour of a pixel that cannot be seen is of no account.
    if old == new || (old.alpha() == 0 && new.alpha() == 0) {
        return 0;
    }
    let moves = (0..4).map(|channel| old[channel].abs_diff(new[channel]));
    moves.max().unwrap_or(0)
}

/// Why an image has no pixels to compare. Its text ends a sentence that starts with "The image".
#[derive(Debug, thiserror::Error)]
pub enum Undecodable {
    #[error("has over {} million pixels, so they are not compared", MOST_PIXELS / 1_000_000)]
    TooLarge,
    #[error("is animated, so its pixels are not compared")]
    Animated,
    #[error("cannot be read as an image")]
    Damaged,
}

impl From<ImageError> for Undecodable {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Limits(_) => Self::TooLarge,
            _ => Self::Damaged,
        }
    }
}

/// The pixels as a browser shows them.
pub fn decode(bytes: &[u8]) -> Result<RgbaImage, Undecodable> {
    let format = image::guess_format(bytes)?;
    let mut limits = Limits::default();
    limits.max_alloc = Some(8 * MOST_PIXELS);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);

    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err(Undecodable::TooLarge);
    }
    // Only its first picture would be decoded, and a change in the others would pass.
    if is_animated(format, bytes)? {
        return Err(Undecodable::Animated);
    }

    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

fn is_animated(format: ImageFormat, bytes: &[u8]) -> ImageResult<bool> {
    let file = Cursor::new(bytes);
    match format {
        ImageFormat::Png => PngDecoder::new(file)?.is_apng(),
        ImageFormat::WebP => Ok(WebPDecoder::new(file)?.has_animation()),
        ImageFormat::Gif => {
            let mut frames = GifDecoder::new(file)?.into_frames();
            Ok(frames.nth(1).is_some())
        }
        _ => Ok(false),
    }
}
