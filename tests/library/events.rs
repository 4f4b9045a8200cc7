//! Who hears what, in which order, and what a handler can do about it.

use brevet::{Cause, Value, Vocabulary};

use crate::host::{Game, assert_says};

#[test]
fn priority_then_actor_subject_and_rules() {
    let mut game = Game::new(
        "local function say(self) print(self.name) end
         rule('a_rule', { on = { damage_dealt = say } }) enable('a_rule')
         bonus('b_subject', { on = { damage_taken = say } }) grant('b_subject')
         bonus('d_actor', { on = { damage_dealt = say } }) grant('d_actor')
         bonus('c_actor', { on = { damage_dealt = say } }) grant('c_actor')
         rule('z_early', { priority = -1, on = { damage_taken = say } }) enable('z_early')",
    );
    let (a, b) = (game.spawn(), game.spawn());
    game.hit(b, a, 1);
    assert_eq!(
        game.printed(),
        [
            "test.z_early",
            "test.c_actor",
            "test.d_actor",
            "test.b_subject",
            "test.a_rule"
        ]
    );
}

#[test]
fn later_handlers_see_earlier_changes_and_cancel_stops_the_rest() {
    let mut game = Game::new(
        "bonus('a', { before = { damage_taken = function(_, hit) hit.amount = hit.amount * 1.5 print(hit.amount) end } })
         bonus('b', { before = { damage_taken = function(self, hit) if hit.amount > 100 then self.unit:heal(4) hit:cancel() end end } })
         bonus('c', { before = { damage_taken = function(_, hit) hit.amount = hit.amount + 1 end } })
         grant('a') grant('b') grant('c')",
    );
    let tank = game.spawn();
    game.hit(None, tank, 7);
    assert_eq!(game.hp(tank), 1000 - 11);
    game.hit(None, tank, 70);
    assert_eq!(
        (game.hp(tank), game.printed()),
        (1000 - 11 + 4, vec!["10".to_owned(), "105".to_owned()])
    );
}

#[test]
fn a_price_is_cut_once_and_each_step_is_on_record() {
    let mut game = Game::new(
        "local function discount(_, quote)
           quote.price = quote.price * 0.75
         end
         for _, name in ipairs({ 'a', 'b', 'c' }) do rule(name, { before = { price_quoted = discount } }) enable(name) end",
    );
    game.runtime.trace(true);
    let mut quote = [game.blue.into(), 502.into()];
    assert!(game.runtime.before(
        &game.field,
        game.field.ids.price_quoted,
        &Cause::new("production"),
        &mut quote
    ));
    assert_eq!(quote[1], 211.into());
    let steps: Vec<_> = game
        .runtime
        .amendments()
        .iter()
        .map(|it| (it.to.as_number().unwrap(), it.location.line.unwrap()))
        .collect();
    assert_eq!(steps, [(376.5, 2), (282.375, 2), (211.78125, 2)]);
}

#[test]
fn a_writable_list_can_be_changed_in_place() {
    let mut game = Game::new(
        "rule('r', { before = { build_list = function(_, list)
           table.insert(list.types, 'SOLDIER') table.insert(list.types, 1, table.remove(list.types))
         end } }) enable('r')",
    );
    for _ in 0..2 {
        let mut list = [
            game.blue.into(),
            Value::List(vec![Value::Type("tank".into())]),
        ];
        assert!(game.runtime.before(
            &game.field,
            game.field.ids.build_list,
            &Cause::new("production"),
            &mut list
        ));
        assert_eq!(
            list[1],
            Value::List(vec![
                Value::Type("soldier".into()),
                Value::Type("tank".into())
            ])
        );
    }
}

#[test]
fn a_handler_that_fails_changes_nothing_and_is_reported_once() {
    let script = |body: &str| {
        format!(
            "bonus('b', {{ state = {{ n = 0 }}, timers = {{ t = function() end }},\n before = {{ damage_taken = function(self, hit) {body} end }} }}) grant('b')"
        )
    };
    let busy = "hit.amount = 0 self.state.n = math.random(9) self:after(50, 't') self.unit:add_xp(5) self.unit:heal(5) hit:cancel()\n error('oops')";
    let [failing, idle] = [busy, ""].map(|body| {
        let mut game = Game::new(&script(body));
        let tank = game.spawn();
        (0..3).for_each(|_| game.hit(None, tank, 10));
        assert_eq!(game.hp(tank), 970);
        game
    });
    assert_eq!(failing.checksum(), idle.checksum());
    assert_says(failing.failure(), &["test/main.lua:3", "oops"]);
    assert_eq!(
        (
            failing.runtime.failures()[0].bonus.as_str(),
            failing.runtime.failures()[0].count
        ),
        ("test.b", 3)
    );
}

