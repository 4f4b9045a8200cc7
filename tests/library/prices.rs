//! Work that Luau does in a single step is counted by its size.

use crate::host::{Game, assert_says};

fn run(at_load: &str, body: &str) -> Game {
    Game::new(&format!(
        "{at_load} rule('r', {{ on = {{ gained = function() {body} end }} }}) enable('r')"
    ))
}

#[track_caller]
fn work(at_load: &str, body: &str) -> u64 {
    let game = run(at_load, body);
    assert!(game.runtime.failures().is_empty(), "{}", game.failure());
    game.runtime.work()[0].fuel
}

const STEPS: &str = "for _ = 1, 10000 do end";

#[test]
fn a_walk_pays_for_emptied_slots_however_they_came_about() {
    let emptied = |filled: &str| {
        format!(
            "local t = {{}} local proxy = setmetatable({{}}, {{ __newindex = t }})
             for i = 1, 80000 do {filled}[-i] = i end for i = 1, 80000 do t[-i] = nil end"
        )
    };
    // Eight slots cost 1.
    assert!(work(&emptied("t"), "pairs(t)") > 10_000);
    assert!(work(&emptied("proxy"), "pairs(t)") > 10_000);
    assert!(work(&emptied("t"), "pcall(function() t[1] = 1 end) pairs(t)") > 10_000);
}

#[test]
fn steps_are_dearer_where_a_metatable_can_work_without_one() {
    let chain = |links| {
        format!(
            "local t = {{}} for _ = 1, {links} do t = setmetatable({{}}, {{ __index = t }}) end"
        )
    };
    for slow in [
        &chain(10),
        "setmetatable({}, { __add = rawequal })",
        "local late = {} setmetatable({}, late) late.__add = rawequal",
    ] {
        assert!(work("", &format!("{slow} {STEPS}")) > 100_000, "{slow}");
        assert!(work(slow, STEPS) > 100_000, "{slow}");
    }
    let objects = "local class = {} for _ = 1, 200 do setmetatable({}, { __index = class }) end";
    assert!(work(objects, STEPS) < work(&chain(10), STEPS) / 3);
}

#[test]
fn what_only_loading_had_at_hand_costs_a_match_nothing() {
    let at_load = "string.find('', ('%d'):rep(100)) string.byte(('x'):rep(5000), 1, -1)";
    assert!(work(at_load, STEPS) < 11_000);
}

#[test]
fn steps_are_dearer_in_a_pack_that_built_megabytes_at_load() {
    assert!(work("local t = {} for i = 1, 200000 do t[-i] = i end", STEPS) > 100_000);
}

#[test]
fn each_numeral_among_many_arguments_is_paid_for() {
    let zeros = "local t, zero = {}, ('0'):rep(400) for i = 1, 1000 do t[i] = zero end";
    for function in ["math.max", "math.min", "string.char"] {
        let more = work(zeros, &format!("{function}(unpack(t))")) - work(zeros, "unpack(t)");
        assert!(more > 1000 * 400 / 16, "{function}");
    }
}

#[test]
fn a_number_is_not_repeated_beyond_the_longest_string() {
    // Luau itself would refuse this size, with a plain error.
    let failure = run("", "string.rep(123456789, 2e9)").failure();
    assert_says(failure, &["over budget", "65536 bytes"]);
}

#[test]
fn copies_of_a_long_list_of_arguments_count_as_memory() {
    let dive = |depth| {
        format!(
            "local function f(n, ...) if n > 0 then f(n - 1, ...) end end
             f({depth}, unpack({{}}, 1, 7000))"
        )
    };
    work("", &dive(100));
    assert_says(run("", &dive(400)).failure(), &["too much memory"]);
}

#[test]
fn a_full_step_counts_thrice_for_the_tick_and_once_for_its_call() {
    let body = "local t = {} t.k = t for _ = 1, 499000 do local _ = t.k.k.k.k.k.k.k.k.k end";
    assert_eq!(work("", body) / 499_000, 3);
}

#[test]
fn a_lender_is_blamed_for_the_params_that_it_lends() {
    let mut game = Game::new(
        "local s = ('x'):rep(60000)
        bonus('lent', { params = { p = {} } })
        bonus('lender', { every = 1, tick = function(self)
          self.unit:add_bonus('lent', { p = { s, s, s, s, s } })
        end }) grant('lender')",
    );
    (0..100).for_each(|_| _ = game.spawn());
    game.run(1);
    assert_says(game.failure(), &["bytes of state", "`test.lender`"]);
}

#[test]
fn many_bonuses_of_one_pack_print_no_more_than_eight_may() {
    let mut game = Game::new(
        "local line = ('x'):rep(4000)
        for n = 1, 100 do
          rule('r' .. n, { on = { gained = function() for _ = 1, 50 do print(line) end end } })
          enable('r' .. n)
        end",
    );
    let lines = game.printed_among_warnings().0.len();
    assert_eq!(lines, 8 * (256 << 10) / 4032);
}
