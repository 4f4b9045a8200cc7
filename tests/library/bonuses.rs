//! Definitions, grants, params, stats, ranks, timers, statuses and loans.

use brevet::{Error, Options, Value};

use crate::host::{Game, assert_says, compile, compile_packs, pack, problems};

const RANKS: &str =
    "ranks(function(type) return { type.cost, 3 * type.cost, 6 * type.cost } end)\n";

#[test]
fn defining_a_bonus_does_nothing() {
    let mut game = Game::new("bonus('big', { stats = { firepower = { add = 5 } } })");
    let tank = game.spawn();
    assert_eq!(game.firepower(tank), 100.0);
}

#[test]
fn adds_then_percents_then_scales() {
    let mut game = Game::new(
        "bonus('a', { params = { n = 20 }, stats = { firepower = { add = 'n', percent = -30 } } })
         bonus('b', { stats = { firepower = { base = 180, percent = -20, scale = 3 } } })
         bonus('c', { stats = { firepower = { base = 50 } } })
         grant('a') grant('b') grant('c')",
    );
    let tank = game.spawn();
    assert_eq!(game.firepower(tank), (180.0 + 20.0) * 0.5 * 3.0);
    let lines: Vec<_> = game
        .runtime
        .modifiers(tank, game.field.ids.firepower)
        .iter()
        .map(|it| it.location.line)
        .collect();
    assert_eq!(lines, [Some(1), Some(2), Some(3)]);
}

#[test]
fn grants_match_by_type_kind_faction_and_rank() {
    let bonus = "bonus('b', { stats = { firepower = { add = 1 } } })";
    for (grant, expected) in [
        ("to = 'TANK'", [true, true, false]),
        ("kind = 'infantry'", [false, false, true]),
        ("except = 'tank'", [false, false, true]),
        ("except = { kind = 'infantry' }", [true, true, false]),
        ("faction = 'North'", [true, false, true]),
        ("rank = 2", [false, true, false]),
        ("tag = 'none'", [false, false, false]),
    ] {
        let mut game = Game::new(&format!("grant('b', {{ {grant} }}) {bonus}"));
        let units = [
            game.spawn(),
            game.spawn_as("tank", game.red, 2),
            game.spawn_as("soldier", game.blue, 1),
        ];
        assert_eq!(
            units.map(|unit| game.firepower(unit) == 101.0),
            expected,
            "{grant}"
        );
    }
}

#[test]
fn params_merge_from_defaults_to_set() {
    let script = "bonus('b', { params = { a = 1, b = 1, c = 1, d = 1, e = 1 } })
        tune('b', { with = { d = 4, e = 4 } })
        grant('b', { rank = 2, with = { c = 3, d = 3, e = 3 } })
        grant('b', { with = { b = 2, c = 2, d = 2, e = 2 } })";
    let mut options = Options::default();
    options.set.push(("test.b.e".into(), "5".into()));
    let mut game =
        Game::start(compile_packs([pack("test", &[], &[("main.lua", script)])], &options).unwrap());
    let tank = game.spawn_as("tank", game.blue, 2);
    let held = game.runtime.bonuses(tank);
    assert_eq!(held.len(), 1);
    assert_eq!(
        held[0].params,
        [("a", 1), ("b", 2), ("c", 3), ("d", 4), ("e", 5)]
            .into_iter()
            .collect()
    );
}

#[test]
fn a_wrong_set_is_the_callers_fault() {
    for (key, value, says) in [
        ("test.b.nn", "1", "did you mean `test.b.n`"),
        ("test.b.n", "many", "must be a number"),
        ("test.b.n", "nan", "NaN"),
    ] {
        let mut options = Options::default();
        options.set.push((key.into(), value.into()));
        let result = compile_packs(
            [pack(
                "test",
                &[],
                &[("main.lua", "bonus('b', { params = { n = 1 } })")],
            )],
            &options,
        );
        let Err(Error::Usage(message)) = result else {
            panic!("{result:?}")
        };
        assert_says(message, &[says]);
    }
}

#[test]
fn a_later_pack_revokes_overrides_and_disables() {
    let base = "bonus('b', { params = { n = 1, m = 2 }, stats = { firepower = { add = 'n' } } }) grant('b')
        rule('r', { on = { unit_created = function() print('heard') end } }) enable('r')";
    let top = "grant('base.b', { to = 'soldier', rank = 1 }) revoke('base.b', { to = 'soldier' })
        override('base.b', { params = { n = 7 } }) disable('base.r')";
    let packs = [
        pack("base", &[], &[("a.lua", base)]),
        pack("top", &["base"], &[("a.lua", top)]),
    ];
    let mut game = Game::start(compile_packs(packs, &Options::default()).unwrap());
    let units = [
        game.spawn(),
        game.spawn_as("soldier", game.blue, 0),
        game.spawn_as("soldier", game.blue, 1),
    ];
    assert_eq!(
        units.map(|unit| game.firepower(unit)),
        [107.0, 100.0, 107.0]
    );
    assert!(game.printed().is_empty());
}

