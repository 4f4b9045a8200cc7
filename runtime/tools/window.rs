//! A console window that was opened for this program alone, and will close when it ends.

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

/// A shell would have written its prompt and the command first.
#[cfg(windows)]
fn is_alone() -> bool {
    static WAS_BLANK: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        let console = winapi_util::console::screen_buffer_info(winapi_util::HandleRef::stdout());
        console.is_ok_and(|it| it.cursor_position() == (0, 0))
    });
    *WAS_BLANK
}

/// A terminal's first program leads its session. So does a container's, where nobody may be typing.
#[cfg(unix)]
fn is_alone() -> bool {
    use rustix::process::{getpid, getsid};
    getsid(None).is_ok_and(|leader| leader == getpid() && !leader.is_init())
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
