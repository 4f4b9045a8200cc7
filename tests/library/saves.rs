//! Snapshots and save files.

use brevet::{Cause, Error, Runtime, Snapshot, UnitId, read_save, write_save};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::host::{Game, assert_says, compile};

/// Uses every sort of state there is, and fails now and then.
const BUSY: &str = "
    ranks(function() return { 20, 60 } end)
    bonus('fury', { params = { of = false }, state = { n = 0 },
      stats = function(self) return { firepower = { add = self.state.n + self.unit.rank } } end,
      every = function(self) return 1 + self.unit.hp % 3 end,
      tick = function(self) self.state.n = self.state.n + math.random() self.params.of:heal(1) end })
    bonus('b', { state = { seen = {} },
      timers = { avenge = function(self, foe) world.damage(foe, { amount = self.unit:stat('firepower') / 2 }) end },
      on = { damage_taken = function(self, hit)
        if not hit.attacker then return end
        self.state.seen[hit.attacker.id] = hit.attacker
        self:after(math.random(6), 'avenge', hit.attacker)
        hit.attacker:add_status('marked', math.random(9))
        hit.attacker:add_bonus('fury', { of = self.unit }, math.random(9))
        hit.attacker:add_xp(hit.lost / 10)
        if chance(20) then error('unlucky') end
      end } })
    grant('b')";

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_match_that_is_resumed_and_reloaded_ends_like_an_unbroken_one(
        moves in prop::collection::vec((1..6u32, 1..6u32, 1..400i64, 0..4u64, 0..8u8), 10..30),
    ) {
        let mut games = [Game::new(BUSY), Game::new(BUSY)];
        for game in &mut games {
            (0..5).for_each(|_| { game.spawn(); });
        }
        for (attacker, victim, amount, ticks, interruption) in moves {
            for game in games.iter_mut().filter(|game| game.runtime.alive(UnitId(victim))) {
                game.hit(UnitId(attacker), UnitId(victim), amount);
                game.run(ticks);
            }
            let broken = &mut games[1];
            let stored = serde_json::from_str(&serde_json::to_string(&broken.runtime.snapshot()).unwrap()).unwrap();
            match interruption {
                0 => broken.runtime = Runtime::resume(compile(BUSY).unwrap(), stored, &broken.field).unwrap(),
                1 => { broken.reload(BUSY); }
                2..5 => broken.runtime.restore(&broken.field, stored).unwrap(),
                _ => {}
            }
            prop_assert_eq!((games[0].checksum(), &games[0].field.hp), (games[1].checksum(), &games[1].field.hp));
        }
    }
}

#[test]
fn a_save_holds_the_runtime_and_the_host() {
    let mut game = Game::new(BUSY);
    let (a, b) = (game.spawn(), game.spawn());
    game.hit(a, b, 300);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("battle.save");
    write_save(&path, &game.runtime.snapshot(), &game.field.hp).unwrap();
    assert_eq!(
        read_save(&path).unwrap(),
        (game.runtime.snapshot(), game.field.hp)
    );
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_damaged_or_newer_save_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("battle.save");
    write_save(&path, &Game::new("").runtime.snapshot(), &"host").unwrap();
    let good = std::fs::read_to_string(&path).unwrap();
    for (text, says) in [
        (good[..good.len() / 2].to_owned(), "damaged"),
        (good.replace("\"tick\":0", "\"tick\":1"), "damaged"),
        (
            good.replace("\"brevet_save\":1", "\"brevet_save\":2"),
            "newer",
        ),
        (String::new(), "not a Brevet save"),
    ] {
        std::fs::write(&path, text).unwrap();
        let Err(Error::Save(message)) = read_save::<String>(&path) else {
            panic!("{says}")
        };
        assert_says(message, &["battle.save", says]);
    }
    std::fs::write(&path, good.replace('\n', "\r\n")).unwrap();
    assert!(read_save::<String>(&path).is_ok());
}

#[test]
fn a_snapshot_with_commands_waiting_is_refused_rather_than_losing_them() {
    let mut game = Game::new("");
    game.runtime
        .spawn("tank", game.blue, 0, &Cause::new("scenario"))
        .unwrap();
    let early: Snapshot = game.runtime.snapshot();
    assert_says(
        game.runtime.restore(&game.field, early).unwrap_err(),
        &["next_command"],
    );
}
