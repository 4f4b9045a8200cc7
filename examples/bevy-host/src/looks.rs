//! The game's art in the page, which works without it: the road, turrets and shots.

use brevet::tools::{Json, JsonMap, Looks};
use serde_json::json;

use crate::game::Field;

pub const PAGE: &[(&str, &str)] = &[("main.js", include_str!("road.js"))];

impl Looks for Field {
    fn scenery(&self) -> JsonMap {
        let course = self.course();
        let map = json!({ "size": course.size, "road": course.road });
        JsonMap::from_iter([("map".into(), map)])
    }

    fn effects(&self) -> Vec<Json> {
        self.shots.iter().map(|shot| json!(shot)).collect()
    }

    fn appearance(&self, type_id: &str) -> JsonMap {
        JsonMap::from_iter([("look".into(), json!(self.types().figures(type_id).look))])
    }
}
