//! A tool's parameters. One list gives the schema that clients see, and checks the arguments that they send.

use anyhow::Result;
use serde_json::{Map, Value, json};

use crate::error::ErrorKind;
use crate::markdown::Document;
use crate::sys::read;
use crate::task::paths;
use crate::text::{MAX_QUOTED_CHARS, shorten};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Text,
    /// Of texts.
    List,
    Boolean,
    Count,
}

impl Shape {
    fn schema(self) -> Value {
        match self {
            Self::Text => json!({"type": "string"}),
            Self::List => json!({"type": "array", "items": {"type": "string"}}),
            Self::Boolean => json!({"type": "boolean"}),
            Self::Count => json!({"type": "integer"}),
        }
    }

    fn fits(self, value: &Value) -> bool {
        match self {
            Self::Text => value.is_string(),
            Self::List => value.as_array().is_some_and(|list| list.iter().all(Value::is_string)),
            Self::Boolean => value.is_boolean(),
            Self::Count => value.is_u64(),
        }
    }

    fn in_words(self) -> &'static str {
        match self {
            Self::Text => "a string",
            Self::List => "a list of strings",
            Self::Boolean => "true or false",
            Self::Count => "a whole number, not negative",
        }
    }
}

pub struct Parameter {
    pub name: &'static str,
    pub shape: Shape,
    is_required: bool,
}

impl Parameter {
    pub const fn optional(name: &'static str, shape: Shape) -> Self {
        Self {
            name,
            shape,
            is_required: false,
        }
    }

    pub const fn required(name: &'static str, shape: Shape) -> Self {
        Self {
            name,
            shape,
            is_required: true,
        }
    }
}

/// The tool's description explains the parameters, since that takes fewer tokens than a description on each.
pub fn schema(parameters: &[Parameter]) -> Map<String, Value> {
    let mut properties = Map::new();
    let mut required = Vec::new();
    for parameter in parameters {
        properties.insert(parameter.name.to_owned(), parameter.shape.schema());
        if parameter.is_required {
            required.push(parameter.name);
        }
    }
    let mut schema = Map::new();
    schema.insert("type".to_owned(), "object".into());
    schema.insert("properties".to_owned(), properties.into());
    if !required.is_empty() {
        schema.insert("required".to_owned(), required.into());
    }
    schema
}

/// Arguments that fit their tool's parameters.
pub struct Arguments(Map<String, Value>);

impl Arguments {
    pub fn read(parameters: &[Parameter], mut given: Map<String, Value>) -> Result<Self> {
        // Some models send null, or an empty text, for what they leave out.
        given.retain(|_, value| !value.is_null() && value != "");
        for (name, value) in &given {
            let Some(parameter) = parameters.iter().find(|parameter| parameter.name == name) else {
                let names: Vec<&str> = parameters.iter().map(|parameter| parameter.name).collect();
                return Err(ErrorKind::BadInput.error(
                    format!("this tool has no argument {:?}", shorten(name, MAX_QUOTED_CHARS)),
                    format!("it takes {}", names.join(", ")),
                ));
            };
            if !parameter.shape.fits(value) {
                return Err(ErrorKind::BadInput.error(
                    format!("{name:?} cannot be {}", shorten(&value.to_string(), MAX_QUOTED_CHARS)),
                    format!("give {}", parameter.shape.in_words()),
                ));
            }
        }
        for parameter in parameters {
            if parameter.is_required && !given.contains_key(parameter.name) {
                return Err(ErrorKind::BadInput.error(
                    format!("{:?} is missing", parameter.name),
                    format!("give {}", parameter.shape.in_words()),
                ));
            }
        }
        Ok(Self(given))
    }

    pub fn text(&self, name: &str) -> Option<String> {
        Some(self.0.get(name)?.as_str()?.to_owned())
    }

    pub fn list(&self, name: &str) -> Vec<String> {
        let values = self.0.get(name).and_then(Value::as_array).into_iter().flatten();
        values.filter_map(Value::as_str).map(str::to_owned).collect()
    }

    pub fn is_true(&self, name: &str) -> bool {
        self.0.get(name) == Some(&Value::Bool(true))
    }

    pub fn count(&self, name: &str) -> Option<usize> {
        Some(usize::try_from(self.0.get(name)?.as_u64()?).unwrap_or(usize::MAX))
    }

    /// A text as a document, under the limits that hold for a file.
    pub fn markdown(&self, name: &str) -> Result<Option<Document>> {
        let Some(text) = self.text(name) else {
            return Ok(None);
        };
        // The flag of the same name takes a path, and one that is stored as a plan would replace the real plan.
        if is_only_a_path(text.trim()) {
            return Err(ErrorKind::BadInput.error(
                format!(
                    "{name:?} takes Markdown text, and {:?} is a path",
                    shorten(&text, MAX_QUOTED_CHARS)
                ),
                "read the file, and give what it holds",
            ));
        }
        read::stream(text.as_bytes(), name).map(Some)
    }
}

fn is_only_a_path(text: &str) -> bool {
    paths::mentions(text)
        .first()
        .is_some_and(|mention| mention.path == text)
}
