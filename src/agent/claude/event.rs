//! What Claude Code sends to a hook or a status line, and what a hook answers.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use crate::sys::read::MAX_BYTES;
use crate::sys::stdin::TimedInput;

/// The most that a hook may add to the context, in UTF-16 units. One more, and the client keeps only the first 2,000.
pub const MAX_UNITS: usize = 10_000;

/// Any field may be absent, null or of another type in some version of the client.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Event {
    #[serde(deserialize_with = "lenient")]
    pub hook_event_name: String,
    #[serde(deserialize_with = "lenient")]
    pub session_id: Option<String>,
    #[serde(deserialize_with = "lenient")]
    pub cwd: Option<PathBuf>,
    #[serde(deserialize_with = "lenient")]
    pub transcript_path: Option<PathBuf>,
    /// Present inside a subagent, whose `session_id` is its parent's.
    #[serde(deserialize_with = "lenient")]
    pub agent_id: Option<String>,
    /// Of SessionStart.
    #[serde(deserialize_with = "lenient")]
    pub source: String,
    /// Of SessionEnd.
    #[serde(deserialize_with = "lenient")]
    pub reason: String,
    #[serde(deserialize_with = "lenient")]
    pub prompt: String,
    #[serde(deserialize_with = "lenient")]
    pub tool_name: String,
    #[serde(deserialize_with = "lenient")]
    pub stop_hook_active: bool,
    tool_input: Value,
    tool_response: Value,
    context_window: Value,
}

fn lenient<'de, D: Deserializer<'de>, T: serde::de::DeserializeOwned + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Ok(T::deserialize(Value::deserialize(deserializer)?).unwrap_or_default())
}

impl Event {
    /// Reads standard input up to the end of one JSON object, within two seconds. It does not wait for the end of the
    /// input, which some callers never close.
    pub fn receive() -> Option<Self> {
        let input = TimedInput::new(Duration::from_secs(2))?;
        let mut bytes = Vec::new();
        while bytes.len() as u64 <= MAX_BYTES {
            bytes.append(&mut input.next_chunk()?);
            match bytes
                .trim_ascii_end()
                .ends_with(b"}")
                .then(|| serde_json::from_slice(&bytes))
            {
                Some(Err(error)) if error.is_eof() => {}
                Some(parsed) => return parsed.ok(),
                None => {}
            }
        }
        None
    }

    /// The file that the tool changed.
    pub fn edited_file(&self) -> Option<&str> {
        let is_edit = ["Edit", "Write", "MultiEdit", "NotebookEdit"].contains(&self.tool_name.as_str());
        ["file_path", "notebook_path"]
            .iter()
            .find_map(|key| self.tool_input[key].as_str())
            .filter(|_| is_edit)
    }

    /// The plan that leaves plan mode: in the tool's input before the approval, and in its response after it.
    pub fn plan(&self) -> Option<&str> {
        let plan = self.tool_response["plan"].as_str().or(self.tool_input["plan"].as_str());
        plan.filter(|plan| self.tool_name == "ExitPlanMode" && !plan.trim().is_empty())
    }

    /// How full the context is. Only the status line is told.
    pub fn used_percentage(&self) -> Option<u8> {
        self.context_window["used_percentage"]
            .as_f64()
            .map(|used| used.round().clamp(0.0, 100.0) as u8)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Silence,
    /// Text for the model, and a line that only the user sees.
    Context {
        text: String,
        shown: Option<String>,
    },
    /// Stop only: one more turn, which begins with this reason.
    Block(String),
    /// PreCompact only: text that is added to the summary's instructions.
    Plain(String),
}

impl Reply {
    /// The parts that are not empty, as one text for the model.
    pub fn context(parts: impl IntoIterator<Item = String>) -> Self {
        let parts: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        if parts.is_empty() {
            Self::Silence
        } else {
            Self::Context {
                text: parts.join("\n"),
                shown: None,
            }
        }
    }

    /// What to print in answer to the event with this name.
    pub fn render(&self, event: &str) -> String {
        match self {
            Self::Silence => String::new(),
            Self::Plain(text) => format!("{}\n", capped(text)),
            Self::Block(reason) => format!("{}\n", json!({"decision": "block", "reason": capped(reason)})),
            Self::Context { text, shown } => {
                let mut reply =
                    json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": capped(text)}});
                if let Some(shown) = shown {
                    reply["systemMessage"] = json!(shown);
                }
                format!("{reply}\n")
            }
        }
    }
}

fn capped(text: &str) -> &str {
    let mut units = 0;
    let overflows = |c: char| {
        units += c.len_utf16();
        units > MAX_UNITS
    };
    text[..text.find(overflows).unwrap_or(text.len())].trim_end()
}
