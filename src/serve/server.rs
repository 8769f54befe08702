//! The web server behind `serve`. It listens on loopback only, and routes each request.

use std::{
    io,
    net::{Ipv4Addr, SocketAddr, TcpListener},
    sync::Arc,
    thread,
};

use hyper::{Method, StatusCode, Uri, header};

use super::{
    editing::{self, GuardedEditor, Refusal},
    http::{self, Request, Response},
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
        let address = listen(port, Arc::clone(&site)).map_err(|error| {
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
fn listen(port: u16, site: Arc<ServedSite>) -> io::Result<SocketAddr> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .or_else(|_| TcpListener::bind((Ipv4Addr::LOCALHOST, 0)))?;
    listener.set_nonblocking(true)?;
    let address = listener.local_addr()?;

    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let serve = http::serve(listener, move |request| respond(Arc::clone(&site), request));
    thread::Builder::new().spawn(move || runtime.block_on(serve))?;
    Ok(address)
}

async fn respond(site: Arc<ServedSite>, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let host = head.headers.get(header::HOST);
    let host = host.and_then(|host| host.to_str().ok()).unwrap_or_default();
    if !is_own_host(host) {
        return http::text(StatusCode::FORBIDDEN, "Rulebook answers only to localhost.");
    }

    if head.method == Method::POST {
        let Some(action) = head.uri.path().strip_prefix(editing::ROUTE) else {
            return method_not_allowed();
        };
        let Some(editor) = &site.editor else {
            return Refusal::new(StatusCode::FORBIDDEN, "This server has no editor.").into();
        };
        let answer = editor.respond(action, host, &head.headers, body).await;
        return answer.unwrap_or_else(Response::from);
    }

    if !matches!(head.method, Method::GET | Method::HEAD) {
        method_not_allowed()
    } else if head.uri.path() == BUILDS_ROUTE {
        build_events(&site)
    } else {
        file(site, head.uri).await
    }
}

fn method_not_allowed() -> Response {
    let mut response = http::empty(StatusCode::METHOD_NOT_ALLOWED);
    http::set_header(&mut response, header::ALLOW, "GET,HEAD,POST");
    response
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

    http::events(futures::stream::unfold(builds, async |mut builds| {
        builds.changed().await.ok()?;
        let build = *builds.borrow_and_update();
        Some((build, builds))
    }))
}

async fn file(site: Arc<ServedSite>, uri: Uri) -> Response {
    // Reading waits for a build that is under way, which must not hold up the other requests.
    let task = tokio::task::spawn_blocking(move || site.file(uri.path()));
    let Ok(mut response) = task.await else {
        return http::empty(StatusCode::INTERNAL_SERVER_ERROR);
    };

    http::set_header(&mut response, header::CACHE_CONTROL, "no-store");
    http::set_header(&mut response, header::X_CONTENT_TYPE_OPTIONS, "nosniff");
    response
}
