//! The notes, checked against the commits and the tree.

use crate::support::{Sandbox, assert_has, assert_lacks};

const TASKS: &str = "- [x] Read the probe\n- [ ] Draw the chart in `chart.rs`\n";

#[test]
fn the_opening_says_that_the_notes_are_behind() {
    let sandbox = Sandbox::with_git();
    sandbox.task("a", ["", "## Current State\n\nThe probe reads.\n", TASKS]);
    sandbox.commit("2026-03-01", "Save the notes");
    sandbox.write("chart.rs", "");
    sandbox.commit("2026-03-02", "Draw a line");
    let brief = sandbox.ok(&["continue"]);
    let (opening, _) = brief.split_once("\n## ").unwrap();
    assert_has(
        opening,
        &["The notes are behind: 1 commit on this task since", " Draw a line"],
    );
}

#[test]
fn a_commit_of_another_tasks_notes_is_no_work() {
    let sandbox = Sandbox::with_git();
    sandbox.task("a", ["", "", TASKS]);
    sandbox.commit("2026-03-01", "Save the notes");
    sandbox.task("b", ["", "", TASKS]);
    sandbox.commit("2026-03-02", "Start another task");
    assert_lacks(&sandbox.ok(&["continue", "a"]), &["behind"]);
}

#[test]
fn in_a_monorepo_only_the_projects_own_folder_counts() {
    let sandbox = Sandbox::with_git();
    sandbox.write("oven/dev/active/a/tasks.md", TASKS);
    sandbox.commit("2026-03-01", "Save the notes");
    for number in 0..22 {
        sandbox.write("till/till.rs", number.to_string());
        sandbox.commit("2026-03-02", "Change the till");
    }
    sandbox.write("till/draft.rs", "");
    assert_lacks(&sandbox.ok(&["-C", "oven", "continue"]), &["behind", "till"]);

    sandbox.write("oven/chart.rs", "");
    sandbox.commit("2026-03-03", "Draw a line");
    assert_has(
        &sandbox.ok(&["-C", "oven", "continue"]),
        &["behind: 1 commit on", "Draw a line"],
    );
}

#[test]
fn only_a_file_the_name_or_an_id_ties_a_commit_to_the_task() {
    let sandbox = Sandbox::with_git();
    let context = "## Key Files\n- `probe/read.rs`\n- `app/dial/`\n- `app/`\n- `README.md`\n";
    sandbox.task("07-oven-log", ["", context, "- [x] 1.1 Read\n- [ ] 1.2 Draw\n"]);
    sandbox.write("README.md", "");
    sandbox.commit("2026-03-01", "Save the notes");
    let mut tied = 0;
    for (file, subject, is_tied) in [
        ("app/probe/read.rs", "Round the reading", true),
        ("app/dial/face.rs", "Paint the face", true),
        ("a.rs", "feat(oven-log): keep a week", true),
        ("b.rs", "1.2: axes", true),
        ("app/till.rs", "Open the till", false),
        ("site/README.md", "Describe the site", false),
        ("c.rs", "Bump the parser to 1.2", false),
        ("dev/active/till/tasks.md", "1.2: count the coins", false),
    ] {
        sandbox.write(file, subject);
        sandbox.write("other.rs", subject);
        sandbox.commit("2026-03-02", subject);
        tied += usize::from(is_tied);
        let brief = sandbox.ok(&["continue", "07-oven-log"]);
        let (opening, _) = brief.split_once("\n## ").unwrap();
        assert_has(opening, &[&format!("behind: {tied} commit")]);
        assert_eq!(opening.contains(subject), is_tied, "{brief}");
    }
}

#[test]
fn the_tasks_commit_is_found_behind_many_others() {
    let sandbox = Sandbox::with_git();
    sandbox.task("a", ["", "", TASKS]);
    sandbox.commit("2026-03-01", "Save the notes");
    sandbox.write("chart.rs", "");
    sandbox.commit("2026-03-02", "Draw a line");
    for _ in 0..21 {
        sandbox.commit("2026-03-03", "Change the till");
    }
    assert_has(&sandbox.ok(&["continue"]), &["behind: 1 commit on", "Draw a line"]);
}

fn brief_beside_code(items: &str) -> String {
    let sandbox = Sandbox::with_git();
    sandbox.task("a", ["", "", items]);
    sandbox.write("src/oven/chart.rs", "struct LineChart;\nfn draw_axes() {}\n");
    sandbox.write("src/empty.rs", "");
    sandbox.write("ideas.md", "A PieChart would be nice.\n");
    sandbox.commit("2026-03-01", "Work of the day");
    sandbox.ok(&["continue"])
}

