//! Answers an editor's requests, and tells it the debugger's news.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use anyhow::{Context, bail, ensure};
use dapts::{
    Breakpoint, BreakpointReason, ContinuedEvent, ExitedEvent, IRequest, OutputEvent,
    OutputEventCategory, StoppedEvent, StoppedEventReason, event, request,
};
use serde_json::{Value as Json, json};

use super::launch::{self, Launch};
use super::link::Link;
use super::sources::Sources;
use super::stopped::Stopped;
use super::wire::Wire;
use crate::tools::battle::Tools;
use crate::tools::debug::{Ask, Motion, News, Output, RUNNING, Reason, Tone, Verdict, Wish};
use crate::tools::terminal;

/// A battle is one thread.
const THREAD: u64 = 1;
const FAILURES: &str = "failures";

pub enum Input {
    /// As [`read`](super::wire::read) gives it.
    Editor(anyhow::Result<Option<Vec<u8>>>),
    News(anyhow::Result<Box<News>>),
}

pub struct Adapter {
    tools: Arc<Tools>,
    inputs: SyncSender<Input>,
    wire: Wire,
    /// The numbers of the editor's first line and first column.
    first: [u32; 2],
    link: Option<Link>,
    /// What it has launched waits until the editor has set its breakpoints.
    owes_start: bool,
    ends_with_battle: bool,
    no_debug: bool,
    sources: Sources,
    stop: Option<Stopped>,
    next_reference: u32,
    /// News from before this revision is of a stop that the editor has left.
    revision: u64,
}

fn arguments<R: IRequest>(request: &dapts::Request) -> anyhow::Result<R::Arguments> {
    let arguments = serde_json::from_value(request.arguments.clone());
    arguments.with_context(|| format!("the arguments of `{}` are wrong", R::COMMAND))
}

impl Adapter {
    pub fn new(tools: &Arc<Tools>, inputs: SyncSender<Input>) -> Self {
        Self {
            tools: tools.clone(),
            inputs,
            wire: Wire::default(),
            first: [1, 1],
            link: None,
            owes_start: false,
            ends_with_battle: false,
            no_debug: false,
            sources: Sources::default(),
            stop: None,
            next_reference: 1,
            revision: 0,
        }
    }

    /// Breaks when there is nobody left to serve.
    pub fn take(&mut self, input: Input) -> ControlFlow<anyhow::Result<()>> {
        match input {
            Input::Editor(Ok(Some(message))) => self.take_message(&message)?,
            Input::Editor(Ok(None)) => return ControlFlow::Break(Ok(())),
            Input::Editor(Err(error)) => {
                self.end(&error.to_string());
                return ControlFlow::Break(Err(error));
            }
            Input::News(_) if self.link.is_none() => {}
            Input::News(Ok(news)) => self.take_news(*news),
            Input::News(Err(_)) => self.end("The game has ended, or no longer answers."),
        }
        match self.wire.is_closed {
            true => ControlFlow::Break(Ok(())),
            false => ControlFlow::Continue(()),
        }
    }

    /// Lets the game go on without it.
    pub fn leave(&mut self) {
        self.stop = None;
        self.link.take().map(|link| link.ask::<Json>(Ask::Leave));
    }

    fn end(&mut self, why: &str) {
        self.say(Tone::Problem, why);
        self.leave();
        self.wire.event::<event::Terminated>(Default::default());
    }

    fn say(&mut self, tone: Tone, text: &str) {
        let text = text.to_owned();
        self.write(Output {
            tone,
            text,
            at: None,
        });
    }

    fn write(&mut self, Output { tone, text, at }: Output) {
        self.wire.event::<event::Output>(OutputEvent {
            category: Some(match tone {
                Tone::Print => OutputEventCategory::Stdout,
                Tone::Note => OutputEventCategory::Console,
                Tone::Problem => OutputEventCategory::Stderr,
            }),
            output: text + "\n",
            line: (at.as_ref().and_then(|it| it.line)).map(|it| it - 1 + self.first[0]),
            source: at.map(|it| self.sources.source(&it, None)),
            ..OutputEvent::default()
        });
    }

