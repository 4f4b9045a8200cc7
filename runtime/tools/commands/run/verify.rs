//! `--verify`: finds where a battle depends on something that saves and reloads do not keep.
//!
//! A shadow of the battle is fought in step with it. The shadow is again and again saved to a file
//! and resumed, or reloaded, each time into a new VM, and the two checksums are compared each tick.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::tools::battle::Battle;
use crate::tools::game::Record;
use crate::tools::interrupt::interrupted;
use crate::tools::live::Edition;
use crate::tools::terminal;
use crate::tools::views::Views;
use crate::tools::words::{count, name};
use crate::{Diagnostic, Held, Location, Notice, UnitId, Value};

#[derive(Serialize)]
pub struct Shadow {
    #[serde(skip)]
    battle: Battle,
    #[serde(skip)]
    edition: Edition,
    #[serde(skip)]
    folder: tempfile::TempDir,
    #[serde(skip)]
    first_tick: u64,
    #[serde(skip)]
    next_upset: u64,
    resumes: usize,
    reloads: usize,
    pub divergence: Option<Divergence>,
}

/// The first thing that differs.
#[derive(Serialize)]
pub struct Divergence {
    tick: u64,
    unit: Option<UnitId>,
    bonus: Option<String>,
    /// A path such as `state.charges` or `hp`.
    field: String,
    unbroken: Json,
    resumed: Json,
}

impl Shadow {
    /// `battle` is a twin of the unbroken one. Both must be tracing.
    pub fn new(battle: Battle, edition: Edition) -> anyhow::Result<Self> {
        Ok(Self {
            edition,
            folder: tempfile::tempdir()?,
            first_tick: battle.tick(),
            next_upset: battle.tick(),
            battle,
            resumes: 0,
            reloads: 0,
            divergence: None,
        })
    }

    /// Catches up with the unbroken battle, and compares.
    pub fn follow(&mut self, unbroken: &Battle, records: &[Record]) -> anyhow::Result<()> {
        let tick = unbroken.tick();
        if self.battle.tick() < tick {
            self.battle.step();
        }
        let own_records = self.battle.take_records();
        let wanted = unbroken.checksum();
        let mut agrees = self.battle.checksum() == wanted;
        if agrees && tick >= self.next_upset && !interrupted() {
            self.upset()?;
            // Ever longer gaps: a hundred or so upsets, and time for slow drifts to show.
            self.next_upset = tick + 1 + (tick - self.first_tick) / 16;
            agrees = self.battle.checksum() == wanted;
        }
        if !agrees {
            let mut found = Divergence::between(unbroken, &self.battle);
            found.bonus = (found.bonus).or_else(|| culprit(unbroken, [records, &own_records]));
            self.divergence = Some(found);
        }
        Ok(())
    }

    fn upset(&mut self) -> anyhow::Result<()> {
        let rules = self.edition.compile()?;
        if self.reloads < self.resumes {
            self.battle.swap(rules)?;
            self.reloads += 1;
        } else {
            let path = self.folder.path().join("verify.save");
            self.battle.save().write(&path)?;
            let save = self.edition.tools.read_save(&path)?;
            self.battle = Battle::resume(rules, save.snapshot, true)?;
            self.resumes += 1;
        }
        self.battle.take_records();
        Ok(())
    }

    /// Says what was found, and whether all is well.
    pub fn report(&self) -> bool {
        let upsets = [count(self.resumes, "save"), count(self.reloads, "reload")].join(" and ");
        match &self.divergence {
            None => terminal::say(format!(
                "Verified: every tick is the same through {upsets}."
            )),
            Some(found) => terminal::report(&found.diagnostic(&self.battle, &upsets)),
        }
        self.divergence.is_none()
    }
}

