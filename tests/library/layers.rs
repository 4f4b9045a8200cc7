//! Imports run one way. The sources are read as text, less their comments and strings.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Texts by their paths under `runtime/`.
type Sources = BTreeMap<String, String>;

const TOP: [&str; 4] = ["packs", "core", "tools", "playtest"];
/// The modules of `core`, from the bottom.
const CORE: &str = "value stored limits unit_map catalogue dropped vocabulary description sandbox syntax program state binding runtime save";

/// Words, `::` and single marks.
fn tokens(mut rest: &str) -> Vec<&str> {
    let mut found = Vec::new();
    while let Some(first) = rest.chars().next() {
        let past = |end: &str, from: usize| {
            rest[from..]
                .find(end)
                .map_or(rest.len(), |at| from + at + end.len())
        };
        let word = rest.find(|it: char| !it.is_alphanumeric() && it != '_');
        let (length, is_code) = match rest.as_bytes() {
            [b'/', b'/', ..] => (past("\n", 0), false),
            [b'r', b'#', b'"', ..] => (past("\"#", 3), false),
            [b'r', b'"', ..] => (past("\"", 2), false),
            [b'\'', b'"', b'\'', ..] => (3, false),
            [b'\'', b'\\', _, ..] => (past("'", 3), false),
            [b'"', inside @ ..] => {
                let mut at = 0;
                while inside.get(at).is_some_and(|it| *it != b'"') {
                    at += 1 + usize::from(inside[at] == b'\\');
                }
                ((at + 2).min(rest.len()), false)
            }
            [b':', b':', ..] => (2, true),
            _ => (
                word.unwrap_or(rest.len()).max(first.len_utf8()),
                !first.is_whitespace(),
            ),
        };
        found.extend(is_code.then_some(&rest[..length]));
        rest = &rest[length..];
    }
    found
}

/// Reads `a::{b, c::d}` into whole paths. Gives the tokens after it.
fn paths<'a, 't>(
    mut rest: &'t [&'a str],
    mut path: Vec<&'a str>,
    found: &mut Vec<Vec<&'a str>>,
) -> &'t [&'a str] {
    while let [name, "::", after @ ..] = rest {
        match *name {
            "super" => _ = path.pop(),
            name => path.push(name),
        }
        rest = after;
    }
    if rest[0] != "{" {
        found.push([&path[..], &rest[..1]].concat());
        return &rest[if rest[1] == "as" { 3 } else { 1 }..];
    }
    while rest[0] != "}" && rest[1] != "}" {
        rest = paths(&rest[1..], path.clone(), found);
    }
    &rest[if rest[0] == "}" { 1 } else { 2 }..]
}

/// The module of a file, and all that it names through `crate` or `super`, from `runtime/`.
fn imports<'a>(file: &'a str, text: &'a str) -> (Vec<&'a str>, Vec<Vec<&'a str>>) {
    let module: Vec<_> = file.trim_end_matches(".rs").split('/').collect();
    // The command is a crate of its own.
    let root = Vec::from_iter((module[0] == "playtest").then_some("playtest"));
    let (tokens, mut found, mut inline) = (tokens(text), Vec::new(), module.clone());
    let mut rest = &tokens[..];
    while !rest.is_empty() {
        rest = match rest {
            ["crate", "::", after @ ..] => paths(after, root.clone(), &mut found),
            ["super", "::", ..] => paths(rest, inline.clone(), &mut found),
            // It comes last in its file.
            ["mod", "tests", "{", after @ ..] => {
                inline.push("tests");
                after
            }
            _ => &rest[1..],
        };
    }
    (module, found)
}

