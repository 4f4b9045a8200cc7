use brevet::{Error, Pack, Packs};

use super::{Folder, manifest, refused};

fn with_file(path: &str, bytes: &[u8]) -> Result<Packs, Error> {
    let manifest = manifest("a", "1.0.0", "");
    Packs::resolve([Pack::from_files([
        ("mod.toml", manifest.as_bytes()),
        (path, bytes),
    ])?])
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_encoding_gives_the_same_text() {
    let clean = "-- café €\nx()\n";
    let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    for bytes in [
        marked.clone().into(),
        clean.replace('\n', "\r").into(),
        format!("{clean}\u{1a}").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(clean, u16::to_le_bytes),
        utf16(clean, u16::to_be_bytes),
        b"-- caf\xe9 \x80\nx()\n".into(),
    ] {
        let packs = with_file("a.lua", &bytes).unwrap();
        assert_eq!(packs.get("a").unwrap().text("a.lua"), Some(clean));
        assert_eq!(packs.warnings(), []);
    }
}

#[test]
fn a_stray_byte_is_worth_a_warning_only_outside_comments() {
    let lines = |path, bytes| {
        let packs = with_file(path, bytes).unwrap();
        packs
            .warnings()
            .iter()
            .filter_map(|it| it.location.as_ref()?.line)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        lines("a.lua", b"--[=[\n\xe9]]\xe9]=]\r\nprint('-- \xe9')"),
        [3]
    );
    assert_eq!(lines("data/a.toml", b"a = 1 # \xe9\nb = \"# \xe9\""), [2]);
}

#[test]
fn what_is_not_text_is_refused_by_name() {
    refused(
        with_file("a.lua", b"\xff\xfe\0\0x\0\0\0"),
        &["a/a.lua", "not text in UTF-8 or UTF-16"],
    );
    refused(with_file("a.lua", b"\xff\xfex\0y"), &["a/a.lua", "UTF-16"]);
    refused(with_file("a.lua", b"x()\n\0\0"), &["a/a.lua:2", "NUL"]);
}

#[test]
fn the_layout_ignores_letter_case_and_litter() {
    let folder = Folder::new();
    folder.write("Mes éditions/MOD.toml", manifest("a", "1.0.0", ""));
    for file in [
        "Big.LUA",
        "Data/Units.TOML",
        ".#a.lua",
        "._a.lua",
        "a.lua~",
        "lib/.git/x.lua",
        "README.md",
    ] {
        folder.write(&format!("Mes éditions/{file}"), "");
    }
    let pack = Pack::read(folder.path("Mes éditions")).unwrap();
    assert_eq!(
        pack.files().collect::<Vec<_>>(),
        ["Big.lua", "data/Units.toml", "mod.toml"]
    );
    let all: Vec<_> = pack.contents().unwrap().into_keys().collect();
    assert_eq!(all, ["Big.lua", "README.md", "data/Units.toml", "mod.toml"]);
}

#[test]
fn files_that_are_never_read_are_pointed_out() {
    let folder = Folder::new();
    folder.pack("a", "1.0.0", "").pack("a/inner", "1.0.0", "");
    for file in [
        "scripts/x.lua",
        "units.toml",
        "y.lua.txt",
        "notes.txt",
        "inner/z.lua",
    ] {
        folder.write(&format!("a/{file}"), "");
    }
    let lints = folder.load(&["a"]).unwrap().lints();
    let files: Vec<_> = lints
        .into_iter()
        .map(|it| it.location.unwrap().file)
        .collect();
    assert_eq!(files, ["scripts/x.lua", "units.toml", "y.lua.txt"]);
    folder.write("b/mod.toml.txt", "");
    refused(folder.load(&["b"]), &["rename `mod.toml.txt`"]);
}

#[cfg(unix)]
#[test]
fn a_link_may_not_lead_out_of_a_folder() {
    use std::os::unix::fs::symlink;
    let folder = Folder::new();
    folder
        .pack("a", "1.0.0", "")
        .write("a/lib/own.lua", "own")
        .write("private.txt", "");
    symlink("own.lua", folder.path("a/lib/alias.lua")).unwrap();
    assert_eq!(
        Pack::read(folder.path("a")).unwrap().text("lib/alias.lua"),
        Some("own")
    );
    symlink("../../private.txt", folder.path("a/lib/out.lua")).unwrap();
    refused(folder.load(&["a"]), &["a/lib/out.lua", "outside the pack"]);
    symlink("..", folder.path("a/lib/around")).unwrap();
    refused(
        folder.load(&["a"]),
        &["a/lib/around", "a folder that it is in"],
    );
}
