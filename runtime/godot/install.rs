//! Builds the addon and puts it into a Godot project. With `--run`, it then starts Godot there.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, io};

const USAGE: &str = "usage: install-addon PROJECT [--run [ARGUMENTS FOR GODOT]]";
const EXTENSION: &str = "addons/brevet/brevet.gdextension";

/// Builds the library as this program was built, and gives its path.
fn build() -> Result<PathBuf, String> {
    let own = env::current_exe().map_err(|it| it.to_string())?;
    let target = own.ancestors().nth(2).ok_or("run this with `cargo run`")?;
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "build",
        "--locked",
        "--lib",
        "--manifest-path",
        env!("CARGO_MANIFEST_PATH"),
    ]);
    cargo.arg("--target-dir").arg(target);
    if !cfg!(debug_assertions) {
        cargo.arg("--release");
    }
    if !cfg!(feature = "help") {
        cargo.arg("--no-default-features");
    }
    match cargo
        .status()
        .map_err(|it| format!("cannot run cargo: {it}"))?
        .success()
    {
        true => Ok(own.with_file_name(format!("{DLL_PREFIX}brevet_godot{DLL_SUFFIX}"))),
        false => Err("the addon did not build".into()),
    }
}

fn install(library: &Path, project: &Path) -> io::Result<()> {
    let bin = project.join("addons/brevet/bin");
    fs::create_dir_all(&bin)?;
    fs::write(
        project.join(EXTENSION),
        include_str!("addons/brevet/brevet.gdextension"),
    )?;
    let copy = bin.join(library.file_name().unwrap_or_default());
    // Writing over it would crash a Godot that has it open.
    fs::remove_file(&copy).ok();
    fs::copy(library, copy)?;

    // The editor keeps this list. Without it, a project that it has never opened loads no addon.
    let list = project.join(".godot/extension_list.cfg");
    let (listed, line) = (
        fs::read_to_string(&list).unwrap_or_default(),
        format!("res://{EXTENSION}"),
    );
    if !listed.lines().any(|it| it == line) {
        fs::create_dir_all(project.join(".godot"))?;
        fs::write(list, format!("{line}\n{listed}"))?;
    }
    Ok(())
}

fn start_godot(project: &Path, args: &[OsString]) -> Result<(), String> {
    let godot = env::var_os("GODOT").unwrap_or("godot".into());
    let status = Command::new(&godot)
        .arg("--path")
        .arg(project)
        .args(args)
        .status();
    let status = status.map_err(|error| {
        let godot = godot.display();
        format!("cannot start `{godot}`: {error}\nhelp: set the variable GODOT to the path of Godot 4.5 or later")
    })?;
    status
        .success()
        .then_some(())
        .ok_or(format!("Godot ended with {status}"))
}

fn run(args: &[OsString]) -> Result<(), String> {
    let (project, for_godot) = match args {
        [project] if project != "--help" => (Path::new(project), None),
        [project, run, rest @ ..] if run == "--run" => (Path::new(project), Some(rest)),
        _ => return Err(USAGE.into()),
    };
    let shown = project.display();
    if !project.join("project.godot").is_file() {
        return Err(format!("`{shown}` has no project.godot"));
    }
    install(&build()?, project).map_err(|error| {
        format!(
            "cannot install into `{shown}`: {error}\nhelp: close Godot if it has the project open"
        )
    })?;
    println!("Installed the addon into `{shown}`.");
    for_godot.map_or(Ok(()), |it| start_godot(project, it))
}

fn main() -> ExitCode {
    let Err(error) = run(&Vec::from_iter(env::args_os().skip(1))) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
