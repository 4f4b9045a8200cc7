//! JSON Schemas for the arena's data and scenarios.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};

use crate::arena::{Data, Scenario};

/// Each schema, with the name of its file.
pub fn all() -> Vec<(&'static str, String)> {
    // A data file may change single keys of another pack's entry, so it need hold none.
    let all_optional = RecursiveTransform(|schema: &mut Schema| drop(schema.remove("required")));
    let settings = SchemaSettings::draft07();
    vec![
        ("scenario.json", of::<Scenario>(settings.clone())),
        (
            "data.json",
            of::<Data>(settings.with_transform(all_optional)),
        ),
    ]
}

fn of<T: JsonSchema>(settings: SchemaSettings) -> String {
    let schema = settings.into_generator().into_root_schema_for::<T>();
    format!("{:#}\n", schema.as_value())
}
