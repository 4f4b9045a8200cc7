//! The HTTP server: the page's files, and `POST /api/NAME` for everything else.
//!
//! It answers only its own page. Loopback keeps other machines out, the `Host` check keeps out a
//! site whose name has been pointed at loopback, and the `Origin` check and the token, which only
//! the page can read, keep out every other site.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use brevet::Diagnostic;
use include_dir::{Dir, include_dir};
use serde_json::json;
use tiny_http::{Method, Request, Response, StatusCode};

use super::api::Call;
use crate::terminal;

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/runtime/playtest/viewer/page");

const USUAL_PORTS: std::ops::Range<u16> = 7070..7090;
/// Each holds one request at a time, which bounds the calls and answers in memory.
const WORKERS: usize = 16;
/// The longest call is a console line.
const MAX_BODY: usize = 16 << 10;
const MAX_DRAINED: usize = 16 << 20;
const JSON: &str = "application/json";

const POLICY: &str = "\
    Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Referrer-Policy: same-origin\r\n\
    Cache-Control: no-store\r\n";

pub struct Server {
    port: u16,
    errands: Receiver<Errand>,
}

/// A call from the page, on its way to the battle's thread.
pub struct Errand {
    pub call: Call,
    reply: Sender<anyhow::Result<Vec<u8>>>,
}

impl Errand {
    pub fn answer(self, answer: impl FnOnce(Call) -> anyhow::Result<Vec<u8>>) {
        self.reply.send(answer(self.call)).ok();
    }
}

impl Server {
    pub fn start(port: Option<u16>) -> anyhow::Result<Self> {
        let listener = listen(port)?;
        let port = listener.local_addr()?.port();
        let http = tiny_http::Server::from_listener(listener, None);
        let (battle, errands) = mpsc::channel();
        let desk = Arc::new(Desk {
            http: http.map_err(anyhow::Error::from_boxed)?,
            port,
            token: format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?),
            battle,
        });
        for _ in 0..WORKERS {
            let desk = desk.clone();
            std::thread::Builder::new().spawn(move || {
                desk.http.incoming_requests().for_each(|it| desk.serve(it));
            })?;
        }
        Ok(Self { port, errands })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// The calls that wait, the first of them awaited for up to `patience`.
    pub(super) fn errands(&self, patience: Duration) -> impl Iterator<Item = Errand> {
        let first = self.errands.recv_timeout(patience).ok();
        first.into_iter().chain(self.errands.try_iter())
    }
}

fn listen(port: Option<u16>) -> Result<TcpListener, Diagnostic> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    if let Some(listener) = USUAL_PORTS
        .filter(|_| port.is_none())
        .find_map(|it| bind(it).ok())
    {
        return Ok(listener);
    }
    let port = port.unwrap_or(0);
    bind(port).map_err(|error| {
        let message = match error.kind() {
            io::ErrorKind::AddrInUse => format!("port {port} is already in use"),
            _ => format!("cannot listen on port {port}: {error}"),
        };
        Diagnostic::error(message).help("choose another with `--port N`, or any with `--port 0`")
    })
}

struct Reply {
    status: u16,
    kind: &'static str,
    body: Vec<u8>,
}

impl Reply {
    fn refusal(status: u16, problems: &[Diagnostic]) -> Self {
        let body = json!({ "problems": problems }).to_string().into();
        Self {
            status,
            kind: JSON,
            body,
        }
    }

    fn no(status: u16, why: impl Into<String>) -> Self {
        Self::refusal(status, &[Diagnostic::error(why)])
    }
}

/// What the workers share.
struct Desk {
    http: tiny_http::Server,
    port: u16,
    token: String,
    battle: Sender<Errand>,
}

impl Desk {
    fn serve(&self, mut request: Request) {
        if request.body_length() > Some(MAX_BODY) {
            return turn_away(request);
        }
        let reply = self.route(&mut request).unwrap_or_else(|refusal| refusal);
        // A tab that has gone needs no answer.
        send(request, &reply).ok();
    }

