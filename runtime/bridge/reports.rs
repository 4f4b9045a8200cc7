//! All that a match can tell besides single numbers, as values: so a binding has one thing to convert.

mod tables;

use brevet::{Diagnostic, Holder, Makeup, Program, Runtime, UnitId, Value, View, World};

use self::tables::{Tabular, list, table};
use crate::callbacks::Callbacks;
use crate::error::Error;
use crate::running::Match;
use crate::values;
use crate::words::WordKind;

/// Each report with what it takes.
const REPORTS: [(&str, &[&str]); 29] = [
    ("units", &[]),
    ("houses", &[]),
    ("rules", &[]),
    ("bonuses", &["a unit or a house"]),
    ("meters", &["a unit or a house"]),
    ("casting", &["a unit or a house"]),
    ("statuses", &["a unit"]),
    ("modifiers", &["a unit", "a stat's name"]),
    ("notices", &[]),
    ("changed", &[]),
    ("casts", &["a unit or a house"]),
    (
        "chosen_casts",
        &["a unit or a house", "whether the computer plays it"],
    ),
    ("progress", &["a unit"]),
    ("drawings", &[]),
    ("failures", &[]),
    ("dropped", &[]),
    ("amendments", &[]),
    ("work", &[]),
    ("timings", &[]),
    ("packs", &[]),
    ("definitions", &[]),
    ("settings", &[]),
    ("types", &[]),
    ("data", &[]),
    ("warnings", &[]),
    ("lints", &[]),
    ("makeup", &[]),
    ("differences", &["a peer's `makeup`"]),
    ("has_auto_casts", &[]),
];

/// A report that has been asked for, with as many arguments as it takes.
struct Asked<'a> {
    name: &'a str,
    takes: &'a [&'a str],
    args: &'a [Value],
}

impl<'a> Asked<'a> {
    fn misuse(&self) -> Error {
        let takes = Some(self.takes.join(", and ")).filter(|it| !it.is_empty());
        let takes = takes.as_deref().unwrap_or("nothing");
        Error::usage(format!("the report `{}` takes {takes}", self.name))
    }

    fn arg<T>(&self, place: usize, read: impl FnOnce(&'a Value) -> Option<T>) -> Result<T, Error> {
        read(&self.args[place]).ok_or_else(|| self.misuse())
    }

    fn unit(&self, view: &View) -> Result<UnitId, Error> {
        values::spawned(view, self.arg(0, Value::as_unit)?)
    }

    fn holder(&self, view: &View) -> Result<Holder, Error> {
        values::holder(view, &self.args[0])
    }
}

impl<C: Callbacks> Match<C> {
    /// One of the reports that the manual lists. Those of the state alone can be had inside a callback.
    pub fn report(&self, name: &str, args: &[Value]) -> Result<Value, Error> {
        let Some((_, takes)) = REPORTS.iter().find(|it| it.0 == name) else {
            let unknown = Diagnostic::unknown("report", name, REPORTS.map(|it| it.0));
            return Err(Error::usage(unknown));
        };
        let asked = Asked { name, takes, args };
        if args.len() != takes.len() {
            return Err(asked.misuse());
        }
        match self.look(|view| self.of_state(view, &asked))? {
            Some(report) => Ok(report),
            None => self.act(|runtime, world| of_runtime(runtime, world, &asked)),
        }
    }

    fn of_state(&self, view: &View, asked: &Asked) -> Result<Option<Value>, Error> {
        let house = |id| {
            let (name, faction, props) = view.house(id)?;
            Some(table! { id: id, name: name, faction: faction, props: props.clone() })
        };
        Ok(Some(match asked.name {
            "units" => view.units().into_iter().collect(),
            "houses" => view.houses().map(house).collect(),
            "rules" => list(view.rules()),
            "bonuses" => match asked.holder(view)? {
                Holder::House(house) => list(view.house_bonuses(house)),
                _ => list(view.bonuses(asked.unit(view)?)),
            },
            "meters" => list(view.meters(asked.holder(view)?)),
            "casting" => view.casting(asked.holder(view)?).into(),
            "statuses" => view.statuses(asked.unit(view)?).into_iter().collect(),
            "modifiers" => {
                let stat = self
                    .words()
                    .find(WordKind::Stat, asked.arg(1, Value::as_text)?)?;
                list(view.modifiers(asked.unit(view)?, self.words().stat(stat)?))
            }
            _ => return Ok(None),
        }))
    }
}

impl Error {
    /// Its problems, each as the table that reports have for one.
    pub fn report(&self) -> Value {
        list(self.problems.clone())
    }
}

fn of_runtime(runtime: &mut Runtime, world: &dyn World, asked: &Asked) -> Result<Value, Error> {
    Ok(match asked.name {
        "notices" => list(runtime.take_notices()),
        "changed" => runtime.take_changed().into_iter().collect(),
        "casts" => list(runtime.casts(world, asked.holder(runtime)?)),
        "chosen_casts" => {
            let (caster, computer) = (asked.holder(runtime)?, asked.arg(1, Value::as_bool)?);
            let chosen = runtime.choose_casts(world, caster, computer).into_iter();
            chosen
                .map(|(name, target)| table! { name: name, target: target })
                .collect()
        }
        "progress" => runtime
            .progress(world, asked.unit(runtime)?)
            .map(Tabular::tabulate)
            .into(),
        "drawings" => list(runtime.drawings(world)),
        "failures" => list(runtime.failures().to_vec()),
        "dropped" => list(runtime.dropped().to_vec()),
        "amendments" => list(runtime.amendments().to_vec()),
        "work" => list(runtime.work()),
        "timings" => list(runtime.timings()),
        _ => of_program(runtime.program(), asked)?,
    })
}

fn of_program(program: &Program, asked: &Asked) -> Result<Value, Error> {
    let packs = program.packs();
    Ok(match asked.name {
        "packs" => list(packs.iter()),
        "definitions" => list(program.definitions()),
        "settings" => list(program.settings()),
        "types" => list(
            program
                .unit_types()
                .iter()
                .map(|it| (it, program.thresholds(&it.id))),
        ),
        "data" => program.data().clone(),
        "warnings" => list([packs.warnings(), program.warnings()].concat()),
        "lints" => list([packs.lints(), program.lints()].concat()),
        "makeup" => serde_json::json!(program.makeup()).to_string().into(),
        "differences" => {
            let theirs: Makeup = asked.arg(0, |it| serde_json::from_str(it.as_text()?).ok())?;
            list(program.makeup().differences(&theirs))
        }
        "has_auto_casts" => program.has_auto_casts().into(),
        name => unreachable!("the report `{name}` is listed, and not made"),
    })
}
