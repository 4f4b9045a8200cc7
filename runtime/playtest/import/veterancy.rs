//! The pack's veterancy: the file's own through the final-blow rules, or for a Red Alert file with
//! none, a copy of the scripts of `ra`.

use super::ini::View;
use super::notes::Topic;
use super::roster::Kind;
use super::sheet::{Row, tidy};
use super::units::{Draft, Unit, ticks};
use super::weapons::Weapon;
use super::{Files, Game, Rules};

/// Copied, because a pack that depended on `ra` would get its units too.
const RED_ALERT_SCRIPTS: [(&str, &str); 3] = [
    (
        "veterancy.lua",
        include_str!("../../../mods/ra/veterancy.lua"),
    ),
    ("allies.lua", include_str!("../../../mods/ra/allies.lua")),
    ("soviet.lua", include_str!("../../../mods/ra/soviet.lua")),
];
const COPY_HEADER: &str = "-- A copy from the pack `ra`. This `grant` passes over the types that this pack lacks.\n\
                           local grant = require(\"std.lib.grant_if_present\")\n\n";

/// Each ability with a figure: its key, and its stock value in Red Alert 2.
const FIGURES: [(&str, &str, f64); 5] = [
    ("firepower", "VeteranCombat", 1.1),
    ("rof", "VeteranROF", 0.6),
    ("stronger", "VeteranArmor", 1.5),
    ("faster", "VeteranSpeed", 1.2),
    ("sight", "VeteranSight", 1.0),
];
/// Tiberian Sun's default for each of them.
const DEFAULT_BONUS: f64 = 1.0;
/// The other abilities that work here.
const OTHER_ABILITIES: [&str; 4] = ["crusher", "self_heal", "cloak", "scatter"];
/// Those of the games, and of Ares, that do not.
const IDLE_ABILITIES: &str = "tiberium_proof vein_proof explodes radar_invisible sensors fearless c4 \
                              tiberium_heal guard_area empimmune";
/// Keys of `[General]` whose value is a multiplier over 1, or else a bonus under 1.
const TELLING_KEYS: [&str; 3] = ["VeteranCombat", "VeteranArmor", "VeteranSpeed"];

pub enum Veterancy {
    RedAlert,
    FinalBlow(FinalBlow),
}

pub struct FinalBlow {
    pub ratio: f64,
    pub cap: f64,
    /// The figures are bonuses, as in Tiberian Sun, and not multipliers.
    is_additive: bool,
    figures: [f64; FIGURES.len()],
    counts_victims_rank: bool,
    heal_ticks: i64,
    /// The percent of its health to which a unit heals itself.
    heals_to: f64,
}

impl Veterancy {
    pub fn read(rules: &Rules) -> Self {
        let general = rules.ini.named("General");
        let has_own = general.has_any(&FIGURES.map(|it| it.1))
            || general.has_any(&["VeteranRatio", "VeteranCap"]);
        if rules.game == Game::Ra && !has_own {
            return Self::RedAlert;
        }
        let is_additive = match rules.game {
            Game::Ra => !TELLING_KEYS
                .iter()
                .any(|key| general.number(key, f64::MIN..=f64::MAX) >= Some(1.0)),
            game => game == Game::Ts,
        };
        note_other_style(&general, rules.game, is_additive);
        let (stock_ratio, default_cap) = if is_additive { (10.0, 1.0) } else { (3.0, 2.0) };
        Self::FinalBlow(FinalBlow {
            ratio: general
                .number("VeteranRatio", 0.0..=10_000.0)
                .unwrap_or(stock_ratio),
            cap: general
                .number("VeteranCap", 0.0..=1_000.0)
                .unwrap_or(default_cap),
            is_additive,
            figures: FIGURES.map(|(ability, key, multiplier)| match is_additive {
                true => general
                    .number(key, -0.99..=1_000.0)
                    .unwrap_or(DEFAULT_BONUS),
                // Red Alert 2 writes "no change" in sight as 0.
                false => (general.number(key, 0.0..=1_000.0))
                    .filter(|&it| it != 0.0 || ability != "sight")
                    .unwrap_or(multiplier),
            }),
            heals_to: match is_additive {
                true => (rules.moved_figure("AudioVisual", "ConditionYellow"))
                    .map_or(50.0, |it| tidy(it.number(0.0..=1.0) * 100.0)),
                false => 100.0,
            },
            counts_victims_rank: rules.game == Game::Yr,
            heal_ticks: ticks(general.number("RepairRate", 0.0..=1_000.0).unwrap_or(0.016)),
        })
    }

