//! Checks what scripts pass against the declared types, and puts it in the form the host expects.

use super::{Builtin, Compiled, Home, Member, Provider};
use crate::core::vocabulary::{Base, Entry, Field};
use crate::packs::error::Diagnostic;
use crate::packs::value::{Table, UnitId, Value, cut};

/// Numbers are held within this, where floats are exact and a host's sums cannot overflow.
pub(crate) const LARGEST: f64 = 1e15;

impl Compiled {
    /// Turns a call's values, with any named ones in a last table, into one per declared argument.
    pub fn arguments(
        &self,
        member: &Member,
        given: &[Value],
        pack: Option<usize>,
    ) -> Result<Vec<Value>, Diagnostic> {
        let entry = &member.entry;
        let with_usage = |it: Diagnostic| it.or_help(|| format!("call it as `{}`", member.usage()));
        let mut args = Vec::with_capacity(entry.fields.len() + 1);
        let mut given = given.iter();
        if member.has_receiver {
            args.push(receiver(member, given.next()).map_err(with_usage)?);
        }
        let positional = entry.fields.iter().filter(|field| !field.named).count();
        let has_named = positional < entry.fields.len();
        let early = has_named
            .then(|| early_options(entry, given.as_slice()))
            .flatten();
        let mut given = given.as_slice()[..given.len() - usize::from(early.is_some())].iter();
        let (options, extra) = match given.as_slice().get(positional..).unwrap_or_default() {
            [options, extra @ ..] if has_named => (options, extra),
            extra => (early.unwrap_or(&Value::Nil), extra),
        };
        if !extra.iter().all(Value::is_nil) {
            let message = format!("too many arguments for `{}`", entry.name);
            return Err(with_usage(Diagnostic::error(message)));
        }
        if !options.is_nil() {
            let named = entry.fields.iter().filter(|it| it.named);
            let named = Vec::from_iter(named.map(|it| it.name.as_str()));
            (options.check_keys("the last argument", &named)).map_err(with_usage)?;
        }
        for field in &entry.fields {
            let value = if field.named {
                options.get(&field.name)
            } else {
                given.next().unwrap_or(&Value::Nil)
            };
            args.push(
                self.conform(value, field, &entry.name, pack)
                    .map_err(with_usage)?,
            );
        }
        if entry.builtin || member.has_builtin_args {
            self.check_together(member, &mut args, pack)?;
        }
        Ok(args)
    }

    /// What the runtime's own words need of their arguments beyond their types.
    fn check_together(
        &self,
        member: &Member,
        args: &mut [Value],
        pack: Option<usize>,
    ) -> Result<(), Diagnostic> {
        use Builtin::*;
        let home = match args.first() {
            Some(Value::House(_)) => Home::House,
            _ => Home::Unit,
        };
        let name = args.get(1).and_then(Value::as_text).unwrap_or_default();
        let named = || {
            let definition = &self.definitions[self.definition(name, None)?];
            definition.must_suit(home).map(|()| definition)
        };
        match member.provider {
            Provider::Runtime(AddBonus) => self.check_loan(name, &args[2], home),
            Provider::Runtime(Bonus | RemoveBonus)
                if self.definitions[self.definition(name, None)?].is_rule() =>
            {
                Ok(())
            }
            Provider::Runtime(Bonus | RemoveBonus | Stacks) => named().map(drop),
            Provider::Runtime(CanCast) if args[2].is_nil() => named()?.must_cast().map(drop),
            Provider::Runtime(Cast | CanCast) => named()?.check_target(&args[2]),
            Provider::Runtime(Cooldown | SetCooldown) => named()?.must_cast().map(drop),
            Provider::Runtime(SetAutocast) => match named()?.must_cast()?.auto {
                Some(_) => Ok(()),
                None => Err(Diagnostic::error(format!(
                    "the cast `{name}` has no `auto` to choose its target"
                ))),
            },
            Provider::Runtime(Dispel) if args[1..].iter().all(Value::is_nil) => {
                let help = "say which, as in `unit:dispel({ tag = \"magic\" })`";
                Err(Diagnostic::error("`dispel` needs a `tag` or a `bonus`").help(help))
            }
            _ => match member
                .entry
                .field("bonuses")
                .filter(|_| member.has_builtin_args)
            {
                Some(at) => self.own_bonuses(&args[at], pack).map(|it| args[at] = it),
                None => Ok(()),
            },
        }
    }

