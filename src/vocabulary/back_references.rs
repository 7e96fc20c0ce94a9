//! Words with which a sentence leans on the one before it.

use crate::text::{self, is_listed};

const OPENERS: &str = "it|this|that|they|these|those|yes|no|not|neither|both|same|true|false|wrong|correct|да|нет|это|tak|nie|sí|sim|não|oui|non|ja|nein|das|是|不是|否|예|아니오|はい|いいえ";

/// Whether a text starts as "It is not" does, and so says something else where it follows another sentence.
pub fn refers_back(text: &str) -> bool {
    let first_word = text.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    is_listed(OPENERS, &text::key(first_word))
}
