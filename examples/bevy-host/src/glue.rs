//! All that joins the game to Brevet. `Host` lets the page attach, and `Game` lets the tools drive.

mod deeds;
mod words;

use std::path::Path;

use brevet::tools::*;
use brevet::{Cause, Description, Error, Options, Packs, Program, Runtime, Snapshot, Swap, UnitId};

use self::words::GAME;
use crate::game::{Field, Plan, Saved, Stats, Types};

type Result<T> = std::result::Result<T, Error>;

pub struct Convoy {
    pub runtime: Runtime,
    pub field: Field,
}

pub fn tools() -> Tools {
    let mut tools = Tools::new::<Convoy>(GAME.clone());
    tools.page = &crate::looks::PAGE;
    tools.test_api = r#"[[classes]]
        name = "SpawnOptions"
        members = [{ name = "inside", type = "Unit?", doc = "The transport it rides in." }]"#;
    tools
}

pub fn attach(pack: &Path, port: Option<u16>, read_only: bool) -> Result<Inspector> {
    let mut how = Attachment::default();
    (how.port, how.read_only, how.page) = (port, read_only, crate::looks::owned_page());
    Inspector::start_with(&[pack], how)
}

impl Convoy {
    /// Starts a pack's default scenario, or goes on from a save. Commands may be waiting.
    pub fn open(pack: &Path, seed: u64, save: Option<&Path>) -> Result<Self> {
        let packs = Packs::load(&[pack])?;
        let (program, types) = Self::load(&GAME, &packs, &Options::default())?;
        if let Some((snapshot, saved)) = save.map(brevet::read_save).transpose()? {
            return Self::resume(program, types, snapshot, saved);
        }
        let scenario = Scenario::find(&packs, None)?;
        Self::start(Runtime::new(program, seed), types, Some(&scenario), seed)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        brevet::write_save(path, &self.runtime.snapshot(), &self.save())
    }
}

impl Host for Convoy {
    fn parts(&self) -> (&Runtime, &dyn brevet::World) {
        (&self.runtime, &self.field)
    }

    fn parts_mut(&mut self) -> (&mut Runtime, &dyn brevet::World) {
        (&mut self.runtime, &self.field)
    }

    fn obey(&mut self) {
        while let Some(command) = self.runtime.next_command(&self.field) {
            self.carry_out(&command);
        }
        self.field.clear_wrecks();
    }

    fn reload(&mut self, packs: &Packs, options: &Options) -> Result<Swap> {
        let (program, types) = Self::load(&GAME, packs, options)?;
        self.swap(program, types)
    }

    fn looks(&self) -> &dyn Looks {
        &self.field
    }
}

impl Game for Convoy {
    type Data = Types;
    type State = Saved;

    fn load(game: &Description, packs: &Packs, how: &Options) -> Result<(Program, Types)> {
        let (types, catalogue) = (Types::read(&packs.data()?)?, game.catalogue_under(packs)?);
        let program = Program::compile(packs, &game.vocabulary, catalogue, how)?;
        Ok((program, types))
    }

    fn start(runtime: Runtime, types: Types, from: Option<&Scenario>, seed: u64) -> Result<Self> {
        let plan = from.map_or(Ok(Plan::default()), |it| Plan::read(&it.data, &types, seed))?;
        let field = Field::new(types, plan.course.into());
        let mut game = Self { runtime, field };
        for name in &plan.houses {
            game.runtime.add_house(name, Some(name), Default::default());
        }
        for spawn in &plan.units {
            game.spawn(spawn)?;
        }
        Ok(game)
    }

    fn spawn(&mut self, new: &Spawn) -> Result<UnitId> {
        let (runtime, cause) = (&mut self.runtime, Cause::new("scenario"));
        let id = runtime.spawn(&new.type_id, new.house, new.rank, &cause)?;
        self.field.add(id, new);
        self.field.recharge(id, self.stat(id, "shield"));
        Ok(id)
    }

    fn tick(&mut self) {
        self.runtime.advance();
        self.obey();
        for id in self.runtime.units() {
            let stats = Stats::new(|name| self.stat(id, name));
            self.field.set_stats(id, stats);
            (self.runtime).autocast(&self.field, id, true, &Cause::new("crew"));
        }
        self.obey();
        for (id, deed) in self.field.step() {
            self.perform(id, deed);
            self.obey();
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.field.winners().map(Outcome::won_by)
    }

    fn save(&self) -> Saved {
        self.field.save()
    }

    fn resume(program: Program, types: Types, from: Snapshot, saved: Saved) -> Result<Self> {
        let field = Field::new(types, saved);
        let runtime = Runtime::resume(program, from, &field)?;
        Ok(Self { runtime, field })
    }

    fn swap(&mut self, program: Program, types: Types) -> Result<Swap> {
        let field = Field::new(types, self.save());
        let swap = self.runtime.swap(&field, program)?;
        self.field = field;
        Ok(swap)
    }
}
