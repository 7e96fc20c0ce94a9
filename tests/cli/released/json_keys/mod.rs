//! Every released JSON key, with the type of its value.

mod v1;
mod v2;

use serde_json::{Value, json};

use crate::support::Sandbox;

const TEXT: &str = "<text>";
const NUMBER: &str = "<number>";
const TEXT_OR_NULL: &str = "<text or null>";
const LIST: &str = "<list>";

/// Checks that `value` has at least the keys of `shape`. In a shape, the constants above stand for types, `[x]` for a list
/// of one or more of `x`, and anything else for itself.
#[track_caller]
fn assert_shape(value: &Value, shape: &Value) {
    if let Err(fault) = compare(value, shape, "") {
        panic!("{fault} in {value:#}");
    }
}

fn compare(value: &Value, shape: &Value, path: &str) -> Result<(), String> {
    let fits = match (shape, value) {
        (Value::Object(shapes), Value::Object(values)) => {
            for (key, shape) in shapes {
                let path = format!("{path}.{key}");
                compare(
                    values.get(key).ok_or_else(|| format!("{path} is missing"))?,
                    shape,
                    &path,
                )?;
            }
            true
        }
        (Value::Array(shapes), Value::Array(values)) => {
            for value in values {
                compare(value, &shapes[0], &format!("{path}[]"))?;
            }
            !values.is_empty()
        }
        _ if shape == TEXT => value.is_string(),
        _ if shape == NUMBER => value.is_number(),
        _ if shape == TEXT_OR_NULL => value.is_string() || value.is_null(),
        _ if shape == LIST => value.is_array(),
        _ => value == shape,
    };
    if fits {
        Ok(())
    } else {
        Err(format!("{path} is not {shape}"))
    }
}

fn counts() -> Value {
    json!({"total": NUMBER, "done": NUMBER, "open": NUMBER, "doing": NUMBER, "blocked": NUMBER, "dropped": NUMBER})
}

fn item() -> Value {
    json!({"id": TEXT, "text": TEXT, "state": TEXT, "phase": TEXT, "file": TEXT, "line": NUMBER})
}

/// The value of `key` in each element of a list.
fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|element| element[key].as_str().unwrap())
        .collect()
}

#[track_caller]
fn assert_column_has(list: &Value, key: &str, wanted: &[&str]) {
    let found = column(list, key);
    assert!(
        wanted.iter().all(|value| found.contains(value)),
        "{key}: wanted {wanted:?} among {found:?}"
    );
}

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    let context = "Last Updated: 2026-03-09\n\n## Current State\n\nThe bulb glows.\n\n\
                   ## Decisions\n\n- A warm bulb: it is for reading\n\n## Avoid\n\n- A halogen bulb: too hot\n";
    let tasks = "## Light\n\n- [x] 1.1 Buy a bulb\n- [~] 1.2 Wire\n- [!] 1.3 Mount\n- [-] 1.4 Paint\n- [ ] 1.5 Test\n";
    sandbox.task("lamp", ["# A lamp\n\n## Goal\n\nLight to read by.\n", context, tasks]);
    sandbox
}
