//! Answers fields and queries: the runtime's own, and the host's made safe and orderly.

use super::{Holder, Owner, Standing, View};
use crate::core::catalogue::{FILTER_KEYS, SIDES, Selector};
use crate::core::program::{Builtin, Member, Provider};
use crate::core::state::World;
use crate::core::vocabulary::Base;
use crate::packs::error::Diagnostic;
use crate::packs::value::{HouseId, Table, UnitId, Value};

impl View {
    /// Answers with checked `args`, and charges for the units looked through.
    pub(crate) fn ask(
        &self,
        world: &dyn World,
        member: &Member,
        args: &[Value],
    ) -> Result<Value, Diagnostic> {
        let gone = |arg: &Value| {
            arg.as_unit()
                .is_some_and(|id| !self.units.contains_key(&id))
        };
        let answer = match member.provider {
            Provider::Runtime(builtin) => self.builtin(world, member, builtin, args)?,
            Provider::HostQuery(query) if !args.iter().any(gone) => world.answer(self, query, args),
            _ => self.answer_for_dead(member, args),
        };
        match answer {
            Value::List(units) if member.entry.shape.base == Base::Unit => {
                self.charge(units.len() as u64);
                self.filtered(world, member, args, &units)
            }
            answer => Ok(answer),
        }
    }

    /// A field of the host's, for a unit whose standing is at hand.
    #[inline]
    pub(crate) fn host_field(
        &self,
        world: &dyn World,
        member: &Member,
        standing: Standing,
        args: &[Value],
    ) -> Value {
        match member.provider {
            Provider::HostQuery(query) if standing.type_index.is_some() => {
                world.answer(self, query, args)
            }
            _ => self.answer_for_dead(member, args),
        }
    }

    /// An answer about a unit that the host has forgotten, which no script can trip over.
    fn answer_for_dead(&self, member: &Member, args: &[Value]) -> Value {
        let (entry, shape) = (&member.entry, member.entry.shape);
        let grave = args
            .first()
            .and_then(Value::as_unit)
            .and_then(|id| self.graves.get(&id));
        match shape.base {
            _ if entry.kept && grave.is_some() => grave
                .map(|grave| grave.kept.get(entry.member()).clone())
                .into(),
            _ if shape.list => Value::List(Vec::new()),
            _ if shape.optional => Value::Nil,
            // A distance to the dead: beyond any range.
            Base::Number if args.len() > 1 => f64::INFINITY.into(),
            Base::Number | Base::Whole | Base::Exact | Base::Ticks => 0.into(),
            Base::Boolean => false.into(),
            Base::String => "".into(),
            Base::Table | Base::Set => Value::List(Vec::new()),
            _ => Value::Nil,
        }
    }

    fn builtin(
        &self,
        world: &dyn World,
        member: &Member,
        builtin: Builtin,
        args: &[Value],
    ) -> Result<Value, Diagnostic> {
        let program = &self.program;
        let arg = |at: usize| args.get(at).unwrap_or(&Value::Nil);
        let text = |at: usize| arg(at).as_text().unwrap_or_default();
        let id = arg(0).as_unit().unwrap_or(UnitId(0));
        let holder = Holder::of(arg(0));
        let owner = || Ok::<_, Diagnostic>(Owner::new(holder, program.definition(text(1), None)?));
        let house = arg(0)
            .as_house()
            .and_then(|house| self.houses.get(house.0 as usize));
        Ok(match builtin {
            Builtin::UnitId => id.0.into(),
            Builtin::UnitType => self.type_of(id).map(|id| Value::Type(id.into())).into(),
            Builtin::UnitHouse => self.house_in(arg(0)).into(),
            Builtin::Alive => self.alive(id).into(),
            Builtin::Xp => self.xp(id).into(),
            Builtin::Rank => self.rank(id).into(),
            Builtin::NextRankXp => self.next_rank_xp(id).into(),
            Builtin::IsEnemy => self
                .house_in(arg(0))
                .zip(self.house_in(arg(1)))
                .is_some_and(|(a, b)| !allied(world, a, b))
                .into(),
            Builtin::Stat => {
                let stat = program.words.stat(text(1))?;
                let (entry, own) = (&program.words.stats[stat.0], self.belongings(holder));
                let base = (entry.id.and(own).and(holder.unit()))
                    .and_then(|id| world.base_stat(self, id, stat, arg(2).as_text()));
                let base = base.or(entry.default).unwrap_or(0.0);
                self.charge(program.words.stats.len() as u64 / 32);
                own.map_or(base, |it| it.stat(stat, base)).into()
            }
            Builtin::HasStatus => {
                let all = self.units.get(&id).map(|unit| &unit.own.attachments);
                let compared = all.map_or(0, |all| all.len() * (1 + text(1).len() / 128));
                self.charge(compared as u64 / 4);
                all.is_some_and(|all| all.has_status(text(1))).into()
            }
            Builtin::Bonus => self
                .instance(owner()?)
                .map(|it| {
                    Table::from_iter([
                        ("params", it.params.values.clone().into()),
                        ("state", it.state.to_value()),
                    ])
                })
                .into(),
            Builtin::HouseName => house.map(|house| house.name.as_str()).into(),
            Builtin::HouseFaction => house.and_then(|house| house.faction.as_deref()).into(),
            Builtin::HouseProps => house.map(|house| house.props.clone()).into(),
            Builtin::HouseUnits => arg(0)
                .as_house()
                .into_iter()
                .flat_map(|it| self.members(it))
                .collect(),
            Builtin::Stacks => self
                .instance(owner()?)
                .map_or(0, |it| it.params.stacks)
                .into(),
            Builtin::Parent => self.parent(id).into(),
            Builtin::Children => self.children(id).collect(),
            Builtin::Meter => {
                self.charge(program.meters.len() as u64 / 8);
                self.meter(holder, text(1)).into()
            }
            Builtin::Casting => self.casting(holder).into(),
            Builtin::Cooldown => {
                let ready_at = self.instance(owner()?).map_or(0, |it| it.ready_at);
                ready_at.saturating_sub(self.tick).into()
            }
            Builtin::CanCast => {
                let owner = owner()?;
                self.charge(self.price_of_check(owner));
                let checked = (self.check_ready(world, owner, 0.0))
                    .and_then(|()| self.check_aim(world, owner, arg(2)))
                    .and_then(|()| self.check_range(world, owner, arg(2)));
                checked.is_ok().into()
            }
            Builtin::TypeField => {
                let index = program.types.find(text(0))?;
                let mut fields = program.types.all[index].fields(index).into_iter();
                fields
                    .find(|(name, _)| *name == member.entry.member())
                    .map(|(_, value)| value)
                    .into()
            }
            Builtin::Tick => self.tick.into(),
            Builtin::Data => program.data.clone(),
            Builtin::Houses => (0..self.houses.len() as u32).map(HouseId).collect(),
            Builtin::Types => (0..program.types.all.len())
                .map(|index| program.types.value(index))
                .collect(),
            Builtin::Type => program
                .types
                .index(text(0))
                .map(|index| program.types.value(index))
                .into(),
            // The rest are commands.
            _ => Value::Nil,
        })
    }

