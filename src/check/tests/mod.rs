//! The rules as text in, findings out, with a history that knows only of a few paths.

use jiff::civil::date;

use super::finding::source_line;
use super::*;
use crate::markdown::Document;
use crate::task::{Role, Task};

/// A path is gone if it has "old" in it, has never existed if it has "never", and otherwise has ten lines. One with
/// "fresh" in it was committed after the notes.
struct Scripted;

impl History for Scripted {
    fn age(&self) -> TaskAge {
        TaskAge::Uncommitted
    }

    fn begun(&self) -> Option<Date> {
        None
    }

    fn may_date_from(&self, _: Date) -> bool {
        false
    }

    fn live_tasks_folder(&self, _: Role) -> Option<&'static str> {
        Some("active")
    }

    fn has_held(&self, _: Role, _: Date, _: &mut dyn FnMut(&Document) -> bool) -> Answer {
        Answer::No
    }

    fn exists(&self, path: &str) -> Answer {
        if path.contains(' ') || path.contains("old") || path.contains("never") {
            Answer::No
        } else {
            Answer::Yes
        }
    }

    fn once_existed(&self, path: &str) -> Answer {
        if path.contains("old") && !path.contains(' ') {
            Answer::Yes
        } else {
            Answer::No
        }
    }

    fn is_ignored(&self, _: &str) -> Answer {
        Answer::No
    }

    fn new_name(&self, _: &str) -> Option<super::NewName> {
        None
    }

    fn line_count(&self, _: &str) -> Option<usize> {
        Some(10)
    }

    fn key_file_changes(&self, _: &[&str]) -> KeyFileChanges {
        KeyFileChanges::default()
    }

    fn was_added_since(&self, _: Role, path: &str) -> bool {
        path.contains("fresh")
    }

    fn was_gone_before(&self, _: Role, _: &str) -> bool {
        false
    }

    fn omitted_folders(&self, _: &str) -> Option<String> {
        None
    }

    fn has_namesake(&self, _: &str) -> bool {
        false
    }

    fn is_bystander(&self) -> bool {
        false
    }

    fn is_in_range(&self, _: &str) -> bool {
        false
    }
}

fn verdict(context: &str, tasks: &str) -> Verdict {
    let settings = CheckSettings {
        today: date(2026, 3, 10),
        max_age_days: 30,
        max_doing_days: 14,
        severities: &BTreeMap::new(),
        vocabulary: &Vocabulary::default(),
    };
    check(&Subject::new(
        &Task::of(["# Plan\n", context, tasks]),
        &Scripted,
        &settings,
    ))
}

fn lines(rule: Rule, context: &str, tasks: &str) -> Vec<usize> {
    verdict(context, tasks)
        .findings
        .iter()
        .filter(|finding| finding.rule == rule)
        .map(|finding| finding.line)
        .collect()
}

#[track_caller]
fn assert_lines(rule: Rule, cases: &[(&str, &[usize])]) {
    for (tasks, expected) in cases {
        assert_eq!(lines(rule, "", tasks), *expected, "{tasks}");
    }
}

#[test]
fn a_rule_has_one_name_in_the_json_the_config_and_comments() {
    for rule in Rule::all() {
        assert_eq!(serde_json::to_value(rule).unwrap(), rule.name());
    }
}

