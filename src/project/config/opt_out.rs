//! The settings that stop the hooks from keeping anything, and why one is off.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, de};

#[derive(Clone, Debug)]
pub enum OptOut {
    /// A config sets one switch to false, or both.
    Chosen { file: String, switches: Switches },
    /// A config cannot be read, so both are off.
    Unreadable(Arc<anyhow::Error>),
}

/// What one config says of keeping.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "settings such as `keep_prompts: false`")]
pub struct Switches {
    #[serde(deserialize_with = "switch")]
    pub autosave: bool,
    #[serde(deserialize_with = "switch")]
    pub keep_prompts: bool,
}

impl Default for Switches {
    fn default() -> Self {
        Self {
            autosave: true,
            keep_prompts: true,
        }
    }
}

impl Switches {
    /// The keys that are false.
    pub fn off(self) -> Vec<&'static str> {
        let mut keys = Vec::new();
        if !self.autosave {
            keys.push("hooks.autosave");
        }
        if !self.keep_prompts {
            keys.push("hooks.keep_prompts");
        }
        keys
    }
}

/// People write `no` and `off`, which the YAML of other tools takes for false.
pub fn switch<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    struct Switch;

    impl de::Visitor<'_> for Switch {
        type Value = bool;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("true or false")
        }

        fn visit_bool<E>(self, is_on: bool) -> Result<bool, E> {
            Ok(is_on)
        }

        fn visit_str<E: de::Error>(self, word: &str) -> Result<bool, E> {
            match word.to_ascii_lowercase().as_str() {
                "true" | "yes" | "on" => Ok(true),
                "false" | "no" | "off" => Ok(false),
                _ => Err(E::invalid_value(de::Unexpected::Str(word), &self)),
            }
        }
    }

    deserializer.deserialize_any(Switch)
}
