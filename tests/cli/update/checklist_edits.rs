//! Rewording, inserting, moving and blocking items.

use crate::support::{Sandbox, assert_has, assert_lacks, feed, run};

const TASKS: &str = "\
## Phase 1: Kiln

- [x] 1.1 Wire the probe
- [ ] 1.2 Read the probe
  - Twice a second
  - [ ] 1.2.1 Smooth the signal
- [ ] 1.3 Sound the alarm

## Phase 2: Display

- [ ] 2.1 Draw the curve
";

fn project(tasks: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.task("kiln", ["# Plan\n", "# Kiln\n", tasks]);
    sandbox
}

/// The arguments of `update`, from flags that `|` separates.
fn update(flags: &str) -> Vec<&str> {
    ["update"].into_iter().chain(flags.split('|')).collect()
}

/// The tasks file after the flags. Checks on the way that a dry run writes nothing, and that undo restores the file.
#[track_caller]
fn after(tasks: &str, flags: &str) -> String {
    let sandbox = project(tasks);
    assert_has(&sandbox.ok(&update(&format!("--dry-run|{flags}"))), &["@@"]);
    assert_eq!(sandbox.role("kiln", "tasks"), tasks);
    sandbox.ok(&update(flags));
    let edited = sandbox.role("kiln", "tasks");
    sandbox.ok(&["undo"]);
    assert_eq!(sandbox.role("kiln", "tasks"), tasks);
    edited
}

#[test]
fn rewording_keeps_the_state_the_id_and_the_children() {
    assert_eq!(
        after(TASKS, "--edit|1.2|Poll the probe|--edit|wire|1.1 Solder the probe"),
        TASKS.replace("Read the", "Poll the").replace("Wire the", "Solder the")
    );
    for (before, edited) in [
        ("- [x] **T001:** Old\r\n", "- [x] **T001:** New\r\n"),
        ("- [ ] T001 [P] [US1] Old\n", "- [ ] T001 [P] [US1] New\n"),
        ("- [ ] ~~Old~~\n", "- [-] New\n"),
        ("## 1. Old ✅\n\nText\n", "## 1. New ✅\n\nText\n"),
        (
            "| Task | Status |\n|-|-|\n| Old | done |\n",
            "| Task | Status |\n|-|-|\n| New | done |\n",
        ),
    ] {
        assert_eq!(after(before, "--edit|Old|New"), edited);
    }
}

#[test]
fn rewording_keeps_detail_lines_and_comments() {
    for before in [
        "- [ ] 1.1 Old\n  **Files:** src/kiln.c\n  run it twice\n",
        "- [ ] 1.1 Old  \r\n  see the manual\r\n",
        "- [ ] Old <!-- ask\n  first --> <!-- b -->\n  Then rest\n",
        "## 1. Old <!-- a --> ✅\n\nText\n",
    ] {
        assert_eq!(after(before, "--edit|Old|New"), before.replace("Old", "New"));
    }
    assert_eq!(
        after("- [ ] ~~Old\n  Why: cost~~\n", "--edit|Old|New"),
        "- [-] New\n  Why: cost\n"
    );
    assert_eq!(
        after("- [ ] Old\n  Why: cost\n", "--edit|Old|New Why: cost"),
        "- [ ] New\n  Why: cost\n"
    );
}

#[test]
fn rewording_replaces_a_wrapped_sentence_whole() {
    let long = "Read the probe twice a second and write each of the readings to";
    let wrapped = format!("- [ ] 1.1 {long}\n  the log\n  Files: src/log.c\n");
    assert_eq!(
        after(&wrapped, "--edit|1.1|Log it"),
        "- [ ] 1.1 Log it\n  Files: src/log.c\n"
    );
    let detailed = "- [ ] 1.1 Log it\n  see the manual\n";
    assert_eq!(
        after(detailed, &format!("--edit|1.1|{long}|--edit|1.1|Save it")),
        "- [ ] 1.1 Save it  \n  see the manual\n"
    );
}

