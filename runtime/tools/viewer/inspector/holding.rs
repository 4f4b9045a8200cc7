//! The debugger in a game that runs by itself: at a stop, the game's thread waits inside the call.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::tools::debug::{
    Debugger, Numbering, Observed, ObservedCall, Past, Position, Recorder, See, Tone,
};
use crate::tools::live::edit::Refusal;
use crate::tools::viewer::calls::Calls;
use crate::{Finder, Packs};

/// The longest that an edit goes unnoticed.
const HEARTBEAT: Duration = Duration::from_millis(10);

/// What an inspector shares with the runtime that it observes.
pub struct Desk {
    pub calls: Calls,
    pub debugger: Debugger,
    /// While a page is open.
    pub recorder: Option<Recorder>,
    pub numbering: Numbering,
    pub finder: Finder,
    pub packs: Vec<PathBuf>,
    /// Set by the thread that watches the files, which ends when it is the last to hold this.
    pub is_edited: Arc<AtomicBool>,
    /// An edit was seen at a stop. Until the game has reloaded, its other calls are not what the
    /// files say, so nothing stops in them.
    pub owes_reload: bool,
}

/// Between ticks, no call can be found again.
pub struct Running<'a>(pub &'a Packs);

impl Past for Running<'_> {
    fn packs(&self) -> &Packs {
        self.0
    }

    fn span(&self) -> Option<RangeInclusive<u64>> {
        None
    }

    fn replay(&mut self, _: RangeInclusive<u64>, _: &mut See) -> anyhow::Result<()> {
        Ok(())
    }
}

/// At a stop, one can.
struct Held<'a, 'c>(Position, &'a mut ObservedCall<'c>);

impl Past for Held<'_, '_> {
    fn packs(&self) -> &Packs {
        self.1.packs()
    }

    fn span(&self) -> Option<RangeInclusive<u64>> {
        None
    }

    fn replay(&mut self, _: RangeInclusive<u64>, see: &mut See) -> anyhow::Result<()> {
        see(self.0, Observed::Call(self.1));
        Ok(())
    }
}

impl Desk {
    pub fn observe(&mut self, mut seen: Observed) {
        let position = self.numbering.next(&seen);
        if let (Observed::Call(call), true) =
            (&mut seen, self.debugger.is_armed() && !self.owes_reload)
        {
            self.debugger.meet(position, Observed::Call(call));
            self.hold(&mut Held(position, call));
        }
        // Only now, as an edit at the stop changes what the call does.
        (self.recorder.iter_mut()).for_each(|it| it.note(position, &seen));
    }

    fn hold(&mut self, held: &mut Held) {
        while self.debugger.stopped_at().is_some() {
            self.calls
                .answer_debuggers(HEARTBEAT, &mut self.debugger, held);
            if self.debugger.stopped_at().is_some() && self.is_edited.swap(false, Ordering::Relaxed)
            {
                self.edit(held);
            }
        }
    }

    fn edit(&mut self, held: &mut Held) {
        let packs = self.finder.load(&self.packs);
        if packs
            .as_ref()
            .is_ok_and(|it| it.changes(held.packs()).is_empty())
        {
            return;
        }
        // Even one that this call cannot take may be one that the match can.
        self.owes_reload |= packs.is_ok();
        match packs.and_then(|it| held.1.edit(&it)) {
            Ok(()) => {
                let note =
                    "This call runs again under the edit. The game reloads when its tick ends.";
                self.debugger.say(Tone::Note, note);
                _ = self.debugger.find_again(held);
            }
            Err(error) => Refusal::new(error, false)
                .note()
                .tell_editors(&mut self.debugger),
        }
    }
}
