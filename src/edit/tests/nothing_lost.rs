//! After any edit, every word that was not asked to go is still there in the same role, and no id names another item.
//!
//! Each generated item or note is an *entry* with a number, and its words spell that number. Entry 12 says `w12a w12b`,
//! and may have the detail `w12d` and the comment `w12c`.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{changed, generate, set};
use crate::markdown::inline::{self, TokenKind};
use crate::markdown::{Block, Document};
use crate::task::{Anchor, Change, Item, NewItem, Place, Relation, Rename, Role, State, Task};
use crate::vocabulary::{Topic, id_prefix};

/// In a shape, `@` stands for the entry's number. Each further entry in it starts after a `|`.
const ITEMS: &[&str] = &[
    "- [ ] w@a w@b\n",
    "- [x] w@a w@b <!-- w@c -->\n",
    "- [ ] w@a w@b (in progress)\n  - w@d\n",
    "- [ ] w@a w@b\n  **Files:** w@d\n  then w@e\n",
    "- [ ] ~~w@a w@b~~\n\n  w@d\n\n  ```\n  w@e\n  ```\n",
    "- [ ] Test <!-- w@c -->\n",
    "- [ ] w@a w@b\n|  - [ ] Test <!-- w@c -->\n",
    "- [ ] w@a w@b\n|\t- [x] Test <!-- w@c -->\n|\t- [ ] w@a w@b\n",
    "- [ ] **T0@:** w@a w@b\n  Verify: w@d\n",
    "- [ ] @. w@a w@b\n|- [ ] ^.1 w@a w@b\n  - w@d\n|- [ ] ^.2 w@a w@b\n",
];
const NOTES: &[&str] = &[
    "- w@a w@b\n",
    "- **w@a**: w@b\n",
    "- w@a w@b\n  - w@d\n",
    "- w@a\n  w@b <!-- w@c -->\n",
    "\nw@a w@b.\n\n",
    "\n**w@a:** w@b\n|**w@a:** w@b\n\n",
];
const PHASES: [&str; 2] = ["Phase 1: Base", "Phase 2: Top"];

/// Three files with every section filled from the shapes.
fn task() -> impl Strategy<Value = Task> {
    let some = |shapes: &'static [&'static str]| prop::collection::vec(select(shapes), 1..4);
    let notes = prop::collection::vec(some(NOTES), 7);
    (notes, [some(ITEMS), some(ITEMS)], select(&["\n", "\r\n"][..])).prop_map(|(notes, items, ending)| {
        let mut number = 0;
        let mut file = |headings: &[&str], bodies: &[Vec<&str>]| {
            let mut text = "# Demo\n".to_owned();
            for (heading, shapes) in headings.iter().zip(bodies) {
                text.push_str(&format!("\n## {heading}\n\n"));
                for shape in shapes {
                    // `^` stands for the number of the shape's first entry.
                    for entry in shape.replace('^', &(number + 1).to_string()).split('|') {
                        number += 1;
                        text.push_str(&entry.replace('@', &number.to_string()));
                    }
                }
            }
            text.replace('\n', ending)
        };
        let plan = file(&["Goal", "Decisions"], &notes[..2]);
        let context = file(
            &["Current State", "Next Steps", "Decisions", "Blockers", "Avoid"],
            &notes[2..],
        );
        Task::of([&plan, &context, &file(&PHASES, &items)])
    })
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Word {
    entry: u32,
    letter: char,
}

impl Word {
    fn spelled(&self) -> String {
        format!("w{}{}", self.entry, self.letter)
    }
}

/// The generated words in a text, with their offsets.
fn words_in(text: &str) -> impl Iterator<Item = (usize, Word)> {
    text.match_indices('w').filter_map(|(offset, _)| {
        let rest = &text[offset + 1..];
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let entry = rest[..digits].parse().ok()?;
        let letter = rest[digits..].chars().next()?;
        Some((offset, Word { entry, letter }))
    })
}

fn entry_of(doc: &Document, block: &Block) -> Option<u32> {
    Some(words_in(doc.slice(&block.text)).next()?.1.entry)
}

fn entry_of_item(task: &Task, item: &Item) -> Option<u32> {
    let doc = &task.file(Role::Tasks)?.doc;
    entry_of(doc, &doc.blocks()[item.source.block])
}

/// What a word is to its task.
#[derive(Clone, Debug, PartialEq, Eq)]
struct WordRole {
    file: Role,
    /// Without a phase's number.
    heading: String,
    /// The entries of the bullets that the word is in, innermost first.
    within: Vec<u32>,
    /// The state of the item whose paragraph the word is in.
    state: Option<State>,
    is_comment: bool,
}

