//! All that joins the game to Brevet: its vocabulary, its answers, its events and its commands.

use std::path::Path;

use bevy_ecs::prelude::{Resource, World};
use brevet::{
    Cause, Command, Error, EventId, HouseId, Packs, Program, QueryId, Runtime, StatId, UnitId,
    UnitType, Value, View, Vocabulary,
};

use crate::game::{self, Data, Harm, Unit, figures, unit, unit_mut, units};

/// The game's answer to a field or query, given the unit that is asked and the arguments.
type Answer = fn(&World, &Unit, &[Value]) -> Value;
type Obey = fn(&mut Mods, &mut World, UnitId, &Command) -> Option<()>;

const ANSWERS: [(&str, Answer); 5] = [
    ("unit.hp", |_, own, _| own.hp.into()),
    ("unit.airborne", |_, _, _| false.into()),
    ("unit.distance_to", |world, own, args| {
        args[1]
            .as_unit()
            .and_then(|id| Some((unit(world, id)?.x - own.x).abs()))
            .into()
    }),
    ("unit.passengers", |world, own, _| {
        units(world)
            .filter(|it| it.inside == Some(own.id))
            .map(|it| it.id)
            .collect()
    }),
    ("unit.nearby", |world, own, args| {
        let near =
            |it: &&Unit| it.inside.is_none() && Some((it.x - own.x).abs()) <= args[1].as_number();
        units(world).filter(near).map(|it| it.id).collect()
    }),
];

const COMMANDS: [(&str, Obey); 3] = [
    ("unit.fire", |mods, world, id, command| {
        mods.fire(world, id, command.args[1].as_unit()?, &command.cause)
    }),
    ("unit.heal", |_, world, id, command| {
        game::heal(world, id, command.args[1].as_whole()?)
    }),
    ("unit.recharge", |mods, world, id, _| {
        unit_mut(world, id)?.shield = mods.runtime.stat(id, mods.ids.shield, 0.0) as i64;
        Some(())
    }),
];

#[derive(Clone, Copy)]
struct Ids {
    weapon_fired: EventId,
    shield_broken: EventId,
    range: StatId,
    shield: StatId,
}

/// Compiles the pack in `folder`, and reads the game's data from it.
fn load(folder: &Path) -> Result<(Program, Data, Ids), Error> {
    let mut words = Vocabulary::new(game::TICKS_A_SECOND);
    words.declare(include_str!("vocabulary.toml"))?;
    ANSWERS
        .iter()
        .try_for_each(|(name, _)| words.query(name).map(drop))?;
    COMMANDS
        .iter()
        .try_for_each(|(name, _)| words.command(name).map(drop))?;
    let ids = Ids {
        weapon_fired: words.event("weapon_fired", &["unit", "target"])?,
        shield_broken: words.event("shield_broken", &["unit"])?,
        range: words.stat("range")?,
        shield: words.stat("shield")?,
    };
    let packs = Packs::load(&[folder])?;
    let data: Data = packs.data()?.decode()?;
    let types = data
        .units
        .iter()
        .map(|(id, it)| UnitType::new(id, &it.kind, it.cost, it.hp));
    Ok((
        Program::compile(&packs, &words, types.collect(), &Default::default())?,
        data,
        ids,
    ))
}

/// The ECS world, lent to the runtime.
struct Lent<'a>(&'a World, Ids);

impl brevet::World for Lent<'_> {
    fn answer(&self, _: &View, query: QueryId, args: &[Value]) -> Value {
        let own = args[0].as_unit().and_then(|id| unit(self.0, id));
        own.map(|own| ANSWERS[query.index()].1(self.0, own, args))
            .into()
    }

    fn base_stat(&self, _: &View, id: UnitId, stat: StatId, _: Option<&str>) -> Option<f64> {
        (stat == self.1.range).then_some(figures(self.0, unit(self.0, id)?).range)
    }
}

#[derive(Resource)]
pub struct Mods {
    pub runtime: Runtime,
    ids: Ids,
}

impl Mods {
    /// Starts a match, or goes on with a saved one.
    pub fn start(world: &mut World, folder: &Path, save: Option<&Path>) -> Result<Self, Error> {
        let (program, data, ids) = load(folder)?;
        world.insert_resource(data);
        let Some(save) = save else {
            return Ok(Self {
                runtime: Runtime::new(program, 1),
                ids,
            });
        };
        let (snapshot, saved): (_, Vec<Unit>) = brevet::read_save(save)?;
        saved.into_iter().for_each(|unit| game::add(world, unit));
        Ok(Self {
            runtime: Runtime::resume(program, snapshot, &Lent(world, ids))?,
            ids,
        })
    }

    pub fn save(&self, world: &World, path: &Path) -> Result<(), Error> {
        brevet::write_save(
            path,
            &self.runtime.snapshot(),
            &units(world).collect::<Vec<_>>(),
        )
    }

    /// Swaps in the pack as it now is, and says what changed. On failure the old one goes on.
    pub fn reload(&mut self, world: &mut World, folder: &Path) -> Result<Vec<String>, Error> {
        let (program, data, _) = load(folder)?;
        let old_data = std::mem::replace(&mut *world.resource_mut(), data);
        let swap = self.runtime.swap(&Lent(world, self.ids), program);
        let swap = swap.inspect_err(|_| world.insert_resource(old_data))?;
        self.settle(world);
        Ok(swap.changes)
    }

    pub fn spawn(
        &mut self,
        world: &mut World,
        type_id: &str,
        house: HouseId,
        x: f64,
    ) -> Result<UnitId, Error> {
        let id = self
            .runtime
            .spawn(type_id, house, 0, &Cause::new("scenario"))?;
        let shield = self.runtime.stat(id, self.ids.shield, 0.0) as i64;
        let new = Unit::new(world, id, type_id, house, x, shield);
        game::add(world, new);
        Ok(id)
    }

    pub fn range(&self, world: &World, own: &Unit) -> f64 {
        self.runtime
            .stat(own.id, self.ids.range, figures(world, own).range)
    }

    /// One shot, which hits at once.
    pub fn fire(
        &mut self,
        world: &mut World,
        shooter: UnitId,
        target: UnitId,
        cause: &Cause,
    ) -> Option<()> {
        let (ids, mut shot) = (self.ids, [shooter.into(), target.into()]);
        self.runtime
            .before(&Lent(world, ids), ids.weapon_fired, cause, &mut shot)
            .then_some(())?;
        self.runtime
            .emit(&Lent(world, ids), ids.weapon_fired, cause, &shot);
        match game::hit(world, shooter, target)? {
            Harm::Killed => self.runtime.despawn(target),
            Harm::ShieldBroken => self.runtime.emit(
                &Lent(world, ids),
                ids.shield_broken,
                cause,
                &[target.into()],
            ),
            Harm::Other => {}
        }
        Some(())
    }

    /// Obeys the scripts until they have nothing more to ask.
    pub fn settle(&mut self, world: &mut World) {
        while let Some(command) = self.runtime.next_command(&Lent(world, self.ids)) {
            if let Value::Unit(id) = command.args[0] {
                COMMANDS[command.id.index()].1(self, world, id, &command);
            }
        }
    }
}