fn faults(sources: &Sources) -> BTreeSet<String> {
    let (mut faults, mut edges) = (BTreeSet::new(), BTreeSet::new());
    let height = |path: &[&str]| CORE.split(' ').position(|it| Some(&it) == path.get(1));
    let rank = |path: &[&str]| TOP.iter().position(|it| Some(it) == path.first());
    for (file, text) in sources {
        if file.starts_with("tools") {
            let names_it = text.to_lowercase().contains("arena");
            faults.extend(names_it.then(|| format!("{file} names the arena")));
        }
        if !file.ends_with(".rs") || file == "lib.rs" {
            continue;
        }
        let (module, imports) = imports(file, text);
        let mut fault = |what: String| faults.insert(format!("{file} {what}"));
        if module[0] == "packs"
            && (tokens(text).iter()).any(|it| ["mlua", "full_moon"].contains(it))
        {
            fault("knows Lua".into());
        }
        if module[0] == "core" && module.len() > 1 && height(&module).is_none() {
            fault("is in no layer".into());
        }
        for path in imports {
            let (name, is_library) = (path.join("::"), rank(&module) < Some(2));
            if rank(&path).is_none() && is_library {
                fault(format!("imports {name} through the crate root"));
            } else if rank(&path) > rank(&module)
                || (module[0], path[0]) == ("core", "core") && height(&path) > height(&module)
            {
                fault(format!("imports {name} from above"));
            } else if let ([top, from, ..], [same, to, ..]) = (&module[..], &path[..])
                && !is_library
                && top == same
                && from != to
            {
                edges.insert([from, to].map(|it| format!("{top}::{it}")));
            }
        }
    }
    // What imports nothing is in no circle, and neither is what nothing imports.
    loop {
        let all = edges.clone();
        edges.retain(|[from, to]| {
            all.iter().any(|it| it[0] == *to) && all.iter().any(|it| it[1] == *from)
        });
        if edges == all {
            break;
        }
    }
    faults.extend((edges.iter()).map(|[from, to]| format!("{from} imports {to} in a circle")));
    faults
}

fn read(folder: &Path, prefix: &str, sources: &mut Sources) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().display());
        if !entry.path().is_dir() {
            let bytes = fs::read(entry.path()).unwrap();
            sources.insert(name, String::from_utf8_lossy(&bytes).into_owned());
        } else if TOP.iter().any(|it| name.starts_with(it)) {
            read(&entry.path(), &format!("{name}/"), sources);
        }
    }
}

#[test]
fn imports_run_one_way() {
    let mut sources = Sources::new();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("runtime");
    read(&root, "", &mut sources);
    assert!(sources.contains_key("core/runtime/queue.rs"));
    let faults = Vec::from_iter(faults(&sources));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_breach_is_found() {
    let sources = [
        (
            "core/binding.rs",
            "use crate::core::{state::View, runtime::{Runtime as R, Swap,},};",
        ),
        ("core/fine.rs", ""),
        (
            "core/program/a.rs",
            "fn f() { g('\"', super::super::state::View::new()) }",
        ),
        (
            "core/state.rs",
            "// crate::Runtime\nconst A: &str = \"\\\" crate::Runtime\"; use crate::Value;",
        ),
        (
            "packs/a.rs",
            "use crate::core::limits::Limits; fn f(_: mlua::Lua) {}",
        ),
        ("playtest/a.rs", "use crate::b::B;"),
        (
            "playtest/b/c.rs",
            "use super::super::a::A; use crate::d::D;",
        ),
        (
            "tools/a.rs",
            "use super::b::B; use crate::{Runtime, playtest::P};",
        ),
        ("tools/b.rs", "use crate::tools::a::A;"),
        ("tools/page/a.js", "// The Arena"),
    ];
    let sources = sources.map(|(file, text)| (file.to_owned(), text.to_owned()));
    assert_eq!(
        Vec::from_iter(faults(&sources.into())),
        [
            "core/binding.rs imports core::runtime::Runtime from above",
            "core/binding.rs imports core::runtime::Swap from above",
            "core/fine.rs is in no layer",
            "core/program/a.rs imports core::state::View::new from above",
            "core/state.rs imports Value through the crate root",
            "packs/a.rs imports core::limits::Limits from above",
            "packs/a.rs knows Lua",
            "playtest::a imports playtest::b in a circle",
            "playtest::b imports playtest::a in a circle",
            "tools/a.rs imports playtest::P from above",
            "tools/page/a.js names the arena",
            "tools::a imports tools::b in a circle",
            "tools::b imports tools::a in a circle",
        ]
    );
}
