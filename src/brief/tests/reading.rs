//! What is found in the files, and how it is worded.

use super::*;
use crate::markdown::Document;
use crate::task::{Role, TaskFile};

#[test]
fn a_small_task_is_quoted_whole() {
    let plan = "# demo: plan\n\n## Goal\n\nNotes stay in step across devices.\n\n## Approach\n\n<!-- How. -->\n";
    let context = "# demo: context\n\nLast Updated: 2026-03-01\n\n## Progress\n\n- [x] Phase 1: Store\n- [ ] Phase 2: Sync\n\n\
        ## Current State\n\nPush works.\n\n## Next Steps\n\n1. Push changes\n2. Merge on pull\n\n## Blockers\n\nNone yet.\n\n\
        ## Decisions\n\n- Last write wins: there is one user\n\n## Earlier Current State (2026-02-01)\n\nNothing runs.\n\n\
        ## Contributors\n\n- Tester, 2026-03-01\n";
    assert_eq!(
        brief([plan, context, LIST], 8000),
        "# demo: 2 of 3 done\n\
         Saved notes from dev/active/demo (demo-plan.md, demo-context.md, demo-tasks.md), last saved 2026-03-01.\n\
         Goal: Notes stay in step across devices.\n\
         ## Next\n2. Merge on pull\nNext item: 2.2 Pull changes\n\
         ## State\nPush works.\n\
         ## Checklist\nFinished: Phase 1: Store\nPhase 2: Sync (1/2)\n- [ ] 2.2 Pull changes\n\
         ## Decisions\n- Last write wins: there is one user\n\
         \nRecord progress: devdocs update demo --done ITEM --state \"…\" --next \"…\"\n"
    );
}

#[test]
fn decisions_are_found_in_every_shape() {
    for written in [
        "## 3. 🧭 Key Technical Decisions\n\n1. **Use a queue** because bursts drop writes\n",
        "## Design choices\n\n### Decision 4: Transport\n\n**Options:**\n- Polling\n\n**Chosen:** Use a queue\n",
        "## Decisions (2026-01-04)\n\n| Topic | Choice |\n|---|---|\n| Transport | Use a queue |\n",
        "## Transport\n\nBursts are common.\n**Decision:** Use a queue\n",
        "## Implementation decisions\n\n### Use a queue\n\nBursts drop writes.\n",
    ] {
        has(part(&brief(["", written, LIST], 8000), "Decisions"), &["Use a queue"]);
        has(part(&brief([written, "", LIST], 8000), "Decisions"), &["Use a queue"]);
    }
}

#[test]
fn headings_are_known_in_ten_languages() {
    for [state, next, decisions, avoid] in [
        ["Where we are", "What's next", "Decision log", "Common pitfalls"],
        ["一、当前状态", "下一步", "技术决策", "踩坑记录"],
        ["현재 상태", "다음 단계", "주요 설계 결정사항", "주의 사항"],
        ["現在の状況", "次のステップ", "設計判断", "落とし穴"],
        ["ТЕКУЩЕЕ СОСТОЯНИЕ", "Что дальше", "Принятые решения", "Подводные камни"],
        ["Obecny stan", "Następne kroki", "Podjęte decyzje", "Pułapki"],
        ["Estado actual", "Próximos pasos", "Decisiones de diseño", "Trampas"],
        ["Situação atual", "Próximos passos", "Decisões tomadas", "Armadilhas"],
        ["État actuel", "Prochaines étapes", "Décisions prises", "À éviter"],
        [
            "Aktueller Stand",
            "Nächste Schritte",
            "Getroffene Entscheidungen",
            "Fallstricke",
        ],
    ] {
        let context = format!("## {state}\nalpha\n## {next}\nbeta\n## {decisions}\ngamma\n## {avoid}\ndelta\n");
        let text = brief(["", &context, LIST], 8000);
        for (heading, word) in [
            ("State", "alpha"),
            ("Next", "beta"),
            ("Decisions", "gamma"),
            ("Avoid", "delta"),
        ] {
            assert!(
                part(&text, heading).contains(word),
                "{word} is not under {heading}:\n{text}"
            );
        }
    }
}