#[test]
fn left_behind_needs_a_plain_claim_that_covers_the_item() {
    assert_lines(
        Rule::LeftBehind,
        &[
            ("- [x] Oven\n  - [ ] Door\n  - [ ] Tray\n    - [ ] Rails\n", &[2]),
            (
                "## Dough (complete)\n- [ ] Knead\n- [x] Mix\n  - [ ] Salt\n## Bake ✅\n- [x] Heat\n- [ ] Cool\n",
                &[2, 7],
            ),
            ("## Dough: DONE\n### Wet\n- [ ] Milk\n### Dry\n- [ ] Flour\n", &[3]),
            (
                "# Bread\n**Status:** ✅ Complete (2026-01-05)\n## A\n- [ ] Mix\n## B\n- [ ] Bake\n",
                &[4],
            ),
            ("# Bread - DONE\n## A\n- [ ] Mix\n", &[3]),
            ("# Bread\nStatus: Phase 1 complete\n## A\n- [ ] Mix\n", &[]),
            ("# Bread\nStatus: complete, except the crust\n## A\n- [ ] Mix\n", &[]),
            (
                "# Bread\nStatus: complete\n## Ideas (for future work)\n- [ ] Seeds\n",
                &[],
            ),
            (
                "## Dough ✅\n- [x] Mix\n- [ ] Taste it (manual)\n- [ ] Write the manual, with `f(optional)`\n",
                &[4],
            ),
            (
                "## Dough ✅ 구현 완료\n- [x] Mix\n- [ ] Verify the rise\n- [ ] Salt\n",
                &[4],
            ),
            ("- [x] A\n  - [ ] a\n- [x] B\n  - [ ] b\n- [x] C\n  - [ ] c\n", &[2]),
            ("## 3 Done (`/order/done/`)\n- [ ] Shows the loaf\n", &[]),
            ("## Phase 3 complete\n- [x] Mix\n- [ ] Bake\n", &[3]),
            (
                "# Bread - DONE\n## Remaining\n### Crust\n- [ ] Score\n## Progress\n- [ ] Mix\n",
                &[6],
            ),
            ("## Dough: DONE\n### Seeds (moved to phase 4)\n- [ ] Toast\n", &[]),
            ("## ✅ Tasting\n- [ ] Crumb\n", &[]),
            ("## Complete the loaf\n- [x] Mix\n- [ ] Bake\n", &[]),
            ("## Dough (80% complete)\n- [x] Mix\n- [ ] Rest\n", &[]),
            (
                "## Dough: DONE\n### Wet ✅\n- [x] Milk\n### Left as it is\n- [ ] Flour\n",
                &[],
            ),
            (
                "- [x] Oven\n  - [ ] Light (optional)\n  - [ ] Fan (pending)\n  - [!] Gas\n  - [-] Grill\n",
                &[],
            ),
        ],
    );
}

#[test]
fn one_slip_is_one_hidden_item_finding() {
    assert_lines(
        Rule::HiddenItem,
        &[
            ("- [x] Mix\n\n```\n- [ ] Rest\n- [ ] Bake\n", &[4]),
            ("- [x] Mix\n\n-[ ] Rest\n\n- [] Bake\n", &[3, 5]),
            ("<div>\n- [ ] Rest\n</div>\n", &[2]),
            ("Steps:\n\n      - [ ] Rest\n", &[3]),
            (
                "- [ ] Mix\n\n```\n- [ ] Sample\n```\n<!--\n- [ ] Parked\n-->\n- [a](link)\n",
                &[],
            ),
        ],
    );
}

#[test]
fn a_tick_is_unbacked_only_by_a_path_that_it_says_it_made() {
    for item in [
        "Create `a/never.rs`",
        "Added a new file a/never.rs",
        "**T1.2** Pick a name, then create `a/never.sh` script",
        "1.2 `a/never.rs` 생성",
        "新建 `a/never.rs`",
    ] {
        assert_eq!(
            lines(Rule::UnbackedTick, "", &format!("- [x] {item}\n- [ ] Mix\n")),
            [1],
            "{item}"
        );
    }
    for item in [
        "Create `a/here.rs`",
        "Create `a/old.rs`",
        "Read `a/never.rs`",
        "Create a test in `a/never.rs`",
        "Add `a/never.rs` to the ignore list",
        "Create `a/here.rs` after a/never.rs",
        "Create `a/never.rs` (merged into the parser)",
        "Create `db/XXXX_never.sql`",
        "Create `a/*/never.rs`",
        "Add `sync.never.graphql` logging",
        "Create `never/a.rs`",
        "Check that init creates `a/never.rs`",
        "Test the new `a/never.rs`",
        "Write `a/never.json` loader",
        "In the web repo: create `a/never.rs`",
        "Create `a/never.rs` or extend the parser",
        "Create `a/never.rs` (SKIPPED)",
        "Create `a/Your_never.rs`",
        "Create `a/$never.rs`",
        "Create a/never.rs\n- [x] Create b/never.rs\n- [x] Create c/never.rs",
    ] {
        assert_eq!(
            lines(Rule::UnbackedTick, "", &format!("- [x] {item}\n- [ ] Mix\n")),
            [0; 0],
            "{item}"
        );
    }
}

