//! Any game's match, as the words that it offers to scripts show it.

use std::sync::Arc;

use super::game::{Host, StatAccount};
use crate::{
    Entry, EntryKind, Error, HouseId, Progress, QueryId, Runtime, UnitId, UnitType, Value, World,
};

#[derive(Clone, Debug)]
pub struct UnitView {
    pub id: UnitId,
    pub type_id: Arc<str>,
    pub house: HouseId,
    pub rank: u32,
    pub xp: i64,
    pub hp: i64,
    pub max_hp: i64,
    /// `None` in a game that offers neither `unit.x` nor `unit.y`.
    pub at: Option<[f64; 2]>,
    pub ammo: Option<i64>,
    pub target: Option<UnitId>,
    pub transport: Option<UnitId>,
    pub airborne: bool,
    pub on_map: bool,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct HouseView {
    pub id: HouseId,
    pub name: String,
    pub faction: Option<String>,
    /// `None` in a game that has no money.
    pub credits: Option<i64>,
    pub neutral: bool,
    pub defeated: bool,
    pub units: usize,
    /// The cost of its living units, each by its share of health.
    pub army_value: f64,
}

/// Asks a world for fields, each of which is looked up once.
struct Reader<'a> {
    runtime: &'a Runtime,
    world: &'a dyn World,
}

impl Reader<'_> {
    fn find(&self, name: &str) -> Option<QueryId> {
        self.runtime.program().vocabulary().offered_field(name)
    }

    /// Nil for a field that the game does not offer.
    fn ask(&self, field: Option<QueryId>, of: &[Value]) -> Value {
        (field.map(|it| self.world.answer(self.runtime, it, of))).into()
    }

    /// A function that gives a unit's hit points and their most. With no word for them, it is unhurt.
    fn health(&self) -> impl Fn(UnitId, &UnitType) -> (i64, i64) {
        let [hp, max_hp] = ["unit.hp", "unit.max_hp"].map(|it| self.find(it));
        let stat = self.runtime.program().vocabulary().offered_stat("max_hp");
        move |id, unit_type| {
            let base = unit_type.max_hp as f64;
            let usual = || stat.map_or(base, |it| self.runtime.stat(id, it, base)) as i64;
            let most = self.ask(max_hp, &[id.into()]).as_whole();
            let most = most.unwrap_or_else(usual).max(1);
            (self.ask(hp, &[id.into()]).as_whole().unwrap_or(most), most)
        }
    }

    fn type_of(&self, unit: UnitId) -> Option<&UnitType> {
        self.runtime
            .program()
            .unit_type(self.runtime.type_of(unit)?)
    }

    fn views(&self, units: Vec<UnitId>) -> Vec<UnitView> {
        let names = [
            "x",
            "y",
            "ammo",
            "target",
            "transport",
            "airborne",
            "on_map",
        ];
        let fields = names.map(|it| self.find(&format!("unit.{it}")));
        let (runtime, health) = (self.runtime, self.health());
        let view = |id: UnitId| {
            let unit_type = self.type_of(id)?;
            let (hp, max_hp) = health(id, unit_type);
            let [x, y, ammo, target, transport, airborne, on_map] =
                fields.map(|it| self.ask(it, &[id.into()]));
            let at = [x.as_number(), y.as_number()];
            Some(UnitView {
                id,
                type_id: unit_type.id.as_str().into(),
                house: runtime.house_of(id)?,
                rank: runtime.rank(id),
                xp: runtime.xp(id),
                hp,
                max_hp,
                at: (at != [None; 2]).then(|| at.map(Option::unwrap_or_default)),
                ammo: ammo.as_whole(),
                target: target.as_unit(),
                transport: transport.as_unit(),
                airborne: airborne == Value::Bool(true),
                on_map: transport.is_nil() && on_map != Value::Bool(false),
            })
        };
        units.into_iter().filter_map(view).collect()
    }

    fn houses(&self) -> Vec<HouseView> {
        let mut armies = vec![(0, 0_i64); self.runtime.houses().count()];
        let health = self.health();
        // Whole credits are too coarse for a game whose costs are all small.
        let is_cheap = self
            .runtime
            .program()
            .unit_types()
            .iter()
            .all(|it| it.cost < 100);
        let grain = if is_cheap { 100 } else { 1 };
        for id in self.runtime.units() {
            if let Some((unit_type, house)) = self.type_of(id).zip(self.runtime.house_of(id)) {
                let ((hp, most), army) = (health(id, unit_type), &mut armies[house.0 as usize]);
                let value = (unit_type.cost.max(0) * grain).saturating_mul(hp) / most;
                *army = (army.0 + 1, army.1.saturating_add(value));
            }
        }
        let fields = ["house.credits", "house.neutral", "house.defeated"].map(|it| self.find(it));
        let view = |(id, (units, army_value)): (HouseId, (_, i64))| {
            let (name, faction, _) = self.runtime.house(id)?;
            let [credits, neutral, defeated] = fields.map(|it| self.ask(it, &[id.into()]));
            Some(HouseView {
                id,
                name: name.to_owned(),
                faction: faction.map(str::to_owned),
                credits: credits.as_whole(),
                neutral: neutral == Value::Bool(true),
                defeated: defeated.as_bool().unwrap_or(units == 0),
                units,
                army_value: army_value as f64 / grain as f64,
            })
        };
        self.runtime.houses().zip(armies).filter_map(view).collect()
    }
}

