//! The library's structs as tables, under the names of their fields.

use brevet::tools::terminal::plain;
use brevet::{
    Amendment, CastInfo, DefinitionInfo, Diagnostic, Difference, Drawing, Dropped, Failure,
    GrantInfo, Held, Location, Meter, Modifier, Notice, Pack, Progress, SettingInfo, Table, Timing,
    UnitType, Value, Work,
};

/// A table of these keys and values, with those of another after `..`. A nil is left out.
macro_rules! table {
    ($($key:ident: $value:expr),* $(; ..$more:expr)?) => {{
        let mut table = brevet::Table::default();
        $(if let brevet::Value::Table(more) = brevet::Value::from($more) {
            table = more;
        })?
        $(table.set(stringify!($key).trim_start_matches("r#"), $value);)*
        brevet::Value::Table(table)
    }};
}
pub(super) use table;

pub(super) trait Tabular {
    fn tabulate(self) -> Value;
}

pub(super) fn list(items: impl IntoIterator<Item = impl Tabular>) -> Value {
    items.into_iter().map(Tabular::tabulate).collect()
}

fn named<V: Into<Value>>(pairs: Vec<(String, V)>) -> Table {
    let entry = |(name, value): (String, V)| (brevet::Key::Name(name.into()), value);
    pairs.into_iter().map(entry).collect()
}

macro_rules! tabular {
    ($($source:ty => |$it:pat_param| $table:expr;)*) => {$(
        impl Tabular for $source {
            fn tabulate(self) -> Value {
                let $it = self;
                $table
            }
        }
    )*};
}

tabular! {
    Location => |it| table! { pack: it.pack, file: it.file, line: it.line };
    Diagnostic => |it| table! {
        text: plain(&it.to_string()), is_error: it.is_error(), message: it.message, help: it.help;
        ..it.location.clone().map(|it| it.tabulate())
    };
    Held => |it| table! {
        name: it.name, params: it.params, state: it.state, timers: named(it.timers), source: it.source,
        stacks: it.stacks.map(|it| it.0), most_stacks: it.stacks.map(|it| it.1), until: it.until,
        tags: Value::from_iter(it.tags);
        ..it.granted_at.map(Tabular::tabulate)
    };
    Meter => |it| table! { name: it.name, value: it.value, max: it.max, regen: it.regen };
    Modifier => |it| table! {
        bonus: it.bonus, base: it.base, add: it.add, percent: it.percent, scale: it.scale;
        ..it.location.tabulate()
    };
    CastInfo => |it| table! {
        name: it.name, summary: it.summary, target: it.target, range: it.range, cooldown: it.cooldown,
        ready_in: it.ready_in, time: it.time, done_in: it.done_in, cost: named(it.cost),
        autocast: it.autocast, refusal: it.refusal
    };
    Progress => |it| table! { xp: it.xp, from: it.from, to: it.to, next: it.next };
    Drawing => |it| table! {
        at: Value::from_iter(it.at), unit: it.unit, to: it.to.map(Value::from_iter), to_unit: it.to_unit,
        radius: it.radius, text: it.text, color: it.color, from: it.from, until: it.until
    };
    Failure => |it| table! { bonus: it.bonus, count: it.count; ..it.diagnostic.tabulate() };
    Dropped => |it| table! {
        kind: it.kind, name: it.name, holders: it.holders as u64; ..it.diagnostic.tabulate()
    };
    Amendment => |it| table! {
        bonus: it.bonus, field: it.field, from: it.from, to: it.to; ..it.location.tabulate()
    };
    Work => |it| table! { bonus: it.bonus, fuel: it.fuel; ..it.location.tabulate() };
    Timing => |it| table! { bonus: it.bonus, calls: it.calls, seconds: it.time.as_secs_f64() };
    &Pack => |it| table! {
        name: it.name(), version: it.version(), description: it.description(), license: it.license(),
        authors: Value::from_iter(it.authors().to_vec()), homepage: it.homepage(), is_library: it.is_library()
    };
    DefinitionInfo => |it| table! {
        name: it.name, summary: it.summary, is_rule: it.is_rule, is_of_house: it.is_of_house,
        in_use: it.in_use, params: it.params, tuned: it.tuned, grants: list(it.grants),
        needs: Value::from_iter(it.needs);
        ..it.location.tabulate()
    };
    GrantInfo => |it| table! {
        types: Value::from_iter(it.types), factions: Value::from_iter(it.factions), rank: it.rank,
        needs: Value::from_iter(it.needs), with: it.with;
        ..it.location.tabulate()
    };
    SettingInfo => |it| table! {
        pack: it.pack, name: it.name, description: it.description, default: it.default, value: it.value
    };
    (&UnitType, &[i64]) => |(it, thresholds)| table! {
        id: &*it.id, name: &*it.name, kind: &*it.kind, cost: it.cost, armor: &*it.armor, max_hp: it.max_hp,
        tags: Value::from_iter(it.tags.clone()), props: it.props.clone(), stats: it.stats.clone(),
        thresholds: Value::from_iter(thresholds.to_vec())
    };
    Difference => |it| table! {
        text: it.to_string(), kind: it.kind, name: it.name, ours: it.ours, theirs: it.theirs
    };
    Notice => |it| match it {
        Notice::Print { bonus, text, .. } => {
            table! { kind: "print", text: plain(&format!("{bonus}: {text}")), bonus: bonus, message: text }
        }
        Notice::Warning(warning) => table! { kind: "warning"; ..warning.tabulate() },
        Notice::Failed { bonus, diagnostic, .. } => {
            table! { kind: "failed", bonus: bonus; ..diagnostic.tabulate() }
        }
        Notice::SwitchedOff { bonus, diagnostic, .. } => {
            table! { kind: "switched_off", bonus: bonus; ..diagnostic.tabulate() }
        }
        Notice::Event { name, cause, fields, .. } => {
            table! { kind: "event", text: plain(&name), name: name, cause: cause, fields: fields }
        }
        Notice::Acted { bonus, unit, .. } => {
            table! { kind: "acted", text: plain(&bonus), bonus: bonus, unit: unit }
        }
        other => table! { kind: "other", text: plain(&format!("{other:?}")) },
    };
}
