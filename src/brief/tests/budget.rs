//! What gets the room when there is too little.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::brief::{Commit, Repository};
use crate::markdown::Document;
use crate::task::TaskFile;

#[test]
fn of_300_items_the_11_open_ones_are_shown() {
    let is_open = |n: usize| n.is_multiple_of(27);
    let item = |n| {
        let heading = if n % 10 == 1 {
            format!("## Batch {}\n", n / 10)
        } else {
            String::new()
        };
        format!(
            "{heading}- [{}] Move the handler numbered {n} to the new router\n",
            if is_open(n) { ' ' } else { 'x' }
        )
    };
    for budget in [2000, 8000] {
        let text = brief(["", "", &repeat(300, item)], budget);
        has(&text, &["289 of 300 done"]);
        (1..=300).for_each(|n| assert_eq!(text.contains(&format!("numbered {n} ")), is_open(n), "{n} in:\n{text}"));
    }
}

#[test]
fn no_long_section_starves_another() {
    let context = "## Current State\nHalf done.\n## Next Steps\n1. Merge on pull\n## Blockers\n- No test device\n## Key Files\n- src/sync.rs\n";
    for heading in ["Decisions", "Pinned", "Avoid", "Hypotheses", "Notes"] {
        let entries = repeat(300, |n| {
            format!("- Setting {n} has the value that the operators asked for\n")
        });
        let text = brief(["", &format!("## {heading}\n{entries}{context}"), LIST], 2000);
        has(
            &text,
            &[
                "Half done.",
                "Merge on pull",
                "No test device",
                "2.2 Pull changes",
                "src/sync.rs",
                "Setting 1 ",
            ],
        );
    }
}

#[test]
fn a_long_list_keeps_its_oldest_and_newest_and_counts_the_rest() {
    for count in [300, 5000] {
        let entries = repeat(count, |n| {
            format!("- Setting {n} has the value that the operators asked for\n")
        });
        let text = brief(["", &format!("## Decisions\n{entries}"), LIST], 2000);
        let more = format!("\n… {} more\n", count - text.matches("- Setting").count());
        has(&text, &["Setting 1 ", &format!("Setting {count} "), &more]);
    }
}

#[test]
fn every_headline_comes_before_any_reason() {
    let reason = "The reason is long, and it must never be forgotten by anyone at all.";
    let shapes: [&dyn Fn(usize) -> String; 3] = [
        &|n| format!("### Use store {n}\n\n{reason}\n\n"),
        &|n| format!("- Use store {n} for the sessions of all users. {reason}\n"),
        &|n| format!("- Use store {n}\n  - {reason}\n"),
    ];
    for shape in shapes {
        let context = format!("## Decisions\n\n{}", repeat(25, shape));
        for budget in (600..3000).step_by(97) {
            let text = brief(["", &context, LIST], budget);
            assert!(
                !text.contains("The reason") || text.matches("Use store").count() == 25,
                "{text}"
            );
        }
        assert_eq!(brief(["", &context, LIST], 8000).matches(reason).count(), 25);
    }
}

#[test]
fn items_after_the_latest_tick_are_shown_beside_the_earliest() {
    let item = |n| {
        format!(
            "- [{}] Convert the report numbered {n}\n",
            if n == 100 { 'x' } else { ' ' }
        )
    };
    let text = brief(["", "", &repeat(200, item)], 700);
    has(&text, &["numbered 1\n", "numbered 2\n", "numbered 101\n"]);
    lacks(&text, &["numbered 50\n"]);
}

#[test]
fn a_cut_falls_at_a_sentence_and_left_out_gives_its_lines() {
    let state = repeat(60, |n| format!("Check number {n} passes on the phone. "));
    let rig = state.replace("phone", "rig");
    let text = brief(
        [
            "",
            &format!("# Sync\n\n## Current State\n\n{state}\n\n## Test rig\n\n{rig}\n\nIt hums.\n"),
            LIST,
        ],
        1500,
    );
    assert!(part(&text, "State").ends_with("on the phone. …"), "{text}");
    assert_eq!(
        part(&text, "Left out"),
        "Current State, demo-context.md:5; Test rig, 9-11"
    );
}

