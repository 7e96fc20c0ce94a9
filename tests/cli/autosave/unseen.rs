//! The summariser is shown the saved text, and its note changes only what it was shown whole.

use super::{CONTEXT, Compaction, TASKS, kiln};
use crate::support::{Sandbox, assert_has, assert_lacks};

fn with_context(context: &str) -> Sandbox {
    let sandbox = kiln();
    sandbox.task("kiln", ["", context, TASKS]);
    sandbox
}

#[test]
fn the_request_has_the_saved_text_word_for_word() {
    let context = "## Next Steps\n\n1. Run `load < seed.sql`\n\n```sh\nmake  -j2 <in\n```\n\n\
                   ## Decisions\n\n- Keep a *Vec<u8>*, see [the log](log.md)\n  - it is __init__'s\n";
    for context in [context.to_owned(), context.replace('\n', "\r\n")] {
        let sandbox = &with_context(&context);
        assert_has(
            &Compaction::begin(sandbox).request,
            &[
                "Next Steps:\n  1. Run `load < seed.sql`\n\n  ```sh\n  make  -j2 <in\n  ```\n",
                "- D1: Keep a *Vec<u8>*, see [the log](log.md)\n    - it is __init__'s\n",
            ],
        );
    }
}

#[test]
fn a_text_that_was_not_shown_whole_stays_under_the_latest_notes() {
    let long = format!("{}The relay is welded shut.", "A sensor reads well. ".repeat(200));
    for saved in [
        long.as_str(),
        "It uses postgres://kiln:s3cr3tpw@db/kiln",
        "It parses <summary> tags.",
        "- It heats.\n\n<!-- ask about the fuse -->\n\n- It cools.",
    ] {
        let sandbox = &with_context(&format!("## Current State\n\n{saved}\n\n## Avoid\n\n- Quenching\n"));
        let compaction = Compaction::begin(sandbox);
        assert_has(&compaction.request, &["Current State (this text stays"]);
        assert_lacks(&compaction.request, &["s3cr3tpw", "the fuse"]);
        assert_has(
            &compaction.finish_with_note("## Current State\nFIRST").model,
            &["FIRST"],
        );
        let compaction = Compaction::begin(sandbox);
        assert_has(&compaction.request, &["Current State: FIRST\n"]);
        compaction.finish_with_note("## Current State\nSECOND");
        let context = sandbox.role("kiln", "context");
        assert_has(&context, &["## Current State\n\nSECOND\n\n<!--", saved]);
        assert_lacks(&context, &["FIRST", "Earlier"]);
    }
}

#[test]
fn the_longest_texts_that_a_note_saves_are_replaced_by_the_next() {
    let sandbox = &kiln();
    let long = "slowly ".repeat(500);
    Compaction::begin(sandbox).finish_with_note(&format!("## Current State\n{long}\n## Next Steps\n{long}"));
    Compaction::begin(sandbox).finish_with_note("## Current State\nHot.\n## Next Steps\n1. Cool it");
    assert_lacks(&sandbox.role("kiln", "context"), &["slowly"]);
}

#[test]
fn an_entry_that_was_cut_or_masked_cannot_be_retired() {
    let context = format!(
        "## Decisions\n\n- {}\n- Use postgres://kiln:s3cr3tpw@db/kiln\n- {}\n",
        "long ".repeat(400).trim(),
        "fits ".repeat(120).trim()
    );
    let sandbox = &with_context(&context);
    let compaction = Compaction::begin(sandbox);
    assert_has(
        &compaction.request,
        &["\n- long long", "\n- Use postgres", "\n- D3: fits"],
    );
    let told = compaction.finish_with_note("## Retired\n- D1: old\n- D2: old");
    assert_has(&told.user, &["2 lines left out"]);
    assert_eq!(sandbox.role("kiln", "context"), context);
}

#[test]
fn a_decision_with_a_heading_is_shown_and_retired_whole() {
    let rest = "### Use tabs\n- it is habit\n- it is short\n\n### Storage\n- Tenths\n- One file\n";
    let sandbox = &with_context(&format!("## Decisions\n\n### Use Redis\n**Why:** it is fast\n\n{rest}"));
    let compaction = Compaction::begin(sandbox);
    assert_has(
        &compaction.request,
        &[
            "- D1: Use Redis\n  **Why:** it is fast\n",
            "- D2: Use tabs\n  - it is habit\n",
            "- D4: (Storage) One file\n",
        ],
    );
    let told = compaction.finish_with_note("## Retired\n- D1: too big");
    assert_lacks(&told.model, &["Redis"]);
    assert_has(
        &sandbox.role("kiln", "context"),
        &[
            &format!("## Decisions\n\n{rest}"),
            "- Retired from Decisions (too big): Use Redis\n  **Why:** it is fast\n",
        ],
    );
}

#[test]
fn a_box_ticks_only_under_checklist_and_is_text_elsewhere() {
    let sandbox = &kiln();
    Compaction::begin(sandbox).finish_with_note(
        "## Current State\n- [x] 1.2 partly, tests fail\n## Next Steps\n- [ ] Tighten the cable\n\
         ## Decisions\n- [x] 1.3 is drawn by hand\n## Checklist\n- [x] 1.10",
    );
    assert_eq!(sandbox.role("kiln", "tasks"), TASKS.replace("[ ] 1.10", "[x] 1.10"));
    assert_has(
        &sandbox.role("kiln", "context"),
        &[
            "1.2 partly, tests fail",
            "\n- Tighten the cable",
            "1.3 is drawn by hand",
        ],
    );
}

#[test]
fn unchanged_replaces_nothing() {
    let sandbox = &kiln();
    for words in [
        "Unchanged.",
        "1. _(no changes)_",
        "Same as before",
        "N/A",
        "…",
        "変更なし",
        "Unverändert.",
        "변경 없음",
        "Inchangé",
    ] {
        Compaction::begin(sandbox).finish_with_note(&format!("## Current State\n{words}\n## Decisions\nUnchanged."));
        assert_eq!(sandbox.role("kiln", "context"), CONTEXT, "{words}");
    }
    Compaction::begin(sandbox).finish_with_note("## Current State\nUnchanged, but the relay clicks.");
    assert_has(&sandbox.role("kiln", "context"), &["reads low", "the relay clicks"]);
    Compaction::begin(sandbox).finish_with_note("## Current State\nAn empty kiln heats, with the wiring unchanged.");
    assert_lacks(&sandbox.role("kiln", "context"), &["reads low", "clicks", "<!--"]);
}
