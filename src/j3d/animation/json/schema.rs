//! The JSON Schema of a type's JSON form.

use serde_json::{Value, json};

use super::steps::JsonSteps;
use super::track::JsonTrack;
use crate::AnimationType;
use crate::j3d::animation::table::{Channel, Dialect, List, Table, Target};
use crate::j3d::animation::{DEFAULT_BTK_ANGLE_SCALE, table_of};

const HEX_PATTERN: &str = "^([0-9a-fA-F]{2})*$";
const LOOP_MODE_HELP: &str =
    "0 plays once, 1 once and rewinds, 2 repeats (the default), 3 goes there and back, 4 does so for ever.";

impl AnimationType {
    /// The JSON Schema of this type's JSON form. It has no references, so that it can be embedded as it is.
    pub fn json_schema(self) -> Value {
        let table = table_of(self);
        let properties = file_properties(table);
        let mut schema = match table.dialect {
            Dialect::BtkConv => object(table, properties, &["duration", table.lists[0].key]),
            Dialect::Framekiln => {
                let mut schema = object(table, properties, &["type", "duration"]);
                schema["anyOf"] = table.lists.iter().map(|list| json!({"required": [list.key]})).collect();
                schema
            }
        };
        schema["$schema"] = "https://json-schema.org/draft/2020-12/schema".into();
        schema["title"] = self.to_string().into();
        schema
    }
}

fn file_properties(table: &Table) -> Value {
    let mut properties = match table.dialect {
        Dialect::Framekiln => json!({
            "type": {"const": table.animation_type.name()},
            "layout": {"description": "What only keeps the original's bytes. It can be deleted.", "type": "object"},
        }),
        Dialect::BtkConv => json!({
            "type": {"description": "It may be left out: JSON without a type is a BTK's.", "type": "string"},
            "unknown": {
                "description":
                    "The matrix mode, in hexadecimal: \"0x1\" selects Maya's matrix, and anything else the basic one.",
                "type": ["string", "integer"],
                "pattern": "^(0[xX])?[0-9a-fA-F]{1,8}$",
            },
            "layout": {
                "description":
                    "\"nintendo\" shares values and ends the file as Nintendo's exporter does. It changes no meaning.",
                "type": "string",
                "enum": ["nintendo", null],
            },
            "padding": hex("The leftover bytes after Nintendo's end marker, in hexadecimal."),
        }),
    };
    properties["$schema"] = json!({"description": "Where an editor finds this schema.", "type": "string"});
    properties["loop_mode"] = whole(LOOP_MODE_HELP, u8::MAX.into());
    properties["duration"] = whole("The length in frames. Games know up to 32767.", u16::MAX);
    if table.has_angle_scale() {
        let default = match table.dialect {
            Dialect::Framekiln => "the smallest that fits".into(),
            Dialect::BtkConv => format!("the smallest from {DEFAULT_BTK_ANGLE_SCALE} up that fits"),
        };
        properties["angle_scale"] = json!({
            "description": format!("Angles reach ±180 × 2^n degrees. Games know 0 to 15. The default is {default}."),
            "type": "integer",
            "minimum": i8::MIN,
            "maximum": i8::MAX,
        });
    }
    if table.has_sound {
        properties["sound"] = hex("The sounds that the animation starts, as they are stored, in hexadecimal.");
    }
    for list in table.lists {
        let record = record_schema(table, list);
        properties[list.key] = json!({"description": list.description, "type": "array", "items": record});
    }
    properties
}

fn record_schema(table: &Table, list: &List) -> Value {
    let mut properties = json!({});
    let mut required = Vec::new();
    if let Target::Material(_) | Target::TextureMatrix = list.target {
        properties["material_name"] = json!({"description": "Its name in the model, exactly.", "type": "string"});
        properties["material_name_bytes"] = hex("The stored name, where Shift-JIS would not give it back.");
        properties["material_id"] =
            whole("The material's index in its model, if not this record's position.", u16::MAX);
        required.push("material_name");
    } else {
        properties["index"] = whole("This record's position in the list, for finding it.", u16::MAX);
    }
    if let Some(selector) = list.selector() {
        let noun = if let Target::TextureMatrix = list.target { " texture matrices" } else { "" };
        let description = format!("Which of the material's{noun}, from 0 to {}. The default is 0.", selector.count - 1);
        properties[selector.key] = whole(&description, u8::MAX.into());
    }
    if let Target::TextureMatrix = list.target {
        properties["center"] = json!({
            "description": "What the texture turns and scales about. The default is 0.5 each.",
            "type": "array",
            "items": {"type": "number"},
            "minItems": 3,
            "maxItems": 3,
        });
        properties["single_tangent"] = json!({
            "description": "The tracks that are stored with one tangent a key.",
            "type": "array",
            "items": {"type": "string"},
        });
    }
    for channel in list.channels {
        properties[channel.name] = track_schema(channel);
        if channel.default.is_none() {
            required.push(channel.name);
        }
    }
    object(table, properties, &required)
}

/// The schema of an object. In a BTK's JSON, a property that is not required may also be `null`.
fn object(table: &Table, mut properties: Value, required: &[&str]) -> Value {
    for (key, property) in properties.as_object_mut().into_iter().flatten() {
        if table.dialect == Dialect::BtkConv && !required.contains(&key.as_str()) {
            match &mut property["type"] {
                Value::Array(types) => types.push("null".into()),
                only_type => *only_type = json!([only_type, "null"]),
            }
        }
    }
    json!({"type": "object", "properties": properties, "required": required})
}

fn track_schema(channel: &Channel) -> Value {
    let mut schema = if channel.quantity.is_stepped() { JsonSteps::schema() } else { JsonTrack::schema() };
    let default = channel.default.map(|value| format!(" The default is {value}.")).unwrap_or_default();
    schema["description"] = format!("{}{default}", channel.description).into();
    schema
}

fn whole(description: &str, maximum: u16) -> Value {
    json!({"description": description, "type": "integer", "minimum": 0, "maximum": maximum})
}

fn hex(description: &str) -> Value {
    json!({"description": description, "type": "string", "pattern": HEX_PATTERN})
}
