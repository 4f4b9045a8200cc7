//! The node's calls that only read.

use brevet::{Table, UnitId, Value, View};
use brevet_bridge::{Error, WordKind};
use godot::prelude::*;

use super::{Brevet, with};
use crate::state::Running;
use crate::values::{self, ANY, BrevetHandle, house_id, unit_id};

fn of_unit<R>(this: &Gd<Brevet>, unit: i64, read: impl FnOnce(&View, UnitId) -> R) -> Option<R> {
    with(this, |it| {
        unit_id(unit).and_then(|unit| it.unit(unit, |view| read(view, unit)))
    })
}

fn handle(id: Result<impl Into<Value>, Error>) -> Option<Gd<BrevetHandle>> {
    let value = id
        .inspect_err(|error| godot_error!("Brevet: {error}"))
        .ok()?
        .into();
    Some(Gd::from_object(BrevetHandle { value }))
}

#[godot_api(secondary)]
impl Brevet {
    /// Marks an int as a unit, where no declaration says so: inside a table, or in [method raise].
    #[func]
    fn as_unit(unit: i64) -> Option<Gd<BrevetHandle>> {
        handle(unit_id(unit))
    }

    /// Marks an int as a house, in those places and where a plain int means a unit.
    #[func]
    fn as_house(house: i64) -> Option<Gd<BrevetHandle>> {
        handle(house_id(house))
    }

    /// Ticks since the match began.
    #[func(gd_self)]
    fn get_tick(this: Gd<Self>) -> i64 {
        with(&this, Running::tick).map_or(0, u64::cast_signed)
    }

    /// A unit's stat after bonuses, given its base.
    #[func(gd_self)]
    fn stat(this: Gd<Self>, unit: i64, name: String, base: f64) -> f64 {
        with(&this, |it| {
            it.stat(
                unit_id(unit)?,
                it.words().find(WordKind::Stat, &name)?,
                base,
            )
        })
        .unwrap_or(0.0)
    }

    /// Whether a unit has a status that the game offers.
    #[func(gd_self)]
    fn has_status(this: Gd<Self>, unit: i64, name: String) -> bool {
        with(&this, |it| {
            it.has_status(unit_id(unit)?, it.words().find(WordKind::Status, &name)?)
        })
        .unwrap_or(false)
    }

    /// Whether a unit has yet to be despawned.
    #[func(gd_self)]
    fn is_alive(this: Gd<Self>, unit: i64) -> bool {
        of_unit(&this, unit, View::alive).unwrap_or(false)
    }

    /// A unit's rank, from 0.
    #[func(gd_self)]
    fn get_rank(this: Gd<Self>, unit: i64) -> i64 {
        of_unit(&this, unit, View::rank).map_or(0, i64::from)
    }

    /// `alive`, `rank`, `xp` and `children`; and `type`, `house`, `next_rank_xp` and `parent` where it has them.
    #[func(gd_self)]
    fn get_unit(this: Gd<Self>, unit: i64) -> VarDictionary {
        let read = |view: &View, unit| {
            let mut table = Table::default();
            table.set("alive", view.alive(unit));
            table.set("rank", view.rank(unit));
            table.set("xp", view.xp(unit));
            table.set("children", Value::from_iter(view.children(unit)));
            table.set("type", view.type_of(unit));
            table.set("house", view.house_of(unit));
            table.set("next_rank_xp", view.next_rank_xp(unit));
            table.set("parent", view.parent(unit));
            values::write(&table.into(), ANY).to()
        };
        of_unit(&this, unit, read).unwrap_or_default()
    }

    /// Whether any script listens for an event.
    #[func(gd_self)]
    fn is_heard(this: Gd<Self>, event: String) -> bool {
        with(&this, |it| {
            it.is_heard(it.words().find(WordKind::Event, &event)?)
        })
        .unwrap_or(false)
    }

    /// One of the manual's reports that takes nothing, such as `drawings`.
    #[func(gd_self)]
    fn report(this: Gd<Self>, name: String) -> Variant {
        with(&this, |it| Ok(values::write(&it.report(&name, &[])?, ANY))).unwrap_or_default()
    }

    /// One that takes something, as in `report_on("casts", unit)`. For two things, pass an Array.
    #[func(gd_self)]
    fn report_on(this: Gd<Self>, name: String, subject: Variant) -> Variant {
        let report = |it: &Running| {
            let args = match values::read(&subject, "unit")? {
                Value::List(args) => args,
                one => vec![one],
            };
            Ok(values::write(&it.report(&name, &args)?, ANY))
        };
        with(&this, report).unwrap_or_default()
    }
}
