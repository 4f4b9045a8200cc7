//! What `self.state` can hold.

use brevet::Value;

use crate::host::{Game, assert_says};

fn after_a_hit(body: &str) -> Game {
    let mut game = Game::new(&format!(
        "bonus('b', {{ state = {{ seen = {{}}, n = 0 }}, on = {{ damage_taken = function(self, hit) {body} end }} }}) grant('b')"
    ));
    let (tank, _) = (game.spawn(), game.spawn());
    game.hit(None, tank, 1);
    game
}

#[test]
fn it_is_an_ordinary_table_and_each_unit_has_its_own() {
    let mut game = after_a_hit(
        "table.insert(self.state.seen, self.unit) self.state.by_id = { [7] = self.unit.house } self.state.n = #self.state.seen",
    );
    let [first, second] = [1, 2].map(brevet::UnitId);
    game.hit(None, first, 1);
    let state = game.runtime.bonuses(first).remove(0).state;
    assert_eq!(
        (state.get("n"), state.get("seen")),
        (&2.into(), &[first, first].into_iter().collect())
    );
    assert_eq!(
        game.eval(first, "unit:bonus('b').state.by_id[7] == unit.house"),
        Value::Bool(true)
    );
    assert_eq!(game.runtime.bonuses(second)[0].state.get("n"), &0.into());
}

#[test]
fn keys_come_and_go_without_leaking_between_units() {
    let mut game = after_a_hit(
        "print(self.state.extra, self.state.n) self.state.seen = nil if hit.amount == 2 then self.state.extra = 'x' elseif hit.amount == 3 then self.state.n = nil end",
    );
    let [first, second] = [1, 2].map(brevet::UnitId);
    for (unit, amount) in [
        (first, 2),
        (second, 1),
        (second, 3),
        (first, 1),
        (second, 1),
        (first, 1),
    ] {
        game.hit(None, unit, amount);
    }
    assert_eq!(
        game.printed(),
        [
            "nil\t0", "nil\t0", "nil\t0", "nil\t0", "x\t0", "nil\tnil", "x\t0"
        ]
    );
}

#[test]
fn a_flat_state_keeps_nothing_of_a_failed_handler_or_of_another_unit() {
    let mut game = Game::new(
        "bonus('b', { state = { n = 0, last = false, word = 'a' }, on = { damage_taken = function(self, hit)
           local state = self.state
           print(state.n, state.last, state.word)
           state.n, state.last = state.n + hit.amount, hit.attacker
           if hit.amount == 3 then state.word = 'b' elseif hit.amount == 4 then error('no') end
         end } }) grant('b')",
    );
    let (a, b) = (game.spawn(), game.spawn());
    for (attacker, victim, amount) in [
        (b, a, 1),
        (a, b, 2),
        (a, a, 4),
        (b, a, 3),
        (a, b, 1),
        (b, a, 1),
    ] {
        game.hit(attacker, victim, amount);
    }
    let text = |notice| {
        if let brevet::Notice::Print { text, .. } = notice {
            Some(text)
        } else {
            None
        }
    };
    let printed: Vec<_> = game
        .runtime
        .take_notices()
        .into_iter()
        .filter_map(text)
        .collect();
    assert_eq!(
        printed,
        [
            "0\tfalse\ta",
            "0\tfalse\ta",
            "1\ttank#2\ta",
            "1\ttank#2\ta",
            "2\ttank#1\ta",
            "4\ttank#2\tb"
        ]
    );
}

#[test]
fn it_can_be_replaced_whole() {
    let game = after_a_hit("self.state = { fresh = true } self.state.n = 5");
    let expected: brevet::Table = [("fresh", Value::Bool(true)), ("n", 5.into())]
        .into_iter()
        .collect();
    assert_eq!(
        game.runtime.bonuses(brevet::UnitId(1))[0].state,
        expected.into()
    );
}

#[test]
fn what_cannot_be_saved_is_refused_with_its_path() {
    for (body, says) in [
        (
            "self.state.seen[1] = { go = print }",
            "`self.state.seen[1].go` is a function",
        ),
        (
            "self.state.seen.me = self.state",
            "`self.state.seen.me` is a cycle",
        ),
        ("self.state.n = 0 / 0", "`self.state.n` is NaN"),
        ("self.state.seen[self.unit] = true", "use `unit.id`"),
        (
            "self.state.seen[1.5] = true",
            "neither a string nor a whole number",
        ),
        ("self.state.n = hit", "`self.state.n` is an event"),
    ] {
        let game = after_a_hit(body);
        assert_says(game.failure(), &["test/main.lua:1", says]);
        assert_eq!(game.checksum(), after_a_hit("").checksum());
    }
}

#[test]
fn another_bonus_sees_it_read_only() {
    let game = after_a_hit("self.unit:bonus('b').state.seen[1] = 1");
    assert_says(game.failure(), &["test/main.lua:1"]);
    assert_eq!(game.checksum(), after_a_hit("").checksum());
}

#[test]
fn one_table_under_two_keys_stays_one_through_calls_reloads_and_saves() {
    let script = "
        local shared = { n = 0 }
        bonus('b', { state = { a = shared, b = shared }, every = 1, tick = function(self)
          local s = self.state
          s.list = s.list or { { n = 0 }, { n = 0 } }
          s.best = s.best or s.list[2]
          s.a.n += 1
          s.list[2].n += 10
          print(s.b.n, s.best.n, s.list[1].n, s.best == s.list[2])
        end }) grant('b')";
    let mut game = Game::new(script);
    game.spawn();
    game.run(1);
    game.reload(&format!("{script} -- edited"));
    game.run(1);
    let stored = serde_json::to_string(&game.runtime.snapshot()).unwrap();
    (game
        .runtime
        .restore(&game.field, serde_json::from_str(&stored).unwrap()))
    .unwrap();
    game.run(1);
    let wanted = [1, 2, 3].map(|n| format!("{n}\t{n}0\t0\ttrue"));
    assert_eq!(game.printed(), wanted);
}

#[test]
fn a_table_that_is_given_a_copy_of_itself_is_two_again() {
    let mut game = Game::new(
        "bonus('b', { every = 1, tick = function(self)
          local s = self.state
          if world.tick == 1 then s.a = { n = 0 } s.b = s.a end
          if world.tick == 2 then s.b = table.clone(s.a) end
          if world.tick == 3 then s.a.n = 5 print(s.b.n) end
        end }) grant('b')",
    );
    game.spawn();
    game.run(3);
    assert_eq!(game.printed(), ["0"]);
}