#[test]
fn many_unbacked_ticks_count_where_another_is_backed() {
    let tasks = "- [x] Create a/never.rs\n- [x] Create b/never.rs\n- [x] Create c/never.rs\n\
        - [x] Create a/here.rs\n- [ ] Mix\n";
    assert_lines(Rule::UnbackedTick, &[(tasks, &[1, 2, 3])]);
}

#[test]
fn a_reference_is_dead_only_where_the_notes_rely_on_it() {
    let fires = |context: &str| !lines(Rule::DeadReference, context, "- [ ] Mix\n").is_empty();
    for entry in [
        "- `a/old.rs`: the parser",
        "| File |\n|---|\n| a/old.rs |",
        "### `a/old.rs`",
        "- a/here.rs:11",
    ] {
        assert!(fires(&format!("## Key Files\n{entry}\n")), "{entry}");
    }
    for context in [
        "## Key Files\n- a/never.rs\n- a/here.rs:10\n- a/old/*.rs\n",
        "## Key Files\n- a/old.rs (deleted)\n- ~~b/old.rs~~\n- c/old.rs (new)\n- d/old.rs → a/here.rs\n",
        "## Key Files\n### Removed\n- a/old.rs\n",
        "## Key Files\n```\na/old.rs\n```\n",
        "## Decisions\n- a/old.rs is slow\n",
        "## Key Files (to delete)\n### Ovens\n- a/old.rs\n",
        "## Key Files\n**Obsolete:**\n- a/old.rs\n",
        "## Key Files\n- Removed\n  - a/old.rs\n",
        "## Key Files\n- a/here.rs: ported from a/old.rs\n- b/old.rs (deprecated)\n",
        "## Key Files\n### Changed on 2026-01-05\n- a/old.rs\n",
        "## Key Files\n### Files modified\n- a/old.rs\n",
        "## Session 3\n### Key Files\n- a/old.rs\n",
    ] {
        assert!(!fires(context), "{context}");
    }
    let tasks = "- [ ] Tidy a/old.rs\n- [x] Read a/old.rs\n- [ ] Create a/old.rs\n- [ ] Port a/old.rs (deferred)\n";
    assert_lines(Rule::DeadReference, &[(tasks, &[1])]);
    let tasks = "- [ ] Copy it into `a/old/`\n- [ ] Move the parser to a/old.rs\n- [ ] Add a test to b/old.rs\n";
    assert_lines(Rule::DeadReference, &[(tasks, &[3])]);
}

#[test]
fn a_file_that_is_gone_is_reported_once_and_not_if_the_task_removed_it() {
    let context = "## Key Files\n- a/old.rs: the parser\n- a/old.rs: the lexer\n";
    assert_eq!(lines(Rule::DeadReference, context, "- [ ] Mix\n"), [2]);
    assert_eq!(lines(Rule::DeadReference, context, "- [ ] Tidy a/old.rs\n"), [1]);
    assert_eq!(
        lines(
            Rule::DeadReference,
            context,
            "- [x] Delete the unused old.rs\n- [ ] Mix\n"
        ),
        [0; 0]
    );
    assert_eq!(
        lines(
            Rule::DeadReference,
            context,
            "- [x] Delete a test in old.rs\n- [ ] Mix\n"
        ),
        [2]
    );
    assert_eq!(lines(Rule::DeadReference, context, "- [x] Mix\n"), [0; 0]);
}

#[test]
fn a_file_is_already_made_only_where_nothing_admits_it() {
    assert_lines(
        Rule::AlreadyMade,
        &[
            ("- [ ] Mix\n- [ ] Create a/fresh.rs\n- [ ] Create b/fresh.rs\n", &[2]),
            (
                "- [ ] Create a/fresh.rs <!-- devdocs: allow already-made -->\n- [ ] Create b/fresh.rs\n",
                &[2],
            ),
            ("- [ ] Create a/here.rs\n- [ ] Add a test to a/fresh.rs\n", &[]),
            ("- [~] Create a/fresh.rs\n- [ ] Create b/fresh.rs (deferred)\n", &[]),
            ("- [ ] Create a/fresh.rs\n  - [x] Door\n  - [ ] Tray\n", &[]),
            ("- [x] Create a/fresh.rs: doors\n- [ ] Create a/fresh.rs: trays\n", &[]),
            ("- [ ] Review the new a/fresh.rs\n- [ ] Create fresh.md entry\n", &[]),
            (
                "- [ ] Add `fresh.json` script\n- [ ] Decide whether to create a/fresh.rs\n",
                &[],
            ),
            ("- [ ] Create a/fresh.rs and a/never.rs\n", &[]),
        ],
    );
}