    fn take_message(&mut self, message: &[u8]) -> ControlFlow<anyhow::Result<()>> {
        let request: dapts::Request = match serde_json::from_slice(message) {
            Ok(request) => request,
            Err(error) => {
                self.say(
                    Tone::Problem,
                    &format!("A message is not a request, and was ignored: {error}"),
                );
                return ControlFlow::Continue(());
            }
        };
        let (had_link, is_start) = (
            self.link.is_some(),
            matches!(&*request.command, "launch" | "attach"),
        );
        let answer = self.answer(&request).map_err(|error| {
            let problems = terminal::problems(&error);
            let (shown, rest) = terminal::abridge(&problems, terminal::MOST_REPORTED);
            let lines = shown
                .iter()
                .map(|it| terminal::plain(&it.to_string()))
                .chain(rest);
            (Vec::from_iter(lines).join("\n"), is_start)
        });
        self.wire.respond(&request, answer);
        if !had_link && self.link.is_some() {
            self.wire.event::<event::Initialized>(None);
        }
        match &*request.command {
            "disconnect" => ControlFlow::Break(Ok(())),
            _ => ControlFlow::Continue(()),
        }
    }

    fn link(&self) -> anyhow::Result<Link> {
        self.link
            .clone()
            .context("there is no battle: `launch` or `attach` comes first")
    }

    fn stop(&mut self) -> anyhow::Result<&mut Stopped> {
        self.stop.as_mut().context(RUNNING)
    }

    fn answer(&mut self, request: &dapts::Request) -> anyhow::Result<Json> {
        Ok(match &*request.command {
            "initialize" => self.initialize(&request.arguments)?,
            "launch" | "attach" if self.link.is_some() => {
                bail!("a battle is being debugged already")
            }
            "launch" => self.launch(Launch::read(&request.arguments)?)?,
            "attach" => self.join(launch::port(&request.arguments)?)?,
            "configurationDone" => {
                if std::mem::take(&mut self.owes_start) {
                    self.link()?.ask::<Json>(Ask::Start)?;
                }
                Json::Null
            }
            "disconnect" => {
                self.leave();
                Json::Null
            }
            "setBreakpoints" => {
                self.set_breakpoints(arguments::<request::SetBreakpoints>(request)?)?
            }
            "setExceptionBreakpoints" => {
                let filters = arguments::<request::SetExceptionBreakpoints>(request)?.filters;
                let stop = filters.iter().any(|it| it == FAILURES) && !self.no_debug;
                self.link()?.ask::<Json>(Ask::Failures { stop })?;
                json!({ "breakpoints": Vec::from_iter(filters.iter().map(|it| json!({ "verified": it == FAILURES }))) })
            }
            "threads" => {
                let tick = self
                    .stop
                    .as_ref()
                    .map(|it| format!(", tick {}", it.view.tick));
                json!({ "threads": [{ "id": THREAD, "name": format!("Battle{}", tick.unwrap_or_default()) }] })
            }
            "loadedSources" => json!({ "sources": self.sources.all() }),
            "source" => {
                let asked = arguments::<request::Source>(request)?;
                let reference = asked.source.and_then(|it| it.source_reference);
                let text = self
                    .sources
                    .text(reference.unwrap_or(asked.source_reference), &self.link()?)?;
                json!({ "content": text, "mimeType": "text/x-lua" })
            }
            "pause" => self.link()?.ask::<Json>(Ask::Pause).map(|_| Json::Null)?,
            "continue" => self
                .go(Motion::Continue)
                .map(|_| json!({ "allThreadsContinued": true }))?,
            "next" => self.go(Motion::Over)?,
            "stepIn" => self.go(Motion::Into)?,
            "stepOut" => self.go(Motion::Out)?,
            "stepBack" => self.go(Motion::Back)?,
            "reverseContinue" => self.go(Motion::Reverse)?,
            _ => self.look(request)?,
        })
    }

