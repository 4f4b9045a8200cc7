//! Refuses a scenario's dangling names and absurd figures, each at its own line.

use std::collections::{BTreeMap, BTreeSet};

use brevet::{Diagnostic, Error, UnitId, Value};

use super::data::Kind;
use super::figures::{
    MAX_CELLS, MAX_CREDITS, MAX_FIELDS, MAX_FIGURE, MAX_HOUSES, MAX_NESTING, MAX_SIDE, MAX_TICKS,
    MAX_UNITS, MAX_WATERS, TICKS_PER_SECOND,
};
use super::keys::Keys;
use super::rules::{Rules, top_rank};
use super::scenario::{Group, OrderSpec, Scenario};
use super::spelling::Spelling;

struct Checker<'a> {
    keys: Keys<'a>,
    rules: &'a Rules,
    /// It is a dependency's, written for ranks that a later pack may have cut short.
    inherited: bool,
    size: [f64; 2],
    types: BTreeSet<String>,
    houses: BTreeSet<String>,
    /// The names of the units seen so far.
    names: BTreeSet<String>,
    berths: BTreeMap<String, Berths>,
}

/// What the units of one name can take in.
#[derive(Default)]
struct Berths {
    seats: u64,
    has_mobile: bool,
    /// How many transports they are themselves inside.
    depth: usize,
}

impl Scenario {
    /// Reports everything that would stop it from starting under these rules, or gives its warnings.
    pub fn check(&self, rules: &Rules) -> Result<Vec<Diagnostic>, Error> {
        let unwritten = brevet::Data::parse("", "", "")?;
        let source = self.source.as_ref().unwrap_or(&unwritten);
        let pack = rules.program().packs().get(&source.locate(&[]).pack);
        let mut checker = Checker {
            keys: Keys::new(source),
            inherited: pack.is_some_and(|pack| !pack.is_root()),
            rules,
            size: self.size,
            types: rules.data().units.keys().cloned().collect(),
            houses: self
                .house
                .iter()
                .map(|house| house.name.to_lowercase())
                .collect(),
            names: BTreeSet::new(),
            berths: BTreeMap::new(),
        };
        checker.map(self);
        checker.houses(self);
        let mut total: u64 = 0;
        for (index, group) in self.unit.iter().enumerate() {
            checker.keys.enter(&["unit", &index.to_string()]);
            checker.group(group);
            let was_within = total <= MAX_UNITS as u64 && group.count <= MAX_UNITS as u64;
            total = total.saturating_add(if group.tick == 0 { group.count } else { 0 });
            checker.keys.require(
                "count",
                !was_within || total <= MAX_UNITS as u64,
                format_args!("this makes {total} units, and a battle holds at most {MAX_UNITS}"),
            );
        }
        for (index, order) in self.order.iter().enumerate() {
            checker.keys.enter(&["order", &index.to_string()]);
            checker.order(order);
        }
        // A dependency's scenario is not the place to mend what a later pack has renamed.
        if !checker.inherited {
            self.check_spelling(rules, &mut checker.keys);
        }
        checker.keys.finish()
    }

    fn check_spelling(&self, rules: &Rules, keys: &mut Keys) {
        let spelling = Spelling::new(rules.program(), rules.data());
        keys.enter(&[]);
        spelling.props(keys, self.props.keys());
        for (index, house) in self.house.iter().enumerate() {
            keys.enter(&["house", &index.to_string()]);
            spelling.props(keys, house.props.iter().flat_map(|it| it.keys()));
            if let Some(problem) = house.faction.as_ref().and_then(|it| spelling.faction(it)) {
                keys.blame("faction", problem);
            }
        }
        for (index, order) in self.order.iter().enumerate() {
            if let Some(problem) = order.status.as_ref().and_then(|it| spelling.status(it)) {
                keys.enter(&["order", &index.to_string()]);
                keys.blame("status", problem);
            }
        }
    }
}

fn is_on_map([x, y]: [f64; 2], [width, height]: [f64; 2]) -> bool {
    (0.0..=width).contains(&x) && (0.0..=height).contains(&y)
}