    /// The `bonuses` of a spawn, checked and under their full names.
    fn own_bonuses(&self, given: &Value, pack: Option<usize>) -> Result<Value, Diagnostic> {
        let help = "write it as `bonuses = { name = { with = { ... }, ticks = 100 } }`";
        let check = |(name, terms): (&str, &Value)| {
            let name = &*self.definitions[self.definition(name, pack)?].name;
            (terms.check_keys(&format!("`{name}` of `bonuses`"), &["with", "ticks"]))
                .map_err(|it| it.or_help(|| help.into()))?;
            self.check_loan(name, terms.get("with"), Home::Unit)?;
            if !terms.get("ticks").is_nil() {
                terms.get("ticks").duration("`ticks`")?;
            }
            Ok((name, terms.clone()))
        };
        let all = given.named("`bonuses`").map_err(|it| it.help(help))?;
        if all.len() > self.vm.limits.attachments {
            return Err(Diagnostic::error(
                "`bonuses` names more than one unit may hold",
            ));
        }
        Ok(Value::Table(
            all.into_iter()
                .map(check)
                .collect::<Result<_, Diagnostic>>()?,
        ))
    }

    fn check_loan(&self, name: &str, with: &Value, home: Home) -> Result<(), Diagnostic> {
        let definition = &self.definitions[self.definition(name, None)?];
        definition.must_be_bonus("lent")?;
        definition.must_suit(home)?;
        match definition.problems.first() {
            Some(problem) => Err(problem.clone()),
            None => definition.check_params(with).map(drop),
        }
    }

    /// Checks one value against its declaration, in the entry called `of`.
    pub fn conform(
        &self,
        value: &Value,
        field: &Field,
        of: &str,
        pack: Option<usize>,
    ) -> Result<Value, Diagnostic> {
        match value {
            Value::Nil if field.shape.optional => Ok(Value::Nil),
            Value::List(items) if field.shape.list => items
                .iter()
                .map(|item| self.conform_one(item, field, of, pack))
                .collect(),
            _ if field.shape.list => {
                Err(value.mismatch(&format!("`{}` of `{of}`", field.name), "a list"))
            }
            _ => self.conform_one(value, field, of, pack),
        }
    }

    fn conform_one(
        &self,
        value: &Value,
        field: &Field,
        of: &str,
        pack: Option<usize>,
    ) -> Result<Value, Diagnostic> {
        let what = || format!("`{}` of `{of}`", field.name);
        Ok(match (field.shape.base, value) {
            (_, Value::Number(number)) if !number.is_finite() => {
                return Err(Diagnostic::error(format!("{} is NaN or infinite", what())));
            }
            (Base::Whole, Value::Number(number)) => cut(number.clamp(-LARGEST, LARGEST)).into(),
            (Base::Number | Base::Exact, Value::Number(number)) => {
                number.clamp(-LARGEST, LARGEST).into()
            }
            (Base::Ticks, _) => value.duration(&what())?.into(),
            (Base::String, Value::Text(text)) if field.data.is_some() => {
                self.data_key(field, text)?
            }
            (Base::Type, Value::Type(id) | Value::Text(id)) => {
                self.types.value(self.types.find(id)?)
            }
            (Base::Stat, Value::Text(name)) => self.words.stat(name).map(|_| value.clone())?,
            (Base::Bonus, Value::Text(name)) => self.definitions[self.definition(name, pack)?]
                .name
                .clone()
                .into(),
            (Base::Meter, Value::Text(name)) => self.meter(name).map(|_| value.clone())?,
            (Base::Names, Value::Text(_)) => Value::List(vec![value.clone()]),
            (Base::Names, Value::List(names)) if names.iter().all(|it| it.as_text().is_some()) => {
                value.clone()
            }
            (Base::Place, _) if let Some(place) = value.as_place() => place,
            (Base::Any, _)
            | (Base::Boolean, Value::Bool(_))
            | (Base::String | Base::Status, Value::Text(_))
            | (Base::Unit, Value::Unit(_))
            | (Base::House, Value::House(_))
            | (Base::Filter | Base::Table | Base::Set, Value::List(_) | Value::Table(_)) => {
                value.clone()
            }
            (base, _) => return Err(value.mismatch(&what(), base.wording())),
        })
    }

