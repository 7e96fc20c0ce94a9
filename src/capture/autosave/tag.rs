//! The tag around a note. Its id is random and new at each compaction, so no text in the conversation can have it.

const OPENING_START: &str = "<devdocs-note";
pub const CLOSING: &str = "</devdocs-note>";

pub fn opening(id: &str) -> String {
    format!("{OPENING_START} id=\"{id}\">")
}

/// `text` with every tag in it broken, so that quoting it neither opens nor closes a note or a part of the summary.
pub fn disarm(text: &str) -> String {
    text.replace('<', "‹")
}

/// What each closed tag with this id holds, the last first. A draft in the summariser's analysis is none of them.
pub fn bodies<'a>(summary: &'a str, id: &str) -> Vec<&'a str> {
    let mut bodies = Vec::new();
    // A body ends before the next opening tag, so a mention of the right tag cannot adopt a planted note after it.
    for tagged in without_analysis(summary).split(OPENING_START).skip(1) {
        if let Some((attributes, rest)) = tagged.split_once('>')
            && id_in(attributes) == Some(id)
            && let Some((body, _)) = rest.split_once(CLOSING)
        {
            bodies.push(body);
        }
    }
    bodies.reverse();
    bodies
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
