//! `scenarios/default.toml`: two armies of equal cost that meet in the middle of the field.
//!
//! An even fight seldom promotes anyone where a rank takes ten times a unit's cost, so each side
//! also has a [`raid`] at the edge of the map.

mod army;
mod raid;

use serde::Serialize;

use self::army::Army;
use self::raid::Raid;
use super::notes::Topic;
use super::production::Production;
use super::sheet::{Row, Sheet, figure};
use super::units::Unit;
use super::veterancy::Veterancy;
use super::{Files, Game, MAX_WHOLE, Rules};

const HOUSES: [&str; 2] = ["blue", "red"];
const SIZE: [f64; 2] = [64.0, 80.0];
const SECONDS: i64 = 240;
/// Cells between the front ranks, and between groups. A raid is further from both armies than that.
const FRONT_GAP: f64 = 12.0;
const GROUP_GAP: f64 = 4.0;
const GROUPS_PER_RANK: usize = 5;
/// Cells from a raid to the top or bottom edge.
const RAID_MARGIN: f64 = 5.0;
/// The highest tech level in the later games' lobby. They put what no player may build above it.
const LOBBY_TECH_LEVEL: i64 = 10;

/// An army, for the report.
#[derive(Serialize)]
pub struct ArmySummary {
    pub house: &'static str,
    pub types: usize,
    pub units: i64,
    pub cost: i64,
}

pub fn write(
    rules: &Rules,
    units: &[Unit],
    production: &Production,
    veterancy: &Veterancy,
    autocast: bool,
    files: &mut Files,
) -> Vec<ArmySummary> {
    let tech_level = match rules.lobby_figure("TechLevel") {
        Some(field) => field.whole(0..=MAX_WHOLE),
        None if rules.game == Game::Ra => MAX_WHOLE,
        None => LOBBY_TECH_LEVEL,
    };
    let mut armies = army::choose(units, &production.owners.countries, tech_level);
    let mut raids = [0, 1].map(|side| Raid::plan(&armies[side], &armies[1 - side], veterancy));
    let extras = |raids: &[Option<Raid>; 2]| [0, 1].map(|side| raid::cost_to(side, raids));
    if !army::balance(&mut armies, extras(&raids)) {
        armies[1] = armies[0].clone();
        raids = [0, 1].map(|_| Raid::plan(&armies[0], &armies[0], veterancy));
    }
    if let ([None, None], Some(first)) = (&raids, rules.roster.types.items.first()) {
        let message = "no type can earn a rank quickly, so the default battle may promote nobody";
        rules
            .ini
            .notes
            .add(Topic::Scenario, &first.section.place, message);
    }
    files.insert(
        "scenarios/default.toml".into(),
        text(&armies, &raids, autocast),
    );
    (0..2)
        .map(|side| summarise(side, &armies[side], &raids))
        .collect()
}

fn summarise(side: usize, army: &Army, raids: &[Option<Raid>; 2]) -> ArmySummary {
    let own = army.groups.iter().map(|it| it.count).sum::<i64>();
    let raiders = i64::from(raids[side].is_some());
    let stragglers = raids[1 - side].as_ref().map_or(0, |it| it.count);
    ArmySummary {
        house: HOUSES[side],
        types: army.groups.len(),
        units: own + raiders + stragglers,
        cost: army.cost() + raid::cost_to(side, raids),
    }
}

fn text(armies: &[Army; 2], raids: &[Option<Raid>; 2], autocast: bool) -> String {
    let mut top = Row::default();
    top.set(
        "description",
        "Two armies of equal cost, and a raid on each side's stragglers",
    );
    top.set("seed", 1)
        .set("seconds", SECONDS)
        .list("size", SIZE.map(figure));
    top.set("short_game", false);
    let mut sheet = Sheet::starting_with(top);
    for (house, army) in HOUSES.into_iter().zip(armies) {
        let mut row = Row::default();
        row.set("name", house).maybe("faction", army.faction);
        row.flag("autocast", autocast);
        sheet.push("house", "", row);
    }
    // Armies that cannot march start within reach of each other.
    let units = || armies.iter().flat_map(|it| &it.groups).map(|it| it.unit);
    let can_march = units().any(|it| it.speed > 0.0 && it.reach() > 0.0);
    let reaches = units().map(Unit::reach);
    let gap = if can_march {
        FRONT_GAP
    } else {
        reaches.fold(1.0, f64::max).min(FRONT_GAP) / 2.0
    };
    for (side, army) in armies.iter().enumerate() {
        deploy(side, army, gap, &mut sheet);
    }
    for (side, raid) in raids.iter().enumerate() {
        raid.iter()
            .for_each(|raid| deploy_raid(side, raid, &mut sheet));
    }
    sheet.text("")
}

/// Sets an army down in ranks, the shortest reach in front and the unarmed behind.
fn deploy(side: usize, army: &Army, gap: f64, sheet: &mut Sheet) {
    let mut groups: Vec<_> = army.groups.iter().collect();
    let depth = |unit: &Unit| {
        Some(unit.reach())
            .filter(|&it| it > 0.0)
            .unwrap_or(f64::MAX)
    };
    groups.sort_by(|a, b| depth(a.unit).total_cmp(&depth(b.unit)));
    let backward = if side == 0 { -1.0 } else { 1.0 };
    let mut heading = format!("The {} army", HOUSES[side]);
    for (rank, groups) in groups.chunks(GROUPS_PER_RANK).enumerate() {
        let x = SIZE[0] / 2.0 + backward * (gap / 2.0 + rank as f64 * GROUP_GAP);
        for (file, group) in groups.iter().enumerate() {
            let y = SIZE[1] / 2.0 + (file as f64 - (groups.len() - 1) as f64 / 2.0) * GROUP_GAP;
            let row = place(side, group.unit, [x, y], group.count);
            sheet.push("unit", &std::mem::take(&mut heading), row);
        }
    }
}

fn deploy_raid(side: usize, raid: &Raid, sheet: &mut Sheet) {
    let y = if side == 0 {
        RAID_MARGIN
    } else {
        SIZE[1] - RAID_MARGIN
    };
    let x = SIZE[0] / 2.0;
    let heading = format!(
        "A {} raider earns an early rank on stragglers that do not fight back",
        HOUSES[side]
    );
    sheet.push("unit", &heading, place(side, raid.raider, [x, y], 1));
    let distance = (raid.raider.reach() / 2.0).clamp(1.0, 4.0);
    let mut row = place(1 - side, raid.prey, [x + distance, y], raid.count);
    row.maybe("hp", raid.wounded_to).set("hold_fire", true);
    sheet.push("unit", "", row);
}

fn place(side: usize, unit: &Unit, at: [f64; 2], count: i64) -> Row {
    let mut row = Row::default();
    row.set("house", HOUSES[side])
        .set("type", unit.id)
        .list("at", at.map(figure));
    row.maybe("count", (count > 1).then_some(count));
    row
}

impl Unit<'_> {
    /// The longest range at which it can hurt something on land; 0 if it cannot.
    fn reach(&self) -> f64 {
        let weapons = self
            .weapons
            .iter()
            .filter(|it| it.damage > 0 && it.hits_land);
        weapons.map(|it| it.range).fold(0.0, f64::max)
    }
}
