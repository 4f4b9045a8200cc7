//! `brevet run` with `--save`, `--resume` and `--verify`.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::run::{call, game, result};
use crate::workspace::{Workspace, checkout};

#[test]
fn a_resumed_battle_ends_as_an_unbroken_one_does() {
    let game = game();
    let unbroken = result(&game, "run game --seed 3");
    for tick in [0, 1, 37, 64, 9999] {
        result(
            &game,
            &format!("run game --seed 3 --ticks {tick} --save out"),
        );
        assert_eq!(result(&game, "run game --resume out"), unbroken, "{tick}");
    }
}

#[test]
fn a_save_keeps_its_set_values_until_they_are_set_again() {
    let game = game();
    let unbroken = result(&game, "run game --set game.edge.percent=900");
    result(
        &game,
        "run game --set game.edge.percent=900 --ticks 1 --save out",
    );
    result(&game, "run game --resume out --ticks 2 --save out");
    assert_eq!(result(&game, "run game --resume out"), unbroken);
    let weakened = result(&game, "run game --resume out --set game.edge.percent=-100");
    assert_eq!(
        json!([unbroken["winner"], weakened["winner"]]),
        json!(["blue", "red"])
    );

    game.write("game/rules.lua", "");
    call(&game, "run game --resume out --ticks 3")
        .exits(0)
        .says(&["no longer applies"]);
}

#[test]
fn flags_may_repeat_a_save_but_not_contradict_it() {
    let game = game();
    game.write(
        "game/scenarios/other.toml",
        game.read("game/scenarios/default.toml"),
    );
    result(&game, "run game --seed 3 --ticks 9 --save out");
    result(
        &game,
        "run game --resume out --seed 3 --scenario default --ticks 9",
    );
    for flag in ["--seed 4", "--scenario other", "--ticks 8"] {
        call(&game, &format!("run game --resume out {flag}"))
            .exits(2)
            .says(&["the save"]);
    }
}

#[test]
fn a_damaged_save_is_refused() {
    let game = game();
    result(&game, "run game --ticks 40 --save out");
    let whole = std::fs::read(game.path("out")).unwrap();
    let mut altered = whole.clone();
    altered[whole.len() / 2] ^= 1;
    for bytes in [&whole[..whole.len() / 2], &altered, b"", b"hello"] {
        game.write("bad", bytes);
        call(&game, "run game --resume bad")
            .exits(2)
            .says(&["error: bad is"]);
    }
    call(&game, "run game --resume missing")
        .exits(2)
        .says(&["missing"]);
}

#[test]
fn a_newer_pack_migrates_a_saves_state_or_changes_nothing() {
    let game = game();
    let script = |state: &str, more: &str| {
        format!("enable('purse')\nrule('purse', {{ state = {{ {state} }}, every = 10, {more} }})")
    };
    game.write(
        "game/purse.lua",
        script(
            "coins = 0",
            "tick = function(self) self.state.coins = self.state.coins + 1 end",
        ),
    );
    result(&game, "run game --ticks 35 --save out");
    let saved = std::fs::read(game.path("out")).unwrap();
    game.write(
        "game/mod.toml",
        game.read("game/mod.toml").replace("1.0.0", "1.1.0"),
    );
    let pay = "tick = function(self) world.houses()[1]:add_credits(self.state.cents) end";

    game.write(
        "game/purse.lua",
        script(
            "cents = 0",
            &format!("{pay}, migrate = function() error('oops') end"),
        ),
    );
    call(&game, "run game --resume out --save out")
        .exits(1)
        .says(&["oops", "game/purse.lua:2"]);
    assert_eq!(std::fs::read(game.path("out")).unwrap(), saved);

    let migrate = "migrate = function(state) state.cents = state.coins * 100 end";
    game.write(
        "game/purse.lua",
        script("cents = 0", &format!("{pay}, {migrate}")),
    );
    let resumed = result(&game, "run game --resume out --ticks 45");
    assert_eq!(resumed["houses"][0]["credits"], 300);
}

