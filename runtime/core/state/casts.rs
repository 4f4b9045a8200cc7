//! Whether a cast can be made, and if not, why.

use serde::Serialize;

use super::ask::allied;
use super::{Cause, Holder, Instance, Owner, View, World};
use crate::core::catalogue::Selector;
use crate::core::program::{CREDITS, Cast, TargetKind};
use crate::core::stored::Size;
use crate::core::vocabulary::usage;
use crate::packs::error::{Diagnostic, Error};
use crate::packs::value::{HouseId, UnitId, Value};

/// The status under which a unit casts nothing.
pub(crate) const SILENCED: &str = "silenced";

/// A cast that a unit or a house has: all that a button for it shows.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CastInfo {
    /// The full name of its bonus.
    pub name: String,
    /// That bonus's line for people.
    pub summary: String,
    /// `none`, `unit`, `ally`, `enemy` or `point`.
    pub target: &'static str,
    /// In cells; `None` if it reaches anywhere.
    pub range: Option<f64>,
    /// Ticks from one use to the next.
    pub cooldown: u64,
    /// Ticks until the next.
    pub ready_in: u64,
    /// Ticks that it takes.
    pub time: u64,
    /// Ticks until it runs, if it has been begun.
    pub done_in: Option<u64>,
    /// Each meter, or `credits`, with the amount.
    pub cost: Vec<(String, f64)>,
    /// Whether it is used by itself, even by a player; `None` if it has no `auto`.
    pub autocast: Option<bool>,
    /// Why it cannot be used now, at any target.
    pub refusal: Option<String>,
}

/// A cast that has been paid for, and is yet to run.
pub(crate) struct Casting {
    pub definition: usize,
    pub began: u64,
    /// The last tick in which its target was looked at.
    pub checked: u64,
    pub due: u64,
    pub target: Value,
    pub cause: Cause,
}

impl View {
    /// The casts of a unit or a house, in running order.
    pub fn casts(&self, world: &dyn World, caster: impl Into<Holder>) -> Vec<CastInfo> {
        let holder = caster.into();
        let describe = |instance: &Instance| {
            let definition = &self.program.definitions[instance.definition];
            let (cast, params) = (definition.cast.as_ref()?, &instance.params.values);
            let begun = self.castings.get(&holder);
            let begun = begun.filter(|it| it.definition == instance.definition);
            let owner = Owner::new(holder, instance.definition);
            Some(CastInfo {
                name: definition.name.to_string(),
                summary: definition.summary.clone(),
                target: cast.target.name(),
                range: cast.range(params),
                cooldown: cast.ticks("cooldown", params),
                ready_in: instance.ready_at.saturating_sub(self.tick),
                time: cast.ticks("time", params),
                done_in: begun.map(|it| it.due.saturating_sub(self.tick)),
                cost: (cast.cost(params).map(|(name, it)| (name.to_owned(), it))).collect(),
                autocast: (cast.auto.as_ref())
                    .map(|_| instance.autocast.unwrap_or(cast.is_autocast())),
                refusal: self.check_ready(world, owner, 0.0).err(),
            })
        };
        self.instances(holder).iter().filter_map(describe).collect()
    }

    /// The full name of the cast that a unit or a house has begun and not finished.
    #[inline]
    pub fn casting(&self, caster: impl Into<Holder>) -> Option<&str> {
        let begun = self.castings.get(&caster.into())?;
        Some(&self.program.definitions[begun.definition].name)
    }

    /// Whether a cast could be made now but for its range. Gives whether the target is in range too,
    /// so that a host can have the caster walk there first.
    ///
    /// # Errors
    /// [`Error::Usage`] with the reason that it could not.
    pub fn check_cast(
        &self,
        world: &dyn World,
        caster: impl Into<Holder>,
        name: &str,
        target: &Value,
    ) -> Result<bool, Error> {
        let (owner, target) = self.find_cast(caster.into(), name, target).map_err(usage)?;
        let checked = self.check_ready(world, owner, 0.0);
        let checked = checked.and_then(|()| self.check_aim(world, owner, &target));
        checked.map_err(Error::Usage)?;
        Ok(self.check_range(world, owner, &target).is_ok())
    }

    /// The instance that a host means, and its target in the usual form.
    pub(crate) fn find_cast(
        &self,
        holder: Holder,
        name: &str,
        target: &Value,
    ) -> Result<(Owner, Value), Diagnostic> {
        let all = &self.program.definitions;
        let is_meant = |it: &usize| all[*it].name.split_once('.').is_some_and(|it| it.1 == name);
        let own = self.instances(holder).definitions().find(is_meant);
        let index = own.map_or_else(|| self.program.definition(name, None), Ok)?;
        let place = target.as_place().or(target.is_nil().then_some(Value::Nil));
        let place = place.ok_or_else(|| target.mismatch("a target", "a unit or a point"))?;
        all[index].must_suit(holder.home())?;
        all[index].check_target(&place)?;
        Ok((Owner::new(holder, index), place))
    }

    pub(crate) fn cast_of(&self, owner: Owner) -> Option<(&Instance, &Cast)> {
        let cast = self
            .program
            .definitions
            .get(owner.definition)?
            .cast
            .as_ref()?;
        Some((self.instance(owner)?, cast))
    }

    /// The fuel for checking a cast, which looks up the host's words and reads the cast's keys.
    pub(crate) fn price_of_check(&self, owner: Owner) -> u64 {
        let keys = self
            .cast_of(owner)
            .map_or(0, |it| Size::of_value(&it.1.keys).values);
        let others = self
            .belongings(owner.holder)
            .map_or(0, |it| it.attachments.len());
        150 + 10 * keys as u64 + others as u64
    }

