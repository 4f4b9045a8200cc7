//! Joust: knights ride at each other along a line, and strike once a second.

use std::collections::BTreeMap;

use brevet::tools::Spawn;
use brevet::{
    Cause, Data, Error, Options, Packs, Program, QueryId, Runtime, StatId, Swap, UnitId, Value,
    View, World,
};
use serde::{Deserialize, Serialize};

use crate::words::WORDS;

/// The packs' data.
#[derive(Clone, Deserialize)]
pub struct Figures {
    units: BTreeMap<String, UnitFigures>,
}

#[derive(Clone, Deserialize)]
#[expect(dead_code, reason = "only the catalogue reads the kind and the cost")]
struct UnitFigures {
    kind: String,
    cost: i64,
    hp: i64,
    lance: f64,
}

/// A scenario's file.
#[derive(Deserialize)]
struct Lineup {
    /// Each house's unit types, from the front.
    houses: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Knight {
    x: f64,
    hp: i64,
}

pub struct Field {
    pub figures: Figures,
    pub knights: BTreeMap<UnitId, Knight>,
}

pub struct Joust {
    pub runtime: Runtime,
    pub field: Field,
}

impl World for Field {
    fn answer(&self, _: &View, query: QueryId, args: &[Value]) -> Value {
        match args[0].as_unit().and_then(|id| self.knights.get(&id)) {
            Some(knight) if query == WORDS.hp => knight.hp.into(),
            Some(knight) => knight.x.into(),
            None => Value::Nil,
        }
    }

    fn base_stat(&self, view: &View, unit: UnitId, stat: StatId, _: Option<&str>) -> Option<f64> {
        let figures = self.figures.units.get(view.type_of(unit)?)?;
        (stat == WORDS.lance).then_some(figures.lance)
    }
}

pub fn load(packs: &Packs, options: &Options) -> Result<(Program, Figures), Error> {
    let figures = packs.data()?.decode()?;
    let catalogue = WORDS.game.catalogue_under(packs)?;
    let program = Program::compile(packs, &WORDS.game.vocabulary, catalogue, options)?;
    Ok((program, figures))
}

impl Joust {
    pub fn new(runtime: Runtime, figures: Figures) -> Self {
        let knights = BTreeMap::new();
        let field = Field { figures, knights };
        Self { runtime, field }
    }

    pub fn line_up(&mut self, scenario: &Data) -> Result<(), Error> {
        let lineup: Lineup = scenario.decode()?;
        for ((name, types), side) in lineup.houses.iter().zip([-1.0, 1.0].iter().cycle()) {
            let house = self.runtime.add_house(name, None, Default::default());
            for (type_id, place) in types.iter().zip(4..) {
                let mut spawn = Spawn::new(type_id, house);
                spawn.at = Some([side * f64::from(place), 0.0]);
                let added = self.add(&spawn);
                let added = added.map_err(|it| brevet::Diagnostic::error(it.to_string()));
                added.map_err(|problem| scenario.blame(&["houses", name], problem))?;
            }
        }
        self.obey();
        Ok(())
    }

    pub fn add(&mut self, spawn: &Spawn) -> Result<UnitId, Error> {
        let cause = Cause::new("scenario");
        let id = (self.runtime).spawn(&spawn.type_id, spawn.house, spawn.rank, &cause)?;
        let x = spawn.at.map_or(0.0, |[x, _]| x);
        let hp = spawn.hp.unwrap_or(self.most_hp(id));
        self.field.knights.insert(id, Knight { x, hp });
        Ok(id)
    }

    fn most_hp(&self, unit: UnitId) -> i64 {
        let unit_type = self.runtime.type_of(unit).unwrap_or_default();
        (self.runtime.program().unit_type(unit_type)).map_or(1, |it| it.max_hp)
    }

    /// The nearest enemy, and how far off it is to the left or right.
    fn foe_of(&self, unit: UnitId) -> Option<(UnitId, f64)> {
        let (x, house) = (
            self.field.knights.get(&unit)?.x,
            self.runtime.house_of(unit),
        );
        let all = self.field.knights.iter().map(|(id, it)| (*id, it.x - x));
        let foes = all.filter(|(id, _)| self.runtime.house_of(*id) != house);
        foes.min_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
    }

    pub fn play_tick(&mut self) {
        self.runtime.advance();
        self.obey(); // timers run here
        for unit in self.runtime.units() {
            match self.foe_of(unit) {
                Some((_, gap)) if gap.abs() > 1.0 => self.ride(unit, 0.125_f64.copysign(gap)),
                Some((foe, _)) if self.runtime.tick().is_multiple_of(10) => self.strike(unit, foe),
                _ => {}
            }
        }
    }

    fn ride(&mut self, unit: UnitId, cells: f64) {
        self.field
            .knights
            .entry(unit)
            .and_modify(|it| it.x += cells);
    }

    fn strike(&mut self, unit: UnitId, foe: UnitId) {
        let (runtime, field, cause) = (&mut self.runtime, &mut self.field, Cause::new("weapon"));
        let base = field.base_stat(runtime, unit, WORDS.lance, None);
        let amount = runtime.stat(unit, WORDS.lance, base.unwrap_or(0.0)) as i64;
        let mut hit = [unit.into(), foe.into(), amount.into()];
        if runtime.before(field, WORDS.damage_dealt, &cause, &mut hit)
            && let Some(victim) = field.knights.get_mut(&foe)
        {
            victim.hp -= hit[2].as_whole().unwrap_or(0).max(0);
            if victim.hp <= 0 {
                runtime.despawn(foe);
            }
            runtime.emit(field, WORDS.damage_dealt, &cause, &hit);
        }
        self.obey();
    }

    pub fn obey(&mut self) {
        while let Some(command) = self.runtime.next_command(&self.field) {
            if let [Value::Unit(unit), Value::Number(hp)] = command.args[..]
                && command.id == WORDS.heal
            {
                let most = self.most_hp(unit);
                let heal =
                    |it: &mut Knight| it.hp = (it.hp + hp as i64).clamp(it.hp.min(most), most);
                self.field.knights.entry(unit).and_modify(heal);
            }
        }
        // The dead had to be answered for until now.
        self.field.knights.retain(|id, _| self.runtime.alive(*id));
    }

    pub fn take_up(&mut self, (program, figures): (Program, Figures)) -> Result<Swap, Error> {
        let knights = self.field.knights.clone();
        let field = Field { figures, knights };
        let swap = self.runtime.swap(&field, program)?;
        self.field = field;
        Ok(swap)
    }
}
