//! The last build of the site, and the response for each of its files.

use std::{
    sync::{Arc, PoisonError, RwLock},
    time::SystemTime,
};

use hyper::{StatusCode, header};
use percent_encoding::percent_decode_str;
use tokio::sync::watch;

use super::{
    editing::GuardedEditor,
    http::{self, Response},
};
use crate::{
    decode,
    model::{media, naming},
    problem::Result,
    report::html,
    store::{HTML, Output},
};

/// The time at which a build ended, so that an open page also notices a restarted server.
type BuildId = u128;

pub struct ServedSite {
    /// A build holds this lock, so that no request gets a page that a save has outdated.
    build: RwLock<Build>,
    build_id: watch::Sender<BuildId>,
    pub editor: Option<GuardedEditor>,
}

enum Build {
    Made(Arc<Output>),
    /// It holds the error, which is empty until the first build ends.
    Failed(String),
}

impl Build {
    fn read(&self, path: &str) -> Option<Vec<u8>> {
        match self {
            Self::Made(output) => output.read(&format!("{HTML}{path}")).ok(),
            Self::Failed(_) => None,
        }
    }
}

impl ServedSite {
    pub fn new(editor: Option<GuardedEditor>) -> Self {
        Self {
            build: RwLock::new(Build::Failed(String::new())),
            build_id: watch::Sender::new(0),
            editor,
        }
    }

    pub fn rebuild(&self, make: impl FnOnce() -> Result<Arc<Output>>) {
        let mut build = self.build.write().unwrap_or_else(PoisonError::into_inner);

        // The old build is dropped first, so that the two are never in memory together.
        *build = Build::Failed(String::new());
        *build = match make() {
            Ok(output) => Build::Made(output),
            Err(error) => Build::Failed(error.to_string()),
        };

        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        self.build_id.send_replace(now.as_nanos());
    }

    pub fn subscribe_to_builds(&self) -> watch::Receiver<BuildId> {
        self.build_id.subscribe()
    }

    /// The response for the path of a URL. It waits for a build that is under way.
    pub fn file(&self, address: &str) -> Response {
        let build = self.build.read().unwrap_or_else(PoisonError::into_inner);
        let mut path = percent_decode_str(address).decode_utf8_lossy().into_owned();
        if address.ends_with('/') {
            path.push_str("index.html");
        }

        let is_folder = build.read(&format!("{path}/index.html")).is_some();
        if is_folder {
            return http::redirect(&naming::url(&format!("{path}/")));
        }

        let is_page = path.ends_with(".html");
        if is_page && let Build::Failed(error) = &*build {
            let notice = html::notice("The specs cannot be read", error);
            return self.page(StatusCode::OK, notice);
        }

        match build.read(&path) {
            Some(bytes) if is_page => self.page(StatusCode::OK, decode::utf8(&bytes).text.into()),
            Some(bytes) => asset(&path, bytes),
            None => self.page(StatusCode::NOT_FOUND, html::not_found()),
        }
    }

    /// Adds to a page what only a served one has: the script that reloads it, and the editor.
    fn page(&self, status: StatusCode, mut page: String) -> Response {
        let mut additions = format!(
            r#"<script data-build="{}">{}</script>"#,
            *self.build_id.borrow(),
            *html::RELOAD_SCRIPT
        );
        if let Some(editor) = &self.editor {
            additions.push_str(&editor.markup());
        }

        let end_of_body = page.rfind("</body>").unwrap_or(page.len());
        page.insert_str(end_of_body, &additions);
        http::content(status, "text/html; charset=utf-8", page)
    }
}

fn asset(path: &str, bytes: Vec<u8>) -> Response {
    let media_type = if path.ends_with(".css") {
        "text/css"
    } else if path.ends_with(".js") {
        "text/javascript; charset=utf-8"
    } else {
        media::type_of(path)
    };

    let mut response = http::content(StatusCode::OK, media_type, bytes);
    // The sandbox keeps an SVG's script from running when the image is opened by itself.
    http::set_header(&mut response, header::CONTENT_SECURITY_POLICY, "sandbox");
    response
}
