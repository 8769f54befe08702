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
        if let Some(Figure::Image { media_type, data }) = &frame.figure {
            let name = format!(
                "{}.{}",
                text::content_hash(data),
                image_extension(media_type).unwrap_or("bin")
            );
            self.add_image(&name, data)?;
            frame.is_shown_only |= self.show_only.covers(media_type, &frame.caption);
            frame.figure = Some(Figure::StoredImage(name));
        }
        Ok(())
    }

    pub fn add_image(&self, name: &str, bytes: &[u8]) -> Result {
        if locked(&self.stored)
            .insert(name.into(), Stored::Image)
            .is_some()
        {
            return Ok(());
        }
        self.out.write(&markdown_image(name), bytes)?;
        self.add_to_site(name, bytes)
    }

    /// Returns the file's name. Few types keep their extension: a browser must never run what was attached.
    pub fn add_download(&self, media_type: &str, bytes: &[u8]) -> Result<String> {
        let extension = media::download_extension(if bytes.starts_with(b"%PDF-") {
            "application/pdf"
        } else {
            media_type
        });
        let name = format!(
            "{}.{}",
            text::content_hash(bytes),
            extension.unwrap_or("bin")
        );
        let download = Stored::Download(self.is_single_file.then(|| bytes.to_vec()));
        if locked(&self.stored)
            .insert(name.clone(), download)
            .is_none()
        {
            self.add_to_site(&name, bytes)?;
        }
        Ok(name)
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
