//! What units do, be it the game's will or a script's command. Scripts hear of each deed.

use brevet::{Cause, Command, UnitId, Value};

use super::{Convoy, GAME};
use crate::game::Deed;

pub const COMMANDS: [&str; 5] = [
    "unit.fire",
    "unit.heal",
    "unit.recharge",
    "unit.refuel",
    "world.damage",
];

impl Convoy {
    pub(super) fn stat(&self, id: UnitId, name: &str) -> f64 {
        let base = self.field.unit(id).map_or(0.0, |it| it.figures.base(name));
        let stat = GAME.vocabulary.offered_stat(name).expect("it is in STATS");
        self.runtime.stat(id, stat, base).max(0.0)
    }

    /// `None` if a script cancels it.
    fn before(&mut self, name: &str, cause: &Cause, fields: &mut [Value]) -> Option<()> {
        let event = GAME.vocabulary.offered_event(name)?;
        (self.runtime.before(&self.field, event, cause, fields)).then_some(())
    }

    fn emit(&mut self, name: &str, cause: &Cause, fields: &[Value]) -> Option<()> {
        let event = GAME.vocabulary.offered_event(name);
        event.map(|it| self.runtime.emit(&self.field, it, cause, fields))
    }

    pub(super) fn carry_out(&mut self, command: &Command) -> Option<()> {
        let (id, args, cause) = (command.args[0].as_unit()?, &command.args, &command.cause);
        match COMMANDS[command.id.index()] {
            "unit.fire" => self.fire(id, args[1].as_unit()?, args[3].as_unit(), cause),
            "unit.heal" => self.heal(command.by, id, args[1].as_whole()?, cause),
            "unit.recharge" => self.field.recharge(id, self.stat(id, "shield")),
            "unit.refuel" => self.field.refuel(id, args[1].as_number()?),
            "world.damage" => self.hit(args[3].as_unit(), id, args[1].as_whole()?, cause),
            other => unreachable!("`{other}` has no arm"),
        }
    }

    pub(super) fn perform(&mut self, id: UnitId, deed: Deed) -> Option<()> {
        let road = Cause::new("road");
        match deed {
            _ if !self.runtime.alive(id) => None,
            Deed::FiresAt(target) if !self.runtime.alive(target) => None,
            Deed::FiresAt(target) => self.fire(id, target, None, &Cause::new("weapon")),
            Deed::RunsDry => self.emit("ran_dry", &road, &[id.into()]),
            Deed::Delivers(worth) => {
                let mut delivery = [id.into(), worth.into()];
                self.before("cargo_delivered", &road, &mut delivery)?;
                self.field.unload(id, delivery[1].as_whole()?)?;
                self.emit("cargo_delivered", &road, &delivery)
            }
        }
    }

    /// One shot, which hits at once.
    fn fire(&mut self, id: UnitId, at: UnitId, from: Option<UnitId>, cause: &Cause) -> Option<()> {
        let mut shot = [id.into(), at.into()];
        self.before("weapon_fired", cause, &mut shot)?;
        self.emit("weapon_fired", cause, &shot);
        let amount = self.field.shoot(id, at, from)? * self.stat(id, "firepower") / 100.0;
        self.hit(Some(id), at, Value::from(amount).as_whole()?, cause)
    }

    fn hit(&mut self, by: Option<UnitId>, id: UnitId, amount: i64, cause: &Cause) -> Option<()> {
        let mut hit = vec![by.into(), id.into(), amount.into()];
        self.before("damage_dealt", cause, &mut hit)?;
        let harm = self.field.hit(id, hit[2].as_whole()?)?;
        hit.extend([harm.lost.into(), harm.killed.into()]);
        if harm.killed {
            self.runtime.despawn(id);
        }
        self.emit("damage_dealt", cause, &hit);
        match (harm.killed, harm.broke_shield) {
            (true, _) => self.emit("unit_destroyed", cause, &[id.into(), by.into()]),
            (_, true) => self.emit("shield_broken", cause, &[id.into()]),
            _ => None,
        }
    }

    fn heal(&mut self, by: Option<UnitId>, id: UnitId, hp: i64, cause: &Cause) -> Option<()> {
        let mut healing = vec![by.into(), id.into(), hp.into()];
        self.before("unit_healed", cause, &mut healing)?;
        let restored = self.field.heal(id, healing[2].as_whole()?);
        healing.push(restored.filter(|it| *it > 0)?.into());
        self.emit("unit_healed", cause, &healing)
    }
}