    /// All but the target. The house is yet to pay the credits that are `owed`.
    pub(crate) fn check_ready(
        &self,
        world: &dyn World,
        owner: Owner,
        owed: f64,
    ) -> Result<(), String> {
        let (holder, name) = (
            owner.holder,
            &self.program.definitions[owner.definition].name,
        );
        let refuse = |why: std::fmt::Arguments| Err(format!("{} {why}", self.name_of(holder)));
        let (Some((instance, cast)), Some(own)) = (self.cast_of(owner), self.belongings(holder))
        else {
            return refuse(format_args!("does not hold `{name}`"));
        };
        let (wait, rate) = (instance.ready_at.saturating_sub(self.tick), self.time().1);
        let aimer = holder.unit().filter(|_| cast.target != TargetKind::None);
        if !self.is_present(holder) {
            return refuse(format_args!("is dead"));
        } else if own.attachments.has_status(SILENCED) {
            return refuse(format_args!("is silenced"));
        } else if let Some(why) = aimer.and_then(|it| world.why_not_aim(self, it)) {
            return refuse(format_args!("{why}"));
        } else if let Some(other) = self.casting(holder) {
            return refuse(format_args!("is still casting `{other}`"));
        } else if wait > 0 {
            let seconds = libm::ceil(wait as f64 * 10.0 / f64::from(rate)) / 10.0;
            return refuse(format_args!(
                "has `{name}` on cooldown for {seconds} s more"
            ));
        }
        for (what, price) in cast.cost(&instance.params.values) {
            let has = match what {
                CREDITS => self.credits(world, holder) - owed,
                meter => self.meter(holder, meter),
            };
            if has < price {
                let has = libm::floor(has * 100.0) / 100.0;
                return refuse(format_args!("has {has} {what}, and `{name}` costs {price}"));
            }
        }
        Ok(())
    }

    /// Whether its target, which is of the right kind, is one that it may be aimed at.
    pub(crate) fn check_aim(
        &self,
        world: &dyn World,
        owner: Owner,
        target: &Value,
    ) -> Result<(), String> {
        let (Some((_, cast)), Some(id)) = (self.cast_of(owner), target.as_unit()) else {
            return Ok(());
        };
        let name = &self.program.definitions[owner.definition].name;
        let refuse = |why: std::fmt::Arguments| Err(format!("{} {why}", self.name_of(id.into())));
        let living = self.units.get(&id).filter(|it| it.alive);
        let (Some(unit), Some(house)) = (living, self.house_behind(owner.holder)) else {
            return refuse(format_args!("is dead"));
        };
        let (types, is_ally) = (&self.program.types, allied(world, house, unit.house));
        let filter = Selector::new(cast.keys.get("filter"), "type", types);
        match cast.target {
            TargetKind::Ally if !is_ally => refuse(format_args!("is no ally, as `{name}` needs")),
            TargetKind::Enemy if is_ally => refuse(format_args!("is no enemy, as `{name}` needs")),
            _ if !filter.is_ok_and(|it| it.matches(types, unit.type_index)) => {
                refuse(format_args!("does not pass the `filter` of `{name}`"))
            }
            _ if owner.holder == id.into() => Ok(()),
            _ if self.is_immune(id.into(), owner.definition, |_| true) => {
                refuse(format_args!("is immune to `{name}`"))
            }
            _ => (world.why_not_target(self, house, id, !cast.keys.get("filter").is_nil()))
                .map_or(Ok(()), |it| refuse(format_args!("{it}"))),
        }
    }

    pub(crate) fn check_range(
        &self,
        world: &dyn World,
        owner: Owner,
        target: &Value,
    ) -> Result<(), String> {
        let range = (self.cast_of(owner)).and_then(|(it, cast)| cast.range(&it.params.values));
        let distance = range.and_then(|_| self.distance(world, owner.holder.unit()?, target));
        match range.zip(distance).filter(|(range, it)| it > range) {
            Some((range, distance)) => Err(format!(
                "the target is {} cells away, and `{}` has a range of {range}",
                libm::ceil(distance * 100.0) / 100.0,
                self.program.definitions[owner.definition].name
            )),
            None => Ok(()),
        }
    }

    /// Nil if the host does not offer the word.
    fn ask_host(&self, world: &dyn World, word: &str, args: &[Value]) -> Value {
        let query = self.program.words.vocabulary.offered_query(word);
        query.map(|it| world.answer(self, it, args)).into()
    }

    fn credits(&self, world: &dyn World, holder: Holder) -> f64 {
        let house: Option<HouseId> = self.house_behind(holder);
        let credits = self.ask_host(world, "house.credits", &[house.into()]);
        credits.as_number().unwrap_or(0.0)
    }

    /// A unit's place, or a point's own. A game may have only one axis.
    pub(crate) fn point_of(&self, world: &dyn World, place: &Value) -> Option<[f64; 2]> {
        if let [x, y] = place.items() {
            return Some([x.as_number()?, y.as_number()?]);
        }
        self.units.get(&place.as_unit()?)?;
        let axis = |word| {
            self.ask_host(world, word, std::slice::from_ref(place))
                .as_number()
        };
        Some([axis("unit.x")?, axis("unit.y").unwrap_or(0.0)])
    }

    fn distance(&self, world: &dyn World, from: UnitId, to: &Value) -> Option<f64> {
        let between = |to| {
            self.ask_host(world, "unit.distance_to", &[from.into(), to])
                .as_number()
        };
        let by_points = || {
            Some(world.distance(
                self.point_of(world, &from.into())?,
                self.point_of(world, to)?,
            ))
        };
        to.as_unit()
            .and_then(|it| between(it.into()))
            .or_else(by_points)
    }
}
