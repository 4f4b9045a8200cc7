//! A raid: one unit of an army, alone with enough of the enemy's stragglers to earn it a rank.

use super::army::Army;
use crate::import::TICKS_PER_SECOND;
use crate::import::roster::Kind;
use crate::import::units::Unit;
use crate::import::veterancy::Veterancy;
use crate::import::weapons::Weapon;

const MOST_STRAGGLERS: f64 = 40.0;
/// A raid must be over in this time, well inside the battle's.
const MOST_SECONDS: f64 = 180.0;
/// What a straggler is reckoned to cost in time, which also keeps their number down.
const SECONDS_PER_STRAGGLER: f64 = 2.0;
/// XP by damage drops a fraction at every hit.
const ROUNDING_MARGIN: f64 = 1.25;

pub struct Raid<'a> {
    pub raider: &'a Unit<'a>,
    pub prey: &'a Unit<'a>,
    pub count: i64,
    /// The stragglers' hit points, where only the final blow counts.
    pub wounded_to: Option<i64>,
    seconds: f64,
}

impl<'a> Raid<'a> {
    /// The quickest raid of one army's types on the other's.
    pub fn plan(own: &Army<'a>, enemy: &Army<'a>, veterancy: &Veterancy) -> Option<Self> {
        let pairs = own
            .groups
            .iter()
            .flat_map(|a| enemy.groups.iter().map(move |b| (a.unit, b.unit)));
        let raids = pairs.filter_map(|(raider, prey)| Self::of(raider, prey, veterancy));
        // One that can walk to its prey is surer.
        let key = |raid: &Self| {
            (
                raid.raider.speed == 0.0,
                raid.raider.runs_dry,
                raid.seconds as i64,
            )
        };
        raids.min_by_key(key)
    }

    fn of(raider: &'a Unit<'a>, prey: &'a Unit<'a>, veterancy: &Veterancy) -> Option<Self> {
        let has = |unit: &Unit, tags: &[&str]| tags.iter().any(|it| unit.tags.contains(it));
        let is_grounded = prey.kind != Kind::Aircraft && prey.movement != Some("air");
        let may_rank = match raider.kind {
            Kind::Structure if matches!(veterancy, Veterancy::RedAlert) => {
                has(raider, &["defense"])
            }
            Kind::Structure => has(raider, &["trainable"]),
            _ => !has(raider, &["untrainable", "suicidal", "harvester"]),
        };
        if !may_rank
            || !is_grounded
            || prey.cost <= 0
            || has(prey, &["cloakable", "explodes", "dont_score"])
        {
            return None;
        }
        let (weapon, damage) = best_weapon(raider, prey)?;
        let (ratio, wounded_to) = match veterancy {
            Veterancy::RedAlert => (ROUNDING_MARGIN, None),
            Veterancy::FinalBlow(rules) if rules.cap < 1.0 => return None,
            Veterancy::FinalBlow(rules) => {
                (rules.ratio, Some(damage as i64).filter(|&it| it < prey.hp))
            }
        };
        let victims = raider.cost.max(0) as f64 * ratio / prey.cost as f64;
        let count = libm::ceil(victims).max(1.0);
        let bursts = match wounded_to {
            Some(_) => count,
            None => victims.max(1.0) * libm::ceil(prey.hp as f64 / (damage * weapon.burst as f64)),
        };
        let seconds = bursts * weapon.rof as f64 / TICKS_PER_SECOND + count * SECONDS_PER_STRAGGLER;
        (count <= MOST_STRAGGLERS && seconds <= MOST_SECONDS).then_some(Self {
            raider,
            prey,
            count: count as i64,
            wounded_to,
            seconds,
        })
    }
}

/// The weapon that the arena picks against `prey`, and the damage of one shot, if that is any.
fn best_weapon<'a>(raider: &Unit<'a>, prey: &Unit) -> Option<(&'a Weapon<'a>, f64)> {
    let usable = raider.weapons.iter().rev().filter(|it| {
        it.hits_land
            && it.damage > 0
            && it.is_shot()
            && it.only.is_none_or(|class| class == prey.kind.name())
    });
    let weapon = *usable.max_by(|a, b| a.versus(&prey.armor).total_cmp(&b.versus(&prey.armor)))?;
    let damage = libm::floor(weapon.damage as f64 * weapon.versus(&prey.armor));
    (damage >= 1.0 && weapon.range > 0.0).then_some((weapon, damage))
}

/// What the raids add to one side's cost: its own raider, and the stragglers that the other side raids.
pub fn cost_to(side: usize, raids: &[Option<Raid>; 2]) -> i64 {
    let raider = raids[side].as_ref().map_or(0, |it| it.raider.cost);
    raider
        + raids[1 - side]
            .as_ref()
            .map_or(0, |it| it.prey.cost * it.count)
}
