//! Warheads that do something in place of damage: `MindControl`, `Temporal` and `Parasite`.

use std::collections::BTreeSet;

use super::modes::Modes;
use super::script::{Param, Script};
use crate::import::catalog::plain_id;
use crate::import::ini::View;
use crate::import::lua::{list, number, string, table};
use crate::import::notes::{Topic, quote};
use crate::import::roster::Kind;
use crate::import::units::{Draft, Unit};
use crate::import::weapons::Weapon;
use crate::import::{MAX_TICKS, MAX_WHOLE, Rules};

/// A target is erased once the weapon's `Damage` a tick comes to this many times its `Strength`.
const ERASING_EFFORT: i64 = 10;
/// More than a battle holds.
const ANY_NUMBER: i64 = 1_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    MindControl,
    Temporal,
    Parasite,
}

impl Effect {
    pub const ALL: [Self; 3] = [Self::MindControl, Self::Temporal, Self::Parasite];

    /// That of a warhead. It has only one.
    pub fn of(warhead: &View) -> Option<Self> {
        let mut set = Self::ALL.into_iter().filter(|it| warhead.is(it.flag()));
        let first = set.next()?;
        for field in set.filter_map(|it| warhead.get(it.flag())) {
            field.note(
                Topic::Unsupported,
                format!("has no effect beside `{}`", first.flag()),
            );
        }
        Some(first)
    }

    fn flag(self) -> &'static str {
        match self {
            Self::MindControl => "MindControl",
            Self::Temporal => "Temporal",
            Self::Parasite => "Parasite",
        }
    }

    fn bonus(self) -> &'static str {
        match self {
            Self::MindControl => "mind_control",
            Self::Temporal => "erasure",
            Self::Parasite => "parasite",
        }
    }

    /// The tag of the types that are immune, which is also the name of their bonus.
    pub fn proof(self) -> &'static str {
        match self {
            Self::MindControl => "mind_proof",
            Self::Temporal => "erasure_proof",
            Self::Parasite => "parasite_proof",
        }
    }

    fn spares(self, view: &View, kind: Kind) -> bool {
        let is_structure = kind == Kind::Structure;
        match self {
            Self::MindControl => view.flag("ImmuneToPsionics").unwrap_or(is_structure),
            Self::Temporal => view.flag("Warpable") == Some(false),
            Self::Parasite => view.flag("Parasiteable") == Some(false) || kind > Kind::Ship,
        }
    }
}

/// The effects to which some type is immune.
pub fn immunities(rules: &Rules) -> Vec<Effect> {
    let spares_any = |effect: &Effect| {
        let mut types = rules.roster.types.items.iter().zip(&rules.roster.kinds);
        types.any(|(item, &kind)| effect.spares(&rules.ini.view(item.section), kind))
    };
    Effect::ALL.into_iter().filter(spares_any).collect()
}

pub fn tag_immunities(draft: &mut Draft, in_use: &[Effect]) {
    for effect in Effect::ALL {
        let is_spared = effect.spares(&draft.view, draft.unit.kind);
        draft.tag(effect.proof(), is_spared && in_use.contains(&effect));
    }
}

pub fn grant_immunities(units: &[Unit], script: &mut Script) {
    for effect in Effect::ALL {
        let tag = effect.proof();
        if units.iter().any(|it| it.tags.contains(tag)) {
            let line = format!("grant(\"std.{tag}\", {{ tag = \"{tag}\" }})");
            script.line(effect.bonus(), &line);
        }
    }
}

/// Those of a type's weapons that one cast stands in for.
pub struct StandIn<'a> {
    /// The ones whose figures the cast has: for an ordinary unit, and for an elite one.
    pub by_rank: [&'a Weapon<'a>; 2],
    ids: Vec<&'a str>,
}

impl<'a> StandIn<'a> {
    pub fn find(
        draft: &Draft,
        modes: &Modes<'a>,
        wanted: impl Fn(&Weapon) -> bool,
    ) -> Option<Self> {
        let first = |rank: usize| {
            modes
                .slots()
                .filter_map(|it| it[rank])
                .find(|it| wanted(it))
        };
        let usual = first(0).or(first(1))?;
        let by_rank = [usual, first(1).unwrap_or(usual)];
        let mut ids: Vec<_> = modes
            .weapons()
            .filter(|it| wanted(it))
            .map(|it| it.id)
            .collect();
        ids.sort_unstable();
        ids.dedup();
        for id in ids
            .iter()
            .filter(|id| by_rank.iter().all(|it| it.id != **id))
        {
            let (id, first) = (quote(id), quote(usual.id));
            draft.view.note(
                Topic::Unsupported,
                format!("uses {id} with the figures of {first}"),
            );
        }
        Some(Self { by_rank, ids })
    }

