//! Checked data in the form that a tick needs: names turned into numbers, and cells into leptons.

use std::collections::BTreeMap;
use std::iter::once;
use std::rc::Rc;
use std::sync::Arc;

use brevet::{Diagnostic, Error, Value};
use rustc_hash::FxHashMap;

use super::data::{
    Data, Engage, Falloff, Kind, Layer, Movement, Rounding, UnitData, WarheadData, WeaponData,
};
use super::figures::TICKS_PER_SECOND;
use super::geometry::{CELL, leptons};

/// Kinds, tags and type ids, by number.
#[derive(Default)]
pub struct Classes(Vec<usize>);

impl Classes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a type is of one of them.
    pub fn include(&self, spec: &TypeSpec) -> bool {
        self.0.iter().any(|class| spec.classes.0.contains(class))
    }
}

pub struct TypeSpec {
    pub id: Arc<str>,
    pub data: UnitData,
    pub movement: Movement,
    pub radius: i32,
    pub crushable: bool,
    pub keeps_alive: bool,
    /// Primary and secondary: its ordinary ones, then those of each loadout.
    pub loadouts: Vec<[Option<Weapon>; 2]>,
    pub docks: Classes,
    pub carries: Classes,
    pub produces: Classes,
    /// One of each is needed.
    pub prerequisites: Vec<Classes>,
    classes: Classes,
    armor: usize,
}

impl TypeSpec {
    /// For people.
    pub fn name(&self) -> &str {
        self.data.name.as_deref().unwrap_or(&self.id)
    }

    #[inline]
    pub fn is_prop(&self) -> bool {
        self.data.kind == Kind::Prop
    }

    pub fn is_structure(&self) -> bool {
        self.data.kind == Kind::Structure
    }
}

pub type Weapon = Rc<WeaponSpec>;

pub struct WeaponSpec {
    pub id: Arc<str>,
    pub data: WeaponData,
    pub warhead: Option<Arc<str>>,
    /// Leptons a tick.
    speed: Option<i32>,
    only: Classes,
    except: Classes,
    versus: Versus,
    /// By the number of the armour class.
    engage: Vec<(usize, Engage)>,
}

impl WeaponSpec {
    /// The leptons a tick of a shot that has this far to go; `None` if it hits at once.
    pub fn speed(&self, distance: i32) -> Option<i32> {
        // The rule of Tiberian Dawn and Red Alert, by which no shell is long in the air.
        const LEAST: i32 = 25;
        const MOST_TICKS: i32 = 32;
        self.speed.map(|speed| match self.data.arcing {
            true => (speed + distance / MOST_TICKS).max(LEAST),
            false => speed,
        })
    }

    pub fn engages(&self, spec: &TypeSpec) -> Engage {
        let found = self.engage.iter().find(|(armor, _)| *armor == spec.armor);
        found.map_or(Engage::Freely, |(_, engage)| *engage)
    }

    pub fn heals(&self) -> bool {
        self.data.damage < 0
    }

    /// Whether it may be aimed at a unit of this type, there.
    pub fn aims_at(&self, spec: &TypeSpec, layer: Layer) -> bool {
        self.data.targets.contains(&layer)
            && (self.only.is_empty() || self.only.include(spec))
            && !self.except.include(spec)
    }

    pub fn versus(&self, spec: &TypeSpec) -> f64 {
        self.versus.against(spec)
    }
}

/// Percentages by the number of the armour class.
#[derive(Clone, Default)]
pub struct Versus(Vec<(usize, f64)>);

impl Versus {
    pub fn against(&self, spec: &TypeSpec) -> f64 {
        let found = self.0.iter().find(|(armor, _)| *armor == spec.armor);
        found.map_or(100.0, |(_, percent)| *percent)
    }
}

pub struct WarheadSpec {
    pub data: WarheadData,
    pub versus: Versus,
}

pub struct Specs {
    pub data: Data,
    /// What looks wrong in it.
    pub warnings: Vec<Diagnostic>,
    /// In the order of declaration.
    pub types: Vec<TypeSpec>,
    weapons: FxHashMap<String, Weapon>,
    warheads: FxHashMap<String, WarheadSpec>,
    type_numbers: BTreeMap<String, usize>,
}

/// Gives each name a number.
#[derive(Default)]
struct Numbering(BTreeMap<String, usize>);

impl Numbering {
    fn number(&mut self, name: &str) -> usize {
        let next = self.0.len();
        *self.0.entry(name.to_owned()).or_insert(next)
    }

