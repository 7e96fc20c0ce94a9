//! Each kind of evidence leaves out what it disproves, says why, and spares what only looks alike.

use super::*;

/// The `line reason` of each stale note.
fn reasons(texts: [&str; 3]) -> Vec<String> {
    let task = Task::of(texts);
    let vocabulary = Vocabulary::default();
    let facts = Facts::default();
    let stale = Notes::read(&task, &vocabulary, 8000).brief(&facts, &Shell).stale;
    stale
        .iter()
        .map(|note| format!("{} {:?}", note.line, note.reason))
        .collect()
}

fn with_context(context: &str) -> String {
    brief(["", context, LIST], 8000)
}

#[test]
fn a_step_that_names_only_closed_work_is_left_out() {
    for step in [
        "Do 2.1",
        "Carry on with Task 1.1 today",
        "Begin Phase 1",
        "Write the schema",
        "Finish 1.1 and 2.1",
    ] {
        let context = format!("## Next Steps\n\n- {step}\n- Ask about quotas\n");
        assert_eq!(reasons(["", &context, LIST]), ["3 NamesFinishedWork"], "{step}");
        let text = with_context(&context);
        has(part(&text, "Next"), &["Ask about quotas"]);
        lacks(part(&text, "Next"), &[step]);
    }
}

#[test]
fn a_doubted_step_is_quoted_last_with_its_reason_and_its_details() {
    let text = with_context("## Next Steps\n\n1. Have legal read the Phase 1 texts\n   - Both of them\n");
    assert_eq!(part(&text, "Next"), "- [ ] 2.2 Pull changes");
    assert_eq!(
        part(&text, "May be out of date"),
        "- Have legal read the Phase 1 texts (names finished work)\n  - Both of them"
    );
}

#[test]
fn a_version_a_follow_up_and_open_work_are_no_taken_steps() {
    for step in [
        "Bump the parser to 2.1",
        "Commit Phase 1",
        "Finish 2.1 and 2.2",
        "Begin Phase 7",
    ] {
        has(
            part(&with_context(&format!("## Next Steps\n\n{step}\n")), "Next"),
            &[step],
        );
    }
}

#[test]
fn a_mixed_step_keeps_its_live_clauses() {
    let text = with_context("## Next Steps\n\nDo 2.1; ask about quotas. Finish Task 1.1.\n");
    has(part(&text, "Next"), &["ask about quotas."]);
    lacks(part(&text, "Next"), &["Do 2.1", "Task 1.1"]);
}

#[test]
fn a_list_that_starts_a_finished_phase_is_past_up_to_open_work() {
    let text =
        with_context("## How to resume\n\n1. Get a yes\n2. Start Phase 1\n3. Name the tables\n4. Go on to Phase 2\n");
    lacks(&text, &["Get a yes", "Start Phase 1", "Name the tables"]);
    has(&text, &["Go on to Phase 2"]);
}

#[test]
fn a_status_that_the_ticks_disprove_is_left_out() {
    let context =
        "Status: not started\nCurrent phase: Phase 1\n\n## Status\n\n- Phase 1 is done\n- Phase 1: in progress\n";
    assert_eq!(
        reasons(["", context, LIST]),
        ["1 WorkHasBegun", "2 NamesFinishedWork", "7 NamesFinishedWork"]
    );
    assert_eq!(
        reasons(["", "Status: planning\n", "- [x] Write the plan\n- [ ] Build\n"]),
        [""; 0]
    );
}

#[test]
fn the_commit_of_finished_work_may_be_pending() {
    assert_eq!(
        reasons(["", "## Status\n\nTo commit:\n- Phase 1 (pending)\n", LIST]),
        [""; 0]
    );
}

#[test]
fn within_a_day_the_last_entry_written_counts() {
    for headings in [
        ["2026-02-01 a", "2026-02-03 old", "2026-02-03 new"],
        ["2026-02-03 new", "2026-02-03 old", "2026-02-01 a"],
        ["2026-02-03 16:10 new", "2026-02-03 11:00 old", "2026-02-03 09:30 a"],
        [
            "2026-02-03 (round 3) new",
            "2026-02-03 (round 2) old",
            "2026-02-03 (round 1) a",
        ],
    ] {
        let log =
            headings.map(|heading| format!("## {heading}\n\nReached {}.\n\n", heading.rsplit(' ').next().unwrap()));
        let text = with_context(&log.concat());
        has(part(&text, "State"), &["Reached new."]);
        lacks(&text, &["Reached old.", "Reached a."]);
    }
}

#[test]
fn an_old_entry_keeps_its_rules_and_decisions_until_they_are_taken_back() {
    let text = with_context(
        "## Session 1\n\n- Wired the client\n- Never retry a delete\n- Decision: compress uploads with brotli\n\n\
         ## Session 2\n\nWe no longer compress uploads.\n",
    );
    has(&text, &["Never retry a delete"]);
    lacks(&text, &["Wired the client", "brotli"]);
}

#[test]
fn what_is_settled_or_went_well_is_left_out() {
    let context = "## Open Questions\n\n- Which port? (resolved)\n- Fixed width or fluid?\n\n### Answered\n\n- Which host?\n\n\
                   ## Lessons\n\n### What worked\n\n- Pairing\n\n### What did not work\n\n- Polling\n";
    assert_eq!(reasons(["", context, LIST]), ["3 Settled", "6 Settled", "12 WentWell"]);
    has(&with_context(context), &["Fixed width or fluid?", "Polling"]);
}

#[test]
fn struck_text_is_left_out_and_its_replacement_stays() {
    let text = with_context(
        "## Key decisions\n\n- ~~Poll~~ Use a queue\n- Wait ~~five~~ ten seconds\n- ~~Shard~~: too costly\n- Keep `a ~~b~~`\n\n\
         ## ~~Cache design~~\n\nTwo tiers.\n",
    );
    assert_eq!(
        part(&text, "Decisions"),
        "- Use a queue\n- Wait ten seconds\n- Keep `a ~~b~~`"
    );
    lacks(&text, &["Cache design", "Two tiers", "Left out"]);
}

#[test]
fn the_checklist_takes_over_from_the_plan() {
    let plan = "## Phase 1: Store\n\nOne table a notebook.\n\n## Phase 2: Sync\n\nPages of fifty.\n\n\
                | Work | Status |\n|---|---|\n| Upload | Pending |\n";
    assert_eq!(reasons([plan, "", LIST]), ["1 PlanCarriedOut", "9 ReplacedByChecklist"]);
    assert_eq!(reasons([plan, "", ""]), [""; 0]);
}

#[test]
fn only_a_decision_for_another_option_overrules_the_plan() {
    let plan = "## Option A: Poll\n\n## Option B: Push\n\n## Recommendation\n\nTake Option A.\n";
    assert_eq!(
        reasons([plan, "## Decisions\n\n- Option B, for its speed\n", LIST]),
        ["5 Overruled"]
    );
    assert_eq!(
        reasons([plan, "## Decisions\n\n- Option A, for its ease\n", LIST]),
        [""; 0]
    );
    assert_eq!(reasons([plan, "## Decisions\n\n- Rejected Option B\n", LIST]), [""; 0]);
}
