//! The default scenario.

use super::{Imported, ONE_TANK, RED_ALERT, RED_ALERT_2, TIBERIAN_SUN, count};

#[test]
fn even_armies_fight_and_are_promoted() {
    for rules in [RED_ALERT, TIBERIAN_SUN, RED_ALERT_2] {
        let log = Imported::from(rules)
            .has_even_armies()
            .fight(&["--ticks", "1200"]);
        assert!(count(&log, "unit_destroyed") >= 4, "{rules}");
        assert!(count(&log, "rank_reached") >= 1, "{rules}");
    }
}

#[test]
fn rival_factions_field_their_own_types() {
    let mut rules = String::from("[Gun]\nDamage=50\nROF=20\nRange=4\n");
    for index in 0..30 {
        let (owner, cost) = if index % 2 == 0 {
            ("West", 300 + index * 70)
        } else {
            ("East", 900 - index * 20)
        };
        rules += &format!(
            "[VehicleTypes]\n+={owner}{index}\n[{owner}{index}]\nOwner={owner}\nCost={cost}\n\
             Strength=100\nSpeed=6\nTechLevel=1\nPrimary=Gun\n"
        );
    }
    let pack = Imported::from(rules);
    let scenario = pack
        .has_even_armies()
        .workspace
        .read("pack/scenarios/default.toml");
    for (house, foreign) in [("blue", "west"), ("red", "east")] {
        assert!(
            !scenario.contains(&format!("house = \"{house}\"\ntype = \"{foreign}")),
            "{scenario}"
        );
    }
}

#[test]
fn types_left_at_the_defaults_still_fight() {
    let pack = Imported::from(format!(
        "{ONE_TANK}Primary=Gun\n[Gun]\nDamage=50\nRange=3\n"
    ));
    assert!(count(&pack.checks().fight(&["--ticks", "100"]), "unit_destroyed") > 0);
    pack.noted("rules.ini:3", "no `Speed`")
        .noted("rules.ini:6", "no `ROF`");
}

#[test]
fn a_battle_that_can_promote_nobody_is_reported() {
    Imported::from(ONE_TANK).noted("rules.ini:3", "promote nobody");
}
