//! A pack's settings: values that a player may change without editing it.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Data;
use crate::packs::error::Diagnostic;
use crate::packs::value::Value;

#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub default: Value,
    pub description: String,
    name: String,
    kind: Kind,
    min: Option<f64>,
    max: Option<f64>,
    choices: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Boolean,
    #[serde(alias = "integer")]
    Whole,
    Number,
    String,
}

/// The shape of `[settings.NAME]`.
#[derive(Deserialize)]
pub(super) struct Written {
    #[serde(rename = "default")]
    _default: IgnoredAny,
    #[serde(default)]
    description: String,
    #[serde(rename = "type")]
    kind: Option<Kind>,
    min: Option<f64>,
    max: Option<f64>,
    choices: Option<Vec<IgnoredAny>>,
}

impl Setting {
    pub(super) fn new(name: &str, written: Written, data: &Data) -> Result<Self, Diagnostic> {
        let refuse = |key: &str, message: String| data.blame(&[key], Diagnostic::error(message));
        let default = data.get("default").map(Data::to_value).unwrap_or_default();
        let kind = match (written.kind, &default) {
            (Some(kind), _) => kind,
            (None, Value::Bool(_)) => Kind::Boolean,
            (None, Value::Number(_)) => Kind::Number,
            (None, Value::Text(_)) => Kind::String,
            _ => {
                return Err(refuse(
                    "default",
                    format!("setting `{name}` must be a boolean, a number or a string"),
                ));
            }
        };
        let mut setting = Self {
            default,
            description: written.description,
            name: name.to_owned(),
            kind,
            min: written.min,
            max: written.max,
            choices: Vec::new(),
        };
        if setting.min.or(setting.max).is_some() && matches!(kind, Kind::Boolean | Kind::String) {
            let key = if setting.min.is_some() { "min" } else { "max" };
            return Err(refuse(
                key,
                format!("setting `{name}` is not a number, so it has no `{key}`"),
            ));
        }
        if setting
            .min
            .zip(setting.max)
            .is_some_and(|(min, max)| min > max)
        {
            return Err(refuse(
                "min",
                format!("the `min` of setting `{name}` is above its `max`"),
            ));
        }
        if written.choices.is_some_and(|choices| choices.is_empty()) {
            return Err(refuse(
                "choices",
                format!("setting `{name}` has nothing in its `choices`"),
            ));
        }
        let choices = data.get("choices").map_or(&[][..], Data::items);
        let check = |setting: &Self, it: &Data| {
            setting
                .check(it.to_value())
                .map_err(|error| it.blame(&[], error))
        };
        setting.choices = choices
            .iter()
            .map(|it| check(&setting, it))
            .collect::<Result<_, _>>()?;
        check(&setting, data.get("default").unwrap_or(data))?;
        Ok(setting)
    }

    /// The value that a player means by `text`, if the setting allows it.
    pub fn parse(&self, text: &str) -> Result<Value, Diagnostic> {
        let value = match self.kind {
            Kind::Boolean => text.to_lowercase().parse().ok().map(Value::Bool),
            Kind::Whole | Kind::Number => text.parse().ok().map(Value::Number),
            Kind::String => text
                .strip_prefix('"')
                .and_then(|it| it.strip_suffix('"'))
                .map(Value::from),
        };
        self.check(value.unwrap_or_else(|| text.into()))
    }

    fn check(&self, value: Value) -> Result<Value, Diagnostic> {
        let is_of_kind = match (self.kind, &value) {
            (Kind::Boolean, Value::Bool(_)) | (Kind::String, Value::Text(_)) => true,
            (Kind::Number | Kind::Whole, Value::Number(number)) => {
                number.is_finite()
                    && (self.kind == Kind::Number || libm::fmod(*number, 1.0) == 0.0)
                    && self.min.is_none_or(|min| *number >= min)
                    && self.max.is_none_or(|max| *number <= max)
            }
            _ => false,
        };
        if is_of_kind && (self.choices.is_empty() || self.choices.contains(&value)) {
            return Ok(value);
        }
        let (name, allowed, given) = (&self.name, self.allowed(), show(&value));
        Err(Diagnostic::error(format!(
            "setting `{name}` must be {allowed}, not {given}"
        )))
    }

    fn allowed(&self) -> String {
        if !self.choices.is_empty() {
            let choices: Vec<_> = self.choices.iter().map(show).collect();
            return format!("one of {}", choices.join(", "));
        }
        let kind = match self.kind {
            Kind::Boolean => "true or false",
            Kind::Whole => "a whole number",
            Kind::Number => "a number",
            Kind::String => "a string",
        };
        match (self.min, self.max) {
            (Some(min), Some(max)) => format!("{kind} from {min} to {max}"),
            (Some(min), None) => format!("{kind} of at least {min}"),
            (None, Some(max)) => format!("{kind} of at most {max}"),
            (None, None) => kind.to_owned(),
        }
    }
}

fn show(value: &Value) -> String {
    match value {
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Text(text) => format!("\"{text}\""),
        _ => "a list or table".to_owned(),
    }
}