#[test]
fn mistakes_in_a_handler_say_what_to_do() {
    for (body, says) in [
        ("print(hit.ammount)", "did you mean `amount`"),
        ("print(hit.victim.hpp)", "did you mean `hp`"),
        ("print(self.params.shar)", "did you mean `share`"),
        ("print(self.unit.type.cots)", "did you mean `cost`"),
        ("hit.amount = 0", "move this handler from `on` to `before`"),
        ("self.count = 1", "self.state.count"),
        ("self.unit.heal(1)", "with a colon"),
        ("self.unit:heal('much')", "must be a number, not a string"),
        ("self.unit:heal(0 / 0)", "`hp` is NaN"),
        ("self.unit:heal(1 / 0)", "`hp` is infinite"),
        (
            "self.unit:nearby(1, { side = 'enemey' })",
            "did you mean `enemy`",
        ),
        (
            "world.damage(self.unit, { amount = 1, atacker = self.unit })",
            "did you mean `attacker`",
        ),
        ("self:after(1, 'later')", "unknown timer `later`"),
        ("self:emit('damage_dealt', {})", "only the game raises"),
        ("grant('b')", "only while scripts load"),
    ] {
        let mut game = Game::new(&format!(
            "bonus('b', {{ params = {{ share = 1 }}, on = {{ damage_taken = function(self, hit)\n{body}\nend }} }}) grant('b')"
        ));
        let tank = game.spawn();
        game.hit(None, tank, 1);
        assert_says(game.failure(), &["test/main.lua:2", says]);
    }
}

#[test]
fn a_handler_reads_the_world_as_it_is_each_time() {
    let mut game = Game::new(
        "rule('r', { on = { damage_dealt = function(_, hit)
           hit.victim:heal(1) print(hit.attacker, hit.victim.hp, hit.lost, hit.cause)
         end } }) enable('r')",
    );
    let (a, b) = (game.spawn(), game.spawn());
    game.hit(a, b, 10);
    game.hit(a, b, 20);
    game.hit(None, a, 20);
    assert_eq!(
        game.printed(),
        [
            "tank#1\t990\t10\tweapon",
            "tank#1\t971\t20\tweapon",
            "nil\t980\t20\tweapon"
        ]
    );
}

#[test]
fn the_dying_hear_their_death_and_then_stay_safe() {
    let mut game = Game::new(
        "bonus('b', { state = { slain = false }, on = {
           unit_destroyed = function(self, death) print(self.unit.alive, self.unit.x) world.damage(death.killer, { amount = 5 }) self.unit:heal(9) end,
           kill = function(self, death) self.state.slain = death.unit end } }) grant('b')",
    );
    let (killer, victim) = (game.spawn(), game.spawn_as("soldier", game.red, 0));
    game.hit(killer, victim, 1000);
    assert_eq!(
        (game.printed(), game.hp(killer)),
        (vec!["false\t2".to_owned()], 995)
    );
    game.run(5000);
    game.eval(killer, "local it = unit:bonus('b').state.slain it:heal(5) print(it.alive, it.hp, it.id, it.x, it.type.id, it.house.name, #it:nearby(9))");
    assert_eq!(game.printed(), ["false\t0\t2\t2\tsoldier\tred\t0"]);
}

#[test]
fn lists_come_oldest_first_filtered_and_without_the_asker() {
    let mut game = Game::new("");
    let units = [
        ("tank", game.red),
        ("soldier", game.blue),
        ("tank", game.blue),
        ("soldier", game.red),
        ("tank", game.red),
    ];
    let units = units.map(|(type_id, house)| game.spawn_as(type_id, house, 0));
    for (query, expected) in [
        ("unit:nearby(2)", &[0, 1, 3, 4][..]),
        (
            "unit:nearby(2, { side = 'enemy', kind = 'vehicle' })",
            &[0, 4],
        ),
        (
            "unit:nearby(1, { side = 'own', of = world.houses()[2] })",
            &[3],
        ),
        ("unit.house:units({ type = { 'Soldier' } })", &[1]),
    ] {
        assert_eq!(
            game.eval(units[2], query),
            expected.iter().map(|at| units[*at]).collect(),
            "{query}"
        );
    }
}

