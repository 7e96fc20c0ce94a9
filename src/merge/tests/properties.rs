//! For random changes on two branches, every change is in the result or inside conflict markers.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::edit::tests::{changed, generate, texts};
use crate::markdown::Document;
use crate::merge::{Options, lines, merge, merge_texts, tree};
use crate::task::{Change, NewItem, State, Task};
use crate::vocabulary::{Topic, Vocabulary};

const CONTEXT: &str = "# demo\n\nLast Updated: 2026-01-01\n\n## Current State\n\nBegun.\n\n## Decisions\n\n\
    1. quartz\n2. walnut\n\n## Endpoints\n\n| Method | Path | Status |\n|---|---|---|\n| GET | /a | designed |\n";
const TASKS: &str = "# demo\n\n## Phase 1: Base\n\n- [ ] 1.1 Parse\n- [ ] 1.2 Store\n  - [ ] 1.2.1 Index\n- [ ] 1.3 Serve\n\n\
    ## Phase 2: Polish\n\n- [ ] 2.1 Colours\n- [ ] 2.2 Manual\n";

fn merged(texts: [&str; 3]) -> (String, usize) {
    let merged = merge(
        texts.map(Document::new).each_ref(),
        &Options::new("notes.md", &Vocabulary::default()),
    )
    .unwrap();
    (String::from_utf8(merged.bytes).unwrap(), merged.conflicts)
}

/// The text with each conflict resolved in favour of ours (0) or theirs (1).
fn resolved(text: &str, side: usize) -> String {
    let mut within = None;
    let keeps = |line: &&str| {
        let marker = ["<<<<<<< ours", "=======", ">>>>>>> theirs"]
            .iter()
            .position(|marker| line.trim_end() == *marker);
        within = marker.map_or(within, |marker| Some(marker).filter(|&marker| marker < 2));
        marker.is_none() && within.is_none_or(|within| within == side)
    };
    lines::split(text).into_iter().filter(keeps).collect()
}

/// Each new text is a word that occurs nowhere else, so that it can be looked for.
fn change() -> impl Strategy<Value = (Change, String)> {
    let item = select(&["1.1", "1.2", "1.2.1", "1.3", "2.1", "2.2"][..]);
    let phase = select(
        &[
            "Phase 1: Base",
            "Phase 2: Polish",
            "Phase 3: Ship",
            "Phase 3: Measure",
            "Extras",
        ][..],
    );
    let heading = select(&["Decisions", "Avoid", "Pinned"][..]);
    (0..9, "[a-z]{12}", item, generate::state(), phase, heading).prop_map(
        |(kind, word, item, state, phase, heading)| {
            let change = match kind {
                0 | 1 => Change::SetState {
                    item: item.to_owned(),
                    state,
                },
                2 | 3 => Change::Add(vec![NewItem::new(&word, Some(phase))]),
                4 => Change::note(heading, &word),
                5 => Change::Replace {
                    topic: Topic::State,
                    text: word.clone(),
                },
                6 => Change::note("Endpoints", &format!("| GET | /{} | {word} |", &item[..1])),
                7 => Change::Hypothesis {
                    text: Some(word.clone()),
                    findings: vec!["Result: no".to_owned()],
                },
                _ => Change::RemoveNote(if state.is_closed() { "quartz" } else { "walnut" }.to_owned()),
            };
            (change, word)
        },
    )
}

fn branch(changes: &[(Change, String)]) -> [String; 3] {
    let apply = |task: Task, (change, _): &(Change, String)| {
        changed(task.clone(), std::slice::from_ref(change)).map_or(task, |(task, _)| task)
    };
    texts(&changes.iter().fold(Task::of(["", CONTEXT, TASKS]), apply))
}

fn states(tasks: &str) -> HashSet<(String, State)> {
    Task::of(["", "", tasks])
        .checklist
        .items
        .iter()
        .map(|item| (item.key(), item.state))
        .collect()
}

/// Edits by hand: each drops a line, moves it, rewrites it, or adds a line before it.
fn edited(base: &str, side: &str, edits: &[(Index, u8, Index)]) -> String {
    let mut lines: Vec<String> = lines::split(base).into_iter().map(str::to_owned).collect();
    for (number, (at, kind, other)) in edits.iter().enumerate() {
        let (at, word) = (at.index(lines.len() + 1), format!("{side}{number}"));
        match kind {
            0 if at < lines.len() => drop(lines.remove(at)),
            1 if at < lines.len() => {
                let line = lines.remove(at);
                lines.insert(other.index(lines.len() + 1), line);
            }
            2 | 3 if at < lines.len() => {
                let end = lines[at].trim_end().len();
                lines[at].insert_str(end, &format!(" {word}"));
            }
            _ => lines.insert(
                at,
                format!("{}{word}\n", other.get(&["", "- ", "  - [ ] ", "## ", "1. ", "| "])),
            ),
        }
    }
    lines.concat()
}

