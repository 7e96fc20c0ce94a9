use super::{after, changed, refusal};
use crate::capture::note;
use crate::markdown::Document;
use crate::task::{Change, Role, Task};
use crate::vocabulary::{Topic, Vocabulary};

#[track_caller]
fn context_after(context: &str, change: Change) -> String {
    after(["", context, ""], &[change])[1].clone()
}

fn state(text: &str) -> Change {
    Change::Replace {
        topic: Topic::State,
        text: text.to_owned(),
    }
}

fn from(note: &str) -> Vec<Change> {
    note::changes(&Document::new(note), &Vocabulary::default())
}

#[test]
fn a_short_state_is_replaced_and_its_surroundings_stay() {
    let context = "# T\n\n## 2. 📍 Current State (2025-01-01)\n<!-- hint -->\nold\n\n---\n\n## Other\n";
    assert_eq!(context_after(context, state("new")), context.replace("old", "new"));
}

#[test]
fn only_a_heading_that_plainly_has_the_role_is_replaced() {
    for context in [
        "## Current State Analysis\nold\n",
        "## Session 2025-01-02\n### Current State\nold\n",
        "## Backlog\n### Current State\nold\n",
    ] {
        assert_eq!(
            context_after(context, state("new")),
            format!("## Current State\n\nnew\n\n{context}")
        );
    }
}

#[test]
fn a_section_that_is_someones_work_is_kept() {
    for old in [
        "- [ ] a box\n".to_owned(),
        "### Part\ntext\n".to_owned(),
        "word ".repeat(101),
    ] {
        let now = context_after(&format!("## Current State\n\n{old}"), state("new"));
        assert_eq!(
            now,
            format!("## Current State\n\nnew\n\n## Earlier Current State (2026-03-10)\n\n{old}")
        );
    }
}

#[test]
fn a_long_text_of_devdocs_own_is_replaced_until_someone_edits_it() {
    let written = context_after("## Current State\n", state(&"word ".repeat(120)));
    assert_eq!(context_after(&written, state("new")), "## Current State\n\nnew\n");
    assert!(context_after(&written.replacen("word", "mine", 1), state("new")).contains("Earlier"));
}

#[test]
fn a_note_stays_text() {
    let hostile =
        "a\n## Decisions\n```\n<!-- devdocs: allow stale-item\n---\n- [x] b\n<<<<<<< x\n=======\n>>>>>>> y\n<div>";
    for change in [state(hostile), Change::note("Avoid", hostile)] {
        let texts = after(
            ["", "## Current State\n## Avoid\n## End\n- last\n", "- [ ] b\n"],
            &[change],
        );
        let task = Task::of(["", &texts[1], &texts[2]]);
        let doc = &task.file(Role::Context).unwrap().doc;
        assert_eq!(
            doc.sections()
                .iter()
                .map(|section| section.title.as_str())
                .collect::<Vec<_>>(),
            ["", "Current State", "Avoid", "End"]
        );
        assert!(doc.blocks().iter().all(|block| block.is_prose()) && doc.conflict().is_none());
        assert_eq!(task.checklist.counts().done, 0);
    }
}

#[test]
fn an_entry_continues_the_list_that_is_there() {
    let decide = || Change::note("Decisions", "b\nwhy");
    assert_eq!(
        context_after("## Key Decisions\r\n1. a\r\n\r\n---\r\n", decide()),
        "## Key Decisions\r\n1. a\r\n2. b\r\n   why\r\n\r\n---\r\n"
    );
    assert_eq!(
        context_after("## 결정사항\ntext\n## Next\n", decide()),
        "## 결정사항\ntext\n\n- b\n  why\n\n## Next\n"
    );
    assert_eq!(context_after("# T\n", decide()), "# T\n\n## Decisions\n\n- b\n  why\n");
    assert_eq!(
        context_after("## Decisions\n- x = y\n", Change::note("Decisions", "x != y")),
        "## Decisions\n- x = y\n- x != y\n"
    );
}

