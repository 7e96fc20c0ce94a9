use crate::markdown::{Document, inline};
use crate::task::heading_status::HeadingStatus;
use crate::task::{Role, Task, ids, paths};
use crate::vocabulary::dates;
use crate::vocabulary::is_set_aside;

/// Each item's mark, in order.
fn marks(tasks: &str) -> String {
    Task::of(["", "", tasks])
        .checklist
        .items
        .iter()
        .map(|item| item.state.mark())
        .collect()
}

fn ids_of(tasks: &str) -> Vec<String> {
    Task::of(["", "", tasks])
        .checklist
        .items
        .into_iter()
        .map(|item| item.id)
        .collect()
}

fn next(tasks: &str) -> String {
    Task::of(["", "", tasks]).next_item().unwrap().text.clone()
}

#[test]
fn every_mark_marker_and_depth_counts() {
    assert_eq!(marks("- [x] parent\n  - [ ] one\n\t- [ ] two\n"), "x  ");
    assert_eq!(
        marks("- [X] a\n- [~] b\n- [?] c\n- [/] d\n- [>] e\n- [!] f\n- [-] g\n- [✅] h\n"),
        "x~ ~~!-x"
    );
    assert_eq!(
        marks("1. [ ] a\n\n1) [x] b\n\n+ [ ] c\n\n* [x] d\n\n> - [ ] e\n\n- [ ]"),
        " x x  "
    );
    assert_eq!(
        marks("- [ ] a (in progress)\n- [ ] ~~b~~ no need\n- [x] ~~c~~\n- [ ] 1.2 ~~d~~\n- [ ] e ~~f~~\n"),
        "~-x- "
    );
}

#[test]
fn links_code_comments_and_front_matter_are_not_items() {
    assert_eq!(marks("- [a](link)\n- [x](link)\n- [ ] real\n"), " ");
    assert_eq!(
        marks("```\n- [ ] sample\n```\n- [x] real\n  ```md\n  - [ ] sample\n  ```\n"),
        "x"
    );
    assert_eq!(marks("<!--\n- [ ] later\n\n- [ ] later\n-->\n- [x] real\n"), "x");
    assert_eq!(marks("---\ntodo:\n  - [ ] yaml\n---\n- [x] real\n"), "x");
}

#[test]
fn rules_are_not_front_matter_or_headings() {
    assert_eq!(marks("---\n- [ ] a\n---\n- [x] b\n\n---\n- [ ] c\n---\n"), " x ");
    let task = Task::of([
        "",
        "",
        "## One\n- [ ] a\n  ---\n- [ ] b\n\n**Status:** fine\n---\n- [ ] c\n",
    ]);
    assert_eq!(
        task.checklist
            .phases
            .iter()
            .map(|phase| phase.name.as_str())
            .collect::<Vec<_>>(),
        ["One"]
    );
    assert_eq!(task.checklist.items[0].text, "a");
}

#[test]
fn a_legend_is_not_work() {
    assert_eq!(
        marks("## Legend\n- [ ] waiting for us\n- [x] shipped\n## Work\n- [ ] a\n"),
        " "
    );
    assert_eq!(
        marks("- [ ] Not started\n- [~] In progress\n- [x] Done\n\n## Work\n- [x] a\n"),
        "x"
    );
    assert_eq!(marks("## Chart legend\n- [ ] Draw it\n"), " ");
}

#[test]
fn emoji_bullets_count_in_checklists_only() {
    assert_eq!(marks("- ✅ a\n- ⬜ b\n- 🔄 c\n- ⏸️ d\n- ⏭️ e\n- 🎉 f\n"), "x ~!-");
    assert_eq!(marks("- [ ] a\n- ✅ b\n\nBenefits:\n\n- ✅ fast\n"), " x");
    assert!(Task::of(["", "- ✅ fast\n", ""]).checklist.items.is_empty());
}

