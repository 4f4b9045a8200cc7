//! Why a script's command, or a scenario's order, would come to nothing.
//!
//! Two things are no mistake, and get no word: naming the dead, and asking for what is so already.

use brevet::{HouseId, UnitId, Value};

use super::Battle;
use crate::arena::figures::{MAX_FIELDS, MAX_UNITS, MAX_WATERS};
use crate::arena::state::{Errand, Order, Stance};
use crate::arena::world::rounds;

impl Battle {
    /// `args` are the command's, with what it is called on first.
    pub(super) fn why_not_obey(&self, command: &str, args: &[Value]) -> Option<String> {
        match (command.split_once('.')?, args) {
            (("unit", verb), [Value::Unit(unit), args @ ..]) => {
                self.why_unit_cannot(self.world.slot(*unit)?, verb, args)
            }
            (("house", verb), [Value::House(house), ..]) if self.world.has_house(*house) => {
                self.why_house_cannot(*house, verb)
            }
            (("world", verb), _) => self.why_world_cannot(verb, args),
            _ => None,
        }
    }

    fn why_unit_cannot(&self, slot: usize, verb: &str, args: &[Value]) -> Option<String> {
        let (world, first) = (&self.world, args.first().unwrap_or(&Value::Nil));
        let other = || world.alive(first.as_unit()?);
        let unless = |is_so: bool, predicate| (!is_so).then(|| self.says(slot, predicate))?;
        let carries_ore = || unless(world.capacity(&self.rt, slot) > 0, "cannot carry ore");
        match verb {
            "heal" => {
                negative("the HP to restore", first).map(|it| it + "; `world.damage` does harm")
            }
            "fire" => self.why_not_fire_extra(slot, other()?, &args[1]),
            "attack" => self.why_not_attack(slot, world[other()?].id),
            "move_to" | "chronoshift" | "scatter" => self.why_not_move(slot),
            "crush" => self
                .why_not_move(slot)
                .or_else(|| self.why_not_act(other()?)),
            "dock" => self.why_not_call_in(slot, Errand::Dock(first.as_unit()?)),
            "enter" => self.why_not_call_in(slot, Errand::Enter(first.as_unit()?)),
            "gather" => self.why_not_act(slot).or_else(carries_ore),
            "deliver" => self.why_not_act(slot).or_else(|| {
                let has_load = rounds(world[slot].load) > 0;
                let has_refinery = self.ore_errand(slot, Order::Deliver).is_some();
                unless(!has_load || has_refinery, "has no refinery to go to")
            }),
            "add_load" if first.as_number()? > 0.0 => carries_ore(),
            "add_ammo" => unless(
                world.spec(slot).data.ammo.is_some(),
                "has no `ammo` to count",
            ),
            "set_stance" => first
                .as_text()?
                .parse::<Stance>()
                .err()
                .map(|it| it.to_string()),
            "lay_mine" => {
                let has_mine = !first.is_nil() || world.spec(slot).data.mine.is_some();
                self.why_not_act(slot)
                    .or_else(|| unless(has_mine, "has no `mine`, and no weapon was named"))
                    .or_else(|| unless(self.can_lay(slot), "is out of ammo"))
            }
            "unload" => unless(
                self.can_unload(slot),
                "has no ground near it for its passengers",
            ),
            _ => None,
        }
    }

    fn why_not_fire_extra(&self, slot: usize, victim: usize, weapon: &Value) -> Option<String> {
        if self.world[victim].transport.is_some() {
            self.says(victim, "is inside a transport")
        } else if self.is_disarmed(slot) {
            self.says(slot, "is disarmed, or has a `fire_rate` of 0")
        } else if weapon.is_nil() && self.world.weapons(&self.rt, slot).next().is_none() {
            self.says(slot, "has no weapon, and none was named")
        } else {
            None
        }
    }

    /// Why it could not enter a host or dock there. A seat may yet come free while it is on its way.
    pub(super) fn why_not_call_in(&self, slot: usize, errand: Errand) -> Option<String> {
        let (Errand::Enter(host) | Errand::Dock(host)) = errand else {
            return None;
        };
        let (world, host) = (&self.world, self.world.alive(host)?);
        let spec = world.spec(host);
        if let Some(reason) = self.why_not_move(slot) {
            return Some(reason).filter(|_| !self.is_inside(slot, world[host].id));
        }
        let predicate = match errand {
            _ if host == slot => "is the unit itself",
            _ if !world.are_friends(slot, host) => "is an enemy's",
            _ if world[host].transport.is_some() => "is inside a transport",
            Errand::Dock(_) if !spec.is_structure() => "is no structure to dock at",
            Errand::Dock(_) => return None,
            _ if spec.data.grinder || self.can_board(slot, host) => return None,
            _ if spec.data.passengers.unwrap_or(0) == 0 => "takes no passengers",
            _ if !spec.carries.include(world.spec(slot)) => {
                return self.says(host, &format!("cannot carry {}", self.label(slot)));
            }
            _ if world.touches(slot, host) => "has no room",
            _ => return None,
        };
        self.says(host, predicate)
    }

    fn is_inside(&self, slot: usize, host: UnitId) -> bool {
        self.world[slot].transport == Some(host)
    }

    fn why_house_cannot(&self, house: HouseId, verb: &str) -> Option<String> {
        match verb {
            "build" => self.why_not_build(house),
            "hold_build" | "cancel_build" => self.why_no_build(house),
            _ => None,
        }
    }

    fn why_world_cannot(&self, verb: &str, args: &[Value]) -> Option<String> {
        let state = &self.world.state;
        let full = |count: usize, most: usize, what: &str| {
            (count >= most).then(|| format!("a battle holds at most {most} {what}"))
        };
        match verb {
            "spawn" => full(self.world.living(), MAX_UNITS, "units"),
            "damage" => negative("`amount`", &args[1]).map(|it| it + "; `unit:heal` mends"),
            "blast" => negative("`amount`", &args[2]).or_else(|| negative("`radius`", &args[5])),
            "add_field" => full(state.fields.len(), MAX_FIELDS, "ore fields")
                .or_else(|| negative("the ore", &args[2])),
            "add_water" => full(state.water.len(), MAX_WATERS, "rectangles of water")
                .or_else(|| negative("the width", &args[2]))
                .or_else(|| negative("the height", &args[3])),
            _ => None,
        }
    }
}

fn negative(what: &str, figure: &Value) -> Option<String> {
    let figure = figure.as_number().filter(|it| *it < 0.0)?;
    Some(format!("{what} must not be negative, but is {figure}"))
}
