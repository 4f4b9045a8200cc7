//! Ctrl-C, and the system's other ways of asking a command to end.
//!
//! The first request only sets a flag, which is read between ticks. Another ends the program at once,
//! unless a save is owed.

mod outlet;

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

pub use outlet::Outlet;

/// No tick or load takes so long, so after this the save is not coming.
const HOPELESS: Duration = Duration::from_secs(15);
/// What a shell reports for a program that Ctrl-C has ended.
const STATUS: i32 = 130;

static IS_LISTENING: AtomicBool = AtomicBool::new(false);
static FIRST_ASKED: OnceLock<Instant> = OnceLock::new();
/// It is locked while the save is written.
static OWES_SAVE: Mutex<bool> = Mutex::new(false);

pub fn interrupted() -> bool {
    FIRST_ASKED.get().is_some()
}

/// From now on a request to end is only noted. If the command is to [`save`], it gives a function
/// that tells an impatient user so.
pub fn listen(reassure: Option<fn()>) -> io::Result<()> {
    if let Ok(mut owed) = OWES_SAVE.lock() {
        *owed = reassure.is_some();
    }
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_io()
        .build()?;
    let context = runtime.enter();
    macro_rules! hear {
        ($signal:expr) => {{
            let mut signal = $signal?;
            runtime.spawn(async move {
                while signal.recv().await.is_some() {
                    asked(reassure);
                }
            });
        }};
    }
    #[cfg(unix)]
    {
        use std::io::IsTerminal;
        use tokio::signal::unix::{SignalKind, signal};
        hear!(signal(SignalKind::interrupt()));
        hear!(signal(SignalKind::terminate()));
        // Under `nohup` neither is one, and a hang-up must go on being ignored.
        if io::stdout().is_terminal() || io::stderr().is_terminal() {
            hear!(signal(SignalKind::hangup()));
        }
    }
    #[cfg(windows)]
    {
        use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};
        hear!(ctrl_c());
        hear!(ctrl_break());
        hear!(ctrl_close());
    }
    drop(context);
    std::thread::Builder::new().spawn(move || runtime.block_on(std::future::pending::<()>()))?;
    IS_LISTENING.store(true, Ordering::Relaxed);
    Ok(())
}

fn asked(reassure: Option<fn()>) {
    if FIRST_ASKED.set(Instant::now()).is_ok() {
        return;
    }
    let is_hopeless = FIRST_ASKED.get().is_some_and(|it| it.elapsed() > HOPELESS);
    // Held to the end, so that no save begins.
    if let Ok(owed) = OWES_SAVE.try_lock()
        && (!*owed || is_hopeless)
    {
        std::process::exit(STATUS);
    }
    reassure.into_iter().for_each(|say| say());
}

/// Writes the save that is owed. No request to end cuts it short.
pub fn save<T>(write: impl FnOnce() -> T) -> T {
    let owed = OWES_SAVE.lock();
    let written = write();
    if let Ok(mut owed) = owed {
        *owed = false;
    }
    written
}
