//! The arguments of `launch` and `attach`, and the thread that plays what is launched.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use anyhow::{Context, bail, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::tools::battle::Tools;
use crate::tools::commands::test::OneTest;
use crate::tools::setup::{BattleArgs, PackArgs, STACK_BYTES, assignment};
use crate::tools::viewer::{Calls, Server, Session, USUAL_PORTS};
use crate::{Diagnostic, Error, near_miss};

pub struct Launch {
    battle: BattleArgs,
    test: Option<String>,
    pub page: bool,
    pub no_debug: bool,
}

/// Editors add keys of their own, so only what looks like a slip is refused.
fn check_keys(arguments: &Json, known: &[&str]) -> anyhow::Result<()> {
    let given = arguments.as_object().into_iter().flat_map(|it| it.keys());
    for key in given.filter(|it| {
        !known.contains(&it.as_str()) && !["name", "type", "request"].contains(&it.as_str())
    }) {
        if near_miss(key, known).is_some() {
            bail!(Diagnostic::unknown("key", key, known));
        }
    }
    Ok(())
}

fn key<T: DeserializeOwned>(
    arguments: &Json,
    name: &str,
    wanted: &str,
) -> anyhow::Result<Option<T>> {
    let given = &arguments[name];
    let value = serde_json::from_value(given.clone()).ok();
    value.with_context(|| format!("`{name}` must be {wanted}, not {given}"))
}

/// The port of `attach`.
pub fn port(arguments: &Json) -> anyhow::Result<u16> {
    check_keys(arguments, &["port", "url"])?;
    let Some(url) = key::<String>(arguments, "url", "the address that the game printed")? else {
        return Ok(key(arguments, "port", "a number up to 65535")?.unwrap_or(USUAL_PORTS.start));
    };
    let local = ["http://127.0.0.1:", "http://localhost:"].map(|it| url.trim().strip_prefix(it));
    let port = local
        .into_iter()
        .flatten()
        .find_map(|it| it.trim_end_matches('/').parse().ok());
    port.with_context(|| format!("`url` must be like `http://127.0.0.1:7070/`, not `{url}`"))
}

/// An object of keys and values, or a list as `--set` takes them.
fn values(given: &Json) -> anyhow::Result<Vec<(String, String)>> {
    let text = |it: &Json| it.as_str().map_or_else(|| it.to_string(), str::to_owned);
    match given {
        Json::Null => Ok(Vec::new()),
        Json::Object(all) => Ok(all
            .iter()
            .map(|(key, it)| (key.clone(), text(it)))
            .collect()),
        Json::Array(all) => (all.iter().map(text))
            .map(|it| assignment(&it).map_err(|why| anyhow::anyhow!("`{it}` in `set`: {why}")))
            .collect(),
        _ => bail!("`set` must be like {{ \"pack.bonus.param\": 5 }}, not {given}"),
    }
}

impl Launch {
    /// It also goes to the folder that is given as `cwd`.
    pub fn read(arguments: &Json) -> anyhow::Result<Self> {
        check_keys(
            arguments,
            &["packs", "scenario", "seed", "set", "test", "page", "cwd"],
        )?;
        let wanted = "a list of folders, zips or names, such as [\"my-pack\"]";
        let packs = key::<Vec<String>>(arguments, "packs", wanted)?.filter(|it| !it.is_empty());
        let packs = PackArgs {
            packs: packs.with_context(|| format!("`launch` needs `packs`: {wanted}"))?,
            set: values(&arguments["set"])?,
        };
        let launch = Self {
            battle: BattleArgs {
                packs,
                scenario: key(arguments, "scenario", "a scenario's name")?,
                seed: key(arguments, "seed", "a whole number from 0")?,
            },
            test: key(arguments, "test", "a test's name")?,
            page: key(arguments, "page", "true or false")?.unwrap_or(false),
            no_debug: arguments["noDebug"] == true,
        };
        let is_battle =
            launch.page || launch.battle.scenario.is_some() || launch.battle.seed.is_some();
        ensure!(
            !is_battle || launch.test.is_none(),
            "a `test` sets up its own battle: leave out `scenario`, `seed` and `page`"
        );
        if let Some(folder) = key::<PathBuf>(arguments, "cwd", "a folder")? {
            let gone = std::env::set_current_dir(&folder);
            gone.with_context(|| format!("`cwd` is {}", folder.display()))?;
        }
        Ok(launch)
    }

    /// Sets it up on a thread that lasts as long as the program, and gives the port that it is served on.
    pub fn start(self, tools: Arc<Tools>) -> anyhow::Result<u16> {
        let (started, port) = mpsc::channel();
        let play = move || {
            let served = self.serve(&tools, &|it| drop(started.send(Ok(it))));
            served.map_err(|error| started.send(Err(error))).ok();
        };
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(play)?;
        port.recv()?
    }

    fn serve(self, tools: &Arc<Tools>, announce: &dyn Fn(u16)) -> anyhow::Result<()> {
        let watcher = tools.library().watch(&self.battle.packs.packs)?;
        let listen = || {
            // Without the page it takes none of the ports that `attach` looks for a game on.
            let server = Server::start((!self.page).then_some(0), tools.page)?;
            announce(server.port());
            anyhow::Ok(Calls::new(server))
        };
        if let Some(name) = &self.test {
            OneTest::find(tools, self.battle.packs.clone(), name)?.serve(listen()?, watcher);
            return Ok(());
        }
        let mut session = Session::open(tools, self.battle.clone(), None, true)?;
        if !session.problems().is_empty() {
            bail!(Error::Pack(session.problems().to_vec()));
        }
        session.launch(!self.page);
        session.serve(listen()?, watcher);
        Ok(())
    }
}
