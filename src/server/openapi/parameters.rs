//! A route's options as OpenAPI's query parameters, and its files as a request body.

use serde_json::{Map, Value, json};

use crate::server::files::{CLIPS_FIELD, MODEL_FIELD};
use crate::server::options::RouteOptions;

/// A field of the form that takes files.
pub struct FileField {
    name: &'static str,
    /// How many it needs.
    least: usize,
    description: &'static str,
}

const fn main_files(least: usize, description: &'static str) -> FileField {
    FileField { name: "file", least, description }
}

pub const GLTF: FileField = main_files(1, "The model, and any side files; or a zip of them.");
pub const ANIMATION: FileField = main_files(1, "The animation, its JSON, or a glTF with any side files.");
pub const ARCHIVE: FileField = main_files(1, "The RARC archive.");
pub const ARCHIVE_AND_FILES: FileField =
    main_files(2, "The RARC archive, and then the JSON or binary files to put into it, or a zip of them.");
pub const ANY_FILE: FileField = main_files(1, "The model, animation or archive, and any side files.");
pub const CLIPS: FileField = FileField {
    name: CLIPS_FIELD,
    least: 0,
    description: "glTFs or .vrma files whose clips are added, with any side files; or zips of them.",
};
pub const J3D_MODEL: FileField = FileField {
    name: MODEL_FIELD,
    least: 0,
    description: "A BMD, BDL or BMT, or an archive with some, to check J3D animations against.",
};

/// An option that only some formats have a place for lists them in `x-formats`.
pub fn query_parameters<O: RouteOptions>() -> Vec<Value> {
    let mut parameters = Vec::new();
    for (name, schema) in &O::described().properties {
        let mut schema = plain_schema(json!(schema));
        // The description moves from the schema to the parameter.
        let description = schema.remove("description").unwrap_or_else(|| "".into());
        let mut parameter = json!({"name": name, "in": "query", "description": description, "schema": schema});
        if let Some(formats) = O::formats_with(name) {
            parameter["x-formats"] = formats.into();
        }
        parameters.push(parameter);
    }
    parameters
}

/// A schema that forms can be made from: one type, and no default for an option that is simply left out.
fn plain_schema(generated: Value) -> Map<String, Value> {
    let Value::Object(mut schema) = generated else { return Map::new() };
    // An enum comes as its own schema, and then an object with the option's description and default.
    if let Some(Value::Array(parts)) = schema.remove("allOf") {
        schema.extend(parts.into_iter().flat_map(plain_schema));
        schema.insert("type".into(), "string".into());
    }
    schema.retain(|_, value| !value.is_null() && *value != json!([]));
    schema
}

/// The options may be fields of the form too, but each is described only once.
pub fn request_body(files: &[FileField]) -> Value {
    let binary = json!({"type": "string", "format": "binary"});
    let mut fields = Map::new();
    for FileField { name, least, description } in files {
        let mut field = json!({"description": description, "type": "array", "items": binary, "minItems": least});
        if *least == 0 {
            // Without it, a form would start with a row that wants a file.
            field["default"] = json!([]);
        }
        fields.insert(name.to_string(), field);
    }
    let mut content =
        json!({"multipart/form-data": {"schema": {"type": "object", "required": ["file"], "properties": fields}}});
    if files.iter().all(|field| field.least <= 1) {
        content["application/octet-stream"] = json!({"schema": binary});
    }
    json!({"required": true, "content": content})
}
