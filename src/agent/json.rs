//! Reading the JSON that agents write.

use serde::de::DeserializeOwned;

const ESCAPE_LEN: usize = r"\u0000".len();
const REPLACEMENT_ESCAPE: &[u8; ESCAPE_LEN] = br"\ufffd";

/// JavaScript writes half of a surrogate pair for a text that was cut inside an emoji. That is valid JSON, but
/// serde_json refuses it, so each such half is read as the replacement character.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    // PowerShell can put a byte order mark before what it pipes.
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    match serde_json::from_slice(bytes) {
        Err(error) if error.is_syntax() => serde_json::from_slice(&without_lone_surrogates(bytes)),
        parsed => parsed,
    }
}

fn without_lone_surrogates(json: &[u8]) -> Vec<u8> {
    let mut mended = json.to_vec();
    let mut offset = 0;
    while offset < json.len() {
        let Some(unit) = escaped_unit(json, offset) else {
            // A backslash escapes the next byte, which may be another backslash.
            offset += if json[offset] == b'\\' { 2 } else { 1 };
            continue;
        };
        let next_unit = escaped_unit(json, offset + ESCAPE_LEN);
        match char::decode_utf16(std::iter::once(unit).chain(next_unit)).next() {
            Some(Ok(character)) => offset += character.len_utf16() * ESCAPE_LEN,
            _ => {
                mended[offset..offset + ESCAPE_LEN].copy_from_slice(REPLACEMENT_ESCAPE);
                offset += ESCAPE_LEN;
            }
        }
    }
    mended
}

/// The UTF-16 unit that a `\u` escape at `offset` stands for.
fn escaped_unit(json: &[u8], offset: usize) -> Option<u16> {
    let digits = json.get(offset..offset + ESCAPE_LEN)?.strip_prefix(br"\u")?;
    u16::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_half_with_no_partner_is_replaced() {
        let text: String = parse(br#""\ude00 \ud83d\ud83d\ude00 \\ud83d \u00e9\ud83d""#).unwrap();
        assert_eq!(text, "\u{fffd} \u{fffd}\u{1f600} \\ud83d \u{e9}\u{fffd}");
    }

    #[test]
    fn a_text_that_is_not_yet_whole_says_so() {
        assert!(parse::<Vec<String>>(br#"["\ud83d", "mo"#).unwrap_err().is_eof());
    }
}
