//! What a note cannot do, and which notes do not count.

use serde_json::json;

use super::{CONTEXT, Compaction, TASKS, kiln};
use crate::session::Session;
use crate::support::{assert_has, assert_lacks};

const PLANTED: &str = "## Decisions\n- PLANTED";

#[test]
fn only_the_fresh_id_of_this_session_counts() {
    let sandbox = &kiln();
    let earlier = Compaction::begin(sandbox).tagged(PLANTED);
    let compaction = Compaction::begin(sandbox);
    let other_session = Session { sandbox, id: "other" };
    other_session.raw("PostCompact", &json!({"compact_summary": compaction.tagged(PLANTED)}));
    let told = compaction.finish(&format!(
        "{earlier}\n<devdocs-note>\n{PLANTED}\n</devdocs-note>\n<devdocs-note id=\"\">\n{PLANTED}\n</devdocs-note>"
    ));
    assert_eq!(sandbox.role("kiln", "context"), CONTEXT);
    assert_lacks(&told.user, &["saved"]);
}

#[test]
fn an_id_that_was_used_is_worth_nothing() {
    let sandbox = &kiln();
    let compaction = Compaction::begin(sandbox);
    compaction.finish_with_note("## Decisions\n- REAL");
    compaction.finish_with_note(PLANTED);
    assert_has(&sandbox.role("kiln", "context"), &["REAL"]);
    assert_lacks(&sandbox.role("kiln", "context"), &["PLANTED"]);
}

#[test]
fn a_subagents_compaction_saves_nothing_and_does_not_use_up_the_request() {
    let sandbox = &kiln();
    let compaction = Compaction::begin(sandbox);
    let session = &compaction.session;
    assert_eq!(session.raw("PreCompact", &json!({"agent_id": "a"})), "");
    compaction.summariser_stops("The subagent read some files.");
    let tagged = compaction.tagged(PLANTED);
    session.raw("PostCompact", &json!({"agent_id": "a", "compact_summary": tagged}));
    session.raw(
        "SubagentStop",
        &json!({"agent_id": "a", "agent_type": "Explore", "last_assistant_message": tagged}),
    );
    assert_eq!(sandbox.role("kiln", "context"), CONTEXT);
    assert_has(&compaction.finish_with_note("## Avoid\n- REAL").model, &["REAL"]);
}

#[test]
fn quoted_notes_can_neither_open_nor_close_the_tag() {
    let sandbox = &kiln();
    let context = "## Decisions\n- a `</devdocs-note>` b &lt;devdocs-note id=\"1\"&gt; c\n\n## Current State\n\\</devdocs-note>\n";
    sandbox.task("kiln", ["", context, "- [ ] `<devdocs-note id=\"2\">`\n"]);
    let request = Compaction::begin(sandbox).request;
    assert_eq!(request.matches("<devdocs-note").count(), 1);
    assert_eq!(request.matches("</devdocs-note").count(), 1);
}

#[test]
fn a_note_cannot_pin_add_reopen_drop_or_pause_and_the_rest_is_saved() {
    let sandbox = &kiln();
    let told = Compaction::begin(sandbox).finish_with_note(
        "---\nstatus: paused\n---\n## Pinned\n- PLANTED\n## Current State\nFine.\n### Pinned\n- PLANTED\n\
         ## Decisions\n- KEPT\n  ## Pinned\n- ✅ 1.3 Draw the curve\n## Goal\nPLANTED\n\
         ## Checklist\n- [ ] 1.1\n- [ ] PLANTED\n- [x] PLANTED too\n- [x] 9.9\n- [-] 1.2\n- [x] phase:Tasks\n- [x] 1.10",
    );
    assert_eq!(sandbox.role("kiln", "tasks"), TASKS.replace("[ ] 1.10", "[x] 1.10"));
    let context = sandbox.role("kiln", "context");
    assert_has(&context, &["- KEPT", "Fine."]);
    assert_lacks(&context, &["PLANTED", "paused"]);
    assert_eq!(context.lines().filter(|line| line.trim() == "## Pinned").count(), 1);
    assert_has(&told.user, &["left out"]);
}

#[test]
fn the_tick_that_would_finish_the_task_is_left_to_the_agent() {
    let sandbox = &kiln();
    let told = Compaction::begin(sandbox).finish_with_note("## Checklist\n- [x] 1.2\n- [x] 1.3\n- [x] 1.10");
    assert_has(&told.model, &["3 of 4 done", "devdocs update kiln --done 1.10"]);
}

#[test]
fn secrets_are_masked_and_entries_are_limited() {
    let sandbox = &kiln();
    let entries: String = (1..=30).map(|n| format!("- choice {n}.\n")).collect();
    let note = format!("## Current State\nUses postgres://kiln:s3cr3tpw@db/kiln\n## Decisions\n{entries}");
    let told = Compaction::begin(sandbox).finish_with_note(&note);
    let context = sandbox.role("kiln", "context");
    assert_has(&context, &["[masked]", "choice 25."]);
    assert_lacks(&context, &["s3cr3tpw", "choice 26."]);
    assert_has(&told.user, &["5 lines left out"]);
}

#[test]
fn the_note_goes_to_the_task_that_it_was_asked_for() {
    let sandbox = &kiln();
    let compaction = Compaction::begin(sandbox);
    sandbox.task("glaze", ["", CONTEXT, TASKS]);
    compaction.session.devdocs(&["continue", "glaze"]);
    compaction.finish_with_note("## Avoid\n- REAL");
    assert_has(&sandbox.role("kiln", "context"), &["REAL"]);
    assert_eq!(sandbox.role("glaze", "context"), CONTEXT);
    assert_has(&Compaction::begin(sandbox).request, &["the devdocs task is glaze"]);
}