#[test]
fn verify_passes_a_sound_pack_and_leaves_its_battle_alone() {
    let game = game();
    let verified = result(&game, "run game --verify --ticks 45");
    assert_eq!(
        verified["checksum"],
        result(&game, "run game --ticks 45")["checksum"]
    );
    assert_eq!(verified["verify"]["divergence"], json!(null));
    for upsets in ["resumes", "reloads"] {
        assert!(verified["verify"][upsets].as_u64().unwrap() > 10);
    }
}

/// Does all that a handler can, and now and then fails before it is done.
const UNRELIABLE: &str = r#"
bonus("unreliable", {
  params = { percent = 0 },
  state = { seen = {} },
  before = {
    damage_taken = function(self, hit)
      table.insert(self.state.seen, hit.attacker or false)
      hit.amount = hit.amount + math.random(5)
      self.unit:add_xp(3)
      self:after(math.random(20), "pay")
      if chance(self.params.percent) then error("unlucky") end
    end,
  },
  timers = { pay = function(self) self.unit.house:add_credits(#self.state.seen) end },
})
grant("unreliable", { to = "tank" })
"#;

proptest! {
    #![proptest_config(Config {
        cases: 6,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 16,
        ..Config::default()
    })]

    #[test]
    fn random_battles_agree_through_saves_reloads_and_failing_handlers(
        seed: u32,
        armies in [1..6, 1..6],
        failing in 0..=100,
        legs in prop::collection::vec((1..40, any::<bool>(), prop::bool::weighted(0.3)), 1..4),
    ) {
        let game = game();
        let scenario = armies.iter().fold(game.read("game/scenarios/default.toml"), |text, size| {
            text.replacen("count = 3", &format!("count =  {size}"), 1)
        });
        game.write("game/scenarios/default.toml", scenario).write("game/bad.lua", UNRELIABLE);
        let checksum = |flags: &str| {
            let result = call(&game, &format!("run game --json {flags}")).json();
            assert_eq!(result["verify"]["divergence"], json!(null));
            result["checksum"].clone()
        };
        let start = format!("--seed {seed} --set game.unreliable.percent={failing}");
        let unbroken = checksum(&start);
        let (mut tick, mut from) = (0, start.as_str());
        for (ticks, edited, verified) in legs {
            tick += ticks;
            if edited {
                game.write("game/bad.lua", format!("{UNRELIABLE}-- tick {tick}"));
            }
            let verify = if verified { " --verify" } else { "" };
            checksum(&format!("{from} --ticks {tick} --save out{verify}"));
            from = "--resume out";
        }
        prop_assert_eq!(checksum(from), unbroken);
    }
}

#[test]
fn a_save_of_format_1_still_opens() {
    let pack = checkout("tests/command/saves/format-1");
    let save = format!("{pack}/battle.save");
    let run = |more: &[&str]| {
        let args = [&["run", &pack, "--json"], more].concat();
        Workspace::new().brevet(&args).exits(0).json()
    };
    let resumed = run(&["--resume", &save]);
    // The pack's own comments work these out.
    assert_eq!(
        json!([resumed["winner"], resumed["houses"][0]["credits"]]),
        json!(["blue", 21])
    );
    assert_eq!(
        json!([resumed["units"][0]["xp"], resumed["units"][0]["rank"]]),
        json!([30, 1])
    );
}

#[test]
fn a_save_of_format_1_opens_with_its_loans_timers_builds_and_orders() {
    let (pack, workspace) = (
        checkout("tests/command/saves/format-1-busy"),
        Workspace::new(),
    );
    let save = format!("{pack}/battle.save");
    let args = [
        "run", &pack, "--json", "--resume", &save, "--verify", "--ticks", "70",
    ];
    // Three wages of 3 were paid before the timer, and the loan adds 5.
    let said = ["due  9  truck#1  blue  truck  true", "105  true  1  1"];
    let resumed = workspace.brevet(&args).exits(0).says(&said).json();
    let types = resumed["units"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["type"]);
    assert_eq!(
        types.collect::<Vec<_>>(),
        ["truck", "clerk", "office", "clerk", "truck"]
    );
    assert_eq!(
        json!([resumed["dropped"], resumed["houses"][0]["credits"]]),
        json!([[], 0])
    );
}
