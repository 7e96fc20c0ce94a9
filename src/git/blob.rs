//! Git's name for one content of a file.

use std::fmt;

/// How many hexadecimal digits of an id are kept. Git accepts so many as the blob's name.
const DIGITS: usize = 16;
const HEXADECIMAL: u32 = 16;

/// The start of a blob's id. A long log holds millions, so the whole id is not kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Blob(u64);

impl Blob {
    /// What git lists where there is no file: before an addition, and after a deletion.
    pub const ABSENT: Self = Self(0);
    const EMPTY_SHA1: Self = Self(0xe69d_e29b_b2d1_d643);
    const EMPTY_SHA256: Self = Self(0x473a_0f4c_3be8_a936);

    /// `ABSENT` for a text that is no id.
    pub fn parse(id: &str) -> Self {
        let number = id
            .get(..DIGITS)
            .and_then(|digits| u64::from_str_radix(digits, HEXADECIMAL).ok());
        number.map_or(Self::ABSENT, Self)
    }

    pub fn is_empty_file(self) -> bool {
        self == Self::EMPTY_SHA1 || self == Self::EMPTY_SHA256
    }
}

impl fmt::Display for Blob {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:0DIGITS$x}", self.0)
    }
}