#[test]
fn flat_subtasks_stay_with_their_item() {
    let [one, two, three] = [
        "- [ ] 1. Wire\n",
        "- [ ] 2. Read\n- [ ] 2.1 Open\n  - Port 4\n- [ ] 2.1.1 Lock\n- [ ] 2.2 Parse\n",
        "- [ ] 3. Heat\n",
    ];
    let tasks = [one, two, three].concat();
    assert_eq!(after(&tasks, "--move|2|--after|3"), [one, three, two].concat());
    assert_eq!(after(&tasks, "--move|2.2,2|--after|3"), [one, three, two].concat());
    assert_eq!(after(&tasks, "--move|1|--after|2"), [two, one, three].concat());
    assert_eq!(
        after(&tasks, "--add|Log|--after|2"),
        [one, two, "- [ ] 4. Log\n", three].concat()
    );
    assert_has(
        &after(&tasks, "--move|2.2|--after|2"),
        &["Read\n- [ ] 2.2 Parse\n- [ ] 2.1 Open"],
    );
    assert_has(
        &project(&tasks).refused(&update("--move|2|--after|2.2")),
        &["moves with it"],
    );
}

#[test]
fn the_id_of_a_look_alike_goes_on_naming_it() {
    let tasks = "- [ ] Glaze\n- [ ] Fire\n  - [ ] Test\n- [ ] Cool\n  - [ ] Test\n";
    for flags in [
        "--move|Fire|--after|Cool",
        "--add|Test|--under|Glaze",
        "--move|Fire|--phase|Later",
    ] {
        let sandbox = project(tasks);
        let listing = sandbox.ok(&["status", "kiln", "--all"]);
        let before_test = listing.split(" Test").next().unwrap();
        let id = before_test.rsplit(' ').next().unwrap();
        sandbox.ok(&update(flags));
        sandbox.ok(&update(&format!("--done|{id}")));
        assert_has(
            &sandbox.role("kiln", "tasks"),
            &[&format!("Fire\n  - [x] Test <!-- devdocs: id {id} -->\n")],
        );
    }
}

#[test]
fn a_box_in_the_context_file_is_reworded_with_its_item() {
    let sandbox = Sandbox::new();
    sandbox.task("kiln", ["# Plan\n", "## Progress\n\n- [ ] Draw the curve\n", TASKS]);
    let receipt = sandbox.ok(&update("--edit|2.1|Plot the heat"));
    assert_has(&receipt, &["reworded 2.1 Plot the heat", "Draw the curve"]);
    assert_has(&sandbox.role("kiln", "context"), &["- [ ] Plot the heat\n"]);
}

#[test]
fn a_new_item_goes_to_its_place_and_takes_the_next_free_id() {
    let flags = "--add|Calibrate|--add|Seal|--after|1.1|--add|Drop spikes|--under|1.2|--add|Axes|--under|2.1";
    let expected = TASKS
        .replace("- [ ] 1.2 ", "- [ ] 1.4 Calibrate\n- [ ] 1.5 Seal\n- [ ] 1.2 ")
        .replace("signal\n", "signal\n  - [ ] 1.2.2 Drop spikes\n")
        .replace("curve\n", "curve\n  - [ ] 2.1.1 Axes\n");
    assert_eq!(after(TASKS, flags), expected);
    assert_has(&project(&expected).ok(&update(flags)), &["nothing to change"]);
    assert_eq!(
        after("- [ ] 1.1 A\n- [ ] 1.3 C\n", "--add|B|--after|1.1"),
        "- [ ] 1.1 A\n- [ ] 1.4 B\n- [ ] 1.3 C\n"
    );
}

