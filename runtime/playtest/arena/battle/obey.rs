//! The commands that scripts can give: each is refused with its reason, or calls a mechanism.
//!
//! The runtime has checked the arguments' types, and that the unit acted on is alive. Figures may
//! still be of any size, and other units may be long dead. Two things are no mistake, and get no
//! word: naming the dead, and asking for what is so already.

use brevet::{Cause, Command, Diagnostic, HouseId, UnitId, Value};

use super::Battle;
use crate::arena::figures::{
    self, MAX_FIELDS, MAX_MINES, MAX_UNITS, MAX_WATERS, THOUSANDTHS, rounds,
};
use crate::arena::geometry::{leptons, point};
use crate::arena::parts::{Blast, Strike, Which};
use crate::arena::queries::{
    Refusal, Verdict, check_has_build, check_queue_has_room, check_room, require,
};
use crate::arena::scenario::Field;
use crate::arena::words::{HouseVerb, UnitVerb, VERBS, Verb, WorldVerb};
use crate::arena::work::JUDGE;
use crate::arena::world::{Errand, Order};

impl Battle {
    pub(super) fn obey(&mut self, command: &Command) {
        let cause = &command.cause;
        let verdict = match (VERBS[command.id.index()].0, command.args.as_slice()) {
            (Verb::Unit(verb), [Value::Unit(unit), args @ ..]) => match self.world.slot(*unit) {
                Some(slot) => self.command_unit(slot, verb, args, command.by, cause),
                None => Ok(()),
            },
            (Verb::House(verb), [Value::House(id), args @ ..]) if self.world.has_house(*id) => {
                self.command_house(*id, verb, args, cause)
            }
            (Verb::World(verb), args) => self.command_world(verb, args, cause),
            _ => Ok(()),
        };
        if let Err(reason) = verdict {
            self.rt.ignored(command, reason);
        }
    }

