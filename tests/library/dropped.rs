//! What a reload or a resume cannot carry over is named, and `was` carries what was renamed.

use brevet::{Notice, Options, Runtime, Value};

use crate::host::{Game, assert_says, compile, compile_packs, pack, problems};

/// Two tanks under `before`, reloaded as `after`: each kind, name and number of holders.
#[track_caller]
fn dropped(before: &str, after: &str) -> Vec<(String, String, usize)> {
    let mut game = Game::new(before);
    game.spawn();
    game.spawn();
    game.run(3);
    let snapshot = game.runtime.snapshot();
    let changes = game.reload(after);
    let report = game.runtime.dropped().to_vec();
    let notices = game.runtime.take_notices();
    for it in &report {
        assert!(changes.contains(&it.diagnostic.message));
        assert!(notices.contains(&Notice::Warning(it.diagnostic.clone())));
    }
    let resumed = Runtime::resume(compile(after).unwrap(), snapshot, &game.field).unwrap();
    assert_eq!(resumed.dropped(), report);
    let brief = report.into_iter().map(|it| (it.kind, it.name, it.holders));
    brief.collect()
}

fn one(kind: &str, name: &str, holders: usize) -> [(String, String, usize); 1] {
    [(kind.to_owned(), name.to_owned(), holders)]
}

fn waiting(timer: &str) -> String {
    format!(
        "bonus('b', {{ on = {{ gained = function(self) self:after(9, '{timer}') end }},
           timers = {{ {timer} = function() end }} }}) grant('b')"
    )
}

fn counting(name: &str, more: &str) -> String {
    format!(
        "bonus('{name}', {{ state = {{ n = 0 }}, every = 1, {more}
           tick = function(self) self.state.n += 1 end }}) grant('{name}')"
    )
}

fn lending(lender: &str, lent: &str, params: &str) -> String {
    format!(
        "bonus('{lent}', {{ params = {{ {params} }} }})
         rule('{lender}', {{ on = {{ unit_created = function(self, new)
           new.unit:add_bonus('{lent}', {{ n = 2 }})
         end }} }}) enable('{lender}')"
    )
}

#[test]
fn an_edit_that_loses_nothing_reports_nothing() {
    for script in [waiting("a"), counting("b", ""), lending("r", "x", "n = 1")] {
        assert_eq!(dropped(&script, &format!("{script} -- edited")), []);
    }
    let plain = "bonus('b', { stats = { firepower = { add = 1 } } })";
    assert_eq!(dropped(&format!("{plain} grant('b')"), plain), []);
}

#[test]
fn a_pending_timer_that_is_renamed_is_named() {
    let report = dropped(&waiting("mend"), &waiting("repair"));
    assert_eq!(report, one("timer", "test.b.mend", 2));
}

#[test]
fn a_definition_that_is_gone_or_no_longer_held_is_named() {
    let before = counting("b", "");
    let renamed = dropped(&before, &counting("c", ""));
    assert_eq!(renamed, one("definition", "test.b", 2));
    let ungranted = before.replace("grant('b')", "grant('b', { to = 'soldier' })");
    assert_eq!(dropped(&before, &ungranted), one("state", "test.b", 2));
    let as_rule = before.replace("bonus(", "rule(").replace("grant", "enable");
    assert_eq!(dropped(&before, &as_rule), one("definition", "test.b", 2));
    let off = as_rule.replace("enable('b')", "");
    assert_eq!(dropped(&as_rule, &off), one("state", "test.b", 1));
}

#[test]
fn a_state_key_that_is_renamed_or_retyped_stays_with_a_warning() {
    let before = counting("b", "");
    for (state, said) in [
        (
            "count = 0",
            "keeps its value but is no longer declared, and `count` starts afresh",
        ),
        ("n = {}", "keeps its old value, a number"),
    ] {
        let after = format!("bonus('b', {{ state = {{ {state} }} }}) grant('b')");
        let mut game = Game::new(&before);
        let [tank, _] = [game.spawn(), game.spawn()];
        game.run(3);
        let snapshot = game.runtime.snapshot();
        assert!(game.reload(&after).iter().any(|it| it.contains(said)));
        let resumed = Runtime::resume(compile(&after).unwrap(), snapshot, &game.field).unwrap();
        for mut runtime in [game.runtime, resumed] {
            assert_eq!(*runtime.bonuses(tank)[0].state.get("n"), Value::from(3));
            assert_eq!(runtime.dropped(), []);
            let notices = runtime.take_notices();
            let [Notice::Warning(warning)] = &notices[..] else {
                panic!("{notices:?}");
            };
            assert_says(
                warning,
                &["`n` in the state of `test.b`", said, "`migrate`"],
            );
        }
    }
}

