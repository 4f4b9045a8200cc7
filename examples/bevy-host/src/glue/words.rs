//! Describe: the words that scripts can use, and the answers to their questions.

use std::sync::LazyLock;

use brevet::{Description, Error, QueryId, StatId, UnitId, Value, View, Vocabulary};

use super::deeds::COMMANDS;
use crate::game::{Field, STATS, TICKS_A_SECOND, UnitRef};

/// Given the unit that is asked, and all the arguments.
type Answer = fn(UnitRef, &[Value]) -> Value;

const ANSWERS: [(&str, Answer); 13] = [
    ("unit.hp", |it, _| it.health.hp.into()),
    ("unit.max_hp", |it, _| it.figures.hp.into()),
    ("unit.shield", |it, _| it.health.shield.into()),
    ("unit.fuel", |it, _| it.fuel.0.into()),
    ("unit.cargo", |it, _| it.cargo.0.into()),
    ("unit.x", |it, _| it.at.0[0].into()),
    ("unit.y", |it, _| it.at.0[1].into()),
    ("unit.target", |it, _| it.gun.target.into()),
    ("unit.transport", |it, _| it.aboard.map(|it| it.0).into()),
    ("unit.airborne", |_, _| false.into()),
    ("unit.passengers", |it, _| it.passengers().collect()),
    ("unit.nearby", |it, args| {
        it.near(args[1].as_number().unwrap_or(0.0)).collect()
    }),
    ("unit.distance_to", |it, args| {
        args[1].as_unit().and_then(|to| it.distance(to)).into()
    }),
];

const EVENTS: [(&str, &str); 7] = [
    ("weapon_fired", "unit target"),
    ("damage_dealt", "attacker victim amount lost killed"),
    ("unit_destroyed", "unit killer"),
    ("unit_healed", "healer unit amount restored"),
    ("shield_broken", "unit"),
    ("ran_dry", "unit"),
    ("cargo_delivered", "unit worth"),
];

pub static GAME: LazyLock<Description> = LazyLock::new(|| describe().expect("its words are sound"));

fn describe() -> Result<Description, Error> {
    let mut words = Vocabulary::new(TICKS_A_SECOND);
    words.declare(include_str!("vocabulary.toml"))?;
    // Ids count up in the order of opting in, so they index the tables.
    for name in ANSWERS.map(|it| it.0).iter().chain(&["house.credits"]) {
        words.query(name)?;
    }
    for name in COMMANDS {
        words.command(name)?;
    }
    for (name, fields) in EVENTS {
        words.event(name, &Vec::from_iter(fields.split(' ')))?;
    }
    for name in STATS {
        words.stat(name)?;
    }
    let mut game = Description::new("convoy", words);
    game.type_table = Some("units".into());
    Ok(game)
}

impl brevet::World for Field {
    fn answer(&self, _: &View, query: QueryId, args: &[Value]) -> Value {
        if let Value::House(house) = args[0] {
            return self.score(house).into();
        }
        let unit = args[0].as_unit().and_then(|id| self.unit(id));
        unit.map(|it| ANSWERS[query.index()].1(it, args)).into()
    }

    fn base_stat(&self, _: &View, id: UnitId, stat: StatId, _: Option<&str>) -> Option<f64> {
        let is_it = |name: &&str| GAME.vocabulary.offered_stat(name) == Some(stat);
        Some(self.unit(id)?.figures.base(STATS.into_iter().find(is_it)?))
    }
}
