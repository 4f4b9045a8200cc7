//! Telling why two peers' fingerprints differ.

use brevet::{Catalogue, Makeup, Options, Pack, Packs, Program, Vocabulary};
use serde_json::json;

use crate::host::{catalogue, pack};

const MANIFEST: &str = "name = 'm'\nversion = '1.0.0'\napi = 1\n[settings.hard]\ndefault = false\n";
const SCRIPT: &str = "bonus('b', { params = { n = 1, list = { 1 } } })";

struct Peer {
    manifest: String,
    script: String,
    others: Vec<Pack>,
    words: Vocabulary,
    catalogue: Catalogue,
    options: Options,
}

type Change = fn(&mut Peer);

/// That of a peer with this change, as it arrives over the wire.
fn makeup(change: Change) -> Makeup {
    let mut peer = Peer {
        manifest: MANIFEST.into(),
        script: SCRIPT.into(),
        others: vec![pack("z", &[], &[])],
        words: Vocabulary::new(15),
        catalogue: catalogue(),
        options: Options::default(),
    };
    change(&mut peer);
    let own = Pack::from_files([("mod.toml", peer.manifest), ("m.lua", peer.script)]).unwrap();
    let packs = Packs::resolve(peer.others.into_iter().chain([own])).unwrap();
    let program = Program::compile(&packs, &peer.words, peer.catalogue, &peer.options).unwrap();
    let sent = serde_json::to_value(program.makeup()).unwrap();
    assert_eq!(
        sent["fingerprint"],
        format!("{:016x}", program.fingerprint())
    );
    serde_json::from_value(sent).unwrap()
}

fn lines(ours: &Makeup, theirs: &Makeup) -> Vec<String> {
    ours.differences(theirs)
        .iter()
        .map(ToString::to_string)
        .collect()
}

fn set(peer: &mut Peer, key: &str, value: &str) {
    peer.options.set.push((key.into(), value.into()));
}

#[test]
fn each_cause_is_named_alone() {
    let cases: [(Change, &str); 13] = [
        (
            |it| it.others.clear(),
            "the pack `z` is 1.0.0 here, and not loaded there",
        ),
        (
            |it| it.manifest = MANIFEST.replace("1.0.0", "1.1.0"),
            "the pack `m` is 1.0.0 here, and 1.1.0 there",
        ),
        (
            |it| it.script += " -- edited",
            "the pack `m` has the same version on both sides, but different files",
        ),
        (
            |it| it.manifest += "[settings.more]\ndefault = 1",
            "the pack `m` has the same version",
        ),
        (
            |it| set(it, "m.hard", "true"),
            "the setting `m.hard` is false here, and true there",
        ),
        (
            |it| set(it, "m.b.n", "2.5"),
            "the param `m.b.n` is not set here, and 2.5 there",
        ),
        (
            |it| set(it, "m.b.list", "{ 2 }"),
            "the param `m.b.list` is not set here",
        ),
        (
            |it| it.options.without.push("m.b".into()),
            "`m.b` is not left out here, and left out there",
        ),
        (
            |it| it.options.limits.strikes = 4,
            "the limit `strikes` is 3 here, and 4 there",
        ),
        (
            |it| it.words = Vocabulary::new(30),
            "the number of ticks in a second is 15 here, and 30 there",
        ),
        (
            |it| _ = it.words.query("unit.hp").unwrap(),
            "the games offer scripts different words",
        ),
        (
            |it| it.catalogue.types[0].cost += 1,
            "the games have different unit types",
        ),
        (
            |it| it.catalogue.data = 1.into(),
            "the games give scripts different data",
        ),
    ];
    let ours = makeup(|_| ());
    for (change, expected) in cases {
        let said = lines(&ours, &makeup(change));
        assert!(
            said.len() == 1 && said[0].starts_with(expected),
            "{expected}: {said:?}"
        );
    }
}

#[test]
fn an_optional_dependency_that_changes_only_the_order_is_found() {
    // `z` loads first either way, unless it is optional and the two want each other.
    fn wanting(peer: &mut Peer, optional: [bool; 2]) {
        let line = |name, optional| format!("[dependencies]\n{name} = {{ optional = {optional} }}");
        peer.manifest += &line("z", optional[0]);
        let z = format!(
            "name = 'z'\nversion = '1.0.0'\napi = 1\n{}",
            line("m", optional[1])
        );
        peer.others = vec![Pack::from_files([("mod.toml", z)]).unwrap()];
    }
    let (ours, theirs) = (
        makeup(|it| wanting(it, [false, true])),
        makeup(|it| wanting(it, [true, true])),
    );
    assert_eq!(
        lines(&ours, &theirs),
        ["the order of loading is std, z, m here, and std, m, z there"]
    );
}

#[test]
fn what_does_not_decide_a_game_makes_no_difference() {
    let theirs = makeup(|it| {
        it.manifest = format!("authors = ['One']\nlicense = 'MIT'\nlibrary = true\n{MANIFEST}");
        set(it, "m.hard", "false");
    });
    assert_eq!(makeup(|_| ()).differences(&theirs), []);
}

#[test]
fn causes_are_listed_without_what_follows_from_them() {
    let theirs = makeup(|it| {
        it.others.push(pack("ships", &[], &[]));
        it.catalogue
            .types
            .push(brevet::UnitType::new("boat", "ship", 1, 1));
        set(it, "m.hard", "true");
    });
    assert_eq!(
        json!(makeup(|_| ()).differences(&theirs)),
        json!([
            { "kind": "pack", "name": "ships", "ours": null, "theirs": "1.0.0" },
            { "kind": "setting", "name": "m.hard", "ours": "false", "theirs": "true" },
        ])
    );
}

#[test]
fn a_peer_of_a_later_release_is_understood_and_its_text_stays_text() {
    let ours = makeup(|_| ());
    let mut later = json!(ours);
    later["fingerprint"] = json!("other");
    let read = |sent: &serde_json::Value| serde_json::from_value(sent.clone()).unwrap();
    assert_eq!(ours.differences(&read(&later))[0].kind, "fingerprint");

    later["format"] = json!(2);
    later["parts"]["brevet"][""] = json!("9.0.0");
    later["parts"]["weather"] = json!({ "rain": "\u{1b}[2J" });
    let release = format!(
        "Brevet is {} here, and 9.0.0 there",
        env!("CARGO_PKG_VERSION")
    );
    assert_eq!(
        lines(&ours, &read(&later)),
        [
            &release,
            r"the weather rain is absent here, and \u{1b}[2J there"
        ]
    );
}