    /// `by` is the unit whose bonus gave the command.
    pub(super) fn command_unit(
        &mut self,
        slot: usize,
        verb: UnitVerb,
        args: &[Value],
        by: Option<UnitId>,
        cause: &Cause,
    ) -> Verdict {
        let (unit, first) = (self.get(slot), args.first().unwrap_or(&Value::Nil));
        let other = first.as_unit().and_then(|id| unit.other_alive(id));
        match verb {
            UnitVerb::Heal => {
                not_negative("the HP to restore", first, "; `world.damage` does harm")?;
                self.heal(slot, by, figures::amount(first), cause);
            }
            UnitVerb::Fire => {
                let Some(victim) = other else { return Ok(()) };
                victim.check_outside()?;
                victim.require(!victim.spec().is_prop(), "is a prop, and nobody's target")?;
                unit.check_not_disarmed()?;
                let has_weapon = !args[1].is_nil() || unit.weapons().next().is_some();
                unit.require(has_weapon, "has no weapon, and none was named")?;
                self.fire_extra(slot, victim.slot, args, cause);
            }
            UnitVerb::Attack => {
                let Some(victim) = other else { return Ok(()) };
                unit.check_attack(&victim)?;
                self.order_attack(slot, victim.id, cause);
            }
            UnitVerb::MoveTo => {
                unit.check_mobile()?;
                self.order_errand(slot, Errand::Move(point(args)), cause);
            }
            UnitVerb::Crush => {
                unit.check_mobile()?;
                other.map_or(Ok(()), |other| other.check_active())?;
                self.send_to(slot, first.as_unit().map(Errand::Crush), cause)?;
            }
            UnitVerb::Dock => self.send_to(slot, first.as_unit().map(Errand::Dock), cause)?,
            UnitVerb::Enter => self.send_to(slot, first.as_unit().map(Errand::Enter), cause)?,
            UnitVerb::Gather => {
                unit.check_active()?;
                unit.check_carries_ore()?;
                self.order_ore(slot, Order::Gather, cause);
            }
            UnitVerb::Deliver => {
                unit.check_active()?;
                if rounds(unit.load) == 0 {
                    unit.check_carries_ore()?;
                }
                let can = rounds(unit.load) == 0 || unit.ore_errand(Order::Deliver).is_some();
                unit.require(can, "has no refinery to go to")?;
                self.order_ore(slot, Order::Deliver, cause);
            }
            UnitVerb::Stop => self.stop(slot, cause),
            UnitVerb::SetStance => {
                let name = first.as_text().unwrap_or_default();
                self.world.work.add(name.len(), JUDGE);
                let stance = name.parse();
                let stance = stance.map_err(|it: Diagnostic| Refusal(it.to_string()))?;
                self.set_stance(slot, stance, cause);
            }
            UnitVerb::SetWait => {
                self.set_wait(slot, (!first.is_nil()).then(|| figures::ticks(first)));
            }
            UnitVerb::AddAmmo => {
                unit.require(unit.ammo().is_some(), "has no `ammo` to count")?;
                self.world.add_ammo(slot, thousandths(first));
            }
            UnitVerb::AddLoad => {
                if first.as_number() > Some(0.0) {
                    unit.check_carries_ore()?;
                }
                let change = thousandths(first).clamp(-unit.load, unit.room_for_ore());
                self.world[slot].load += change;
            }
            UnitVerb::Scatter => {
                unit.check_mobile()?;
                let threat = first.as_unit().and_then(|id| self.world.slot(id));
                self.world.scatter(slot, threat);
            }
            UnitVerb::LayMine => {
                unit.check_active()?;
                let has_mine = !first.is_nil() || unit.spec().data.mine.is_some();
                unit.require(has_mine, "has no `mine`, and no weapon was named")?;
                unit.require(unit.has_mine_left(), "is out of ammo")?;
                check_room(self.world.state.mines.count(), MAX_MINES, "mines")?;
                self.lay_mine(slot, first.as_text(), cause);
            }
            UnitVerb::Chronoshift => {
                unit.check_mobile()?;
                self.chronoshift(slot, point(args), cause);
            }
            UnitVerb::Unload => {
                let can = self.world.can_unload(slot);
                unit.require(can, "has no ground near it for its passengers")?;
                self.unload(slot, cause);
            }
            UnitVerb::ReplaceWith => {
                if let Some(spec) = self.world.specs.type_in(first) {
                    self.replace(slot, spec, cause);
                }
            }
            UnitVerb::SetHouse => {
                if let Some(house) = first.as_house().filter(|it| self.world.has_house(*it)) {
                    self.set_house(slot, house, cause);
                }
            }
            UnitVerb::PutInside => {
                let Some(host) = other else { return Ok(()) };
                if unit.transport() != Some(host.id) || !unit.is_stowed() {
                    unit.check_put_inside(&host)?;
                    self.stow(slot, Some(host.slot), cause);
                }
            }
            UnitVerb::LeaveMap => self.stow(slot, None, cause),
            UnitVerb::PutAt => {
                require(
                    args[0].is_nil() == args[1].is_nil(),
                    "it takes both `x` and `y`, or neither",
                )?;
                self.put_at(slot, (!first.is_nil()).then(|| point(args)), cause);
            }
            UnitVerb::Face => {
                let way = self.world.terrain().map.nearest(point(args)) - unit.position();
                self.world[slot].motion.facing = way;
            }
            UnitVerb::LoseHp => {
                let amount = first.as_whole().unwrap_or(0);
                require(amount >= 0, "the amount is negative")?;
                self.lose_hp(slot, amount, cause);
            }
            UnitVerb::Sell => self.sell(slot, cause),
            UnitVerb::Destroy => self.destroy(slot, cause),
            UnitVerb::Remove => self.remove(slot, cause),
        }
        Ok(())
    }

    fn send_to(&mut self, slot: usize, errand: Option<Errand>, cause: &Cause) -> Verdict {
        if let Some(errand) = errand {
            self.get(slot).check_visit(errand)?;
            self.order_errand(slot, errand, cause);
        }
        Ok(())
    }

