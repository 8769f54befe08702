//! Images and downloads, kept under a hash of their content.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use super::OutFolder;
use crate::{
    Frame,
    book::{Figure, image_extension, naming::IMAGES},
    locked,
    problem::Result,
    text,
};

pub struct Store {
    out: Arc<OutFolder>,
    is_single_file: bool,
    /// What has been stored. Downloads for a single file wait here, since they have no file of their own.
    stored: Mutex<HashMap<String, Option<Vec<u8>>>>,
}

impl Store {
    pub fn new(out: Arc<OutFolder>, is_single_file: bool) -> Self {
        Self { out, is_single_file, stored: Mutex::default() }
    }

    /// Writes out the frame's image, if it has one, and keeps only its name.
    pub fn take_image(&self, frame: &mut Frame) -> Result {
        if let Some(Figure::Image { media_type, data }) = &frame.figure {
            let name = format!("{}.{}", text::content_hash(data), image_extension(media_type).unwrap_or("bin"));
            self.image(&name, data)?;
            frame.figure = Some(Figure::StoredImage(name));
        }
        Ok(())
    }

    pub fn image(&self, name: &str, bytes: &[u8]) -> Result {
        self.keep(name, bytes, true)
    }

    /// Returns the file's name. Only a PDF keeps its extension: a browser must never run what was attached.
    pub fn download(&self, bytes: &[u8]) -> Result<String> {
        let name = format!("{}.{}", text::content_hash(bytes), if bytes.starts_with(b"%PDF-") { "pdf" } else { "bin" });
        self.keep(&name, bytes, false).map(|()| name)
    }

    fn keep(&self, name: &str, bytes: &[u8], is_image: bool) -> Result {
        let mut stored = locked(&self.stored);
        if stored.contains_key(name) {
            return Ok(());
        }
        stored.insert(name.into(), (self.is_single_file && !is_image).then(|| bytes.to_vec()));
        let trees =
            [("markdown", is_image), ("html", !self.is_single_file)].into_iter().filter(|(_, is_wanted)| *is_wanted);
        trees.into_iter().try_for_each(|(tree, _)| self.out.write(&format!("{tree}/{IMAGES}/{name}"), bytes))
    }

    pub fn load(&self, name: &str) -> Option<Vec<u8>> {
        let waiting = locked(&self.stored).get(name)?.clone();
        waiting.or_else(|| std::fs::read(self.out.path(&format!("markdown/{IMAGES}/{name}"))).ok())
    }
}
