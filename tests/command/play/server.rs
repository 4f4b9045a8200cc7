//! Whom the server answers, and what a bad or absent client costs it.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpListener;

use serde_json::json;

use super::client::{Play, duel, until};

#[test]
fn only_its_own_page_may_call() {
    let play = Play::start(duel(), &[]);
    let step = play.request("step", r#"{"ticks":1}"#);
    let (host, origin) = (
        format!("Host: {}", play.host),
        format!("Origin: http://{}", play.host),
    );
    let token = format!("X-Brevet-Token: {}", play.token);
    let other_name = host.replace("127.0.0.1", "other.example");
    for (ours, theirs, status) in [
        (&host, other_name.as_str(), 403),
        (&host, "Host: 127.0.0.1:1", 403),
        (&host, "Accept: */*", 403),
        (&origin, "Origin: http://other.example", 403),
        (&origin, "Origin: http://127.0.0.1:1", 403),
        (&origin, "Origin: null", 403),
        (&token, "X-Brevet-Token: 0", 401),
        (&token, "Accept: */*", 401),
    ] {
        assert_eq!(
            play.exchange(&step.replace(ours, theirs)).status,
            status,
            "{theirs}"
        );
    }
    assert_eq!(play.exchange(&step.replace("POST", "GET")).status, 405);
    assert_eq!(play.tick(), 0);

    let page = play.exchange(&format!("GET / HTTP/1.1\r\n{other_name}\r\n\r\n"));
    assert!(page.status == 403 && !page.body.contains(&play.token));
    assert_eq!(
        play.exchange(&step.replace("127.0.0.1", "localhost"))
            .status,
        200
    );
    until("the step", || (play.tick() == 1).then_some(()));
    assert_ne!(Play::start(duel(), &[]).token, play.token);
}

#[test]
fn serves_the_page_and_no_other_file() {
    let play = Play::start(duel(), &[]);
    let page = play.get("/");
    assert!(
        page.head
            .contains("Content-Security-Policy: default-src 'none'; script-src 'self';")
    );
    assert!(page.head.contains("frame-ancestors 'none'"));
    assert!(play.get("/main.js").head.contains("text/javascript"));
    for path in ["/duel/mod.toml", "/../server.rs", "//main.js", "/panels"] {
        assert_eq!(play.get(path).status, 404, "{path}");
    }
}

#[test]
fn bad_calls_are_refused_and_change_nothing() {
    let play = Play::start(duel(), &[]);
    let checksum = play.checksum();
    assert_eq!(play.exchange(&play.request("seek", "{")).status, 400);
    play.refuses("dance", json!({}), "unknown variant");
    play.refuses("seek", json!({ "tick": -1 }), "invalid value");
    play.refuses("speed", json!({ "speed": 0 }), "a speed is from");
    play.refuses(
        "restart",
        json!({ "seed": "many" }),
        "a seed is a whole number",
    );
    play.refuses(
        "restart",
        json!({ "scenario": "duel/mod.toml" }),
        "unknown scenario",
    );
    play.refuses("input", json!({ "input": "sell", "unit": 99 }), "99");
    play.refuses(
        "input",
        json!({ "input": "spawn", "type": "tonk", "house": "red" }),
        "tank",
    );
    play.refuses("panel", json!({ "house": 9 }), "no house");
    play.refuses(
        "set",
        json!({ "key": "duel.sharp.extra", "value": "lots" }),
        "number",
    );
    play.refuses(
        "eval",
        json!({ "source": "unit:destroy() error('no')", "unit": 1 }),
        "no",
    );
    play.refuses("eval", json!({ "source": "while true do end" }), "fuel");
    assert!(play.call("unit", json!({ "id": 99 })).is_null());
    assert_eq!(play.checksum(), checksum);
    assert_eq!(play.frame()["setup"]["marks"], json!([]));
}

#[test]
fn clients_that_stall_or_leave_do_not_hold_up_the_battle() {
    let play = Play::start(duel(), &["--scenario", "quiet"]);
    let half_a_body = play.request("eval", &" ".repeat(5000));
    let requests = [
        &play.request("frame", "{}"),
        "GET / HT",
        &half_a_body[..1000],
    ];
    let _stalled = requests.map(|request| {
        let mut stream = play.connect();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    });
    play.connect().write_all(requests[0].as_bytes()).unwrap();
    play.call("speed", json!({ "speed": 100 }));
    play.call("pause", json!({ "paused": false }));
    until("the battle to go on", || (play.tick() > 300).then_some(()));
}

#[test]
fn a_call_is_at_most_16_kib() {
    let play = Play::start(duel(), &[]);
    for (length, status) in [(16_384, 200), (16_385, 413), (8_000_000, 413)] {
        let body = format!("{{}}{}", " ".repeat(length - 2));
        assert_eq!(play.exchange(&play.request("notes", &body)).status, status);
    }
}

#[test]
fn one_connection_carries_many_calls() {
    let play = Play::start(duel(), &[]);
    let call = play.request("notes", "{}");
    let last = call.replacen("\r\n", "\r\nConnection: close\r\n", 1);
    let mut stream = play.connect();
    write!(stream, "{call}{call}{last}").unwrap();
    let mut replies = String::new();
    stream.read_to_string(&mut replies).unwrap();
    assert_eq!(replies.matches("HTTP/1.1 200").count(), 3);
}

#[test]
fn a_client_that_stalls_is_cut_off() {
    let play = Play::start(duel(), &[]);
    let boast = play
        .request("seek", "")
        .replace("Length: 0", "Length: 999999999999999");
    let stalled = [
        ("GET / HT".to_owned(), ""),
        (boast, "HTTP/1.1 408"),
        (play.request("notes", "{}"), "HTTP/1.1 200"),
    ]
    .map(|(request, reply)| {
        let mut stream = play.connect();
        stream.write_all(request.as_bytes()).unwrap();
        (stream, reply)
    });

    // This one asks and never reads, until every buffer between the two is full.
    let mut deaf = play.connect();
    let request = format!("GET / HTTP/1.1\r\nHost: {}\r\n\r\n", play.host).repeat(100);
    let end = std::iter::repeat_with(|| deaf.write_all(request.as_bytes())).find_map(Result::err);
    let end = end.unwrap().kind();
    assert!(!matches!(end, ErrorKind::WouldBlock | ErrorKind::TimedOut));

    for (mut stream, reply) in stalled {
        let mut all = String::new();
        stream.read_to_string(&mut all).unwrap();
        assert!(all.starts_with(reply), "{all}");
    }
}

#[test]
fn the_65th_connection_waits_for_one_to_end() {
    let play = Play::start(duel(), &[]);
    let silent = [(); 64].map(|()| play.connect());
    assert_eq!(play.get("/").status, 200);
    let has_ended = |mut stream: &std::net::TcpStream| {
        stream.set_nonblocking(true).unwrap();
        matches!(stream.read(&mut [0]), Ok(0))
    };
    assert!(silent.iter().any(has_ended));
}

#[test]
fn it_still_answers_after_many_idle_connections() {
    let play = Play::start(duel(), &[]);
    let _idle = [(); 130].map(|()| play.connect());
    assert_eq!(play.get("/").status, 200);
}

#[test]
fn a_header_need_not_be_ascii() {
    let play = Play::start(duel(), &[]);
    let request = play.request("notes", "{}");
    let request = request.replacen("\r\n", "\r\nCookie: name=Zoë 戦車\r\n", 1);
    assert_eq!(play.exchange(&request).status, 200);
}

#[test]
fn a_busy_port_or_an_unknown_name_is_the_calls_fault() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let play = |args: &[&str]| {
        duel()
            .brevet(&[&["play", "--no-open"], args].concat())
            .exits(2)
    };
    play(&["duel", "--port", &port]).says(&[&format!("port {port} is already in use"), "--port 0"]);
    play(&["duel", "--port", "0", "--scenario", "quite"]).says(&["quiet"]);
    play(&["nowhere", "--port", "0"]).says(&["nowhere"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_it_cleanly() {
    let mut play = Play::start(duel(), &[]);
    let interrupt = format!("kill -INT {}", play.child.id());
    std::process::Command::new("sh")
        .args(["-c", &interrupt])
        .status()
        .unwrap();
    assert_eq!(
        until("the end", || play.child.try_wait().unwrap()).code(),
        Some(0)
    );
}
