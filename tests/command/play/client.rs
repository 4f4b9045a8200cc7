//! A running `brevet play`, and as much of an HTTP client as it takes to talk to it.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::workspace::{Workspace, checkout};

const PATIENCE: Duration = Duration::from_secs(60);

pub fn duel() -> Workspace {
    let workspace = Workspace::new();
    for file in [
        "mod.toml",
        "sharp.lua",
        "veteran.lua",
        "data/units.toml",
        "scenarios/default.toml",
        "scenarios/quiet.toml",
    ] {
        let text = std::fs::read(checkout(&format!("tests/browser/duel/{file}"))).unwrap();
        workspace.write(&format!("duel/{file}"), text);
    }
    workspace
}

#[track_caller]
pub fn until<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

pub struct Play {
    pub workspace: Workspace,
    pub child: Child,
    pub host: String,
    pub token: String,
}

impl Drop for Play {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

impl Play {
    /// Starts paused.
    pub fn start(workspace: Workspace, flags: &[&str]) -> Self {
        Self::of("duel", workspace, flags)
    }

    pub fn of(pack: &str, workspace: Workspace, flags: &[&str]) -> Self {
        let mut command =
            workspace.command(&["play", pack, "--port", "0", "--no-open", "--paused"]);
        command.args(flags);
        Self::spawn(command, workspace)
    }

    /// Any program whose first line holds the page's address.
    pub fn spawn(mut command: Command, workspace: Workspace) -> Self {
        let stderr = File::create(workspace.path("stderr")).unwrap();
        let child = command
            .stdout(Stdio::piped())
            .stderr(stderr)
            .spawn()
            .unwrap();
        let mut play = Self {
            workspace,
            child,
            host: String::new(),
            token: String::new(),
        };
        let mut line = String::new();
        BufReader::new(play.child.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        let host = line.split('/').nth(2);
        play.host = host
            .unwrap_or_else(|| panic!("{}", play.workspace.read("stderr")))
            .to_owned();
        let page = play.get("/").body;
        let (_, rest) = page.split_once(r#"name="brevet-token" content=""#).unwrap();
        play.token = rest.split('"').next().unwrap().to_owned();
        play
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_write_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// Sends a request as it is written.
    pub fn exchange(&self, request: &str) -> Reply {
        let mut stream = BufReader::new(self.connect());
        stream.get_mut().write_all(request.as_bytes()).unwrap();
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert_ne!(stream.read_line(&mut head).unwrap(), 0, "cut short: {head}");
        }
        let length = head
            .lines()
            .find_map(|line| line.strip_prefix("Content-Length: "));
        let mut body = String::new();
        let length = length.map_or(0, |it| it.parse().unwrap());
        stream.take(length).read_to_string(&mut body).unwrap();
        Reply {
            status: head[9..12].parse().unwrap(),
            head,
            body,
        }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.exchange(&format!(
            "GET {path} HTTP/1.1\r\nHost: {}\r\n\r\n",
            self.host
        ))
    }

    /// A call as the page would write it.
    pub fn request(&self, name: &str, body: &str) -> String {
        let Self { host, token, .. } = self;
        format!(
            "POST /api/{name} HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\n\
             X-Brevet-Token: {token}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
    }

    #[track_caller]
    pub fn call(&self, name: &str, body: Value) -> Value {
        let reply = self.exchange(&self.request(name, &body.to_string()));
        assert_eq!(reply.status, 200, "{name}: {}", reply.body);
        serde_json::from_str(&reply.body).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, name: &str, body: Value, reason: &str) {
        let reply = self.exchange(&self.request(name, &body.to_string()));
        assert!(
            reply.status >= 400 && reply.body.contains(reason),
            "{name} {body}: {}",
            reply.body
        );
    }

    pub fn frame(&self) -> Value {
        self.call("frame", json!({}))
    }

    pub fn tick(&self) -> u64 {
        self.frame()["battle"]["tick"].as_u64().unwrap()
    }

    pub fn seek(&self, tick: u64) {
        self.call("seek", json!({ "tick": tick }));
        until("a seek to end", || {
            (self.frame()["battle"]["seeking"] == false).then_some(())
        });
    }

    pub fn checksum(&self) -> Value {
        self.call("profile", json!({}))["checksum"].take()
    }

    pub fn hp(&self, unit: u32) -> i64 {
        self.call("unit", json!({ "id": unit }))["hp"]
            .as_i64()
            .unwrap()
    }

    pub fn eval(&self, source: &str, unit: u32) -> Value {
        self.call("eval", json!({ "source": source, "unit": unit }))["value"].take()
    }

    /// Changes a value as Tune does.
    pub fn set(&self, key: &str, value: impl ToString) {
        self.call("set", json!({ "key": key, "value": value.to_string() }));
    }

    /// What tank 2 loses in the next 20 ticks, which hold exactly one hit.
    pub fn next_hit(&self) -> i64 {
        let before = self.hp(2);
        self.seek(self.tick() + 20);
        before - self.hp(2)
    }

    pub fn last_note(&self) -> Value {
        let notes = self.call("notes", json!({}));
        notes
            .as_array()
            .unwrap()
            .last()
            .cloned()
            .unwrap_or_default()
    }

    /// Changes a file of the pack, and gives the note that the save led to.
    #[track_caller]
    pub fn edit(&self, file: &str, from: &str, to: &str) -> Value {
        self.edit_path(&format!("duel/{file}"), from, to)
    }

    #[track_caller]
    pub fn edit_path(&self, file: &str, from: &str, to: &str) -> Value {
        let (text, seen) = (self.workspace.read(file), self.last_note());
        assert!(text.contains(from), "no `{from}` in {file}");
        self.workspace.write(file, text.replace(from, to));
        until("a save to be noticed", || {
            Some(self.last_note()).filter(|it| *it != seen)
        })
    }

    pub fn compare(&self, against: &str) -> Value {
        self.call("compare", json!({ "against": against }));
        let report = || self.call("comparison", json!({}))["report"].take();
        until("a replay", || Some(report()).filter(Value::is_object))
    }
}
