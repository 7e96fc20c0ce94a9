//! What a sentence's own words say about it, wherever it stands.

use enum_map::EnumMap;

use super::cue::Cue;
use super::index;
use super::words::WARNING_SIGNS;

/// The cues in one text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cues(EnumMap<Cue, bool>);

impl Cues {
    pub fn of(text: &str) -> Self {
        let mut cues = EnumMap::default();
        cues[Cue::Rule] = !text.is_ascii() && text.contains(WARNING_SIGNS);
        index::scan(text, |phrase| {
            if let Some(cue) = phrase.meaning.cue {
                cues[cue] = true;
            }
        });
        Self(cues)
    }

    pub fn has(self, cue: Cue) -> bool {
        self.0[cue]
    }
}

/// Whether an entry only says that its section is empty, as "None yet" or a blank to fill in does.
pub fn says_nothing(text: &str) -> bool {
    const MAX_BYTES: usize = 40;
    if text.len() >= MAX_BYTES {
        return false;
    }
    let is_blank_to_fill = text.starts_with("___") && !text.contains(char::is_alphanumeric);
    is_blank_to_fill || index::whole(text).is_nothing
}
