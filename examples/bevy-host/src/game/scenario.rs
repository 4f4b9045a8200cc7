//! Scenario files: the road, the houses, and where their units start.

use bevy_ecs::prelude::*;
use brevet::tools::Spawn;
use brevet::{Data, Diagnostic, Error, HouseId};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

use super::{Position, Route, Types};

const WIDEST: f64 = 1000.0;

/// The ground, and what is played for.
#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Course {
    pub size: [f64; 2],
    /// Its bends, from start to end.
    pub road: Vec<Position>,
    /// By house: the worth that it must deliver, if any.
    pub goals: Vec<Option<i64>>,
}

/// The empty field of tests: a straight road, 100 cells long.
impl Default for Course {
    fn default() -> Self {
        Self {
            size: [100.0, 20.0],
            road: vec![Position([0.0, 10.0]), Position([100.0, 10.0])],
            goals: Vec::new(),
        }
    }
}

impl Course {
    pub fn start(&self) -> Position {
        self.road.first().copied().unwrap_or(Position([0.0; 2]))
    }

    /// Makes for the end of the stretch that is least out of the way.
    pub fn route_from(&self, at: Position) -> Route {
        let detour =
            |it: &[Position]| it[0].distance(at) + at.distance(it[1]) - it[0].distance(it[1]);
        let stretches = self.road.windows(2).map(detour).zip(1..);
        let nearest = stretches.min_by(|a, b| a.0.total_cmp(&b.0));
        Route {
            next: nearest.map_or(0, |it| it.1),
            is_dry: false,
        }
    }
}

/// How a match begins.
#[derive(Default)]
pub struct Plan {
    pub course: Course,
    pub houses: Vec<String>,
    /// In the order of their ids, which count up from 1.
    pub units: Vec<Spawn>,
}

#[derive(Deserialize)]
#[allow(dead_code, reason = "the tools read the first two")]
struct File {
    seed: Option<u64>,
    seconds: Option<u32>,
    size: [f64; 2],
    road: Vec<Position>,
    houses: Vec<House>,
}

#[derive(Deserialize)]
struct House {
    name: String,
    goal: Option<i64>,
    units: Vec<Group>,
}

#[derive(Deserialize)]
struct Group {
    r#type: String,
    at: [f64; 2],
    count: Option<u8>,
    /// The seed moves each unit by up to this many cells, along each axis.
    #[serde(default)]
    spread: u8,
    #[serde(default)]
    rank: u32,
    /// The types that ride in each.
    #[serde(default)]
    riders: Vec<String>,
}

impl Plan {
    pub fn read(data: &Data, types: &Types, seed: u64) -> Result<Self, Error> {
        let file: File = data.decode()?;
        let problems = file.problems(data, types);
        if !problems.is_empty() {
            return Err(Error::Pack(problems));
        }
        let mut dice = Pcg32::seed_from_u64(seed);
        let mut units = Vec::new();
        for (house, entry) in (0..).map(HouseId).zip(&file.houses) {
            for group in &entry.units {
                for _ in 0..group.count.unwrap_or(1) {
                    let at = [0, 1].map(|axis| {
                        let luck = f64::from(dice.next_u32()) / f64::from(u32::MAX) * 2.0 - 1.0;
                        (group.at[axis] + luck * f64::from(group.spread))
                            .clamp(0.0, file.size[axis])
                    });
                    let mut spawn = Spawn::new(&group.r#type, house);
                    (spawn.rank, spawn.at) = (group.rank, Some(at));
                    units.push(spawn);
                    let transport = units.len();
                    for type_id in &group.riders {
                        let mut rider = Spawn::new(type_id, house);
                        rider.options.insert("inside".into(), transport.into());
                        units.push(rider);
                    }
                }
            }
        }
        let (houses, goals) = (file.houses.into_iter())
            .map(|it| (it.name, it.goal))
            .unzip();
        let course = Course {
            size: file.size,
            road: file.road,
            goals,
        };
        Ok(Self {
            course,
            houses,
            units,
        })
    }
}

impl File {
    fn problems(&self, data: &Data, types: &Types) -> Vec<Diagnostic> {
        fn items<'a>(data: &'a Data, key: &str) -> &'a [Data] {
            data.get(key).map_or(&[], Data::items)
        }
        let mut problems = Vec::new();
        let mut require = |holds: bool, place: &Data, key: &str, problem: Diagnostic| {
            problems.extend((!holds).then(|| place.blame(&[key], problem)));
        };
        let is_inside =
            |at: [f64; 2]| (0..2).all(|axis| (0.0..=self.size[axis]).contains(&at[axis]));
        let is_sized = self.size.iter().all(|it| (1.0..=WIDEST).contains(it));
        let problem = Diagnostic::error(format!("each side must be from 1 to {WIDEST} cells"));
        require(is_sized, data, "size", problem);
        let is_road = self.road.len() > 1 && self.road.iter().all(|it| is_inside(it.0));
        let problem = Diagnostic::error("a road is two or more points, all within `size`");
        require(is_road, data, "road", problem);
        for (index, (house, place)) in self.houses.iter().zip(items(data, "houses")).enumerate() {
            let name = house.name.to_lowercase();
            let is_new = self.houses[..index]
                .iter()
                .all(|it| it.name.to_lowercase() != name);
            require(
                is_new,
                place,
                "name",
                Diagnostic::error("another house has this name"),
            );
            for (group, place) in house.units.iter().zip(items(place, "units")) {
                let problem = Diagnostic::error("`at` must be within `size`");
                require(is_inside(group.at), place, "at", problem);
                let riders = group.riders.iter().map(|it| ("riders", it));
                for (key, id) in riders.chain([("type", &group.r#type)]) {
                    let is_known = types.ids().any(|it| *it == id.to_lowercase());
                    require(
                        is_known,
                        place,
                        key,
                        Diagnostic::unknown("unit type", id, types.ids()),
                    );
                }
            }
        }
        problems
    }
}
