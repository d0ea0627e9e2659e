//! Form fields and query parameters as an options struct.

use std::sync::LazyLock;

use foldhash::HashMap;
use serde::de::DeserializeOwned;
use utoipa::PartialSchema;
use utoipa::openapi::schema::{Object, SchemaType};
use utoipa::openapi::{RefOr, Schema, Type};

use crate::text::nearest;
use crate::{BakeOptions, BtkOptions, Error, PackOptions, Result, UnpackOptions};

pub static BAKE: LazyLock<Object> = LazyLock::new(described::<BakeOptions>);
pub static BTK: LazyLock<Object> = LazyLock::new(described::<BtkOptions>);
pub static UNPACK: LazyLock<Object> = LazyLock::new(described::<UnpackOptions>);
pub static PACK: LazyLock<Object> = LazyLock::new(described::<PackOptions>);

/// The options of `O` by name, as the API description has them.
fn described<O: PartialSchema>() -> Object {
    if let RefOr::T(Schema::Object(object)) = O::schema() { object } else { Object::new() }
}

/// Reads the options from names and values. An empty value, as a blank form field sends, counts as absent.
pub fn parse<O: DeserializeOwned>(fields: &[(String, String)], described: &Object) -> Result<O> {
    // The checked fields are encoded as a form again, which serde then reads.
    let mut form = form_urlencoded::Serializer::new(String::new());
    let mut single_values = HashMap::default();
    for (name, value) in fields.iter().filter(|(_, value)| !value.is_empty()) {
        let schema = described.properties.get(name).ok_or_else(|| unknown_option(name, described))?;
        if is_list(schema) {
            form.append_pair(name, value);
            continue;
        }
        let value = if is_boolean(schema) { parse_boolean(name, value)? } else { value };
        match single_values.insert(name, value) {
            None => {
                form.append_pair(name, value);
            }
            Some(earlier) if earlier == value => {}
            Some(earlier) => {
                return Err(Error::option(format_args!("`{name}` is given twice, as {earlier:?} and {value:?}")));
            }
        }
    }

    let form = form.finish();
    let deserializer = serde_html_form::Deserializer::from_bytes(form.as_bytes());
    serde_path_to_error::deserialize(deserializer).map_err(|error| {
        let name = error.path().to_string();
        let value = single_values.get(&name).unwrap_or(&"");
        Error::option(format_args!("`{name}` cannot be {value:?}: {}", error.inner()))
    })
}

fn unknown_option(name: &str, described: &Object) -> Error {
    let known = described.properties.keys().map(String::as_str);
    let suggestion = nearest(name, known, 1).concat();
    Error::option(format_args!("{name:?} is not an option of this route; the nearest is `{suggestion}`"))
}

fn is_list(schema: &RefOr<Schema>) -> bool {
    matches!(schema, RefOr::T(Schema::Array(_)))
}

fn is_boolean(schema: &RefOr<Schema>) -> bool {
    matches!(schema, RefOr::T(Schema::Object(object)) if object.schema_type == SchemaType::Type(Type::Boolean))
}

/// Gives serde's spelling. Python sends `True`, a checkbox `on`, and a shell script `1`.
fn parse_boolean(name: &str, value: &str) -> Result<&'static str> {
    match value.to_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Ok("true"),
        "false" | "off" | "no" | "0" => Ok("false"),
        _ => Err(Error::option(format_args!("`{name}` cannot be {value:?}: it is true or false"))),
    }
}