    /// What a command needs of the units that it names, as it is given.
    #[inline]
    pub(crate) fn check_command(&self, member: &Member, args: &[Value]) -> Result<(), Diagnostic> {
        let (entry, own) = (&member.entry, &args[usize::from(member.has_receiver)..]);
        for (field, unit) in (entry.fields.iter().zip(own)).filter(|it| it.1.as_unit().is_some()) {
            let is_parent = (field.builtin || entry.builtin) && field.name == "parent";
            let (fault, help) = if field.other && args[0] == *unit {
                ("is the unit itself", "name another unit")
            } else if is_parent && !self.is_present(Holder::of(unit)) {
                ("is dead", "look at its `alive` first")
            } else {
                continue;
            };
            let problem = format!("`{}` of `{}` {fault}", field.name, entry.name);
            return Err(Diagnostic::error(problem).help(help));
        }
        Ok(())
    }

    fn house_in(&self, value: &Value) -> Option<HouseId> {
        value.as_house().or_else(|| self.house_of(value.as_unit()?))
    }

    /// The living units of a list that pass the call's filter, oldest first, without the asker.
    fn filtered(
        &self,
        world: &dyn World,
        member: &Member,
        args: &[Value],
        units: &[Value],
    ) -> Result<Value, Diagnostic> {
        let place = member
            .entry
            .fields
            .iter()
            .position(|field| field.shape.base == Base::Filter);
        let filter = place
            .and_then(|at| args.get(at + usize::from(member.has_receiver)))
            .unwrap_or(&Value::Nil);
        filter.check_keys("a filter", &FILTER_KEYS)?;
        let asker = args
            .first()
            .filter(|_| member.has_receiver)
            .unwrap_or(&Value::Nil);
        let selector = Selector::new(filter, "type", &self.program.types)?;
        // Each unit may be compared with each name of these lists.
        let names = ["kind", "tag"].map(|key| filter.get(key).items().len());
        let compared = (units.len() * (names[0] + names[1])) as u64;
        self.charge(compared);
        if compared > self.program.vm.limits.handler_fuel {
            // The call ends as an overrun, so nobody would see the answer.
            return Ok(Value::Nil);
        }
        let side = self.side(filter, asker)?;
        let passes = |id: &UnitId| {
            let Some(unit) = self
                .units
                .get(id)
                .filter(|unit| unit.alive && asker.as_unit() != Some(*id))
            else {
                return false;
            };
            let on_side = match side {
                None => true,
                Some(("own", house)) => house == unit.house,
                Some((side, house)) => allied(world, house, unit.house) == (side == "ally"),
            };
            on_side && selector.matches(&self.program.types, unit.type_index)
        };
        let mut found: Vec<_> = units
            .iter()
            .filter_map(Value::as_unit)
            .filter(passes)
            .collect();
        found.sort_unstable();
        found.dedup();
        Ok(found.into_iter().collect())
    }

    /// A filter's side, and the house that it is seen from.
    fn side<'a>(
        &self,
        filter: &'a Value,
        asker: &Value,
    ) -> Result<Option<(&'a str, HouseId)>, Diagnostic> {
        let side = match filter.get("side") {
            Value::Nil => return Ok(None),
            Value::Text(side) if SIDES.contains(&&**side) => side,
            Value::Text(side) => return Err(Diagnostic::unknown("side", side, SIDES)),
            other => return Err(other.mismatch("`side`", "a string")),
        };
        let of = Some(filter.get("of"))
            .filter(|of| !of.is_nil())
            .unwrap_or(asker);
        let house = self
            .house_in(of)
            .ok_or_else(|| of.mismatch("`of`", "a unit or a house"))?;
        Ok(Some((side, house)))
    }
}

pub(super) fn allied(world: &dyn World, a: HouseId, b: HouseId) -> bool {
    a == b || world.allied(a, b)
}
