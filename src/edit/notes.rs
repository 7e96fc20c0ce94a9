//! Replacing a section's text in the context file, and the keys that notes are compared by.

use anyhow::Result;

use super::{Editor, require_text, sections};
use crate::markdown::{Block, Edit, Kind, literal};
use crate::task::{Effect, Role, items};
use crate::text::fingerprint;
use crate::vocabulary::{Topic, dates};

/// A section longer than this is someone's work, and is kept when it is replaced.
const MAX_OVERWRITTEN: usize = 500;
const SEAL: &str = "<!-- devdocs: saved ";

/// The comment under a long text that devdocs wrote. It stops matching once someone edits that text.
fn seal(text: &str) -> String {
    format!(
        "{SEAL}{:08x} -->",
        fingerprint(text.split_whitespace().collect::<String>().as_bytes()) as u32
    )
}

impl Editor<'_> {
    pub(super) fn replace(&mut self, topic: Topic, text: &str) -> Result<()> {
        require_text(text, topic.heading())?;
        let section = self.section(Role::Context, topic.heading())?;
        let doc = self.doc(Role::Context);
        let text = literal::block(text);
        let sealed = if text.chars().count() > MAX_OVERWRITTEN {
            format!("{text}\n\n{}", seal(&text))
        } else {
            text.clone()
        };
        // Comments under the heading are guidance, and stay.
        let is_guidance = |block: &&Block| block.kind == Kind::Html && doc.slice(&block.text).starts_with("<!--");
        let blocks = sections::without_footer(doc, doc.subtree(section));
        let content = &blocks[blocks.iter().take_while(is_guidance).count()..];
        let end = sections::subtree_end(doc, section);
        let Some(first) = content.first() else {
            let edit = doc.insert_after(end, &sealed, true);
            return self.save(topic.heading(), vec![edit]);
        };
        let old = doc.line_at(first.start).start..end;
        let (old_text, old_seal) = doc
            .slice(&old)
            .split_at(doc.slice(&old).rfind(SEAL).unwrap_or(old.len()));
        if old_text.split_whitespace().eq(text.split_whitespace()) {
            return Ok(());
        }
        let holds = |offset: usize| old.contains(&offset);
        let precious = old_text.trim().chars().count() > MAX_OVERWRITTEN
            || content.iter().any(|block| block.kind == Kind::Heading)
            || items::boxes(doc).iter().any(|written| holds(written.mark.start))
            || dates::stamps(doc).iter().any(|stamp| holds(stamp.range.start));
        let edit = if precious && old_seal.trim_end() != seal(old_text) {
            let title = format!("Earlier {} ({})", topic.heading(), self.now.date());
            let edit = doc.insert_before(
                first.start,
                &format!("{sealed}\n\n{} {title}", "#".repeat(doc.sections()[section].level)),
            );
            self.receipt.effects.push(Effect::OldTextKept { heading: title });
            edit
        } else {
            let line = Effect::SectionReplaced {
                heading: topic.heading().to_owned(),
                old_text: old_text.to_owned(),
            };
            let edit = doc.replace_blocks(old, &sealed);
            self.receipt.effects.push(line);
            edit
        };
        self.save(topic.heading(), vec![edit])
    }

    fn save(&mut self, heading: &str, edits: Vec<Edit>) -> Result<()> {
        if !edits.is_empty() {
            self.saved(heading);
        }
        self.edit(Role::Context, edits)
    }
}
