//! The game's art in the page, which works without it: the road, turrets, shots and news.

use brevet::Table;
use brevet::tools::{Json, JsonMap, Looks, Remark};
use serde_json::json;

use crate::game::Field;

pub const PAGE: [(&str, &str); 1] = [("main.js", include_str!("road.js"))];

pub fn owned_page() -> Vec<(String, String)> {
    PAGE.map(|(name, text)| (name.into(), text.into())).into()
}

impl Looks for Field {
    fn scenery(&self) -> JsonMap {
        let course = self.course();
        let map = json!({ "size": course.size, "road": course.road, "goals": course.goals });
        JsonMap::from_iter([("map".into(), map)])
    }

    fn effects(&self) -> Vec<Json> {
        self.shots.iter().map(|shot| json!(shot)).collect()
    }

    fn appearance(&self, type_id: &str) -> JsonMap {
        let figures = self.types().figures(type_id);
        let mut keys = JsonMap::from_iter([("look".into(), json!(figures.look))]);
        keys.extend(figures.radius.map(|it| ("radius".into(), json!(it))));
        keys
    }

    fn remark(&self, event: &str, _: &Table) -> Remark {
        let mut remark = Remark::default();
        remark.headline = match event {
            "ran_dry" => Some(("fuel", "{unit} runs dry")),
            "cargo_delivered" => Some(("cargo", "{unit} delivers {worth}")),
            _ => None,
        };
        remark
    }
}
