//! `--watch`: the battle in real time, under whatever the packs' files hold now.

use std::process::ExitCode;
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::Args;
use super::log::Log;
use super::reporter::Reporter;
use super::saves;
use crate::tools::battle::{Battle, Save, Tools};
use crate::tools::game::Host;
use crate::tools::interrupt::interrupted;
use crate::tools::live::edit::Edit;
use crate::tools::live::{Edition, Live, News, Start};
use crate::tools::views::Views;
use crate::tools::{terminal, words};
use crate::{Diagnostic, Error, Watcher};

/// How often to look for an edit. A tick would be too long to wait.
const GLANCE: Duration = Duration::from_millis(5);
/// Time to read the closing table before the battle starts again.
const INTERVAL: Duration = Duration::from_secs(2);

/// Where battles come from.
struct Source<'a> {
    tools: &'a Arc<Tools>,
    args: &'a Args,
    watcher: Watcher,
    save: Option<Save>,
}

struct Watch<'a> {
    source: Source<'a>,
    live: Live,
    reporter: Reporter<'a>,
    /// The files hold an edit that the running battle could not take.
    refused: bool,
}

pub fn run(tools: &Arc<Tools>, args: &Args, save: Option<Save>) -> anyhow::Result<ExitCode> {
    let source = Source {
        tools,
        args,
        watcher: tools.library().watch(&args.battle.packs.packs)?,
        save,
    };
    let Some(mut watch) = source.first_battle()? else {
        return Ok(ExitCode::from(1));
    };
    terminal::say(
        match (watch.live.latest().packs.iter()).any(|it| it.folder().is_some()) {
            true => "Watching for edits. Ctrl-C ends it.".to_owned(),
            false => format!(
                "No pack here is a folder, so there is nothing to edit: try `{} new`.",
                tools.command
            ),
        },
    );
    loop {
        watch.fight()?;
        watch.reporter.close_account(watch.live.battle());
        if args.ticks.is_none() && !stopped() {
            watch.wait(Instant::now() + INTERVAL)?;
        }
        if args.ticks.is_some() || stopped() || !watch.start_again()? {
            return watch.reporter.conclude(watch.live.battle());
        }
    }
}

fn stopped() -> bool {
    interrupted() || terminal::is_unread()
}