#[test]
fn the_opening_says_what_the_next_items_would_make_a_second_time() {
    let brief = brief_beside_code(
        "- [ ] 1.1 Create `oven/chart.rs`\n- [ ] 1.2 Add `draw_axes()` to `chart.rs`\n\
         - [ ] 1.3 Create `LineChart`\n- [ ] 1.4 Print it\n",
    );
    assert_has(
        &brief,
        &[
            "## Next\nCheck whether 1.1 is still to do, and close it if not: what it makes is in the tree.\n\
           - [ ] 1.1 Create `oven/chart.rs`\nAlready in the tree: src/oven/chart.rs (1.1), \
           draw_axes in src/oven/chart.rs (1.2), LineChart in src/oven/chart.rs (1.3). \
           If that work is done, next is 1.4 Print it\n",
        ],
    );
}

#[test]
fn a_file_or_a_name_that_proves_nothing_is_not_mentioned() {
    for items in [
        "- [ ] Test `src/oven/chart.rs`\n",
        "- [ ] Create `src/empty.rs`\n",
        "- [ ] Create `src/oven/chart.rs` and `src/oven/key.rs`\n",
        "- [~] Create `src/oven/chart.rs`\n",
        "- [x] Create `src/oven/chart.rs`\n- [ ] Write `src/oven/chart.rs`\n",
        "- [ ] Create `PieChart`\n",
        "- [ ] Create `Line`\n",
        "- [ ] Add `LineChart` to the menu\n",
        "- [ ] Add `draw_axes()` to `src/empty.rs`\n",
    ] {
        assert_lacks(&brief_beside_code(items), &["Already"]);
    }
}

#[test]
fn an_order_to_commit_holds_until_it_is_committed_and_the_tree_is_clean() {
    let sandbox = Sandbox::with_git();
    let context = "## Current State\nThe chart is uncommitted.\n\n## Next Steps\n1. Commit the chart\n2. Print it\n";
    let pending = ["## Next\n1. Commit the chart", "## State\nThe chart is uncommitted."];
    sandbox.task("a", ["", context, TASKS]);
    assert_has(&sandbox.ok(&["continue"]), &pending);

    sandbox.commit("2026-03-01", "Draw a line");
    let brief = sandbox.ok(&["continue"]);
    assert_has(&brief, &["## Next\n2. Print it", "## Left out", "a-context.md:2"]);
    assert_lacks(&brief, &["Commit the chart", "uncommitted"]);

    sandbox.write("chart.rs", "");
    assert_has(&sandbox.ok(&["continue"]), &pending);
}

#[test]
fn a_clean_tree_hides_no_line_that_says_more() {
    let paragraph = "The probe reads every second. The chart is uncommitted. The legend is missing.";
    for (context, expected) in [
        (
            "## Next Steps\n- Commit and push\n",
            "out of date\n- Commit and push (the tree is clean)",
        ),
        (
            "## Next Steps\n- Add a legend\n- Commit it\n",
            "## Next, continued\n- Commit it",
        ),
        (
            "## Next Steps\n- Commit 4be19c2 needs a test\n",
            "## Next\n- Commit 4be19c2",
        ),
        (
            "## Next Steps\n- List uncommitted files\n",
            "## Next\n- List uncommitted",
        ),
        ("## Current State\nNo uncommitted changes\n", "## State\nNo uncommitted"),
        (
            &format!("## Current State\n{paragraph}\n"),
            &format!("## State\n{paragraph}"),
        ),
        (&format!("## Current State\n{paragraph}\n"), "The tree is clean, though"),
    ] {
        let sandbox = Sandbox::with_git();
        sandbox.task("a", ["", context, TASKS]);
        sandbox.commit("2026-03-01", "Save the notes");
        assert_has(&sandbox.ok(&["continue"]), &[expected]);
    }
}

#[test]
fn a_path_from_the_projects_top_is_found() {
    let brief = brief_beside_code("- [ ] 1.1 Create `/src/oven/chart.rs`\n");
    assert_has(&brief, &["Already in the tree: src/oven/chart.rs (1.1)"]);
}

const PHASES: &str = "## Phase 1\n- [x] 1.1 Wire the probe\n- [x] 1.2 Read the probe\n- [ ] 1.3 Smooth the readings\n";
const ITEM_LEADS: &str = "## Next\n- [ ] 1.3 Smooth the readings\n";

/// A task whose notes were committed along with some code.
fn committed_with_code(step: &str, tasks: &str, subject: &str) -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.task("a", ["", &format!("## Up next\n\n1. {step}\n"), tasks]);
    sandbox.write("src/probe.rs", "fn read() {}\n");
    sandbox.commit("2026-03-01", subject);
    sandbox
}

#[test]
fn a_step_that_the_work_has_overtaken_yields_to_the_item() {
    for (step, subject, reason) in [
        ("Begin Phase 1", "Add the probe", "the work has moved on"),
        ("Create `src/probe.rs`", "Add the probe", "already in the tree"),
        (
            "Wait for the review",
            "Add the probe (#12)",
            "written before its branch was merged",
        ),
    ] {
        let brief = committed_with_code(step, PHASES, subject).ok(&["continue"]);
        assert_has(
            &brief,
            &[ITEM_LEADS, &format!("## May be out of date\n- {step} ({reason})")],
        );
    }
}

