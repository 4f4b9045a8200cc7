//! `--watch`: the battle in real time, under whatever the packs' files hold now.

use std::process::ExitCode;
use std::thread::sleep;
use std::time::{Duration, Instant};

use brevet::{Dropped, Error, Watcher};

use super::log::Log;
use super::saves::{self, Save, Start};
use super::session::Session;
use super::{Args, interrupted, setup, words};
use crate::arena::{Battle, TICKS_PER_SECOND};
use crate::terminal;

/// How often to look for a save. A tick would be too long to wait.
const GLANCE: Duration = Duration::from_millis(5);
/// Time to read the closing table before the battle starts again.
const INTERVAL: Duration = Duration::from_secs(2);

struct Watch<'a> {
    args: &'a Args,
    watcher: Watcher,
    save: Option<Save>,
    /// The files hold an edit that the running battle could not take.
    refused: bool,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut watch = Watch {
        args,
        watcher: args.battle.packs.watch()?,
        save: saves::read(args)?,
        refused: false,
    };
    let Some(mut session) = watch.first_session()? else {
        return Ok(ExitCode::from(1));
    };
    terminal::say(
        match session.start.packs.iter().any(|it| it.folder().is_some()) {
            true => "Watching for saves. Ctrl-C ends it.",
            false => "No pack here is a folder, so there is nothing to edit: try `brevet new`.",
        },
    );
    loop {
        watch.fight(&mut session)?;
        if stopped() || args.ticks.is_some() {
            return session.finish();
        }
        session.close_account()?;
        watch.wait(&mut session, Instant::now() + INTERVAL)?;
        if stopped() {
            return session.conclude();
        }
        watch.start_again(&mut session)?;
    }
}

fn stopped() -> bool {
    interrupted() || words::reader_left()
}

impl<'a> Watch<'a> {
    /// Waits for packs that are broken at the start to be mended. `None` if they never are.
    fn first_session(&mut self) -> anyhow::Result<Option<Session<'a>>> {
        let mut begun = match self.begin() {
            Err(error) if !matches!(error, Error::Pack(_)) => return Err(error.into()),
            other => other,
        };
        let mut log = Log::create(self.args)?;
        loop {
            match begun {
                Ok((start, battle)) => {
                    return Session::new(self.args, start, battle, log).map(Some);
                }
                Err(error) => refuse(&mut log, 0, error.into())?,
            }
            terminal::say("Waiting for a fix. Ctrl-C ends it.");
            while !self.watcher.poll() {
                if stopped() {
                    return Ok(None);
                }
                sleep(GLANCE);
            }
            begun = self.begin();
            if let Ok((_, battle)) = &begun {
                log.reloaded(battle.tick(), &[], &[], &[])?;
                terminal::say("Reloaded.");
            }
        }
    }

    fn begin(&self) -> Result<(Start, Battle), Error> {
        let (start, rules) = Start::load(self.args, self.save.as_ref())?;
        setup::warn(&rules);
        let battle = start.battle(self.args, rules)?;
        Ok((start, battle))
    }

    /// A refused edit gets another chance, since a new battle has no old units or state to object.
    fn start_again(&mut self, session: &mut Session) -> anyhow::Result<()> {
        terminal::say("Starting again.");
        if self.refused
            && let Ok((start, battle)) = self.begin()
        {
            self.refused = false;
            adopt(session, start, Vec::new(), Vec::new())?;
            return session.restart(battle);
        }
        while !stopped() {
            let start = &session.start;
            match start.compile().and_then(|it| start.battle(self.args, it)) {
                Ok(battle) => return session.restart(battle),
                Err(error) => refuse(&mut session.log, session.battle.tick(), error.into())?,
            }
            terminal::say("Waiting for a fix. Ctrl-C ends it.");
            while !stopped() && !self.glance(session)? {
                sleep(GLANCE);
            }
        }
        Ok(())
    }

    fn fight(&mut self, session: &mut Session) -> anyhow::Result<()> {
        let mut due = Instant::now();
        while !session.is_over() && !stopped() {
            // A battle that has fallen behind does not race to catch up.
            due = (due + Duration::from_secs(1) / TICKS_PER_SECOND).max(Instant::now());
            self.wait(session, due)?;
            session.step()?;
        }
        Ok(())
    }

    fn wait(&mut self, session: &mut Session, until: Instant) -> anyhow::Result<()> {
        loop {
            self.glance(session)?;
            let left = until.saturating_duration_since(Instant::now());
            if left.is_zero() || stopped() {
                return Ok(());
            }
            sleep(left.min(GLANCE));
        }
    }

    /// Takes up a save if there was one, and says whether it loaded.
    fn glance(&mut self, session: &mut Session) -> anyhow::Result<bool> {
        if !self.watcher.poll() {
            return Ok(false);
        }
        let swapped = Start::load(self.args, self.save.as_ref()).and_then(|(start, rules)| {
            setup::warn(&rules);
            Ok((start, session.battle.reload(rules)?))
        });
        self.refused = swapped.is_err();
        match swapped {
            Ok((start, mut done)) => {
                for setting in start
                    .dropped
                    .iter()
                    .filter(|it| !session.start.dropped.contains(it))
                {
                    session.battle.report_dropped(setting.clone());
                    done.changes.push(setting.diagnostic.message.clone());
                    done.dropped.push(setting.clone());
                }
                adopt(session, start, done.changes, done.dropped)?;
            }
            Err(error) => {
                refuse(&mut session.log, session.battle.tick(), error.into())?;
                terminal::say("The edit was refused; the battle goes on under the old code.");
            }
        }
        Ok(!self.refused)
    }
}

/// Makes an edit the last good one, and says what it changed.
fn adopt(
    session: &mut Session,
    start: Start,
    mut changes: Vec<String>,
    dropped: Vec<Dropped>,
) -> anyhow::Result<()> {
    let files = start.packs.changes(&session.start.packs);
    let files: Vec<_> = files.iter().map(ToString::to_string).collect();
    changes.retain(|change| !files.contains(change));
    session.start = start;
    (session.log).reloaded(session.battle.tick(), &files, &changes, &dropped)?;
    // Those follow as warnings.
    changes.retain(|change| dropped.iter().all(|it| it.diagnostic.message != *change));
    announce(session.battle.tick(), &files, &changes);
    session.tell()
}

fn announce(tick: u64, files: &[String], changes: &[String]) {
    let what = match files {
        [] => "the code is the same as before".to_owned(),
        files => files.join(", "),
    };
    terminal::say(format!("Reloaded at {}: {what}", words::clock(tick)));
    for change in changes {
        terminal::say(format!("  {change}"));
    }
    if files.iter().any(|file| file.contains("/scenarios/")) {
        terminal::say("  a scenario's changes show when the battle starts again");
    }
}

fn refuse(log: &mut Log, tick: u64, error: anyhow::Error) -> anyhow::Result<()> {
    let problems = terminal::problems(&error);
    problems.iter().for_each(terminal::report);
    log.reload_failed(tick, &problems)
}
