//! Lines of Lua from outside any bonus.

use brevet::{Diagnostic, Error, Table, Value};

use crate::host::Game;

fn run(source: &str) -> Result<Vec<Value>, Diagnostic> {
    let mut game = Game::new("local fixed = {} function constant() return fixed end");
    let tank = game.spawn();
    match game.runtime.eval_all(&game.field, source, Some(tank)) {
        Err(Error::Pack(mut problems)) => Err(problems.remove(0)),
        other => Ok(other.unwrap()),
    }
}

#[test]
fn a_line_gives_all_its_results() {
    let results = [1.into(), Value::Nil, "tank".into()];
    assert_eq!(run("1, nil, unit.type.id -- three").unwrap(), results);
    assert_eq!(run("local a = 1 return a, nil, 'tank'").unwrap(), results);
    assert_eq!(run("local a = 1").unwrap(), []);
}

#[test]
fn an_error_names_a_line_that_was_typed() {
    for (source, line, words) in [
        ("unit.hp +", 1, "<eof>"),
        ("if true then", 1, "<eof>"),
        ("print(1", 1, "<eof>"),
        ("local a = 1\nerror('boom')", 2, "boom"),
    ] {
        let problem = run(source).unwrap_err();
        assert!(problem.message.contains(words), "{problem}");
        assert_eq!(problem.location.unwrap().line, Some(line), "{source}");
    }
}

#[test]
fn no_error_advises_a_self_that_is_not_there() {
    for source in ["unit.hp = 1", "x = 1", "constant().x = 1", "world.x = 1"] {
        let problem = format!("{:?}", run(source).unwrap_err());
        assert!(!problem.contains("self"), "{problem}");
    }
    let help = run("self.state").unwrap_err().help.unwrap();
    assert!(help.contains("unit:bonus("), "{help}");
}

#[test]
fn a_raised_event_needs_only_the_fields_that_the_game_passes() {
    let mut game = Game::new("");
    let house = game.blue;
    // The standard event also has `type` and `ticks`.
    let fields = Table::from_iter([("house", Value::from(house)), ("price", 5.into())]);
    let raised = game
        .runtime
        .raise(&game.field, "price_quoted", &fields.clone().into());
    assert_eq!(raised.unwrap(), Some(fields));
}
