//! What is asked, and what a good note does.

use serde_json::json;

use super::{CONTEXT, Compaction, TASKS, Told, kiln};
use crate::session::Session;
use crate::support::{assert_has, assert_lacks};

const NOTE: &str = "\
## Current State
The probe is within two degrees.
## Next Steps
1. Plot a test firing
## Constraints
- No new crates
## Blockers
None
## Decisions
- store degrees in tenths.
## Avoid
- Averaging ten reads: it hides spikes
## Checklist
- [x] 1.2 Calibrate it";

#[test]
fn a_note_is_in_the_same_brief_and_one_undo_reverts_it() {
    let sandbox = &kiln();
    sandbox.ok(&["init"]);
    let compaction = Compaction::begin(sandbox);
    assert_has(
        &compaction.request,
        &[
            "Current State: The probe reads low.",
            "- D2: Store degrees in tenths",
            "- [ ] 1.2 Calibrate it",
        ],
    );
    let told = compaction.finish_with_note(NOTE);
    assert_has(
        &told.model,
        &["2 of 4 done", "within two degrees", "No new crates", "hides spikes"],
    );
    assert_eq!(
        told.user,
        "devdocs restored the notes of kiln (2 of 4 done)\ndevdocs saved to kiln from the summary: Current State, \
         Next Steps, Constraints, Avoid, 1 tick. `devdocs undo kiln` reverts it."
    );
    assert_lacks(
        &sandbox.role("kiln", "context"),
        &["reads low", "None", "- store degrees"],
    );
    assert_eq!(compaction.session.prompt("go on with it"), "");

    sandbox.ok(&["undo", "kiln"]);
    compaction.ends(&compaction.tagged(NOTE));
    assert_eq!(sandbox.role("kiln", "context"), CONTEXT);
    assert_eq!(sandbox.role("kiln", "tasks"), TASKS);
}

#[test]
fn the_end_of_the_compaction_is_the_fallback_and_the_next_event_tells_the_user() {
    let sandbox = &kiln();
    let compaction = Compaction::begin(sandbox);
    compaction.session.start("compact");
    compaction.ends(&compaction.tagged(NOTE));
    let tool = json!({"tool_name": "Bash"});
    let told = Told::at(&compaction.session, "PostToolUse", &tool);
    assert_has(&told.user, &["devdocs saved to kiln"]);
    assert_eq!(told.model, "");
    assert_eq!(compaction.session.raw("PostToolUse", &tool), "");
}

#[test]
fn a_retired_entry_leaves_the_brief_and_the_next_request_but_not_the_file() {
    let sandbox = &kiln();
    let told = Compaction::begin(sandbox).finish_with_note(
        "## Decisions\n- Use the interrupt\n## Retired\n- B1: it arrived\n- **D1** — too slow.\n- D9: unknown",
    );
    assert_has(&told.user, &["2 notes retired (1 line left out)"]);
    let request = Compaction::begin(sandbox).request;
    for text in [&told.model, &request] {
        assert_has(text, &["Use the interrupt", "in tenths"]);
        assert_lacks(text, &["new relay", "Poll every", "on the bench"]);
    }
    assert_has(
        &sandbox.role("kiln", "context"),
        &[
            "## Earlier Notes (2026-03-10)\n\n- Retired from Blockers (it arrived): Waiting for the new relay\n",
            "- Retired from Decisions (too slow): Poll every second: the probe is slow\n",
            "- measured on the bench",
        ],
    );
}

#[test]
fn a_paragraph_is_retired_with_all_of_its_lines() {
    let sandbox = &kiln();
    let context = "## Decisions\n\n**Fuel:** gas\n**Why:** it is cheap\n\nStore tenths.\n";
    sandbox.task("kiln", ["", context, TASKS]);
    let told = Compaction::begin(sandbox).finish_with_note("## Retired\n- D1: it ran out");
    assert_has(&told.user, &["1 note retired."]);
    assert_has(
        &sandbox.role("kiln", "context"),
        &["## Decisions\n\nStore tenths.\n", "it is cheap"],
    );
}

