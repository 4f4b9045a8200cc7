//! Zips as people make them.
#![cfg(feature = "zip")]

use std::io::{Cursor, Write};

use brevet::{Error, Pack, Packs};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::packs::{Folder, manifest, refused};

type Writer = ZipWriter<Cursor<Vec<u8>>>;

/// Every file holds a manifest, so any of them can be one.
fn zip_with(names: &[impl AsRef<str>], more: impl FnOnce(&mut Writer)) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for name in names {
        zip.start_file(name.as_ref(), stored).unwrap();
        zip.write_all(manifest("a", "1.0.0", "").as_bytes())
            .unwrap();
    }
    more(&mut zip);
    zip.finish().unwrap().into_inner()
}

fn zip(names: &[impl AsRef<str>]) -> Vec<u8> {
    zip_with(names, |_| {})
}

fn read(bytes: &[u8]) -> Result<Pack, Error> {
    Pack::read(Folder::new().write("a.zip", bytes).path("a.zip"))
}

fn replace(bytes: &mut [u8], old: &[u8], new: &[u8]) {
    while let Some(at) = bytes.windows(old.len()).position(|it| it == old) {
        bytes[at..at + old.len()].copy_from_slice(new);
    }
}

#[test]
fn wrappers_backslashes_and_litter_make_no_difference() {
    for names in [
        &["mod.toml", "lib/é.lua"][..],
        &["./mod.toml", "./lib/é.lua"],
        &[
            "Any Name/mod.toml",
            "Any Name/lib/é.lua",
            "read me first.txt",
        ],
        &[
            "a\\b\\",
            "a\\b\\Mod.toml",
            "a\\b\\lib\\",
            "a\\b\\lib\\é.lua",
        ],
        &[
            "a/mod.toml",
            "a/lib/é.lua",
            "a/lib/._é.lua",
            "a/.DS_Store",
            "__MACOSX/a/mod.toml",
        ],
    ] {
        let pack = read(&zip(names)).unwrap();
        let files: Vec<_> = pack.contents().unwrap().into_keys().collect();
        assert_eq!(files, ["lib/é.lua", "mod.toml"], "{names:?}");
    }
}

#[test]
fn a_zip_beside_a_pack_is_its_dependency() {
    let folder = Folder::new();
    folder
        .pack("top", "1.0.0", "a = '1'")
        .write("a-1.0.0.zip", zip(&["mod.toml"]));
    assert_eq!(
        folder.load(&["top"]).unwrap().get("a").unwrap().folder(),
        None
    );
}

#[test]
fn unsafe_names_are_refused() {
    for (name, why) in [
        ("../x.lua", "outside the pack"),
        ("lib\\..\\..\\x.lua", "outside the pack"),
        ("__MACOSX/../../x", "outside the pack"),
        ("/x.lua", "outside the pack"),
        ("C:\\x.lua", "outside the pack"),
        ("LIB/A.lua", "collide"),
        ("lib\\a.lua", "collide"),
        ("lib", "collide"),
        ("lib/a.lua/b", "collide"),
        ("lib/nul.lua", "on Windows"),
        ("lib/COM¹.lua", "on Windows"),
        ("lib/conout$ .lua", "on Windows"),
        ("ab.lua:stream", "on Windows"),
    ] {
        refused(
            read(&zip(&["mod.toml", "lib/a.lua", name])),
            &["a.zip", why],
        );
    }
}

#[test]
fn links_twins_and_two_packs_in_one_are_refused() {
    let link = |zip: &mut Writer| {
        zip.add_symlink("b.lua", "mod.toml", SimpleFileOptions::default())
            .unwrap()
    };
    refused(read(&zip_with(&["mod.toml"], link)), &["`b.lua` is a link"]);
    let mut twins = zip(&["mod.toml", "one.lua", "two.lua"]);
    replace(&mut twins, b"two.lua", b"one.lua");
    refused(read(&twins), &["collide"]);
    refused(
        read(&zip(&["a/mod.toml", "b/mod.toml"])),
        &["more than one pack"],
    );
    refused(read(&zip(&["a.lua"])), &["there is no `mod.toml`"]);
}

