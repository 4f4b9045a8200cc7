//! All that scripts cause in a tick is counted, and the heaviest total is blamed.

use brevet::{Cause, Limits, Notice, Options, QueryId, Value, View, World};

use crate::host::{Field, Game, assert_says, compile_packs, pack, problems};

pub fn start(change: impl Fn(&mut Limits), script: &str) -> Game {
    let mut options = Options::default();
    change(&mut options.limits);
    let packs = [pack("test", &[], &[("main.lua", script)])];
    Game::start(compile_packs(packs, &options).unwrap())
}

/// A tick may take 1,000,000 fuel. There are a soldier and so many tanks.
fn with_tanks(tanks: usize, script: &str) -> Game {
    let mut game = start(|it| it.chain_size = 1000, script);
    game.spawn_as("soldier", game.blue, 0);
    (0..tanks).for_each(|_| _ = game.spawn());
    game
}

pub fn switched_off(game: &mut Game) -> Vec<String> {
    let name = |notice| match notice {
        Notice::SwitchedOff { bonus, .. } => Some(bonus),
        _ => None,
    };
    game.runtime
        .take_notices()
        .into_iter()
        .filter_map(name)
        .collect()
}

pub fn fuel_of(game: &Game, bonus: &str) -> u64 {
    let mut all = game.runtime.work().into_iter();
    all.find(|it| it.bonus == bonus).map_or(0, |it| it.fuel)
}

fn all_fuel(game: &Game) -> u64 {
    game.runtime.work().iter().map(|it| it.fuel).sum()
}

#[test]
fn the_heaviest_total_is_blamed_and_not_the_heaviest_call() {
    let mut game = with_tanks(
        100,
        "bonus('census', { every = 1, tick = function() for _ = 1, 70000 do end end }) grant('census', { to = 'soldier' })
         bonus('hog', { every = 1, tick = function() for _ = 1, 60000 do end end }) grant('hog', { to = 'tank' })",
    );
    game.run(3);
    assert_eq!(switched_off(&mut game), ["test.hog"]);
    assert_says(game.failure(), &["main.lua:2", "10000 steps in one tick"]);
    // It is stopped by the call that goes over.
    assert!(fuel_of(&game, "test.hog") < 1_070_000);
}

#[test]
fn a_tick_within_the_limit_blames_nobody() {
    let mut game = with_tanks(
        16,
        "bonus('b', { every = 1, tick = function() for _ = 1, 60000 do end end }) grant('b', { to = 'tank' })",
    );
    game.run(5);
    assert!(game.printed().is_empty());
    assert!((4_800_000..4_810_000).contains(&fuel_of(&game, "test.b")));
}

#[test]
fn every_kind_of_call_counts() {
    for definition in [
        "every = 1, tick = function() spin() error('oops') end",
        "every = function() spin() return 1 end, tick = function() end",
        "every = 1, tick = function(self) self.state.at = world.tick end, stats = function(self) if self.state.at then spin() end end",
        "every = 1, tick = function(self) self:after(1, 'later') end, timers = { later = spin }",
    ] {
        let mut game = with_tanks(
            0,
            &format!(
                "local function spin() for _ = 1, 60000 do end end bonus('b', {{ {definition} }}) grant('b')"
            ),
        );
        for _ in 0..30 {
            game.run(1);
            game.spawn();
        }
        assert_eq!(switched_off(&mut game), ["test.b"], "{definition}");
    }
}

#[test]
fn a_reload_whose_migrations_take_too_long_is_refused() {
    let mut options = Options::default();
    options.limits.chain_size = 1000;
    let next = || {
        let files = [
            ("mod.toml", "name = 'test'\nversion = '2.0.0'\napi = 1"),
            (
                "main.lua",
                "bonus('b', { migrate = function() for _ = 1, 60000 do end end }) grant('b', { to = 'tank' })",
            ),
        ];
        compile_packs([pack("test", &[], &files)], &options).unwrap()
    };
    let script = "bonus('b', {}) grant('b', { to = 'tank' })";
    with_tanks(16, script).swap(next()).unwrap();
    let refusal = problems(with_tanks(17, script).swap(next()));
    assert_says(&refusal[0], &["main.lua:1", "1000000 fuel in all"]);
}

#[test]
fn whoever_only_hears_a_runaway_is_spared() {
    let mut game = with_tanks(
        20,
        "bonus('spammer', { every = 1, tick = function(self) for _ = 1, 300 do world.damage(self.unit, { amount = 0 }) end end })
         grant('spammer', { to = 'tank' })
         rule('teacher', { on = { damage_dealt = function(_, hit) for _ = 1, 500 do end hit.victim:add_xp(1) end } }) enable('teacher')
         rule('clerk', { on = { xp_gained = function() for _ = 1, 700 do end end } }) enable('clerk')",
    );
    game.run(2);
    assert_eq!(switched_off(&mut game), ["test.spammer"]);
}

