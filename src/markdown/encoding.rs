//! Decoding that can be reversed: `encode(decode(bytes))` is `bytes`.

use anyhow::Result;

use crate::error::fail;

/// Windows-1252 from 0x80 to 0x9f. Elsewhere a byte is its own code point.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";
/// A stray byte in a UTF-8 file is held as the private-use character at this offset from its value.
const STRAY_BYTES: u32 = 0x10_ff00;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8 { bom: bool, stray_bytes: bool },
    Utf16 { big_endian: bool },
    Windows1252,
}

impl Encoding {
    pub const UTF8: Self = Self::Utf8 { bom: false, stray_bytes: false };

    pub fn decode(mut bytes: Vec<u8>) -> Result<(String, Self)> {
        match bytes[..] {
            [0xff, 0xfe, ..] => return decode_utf16(&bytes[2..], false),
            [0xfe, 0xff, ..] => return decode_utf16(&bytes[2..], true),
            _ => {}
        }
        let head = &bytes[..bytes.len().min(1024)];
        if memchr::memchr_iter(0, head).count() * 4 > head.len() {
            return Err(not_text("it is binary, or UTF-16 without a byte order mark"));
        }
        let bom = bytes.starts_with(UTF8_BOM);
        if bom {
            bytes.drain(..UTF8_BOM.len());
        }
        match String::from_utf8(bytes) {
            Ok(text) => Ok((text, Self::Utf8 { bom, stray_bytes: false })),
            Err(error) => decode_invalid_utf8(error.as_bytes(), bom),
        }
    }

    pub fn encode(self, text: &str) -> Result<Vec<u8>> {
        match self {
            Self::Utf8 { bom, stray_bytes } => {
                let mut bytes = if bom { UTF8_BOM.to_vec() } else { Vec::new() };
                if !stray_bytes {
                    bytes.extend_from_slice(text.as_bytes());
                    return Ok(bytes);
                }
                for c in text.chars() {
                    match stray_byte(c) {
                        Some(byte) => bytes.push(byte),
                        None => bytes.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
                    }
                }
                Ok(bytes)
            }
            Self::Utf16 { big_endian } => {
                let order = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                Ok(std::iter::once(0xfeff).chain(text.encode_utf16()).flat_map(order).collect())
            }
            Self::Windows1252 => text.chars().map(windows_1252_byte).collect(),
        }
    }
}

fn windows_1252_byte(c: char) -> Result<u8> {
    let own = u8::try_from(c).ok().filter(|byte| !(0x80..0xa0).contains(byte));
    own.or_else(|| (0x80..).zip(WINDOWS_1252.chars()).find_map(|(byte, known)| (known == c).then_some(byte)))
        .ok_or_else(|| {
            fail(
                format!("its encoding is Windows-1252, which cannot hold {c:?}"),
                "reword the text, or save the file as UTF-8 and run the command again",
            )
        })
}

fn stray_byte(c: char) -> Option<u8> {
    u32::from(c).checked_sub(STRAY_BYTES).and_then(|byte| u8::try_from(byte).ok())
}

fn not_text(why: &str) -> anyhow::Error {
    fail(why, "save the file as UTF-8")
}

fn decode_utf16(bytes: &[u8], big_endian: bool) -> Result<(String, Encoding)> {
    let (pairs, odd) = bytes.as_chunks::<2>();
    let order = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
    match char::decode_utf16(pairs.iter().copied().map(order)).collect::<Result<String, _>>() {
        Ok(text) if odd.is_empty() && !text.starts_with('\0') => Ok((text, Encoding::Utf16 { big_endian })),
        _ => Err(not_text("it starts as UTF-16 and is not valid UTF-16")),
    }
}

/// One bad byte must not turn a file's emoji and CJK into Windows-1252 noise, so the majority decides.
fn decode_invalid_utf8(bytes: &[u8], bom: bool) -> Result<(String, Encoding)> {
    let (mut valid, mut invalid) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        valid += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        invalid += usize::from(!chunk.invalid().is_empty());
    }
    if !bom && valid < invalid {
        let decode = |&byte: &u8| {
            byte.checked_sub(0x80).and_then(|at| WINDOWS_1252.chars().nth(at.into())).unwrap_or(byte.into())
        };
        return Ok((bytes.iter().map(decode).collect(), Encoding::Windows1252));
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        if chunk.valid().chars().any(|c| stray_byte(c).is_some()) {
            return Err(not_text("it is not valid UTF-8"));
        }
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().filter_map(|&byte| char::from_u32(STRAY_BYTES + u32::from(byte))));
    }
    Ok((text, Encoding::Utf8 { bom, stray_bytes: true }))
}
