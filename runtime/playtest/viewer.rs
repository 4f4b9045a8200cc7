//! The battle behind `brevet play`, and the page that shows it.
//!
//! One thread owns the battle. The [`server`]'s thread hands it calls and carries back its answers,
//! and it sends nothing unasked, so no tab can slow it or make it store anything. The page is in
//! `viewer/page`.

mod api;
mod comparison;
mod edition;
mod editions;
mod effects;
mod history;
mod inspection;
mod journal;
mod keeping;
mod knobs;
mod live;
mod notes;
mod pace;
mod picture;
mod playtest;
mod server;
mod session;
mod sidebar;
mod timeline;
mod trial;
mod wording;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use brevet::Watcher;

pub use server::Server;
pub use session::Session;

use api::Call;
use server::WaitingCall;

/// The longest that a save or a due tick goes unnoticed.
const HEARTBEAT: Duration = Duration::from_millis(5);
/// A call for a frame is held this long at most, while there is nothing new to show.
const LONGEST_WAIT: Duration = Duration::from_millis(500);
/// However many calls wait, the battle gets its turn after this many.
const CALLS_A_TURN: usize = 8;

/// Plays the battle and answers the page until `stop` is set.
pub fn serve(mut session: Session, server: &Server, mut watcher: Watcher, stop: &AtomicBool) {
    let mut waiting: Vec<(Instant, WaitingCall)> = Vec::new();
    while !stop.load(Ordering::Relaxed) {
        let patience = match session.is_behind() {
            true => Duration::ZERO,
            false => HEARTBEAT,
        };
        for asked in server.calls(patience).take(CALLS_A_TURN) {
            match asked.call {
                Call::Frame { .. } => waiting.push((Instant::now(), asked)),
                _ => asked.answer(|call| api::answer(&mut session, call)),
            }
        }
        if watcher.poll() {
            session.reload();
        }
        session.advance();
        let current = Some(session.revision());
        let is_due = |(since, asked): &mut (Instant, WaitingCall)| {
            let is_stale =
                matches!(asked.call, Call::Frame { revision, .. } if revision != current);
            is_stale || since.elapsed() > LONGEST_WAIT
        };
        for (_, asked) in waiting.extract_if(.., is_due) {
            asked.answer(|call| api::answer(&mut session, call));
        }
    }
}
