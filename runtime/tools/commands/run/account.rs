//! The running account of a battle: who falls, who rises, and what the scripts have to say.

use std::collections::HashSet;

use crate::tools::battle::Battle;
use crate::tools::game::{Host, Record};
use crate::tools::terminal::plain;
use crate::tools::views::{HouseView, Views};
use crate::tools::words::{
    self, clock, columns, count, heading, is_promotion, printed, thousands, type_name, worth,
};
use crate::{HouseId, Notice, Table, UnitId, Value};

/// With more units than this nobody could read of each one, so the account gives totals.
const CROWD: usize = 400;
const BULLETIN_SECONDS: u64 = 10;

pub struct Account {
    brief: bool,
    next_bulletin: u64,
    /// The bonuses that have been seen at work, and the houses seen selling up.
    mentioned: HashSet<String>,
}

impl Account {
    pub fn new(battle: &Battle) -> Self {
        Self {
            brief: battle.runtime().unit_count() > CROWD,
            next_bulletin: battle.tick() + BULLETIN_SECONDS * u64::from(battle.rate()),
            mentioned: HashSet::new(),
        }
    }

    pub fn is_brief(&self) -> bool {
        self.brief
    }

    pub fn opening(&self, battle: &Battle) -> String {
        let packs = words::title(battle.runtime().program().packs());
        let (scenario, seed) = (battle.books().scenario(), battle.books().seed());
        let mut title = format!("{packs}: scenario {scenario}, seed {seed}");
        if battle.tick() > 0 {
            title += &format!(", resumed at tick {}", battle.tick());
        }
        let army = |house: HouseView| {
            let faction = house.faction.filter(|it| *it != house.name);
            vec![
                faction.map_or(house.name.clone(), |it| format!("{} ({it})", house.name)),
                count(house.units, "unit"),
                format!("worth {}", worth(house.army_value)),
            ]
        };
        let houses = battle
            .houses()
            .into_iter()
            .filter(|it| !it.neutral || it.units > 0);
        let armies = columns(&["", ">", ""], houses.map(army));
        format!("{}\n\n{armies}\n", heading(&title))
    }

    /// How a large battle stands, every so often.
    pub fn bulletin(&mut self, battle: &Battle) -> Option<String> {
        if !self.brief || battle.tick() < self.next_bulletin {
            return None;
        }
        self.next_bulletin += BULLETIN_SECONDS * u64::from(battle.rate());
        let standing = |house: &HouseView| {
            let promotions = count(battle.tallies(house.id).0.promotions as usize, "promotion");
            format!(
                "{} has {}, {promotions}",
                house.name,
                count(house.units, "unit")
            )
        };
        let standings: Vec<_> = battle.houses().iter().map(standing).collect();
        Some(entry(
            battle,
            battle.tick(),
            "standing",
            &standings.join("; "),
        ))
    }

    /// What a record adds to the account, if anything.
    pub fn line(&mut self, battle: &Battle, record: &Record) -> Option<String> {
        let (topic, text) = match &record.notice {
            Notice::Print { bonus, text, .. } => ("print", format!("{bonus}: {}", printed(text))),
            _ if self.brief => return None,
            Notice::Acted { bonus, unit, .. } => {
                let unit = unit.filter(|_| self.mentioned.insert(bonus.to_string()))?;
                (
                    "bonus",
                    format!("first use of {bonus}, by {}", who(battle, unit)),
                )
            }
            Notice::Event {
                name,
                cause,
                fields,
                ..
            } => self.event(battle, name, cause, fields)?,
            _ => return None,
        };
        Some(entry(battle, record.tick, topic, &text))
    }

