//! For random moves, rewordings and references on two branches, a clean merge has each item once, as its side left it.
//!
//! Every text belongs to one item only, so the checks know which item a line is without any of the merge's code.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::edit::tests::generate;
use crate::markdown::Document;
use crate::merge::{Options, merge};
use crate::vocabulary::Vocabulary;

const BASE_TEXTS: [&str; 6] = ["Dig beds", "Sow peas", "Water", "Net fruit", "Prune", "Harvest"];
/// For each side, the text that its first, second and third edit may bring in.
const NEW_TEXTS: [[&str; 3]; 2] = [
    ["Mulch", "Buy twine", "Fix gate"],
    ["Compost", "Oil shears", "Label jars"],
];
const PHASES: usize = 2;
/// Conflicting always would pass every other check.
const MIN_CLEAN_PERCENT: u32 = 60;

#[derive(Clone, Debug, PartialEq)]
struct Item {
    /// The item's first text, which no edit changes.
    identity: &'static str,
    id: String,
    text: String,
    is_done: bool,
    phase: usize,
    is_nested: bool,
    /// The id and the identity of the item that it depends on.
    needs: Option<(String, &'static str)>,
}

#[derive(Clone, Copy, Debug)]
enum Action {
    Tick,
    Lengthen,
    Reword,
    Move { is_nested: bool },
    MoveAndReword,
    Remove,
    Add { depends: bool },
}

/// An action, the item that it is about, and the item after which it puts something.
type Step = (Action, Index, Index);

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let action = prop_oneof![
        3 => Just(Action::Tick),
        1 => Just(Action::Lengthen),
        1 => Just(Action::Reword),
        3 => any::<bool>().prop_map(|is_nested| Action::Move { is_nested }),
        1 => Just(Action::MoveAndReword),
        1 => Just(Action::Remove),
        3 => any::<bool>().prop_map(|depends| Action::Add { depends }),
    ];
    prop::collection::vec((action, any::<Index>(), any::<Index>()), 1..4)
}

fn new_item(text: &'static str, phase: usize, items: &[Item]) -> Item {
    let numbers = items
        .iter()
        .filter_map(|item| item.id.strip_prefix(&format!("{phase}.")));
    let last = numbers.map(|number| number.parse::<usize>().unwrap()).max();
    Item {
        identity: text,
        id: format!("{phase}.{}", last.unwrap_or(0) + 1),
        text: text.to_owned(),
        is_done: false,
        phase,
        is_nested: false,
        needs: None,
    }
}

fn edited(steps: &[Step], side: usize) -> Vec<Item> {
    let mut items = Vec::new();
    for (index, text) in BASE_TEXTS.into_iter().enumerate() {
        items.push(new_item(text, 1 + index * PHASES / BASE_TEXTS.len(), &items));
    }
    for ((action, subject, anchor), new_text) in steps.iter().zip(NEW_TEXTS[side]) {
        let at = subject.index(items.len());
        match *action {
            Action::Tick => items[at].is_done = true,
            Action::Lengthen => items[at].text += &format!(" and {new_text}"),
            Action::Reword => items[at].text = new_text.to_owned(),
            Action::Remove => drop(items.remove(at)),
            Action::Move { .. } | Action::MoveAndReword => {
                let mut item = items.remove(at);
                let after = anchor.index(items.len());
                item.phase = items[after].phase;
                item.is_nested = matches!(action, Action::Move { is_nested: true });
                if matches!(action, Action::MoveAndReword) {
                    item.text = new_text.to_owned();
                }
                items.insert(after + 1, item);
            }
            Action::Add { depends } => {
                let after = anchor.index(items.len());
                let mut item = new_item(new_text, items[after].phase, &items);
                if depends {
                    // New work mostly builds on other new work.
                    let added = items.iter().find(|item| !BASE_TEXTS.contains(&item.identity));
                    let needed = added.unwrap_or(&items[at]);
                    item.needs = Some((needed.id.clone(), needed.identity));
                }
                items.insert(after + 1, item);
            }
        }
    }
    items
}