#[test]
fn an_item_that_waits_for_a_later_phase_is_not_left_behind() {
    assert_lines(
        Rule::LeftBehind,
        &[
            (
                "## Phase 2: Dough ✅\n- [x] Mix\n- [ ] Taste it once phase 4 has baked it\n",
                &[],
            ),
            (
                "## Faza 2: Ciasto ✅\n- [x] Mix\n- [ ] Degustacja na koniec Fazy 4\n",
                &[],
            ),
            (
                "## Phase 2: Dough ✅\n- [x] Mix\n- [ ] Use the yeast of phase 1\n",
                &[3],
            ),
            ("## Phase 2: Dough ✅\n- [x] Mix\n- [ ] Shape all 4 loaves\n", &[3]),
            (
                "## Phase 2: Dough ✅\n- [x] Mix\n- [ ] Taste (by hand)\n  - [ ] The crust\n",
                &[],
            ),
            ("## Step 2: Dough ✅\n- [x] Mix\n- [ ] Step 3: Knead\n", &[3]),
        ],
    );
}

#[test]
fn a_task_that_says_it_is_not_planned_yet_needs_no_items() {
    assert_eq!(lines(Rule::Incomplete, "**Status**: ready\n", ""), [1]);
    assert_eq!(
        lines(Rule::Incomplete, "**Status**: draft (not yet planned)\n", ""),
        [0; 0]
    );
}

#[test]
fn an_allow_comment_covers_its_line_or_its_file_unless_it_is_text() {
    let with = |first: &str, rest: &str| format!("- [ ] Tidy a/old.rs {first}\n- [ ] Tidy b/old.rs\n\n{rest}\n");
    let comment = "<!-- devdocs: allow dead-reference -->";
    assert_lines(
        Rule::DeadReference,
        &[
            (&with(comment, ""), &[2]),
            (
                &with("<!--devdocs: allow plan-ahead, dead-reference: it comes back-->", ""),
                &[2],
            ),
            (&with("", comment), &[]),
            (&with("", "<!-- devdocs: allow plan-ahead -->"), &[1, 2]),
            (&with(&format!("`{comment}`"), ""), &[1, 2]),
            (&with(&format!("\\{comment}"), &format!("\\{comment}")), &[1, 2]),
            (&with("", &format!("```\n{comment}\n```")), &[1, 2]),
            (&with("", &format!("Write:\n\n    {comment}")), &[1, 2]),
            (&with("", &format!("``\n x {comment}\n``")), &[1, 2]),
        ],
    );
    let on_the_claim = "## Dough (complete) <!-- devdocs: allow left-behind -->\n- [ ] Knead\n";
    assert_lines(Rule::LeftBehind, &[(on_the_claim, &[])]);
}

#[test]
fn a_misspelt_allow_comment_is_pointed_out() {
    let notes = verdict("", "- [ ] Mix\n\n<!-- devdocs: allow stale-items -->\n").notes;
    assert_eq!(
        notes,
        ["dev/active/demo/demo-tasks.md:3 allows \"stale-items\", which is not a rule; did you mean stale-item?"]
    );
}

#[test]
fn a_conflict_is_the_only_finding_of_its_task() {
    let findings = verdict(
        "",
        "<<<<<<< ours\n- [x] Oven\n  - [ ] Door\n=======\n- [] Oven\n>>>>>>> theirs\n",
    )
    .findings;
    assert_eq!(
        Vec::from_iter(findings.iter().map(|finding| finding.rule)),
        [Rule::ConflictMarkers]
    );
}

#[test]
fn a_source_line_is_short_and_cannot_steer_a_terminal() {
    assert_eq!(source_line("one\r\n\t- t\u{1b}[2Jwo \r\nthree", 7), "    - t[2Jwo");
    let long = "é".repeat(2000) + "end";
    assert_eq!(source_line(&long, 4000), "end");
    assert_eq!(source_line(&long, 0).chars().count(), 160);
}
