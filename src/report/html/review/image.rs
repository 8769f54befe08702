//! Draws two images as one that flips, with each changed region ringed and enlarged.

use std::fmt::Write;

use crate::{
    approval::differences::image::{Changed, Region, Size},
    model::OldAndNew,
};

const MOST_RINGED: usize = 30;
const MOST_ENLARGED: usize = 3;
/// How many pixels around a changed region are shown with it.
const MARGIN: u32 = 12;
const GREATEST_ZOOM: u32 = 6;

/// `number` tells this drawing from others of the same images.
pub fn draw(out: &mut String, addresses: OldAndNew<String>, changed: &Changed, number: usize) {
    let old = Layer::new(number, "was", addresses.old, changed.sizes.old);
    let new = Layer::new(number, "now", addresses.new, changed.sizes.new);
    let width = old.width.max(new.width);
    let height = old.height.max(new.height);

    let mut regions = Vec::new();
    for region in changed.regions.iter().take(MOST_RINGED) {
        regions.push(Region {
            left: region.left.saturating_sub(MARGIN),
            top: region.top.saturating_sub(MARGIN),
            right: width.min(region.right + MARGIN),
            bottom: height.min(region.bottom + MARGIN),
        });
    }

    for region in regions.iter().take(MOST_ENLARGED) {
        out.push_str(r#"<div class="pair">"#);
        old.draw_enlarged(out, "Was", region);
        new.draw_enlarged(out, "Now", region);
        out.push_str("</div>");
    }

    out.push_str(r#"<div class="flip">"#);
    out.push_str(r#"<label><input type="checkbox"> Flip to the old image</label>"#);
    out.push_str(r#"<svg role="img" aria-label="The image, with what changed ringed" "#);
    _ = write!(
        out,
        r#"viewBox="0 0 {width} {height}" style="max-width:{width}px">"#
    );
    old.draw(out);
    new.draw(out);
    draw_hatching(out, &changed.ignored, number);
    for region in &regions {
        draw_ring(out, region);
    }
    out.push_str("</svg>");
    if !changed.ignored.is_empty() {
        out.push_str(r#"<p class="note">The gate ignores what is hatched.</p>"#);
    }
    out.push_str("</div>");
}

/// Covers the ignored regions with dark and pale stripes, which show on any colour.
fn draw_hatching(out: &mut String, regions: &[Region], number: usize) {
    if regions.is_empty() {
        return;
    }
    _ = write!(
        out,
        r#"<pattern id="hatch-{number}" width="10" height="10" "#
    );
    out.push_str(r#"patternUnits="userSpaceOnUse" patternTransform="rotate(45)">"#);
    out.push_str(r##"<path d="M1 0v10" stroke="#000" stroke-width="2" opacity=".6"/>"##);
    out.push_str(r##"<path d="M3 0v10" stroke="#fff" stroke-width="2" opacity=".6"/></pattern>"##);
    for region in regions {
        _ = write!(
            out,
            r#"<rect x="{}" y="{}" width="{}" height="{}" fill="url(#hatch-{number})"/>"#,
            region.left,
            region.top,
            region.width(),
            region.height()
        );
    }
}

/// One of the two images. It is in the page once, and each enlargement refers to it by its id.
struct Layer {
    id: String,
    class: &'static str,
    address: String,
    width: u32,
    height: u32,
}

impl Layer {
    fn new(number: usize, class: &'static str, address: String, size: Size) -> Self {
        let Size { width, height } = size;
        Self {
            id: format!("image-{number}-{class}"),
            class,
            address,
            width,
            height,
        }
    }

    fn draw(&self, out: &mut String) {
        _ = write!(
            out,
            r#"<g class="{}"><image id="{}" width="{}" height="{}" href="{}"/></g>"#,
            self.class, self.id, self.width, self.height, self.address
        );
    }

    fn draw_enlarged(&self, out: &mut String, heading: &str, region: &Region) {
        _ = write!(out, "<div><h4>{heading}, enlarged</h4>");
        _ = write!(
            out,
            r#"<svg class="zoom" role="img" aria-label="{heading}: the changed region" "#
        );
        _ = write!(
            out,
            r#"viewBox="{} {} {} {}" style="max-width:{}px">"#,
            region.left,
            region.top,
            region.width(),
            region.height(),
            GREATEST_ZOOM * region.width()
        );
        _ = write!(out, r##"<use href="#{}"/></svg></div>"##, self.id);
    }
}

/// The pale halo keeps the ring visible on any colour.
fn draw_ring(out: &mut String, region: &Region) {
    for class in ["halo", "ring"] {
        _ = write!(
            out,
            r#"<rect class="{class}" x="{}" y="{}" width="{}" height="{}" rx="8"/>"#,
            region.left,
            region.top,
            region.width(),
            region.height()
        );
    }
}
