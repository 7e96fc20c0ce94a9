//! Why an item is blocked: a bullet nested in the item, which leaves the item's own text and id as they are.

use super::item::Item;
use crate::markdown::{Block, Document, inline};
use crate::task::State;

/// What the bullet starts with. A person's own "Blocked: …" is not taken for one, and so is never removed.
pub const LABEL: &str = "Blocked because:";

/// The bullet that gives the item's reason, whatever state the item is in.
pub fn bullet<'a>(doc: &'a Document, item: &Item) -> Option<&'a Block> {
    let own = item.source.block;
    let end = doc.blocks()[own].end;
    let mut nested = doc.blocks()[own + 1..].iter().take_while(|block| block.start < end);
    nested.find(|block| block.parent == Some(own) && block.is_bullet() && doc.slice(&block.text).starts_with(LABEL))
}

/// The reason in such a bullet, as plain text.
pub fn words(doc: &Document, bullet: &Block) -> String {
    inline::plain(doc.slice(&bullet.text)[LABEL.len()..].trim())
}

/// The reason of an item that is blocked.
pub fn of(doc: &Document, item: &Item) -> Option<String> {
    if item.state != State::Blocked {
        return None;
    }
    Some(words(doc, bullet(doc, item)?))
}
