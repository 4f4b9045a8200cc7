//! What a command writes to a terminal.
//!
//! Text from packs passes through [`plain`] first, so it cannot move the cursor, recolour the
//! screen or pass for a line of ours. A closed pipe is no failure, but a full disk is.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::interrupt::Outlet;
pub use crate::packs::text::plain;
use crate::{Diagnostic, Error};
use annotate_snippets::{Annotation, Group, Level, Origin, Renderer, Snippet};
use indicatif::HumanCount;

/// A generated or minified file can have lines that would fill the screen.
const MAX_QUOTED: usize = 160;
const MAX_MESSAGE: usize = 2000;

/// Of the problems in one list. Nobody reads more, and they would push the first off the screen.
pub(super) const MOST_REPORTED: usize = 50;

/// Why some output was lost, if any was.
static LOST: OnceLock<io::Error> = OnceLock::new();

static OUT: Outlet = Outlet::new();
static ERR: Outlet = Outlet::new();

static READER_LEFT: AtomicBool = AtomicBool::new(false);

/// Takes note of how a write to standard output or standard error went.
pub(super) fn written(result: io::Result<()>) {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            READER_LEFT.store(true, Ordering::Relaxed);
        }
        Err(error) => drop(LOST.set(error)),
        Ok(()) => {}
    }
}

/// Whether output has gone nowhere, for a command that would otherwise never end.
pub(super) fn is_unread() -> bool {
    READER_LEFT.load(Ordering::Relaxed) || LOST.get().is_some()
}

/// The status with which to end: that of the command, unless its output was lost.
pub(super) fn close(status: ExitCode) -> ExitCode {
    written(OUT.run(|| io::stdout().flush()));
    match LOST.get() {
        Some(error) => fail(&anyhow::anyhow!("cannot write the output: {error}")),
        None => status,
    }
}

/// Writes a problem to standard error, in the manner of rustc.
pub fn report(diagnostic: &Diagnostic) {
    let text = render(diagnostic);
    written(ERR.run(move || writeln!(anstream::stderr(), "{text}\n")));
}

/// Writes the first 50 of these problems, errors before warnings, and says how many are left out.
pub fn report_all<'a>(problems: impl IntoIterator<Item = &'a Diagnostic>) {
    let (shown, rest) = abridge(problems, MOST_REPORTED);
    shown.into_iter().for_each(report);
    rest.into_iter().for_each(|it| {
        say(format!(
            "{it} With --json, `check` lists every problem of a pack."
        ))
    });
}

/// At most so many problems, in their order, and a sentence on any others. Warnings go first.
pub(super) fn abridge<'a>(
    problems: impl IntoIterator<Item = &'a Diagnostic>,
    most: usize,
) -> (Vec<&'a Diagnostic>, Option<String>) {
    let mut problems = Vec::from_iter(problems);
    let errors = problems.iter().filter(|it| it.is_error()).count();
    let (mut room, mut left_out) = ([most, most.saturating_sub(errors)], [0, 0]);
    problems.retain(|it| {
        let kind = usize::from(!it.is_error());
        let fits = room[kind] > 0;
        room[kind] -= usize::from(fits);
        left_out[kind] += u64::from(!fits);
        fits
    });
    let kinds = left_out.into_iter().zip(["more error", "more warning"]);
    let rest = Vec::from_iter(kinds.filter(|it| it.0 > 0).map(|it| {
        format!(
            "{} {}{}",
            HumanCount(it.0),
            it.1,
            if it.0 == 1 { "" } else { "s" }
        )
    }));
    let rest = (!rest.is_empty()).then(|| format!("Not shown: {}.", rest.join(" and ")));
    (problems, rest)
}

fn render(diagnostic: &Diagnostic) -> String {
    let level = if diagnostic.is_error() {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let title = level.primary_title(shorten(&diagnostic.message, MAX_MESSAGE));
    let mut group = Group::with_title(title);
    if let Some(location) = &diagnostic.location {
        let place = plain(&location.to_string());
        group = match location.line.zip(diagnostic.source_line.as_ref()) {
            Some((line, text)) => {
                let text = shorten(&text.replace('\t', "    "), MAX_QUOTED);
                let snippet = Snippet::<Annotation<'_>>::source(text).path(place);
                group.element(snippet.line_start(line as usize).fold(false))
            }
            None => group.element(Origin::path(place)),
        };
    }
    if let Some(help) = &diagnostic.help {
        group = group.element(Level::HELP.message(shorten(help, MAX_MESSAGE)));
    }
    Renderer::styled().render(&[group])
}

fn shorten(text: &str, length: usize) -> String {
    match text.char_indices().nth(length) {
        Some((end, _)) => plain(&text[..end]) + "...",
        None => plain(text),
    }
}

/// Writes a line to standard output, with its styles only if that is a terminal.
pub fn print(line: impl Display) {
    let line = line.to_string();
    written(OUT.run(move || writeln!(anstream::stdout(), "{line}")));
}

/// Writes a line for people to standard error, made [`plain`].
pub fn say(line: impl Display) {
    say_all([line]);
}

/// Several at one go.
pub(super) fn say_all(lines: impl IntoIterator<Item = impl Display>) {
    let text = String::from_iter(lines.into_iter().map(|it| plain(&it.to_string()) + "\n"));
    if !text.is_empty() {
        written(ERR.run(move || io::stderr().write_all(text.as_bytes())));
    }
}

/// Reports why a command failed. The status is 1 if a pack is at fault, and 2 if the call is.
pub(super) fn fail(error: &anyhow::Error) -> ExitCode {
    report_all(&problems(error));
    let is_pack = matches!(error.downcast_ref(), Some(Error::Pack(_)));
    ExitCode::from(if is_pack { 1 } else { 2 })
}

/// Any error, as problems to report.
pub(super) fn problems(error: &anyhow::Error) -> Vec<Diagnostic> {
    match (error.downcast_ref(), error.downcast_ref::<Diagnostic>()) {
        (Some(Error::Pack(problems)), _) => problems.clone(),
        (Some(Error::NotFound(problem)), _) => vec![(**problem).clone()],
        (_, Some(problem)) => vec![problem.clone()],
        // Its message holds its source already.
        (Some(Error::Io { .. }), _) if error.chain().count() == 2 => {
            vec![Diagnostic::error(error.to_string())]
        }
        _ => vec![Diagnostic::error(format!("{error:#}"))],
    }
}
