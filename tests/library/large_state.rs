//! A large state is read only where it is touched, and all state together has a limit.

use brevet::{Limits, Notice, UnitId};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::blame::{fuel_of, start, switched_off};
use crate::host::{Game, assert_says};

/// A state with every kind of table, each too large to be copied, and `text` to write one out.
const PRELUDE: &str = "
    local function fresh()
      local state = { n = 0, list = {}, names = {}, sparse = {}, rows = {} }
      for i = 1, 40 do
        state.list[i], state.names['k' .. i], state.sparse[i] = i, i, i
        state.rows[i] = { i, tag = 'r' }
      end
      state.other = table.clone(state.list)
      return state
    end
    local function text(value)
      if type(value) ~= 'table' then return tostring(value) end
      local parts = {}
      for key, inner in pairs(value) do table.insert(parts, key .. '=' .. text(inner)) end
      table.sort(parts)
      return '{' .. table.concat(parts, ',') .. '}'
    end";

/// Each uses the state `s` and a number `i` from 1 to 45.
const STEPS: [&str; 30] = [
    "s.n += i",
    "print(s.list[i], s.names['k' .. i], s.sparse[i], s.missing, #s.list)",
    "s.list[#s.list + 1] = i",
    "table.insert(s.list, i) table.insert(s.list, -i)",
    "print(table.remove(s.list)) print(#s.list)",
    "if #s.list > 0 then s.list[#s.list] = nil end",
    "print(table.remove(s.list, 1))",
    "table.insert(s.list, 1, i)",
    "table.sort(s.list) print(table.concat(s.list, ','), table.find(s.list, i), (unpack(s.list)))",
    "local sum = 0 for _, n in ipairs(s.list) do sum += n end print(sum)",
    "local count = 0 for _ in s.names do count += 1 end print(count, next(s.names) ~= nil)",
    "s.names['k' .. i] = nil print(s.names['k' .. i])",
    "s.names['k' .. i] = 'x' .. i",
    "for j = i, i + 20 do s.names['k' .. j] = j % 2 == 0 and j or nil end",
    "s.sparse[i] = nil",
    "s.sparse[i] = i s.sparse[-i] = false",
    "for j = 1, i do s.sparse[j] = j end",
    "s.rows[i % 40 + 1][1] += 1",
    "s.rows[i % 40 + 1] = { i, { i } }",
    "s.rows[1], s.rows[i % 40 + 1] = s.rows[i % 40 + 1], s.rows[1]",
    "s.list, s.other = s.other, s.list",
    "s.other = table.clone(s.list)",
    "s.other = s.list",
    "s.best = i % 2 == 0 and s.rows[i % 40 + 1] or nil",
    "s.box = { s.names } s.names = table.clone(s.names)",
    "self.state = table.clone(s) s = self.state",
    "table.move(s.list, 1, math.min(i, #s.list), 1, s.other)",
    "print(getmetatable(s.list), type(s.list), rawequal(s.list, s.list), s.list == s.other)",
    "print(setmetatable({}, { __index = s.names })['k' .. i]) setmetatable(s.names, nil)",
    "print(#text(s))",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(13),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// A tick that fails does nothing, so plain Luau leaves it out.
    #[test]
    fn it_acts_as_a_plain_table(
        ticks in prop::collection::vec(
            (prop::collection::vec((0..STEPS.len(), 1..=45), 1..4), prop::bool::weighted(0.15)),
            1..14,
        ),
    ) {
        let body = |steps: &[(usize, i32)]| -> String {
            steps.iter().map(|(step, i)| format!("do local i = {i} {} end\n", STEPS[*step])).collect()
        };
        let (mut ours, mut plain) = (String::new(), String::new());
        for (steps, fails) in &ticks {
            let body = body(steps);
            if *fails {
                ours += &format!("function(self, s) local function print() end {body} error('no') end,");
            } else {
                ours += &format!("function(self, s) {body} end,");
                plain += &format!("do local s = self.state {body} end ");
            }
        }
        let last = "for _, it in ipairs({ 'list', 'other', 'names', 'sparse', 'rows', 'best', 'box', 'n' }) do print(text(self.state[it])) end";
        let wanted: Vec<String> = mlua::Lua::new().load(format!(
            "local lines = {{}}
             local function print(...)
               local line = table.pack(...) for at = 1, line.n do line[at] = tostring(line[at]) end
               table.insert(lines, table.concat(line, '\\t'))
             end
             {PRELUDE} local self = {{ state = fresh() }} {plain} {last} return lines"
        )).eval().unwrap();

        let mut game = Game::new(&format!(
            "{PRELUDE} local ticks = {{ {ours} function(self) {last} end }}
             bonus('b', {{ state = fresh(), every = 1, tick = function(self) ticks[world.tick](self, self.state) end }})
             grant('b')"
        ));
        game.spawn();
        let mut printed = Vec::new();
        for _ in 0..=ticks.len() {
            game.run(1);
            for notice in game.runtime.take_notices() {
                match notice {
                    Notice::Print { text, .. } => printed.push(text),
                    Notice::Failed { diagnostic, .. } => prop_assert_eq!(diagnostic.message, "no"),
                    other => panic!("{other:?}"),
                }
            }
            // What was kept up edit by edit is what a fresh reading gives.
            let snapshot = game.runtime.snapshot();
            let reread: brevet::Snapshot = serde_json::from_str(&serde_json::to_string(&snapshot).unwrap()).unwrap();
            prop_assert_eq!(&reread, &snapshot);
            prop_assert_eq!(reread.state_bytes(), snapshot.state_bytes());
        }
        prop_assert_eq!(printed, wanted);
    }
}

