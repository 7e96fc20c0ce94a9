//! What a subagent is told: the task's goal, and the notes that bind whoever works on it. A rule that is cut short may
//! say the opposite, so an entry is quoted whole or not at all.

use std::collections::HashSet;

use super::Notes;
use super::candidates::{Candidates, Line};
use super::condense::one_line;
use super::part::Part;
use crate::task::Task;
use crate::text::{list_with_more, shorten, utf16_len};
use crate::vocabulary::Vocabulary;

/// In UTF-16 units.
const BUDGET: usize = 1000;
const MAX_NAME_CHARS: usize = 60;
const MAX_GOAL_CHARS: usize = 160;
const MAX_NAMED_FILES: usize = 2;
const MAX_PLACES_CHARS: usize = 220;

/// In the order in which they get room.
const HEADINGS: [(Part, &str); 3] = [
    (Part::Pinned, "Pinned:"),
    (Part::Constraints, "Constraints:"),
    (Part::Avoid, "Avoid:"),
];

struct Rule<'a> {
    /// The lines that it stands under, the outermost first.
    headings: Vec<&'a str>,
    /// Its own line, and those nested in it.
    text: String,
    file: &'a str,
}

/// None if the task has no pin, constraint or dead end that still holds.
pub fn for_subagent(task: &Task, vocabulary: &Vocabulary) -> Option<String> {
    let candidates = Notes::read(task, vocabulary, BUDGET).candidates;
    let mut rules = Vec::new();
    for (part, heading) in HEADINGS {
        rules.extend(rules_of(&candidates, part, heading));
    }
    let mut seen = HashSet::new();
    rules.retain(|rule| seen.insert((rule.headings.clone(), rule.text.clone())));
    if rules.is_empty() {
        return None;
    }
    let opening = opening(task, &candidates);
    let room = BUDGET.saturating_sub(utf16_len(&opening));
    let mut kept_back = 0;
    loop {
        let (quoted, left_out) = fill(&rules, room.saturating_sub(kept_back));
        let closing = closing(&left_out);
        if utf16_len(&closing) <= kept_back {
            return Some(opening + &quoted + &closing);
        }
        kept_back = utf16_len(&closing);
    }
}

fn opening(task: &Task, candidates: &Candidates) -> String {
    let name = shorten(&one_line(&task.name), MAX_NAME_CHARS);
    let opening = format!("devdocs: From the notes of the task {name}, which the agent that sent you has in hand.");
    let mut lines = candidates.lines.iter();
    match lines.find(|line| line.part == Part::Goal && !line.is_label && !line.is_code) {
        Some(goal) => format!(
            "{opening}\nGoal: {}",
            shorten(&one_line(candidates.words(goal)), MAX_GOAL_CHARS)
        ),
        None => opening,
    }
}

/// What is retired or struck has no line, and what is doubted is in another part.
fn rules_of<'a>(candidates: &'a Candidates, part: Part, heading: &'a str) -> Vec<Rule<'a>> {
    let lines = &candidates.lines;
    let printed = |line: &Line| {
        let start = candidates.pieces[line.pieces.start].text.start;
        candidates.slice(&(start..line.tail.end)).trim_start_matches('\n')
    };
    let mut rules: Vec<Rule> = Vec::new();
    let mut rule_of_line: Vec<Option<usize>> = vec![None; lines.len()];
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| line.part == part) {
        if let Some(rule) = line.parent.and_then(|parent| rule_of_line[parent]) {
            rules[rule].text.extend(["\n", printed(line)]);
            rule_of_line[index] = Some(rule);
        } else if !line.is_label
            && let Some(source) = &line.source
        {
            let above = std::iter::successors(line.parent, |&parent| lines[parent].parent);
            let mut headings: Vec<&str> = above.map(|parent| printed(&lines[parent])).chain([heading]).collect();
            headings.reverse();
            rule_of_line[index] = Some(rules.len());
            rules.push(Rule {
                headings,
                text: printed(line).to_owned(),
                file: &candidates.files[source.file].path,
            });
        }
    }
    rules
}

/// The text of the rules that fit, and the file of each that does not.
fn fill<'a>(rules: &[Rule<'a>], mut room: usize) -> (String, Vec<&'a str>) {
    let mut quoted = String::new();
    let mut left_out = Vec::new();
    let mut open_headings: &[&str] = &[];
    for rule in rules {
        let shared = rule
            .headings
            .iter()
            .zip(open_headings)
            .take_while(|(new, open)| new == open)
            .count();
        let lines = rule.headings[shared..].iter().copied().chain([rule.text.as_str()]);
        let text: String = lines.flat_map(|line| ["\n", line]).collect();
        if let Some(rest) = room.checked_sub(utf16_len(&text)) {
            room = rest;
            quoted += &text;
            open_headings = &rule.headings;
        } else {
            left_out.push(rule.file);
        }
    }
    (quoted, left_out)
}

fn closing(left_out: &[&str]) -> String {
    if left_out.is_empty() {
        return String::new();
    }
    let mut seen = HashSet::new();
    let files: Vec<&str> = left_out.iter().copied().filter(|file| seen.insert(*file)).collect();
    let places = shorten(
        &one_line(&list_with_more(&files, MAX_NAMED_FILES, ", ")),
        MAX_PLACES_CHARS,
    );
    format!("\n{} more did not fit: see {places}", left_out.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAN: &str = "## Goal\nStore the cache on disk.\n";
    const LIST: &str = "- [ ] 1.1 Write the store\n";

    fn told(notes: &str) -> Option<String> {
        for_subagent(&Task::of([PLAN, notes, LIST]), &Vocabulary::default())
    }

    #[test]
    fn the_goal_leads_to_the_pins_the_constraints_and_the_dead_ends() {
        let notes = "## Avoid\n- flock\n  - It fails on NFS\n- ~~mmap~~\n## Decisions\n- Use JSON\n\
                     ## Constraints\n- No new dependency\n## Pinned\n- No pickle, ever\n";
        let text = told(notes).unwrap();
        assert_eq!(
            text.split_once('\n').unwrap().1,
            "Goal: Store the cache on disk.\nPinned:\n- No pickle, ever\nConstraints:\n- No new dependency\n\
             Avoid:\n- flock\n  - It fails on NFS"
        );
    }

    #[test]
    fn without_a_rule_that_holds_nothing_is_said() {
        assert_eq!(told("## Decisions\n- Use JSON\n## Pinned\n- ~~No pickle~~\n"), None);
        assert_eq!(told("## Avoid\n### What worked\n- Batching the writes\n"), None);
    }

    #[test]
    fn what_does_not_fit_whole_is_counted_and_placed() {
        let dead_ends: String = (0..60).map(|n| format!("- Way {n} is slow. It ends here.\n")).collect();
        let text = told(&format!(
            "## Avoid\n{dead_ends}## Pinned\n- {}\n- No pickle\n",
            "long ".repeat(300)
        ))
        .unwrap();
        assert!(utf16_len(&text) <= BUDGET, "{text}");
        assert!(text.contains("Pinned:\n- No pickle\nAvoid:\n- Way 0"), "{text}");
        let shown = text.matches("- Way").count();
        assert_eq!(text.matches("It ends here.").count(), shown);
        let closing = text.lines().last().unwrap();
        assert!(
            closing.starts_with(&format!("{} more did not fit: see ", 61 - shown)),
            "{text}"
        );
        assert!(closing.ends_with("context.md"), "{text}");
    }
}
