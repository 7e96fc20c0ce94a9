//! Decoding that can be reversed: `encode(decode(bytes))` is `bytes`.

use std::collections::HashSet;

use anyhow::Result;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::fail;

/// How much of a file the detector reads, from its first byte that is not ASCII.
const SAMPLE_BYTES: usize = 64 * 1024;
/// The detector names an encoding even for one accent. It is believed when this many byte values are at stake.
const MIN_EVIDENCE: usize = 3;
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
    pub const UTF8: Self = Self::Utf8 {
        bom: false,
        stray_bytes: false,
    };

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
            Ok(text) => Ok((
                text,
                Self::Utf8 {
                    bom,
                    stray_bytes: false,
                },
            )),
            Err(error) if bom || is_damaged_utf8(error.as_bytes()) => decode_damaged_utf8(error.as_bytes(), bom),
            Err(error) => decode_legacy(error.as_bytes()),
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
                Ok(std::iter::once(0xfeff)
                    .chain(text.encode_utf16())
                    .flat_map(order)
                    .collect())
            }
            Self::Windows1252 => encode_windows_1252(text),
        }
    }
}

fn encode_windows_1252(text: &str) -> Result<Vec<u8>> {
    let (bytes, _, is_lossy) = WINDOWS_1252.encode(text);
    if is_lossy && let Some(c) = text.chars().find(|c| WINDOWS_1252.encode(&c.to_string()).2) {
        return Err(fail(
            format!("its encoding is Windows-1252, which cannot hold {c:?}"),
            "reword the text, or save the file as UTF-8 and run the command again",
        ));
    }
    Ok(bytes.into_owned())
}

fn stray_byte(c: char) -> Option<u8> {
    u32::from(c)
        .checked_sub(STRAY_BYTES)
        .and_then(|byte| u8::try_from(byte).ok())
}

fn not_text(why: &str) -> anyhow::Error {
    fail(why, "save the file as UTF-8")
}

fn decode_utf16(bytes: &[u8], big_endian: bool) -> Result<(String, Encoding)> {
    let encoding = if big_endian { UTF_16BE } else { UTF_16LE };
    match encoding.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) if !text.starts_with('\0') => Ok((text.into_owned(), Encoding::Utf16 { big_endian })),
        _ => Err(not_text("it starts as UTF-16 and is not valid UTF-16")),
    }
}

/// Whether the bytes are UTF-8 with some damage, which the detector cannot tell: one bad byte rules UTF-8 out for it.
/// Other encodings form a UTF-8 character only by chance, and then inside a word that has bad bytes too.
fn is_damaged_utf8(bytes: &[u8]) -> bool {
    let mut characters = 0;
    let mut faults = 0;
    for word in bytes.split(u8::is_ascii) {
        let is_whole = str::from_utf8(word).is_ok();
        for chunk in word.utf8_chunks() {
            characters += chunk.valid().chars().filter(|c| is_whole || c.len_utf8() > 2).count();
            faults += usize::from(!chunk.invalid().is_empty());
        }
    }
    characters >= faults
}

/// Windows-1252 is read. Any other encoding is only named, since a wrong guess would garble the notes in silence.
fn decode_legacy(bytes: &[u8]) -> Result<(String, Encoding)> {
    let end = bytes
        .len()
        .min(encoding_rs::Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    let guess = detector.guess(None, Utf8Detection::Deny);
    let reads_otherwise = |&&byte: &&u8| {
        guess.decode_without_bom_handling(&[byte]).0 != WINDOWS_1252.decode_without_bom_handling(&[byte]).0
    };
    let values: HashSet<u8> = bytes[..end].iter().copied().filter(|byte| !byte.is_ascii()).collect();
    if values.iter().filter(reads_otherwise).count() >= MIN_EVIDENCE {
        return Err(not_text(&format!(
            "it is not UTF-8: its encoding looks like {}",
            guess.name()
        )));
    }
    Ok((
        WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned(),
        Encoding::Windows1252,
    ))
}

fn decode_damaged_utf8(bytes: &[u8], bom: bool) -> Result<(String, Encoding)> {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        if chunk.valid().chars().any(|c| stray_byte(c).is_some()) {
            return Err(not_text("it is not valid UTF-8"));
        }
        text.push_str(chunk.valid());
        text.extend(
            chunk
                .invalid()
                .iter()
                .filter_map(|&byte| char::from_u32(STRAY_BYTES + u32::from(byte))),
        );
    }
    Ok((text, Encoding::Utf8 { bom, stray_bytes: true }))
}
