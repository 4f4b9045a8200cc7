//! Casts: checked, offered to `before` handlers, paid for, and run at once or after their time.

use super::Runtime;
use crate::core::binding::{Argument, Heard, IssuedCommand, Purpose};
use crate::core::program::{CREDITS, Cast, Handler, TargetKind};
use crate::core::state::{Casting, Cause, Holder, Owner, World};
use crate::core::vocabulary::{EventId, usage};
use crate::packs::error::Error;
use crate::packs::value::Value;

/// The field that `cast` has beyond those of `cast_started` and `cast_broken`.
const BLOCKED: usize = 6;

/// Why a cast was not made.
pub(super) enum Refusal {
    Because(String),
    /// A script cancelled it or failed, which is no mistake of whoever asked.
    Withheld,
}

/// A check does not pass on an answer that the game failed to give.
fn answered(world: &dyn World, check: impl FnOnce() -> Result<(), String>) -> Result<(), String> {
    world.take_failure();
    let verdict = check();
    world.take_failure().map_or(verdict, Err)
}

impl Runtime {
    /// Has a unit or a house use one of its casts, for a player or for the computer. The `target` is
    /// nil, a unit, or a list of x and y. Obey the commands afterwards.
    ///
    /// # Errors
    /// [`Error::Usage`] with the reason, for people. Then nothing has been paid.
    pub fn cast(
        &mut self,
        world: &dyn World,
        caster: impl Into<Holder>,
        name: &str,
        target: &Value,
        cause: &Cause,
    ) -> Result<(), Error> {
        self.announce_arrivals(world);
        let (owner, target) = (self.view.find_cast(caster.into(), name, target)).map_err(usage)?;
        let cast = self.begin_cast(world, owner, target, cause);
        cast.map_err(|refusal| {
            Error::Usage(match refusal {
                Refusal::Because(reason) => reason,
                Refusal::Withheld => format!("a script has cancelled `{name}`"),
            })
        })
    }

    /// Breaks off the cast that a unit or a house has begun, if any, as a new order should.
    #[inline]
    pub fn interrupt(&mut self, world: &dyn World, caster: impl Into<Holder>, cause: &Cause) {
        self.break_cast(world, caster.into(), cause);
    }

    /// Makes those of the [chosen casts](Self::choose_casts) that are in range. Obey the commands
    /// afterwards.
    pub fn autocast(
        &mut self,
        world: &dyn World,
        caster: impl Into<Holder>,
        computer: bool,
        cause: &Cause,
    ) {
        let caster = caster.into();
        for (name, target) in self.choose_casts(world, caster, computer) {
            // Nobody asked for it, so nobody is owed a reason.
            _ = self.cast(world, caster, &name, &target, cause);
        }
    }

    /// Asks the `auto` of each cast that is ready, and gives each cast that has found a target, with
    /// that. It asks those on autocast, and for the `computer` all that are not switched off.
    ///
    /// A target is out of range only if `auto` offered none within it, so a game can walk there
    /// and then [`cast`](Self::cast).
    pub fn choose_casts(
        &mut self,
        world: &dyn World,
        caster: impl Into<Holder>,
        computer: bool,
    ) -> Vec<(String, Value)> {
        let (program, mut chosen) = (self.compiled(), Vec::new());
        if !program.has_auto {
            return chosen;
        }
        self.announce_arrivals(world);
        let (holder, now) = (caster.into(), self.view.tick);
        let wanted = self.view.instances(holder).iter().filter_map(|instance| {
            let cast = program.definitions[instance.definition].cast.as_ref()?;
            let is_on = instance.autocast.unwrap_or(computer || cast.is_autocast());
            let auto = cast
                .auto
                .as_ref()
                .filter(|_| is_on && instance.ready_at <= now)?;
            Some((Owner::new(holder, instance.definition), auto))
        });
        for (owner, auto) in Vec::from_iter(wanted) {
            if self.budget.is_off(owner.definition) {
                continue;
            }
            (self.budget.ledger).bill(owner.definition, self.view.price_of_check(owner));
            self.enforce();
            if self.check_payable(world, owner).is_ok()
                && let Some(answer) =
                    self.call_for_value(world, owner, auto, (Purpose::Read, "auto"), 0)
            {
                match self.first_target(world, owner, &answer) {
                    Ok(target) => {
                        let name = &program.definitions[owner.definition].name;
                        chosen.extend(target.map(|it| (name.to_string(), it)));
                    }
                    Err(problem) => self.fail(owner.definition, problem, &auto.location),
                }
                self.enforce();
            }
        }
        chosen
    }