impl Divergence {
    /// Looks at scripts' own state first, since the rest is more likely an effect than a cause.
    fn between(unbroken: &Battle, resumed: &Battle) -> Self {
        let found = |unit, bonus, view: &dyn Fn(&Battle) -> Json| {
            let (field, unbroken_value, resumed) = difference(&view(unbroken), &view(resumed))?;
            Some(Self {
                tick: unbroken.tick(),
                unit,
                bonus,
                field,
                unbroken: unbroken_value,
                resumed,
            })
        };
        let both = [unbroken, resumed];
        let units: BTreeSet<_> = both.iter().flat_map(|it| it.runtime().units()).collect();
        let in_both = |unit: &UnitId| both.iter().all(|it| it.runtime().alive(*unit));
        let mut holders = units
            .iter()
            .copied()
            .filter(in_both)
            .map(Some)
            .chain([None]);
        let in_scripts = holders.find_map(|unit| {
            let names = both.iter().flat_map(|it| held(it, unit));
            let names: BTreeSet<_> = names.map(|it| it.name.to_string()).collect();
            (names.iter())
                .find_map(|it| found(unit, Some(it.clone()), &|battle| bonus(battle, unit, it)))
        });
        let in_unit = |&unit: &UnitId| found(Some(unit), None, &|it| fields(it, unit));
        let in_houses = || found(None, None, &|it| json!({ "houses": it.houses() }));
        (in_scripts.or_else(|| units.iter().find_map(in_unit)))
            .or_else(in_houses)
            .or_else(|| found(None, None, &|it| it.snapshot().to_json()))
            .or_else(|| found(None, None, &|it| json!({ "checksum": it.checksum() })))
            .expect("their checksums differ")
    }

    fn diagnostic(&self, battle: &Battle, upsets: &str) -> Diagnostic {
        let mut place = format!("tick {}", self.tick);
        if let Some(unit) = self.unit {
            place += &format!(", unit {}", name(battle.runtime(), &unit.into()));
        }
        if let Some(bonus) = &self.bonus {
            place += &format!(", bonus `{bonus}`");
        }
        let field = match self.field.as_str() {
            "" => "it".to_owned(),
            field => format!("`{field}`"),
        };
        let problem = Diagnostic::error(format!(
            "desync at {place}: {field} is {} in the unbroken battle, but {} after {upsets}",
            self.unbroken, self.resumed,
        ));
        let problem = problem.help(match self.bonus {
            Some(_) => "whatever a script remembers belongs in `self.state`",
            None => {
                "the game goes by something that it does not save, or does things in no fixed order"
            }
        });
        match self.location(battle) {
            Some(location) => battle
                .runtime()
                .program()
                .packs()
                .quote(problem.at(location)),
            None => problem,
        }
    }

    fn location(&self, battle: &Battle) -> Option<Location> {
        let program = battle.runtime().program();
        Some(
            program
                .definition_in_brief(self.bonus.as_deref()?)?
                .location,
        )
    }
}

/// The bonus behind the first event of a tick that differs: the one that changed a step of a hit,
/// or whose command led to the event.
fn culprit(battle: &Battle, records: [&[Record]; 2]) -> Option<String> {
    let [ones, others] = records.map(|records| {
        let events = records
            .iter()
            .filter(|it| matches!(it.notice, Notice::Event { .. }));
        events
            .filter_map(|it| it.to_json(battle.runtime()))
            .collect::<Json>()
    });
    let first_difference = |ones: &Json, others: &Json| {
        let mut pairs = (0..).map(|at| [ones[at].clone(), others[at].clone()]);
        let found = pairs.find(|[one, other]| one != other || one.is_null());
        found.unwrap_or_default()
    };
    let [one, other] = first_difference(&ones, &others);
    let [step, other_step] = first_difference(&one["account"], &other["account"]);
    let suspects = [
        &step["bonus"],
        &other_step["bonus"],
        &one["cause"],
        &other["cause"],
    ];
    let mut suspects = suspects.into_iter().filter_map(Json::as_str);
    // The game's own causes have no pack's name before them.
    suspects.find(|name| name.contains('.')).map(str::to_owned)
}

/// All that scripts can read of a unit; null if it is not alive.
fn fields(battle: &Battle, unit: UnitId) -> Json {
    let runtime = battle.runtime();
    if !runtime.alive(unit) {
        return Json::Null;
    }
    let mut all = json!({ "type": runtime.type_of(unit), "xp": runtime.xp(unit), "rank": runtime.rank(unit) });
    for (name, value) in battle.fields_of(unit) {
        all[name] = runtime.json(&value);
    }
    all
}

/// A unit's bonuses, or with no unit the rules.
fn held(battle: &Battle, unit: Option<UnitId>) -> Vec<Held> {
    let runtime = battle.runtime();
    unit.map_or_else(|| runtime.rules(), |unit| runtime.bonuses(unit))
}

