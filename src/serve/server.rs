//! The web server behind `serve`: loopback only, and only the site's own files and its editor.

use std::{
    convert::Infallible,
    net::{Ipv4Addr, SocketAddr, TcpListener},
    sync::{Arc, PoisonError, RwLock},
    time::SystemTime,
};

use axum::{
    Router,
    body::Body,
    extract::State,
    http::{HeaderMap, Method, StatusCode, Uri, header},
    response::{
        IntoResponse, Redirect, Response,
        sse::{Event, Sse},
    },
    routing::get,
};
use tokio::sync::watch;

use super::editing::{self, Editing};
use crate::{
    decode,
    driver::editor::Editor,
    model::{media, naming},
    problem::{Problem, Result},
    report::html,
    store::{HTML, Output},
};

pub struct Server {
    pub address: SocketAddr,
    site: Arc<Served>,
}

struct Served {
    /// The last build, or why it failed. A build holds the lock, so that no request gets a page that a save has outdated.
    books: RwLock<Result<Arc<Output>, String>>,
    /// Names the last build. It is a time, so that a restarted server is news to an open page.
    build: watch::Sender<u128>,
    editing: Option<Editing>,
}

impl Server {
    /// If the port cannot be had, it takes a free one.
    pub fn start(port: u16, editor: Option<Arc<Editor>>) -> Result<Self> {
        let editing = editor.map(Editing::new).transpose()?;
        let site = Arc::new(Served {
            books: RwLock::new(Err(String::new())),
            build: watch::Sender::new(0),
            editing,
        });
        let app = Router::new()
            .fallback(get(respond).post(respond))
            .with_state(Arc::clone(&site));
        let listen = || {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
                .or_else(|_| TcpListener::bind((Ipv4Addr::LOCALHOST, 0)))?;
            listener.set_nonblocking(true)?;
            let (address, runtime) = (
                listener.local_addr()?,
                tokio::runtime::Builder::new_current_thread()
                    .enable_all()
                    .build()?,
            );
            let serve =
                async { axum::serve(tokio::net::TcpListener::from_std(listener)?, app).await };
            std::thread::Builder::new()
                .spawn(move || runtime.block_on(serve))
                .map(|_| address)
        };
        let address = listen().map_err(|error| {
            Problem::new(
                format!("cannot listen on loopback: {error}"),
                "Use build, and open the files.",
            )
        })?;
        Ok(Self { address, site })
    }

    /// Runs a build while requests wait, then has open pages reload.
    pub fn rebuild(&self, build: impl FnOnce() -> Result<Arc<Output>>) {
        let mut books = self
            .site
            .books
            .write()
            .unwrap_or_else(PoisonError::into_inner);
        // The old books go first, so that the two are never in memory together.
        *books = Err(String::new());
        *books = build().map_err(|error| error.to_string());
        self.site.build.send_replace(
            SystemTime::UNIX_EPOCH
                .elapsed()
                .unwrap_or_default()
                .as_nanos(),
        );
    }
}

async fn respond(
    State(site): State<Arc<Served>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Body,
) -> Response {
    // A foreign name that resolves to loopback would let any website read the books.
    let host = headers
        .get(header::HOST)
        .and_then(|host| host.to_str().ok())
        .unwrap_or_default();
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |(name, _)| name);
    if !["localhost", "127.0.0.1", "[::1]"]
        .iter()
        .any(|own| name.eq_ignore_ascii_case(own))
    {
        return (StatusCode::FORBIDDEN, "Rulebook answers only to localhost.").into_response();
    }
    if method == Method::POST {
        return match (&site.editing, uri.path().strip_prefix(editing::ROUTE)) {
            (Some(editing), Some(action)) => editing.respond(action, host, &headers, body).await,
            (None, Some(_)) => {
                editing::refusal(StatusCode::FORBIDDEN, "This server has no editor.")
            }
            (_, None) => StatusCode::METHOD_NOT_ALLOWED.into_response(),
        };
    }
    if uri.path() == "/_rulebook/builds" {
        let mut builds = site.build.subscribe();
        builds.mark_changed();
        let events = futures::stream::unfold(builds, async |mut builds| {
            builds.changed().await.ok()?;
            let event = Event::default().data(builds.borrow_and_update().to_string());
            Some((Ok::<_, Infallible>(event), builds))
        });
        return Sse::new(events).into_response();
    }
    let answer = tokio::task::spawn_blocking(move || site.file(uri.path())).await;
    (
        [
            (header::CACHE_CONTROL, "no-store"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        ],
        answer.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR),
    )
        .into_response()
}

impl Served {
    fn file(&self, address: &str) -> Response {
        let books = self.books.read().unwrap_or_else(PoisonError::into_inner);
        let wanted = percent_encoding::percent_decode_str(address).decode_utf8_lossy()
            + if address.ends_with('/') {
                "index.html"
            } else {
                ""
            };
        let read = |path: &str| books.as_ref().ok()?.read(&format!("{HTML}{path}")).ok();
        if read(&format!("{wanted}/index.html")).is_some() {
            return Redirect::temporary(&naming::url(&format!("{wanted}/"))).into_response();
        }
        let extension = wanted.rsplit('.').next().unwrap_or_default();
        match (books.as_ref().err(), read(&wanted)) {
            (Some(error), _) if extension == "html" => self.page(
                StatusCode::OK,
                html::notice("The specs cannot be read", error),
            ),
            (_, Some(bytes)) if extension == "html" => {
                self.page(StatusCode::OK, decode::utf8(&bytes).text.into())
            }
            (_, Some(bytes)) => {
                let media_type = match extension {
                    "css" => "text/css",
                    "js" => "text/javascript; charset=utf-8",
                    _ => media::type_of(&wanted),
                };
                // The sandbox keeps an SVG's script from running when the image is opened by itself.
                (
                    [
                        (header::CONTENT_TYPE, media_type),
                        (header::CONTENT_SECURITY_POLICY, "sandbox"),
                    ],
                    bytes,
                )
                    .into_response()
            }
            (_, None) => self.page(StatusCode::NOT_FOUND, html::not_found()),
        }
    }

    fn page(&self, status: StatusCode, mut page: String) -> Response {
        let mut script = format!(
            "<script data-build=\"{}\">{}</script>",
            *self.build.borrow(),
            *html::RELOAD_SCRIPT
        );
        script.extend(self.editing.as_ref().map(Editing::markup));
        page.insert_str(page.rfind("</body>").unwrap_or(page.len()), &script);
        (status, axum::response::Html(page)).into_response()
    }
}
