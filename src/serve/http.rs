//! Speaks HTTP with hyper, and makes the few kinds of response that the server gives.

use std::{convert::Infallible, io, net, time::Duration};

use futures::{Stream, StreamExt};
use http_body_util::{BodyExt, Full, Limited, StreamBody, combinators::UnsyncBoxBody};
pub use hyper::body::Incoming as Body;
use hyper::{
    StatusCode,
    body::{Bytes, Frame},
    header::{self, HeaderName, HeaderValue},
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;

pub type Request = hyper::Request<Body>;
pub type Response = hyper::Response<UnsyncBoxBody<Bytes, Infallible>>;

const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

/// Answers every request that reaches the listener, for ever.
pub async fn serve<F>(
    listener: net::TcpListener,
    respond: impl Fn(Request) -> F + Clone + Send + 'static,
) -> io::Result<()>
where
    F: Future<Output = Response> + Send + 'static,
{
    let listener = TcpListener::from_std(listener)?;
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // The process may be out of file handles until another connection ends.
            tokio::time::sleep(PAUSE_AFTER_FAILED_ACCEPT).await;
            continue;
        };
        let respond = respond.clone();
        let service = service_fn(move |request| {
            let response = respond(request);
            async { Ok::<_, Infallible>(response.await) }
        });
        tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
    }
}

/// The whole of a request's body, unless it is longer than `most_bytes` or breaks off.
pub async fn read(body: Body, most_bytes: usize) -> Option<Bytes> {
    let whole = Limited::new(body, most_bytes).collect().await.ok()?;
    Some(whole.to_bytes())
}

pub fn empty(status: StatusCode) -> Response {
    let mut response = Response::default();
    *response.status_mut() = status;
    response
}

pub fn content(status: StatusCode, media_type: &'static str, bytes: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(bytes.into()).boxed_unsync());
    *response.status_mut() = status;
    set_header(&mut response, header::CONTENT_TYPE, media_type);
    response
}

pub fn text(status: StatusCode, text: impl Into<String>) -> Response {
    content(status, "text/plain; charset=utf-8", text.into())
}

pub fn redirect(address: &str) -> Response {
    let Ok(address) = HeaderValue::from_str(address) else {
        return empty(StatusCode::INTERNAL_SERVER_ERROR);
    };
    let mut response = empty(StatusCode::TEMPORARY_REDIRECT);
    response.headers_mut().insert(header::LOCATION, address);
    response
}

/// Sends each number as a server-sent event.
pub fn events(numbers: impl Stream<Item = u128> + Send + 'static) -> Response {
    let frames = numbers.map(|number| Ok(Frame::data(format!("data: {number}\n\n").into())));
    let mut response = Response::new(StreamBody::new(frames).boxed_unsync());
    set_header(&mut response, header::CONTENT_TYPE, "text/event-stream");
    set_header(&mut response, header::CACHE_CONTROL, "no-cache");
    response
}

pub fn set_header(response: &mut Response, name: HeaderName, value: &'static str) {
    let value = HeaderValue::from_static(value);
    response.headers_mut().insert(name, value);
}
