//! Finding, ordering and reading packs.

mod data;
mod files;
mod manifests;

use std::path::{Path, PathBuf};

use brevet::{Error, Finder, Pack, Packs};

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        std::fs::write(self.path(file), contents).unwrap();
        self
    }

    /// A pack named after the last part of `at`, whose `[dependencies]` start on line 5.
    pub fn pack(&self, at: &str, version: &str, dependencies: &str) -> &Self {
        let name = Path::new(at).file_name().unwrap().to_str().unwrap();
        self.write(
            &format!("{at}/mod.toml"),
            manifest(name, version, dependencies),
        )
    }

    pub fn load(&self, packs: &[&str]) -> Result<Packs, Error> {
        Packs::load(&packs.iter().map(|it| self.path(it)).collect::<Vec<_>>())
    }
}

pub fn manifest(name: &str, version: &str, dependencies: &str) -> String {
    format!("name = \"{name}\"\nversion = \"{version}\"\napi = 1\n[dependencies]\n{dependencies}\n")
}

fn pack(name: &str, dependencies: &str, files: &[(&str, &str)]) -> Pack {
    let manifest = manifest(name, "1.0.0", dependencies);
    Pack::from_files([&[("mod.toml", manifest.as_str())], files].concat()).unwrap()
}

fn names(packs: &Packs) -> Vec<&str> {
    packs.iter().map(Pack::name).collect()
}

/// Asserts that a pack is at fault, in a message that holds each of `pieces`.
#[track_caller]
pub fn refused<T: std::fmt::Debug>(result: Result<T, Error>, pieces: &[&str]) {
    let error = result.unwrap_err();
    assert!(matches!(error, Error::Pack(_)), "{error:?}");
    for piece in pieces {
        assert!(
            error.to_string().contains(piece),
            "no `{piece}` in: {error}"
        );
    }
}

#[test]
fn dependencies_load_first_and_ties_go_by_name() {
    let all = [
        pack("a", "z = '1'", &[]),
        pack("m", "", &[]),
        pack("z", "", &[]),
    ];
    for order in [[0, 1, 2], [2, 1, 0], [1, 0, 2]] {
        let packs = Packs::resolve(order.map(|it| all[it].clone())).unwrap();
        assert_eq!(names(&packs), ["std", "m", "z", "a"]);
        assert_eq!(packs.get("a").unwrap().dependencies(), ["std", "z"]);
    }
}

#[test]
fn a_dependency_comes_from_the_first_place_that_has_it() {
    let folder = Folder::new();
    folder.pack(
        "mods/top",
        "1.0.0",
        "base = { version = '1', path = '../../linked/base' }",
    );
    let places = ["named/base", "linked/base", "mods/base", "installed/base"];
    for (minor, place) in places.iter().enumerate() {
        folder.pack(place, &format!("1.{minor}.0"), "");
    }
    let built_in = Pack::from_files([("mod.toml", manifest("base", "1.4.0", ""))]).unwrap();
    let finder = Finder::default()
        .installed(folder.path("installed"))
        .built_in(built_in);
    for minor in 0..=places.len() {
        let requests = ["mods/top", "named/base"].map(|it| folder.path(it));
        let packs = finder
            .load(&requests[..if minor == 0 { 2 } else { 1 }])
            .unwrap();
        let base = packs.get("base").unwrap();
        assert_eq!(
            (base.version(), base.is_root()),
            (&*format!("1.{minor}.0"), minor == 0)
        );
        if let Some(place) = places.get(minor) {
            std::fs::remove_dir_all(folder.path(place)).unwrap();
        }
    }
}

#[test]
fn one_path_serves_every_pack_however_deep_it_is_given() {
    let folder = Folder::new();
    folder
        .pack("top", "1.0.0", "base = '1'\nmiddle = '1'")
        .pack("base", "1.0.0", "unwanted = '1'")
        .pack("middle", "1.0.0", "deep = '1'")
        .pack(
            "deep",
            "1.0.0",
            "std = { path = '../own/std' }\nbase = { path = '../own/base' }",
        )
        .pack("own/std", "1.7.0", "")
        .pack("own/base", "1.8.0", "");
    let packs = folder.load(&["top"]).unwrap();
    assert_eq!(packs.get("std").unwrap().version(), "1.7.0");
    assert_eq!(packs.get("base").unwrap().version(), "1.8.0");
}

#[test]
fn two_paths_to_different_packs_of_one_name_are_refused() {
    let folder = Folder::new();
    for side in ["a", "b"] {
        folder.pack(side, "1.0.0", "base = { path = 'base' }").pack(
            &format!("{side}/base"),
            "1.0.0",
            "",
        );
    }
    folder.load(&["a", "b"]).unwrap();
    folder.write("b/base/extra.lua", "");
    refused(
        folder.load(&["a", "b"]),
        &["two different packs are named `base`"],
    );
    refused(
        folder.load(&["b/base", "a/base"]),
        &["two different packs are named `base`"],
    );
    folder.load(&["a", "b", "b/base"]).unwrap();
}

