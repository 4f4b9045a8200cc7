//! The page's calls, answered in turn. One for a frame waits until there is something new to show.

use std::time::{Duration, Instant};

use super::api::Call;
use super::server::{Server, WaitingCall};

/// A call for a frame is held this long at most.
const LONGEST_WAIT: Duration = Duration::from_millis(500);
/// However many calls wait, the match gets its turn after this many.
const CALLS_A_TURN: usize = 8;

pub struct Calls {
    server: Server,
    frames: Vec<(Instant, WaitingCall)>,
}

impl Calls {
    pub fn new(server: Server) -> Self {
        let frames = Vec::new();
        Self { server, frames }
    }

    pub fn address(&self) -> String {
        self.server.address()
    }

    /// The calls that have come, other than for frames; `None` if none of any kind has. The first is
    /// awaited for up to `patience`.
    pub(super) fn take(&mut self, patience: Duration) -> Option<Vec<WaitingCall>> {
        let mut others = None;
        for asked in self.server.calls(patience).take(CALLS_A_TURN) {
            let others = others.get_or_insert_with(Vec::new);
            match asked.call {
                Call::Frame { .. } => self.frames.push((Instant::now(), asked)),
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
}
