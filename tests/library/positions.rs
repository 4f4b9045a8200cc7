//! What comes from the syntax tree, and what a diagnostic tells besides its wording.

use brevet::{Diagnostic, Packs};

use crate::host::{Game, compile, pack, problems};

/// The line of the script that ends in `-- here`.
fn marked(script: &str) -> Option<u32> {
    let at = script.lines().position(|it| it.ends_with("-- here"));
    Some(at.unwrap() as u32 + 1)
}

#[test]
fn a_modifier_is_on_the_line_of_its_key() {
    for script in [
        "bonus('a', { summary = 'stats', params = { firepower = 1 }, stats = {
           firepower = -- here
             { add = 'firepower' } } })",
        "local shared = {
           firepower = { add = 1 }, -- here
         }
         bonus('a', { stats = shared })
         local firepower = 1",
        "bonus('a', { params = { firepower = 1 }, stats = function(self)
           local add = self.params.firepower
           local stats = {}
           stats.firepower = { add = add } -- here
           return stats
         end })",
    ] {
        let mut game = Game::new(&format!("{script}\ngrant('a')"));
        let tank = game.spawn();
        let modifiers = game.runtime.modifiers(tank, game.field.ids.firepower);
        assert_eq!(modifiers[0].location.line, marked(script), "{script}");
    }
}

#[test]
fn a_problem_is_on_the_line_of_its_key() {
    for script in [
        "bonus('a', { params = { add = 1 },
           stats = { firepower = { percent = 1,
             add = true, -- here
         } } })",
        "bonus('a', { params = { rank = 1 } })
         grant('a', { with = { rank = 2 },
           rank = 'high', -- here
         })",
        "bonus('a', {})
         grant('a', { to = { 'tank',
           'tnak', -- here
         } })",
    ] {
        let at = problems(compile(script)).remove(0).location.unwrap();
        assert_eq!(at.line, marked(script), "{script}");
    }
}

#[test]
fn a_diagnostic_says_what_it_is_about() {
    let unknown = problems(compile("grant('nobody')")).remove(0);
    assert_eq!(unknown.unknown_name(), Some("nobody"));
    assert!(!unknown.is_overrun());
    assert!(problems(compile("while true do end"))[0].is_overrun());

    for imitation in [
        "error('over budget: no', 0)",
        "error('unknown stat `x`', 0)",
    ] {
        let problem = problems(compile(imitation)).remove(0);
        assert_eq!(
            (problem.unknown_name(), problem.is_overrun()),
            (None, false)
        );
    }
    let stored = serde_json::to_string(&unknown).unwrap();
    assert_eq!(
        serde_json::from_str::<Diagnostic>(&stored).unwrap(),
        unknown
    );
}

#[test]
fn script_names_are_those_of_the_code() {
    let script = "-- props.remark
        local function f(unit)
          local props = unit.type.props
          return props.reach, unit.type.tags['sly'], { tag = { 'one', 'two' } }, 'props.text'
        end";
    let files = [("main.lua", script), ("tests/t.lua", "x = props.tested")];
    let [plain, all] = [&[][..], &files].map(|files| {
        let packs = Packs::resolve([pack("test", &[], files)]).unwrap();
        packs.script_names()
    });
    assert_eq!(Vec::from_iter(&all.props - &plain.props), ["reach"]);
    assert_eq!(
        Vec::from_iter(&all.tags - &plain.tags),
        ["one", "sly", "two"]
    );
    assert!(all.strings.contains("props.text"));
    assert!(all.words.contains("reach") && !all.words.contains("remark"));
}
