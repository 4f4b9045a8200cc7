//! Zips that hold a pack with its dependencies. They are written out here, to pin format 1.
#![cfg(feature = "zip")]

use std::io::{Cursor, Write};

use brevet::{Error, Packs};
use zip::write::SimpleFileOptions;

use crate::packs::{Folder, manifest, refused};

/// `name` needs `kit`, which needs `maths`. A file of `more` takes the place of one with its path.
fn bundle(name: &str, maths: &str, more: &[(&str, &[u8])]) -> Vec<u8> {
    let manifests = [
        manifest(name, "1.0.0", "kit = '1'"),
        manifest("kit", "1.0.0", "maths = '1'"),
        manifest("maths", maths, ""),
    ];
    let mut files = std::collections::BTreeMap::from([
        ("mod.toml", manifests[0].as_bytes()),
        ("bundled/bundle.toml", b"format = 1\n"),
        ("bundled/kit/mod.toml", manifests[1].as_bytes()),
        ("bundled/maths/mod.toml", manifests[2].as_bytes()),
    ]);
    files.extend(more.iter().copied());
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn load(more: &[(&str, &[u8])]) -> Result<Packs, Error> {
    Folder::new()
        .write("x.zip", bundle("a", "1.0.0", more))
        .load(&["x.zip"])
}

fn maths(packs: Result<Packs, Error>) -> String {
    packs.unwrap().get("maths").unwrap().version().to_owned()
}

#[test]
fn a_bundle_loads_like_its_packs_apart() {
    let packs = load(&[("bundled/kit/Kit.LUA", b"-- kit")]).unwrap();
    let roots = packs.iter().map(|it| (it.name(), it.is_root()));
    assert_eq!(
        Vec::from_iter(roots),
        [
            ("std", false),
            ("maths", false),
            ("kit", false),
            ("a", true)
        ]
    );
    assert!(packs.lints().is_empty());
    let apart = Folder::new();
    (apart
        .pack("a", "1.0.0", "kit = '1'")
        .pack("kit", "1.0.0", "maths = '1'"))
    .pack("maths", "1.0.0", "")
    .write("kit/Kit.lua", "-- kit");
    assert_eq!(
        packs.fingerprint(),
        apart.load(&["a"]).unwrap().fingerprint()
    );
}

#[test]
fn a_bundled_pack_yields_only_to_one_that_is_named_or_newer_in_another_bundle() {
    let folder = Folder::new();
    (folder.pack("maths", "1.5.0", ""))
        .write("a.zip", bundle("a", "1.1.0", &[]))
        .write("b.zip", bundle("b", "1.2.0", &[]))
        .write("c.zip", bundle("c", "1.0.0", &[]));
    assert_eq!(maths(folder.load(&["a.zip"])), "1.1.0");
    assert_eq!(maths(folder.load(&["a.zip", "maths"])), "1.5.0");
    assert_eq!(maths(folder.load(&["a.zip", "b.zip"])), "1.2.0");
    assert_eq!(maths(folder.load(&["c.zip", "b.zip"])), "1.2.0");
}

#[test]
fn bundled_packs_get_the_checks_of_any_zip() {
    let inner = bundle("b", "1.0.0", &[]);
    let twin = manifest("KIT", "1.0.0", "");
    for (path, bytes, why) in [
        ("bundled/kit/../../../x.lua", &b""[..], "leads outside"),
        ("bundled/kit/con.lua", b"", "on Windows"),
        ("bundled/kit/MOD.toml", b"", "collide"),
        ("bundled/kit/mod.toml", b"name = 'kit'", "missing the key"),
        ("bundled/other/x.lua", b"", "x.zip/bundled/other/mod.toml"),
        ("bundled/other/mod.toml", twin.as_bytes(), "twice"),
        ("bundled/b.zip", &inner, "each pack as a folder"),
        (
            "bundled/kit/bundled/bundle.toml",
            b"format = 1",
            "another bundle",
        ),
        ("bundled/bundle.toml", b"format = 2", "upgrade"),
        ("bundled/bundle.toml", b"", "format = 1"),
    ] {
        refused(load(&[(path, bytes)]), &[why]);
    }
}

#[test]
fn the_size_limit_holds_for_the_whole_bundle() {
    let half = vec![0; 32 << 20];
    let art = ["bundled/kit/a.png", "bundled/maths/a.png"].map(|it| (it, &half[..]));
    assert!(load(&art[..1]).is_ok());
    refused(load(&art), &["too large"]);
}

#[test]
fn a_folder_called_bundled_is_no_bundle_without_the_marker() {
    let folder = Folder::new();
    folder
        .pack("a", "1.0.0", "")
        .write("a/bundled/notes.txt", "");
    let files = brevet::Pack::read(folder.path("a"))
        .unwrap()
        .contents()
        .unwrap();
    assert!(files.contains_key("bundled/notes.txt"));
}