#[test]
fn whoever_answers_an_ordinary_command_at_length_is_not() {
    let mut game = with_tanks(
        20,
        "bonus('sting', { every = 1, tick = function(self) world.damage(self.unit, { amount = 0 }) end }) grant('sting')
         rule('windbag', { on = { damage_dealt = function() for _ = 1, 90000 do end end } }) enable('windbag')",
    );
    game.run(2);
    assert_eq!(switched_off(&mut game), ["test.windbag"]);
}

#[test]
fn bonuses_cannot_lengthen_a_tick_by_taking_turns() {
    let turns = "for i = 1, 200 do
          bonus('b' .. i, { priority = i, every = 1, tick = function() for _ = 1, 20000 do end end }) grant('b' .. i)
        end";
    let calm =
        "bonus('b', { priority = 999, every = 1, tick = function() print('here') end }) grant('b')";
    let packs = [("turns", turns), ("calm", calm)]
        .map(|(name, script)| pack(name, &[], &[("main.lua", script)]));
    let mut options = Options::default();
    options.limits.chain_size = 1000;
    let mut game = Game::start(compile_packs(packs, &options).unwrap());
    (0..20).for_each(|_| _ = game.spawn());
    let before = all_fuel(&game);
    game.run(1);
    // The limit, two quarters of it, the calls that went over, and clearing up.
    assert!(
        all_fuel(&game) - before < 2_500_000,
        "{}",
        all_fuel(&game) - before
    );
    let off = switched_off(&mut game);
    assert!(off.len() == 200 && off.iter().all(|it| it.starts_with("turns.")));
}

/// Charges 1,000 fuel for each answer, and counts them.
struct Costly<'a>(&'a Field, std::cell::Cell<u32>);

impl World for Costly<'_> {
    fn answer(&self, view: &View, query: QueryId, args: &[Value]) -> Value {
        self.1.set(self.1.get() + 1);
        view.charge(1000);
        self.0.answer(view, query, args)
    }
}

#[test]
fn the_host_charges_for_its_answers() {
    for question in ["unit.x", "unit.hp", "unit:nearby(0)"] {
        let mut game = Game::new("");
        let unit = game.spawn();
        let world = Costly(&game.field, 0.into());
        let looped = format!("while true do local _ = {question} end");
        let error = game.runtime.eval(&world, &looped, Some(unit)).unwrap_err();
        assert_says(error, &["500000 fuel"]);
        assert!((495..=500).contains(&world.1.get()), "{}", world.1.get());
    }
}

#[test]
fn the_host_charges_for_obeying() {
    let mut game = with_tanks(
        1,
        "bonus('b', { every = 1, tick = function(self) for _ = 1, 50 do self.unit:heal(1) end end }) grant('b', { to = 'tank' })",
    );
    game.runtime.advance();
    game.runtime.charge(&Cause::new("weapon"), u64::MAX);
    let mut obeyed = 0;
    while let Some(command) = game.runtime.next_command(&game.field) {
        game.runtime.charge(&command.cause.then("blast"), 100_000);
        obeyed += 1;
    }
    assert_eq!(
        (obeyed, switched_off(&mut game)),
        (10, vec!["test.b".to_owned()])
    );
}

#[test]
fn a_flood_of_prints_is_cut_short_and_changes_nothing() {
    let script = |print: &str| {
        format!(
            "bonus('loud', {{ every = 1, tick = function() for _ = 1, 100 do {print}(('x'):rep(968)) end end }}) grant('loud')
             rule('quiet', {{ every = 1, tick = function() print('heard') end }}) enable('quiet')"
        )
    };
    let [mut loud, mut mute] = ["print", "type"].map(|print| {
        let mut game = Game::new(&script(print));
        (0..10).for_each(|_| _ = game.spawn());
        game.run(1);
        game
    });
    // A line counts as 1,000 bytes, of 256 KiB at once and 4 KiB a tick.
    let notices = loud.runtime.take_notices();
    assert_eq!(notices.len(), 262 + 2);
    assert_says(
        format!("{:?}", &notices[262..]),
        &["heard", "`test.loud` prints too much: 738 lines"],
    );
    loud.run(1);
    mute.run(1);
    assert_eq!(loud.printed_among_warnings().0.len(), 4 + 1);
    assert_eq!(loud.checksum(), mute.checksum());
}

#[test]
fn all_scripts_together_have_a_limit_at_load() {
    let load = |files: usize| {
        let names = Vec::from_iter((0..files).map(|it| format!("s{it}.lua")));
        let files = Vec::from_iter(
            names
                .iter()
                .map(|it| (it.as_str(), "for _ = 1, 40000 do end")),
        );
        let mut options = Options::default();
        options.limits.load_fuel = 50_000;
        compile_packs([pack("test", &[], &files)], &options)
    };
    load(120).unwrap();
    let refusal = problems(load(200));
    assert_eq!(refusal.len(), 1);
    assert_says(&refusal[0], &["test/s", "5000000 fuel", "in all"]);
}
