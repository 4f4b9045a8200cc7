//! One test under the debugger. It takes no time, so its past is found by running it again.

use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail};

use super::stage::Stage;
use super::{Verdict, file, listing, roots, test_files};
use crate::tools::battle::Tools;
use crate::tools::debug::{Debugger, Numbering, Past, See, Tone, observing};
use crate::tools::live::edit::Refusal;
use crate::tools::setup::PackArgs;
use crate::tools::viewer::Calls;
use crate::{Diagnostic, Error, Location, Packs, Watcher};

/// The longest that an edit goes unnoticed.
const HEARTBEAT: Duration = Duration::from_millis(10);

pub struct OneTest {
    args: PackArgs,
    stage: Rc<Stage>,
    name: String,
    file: Location,
}

fn failed_to_load(verdict: Verdict) -> Error {
    Error::Pack(Vec::from_iter(verdict.error))
}

impl OneTest {
    /// The test of this name, or else the only one with this in its name.
    pub fn find(tools: &Arc<Tools>, args: PackArgs, wanted: &str) -> anyhow::Result<Self> {
        let packs = tools.library().load(&args.packs)?;
        let (stage, mut all) = (Stage::new(tools, &packs, &args.options())?, Vec::new());
        let mut broken = None;
        for (pack, path) in
            roots(&packs).flat_map(|pack| test_files(pack).map(move |it| (pack, it)))
        {
            let file = Location::new(pack.name(), path, None);
            let listed = file::with_tests(&stage, pack, path, |tests, _| {
                all.extend(tests.iter().map(|it| (it.name.clone(), file.clone())));
                Ok(())
            });
            broken = broken.or(listed?.err());
        }
        let has_it = |it: &&(String, _)| it.0.to_lowercase().contains(&wanted.to_lowercase());
        let alike = Vec::from_iter(all.iter().filter(has_it));
        let (name, file) = match (all.iter().find(|it| it.0 == wanted), &alike[..], broken) {
            (Some(found), ..) | (_, &[found], _) => found.clone(),
            (_, [], Some(broken)) => bail!(failed_to_load(broken)),
            (_, [], _) => bail!(Diagnostic::unknown(
                "test",
                wanted,
                all.iter().map(|it| &it.0)
            )),
            (_, [one, other, ..], _) => {
                let message = format!("{} tests have `{wanted}` in their names", alike.len());
                bail!(
                    Diagnostic::error(message)
                        .help(format!("name one, such as `{}` or `{}`", one.0, other.0))
                )
            }
        };
        Ok(Self {
            args,
            stage,
            name,
            file,
        })
    }

    fn run(&self, see: &mut See) -> anyhow::Result<Verdict> {
        let pack = self
            .stage
            .packs
            .get(&self.file.pack)
            .context("the test's pack is gone")?;
        let ran = file::with_tests(&self.stage, pack, &self.file.file, |tests, run| {
            let test = tests
                .iter()
                .find(|it| it.name == self.name)
                .context("the test is gone")?;
            observing(&mut Numbering::of(see), || run(test))
        });
        Ok(ran?.map_err(failed_to_load)?)
    }

    /// Answers the debugger for as long as the program runs.
    pub fn serve(mut self, mut calls: Calls, mut watcher: Watcher) {
        let mut debugger = Debugger::default();
        loop {
            calls.answer_debuggers(HEARTBEAT, &mut debugger, &mut self);
            if watcher.poll() {
                match Self::find(&self.stage.tools, self.args.clone(), &self.name) {
                    Ok(edited) => {
                        self = edited;
                        debugger.say(Tone::Note, "Reloaded");
                        _ = debugger.find_again(&mut self);
                    }
                    Err(error) => Refusal::new(error, false)
                        .note()
                        .tell_editors(&mut debugger),
                }
            }
            if debugger.take_sent_on() && debugger.stopped_at().is_none() {
                let status = self.report(&mut debugger);
                debugger.end(Some(status));
            }
        }
    }

    fn report(&self, debugger: &mut Debugger) -> u8 {
        let error = self.run(&mut |_, _| {}).and_then(|verdict| {
            let Location { pack, file, .. } = &self.file;
            debugger.say(
                Tone::Note,
                &listing(pack, file, std::slice::from_ref(&verdict)),
            );
            verdict.error.map_or(Ok(()), |it| Err(it.into()))
        });
        error.map_or_else(
            |error| (debugger.say(Tone::Problem, &error.to_string()), 1).1,
            |()| 0,
        )
    }
}

impl Past for OneTest {
    fn packs(&self) -> &Packs {
        &self.stage.packs
    }

    fn span(&self) -> Option<RangeInclusive<u64>> {
        Some(0..=u64::MAX)
    }

    fn replay(&mut self, ticks: RangeInclusive<u64>, see: &mut See) -> anyhow::Result<()> {
        let ran = self.run(&mut |position, seen| {
            if ticks.contains(&position.tick) {
                see(position, seen);
            }
        });
        ran.map(drop)
    }
}
