//! Generated documents and changes for the property tests.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::capture::note;
use crate::markdown::Document;
use crate::task::{Change, NewItem, State};
use crate::vocabulary::{Topic, Vocabulary};

/// Seeded and quick. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer or another run.
pub fn config() -> Config {
    let default = Config::default();
    let rng_seed = if default.rng_seed == RngSeed::Random {
        RngSeed::Fixed(7)
    } else {
        default.rng_seed
    };
    // A property fails once it has set aside more inputs than it has cases, so it cannot pass by checking nothing.
    Config {
        rng_seed,
        failure_persistence: None,
        max_global_rejects: default.cases,
        ..default
    }
}

const LEADS: &[&str] = &[
    "",
    "",
    "",
    "- ",
    "- ",
    "- [ ] ",
    "- [ ] ",
    "- [ ] ",
    "- [x] ",
    "- [x] ",
    "* [~] ",
    "  - [ ] ",
    "\t- [x] ",
    "1. [ ] ",
    "2) ",
    "> - [!] ",
    "- ✅ ",
    "- ⬜ ",
    "      - [ ] ",
    "-[ ] ",
    "# ",
    "## ",
    "## ",
    "## ",
    "### ",
    "> ",
    "    ",
    "\u{a0}\u{a0}- [-] ",
    "- - ",
    "| ",
];
const WORDS: &[&str] = &[
    "",
    "",
    "Current State",
    "Next Steps",
    "Decisions",
    "Progress",
    "Blockers",
    "Hypotheses",
    "Key Files",
    "Phase 1: Base",
    "Phase 2 ✅",
    "Future work",
    "Legend",
    "1.1 Build",
    "1.2 Test",
    "**T003** Ship",
    "build it",
    "test it",
    "ship it",
    "~~old~~",
    "go (in progress)",
    "Status: done",
    "H1: cache",
    "Last Updated: 2020-01-02 10:00",
    "Session 2020-01-02",
    "`src/a.rs:3`",
    "검색 😀 語",
    "e\u{301}",
    "```",
    "```rust",
    "~~~",
    "---",
    "===",
    "<!--",
    "-->",
    "<!-- a -->",
    "<div>",
    "</div>",
    "| Work | Status |",
    "|---|---|",
    "| a | done |",
    "key: value",
    "**Why:** so",
    "[a](b)",
    "\\",
    "\0\x1b",
    "[",
    "-",
];
const ENDINGS: &[&str] = &["\n", "\n", "\n", "\n", "\n\n", "\n\n", "\r\n", "\r", " ", ""];

/// Markdown built from the pieces that task files are made of, in any order.
pub fn document() -> impl Strategy<Value = String> {
    prop::collection::vec((select(LEADS), select(WORDS), select(ENDINGS)), 0..24).prop_map(|lines| {
        lines
            .iter()
            .flat_map(|&(lead, words, ending)| [lead, words, ending])
            .collect()
    })
}

/// Such a document with a few of its bytes changed.
pub fn mutated() -> impl Strategy<Value = Vec<u8>> {
    (
        document(),
        prop::collection::vec(any::<(prop::sample::Index, u8)>(), 0..4),
    )
        .prop_map(|(text, mutations)| {
            let mut bytes = text.into_bytes();
            for (index, byte) in mutations {
                let at = index.index(bytes.len() + 1);
                bytes.splice(at..bytes.len().min(at + usize::from(byte % 2)), [byte]);
            }
            bytes
        })
}

pub fn state() -> impl Strategy<Value = State> {
    select(&[State::Open, State::Doing, State::Blocked, State::Done, State::Dropped][..])
}

/// The changes of one flag, or of one `--from` note.
pub fn changes() -> impl Strategy<Value = Vec<Change>> {
    // A date that a change brings into a file without one would be that file's own, and be refreshed.
    let undated = |text: &str| text.replace("Last Updated", "Seen");
    let words = || select(WORDS).prop_map(undated);
    let document = || document().prop_map(move |text| undated(&text));
    let text = || prop_oneof![words(), document()];
    let one = prop_oneof![
        (words(), state()).prop_map(|(item, state)| Change::SetState { item, state }),
        (words(), prop::option::of(words()))
            .prop_map(|(text, phase)| Change::Add(vec![NewItem::new(&text, phase.as_deref())])),
        (select(&[Topic::State, Topic::Next][..]), text()).prop_map(|(topic, text)| Change::Replace { topic, text }),
        (words(), text()).prop_map(|(heading, text)| Change::note(&heading, &text)),
        words().prop_map(|text| Change::Hypothesis {
            text: Some(text),
            findings: vec!["Result: no".to_owned()]
        }),
        any::<bool>().prop_map(Change::Pause),
        Just(Change::Reviewed),
    ];
    prop_oneof![6 => one.prop_map(|change| vec![change]), 1 => document().prop_map(|text| note::changes(&Document::new(text), &Vocabulary::default()))]
}