impl<'a> Source<'a> {
    /// Waits for packs that are broken at the start to be mended. `None` if they never are.
    fn first_battle(mut self) -> anyhow::Result<Option<Watch<'a>>> {
        let begun = match self.begin() {
            Err(error) if !matches!(error, Error::Pack(_)) => return Err(error.into()),
            other => other,
        };
        let mut log = Log::create(self.args)?;
        let Some((start, mut battle)) = self.once_mended(begun, &mut log, 0)? else {
            return Ok(None);
        };
        Ok(Some(Watch {
            reporter: Reporter::new(self.args, &start, &mut battle, log)?,
            live: start.live(&self.args.battle, battle),
            source: self,
            refused: false,
        }))
    }

    fn begin(&self) -> Result<(Start, Battle), Error> {
        let edition = Edition::read(self.tools, &self.args.battle.packs)?;
        saves::begin(edition, self.args, self.save.as_ref())
    }

    /// Tries again after each edit, until a battle begins. `None` if it is stopped first.
    fn once_mended(
        &mut self,
        mut begun: Result<(Start, Battle), Error>,
        log: &mut Log,
        tick: u64,
    ) -> anyhow::Result<Option<(Start, Battle)>> {
        loop {
            match begun {
                Ok(begun) => return Ok(Some(begun)),
                Err(error) => refuse(log, tick, &terminal::problems(&error.into()))?,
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
}

impl Watch<'_> {
    /// False if it is stopped first. A refused edit gets another chance, since a new battle has no
    /// old units or state to object.
    fn start_again(&mut self) -> anyhow::Result<bool> {
        terminal::say("Starting again.");
        let (source, latest) = (&mut self.source, self.live.latest().clone());
        let fresh = self.refused.then(|| source.begin().ok()).flatten();
        if let Some((start, _)) = &fresh {
            let files = start.edition.packs.changes(&latest.packs);
            let files = files.iter().map(ToString::to_string).collect();
            announce(
                &mut self.reporter.log,
                self.live.battle(),
                Edit {
                    files,
                    ..Edit::default()
                },
            )?;
            self.refused = false;
        }
        let begun = fresh.map_or_else(
            || saves::begin(latest, source.args, source.save.as_ref()),
            Ok,
        );
        let (log, tick) = (&mut self.reporter.log, self.live.battle().tick());
        let Some((start, mut battle)) = source.once_mended(begun, log, tick)? else {
            return Ok(false);
        };
        self.reporter.restart(self.live.battle(), &mut battle)?;
        self.live = start.live(&source.args.battle, battle);
        Ok(true)
    }

    fn fight(&mut self) -> anyhow::Result<()> {
        let mut due = Instant::now();
        while !self.reporter.is_over(self.live.battle()) && !stopped() {
            // A battle that has fallen behind does not race to catch up.
            due = (due + Duration::from_secs(1) / self.live.battle().rate()).max(Instant::now());
            self.wait(due)?;
            if stopped() {
                break;
            }
            let tick = self.live.battle().tick() + 1;
            self.reporter
                .time(tick, || self.live.course.timeline.step());
            self.settle()?;
        }
        Ok(())
    }

    fn wait(&mut self, until: Instant) -> anyhow::Result<()> {
        loop {
            if self.source.watcher.poll() {
                self.reload()?;
            }
            let left = until.saturating_duration_since(Instant::now());
            if left.is_zero() || stopped() {
                return Ok(());
            }
            sleep(left.min(GLANCE));
        }
    }

    fn reload(&mut self) -> anyhow::Result<()> {
        let taken = self.live.reload();
        self.refused = taken.is_err();
        let (log, battle) = (&mut self.reporter.log, self.live.battle_mut());
        match taken {
            Ok(mut edit) => {
                for dropped in edit.unset.iter().map(|it| it.dropped("the value of")) {
                    battle.parts_mut().0.report_dropped(dropped.clone());
                    edit.dropped.push(dropped);
                }
                self.reporter.teller.close();
                announce(log, battle, edit)?;
            }
            Err(refusal) => {
                refuse(log, battle.tick(), &refusal.problems)?;
                terminal::say("The edit was refused; the battle goes on under the old code.");
            }
        }
        self.settle()
    }

    /// Tells what has happened, and undoes an edit that is to blame for a failure in it.
    fn settle(&mut self) -> anyhow::Result<()> {
        loop {
            let records = self.reporter.tell(self.live.battle_mut())?;
            let news = News::of(self.live.battle(), &records);
            let Some(note) = self.live.judge(&news) else {
                return Ok(());
            };
            self.reporter.trace(self.live.battle_mut());
            (self.reporter.log).undone(self.live.battle().tick(), &note)?;
            // The failure itself has just been told.
            note.tell_briefly();
        }
    }
}

/// Says what an edit changed. What it dropped follows, as warnings.
fn announce(log: &mut Log, battle: &Battle, mut edit: Edit) -> anyhow::Result<()> {
    terminal::report_all(&edit.warnings);
    edit.changes.retain(|change| !edit.files.contains(change));
    let what = match &edit.files[..] {
        [] => "the code is the same as before".to_owned(),
        files => files.join(", "),
    };
    let time = words::clock(battle.tick(), battle.rate());
    terminal::say(format!("Reloaded at {time}: {what}"));
    (edit.changes.iter()).for_each(|change| terminal::say(format!("  {change}")));
    (edit.changes).extend(edit.dropped.iter().map(|it| it.diagnostic.message.clone()));
    log.reloaded(battle.tick(), &edit.files, &edit.changes, &edit.dropped)
}

fn refuse(log: &mut Log, tick: u64, problems: &[Diagnostic]) -> anyhow::Result<()> {
    terminal::report_all(problems);
    log.reload_failed(tick, problems)
}
