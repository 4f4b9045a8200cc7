//! All that `explain` finds out. These types are also the `--json` document.

use brevet::{Held, Location, UnitId, Value};
use serde::Serialize;
use serde_json::Value as Json;

use crate::arena::{Battle, Quote, StatAccount, Step};
use crate::commands::run::account::type_name;
use crate::commands::run::words;

#[derive(Serialize)]
pub struct Sheet {
    pub unit: String,
    pub name: String,
    pub kind: String,
    pub faction: Option<String>,
    pub rank: u32,
    /// The total XP for each rank.
    pub thresholds: Vec<i64>,
    pub owns: Vec<String>,
    pub bonuses: Vec<Bonus>,
    pub stats: Vec<Stat>,
    pub price: Reckoning,
    pub build_ticks: Reckoning,
    /// False if a script refuses to sell it.
    pub sellable: bool,
    pub refund: Reckoning,
}

#[derive(Serialize)]
pub struct Bonus {
    pub name: String,
    pub summary: String,
    params: Json,
    #[serde(skip)]
    pub params_text: String,
    pub defined_at: Option<Location>,
    /// `None` if another bonus lent it.
    pub granted_at: Option<Location>,
}

#[derive(Serialize)]
pub struct Stat {
    pub stat: String,
    pub weapon: Option<String>,
    pub base: f64,
    pub modifiers: Vec<Modifier>,
    pub value: f64,
}

#[derive(Serialize)]
pub struct Modifier {
    pub bonus: String,
    #[serde(flatten)]
    pub location: Location,
    pub base: Option<f64>,
    pub add: f64,
    pub percent: f64,
    pub scale: f64,
}

/// A figure that handlers arrive at step by step.
#[derive(Serialize)]
pub struct Reckoning {
    pub value: i64,
    pub steps: Vec<Step>,
}

impl Sheet {
    pub fn new(
        battle: &mut Battle,
        unit: UnitId,
        quote: Quote,
        owns: &[String],
    ) -> anyhow::Result<Self> {
        let Some(view) = battle.unit(unit) else {
            anyhow::bail!("a script destroys the unit as soon as it is made");
        };
        let held = battle.runtime().bonuses(unit);
        let bonuses = held.into_iter().map(|it| Bonus::new(battle, it)).collect();
        let stats = battle
            .explain_unit(unit)
            .into_iter()
            .map(Stat::from)
            .collect();
        let refund = battle.refund(unit)?;
        let reckoning = |value, steps| Reckoning { value, steps };
        Ok(Self {
            unit: view.type_id.to_string(),
            name: type_name(battle, &view.type_id).to_owned(),
            kind: view.kind.to_owned(),
            faction: battle.houses().swap_remove(view.house.0 as usize).faction,
            rank: view.rank,
            thresholds: battle
                .runtime()
                .program()
                .thresholds(&view.type_id)
                .to_vec(),
            owns: owns.iter().map(|it| it.to_lowercase()).collect(),
            bonuses,
            stats,
            price: reckoning(quote.price, quote.price_steps),
            build_ticks: reckoning(quote.ticks as i64, quote.ticks_steps),
            sellable: refund.sellable,
            refund: reckoning(refund.credits, refund.steps),
        })
    }
}

impl Bonus {
    fn new(battle: &Battle, held: Held) -> Self {
        let definitions = battle.runtime().program().definitions();
        let definition = definitions.iter().find(|it| *it.name == *held.name);
        let param = |(key, value)| format!("{key} = {}", words::literal(battle, value));
        let params: Vec<_> = held.params.iter().map(param).collect();
        Self {
            name: held.name.to_string(),
            summary: definition.map_or(String::new(), |it| it.summary.to_string()),
            params_text: params.join(", "),
            params: battle.json(&Value::Table(held.params)),
            defined_at: definition.map(|it| it.location.clone()),
            granted_at: held.granted_at,
        }
    }
}

impl From<StatAccount> for Stat {
    fn from(account: StatAccount) -> Self {
        let modifier = |it: brevet::Modifier| Modifier {
            bonus: it.bonus,
            location: it.location,
            base: it.base,
            add: it.add,
            percent: it.percent,
            scale: it.scale,
        };
        Self {
            stat: account.stat.to_owned(),
            weapon: account.weapon.map(|it| it.to_string()),
            base: account.base,
            modifiers: account.modifiers.into_iter().map(modifier).collect(),
            value: account.value,
        }
    }
}
