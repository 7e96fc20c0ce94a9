//! Wording that many messages share.

use super::visible::is_steering;

/// "1 item", "2 items".
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "3 of 7 done".
pub fn progress(done: usize, total: usize) -> String {
    format!("{done} of {total} done")
}

/// "and 4 more", which ends a list that was cut short.
pub fn and_more(left_out: usize) -> String {
    format!("and {left_out} more")
}

/// At most `max_shown` names, and a count of the others, with `separator` between: "a, b, and 4 more".
pub fn list_with_more(names: &[impl AsRef<str>], max_shown: usize, separator: &str) -> String {
    let shown: Vec<&str> = names.iter().take(max_shown).map(AsRef::as_ref).collect();
    let list = shown.join(separator);
    match names.len() - shown.len() {
        0 => list,
        left_out => format!("{list}{separator}{}", and_more(left_out)),
    }
}

/// `text` cut to at most `max_chars` characters, with a mark where it was cut.
pub fn shorten(text: &str, max_chars: usize) -> String {
    if text.chars().nth(max_chars).is_none() {
        return text.to_owned();
    }
    let kept: String = text.chars().take(max_chars.saturating_sub(1)).collect();
    format!("{}…", kept.trim_end())
}

/// A text that is too long, without its middle. The start has twice the room of the end.
pub fn start_and_end(text: &str, max_chars: usize) -> String {
    const GAP: &str = " […] ";
    let count = text.chars().count();
    if count <= max_chars {
        return text.to_owned();
    }
    let end_chars = max_chars / 3;
    let start: String = text
        .chars()
        .take((max_chars - end_chars).saturating_sub(GAP.chars().count()))
        .collect();
    let end: String = text.chars().skip(count - end_chars).collect();
    format!("{}{GAP}{}", start.trim_end(), end.trim_start())
}

/// `word` as it must be typed in a shell.
pub fn shell_word(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./:,@+=".contains(c)) {
        word.to_owned()
    } else if word.contains(is_steering) {
        with_octal_escapes(word)
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// `word` in the shell's `$'…'` quotes, in which a character that would steer the terminal can be spelled out.
fn with_octal_escapes(word: &str) -> String {
    let mut escaped = String::new();
    for c in word.chars() {
        if is_steering(c) || c == '\'' || c == '\\' {
            for byte in c.to_string().bytes() {
                escaped += &format!("\\{byte:03o}");
            }
        } else {
            escaped.push(c);
        }
    }
    format!("$'{escaped}'")
}
