//! Each way of saving gives one reload, and nothing else gives any.
#![cfg(feature = "watch")]

use std::fs;
use std::io::Write;
use std::time::{Duration, Instant};

use brevet::{Finder, Watcher};

use crate::packs::Folder;

const SCRIPT: &str = "a/script.lua";

struct Desk {
    /// Dropped first: Wine never finishes deleting a folder that is watched.
    watcher: Watcher,
    folder: Folder,
    saves: usize,
}

impl Desk {
    fn new() -> Self {
        let folder = Folder::new();
        folder.pack("a", "1.0.0", "").write(SCRIPT, "old()");
        Self::watching(folder)
    }

    fn watching(folder: Folder) -> Self {
        let watcher = Watcher::new(&Finder::default(), &[folder.path("a")]).unwrap();
        Self {
            folder,
            watcher,
            saves: 0,
        }
    }

    fn wait(&mut self, milliseconds: u64) {
        let end = Instant::now() + Duration::from_millis(milliseconds);
        while Instant::now() < end {
            self.saves += usize::from(self.watcher.poll());
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    /// Asserts that no save was reported too early, that one is now, and that no second follows.
    #[track_caller]
    fn sees_one_save(&mut self) {
        assert_eq!(self.saves, 0, "reported in mid-save");
        let start = Instant::now();
        while self.saves == 0 && start.elapsed() < Duration::from_secs(20) {
            self.wait(5);
        }
        self.wait(100);
        assert_eq!(std::mem::take(&mut self.saves), 1);
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.folder.path(from), self.folder.path(to)).unwrap();
    }
}

#[test]
fn saving_in_place_or_by_renaming() {
    let mut desk = Desk::new();
    desk.folder.write(SCRIPT, "new()");
    desk.sees_one_save();
    desk.folder.write("a/script.lua.tmp", "renamed()");
    desk.wait(60);
    desk.rename("a/script.lua.tmp", SCRIPT);
    desk.sees_one_save();
}

#[test]
fn deleting_and_creating() {
    let mut desk = Desk::new();
    desk.rename(SCRIPT, "a/script.lua~");
    desk.wait(100);
    desk.folder.write(SCRIPT, "new()");
    desk.sees_one_save();
}

#[test]
fn truncating_then_writing_in_pieces() {
    let mut desk = Desk::new();
    let mut file = fs::File::create(desk.folder.path(SCRIPT)).unwrap();
    for piece in ["bonus('a', {", " summary = 'x'", " })"] {
        desk.wait(60);
        file.write_all(piece.as_bytes()).unwrap();
    }
    drop(file);
    desk.sees_one_save();
}

#[test]
fn appending_pieces_to_a_file_that_is_closed_between() {
    let mut desk = Desk::new();
    desk.folder.write(SCRIPT, "");
    for piece in ["bonus('a', {", " summary = 'x'", " })"] {
        desk.wait(60);
        let file = fs::File::options()
            .append(true)
            .open(desk.folder.path(SCRIPT));
        file.unwrap().write_all(piece.as_bytes()).unwrap();
    }
    desk.sees_one_save();
}

#[test]
fn a_file_left_empty_counts_after_a_second() {
    let mut desk = Desk::new();
    let start = Instant::now();
    desk.folder.write(SCRIPT, "");
    desk.sees_one_save();
    assert!(start.elapsed() >= Duration::from_secs(1));
}

#[test]
fn new_and_deleted_files_count() {
    let mut desk = Desk::new();
    for file in [
        "a/new.lua",
        "a/lib/deep/new.lua",
        "a/lib/deep/new.lua",
        "a/data/new.toml",
    ] {
        desk.folder.write(file, "x = 1");
        desk.sees_one_save();
    }
    fs::remove_file(desk.folder.path(SCRIPT)).unwrap();
    desk.sees_one_save();
}

#[test]
fn reads_swap_files_and_logs_are_no_saves() {
    let mut desk = Desk::new();
    desk.folder.load(&["a"]).unwrap();
    for file in [
        ".script.lua.swp",
        "script.lua~",
        "script.lua.bak",
        ".#script.lua",
        "#script.lua#",
        "4913",
        "log.jsonl",
        "tests/t.lua",
    ] {
        desk.folder.write(&format!("a/{file}"), "x = 1");
    }
    desk.wait(700);
    assert_eq!(desk.saves, 0);
}

#[test]
fn a_load_that_fails_is_watched_until_it_is_mended() {
    let folder = Folder::new();
    folder.write("a/mod.toml", "name = ");
    let mut desk = Desk::watching(folder);
    desk.folder.pack("a", "1.0.0", "b = { path = '../far/b' }");
    desk.sees_one_save();
    desk.folder.write("far/b/mod.toml", "nmae = 'b'");
    desk.sees_one_save();
    desk.folder.pack("far/b", "1.0.0", "");
    desk.sees_one_save();
    desk.folder.load(&["a"]).unwrap();
    desk.folder.write("far/b/script.lua", "x()");
    desk.sees_one_save();
}

#[test]
fn a_dependency_that_is_broken_at_the_start_is_watched() {
    let folder = Folder::new();
    folder
        .pack("a", "1.0.0", "b = '1'")
        .write("b/mod.toml", "name = ");
    let mut desk = Desk::watching(folder);
    desk.folder.pack("b", "1.0.0", "");
    desk.sees_one_save();
}

#[test]
fn a_folder_that_is_replaced_is_still_watched() {
    let mut desk = Desk::new();
    desk.folder
        .pack("fresh/a", "1.1.0", "")
        .write("fresh/a/script.lua", "fresh()");
    desk.rename("a", "old");
    desk.rename("fresh/a", "a");
    desk.sees_one_save();
    desk.folder.write(SCRIPT, "edited()");
    desk.sees_one_save();
}

#[test]
fn an_edit_that_keeps_the_length_and_the_time() {
    let mut desk = Desk::new();
    let path = desk.folder.path(SCRIPT);
    let time = fs::metadata(&path).unwrap().modified().unwrap();
    desk.folder.write(SCRIPT, "new()");
    let file = fs::File::options().write(true).open(path);
    file.unwrap().set_modified(time).unwrap();
    desk.sees_one_save();
}

#[cfg(unix)]
#[test]
fn a_link_that_is_repointed() {
    use std::os::unix::fs::symlink;
    let folder = Folder::new();
    folder.pack("one/a", "1.0.0", "").pack("two/a", "1.0.0", "");
    symlink("one/a", folder.path("a")).unwrap();
    let mut desk = Desk::watching(folder);
    symlink("two/a", desk.folder.path("next")).unwrap();
    desk.rename("next", "a");
    desk.sees_one_save();
    desk.folder.write("two/a/script.lua", "new()");
    desk.sees_one_save();
}