#[test]
fn touching_one_key_costs_about_the_same_at_any_size() {
    for touch in [
        "s.n += 1",
        "s.list[7] += 1",
        "s.names.k7 += 1",
        "s.rows[7][1] += 1",
        "table.insert(s.list, 1) table.remove(s.rows)",
        "local _ = self.unit:bonus('b').state.list[7]",
    ] {
        let fuel = |size: u32| {
            let mut game = Game::new(&format!(
                "local state = {{ n = 0, list = {{}}, names = {{}}, rows = {{}} }}
                 for i = 1, {size} do state.list[i], state.names['k' .. i], state.rows[i] = i, i, {{ i }} end
                 bonus('b', {{ state = state, every = 1, tick = function(self) local s = self.state {touch} end }}) grant('b')"
            ));
            game.spawn();
            game.run(1);
            assert!(game.runtime.failures().is_empty());
            fuel_of(&game, "test.b")
        };
        assert!(
            fuel(4000) <= 2 * fuel(8),
            "{touch}: {} and {}",
            fuel(4000),
            fuel(8)
        );
    }
}

#[test]
fn a_walk_of_it_is_paid_for() {
    let mut game = Game::new(
        "local list = {} for i = 1, 10000 do list[i] = i end
         bonus('b', { state = { list = list }, every = 1, tick = function(self) ipairs(self.state.list) end }) grant('b')",
    );
    game.spawn();
    game.run(1);
    assert!(fuel_of(&game, "test.b") > 10_000);
}

#[test]
fn it_is_frozen_for_those_who_only_read() {
    for write in [
        "list[1] = 0",
        "list[99] = 0",
        "local _ = list[1] list[1] = 0",
        "table.insert(list, 1)",
        "table.sort(list)",
    ] {
        let mut game = Game::new(&format!(
            "bonus('b', {{ state = {{ list = ('x'):rep(50):split('') }}, on = {{ gained = function(self)
               local list = self.unit:bonus('b').state.list {write}
             end }} }}) grant('b')"
        ));
        game.spawn();
        assert_says(game.failure(), &["main.lua:2", "read-only"]);
    }
}

/// `big` is a list of 1,000 numbers, which is 16,000 bytes and a little more.
fn with_a_megabyte(hoarder: &str) -> Game {
    let script = format!(
        "local big = {{}} for i = 1, 1000 do big[i] = i end
         bonus('lent', {{ params = {{ list = {{}} }} }})
         bonus('counter', {{ state = {{ n = 0 }}, every = 1, tick = function(self) self.state.n += 1 end }}) grant('counter')
         bonus('hoarder', {{ {hoarder} }}) grant('hoarder')"
    );
    start(
        |limits: &mut Limits| limits.state_memory = 1_000_000,
        &script,
    )
}

#[test]
fn the_match_holds_what_its_limit_allows() {
    let mut game = with_a_megabyte("state = { list = big }");
    (0..58).for_each(|_| _ = game.spawn());
    assert_eq!(switched_off(&mut game), [""; 0]);
    (0..5).for_each(|_| _ = game.spawn());
    assert_eq!(switched_off(&mut game), ["test.hoarder"]);
}

#[test]
fn whoever_keeps_the_most_loses_it_until_mended() {
    for hoarder in [
        "state = { list = big }",
        "every = 1, tick = function(self) self.state.list = big end",
        "every = 1, tick = function(self) self.state.text = ('x'):rep(16000) end",
        "every = 1, tick = function(self) self:after(99, 'later', big) end, timers = { later = print }",
        "every = 1, tick = function(self) self.unit:add_status(('x'):rep(16000)) end",
    ] {
        let mut game = with_a_megabyte(hoarder);
        (0..100).for_each(|_| _ = game.spawn());
        game.run(3);
        assert_eq!(switched_off(&mut game), ["test.hoarder"], "{hoarder}");
        assert_says(
            game.failure(),
            &["main.lua:4", "1000000 bytes of state", "`test.hoarder`"],
        );
        assert_eq!(game.runtime.dropped()[0].name, "test.hoarder");
        assert!(game.runtime.snapshot().state_bytes() < 100_000);
        let held = game.runtime.bonuses(UnitId(100));
        assert_eq!((held.len(), held[0].state.get("n")), (1, &3.into()));

        game.reload(
            "bonus('hoarder', { on = { gained = function() print('back') end } }) grant('hoarder')",
        );
        assert_eq!(game.printed_among_warnings().0.len(), 100);
    }
}

#[test]
fn what_has_ended_counts_no_more() {
    let mut game = with_a_megabyte(
        "every = 1, timers = { later = function() end }, tick = function(self)
           self.state.list = world.tick % 2 == 0 and big or nil
           self:after(1, 'later', big)
           self.unit:add_bonus('lent', { list = big }, 1)
         end",
    );
    for _ in 0..40 {
        let unit = game.spawn();
        game.run(4);
        game.hit(None, unit, 1000);
    }
    assert!(game.printed().is_empty());
}
