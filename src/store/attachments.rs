//! Images and downloads, kept under a hash of their content.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use super::{HTML, Output, ShowOnly, markdown_image};
use crate::{
    locked,
    model::{Figure, Frame, image_extension, media, naming::IMAGES},
    problem::Result,
    text,
};

pub struct Attachments {
    out: Arc<Output>,
    is_single_file: bool,
    pub show_only: ShowOnly,
    stored: Mutex<HashMap<String, Stored>>,
}

enum Stored {
    Image,
    /// For a single file the bytes wait here, since they have no file of their own.
    Download(Option<Vec<u8>>),
}

impl Attachments {
    pub fn new(out: Arc<Output>, is_single_file: bool, show_only: ShowOnly) -> Self {
        Self {
            out,
            is_single_file,
            show_only,
            stored: Mutex::default(),
        }
    }

    /// Writes out the frame's image, if it has one, and keeps only its name.
    pub fn take_image(&self, frame: &mut Frame) -> Result {
        if let Some(Figure::Record { name, data }) = &mut frame.figure {
            return self.add_record(name, &std::mem::take(data));
        }
        let Some(Figure::Image { media_type, data }) = &frame.figure else {
            return Ok(());
        };
        let name = name_by_content(data, image_extension(media_type));
        self.add_image(&name, data)?;
        frame.is_shown_only |= self.show_only.covers(media_type, &frame.caption);
        frame.figure = Some(Figure::StoredImage(name));
        Ok(())
    }

    pub fn add_image(&self, name: &str, bytes: &[u8]) -> Result {
        if self.remember(name, Stored::Image) {
            self.out.write(&markdown_image(name), bytes)?;
            self.add_to_site(name, bytes)?;
        }
        Ok(())
    }

    /// A record is approved as an image is, but the site does not show it.
    fn add_record(&self, name: &str, packed: &[u8]) -> Result {
        if self.remember(name, Stored::Image) {
            self.out.write(&markdown_image(name), packed)?;
        }
        Ok(())
    }

    /// Stores a download, and returns its file's name.
    ///
    /// Few types keep their extension, because a browser must never run what was attached.
    pub fn add_download(&self, media_type: &str, bytes: &[u8]) -> Result<String> {
        let media_type = if bytes.starts_with(b"%PDF-") {
            "application/pdf"
        } else {
            media_type
        };
        let name = name_by_content(bytes, media::download_extension(media_type));
        let kept_bytes = self.is_single_file.then(|| bytes.to_vec());
        if self.remember(&name, Stored::Download(kept_bytes)) {
            self.add_to_site(&name, bytes)?;
        }
        Ok(name)
    }

    /// Returns whether the name is new.
    fn remember(&self, name: &str, stored: Stored) -> bool {
        locked(&self.stored).insert(name.into(), stored).is_none()
    }

    fn add_to_site(&self, name: &str, bytes: &[u8]) -> Result {
        if self.is_single_file {
            Ok(())
        } else {
            self.out.write(&format!("{HTML}/{IMAGES}/{name}"), bytes)
        }
    }

    pub fn image_names(&self) -> Vec<String> {
        let stored = locked(&self.stored);
        stored
            .iter()
            .filter(|(_, kind)| matches!(kind, Stored::Image))
            .map(|(name, _)| name.clone())
            .collect()
    }

    pub fn load(&self, name: &str) -> Option<Vec<u8>> {
        match locked(&self.stored).get(name)? {
            Stored::Image => self.out.read(&markdown_image(name)).ok(),
            Stored::Download(bytes) => bytes.clone(),
        }
    }
}

fn name_by_content(bytes: &[u8], extension: Option<&str>) -> String {
    let hash = text::content_hash(bytes);
    format!("{hash}.{}", extension.unwrap_or("bin"))
}