    /// The requests that are about a stop.
    fn look(&mut self, request: &dapts::Request) -> anyhow::Result<Json> {
        Ok(match &*request.command {
            "stackTrace" => {
                let asked = arguments::<request::StackTrace>(request)?;
                let (stop, link) = (self.stop.as_ref().context(RUNNING)?, self.link()?);
                let frames = stop.frames((&mut self.sources, &link), self.first)?;
                json!({ "totalFrames": frames.len(), "stackFrames": page(frames, asked.start_frame, asked.levels) })
            }
            "scopes" => {
                json!({ "scopes": self.stop()?.scopes(arguments::<request::Scopes>(request)?.frame_id)? })
            }
            "variables" => {
                let (asked, link) = (arguments::<request::Variables>(request)?, self.link()?);
                let variables = self.stop()?.variables(asked.variables_reference, &link)?;
                json!({ "variables": page(variables, asked.start, asked.count) })
            }
            "evaluate" => {
                let (asked, link) = (arguments::<request::Evaluate>(request)?, self.link()?);
                json!(
                    self.stop()?
                        .evaluate(asked.expression, asked.frame_id, &link)?
                )
            }
            "exceptionInfo" => {
                let failure = self
                    .stop()?
                    .view
                    .failure
                    .as_ref()
                    .context("nothing has failed here")?;
                let help = failure.help.iter().map(|it| format!("\nhelp: {it}"));
                let description = failure.message.clone() + &String::from_iter(help);
                json!({ "exceptionId": "the handler failed", "description": description, "breakMode": "always" })
            }
            other => bail!("`{other}` is not a request that this debugger takes"),
        })
    }

    fn initialize(&mut self, given: &Json) -> anyhow::Result<Json> {
        ensure!(
            given["pathFormat"] != "uri",
            "this debugger takes paths, and not URIs"
        );
        self.first = ["linesStartAt1", "columnsStartAt1"].map(|it| u32::from(given[it] != false));
        Ok(json!({
            "supportsConfigurationDoneRequest": true,
            "supportsConditionalBreakpoints": true,
            "supportsHitConditionalBreakpoints": true,
            "supportsLogPoints": true,
            "supportsStepBack": true,
            "supportsEvaluateForHovers": true,
            "supportsExceptionInfoRequest": true,
            "supportsLoadedSourcesRequest": true,
            "exceptionBreakpointFilters": [{ "filter": FAILURES, "label": "Handlers that fail", "default": true }],
        }))
    }

    fn launch(&mut self, launch: Launch) -> anyhow::Result<Json> {
        let page = launch.page;
        (self.ends_with_battle, self.no_debug) = (!page, launch.no_debug);
        self.join(launch.start(self.tools.clone())?)?;
        self.owes_start = true;
        let link = self.link()?;
        link.ask::<Json>(Ask::Failures {
            stop: !self.no_debug,
        })?;
        if page {
            self.say(Tone::Note, &format!("Playing at {}", link.address));
            if open::that_detached(&link.address).is_err() {
                self.say(
                    Tone::Note,
                    "No browser would start: open that address in one.",
                );
            }
        }
        Ok(Json::Null)
    }

    fn join(&mut self, port: u16) -> anyhow::Result<Json> {
        let (link, inputs) = (Link::open(port)?, self.inputs.clone());
        self.sources.refresh(&link)?;
        self.link = Some(link.clone());
        let mut revision = None;
        std::thread::Builder::new().spawn(move || {
            loop {
                let news = link.news(revision).map(Box::new);
                revision = news
                    .as_ref()
                    .ok()
                    .filter(|it| it.is_known)
                    .map(|it| it.revision);
                if inputs.send(Input::News(news)).is_err() || revision.is_none() {
                    break;
                }
            }
        })?;
        Ok(Json::Null)
    }