#[test]
fn loans_and_statuses_that_end_are_named() {
    let before = lending("r", "x", "n = 1");
    for params in ["m = 1", "n = 'text'"] {
        let report = dropped(&before, &lending("r", "x", params));
        assert_eq!(report, one("loan", "test.x", 2), "{params}");
    }
    for after in [lending("s", "x", "n = 1"), lending("r", "y", "n = 1")] {
        assert!(dropped(&before, &after).contains(&one("loan", "test.x", 2)[0]));
    }
    let marking = "bonus('b', { on = { gained = function(self) self.unit:add_status('mark') end } }) grant('b')";
    assert!(dropped(marking, "").contains(&one("status", "mark", 2)[0]));
}

#[test]
fn a_rank_without_xp_is_named_when_ranks_change() {
    let mut game = Game::new("");
    game.spawn_as("tank", game.blue, 2);
    game.reload("ranks(function() return { 10, 20 } end)");
    assert_says(&game.runtime.dropped()[0].diagnostic, &["a rank of `tank`"]);
}

#[test]
fn a_pack_that_is_missing_or_older_is_named() {
    let versioned = |version: &str| {
        let manifest = format!("name = 'p'\nversion = '{version}'\napi = 1");
        compile_packs(
            [pack("p", &[], &[("mod.toml", &manifest)])],
            &Options::default(),
        )
        .unwrap()
    };
    for (next, complaint) in [
        (versioned("1.9.0"), Some("1.9.0 is loaded, which is older")),
        (versioned("1.11.0"), None),
        (
            compile("").unwrap(),
            Some("`p` 1.10.0, which is not loaded"),
        ),
    ] {
        let mut game = Game::start(versioned("1.10.0"));
        game.swap(next).unwrap();
        let report = game.runtime.dropped();
        assert_eq!(report.len(), complaint.iter().len());
        (report.iter().zip(complaint)).for_each(|(it, text)| assert_says(&it.diagnostic, &[text]));
    }
}

#[test]
fn was_carries_state_timers_and_loans_without_lost_or_gained() {
    let script = |name: &str, lent: &str, was: [&str; 2]| {
        format!(
            "bonus('{lent}', {{ {} params = {{ n = 1 }}, stats = {{ firepower = {{ add = 'n' }} }} }})
             bonus('{name}', {{ {} state = {{ n = 0 }},
               on = {{ lost = function() print('lost') end, gained = function(self)
                 print('gained') self.state.n = 7 self:after(5, 'ring') self.unit:add_bonus('{lent}', {{ n = 30 }})
               end }},
               timers = {{ ring = function(self) print(world.tick, self.state.n) end }} }}) grant('{name}')",
            was[1], was[0]
        )
    };
    let mut game = Game::new(&script("a", "x", ["", ""]));
    let tank = game.spawn();
    game.run(2);
    let changes = game.reload(&script(
        "b",
        "y",
        ["was = 'test.a',", "was = { 'w', 'x' },"],
    ));
    assert!(
        changes.contains(&"renamed test.a to test.b".to_owned()),
        "{changes:?}"
    );
    game.run(9);
    assert_eq!(game.printed(), ["gained", "5\t7"]);
    assert_eq!(game.firepower(tank), 130.0);
}

#[test]
fn was_follows_a_definition_into_another_pack_and_migrates_from_the_old_ones_version() {
    let mut game = Game::new(&counting("b", ""));
    let tank = game.spawn();
    game.run(3);
    let moved = "bonus('c', { was = 'test.b', state = { count = 0, fresh = true },
        migrate = function(state, version) return { count = state.n, from = version } end }) grant('c')";
    let program = compile_packs(
        [pack("base", &[], &[("a.lua", moved)])],
        &Options::default(),
    );
    game.swap(program.unwrap()).unwrap();
    let state = &game.runtime.bonuses(tank)[0].state;
    let wanted: [Value; 3] = [3.into(), "1.0.0".into(), true.into()];
    assert_eq!(
        ["count", "from", "fresh"].map(|it| state.get(it).clone()),
        wanted
    );
    assert_eq!(game.runtime.dropped(), []);
}

#[test]
fn of_two_states_for_one_heir_its_own_stays_and_the_other_is_named() {
    let before = counting("a", "") + &counting("b", "");
    let report = dropped(&before, &counting("b", "was = 'a',"));
    assert_eq!(report, one("state", "test.a", 2));
}

#[test]
fn was_must_name_what_is_gone_and_is_claimed_once() {
    let twice = problems(compile(
        "bonus('a', { was = 'x' })\nbonus('b', { was = 'x' })",
    ));
    assert_says(&twice[0], &["main.lua:2", "two definitions", "test.a"]);
    let program = compile("bonus('a', {})\nbonus('b', { was = 'a' })").unwrap();
    assert_says(&program.warnings()[0], &["main.lua:2", "still defined"]);
    assert_says(
        &problems(compile("bonus('a', { was = 1 })"))[0],
        &["a name"],
    );
}