fn bonus(battle: &Battle, unit: Option<UnitId>, name: &str) -> Json {
    let found = held(battle, unit).into_iter().find(|it| *it.name == *name);
    found.map_or(Json::Null, |it| {
        let plain = |value: Value| battle.runtime().json(&value);
        json!({ "params": plain(it.params.into()), "state": plain(it.state), "timers": it.timers })
    })
}

/// The path of the first value that differs, and that value on each side.
fn difference(one: &Json, other: &Json) -> Option<(String, Json, Json)> {
    if one == other {
        return None;
    }
    let within = |key: String, one: &Json, other: &Json| {
        let (path, one, other) = difference(one, other)?;
        let dot = if path.is_empty() { "" } else { "." };
        Some((format!("{key}{dot}{path}"), one, other))
    };
    let inner = match (one, other) {
        (Json::Object(ones), Json::Object(others)) => (ones.keys().chain(others.keys()))
            .find_map(|it| within(it.clone(), &one[it], &other[it])),
        (Json::Array(ones), Json::Array(others)) => (0..ones.len().max(others.len()))
            .find_map(|at| within((at + 1).to_string(), &one[at], &other[at])),
        _ => None,
    };
    inner.or_else(|| Some((String::new(), one.clone(), other.clone())))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::tools::battle::Tools;
    use crate::tools::game::{HouseSetup, Spawn};
    use crate::{Description, Options, Pack, Packs, UnitType, Vocabulary};

    /// No script can remember anything in secret, so the leak is planted: at tick 20 unit 2 does
    /// something with a number that is 1 in the first VM and 2 in every later one.
    fn divergence(deed: &str) -> Json {
        let mut game = Description::new("sheds", Vocabulary::new(15));
        game.catalogue.types = vec![UnitType::new("shed", "structure", 0, 50)];
        let tools = Arc::new(Tools::described(game));
        let edition = |secret: u32| {
            let script = format!(
                "bonus('leaky', {{ state = {{ seen = {{}} }}, every = 20, tick = function(self)
                   local secret = {secret}
                   if self.unit.id == 2 then {deed} end
                 end }})
                 grant('leaky', {{ to = 'shed' }})"
            );
            let manifest = "name = 'pack'\nversion = '1.0.0'\napi = 1";
            let pack = Pack::from_files([("mod.toml", manifest), ("leaky.lua", &script)]);
            Edition {
                tools: tools.clone(),
                packs: Packs::resolve([pack.unwrap()]).unwrap(),
                options: Options::default(),
            }
        };
        let begin = || {
            let (rules, field) = (
                edition(1).compile().unwrap(),
                crate::Data::parse("", "", ""),
            );
            let scenario = crate::tools::Scenario::new("field", field.unwrap());
            let mut battle = Battle::start(rules, Some(&scenario), 1, true).unwrap();
            let shed = Spawn::new("shed", battle.add_house(&HouseSetup::default()).unwrap());
            (0..3).for_each(|_| assert!(battle.spawn(&shed).is_ok()));
            (0..17).for_each(|_| battle.step());
            battle
        };
        let mut unbroken = begin();
        let mut shadow = Shadow::new(begin(), edition(2)).unwrap();
        while unbroken.tick() < 22 && shadow.divergence.is_none() {
            unbroken.step();
            let records = unbroken.take_records();
            shadow.follow(&unbroken, &records).unwrap();
        }
        json!(shadow.divergence)
    }

    #[test]
    fn a_leak_into_state_is_traced_to_its_tick_unit_and_bonus() {
        let wanted = json!({
            "tick": 20, "unit": 2, "bonus": "pack.leaky",
            "field": "state.seen.1", "unbroken": 1, "resumed": 2,
        });
        assert_eq!(divergence("self.state.seen = { secret }"), wanted);
    }

    #[test]
    fn so_is_a_leak_into_a_command() {
        let wanted = json!({
            "tick": 20, "unit": 2, "bonus": "pack.leaky",
            "field": "xp", "unbroken": 1, "resumed": 2,
        });
        assert_eq!(divergence("self.unit:add_xp(secret)"), wanted);
    }
}
