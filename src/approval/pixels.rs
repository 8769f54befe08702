//! When two images count as the same: `[images]`.

use std::io::Cursor;

use image::{
    AnimationDecoder, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader,
    ImageResult, Limits, Rgba, RgbaImage,
    codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder},
};
use serde::Deserialize;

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
    pub fn is_passed_by(self, was: &Rgba<u8>, now: &Rgba<u8>) -> bool {
        // The colour of a pixel that cannot be seen is of no account.
        was != now
            && (was[3], now[3]) != (0, 0)
            && was
                .0
                .iter()
                .zip(now.0)
                .any(|(was, now)| was.abs_diff(now) > self.tolerance.0)
    }

    /// Files that cannot be decoded are equal only byte for byte.
    pub fn admits(self, old: &[u8], new: &[u8]) -> bool {
        let (Ok(old), Ok(new)) = (decode(old), decode(new)) else {
            return false;
        };
        let drifted = old
            .pixels()
            .zip(new.pixels())
            .filter(|(was, now)| self.is_passed_by(was, now));
        old.dimensions() == new.dimensions() && drifted.count() as u64 <= self.max_pixels
    }
}

/// The pixels as a browser shows them. The error ends a sentence that starts with "The image".
pub fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    let too_large = || {
        format!(
            "has over {} million pixels, so they are not compared",
            MOST_PIXELS / 1_000_000
        )
    };
    let reason = |error| match error {
        ImageError::Limits(_) => too_large(),
        _ => "cannot be read as an image".into(),
    };
    let mut limits = Limits::default();
    limits.max_alloc = Some(8 * MOST_PIXELS);
    let mut reader = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()
        .map_err(|error| reason(error.into()))?;
    reader.limits(limits);
    let format = reader.format();
    let mut decoder = reader.into_decoder().map_err(reason)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err(too_large());
    }
    // Only its first picture would be decoded, and a change in the others would pass.
    if is_animated(format, bytes).map_err(reason)? {
        return Err("is animated, so its pixels are not compared".into());
    }
    let orientation = decoder.orientation().map_err(reason)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(reason)?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

fn is_animated(format: Option<ImageFormat>, bytes: &[u8]) -> ImageResult<bool> {
    Ok(match format {
        Some(ImageFormat::Png) => PngDecoder::new(Cursor::new(bytes))?.is_apng()?,
        Some(ImageFormat::WebP) => WebPDecoder::new(Cursor::new(bytes))?.has_animation(),
        Some(ImageFormat::Gif) => GifDecoder::new(Cursor::new(bytes))?
            .into_frames()
            .nth(1)
            .is_some(),
        _ => false,
    })
}
