//! All that `explain` finds out. These types are also the `--json` document.

use crate::{CastInfo, Held, Location, Meter, UnitId, Value};
use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::tools::battle::Battle;
use crate::tools::game::{Figure, Host, StatAccount};
use crate::tools::views::Views;
use crate::tools::words::{self, type_name};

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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub meters: Vec<Meter>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub casts: Vec<CastInfo>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub house: Option<House>,
    pub stats: Vec<Stat>,
    /// The game's own.
    #[serde(skip)]
    pub figures: Vec<Figure>,
}

/// What the unit's house holds.
#[derive(Serialize)]
pub struct House {
    pub bonuses: Vec<Bonus>,
    pub meters: Vec<Meter>,
    pub casts: Vec<CastInfo>,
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
    #[serde(skip)]
    pub through: Option<&'static str>,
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

impl Sheet {
    pub fn new(
        battle: &mut Battle,
        unit: UnitId,
        mut figures: Vec<Figure>,
        owns: &[String],
    ) -> anyhow::Result<Self> {
        let Some(view) = battle.unit(unit) else {
            anyhow::bail!("a script destroys the unit as soon as it is made");
        };
        let held = battle.runtime().bonuses(unit);
        let bonuses = held.into_iter().map(|it| Bonus::new(battle, it)).collect();
        let stats = battle.stats(unit).into_iter().map(Stat::from).collect();
        if let Some(extras) = battle.extras() {
            figures.extend(extras.explain_unit(unit)?);
        }
        let (runtime, program) = (battle.runtime(), battle.runtime().program());
        let kind = program.unit_type(&view.type_id).map(|it| it.kind.clone());
        let of_house = runtime.house_bonuses(view.house).into_iter();
        let house = House {
            bonuses: of_house.map(|it| Bonus::new(battle, it)).collect(),
            meters: runtime.meters(view.house),
            casts: runtime.casts(battle.parts().1, view.house),
        };
        Ok(Self {
            house: Some(house).filter(|it| !it.bonuses.is_empty()),
            unit: view.type_id.to_string(),
            name: type_name(runtime, &view.type_id).to_owned(),
            kind: kind.unwrap_or_default(),
            faction: battle.houses().swap_remove(view.house.0 as usize).faction,
            rank: view.rank,
            thresholds: program.thresholds(&view.type_id).to_vec(),
            owns: owns.iter().map(|it| it.to_lowercase()).collect(),
            bonuses,
            meters: runtime.meters(unit),
            casts: runtime.casts(battle.parts().1, unit),
            stats,
            figures,
        })
    }

    pub fn to_json(&self) -> Json {
        let mut document = json!(self);
        for figure in &self.figures {
            if let Some((key, is_allowed)) = figure.allowed {
                document[key] = is_allowed.into();
            }
            document[figure.key] = json!({ "value": figure.value, "steps": figure.steps });
        }
        document
    }
}

impl Bonus {
    fn new(battle: &Battle, held: Held) -> Self {
        let definition = battle.runtime().program().definition_in_brief(&held.name);
        let param = |(key, value)| format!("{key} = {}", words::literal(battle.runtime(), value));
        let params: Vec<_> = held.params.iter().map(param).collect();
        Self {
            name: held.name.to_string(),
            summary: definition
                .as_ref()
                .map_or(String::new(), |it| it.summary.to_string()),
            params_text: params.join(", "),
            params: battle.runtime().json(&Value::Table(held.params)),
            defined_at: definition.map(|it| it.location),
            granted_at: held.granted_at,
        }
    }
}

impl From<StatAccount> for Stat {
    fn from(account: StatAccount) -> Self {
        let modifier = |it: crate::Modifier| Modifier {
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
            through: account.through,
            value: account.value,
        }
    }
}
