//! The calls of a running match. Each is the runtime's method of the same name, once it is checked.

use brevet::{Carried, Cause, Command, Diagnostic, Dropped, HouseId, UnitId, Value};

use crate::callbacks::Callbacks;
use crate::error::{Error, ErrorKind};
use crate::running::Match;
use crate::values::{self, check, check_fields, finite, holder, living, spawned};
use crate::words::Word;

/// `None` for the empty text, which stands for an event that no shot has carried.
#[inline(always)]
fn read_carried(text: &str) -> Result<Option<Carried>, Error> {
    fn read(text: &str) -> Result<Carried, Error> {
        let refuse = |_| Error::usage("what a shot has carried must be passed as it was given");
        serde_json::from_str(text).map_err(refuse)
    }
    (!text.is_empty()).then(|| read(text)).transpose()
}

/// An order that no match could obey is the programmer's mistake, and no reason for a player.
fn refusal(
    runtime: &brevet::Runtime,
    caster: &Value,
    name: &str,
    target: &Value,
    why: brevet::Error,
) -> Error {
    match (runtime.program()).check_cast(name, caster.as_house().is_some(), target) {
        Ok(()) => Error::new(ErrorKind::Refused, why),
        Err(_) => why.into(),
    }
}

/// These only read, so a callback may call them.
impl<C: Callbacks> Match<C> {
    /// Ticks since the match began.
    pub fn tick(&self) -> Result<u64, Error> {
        self.look(|view| Ok(view.tick()))
    }

    /// A unit's stat, given its base.
    #[inline]
    pub fn stat(&self, unit: UnitId, stat: Word, base: f64) -> Result<f64, Error> {
        let (stat, base) = (self.words().stat(stat)?, finite(base)?);
        self.look(|view| Ok(view.stat(spawned(view, unit)?, stat, base)))
    }

    /// Whether a unit has a status.
    #[inline]
    pub fn has_status(&self, unit: UnitId, status: Word) -> Result<bool, Error> {
        let status = self.words().status(status)?;
        self.look(|view| Ok(view.has_status(spawned(view, unit)?, status)))
    }

    /// Reads what the runtime knows of a unit that has been spawned.
    pub fn unit<R>(&self, unit: UnitId, read: impl FnOnce(&brevet::View) -> R) -> Result<R, Error> {
        self.look(|view| spawned(view, unit).map(|_| read(view)))
    }

    /// Bills the script that is asking, or with a cause the bonus behind that.
    pub fn charge(&self, cause: Option<&Cause>, fuel: u64) -> Result<(), Error> {
        match cause {
            Some(cause) => self.tell(|runtime| runtime.charge(cause, fuel)),
            None => self.look(|view| {
                view.charge(fuel);
                Ok(())
            }),
        }
    }
}

impl<C: Callbacks> Match<C> {
    #[inline]
    fn tell(&self, job: impl FnOnce(&mut brevet::Runtime)) -> Result<(), Error> {
        self.act(|runtime, _| {
            job(runtime);
            Ok(())
        })
    }

    /// The same for a unit that must be alive.
    fn tell_of(
        &self,
        unit: UnitId,
        job: impl FnOnce(&mut brevet::Runtime, &dyn brevet::World),
    ) -> Result<(), Error> {
        self.act(|runtime, world| living(runtime, unit).map(|_| job(runtime, world)))
    }

    /// Adds a house, or changes the one of that name.
    pub fn add_house(
        &self,
        name: &str,
        faction: Option<&str>,
        props: &Value,
    ) -> Result<HouseId, Error> {
        self.act(|it, _| Ok(it.add_house(name, faction, values::props(it, props)?)))
    }

    /// Registers a unit.
    pub fn spawn(
        &self,
        type_id: &str,
        house: HouseId,
        rank: u32,
        cause: &Cause,
    ) -> Result<UnitId, Error> {
        self.act(|runtime, _| Ok(runtime.spawn(type_id, house, rank, cause)?))
    }

