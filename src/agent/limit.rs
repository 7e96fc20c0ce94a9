//! How much text an agent takes from one reply, in the unit that it counts.

#[derive(Clone, Copy, Debug)]
pub enum ReplyLimit {
    Utf16Units(usize),
    Utf8Bytes(usize),
}

impl ReplyLimit {
    /// For a client with no known limit: the least that one of them was seen to take whole.
    pub const AMPLE: Self = Self::Utf16Units(100_000);

    pub fn max(self) -> usize {
        match self {
            Self::Utf16Units(max) | Self::Utf8Bytes(max) => max,
        }
    }

    pub fn length_of(self, text: &str) -> usize {
        text.chars().map(|character| self.length_of_char(character)).sum()
    }

    fn length_of_char(self, character: char) -> usize {
        match self {
            Self::Utf16Units(_) => character.len_utf16(),
            Self::Utf8Bytes(_) => character.len_utf8(),
        }
    }

    /// As much of the start of `text` as fits, without white space at its end.
    pub fn cut(self, text: &str) -> &str {
        let mut length = 0;
        for (offset, character) in text.char_indices() {
            length += self.length_of_char(character);
            if length > self.max() {
                return text[..offset].trim_end();
            }
        }
        text.trim_end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_cut_between_characters_in_the_limits_own_unit() {
        assert_eq!(ReplyLimit::Utf8Bytes(7).cut("語語語"), "語語");
        assert_eq!(ReplyLimit::Utf16Units(3).cut("語語語"), "語語語");
        assert_eq!(ReplyLimit::Utf16Units(3).cut("😀😀"), "😀");
    }
}
