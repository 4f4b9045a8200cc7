//! The unit types, from the packs' `data` folders.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use brevet::{Data, Diagnostic, Error};
use serde::Deserialize;

/// No figure is greater, so no sum of them overflows.
const GREATEST: f64 = 1e9;

/// One entry of `units`. The README says what each key means.
#[derive(Component, Clone, Default, Deserialize)]
#[serde(default)]
#[allow(dead_code, reason = "Brevet reads the first five itself")]
pub struct Figures {
    name: String,
    kind: String,
    cost: i64,
    tags: Vec<String>,
    props: serde_json::Map<String, serde_json::Value>,
    pub hp: i64,
    pub shield: f64,
    pub follows_road: bool,
    pub speed: f64,
    pub crawl: f64,
    pub tank: f64,
    pub thirst: f64,
    pub cargo: i64,
    pub damage: f64,
    pub reload: f64,
    pub range: f64,
    pub sight: f64,
    pub look: Option<Look>,
    pub radius: Option<f64>,
}

/// Those of the page's looks for a weapon that suit shots which hit at once.
#[derive(Clone, Copy, Deserialize, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Look {
    Bullet,
    Arc,
    Beam,
}

impl Figures {
    /// One of [`STATS`](super::STATS), before bonuses.
    pub fn base(&self, stat: &str) -> f64 {
        match stat {
            "speed" => self.speed,
            "range" => self.range,
            "thirst" => self.thirst,
            "shield" => self.shield,
            _ => 100.0,
        }
    }
}

#[derive(Resource, Clone)]
pub struct Types(Arc<BTreeMap<String, Figures>>);

impl Types {
    pub fn read(data: &Data) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Tables {
            #[serde(default)]
            units: BTreeMap<String, Figures>,
        }
        let units = data.decode::<Tables>()?.units;
        let mut problems = Vec::new();
        for (id, entry) in data.get("units").into_iter().flat_map(Data::entries) {
            if units[id].hp == 0 {
                let problem = Diagnostic::error(format!("`{id}` needs an `hp` of at least 1"));
                problems.push(entry.blame(&["hp"], problem));
            }
            for (key, value) in entry.entries() {
                let figure = value.to_value().as_number();
                if figure.is_some_and(|it| !(0.0..=GREATEST).contains(&it)) {
                    let problem = format!("`{key}` must be from 0 to {GREATEST}");
                    problems.push(value.blame(&[], Diagnostic::error(problem)));
                }
            }
        }
        if !problems.is_empty() {
            return Err(Error::Pack(problems));
        }
        let by_id = units.into_iter().map(|(id, it)| (id.to_lowercase(), it));
        Ok(Self(Arc::new(by_id.collect())))
    }

    pub fn ids(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    /// Blank for a type that an edit has removed. Brevet then refuses that edit.
    pub fn figures(&self, type_id: &str) -> Figures {
        self.0.get(type_id).cloned().unwrap_or_default()
    }
}