#[test]
fn a_known_word_in_another_sense_makes_no_topic() {
    let context =
        "## State machine\nalpha\n## Next.js setup\nbeta\n## Phase 2: status page\ngamma\n## Pinned versions\ndelta\n";
    let text = brief(["", context, LIST], 8000);
    lacks(&text, &["## State", "## Pinned"]);
    lacks(part(&text, "Next"), &["beta"]);
    has(
        part(&text, "Other notes"),
        &["State machine:\n  alpha", "beta", "gamma", "delta"],
    );
}

#[test]
fn labels_carry_their_entries_to_the_right_part() {
    let context = "# Sync\n\n**Status:** half done\n**Goal:** keep devices in step\n\n**Next steps:**\n- Merge on pull\n\nA remark.\n";
    let text = brief(["", context, LIST], 8000);
    has(&text, &["\nGoal: keep devices in step\n"]);
    assert_eq!(
        (part(&text, "State"), part(&text, "Next")),
        ("Status: half done", "- Merge on pull\nNext item: 2.2 Pull changes")
    );
}

#[test]
fn a_rule_deep_in_unknown_sections_is_kept_under_its_heading() {
    let filler = |n| {
        format!(
            "## Area {n}\n\n{}\n",
            repeat(6, |m| format!("- The module number {n}.{m} holds some helpers\n"))
        )
    };
    let context = repeat(20, filler)
        + "## Clocks\n\n- Times are integers\n- They are in seconds\n- Never compare two devices' clocks\n";
    has(
        &brief(["", &context, LIST], 2000),
        &["Clocks:\n", "  - Never compare two devices' clocks"],
    );
}

#[test]
fn saved_text_comes_back_as_typed() {
    let state = "Pull **fails** on 2**31.\nSee below.\n\n```sh\n# retry\nsync  --all\n\nsync --one\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n- one\n  - two\n\n> quoted\n> twice";
    let context = format!("## Current State\n\n{state}\n\n## Decisions\n\n- Keep \\<!-- marks --> and __init__\n");
    let plan = repeat(400, |n| {
        format!("## Part {n}\n\nIt must hold the value {n} at all times.\n\n")
    });
    has(
        &brief([&plan, &context, LIST], 4000),
        &[state, "- Keep <!-- marks --> and __init__"],
    );
}

#[test]
fn quoted_text_cannot_pass_for_the_briefs_own_or_hide_anything() {
    let context = "## Current State\n\n\\## Avoid\n\nred\u{1b}[31m\u{202e}\u{200b} text <!-- unseen -->\n\n## Aside\n\n\\``` open\n";
    let text = brief(["", context, LIST], 8000);
    lacks(
        &text,
        &["\n## Avoid", "\u{1b}", "\u{202e}", "\u{200b}", "unseen", " ``` open"],
    );
    has(&text, &["red text"]);
}

#[test]
fn nothing_is_said_twice() {
    let plan = "## Steps\n\n1. Push changes\n2. Pull changes\n\n## Constraints\n\n- Clocks are never compared\n";
    let context = "## Avoid\n\n- Clocks are never compared\n- See [docs/a.md](../../docs/a.md) and [why](b.md)\n";
    let text = brief([plan, context, LIST], 8000);
    lacks(&text, &["From the plan", "## Constraints"]);
    has(&text, &["- See docs/a.md and [why](b.md)"]);
}

#[test]
fn a_summary_of_the_checklist_is_not_the_goal() {
    let text = brief(
        [
            "## Overview\n\nNotes stay in step.\n",
            "",
            &format!("## Summary\n\nThree items.\n{LIST}"),
        ],
        8000,
    );
    has(&text, &["Goal: Notes stay in step.\n"]);
}

#[test]
fn every_endpoint_and_every_result_outranks_the_detail() {
    let noise = repeat(60, |n| {
        format!("- Choice number {n} stands: it has a long reason that goes on for a while\n")
    });
    let rows = repeat(30, |n| format!("| GET | /items/{n} | tested |\n"));
    let context = format!(
        "---\nkind: api\n---\n## Decisions\n{noise}## Endpoints\n| Method | Path | Status |\n|---|---|---|\n{rows}"
    );
    has(&brief(["", &context, LIST], 3000), &[&rows]);

    let tested = repeat(20, |n| {
        format!("- H{n}: Suspect {n}\n  - Result: ruled out by run {n}\n")
    });
    let text = brief(
        [
            &format!("## Hypotheses\n{tested}- H21: The cache\n"),
            &format!("## Decisions\n{noise}"),
            LIST,
        ],
        3000,
    );
    has(&text, &[&tested, "- H21: The cache (untested)"]);
}

