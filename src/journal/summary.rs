//! What an agent last said of its work, cut down to what a later session should hear.

use crate::text::{self, shorten};

const MAX_SECTION_CHARS: usize = 320;
const MAX_REPLY_START_CHARS: usize = 400;
const MAX_REPLY_END_CHARS: usize = 200;

/// Each label, with the titles that the clients give that part of a summary. The first title that has text counts.
const PARTS: [(&str, &[&str]); 3] = [
    ("Known", &["key knowledge", "technical details", "important details"]),
    ("Current work", &["current work", "task state", "active", "overview"]),
    (
        "Next step",
        &["optional next step", "next step", "next steps", "next move"],
    ),
];

/// What a compaction's summary says is known, in hand and next, a line each. Of one in another form, the start and end.
pub fn current_work(summary: &str) -> Vec<String> {
    // What precedes the summary is the summariser's draft.
    let after_draft = summary.rsplit("</analysis>").next().unwrap_or_default();
    let body = element_text(summary, "summary").or_else(|| element_text(summary, "state_snapshot"));
    let body = body.unwrap_or(after_draft);
    let lines: Vec<&str> = body.lines().collect();
    let mut kept = Vec::new();
    for (label, titles) in PARTS {
        let mut sections = titles
            .iter()
            .map(|title| match element_text(body, &title.replace(' ', "_")) {
                Some(text) => what_is_open(text),
                None => what_is_open(&section_text(&lines, title)),
            });
        if let Some(section) = sections.find(|section| !section.is_empty()) {
            kept.push(format!("{label}: {}", shorten(&section, MAX_SECTION_CHARS)));
        }
    }
    if kept.is_empty() {
        // The note that devdocs asked for has its own place.
        return of_reply(body.split("<devdocs-note").next().unwrap_or_default());
    }
    kept
}

/// The text in the last element of this name, which may lack its end.
fn element_text<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (_, from_start) = text.rsplit_once(&format!("<{name}>"))?;
    from_start.split(&format!("</{name}>")).next()
}

/// A section on one line. A plan's finished steps come first, and would take all the room.
fn what_is_open(section: &str) -> String {
    let is_open = |line: &&str| {
        let text = line.trim_start_matches(|character: char| !character.is_alphabetic() && !"[(".contains(character));
        !text.starts_with("[DONE]") && !text.starts_with("[x]") && text.trim_end() != "(none)"
    };
    let lines: Vec<&str> = section.lines().filter(is_open).collect();
    paragraphs(&lines.join("\n")).join(" ")
}

/// A reply's start, which tells what was done, and its end, which tells what is left or asks for it.
pub fn of_reply(reply: &str) -> Vec<String> {
    let paragraphs = paragraphs(reply);
    let Some((last, earlier)) = paragraphs.split_last() else {
        return Vec::new();
    };
    let whole = paragraphs.join(" ");
    let max_chars = MAX_REPLY_START_CHARS + MAX_REPLY_END_CHARS;
    if earlier.is_empty() || whole.chars().count() <= max_chars {
        return vec![shorten(&whole, max_chars)];
    }
    vec![
        shorten(&earlier.join(" "), MAX_REPLY_START_CHARS),
        shorten(last, MAX_REPLY_END_CHARS),
    ]
}

/// The text under the last heading with this title. A summary's headings are lines such as
/// `8. Current Work:`, and what is under them is indented.
fn section_text(lines: &[&str], wanted: &str) -> String {
    let is_wanted = |line: &&str| {
        let title = line.split(':').next().unwrap_or_default();
        let title = text::key(title.trim_start_matches(|character: char| !character.is_alphabetic()));
        is_heading(line) && title == wanted
    };
    let Some(start) = lines.iter().rposition(is_wanted) else {
        return String::new();
    };
    let on_heading_line = lines[start].split_once(':').map_or("", |(_, rest)| rest);
    let mut section = vec![on_heading_line.trim_start_matches('*')];
    let below = lines[start + 1..].iter();
    section.extend(below.take_while(|line| !is_heading(line) && !line.starts_with('<')));
    section.join("\n")
}

/// A numbered line with a short title before a colon, or a Markdown heading.
fn is_heading(line: &str) -> bool {
    const MAX_TITLE_WORDS: usize = 5;
    let is_numbered = line
        .trim_start_matches('*')
        .starts_with(|first: char| first.is_ascii_digit());
    let title = line.split_once(':').map(|(title, _)| title);
    line.starts_with('#') || is_numbered && title.is_some_and(|title| title.split(' ').count() <= MAX_TITLE_WORDS)
}

/// Each paragraph on one line, without the blocks of code.
fn paragraphs(markdown: &str) -> Vec<String> {
    let markdown = text::with_lf(markdown);
    let outside_code = markdown.split("```").step_by(2);
    outside_code
        .flat_map(|prose| prose.split("\n\n"))
        .map(|paragraph| paragraph.split_whitespace().collect::<Vec<_>>().join(" "))
        .filter(|paragraph| !paragraph.is_empty())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_gives_its_last_two_sections_however_they_are_headed() {
        for [work, next] in [
            ["8. Current Work:", "9. Optional Next Step:"],
            ["8. **Current Work:**", "9. **Optional Next Step**:"],
            ["## Current Work", "## Next Step"],
        ] {
            let summary = format!(
                "<analysis>\n{work}\n   A draft.\n</analysis>\n<summary>\n7. Pending Tasks:\n   - Docs\n\n{work}\n   \
                 Rounding totals:\n   1. In the cart: done\n\n{next}\n   Round the invoice.\n</summary>"
            );
            assert_eq!(
                current_work(&summary),
                [
                    "Current work: Rounding totals: 1. In the cart: done",
                    "Next step: Round the invoice."
                ]
            );
        }
    }

    #[test]
    fn the_form_of_each_other_client_gives_what_is_known_and_open() {
        let gemini = "<scratchpad>A draft.</scratchpad>\n<state_snapshot>\n <key_knowledge>\n  - Cents\n </key_knowledge>\n \
                      <task_state>\n  1. [DONE] Cart\n  2. [TODO] Invoice\n </task_state>\n</state_snapshot>";
        assert_eq!(
            current_work(gemini),
            ["Known: - Cents", "Current work: 2. [TODO] Invoice"]
        );
        let copilot = "<overview>Rounding</overview>\n<history>Long</history>\n<next_steps>\n- [x] Cart\n- Invoice\n</next_steps>";
        assert_eq!(
            current_work(copilot),
            ["Current work: Rounding", "Next step: - Invoice"]
        );
        let opencode = "## Important Details\n- Cents\n## Work State\n### Active\n- (none)\n## Next Move\n1. Invoice";
        assert_eq!(current_work(opencode), ["Known: - Cents", "Next step: 1. Invoice"]);
    }

    #[test]
    fn a_summary_in_no_known_form_gives_its_own_words() {
        let summary =
            "<analysis>A draft.</analysis>\nThe cart rounds.\n<devdocs-note id=\"7\">\n## Avoid\n</devdocs-note>";
        assert_eq!(current_work(summary), ["The cart rounds."]);
    }

    #[test]
    fn a_long_reply_keeps_its_start_and_its_closing_question() {
        let reply = format!(
            "Totals round.\n\n```\nlet x = 1;\n```\n\n{}\n\nShall I do the invoice too?",
            "More detail. ".repeat(100)
        );
        let kept = of_reply(&reply);
        assert!(kept[0].starts_with("Totals round. More detail."));
        assert!(kept[0].chars().count() <= MAX_REPLY_START_CHARS);
        assert_eq!(kept[1], "Shall I do the invoice too?");
    }
}
