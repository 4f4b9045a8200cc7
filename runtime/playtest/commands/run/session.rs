//! One run of the command: the battle, and everything that follows it tick by tick.

use std::process::ExitCode;
use std::time::Instant;

use super::account::Account;
use super::errors::{self, HandlerError};
use super::log::Log;
use super::profile::Stopwatch;
use super::saves::{self, Save, Start};
use super::verify::Shadow;
use super::words::say;
use super::{Args, closing};
use crate::arena::Battle;
use crate::terminal;

pub struct Session<'a> {
    args: &'a Args,
    /// Under `--watch`, the last edit that loaded.
    pub start: Start,
    pub battle: Battle,
    pub log: Log,
    /// `None` under `--json`.
    account: Option<Account>,
    stopwatch: Stopwatch,
    shadow: Option<Shadow>,
    /// Those of earlier battles under `--watch`.
    past_errors: Vec<HandlerError>,
}

impl<'a> Session<'a> {
    pub fn new(args: &'a Args, start: Start, battle: Battle, log: Log) -> anyhow::Result<Self> {
        let shadow = args.verify.then(|| {
            let twin = start.battle(args, start.compile()?)?;
            Shadow::new(twin, &start.packs, &start.options)
        });
        let mut session = Self {
            shadow: shadow.transpose()?,
            args,
            start,
            battle,
            log,
            account: None,
            stopwatch: Stopwatch::default(),
            past_errors: Vec::new(),
        };
        if args.resume.is_some() {
            session.log.join(session.battle.tick())?;
        }
        session.open()?;
        Ok(session)
    }

    fn open(&mut self) -> anyhow::Result<()> {
        self.battle.profile(self.args.profile);
        self.stopwatch = Stopwatch::default();
        self.account = (!self.args.json).then(|| Account::new(&self.battle));
        if let Some(account) = &self.account {
            say(account.opening(&self.battle))?;
            if account.is_brief() && !self.args.needs_events() {
                self.battle.trace(false);
            }
        }
        self.tell()
    }

    /// Goes on with another battle.
    pub fn restart(&mut self, next: Battle) -> anyhow::Result<()> {
        self.past_errors = self.errors();
        self.battle = next;
        self.open()
    }

    pub fn is_over(&self) -> bool {
        self.battle.outcome().is_some()
            || self.args.ticks.is_some_and(|it| self.battle.tick() >= it)
            || self
                .shadow
                .as_ref()
                .is_some_and(|it| it.divergence.is_some())
    }

    pub fn step(&mut self) -> anyhow::Result<()> {
        let began = Instant::now();
        self.battle.step();
        self.stopwatch.lap(self.battle.tick(), began.elapsed());
        self.tell()
    }

    /// Passes on what has happened since last time.
    pub fn tell(&mut self) -> anyhow::Result<()> {
        let records = self.battle.take_records();
        let battle = &self.battle;
        (self.log).write(records.iter().filter_map(|it| it.to_json(battle)))?;
        for record in &records {
            match self.account.as_mut().and_then(|it| it.line(battle, record)) {
                Some(line) => say(line)?,
                None => errors::report(record),
            }
        }
        if let Some(line) = self.account.as_mut().and_then(|it| it.bulletin(battle)) {
            say(line)?;
        }
        if let Some(shadow) = &mut self.shadow {
            shadow.follow(battle, &records)?;
        }
        Ok(())
    }

    fn errors(&self) -> Vec<HandlerError> {
        let mut errors = self.past_errors.clone();
        HandlerError::all_in(&self.battle).for_each(|it| it.add_to(&mut errors));
        errors
    }

    /// The closing table, unless the result is to be JSON.
    pub fn close_account(&self) -> anyhow::Result<()> {
        if self.args.json {
            return Ok(());
        }
        say(closing::tables(&self.battle))?;
        if self.args.profile {
            say(self.stopwatch.profile(&self.battle).table())?;
        }
        Ok(())
    }

    pub fn finish(self) -> anyhow::Result<ExitCode> {
        self.close_account()?;
        self.conclude()
    }

    /// Saves, gives the result and names the exit status.
    pub fn conclude(self) -> anyhow::Result<ExitCode> {
        if let Some(path) = &self.args.save {
            // Under `--watch` a loss may come at any time, too late to refuse.
            let spared = saves::would_impoverish(self.args, &self.battle).then(|| {
                let source = path.display();
                terminal::say(format!(
                    "Kept {source}: it holds what was not carried over."
                ));
                saves::sibling(path)
            });
            let path = spared.as_ref().unwrap_or(path);
            Save::write(path, &self.battle, &self.start.options)?;
            let tick = self.battle.tick();
            terminal::say(format!("Saved tick {tick} to {}", path.display()));
        }
        let errors = self.errors();
        errors.iter().for_each(HandlerError::report_count);
        let verdict = self.shadow.as_ref().map(Shadow::report);
        if self.args.json {
            let mut result = closing::json(&self.battle, &errors);
            if self.args.profile {
                result["profile"] = serde_json::to_value(self.stopwatch.profile(&self.battle))?;
            }
            if let Some(shadow) = &self.shadow {
                result["verify"] = serde_json::to_value(shadow)?;
            }
            say(serde_json::to_string_pretty(&result)?)?;
        }
        let at_fault = !errors.is_empty() || verdict == Some(false);
        Ok(ExitCode::from(u8::from(at_fault)))
    }
}