    /// An id that must be in one of the host's tables of data, if the host has that table.
    fn data_key(&self, field: &Field, id: &str) -> Result<Value, Diagnostic> {
        let table = self.data.get(field.data.as_deref().unwrap_or_default());
        let id = id.to_lowercase();
        if table.is_nil() || !table.get(&id).is_nil() {
            return Ok(id.into());
        }
        let known = table.named("data")?.into_iter().map(|(id, _)| id);
        Err(Diagnostic::unknown(&field.name, &id, known))
    }

    pub fn event_fields(
        &self,
        entry: &Entry,
        fields: &Value,
        emitter: Option<UnitId>,
        pack: Option<usize>,
    ) -> Result<Table, Diagnostic> {
        let known = Vec::from_iter(entry.fields.iter().map(|it| it.name.as_str()));
        fields.check_keys("an event's fields", &known)?;
        let mut checked = Table::default();
        let is_due =
            |(at, it): &(usize, &Field)| *at < entry.passed || !fields.get(&it.name).is_nil();
        // A field that the game never passes may be left out.
        for (_, field) in entry.fields.iter().enumerate().filter(is_due) {
            let own_unit = emitter
                .filter(|_| field.name == "unit" && fields.get("unit").is_nil())
                .map(Value::Unit);
            let value = own_unit.as_ref().unwrap_or_else(|| fields.get(&field.name));
            checked.set(
                field.name.as_str(),
                self.conform(value, field, &entry.name, pack)?,
            );
        }
        Ok(checked)
    }
}

/// The table of named arguments, if it stands where an optional one that is no table was left out.
fn early_options<'a>(entry: &Entry, given: &'a [Value]) -> Option<&'a Value> {
    let mut positional = entry.fields.iter().filter(|it| !it.named);
    let shape = positional.nth(given.len().checked_sub(1)?)?.shape;
    let is_plain = matches!(
        shape.base,
        Base::Boolean | Base::Number | Base::Whole | Base::Ticks | Base::String
    );
    given
        .last()
        .filter(|it| it.is_table() && shape.optional && is_plain && !shape.list)
}

impl Value {
    /// A unit as it is, or a point as a list of x and y.
    pub(crate) fn as_place(&self) -> Option<Self> {
        let axes = match (self, self.items()) {
            (Self::Unit(_), _) => return Some(self.clone()),
            (_, [x, y]) => [x, y],
            _ => [self.get("x"), self.get("y")],
        };
        let axis = |it: &Self| {
            Some(
                it.as_number()
                    .filter(|it| it.is_finite())?
                    .clamp(-LARGEST, LARGEST),
            )
        };
        axes.into_iter().map(axis).collect()
    }
}

fn receiver(member: &Member, given: Option<&Value>) -> Result<Value, Diagnostic> {
    let name = &member.entry.name;
    match given {
        Some(Value::Unit(unit)) if name.starts_with("unit.") => Ok(Value::Unit(*unit)),
        Some(Value::House(house)) if name.starts_with("house.") => Ok(Value::House(*house)),
        Some(it @ Value::Type(_)) if name.starts_with("type.") => Ok(it.clone()),
        _ => Err(Diagnostic::error(format!(
            "`{}` must be called on a {}, with a colon",
            member.entry.member(),
            member.entry.owner()
        ))),
    }
}
