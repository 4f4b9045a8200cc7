//! Generated runaways: any kind of function, doing any awkward thing, over and over in any way.

#[path = "../../benches/fuel/cases.rs"]
#[allow(dead_code, reason = "the benchmark uses the rest")]
mod cases;
mod scripts;

use std::collections::BTreeMap;

use brevet::{Error, Limits, Notice, Options, Program, Runtime, Snapshot};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::host::{Game, assert_says, compile_packs, pack};
use scripts::{Kind, Runaway};

const UNITS: usize = 12;
const FUEL: u64 = 2_000;
/// Its steps at 3 each, 25 times its fuel in overhead, and getting in and out.
const ONE_CALL: u64 = 28 * FUEL + 200;
const ONE_TICK: u64 = 200_000;

fn limits() -> Limits {
    let mut limits = Limits::default();
    (limits.handler_fuel, limits.load_fuel) = (FUEL, 100 * FUEL);
    (limits.chain_size, limits.chain_depth) = (ONE_TICK / 1_000, 20);
    (limits.call_memory, limits.state_memory) = (1 << 20, 1 << 20);
    limits
}

/// The pack `wild` beside one whose bonus counts ticks, and hears what the other does to units.
fn compile(script: &str, version: u32, limits: &Limits) -> Result<Program, Error> {
    let calm = "bonus('counter', { state = { ticks = 0 }, every = 1,
        tick = function(self) self.state.ticks += 1 end,
        on = { damage_taken = function() end, status_added = function() end } }) grant('counter')";
    let manifest = format!("name = 'wild'\nversion = '{version}.0.0'\napi = 1");
    let wild = pack(
        "wild",
        &[],
        &[("mod.toml", &manifest), ("main.lua", script)],
    );
    let mut options = Options::default();
    options.limits = limits.clone();
    compile_packs([pack("calm", &[], &[("main.lua", calm)]), wild], &options)
}

fn start(script: &str, limits: &Limits) -> Game {
    let program = compile(script, 1, limits);
    let mut game = Game::start(program.unwrap_or_else(|error| panic!("{error}\n{script}")));
    game.spawn_as("soldier", game.red, 0);
    (1..UNITS).for_each(|_| _ = game.spawn());
    game.run(1);
    game
}

/// What one tick came to.
#[derive(Debug, PartialEq)]
struct Tick {
    work: BTreeMap<String, u64>,
    switched_off: Vec<String>,
    checksum: u64,
}

fn work(game: &Game) -> BTreeMap<String, u64> {
    let all = game.runtime.work().into_iter();
    all.map(|it| (it.bonus, it.fuel)).collect()
}

fn tick(game: &mut Game) -> Tick {
    let before = work(game);
    game.run(1);
    let mut work = work(game);
    work.retain(|bonus, fuel| {
        *fuel -= before.get(bonus).unwrap_or(&0);
        *fuel > 0
    });
    let named = |notice| match notice {
        Notice::SwitchedOff {
            bonus, diagnostic, ..
        } => {
            assert_says(diagnostic, &[&bonus, "wild/main.lua:"]);
            Some(bonus)
        }
        _ => None,
    };
    let notices = game.runtime.take_notices().into_iter();
    let (switched_off, checksum) = (notices.filter_map(named).collect(), game.checksum());
    Tick {
        work,
        switched_off,
        checksum,
    }
}

/// The same match in a new VM, by way of JSON.
fn resumed(game: &Game, script: &str, limits: &Limits) -> Game {
    let json = serde_json::to_string(&game.runtime.snapshot()).unwrap();
    let snapshot: Snapshot = serde_json::from_str(&json).unwrap();
    let program = compile(script, 1, limits).unwrap();
    let runtime = Runtime::resume(program, snapshot, &game.field).unwrap();
    Game {
        runtime,
        field: game.field.clone(),
        ..*game
    }
}

/// For a runaway that begins at the second tick.
fn is_contained(script: &str, limits: &Limits) -> Result<(), TestCaseError> {
    let (mut game, mut second) = (start(script, limits), start(script, limits));
    let (mut copy, mut switched_off) = (resumed(&game, script, limits), Vec::new());
    for number in 2..=6 {
        let first = tick(&mut game);
        let total: u64 = first.work.values().sum();
        // The call that passes the limit is finished. A quarter more may follow each switching off.
        let most = ONE_TICK + first.switched_off.len() as u64 * ONE_TICK / 4 + ONE_CALL;
        prop_assert!(total <= most, "too much work: {first:?}");
        prop_assert_eq!(&first, &tick(&mut second), "in a second run");
        prop_assert_eq!(&first, &tick(&mut copy), "in a resumed copy");
        if number == 2 {
            copy = resumed(&game, script, limits);
        }
        switched_off.extend(first.switched_off);
    }
    // It may have a flood of its own, among the units that the runaway has spawned.
    switched_off.retain(|it| it != "wild.lender");
    prop_assert_eq!(
        switched_off,
        ["wild.runaway"],
        "{:?}",
        game.runtime.failures()
    );
    let failures = game.runtime.failures().iter();
    prop_assert!(
        failures.clone().all(|it| it.bonus.starts_with("wild.")),
        "{failures:?}"
    );
    let first = *game.field.hp.keys().next().unwrap();
    let counted = game.eval(first, "unit:bonus('calm.counter').state.ticks");
    prop_assert_eq!(counted, 6.into(), "the bystander has lost ticks");
    Ok(())
}

/// What comes of a runaway outside the ticks, which must leave the match as it was.
fn verdict(runaway: &Runaway, limits: &Limits) -> String {
    let script = runaway.script();
    if runaway.kind == Kind::Load {
        return compile(&script, 1, limits).unwrap_err().to_string();
    }
    let mut game = start(&script, limits);
    game.run(1);
    let (checksum, before) = (game.checksum(), work(&game)["wild.runaway"]);
    let verdict = match runaway.kind {
        Kind::Migrate => (game.swap(compile(&script, 2, limits).unwrap()).unwrap_err()).to_string(),
        _ => {
            let tank = *game.field.hp.keys().last().unwrap();
            assert_eq!(game.runtime.progress(&game.field, tank), None);
            game.failure()
        }
    };
    let spent = work(&game)["wild.runaway"] - before;
    assert!(spent <= ONE_CALL && game.checksum() == checksum, "{spent}");
    format!("{verdict}, after {spent}")
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(13),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_runaway_is_stopped_and_named_alike_everywhere(runaway in scripts::any()) {
        if let Kind::Load | Kind::Migrate | Kind::Progress = runaway.kind {
            let first = verdict(&runaway, &limits());
            assert_says(&first, &["wild/main.lua:", "over budget"]);
            prop_assert_eq!(first, verdict(&runaway, &limits()));
        } else {
            is_contained(&runaway.script(), &limits())?;
        }
    }
}

#[test]
fn the_checks_fail_when_a_limit_is_lifted() {
    let script = "bonus('runaway', { every = 1, tick = function()
        if world.tick > 1 then for i = 1, 1500 do local _ = { i, i, i, {}, {} } end end
      end }) grant('runaway')";
    is_contained(script, &limits()).unwrap();
    let mut lifted = limits();
    lifted.chain_size *= 100;
    assert_says(
        is_contained(script, &lifted).unwrap_err(),
        &["too much work"],
    );
    let harmless = "bonus('runaway', {}) grant('runaway')";
    assert_says(
        is_contained(harmless, &limits()).unwrap_err(),
        &["wild.runaway"],
    );
}
