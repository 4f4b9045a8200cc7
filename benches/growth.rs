//! How much longer each command takes on a pack that is ten times as large. About 10 or less is
//! linear, and a quadratic cost tends to 100. Arguments choose among the kinds of pack.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

type Files = &'static [(&'static str, &'static str)];

/// Each kind: how many of its pieces the larger pack has, and the file and text of piece `#`.
/// `@` is the next piece's number.
#[rustfmt::skip]
const KINDS: &[(&str, usize, Files)] = &[
    ("bonuses", 5_000, &[("p/a.lua", "bonus('b#', { params = { p = 1 }, stats = { speed = { add = 'p' } } }) grant('b#')")]),
    ("handlers", 5_000, &[("p/a.lua", "bonus('b#', { state = { n = 0 }, every = 9, tick = function(self) self.state.n = # end }) grant('b#')")]),
    ("ungranted", 10_000, &[("p/a.lua", "bonus('b#', {})")]),
    ("grants", 5_000, &[("p/a.lua", "grant('base', { with = { p = # } }) tune('base', { with = { p = # } })")]),
    ("params", 10_000, &[("p/a.lua", "override('base', { params = { p# = 1 } })")]),
    ("events", 5_000, &[("p/a.lua", "event('e#', {}) bonus('b#', { on = { e# = function(self) self:emit('e#') end } }) grant('b#')")]),
    ("types", 5_000, &[("p/data/t.toml", "units.t# = { kind = 'vehicle', cost = 1, hp = 1 }"), ("p/a.lua", "bonus('b#', {}) grant('b#', { to = 't#' })")]),
    ("files", 1_000, &[("p/s#.lua", "bonus('b#', require('lib.m#')) grant('b#')"), ("p/lib/m#.lua", "return { every = #, tick = function() end }"), ("p/data/t#.toml", "units.t# = { kind = 'vehicle', cost = 1, hp = 1 }")]),
    ("settings", 5_000, &[("p/mod.toml", "settings.s# = { default = 1, description = 'A number' }"), ("p/a.lua", "assert(settings.s#)")]),
    ("statuses", 5_000, &[("p/a.lua", "bonus('b#', { every = 9, tick = function(self) self.unit:add_status('s#', 1) end }) grant('b#')")]),
    ("slips", 5_000, &[("p/a.lua", "bonus('bonus_#', {}) grant('bonsu_#')")]),
    ("chain", 300, &[("d#/mod.toml", "name = 'd#'\nversion = '1.0.0'\napi = 1\ndependencies.d@ = '1'"), ("d#/a.lua", "bonus('b', {}) grant('b')")]),
];

const COMMANDS: [&str; 9] = [
    "check p",
    "run p --ticks 3",
    "explain p --unit tank",
    "test p",
    "types p",
    "pack p",
    "install p",
    "run p --watch --json",
    "play p --paused --no-open --port 0",
];

const BASE: [(&str, &str); 5] = [
    ("p/mod.toml", "name = 'p'\nversion = '1.0.0'\napi = 1"),
    (
        "p/_base.lua",
        "bonus('base', { params = { p = 1 } }) grant('base')",
    ),
    (
        "p/data/tank.toml",
        "units.tank = { kind = 'vehicle', cost = 1, hp = 1, speed = 1.0 }",
    ),
    (
        "p/tests/a.lua",
        "test('a', function(t) t:ok(t:spawn('tank')) end)",
    ),
    (
        "p/scenarios/default.toml",
        "house = [{ name = 'a' }, { name = 'b' }]\n\
         unit = [{ house = 'a', type = 'tank' }, { house = 'b', type = 'tank' }]",
    ),
];

fn append(folder: &Path, file: &str, line: &str) -> Result<()> {
    let path = folder.join(file);
    std::fs::create_dir_all(path.parent().context("a file has a folder")?)?;
    let mut file = std::fs::File::options()
        .create(true)
        .append(true)
        .open(path)?;
    Ok(file.write_all(format!("{line}\n").as_bytes())?)
}