#[test]
fn a_step_that_nothing_speaks_against_leads() {
    for (step, subject) in [
        ("Wait for the review", "Add the probe"),
        ("Create `src/filter.rs`", "Add the probe"),
        ("Test `src/probe.rs`", "Add the probe"),
        ("Use a median for 1.3", "Add the probe (#12)"),
    ] {
        let brief = committed_with_code(step, PHASES, subject).ok(&["continue"]);
        assert_has(&brief, &[&format!("## Next\n1. {step}\n")]);
    }
}

#[test]
fn a_saved_step_still_leads_after_its_branch_was_merged() {
    let sandbox = Sandbox::with_git();
    sandbox.task("a", ["", "", PHASES]);
    sandbox.ok(&["update", "--next", "Ask about the noise"]);
    sandbox.write("src/probe.rs", "fn read() -> u8 { 1 }\n");
    sandbox.commit("2026-03-02", "Read the probe (#12)");
    assert_has(&sandbox.ok(&["continue"]), &["## Next\nAsk about the noise\n"]);
}

#[test]
fn a_step_yields_to_a_checklist_with_a_later_date() {
    let brief = |date: &str| {
        let sandbox = Sandbox::new();
        let context = "Last Updated: 2026-03-01\n\n## Up next\n\n1. Buy a probe\n";
        sandbox.task("a", ["", context, &format!("Last Updated: {date}\n\n{PHASES}")]);
        sandbox.ok(&["continue"])
    };
    assert_has(&brief("2026-03-01"), &["## Next\n1. Buy a probe\n"]);
    assert_has(
        &brief("2026-03-05"),
        &[ITEM_LEADS, "Buy a probe (the checklist is newer)"],
    );
}

#[test]
fn a_step_yields_once_both_the_checklist_and_the_code_were_committed_after_it() {
    let sandbox = committed_with_code("Buy a probe", &PHASES.replace("[x]", "[ ]"), "Start");
    sandbox.task("a", ["", "## Up next\n\n1. Buy a probe\n", PHASES]);
    sandbox.commit("2026-03-02", "Tick");
    assert_has(
        &sandbox.ok(&["continue"]),
        &["## Next (written before the last 2 ticks)\n1. Buy a probe\n"],
    );

    sandbox.write("src/probe.rs", "fn read() -> u8 { 1 }\n");
    sandbox.commit("2026-03-03", "Read it");
    assert_has(
        &sandbox.ok(&["continue"]),
        &[ITEM_LEADS, "Buy a probe (the checklist is newer)"],
    );

    sandbox.ok(&["update", "--next", "Ask about the noise"]);
    assert_lacks(&sandbox.ok(&["continue"]), &[ITEM_LEADS, "noise (the"]);
}

#[test]
fn the_items_up_to_a_commit_are_to_be_checked_once_it_is_merged() {
    let tasks = "- [x] 1.1 Read the probe\n- [ ] 1.2 Run the tests\n- [ ] 1.3 Commit the probe\n";
    let brief = |tasks: &str, subject: &str| committed_with_code("Test", tasks, subject).ok(&["continue"]);
    let check = "## Next\nCheck whether 1.2 is still to do, and close it if not: the work was merged as ";
    assert_has(&brief(tasks, "Add the probe (#12)"), &[check]);
    assert_lacks(&brief(tasks, "Add the probe"), &["Check whether"]);
}

#[test]
fn an_item_that_orders_a_commit_is_to_be_checked_while_the_tree_is_clean() {
    let sandbox = Sandbox::with_git();
    sandbox.task("a", ["", "", "- [x] 1.1 Read the probe\n- [ ] 1.2 Commit the probe\n"]);
    sandbox.write("probe.rs", "");
    sandbox.commit("2026-03-01", "Add the probe");
    assert_has(
        &sandbox.ok(&["continue"]),
        &["if not: the work is committed.\n- [ ] 1.2 Commit"],
    );

    sandbox.write("probe.rs", "fn read() {}\n");
    assert_has(&sandbox.ok(&["continue"]), &["## Next\n- [ ] 1.2 Commit"]);
}

#[test]
fn an_item_whose_file_was_committed_later_is_to_be_checked() {
    let sandbox = Sandbox::with_git();
    sandbox.task("a", ["", "", TASKS]);
    sandbox.commit("2026-03-01", "Save the notes");
    sandbox.write("src/chart.rs", "");
    sandbox.commit("2026-03-02", "Draw a line");
    assert_has(
        &sandbox.ok(&["continue"]),
        &["if not: src/chart.rs was committed after the checklist."],
    );
}

#[test]
fn an_item_far_behind_the_ticks_is_to_be_checked() {
    let later: String = (1..=5)
        .map(|number| format!("- [x] 2.{number} Draw part {number}\n"))
        .collect();
    let brief = brief_beside_code(&format!("{PHASES}## Phase 2\n{later}"));
    assert_has(
        &brief,
        &["Check whether 1.3 is still to do, and close it if not: later phases have 5 ticks."],
    );
}