proptest! {
    #![proptest_config(generate::config())]

    #[test]
    fn every_update_on_two_branches_survives(sides in [prop::collection::vec(change(), 0..6), prop::collection::vec(change(), 0..6)]) {
        let [ours, theirs] = sides.each_ref().map(|changes| branch(changes));
        let (context, conflicts) = merged([CONTEXT, &ours[1], &theirs[1]]);
        let (tasks, disputes) = merged([TASKS, &ours[2], &theirs[2]]);
        for (side, (files, changes)) in [&ours, &theirs].into_iter().zip(&sides).enumerate() {
            let (context, tasks) = (resolved(&context, side), resolved(&tasks, side));
            for word in changes.iter().map(|(_, word)| word.as_str()) {
                prop_assert_eq!(context.matches(word).count(), files[1].matches(word).count(), "{}", context);
            }
            for word in ["quartz", "walnut"].into_iter().filter(|word| !files[1].contains(word)) {
                prop_assert!(!context.contains(word), "{}", context);
            }
            let (before, after) = (states(TASKS), states(&tasks));
            prop_assert!(states(&files[2]).difference(&before).all(|item| after.contains(item)), "{}", tasks);
            let items = Task::of(["", "", &tasks]).checklist.items;
            prop_assert!(items.iter().all(|item| item.leading_id() == Some(&item.id)), "an id repeats in {}", tasks);
        }
        // Markers are for real disagreements only.
        let both = |test: fn(&Change) -> bool| sides.iter().all(|changes| changes.iter().any(|(change, _)| test(change)));
        let may_conflict = both(|change| matches!(change, Change::Replace { .. }))
            || both(|change| matches!(change, Change::Append { heading, .. } if heading == "Endpoints"))
            || both(|change| matches!(change, Change::RemoveNote(_)));
        prop_assert!(conflicts == 0 || may_conflict, "{}", context);
        let [mine, other] = [&ours, &theirs].map(|files| &states(&files[2]) - &states(TASKS));
        let disputed = mine.iter().filter(|(key, state)| other.iter().any(|one| one.0 == *key && one.1 != *state));
        prop_assert_eq!(disputes, disputed.count(), "{}", tasks);
    }

    #[test]
    fn no_edit_by_hand_is_lost_in_any_markdown(
        base in prop_oneof![generate::document(), Just(format!("{CONTEXT}\n{TASKS}"))],
        edits in [0, 1].map(|_| prop::collection::vec((any::<Index>(), 0..6u8, any::<Index>()), 0..5)),
    ) {
        let (ours, theirs) = (edited(&base, "mine", &edits[0]), edited(&base, "other", &edits[1]));
        let (text, conflicts) = merged([&base, &ours, &theirs]);
        prop_assert_eq!(conflicts, text.matches("<<<<<<< ours").count());
        for (side, name) in [(&ours, "mine"), (&theirs, "other")] {
            for word in (0..5).map(|number| format!("{name}{number}")).filter(|word| side.contains(word)) {
                prop_assert!(text.contains(&word), "{} of {:?} and {:?} is not in {:?}", word, ours, theirs, text);
            }
        }
    }

    #[test]
    fn a_file_merged_with_itself_or_its_base_is_unchanged(base in generate::document(), text in generate::document()) {
        // `merge` returns early when two versions are equal, so this calls what lies behind that shortcut.
        let [base, text] = [base, text].map(|text| Document::new(text.replace("\r\n", "\n").replace('\r', "\n") + "\n"));
        for versions in [[&base, &text, &text], [&base, &base, &text], [&base, &text, &base]] {
            let merged = merge_texts(versions, &Options::new("notes.md", &Vocabulary::default()));
            prop_assert_eq!((merged.text.as_str(), merged.conflicts), (text.text(), 0));
        }
    }

    #[test]
    fn the_tree_holds_every_byte_once(text in generate::document()) {
        fn written(nodes: &[tree::Node]) -> String {
            nodes.iter().map(|node| format!("{}{}{}", node.gap, node.own, written(&node.children))).collect()
        }
        let doc = Document::new(text.clone());
        let tree = tree::read(&doc, true, &Vocabulary::default());
        prop_assert_eq!(written(&tree.nodes) + tree.tail, text);
    }
}
