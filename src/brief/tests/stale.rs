//! Structure removes what it disproves, words only doubt, and both spare what only looks alike.

use proptest::prelude::*;

use super::*;
use crate::edit::tests::generate;

/// The `line reason` of each stale note.
fn reasons(texts: [&str; 3]) -> Vec<String> {
    let task = Task::of(texts);
    let vocabulary = Vocabulary::default();
    let facts = Facts::default();
    let mut stale = Notes::read(&task, &vocabulary, 8000).brief(&facts, &Shell).stale;
    stale.sort_by_key(|note| note.line);
    stale
        .iter()
        .map(|note| format!("{} {:?}", note.line, note.reason))
        .collect()
}

const DOUBTED: &str = "May be out of date";

fn with_context(context: &str) -> String {
    brief(["", context, LIST], 8000)
}

#[test]
fn a_step_that_names_only_closed_work_is_left_out() {
    for step in ["Do 2.1", "Begin Phase 1", "Write the schema", "Finish 1.1 and 2.1"] {
        let context = format!("## Next Steps\n\n- {step}\n- Ask about quotas\n");
        assert_eq!(reasons(["", &context, LIST]), ["3 NamesFinishedWork"], "{step}");
        let text = with_context(&context);
        has(part(&text, "Next"), &["Ask about quotas"]);
        lacks(&text, &[step]);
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
fn no_clause_is_cut_out_of_a_step() {
    let step = "Ask legal to approve the Phase 1 texts; we cannot ship without it";
    let text = with_context(&format!("## Next Steps\n\n- {step}\n"));
    assert_eq!(part(&text, "Next"), "- [ ] 2.2 Pull changes");
    assert_eq!(part(&text, DOUBTED), format!("- {step} (names finished work)"));

    let step = "Ask about quotas. They came up in Phase 1.";
    has(
        part(&with_context(&format!("## Next Steps\n\n{step}\n")), "Next"),
        &[step],
    );
}

#[test]
fn a_list_that_starts_a_finished_phase_is_doubted_up_to_open_work() {
    let text = with_context(
        "## Next actions for the store\n\n1. Get a yes\n2. Start Phase 1\n3. Name the tables\n4. Go on to Phase 2\n",
    );
    has(part(&text, DOUBTED), &["Get a yes"]);
    lacks(&text, &["Start Phase 1"]);
    has(part(&text, "Next"), &["Go on to Phase 2"]);
}

#[test]
fn steps_under_the_heading_of_a_finished_phase_keep_that_heading_and_their_decisions() {
    let text = with_context("## Next steps for Phase 1\n\n- Name the tables\n\nDecision: one table a notebook\n");
    has(
        part(&text, DOUBTED),
        &["- Next steps for Phase 1: Name the tables (names finished work)"],
    );
    has(part(&text, "Decisions"), &["one table a notebook"]);
}

#[test]
fn the_section_stays_short_and_the_rest_is_named() {
    let steps = repeat(9, |n| format!("- Have reader {n} check the Phase 1 texts\n"));
    let text = with_context(&format!("## Up next\n\n{steps}"));
    has(part(&text, DOUBTED), &["reader 6", "… 3 more"]);
    has(part(&text, "Left out"), &["demo-context.md:9-11"]);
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
fn a_step_names_an_item_only_with_one_of_its_words() {
    let list = "- [x] 1. Write the schema\n- [ ] 2. Pull changes\n";
    let reasons_for = |step: &str| reasons(["", &format!("## Next Steps\n\n- {step}\n"), list]);
    assert_eq!(reasons_for("Finish step 1 (the schema)"), ["3 NamesFinishedWork"]);
    assert_eq!(reasons_for("Finish step 1 of the rollout"), [""; 0]);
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
fn an_old_entry_keeps_its_rules_and_decisions_whatever_later_words_say() {
    let text = with_context(
        "## Session 1\n\n- Wired the client\n- Never retry a delete\n- Decision: compress uploads with brotli\n\n\
         ## Session 2\n\nWe no longer compress uploads.\n",
    );
    has(&text, &["Never retry a delete", "brotli"]);
    lacks(&text, &["Wired the client"]);
}

#[test]
fn what_is_called_settled_or_went_well_is_only_named() {
    let context = "## Open Questions\n\n- Which port? (resolved)\n- Fixed width or fluid?\n\n### Answered\n\n- Which host?\n\n\
                   ## Lessons\n\n### What worked\n\n- Pairing\n\n### What did not work\n\n- Polling\n";
    let text = with_context(context);
    lacks(&text, &["Which host?", "Pairing"]);
    lacks(part(&text, "Open questions"), &["Which port?"]);
    has(&text, &["Fixed width or fluid?", "Polling", "## Left out"]);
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
        ["7 Overruled"]
    );
    assert_eq!(
        reasons([plan, "## Decisions\n\n- Option A, for its ease\n", LIST]),
        [""; 0]
    );
    assert_eq!(reasons([plan, "## Decisions\n\n- Rejected Option B\n", LIST]), [""; 0]);
}

/// Words that sound like closed work or a retraction. Each is made part of a longer step or rule.
const MISLEADING: &[&str] = &[
    "start Phase 1",
    "do 2.1",
    "finish Task 1.1",
    "write the schema",
    "push changes",
    "planning",
    "not started",
    "resolved",
    "no longer import the database",
    "create `src/store.rs`",
];
const HEADINGS: &[&str] = &[
    "Next Steps",
    "Next steps for Phase 1",
    "How to resume",
    "Status: planning",
    "Current State",
    "Blockers",
    "Constraints",
    "Notes",
];

proptest! {
    #![proptest_config(generate::config())]

    /// No note here is ticked, struck or dated, and each says more than the name of closed work.
    #[test]
    fn a_step_or_a_rule_is_quoted_whole_or_named_as_left_out(
        sections in prop::collection::vec(
            (
                prop::sample::select(HEADINGS),
                prop::sample::select(&["- ", "1. ", ""][..]),
                prop::collection::vec(
                    (prop::sample::select(MISLEADING), prop::sample::select(&[" ", "; ", ". ", ", then "][..])),
                    1..5,
                ),
            ),
            1..5,
        ),
        budget in prop_oneof![700..1500_usize, Just(8000)],
    ) {
        let rule = "Never import into the production database".to_owned();
        let mut context = format!("## Session 1\n\n{rule}\n\n## Session 2\n\nWe no longer import the database.\n\n");
        let mut notes = vec![(3, rule)];
        for (heading, marker, entries) in sections {
            context += &format!("## {heading}\n\n");
            for (words, joint) in entries {
                let line = context.lines().count() + 1;
                let note = format!("{words}{joint}tell customer c{line}x");
                context += &format!("{marker}{note}\n\n");
                notes.push((line, note));
            }
        }
        let task = Task::of(["", &context, LIST]);
        let vocabulary = Vocabulary::default();
        let facts = Facts::default();
        let brief = Notes::read(&task, &vocabulary, budget).brief(&facts, &Shell);
        for (line, note) in notes {
            let mut gaps = brief.left_out.iter();
            let is_named = gaps.any(|gap| gap.file.ends_with("context.md") && (gap.from..=gap.to).contains(&line));
            prop_assert!(brief.text.contains(&note) || is_named, "{note:?} of\n{context}\nis not in\n{}", brief.text);
        }
    }
}