#[test]
fn a_neighbour_may_have_a_version_or_any_name_on_its_folder() {
    let folder = Folder::new();
    folder.pack("top", "1.0.0", "base = '1'\nother = '1'");
    for version in ["1.2.0", "1.10.0", "2.0.0"] {
        folder.write(
            &format!("base-{version}/mod.toml"),
            manifest("base", version, ""),
        );
    }
    folder.write("downloaded/mod.toml", manifest("other", "1.0.0", ""));
    folder.write("std backup/mod.toml", manifest("std", "9.0.0", ""));
    let packs = folder.load(&["top"]).unwrap();
    let versions: Vec<_> = packs.iter().map(Pack::version).collect();
    assert_eq!(versions, ["1.0.0", "1.10.0", "1.0.0", "1.0.0"]);
}

#[test]
fn a_missing_pack_a_wrong_version_and_a_cycle_each_show_the_chain() {
    let folder = Folder::new();
    folder
        .pack("a", "1.0.0", "b = '1'")
        .pack("b", "1.0.0", "c = '^1.2'");
    refused(
        folder.load(&["a"]),
        &["b/mod.toml:5", "missing pack `c`", "a -> b -> c"],
    );
    folder.pack("c", "1.1.0", "");
    refused(
        folder.load(&["a"]),
        &["wrong version", "a -> b -> c", "^1.2", "1.1.0"],
    );
    folder.pack("c", "1.2.0", "b = '1'");
    refused(folder.load(&["a"]), &["cycle: b -> c -> b"]);
    folder.pack("c", "1.2.0", "c = '1'");
    refused(folder.load(&["a"]), &["cycle: c -> c"]);
}

#[test]
fn a_path_to_another_pack_is_refused() {
    let folder = Folder::new();
    folder
        .pack("a", "1.0.0", "b = { path = '..\\c' }")
        .pack("c", "1.0.0", "");
    refused(folder.load(&["a"]), &["a/mod.toml:5", "is `c`, not `b`"]);
}

#[test]
fn a_pack_that_the_caller_misnames_is_not_a_packs_fault() {
    let finder = Finder::default().built_in(pack("desert", "", &[]));
    let Err(Error::NotFound(problem)) = finder.load(&["dessert"]) else {
        panic!("it should not be found");
    };
    assert_eq!(problem.help.unwrap(), "did you mean `desert`?");
    assert_eq!(names(&finder.load(&["Desert"]).unwrap()), ["std", "desert"]);
}

#[test]
fn an_optional_dependency_counts_only_if_it_is_loaded_anyway() {
    let folder = Folder::new();
    folder
        .pack("a", "1.0.0", "b = { version = '1', optional = true }")
        .pack("b", "1.0.0", "");
    assert_eq!(names(&folder.load(&["a"]).unwrap()), ["std", "a"]);
    assert_eq!(names(&folder.load(&["a", "b"]).unwrap()), ["std", "b", "a"]);
    folder.pack("b", "2.0.0", "");
    refused(folder.load(&["a", "b"]), &["wrong version"]);
}

#[test]
fn packs_that_only_optionally_want_each_other_load() {
    let a = pack("a", "b = { optional = true }", &[]);
    let packs = Packs::resolve([pack("b", "a = { optional = true }", &[]), a]).unwrap();
    assert_eq!(names(&packs), ["std", "a", "b"]);
    let packs = Packs::resolve([
        pack("b", "a = { optional = true }", &[]),
        pack("a", "b = '1'", &[]),
    ]);
    assert_eq!(names(&packs.unwrap()), ["std", "b", "a"]);
}

#[test]
fn a_conflict_holds_within_its_range() {
    let beside_b = |range: &str| {
        Packs::resolve([
            pack("a", &format!("[conflicts]\nb = '{range}'"), &[]),
            pack("b", "", &[]),
        ])
    };
    refused(
        beside_b("*"),
        &["a/mod.toml:6", "`a` conflicts with `b` 1.0.0"],
    );
    beside_b("<1").unwrap();
}

