//! Files as people save them give the same battle as clean ones.

use crate::workspace::Workspace;

const FILES: [(&str, &str); 4] = [
    (
        "mod.toml",
        "# Café\nname = \"mine\"\nversion = \"1.0.0\"\napi = 1\n[dependencies]\ntd = \"1\"\n",
    ),
    (
        "bonus.lua",
        "-- Café\nlocal text = [[a\nb]]\ngrant(\"std.toughness\", { to = \"mtnk\", with = { percent = 10 * #text } })\n",
    ),
    ("data/units.toml", "# Café\n[units.mtnk]\nhp = 777\n"),
    (
        "scenarios/default.toml",
        "# Café\n[[house]]\nname = \"a\"\n[[house]]\nname = \"b\"\n\
         [[unit]]\nhouse = \"a\"\ntype = \"mtnk\"\nat = [9, 9]\n[[unit]]\nhouse = \"b\"\ntype = \"ltnk\"\nat = [12, 9]\n",
    ),
];

fn battle(folder: &str, save: impl Fn(&str) -> Vec<u8>) -> serde_json::Value {
    let space = Workspace::new();
    for (path, text) in FILES {
        space.write(&format!("{folder}/{path}"), save(text));
    }
    let run = |more: &[&str]| {
        let output = space.brevet(&[&["run", folder, "--ticks", "150", "--json"], more].concat());
        assert!(!output.stderr.contains("warning"), "{output:?}");
        output.exits(0).json()["checksum"].take()
    };
    let checksum = run(&[]);
    space.write("loose/default.toml", save(FILES[3].1));
    assert_eq!(run(&["--scenario", "loose/default.toml"]), checksum);
    checksum
}

#[test]
fn encodings_line_ends_case_and_odd_folders_change_nothing() {
    let clean = battle("mine", |text| text.into());
    assert_ne!(
        battle("mine", |text| text.replace("777", "778").into()),
        clean
    );

    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(battle("mine", |text| windows(text).into()), clean);
    assert_eq!(
        battle("mine", |text| windows(text)
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()),
        clean
    );
    assert_eq!(
        battle("mine", |text| text.chars().map(|it| it as u8).collect()),
        clean
    );
    assert_eq!(
        battle("mine", |text| text
            .replace("tnk", "TNK")
            .replace("td =", "TD =")
            .into()),
        clean
    );
    assert_eq!(battle("Mes mods/été (2)", |text| text.into()), clean);
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let space = Workspace::new();
    let manifest =
        "name = 'a'\nversion = '1.0.0'\napi = 1\ndescription = \"\\u001b[2J\\u009b\\u202e\"";
    space.write("a/mod.toml", manifest);
    space.brevet(&["install", "a"]).exits(0);
    space.write("a/a.lua", "error('\\27]0;title\\7') -- \u{1b}[31m\u{8}");
    for (args, status) in [
        (&["list"][..], 0),
        (&["check", "a"], 1),
        (&["check", "\u{1b}[2J"], 2),
    ] {
        let output = space.command(args).output().unwrap();
        assert_eq!(output.status.code(), Some(status));
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.contains("\\u{1b}"), "{text}");
        assert!(
            !text.contains(|it: char| it.is_control() && it != '\n' || it == '\u{202e}'),
            "{text:?}"
        );
    }
}
