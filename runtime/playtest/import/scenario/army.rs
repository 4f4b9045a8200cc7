//! Picks two armies: of rival factions where there are any, and of the types that fight best here.

use std::collections::BTreeSet;

use crate::import::owners::Country;
use crate::import::roster::Kind;
use crate::import::units::Unit;

/// An army has this many types if its faction has as many good ones, and borrows up to the least.
const MOST_TYPES: usize = 10;
const LEAST_TYPES: usize = 8;
const MOST_INFANTRY_TYPES: usize = 4;
/// Of one type, before and after balancing.
const MOST_UNITS: i64 = 6;
const MOST_UNITS_BALANCED: i64 = 12;
/// The greatest difference in cost, in percent of the cheaper army.
const TOLERANCE: i64 = 5;
/// Factions compared with each other.
const MOST_FACTIONS: usize = 32;

#[derive(Clone)]
pub struct Army<'a> {
    pub faction: Option<&'a str>,
    pub groups: Vec<Group<'a>>,
}

#[derive(Clone, Copy)]
pub struct Group<'a> {
    pub unit: &'a Unit<'a>,
    pub count: i64,
}

/// How well a type suits the default battle, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fitness {
    /// A player can build it, and it fights on land much as it does in its game.
    Regular,
    /// It would be a regular, but few or none can be built.
    Reserve,
    /// It fights, but hides, flies, sails, runs dry or is free.
    Irregular,
    /// It is armed, but cannot move, can do next to no harm, or fires only once.
    Feeble,
    Unarmed,
    Scenery,
}

fn fitness(unit: &Unit, tech_level: i64) -> Fitness {
    let has_odd_tag = ["cloakable", "harvester"]
        .iter()
        .any(|it| unit.tags.contains(it));
    let has_plain_gun = !unit.tags.contains("suicidal")
        && (unit.weapons.iter())
            .any(|it| it.damage > 1 && it.hits_land && it.only.is_none() && !it.is_special);
    let is_plain = unit.kind <= Kind::Vehicle
        && unit.movement != Some("air")
        && unit.cost > 0
        && has_plain_gun
        && !(has_odd_tag || unit.runs_dry || unit.weapons[0].is_special);
    let is_common = !unit.is_rare && (0..=tech_level).contains(&unit.tech_level);
    match (unit.reach() > 0.0, unit.speed > 0.0) {
        (true, true) if is_plain && is_common => Fitness::Regular,
        (true, true) if is_plain => Fitness::Reserve,
        (true, true) if has_plain_gun => Fitness::Irregular,
        (true, _) => Fitness::Feeble,
        (false, true) => Fitness::Unarmed,
        (false, false) => Fitness::Scenery,
    }
}

fn owns(faction: Option<&str>, unit: &Unit) -> bool {
    unit.factions.is_empty()
        || faction.is_none_or(|faction| unit.factions.iter().any(|it| it == faction))
}

pub fn choose<'a>(
    units: &'a [Unit<'a>],
    countries: &'a [Country],
    tech_level: i64,
) -> [Army<'a>; 2] {
    let ranked: Vec<_> = units
        .iter()
        .map(|it| (fitness(it, tech_level), it))
        .collect();
    let factions = rivals(&ranked, countries);
    let types = factions.map(|faction| choose_types(&ranked, faction));
    let mut costs: Vec<_> = types.iter().flatten().map(|it| it.cost.max(1)).collect();
    costs.sort_unstable();
    let budget_per_type = 3 * costs.get(costs.len() / 2).unwrap_or(&1);
    [0, 1].map(|side| {
        let groups = types[side].iter().map(|&unit| Group {
            unit,
            count: (budget_per_type / unit.cost.max(1)).clamp(1, MOST_UNITS),
        });
        Army {
            faction: factions[side],
            groups: groups.collect(),
        }
    })
}

