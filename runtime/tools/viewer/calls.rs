//! The calls of pages and debuggers, answered in turn. One for a frame, or for the debugger's news,
//! waits until there is something new to tell.

use std::time::{Duration, Instant};

use super::api::Call;
use super::server::{Server, WaitingCall};
use crate::Packs;
use crate::tools::debug::{Debugger, Past};

/// Such a call is held this long at most.
const LONGEST_WAIT: Duration = Duration::from_millis(500);
/// However many calls wait, the match gets its turn after this many.
const CALLS_A_TURN: usize = 8;

pub struct Calls {
    server: Server,
    frames: Vec<(Instant, WaitingCall)>,
    news: Vec<(Instant, WaitingCall)>,
}

impl Calls {
    pub fn new(server: Server) -> Self {
        Self {
            server,
            frames: Vec::new(),
            news: Vec::new(),
        }
    }

    pub fn address(&self) -> String {
        self.server.address()
    }

    /// The calls that have come, other than those that wait; `None` if none of any kind has. The
    /// first is awaited for up to `patience`.
    pub(super) fn take(&mut self, patience: Duration) -> Option<Vec<WaitingCall>> {
        let mut others = None;
        for asked in self.server.calls(patience).take(CALLS_A_TURN) {
            let others = others.get_or_insert_with(Vec::new);
            match asked.call {
                Call::Frame { .. } => self.frames.push((Instant::now(), asked)),
                Call::News { .. } => self.news.push((Instant::now(), asked)),
                _ => others.push(asked),
            }
        }
        others
    }

    /// The calls for a frame that are of a page which lacks this revision, or have waited long.
    pub(super) fn due_frames(&mut self, current: u64) -> Vec<WaitingCall> {
        let is_due = |(since, asked): &mut (Instant, WaitingCall)| {
            !matches!(asked.call, Call::Frame { revision, .. } if revision == Some(current))
                || since.elapsed() > LONGEST_WAIT
        };
        let due = self.frames.extract_if(.., is_due);
        due.map(|(_, asked)| asked).collect()
    }

    /// Takes a turn at a stop where there is no match to show. The first call is awaited for up to
    /// `patience`.
    pub fn answer_debuggers(
        &mut self,
        patience: Duration,
        debugger: &mut Debugger,
        past: &mut dyn Past,
    ) {
        self.tell_debuggers(debugger, Some(past.packs()));
        for asked in self.take(patience).into_iter().flatten() {
            asked.answer(|call| match call {
                Call::Debug(question) => Ok(serde_json::to_vec(&debugger.answer(question, past)?)?),
                _ => anyhow::bail!("the game is stopped in a script: continue first"),
            });
        }
        for (_, asked) in self.frames.drain(..) {
            asked.answer(|_| Ok(br#"{ "held": true }"#.to_vec()));
        }
    }

    /// Answers the calls for news that are due, and drops the debuggers that have gone.
    pub fn tell_debuggers(&mut self, debugger: &mut Debugger, packs: Option<&Packs>) {
        for (since, asked) in std::mem::take(&mut self.news) {
            let Call::News { client, revision } = &asked.call else {
                continue;
            };
            if asked.is_abandoned() {
                debugger.leave(client);
            } else if debugger.has_news(client, *revision) || since.elapsed() > LONGEST_WAIT {
                let news = debugger.news(client, packs);
                asked.answer(|_| Ok(serde_json::to_vec(&news)?));
            } else {
                self.news.push((since, asked));
            }
        }
        debugger.drop_absent();
    }
}
