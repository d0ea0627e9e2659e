//! The JSON Schema of a type's JSON form. It has no references, so that it can be embedded as it is.

use serde_json::{Value, json};

use crate::j3d::json::{DURATION_HELP, JsonSteps, JsonTrack, LOOP_MODE_HELP};
use crate::j3d::tabled::table::{Channel, List, Table, Target};

const HEX_PATTERN: &str = "^([0-9a-fA-F]{2})*$";

pub fn schema(table: &Table) -> Value {
    let mut properties = json!({
        "$schema": {"description": "Where an editor finds this schema.", "type": "string"},
        "type": {"const": table.animation_type.name()},
        "loop_mode": whole(LOOP_MODE_HELP, u8::MAX.into()),
        "duration": whole(DURATION_HELP, u16::MAX),
        "layout": {"description": "What only keeps the original's bytes. It can be deleted.", "type": "object"},
    });
    if table.has_angle_scale() {
        properties["angle_scale"] = json!({
            "description": "Angles reach ±180 × 2^n degrees. Games know 0 to 15. The default is the smallest that fits.",
            "type": "integer",
            "minimum": i8::MIN,
            "maximum": i8::MAX,
        });
    }
    if table.has_sound {
        properties["sound"] = hex("The sounds that the animation starts, as they are stored, in hexadecimal.");
    }
    for list in table.lists {
        properties[list.key] = json!({"description": list.description, "type": "array", "items": record_schema(list)});
    }
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": table.animation_type.to_string(),
        "type": "object",
        "properties": properties,
        "required": ["type", "duration"],
        "anyOf": Vec::from_iter(table.lists.iter().map(|list| json!({"required": [list.key]}))),
    })
}

fn record_schema(list: &List) -> Value {
    let mut properties = json!({});
    let mut required = Vec::new();
    if let Target::Material(_) = list.target {
        properties["material_name"] = json!({"description": "Its name in the model, exactly.", "type": "string"});
        properties["material_name_bytes"] = hex("The stored name, where Shift-JIS would not give it back.");
        properties["material_id"] =
            whole("The material's index in its model, if not this record's position.", u16::MAX);
        required.push("material_name");
    } else {
        properties["index"] = whole("This record's position in the list, for finding it.", u16::MAX);
    }
    if let Some(selector) = list.selector() {
        let description = format!("Which of the material's, from 0 to {}. The default is 0.", selector.count - 1);
        properties[selector.key] = whole(&description, u8::MAX.into());
    }
    for channel in list.channels {
        properties[channel.name] = track_schema(channel);
        if channel.default.is_none() {
            required.push(channel.name);
        }
    }
    json!({"type": "object", "properties": properties, "required": required})
}

fn track_schema(channel: &Channel) -> Value {
    let mut schema = if channel.quantity.is_stepped() { JsonSteps::schema() } else { JsonTrack::schema() };
    let default = channel.default.map(|value| format!(" The default is {value}.")).unwrap_or_default();
    schema["description"] = format!("{}{default}", channel.quantity.description()).into();
    schema
}

fn whole(description: &str, maximum: u16) -> Value {
    json!({"description": description, "type": "integer", "minimum": 0, "maximum": maximum})
}

fn hex(description: &str) -> Value {
    json!({"description": description, "type": "string", "pattern": HEX_PATTERN})
}