#[test]
fn every_mistake_is_reported_at_once_with_its_line_and_the_nearest_name() {
    let found = problems(compile(
        "bonus('vampire', {
           sumary = 'x',
           params = { share = 1 },
           stats = { firepowr = { add = 1 } },
           on = {
             damage_delt = function() end,
             price_quoted = function() end,
           },
         })
         grant('vampir')
         grant('vampire', { to = 'tnak' })
         grant('vampire', {
           with = { shar = 2 } })
         enable('vampire')",
    ));
    let expected = [
        (2, "`summary`"),
        (4, "`firepower`"),
        (6, "`damage_dealt`"),
        (7, "only a rule"),
        (10, "`test.vampire`"),
        (11, "`tank`"),
        (13, "`share`"),
        (14, "is a bonus"),
    ];
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (problem, (line, says)) in found.iter().zip(expected) {
        assert_says(problem, &[&format!("test/main.lua:{line}:"), says]);
        assert!(problem.source_line.is_some());
    }
}

#[test]
fn a_word_that_the_host_lacks_matters_only_once_it_is_put_to_use() {
    let script = "bonus('b', { on = { weapon_fired = function() end } })";
    assert!(compile(script).is_ok());
    assert_says(
        &problems(compile(&format!("{script} grant('b')")))[0],
        &["does not offer", "weapon_fired"],
    );
}

#[test]
fn one_award_passes_each_rank_in_turn() {
    let mut game = Game::new(&format!(
        "{RANKS} bonus('second', {{ stats = {{ firepower = {{ add = 1 }} }}, on = {{ gained = function(self) print('gained', self.unit:stat('firepower')) end }} }})
         rule('log', {{ on = {{ rank_reached = function(_, event) print('rank', event.rank, event.unit.rank) end }} }})
         grant('second', {{ rank = 2 }}) enable('log')"
    ));
    let tank = game.spawn();
    game.eval(tank, "unit:add_xp(99.99)");
    assert_eq!(
        (game.runtime.xp(tank), game.runtime.next_rank_xp(tank)),
        (99, Some(100))
    );
    game.eval(tank, "unit:add_xp(500.9999999999)");
    assert_eq!(
        game.printed(),
        ["rank\t1\t1", "gained\t101", "rank\t2\t2", "rank\t3\t3"]
    );
    assert_eq!(
        (game.runtime.xp(tank), game.runtime.next_rank_xp(tank)),
        (600, None)
    );

    let veteran = game.spawn_as("tank", game.blue, 2);
    assert_eq!(
        (game.runtime.xp(veteran), game.printed()),
        (300, vec!["gained\t101".to_owned()])
    );
}

#[test]
fn a_later_ranks_call_can_leave_a_type_to_an_earlier_one() {
    let program = compile(&format!(
        "{RANKS} ranks(function(type) if type.id == 'tank' then return false end end)"
    ))
    .unwrap();
    assert_eq!(
        (program.thresholds("tank"), program.thresholds("soldier")),
        (&[][..], &[10, 30, 60][..])
    );
    assert_says(
        &problems(compile("ranks(function() return { 5, 3 } end)"))[0],
        &["main.lua:1", "go down"],
    );
}

#[test]
fn no_rank_comes_for_nothing() {
    let thresholds = |totals: &str| {
        let program = compile(&format!("ranks(function() return {{ {totals} }} end)"));
        program.unwrap().thresholds("tank").to_vec()
    };
    assert_eq!(thresholds("0, 0, 0"), [0; 0]);
    assert_eq!(thresholds("0, 50"), [1, 50]);
}

#[test]
fn a_stats_function_follows_state_and_rank() {
    let mut game = Game::new(&format!(
        "{RANKS} bonus('rage', {{ state = {{ hits = 0 }},
           stats = function(self) return {{ firepower = {{ add = self.state.hits + 10 * self.unit.rank }} }} end,
           before = {{ damage_taken = function(self, hit) self.state.hits = self.state.hits + 1 hit.amount = 3 end }} }}) grant('rage')"
    ));
    let (tank, other) = (game.spawn(), game.spawn());
    game.hit(None, tank, 50);
    game.eval(tank, "unit:add_xp(100)");
    assert_eq!(
        (game.firepower(tank), game.firepower(other), game.hp(tank)),
        (111.0, 100.0, 997)
    );
}

#[test]
fn a_stats_function_cannot_read_what_would_go_stale() {
    for read in ["self.unit.hp", "world.tick"] {
        let mut game = Game::new(&format!(
            "bonus('b', {{ stats = function(self) return {{ firepower = {{ add = {read} }} }} end }}) grant('b')"
        ));
        game.spawn();
        assert_says(
            game.failure(),
            &["main.lua:1", "a `stats` function cannot read"],
        );
    }
}

#[test]
fn a_period_counts_from_gaining_unless_aligned() {
    for (aligned, expected) in [(false, ["13", "23"]), (true, ["10", "20"])] {
        let mut game = Game::new(&format!(
            "bonus('b', {{ every = 10, aligned = {aligned}, tick = function() print(world.tick) end }}) grant('b')"
        ));
        game.run(3);
        game.spawn();
        game.run(21);
        assert_eq!(game.printed(), expected);
    }
}