    fn event(
        &mut self,
        battle: &Battle,
        name: &str,
        cause: &str,
        fields: &Table,
    ) -> Option<(&'static str, String)> {
        let unit = |field| fields.get(field).as_unit().map(|it| who(battle, it));
        let house = || {
            fields
                .get("house")
                .as_house()
                .map(|it| house_name(battle, it))
        };
        let whole = |field| fields.get(field).as_whole().map(thousands);
        Some(match name {
            "unit_destroyed" => ("kill", death(&unit("unit")?, unit("killer"), cause)),
            "rank_reached" => ("rank", promotion(battle, fields)?),
            "unit_replaced" if is_promotion(fields) => ("rank", replacement(battle, fields)?),
            "unit_replaced" => ("change", replacement(battle, fields)?),
            "cast" if fields.get("unit").is_nil() => {
                let text = format!("{} uses {}", house()?, fields.get("name").as_text()?);
                ("bonus", text)
            }
            "owner_changed" => {
                let name = |field| Some(house_name(battle, fields.get(field).as_house()?));
                let (from, to, id) = (name("from")?, name("to")?, fields.get("unit").as_unit()?);
                let kind = type_name(battle.runtime(), battle.runtime().type_of(id)?);
                ("owner", format!("{from} {kind} #{} passes to {to}", id.0))
            }
            "structure_sold" => (
                "sale",
                format!("{} is sold for {}", unit("unit")?, whole("refund")?),
            ),
            "fire_sale" if self.mentioned.insert(format!("sale of {}", house()?)) => {
                ("sale", format!("{} holds a fire sale", house()?))
            }
            _ => {
                let (topic, pattern) = battle.looks().remark(name, fields).headline?;
                (topic, fill(battle, pattern, fields)?)
            }
        })
    }
}

/// A sentence with the fields in its braces put in; `None` if one is nil.
fn fill(battle: &Battle, pattern: &str, fields: &Table) -> Option<String> {
    let pieces = pattern.split(['{', '}']).enumerate();
    let words = pieces.map(|(index, piece)| match (index % 2, fields.get(piece)) {
        (0, _) => Some(piece.to_owned()),
        (_, Value::Nil) => None,
        (_, Value::Unit(unit)) => Some(who(battle, *unit)),
        (_, Value::House(house)) => Some(house_name(battle, *house)),
        (_, Value::Text(text)) => Some(text.to_string()),
        (_, Value::Number(number)) if libm::fmod(*number, 1.0) == 0.0 => {
            Some(thousands(*number as i64))
        }
        (_, other) => Some(words::literal(battle.runtime(), other)),
    });
    words.collect()
}

fn entry(battle: &Battle, tick: u64, topic: &str, text: &str) -> String {
    let line = format!("{:>6}  {topic:<6}  {text}", clock(tick, battle.rate()));
    match topic {
        "rank" | "defeat" => heading(&line),
        _ => plain(&line),
    }
}

fn death(victim: &str, killer: Option<String>, cause: &str) -> String {
    match (killer, cause) {
        (Some(killer), "weapon") => format!("{killer} kills {victim}"),
        (Some(killer), "crush") => format!("{killer} crushes {victim}"),
        (Some(killer), cause) => format!("{killer} kills {victim} ({cause})"),
        (None, cause) => format!("{victim} is lost ({cause})"),
    }
}

/// Names the bonuses that come with the rank.
fn promotion(battle: &Battle, fields: &Table) -> Option<String> {
    let (unit, rank) = (
        fields.get("unit").as_unit()?,
        fields.get("rank").as_whole()?,
    );
    let runtime = battle.runtime();
    let type_id = runtime.type_of(unit)?;
    let first_rank = |bonus: &str| {
        let grants = runtime.program().grants_to(bonus, type_id);
        grants.iter().map(|it| i64::from(it.0)).min()
    };
    let held = runtime.bonuses(unit);
    let gained = held.iter().filter(|it| first_rank(&it.name) == Some(rank));
    let gained: Vec<_> = gained.filter_map(|it| it.name.rsplit('.').next()).collect();
    let news = format!("{} reaches rank {rank}", who(battle, unit));
    Some(match gained.is_empty() {
        true => news,
        false => format!("{news}: {}", gained.join(", ")),
    })
}

fn replacement(battle: &Battle, fields: &Table) -> Option<String> {
    let (unit, runtime) = (fields.get("unit").as_unit()?, battle.runtime());
    let house = house_name(battle, runtime.house_of(unit)?);
    let old = type_name(runtime, fields.get("old_type").as_text()?);
    let new = type_name(runtime, runtime.type_of(unit)?);
    // It may have changed back within the tick.
    (old != new).then(|| format!("{house} {old} #{} becomes {new}", unit.0))
}

fn house_name(battle: &Battle, house: HouseId) -> String {
    words::name(battle.runtime(), &house.into())
}

/// `red Light Tank #12`.
fn who(battle: &Battle, unit: UnitId) -> String {
    let runtime = battle.runtime();
    let house = words::name(battle.runtime(), &runtime.house_of(unit).into());
    let type_name = type_name(runtime, runtime.type_of(unit).unwrap_or("unit"));
    format!("{house} {type_name} #{}", unit.0)
}