    fn command_house(
        &mut self,
        id: HouseId,
        verb: HouseVerb,
        args: &[Value],
        cause: &Cause,
    ) -> Verdict {
        let house = &mut self.world[id];
        match verb {
            HouseVerb::AddCredits => house.add_credits(figures::credits(&args[0])),
            HouseVerb::Build => {
                check_queue_has_room(house)?;
                self.enqueue(id, args[0].as_text().unwrap_or_default(), cause);
            }
            HouseVerb::HoldBuild => {
                check_has_build(house)?;
                house.hold_build(Which::First, args[0].as_bool().unwrap_or(true));
            }
            HouseVerb::CancelBuild => {
                check_has_build(house)?;
                house.cancel_build(Which::First);
            }
            HouseVerb::PayBack => {
                let spec = self.world.specs.type_in(&args[0]);
                let quote = spec.and_then(|spec| self.price(id, spec, cause));
                self.world[id].add_credits(quote.map_or(0, |quote| quote.price));
            }
            HouseVerb::Lose => house.has_lost = true,
            HouseVerb::Win => {
                require(!house.defeated, format_args!("{} is defeated", house.name))?;
                self.world.state.victor.get_or_insert(id);
            }
            HouseVerb::FireSale => self.fire_sale(id, cause),
        }
        Ok(())
    }

    fn command_world(&mut self, verb: WorldVerb, args: &[Value], cause: &Cause) -> Verdict {
        let world = &mut self.world;
        let strike = |amount: usize| {
            let (warhead, attacker) = (args[amount + 1].as_text(), &args[amount + 2]);
            let attacker = world.attacker(&self.rt, attacker, None);
            Strike::new(attacker, figures::amount(&args[amount]), warhead, cause)
        };
        match verb {
            WorldVerb::Spawn => {
                check_room(world.living(), MAX_UNITS, "units")?;
                let house = args[1].as_house().filter(|house| world.has_house(*house));
                if let (Some(spec), Some(house)) = (world.specs.type_in(&args[0]), house) {
                    self.create_or_warn(spec, house, point(&args[2..]), cause);
                }
            }
            WorldVerb::Damage => {
                not_negative("`amount`", &args[1], "; `unit:heal` mends")?;
                if let Some(victim) = args[0].as_unit().and_then(|unit| world.alive(unit)) {
                    let strike = strike(1);
                    self.hit(&strike, victim, None);
                }
            }
            WorldVerb::Blast => {
                not_negative("`amount`", &args[2], "")?;
                not_negative("`radius`", &args[5], "")?;
                let usual = world.specs.blast_reach(args[3].as_text());
                let blast = Blast {
                    strike: strike(2),
                    at: point(args),
                    reach: args[5].as_number().map_or(usual, leptons),
                    aloft: None,
                };
                self.check_blasts_left()?;
                self.explode(&blast, blast.at);
            }
            WorldVerb::AddField => {
                check_room(world.state.fields.all().len(), MAX_FIELDS, "ore fields")?;
                not_negative("the ore", &args[2], "")?;
                let ore = figures::amount(&args[2]);
                world.add_field(point(args), Field::usual_radius(), ore);
            }
            WorldVerb::AddWater => {
                check_room(world.water().len(), MAX_WATERS, "rectangles of water")?;
                not_negative("the width", &args[2], "")?;
                not_negative("the height", &args[3], "")?;
                world.add_water(point(args), point(&args[2..]));
            }
            WorldVerb::SetShortGame => world.state.short_game = args[0].as_bool() == Some(true),
        }
        Ok(())
    }
}

fn thousandths(count: &Value) -> i64 {
    figures::change(count) * THOUSANDTHS
}

fn not_negative(what: &str, figure: &Value, hint: &str) -> Verdict {
    figure
        .as_number()
        .filter(|it| *it < 0.0)
        .map_or(Ok(()), |it| {
            Err(Refusal(format!(
                "{what} must not be negative, but is {it}{hint}"
            )))
        })
}