/// The two factions with the most fighting types that the other lacks. Ties go to the first listed.
fn rivals<'a>(ranked: &[(Fitness, &'a Unit)], countries: &'a [Country]) -> [Option<&'a str>; 2] {
    let fighters = || ranked.iter().filter(|it| it.0 <= Fitness::Reserve);
    let named: BTreeSet<_> = fighters()
        .flat_map(|it| &it.1.factions)
        .map(String::as_str)
        .collect();
    let mut factions: Vec<_> = named.into_iter().collect();
    factions.sort_by_cached_key(|it| {
        countries
            .iter()
            .position(|country| country.faction == *it)
            .unwrap_or(usize::MAX)
    });
    factions.truncate(MOST_FACTIONS);
    let owned: Vec<Vec<_>> = (factions.iter())
        .map(|&faction| fighters().map(|it| owns(Some(faction), it.1)).collect())
        .collect();
    let only_in = |a: usize, b: usize| {
        let types = fighters().zip(owned[a].iter().zip(&owned[b]));
        let own = types.filter(|(_, (a, b))| **a && !**b);
        let (regulars, reserves): (Vec<_>, Vec<_>) =
            own.partition(|(it, _)| it.0 == Fitness::Regular);
        // Past a few, more of a difference is no reason to pass over the game's main factions.
        (regulars.len().min(LEAST_TYPES / 2), reserves.len().min(1))
    };
    let pairs = (0..factions.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
    let scored = pairs.map(|(a, b)| (only_in(a, b).min(only_in(b, a)), a, b));
    match scored
        .rev()
        .max_by_key(|&((regulars, reserves), ..)| (regulars, reserves * usize::from(regulars == 0)))
    {
        Some((score, a, b)) if score > (0, 0) => [Some(factions[a]), Some(factions[b])],
        _ => [None, None],
    }
}

/// A faction's types: its own regulars, then whatever else brings it up to strength.
fn choose_types<'a>(
    ranked: &[(Fitness, &'a Unit<'a>)],
    faction: Option<&str>,
) -> Vec<&'a Unit<'a>> {
    let mut infantry_types = 0;
    let mut pool: Vec<_> = (ranked.iter())
        .map(|&(fitness, unit)| {
            let is_own = owns(faction, unit);
            let is_core = is_own && fitness == Fitness::Regular;
            infantry_types += usize::from(is_core && unit.kind == Kind::Infantry);
            let is_surplus = unit.kind == Kind::Infantry && infantry_types > MOST_INFANTRY_TYPES;
            let is_hired = !is_own || fitness == Fitness::Reserve;
            (
                (fitness > Fitness::Irregular, is_hired, fitness, is_surplus),
                is_core,
                unit,
            )
        })
        .collect();
    pool.sort_by_key(|it| it.0);
    let core = pool.iter().filter(|it| it.1).count();
    let wanted = core.clamp(LEAST_TYPES, MOST_TYPES);
    pool.into_iter().take(wanted).map(|it| it.2).collect()
}

impl Army<'_> {
    pub fn cost(&self) -> i64 {
        self.groups.iter().map(|it| it.unit.cost * it.count).sum()
    }
}

/// Adds and removes units until the armies, each with its `extras`, cost the same. False if they cannot.
pub fn balance(armies: &mut [Army; 2], extras: [i64; 2]) -> bool {
    loop {
        let costs = [0, 1].map(|side| armies[side].cost() + extras[side]);
        let gap = costs[0] - costs[1];
        // Spreading the changes over the types keeps the armies mixed.
        let changes = changes(armies).filter(|&(side, group, change)| {
            let shift = armies[side].groups[group].unit.cost * change;
            (gap + if side == 0 { shift } else { -shift }).abs() < gap.abs()
        });
        let best = changes.min_by_key(|&(side, group, change)| {
            (-change, armies[side].groups[group].count * change)
        });
        match best {
            Some((side, group, change)) => armies[side].groups[group].count += change,
            None => return gap.abs() * 100 <= TOLERANCE * costs[0].min(costs[1]),
        }
    }
}

/// Each way to add or remove one unit: the side, the group, and 1 or -1.
fn changes<'a>(armies: &'a [Army; 2]) -> impl Iterator<Item = (usize, usize, i64)> + 'a {
    let groups = (0..2).flat_map(|side| (0..armies[side].groups.len()).map(move |it| (side, it)));
    let all = groups.flat_map(|(side, group)| [(side, group, 1), (side, group, -1)]);
    all.filter(|&(side, group, change)| {
        (1..=MOST_UNITS_BALANCED).contains(&(armies[side].groups[group].count + change))
    })
}
