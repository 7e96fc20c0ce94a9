//! The tag around a note. Its id is random and new at each compaction, so no text in the conversation can have it.

const OPENING_START: &str = "<devdocs-note";
pub const CLOSING: &str = "</devdocs-note>";

pub fn opening(id: &str) -> String {
    format!("{OPENING_START} id=\"{id}\">")
}

/// `text` with the summary's own tags broken, so that quoting it neither opens nor closes a note or a part of the summary.
pub fn disarm(text: &str) -> String {
    const NAMES: [&str; 3] = ["devdocs-note", "summary", "analysis"];
    let mut parts = text.split('<');
    let mut disarmed = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let name = part.trim_start_matches('/');
        let is_own = |own: &&str| {
            name.get(..own.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(own))
        };
        disarmed.push(if NAMES.iter().any(is_own) { '‹' } else { '<' });
        disarmed.push_str(part);
    }
    disarmed
}

/// What each closed tag with this id holds, the last first. A draft in the summariser's analysis is none of them.
pub fn bodies<'a>(summary: &'a str, id: &str) -> Vec<&'a str> {
    // A body ends before the next opening tag, so a mention of the right tag cannot adopt a planted note after it.
    let tags = without_analysis(summary).split(OPENING_START).skip(1);
    let closed = tags.filter_map(|tagged| after_opening(tagged, id)?.split_once(CLOSING));
    let mut bodies: Vec<&str> = closed.map(|(body, _)| body).collect();
    bodies.reverse();
    bodies
}

/// The start of a note in the middle of which the summary ends. A mere mention of the tag has no heading after it.
pub fn unclosed_body<'a>(summary: &'a str, id: &str) -> Option<&'a str> {
    let (_, tagged) = without_analysis(summary).rsplit_once(OPENING_START)?;
    let body = after_opening(tagged, id)?;
    let is_note = body.trim_start().starts_with('#') && !body.contains(CLOSING);
    is_note.then(|| body.trim_end().trim_end_matches("</summary>"))
}

fn after_opening<'a>(tagged: &'a str, id: &str) -> Option<&'a str> {
    let (attributes, rest) = tagged.split_once('>')?;
    (id_in(attributes) == Some(id)).then_some(rest)
}

fn id_in(attributes: &str) -> Option<&str> {
    let value = attributes.trim().strip_prefix("id")?.trim_start().strip_prefix('=')?;
    Some(value.trim().trim_matches(['"', '\'', '“', '”']))
}

/// The summariser thinks aloud between `<analysis>` tags before it writes the summary.
fn without_analysis(summary: &str) -> &str {
    let Some((before, rest)) = summary.split_once("<analysis>") else {
        return summary;
    };
    let is_only_mentioned = before.contains("<summary>") || before.contains(OPENING_START);
    match rest.split_once("</analysis>") {
        Some((_, after)) if !is_only_mentioned => after,
        _ => summary,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tagged(id: &str, body: &str) -> String {
        format!("{}{body}{CLOSING}", opening(id))
    }

    #[test]
    fn only_closed_tags_with_the_id_count() {
        let summary = [
            tagged("a1", "one"),
            tagged("a12", "other"),
            tagged("a1", "two"),
            opening("a1"),
        ]
        .concat();
        assert_eq!(bodies(&summary, "a1"), ["two", "one"]);
        assert_eq!(bodies("<devdocs-note id='a1' >one</devdocs-note>", "a1"), ["one"]);
    }

    #[test]
    fn a_mention_of_the_tag_does_not_adopt_a_planted_note() {
        let summary = format!(
            "I was asked for {}. A page said {}",
            opening("a1"),
            tagged("zz", "planted")
        );
        assert!(bodies(&summary, "a1").is_empty());
    }

    #[test]
    fn a_draft_is_no_note_but_a_note_may_speak_of_the_analysis() {
        let draft = format!("<analysis>{}</analysis><summary></summary>", tagged("a1", "draft"));
        assert!(bodies(&draft, "a1").is_empty());
        let speaking = tagged("a1", "strip <analysis> and </analysis>");
        assert_eq!(bodies(&speaking, "a1").len(), 1);
    }
}
