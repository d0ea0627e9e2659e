//! Form fields and query parameters as an options struct.

use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use utoipa::PartialSchema;
use utoipa::openapi::schema::{Object, SchemaType};
use utoipa::openapi::{RefOr, Schema, Type};

use crate::text::nearest;
use crate::{BakeOptions, BtkOptions, Error, Result};

pub static BAKE: LazyLock<Object> = LazyLock::new(described::<BakeOptions>);
pub static BTK: LazyLock<Object> = LazyLock::new(described::<BtkOptions>);

/// The options of `O` by name, as the API description has them.
fn described<O: PartialSchema>() -> Object {
    if let RefOr::T(Schema::Object(object)) = O::schema() { object } else { Object::new() }
}

pub fn parse<O: DeserializeOwned>(fields: &[(String, String)], described: &Object) -> Result<O> {
    let (mut form, mut singles) = (form_urlencoded::Serializer::new(String::new()), foldhash::HashMap::default());
    for (name, value) in fields.iter().filter(|(_, value)| !value.is_empty()) {
        let value = match described.properties.get(name) {
            None => {
                let like = nearest(name, described.properties.keys().map(String::as_str), 1).concat();
                return Err(Error::option(format_args!(
                    "{name:?} is not an option of this route; the nearest is `{like}`"
                )));
            }
            Some(RefOr::T(Schema::Array(_))) => {
                form.append_pair(name, value);
                continue;
            }
            Some(RefOr::T(Schema::Object(option))) if option.schema_type == SchemaType::Type(Type::Boolean) => {
                switch(name, value)?
            }
            Some(_) => value,
        };
        match singles.insert(name, value) {
            None => drop(form.append_pair(name, value)),
            Some(same) if same == value => {}
            Some(other) => {
                return Err(Error::option(format_args!("`{name}` is given twice, as {other:?} and {value:?}")));
            }
        }
    }
    serde_path_to_error::deserialize(serde_html_form::Deserializer::from_bytes(form.finish().as_bytes())).map_err(
        |error| {
            let name = error.path().to_string();
            Error::option(format_args!("`{name}` cannot be {:?}: {}", singles.get(&name).unwrap_or(&""), error.inner()))
        },
    )
}

/// Python sends `True`, a checkbox `on`, and a shell script `1`.
fn switch(name: &str, value: &str) -> Result<&'static str> {
    match value.to_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Ok("true"),
        "false" | "off" | "no" | "0" => Ok("false"),
        _ => Err(Error::option(format_args!("`{name}` cannot be {value:?}: it is true or false"))),
    }
}
