//! A unit's way to its next promotion.

use brevet::{Cause, UnitId};

use crate::host::{Game, assert_says};

fn progress(game: &mut Game, unit: UnitId) -> Option<(i64, i64, i64, String)> {
    let progress = game.runtime.progress(&game.field, unit)?;
    Some((progress.from, progress.xp, progress.to, progress.next))
}

fn award(game: &mut Game, unit: UnitId, xp: i64) {
    (game.runtime).add_xp(&game.field, unit, xp, &Cause::new("test"));
    game.settle();
}

#[test]
fn ranks_give_progress_until_the_last() {
    let mut game = Game::new("ranks(function() return { 100, 300 } end)");
    let tank = game.spawn();
    award(&mut game, tank, 120);
    assert_eq!(
        progress(&mut game, tank),
        Some((100, 120, 300, "rank 2".into()))
    );
    award(&mut game, tank, 180);
    assert_eq!(progress(&mut game, tank), None);
}

#[test]
fn a_bonus_answers_before_a_rule_and_nil_passes_on() {
    let mut game = Game::new(
        r#"
        rule("school", { progress = function(self, unit) return { to = 50, next = world.type("tank") } end })
        bonus("tutor", { progress = function(self, unit)
          if unit.xp > 0 then return { from = 1, xp = 2, to = 3, next = "Ace" } end
        end })
        enable("school") grant("tutor")"#,
    );
    let tank = game.spawn();
    assert_eq!(progress(&mut game, tank), Some((0, 0, 50, "tank".into())));
    award(&mut game, tank, 1);
    assert_eq!(progress(&mut game, tank), Some((1, 2, 3, "Ace".into())));
}

#[test]
fn a_faulty_function_is_reported_and_changes_nothing() {
    for (body, complaint) in [
        ("while true do end", "over budget"),
        ("unit:heal(1)", "not allowed"),
        ("return { too = 5 }", "did you mean `to`"),
    ] {
        let mut game = Game::new(&format!(
            "ranks(function() return {{ 10 }} end) grant('b')
             bonus('b', {{ progress = function(self, unit) {body} end }})"
        ));
        let (tank, before) = (game.spawn(), game.checksum());
        assert_eq!(progress(&mut game, tank), Some((0, 0, 10, "rank 1".into())));
        assert_says(game.failure(), &["main.lua:2", complaint]);
        assert_eq!(game.checksum(), before);
    }
}
