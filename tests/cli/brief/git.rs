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
            "## Next\n- [ ] 1.1 Create `oven/chart.rs`\nAlready in the tree: src/oven/chart.rs (1.1), \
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