#[test]
fn one_note_is_removed_or_none() {
    let context = "## Blockers\n\n- API key\n  - asked\n- API quota\n\n## End\n";
    assert_eq!(
        context_after(context, Change::RemoveNote("key".into())),
        "## Blockers\n\n- API quota\n\n## End\n"
    );
    assert!(refusal(["", context, ""], &[Change::RemoveNote("api".into())]).contains("2 notes hold"));
    let alike = "## Decisions\n- Use Redis\n## Avoid\n- Use Redis for locks\n";
    assert!(refusal(["", alike, ""], &[Change::RemoveNote("Use Redis".into())]).contains("2 notes hold"));
    assert_eq!(
        context_after(alike, Change::RemoveNote("Decisions: Use Redis".into())),
        alike.replace("- Use Redis\n", "")
    );
}

#[test]
fn a_table_with_no_rows_ends_under_its_header() {
    assert_eq!(
        context_after("## Current State\n| a |\n|--|\n", state("new")),
        "## Current State\nnew\n"
    );
    assert_eq!(
        context_after("## Avoid\n| a |\n|--|\n", Change::note("Avoid", "b")),
        "## Avoid\n| a |\n|--|\n\n- b\n"
    );
}

#[test]
fn pausing_is_reversed_byte_for_byte() {
    for context in ["# T\n", "---\nowner:   me # hi\n---\n# T\n"] {
        let paused = context_after(context, Change::Pause(true));
        assert!(Task::of(["", &paused, ""]).is_paused());
        assert_eq!(context_after(&paused, Change::Pause(false)), context);
    }
}

#[test]
fn a_review_leaves_a_date() {
    assert_eq!(
        context_after("# T\ntext\n", Change::Reviewed),
        "# T\n\nLast Updated: 2026-03-10\n\ntext\n"
    );
    let [_, context, tasks] = after(["", "# T\n", "- [~] a\n"], &[Change::Reviewed]);
    assert_eq!(
        Task::of(["", &context, &tasks]).reviewed().unwrap().to_string(),
        "2026-03-10"
    );
}

#[test]
fn a_note_saves_everything_in_one_call() {
    let note = "loose words\n\n## Current State\nHalf way.\n- [x] 1.1\n### Detail\nmore\n## Decisions\n- old\n- new\n  - why\n## Build\n- [ ] b\n- [~] c\n";
    let [_, context, tasks] = after(
        [
            "",
            "## Current State\nold\n\n## Decisions\n- old\n",
            "## Build\n- [ ] 1.1 a\n- [x] 1.2 b\n",
        ],
        &from(note),
    );
    assert_eq!(
        context,
        "## Current State\nHalf way.\n\n**Detail**\n\nmore\n\n## Decisions\n- old\n- new\n  - why\n\n## Notes\n\n- loose words\n"
    );
    assert_eq!(tasks, "## Build\n- [x] 1.1 a\n- [x] 1.2 b\n- [~] 1.3 c\n");
}

#[test]
fn a_notes_checkbox_never_guesses() {
    let tasks = "## A\n- [ ] 1.1 Test\n## B\n- [ ] 2.1 Test\n- [ ] 2.2 Ship\n";
    assert_eq!(
        after(["", "", tasks], &from("## B\n- [x] test\n"))[2],
        tasks.replace("[ ] 2.1", "[x] 2.1")
    );
    assert_eq!(
        after(["", "", tasks], &from("## B\n- [ ] 2.2 Write docs\n"))[2],
        format!("{tasks}- [ ] 2.3 Write docs\n")
    );
    assert_eq!(after(["", "", tasks], &from("## Progress\n- [x] A\n"))[2], tasks);
    assert!(refusal(["", "", tasks], &from("- [x] Test\n")).contains("matches 2 items"));
    assert!(refusal(["", "", tasks], &from("- [x] 1.1 Ship\n")).contains("matches 2 items"));
    assert!(refusal(["", "", tasks], &from("- [x] 7.7\n")).contains("no item with the id 7.7"));
}

