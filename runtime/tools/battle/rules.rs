//! Packs, compiled for a game.

use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;

use super::tools::Tools;
use crate::tools::game::Scenario;
use crate::{Diagnostic, Error, Options, Packs, Program};

/// Ready to start a battle or to be swapped into one. Copies share one Lua VM.
pub struct Rules {
    tools: Arc<Tools>,
    program: Program,
    data: Rc<dyn Any>,
}

impl Clone for Rules {
    fn clone(&self) -> Self {
        Self {
            tools: self.tools.clone(),
            program: self.program.share(),
            data: self.data.clone(),
        }
    }
}

impl Rules {
    pub fn load(tools: &Arc<Tools>, packs: &Packs, options: &Options) -> Result<Self, Error> {
        tools.check_game(packs)?;
        let loaded = tools.driver.load(&tools.game, packs, options);
        let (program, data) =
            loaded.map_err(|error| tools.stray_in(packs, &error).unwrap_or(error))?;
        Ok(Self {
            tools: tools.clone(),
            program,
            data,
        })
    }

    pub fn tools(&self) -> &Arc<Tools> {
        &self.tools
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub(super) fn data(&self) -> &dyn Any {
        &*self.data
    }

    /// What looks wrong in the data, and in where files are kept.
    pub fn data_warnings(&self) -> Vec<Diagnostic> {
        let own = (self.tools.driver).warnings(self.program.share(), self.data());
        [own, self.program.packs().lints()].concat()
    }

    /// All that looked wrong as the packs loaded.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let (packs, scripts) = (self.program.packs(), self.program.warnings());
        [packs.warnings(), scripts, &self.data_warnings()].concat()
    }

    /// Reports what would stop a scenario from starting, or gives its warnings.
    pub fn check(&self, scenario: &Scenario) -> Result<Vec<Diagnostic>, Error> {
        let rules = Some((self.program.share(), self.data()));
        self.tools.driver.check_scenario(scenario, rules)
    }

    /// As much of that as can be done with no rules.
    pub fn check_alone(tools: &Tools, scenario: &Scenario) -> Result<Vec<Diagnostic>, Error> {
        tools.driver.check_scenario(scenario, None)
    }

    /// What the game's own, slower checks find.
    pub fn lints(&self, scenarios: &[Scenario]) -> Result<Vec<Diagnostic>, Error> {
        (self.tools.driver).lints(self.program.share(), self.data(), scenarios)
    }
}
