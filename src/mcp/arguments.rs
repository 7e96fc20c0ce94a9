//! A tool's arguments. One struct gives the schema that clients see, and reads what they send.

use anyhow::Result;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use serde_path_to_error::Segment;

use crate::agent;
use crate::error::ErrorKind;
use crate::markdown::Document;
use crate::sys::read;
use crate::task::paths;
use crate::text::{MAX_QUOTED_CHARS, shorten};

/// Serde quotes an unknown name whole, and then lists the known ones.
const MAX_MESSAGE_CHARS: usize = 500;

/// Only names and types, since every chat pays for the schema. The tool's description explains the arguments.
pub fn schema<T: JsonSchema>() -> Schema {
    let mut schema = schemars::schema_for!(T);
    RecursiveTransform(keep_types).transform(&mut schema);
    schema
}

fn keep_types(schema: &mut Schema) {
    let keywords = schema.ensure_object();
    keywords.retain(|keyword, _| matches!(keyword.as_str(), "type" | "items" | "properties" | "required"));
    // An `Option` has "null" as a second type, and some clients take only one.
    if let Some(Value::Array(types)) = keywords.get("type") {
        keywords["type"] = types[0].clone();
    }
}

/// The JSON type of an argument, or `None` if the tool has none of that name.
pub fn type_of<'a>(schema: &'a Schema, name: &str) -> Option<&'a str> {
    schema.get("properties")?[name]["type"].as_str()
}

pub fn parse<T: DeserializeOwned + JsonSchema>(mut given: Map<String, Value>) -> Result<T> {
    // Some models send null, or an empty text, for what they leave out.
    given.retain(|_, value| !value.is_null() && value != "");
    let schema = schema::<T>();
    for (name, value) in &mut given {
        if let Some(meant) = type_of(&schema, name).and_then(|expected| converted(value, expected)) {
            *value = meant;
        }
    }
    serde_path_to_error::deserialize(&given).map_err(|failure| {
        // Serde would name a Rust type as the one that it expects.
        if let Some(Segment::Map { key }) = failure.path().iter().next()
            && let Some(expected) = type_of(&schema, key)
        {
            let value = given[key].to_string();
            return ErrorKind::BadInput.error(
                format!("{key:?} cannot be {}", shorten(&value, MAX_QUOTED_CHARS)),
                format!("give {}", in_words(expected)),
            );
        }
        ErrorKind::BadInput.error(
            shorten(&failure.inner().to_string(), MAX_MESSAGE_CHARS),
            "give the arguments that the tool's schema names",
        )
    })
}

/// Clients and models send a value as JSON text, one entry in place of a list, and `3.0` or `3` for `3` or `"3"`.
/// `None` leaves the value as it is. A fraction never becomes text, since the item 1.10 would become 1.1.
fn converted(value: &Value, expected: &str) -> Option<Value> {
    match (expected, value) {
        ("array", Value::Array(entries)) => {
            let as_text = |entry: &Value| converted(entry, "string").unwrap_or_else(|| entry.clone());
            Some(entries.iter().map(as_text).collect())
        }
        ("array", Value::String(text)) => match agent::json::parse(text.as_bytes()) {
            Ok(list @ Value::Array(_)) => converted(&list, expected),
            _ => Some(json!([text])),
        },
        ("array", Value::Number(_)) => Some(json!([converted(value, "string")?])),
        ("string", Value::Number(number)) => Some(number.as_u64()?.to_string().into()),
        ("boolean", Value::String(text)) => text.parse().ok().map(Value::Bool),
        ("integer", Value::String(text)) => text.parse::<u64>().ok().map(Value::from),
        // A whole float is printed without its point.
        ("integer", Value::Number(number)) => number.as_f64()?.to_string().parse::<u64>().ok().map(Value::from),
        _ => None,
    }
}

fn in_words(json_type: &str) -> &'static str {
    match json_type {
        "array" => "a list of strings",
        "boolean" => "true or false",
        "integer" => "a whole number, not negative",
        _ => "a string",
    }
}

/// The text of the argument `name` as a document, under the limits that hold for a file.
pub fn markdown(name: &str, text: Option<&str>) -> Result<Option<Document>> {
    let Some(text) = text else {
        return Ok(None);
    };
    // The flag of the same name takes a path, and one that is stored as a plan would replace the real plan.
    if is_only_a_path(text.trim()) {
        return Err(ErrorKind::BadInput.error(
            format!(
                "{name:?} takes Markdown text, and {:?} is a path",
                shorten(text, MAX_QUOTED_CHARS)
            ),
            "read the file, and give what it holds",
        ));
    }
    read::stream(text.as_bytes(), name).map(Some)
}

fn is_only_a_path(text: &str) -> bool {
    paths::mentions(text)
        .first()
        .is_some_and(|mention| mention.path == text)
}