#[test]
fn a_conflict_covers_the_pre_releases_in_its_range() {
    let load = |lines: &str, version: &str| {
        let other = Pack::from_files([("mod.toml", manifest("b", version, ""))]);
        Packs::resolve([pack("a", lines, &[]), other.unwrap()])
    };
    for (range, inside, outside) in [
        ("1", "1.5.0-beta", "2.0.0-beta"),
        (">=2", "2.5.0-rc.1", "1.9.0-rc.1"),
        ("<2", "1.0.0-alpha", "2.1.0-alpha"),
        ("~1.2", "1.2.3-rc", "1.3.0-rc"),
        ("1.*", "1.0.0-rc", "0.9.0-rc"),
        (">=1.2.0, <1.4.0", "1.4.0-rc", "1.2.0-rc"),
        (">=1.0.0-beta", "1.1.0-alpha", "1.0.0-alpha"),
        ("=1.0.0-beta", "1.0.0-beta", "1.0.0"),
    ] {
        let conflict = format!("[conflicts]\nb = '{range}'");
        refused(load(&conflict, inside), &["conflicts with", inside]);
        load(&conflict, outside).unwrap();
    }
    refused(
        load("b = '1'", "1.5.0-beta"),
        &["a pre-release only by name"],
    );
    load("b = '1.5.0-beta'", "1.5.0-beta").unwrap();
}

#[test]
fn each_pack_can_load_alone_with_the_others_as_its_dependencies() {
    let folder = Folder::new();
    folder
        .pack("x/a", "1.0.0", "b = '1'")
        .pack("y/b", "1.0.0", "")
        .pack("c", "1.0.0", "");
    let each = Finder::default()
        .load_each(&["x/a", "y/b", "c"].map(|it| folder.path(it)))
        .unwrap();
    let loaded: Vec<_> = each.iter().map(names).collect();
    assert_eq!(
        loaded,
        [&["std", "b", "a"][..], &["std", "b"], &["std", "c"]]
    );
    assert!(!each[0].get("b").unwrap().is_root());
}

#[test]
fn a_module_is_found_by_its_exact_name_in_the_pack_or_a_dependency() {
    let packs = Packs::resolve([
        pack("a", "b = '1'", &[("lib/Maths.lua", ""), ("top.lua", "")]),
        pack("b", "", &[("lib/deep/tool.lua", "")]),
    ])
    .unwrap();
    let find = |from, name| {
        let found = packs.module(packs.get(from).unwrap(), name);
        found.map_or_else(
            |error| error.to_string(),
            |(pack, path)| format!("{}/{path}", pack.name()),
        )
    };
    assert_eq!(find("a", "lib.Maths"), "a/lib/Maths.lua");
    assert_eq!(find("a", "b.lib.deep.tool"), "b/lib/deep/tool.lua");
    assert!(find("a", "lib.maths").contains("did you mean `lib.Maths`?"));
    assert!(find("b", "a.lib.Maths").contains("does not depend on"));
    for outside in ["top", "../b/lib/deep/tool", "lib...top"] {
        assert!(find("a", outside).starts_with("unknown module"));
    }
}

#[test]
fn the_fingerprint_follows_only_what_decides_a_game() {
    let of = |more: &str, files: &[(&str, &str)]| {
        Packs::resolve([pack("a", more, files)])
            .unwrap()
            .fingerprint()
    };
    let script = ("a.lua", "x()\ny()\n");
    let plain = of("std = '1'", &[script]);
    assert_eq!(plain, of("std = '1'", &[("a.lua", "x()\r\ny()\r\n")]));
    assert_eq!(plain, of("std = { version = '1', path = 'x' }", &[script]));
    assert_eq!(
        plain,
        of(
            "std = '1'",
            &[script, ("tests/t.lua", ""), ("scenarios/s.toml", "")]
        )
    );
    for other in ["b.lua", "lib/b.lua", "data/b.toml"] {
        assert_ne!(plain, of("std = '1'", &[script, (other, "")]));
    }
    assert_ne!(
        of("[settings.x]\ndefault = 1", &[]),
        of("[settings.x]\ndefault = 2", &[])
    );
}

#[test]
fn a_change_of_the_description_says_that_it_is_not_live() {
    let load = |text| Packs::resolve([pack("a", "", &[("game.toml", text)])]).unwrap();
    let change = load("# new").changes(&load("# old")).remove(0);
    assert!(
        change
            .to_string()
            .ends_with("a running game does not read again")
    );
}

#[test]
fn changes_name_each_file() {
    let load = |files| Packs::resolve([pack("a", "", files)]).unwrap();
    let old = load(&[("edited.lua", "1"), ("gone.lua", ""), ("same.lua", "")]);
    let new = load(&[("edited.lua", "2"), ("new.lua", ""), ("same.lua", "")]);
    let changes: Vec<_> = new.changes(&old).iter().map(ToString::to_string).collect();
    assert_eq!(
        changes,
        [
            "changed a/edited.lua",
            "removed a/gone.lua",
            "added a/new.lua"
        ]
    );
}
