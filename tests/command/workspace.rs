//! An empty folder outside the checkout, and the command run in it.

use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Workspace(tempfile::TempDir);

impl Workspace {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.path(file)).unwrap()
    }

    /// Writes the manifest of a pack in the folder of its name.
    pub fn pack(&self, name: &str, dependencies: &[&str]) -> &Self {
        let wanted: String = dependencies
            .iter()
            .map(|it| format!("{it} = \"1\"\n"))
            .collect();
        let manifest =
            format!("name = \"{name}\"\nversion = \"1.0.0\"\napi = 1\n[dependencies]\n{wanted}");
        self.write(&format!("{name}/mod.toml"), manifest)
    }

    /// The command, with installed packs kept inside the workspace.
    pub fn command(&self, args: &[&str]) -> Command {
        self.program(env!("CARGO_BIN_EXE_brevet"), args)
    }

    pub fn program(&self, path: &str, args: &[&str]) -> Command {
        let mut command = Command::new(path);
        command
            .args(args)
            .current_dir(self.0.path())
            .env("BREVET_HOME", self.path(".home"));
        command
    }

    pub fn brevet(&self, args: &[&str]) -> Output {
        Output::of(self.command(args))
    }
}

impl Output {
    pub fn of(mut command: Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

#[derive(Debug)]
pub struct Output {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(
            self.status,
            Some(status),
            "{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// Asserts that standard error holds each of these.
    #[track_caller]
    pub fn says(self, pieces: &[&str]) -> Self {
        for piece in pieces {
            assert!(
                self.stderr.contains(piece),
                "no `{piece}` in:\n{}",
                self.stderr
            );
        }
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// A file or folder of the checkout.
pub fn checkout(path: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join(path)
        .to_str()
        .unwrap()
        .to_owned()
}

/// Runs each `*.test.js` of a folder of the checkout against the command.
pub fn node_tests(folder: &str) {
    let files = std::fs::read_dir(checkout(folder)).unwrap();
    let files = files.map(|it| it.unwrap().path());
    let status = Command::new("node")
        .args(["--test", "--test-reporter=spec"])
        .args(files.filter(|it| it.to_string_lossy().ends_with(".test.js")))
        .current_dir(checkout(""))
        .env("BREVET", env!("CARGO_BIN_EXE_brevet"))
        .status();
    assert!(status.expect("Node.js is on PATH").success());
}
