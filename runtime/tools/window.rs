//! A console window that was opened for this program alone, and will close when it ends.
#![allow(
    unsafe_code,
    reason = "the standard library cannot tell who shares a console"
)]

use std::io::{self, IsTerminal};

use super::terminal;

/// Whether a person is at such a window, as after a double click. A terminal is not enough, since a
/// script that is run from one has it too.
pub fn is_own() -> bool {
    io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && io::stderr().is_terminal()
        && std::env::var_os("CI").is_none()
        && is_alone()
}

#[cfg(windows)]
fn is_alone() -> bool {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetConsoleProcessList(ids: *mut u32, count: u32) -> u32;
    }
    let mut ids = [0; 2];
    // SAFETY: it writes no more ids than it is told there is room for.
    unsafe { GetConsoleProcessList(ids.as_mut_ptr(), ids.len() as u32) == 1 }
}

/// A terminal's first program leads its session. So does a container's, where nobody may be typing.
#[cfg(unix)]
fn is_alone() -> bool {
    // SAFETY: it takes no pointer and changes nothing.
    let leader = unsafe { libc::getsid(0) };
    leader > 1 && leader as u32 == std::process::id()
}

#[cfg(not(any(windows, unix)))]
fn is_alone() -> bool {
    false
}

/// The line that the user answers with, trimmed. Empty if there is no more input.
pub fn ask(question: &str) -> String {
    terminal::say_all(["", question]);
    let line = io::stdin().lines().next().and_then(Result::ok);
    line.unwrap_or_default().trim().to_owned()
}