    fn set_breakpoints(&mut self, asked: dapts::SetBreakpointsArguments) -> anyhow::Result<Json> {
        let wishes = asked.breakpoints.into_iter().flatten().map(|it| Wish {
            line: it.line.saturating_add(1 - self.first[0]),
            condition: it.condition,
            hit_count: it.hit_condition,
            message: it.log_message,
        });
        let (wishes, link) = (Vec::from_iter(wishes), self.link()?);
        let verdicts: Vec<Verdict> = match self.sources.locate(&asked.source, &link) {
            _ if self.no_debug => {
                vec![Err("this was started without debugging".to_owned()); wishes.len()]
            }
            Ok((file, text)) => link.ask(Ask::Breakpoints { file, text, wishes })?,
            Err(error) => vec![Err(error.to_string()); wishes.len()],
        };
        let breakpoints = verdicts.into_iter().map(|verdict| match verdict {
            Ok((id, line)) => Breakpoint {
                verified: true,
                id: Some(id),
                line: Some(line - 1 + self.first[0]),
                ..Breakpoint::default()
            },
            Err(why) => Breakpoint {
                message: Some(why),
                reason: Some(BreakpointReason::Failed),
                ..Breakpoint::default()
            },
        });
        Ok(json!({ "breakpoints": Vec::from_iter(breakpoints) }))
    }

    fn go(&mut self, motion: Motion) -> anyhow::Result<Json> {
        if motion != Motion::Continue {
            self.stop()?;
        }
        // With no stop in sight, one that is on its way to the editor must not be passed unseen.
        let ask = match self.stop {
            Some(_) => Ask::Move { motion, from: None },
            None => Ask::Play,
        };
        let revision = self.link()?.ask(ask)?;
        if self.forget_stop() {
            self.revision = revision;
        }
        Ok(Json::Null)
    }

    fn forget_stop(&mut self) -> bool {
        let stop = self.stop.take();
        self.next_reference = stop
            .as_ref()
            .map_or(self.next_reference, Stopped::next_reference);
        stop.is_some()
    }

    fn take_news(&mut self, news: News) {
        news.output.into_iter().for_each(|it| self.write(it));
        if !news.is_known {
            return self.end("The game has dropped the debugger, which was silent for too long.");
        }
        if news.revision < self.revision
            || self
                .stop
                .as_ref()
                .is_some_and(|it| it.revision == news.revision)
        {
            return;
        }
        let was_stopped = self.forget_stop();
        if let Some(view) = news.stop {
            let reason = match view.reason {
                Reason::Breakpoint => StoppedEventReason::Breakpoint,
                Reason::Failure => StoppedEventReason::Exception,
                Reason::Step => StoppedEventReason::Step,
                Reason::Pause => StoppedEventReason::Pause,
                Reason::Beginning => StoppedEventReason::Entry,
            };
            self.wire.event::<event::Stopped>(StoppedEvent {
                reason,
                thread_id: Some(THREAD),
                all_threads_stopped: Some(true),
                text: (view.failure.as_ref().map(|it| it.message.clone())).or(view.remark.clone()),
                hit_breakpoint_ids: Some(view.breakpoints.clone()).filter(|it| !it.is_empty()),
                ..StoppedEvent::default()
            });
            self.stop = Some(Stopped::new(view, news.revision, self.next_reference));
        } else if let Some(status) = news.ended.filter(|_| self.ends_with_battle) {
            self.leave();
            self.wire.event::<event::Exited>(ExitedEvent {
                exit_code: status.into(),
            });
            self.wire.event::<event::Terminated>(Default::default());
        } else if was_stopped {
            self.wire.event::<event::Continued>(ContinuedEvent {
                thread_id: THREAD,
                all_threads_continued: Some(true),
            });
        }
    }
}

/// A count of 0 stands for all.
fn page<T>(all: Vec<T>, start: Option<u64>, count: Option<u64>) -> Vec<T> {
    let count = count
        .filter(|it| *it > 0)
        .map_or(usize::MAX, |it| it as usize);
    all.into_iter()
        .skip(start.unwrap_or(0) as usize)
        .take(count)
        .collect()
}
