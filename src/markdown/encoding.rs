//! Decoding that can be reversed: `encode(decode(bytes))` is `bytes`.

use std::collections::HashSet;

use anyhow::Result;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, WINDOWS_1252};

use crate::error::ErrorKind;

/// How much of a file the detector reads, from its first byte that is not ASCII.
const SAMPLE_BYTES: usize = 64 * 1024;
/// The detector names an encoding even for one accent. It is believed when this many byte values are at stake.
/// Telling it to expect Western text is no substitute: it then takes whole Polish and Turkish files for Windows-1252.
const MIN_EVIDENCE: usize = 3;
/// A file is binary if, in this many bytes at its start, more than one in `BYTES_PER_NUL` is NUL.
const HEAD_BYTES: usize = 1024;
const BYTES_PER_NUL: usize = 4;
/// Bytes of another encoding often form a UTF-8 character of up to this length by chance, and rarely a longer one.
const MAX_CHANCE_LENGTH: usize = 2;
const BOM: char = '\u{feff}';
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
        if let Some((encoding, bom_length)) = encoding_rs::Encoding::for_bom(&bytes)
            && encoding != UTF_8
        {
            return decode_utf16(&bytes[bom_length..], encoding);
        }
        if is_binary(&bytes) {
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
            Self::Utf8 { bom, stray_bytes } => Ok(encode_utf8(text, bom, stray_bytes)),
            Self::Utf16 { big_endian } => Ok(encode_utf16(text, big_endian)),
            Self::Windows1252 => encode_windows_1252(text),
        }
    }
}

fn encode_utf8(text: &str, bom: bool, stray_bytes: bool) -> Vec<u8> {
    let mut bytes = if bom { UTF8_BOM.to_vec() } else { Vec::new() };
    if !stray_bytes {
        bytes.extend_from_slice(text.as_bytes());
        return bytes;
    }
    for c in text.chars() {
        match stray_byte(c) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend_from_slice(c.encode_utf8(&mut [0; char::MAX_LEN_UTF8]).as_bytes()),
        }
    }
    bytes
}

fn encode_utf16(text: &str, big_endian: bool) -> Vec<u8> {
    let to_bytes = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
    format!("{BOM}{text}").encode_utf16().flat_map(to_bytes).collect()
}

fn encode_windows_1252(text: &str) -> Result<Vec<u8>> {
    let (bytes, _, is_lossy) = WINDOWS_1252.encode(text);
    if is_lossy && let Some(c) = text.chars().find(|&c| !fits_windows_1252(c)) {
        return Err(ErrorKind::BadInput.error(
            format!("its encoding is Windows-1252, which cannot hold {c:?}"),
            "reword the text, or save the file as UTF-8 and run the command again",
        ));
    }
    Ok(bytes.into_owned())
}

fn fits_windows_1252(c: char) -> bool {
    let (_, _, is_lossy) = WINDOWS_1252.encode(&c.to_string());
    !is_lossy
}

fn is_binary(bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    memchr::memchr_iter(0, head).count() * BYTES_PER_NUL > head.len()
}

/// The byte that `c` stands for, if it is one of the characters that hold stray bytes.
fn stray_byte(c: char) -> Option<u8> {
    u32::from(c)
        .checked_sub(STRAY_BYTES)
        .and_then(|byte| u8::try_from(byte).ok())
}

fn not_text(why: &str) -> anyhow::Error {
    ErrorKind::BadInput.error(why, "save the file as UTF-8")
}

fn decode_utf16(bytes: &[u8], encoding: &'static encoding_rs::Encoding) -> Result<(String, Encoding)> {
    let big_endian = encoding == UTF_16BE;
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
            let valid = chunk.valid().chars();
            characters += valid.filter(|c| is_whole || c.len_utf8() > MAX_CHANCE_LENGTH).count();
            if !chunk.invalid().is_empty() {
                faults += 1;
            }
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
    let mut disputed: HashSet<u8> = bytes[..end].iter().copied().filter(|byte| !byte.is_ascii()).collect();
    disputed.retain(|&byte| decode_as(guess, &[byte]) != decode_as(WINDOWS_1252, &[byte]));
    if disputed.len() >= MIN_EVIDENCE {
        let why = format!("it is not UTF-8: its encoding looks like {}", guess.name());
        return Err(not_text(&why));
    }
    Ok((decode_as(WINDOWS_1252, bytes), Encoding::Windows1252))
}

fn decode_as(encoding: &'static encoding_rs::Encoding, bytes: &[u8]) -> String {
    let (text, _) = encoding.decode_without_bom_handling(bytes);
    text.into_owned()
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
