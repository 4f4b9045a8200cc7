//! The node's calls that change a match.

use brevet::{Entry, Value};
use brevet_bridge::{Error, Word, WordKind};
use godot::prelude::*;

use super::{Brevet, with};
use crate::cause::BrevetCause as Cause;
use crate::state::Running;
use crate::values::{self, ANY, count, house_id, read, unit_id};

fn event_named<'a>(running: &'a Running, name: &str) -> Result<(Word, &'a Entry), Error> {
    let word = running.words().find(WordKind::Event, name)?;
    Ok((
        word,
        running.words().entry(word).expect("it has just been found"),
    ))
}

fn join(running: &Running, name: &str, faction: &str, props: &Value) -> Result<i64, Error> {
    let faction = Some(faction).filter(|it| !it.is_empty());
    Ok(running.add_house(name, faction, props)?.0.into())
}

#[godot_api(secondary)]
impl Brevet {
    /// Adds a house, or changes the one of that name. Returns its id, which counts from 0, or -1.
    #[func(gd_self)]
    fn add_house(this: Gd<Self>, name: String, #[opt(default = "")] faction: GString) -> i64 {
        with(&this, |it| {
            join(it, &name, &faction.to_string(), &Value::Nil)
        })
        .unwrap_or(-1)
    }

    /// The same, with a Dictionary that scripts read as `house.props`.
    #[func(gd_self)]
    fn add_house_with(this: Gd<Self>, name: String, faction: String, props: Variant) -> i64 {
        with(&this, |it| join(it, &name, &faction, &read(&props, ANY)?)).unwrap_or(-1)
    }

    /// Registers a unit. Returns its id, which counts from 1, or 0.
    #[func(gd_self)]
    fn spawn(
        this: Gd<Self>,
        type_id: String,
        house: i64,
        cause: Variant,
        #[opt(default = 0)] rank: i64,
    ) -> i64 {
        let spawn = |it: &Running| {
            it.spawn(
                &type_id,
                house_id(house)?,
                count("a rank", rank)?,
                &Cause::read(&cause)?,
            )
        };
        with(&this, spawn).map_or(0, |it| it.0.into())
    }

    /// Ends a unit. Do it before you emit the hit that killed it, and answer for it until you have obeyed.
    #[func(gd_self)]
    fn despawn(this: Gd<Self>, unit: i64) -> bool {
        with(&this, |it| it.despawn(unit_id(unit)?)).is_some()
    }

    /// Turns a unit into another type.
    #[func(gd_self)]
    fn replace(this: Gd<Self>, unit: i64, type_id: String, cause: Variant) -> bool {
        with(&this, |it| {
            it.replace(unit_id(unit)?, &type_id, &Cause::read(&cause)?)
        })
        .is_some()
    }

    /// Gives a unit to another house.
    #[func(gd_self)]
    fn set_house(this: Gd<Self>, unit: i64, house: i64, cause: Variant) -> bool {
        with(&this, |it| {
            it.set_house(unit_id(unit)?, house_id(house)?, &Cause::read(&cause)?)
        })
        .is_some()
    }

    /// Awards XP.
    #[func(gd_self)]
    fn add_xp(this: Gd<Self>, unit: i64, amount: i64, cause: Variant) -> bool {
        with(&this, |it| {
            it.add_xp(unit_id(unit)?, amount, &Cause::read(&cause)?)
        })
        .is_some()
    }

    /// Gives a unit a rank.
    #[func(gd_self)]
    fn set_rank(this: Gd<Self>, unit: i64, rank: i64, cause: Variant) -> bool {
        with(&this, |it| {
            it.set_rank(
                unit_id(unit)?,
                count("a rank", rank)?,
                &Cause::read(&cause)?,
            )
        })
        .is_some()
    }

    /// Puts a status on a unit, for so many ticks or until it is removed.
    #[func(gd_self)]
    fn add_status(
        this: Gd<Self>,
        unit: i64,
        status: String,
        cause: Variant,
        #[opt(default = -1)] ticks: i64,
    ) -> bool {
        let add = |it: &Running| {
            let status = it.words().find(WordKind::Status, &status)?;
            let ticks = (ticks != -1).then(|| count("ticks", ticks)).transpose()?;
            it.add_status(unit_id(unit)?, status, ticks, &Cause::read(&cause)?)
        };
        with(&this, add).is_some()
    }

    /// Removes a status that the game added.
    #[func(gd_self)]
    fn remove_status(this: Gd<Self>, unit: i64, status: String, cause: Variant) -> bool {
        let remove = |it: &Running| {
            let status = it.words().find(WordKind::Status, &status)?;
            it.remove_status(unit_id(unit)?, status, &Cause::read(&cause)?)
        };
        with(&this, remove).is_some()
    }

    /// Moves on to the next tick. Call [method obey] next.
    #[func(gd_self)]
    fn advance(this: Gd<Self>) -> bool {
        with(&this, Running::advance).is_some()
    }

    /// Lets scripts amend what the game is about to do. `fields` is a Dictionary, or an Array in the
    /// order of `passes`. Returns a new Dictionary of them all, or null if the event is cancelled or the
    /// call is refused. It also returns them where only an answer has failed.
    #[func(gd_self)]
    fn before(
        this: Gd<Self>,
        event: String,
        fields: Variant,
        cause: Variant,
        #[opt(default = "")] carried: GString,
    ) -> Variant {
        let mut amended = Variant::nil();
        with(&this, |it| {
            let ((word, entry), cause) = (event_named(it, &event)?, Cause::read(&cause)?);
            let (mut fields, mut proceed) = (values::read_fields(entry, &fields)?, false);
            let outcome = it.before(
                word,
                &cause,
                &mut fields,
                &carried.to_string(),
                &mut proceed,
            );
            if proceed {
                amended = values::write_fields(entry.passed_fields(), &fields).to_variant();
            }
            outcome
        });
        amended
    }