    /// Ends a unit.
    pub fn despawn(&self, unit: UnitId) -> Result<(), Error> {
        self.tell_of(unit, |runtime, _| runtime.despawn(unit))
    }

    /// Turns a unit into another type.
    pub fn replace(&self, unit: UnitId, type_id: &str, cause: &Cause) -> Result<(), Error> {
        self.act(|it, world| Ok(it.replace(world, living(it, unit)?, type_id, cause)?))
    }

    /// Gives a unit to another house.
    pub fn set_house(&self, unit: UnitId, house: HouseId, cause: &Cause) -> Result<(), Error> {
        self.act(|it, world| Ok(it.set_house(world, living(it, unit)?, house, cause)?))
    }

    /// Awards XP.
    pub fn add_xp(&self, unit: UnitId, amount: i64, cause: &Cause) -> Result<(), Error> {
        self.tell_of(unit, |it, world| it.add_xp(world, unit, amount, cause))
    }

    /// Gives a unit a rank.
    pub fn set_rank(&self, unit: UnitId, rank: u32, cause: &Cause) -> Result<(), Error> {
        self.tell_of(unit, |it, world| it.set_rank(world, unit, rank, cause))
    }

    /// Puts a status on a unit.
    pub fn add_status(
        &self,
        unit: UnitId,
        status: Word,
        ticks: Option<u32>,
        cause: &Cause,
    ) -> Result<(), Error> {
        let status = self.words().status(status)?;
        self.tell_of(unit, |it, world| {
            it.add_status(world, unit, status, ticks, cause)
        })
    }

    /// Removes a status that the game added.
    pub fn remove_status(&self, unit: UnitId, status: Word, cause: &Cause) -> Result<(), Error> {
        let status = self.words().status(status)?;
        self.tell_of(unit, |it, world| {
            it.remove_status(world, unit, status, cause)
        })
    }

    /// Moves on to the next tick.
    pub fn advance(&self) -> Result<(), Error> {
        self.tell(brevet::Runtime::advance)
    }

    /// Whether any script listens for an event.
    #[inline]
    pub fn is_heard(&self, event: Word) -> Result<bool, Error> {
        let (event, _) = self.words().event(event)?;
        self.act(|runtime, _| Ok(runtime.is_heard(event)))
    }

    /// The bonuses that a shot leaves with, as text that a game can keep and save.
    pub fn carry(&self, unit: UnitId, event: Word) -> Result<String, Error> {
        let (event, _) = self.words().event(event)?;
        let carried = self.act(|it, _| Ok(it.carry(spawned(it, unit)?, event)))?;
        Ok(serde_json::json!(carried).to_string())
    }

    /// Lets scripts amend an event, or cancel it. `carried` is empty, or what [`carry`](Self::carry) gave.
    ///
    /// `proceed` and the fields also hold where a callback has failed, since the other handlers have run.
    #[inline]
    pub fn before(
        &self,
        event: Word,
        cause: &Cause,
        fields: &mut [Value],
        carried: &str,
        proceed: &mut bool,
    ) -> Result<(), Error> {
        let ((event, entry), carried) = (self.words().event(event)?, read_carried(carried)?);
        self.act(|runtime, world| {
            check_fields(runtime, entry, true, fields)?;
            *proceed = match &carried {
                None => runtime.before(world, event, cause, fields),
                Some(carried) => runtime.before_carried(world, event, cause, fields, carried),
            };
            Ok(())
        })
    }

    /// Tells scripts of an event.
    #[inline]
    pub fn emit(
        &self,
        event: Word,
        cause: &Cause,
        fields: &[Value],
        carried: &str,
    ) -> Result<(), Error> {
        let ((event, entry), carried) = (self.words().event(event)?, read_carried(carried)?);
        self.act(|runtime, world| {
            check_fields(runtime, entry, false, fields)?;
            match &carried {
                None => runtime.emit(world, event, cause, fields),
                Some(carried) => runtime.emit_carried(world, event, cause, fields, carried),
            }
            Ok(())
        })
    }