fn reader<H: Host + ?Sized>(host: &H) -> Reader<'_> {
    let (runtime, world) = host.parts();
    Reader { runtime, world }
}

impl<H: Host + ?Sized> Views for H {}

/// What the tools ask of, and do to, any host.
pub trait Views: Host {
    fn runtime(&self) -> &Runtime {
        self.parts().0
    }

    fn tick(&self) -> u64 {
        self.runtime().tick()
    }

    /// Ticks in a second.
    fn rate(&self) -> u32 {
        self.runtime().program().vocabulary().ticks_per_second()
    }

    /// The living units, oldest first.
    fn units(&self) -> Vec<UnitView> {
        reader(self).views(self.runtime().units())
    }

    fn unit(&self, unit: UnitId) -> Option<UnitView> {
        let living = Vec::from_iter(self.runtime().alive(unit).then_some(unit));
        reader(self).views(living).pop()
    }

    fn houses(&self) -> Vec<HouseView> {
        reader(self).houses()
    }

    /// One of the game's fields, of a living unit or a house or with neither the world. Nil if the
    /// game does not offer it.
    fn field(&self, name: &str, of: &[Value]) -> Value {
        let reader = reader(self);
        reader.ask(reader.find(name), of)
    }

    /// Every field that the game answers for a living unit, by its short name.
    fn fields_of(&self, unit: UnitId) -> Vec<(&str, Value)> {
        let reader = reader(self);
        let entries = self.runtime().program().vocabulary().entries();
        let field = |entry: &Entry| reader.find(&entry.name);
        let fields = entries.filter_map(|it| Some((it.name.strip_prefix("unit.")?, field(it)?)));
        (fields.map(|(name, it)| (name, reader.ask(Some(it), &[unit.into()])))).collect()
    }

    /// One stat of a living unit, and whether it has a base.
    fn stat(&self, unit: UnitId, name: &str, weapon: Option<&str>) -> Option<(StatAccount, bool)> {
        let (runtime, world) = self.parts();
        let words = runtime.program().vocabulary();
        if let Some((_, stat, base)) = runtime.program().declared_stats().find(|it| it.0 == name) {
            return Some((
                StatAccount::new(runtime, unit, name, stat, base),
                base != 0.0,
            ));
        }
        let stat = words.offered_stat(name)?;
        let is_it = |it: &&Entry| it.kind == EntryKind::Stat && it.name == name;
        let default = words.entries().find(is_it)?.default;
        let base = world.base_stat(runtime, unit, stat, weapon).or(default);
        let account = StatAccount::new(runtime, unit, name, stat, base.unwrap_or(0.0));
        Some((account, base.is_some()))
    }

    /// The stats that bear on a living unit.
    fn stats(&self, unit: UnitId) -> Vec<StatAccount> {
        let mut stats = self.looks().stats(unit).unwrap_or_else(|| {
            let entries = self.runtime().program().vocabulary().entries();
            let stats = entries.filter(|it| it.kind == EntryKind::Stat);
            let accounts = stats.filter_map(|it| self.stat(unit, &it.name, None));
            let bearing = accounts.filter(|(it, has_base)| *has_base || !it.modifiers.is_empty());
            bearing.map(|(account, _)| account).collect()
        });
        let (runtime, declared) = (self.runtime(), self.runtime().program().declared_stats());
        let declared =
            declared.map(|(name, stat, base)| StatAccount::new(runtime, unit, name, stat, base));
        stats.extend(declared.filter(|it| !it.modifiers.is_empty()));
        stats
    }

    fn progress(&mut self, unit: UnitId) -> Option<Progress> {
        let (runtime, world) = self.parts_mut();
        runtime.progress(world, unit)
    }

    /// Does something with the runtime, then obeys the commands that follow.
    fn act<T>(&mut self, action: impl FnOnce(&mut Runtime, &dyn World) -> T) -> T {
        let (runtime, world) = self.parts_mut();
        let result = action(runtime, world);
        self.obey();
        result
    }

    /// Reads any field, asks any query or gives any command, by its name.
    fn call(&mut self, name: &str, args: &[Value]) -> Result<Value, Error> {
        self.act(|runtime, world| runtime.call(world, name, args))
    }

    /// Runs a console's line, and gives all its results.
    fn eval(&mut self, source: &str, unit: Option<UnitId>) -> Result<Vec<Value>, Error> {
        self.act(|runtime, world| runtime.eval_all(world, source, unit))
    }
}
