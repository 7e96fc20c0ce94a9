//! For random edits of a checklist on two branches, a clean merge loses no added line and ticks nothing by itself.
//!
//! The texts are few and alike, so that the sides often add the same one or put a look-alike in an item's place. The
//! checks read the lines by themselves, and share no code with the merge.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::edit::tests::generate;
use crate::markdown::Document;
use crate::merge::{Options, merge};
use crate::vocabulary::Vocabulary;

const TEXTS: &[&str] = &[
    "Test the import",
    "Test the export",
    "Test the import twice",
    "Review",
    "Review the schema",
    "Deploy to staging",
    "Deploy to production",
    "Translate the menu",
];
const MARKS: &[char] = &[' ', ' ', 'x', 'x', '-', '~'];
const PHASES: usize = 2;

#[derive(Clone, Debug)]
struct Item {
    number: usize,
    mark: char,
    text: &'static str,
    is_nested: bool,
}

#[derive(Clone, Debug)]
enum Action {
    Mark(char),
    Reword(&'static str),
    Insert {
        mark: char,
        text: &'static str,
        is_nested: bool,
    },
    Remove,
    MoveToEndOf {
        phase: usize,
    },
}

#[derive(Clone, Debug)]
struct LineChange {
    phase: usize,
    place: Index,
    action: Action,
}

fn edits() -> impl Strategy<Value = Vec<LineChange>> {
    let action = prop_oneof![
        3 => select(MARKS).prop_map(Action::Mark),
        2 => select(TEXTS).prop_map(Action::Reword),
        3 => (select(MARKS), select(TEXTS), prop::bool::weighted(0.2))
            .prop_map(|(mark, text, is_nested)| Action::Insert { mark, text, is_nested }),
        1 => Just(Action::Remove),
        1 => (0..PHASES).prop_map(|phase| Action::MoveToEndOf { phase }),
    ];
    let edit =
        (0..PHASES, any::<Index>(), action).prop_map(|(phase, place, action)| LineChange { phase, place, action });
    prop::collection::vec(edit, 1..4)
}

/// The checklist after the edits.
fn checklist(edits: &[LineChange], has_ids: bool) -> String {
    let open = |number, text| Item {
        number,
        mark: ' ',
        text,
        is_nested: false,
    };
    let mut phases = [vec![open(1, TEXTS[0]), open(2, TEXTS[3])], vec![open(1, TEXTS[5])]];
    for edit in edits {
        let items = &mut phases[edit.phase];
        if let Action::Insert { mark, text, is_nested } = edit.action {
            let number = items.iter().map(|item| item.number).max().unwrap_or(0) + 1;
            items.insert(
                edit.place.index(items.len() + 1),
                Item {
                    number,
                    mark,
                    text,
                    is_nested,
                },
            );
        } else if !items.is_empty() {
            let place = edit.place.index(items.len());
            match edit.action {
                Action::Mark(mark) => items[place].mark = mark,
                Action::Reword(text) => items[place].text = text,
                Action::MoveToEndOf { phase } => {
                    let item = items.remove(place);
                    phases[phase].push(item);
                }
                _ => drop(items.remove(place)),
            }
        }
    }
    let mut file = String::new();
    for (phase, items) in (1..).zip(phases) {
        file += &format!("## Phase {phase}\n\n");
        for (place, item) in items.iter().enumerate() {
            let indent = if item.is_nested && place > 0 { "  " } else { "" };
            let id = if has_ids {
                format!("{phase}.{} ", item.number)
            } else {
                String::new()
            };
            file += &format!("{indent}- [{}] {id}{}\n", item.mark, item.text);
        }
        file += "\n";
    }
    file
}

/// The lines of the items, without indent and number.
fn item_lines(file: &str) -> HashSet<String> {
    let without_number = |line: &str| {
        let words = line
            .split_whitespace()
            .filter(|word| !word.starts_with(|c: char| c.is_ascii_digit()));
        words.collect::<Vec<_>>().join(" ")
    };
    file.lines()
        .filter(|line| line.contains("- ["))
        .map(without_number)
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: generate::config().cases * 8, ..generate::config() })]

    #[test]
    fn a_clean_merge_keeps_added_lines_and_ticks_nothing_new(mine in edits(), other in edits(), has_ids: bool) {
        let versions = [&[][..], &mine, &other].map(|edits| checklist(edits, has_ids));
        let docs = versions.clone().map(Document::new);
        let merged = merge(docs.each_ref(), &Options::new("tasks.md", &Vocabulary::default())).unwrap();
        let text = String::from_utf8(merged.bytes).unwrap();
        let [base, ours, theirs] = versions.each_ref().map(|version| item_lines(version));
        let result = item_lines(&text);
        // A conflict keeps both sides between its markers, so the same holds for it.
        for added in (&ours | &theirs).difference(&base) {
            prop_assert!(result.contains(added), "{} is lost from {:#?} in\n{}", added, versions, text);
        }
        for done in result.iter().filter(|line| line.contains("[x]")) {
            prop_assert!(ours.contains(done) || theirs.contains(done), "nobody wrote {} in {:#?}", done, versions);
        }
    }
}
