//! Slips of the keyboard and of the editor, which a battle must not pass over in silence.

use crate::run::call;
use crate::workspace::Workspace;

const SCENARIO: &str = "seconds = 1
[[house]]
name = 'a'
faction = 'gdi'
[[unit]]
house = 'a'
type = 'mtnk'
name = 'hero'
";

const SCRIPT: &str = "rule('weather', { on = { match_started = function()
  print(world.props.stormy, world.houses()[1].props.morale)
end } })
enable('weather')";

fn with(file: &str, text: &str) -> Workspace {
    let space = Workspace::new();
    (space
        .pack("mine", &["td"])
        .write("mine/weather.lua", SCRIPT))
    .write("mine/scenarios/default.toml", SCENARIO)
    .write(&format!("mine/{file}"), text);
    space
}

#[track_caller]
fn is_named(space: &Workspace, status: i32, pieces: &[&str]) {
    for line in ["run mine", "check mine"] {
        call(space, line).exits(status).says(pieces);
    }
}

#[test]
fn a_mistyped_name_in_a_scenario_is_named_at_its_line() {
    let order = format!("{SCENARIO}[[order]]\nunit = 'hero'\nstatus = 'invulnerible'");
    for (text, status, line, help) in [
        (SCENARIO.replace("gdi", "gid"), 1, 4, "did you mean `gdi`"),
        (SCENARIO.replace("gdi", "GDI "), 1, 4, "did you mean `gdi`"),
        (
            SCENARIO.replace("gdi", "brotherhood"),
            0,
            4,
            "no type, grant or script",
        ),
        (
            format!("props.Stormy = true\n{SCENARIO}"),
            0,
            1,
            "did you mean `stormy`",
        ),
        (
            SCENARIO.replace("faction = 'gdi'", "props.moral = 1"),
            0,
            4,
            "did you mean `morale`",
        ),
        (order, 1, 11, "did you mean `invulnerable`"),
        (format!("{SCENARIO}hp = 1.000"), 1, 9, "write 1000"),
    ] {
        let place = format!("mine/scenarios/default.toml:{line}");
        is_named(
            &with("scenarios/default.toml", &text),
            status,
            &[&place, help],
        );
    }
}

#[test]
fn a_mistyped_tag_prop_or_figure_of_a_type_is_named_at_its_line() {
    for (line, status, help) in [
        ("tags = ['unselable']", 0, "did you mean `unsellable`"),
        (
            "props = { promotes-to = 'htnk' }",
            0,
            "did you mean `promotes_to`",
        ),
        ("cost = 2.000", 1, "write 2000"),
    ] {
        let space = with("data/units.toml", &format!("[units.mtnk]\n{line}"));
        is_named(&space, status, &["mine/data/units.toml:2", help]);
    }
}

#[test]
fn names_of_a_packs_own_are_no_slips() {
    let space = with(
        "data/units.toml",
        "[units.mtnk]\ntags = ['shiny']\nprops.lore = 'old'\ncost = 800.0",
    );
    (space.write("mine/third.lua", "local _ = 'gda'")).write(
        "mine/scenarios/default.toml",
        SCENARIO.replace("gdi", "gda"),
    );
    let said = call(&space, "run mine").exits(0).stderr;
    assert!(!said.contains("warning"), "{said}");
}

#[test]
fn a_file_that_is_never_read_is_named_by_a_battle_too() {
    for file in [
        "medic.lua.txt",
        "MEDIC.LUA.TXT",
        "medic.lua.rtf",
        "medic.luau",
        "scripts/medic.lua",
        "units.toml",
        "data/units.toml.txt",
        "data/units.txt",
        "scenario/duel.toml",
    ] {
        is_named(&with(file, "x = 1"), 0, &["never read", file]);
    }
    let space = with("tests/medic.lua.txt", "");
    call(&space, "test mine").says(&["never read", "medic.lua.txt"]);
}

#[test]
fn a_word_processors_quotes_are_named() {
    is_named(
        &with("a.lua", "\nprint(“hi”)"),
        1,
        &["mine/a.lua:2", "U+201c"],
    );
    let data = with("data/a.toml", "[units.mtnk]\nname = “Tank”");
    is_named(&data, 1, &["mine/data/a.toml:2", "straight"]);
}