#[test]
fn a_file_without_boxes_keeps_its_state_elsewhere() {
    assert_eq!(
        marks("# T\n## A-1: Parse — DONE (abc)\n## A-2: Print\n## A-3: Ship\n- **Status**: in progress\n## Notes\n"),
        "x ~"
    );
    assert_eq!(
        marks("| # | Work | Status |\n|---|---|---|\n| 1 | Parse | ✅ Done |\n| 2 | Print | |\n"),
        "x "
    );
    assert_eq!(marks("- one\n- two\n"), "");
}

#[test]
fn no_break_spaces_and_line_endings_read_alike() {
    let text = "## P\n- [ ] a\n    - [x] b c\n```\n- [ ] no\n```\n";
    let read = |text: &str| {
        format!(
            "{:?}",
            Task::of(["", "", text])
                .checklist
                .items
                .iter()
                .map(|item| (&item.id, &item.text, item.parent))
                .collect::<Vec<_>>()
        )
    };
    for variant in [
        text.replace('\n', "\r"),
        text.replace('\n', "\r\n"),
        text.replace(' ', "\u{a0}"),
    ] {
        assert_eq!(read(&variant), read(text));
    }
    assert_eq!(ids_of("- [ ] caf\u{e9}\n"), ids_of("- [ ] cafe\u{301}\n"));
}

#[test]
fn leading_ids_are_told_from_words() {
    for (text, id) in [
        ("1.4 a", "1.4"),
        ("T003 a", "T003"),
        ("Task 2.1: a", "Task 2.1"),
        ("P1.T2 a", "P1.T2"),
        ("3. a", "3"),
        ("[T7] a", "T7"),
        ("步骤 1：a", "步骤 1"),
    ] {
        assert_eq!(
            ids::leading(text).map(|leading| (leading.id, leading.rest)),
            Some((id, "a")),
            "{text}"
        );
    }
    for text in [
        "3 retries",
        "Add 3 tests",
        "E2E tests",
        "2FA setup",
        "v2 routes",
        "2026-01-02 call",
        "5+ users",
        "404.html",
    ] {
        assert_eq!(ids::leading(text), None, "{text}");
    }
    assert_eq!(ids_of("- [ ] **A1** x\n- [ ] **A2** y\n"), ["A1", "A2"]);
    assert_eq!(
        Task::of(["", "", "- [ ] S3 bucket\n"]).checklist.items[0].text,
        "S3 bucket"
    );
}

#[test]
fn derived_ids_survive_ticks_and_edits_elsewhere() {
    let before = ids_of("## A\n- [ ] Test\n- [ ] Ship\n## B\n- [ ] Test\n- [ ] Test\n");
    let after = ids_of("## A ✅ COMPLETE\n- [ ] New\n- [x] **Test**\n- [x] Ship\n## B\n- [ ] Test\n- [ ] Test\n");
    assert_eq!(before, after[1..]);
    assert_eq!(before.iter().collect::<std::collections::HashSet<_>>().len(), 4);
    // The derivation is a promise: scripts and notes hold these ids.
    assert_eq!(ids_of("- [ ] Cover expiry\n"), ["fdrc"]);
}

#[test]
fn a_look_alike_never_inherits_an_id() {
    let listed = ids_of("## B\n- [ ] Test\n");
    assert!(!ids_of("## A\n- [ ] Test\n## B\n- [ ] Test\n").contains(&listed[0]));
}

#[test]
fn phases_take_their_parents_only_to_be_told_apart() {
    let task = Task::of([
        "",
        "",
        "# T\n## One\n### Tasks\n- [ ] a\n## Two\n### Tasks\n- [ ] b\n### Checks\n- [ ] c\n",
    ]);
    let names: Vec<_> = task.checklist.phases.iter().map(|phase| phase.name.as_str()).collect();
    assert_eq!(names, ["One > Tasks", "Two > Tasks", "Checks"]);
}

#[test]
fn the_next_item_passes_over_what_is_complete_or_set_aside() {
    assert_eq!(next("- [ ] a\n- [~] b\n"), "b");
    assert_eq!(
        next("## One ✅\n- [x] a\n- [ ] b\n## Future work\n- [ ] c\n## Two\n- [ ] d (optional)\n- [ ] e\n"),
        "e"
    );
    assert_eq!(next("## Later\n- [ ] a\n## One (complete)\n- [ ] b\n"), "b");
    assert_eq!(next("## ✅ Checks\n- [ ] a\n## Two\n- [ ] b\n"), "a");
}

