//! What goes off when a type dies.

use super::sheet::{Row, tidy};
use super::units::Draft;
use super::weapons::Weapon;
use super::{Game, MAX_WHOLE};

/// Tiberian Sun's `CollateralDamageCoefficient`, where a type gives none.
const COLLATERAL: f64 = 0.33;
const MAX_FACTOR: f64 = 1_000.0;

pub fn add_to<'a>(draft: &mut Draft<'a>, weapons: &'a [Weapon<'a>]) {
    // From Red Alert 2 on, a suicide attack fires nothing: the death blast does the harm.
    let is_bomb = draft.rules.game >= Game::Ra2 && draft.primary.is_some_and(|it| it.is_suicide);
    if !is_bomb && !draft.unit.tags.contains("explodes") {
        return;
    }
    let blast = match draft.rules.game {
        Game::Ra => Some(in_red_alert(draft)),
        Game::Ts => in_tiberian_sun(draft),
        Game::Ra2 | Game::Yr => in_red_alert_2(draft, weapons),
    };
    let Some((damage, warhead)) = blast.filter(|(damage, _)| *damage >= 1.0) else {
        return;
    };
    let mut row = Row::default();
    row.set("damage", (tidy(damage) as i64).min(MAX_WHOLE));
    row.maybe("warhead", warhead);
    draft.row.inline("death_blast", row);
    draft.tag("bomb", is_bomb);
}

/// Damage and warhead.
type Blast<'a> = (f64, Option<&'a str>);

fn warhead_of<'a>(weapon: &Weapon<'a>) -> Option<&'a str> {
    weapon.warhead.map(|(id, _)| id)
}

fn factor(draft: &Draft, key: &'static str) -> Option<f64> {
    draft.view.number(key, 0.0..=MAX_FACTOR)
}

fn in_red_alert<'a>(draft: &Draft<'a>) -> Blast<'a> {
    let usual = draft.rules.roster.warheads.id_named("HE");
    let warhead = draft.primary.and_then(warhead_of).or(usual);
    (draft.unit.hp as f64, warhead)
}

/// With no primary there is no warhead, and so no blast.
fn in_tiberian_sun<'a>(draft: &Draft<'a>) -> Option<Blast<'a>> {
    let share = factor(draft, "CollateralDamageCoefficient").unwrap_or(COLLATERAL);
    Some((draft.unit.hp as f64 * share, warhead_of(draft.primary?)))
}

fn in_red_alert_2<'a>(draft: &Draft<'a>, weapons: &'a [Weapon<'a>]) -> Option<Blast<'a>> {
    let resolve = |field| Some(&weapons[draft.rules.roster.weapons.resolve(field)?]);
    let own = draft.view.get("DeathWeapon").and_then(resolve);
    if let Some(weapon) = own.or(draft.primary) {
        let share = factor(draft, "DeathWeaponDamageModifier").unwrap_or(1.0);
        return Some((weapon.damage as f64 * share, warhead_of(weapon)));
    }
    let usual = resolve(draft.rules.combat_figure("DeathWeapon")?)?;
    Some((draft.unit.hp as f64 / 2.0, warhead_of(usual)))
}