#[test]
fn an_item_moves_with_its_children_and_notes() {
    let family = "- [ ] 1.2 Read the probe\n  - Twice a second\n  - [ ] 1.2.1 Smooth the signal\n";
    let rest = TASKS.replace(family, "");
    assert_eq!(
        after(TASKS, "--move|1.2|--phase|2|--add|Label the axes|--phase|2"),
        format!("{rest}{family}- [ ] 2.2 Label the axes\n")
    );
    assert_eq!(
        after(TASKS, "--move|1.2|--phase|Later"),
        format!("{rest}\n## Later\n\n{family}")
    );
    let nested: String = family.lines().map(|line| format!("  {line}\n")).collect();
    assert_eq!(after(TASKS, "--move|1.2|--under|2.1"), format!("{rest}{nested}"));
    assert_eq!(
        after(TASKS, "--move|1.2.1|--after|1.2"),
        TASKS.replace("  - [ ] 1.2.1", "- [ ] 1.2.1")
    );
    assert_has(
        &after(TASKS, "--move|2.1|--under|1.2|--add|Log it|--under|1.2"),
        &["  - [ ] 2.1 Draw the curve\n  - [ ] 1.2.2 Log it\n"],
    );
    for (before, flags, moved) in [
        (
            "- [ ] A\r\n- [ ] B\r\n- [ ] C",
            "--move|A|--move|B|--after|C",
            "- [ ] C\r\n- [ ] A\r\n- [ ] B",
        ),
        (
            "- [ ] A\n- [ ] B\n\t- [x] C\n",
            "--move|B|--under|A",
            "- [ ] A\n  - [ ] B\n      - [x] C\n",
        ),
        (
            "## X\n\n- [ ] A\n\n## Y\n",
            "--move|A|--phase|Y",
            "## X\n\n## Y\n\n- [ ] A\n",
        ),
        (
            "## 1. A ✅\n\nText\n\n## 2. B ⬜\n",
            "--move|1|--after|2",
            "\n## 2. B ⬜\n\n## 1. A ✅\n\nText\n",
        ),
    ] {
        assert_eq!(after(before, flags).trim_start(), moved.trim_start());
    }
    assert_has(
        &project(TASKS).ok(&update("--move|1.3|--after|1.2")),
        &["nothing to change"],
    );
}

#[test]
fn an_edit_that_is_unclear_is_refused() {
    let sandbox = project(TASKS);
    for (flags, cause) in [
        ("--move|1.2", "--move needs"),
        ("--after|1.2", "need an --add or a --move"),
        ("--add|X|--after|1.1|--under|1.2", "one place"),
        ("--move|1.2|--under|1.2.1", "moves with it"),
        ("--edit|probe|X", "matches 2 items"),
        ("--edit|1.2| ", "is empty"),
        ("--add|X|--after|9.9", "no item with the id 9.9"),
        ("--because|X", "--block"),
        ("--block|1.2|--because|X|--because|Y", "of its own"),
    ] {
        assert_has(&sandbox.refused(&update(flags)), &[cause]);
    }
    assert_eq!(sandbox.role("kiln", "tasks"), TASKS);
}

#[test]
fn the_reason_for_a_block_shows_until_the_block_ends() {
    let sandbox = project(TASKS);
    sandbox.ok(&update("--block|1.2|--because|no cable"));
    sandbox.ok(&update("--block|1.2|--because|the probe is on order"));
    for command in ["status", "continue"] {
        let shown = sandbox.ok(&[command, "kiln"]);
        assert_has(&shown, &["1.2 Read the probe (blocked: the probe is on order)"]);
        assert_eq!(shown.matches("on order").count(), 1, "{shown}");
        assert_lacks(&shown, &["no cable"]);
    }
    assert_has(&sandbox.ok(&update("--reopen|1.2")), &["removed why 1.2 was blocked"]);
    assert_eq!(sandbox.role("kiln", "tasks"), TASKS);
}

