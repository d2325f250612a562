//! Serving the desk to its one user. Others share the machine, and any web page can make a browser send
//! a request to it, so each must bear the token and come from the desk's own address.

use std::io::Read;
use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;

use oxhttp::Server;
use oxhttp::model::header::{self, HeaderName};
use oxhttp::model::{Body, HeaderValue, Method, Request, Response, StatusCode};

use super::{SharedDesk, api};
use crate::error::{Blame, Cannot, Result};

const LARGEST_REQUEST: u64 = 4_000_000;
const LONGEST_SILENCE: Duration = Duration::from_secs(120);

/// The page's own policy says what it may load.
const HEADERS: [(HeaderName, &str); 5] = [
    (header::CACHE_CONTROL, "no-store"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "DENY"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

/// Gives the address. The server's threads run until the process ends.
pub fn serve(desk: SharedDesk) -> Result<String> {
    // The server cannot say which port it was given, so a free one is found first.
    let free = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|it| it.local_addr());
    let socket = free.cannot("find a free port")?;
    let gate = Gate { port: socket.port(), path: format!("/{:032x}/", rand::random::<u128>()) };
    let address = format!("http://{socket}{}", gate.path);
    let server = Server::new(move |request| match gate.refusal(request) {
        Some(why) => plain(StatusCode::FORBIDDEN, why.to_owned()),
        None => answer(&desk, request),
    });
    server.bind(socket).with_global_timeout(LONGEST_SILENCE).spawn().cannot("listen")?;
    Ok(address)
}

struct Gate {
    port: u16,
    /// The token, between slashes.
    path: String,
}

impl Gate {
    fn refusal(&self, request: &Request<Body>) -> Option<&'static str> {
        let text_of = |name| request.headers().get(name).map(|it| it.to_str().unwrap_or_default());
        let host = text_of(header::HOST).unwrap_or_default();
        let own_hosts = ["127.0.0.1", "localhost"].map(|name| format!("{name}:{}", self.port));
        let is_own_origin = match text_of(header::ORIGIN) {
            Some(origin) => origin == format!("http://{host}"),
            None => request.method() == Method::GET,
        };
        // Hashes are compared in constant time.
        let [asked, own] = [request.uri().path(), &self.path].map(|it| blake3::hash(it.as_bytes()));
        if !own_hosts.iter().any(|own| own == host) {
            Some("The desk answers only at 127.0.0.1 or localhost, on its own port.")
        } else if !is_own_origin {
            Some("The desk answers only its own page.")
        } else if asked != own {
            Some("Use the whole address that `exerciser desk` printed. It is new at each start.")
        } else {
            None
        }
    }
}

fn answer(desk: &SharedDesk, request: &mut Request<Body>) -> Response<Body> {
    if request.method() == Method::GET {
        return respond(StatusCode::OK, "text/html; charset=utf-8", api::page(desk).into());
    }
    if request.method() != Method::POST {
        return plain(StatusCode::METHOD_NOT_ALLOWED, "The desk takes GET and POST.".to_owned());
    }
    let mut body = Vec::new();
    let read = request.body_mut().take(LARGEST_REQUEST).read_to_end(&mut body);
    if body.len() as u64 == LARGEST_REQUEST {
        let why = format!("a change must be smaller than {LARGEST_REQUEST} bytes.");
        return plain(StatusCode::PAYLOAD_TOO_LARGE, why);
    }
    match read.cannot("read the request").and_then(|_| api::answer(desk, &body)) {
        Ok(json) => respond(StatusCode::OK, "application/json", json.into()),
        Err(error) if error.blame == Blame::Input => {
            plain(StatusCode::BAD_REQUEST, api::in_words(&error))
        }
        Err(error) => plain(StatusCode::INTERNAL_SERVER_ERROR, api::in_words(&error)),
    }
}

fn plain(status: StatusCode, text: String) -> Response<Body> {
    respond(status, "text/plain; charset=utf-8", text.into())
}

fn respond(status: StatusCode, kind: &'static str, body: Body) -> Response<Body> {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    for (name, value) in HEADERS.into_iter().chain([(header::CONTENT_TYPE, kind)]) {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