    pub fn add_to<'a>(&self, draft: &mut Draft<'a>, weapons: &'a [Weapon<'a>]) {
        if matches!(self, Self::RedAlert) {
            return;
        }
        let is_structure = draft.unit.kind == Kind::Structure;
        let is_trainable = draft.view.flag("Trainable").unwrap_or(!is_structure);
        draft.tag("trainable", is_structure && is_trainable);
        draft.tag("untrainable", !is_structure && !is_trainable);
        add_abilities(draft, "VeteranAbilities", "veteran_abilities");
        add_abilities(draft, "EliteAbilities", "elite_abilities");
        let [primary, secondary] = draft.slots(
            ["ElitePrimary", "EliteSecondary"],
            ["EliteWeapon1", "EliteWeapon2"],
        );
        let primary = primary.or(draft.view.get("Elite"));
        let catalog = &draft.rules.roster.weapons;
        draft.elite = [primary, secondary].map(|it| Some(&weapons[catalog.resolve(it?)?]));
        let mut elite = Row::default();
        elite.maybe("primary", draft.elite[0].map(|it| it.id));
        elite.maybe("secondary", draft.elite[1].map(|it| it.id));
        draft.row.list("loadouts", elite.into_inline());
    }

    pub fn write(&self, units: &[Unit], files: &mut Files) {
        match self {
            Self::RedAlert => {
                for (file, text) in RED_ALERT_SCRIPTS {
                    files.insert(file.into(), format!("{COPY_HEADER}{text}"));
                }
            }
            Self::FinalBlow(rules) => {
                files.insert(
                    "veterancy.lua".into(),
                    rules.ranks() + &rules.bonuses(units),
                );
            }
        }
    }
}

fn add_abilities(draft: &mut Draft, key: &'static str, prop: &str) {
    let mut abilities = Vec::new();
    for field in draft.view.names(key) {
        let ability = field.text.to_lowercase();
        let working = FIGURES.iter().map(|it| it.0).chain(OTHER_ABILITIES);
        if IDLE_ABILITIES.split(' ').any(|it| it == ability) {
            field.note(
                Topic::Unsupported,
                "is kept in the type's props, but has no effect",
            );
        } else if !working.clone().any(|it| it == ability) {
            let known = working.chain(IDLE_ABILITIES.split(' '));
            field.note_unknown("is no ability of the games, and has no effect", known);
        }
        abilities.push(super::catalog::plain_id(&ability));
    }
    draft.props.list(prop, &abilities);
}

/// The two styles share their keys, so a figure in the wrong one is easy to write and hard to see.
fn note_other_style(general: &View, game: Game, is_additive: bool) {
    for field in TELLING_KEYS.into_iter().filter_map(|key| general.get(key)) {
        let (value, game) = (field.number(f64::MIN..=f64::MAX), game.title());
        let percent = tidy(value * 100.0);
        let problem = match is_additive {
            true if value > 1.0 => format!(
                "is a bonus of {percent}%, as in {game}; for a multiplier, pass `--game ra2`"
            ),
            false if value < 1.0 => {
                format!("cuts a veteran to {percent}%, as in {game}; for a bonus, pass `--game ts`")
            }
            _ => continue,
        };
        field.note(Topic::Guess, problem);
    }
}

impl FinalBlow {
    fn ranks(&self) -> String {
        let mut script = format!(
            "-- The killer earns its victim's cost. A type's abilities are in its `props`, its elite weapons in `loadouts`.\n\
             local final_blow = require(\"std.lib.final_blow\")\n\n\
             ranks(final_blow.ranks({})) -- VeteranRatio\n\
             enable(\"std.final_blow\", {{ cap = {}, ranked_victims = {} }})\n\n\
             grant(\"std.veteran_abilities\", {{\n  rank = 1,\n  with = {{\n",
            tidy(self.ratio),
            tidy(self.cap),
            self.counts_victims_rank,
        );
        for ((ability, key, ..), figure) in FIGURES.iter().zip(self.figures) {
            script += &format!("    {ability} = {}, -- {key}\n", tidy(figure));
        }
        script += &format!("    additive = {},\n  }},\n}})\n", self.is_additive);
        script + "grant(\"std.elite_weapons\", { rank = 2 })\n"
    }

    fn bonuses(&self, units: &[Unit]) -> String {
        let up_to = self.heals_to;
        let mut script = format!(
            "\nlocal healing = {{ period = {}, up_to = {up_to} }}\n\
             final_blow.ability(\"self_heal\", \"std.self_heal\", healing)\n\
             final_blow.ability(\"cloak\", \"std.stealth\")\n\
             final_blow.ability(\"scatter\", \"std.scatter\")\n",
            self.heal_ticks,
        );
        let inborn = [
            ("self_healing", "self_heal", ", with = healing"),
            ("cloakable", "stealth", ""),
            ("suicidal", "self_destruct", ", with = { explodes = false }"),
            (
                "bomb",
                "self_destruct",
                ", with = { fires = false, explodes = true }",
            ),
        ];
        let mut heading = "\n-- What some types are born with\n";
        for (tag, bonus, with) in inborn {
            if units.iter().any(|unit| unit.tags.contains(tag)) {
                script += std::mem::take(&mut heading);
                script += &format!("grant(\"std.{bonus}\", {{ tag = \"{tag}\"{with} }})\n");
            }
        }
        script
    }
}