fn roles(task: &Task) -> BTreeMap<Word, Vec<WordRole>> {
    let mut roles: BTreeMap<Word, Vec<WordRole>> = BTreeMap::new();
    for file in Role::ALL {
        let doc = &task.file(file).unwrap().doc;
        for (index, block) in doc.blocks().iter().enumerate() {
            let text = doc.slice(&block.text);
            let title = &doc.sections()[block.section].title;
            let around = std::iter::successors(Some(block), |inner| Some(&doc.blocks()[inner.parent?]));
            let bullets = around.filter(|outer| outer.is_bullet());
            let within: Vec<u32> = bullets.filter_map(|bullet| entry_of(doc, bullet)).collect();
            let mut items = task.checklist.items.iter();
            let item = items.find(|item| file == Role::Tasks && item.source.block == index);
            for (offset, word) in words_in(text) {
                let token = inline::tokens(text).find(|token| token.range.contains(&offset));
                roles.entry(word).or_default().push(WordRole {
                    file,
                    heading: id_prefix::leading(title)
                        .map_or(&title[..], |number| number.rest)
                        .to_owned(),
                    within: within.clone(),
                    state: item.map(|item| item.state),
                    is_comment: token.unwrap().kind == TokenKind::Comment,
                });
            }
        }
    }
    roles
}

/// A change, and all that it asks for of the words that are there.
struct Request {
    change: Change,
    may_go: Vec<Word>,
    /// The entries that move as one, and keep their nesting among themselves.
    moves: BTreeSet<u32>,
    new_state_of: Option<u32>,
    /// A decision that is copied or moved to Avoid.
    retires: Option<u32>,
}

impl From<Change> for Request {
    fn from(change: Change) -> Self {
        Self {
            change,
            may_go: Vec::new(),
            moves: BTreeSet::new(),
            new_state_of: None,
            retires: None,
        }
    }
}

/// The random choices that make a request of any task.
#[derive(Clone, Debug)]
struct Dice {
    kind: Index,
    target: Index,
    other: Index,
    state: State,
    /// The text of a new item, which may be a look-alike.
    text: &'static str,
}

fn dice() -> impl Strategy<Value = Dice> {
    (any::<[Index; 3]>(), generate::state(), select(&["Test", "Fresh"][..])).prop_map(
        |([kind, target, other], state, text)| Dice {
            kind,
            target,
            other,
            state,
            text,
        },
    )
}

/// One request of each kind for the checklist.
fn item_requests(task: &Task, dice: &Dice) -> Vec<Request> {
    let item = dice.target.get(&task.checklist.items);
    let other = dice.other.get(&task.checklist.items);
    let entry = entry_of_item(task, item);
    let new_item = |phase| NewItem::new(dice.text, phase);
    let anchor = |relation| Anchor {
        relation,
        item: other.id.clone(),
    };
    let restating = |change: Change| Request {
        new_state_of: entry,
        ..change.into()
    };
    let moving = |to| Request {
        moves: entries_going_with(task, item),
        ..Change::Move {
            items: vec![item.id.clone()],
            to,
        }
        .into()
    };
    // The first word stays, so that the entry can still be told.
    let first_word = entry.map(|entry| Word { entry, letter: 'a' }.spelled());
    let first_word = first_word.filter(|word| item.text.contains(word)).unwrap_or_default();
    let reword = Change::Reword {
        item: item.id.clone(),
        text: format!("{first_word} {}", dice.text),
    };
    let tick = NewItem {
        state: dice.state,
        ..NewItem::new(&item.id, None)
    };
    let mut steps = vec![new_item(Some("Phase 1: Inserted")), new_item(Some("Phase 2: Base"))];
    if task.checklist.phases[other.phase].name.ends_with("Base") {
        steps.push(NewItem::new(other.bare_text(), Some("Phase 2: Base")));
    }
    vec![
        restating(set(&item.id, dice.state)),
        restating(Change::Boxes(vec![tick])),
        restating(Change::Block {
            item: item.id.clone(),
            reason: "no key".to_owned(),
        }),
        Request {
            may_go: entry.map(|entry| Word { entry, letter: 'b' }).into_iter().collect(),
            ..reword.into()
        },
        moving(Place::Beside(anchor(Relation::After))),
        moving(Place::Beside(anchor(Relation::Under))),
        moving(Place::Phase((*dice.other.get(&["Base", "Top", "Later"])).to_owned())),
        Change::Add(vec![new_item(Some("Top"))]).into(),
        Change::AddBeside {
            items: vec![new_item(None)],
            anchor: anchor(*dice.target.get(&[Relation::After, Relation::Under])),
        }
        .into(),
        Change::Steps(steps).into(),
    ]
}

/// The item, what is nested in it, and the items after it that are numbered as its parts.
fn entries_going_with(task: &Task, head: &Item) -> BTreeSet<u32> {
    let items = &task.checklist.items;
    let first = items.iter().position(|item| item.id == head.id).unwrap();
    let goes_along = |item: &&Item| {
        let is_part = item.id.starts_with(&format!("{}.", head.id)) && item.parent == head.parent;
        item.phase == head.phase && (is_part || item.parent.is_some_and(|parent| parent >= first))
    };
    let family = std::iter::once(head).chain(items[first + 1..].iter().take_while(goes_along));
    family.filter_map(|item| entry_of_item(task, item)).collect()
}

