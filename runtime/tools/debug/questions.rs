//! What an editor's adapter or the page may ask of the debugger, and the answers.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::trace::each_step;
use super::{
    Debugger, Motion, Output, Past, Position, Reason, Root, Shown, Stop, Verdict, Wish, follow_line,
};
use crate::core::sandbox::{Mark, Sandbox};
use crate::{Diagnostic, Location, Packs};

pub const READ_ONLY: &str =
    "the game has made its inspector read-only, so nothing may stop it: only a log message works";
pub const RUNNING: &str = "the battle is not stopped in a script: set a breakpoint, or pause";
const MOST_FRAMES: usize = 200;

#[derive(Serialize, Deserialize)]
pub struct Question {
    /// A name that the client has made up.
    pub client: String,
    #[serde(flatten)]
    pub ask: Ask,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum Ask {
    /// As an editor, which is sent output.
    Join,
    Leave,
    /// Meets the calls that set the match up, and lets it begin.
    Start,
    /// Gives the [`PackFiles`] of each pack.
    Sources,
    /// Gives its text: as the stopped call ran it, or else as it is now.
    Source {
        file: Location,
        of_stop: bool,
    },
    /// `text` is the file as the client has it. Gives a verdict for each.
    Breakpoints {
        file: Location,
        text: Option<String>,
        wishes: Vec<Wish>,
    },
    /// Gives the lines of the client's breakpoints in this text of a file.
    Marked {
        file: Location,
        text: String,
    },
    Failures {
        stop: bool,
    },
    /// Lets a battle go on that was paused with no stop.
    Play,
    /// Stops at the next call.
    Pause,
    /// `from` is a step of the stopped call, if not the one that it has stopped at.
    Move {
        motion: Motion,
        from: Option<usize>,
    },
    /// Gives the stopped call's.
    Trace,
    /// Gives those that the call has queued by the stop.
    Commands,
    /// Gives a [`Shown`].
    Look {
        frame: usize,
        root: Root,
        path: Vec<usize>,
    },
}

#[derive(Serialize, Deserialize)]
pub struct PackFiles {
    pub name: String,
    /// `None` if it is built in or zipped.
    pub folder: Option<PathBuf>,
    /// Its scripts and modules.
    pub files: Vec<String>,
}

/// What a client is told without asking for more.
#[derive(Serialize, Deserialize)]
pub struct News {
    pub revision: u64,
    /// False once it has been dropped, with its breakpoints.
    pub is_known: bool,
    pub stop: Option<StopView>,
    pub output: Vec<Output>,
    /// The status, once the match or the test has ended.
    pub ended: Option<u8>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StopView {
    pub tick: u64,
    pub step: usize,
    pub reason: Reason,
    pub remark: Option<String>,
    pub breakpoints: Vec<u64>,
    pub failure: Option<Diagnostic>,
    /// Innermost first.
    pub frames: Vec<FrameView>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FrameView {
    pub name: String,
    pub at: Location,
    /// Whether its file has been edited since.
    pub is_outdated: bool,
}

impl Stop {
    fn view(&self, packs: &Packs) -> StopView {
        let (trace, step) = (&self.trace, self.halt.step);
        let frame = |step: usize| {
            let ((file, text), run) = (trace.file_of(step), trace.steps[step].run);
            let name = match (run, &*trace.holder_name) {
                (0, "") => format!("{} {}", trace.bonus, trace.key),
                (0, holder) => format!("{} {} of {holder}", trace.bonus, trace.key),
                _ => trace.runs[run].function.clone(),
            };
            FrameView {
                name,
                at: Location::new(&file.pack, &file.file, trace.steps[step].line),
                is_outdated: text_of(packs, file) != Ok(text),
            }
        };
        StopView {
            tick: trace.tick,
            step,
            reason: self.halt.reason,
            remark: self.halt.remark.clone(),
            breakpoints: self.halt.breakpoints.clone(),
            failure: trace.failure.clone().filter(|_| trace.fails_at(step)),
            frames: trace.stack(step).take(MOST_FRAMES).map(frame).collect(),
        }
    }

    fn look(
        &self,
        frame: usize,
        root: &Root,
        path: &[usize],
        past: &mut dyn Past,
    ) -> anyhow::Result<Shown> {
        let wanted = self.trace.probe_of(self.halt.step);
        let looked = past.revisit(self.visit.position, |call| {
            let mut shown = Err(Diagnostic::error(
                "the call did not come to that line again",
            ));
            each_step(call, |step, probe| {
                if step < wanted || probe.mark == Mark::Entry {
                    return ControlFlow::Continue(());
                }
                if step == wanted && shown.is_err() {
                    shown = probe.look(frame, root, path);
                }
                ControlFlow::Break(())
            })?;
            shown
        });
        match (looked, self.trace.values.get(&self.halt.step)) {
            (Err(_), Some(values)) if (frame, root) == (0, &Root::Locals) => Ok(Shown {
                parts: Vec::from_iter(values.iter().cloned().map(|(name, value)| Shown {
                    name,
                    value,
                    ..Shown::default()
                })),
                ..Shown::default()
            }),
            (looked, _) => Ok(looked??),
        }
    }
}

fn text_of<'a>(packs: &'a Packs, at: &Location) -> Result<&'a str, String> {
    let pack = packs.get(&at.pack);
    let pack = pack.ok_or_else(|| format!("the pack `{}` is not loaded", at.pack))?;
    (pack.text(&at.file)).ok_or_else(|| format!("`{}` has no file `{}`", at.pack, at.file))
}

/// The text that breakpoints are placed in: the client's, unless that is half written.
fn script<'a>(packs: &'a Packs, at: &Location, own: Option<&'a str>) -> Result<&'a str, String> {
    if at.file.starts_with("tests/") {
        return Err(
            "a test does not stop: put the breakpoint in a handler that it tries".to_owned(),
        );
    }
    if !at.file.ends_with(".lua") {
        return Err("only a Lua script has lines that run".to_owned());
    }
    match own.filter(|it| packs.get(&at.pack).is_some() && Sandbox::landings("", it).is_ok()) {
        Some(own) => Ok(own),
        None => text_of(packs, at),
    }
}

fn sources(packs: &Packs) -> Vec<PackFiles> {
    let of_pack = |pack: &crate::Pack| PackFiles {
        name: pack.name().to_owned(),
        folder: pack.folder().and_then(|it| std::path::absolute(it).ok()),
        files: pack.code().map(|it| it.0.to_owned()).collect(),
    };
    packs.iter().map(of_pack).collect()
}

impl Debugger {
    pub fn answer(&mut self, question: Question, past: &mut dyn Past) -> anyhow::Result<Json> {
        let answer = self.answer_client(&question.client, question.ask, past);
        self.clients.excuse_all();
        answer
    }

