//! The requests of a new handoff: each gets a box, and none that is open already is written again.

use std::collections::HashSet;

use crate::markdown::{Document, Edit, inline, literal, splice};
use crate::task::notes::FileNotes;
use crate::task::requests::{self, Request};
use crate::vocabulary::Vocabulary;

/// The text to write under the `heading` for requests, given what the writer `asked` and the task's `open` requests.
pub fn text_to_write(heading: &str, asked: &str, open: &[Request], vocabulary: &Vocabulary) -> String {
    let heading = format!("## {heading}\n\n");
    let doc = Document::new(format!("{heading}{}\n", with_boxes_restored(asked)));
    let mentions = requests::mentions(&FileNotes::new(&doc, vocabulary), 0..doc.sections().len());
    let (boxed, bare): (Vec<&Request>, Vec<&Request>) = open.iter().partition(|open| open.mention.mark.is_some());
    let mut written: HashSet<String> = boxed.iter().map(|open| open.mention.key()).collect();

    let mut edits = Vec::new();
    // Requests that can have no box where they stand.
    let mut to_list = Vec::new();
    for mention in mentions.iter().filter(|mention| !mention.is_closed) {
        if doc.slice(&mention.extent).starts_with('|') {
            to_list.push(mention);
        } else if !written.insert(mention.key()) {
            edits.push(doc.remove_lines(&mention.extent));
        } else if mention.mark.is_none() {
            let has_marker = !doc.slice(&(mention.extent.start..mention.start)).trim().is_empty();
            let opening = if has_marker { "[ ] " } else { "- [ ] " };
            edits.push(Edit::new(mention.start..mention.start, opening));
        }
    }
    let mut text = splice(doc.text(), &mut edits)[heading.len()..].trim().to_owned();

    // A request without a box would lapse under the new handoff, which therefore takes it over.
    to_list.extend(bare.iter().map(|open| &open.mention));
    let mut list = String::new();
    for mention in to_list {
        if written.insert(mention.key()) {
            list.push_str(&format!("\n- [ ] {}", literal::flat_entry(&mention.text)));
            for detail in &mention.details {
                list.push_str(&format!("\n  - {}", literal::flat_entry(detail)));
            }
        }
    }
    text.push_str(&format!("\n{list}"));
    text.trim().to_owned()
}

/// A writer's boxes are escaped like all markup, but here a bullet with a box is what it seems.
fn with_boxes_restored(asked: &str) -> String {
    let doc = Document::new(asked);
    let mut edits = Vec::new();
    for bullet in doc.blocks().iter().filter(|block| block.is_bullet()) {
        if let Some(text) = doc.slice(&bullet.text).strip_prefix('\\')
            && inline::box_mark(text).is_some()
        {
            edits.push(Edit::new(bullet.text.start..bullet.text.start + 1, ""));
        }
    }
    splice(doc.text(), &mut edits)
}