    fn classes(&mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Classes {
        let numbers = names.into_iter().map(|it| self.number(it.as_ref().trim()));
        Classes(numbers.collect())
    }
}

impl Specs {
    /// `declared` holds the ids of `data.units` in the order of declaration.
    pub fn new(data: Data, declared: &[String], warnings: Vec<Diagnostic>) -> Self {
        let mut names = Numbering::default();
        let mut specs = Self {
            data: Data::default(),
            warnings,
            types: Vec::new(),
            weapons: FxHashMap::default(),
            warheads: FxHashMap::default(),
            type_numbers: declared.iter().cloned().zip(0..).collect(),
        };
        for (id, warhead) in &data.warheads {
            let versus = warhead.versus.iter();
            let versus = versus
                .map(|(armor, percent)| (names.number(armor), *percent))
                .collect();
            let spec = WarheadSpec {
                data: warhead.clone(),
                versus: Versus(versus),
            };
            specs.warheads.insert(id.clone(), spec);
        }
        for (id, weapon) in &data.weapons {
            let spec = specs.weapon_spec(id, weapon, &mut names);
            specs.weapons.insert(id.clone(), Rc::new(spec));
        }
        for id in declared {
            let spec = specs.type_spec(id, &data.units[id], &mut names);
            specs.types.push(spec);
        }
        Self { data, ..specs }
    }

    fn weapon_spec(&self, id: &str, data: &WeaponData, names: &mut Numbering) -> WeaponSpec {
        let warhead = data.warhead.as_deref().and_then(|id| self.warhead(id));
        let per_tick = |speed| leptons(speed / f64::from(TICKS_PER_SECOND)).max(1);
        WeaponSpec {
            id: id.into(),
            data: data.clone(),
            warhead: data.warhead.as_deref().map(Into::into),
            speed: data.projectile_speed.map(per_tick),
            only: names.classes(&data.only),
            except: names.classes(&data.except),
            versus: warhead.map(|it| it.versus.clone()).unwrap_or_default(),
            engage: (warhead.iter().flat_map(|it| &it.data.engage))
                .map(|(armor, engage)| (names.number(armor), *engage))
                .collect(),
        }
    }

    fn type_spec(&self, id: &str, data: &UnitData, names: &mut Numbering) -> TypeSpec {
        let (movement, radius) = match data.kind {
            Kind::Infantry => (Movement::Land, CELL / 4),
            Kind::Vehicle => (Movement::Land, CELL / 2),
            Kind::Aircraft => (Movement::Air, CELL / 2),
            Kind::Ship => (Movement::Water, CELL / 2),
            Kind::Structure => (Movement::Fixed, CELL),
            Kind::Prop => (Movement::Fixed, CELL / 4),
        };
        let slot = |id: Option<&String>| self.weapon(id?).cloned();
        let own = [data.primary.as_ref(), data.secondary.as_ref()];
        let others = (data.loadouts.iter()).map(|it| {
            [
                it.primary.as_ref().or(own[0]),
                it.secondary.as_ref().or(own[1]),
            ]
        });
        let tags = data.tags.iter().map(String::as_str);
        let either = |needs: &String| names.classes(needs.split('/'));
        let prerequisites = data.prerequisites.iter().map(either).collect();
        TypeSpec {
            id: id.into(),
            data: data.clone(),
            movement: data.movement.unwrap_or(movement),
            radius: data.radius.map_or(radius, leptons),
            crushable: data.crushable.unwrap_or(data.kind == Kind::Infantry),
            keeps_alive: data.keeps_alive.unwrap_or(data.kind == Kind::Structure),
            loadouts: once(own).chain(others).map(|it| it.map(slot)).collect(),
            docks: names.classes(&data.docks),
            carries: names.classes(&data.carries),
            produces: names.classes(&data.produces),
            prerequisites,
            classes: names.classes(tags.chain([id, data.kind.name()])),
            armor: names.number(&data.armor),
        }
    }

    /// The place in `types` of the type with this id, which is in lower case.
    pub fn type_number(&self, id: &str) -> Option<usize> {
        self.type_numbers.get(id).copied()
    }

    /// The same for an id in any letter case.
    pub fn find_type(&self, id: &str) -> Result<usize, Error> {
        let unknown = || Diagnostic::unknown("unit type", id, self.data.units.keys());
        let number = self.type_number(&id.to_lowercase());
        number.ok_or_else(|| Error::Usage(unknown().to_string()))
    }

    /// The same for a script's value.
    pub fn type_in(&self, value: &Value) -> Option<usize> {
        self.type_number(value.as_text()?)
    }

    pub fn weapon(&self, id: &str) -> Option<&Weapon> {
        self.weapons.get(id)
    }

    /// The weapon in a field that scripts may have changed.
    pub fn amended_weapon(&self, field: &Value, was: &Weapon) -> Weapon {
        let other = field.as_text().filter(|id| *id != &*was.id);
        other.and_then(|id| self.weapon(id)).unwrap_or(was).clone()
    }

    pub fn warhead(&self, id: &str) -> Option<&WarheadSpec> {
        self.warheads.get(id)
    }

    /// The furthest distance that a warhead's splash reaches, if it has any.
    pub fn splash(&self, warhead: Option<&str>) -> Option<i32> {
        let data = &self.warhead(warhead?)?.data;
        let splash = leptons(data.splash);
        (splash > 0).then(|| splash - i32::from(data.falloff != Falloff::Linear))
    }

    /// A blast reaches some way even if its warhead has no splash.
    pub fn blast_reach(&self, warhead: Option<&str>) -> i32 {
        self.splash(warhead).unwrap_or(CELL * 3 / 2)
    }

    pub fn rounding(&self) -> Rounding {
        self.data.combat.rounding
    }
}
