//! The HTTP server, as the game's thread sees it: a queue of the page's calls.
//!
//! One background thread does all the rest. [`connections`] bounds what a client can cost, and
//! [`routes`] decides who is answered and with what.

mod connections;
mod routes;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::mpsc::{self, Receiver};
use std::thread::JoinHandle;
use std::time::Duration;

use tokio::sync::oneshot;

use super::api::Call;
use routes::Routes;

pub const USUAL_PORTS: std::ops::Range<u16> = 7070..7090;
/// A call outlives its connection, so a game that has stopped polling needs a bound of its own.
const MAX_WAITING_CALLS: usize = 256;

/// Serves the page until it is dropped.
pub struct Server {
    port: u16,
    calls: Receiver<WaitingCall>,
    thread: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

/// A call from the page that the game's thread has yet to answer.
pub struct WaitingCall {
    pub call: Call,
    reply: oneshot::Sender<anyhow::Result<Vec<u8>>>,
}

impl WaitingCall {
    /// Whether its connection has closed.
    pub fn is_abandoned(&self) -> bool {
        self.reply.is_closed()
    }

    pub fn answer(self, answer: impl FnOnce(Call) -> anyhow::Result<Vec<u8>>) {
        // A tab that has gone needs no answer.
        self.reply.send(answer(self.call)).ok();
    }
}

impl Server {
    /// Listens on `port` of 127.0.0.1, or without one on the first free one of the usual ports.
    /// `game_files` are served under `/game/`.
    pub fn start(
        port: Option<u16>,
        game_files: &[(impl ToString, impl ToString)],
    ) -> io::Result<Self> {
        let listener = listen(port)?;
        let port = listener.local_addr()?.port();
        let (game, calls) = mpsc::sync_channel(MAX_WAITING_CALLS);
        let game_files = game_files
            .iter()
            .map(|it| (it.0.to_string(), it.1.to_string()));
        let routes = Routes::new(port, game_files.collect(), game)?;

        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        listener.set_nonblocking(true)?;
        let listener = {
            let _context = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?
        };
        runtime.spawn(connections::accept(listener, routes));
        let (stop, stopped) = oneshot::channel();
        // The runtime ends with the thread, and takes every socket with it.
        let thread = std::thread::Builder::new()
            .name("brevet-server".into())
            .spawn(move || drop(runtime.block_on(stopped)))?;
        Ok(Self {
            port,
            calls,
            thread: Some((stop, thread)),
        })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// Where a browser finds the page.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// The calls that wait, the first of them awaited for up to `patience`.
    ///
    /// A running game asks every frame, so with no patience this does not even read the clock.
    pub(super) fn calls(&self, patience: Duration) -> impl Iterator<Item = WaitingCall> {
        let first = match patience.is_zero() {
            true => self.calls.try_recv().ok(),
            false => self.calls.recv_timeout(patience).ok(),
        };
        let rest = first.is_some().then(|| self.calls.try_iter());
        first.into_iter().chain(rest.into_iter().flatten())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.thread.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}

fn listen(port: Option<u16>) -> io::Result<TcpListener> {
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
        io::Error::new(error.kind(), message)
    })
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::TcpStream;

    use super::*;

    const NO_FILES: &[(&str, &str)] = &[];

    fn send(server: &Server, start: &str, rest: &str) -> TcpStream {
        let port = server.port;
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
        let request =
            format!("{start} HTTP/1.1\r\nHost: localhost:{port}\r\nConnection: close\r\n{rest}");
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    fn reply(mut stream: TcpStream) -> String {
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        text
    }

    /// Gets the page, as a browser would, and makes a call with its token.
    fn call(server: &Server) -> TcpStream {
        let page = reply(send(server, "GET /", "\r\n"));
        let (_, rest) = page.split_once(r#"name="brevet-token" content=""#).unwrap();
        let token = rest.split('"').next().unwrap();
        let rest = format!("X-Brevet-Token: {token}\r\nContent-Length: 2\r\n\r\n{{}}");
        send(server, "POST /api/notes", &rest)
    }

    #[test]
    fn a_game_always_has_a_main_module_and_no_file_but_its_own() {
        let get = |files: &[(&str, &str)], start| {
            reply(send(&Server::start(Some(0), files).unwrap(), start, "\r\n"))
        };
        let files = &[("main.js", "hello()"), ("a/b.css", "p {}")];
        assert!(get(files, "GET /game/main.js").ends_with("\r\n\r\nhello()"));
        assert!(get(files, "GET /game/a/b.css").contains("text/css"));
        assert!(get(files, "GET /game/api.js").starts_with("HTTP/1.1 404"));
        let empty = get(NO_FILES, "GET /game/main.js");
        assert!(empty.starts_with("HTTP/1.1 200") && empty.ends_with("\r\n\r\n"));
    }

    #[test]
    fn dropping_it_ends_open_calls_and_frees_the_port() {
        let server = Server::start(Some(0), NO_FILES).unwrap();
        assert_eq!(server.calls(Duration::ZERO).count(), 0);
        let open = call(&server);
        let _unanswered = server.calls(Duration::from_secs(60)).next().unwrap();
        let port = server.port;
        drop(server);
        assert_eq!(reply(open), "");
        assert_eq!(Server::start(Some(port), NO_FILES).unwrap().port, port);
    }

    #[test]
    fn a_game_that_stops_polling_is_left_256_calls() {
        let server = Server::start(Some(0), NO_FILES).unwrap();
        let is_refused = |_| {
            let (mut open, mut start) = (call(&server), [0; 12]);
            // The server has one thread, so this gives it its turn at the call.
            reply(send(&server, "GET /icon.svg", "\r\n"));
            open.set_nonblocking(true).unwrap();
            open.read_exact(&mut start).is_ok() && &start == b"HTTP/1.1 503"
        };
        assert!((0..2000).any(is_refused));
        assert_eq!(server.calls(Duration::ZERO).count(), 256);
    }
}
