//! A mistake in the configuration, in the words of whoever wrote the file.

use crate::error::ErrorKind;
use crate::text::nearest;

pub fn explain(error: &yaml_serde::Error, text: &str, file: &str) -> anyhow::Error {
    let message = error.to_string();
    // Only serde's message lists the names that it knows: "unknown field `a`, expected one of `b`, `c`".
    let (cause, expected) = match message.split_once(", expected ") {
        Some(parts) if message.contains("unknown ") => parts,
        _ => (message.as_str(), ""),
    };
    let known: Vec<&str> = quoted_names(expected).collect();
    let help = match nearest(quoted_names(cause).next().unwrap_or_default(), known.iter().copied()) {
        Some(key) => format!("did you mean `{key}`?"),
        None if text.contains("\n\t") => "YAML is indented with spaces, and this file has tabs".to_owned(),
        None if known.is_empty() => "correct it, and run the command again".to_owned(),
        None => format!("use one of: {}", known.join(", ")),
    };
    let line = error
        .location()
        .map(|location| format!(":{}", location.line()))
        .unwrap_or_default();
    let cause = cause.split(" at line ").next().unwrap_or(cause);
    let cause = cause
        .replace("unknown field", "unknown key")
        .replace("unknown variant", "unknown name");
    ErrorKind::BadInput.error(
        format!("{file}{line}: {}", crate::text::visible::printable(&cause)),
        help,
    )
}

fn quoted_names(message: &str) -> impl Iterator<Item = &str> {
    message.split('`').skip(1).step_by(2)
}