#[test]
fn a_pack_holds_4096_files() {
    let mut names: Vec<_> = (1..4096).map(|it| format!("{it}.txt")).collect();
    names.push("mod.toml".into());
    read(&zip(&names)).unwrap();
    names.push("one-more.txt".into());
    refused(read(&zip(&names)), &["too many files", "4096"]);
}

#[test]
fn a_pack_unpacks_to_64_mib_whatever_it_claims() {
    let of_size = |size: usize| {
        zip_with(&["mod.toml"], |zip| {
            zip.start_file(
                "big.bin",
                SimpleFileOptions::default().compression_level(Some(1)),
            )
            .unwrap();
            zip.write_all(&vec![0; size]).unwrap();
        })
    };
    let room = (64 << 20) - manifest("a", "1.0.0", "").len();
    read(&of_size(room)).unwrap();
    let mut bomb = of_size(room + 1);
    refused(read(&bomb), &["too large", "64 MiB"]);
    replace(
        &mut bomb,
        &(room as u32 + 1).to_le_bytes(),
        &1_u32.to_le_bytes(),
    );
    refused(read(&bomb), &["a.zip"]);
}

#[test]
fn damage_is_noticed() {
    let whole = zip(&["mod.toml"]);
    for length in 0..whole.len() {
        refused(read(&whole[..length]), &["a.zip"]);
    }
    let mut altered = whole;
    replace(&mut altered, b"1.0.0", b"1.0.1");
    refused(read(&altered), &["cannot unpack mod.toml"]);
}

#[test]
fn a_script_named_in_a_legacy_code_page_is_a_script() {
    // In Shift JIS the first ends in the byte of a backslash, and the second in that of a bar.
    for name in [b"\x95\x5c", b"\x83\x7c", b"\xe9\xa8"] {
        for names in [
            ["mod.toml", "QQ.lua"],
            ["QQ/mod.toml", "QQ/QQ.lua"],
            ["QQ\\mod.toml", "QQ\\QQ.lua"],
        ] {
            let mut bytes = zip(&names);
            replace(&mut bytes, b"QQ", name);
            let pack = read(&bytes).unwrap();
            let is_script = |it: &&str| it.ends_with(".lua") && !it.contains('/');
            assert_eq!(
                pack.files().filter(is_script).count(),
                1,
                "{name:?} {names:?}"
            );
        }
    }
}

#[test]
fn a_module_whose_name_is_garbled_is_named() {
    let mut bytes = zip(&["mod.toml", "lib/QQQ.lua"]);
    // `щит` in code page 866, which code page 437 reads as below.
    replace(&mut bytes, b"QQQ", b"\xe9\xa8\xe2");
    let packs = Packs::resolve([read(&bytes).unwrap()]).unwrap();
    let error = packs
        .module(packs.get("a").unwrap(), "lib.щит")
        .unwrap_err();
    assert!(error.to_string().contains("`lib/Θ¿Γ.lua`"), "{error}");
}

#[test]
fn an_accent_is_one_name_however_it_is_composed() {
    let spellings = ["caf\u{e9}", "cafe\u{301}"];
    for stored in spellings.map(|it| format!("lib/{it}.lua")) {
        let folder = Folder::new();
        folder
            .pack("a", "1.0.0", "")
            .write(&format!("a/{stored}"), "");
        for pack in [
            read(&zip(&["mod.toml", &stored])),
            Pack::read(folder.path("a")),
        ] {
            let packs = Packs::resolve([pack.unwrap()]).unwrap();
            for asked in spellings {
                let found = packs.module(packs.get("a").unwrap(), &format!("lib.{asked}"));
                assert_eq!(found.unwrap().1, "lib/caf\u{e9}.lua");
            }
        }
    }
}