    /// The best of what an `auto` has offered.
    fn first_target(
        &mut self,
        world: &dyn World,
        owner: Owner,
        answer: &Value,
    ) -> Result<Option<Value>, crate::packs::error::Diagnostic> {
        let (view, mut distant) = (&self.view, None);
        let definition = &view.program.definitions[owner.definition];
        let offers = match answer {
            Value::Nil | Value::Bool(false) => &[],
            Value::List(all) if answer.as_place().is_none() => &all[..],
            one => std::slice::from_ref(one),
        };
        let kind = definition.must_cast()?.target;
        if kind == TargetKind::None {
            return Ok(offers.first().map(|_| Value::Nil));
        }
        for offer in offers {
            (self.budget.ledger).bill(owner.definition, view.price_of_check(owner));
            let place = offer.as_place();
            let mut target = place.ok_or_else(|| {
                offer.mismatch("what `auto` returns", "a unit, a point or a list of those")
            })?;
            if kind == TargetKind::Point {
                let Some(point) = view.point_of(world, &target) else {
                    continue;
                };
                target = point.into_iter().collect();
            }
            definition.check_target(&target)?;
            if view.check_aim(world, owner, &target).is_ok() {
                if view.check_range(world, owner, &target).is_ok() {
                    return Ok(Some(target));
                }
                distant = distant.or(Some(target));
            }
        }
        Ok(distant)
    }

    fn check_payable(&self, world: &dyn World, owner: Owner) -> Result<(), String> {
        if self.budget.is_off(owner.definition) {
            let name = &self.view.program.definitions[owner.definition].name;
            return Err(format!("`{name}` is switched off"));
        }
        let owed = self
            .view
            .house_behind(owner.holder)
            .map_or(0.0, |it| self.queue.owed_by(it));
        self.view.check_ready(world, owner, owed)
    }

    fn check_reach(&self, world: &dyn World, owner: Owner, target: &Value) -> Result<(), String> {
        self.view.check_aim(world, owner, target)?;
        self.view.check_range(world, owner, target)
    }

    pub(super) fn begin_cast(
        &mut self,
        world: &dyn World,
        owner: Owner,
        target: Value,
        cause: &Cause,
    ) -> Result<(), Refusal> {
        self.charge(cause, self.view.price_of_check(owner));
        answered(world, || {
            self.check_payable(world, owner)?;
            self.check_reach(world, owner, &target)
        })
        .map_err(Refusal::Because)?;
        let mut fields = self.cast_fields(owner, &target);
        if !self.before(world, EventId::CAST, cause, &mut fields) {
            return Err(Refusal::Withheld);
        }
        // Those handlers may have drawn on its meters.
        answered(world, || self.check_payable(world, owner)).map_err(Refusal::Because)?;
        let (program, now) = (self.compiled(), self.view.tick);
        let (instance, cast) = self.view.cast_of(owner).ok_or(Refusal::Withheld)?;
        let (params, was_ready) = (instance.params.clone(), instance.ready_at);
        let [cooldown, time] = ["cooldown", "time"].map(|it| cast.ticks(it, &params.values));
        let cast = program.definitions[owner.definition].cast.iter();
        let cost = || cast.clone().flat_map(|it| it.cost(&params.values));
        let pay = |runtime: &mut Self, sign: f64, ready_at: u64| {
            cost()
                .for_each(|(meter, it)| runtime.view.add_to_meter(owner.holder, meter, sign * it));
            runtime.view.edit(owner, |it| it.ready_at = ready_at);
        };
        pay(self, -1.0, now + cooldown);
        let is_blocked = fields[BLOCKED] == Value::Bool(true);
        let time = if is_blocked { 0 } else { time };
        if time == 0 && !is_blocked && !self.run_cast(world, owner, &fields, cause, |it| &it.run) {
            pay(self, 1.0, was_ready);
            return Err(Refusal::Withheld);
        }
        if let Some((_, credits)) = cost().find(|it| it.0 == CREDITS)
            && let Ok(charge) = program.words.member("house.add_credits")
            && let Ok(args) =
                program.arguments(charge, &[fields[1].clone(), (-credits).into()], None)
        {
            self.queue
                .pay(IssuedCommand::new(charge, args), cause.clone());
        }
        if time > 0 {
            let casting = Casting {
                definition: owner.definition,
                began: now,
                checked: now,
                due: now + time,
                target,
                cause: cause.clone(),
            };
            (self.schedule).set_casting(&mut self.view, owner.holder, Some(casting));
        }
        match time {
            0 => self.emit(world, EventId::CAST, cause, &fields),
            _ => self.emit(world, EventId::CAST_STARTED, cause, &fields[..BLOCKED]),
        }
        Ok(())
    }