#[test]
fn an_every_function_pauses_and_wakes_with_state() {
    let mut game = Game::new(
        "bonus('b', { state = { left = 0 }, every = function(self) return self.state.left > 0 and 2 end,
           tick = function(self) self.state.left = self.state.left - 1 print(world.tick) end,
           on = { damage_taken = function(self) self.state.left = 2 end } }) grant('b')",
    );
    let tank = game.spawn();
    game.run(5);
    game.hit(None, tank, 1);
    game.run(20);
    assert_eq!(game.printed(), ["7", "9"]);
}

#[test]
fn a_timer_restarts_and_cancels() {
    let mut game = Game::new(
        "bonus('b', { timers = { ring = function(_, value) print(world.tick, value.amount) end },
           on = { damage_taken = function(self, hit)
             if hit.amount == 9 then self:cancel('ring') else self:after(5, 'ring', { amount = hit.amount }) end
           end } }) grant('b')",
    );
    let tank = game.spawn();
    for (amount, ticks) in [(1, 3), (2, 10), (3, 2), (9, 10)] {
        game.hit(None, tank, amount);
        game.run(ticks);
    }
    assert_eq!(game.printed(), ["8\t2"]);
}

const AURA: &str = "bonus('buff', { params = { n = 1 }, stats = { firepower = { add = 'n' } } })
    bonus('aura', { on = { damage_dealt = function(self, hit)
      hit.victim:add_status('marked', 10) hit.victim:add_bonus('buff', { n = hit.amount }, 10)
    end } }) grant('aura', { to = 'tank' })
    rule('log', { on = { status_added = function() print('added') end, status_removed = function() print('removed') end } }) enable('log')";

#[test]
fn statuses_and_loans_refresh_then_expire() {
    let mut game = Game::new(AURA);
    let (tank, soldier) = (game.spawn(), game.spawn_as("soldier", game.blue, 0));
    game.hit(tank, soldier, 2);
    game.run(5);
    game.hit(tank, soldier, 3);
    game.run(9);
    assert_eq!(
        (game.firepower(soldier), game.runtime.statuses(soldier)),
        (103.0, vec!["marked"])
    );
    game.run(1);
    assert_eq!(
        (game.firepower(soldier), game.runtime.statuses(soldier)),
        (100.0, vec![])
    );
    assert_eq!(game.printed(), ["added", "removed"]);
}

#[test]
fn statuses_and_loans_end_with_their_last_maker() {
    let mut game = Game::new(AURA);
    let (first, second, soldier) = (
        game.spawn(),
        game.spawn(),
        game.spawn_as("soldier", game.blue, 0),
    );
    game.hit(first, soldier, 2);
    game.hit(second, soldier, 2);
    game.eval(
        soldier,
        "unit:remove_status('marked') unit:remove_bonus('buff')",
    );
    assert_eq!(game.printed_among_warnings(), (vec!["added".to_owned()], 2));
    game.hit(None, first, 1000);
    assert_eq!(
        (
            game.firepower(soldier),
            game.eval(soldier, "unit:has_status('marked')")
        ),
        (102.0, Value::Bool(true))
    );
    game.hit(None, second, 1000);
    assert_eq!(
        (game.firepower(soldier), game.printed()),
        (100.0, vec!["removed".to_owned()])
    );
}

#[test]
fn lints_name_what_is_probably_a_mistake() {
    let program = compile(
        "bonus('idle', {})
         bonus('lent', {})
         bonus('b', { timers = { ring = function(self) self:after(math.max(1, 2), 'ring') end },
           on = { gained = function(self) self.unit:add_bonus('lent') self:after(1, 'rign') end } })
         grant('b', { to = 'tank', kind = 'infantry' })
         grant('b', { rank = 4 })
         revoke('b')",
    );
    let lints = program.unwrap().lints();
    let expected = [
        (1, "nobody holds"),
        (4, "did you mean `ring`"),
        (5, "matches no unit"),
        (6, "rank 4"),
        (7, "revokes no grant"),
    ];
    assert_eq!(lints.len(), expected.len(), "{lints:#?}");
    for (lint, (line, says)) in lints.iter().zip(expected) {
        assert_says(lint, &[&format!("main.lua:{line}:"), says]);
    }
}

#[test]
fn two_strangers_that_override_one_key_are_pointed_out() {
    let lints = |dependencies: &[&str]| {
        let script = [("a.lua", "override('base.b', { priority = 1 })")];
        let packs = [
            pack("base", &[], &[("a.lua", "bonus('b', {}) grant('b')")]),
            pack("one", &["base"], &script),
            pack("two", dependencies, &script),
        ];
        compile_packs(packs, &Options::default()).unwrap().lints()
    };
    assert_says(
        &lints(&["base"])[0],
        &["`one` and `two` both override `priority`"],
    );
    assert!(lints(&["one"]).is_empty());
}
