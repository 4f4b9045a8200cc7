//! `abilities.lua`, which grants the bonuses of `std` that stand for the games' special units.
//!
//! Each module below reads one family of keys. A type that changes weapons has its `loadouts` in
//! pairs, ordinary and elite, so that a promotion moves it on by one and a change of mode by two.

mod deploying;
mod effects;
mod gattling;
mod modes;
mod script;
mod shields;
mod spawns;
mod transports;

use std::collections::{BTreeSet, HashSet};

pub use self::effects::{Effect, immunities};
use self::script::Script;
use super::notes::Topic;
use super::roster::Kind;
use super::units::{Draft, Unit};
use super::weapons::Weapon;
use super::{Files, Game, Rules};

pub struct Abilities<'a> {
    rules: &'a Rules<'a>,
    weapons: &'a [Weapon<'a>],
    script: Script,
    /// Those that some weapon has.
    effects: Vec<Effect>,
    host_armors: BTreeSet<String>,
    has_engineers: bool,
    riders: transports::Riders<'a>,
    /// The ids of the weapons that some type sets off by deploying.
    blasts: HashSet<&'a str>,
}

impl<'a> Abilities<'a> {
    pub fn read(rules: &'a Rules<'a>, weapons: &'a [Weapon<'a>]) -> Self {
        let is_used = |effect: &Effect| weapons.iter().any(|it| it.effect == Some(*effect));
        let mut types = rules.roster.types.items.iter();
        shields::note_list(rules);
        Self {
            rules,
            weapons,
            script: Script::default(),
            effects: Effect::ALL.into_iter().filter(is_used).collect(),
            host_armors: effects::host_armors(rules),
            has_engineers: types.any(|it| rules.ini.view(it.section).is("Engineer")),
            riders: transports::Riders::read(rules),
            blasts: HashSet::new(),
        }
    }

    /// Call it once the type has its weapons, the elite ones too.
    pub fn add_to(&mut self, draft: &mut Draft<'a>) {
        let (script, weapons) = (&mut self.script, self.weapons);
        let mut modes = modes::Modes::of(draft);
        gattling::add(draft, weapons, &mut modes, script);
        transports::add_gunner(draft, weapons, &mut self.riders, &mut modes, script);
        let blast = deploying::add_weapon(draft, &mut modes, script);
        modes.write(draft);
        self.blasts.extend(blast.iter().map(|it| it.id));
        let shots = modes
            .weapons()
            .filter(|it| blast.iter().all(|other| other.id != it.id));
        shots.for_each(|it| it.note_area_fire());

        effects::add(draft, &modes, &self.host_armors, script);
        effects::tag_immunities(draft, &self.effects);
        spawns::add(draft, &modes, script);
        transports::add_open_top(draft, script);
        deploying::add_morph(draft, weapons, script);
        shields::add(draft, script);
        self.add_capturing(draft);
    }

    fn add_capturing(&mut self, draft: &mut Draft) {
        if draft.view.is("Engineer") {
            self.script.grant("engineer", draft.unit.id, &[]);
        }
        // Red Alert's engineer is built into the game, and is not imported.
        let is_read = self.has_engineers || self.rules.game > Game::Ra;
        if is_read && draft.unit.kind == Kind::Structure && draft.view.is("Capturable") {
            draft.tag("capturable", self.has_engineers);
        }
    }

    /// True if some type has a cast that it uses by itself only in a house with `autocast`.
    pub fn write(mut self, units: &[Unit], files: &mut Files) -> bool {
        let shots = self
            .weapons
            .iter()
            .filter(|it| !self.blasts.contains(it.id));
        shots.for_each(Weapon::note_area_fire);
        let general = self.rules.ini.named("General");
        if let Some(field) = self
            .has_engineers
            .then(|| general.get("Engineer"))
            .flatten()
        {
            field.note(Topic::Unsupported, "is never among a structure's crew");
        }
        effects::grant_immunities(units, &mut self.script);
        let by_hand = ["engineer", "deploy", "deploy_weapon", "deploy_blast"];
        let needs_autocast = by_hand.iter().any(|it| self.script.grants(it));
        files.extend(self.script.text().map(|it| ("abilities.lua".into(), it)));
        needs_autocast
    }
}