#[test]
fn text_that_reads_back_differently_is_still_not_saved_twice() {
    assert!(context_after("# T\n", Change::note("Hypotheses", "a\n- - ~~~ `b`")).ends_with("- H1: a\n  - \\~~~ `b`\n"));
    assert!(context_after("# T\n", Change::note("Notes", "**---**\na")).ends_with("- **---**\n  a\n"));
    assert!(context_after("# T\n", Change::note("Hypotheses", "a\n- \0\r- b")).ends_with("- H1: a\n  - b\n"));
    assert!(context_after("## Hypotheses\n- - \n", Change::note("Hypotheses", "```\n- no")).contains("H2: ```"));
    assert!(context_after("# T\n", Change::note("Hypotheses", "<!-- a -->")).ends_with("- H1: \\<!-- a -->\n"));
    assert_eq!(
        context_after("## Current State\n", state("\x1b[31ma\x1b[0m\n>\n")),
        "## Current State\n\na\n"
    );
}

#[test]
fn case_counts_in_code_and_paths() {
    let context = "## Pinned\n- Use `rm -r`\n- src/Button.tsx\n";
    assert_eq!(context_after(context, Change::note("Pinned", "use `rm -r`.")), context);
    for text in ["Use `rm -R`", "src/button.tsx"] {
        assert_eq!(
            context_after(context, Change::note("Pinned", text)),
            format!("{context}- {text}\n")
        );
    }
}

#[test]
fn a_known_entry_gains_only_its_new_details() {
    let [_, context, _] = after(
        ["", "## Decisions\n- Cents\n  - floats round\n- Other\n", ""],
        &from("## Decisions\n- Cents\n  - floats round\n  - the bank's too\n"),
    );
    assert_eq!(
        context,
        "## Decisions\n- Cents\n  - floats round\n  - the bank's too\n- Other\n"
    );
}

#[test]
fn rows_that_share_a_first_cell_do_not_replace_each_other() {
    let table = "## Decisions\n\n| Area | Choice |\n|---|---|\n| Auth | JWT |\n| Auth | Rotate weekly |\n";
    assert_eq!(after(["", "## Decisions\n", ""], &from(table))[1], table);
    assert_eq!(
        context_after(table, Change::note("Decisions", "| Auth | Cookies |")),
        format!("{table}| Auth | Cookies |\n")
    );
}

#[test]
fn a_bold_label_stands_for_a_heading() {
    let [_, context, _] = after(
        ["", "## Current State\nold\n## Next Steps\nold\n", ""],
        &from("**Current State:** new\n\n**Next Steps:**\n- go\n"),
    );
    assert_eq!(context, "## Current State\nnew\n## Next Steps\n- go\n");
}

#[test]
fn the_receipt_points_out_what_may_not_be_what_was_meant() {
    let context = "## Blockers\n- No key\n## Results\n| Suite | State |\n|--|--|\n| unit | red |\n";
    for (note, said) in [
        (
            "- [x] 1.1 Write tests for limits",
            "was taken for 1.1 Write tests by its id",
        ),
        ("- [ ] Ship it", "1.2 Ship it is done and stays so"),
        ("## Blockers\nNone", "--remove-note"),
        ("## Results\n| unit | green |", "replaced the row | unit | red |"),
    ] {
        let (_, receipt) = changed(
            Task::of(["", context, "- [ ] 1.1 Write tests\n- [x] 1.2 Ship it\n"]),
            &from(note),
        )
        .unwrap();
        assert!(
            [receipt.changes, receipt.warnings]
                .concat()
                .iter()
                .any(|line| line.contains(said)),
            "{note}"
        );
    }
}

#[test]
fn an_open_box_under_another_phase_is_new_work() {
    let tasks = "## Phase 1: Server\n- [x] 1.1 Test\n";
    assert_eq!(
        after(["", "", tasks], &from("## Phase 2: Web\n- [ ] Test\n"))[2],
        format!("{tasks}\n## Phase 2: Web\n\n- [ ] 2.1 Test\n")
    );
}

fn supersede(words: &str) -> Change {
    Change::Supersede {
        words: words.to_owned(),
        new_decisions: Vec::new(),
    }
}