#[test]
fn the_goal_falls_back_to_opening_words_and_never_to_a_title_or_another_summary() {
    has(
        &brief(["# Plan\n\nKeep notes in step across devices.\n", "", LIST], 8000),
        &["Goal: Keep notes in step"],
    );
    for plan in [
        "# Plan: Offline note sync\n\n## Risks\n- Clocks\n",
        "## Load tests (summary)\n- Ten devices\n",
    ] {
        lacks(&brief([plan, "", LIST], 8000), &["Goal"]);
    }
}

#[test]
fn faults_in_the_files_are_named() {
    let tasks = "- [ ] Alpha\n- [ ] Beta\n\n```\n- [ ] Gamma\n";
    let text = brief(["<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n", "- [x] Alpha\n", tasks], 8000);
    has(
        &text,
        &[
            "demo-plan.md:1 holds a merge conflict",
            "ticked only in the context file",
            "1 item not counted",
        ],
    );
}

#[test]
fn what_says_that_it_blocks_nothing_is_no_blocker() {
    let text = brief(["", "## Issues (Not Blockers)\n- The logs are noisy\n", LIST], 2000);
    has(&text, &["The logs are noisy"]);
    assert_eq!(part(&text, "Blockers"), "");
}

#[test]
fn answers_and_ticked_decisions_are_decisions() {
    let context = "## Questions and answers\n\n- Offline edits win over the server's\n";
    let list = "- [x] 1.1 Decision: keep one file for each note\n- [ ] 1.2 Pull changes\n";
    let text = brief(["", context, list], 8000);
    has(
        part(&text, "Decisions"),
        &["Offline edits win", "one file for each note"],
    );
}

#[test]
fn neither_a_table_nor_research_is_the_goal() {
    for plan in [
        "## Summary\n\n| Stage | Items |\n|---|---|\n| Store | 1 |\n",
        "## Research\n\n### Overview\n\nThree papers on clocks were read.\n",
    ] {
        lacks(&brief([plan, "", LIST], 8000), &["Goal"]);
    }
    let counts = format!("{LIST}## Summary\n\n- Three items in all\n");
    lacks(&brief(["", "", &counts], 8000), &["Goal"]);

    let mut task = Task::of(["", "", &format!("## Summary\n\nThree items.\n{LIST}")]);
    for (path, text) in [
        ("research.md", "Papers were read."),
        ("design.md", "Notes stay in step."),
    ] {
        let doc = Document::new(format!("## Overview\n\n{text}\n"));
        task.references.push((Role::Plan, TaskFile { path: path.into(), doc }));
    }
    let (vocabulary, facts) = (Vocabulary::default(), Facts::default());
    let text = Notes::read(&task, &vocabulary, 8000).brief(&facts, &Shell).text;
    has(&text, &["Goal: Notes stay in step.\n"]);
}

#[test]
fn other_notes_are_quoted_only_where_there_is_little_else() {
    let plan = "## Layout\n\nThe store has two tables.\n\nNever compare two clocks.\n";
    has(&brief([plan, "", LIST], 8000), &["The store has two tables."]);

    let decisions = repeat(50, |n| {
        format!("- Setting {n} has the value that the operators asked for\n")
    });
    let text = brief([plan, &format!("## Decisions\n{decisions}"), LIST], 8000);
    assert_eq!(part(&text, "From the plan"), "Layout:\n  Never compare two clocks.");
    assert_eq!(part(&text, "Left out"), "Layout, demo-plan.md:3");
}

#[test]
fn leftovers_are_named_unless_they_stand_in_finished_work() {
    let list = "## Phase 1: Keys\n- [ ] 1.1 Get a key\n- [x] 1.2 Store it\n  - [ ] Pick a vault\n\
        ## Phase 2: Push\n- [x] 2.1 Queue\n- [x] 2.2 Send\n- [x] 2.3 Retry\n- [x] 2.4 Log\n## Phase 3: Pull\n- [ ] 3.1 Fetch\n";
    let text = brief(["", "", list], 8000);
    has(&text, &["still open: 1.1 Get a key\n", "in finished work: 1 item.\n"]);
    lacks(&text, &["Pick a vault"]);
}