impl Checker<'_> {
    fn place(&mut self, key: &str, at: Option<[f64; 2]>) {
        let [width, height] = self.size;
        // Against a map that is itself refused, every place would be too.
        let is_a_map = width >= 1.0 && height >= 1.0;
        if let Some([x, y]) = at.filter(|at| is_a_map && !is_on_map(*at, self.size)) {
            let problem = Diagnostic::error(format!("[{x}, {y}] is off the map"));
            self.keys.blame(
                key,
                problem.help(format!("its `size` is [{width}, {height}]")),
            );
        }
    }

    fn at_most(&mut self, key: &str, count: usize, most: usize) {
        self.keys.require(
            &format!("{key}.{most}"),
            count <= most,
            format_args!("a scenario has at most {most} `[[{key}]]`"),
        );
    }

    fn map(&mut self, scenario: &Scenario) {
        let longest = (MAX_TICKS / u64::from(TICKS_PER_SECOND)) as f64;
        self.keys.within("seconds", scenario.seconds, 0.0..=longest);
        self.keys.within("jitter", scenario.jitter, 0.0..=MAX_CELLS);
        let side = scenario
            .size
            .into_iter()
            .find(|side| !(1.0..=MAX_SIDE).contains(side));
        self.keys.within("size", side, 1.0..=MAX_SIDE);
        self.at_most("house", scenario.house.len(), MAX_HOUSES);
        self.at_most("water", scenario.water.len(), MAX_WATERS);
        self.at_most("field", scenario.field.len(), MAX_FIELDS);
        for (index, water) in scenario.water.iter().enumerate() {
            self.keys.enter(&["water", &index.to_string()]);
            self.place("at", Some(water.at));
            water
                .size
                .into_iter()
                .for_each(|side| self.keys.within("size", side, 0.0..=MAX_SIDE));
        }
        for (index, field) in scenario.field.iter().enumerate() {
            self.keys.enter(&["field", &index.to_string()]);
            self.place("at", Some(field.at));
            self.keys.within("radius", field.radius, 0.0..=MAX_CELLS);
            self.keys.within("ore", field.ore, 0..=MAX_FIGURE);
        }
    }

    fn houses(&mut self, scenario: &Scenario) {
        if scenario.house.is_empty() {
            let help = "add `[[house]]` with a `name`, and `[[unit]]` with a `house` and a `type`";
            self.keys.blame(
                "house",
                Diagnostic::error("this scenario has no house").help(help),
            );
        }
        let mut seen = BTreeSet::new();
        for (index, house) in scenario.house.iter().enumerate() {
            self.keys.enter(&["house", &index.to_string()]);
            self.keys.require(
                "name",
                seen.insert(house.name.to_lowercase()),
                format_args!("there is already a house called `{}`", house.name),
            );
            self.keys
                .within("credits", house.credits, -MAX_CREDITS..=MAX_CREDITS);
            self.keys
                .names("allies", "house", &house.allies, &self.houses);
            self.keys
                .names("build", "unit type", &house.build, &self.types);
            self.keys.require(
                "build",
                house.build.is_empty() || house.computer == Some(true),
                "`build` is only for a house with `computer = true`",
            );
            self.place("at", house.at);
        }
    }

    fn group(&mut self, group: &Group) {
        self.keys
            .names("house", "house", [&group.house], &self.houses);
        self.keys
            .names("type", "unit type", [&group.type_id], &self.types);
        self.keys
            .names("inside", "earlier unit", &group.inside, &self.names);
        self.keys
            .names("docked", "earlier unit", &group.docked, &self.names);
        self.place("at", group.at);
        for side in group.area.into_iter().flatten() {
            self.keys.within("area", side, 0.0..=MAX_SIDE);
        }
        self.keys.within("count", group.count, 0..=MAX_UNITS as u64);
        if !self.inherited {
            let top = top_rank(self.rules.program(), &group.type_id.to_lowercase());
            self.keys.within("rank", group.rank, 0..=top);
        }
        self.keys.within("hp", group.hp, 1..=MAX_FIGURE);
        self.keys.within("xp", group.xp, 0..=MAX_FIGURE);
        self.keys.within("ammo", group.ammo, 0..=MAX_FIGURE);
        self.keys.within("load", group.load, 0..=MAX_FIGURE);
        self.keys.within("tick", group.tick, 0..=MAX_TICKS);
        self.keys.within("every", group.every, 1..=MAX_TICKS);
        self.keys.require(
            "stance",
            group.stance.is_none() || !group.hold_fire,
            "give `stance` or `hold_fire`, not both",
        );
        self.keys.require(
            "docked",
            group.docked.is_none() || group.inside.is_none(),
            "give `docked` or `inside`, not both",
        );
        self.dock("docked", &group.docked);
        let depth = self.seat(group);
        if let Some(name) = &group.name {
            let data = self.rules.data().units.get(&group.type_id.to_lowercase());
            let seats = data.and_then(|data| data.passengers).unwrap_or(u32::MAX);
            let berths = self.berths.entry(name.to_lowercase()).or_default();
            berths.seats = berths
                .seats
                .saturating_add(group.count.saturating_mul(seats.into()));
            berths.depth = berths.depth.max(depth);
            berths.has_mobile |= data.is_some_and(|data| data.kind != Kind::Structure);
            self.names.insert(name.to_lowercase());
        }
    }

    fn dock(&mut self, key: &str, name: &Option<String>) {
        let berths = name
            .as_ref()
            .and_then(|name| self.berths.get(&name.to_lowercase()));
        self.keys.require(
            key,
            berths.is_none_or(|it| !it.has_mobile),
            format_args!("`{key}` must name a structure"),
        );
    }

    /// Takes the group's seats, and gives the number of transports that it is inside.
    fn seat(&mut self, group: &Group) -> usize {
        let Some(name) = &group.inside else { return 0 };
        let Some(berths) = self.berths.get_mut(&name.to_lowercase()) else {
            return 0;
        };
        let (seats, depth) = (berths.seats, berths.depth + 1);
        if group.tick == 0 {
            berths.seats = seats.saturating_sub(group.count);
            self.keys.require(
                "inside",
                group.count <= seats,
                format_args!("`{name}` has {seats} free seats, not {}", group.count),
            );
        }
        self.keys.require(
            "inside",
            depth < MAX_NESTING,
            format_args!(
                "a unit can be inside at most {} transports",
                MAX_NESTING - 1
            ),
        );
        depth
    }

    fn cast(&mut self, order: &OrderSpec) {
        let (key, target) = match (&order.target, order.at) {
            (Some(_), Some(_)) => {
                return self
                    .keys
                    .require("at", false, "give `target` or `at`, not both");
            }
            (Some(_), None) => ("target", UnitId(0).into()),
            (None, Some(at)) => ("at", at.into_iter().collect()),
            (None, None) => ("cast", Value::Nil),
        };
        let Some(name) = &order.cast else {
            return self.keys.require(
                key,
                target.is_nil(),
                format_args!("`{key}` is what a `cast` is aimed at"),
            );
        };
        if let Err(problem) = self
            .rules
            .program()
            .check_cast(name, order.unit.is_none(), &target)
        {
            self.keys.blame("cast", problem);
        }
    }

    fn order(&mut self, order: &OrderSpec) {
        self.keys.within("tick", order.tick, 0..=MAX_TICKS);
        self.keys.within("ticks", order.ticks, 1..=MAX_TICKS);
        self.keys
            .names("house", "house", &order.house, &self.houses);
        self.keys
            .names("build", "unit type", &order.build, &self.types);
        let named = [
            &order.unit,
            &order.attack,
            &order.enter,
            &order.dock,
            &order.target,
        ];
        for (key, name) in ["unit", "attack", "enter", "dock", "target"]
            .into_iter()
            .zip(named)
        {
            self.keys.names(key, "unit name", name, &self.names);
        }
        self.dock("dock", &order.dock);
        self.place("move_to", order.move_to);
        self.place("chronoshift", order.chronoshift);
        self.keys.require(
            "ticks",
            order.ticks.is_none() || order.status.is_some(),
            "`ticks` is how long a `status` lasts; the time of an order is its `tick`",
        );
        self.place("at", order.at);
        self.cast(order);
        let actions = order.actions();
        let given: Vec<_> = actions.iter().filter(|action| action.2).collect();
        let [(action, (subject, is_named), _)] = given[..] else {
            let all = actions.map(|action| format!("`{}`", action.0)).join(", ");
            let message = format!("an order has one action, not {}", given.len());
            let problem = Diagnostic::error(message).help(format!("give one of {all}"));
            return self.keys.blame("", problem);
        };
        let message = format_args!("`{action}` needs a `{subject}`");
        self.keys.require(action, *is_named, message);
    }
}

impl OrderSpec {
    /// Each action's key; the key of what it is for, and whether that is given; and whether it is.
    fn actions(&self) -> [(&'static str, (&'static str, bool), bool); 15] {
        let unit = ("unit", self.unit.is_some());
        let house = ("house", self.house.is_some());
        [
            ("move_to", unit, self.move_to.is_some()),
            ("chronoshift", unit, self.chronoshift.is_some()),
            ("attack", unit, self.attack.is_some()),
            ("enter", unit, self.enter.is_some()),
            ("dock", unit, self.dock.is_some()),
            ("sell", unit, self.sell),
            ("unload", unit, self.unload),
            ("lay_mine", unit, self.lay_mine),
            ("stance", unit, self.stance.is_some()),
            ("status", unit, self.status.is_some()),
            ("cast", ("unit", unit.1 || house.1), self.cast.is_some()),
            ("build", house, self.build.is_some()),
            ("hold_build", house, self.hold_build.is_some()),
            ("cancel_build", house, self.cancel_build),
            ("fire_sale", house, self.fire_sale),
        ]
    }
}
