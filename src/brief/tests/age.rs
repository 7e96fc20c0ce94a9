//! What has been overtaken is not offered as current.

use super::*;

#[test]
fn the_newest_sitting_counts_wherever_it_stands() {
    let dated = |n: usize| {
        format!(
            "## 2026-02-0{n}\n\nReached {n}.\n\n### Next steps\n- Step after {n}\n\n### Decisions\n- Choice of day {n}\n"
        )
    };
    let numbered = |n: usize| {
        format!(
            "## Session {n}\n\nReached {n}.\n\n**Next steps:**\n- Step after {n}\n\n**Decision:** Choice of day {n}\n"
        )
    };
    for order in [[1, 2, 3], [3, 2, 1], [1, 3, 2]] {
        for log in [order.map(dated), order.map(numbered)] {
            let text = brief(["", &log.concat(), LIST], 8000);
            has(part(&text, "Next"), &["Step after 3"]);
            has(part(&text, "State"), &["Reached 3."]);
            lacks(part(&text, "State"), &["Reached 1.", "Reached 2."]);
            lacks(&text, &["Step after 1", "Step after 2"]);
            has(part(&text, "Decisions"), &["Choice of day 1", "Choice of day 3"]);
        }
    }
}

#[test]
fn of_dated_bullets_the_newest_gets_the_room() {
    let log = repeat(28, |n| {
        format!("- 2026-02-{n:02}: on that day the work reached the mark numbered {n}\n")
    });
    let text = brief(["", &format!("## Work log\n\n{log}"), LIST], 700);
    has(&text, &["numbered 28"]);
    lacks(&text, &["numbered 1\n"]);
}

#[test]
fn a_plan_does_not_speak_of_now_once_work_has_begun() {
    let plan = "**Status:** draft\n\n## Current State\n\nNo store exists.\n\n## Next Steps\n\n1. Get approval\n";
    let text = brief([plan, "", LIST], 8000);
    lacks(&text, &["## State", "Get approval", "draft", "No store"]);
    has(
        part(&brief([plan, "", "- [ ] Start\n"], 8000), "Next"),
        &["Get approval"],
    );
}

#[test]
fn saved_next_steps_replace_those_of_an_older_file_or_sitting() {
    let context = "Last Updated: 2026-03-05\n\n## Next Steps\n\n1. Merge on pull\n\n## Session of 2026-03-01\n\n### Next\n- Old one\n";
    let tasks = format!("Last Updated: 2026-03-02\n\n**Next step:** Older one\n\n{LIST}## Up next\n\nOldest one\n");
    let text = brief(["", context, &tasks], 8000);
    assert_eq!(part(&text, "Next"), "1. Merge on pull\nNext item: 2.2 Pull changes");
    lacks(&text, &["Old one", "Older one", "Oldest one"]);
}

#[test]
fn steps_for_a_finished_phase_do_not_lead() {
    let text = brief(["", "## Quick resume\n\nStart Phase 1 with the schema.\n", LIST], 8000);
    assert_eq!(part(&text, "Next"), "- [ ] 2.2 Pull changes");
    has(part(&text, "May be out of date"), &["Start Phase 1 with the schema."]);
    has(
        part(
            &brief(
                ["", "## Quick resume\n\nPhase 1 is in, so start Phase 2.\n", LIST],
                8000,
            ),
            "Next",
        ),
        &["Phase 2"],
    );
}

#[test]
fn steps_that_were_taken_are_left_out() {
    let context =
        "## Next actions\n\n- 2.1 push changes\n- ~~Ask for keys~~\n- ✅ Tag it\n- [x] Lint\n- Merge on pull\n";
    assert_eq!(
        part(&brief(["", context, LIST], 8000), "Next"),
        "- Merge on pull\nNext item: 2.2 Pull changes"
    );
}

#[test]
fn a_task_that_is_not_live_is_not_offered_as_work() {
    let paused = brief(["", "---\nstatus: paused\n---\n", LIST], 500);
    has(&paused, &["2 of 3 done, paused", "item 2.2", "--unpause"]);
    let finished = brief(["", "", "- [x] All of it\n"], 500);
    has(&finished, &["1 of 1 done, finished", "devdocs archive demo"]);
    lacks(&(paused + &finished), &["Record progress"]);
}

#[test]
fn a_heading_dates_what_files_without_an_account_of_progress_describe() {
    let plan = "## Approach\n\nThe store gets a table for each peer.\n";
    let context = "## Key Files\n- `store.rs`: to create\n\n## Decisions\n- One writer\n";
    let dated = [
        "## From the plan (as of planning)\n",
        "## Key files (may predate the ticked work)\n",
    ];
    let text = brief([plan, context, LIST], 8000);
    has(&text, &dated);
    has(&text, &["## Decisions\n"]);
    lacks(&brief([plan, context, "- [ ] Start\n"], 8000), &dated);
    let followed = format!("## Current State\n\nPushing works.\n\n{context}");
    has(&brief([plan, &followed, LIST], 8000), &["## Key files\n"]);
}

#[test]
fn the_limits_of_the_code_before_the_work_are_dated_and_rules_are_not() {
    let limits = "## Current State\n\n### Current Limitations\n- Nothing is synced\n";
    has(
        &brief([limits, "", LIST], 8000),
        &["## Constraints (as of planning)\n", "Nothing is synced"],
    );
    let rules = "## Constraints\n- Keep the format\n";
    has(&brief([rules, "", LIST], 8000), &["## Constraints\n- Keep the format"]);
}

#[test]
fn a_status_from_planning_yields_to_the_one_beside_the_ticks() {
    let context = "# Sync\n\n**Status:** the design is with the team\n";
    let tasks = format!("## Status\n\nPushing works.\n\n{LIST}");
    let text = brief(["", context, &tasks], 8000);
    lacks(part(&text, "State"), &["the design is with the team"]);
    has(part(&text, "May be out of date"), &["the design is with the team"]);
}
