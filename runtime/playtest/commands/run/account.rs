//! The running account of a battle: who falls, who rises, and what the scripts have to say.

use std::collections::HashSet;

use brevet::{HouseId, Notice, Table, UnitId, Value};

use super::setup;
use super::words::{clock, columns, count, heading, printed, thousands};
use crate::arena::{Battle, HouseView, Record, TICKS_PER_SECOND};
use crate::terminal::plain;

/// With more units than this nobody could read of each one, so the account gives totals.
const CROWD: usize = 400;
const BULLETIN_TICKS: u64 = 10 * TICKS_PER_SECOND as u64;

pub struct Account {
    brief: bool,
    next_bulletin: u64,
    /// The bonuses that have been seen at work, and the houses seen selling up.
    mentioned: HashSet<String>,
}

impl Account {
    pub fn new(battle: &Battle) -> Self {
        Self {
            brief: battle.unit_count() > CROWD,
            next_bulletin: battle.tick() + BULLETIN_TICKS,
            mentioned: HashSet::new(),
        }
    }

    pub fn is_brief(&self) -> bool {
        self.brief
    }

    pub fn opening(&self, battle: &Battle) -> String {
        let packs = setup::title(battle.runtime().program().packs());
        let (scenario, seed) = (battle.scenario_name(), battle.seed());
        let mut title = format!("{packs}: scenario {scenario}, seed {seed}");
        if battle.tick() > 0 {
            title += &format!(", resumed at tick {}", battle.tick());
        }
        let army = |house: HouseView| {
            let faction = house.faction.filter(|it| *it != house.name);
            vec![
                faction.map_or(house.name.clone(), |it| format!("{} ({it})", house.name)),
                count(house.units, "unit"),
                format!("worth {}", thousands(house.army_value)),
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
        self.next_bulletin += BULLETIN_TICKS;
        let standing = |house: &HouseView| {
            let promotions = count(house.total.promotions as usize, "promotion");
            format!(
                "{} has {}, {promotions}",
                house.name,
                count(house.units, "unit")
            )
        };
        let standings: Vec<_> = battle.houses().iter().map(standing).collect();
        Some(entry(battle.tick(), "standing", &standings.join("; ")))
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
        Some(entry(record.tick, topic, &text))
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
            "structure_sold" => (
                "sale",
                format!("{} is sold for {}", unit("unit")?, whole("refund")?),
            ),
            "unit_built" => (
                "build",
                format!("{} is built for {}", unit("unit")?, whole("price")?),
            ),
            "fire_sale" if self.mentioned.insert(format!("sale of {}", house()?)) => {
                ("sale", format!("{} holds a fire sale", house()?))
            }
            "house_defeated" => ("defeat", format!("{} is defeated", house()?)),
            _ => return None,
        })
    }
}

fn entry(tick: u64, topic: &str, text: &str) -> String {
    let line = format!("{:>6}  {topic:<6}  {text}", clock(tick));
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
    let definitions = runtime.program().definitions();
    let type_id = runtime.type_of(unit)?;
    let first_rank = |bonus: &str| {
        let grants = &definitions.iter().find(|it| it.name == bonus)?.grants;
        let reaching = grants
            .iter()
            .filter(|it| it.types.iter().any(|id| id == type_id));
        reaching.map(|it| i64::from(it.rank)).min()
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

/// Whether the fields of `unit_replaced` are those of a promotion.
pub fn is_promotion(fields: &Table) -> bool {
    *fields.get("promotion") == Value::Bool(true)
}

fn replacement(battle: &Battle, fields: &Table) -> Option<String> {
    let (unit, runtime) = (fields.get("unit").as_unit()?, battle.runtime());
    let house = house_name(battle, runtime.house_of(unit)?);
    let old = type_name(battle, fields.get("old_type").as_text()?);
    let new = type_name(battle, runtime.type_of(unit)?);
    Some(format!("{house} {old} #{} becomes {new}", unit.0))
}

fn house_name(battle: &Battle, house: HouseId) -> String {
    super::words::name(battle, &house.into())
}

pub fn type_name<'a>(battle: &'a Battle, id: &'a str) -> &'a str {
    let data = battle.data().units.get(id);
    data.and_then(|it| it.name.as_deref()).unwrap_or(id)
}

/// `red Light Tank #12`.
pub fn who(battle: &Battle, unit: UnitId) -> String {
    let runtime = battle.runtime();
    let house = super::words::name(battle, &runtime.house_of(unit).into());
    let type_name = type_name(battle, runtime.type_of(unit).unwrap_or("unit"));
    format!("{house} {type_name} #{}", unit.0)
}