fn make(kind: &str, pieces: usize, files: Files) -> Result<tempfile::TempDir> {
    let folder = tempfile::tempdir()?;
    let write = |file: &str, line: &str| append(folder.path(), file, line);
    BASE.iter().try_for_each(|(file, text)| write(file, text))?;
    for n in 1..=pieces {
        let fill = |it: &str| (it.replace('#', &n.to_string())).replace('@', &(n + 1).to_string());
        (files.iter()).try_for_each(|(file, line)| write(&fill(file), &fill(line)))?;
    }
    if kind == "chain" {
        let last = format!("d{}", pieces + 1);
        write("p/mod.toml", "dependencies.d1 = '1'")?;
        write(
            &format!("{last}/mod.toml"),
            &BASE[0].1.replace("'p'", &format!("'{last}'")),
        )?;
    }
    Ok(folder)
}

fn await_line(lines: &mut impl BufRead, start: &str) -> Result<String> {
    let found = lines
        .lines()
        .map_while(Result::ok)
        .find(|it| it.starts_with(start));
    found.with_context(|| format!("it never said `{start}`"))
}

fn exchange(host: &str, start: &str, rest: &str) -> Result<String> {
    let (mut stream, mut reply) = (TcpStream::connect(host)?, String::new());
    write!(
        stream,
        "{start} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n{rest}"
    )?;
    stream.read_to_string(&mut reply)?;
    ensure!(reply.starts_with("HTTP/1.1 200"), "{start}: {reply}");
    Ok(reply)
}

/// Makes the calls of a page that opens and looks at a unit and at Tune.
fn open_page(child: &mut Child) -> Result<()> {
    let out = child.stdout.as_mut().context("no output")?;
    let address = await_line(&mut BufReader::new(out), "Playing at")?;
    let host = address.split('/').nth(2).context("no address")?;
    let page = exchange(host, "GET /", "\r\n")?;
    let token = page.split("brevet-token\" content=\"").nth(1);
    let token = token
        .and_then(|it| it.split('"').next())
        .context("no token")?;
    for (call, body) in [
        ("frame", "{}"),
        ("rules", "{}"),
        ("unit", "{\"id\":1}"),
        ("knobs", "{}"),
    ] {
        let length = body.len();
        let rest = format!(
            "X-Brevet-Token: {token}\r\nContent-Type: application/json\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        exchange(host, &format!("POST /api/{call}"), &rest)?;
    }
    Ok(())
}

/// Under `--watch`, from an edit until it is live.
fn seconds(folder: &Path, line: &str, loads: bool) -> Result<f64> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_brevet"));
    command.args(line.split(' ')).current_dir(folder);
    command.env("BREVET_HOME", folder.join(".home"));
    let mut began = Instant::now();
    if !line.contains("--watch") && !line.starts_with("play") {
        let output = command.output()?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(!loads || output.status.success(), "{line}: {complaint}");
        return Ok(began.elapsed().as_secs_f64());
    }
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let mut said = BufReader::new(child.stderr.take().context("no output")?);
    let done = match line.starts_with("play") {
        true => open_page(&mut child),
        false => await_line(&mut said, "Watching").and_then(|_| {
            began = Instant::now();
            append(folder, "p/a.lua", "tune('base', { with = { p = 0 } })")?;
            await_line(&mut said, "Reloaded").map(drop)
        }),
    };
    let took = began.elapsed().as_secs_f64();
    child.kill()?;
    child.wait()?;
    done.map(|()| took)
}

fn main() -> Result<()> {
    let wanted = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with('-')));
    let titles = [
        "check", "run", "explain", "test", "types", "pack", "install", "reload", "page",
    ];
    println!("{:16}{}", "", titles.map(|it| format!("{it:>13}")).concat());
    for &(kind, pieces, files) in KINDS {
        if !wanted.is_empty() && !wanted.iter().any(|it| it == kind) {
            continue;
        }
        let packs = [make(kind, pieces / 10, files)?, make(kind, pieces, files)?];
        let (mut row, loads) = (format!("{pieces:>6} {kind:9}"), kind != "slips");
        for line in &COMMANDS[..if loads { 9 } else { 7 }] {
            // A zip does not bring its dependencies with it.
            let loads = loads && (kind, *line) != ("chain", "install p");
            let [small, large] = packs.each_ref().map(|it| seconds(it.path(), line, loads));
            let (small, large) = (small?, large?);
            row += &format!("{:>13}", format!("{large:.2}s {:.1}x", large / small));
        }
        println!("{row}");
    }
    Ok(())
}