    fn answer_client(&mut self, name: &str, ask: Ask, past: &mut dyn Past) -> anyhow::Result<Json> {
        let (client, may_stop) = (self.clients.join(name)?, !self.is_read_only);
        let stop = self.stop.as_ref().context(RUNNING);
        match ask {
            Ask::Join => (client.is_editor, client.stops_on_failure) = (true, may_stop),
            Ask::Failures { stop } => client.stops_on_failure = stop && may_stop,
            Ask::Leave => self.leave(name),
            Ask::Start => {
                self.is_sent_on = true;
                let tick = past.span().map_or(0, |it| *it.start());
                self.catch_up(
                    Position {
                        tick,
                        ..Position::default()
                    },
                    past,
                )?;
            }
            Ask::Play => self.is_sent_on = true,
            Ask::Pause => {
                ensure!(may_stop, READ_ONLY);
                ensure!(self.status.is_none(), "the battle is over");
                if self.stop.is_none() {
                    (self.awaited, self.is_sent_on) =
                        (Some((name.to_owned(), Reason::Pause)), true);
                }
            }
            Ask::Move { motion, from } => self.travel(name, (motion, from), past)?,
            Ask::Sources => return Ok(json!(sources(past.packs()))),
            Ask::Source { file, of_stop } => {
                let mut ran = stop.iter().flat_map(|it| &it.trace.files);
                let ran = ran
                    .find(|it| of_stop && it.0 == file)
                    .map(|it| it.1.clone());
                let now = || text_of(past.packs(), &file).map(Arc::from);
                return Ok(json!(ran.map_or_else(now, Ok).map_err(anyhow::Error::msg)?));
            }
            Ask::Breakpoints { file, text, wishes } => {
                return Ok(json!(self.set_breakpoints(
                    name,
                    &file,
                    text.as_deref(),
                    wishes,
                    past.packs()
                )));
            }
            Ask::Marked { file, text } => {
                return Ok(json!(self.breakpoints.lines(name, &file, &text)));
            }
            Ask::Trace => return Ok(json!(stop?.trace)),
            Ask::Commands => {
                let Stop { trace, halt, .. } = stop?;
                return Ok(json!(trace.commands[..trace.steps[halt.step].commands]));
            }
            Ask::Look { frame, root, path } => {
                return Ok(json!(stop?.look(frame, &root, &path, past)?));
            }
        }
        Ok(json!(self.revision))
    }

    fn set_breakpoints(
        &mut self,
        client: &str,
        file: &Location,
        own: Option<&str>,
        mut wishes: Vec<Wish>,
        packs: &Packs,
    ) -> Vec<Verdict> {
        let text = script(packs, file, own);
        // The lines of a half-written file are found in the one that runs.
        let texts = own.zip(text.clone().ok()).filter(|(own, used)| own != used);
        for wish in &mut wishes {
            wish.line = texts.map_or(wish.line, |(own, used)| follow_line(own, used, wish.line));
        }
        let verdicts = (self.breakpoints).set(client, (file, text), &wishes, !self.is_read_only);
        let back = |line| texts.map_or(line, |(own, used)| follow_line(used, own, line));
        (verdicts
            .into_iter()
            .map(|it| it.map(|(id, line)| (id, back(line)))))
        .collect()
    }

    /// Whether there is any for a client that knows this revision. It counts as a sign of life.
    pub fn has_news(&mut self, client: &str, revision: Option<u64>) -> bool {
        let has_output = self
            .clients
            .heard(client)
            .is_some_and(|it| !it.output.is_empty());
        has_output || revision != Some(self.revision)
    }

    pub fn news(&mut self, client: &str, packs: Option<&Packs>) -> News {
        let output = self
            .clients
            .heard(client)
            .map(|it| std::mem::take(&mut it.output));
        News {
            revision: self.revision,
            is_known: output.is_some(),
            stop: self
                .stop
                .as_ref()
                .zip(packs)
                .map(|(it, packs)| it.view(packs)),
            output: output.unwrap_or_default(),
            ended: self.status,
        }
    }
}