    fn route(&self, request: &mut Request) -> Result<Reply, Reply> {
        let host = header(request, "Host").filter(|host| self.is_ours(host));
        let Some(host) = host else {
            return Err(Reply::no(
                403,
                "this server answers only to 127.0.0.1 and localhost",
            ));
        };
        if header(request, "Origin").is_some_and(|it| it.strip_prefix("http://") != Some(host)) {
            return Err(Reply::no(403, "this server answers only its own page"));
        }
        let path = request
            .url()
            .split('?')
            .next()
            .unwrap_or_default()
            .to_owned();
        match (request.method(), path.strip_prefix("/api/")) {
            (Method::Post, Some(name)) => self.call(name, request),
            (Method::Get | Method::Head, None) => self.file(&path),
            _ => Err(Reply::no(405, "files take GET, and `/api/` takes POST")),
        }
    }

    fn is_ours(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        let is_loopback = name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost");
        is_loopback && port == self.port.to_string()
    }

    fn file(&self, path: &str) -> Result<Reply, Reply> {
        let name = path.strip_prefix('/').filter(|it| !it.is_empty());
        let name = name.unwrap_or("index.html");
        let text = PAGE.get_file(name).and_then(|file| file.contents_utf8());
        let text = text.ok_or_else(|| Reply::no(404, "there is no such file"))?;
        let (kind, text) = match name.rsplit('.').next() {
            Some("html") => (
                "text/html; charset=utf-8",
                text.replace("{token}", &self.token),
            ),
            Some("css") => ("text/css; charset=utf-8", text.to_owned()),
            Some("svg") => ("image/svg+xml", text.to_owned()),
            _ => ("text/javascript; charset=utf-8", text.to_owned()),
        };
        Ok(Reply {
            status: 200,
            kind,
            body: text.into(),
        })
    }

    fn call(&self, name: &str, request: &mut Request) -> Result<Reply, Reply> {
        if header(request, "X-Brevet-Token") != Some(&self.token) {
            return Err(Reply::no(
                401,
                "the token is missing, or is from another run",
            ));
        }
        let mut body = Vec::new();
        let read = request
            .as_reader()
            .take(MAX_BODY as u64 + 1)
            .read_to_end(&mut body);
        if read.is_err() || body.len() > MAX_BODY {
            return Err(Reply::no(
                413,
                format!("a call is at most {MAX_BODY} bytes"),
            ));
        }
        let call = Call::parse(name, &body).map_err(|error| Reply::no(400, error.to_string()))?;
        let (reply, answer) = mpsc::channel();
        self.battle.send(Errand { call, reply }).ok();
        match answer.recv() {
            Ok(Ok(body)) => Ok(Reply {
                status: 200,
                kind: JSON,
                body,
            }),
            Ok(Err(error)) => Err(Reply::refusal(422, &terminal::problems(&error))),
            Err(_) => Err(Reply::no(503, "`brevet play` is stopping")),
        }
    }
}

fn header<'a>(request: &'a Request, name: &'static str) -> Option<&'a str> {
    let found = request.headers().iter().find(|it| it.field.equiv(name));
    found.map(|it| it.value.as_str())
}

/// tiny_http's own responses cannot close a connection, and must: when several open at once, as
/// for the page's modules, it can leave one unread until another ends.
fn send(request: Request, reply: &Reply) -> io::Result<()> {
    let Reply { status, kind, body } = reply;
    let reason = StatusCode(*status).default_reason_phrase();
    let mut message = format!(
        "HTTP/1.1 {status} {reason}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n\
         Connection: close\r\n{POLICY}\r\n",
        body.len()
    )
    .into_bytes();
    if request.method() != &Method::Head {
        message.extend(body);
    }
    let mut writer = request.into_writer();
    writer.write_all(&message)?;
    writer.flush()
}

/// Refuses a body without reading it. Dropping a request makes tiny_http allocate all that the
/// body claims to be, so a connection with an absurd claim is abandoned instead.
fn turn_away(request: Request) {
    let is_absurd = request.body_length() > Some(MAX_DRAINED);
    let length = tiny_http::Header::from_bytes("Content-Length", "0");
    let response = Response::new(
        413.into(),
        length.into_iter().collect(),
        io::empty(),
        None,
        None,
    );
    let connection = request.upgrade("HTTP/1.1", response);
    if is_absurd {
        std::mem::forget(connection);
    }
}
