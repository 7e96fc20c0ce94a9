//! What the brief opens with, and what a cut may not change.

use super::*;
use crate::brief::layout::OPENING_UNITS;

fn opening(brief: &str) -> String {
    brief.chars().take(OPENING_UNITS).collect()
}

fn sentences(subject: &str) -> String {
    repeat(20, |n| format!("{subject} number {n} takes a sentence of its own. "))
}

#[test]
fn no_long_note_pushes_another_out_of_the_opening() {
    let plan = format!("## Goal\n\n{}\n", sentences("Aim"));
    let context = ["Pinned", "Current State", "Next Steps", "Blockers"]
        .map(|heading| format!("## {heading}\n\n{}\n\n", sentences(heading)))
        .concat();
    for budget in [1500, 2500, 8000] {
        let text = brief([&plan, &context, LIST], budget);
        has(
            &opening(&text),
            &[
                "Goal: Aim number 1 ",
                "## Next\nNext Steps number 1 ",
                "\nNext item: 2.2 Pull changes\n## State\nCurrent State number 1 ",
                "## Blockers\nBlockers number 1 ",
            ],
        );
        has(&text, &["Pinned number 1 "]);
    }
    let text = brief([&plan, &context, LIST], 8000);
    assert_eq!(text.matches("takes a sentence of its own.").count(), 100, "{text}");
    assert!(text.find("## Pinned") < text.find("## Goal, continued"), "{text}");
}

#[test]
fn code_that_the_opening_divides_is_fenced_on_both_sides() {
    let trace = repeat(200, |n| format!("at frame {n}\n"));
    let context = format!("## Current State\n\n```\n{trace}```\n\n## Blockers\n\n- No test device\n");
    let text = brief(["", &context, LIST], 8000);
    has(
        &opening(&text),
        &["at frame 1\n", "\n```\n## Blockers\n- No test device"],
    );
    has(&text, &["## State, continued\n```\nat frame ", "at frame 200\n```\n"]);
}

#[test]
fn the_action_is_one_step_with_its_command() {
    let context = "## Next Steps\n\nReplay the log:\n\n```\nsync --replay\n```\n\nTag the release.\n";
    let text = brief(["", context, LIST], 8000);
    has(part(&text, "Next"), &["Replay the log:", "sync --replay"]);
    assert_eq!(part(&text, "Next, continued"), "Tag the release.");
}

#[test]
fn commands_and_finished_work_do_not_come_before_the_step() {
    let context = "## Resuming\n\n```\ngit pull\n```\n\n`make dev`\n\n### Finished today\n\n- The push queue\n\n\
        ### Still to write\n\n- A timeout for pulls\n";
    assert_eq!(
        part(&brief(["", context, LIST], 8000), "Next"),
        "Resuming:\n  Still to write:\n    - A timeout for pulls\nNext item: 2.2 Pull changes"
    );
    let context = "**Next:** the queue is DONE, with tests; retries ✅; time out a slow pull\n";
    has(
        &brief(["", context, LIST], 8000),
        &["## Next\nthe queue is DONE, with tests; retries ✅; time out a slow pull\n"],
    );
    let context = "**Next:** once the queue is DONE, tag it; tell the testers\n";
    has(&brief(["", context, LIST], 8000), &["## Next\nonce the queue"]);
}

#[test]
fn the_next_item_is_the_action_where_no_note_gives_one_and_blocked_items_are_blockers() {
    let text = brief(["", "", &format!("{LIST}- [!] 2.3 Sign the build\n")], 8000);
    assert_eq!(part(&text, "Next"), "- [ ] 2.2 Pull changes");
    assert_eq!(part(&text, "Blockers"), "- [!] 2.3 Sign the build");
    let text = brief(["", "## Next Steps\n\nPull changes in pages\n", LIST], 8000);
    assert_eq!(part(&text, "Next"), "Pull changes in pages");
}