#[test]
fn only_a_clause_of_its_own_sets_aside_or_completes() {
    for text in [
        "Future Improvements",
        "Cache (optional)",
        "Phase 7 ⏭️",
        "Export - deferred to v2",
        "Phase 4: Nice-to-have",
        "향후 작업",
    ] {
        assert!(is_set_aside(text), "{text}");
    }
    for text in [
        "Support optional fields",
        "Proposed Future State",
        "Deferred loading of images",
        "Set `skipped`",
    ] {
        assert!(!is_set_aside(text), "{text}");
    }
    assert_eq!(HeadingStatus::of("Phase 1 ✅ COMPLETE"), HeadingStatus::Complete);
    for text in ["Completion Criteria", "Complete the form", "Phase 2 ✅ (partial)"] {
        assert_eq!(HeadingStatus::of(text), HeadingStatus::None, "{text}");
    }
}

#[test]
fn done_in_either_file_is_done() {
    let states = |context: &str, tasks: &str| Task::of(["- [x] Ship\n", context, tasks]).checklist.counts().done;
    assert_eq!(states("- [x] **ship**\n", "- [ ] 1.1 Ship\n"), 1);
    assert_eq!(states("- [x] Ship it\n", "- [ ] Ship\n"), 0);
    assert_eq!(states("- [x] Ship\n", "- [ ] Ship\n- [ ] Ship\n"), 0);
    assert_eq!(states("- [x] Use C++\n", "- [ ] Use C#\n"), 0);
    assert_eq!(states("- [x] Phase 1\n", "## Phase 1\n- [ ] Phase 1\n"), 0);
}

#[test]
fn other_files_stand_in_for_an_empty_tasks_file() {
    assert_eq!(
        Task::of(["- [ ] a\n", "- [ ] b\n", "# T\n"]).checklist.role,
        Role::Context
    );
    assert_eq!(Task::of(["- [ ] a\n", "notes\n", ""]).checklist.role, Role::Plan);
    assert!(!Task::of(["", "", "# T\n"]).is_finished());
}

#[test]
fn last_updated_is_found_in_its_spellings() {
    let found = |text: &str| dates::last_updated(&Document::new(text)).map(|date| date.to_string());
    for text in [
        "Last Updated: 2026-01-02",
        "- **Last Updated**: 2026-01-02 14:30 UTC (tests)",
        "> Task: x | Updated: 2026/01/02",
        "---\nlast_updated: 2026-01-02\n---\n",
        "_Last updated: January 2, 2026_",
        "최종 업데이트: 2026년 1월 2일",
    ] {
        assert_eq!(found(text).as_deref(), Some("2026-01-02"), "{text}");
    }
    for text in [
        "**Files Updated:** 2026-01-02",
        "```\nLast Updated: 2026-01-02\n```",
        "Last Updated: 2026-13-45",
    ] {
        assert_eq!(found(text), None, "{text}");
    }
}

#[test]
fn plain_text_keeps_code_and_drops_what_is_invisible() {
    assert_eq!(
        inline::plain("**Bold** `a**b`  src/**/*.ts <!-- x -->\n  \x1b[1;31mnext\x1b[0m\u{202e}\x1b"),
        "Bold `a**b` src/**/*.ts next"
    );
}

#[test]
fn paths_are_told_from_words() {
    let text = "See `src/(auth)/[id].ts:78`, (lib/a.rs). [doc](docs/x.md) and/or Node.js, src/*.ts, https://a.io/b.js";
    let found: Vec<_> = paths::mentions(text)
        .into_iter()
        .map(|mention| (&text[mention.range], mention.line))
        .collect();
    assert_eq!(
        found,
        [
            ("src/(auth)/[id].ts", Some(78)),
            ("lib/a.rs", None),
            ("docs/x.md", None)
        ]
    );
}
