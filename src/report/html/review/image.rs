//! Two images as one that flips, with each changed region ringed and enlarged.

use std::fmt::Write;

use crate::{
    approval::differences::image::{Changed, Region},
    report::html::figure::FrameWriter,
};

const MOST_RINGED: usize = 30;
const MOST_ENLARGED: usize = 3;
const MARGIN: u32 = 12;

/// `id` tells this drawing from others of the same images.
pub fn draw(
    out: &mut String,
    writer: &FrameWriter,
    names: [&str; 2],
    changed: &Changed,
    id: usize,
) {
    let id = format!("image-{id}");
    let [(old_width, old_height), (new_width, new_height)] = changed.sizes;
    let (width, height) = (old_width.max(new_width), old_height.max(new_height));
    let with_margin = |region: &Region| Region {
        left: region.left.saturating_sub(MARGIN),
        top: region.top.saturating_sub(MARGIN),
        right: width.min(region.right + MARGIN),
        bottom: height.min(region.bottom + MARGIN),
    };
    for region in changed.regions.iter().take(MOST_ENLARGED).map(with_margin) {
        let view = format!(
            "{} {} {} {}",
            region.left,
            region.top,
            region.width(),
            region.height()
        );
        out.push_str(r#"<div class="pair">"#);
        for (side, heading) in [("was", "Was"), ("now", "Now")] {
            _ = write!(
                out,
                r##"<div><h4>{heading}, enlarged</h4><svg class="zoom" role="img" aria-label="{heading}: the changed region" viewBox="{view}" style="max-width:{}px"><use href="#{id}-{side}"/></svg></div>"##,
                6 * region.width()
            );
        }
        out.push_str("</div>");
    }
    _ = write!(
        out,
        r#"<div class="flip"><label><input type="checkbox"> Flip to the old image</label><svg role="img" aria-label="The image, with what changed ringed" viewBox="0 0 {width} {height}" style="max-width:{width}px">"#
    );
    for ((name, (width, height)), side) in names.into_iter().zip(changed.sizes).zip(["was", "now"])
    {
        let address = (writer.address)(name);
        _ = write!(
            out,
            r#"<g class="{side}"><image id="{id}-{side}" width="{width}" height="{height}" href="{address}"/></g>"#
        );
    }
    for region in changed.regions.iter().take(MOST_RINGED).map(with_margin) {
        let place = format!(
            r#"x="{}" y="{}" width="{}" height="{}" rx="8""#,
            region.left,
            region.top,
            region.width(),
            region.height()
        );
        _ = write!(
            out,
            r#"<rect class="halo" {place}/><rect class="ring" {place}/>"#
        );
    }
    out.push_str("</svg></div>");
}