    /// `weapons` and `range`, then more for each rank.
    pub fn params(&self, more: impl Fn(&Weapon, usize) -> Vec<Param>) -> [Vec<Param>; 2] {
        [0, 1].map(|rank| {
            let weapon = self.by_rank[rank];
            let ids = list(self.ids.iter().map(|it| string(it)));
            let mut params = vec![("weapons", ids), ("range", number(weapon.range))];
            params.extend(more(weapon, rank));
            params
        })
    }
}

/// The armour classes of the types that a parasite could get into.
pub fn host_armors(rules: &Rules) -> BTreeSet<String> {
    let types = rules.roster.types.items.iter().zip(&rules.roster.kinds);
    let hosts = types.filter(|(_, kind)| matches!(kind, Kind::Vehicle | Kind::Ship));
    let armors = hosts.map(|(item, _)| rules.ini.view(item.section).get("Armor"));
    armors
        .map(|it| plain_id(it.map_or("none", |it| it.text)))
        .collect()
}

pub fn add(draft: &Draft, modes: &Modes, hosts: &BTreeSet<String>, script: &mut Script) {
    for effect in Effect::ALL {
        let Some(found) = StandIn::find(draft, modes, |it| it.effect == Some(effect)) else {
            continue;
        };
        let params = found.params(|weapon, _| match effect {
            Effect::MindControl => mind_control(draft.rules, weapon),
            Effect::Temporal => vec![
                ("cooldown", weapon.rof.to_string()),
                ("rate", weapon.damage.to_string()),
                ("effort", ERASING_EFFORT.to_string()),
            ],
            Effect::Parasite => vec![
                ("damage", weapon.damage.to_string()),
                ("period", weapon.rof.to_string()),
                ("warhead", string(weapon.warhead.map_or("", |it| it.0))),
            ],
        });
        if effect == Effect::Parasite {
            add_bite(draft, modes, script);
            let enters = |weapon: &&Weapon| hosts.iter().any(|it| weapon.versus(it) > 0.0);
            // A dog only bites.
            if !found.by_rank.iter().any(enters) {
                continue;
            }
        }
        script.grant_by_rank(effect.bonus(), &draft.unit, params);
    }
}

fn mind_control(rules: &Rules, weapon: &Weapon) -> Vec<Param> {
    let is_infinite = weapon.view.is("InfiniteMindControl");
    let victims = if is_infinite {
        ANY_NUMBER
    } else {
        weapon.damage
    };
    let steps = if is_infinite {
        overload(rules)
    } else {
        Vec::new()
    };
    vec![
        ("cooldown", weapon.rof.to_string()),
        ("victims", victims.to_string()),
        ("overload", list(steps)),
    ]
}

/// The steps of harm to a controller with no limit.
fn overload(rules: &Rules) -> Vec<String> {
    let fields =
        ["OverloadCount", "OverloadDamage", "OverloadFrames"].map(|it| rules.combat_figure(it));
    let [counts, damages, periods] = fields.map(|it| it.map(|it| it.items()).unwrap_or_default());
    let steps = counts.len().min(damages.len()).min(periods.len());
    for field in fields
        .iter()
        .flatten()
        .filter(|it| it.items().len() > steps)
    {
        let problem = format!("is cut to {steps} figures, as another `Overload` key has no more");
        field.note(Topic::BadValue, problem);
    }
    let step = |at: usize| {
        table(&[
            ("victims", counts[at].whole(0..=MAX_WHOLE).to_string()),
            ("damage", damages[at].whole(0..=MAX_WHOLE).to_string()),
            ("period", periods[at].whole(1..=MAX_TICKS).to_string()),
        ])
    };
    (0..steps).map(step).collect()
}

/// A parasite kills a soldier outright. The bonus for that would do so with any weapon.
fn add_bite(draft: &Draft, modes: &Modes, script: &mut Script) {
    let mut fired = modes.weapons().filter(|it| it.hits_anything);
    if fired.all(|it| it.effect == Some(Effect::Parasite)) {
        script.grant("lethal_bite", draft.unit.id, &[]);
    } else {
        let problem =
            "has other weapons too, so its `Parasite` one does only its `Damage` to infantry";
        draft.view.note(Topic::Unsupported, problem);
    }
}
