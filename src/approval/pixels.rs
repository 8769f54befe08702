//! Decodes images, and measures how their pixels differ.

use std::{fmt, io::Cursor};

use image::{
    AnimationDecoder, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader,
    ImageResult, Limits, Pixel, Rgba, RgbaImage,
    codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder},
};

use super::regions::{Region, Tiles};
use crate::model::OldAndNew;

/// A larger image is not decoded, since a small file can claim any size.
const MOST_PIXELS: u64 = 25_000_000;

#[derive(Clone, Copy, Default, PartialEq, Hash)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    fn of(image: &RgbaImage) -> Self {
        Self {
            width: image.width(),
            height: image.height(),
        }
    }

    pub fn area(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}×{}", self.width, self.height)
    }
}

/// How two images differ, when their top left corners are laid on each other.
#[derive(Clone, Default)]
pub struct Changed {
    pub sizes: OldAndNew<Size>,
    /// How many of the pixels that both have moved further than is allowed.
    pub pixels: u64,
    /// Where those are. The largest region comes first.
    pub regions: Vec<Region>,
    /// The furthest that any other pixel moved, out of 255.
    pub farthest_drift: u8,
    /// The regions that were not compared, and how many pixels differ in them.
    pub ignored: Vec<Region>,
    pub ignored_pixels: u64,
}

impl Changed {
    /// `allowed` is how far a colour may move, out of 255.
    pub fn between(images: &OldAndNew<RgbaImage>, allowed: u8, ignored: &[Region]) -> Self {
        let mut changed = Self {
            sizes: OldAndNew {
                old: Size::of(&images.old),
                new: Size::of(&images.new),
            },
            ignored: ignored.to_vec(),
            ..Self::default()
        };
        let mut tiles = Tiles::default();
        for (y, (old_row, new_row)) in (0..).zip(images.old.rows().zip(images.new.rows())) {
            let mut columns = Vec::new();
            for (x, (old, new)) in (0..).zip(old_row.zip(new_row)) {
                let distance = distance(old, new);
                if distance == 0 {
                    continue;
                }
                if ignored.iter().any(|region| region.holds(x, y)) {
                    changed.ignored_pixels += 1;
                } else if distance > allowed {
                    columns.push(x);
                } else {
                    changed.farthest_drift = changed.farthest_drift.max(distance);
                }
            }
            tiles.add_row(y, &columns);
            changed.pixels += columns.len() as u64;
        }
        changed.regions = tiles.into_regions();
        changed
    }

    pub fn is_resized(&self) -> bool {
        self.sizes.old != self.sizes.new
    }

    /// How many pixels both images have.
    pub fn shared_area(&self) -> u64 {
        let OldAndNew { old, new } = self.sizes;
        let shared = Size {
            width: old.width.min(new.width),
            height: old.height.min(new.height),
        };
        shared.area()
    }

    /// The pixels that `max-pixels` counts: those that moved too far, came or went.
    pub fn pixels_to_excuse(&self) -> u64 {
        let came = self.sizes.new.area() - self.shared_area();
        let went = self.sizes.old.area() - self.shared_area();
        self.pixels + came + went
    }

    pub fn is_identical(&self) -> bool {
        self.pixels_to_excuse() == 0 && self.farthest_drift == 0 && self.ignored_pixels == 0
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
    if (Size { width, height }).area() > MOST_PIXELS {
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
