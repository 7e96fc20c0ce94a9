//! Where the notes are private, no instruction file may hold devdocs's block or the standing rules, so each new context
//! gets them from the hook.

use crate::agent::setup::marked_block;
use crate::project::private::RULES_FILE;
use crate::rules;
use crate::session::hook::Hook;
use crate::session::step::Step;

pub fn for_conversation(hook: &Hook) -> Option<Step<'static>> {
    if !hook.project.is_private {
        return None;
    }
    let block = format!(
        "{}The notes are private, and lie in {}. Put none of them in the repository.\n",
        marked_block::BODY,
        hook.project.display_path(&hook.project.root)
    );
    Some(Step::Say(with_rules(hook, block)))
}

pub fn for_subagent(hook: &Hook) -> Option<Step<'static>> {
    if !hook.project.is_private {
        return None;
    }
    let text = with_rules(hook, String::new());
    (!text.is_empty()).then_some(Step::Say(text))
}

/// Half of the reply stays free for a brief.
fn with_rules(hook: &Hook, mut text: String) -> String {
    let path = hook.project.notes_home.join(RULES_FILE);
    let shown = hook.project.display_path(&path);
    let written = match hook.project.read_optional(&path) {
        Ok(doc) => doc.as_ref().map(rules::read).unwrap_or_default(),
        Err(error) => return format!("{text}The user's standing rules cannot be read: {error:#}\n"),
    };
    if !written.is_empty() {
        text += "\nThe user's standing rules:\n";
    }
    let limit = hook.capabilities.reply_limit;
    for written in written {
        let line = format!("- {}\n", written.rule.text);
        if limit.length_of(&text) + limit.length_of(&line) > limit.max() / 2 {
            return format!("{text}Read the other rules in {shown} now.\n");
        }
        text += &line;
    }
    text
}
