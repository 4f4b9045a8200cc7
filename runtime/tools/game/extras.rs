//! What a game adds to the tools that play it.

use serde_json::Value as Json;

use super::{Record, Step};
use crate::{Error, HouseId, UnitId, Value};

/// A game's own part in the page, in tests and in `explain`. Every method has a default, and each
/// that changes the match leaves no command waiting.
#[allow(unused_variables, reason = "the names document the defaults")]
pub trait Extras {
    /// Carries out an input that [`Tools::inputs`](crate::tools::Tools::inputs) lists, and gives a
    /// label for its mark on the timeline. The key `input` holds its name.
    ///
    /// # Errors
    /// [`Error::Usage`] with the reason, if it cannot act. It must then change nothing.
    fn input(&mut self, input: &Json) -> Result<String, Error> {
        Err(Error::Usage("this game takes no such input".into()))
    }

    /// Answers a panel of the game's own. It is asked of a copy of the match, so it may try things.
    ///
    /// # Errors
    /// They are shown in the page.
    fn panel(&mut self, question: &Json) -> Result<Json, Error> {
        Err(Error::Usage("this game has no panel of its own".into()))
    }

    /// Runs a method of `t` that [`Tools::test_api`](crate::tools::Tools::test_api) declares, and
    /// gives its results. The arguments have their declared types.
    ///
    /// # Errors
    /// They fail the test, at its line.
    fn test_call(&mut self, method: &str, args: &[Value]) -> Result<Vec<Value>, Error> {
        Err(Error::Usage(format!("this game has no `t:{method}`")))
    }

    /// For `explain`: a type's figures, such as its price, before the house has the unit.
    ///
    /// # Errors
    /// They end the command.
    fn explain_type(&mut self, house: HouseId, type_id: &str) -> Result<Vec<Figure>, Error> {
        Ok(Vec::new())
    }

    /// For `explain`: a unit's figures other than its stats.
    ///
    /// # Errors
    /// They end the command.
    fn explain_unit(&mut self, unit: UnitId) -> Result<Vec<Figure>, Error> {
        Ok(Vec::new())
    }

    /// For a game with [`Books`](super::Books) that takes the runtime's notices itself, to add
    /// accounts to them: all since this was last called.
    fn take_records(&mut self) -> Vec<Record> {
        Vec::new()
    }
}

/// A figure that handlers arrive at step by step.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Figure {
    /// Its key in JSON.
    pub key: &'static str,
    /// Its heading.
    pub title: &'static str,
    /// What it comes to.
    pub value: i64,
    /// How.
    pub steps: Vec<Step>,
    /// For one that scripts can refuse: a key in JSON, and whether they let it be. If they do not,
    /// the title stands with no value.
    pub allowed: Option<(&'static str, bool)>,
}

impl Figure {
    /// One that cannot be refused.
    pub fn new(key: &'static str, title: &'static str, value: i64, steps: Vec<Step>) -> Self {
        Self {
            key,
            title,
            value,
            steps,
            allowed: None,
        }
    }
}
