//! What a request gets: one of the page's files, or under `/api/` the game's answer to a call.
//!
//! The server answers only its own page. Loopback keeps other machines out, the `Host` check keeps
//! out a site whose name has been pointed at loopback, and the `Origin` check and the token, which
//! only the page can read, keep out every other site.

use std::collections::BTreeMap;
use std::io;
use std::sync::mpsc::SyncSender;
use std::time::Duration;

use crate::Diagnostic;
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::header::HeaderValue;
use hyper::{Method, Request, Response, StatusCode};
use include_dir::{Dir, include_dir};
use serde_json::json;
use tokio::sync::oneshot;

use super::{Call, WaitingCall};
use crate::tools::terminal;

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/runtime/tools/viewer/page");

/// How long a client may take over a call's body, or leave an answer unread.
pub const IDLE_TIME: Duration = Duration::from_secs(3);
/// The longest call is a console line, except that a debugger's may hold a whole script.
const MAX_BODY: usize = 16 << 10;
const MAX_DEBUG_BODY: usize = 4 << 20;
const JSON: &str = "application/json";

const POLICY: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
         require-trusted-types-for 'script'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

struct Reply {
    status: StatusCode,
    kind: &'static str,
    body: Bytes,
}

impl Reply {
    fn ok(kind: &'static str, body: impl Into<Bytes>) -> Self {
        Self {
            status: StatusCode::OK,
            kind,
            body: body.into(),
        }
    }

    fn refusal(status: StatusCode, problems: &[Diagnostic]) -> Self {
        let body = json!({ "problems": problems }).to_string();
        Self {
            status,
            ..Self::ok(JSON, body)
        }
    }

    fn no(status: StatusCode, why: impl Into<String>) -> Self {
        Self::refusal(status, &[Diagnostic::error(why)])
    }
}

/// Texts by their names.
type Files = BTreeMap<String, String>;

pub struct Routes {
    port: u16,
    token: String,
    game_files: Files,
    game: SyncSender<WaitingCall>,
}

impl Routes {
    pub fn new(port: u16, game_files: Files, game: SyncSender<WaitingCall>) -> io::Result<Self> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(io::Error::other)?;
        let token = format!("{:032x}", u128::from_le_bytes(secret));
        Ok(Self {
            port,
            token,
            game_files,
            game,
        })
    }

    pub async fn reply(&self, request: Request<Incoming>) -> Response<Full<Bytes>> {
        let reply = self.route(request).await.unwrap_or_else(|refusal| refusal);
        let mut response = Response::new(Full::new(reply.body));
        *response.status_mut() = reply.status;
        let headers = response.headers_mut();
        for (name, value) in POLICY.into_iter().chain([("content-type", reply.kind)]) {
            headers.insert(name, HeaderValue::from_static(value));
        }
        response
    }

    async fn route(&self, request: Request<Incoming>) -> Result<Reply, Reply> {
        let (head, body) = request.into_parts();
        let header = |name| Some(head.headers.get(name)?.to_str().unwrap_or_default());
        let Some(host) = header("host").filter(|host| self.is_ours(host)) else {
            let why = "this server answers only to 127.0.0.1 and localhost";
            return Err(Reply::no(StatusCode::FORBIDDEN, why));
        };
        if header("origin").is_some_and(|it| it.strip_prefix("http://") != Some(host)) {
            let why = "this server answers only its own page";
            return Err(Reply::no(StatusCode::FORBIDDEN, why));
        }
        let path = head.uri.path();
        match (&head.method, path.strip_prefix("/api/")) {
            (&Method::POST, Some(_)) if header("x-brevet-token") != Some(&self.token) => {
                let why = "the token is missing, or is from another run";
                Err(Reply::no(StatusCode::UNAUTHORIZED, why))
            }
            (&Method::POST, Some(name)) => {
                let most = if name == "debug" {
                    MAX_DEBUG_BODY
                } else {
                    MAX_BODY
                };
                self.call(name, &read(body, most).await?).await
            }
            (&Method::GET | &Method::HEAD, None) => self.file(path),
            _ => {
                let why = "files take GET, and `/api/` takes POST";
                Err(Reply::no(StatusCode::METHOD_NOT_ALLOWED, why))
            }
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
        let text = match name.strip_prefix("game/") {
            // The page imports `main.js` whether or not the game has one.
            Some(name) => (self.game_files.get(name).map(String::as_str))
                .or((name == "main.js").then_some("")),
            None => PAGE.get_file(name).and_then(|file| file.contents_utf8()),
        };
        let text = text.ok_or_else(|| Reply::no(StatusCode::NOT_FOUND, "there is no such file"))?;
        let text = text.to_owned();
        Ok(match name.rsplit('.').next() {
            Some("html") => Reply::ok(
                "text/html; charset=utf-8",
                text.replace("{token}", &self.token),
            ),
            Some("css") => Reply::ok("text/css; charset=utf-8", text),
            Some("svg") => Reply::ok("image/svg+xml", text),
            _ => Reply::ok("text/javascript; charset=utf-8", text),
        })
    }

    async fn call(&self, name: &str, body: &[u8]) -> Result<Reply, Reply> {
        let call = Call::parse(name, body)
            .map_err(|error| Reply::no(StatusCode::BAD_REQUEST, error.to_string()))?;
        let (reply, answer) = oneshot::channel();
        // A full queue drops the call, which is then refused like any other that goes unanswered.
        self.game.try_send(WaitingCall { call, reply }).ok();
        match answer.await {
            Ok(Ok(body)) => Ok(Reply::ok(JSON, body)),
            Ok(Err(error)) => Err(Reply::refusal(
                StatusCode::UNPROCESSABLE_ENTITY,
                &terminal::problems(&error),
            )),
            Err(_) => {
                let why = "the game is not taking calls";
                Err(Reply::no(StatusCode::SERVICE_UNAVAILABLE, why))
            }
        }
    }
}

/// Reads on past the limit, keeping nothing: a browser that is cut off mid-send shows no refusal.
async fn read(mut body: Incoming, most: usize) -> Result<Vec<u8>, Reply> {
    let mut bytes = Vec::new();
    let whole = tokio::time::timeout(IDLE_TIME, async {
        while let Some(frame) = body.frame().await {
            if let Some(data) = frame?.data_ref().filter(|_| bytes.len() <= most) {
                bytes.extend_from_slice(data);
            }
        }
        hyper::Result::Ok(())
    });
    match whole.await {
        _ if bytes.len() > most => {
            let why = format!("a call is at most {most} bytes");
            Err(Reply::no(StatusCode::PAYLOAD_TOO_LARGE, why))
        }
        Ok(Ok(())) => Ok(bytes),
        Ok(Err(error)) => Err(Reply::no(StatusCode::BAD_REQUEST, error.to_string())),
        Err(_) => {
            let why = "the rest of the call did not come";
            Err(Reply::no(StatusCode::REQUEST_TIMEOUT, why))
        }
    }
}
