//! All that follows a battle tick by tick, and gives its result.

use std::process::ExitCode;
use std::time::Instant;

use super::account::Account;
use super::log::Log;
use super::profile::Stopwatch;
use super::saves;
use super::verify::Shadow;
use super::{Args, closing};
use crate::tools::battle::Battle;
use crate::tools::commands::errors::{HandlerError, Teller};
use crate::tools::commands::resume;
use crate::tools::game::Record;
use crate::tools::live::Start;
use crate::tools::strain::Strain;
use crate::tools::views::Views;
use crate::tools::{interrupt, terminal};

pub struct Reporter<'a> {
    args: &'a Args,
    pub log: Log,
    pub teller: Teller,
    /// `None` under `--json`.
    account: Option<Account>,
    strain: Strain,
    stopwatch: Stopwatch,
    shadow: Option<Shadow>,
    /// Those of earlier battles under `--watch`.
    past_errors: Vec<HandlerError>,
}

impl<'a> Reporter<'a> {
    pub fn new(
        args: &'a Args,
        start: &Start,
        battle: &mut Battle,
        log: Log,
    ) -> anyhow::Result<Self> {
        let shadow = args.verify.then(|| {
            let twin = saves::battle(start, args, start.edition.compile()?)?;
            Shadow::new(twin, start.edition.clone())
        });
        let mut reporter = Self {
            shadow: shadow.transpose()?,
            args,
            log,
            teller: Teller::default(),
            strain: Strain::default(),
            account: None,
            stopwatch: Stopwatch::default(),
            past_errors: Vec::new(),
        };
        if args.resume.is_some() {
            reporter.log.join(battle.tick())?;
        }
        reporter.open(battle)?;
        Ok(reporter)
    }

    fn open(&mut self, battle: &mut Battle) -> anyhow::Result<()> {
        battle.profile(self.args.profile);
        self.stopwatch = Stopwatch::default();
        self.account = (!self.args.json).then(|| Account::new(battle));
        if let Some(account) = &self.account {
            terminal::print(account.opening(battle));
        }
        self.tell(battle)?;
        self.trace(battle);
        Ok(())
    }

    /// Has the battle record events only if something wants them.
    pub fn trace(&self, battle: &mut Battle) {
        let is_told = self.account.as_ref().is_some_and(|it| !it.is_brief());
        battle.trace(is_told || self.args.needs_events());
    }

    /// Goes on with another battle.
    pub fn restart(&mut self, last: &Battle, next: &mut Battle) -> anyhow::Result<()> {
        self.past_errors = self.errors(last);
        self.open(next)
    }

    pub fn is_over(&self, battle: &Battle) -> bool {
        battle.outcome().is_some()
            || self.args.ticks.is_some_and(|it| battle.tick() >= it)
            || (self.shadow.as_ref()).is_some_and(|it| it.divergence.is_some())
    }

    /// Times the playing of a tick.
    pub fn time(&mut self, tick: u64, step: impl FnOnce()) {
        let began = Instant::now();
        step();
        self.stopwatch.lap(tick, began.elapsed());
    }

    /// Passes on what has happened since last time, and gives it.
    pub fn tell(&mut self, battle: &mut Battle) -> anyhow::Result<Vec<Record>> {
        let (records, battle) = (battle.take_records(), &*battle);
        (self.log).write(records.iter().filter_map(|it| it.to_json(battle.runtime())))?;
        let mut lines = Vec::new();
        let mut untold = Vec::from_iter(&records);
        untold.retain(|record| {
            let line = self.account.as_mut().and_then(|it| it.line(battle, record));
            line.map(|line| lines.push(line)).is_none()
        });
        if !lines.is_empty() {
            terminal::print(lines.join("\n"));
        }
        self.teller.tell(untold);
        (self.strain.check(battle.runtime()).iter()).for_each(|it| terminal::report(&it.1));
        if let Some(line) = self.account.as_mut().and_then(|it| it.bulletin(battle)) {
            terminal::print(line);
        }
        if let Some(shadow) = &mut self.shadow {
            shadow.follow(battle, &records)?;
        }
        Ok(records)
    }

    fn errors(&self, battle: &Battle) -> Vec<HandlerError> {
        let past = self.past_errors.iter().cloned();
        HandlerError::merged(past.chain(HandlerError::all_in(battle)))
    }

    /// The closing table, unless the result is to be JSON.
    pub fn close_account(&mut self, battle: &Battle) {
        self.teller.close();
        if !self.args.json {
            terminal::print(closing::tables(battle));
            if self.args.profile {
                terminal::print(self.stopwatch.profile(battle).table());
            }
        }
    }

    /// Saves, gives the result and names the exit status.
    pub fn conclude(self, battle: &Battle) -> anyhow::Result<ExitCode> {
        if let Some(path) = &self.args.save {
            // Under `--watch` a loss may come at any time, too late to refuse.
            let spared = saves::would_impoverish(self.args, battle).then(|| {
                let source = path.display();
                terminal::say(format!(
                    "Kept {source}: it holds what was not carried over."
                ));
                saves::sibling(path)
            });
            let path = spared.as_ref().unwrap_or(path);
            let saved = format!("Saved tick {} to {}", battle.tick(), path.display());
            interrupt::save(|| resume::write(battle, path).map(|()| terminal::say(saved)))?;
        }
        let errors = self.errors(battle);
        HandlerError::report_all(&errors, false);
        let verdict = self.shadow.as_ref().map(Shadow::report);
        if self.args.json {
            let mut result = closing::json(battle, &errors);
            if self.args.profile {
                result["profile"] = self.stopwatch.profile(battle).to_json();
            }
            if let Some(shadow) = &self.shadow {
                result["verify"] = serde_json::to_value(shadow)?;
            }
            terminal::print(serde_json::to_string_pretty(&result)?);
        }
        let at_fault = !errors.is_empty() || verdict == Some(false);
        Ok(ExitCode::from(u8::from(at_fault)))
    }
}
