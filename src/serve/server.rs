//! The web server behind `serve`. It listens on loopback only, and routes each request.

use std::{
    convert::Infallible,
    io,
    net::{Ipv4Addr, SocketAddr, TcpListener},
    sync::Arc,
    thread,
};

use axum::{
    Router,
    body::Body,
    extract::State,
    http::{HeaderMap, Method, StatusCode, Uri, header},
    response::{
        IntoResponse, Response,
        sse::{Event, Sse},
    },
    routing::get,
};

use super::{
    editing::{self, GuardedEditor, Refusal},
    site::ServedSite,
};
use crate::{
    driver::editor::Editor,
    problem::{Problem, Result},
    store::Output,
};

const BUILDS_ROUTE: &str = "/_rulebook/builds";
const OWN_HOST_NAMES: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

pub struct Server {
    pub address: SocketAddr,
    site: Arc<ServedSite>,
}

impl Server {
    /// Starts to listen, on a free port if `port` cannot be had.
    pub fn start(port: u16, editor: Option<Arc<Editor>>) -> Result<Self> {
        let editor = editor.map(GuardedEditor::new).transpose()?;
        let site = Arc::new(ServedSite::new(editor));
        let router = Router::new()
            .fallback(get(respond).post(respond))
            .with_state(Arc::clone(&site));

        let address = listen(port, router).map_err(|error| {
            Problem::new(
                format!("cannot listen on loopback: {error}"),
                "Use build, and open the files.",
            )
        })?;
        Ok(Self { address, site })
    }

    /// Runs a build while requests wait, then has open pages reload.
    pub fn rebuild(&self, build: impl FnOnce() -> Result<Arc<Output>>) {
        self.site.rebuild(build);
    }
}

/// Serves on a thread of its own, until the process ends.
fn listen(port: u16, router: Router) -> io::Result<SocketAddr> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .or_else(|_| TcpListener::bind((Ipv4Addr::LOCALHOST, 0)))?;
    listener.set_nonblocking(true)?;
    let address = listener.local_addr()?;

    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let serve = async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        axum::serve(listener, router).await
    };
    thread::Builder::new().spawn(move || runtime.block_on(serve))?;
    Ok(address)
}

async fn respond(
    State(site): State<Arc<ServedSite>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Body,
) -> Response {
    let host = headers.get(header::HOST);
    let host = host.and_then(|host| host.to_str().ok()).unwrap_or_default();
    if !is_own_host(host) {
        return (StatusCode::FORBIDDEN, "Rulebook answers only to localhost.").into_response();
    }

    if method == Method::POST {
        let Some(action) = uri.path().strip_prefix(editing::ROUTE) else {
            return StatusCode::METHOD_NOT_ALLOWED.into_response();
        };
        let Some(editor) = &site.editor else {
            let refusal = Refusal::new(StatusCode::FORBIDDEN, "This server has no editor.");
            return refusal.into_response();
        };
        let answer = editor.respond(action, host, &headers, body).await;
        return answer.into_response();
    }

    if uri.path() == BUILDS_ROUTE {
        build_events(&site)
    } else {
        file(site, uri).await
    }
}

/// A foreign name that resolves to loopback would let any website read the books.
fn is_own_host(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    OWN_HOST_NAMES
        .iter()
        .any(|own| name.eq_ignore_ascii_case(own))
}

/// A stream that names the present build at once, and then each new one.
fn build_events(site: &ServedSite) -> Response {
    let mut builds = site.subscribe_to_builds();
    builds.mark_changed();

    let events = futures::stream::unfold(builds, async |mut builds| {
        builds.changed().await.ok()?;
        let event = Event::default().data(builds.borrow_and_update().to_string());
        Some((Ok::<_, Infallible>(event), builds))
    });
    Sse::new(events).into_response()
}

async fn file(site: Arc<ServedSite>, uri: Uri) -> Response {
    // Reading waits for a build that is under way, which must not hold up the other requests.
    let task = tokio::task::spawn_blocking(move || site.file(uri.path()));
    let answer = task.await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR);

    let headers = [
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, answer).into_response()
}