#[test]
fn a_notes_nested_boxes_stay_nested_and_a_taken_id_is_warned_of() {
    let sandbox = project(TASKS);
    let note = "- [ ] 2.1\n  - [ ] Smooth the signal\n    - [ ] Pick a window\n- [ ] 1.3 Ring a bell\n";
    let save = || feed(sandbox.command(&["update", "--from", "-"]), note).ok();
    assert_has(&save(), &["added 1.4 Ring a bell", "--edit"]);
    assert_has(
        &sandbox.role("kiln", "tasks"),
        &["curve\n  - [ ] 2.1.1 Smooth the signal\n    - [ ] 2.1.1.1 Pick a window\n"],
    );
    assert_has(&save(), &["nothing to change"]);
}

#[test]
fn another_workflows_checklist_keeps_its_own_marks_and_tags() {
    const PATH: &str = "specs/001-kiln/tasks.md";
    let sandbox = Sandbox::new();
    sandbox.write("specs/001-kiln/spec.md", "# Kiln\n");
    sandbox.write(PATH, "## Setup\n\n- [ ] T001 [P] Wire it\n- [ ] T002 Read it\n");
    sandbox.ok(&update(
        "--block|T001|--because|no cable|--edit|T001|Solder it|--add|Test it|--after|T001",
    ));
    assert_has(
        &sandbox.read(PATH),
        &["- [ ] T001 [P] Solder it (blocked)\n  - Blocked because: no cable\n- [ ] T003 Test it\n"],
    );
    sandbox.ok(&update("--reopen|T001|--move|T001|--after|T002"));
    assert_eq!(
        sandbox.read(PATH),
        "## Setup\n\n- [ ] T003 Test it\n- [ ] T002 Read it\n- [ ] T001 [P] Solder it\n"
    );
}

/// The tasks file after two branches have each made one call, or None if they conflict.
fn merged(ours: &str, theirs: &str) -> Option<String> {
    let sandbox = Sandbox::with_git();
    sandbox.task("kiln", ["# Plan\n", "# Kiln\n", TASKS]);
    sandbox.ok(&["init", "--merge-driver"]);
    sandbox.commit("2026-03-10", "Start");
    sandbox.git(&["branch", "side"]);
    for (branch, flags) in [("side", theirs), ("main", ours)] {
        sandbox.git(&["checkout", "-q", branch]);
        sandbox.ok(&update(flags));
        sandbox.commit("2026-03-11", branch);
    }
    run(sandbox.program("git").args(["merge", "--no-edit", "side"]));
    let tasks = sandbox.role("kiln", "tasks");
    (!tasks.contains("<<<<<<<")).then_some(tasks)
}

#[test]
fn edits_on_two_branches_merge_as_if_one_followed_the_other() {
    let mut wrong = Vec::new();
    for (ours, theirs) in [
        ("--edit|1.3|Ring a bell", "--done|1.2"),
        ("--done|1.2.1", "--add|Drop spikes|--under|1.2"),
        ("--add|Calibrate|--after|1.1", "--done|1.2"),
        ("--block|1.3|--because|no bell", "--edit|1.2|Poll it"),
        ("--move|1.3|--after|1.1", "--done|1.3"),
        ("--move|1.3|--phase|2", "--done|1.2"),
        ("--move|1.3|--phase|2", "--done|1.3"),
        ("--move|1.3|--phase|2", "--edit|1.3|Ring a bell"),
        ("--move|1.2|--phase|Later", "--done|1.2.1"),
        ("--move|1.3|--under|2.1", "--done|1.3"),
    ] {
        let expected = after(TASKS, &format!("{ours}|{theirs}"));
        for found in [merged(ours, theirs), merged(theirs, ours)] {
            if found.as_ref() != Some(&expected) {
                wrong.push(format!("{ours} with {theirs}: {found:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert_eq!(merged("--edit|1.3|Ring a bell", "--edit|1.3|Flash a lamp"), None);
    // A tick speaks of the words that its side had.
    assert_eq!(merged("--edit|1.3|Ring a bell", "--done|1.3"), None);
}