#[test]
fn a_line_may_list_several_labels_or_ids() {
    let sandbox = &kiln();
    let note = "## Retired\n- B1, D2: D1 covers both\n## Checklist\n- [x] 1.2, 1.3";
    let told = Compaction::begin(sandbox).finish_with_note(note);
    assert_has(&told.user, &["2 ticks, 2 notes retired."]);
    assert_has(&told.model, &["Poll every second"]);
}

#[test]
fn edits_made_after_the_request_survive() {
    let sandbox = &kiln();
    let compaction = Compaction::begin(sandbox);
    let edited = CONTEXT
        .replace("reads low", "is cracked")
        .replace("new relay", "new relay and fuse");
    sandbox.task("kiln", ["", &edited, &TASKS.replace("Calibrate it", "Replace it")]);
    compaction.finish_with_note(&format!("{NOTE}\n## Retired\n- B1: it arrived"));
    let context = sandbox.role("kiln", "context");
    assert_has(
        &context,
        &[
            "is cracked",
            "within two degrees",
            "- Waiting for the new relay and fuse",
        ],
    );
    assert_has(&sandbox.role("kiln", "tasks"), &["- [ ] 1.2 Replace it"]);
}

#[test]
fn the_last_real_note_counts_even_when_indented_or_fenced() {
    let sandbox = &kiln();
    let compaction = Compaction::begin(sandbox);
    let summary = [
        format!("<analysis>{}</analysis>", compaction.tagged("## Avoid\n- DRAFT")),
        compaction.tagged("## Avoid\n- FIRST TRY"),
        compaction.tagged("    ```markdown\r\n    ## Avoid\r\n    - REAL\r\n    ```"),
        compaction.request.clone(),
    ];
    compaction.finish(&summary.join("\n"));
    let context = sandbox.role("kiln", "context");
    assert_has(&context, &["## Avoid\n\n- REAL\n", "reads low"]);
    assert_lacks(&context, &["DRAFT", "FIRST TRY"]);
}

#[test]
fn the_request_fits_however_large_the_notes_are() {
    let sandbox = &kiln();
    let long = "🔥".repeat(200);
    let lines = |marker: &str| -> String { (0..300).map(|n| format!("{marker} n{n} {long}\n")).collect() };
    let headings = [
        "Current State",
        "Pinned",
        "Constraints",
        "Blockers",
        "Decisions",
        "Avoid",
    ];
    let context = headings.map(|heading| format!("## {heading}\n{}", lines("-"))).concat();
    sandbox.task("kiln", ["", &context, &lines("- [ ]")]);
    let request = Compaction::begin(sandbox).request;
    assert!(request.encode_utf16().count() <= 10_000);
    assert_has(
        &request,
        &["</devdocs-note>", "n299", "more are not shown", "Open items"],
    );
}

#[test]
fn switching_it_off_stops_even_a_note_that_was_asked_for() {
    let sandbox = &kiln();
    let compaction = Compaction::begin(sandbox);
    sandbox.write(".devdocs/config.yaml", "hooks: {autosave: false}");
    compaction.finish_with_note(NOTE);
    assert_eq!(sandbox.role("kiln", "context"), CONTEXT);
    assert_eq!(Compaction::begin(sandbox).request.lines().count(), 2);
}

#[test]
fn the_nudge_is_quieter_once_a_note_has_been_saved() {
    let sandbox = &kiln();
    Compaction::begin(sandbox).finish_with_note(NOTE);
    let session = Session { sandbox, id: "later" };
    session.devdocs(&["continue", "kiln"]);
    let nearly_full = session.payload("", &json!({"context_window": {"used_percentage": 90}}));
    crate::support::feed(sandbox.command(&["statusline"]), nearly_full.to_string()).ok();
    session.reach(119_000);
    assert_eq!(session.edit("a.rs"), "");
    session.reach(120_000);
    assert_has(&session.edit("a.rs"), &["A new session keeps only what is saved"]);
}

#[test]
fn a_request_for_a_person_is_not_retired() {
    let sandbox = &kiln();
    let context = "## Blockers\n\n- Needs a person: sign the permit\n- No relay\n";
    sandbox.write("dev/active/kiln/kiln-context.md", context);
    Compaction::begin(sandbox).finish_with_note("## Retired\n- B1: over\n- B2: over");
    let status = sandbox.ok(&["status", "kiln"]);
    assert_has(&status, &["sign the permit"]);
    assert_lacks(&status, &["No relay"]);
}
