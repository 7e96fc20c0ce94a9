//! Decoding that can be reversed: `encode(decode(bytes))` is `bytes`.

use anyhow::Result;
use encoding_rs::WINDOWS_1252;

use crate::error::fail;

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
            Self::Windows1252 => {
                let (bytes, _, lossy) = WINDOWS_1252.encode(text);
                if !lossy {
                    return Ok(bytes.into_owned());
                }
                let unfit = text.chars().find(|c| WINDOWS_1252.encode(c.encode_utf8(&mut [0; 4])).2).unwrap_or('?');
                Err(fail(
                    format!("its encoding is Windows-1252, which cannot hold {unfit:?}"),
                    "reword the text, or save the file as UTF-8 and run the command again",
                ))
            }
        }
    }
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
        return Ok((WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned(), Encoding::Windows1252));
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