    /// Has `read` convert the next command, if there is one. No command is lost to an error.
    #[inline]
    pub fn next_command<R>(&self, read: impl FnOnce(&Command) -> R) -> Result<Option<R>, Error> {
        self.act(|runtime, world| {
            if !self.is_command_held.get()
                && let Some(command) = runtime.next_command(world)
            {
                *self.command.borrow_mut() = Some(command);
                self.is_command_held.set(true);
            }
            Ok(())
        })?;
        let is_there = self.is_command_held.take();
        Ok(self
            .command
            .borrow()
            .as_ref()
            .filter(|_| is_there)
            .map(read))
    }

    /// Says why the game did nothing about the last command.
    pub fn ignored(&self, reason: &str) -> Result<(), Error> {
        self.act(|runtime, _| {
            let command = self.command.borrow();
            let command = command
                .as_ref()
                .ok_or_else(|| Error::usage("no command has been given"))?;
            runtime.ignored(command, reason);
            Ok(())
        })
    }

    /// Has a unit or a house use a cast. A refusal is an error.
    pub fn cast(
        &self,
        caster: &Value,
        name: &str,
        target: &Value,
        cause: &Cause,
    ) -> Result<(), Error> {
        self.act(|it, world| {
            check(it, target)?;
            let cast = it.cast(world, holder(it, caster)?, name, target, cause);
            cast.map_err(|why| refusal(it, caster, name, target, why))
        })
    }

    /// Whether the target of a cast that could otherwise be made is in range.
    pub fn check_cast(&self, caster: &Value, name: &str, target: &Value) -> Result<bool, Error> {
        self.act(|it, world| {
            check(it, target)?;
            let checked = it.check_cast(world, holder(it, caster)?, name, target);
            checked.map_err(|why| refusal(it, caster, name, target, why))
        })
    }

    /// Breaks off a cast.
    pub fn interrupt(&self, caster: &Value, cause: &Cause) -> Result<(), Error> {
        self.act(|it, world| holder(it, caster).map(|caster| it.interrupt(world, caster, cause)))
    }

    /// Makes the casts that find a target by themselves.
    pub fn autocast(&self, caster: &Value, computer: bool, cause: &Cause) -> Result<(), Error> {
        self.act(|it, world| {
            holder(it, caster).map(|caster| it.autocast(world, caster, computer, cause))
        })
    }

    /// Reads a field, asks a query or queues a command by its name.
    pub fn call(&self, name: &str, args: &[Value]) -> Result<Value, Error> {
        self.act(|runtime, world| {
            args.iter().try_for_each(|it| check(runtime, it))?;
            Ok(runtime.call(world, name, args)?)
        })
    }

    /// Raises any event by its name. Gives its fields, or nil if it was cancelled.
    pub fn raise(&self, name: &str, fields: &Value) -> Result<Value, Error> {
        self.act(|runtime, world| {
            check(runtime, fields)?;
            Ok(runtime.raise(world, name, fields)?.into())
        })
    }

    /// Runs some Lua, and gives the list of its results.
    pub fn eval(&self, source: &str, unit: Option<UnitId>) -> Result<Value, Error> {
        self.act(|runtime, world| {
            let unit = unit.map(|it| spawned(runtime, it)).transpose()?;
            Ok(Value::List(runtime.eval_all(world, source, unit)?))
        })
    }

    /// Starts or stops giving a notice for each event.
    pub fn trace(&self, on: bool) -> Result<(), Error> {
        self.tell(|runtime| runtime.trace(on))
    }

    /// Starts timing calls afresh, or stops.
    pub fn profile(&self, on: bool) -> Result<(), Error> {
        self.tell(|runtime| runtime.profile(on))
    }

    /// Adds something of the game's own to what a reload or a load could not carry over.
    pub fn report_dropped(
        &self,
        kind: &str,
        name: &str,
        holders: usize,
        what: &str,
    ) -> Result<(), Error> {
        let dropped = Dropped::new(kind, name, holders, Diagnostic::warning(what));
        self.tell(|runtime| runtime.report_dropped(dropped))
    }
}
