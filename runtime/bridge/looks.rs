//! How a game shows itself on the page: each of the library's looks, as one question by name.

use brevet::tools::{Host, Json, JsonMap, Looks, Remark, StatAccount};
use brevet::{Table, UnitId, Value, View};

use crate::attach::Polled;
use crate::callbacks::{Callbacks, interned};
use crate::values;
use crate::words::WordKind;

/// What [`Callbacks::look`] is asked for.
pub const LOOKS: [&str; 7] = [
    "scenery",
    "appearance",
    "weapon_look",
    "effects",
    "facts",
    "stats",
    "remark",
];

impl<C: Callbacks> Polled<'_, C> {
    /// `None` if the game leaves it to the page, or fails. `read` refuses what is not `wanted`.
    fn look<T>(
        &self,
        name: &str,
        args: &[Value],
        wanted: &str,
        read: impl FnOnce(&View, &Value) -> Option<T>,
    ) -> Option<T> {
        let view = self.parts().0;
        let answer = self.world.ask(view, |it| it.look(name, args));
        let checked = answer.and_then(|answer| {
            values::check(view, &answer).map_err(|it| it.to_string())?;
            let read =
                || read(view, &answer).ok_or_else(|| format!("it must give {wanted}, or nil"));
            (!answer.is_nil()).then(read).transpose()
        });
        self.world.kept(name, checked)?
    }

    fn table(&self, name: &str, args: &[Value]) -> JsonMap {
        let read = |view: &View, it: &Value| match view.json(it) {
            Json::Object(table) => Some(table),
            other => (other == Json::Array(Vec::new())).then(JsonMap::new),
        };
        self.look(name, args, "a table", read).unwrap_or_default()
    }
}

fn each<T>(list: &Value, read: impl FnMut(&Value) -> Option<T>) -> Option<Vec<T>> {
    matches!(list, Value::List(_)).then(|| list.items().iter().map(read).collect())?
}

impl<C: Callbacks> Looks for Polled<'_, C> {
    fn scenery(&self) -> JsonMap {
        self.table("scenery", &[])
    }

    fn appearance(&self, type_id: &str) -> JsonMap {
        self.table("appearance", &[Value::Type(type_id.into())])
    }

    fn weapon_look(&self, weapon: &str) -> Option<&'static str> {
        self.look("weapon_look", &[weapon.into()], "a text", |_, it| {
            interned(it.as_text()?)
        })
    }

    fn effects(&self) -> Vec<Json> {
        let read =
            |view: &View, it: &Value| each(it, |it| Some(view.json(it)).filter(Json::is_object));
        self.look("effects", &[], "a list of tables", read)
            .unwrap_or_default()
    }

    fn facts(&self, unit: UnitId) -> Option<Vec<String>> {
        self.look("facts", &[unit.into()], "a list of texts", |_, it| {
            each(it, |it| it.as_text().map(String::from))
        })
    }

    fn stats(&self, unit: UnitId) -> Option<Vec<StatAccount>> {
        let (words, wanted) = (
            self.running.words(),
            "a list of tables, each with a `stat` of the game's and its `base`",
        );
        self.look("stats", &[unit.into()], wanted, |view, it| {
            each(it, |it| {
                let (name, base) = (it.get("stat").as_text()?, it.get("base").as_number()?);
                let stat = words.stat(words.find(WordKind::Stat, name).ok()?).ok()?;
                let mut account = StatAccount::new(view, unit, name, stat, base);
                account.weapon = it.get("weapon").as_text().map(Into::into);
                Some(account)
            })
        })
    }

    fn remark(&self, event: &str, fields: &Table) -> Remark {
        let read = |_: &View, it: &Value| {
            let mut remark = Remark::default();
            remark.is_hidden = it.get("is_hidden").as_bool() == Some(true);
            remark.is_routine = it.get("is_routine").as_bool() == Some(true);
            remark.ending = it.get("ending").as_text().unwrap_or_default().into();
            matches!(it, Value::Table(_)).then_some(remark)
        };
        self.look(
            "remark",
            &[event.into(), fields.clone().into()],
            "a table",
            read,
        )
        .unwrap_or_default()
    }
}