fn file(items: &[Item], has_ids: bool) -> String {
    let mut file = String::new();
    for phase in 1..=PHASES {
        file += &format!("## Phase {phase}\n\n");
        for (place, item) in items.iter().filter(|item| item.phase == phase).enumerate() {
            file += if item.is_nested && place > 0 { "  " } else { "" };
            file += if item.is_done { "- [x] " } else { "- [ ] " };
            if has_ids {
                file += &format!("{} ", item.id);
            }
            file += &item.text;
            if has_ids && let Some((id, _)) = &item.needs {
                file += &format!(" (depends on {id})");
            }
            file += "\n";
        }
        file += "\n";
    }
    file
}

/// An item's line in the merged file.
struct Line<'a> {
    identity: &'static str,
    id: &'a str,
    text: &'a str,
    is_done: bool,
}

fn read_line<'a>(line: &'a str, versions: &[Vec<Item>; 3], has_ids: bool) -> Option<Line<'a>> {
    let (mark, rest) = line.split_once("] ")?;
    let (id, rest) = if has_ids { rest.split_once(' ')? } else { ("", rest) };
    let text = rest.split(" (").next()?;
    let item = versions.iter().flatten().find(|item| item.text == text).unwrap();
    Some(Line {
        identity: item.identity,
        id,
        text,
        is_done: mark.ends_with('x'),
    })
}

/// What is wrong with a clean merge, if anything.
fn fault(merged: &str, versions: &[Vec<Item>; 3], has_ids: bool) -> Option<&'static str> {
    let lines: Vec<Line> = merged
        .lines()
        .filter_map(|line| read_line(line, versions, has_ids))
        .collect();
    for item in versions.iter().flatten() {
        let [base, ours, theirs] = versions
            .each_ref()
            .map(|items| items.iter().find(|other| other.identity == item.identity));
        let is_removed = base.is_some() && (ours.is_none() || theirs.is_none());
        let copies: Vec<&Line> = lines.iter().filter(|line| line.identity == item.identity).collect();
        let line = match copies[..] {
            [] if is_removed => continue,
            [] => return Some("an item is lost"),
            [_] if is_removed => return Some("a deleted item is back"),
            [line] => line,
            _ => return Some("an item is doubled"),
        };
        if base.is_none_or(|base| base.text != item.text) && line.text != item.text {
            return Some("a rewording is lost");
        }
        if line.is_done != [ours, theirs].into_iter().flatten().any(|item| item.is_done) {
            return Some("a tick is wrong");
        }
        if has_ids && let Some((id, identity)) = &item.needs {
            let names_another = |own_id: &str, own_identity: &str| own_id == id && own_identity != *identity;
            // A side may have broken its own reference, by deleting the item.
            let mut sides = versions[1..].iter().filter(|items| items.contains(item));
            let was_sound = sides.any(|items| items.iter().any(|one| one.identity == *identity));
            if was_sound && lines.iter().any(|line| names_another(line.id, line.identity)) {
                return Some("a reference names another item");
            }
        }
    }
    None
}

#[test]
fn most_merges_are_clean_and_none_of_those_is_wrong() {
    let cases = generate::config().cases * 8;
    let mut runner = TestRunner::new(generate::config());
    let strategy = (steps(), steps(), any::<bool>());
    let mut clean = 0;
    let mut wrong = Vec::new();
    for _ in 0..cases {
        let (ours, theirs, has_ids) = strategy.new_tree(&mut runner).unwrap().current();
        let versions = [edited(&[], 0), edited(&ours, 0), edited(&theirs, 1)];
        let files = versions.each_ref().map(|items| file(items, has_ids));
        let docs = files.clone().map(Document::new);
        let merged = merge(docs.each_ref(), &Options::new("tasks.md", &Vocabulary::default())).unwrap();
        if merged.conflicts == 0 {
            clean += 1;
            let text = String::from_utf8(merged.bytes).unwrap();
            if let Some(fault) = fault(&text, &versions, has_ids) {
                wrong.push(format!("{fault}:\n{}merged:\n{text}", files.join("----\n")));
            }
        }
    }
    println!(
        "{clean} of {cases} merges are clean, and {} of those are wrong",
        wrong.len()
    );
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(100 * clean >= MIN_CLEAN_PERCENT * cases);
}
