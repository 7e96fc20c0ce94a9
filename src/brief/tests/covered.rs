//! Notes that the checklist disproves in other words than their own, and true ones that look alike.

use super::*;

const WORK: &str = "## Phase 1: Store\n- [x] Schema 7, with the `note_tags` table\n- [x] Index rebuild on start\n\
                    - [x] Add `src/store.rs`\n- [x] Run tests for the store\n\
                    ## Phase 2: Sync\n- [x] Fix the lost cursor\n- [ ] Paging in `src/sync.rs`\n";

fn with_context(context: &str) -> String {
    brief(["", context, WORK], 8000)
}

#[test]
fn a_short_form_of_a_done_item_is_a_taken_step() {
    for step in ["Schema 7", "Index rebuild", "Create `src/store.rs` module"] {
        let text = with_context(&format!("## Next Steps\n\n- {step}\n- Ask about quotas\n"));
        lacks(part(&text, "Next"), &[step]);
        has(part(&text, "Next"), &["Ask about quotas"]);
    }
    for step in [
        "Schema 8",
        "Run tests",
        "Profile `src/store.rs`",
        "Create `src/sync.rs`",
    ] {
        has(
            part(&with_context(&format!("## Next Steps\n\n- {step}\n")), "Next"),
            &[step],
        );
    }
}

#[test]
fn a_list_of_mostly_taken_steps_keeps_only_open_work() {
    let steps = "1. Schema 7\n2. Index rebuild\n3. Create `src/store.rs`\n4. Wire it up\n5. Try paging by fifty\n";
    let text = with_context(&format!("## Next actions for the store\n\n{steps}"));
    lacks(&text, &["Wire it up"]);
    has(&text, &["Try paging by fifty"]);
    has(&with_context(&format!("## Next Steps\n\n{steps}")), &["Wire it up"]);
}

#[test]
fn a_partly_taken_list_loses_to_an_intact_one() {
    let old = "## Next actions for the store\n\n1. Schema 7\n2. Index rebuild\n3. Wire it up\n4. Name the keys\n";
    has(&with_context(old), &["Wire it up"]);
    let text = with_context(&format!("## Next Steps\n\n1. Ask about quotas\n\n{old}"));
    lacks(&text, &["Wire it up"]);
    has(&text, &["Ask about quotas"]);
}

#[test]
fn what_done_items_name_is_not_missing() {
    let text = with_context(
        "## Key Files\n\n| File | Use | Status |\n|---|---|---|\n| `src/store.rs` | Saves. Needs `note_tags` too. | Not created |\n\
         | `src/sync.rs` | Syncs | Not written |\n\n## Status\n\n- ❌ `note_tags` table\n- ❌ `src/store.rs` crashes\n\
         - Phase 2 has not started yet\n- Phase 2 review has not started\n",
    );
    lacks(&text, &["Not created", "Needs", "❌ `note_tags`", "started yet"]);
    has(&text, &["Saves.", "Not written", "crashes", "review has not started"]);
}

#[test]
fn a_contradicted_state_yields_to_a_dated_update() {
    let state = "## Status\n\nDrafted on 2026-03-01. Phase 2 has not started.\n";
    has(&with_context(state), &["Drafted"]);
    lacks(
        &with_context(&format!("{state}\n## Update 2026-03-02\n\nCursors hold.\n")),
        &["Drafted"],
    );
}

#[test]
fn counts_kept_by_hand_are_left_out() {
    let text = with_context(
        "Progress: 1 / 9 (11%)\nStatus: on track, 40/41 tests pass\n\n\
         ## Tally\n\n| Phase | Progress |\n|---|---|\n| Sync | 35% |\n",
    );
    lacks(&text, &["11%", "35%"]);
    has(&text, &["on track, 40/41 tests pass"]);
    has(&with_context("## Current State\n\nProgress: 1/9\n"), &["Progress: 1/9"]);
}

#[test]
fn a_pause_ends_with_a_later_active_status() {
    let list = format!("## Status\n\nPhase: parked (2026-02-01)\n\n{WORK}");
    let context = |date| format!("Status: active since {date}\n\n## When to start\n\nOnce disks arrive.\n");
    lacks(&brief(["", &context("2026-03-01"), &list], 8000), &["parked", "disks"]);
    has(&brief(["", &context("2026-01-01"), &list], 8000), &["parked"]);
}

#[test]
fn the_symptom_of_a_mended_bug_is_no_error_to_chase() {
    let context = "## Symptoms\n\nThe list jumps.\n";
    assert_eq!(part(&with_context(context), "Error signature"), "");
    let text = brief(["", context, "- [ ] Fix the lost cursor\n"], 8000);
    has(part(&text, "Error signature"), &["The list jumps."]);
}

#[test]
fn an_appended_note_may_start_like_a_step() {
    has(
        &with_context("## Notes\n\n- Start Phase 1 servers by hand\n"),
        &["servers by hand"],
    );
}

#[test]
fn a_pending_commit_of_a_finished_phase_stays() {
    let context = "## Status\n\n### Commits\n\n- (pending) - store: finish Phase 1\n";
    has(&with_context(context), &["finish Phase 1"]);
}

#[test]
fn a_step_names_an_item_only_with_one_of_its_words() {
    let list = "- [x] 1. Write the schema\n- [ ] 2. Pull changes\n";
    let with_step = |step: &str| brief(["", &format!("## Next Steps\n\n- {step}\n"), list], 8000);
    lacks(&with_step("Finish step 1 (the schema)"), &["Finish step 1"]);
    has(&with_step("Finish step 1 of the rollout"), &["Finish step 1"]);
}
