//! The headings by which the sections of a handoff note are known. Each is in the form that `text::key` gives.

pub const SHIPPED: [&str; 2] = ["shipped", "done"];
pub const VERIFIED: [&str; 2] = ["verified", "tested"];
pub const NEEDS_A_PERSON: [&str; 4] = ["needs", "needs a person", "needs a human", "needs you"];
/// Phrases that ask for a person in any heading or label, and not only in a handoff.
pub const ASKS_FOR_A_PERSON: &[&str] = &["needs a person", "needs a human", "needs you"];

/// A heading without its opening question: "what was shipped" is "shipped".
pub fn without_question(key: &str) -> &str {
    match key.strip_prefix("what ") {
        Some(rest) => rest.trim_start_matches("was ").trim_start_matches("is "),
        None => key,
    }
}