    /// As `cast` and its like declare them.
    fn cast_fields(&self, owner: Owner, target: &Value) -> [Value; 7] {
        let axis = |at: usize| target.items().get(at).cloned().into();
        [
            owner.holder.unit().into(),
            self.view.house_behind(owner.holder).into(),
            self.view.program.definitions[owner.definition]
                .name
                .clone()
                .into(),
            target.as_unit().into(),
            axis(0),
            axis(1),
            false.into(),
        ]
    }

    /// Calls its `run` or its `tick`. False if that fails, or cancels the cast.
    fn run_cast(
        &mut self,
        world: &dyn World,
        owner: Owner,
        fields: &[Value],
        cause: &Cause,
        which: fn(&Cast) -> &Option<Handler>,
    ) -> bool {
        let program = self.compiled();
        let heard = Heard {
            event: &program.events[EventId::CAST.0],
            before: true,
            fields,
            cause,
        };
        self.budget.ledger.hear(&program, cause);
        let cast = program.definitions[owner.definition].cast.as_ref();
        let mut call = |handler| {
            self.act(world, (owner, None), handler, Some(&heard), Argument::Event)
                && !self.scratch.effects.cancelled
        };
        cast.is_some_and(|it| which(it).as_ref().is_none_or(&mut call))
    }

    /// One tick of a cast that takes time, which goes on only while its target fits and is in range.
    pub(super) fn continue_cast(&mut self, world: &dyn World, holder: Holder) {
        let Some(mut begun) = self.schedule.set_casting(&mut self.view, holder, None) else {
            return;
        };
        let (owner, now) = (Owner::new(holder, begun.definition), self.view.tick);
        let (fields, cause) = (self.cast_fields(owner, &begun.target), begun.cause.clone());
        (self.budget.ledger).bill(owner.definition, self.view.price_of_check(owner));
        self.enforce();
        let every =
            (self.view.cast_of(owner)).map(|(it, cast)| cast.ticks("every", &it.params.values));
        let is_beat = every.is_some_and(|it| now.saturating_sub(begun.began) % it.max(1) == 0);
        let holds = every.is_some()
            && !self.budget.is_off(owner.definition)
            && answered(world, || self.check_reach(world, owner, &begun.target)).is_ok()
            && (!is_beat || self.run_cast(world, owner, &fields, &cause, |it| &it.tick));
        if holds && now < begun.due {
            begun.checked = now;
            self.schedule
                .set_casting(&mut self.view, holder, Some(begun));
        } else if holds && self.run_cast(world, owner, &fields, &cause, |it| &it.run) {
            self.emit(world, EventId::CAST, &cause, &fields);
        } else {
            self.emit(world, EventId::CAST_BROKEN, &cause, &fields[..BLOCKED]);
        }
    }

    #[inline]
    pub(super) fn break_cast(&mut self, world: &dyn World, holder: Holder, cause: &Cause) {
        if self.view.casting(holder).is_some()
            && let Some(begun) = self.schedule.set_casting(&mut self.view, holder, None)
        {
            let fields = self.cast_fields(Owner::new(holder, begun.definition), &begun.target);
            self.emit(world, EventId::CAST_BROKEN, cause, &fields[..BLOCKED]);
        }
    }
}
