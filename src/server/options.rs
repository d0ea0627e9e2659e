//! Form fields and query parameters as an options struct.

use std::sync::LazyLock;

use foldhash::HashMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use utoipa::openapi::schema::{Object, SchemaType};
use utoipa::openapi::{RefOr, Schema, Type};
use utoipa::{PartialSchema, ToSchema};

use super::preview::PreviewOptions;
use crate::text::nearest;
use crate::{BakeOptions, BtkOptions, Error, PackOptions, Result, UnpackOptions, export};

/// Options' names and values, from the query and the form.
pub type Fields = [(String, String)];

/// The options of one route.
pub trait RouteOptions: Sized + Send + Sync + 'static {
    /// The schema of the options, with a property for each, as the OpenAPI description has it.
    fn described() -> &'static Object;

    fn from_fields(fields: &Fields) -> Result<Self>;

    /// The formats that take `option`. `None` if every format does.
    fn formats_with(_option: &str) -> Option<Vec<&'static str>> {
        None
    }
}

/// Implements [`RouteOptions`] for a struct that serde reads and utoipa describes.
/// A static cannot be generic, so this is a macro.
macro_rules! derived_options {
    ($options:ty $(, $formats_with:expr)?) => {
        impl RouteOptions for $options {
            fn described() -> &'static Object {
                static DESCRIBED: LazyLock<Object> = LazyLock::new(describe::<$options>);
                &DESCRIBED
            }

            fn from_fields(fields: &Fields) -> Result<Self> {
                parse(fields, Self::described())
            }

            $(fn formats_with(option: &str) -> Option<Vec<&'static str>> {
                $formats_with(option)
            })?
        }
    };
}

derived_options!(BakeOptions, |option| Some(export::formats_with(option)).filter(|formats| !formats.is_empty()));
derived_options!(BtkOptions, btk_formats_with);
derived_options!(UnpackOptions);
derived_options!(PackOptions);

/// The formats in which `option` has an effect on a J3D animation. `None` if it has an effect in every format.
fn btk_formats_with(option: &str) -> Option<Vec<&'static str>> {
    match option {
        "ndigits" => Some(vec!["json", "frames"]),
        "fps" => Some(vec!["gltf"]),
        "clip" | "slot" => Some(Vec::new()),
        _ => None,
    }
}

/// What `/preview` takes beside the options of a bake.
#[derive(Default, Deserialize, ToSchema)]
#[serde(default)]
struct Shown {
    /// Which of a model's clips, or of an archive's animations, counting from 0.
    shown: u16,
}

impl RouteOptions for PreviewOptions {
    fn described() -> &'static Object {
        static DESCRIBED: LazyLock<Object> = LazyLock::new(|| {
            let mut described = describe::<Shown>();
            described.properties.extend(BakeOptions::described().properties.clone());
            described
        });
        &DESCRIBED
    }

    fn from_fields(fields: &Fields) -> Result<Self> {
        let (own, of_the_bake): (Vec<_>, Vec<_>) = fields.iter().cloned().partition(|(name, _)| name == "shown");
        let Shown { shown } = parse(&own, Self::described())?;
        Ok(Self { bake: BakeOptions::from_fields(&of_the_bake)?, shown: shown.into() })
    }
}

fn describe<O: PartialSchema>() -> Object {
    if let RefOr::T(Schema::Object(object)) = O::schema() { object } else { Object::new() }
}

/// Reads the options from names and values. An empty value, as a blank form field sends, counts as absent.
fn parse<O: DeserializeOwned>(fields: &Fields, described: &Object) -> Result<O> {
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
                return Err(Error::in_option(name, format_args!("is given twice, as {earlier:?} and {value:?}")));
            }
        }
    }

    let form = form.finish();
    let deserializer = serde_html_form::Deserializer::from_bytes(form.as_bytes());
    serde_path_to_error::deserialize(deserializer).map_err(|error| {
        let name = error.path().to_string();
        let value = single_values.get(&name).unwrap_or(&"");
        let cause = error.inner().to_string();
        // A type of our own, such as that of `axes`, already gives a complete message.
        if cause.starts_with(&format!("`{name}`")) {
            return Error::option(cause).about_option(&name);
        }
        let expected = described.properties.get(&name).and_then(expected_number).unwrap_or(cause);
        Error::in_option(&name, format_args!("cannot be {value:?}: {expected}"))
    })
}

/// Says what kind of number an option takes, in place of the parser's words, such as "invalid float literal".
fn expected_number(schema: &RefOr<Schema>) -> Option<String> {
    let RefOr::T(Schema::Object(object)) = schema else { return None };
    match object.schema_type {
        SchemaType::Type(Type::Number) => Some("it is a number, such as 30 or 0.5".into()),
        SchemaType::Type(Type::Integer) => Some("it is a whole number within its range".into()),
        _ => None,
    }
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

/// Turns a boolean into serde's `true` or `false`. Python sends `True`, a checkbox `on`, and a shell script `1`.
fn parse_boolean(name: &str, value: &str) -> Result<&'static str> {
    match value.to_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Ok("true"),
        "false" | "off" | "no" | "0" => Ok("false"),
        _ => Err(Error::in_option(name, format_args!("cannot be {value:?}: it is true or false"))),
    }
}