    /// Tells scripts what the game has done. `fields` is as in [method before].
    #[func(gd_self)]
    fn emit(
        this: Gd<Self>,
        event: String,
        fields: Variant,
        cause: Variant,
        #[opt(default = "")] carried: GString,
    ) -> bool {
        let emit = |it: &Running| {
            let ((word, entry), cause) = (event_named(it, &event)?, Cause::read(&cause)?);
            it.emit(
                word,
                &cause,
                &values::read_fields(entry, &fields)?,
                &carried.to_string(),
            )
        };
        with(&this, emit).is_some()
    }

    /// The bonuses that a shot leaves with. Keep the text, and pass it as `carried` when the shot lands.
    #[func(gd_self)]
    fn carry(this: Gd<Self>, unit: i64, event: String) -> String {
        with(&this, |it| {
            it.carry(unit_id(unit)?, event_named(it, &event)?.0)
        })
        .unwrap_or_default()
    }

    /// In a handler of [signal command], tells the modder why the game did nothing.
    #[func(gd_self)]
    fn ignored(this: Gd<Self>, reason: String) -> bool {
        with(&this, |it| it.ignored(&reason)).is_some()
    }

    /// Bills fuel to the bonus behind a cause. Inside an answer, pass null for the script that asks.
    #[func(gd_self)]
    fn charge(this: Gd<Self>, fuel: i64, cause: Variant) -> bool {
        let cause = (!cause.is_nil()).then(|| Cause::read(&cause)).transpose();
        with(&this, |it| it.charge(cause?.as_ref(), count("fuel", fuel)?)).is_some()
    }

    /// Has a unit, or a house from [method as_house], use a cast on a unit, a Vector2 or null. If it is
    /// refused, [method get_error] has the reason for the player, and no signal is emitted.
    #[func(gd_self)]
    fn cast(
        this: Gd<Self>,
        caster: Variant,
        name: String,
        target: Variant,
        cause: Variant,
    ) -> bool {
        with(&this, |it| {
            it.cast(
                &read(&caster, "unit")?,
                &name,
                &read(&target, "place")?,
                &Cause::read(&cause)?,
            )
        })
        .is_some()
    }

    /// Whether the target is in range. Any other reason to refuse the cast is in [method get_error].
    #[func(gd_self)]
    fn check_cast(this: Gd<Self>, caster: Variant, name: String, target: Variant) -> bool {
        with(&this, |it| {
            it.check_cast(&read(&caster, "unit")?, &name, &read(&target, "place")?)
        })
        .unwrap_or(false)
    }

    /// Breaks off a cast.
    #[func(gd_self)]
    fn interrupt(this: Gd<Self>, caster: Variant, cause: Variant) -> bool {
        with(&this, |it| {
            it.interrupt(&read(&caster, "unit")?, &Cause::read(&cause)?)
        })
        .is_some()
    }

    /// Makes the casts that find a target by themselves.
    #[func(gd_self)]
    fn autocast(this: Gd<Self>, caster: Variant, computer: bool, cause: Variant) -> bool {
        with(&this, |it| {
            it.autocast(&read(&caster, "unit")?, computer, &Cause::read(&cause)?)
        })
        .is_some()
    }

    /// Reads a field, asks a query or queues a command as a script would, as in
    /// `call_word("unit.add_bonus", [unit, "rage"])`. After the first argument, units need [method as_unit].
    #[func(gd_self)]
    fn call_word(this: Gd<Self>, name: String, args: Variant) -> Variant {
        let call = |it: &Running| {
            let given =
                values::items(&args).ok_or_else(|| Error::usage("`args` must be an Array"))?;
            let mut args = read(&args, ANY)?.items().to_vec();
            if let Some((first, receiver)) = given.front().zip(values::receiver(&name)) {
                args[0] = read(&first, receiver)?;
            }
            Ok(values::write(&it.call(&name, &args)?, ANY))
        };
        with(&this, call).unwrap_or_default()
    }

    /// Raises any event, even a pack's own, for scripts alone. Units among its fields need
    /// [method as_unit]. Returns the fields, or null if it is cancelled.
    #[func(gd_self)]
    fn raise(this: Gd<Self>, event: String, fields: Variant) -> Variant {
        with(&this, |it| {
            Ok(values::write(&it.raise(&event, &read(&fields, ANY)?)?, ANY))
        })
        .unwrap_or_default()
    }

    /// Runs some Lua, which has the local `unit` if one is given. Returns an Array of its results.
    #[func(gd_self)]
    fn eval(this: Gd<Self>, source: String, #[opt(default = 0)] unit: i64) -> Variant {
        let unit = (unit != 0).then(|| unit_id(unit)).transpose();
        with(&this, |it| {
            Ok(values::write(&it.eval(&source, unit?)?, ANY))
        })
        .unwrap_or_default()
    }

    /// Starts or stops giving a notice for each event.
    #[func(gd_self)]
    fn trace(this: Gd<Self>, on: bool) -> bool {
        with(&this, |it| it.trace(on)).is_some()
    }

    /// Starts timing calls afresh, for the report `timings`, or stops.
    #[func(gd_self)]
    fn profile(this: Gd<Self>, on: bool) -> bool {
        with(&this, |it| it.profile(on)).is_some()
    }

    /// Adds something of the game's own to what a reload or a save could not carry over.
    #[func(gd_self)]
    fn report_dropped(
        this: Gd<Self>,
        kind: String,
        name: String,
        holders: i64,
        what: String,
    ) -> bool {
        with(&this, |it| {
            it.report_dropped(&kind, &name, count("holders", holders)?, &what)
        })
        .is_some()
    }
}