#[test]
fn an_announced_list_is_shown_whole_unless_a_mark_says_otherwise() {
    let faults = repeat(4, |n| {
        format!("{n}. Fault {n} loses an edit when two devices save at once\n")
    });
    let plan = format!("## Summary\n\nThe work mends four faults:\n\n{faults}");
    let decisions = repeat(40, |n| format!("- Store {n} must keep its own clock\n"));
    for budget in (500..1500).step_by(37) {
        let text = brief([&plan, &format!("## Decisions\n{decisions}"), LIST], budget);
        let shown = text.matches("loses an edit").count();
        let is_marked = shown == 0 || text.contains("four faults: …\n");
        assert!(shown == 4 || is_marked && budget < 900, "{text}");
    }
}

#[test]
fn a_decision_that_answers_its_context_stays_after_it() {
    let context =
        "## Decisions\n\n### One queue will do\n\n**Doubt:** A queue may be too slow.\n**Decision:** It is not.\n";
    has(
        &brief(["", context, LIST], 8000),
        &["- One queue will do\n  Doubt: A queue may be too slow.\n  Decision: It is not.\n"],
    );
}

#[test]
fn constraints_come_before_the_sixtieth_decision() {
    let decisions = repeat(90, |n| format!("- Store {n} must keep its own clock\n"));
    let constraints = repeat(15, |n| format!("- Device {n} stays on the old protocol\n"));
    let context = format!("## Decisions\n{decisions}## Constraints\n{constraints}");
    let text = brief(["", &context, LIST], 2600);
    has(&text, &[&constraints]);
    assert!(text.matches("own clock").count() < 60, "{text}");
}

#[test]
fn spare_room_goes_to_saved_notes_and_not_to_filler() {
    let plan = "## Approach\n\nPull in pages.\n\nEffort: two days\n\n## Timeline\n\n- The beta must ship in May\n";
    let text = brief([plan, "", LIST], 8000);
    has(&text, &["Pull in pages.", "## Left out"]);
    lacks(&text, &["two days", "in May"]);

    let areas = repeat(300, |n| format!("## Area {n}\n\nThe module holds helper {n}.\n\n"));
    assert!(utf16_len(&brief([&areas, "", LIST], 8000)) < 6000);
    let files = repeat(200, |n| format!("- src/sync/part_{n}.rs: one step\n"));
    has(
        &brief([&areas, &format!("## Key Files\n\n{files}"), LIST], 8000),
        &[&files],
    );
}

#[test]
fn work_that_was_set_aside_is_not_given_as_an_order() {
    let list = "## Build\n- [x] 1.1 Write the schema\n## Future work\n- [ ] 2.1 Sync over Bluetooth\n";
    has(
        part(&brief(["", "", list], 8000), "Next"),
        &["Only work that was set aside is open, first 2.1"],
    );
}

#[test]
fn the_step_that_is_labelled_next_leads_among_prose() {
    let context = "## Quick Resume\n\nThe store works on the laptop.\n\nNext: try it on the phone.\n";
    let text = brief(["", context, LIST], 8000);
    has(part(&text, "Next"), &["try it on the phone"]);
    lacks(part(&text, "Next"), &["on the laptop"]);
}

#[test]
fn an_explanation_of_why_nothing_blocks_is_no_blocker() {
    let context = "## Blockers\n\nNone currently. The quota was raised on Monday.\n";
    lacks(&brief(["", context, LIST], 8000), &["## Blockers"]);
}

#[test]
fn a_label_with_a_remark_gives_the_action_and_no_other_item_is_offered_for_a_tick() {
    let context = "## Status\n\n**Next steps — only the owner can take these, and no code is left to write:**\n- Sign the contract\n";
    let text = brief(["", context, LIST], 8000);
    has(&text, &["## Next\n", "--done ITEM "]);
    assert!(text.find("Sign the contract") < text.find("Next item: 2.2"), "{text}");
}

#[test]
fn the_plans_account_of_the_time_before_the_work_is_doubted_once_it_has_begun() {
    let plan =
        "## Background\n\nNotes cannot be pushed.\n\n## Target\n\n| Area | Today |\n|---|---|\n| Schema | ❌ none |\n";
    let text = brief([plan, "", LIST], 8000);
    let (current, doubted) = text.split_once("## May be out of date").unwrap();
    has(doubted, &["cannot be pushed", "❌ none"]);
    assert!(
        !current.contains('❌') && !current.contains("cannot be pushed"),
        "{text}"
    );
    assert!(!brief([plan, "", "- [ ] 1.1 Write the schema\n"], 8000).contains("out of date"));
}