#[test]
fn a_quotation_may_stop_early_but_has_no_hole() {
    let middle = "The second device is the one that the testers have on their desks. ".repeat(6);
    let entry = format!("Sync runs on the first device. {middle}It must never be wiped.");
    let context = format!("## Current State\n\n{entry}\n");
    for budget in (500..1400).step_by(53) {
        let text = brief(["", &context, LIST], budget);
        let state = part(&text, "State");
        assert!(entry.starts_with(state.trim_end_matches(" …")), "{text}");
    }
}

#[test]
fn code_that_is_cut_is_still_closed() {
    let trace = repeat(400, |n| format!("at frame {n}\n"));
    let text = brief(
        ["", &format!("## Error Signature\n\n```text\n{trace}```\n"), LIST],
        1000,
    );
    has(&text, &["```text\nat frame 1\n", " …\n```\n"]);
}

fn markdown() -> impl Strategy<Value = String> {
    let starts = [
        "",
        "",
        "- ",
        "- ",
        "  - ",
        "1. ",
        "- [ ] ",
        "- [x] ",
        "  - [~] ",
        "# ",
        "## ",
        "### ",
        "> ",
        "| a | b |\n|-|-|\n| ",
        "```\n",
        "    ",
        "<!-- ",
        "\\",
        "**Next steps:** ",
        "**Decision:** ",
        "**Status**:",
        "## Decisions\n",
        "## Current State\n",
        "## Pinned\n",
        "## Goal\n",
        "## Hypotheses\n- H1: ",
        "## Session 2\n",
        "## 2026-01-02 ",
        "### ✅ Step 1: ",
        "---\n",
    ];
    let words = prop_oneof![
        4 => prop::sample::select(&[
            "word ", "must ", "It ends. ", "`a b` ", "**", "~~", "; ", ": ", "：", ", ", " (", ") ", " | ", "😀", "👩‍👩‍👧", "決定。", "、", "상태 ",
            "e\u{301}", "\u{1b}[1m", "\u{202e}", "\r", "\t", "-->", "Phase 1 ", "\u{fb2c}",
        ][..]).prop_map(str::to_owned),
        1 => any::<char>().prop_map(String::from),
    ];
    let line = (
        prop::sample::select(starts.to_vec()),
        prop::collection::vec(words, 0..12),
        prop_oneof![9 => Just(1), 1 => 1..60_usize],
        1..3_usize,
    );
    let line = line.prop_map(|(start, words, times, endings)| {
        format!("{start}{}{}", words.concat().repeat(times), "\n".repeat(endings))
    });
    prop::collection::vec(line, 0..30).prop_map(|lines| lines.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_input_fits_any_budget(
        texts in [markdown(), markdown(), markdown(), markdown()],
        name in prop_oneof!["[a-z]{1,250}", "[😀決' ]{1,120}"],
        budget in prop_oneof![500..700_usize, 500..9000_usize, Just(usize::MAX)],
    ) {
        let mut task = Task::of([&texts[0], &texts[1], &texts[2]]);
        (task.argument, task.name) = (name.clone(), name.clone());
        let file = || TaskFile { path: name.clone(), doc: Document::new(&texts[3]) };
        let commits = vec![Commit { hash: "abc1234".into(), subject: texts[3].clone() }];
        let facts = Facts {
            dir: name.clone(),
            other_live_tasks: vec![name.clone(); 3],
            edited: vec![name.clone()],
            pins: vec![file()],
            rules: vec![file()],
            repositories: vec![Repository { branch: Some(name.clone()), commits, ..Repository::default() }],
            ..Facts::default()
        };
        let vocabulary = Vocabulary::default();
        let text = Notes::read(&task, &vocabulary, budget).brief(&facts, &Shell).text;
        prop_assert!(text.encode_utf16().count() <= budget, "{} units:\n{text}", utf16_len(&text));
        prop_assert!(!text.contains(|c| crate::text::visible::is_invisible(c) && !crate::text::visible::is_joiner(c) && c != '\n' && c != '\t'), "{text:?}");
        prop_assert!(task.next_item().is_none_or(|next| text.contains(&next.id)), "{text}");
    }
}
