//! A cause as an object.

use brevet::{Cause, UnitId};
use brevet_bridge::Error;
use godot::prelude::*;

use crate::values::{described, text};

/// Why something happens, as [signal Brevet.command] gives it.
///
/// Hand it back with all that the command leads to, which is how endless chains are stopped. It never
/// changes, so a projectile can keep it. Where the game itself is the cause, pass a name instead.
#[derive(GodotClass)]
#[class(no_init)]
pub struct BrevetCause {
    cause: Cause,
    by: Option<UnitId>,
}

#[godot_api]
impl BrevetCause {
    /// What scripts read as `event.cause`.
    #[func]
    fn get_name(&self) -> GString {
        self.cause.name().into()
    }

    /// The unit whose bonus gave the command, or 0. It is not saved.
    #[func]
    fn get_unit(&self) -> i64 {
        self.by.map_or(0, |it| it.0.into())
    }

    /// The same chain under another name, as when a hit leads to an explosion.
    #[func]
    fn then(&self, name: String) -> Gd<Self> {
        Self::wrap(self.cause.then(&name), self.by)
    }

    /// Whether it names a bonus or a rule.
    #[func]
    fn is_script(&self) -> bool {
        self.cause.is_script()
    }

    /// Whether it is of a `unit.replace_with` that promotes the unit.
    #[func]
    fn is_promotion(&self) -> bool {
        self.cause.is_promotion()
    }

    /// Whether it is of a `unit.replace_with` that keeps the XP.
    #[func]
    fn is_morph(&self) -> bool {
        self.cause.is_morph()
    }

    /// A text to keep in a save.
    #[func]
    fn to_text(&self) -> String {
        serde_json::json!(self.cause).to_string()
    }

    /// The cause that [method to_text] gave this text for, or null if it gave no such text.
    #[func]
    fn from_text(text: String) -> Option<Gd<Self>> {
        Some(Self::wrap(serde_json::from_str(&text).ok()?, None))
    }
}

impl BrevetCause {
    pub fn wrap(cause: Cause, by: Option<UnitId>) -> Gd<Self> {
        Gd::from_object(Self { cause, by })
    }

    /// From one of these, or from a name.
    pub fn read(given: &Variant) -> Result<Cause, Error> {
        if let Some(name) = text(given) {
            return Ok(Cause::new(&name));
        }
        let object = given.try_to::<Gd<Self>>().map_err(|_| {
            let given = described(given);
            Error::usage(format!(
                "a cause must be a name or a BrevetCause, not {given}"
            ))
        })?;
        Ok(object.bind().cause.clone())
    }
}
