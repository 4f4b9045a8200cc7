//! Loans and statuses from several sources, and commands about them that come to nothing.

use brevet::{Error, Notice, Options, Packs, Program, Vocabulary};

use crate::host::{Game, assert_says, catalogue, pack};

fn warnings(game: &mut Game) -> Vec<String> {
    let text = |notice| match notice {
        Notice::Warning(warning) => warning.to_string(),
        other => panic!("{other:?}"),
    };
    game.runtime.take_notices().into_iter().map(text).collect()
}

#[test]
fn the_loan_that_was_made_last_has_the_last_word() {
    let lender = |name: &str, lends: &str| {
        format!(
            "bonus('{name}', {{ every = 1, tick = function(self)
               local n = ({lends})[world.tick]
               if n then self.unit:add_bonus('lent', {{ n = n }}) end
             end }}) grant('{name}')\n"
        )
    };
    let lent = "bonus('lent', { params = { n = 0 }, stats = { firepower = { add = 'n' } } })";
    let mut game =
        Game::new(&(lender("a", "{ [1] = 1, [3] = 3 }") + &lender("b", "{ [2] = 2 }") + lent));
    let tank = game.spawn();
    for wanted in [101.0, 102.0, 103.0] {
        game.run(1);
        assert_eq!(game.firepower(tank), wanted);
    }
}

#[test]
fn removing_what_is_anothers_is_reported_once_with_its_line() {
    let mut game = Game::new(
        "bonus('granted', {}) bonus('lent', {}) bonus('absent', {}) grant('granted')
         bonus('giver', { on = { gained = function(self) self.unit:add_bonus('lent') self.unit:add_status('mark') end } })
         bonus('taker', { every = 1, tick = function(self)
           self.unit:remove_bonus('granted')
           self.unit:remove_bonus('lent')
           self.unit:remove_status('mark')
           self.unit:remove_bonus('absent') self.unit:remove_status('absent')
         end }) grant('giver') grant('taker')",
    );
    let tank = game.spawn();
    game.spawn();
    game.run(3);
    let said = warnings(&mut game);
    assert_eq!(said.len(), 3, "{said:?}");
    assert_says(
        &said[0],
        &["main.lua:4", "`remove_bonus` was ignored", "a grant"],
    );
    assert_says(&said[1], &["main.lua:5", "`test.giver` of unit #1"]);
    assert_says(&said[2], &["main.lua:6", "`mark` comes from `test.giver`"]);
    assert_eq!(game.runtime.bonuses(tank).len(), 4);
}

#[test]
fn adding_on_the_way_out_is_reported() {
    let mut game = Game::new(
        "bonus('brief', { on = { lost = function(self)
           self.unit:add_status('tired', 50)
         end } })",
    );
    let tank = game.spawn();
    game.eval(tank, "unit:add_bonus('brief', nil, 1)");
    game.run(2);
    assert_says(
        warnings(&mut game).concat(),
        &["main.lua:2", "ends with it"],
    );
}

#[test]
fn the_fingerprint_follows_what_words_mean_and_not_how_they_are_described() -> Result<(), Error> {
    let packs = Packs::resolve([pack("test", &[], &[])])?;
    let fingerprint = |argument: &str| {
        let mut words = Vocabulary::new(15);
        words.declare(&format!(
            "[commands.'unit.taunt']\nargs = [{{ name = 'n', {argument} }}]"
        ))?;
        words.command("unit.taunt")?;
        Program::compile(&packs, &words, catalogue(), &Options::default())
            .map(|it| it.fingerprint())
    };
    let first = fingerprint("type = 'whole', doc = 'a'")?;
    assert_eq!(first, fingerprint("type = 'whole', doc = 'b'")?);
    assert_ne!(first, fingerprint("type = 'number', doc = 'a'")?);
    assert_ne!(
        first,
        fingerprint("type = 'whole', named = true, doc = 'a'")?
    );
    Ok(())
}
