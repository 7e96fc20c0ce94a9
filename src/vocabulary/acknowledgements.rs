//! Messages that mean nothing without the reply before them.

/// A message with fewer letters and digits only picks an option or agrees.
const MIN_TELLING_CHARS: usize = 3;

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "agreed", "ahead", "alright", "and", "approved", "awesome", "carry", "cheers", "continue", "cool", "correct", "do",
    "done", "excellent", "fine", "for", "go", "going", "good", "got", "great", "hello", "hey", "hi", "it", "keep",
    "lets", "lgtm", "looks", "me", "next", "nice", "no", "nope", "ok", "okay", "on", "perfect", "please", "pls",
    "proceed", "resume", "right", "sorry", "sounds", "sure", "thank", "thanks", "that", "thats", "thx", "to", "yeah",
    "yep", "yes", "you", "yup",
];

pub fn is_acknowledgement(message: &str) -> bool {
    if message.chars().filter(|c| c.is_alphanumeric()).count() < MIN_TELLING_CHARS {
        return true;
    }
    let plain = message.to_lowercase().replace(['\'', '’'], "");
    let mut words = plain.split(|c: char| !c.is_alphanumeric());
    words.all(|word| word.is_empty() || WORDS.contains(&word))
}
