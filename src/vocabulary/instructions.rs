//! Words in what people tell an agent: their prompts and their instruction files.

/// A prompt that is only one of these asks to take up the task again.
pub const RESUME_WORDS: [&str; 2] = ["continue", "resume"];

/// What may follow a reminder's word in a prompt: nothing, or a plural's ending.
pub const NOUN_ENDINGS: [&str; 3] = ["", "s", "es"];

/// An instruction with one of these is a firm rule, which a compaction must not lose.
pub const FIRM_RULE_WORDS: [&str; 2] = ["must", "never"];