#[test]
fn a_superseded_decision_takes_its_details_and_no_neighbour() {
    for (kept_before, old, kept_after) in [
        ("### Design\n", "- **Queue**: Kafka\n", "- **Mail**: SES\n"),
        ("- Design\n", "  - Queue: Kafka\n", "  - Mail: SES\n"),
        ("- Design\n  - Mail by SES\n", "  - Queue in Kafka\n", ""),
        (
            "",
            "**Queue:** Kafka\n**Why:** replay\n",
            "**Mail:** SES\n**Why:** price\n",
        ),
        (
            "### May\n",
            "- Decision: Kafka\n- Why: replay\n",
            "- Decision: SES\n- Why: price\n",
        ),
        ("", "- Use Kafka\n  - Kafka has replay\n  - we know it\n", "- Use SES\n"),
        ("", "**Use Kafka**\n", "- Use SES\n"),
    ] {
        for ending in ["\n", "\r\n"] {
            let before = format!("## Decisions\n{kept_before}{old}{kept_after}## Avoid\n").replace('\n', ending);
            let now = context_after(&before, supersede("kafka")).replace(ending, "\n");
            let (decisions, avoid) = now.split_once("## Avoid").unwrap();
            assert_eq!(decisions, format!("## Decisions\n{kept_before}{kept_after}"));
            assert!(old.split_whitespace().all(|word| avoid.contains(word)), "{avoid}");
        }
    }
}

#[test]
fn words_that_may_mean_more_than_one_decision_are_refused() {
    for (decisions, words, said) in [
        ("### System design\n- Queue: Kafka\n- Mail: SES\n", "design", "a group"),
        ("- Design\n  - Use Kafka\n  - Use SES\n", "design", "a group"),
        (
            "### Queue and mail\n- Queue in Kafka\n- Use SES\n",
            "queue",
            "2 decisions",
        ),
        ("Use Kafka\nUse SES\n", "kafka", "several things"),
        (
            "### Queue\nDecision: Kafka\n### Queue\nDecision: SQS\n",
            "kafka",
            "are titled",
        ),
        ("- Bill monthly\n", "bill", "2 decisions"),
    ] {
        let context = format!("## Decisions\n{decisions}");
        let refused = refusal(["## Decisions\n- Bill in euros\n", &context, ""], &[supersede(words)]);
        assert!(refused.contains(said), "{refused}");
    }
}

#[test]
fn only_a_choice_of_the_plan_can_be_superseded() {
    let plan = "# Plan\nLeave Heroku.\n## Goal\nDrop Oracle.\n## Constraints\n- Stay in Ireland\n## Approach\n\
                - Queue in Kafka\n- Never call Stripe twice\n- Goal: halve latency\n\nMail by SES. Bill monthly.\n";
    for words in ["heroku", "oracle", "ireland", "stripe", "latency"] {
        assert!(
            refusal([plan, "", ""], &[supersede(words)]).contains("no decision"),
            "{words}"
        );
    }
    assert!(refusal([plan, "", ""], &[supersede("SES")]).contains("several things"));
    assert!(after([plan, "# T\n", ""], &[supersede("kafka")])[1].ends_with("elsewhere: Queue in Kafka\n"));
}

#[test]
fn a_removed_note_takes_no_other_line_and_no_item() {
    let remove = || Change::RemoveNote("key".into());
    assert_eq!(
        context_after("## Blockers\n**Mail:** no key\n**Queue:** no quota\n", remove()),
        "## Blockers\n**Queue:** no quota\n"
    );
    assert!(refusal(["", "## Blockers\nNo key\nNo quota\n", ""], &[remove()]).contains("several things"));
    assert!(refusal(["", "## Work\n- The key\n  - [ ] Ask for it\n", ""], &[remove()]).contains("items nested"));
}

#[test]
fn a_templates_guidance_goes_when_its_section_is_first_filled() {
    let state = "## Current State\n\n<!-- What works, what does not, and where the work stopped. -->\n\n";
    let rest = "## Blockers\n\n<!-- What the work is waiting for. -->\n\n\
        ## Decisions\n\n<!-- Each choice with its reason. -->\n\n- By hand\n\n\
        ## Next Steps\n\n<!-- Ask before pushing. -->\n";
    let changes = [(Topic::State, "Push works."), (Topic::Next, "Pull.")].map(|(topic, text)| Change::Replace {
        topic,
        text: text.into(),
    });
    for ending in ["\n", "\r\n"] {
        let before = format!("{state}{rest}").replace('\n', ending);
        let expected = format!("## Current State\n\nPush works.\n\n{rest}\nPull.\n").replace('\n', ending);
        assert_eq!(after(["", &before, ""], &changes)[1], expected);
    }
}
