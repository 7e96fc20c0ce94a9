//! What an agent last said of its work, cut down to what a later session should hear.

use crate::text::{self, shorten};

const MAX_SECTION_CHARS: usize = 320;
const MAX_REPLY_START_CHARS: usize = 400;
const MAX_REPLY_END_CHARS: usize = 200;

const CURRENT_WORK: [&str; 1] = ["current work"];
const NEXT_STEP: [&str; 2] = ["optional next step", "next step"];

/// The Current Work and Next Step of a compaction's summary, a line each.
pub fn current_work(summary: &str) -> Vec<String> {
    // What precedes the summary is the summariser's draft.
    let from_start = summary.rsplit("<summary>").next().unwrap_or_default();
    let body = from_start.split("</summary>").next().unwrap_or_default();
    let lines: Vec<&str> = body.lines().collect();
    let mut kept = Vec::new();
    for (label, titles) in [("Current work", &CURRENT_WORK[..]), ("Next step", &NEXT_STEP[..])] {
        let section = paragraphs(&section_text(&lines, titles)).join(" ");
        if !section.is_empty() {
            kept.push(format!("{label}: {}", shorten(&section, MAX_SECTION_CHARS)));
        }
    }
    kept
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

/// The text under the last heading with one of these titles. A summary's headings are lines such as
/// `8. Current Work:`, and what is under them is indented.
fn section_text(lines: &[&str], titles: &[&str]) -> String {
    let is_wanted = |line: &&str| {
        let title = line.split(':').next().unwrap_or_default();
        let title = text::key(title.trim_start_matches(|character: char| !character.is_alphabetic()));
        is_heading(line) && titles.contains(&title.as_str())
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
        assert!(current_work("<summary>Nothing under a heading.</summary>").is_empty());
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