/// One request of each kind for the notes.
fn note_requests(task: &Task, dice: &Dice) -> Vec<Request> {
    let roles = roles(task);
    let words_where = |fits: &dyn Fn(&Word, &WordRole) -> bool| -> Vec<Word> {
        let fitting = roles.iter().filter(|(word, roles)| fits(word, &roles[0]));
        fitting.map(|(word, _)| word.clone()).collect()
    };
    let mut requests: Vec<Request> = vec![
        Change::note(
            dice.target.get::<&str>(&["Decisions", "Blockers", "Avoid", "Findings"]),
            dice.text,
        )
        .into(),
        Change::Hypothesis {
            text: Some(dice.text.to_owned()),
            findings: vec!["Result: no".to_owned()],
        }
        .into(),
        Change::Pause(!task.is_paused()).into(),
        Change::Reviewed.into(),
    ];
    for topic in [Topic::State, Topic::Next] {
        let text = dice.text.to_owned();
        requests.push(Request {
            may_go: words_where(&|_, role| role.heading == topic.heading()),
            ..Change::Replace { topic, text }.into()
        });
    }
    let notes = words_where(&|word, role| word.letter == 'a' && role.file == Role::Context);
    let notes: Vec<Word> = notes
        .into_iter()
        .filter(|word| !roles[word][0].heading.starts_with("Earlier"))
        .collect();
    if !notes.is_empty() {
        let note = dice.target.get(&notes);
        requests.push(Request {
            may_go: words_where(&|word, _| word.entry == note.entry),
            ..Change::RemoveNote(note.spelled()).into()
        });
        let start = task
            .file(Role::Context)
            .unwrap()
            .doc
            .text()
            .find(&note.spelled())
            .unwrap();
        let rename = Rename {
            role: Role::Context,
            range: start..start + note.spelled().len(),
            to: format!("src/{}", note.spelled()),
        };
        requests.push(Change::RenamePaths(vec![rename]).into());
    }
    let decisions = words_where(&|word, role| word.letter == 'a' && role.heading == "Decisions");
    let decision = dice.target.get(&decisions);
    requests.push(Request {
        retires: Some(decision.entry),
        ..Change::Supersede {
            words: decision.spelled(),
            new_decisions: Vec::new(),
        }
        .into()
    });
    requests
}

fn assert_words_keep_their_roles(before: &Task, after: &Task, request: &Request) {
    let new_roles = roles(after);
    for (word, mut expected) in roles(before) {
        let mut found = new_roles.get(&word).cloned().unwrap_or_default();
        if request.may_go.contains(&word) {
            continue;
        }
        if request.retires == Some(word.entry) {
            let is_kept = |role: &WordRole| role.heading == "Avoid" || role.file == Role::Plan;
            assert!(found.iter().any(is_kept), "{word:?} is lost");
            continue;
        }
        for role in expected.iter_mut().chain(&mut found) {
            if request.new_state_of == Some(word.entry) {
                role.state = None;
            }
            if request.moves.contains(&word.entry) {
                role.heading.clear();
                role.within.retain(|entry| request.moves.contains(entry));
            }
        }
        assert_eq!(found, expected, "{word:?}");
    }
    let tasks = words_in(after.file(Role::Tasks).unwrap().doc.text());
    let has_moved: Vec<bool> = tasks.map(|(_, word)| request.moves.contains(&word.entry)).collect();
    let runs = has_moved.chunk_by(|a, b| a == b).filter(|run| run[0]);
    assert!(runs.count() <= 1, "what moved as one was parted");
}

/// An item that a request added is of no entry.
fn entries_by_id(task: &Task) -> BTreeMap<String, Option<u32>> {
    let items = task.checklist.items.iter();
    items.map(|item| (item.id.clone(), entry_of_item(task, item))).collect()
}

proptest! {
    #![proptest_config(generate::config())]

    #[test]
    fn an_edit_changes_only_what_it_was_asked_to(mut task in task(), throws in prop::collection::vec(dice(), 1..8)) {
        for dice in throws {
            let mut requests = item_requests(&task, &dice);
            requests.extend(note_requests(&task, &dice));
            let request = dice.kind.get(&requests);
            let (after, _) = match changed(task.clone(), std::slice::from_ref(&request.change)) {
                Ok(outcome) => outcome,
                Err(error) if error.to_string().contains("moves with it") => continue,
                Err(error) => panic!("{:?} was refused: {error:#}\n{:#?}", request.change, super::texts(&task)),
            };
            // Shown only for a failure, which the parsed task is too long to explain.
            println!("{:?}\n{:#?}\n{:#?}", request.change, super::texts(&task), super::texts(&after));
            assert_words_keep_their_roles(&task, &after, request);
            let named_now = entries_by_id(&after);
            for (id, entry) in entries_by_id(&task) {
                prop_assert!(named_now.get(&id).is_none_or(|now| *now == entry), "{} names another item", id);
            }
            task = after;
        }
    }
}