#[test]
fn bonuses_cooperate_through_a_packs_own_event() {
    for declaration in [
        "fields = { 'power' }",
        "fields = { unit = 'unit', power = 'whole' }, heard_by = 'unit'",
    ] {
        let mut game = Game::new(&format!(
            "event('charged', {{ {declaration} }})
             bonus('a', {{ on = {{ damage_taken = function(self) self:emit('charged', {{ power = 3 }}) end }} }})
             bonus('b', {{ before = {{ charged = function(_, event) event.power = event.power * 2 end }},
                          on = {{ ['test.charged'] = function(self, event) print(self.unit.id, event.power, event.cause) end }} }})
             grant('a') grant('b')"
        ));
        let (_, second) = (game.spawn(), game.spawn());
        game.hit(None, second, 1);
        assert_eq!(game.printed(), ["2\t6\ttest.a"]);
    }
}

#[test]
fn roles_that_share_a_name_each_hear_it_once() {
    let mut game = Game::new(
        "event('met', { fields = { 'a', 'b' }, heard_by = { 'a', 'b' } })
         bonus('b', { on = { met = function(self) print(self.unit.id) end,
           damage_dealt = function(self, hit) self:emit('met', { a = self.unit, b = hit.victim }) end } }) grant('b')",
    );
    let (a, b) = (game.spawn(), game.spawn());
    game.hit(b, a, 1);
    game.hit(a, a, 1);
    assert_eq!(game.printed(), ["2", "1", "1"]);
}

#[test]
fn each_bonus_has_its_own_luck() {
    let rolls = |other: &str| {
        let roll = "on = { damage_taken = function() print(math.random(1e9)) end }";
        let mut game = Game::new(&format!(
            "bonus('z', {{ {roll} }}) grant('z') bonus('a', {{ on = {{ damage_taken = function() {other} end }} }}) grant('a')"
        ));
        let (a, b) = (game.spawn(), game.spawn());
        [a, a, b]
            .into_iter()
            .for_each(|unit| game.hit(None, unit, 1));
        game.printed()
    };
    let alone = rolls("");
    assert_eq!(alone, rolls("chance(50)"));
    assert!(alone[0] != alone[1] && alone[0] != alone[2]);
}

#[test]
fn chance_comes_up_as_often_as_it_says() {
    let count = Game::new("").eval(
        None,
        "local n = 0 for _ = 1, 10000 do if chance(25) then n = n + 1 end end return n",
    );
    // Five standard deviations of the binomial are 217.
    assert!((count.as_whole().unwrap() - 2500).abs() < 217, "{count:?}");
}

#[test]
fn a_hosts_misspelling_fails_at_start_up() {
    let mut words = Vocabulary::new(15);
    assert_says(
        words.query("unit.hpp").unwrap_err(),
        &["did you mean `unit.hp`"],
    );
    assert_says(
        words.event("damage_dealt", &["victm"]).unwrap_err(),
        &["did you mean `victim`"],
    );
    assert_says(words.command("unit.add_xp").unwrap_err(), &["provides"]);
    assert_says(
        words
            .declare("[fields]\n'unit.mana' = { type = 'numbr', doc = '' }")
            .unwrap_err(),
        &["unit.mana", "`number`"],
    );
}

#[test]
fn a_tap_gets_every_notice_at_its_tick_and_leaves_the_host_its_own() {
    let mut game =
        Game::new("bonus('a', { on = { damage_taken = function() print('ow') end } }) grant('a')");
    let unit = game.spawn();
    game.runtime.tap(true);
    game.hit(None, unit, 1);
    assert_eq!(game.printed(), ["ow"]);
    game.run(3);
    game.hit(None, unit, 1);
    game.run(1);
    let tapped = game.runtime.take_tapped();
    let is_event = |it: &brevet::Notice| matches!(it, brevet::Notice::Event { .. });
    let mut seen = Vec::from_iter(tapped.iter().map(|(tick, it)| (*tick, is_event(it))));
    seen.sort();
    assert_eq!(seen, [(0, false), (0, true), (3, false), (3, true)]);
    let own = game.runtime.take_notices();
    assert!(own.len() == 1 && !is_event(&own[0]), "{own:?}");
    assert!(!game.runtime.is_tracing());
}
