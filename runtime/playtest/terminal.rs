//! What the command writes to a terminal.

pub fn fail(error: &anyhow::Error) -> std::process::ExitCode {
    eprintln!("error: {error:#}");
    std::process::ExitCode::from(2)
}
