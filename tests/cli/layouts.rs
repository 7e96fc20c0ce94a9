//! Other workflows' folders, read and ticked where they lie.

use serde_json::json;

use crate::session::Session;
use crate::support::{Sandbox, assert_has, assert_lacks, run};

const FEATURE: &str = "specs/004-seed-swap";
const FEATURE_TASKS: &str = "# Tasks\n\n**Input**: The design files\n\nLast Updated: 2020-01-01\n\n## Phase 1\n\n- [X] T001 Draw the form\n\
    - [ ] T002 [P] [US1] List the seeds\n\n## Phase 2\n\n- [ ] T003 Mail the growers\n\n## Summary\n\nThree steps in all.\n\n## Notes\n\n- [P] tasks share no file\n";

fn spec_kit() -> Sandbox {
    let sandbox = Sandbox::with_git();
    let write = |name: &str, text: &str| sandbox.write(&format!("{FEATURE}/{name}"), text);
    write("tasks.md", FEATURE_TASKS);
    write(
        "spec.md",
        "# Feature: Seed swap\n\n**Input**: Let growers trade spare seeds.\n\n## Review\n\n- [ ] Is it clear?\n",
    );
    write("plan.md", "# Plan\n\n## Summary\n\nOne page and one table.\n");
    write(
        "research.md",
        "# Research\n\n## Storage\n\n**Decision**: SQLite, since there is one host\n",
    );
    sandbox
}

fn counts(sandbox: &Sandbox, task: &str) -> serde_json::Value {
    sandbox.json(&["status", task])["tasks"][0]["counts"].clone()
}

#[test]
fn a_spec_kit_feature_is_found_briefed_searched_and_checked() {
    let sandbox = spec_kit();
    assert_has(&sandbox.ok(&["status"]), &["004-seed-swap", "1/3"]);
    let brief = sandbox.ok(&["continue"]);
    let goal = brief.lines().find(|line| line.starts_with("Goal:")).unwrap();
    assert_has(goal, &["trade spare seeds"]);
    assert_has(&brief, &["SQLite"]);
    assert_has(&sandbox.ok(&["search", "sqlite"]), &["research.md"]);
    assert_lacks(&sandbox.ok(&["check"]), &["incomplete", "plan-ahead"]);
}

#[test]
fn a_tick_changes_one_line_and_only_a_note_adds_a_file() {
    let sandbox = spec_kit();
    let notes = format!("{FEATURE}/context.md");
    assert_has(&sandbox.ok(&["update", "--done", "T003"]), &["T002"]);
    let ticked = FEATURE_TASKS.replace("[ ] T003", "[x] T003");
    assert_eq!(sandbox.read(&format!("{FEATURE}/tasks.md")), ticked);
    assert!(!sandbox.exists(&notes) && !sandbox.exists("dev"));
    sandbox.ok(&["update", "--decision", "Post on Fridays"]);
    assert_has(&sandbox.read(&notes), &["Post on Fridays"]);
    sandbox.ok(&["undo"]);
    assert!(!sandbox.exists(&notes));
}

#[test]
fn a_note_names_an_item_without_its_tags() {
    let sandbox = spec_kit();
    sandbox.write("note.md", "- [x] List the seeds\n");
    sandbox.ok(&["update", "--from", "note.md"]);
    let ticked = FEATURE_TASKS.replace("[ ] T002", "[x] T002");
    assert_eq!(sandbox.read(&format!("{FEATURE}/tasks.md")), ticked);
}

#[test]
fn the_branch_or_the_working_folder_chooses_the_feature() {
    let sandbox = spec_kit();
    sandbox.write("specs/005-tool-shed/tasks.md", "- [ ] T001 Count the spades\n");
    sandbox.write("specs/api/tasks.md", "- [ ] No feature\n");
    assert_lacks(&sandbox.refused(&["update", "--done", "T001"]), &["api"]);
    let mut in_folder = sandbox.command(&["update", "--done", "T002"]);
    run(in_folder.current_dir(sandbox.dir.join(FEATURE))).ok();
    sandbox.git(&["checkout", "-qb", "005-tool-shed"]);
    sandbox.ok(&["update", "--done", "T001"]);
    assert_eq!(counts(&sandbox, "005-tool-shed")["done"], 1);
}

#[test]
fn states_without_a_mark_go_into_the_words_and_leave_again() {
    let sandbox = Sandbox::new();
    let path = "openspec/changes/add-frost-alert/tasks.md";
    let open = "## 1. Alerts\r\n\r\n- [ ] 1.1 Read the probe\r\n- [ ] 1.2 Ring the bell\r\n";
    sandbox.write(path, open);
    for (flag, state, line) in [
        ("--start", "doing", "[ ] 1.1 Read the probe (in progress)"),
        ("--block", "blocked", "[ ] 1.1 Read the probe (blocked)"),
        ("--drop", "dropped", "[ ] 1.1 ~~Read the probe~~"),
        ("--done", "done", "[x] 1.1 Read the probe"),
    ] {
        sandbox.ok(&["update", flag, "1.1"]);
        assert_eq!(sandbox.read(path), open.replace("[ ] 1.1 Read the probe", line));
        assert_eq!(counts(&sandbox, "add-frost-alert")[state], 1);
    }
    sandbox.write("note.md", "- [~] Wrap the pipes\n");
    assert_has(&sandbox.refused(&["update", "--from", "note.md"]), &["open or done"]);
}

#[test]
fn openspec_archives_its_own_changes() {
    let sandbox = Sandbox::new();
    sandbox.write("openspec/changes/add-hose/tasks.md", "- [ ] 1.1 Buy it\n");
    sandbox.write(
        "openspec/changes/archive/2026-01-02-add-tap/tasks.md",
        "- [x] 1.1 Fit it\n",
    );
    assert_lacks(&sandbox.ok(&["status"]), &["add-tap"]);
    assert_eq!(
        sandbox.json(&["status", "--archived"])["tasks"][1]["status"],
        "archived"
    );
    assert_lacks(&sandbox.ok(&["update", "--done", "1.1"]), &["devdocs archive"]);
    assert_lacks(&sandbox.ok(&["continue", "add-hose"]), &["devdocs archive"]);
    assert_has(&sandbox.refused(&["archive", "add-hose"]), &["openspec archive"]);
    assert_has(
        &sandbox.refused(&["rename", "add-hose", "add-pipe"]),
        &["openspec layout"],
    );
    assert_has(&sandbox.refused(&["create", "add-hose"]), &["already a task"]);
}

#[test]
fn kiros_dash_is_in_progress_and_its_star_is_optional() {
    let sandbox = Sandbox::new();
    let path = ".kiro/specs/compost/tasks.md";
    sandbox.write(
        path,
        "- [-] 1. Build the bin\n- [ ]* 2. Paint the bin\n- [ ] 3. Fill the bin\n",
    );
    assert_eq!(counts(&sandbox, "compost")["doing"], 1);
    sandbox.ok(&["update", "--done", "1"]);
    assert_eq!(sandbox.json(&["status"])["tasks"][0]["next"]["id"], "3");
    sandbox.ok(&["update", "--start", "2", "--drop", "3"]);
    assert_eq!(
        sandbox.read(path),
        "- [x] 1. Build the bin\n- [-]* 2. Paint the bin\n- [ ] 3. ~~Fill the bin~~\n"
    );
    assert_eq!(counts(&sandbox, "compost")["total"], 2);
}

#[test]
fn planning_with_files_keeps_its_status_words_and_takes_notes_in_findings() {
    let sandbox = Sandbox::new();
    let plan = "# Pond\n\n## Goal\n\nA pond for newts.\n\n## Phases\n\n### Phase 1: Dig\n- **Status:** complete for the deep end\n\n\
        ### Phase 2: Line\n- **Status:** in_progress\n\n### Phase 3: Fill\n- **Status:** pending\n";
    sandbox.write("task_plan.md", plan);
    sandbox.write("findings.md", "# Findings\n");
    sandbox.write(
        "progress.md",
        "# Progress\n\n## Session: 2026-03-01\n\n- The liner arrived torn.\n",
    );
    assert_has(&sandbox.ok(&["status"]), &["task_plan", "1/3"]);
    assert_has(&sandbox.ok(&["continue"]), &["newts", "arrived torn"]);
    sandbox.ok(&["update", "--done", "Line", "--start", "Fill", "--decision", "No fish"]);
    let moved_on = plan
        .replace("in_progress", "complete")
        .replace("pending", "in_progress");
    assert_eq!(sandbox.read("task_plan.md"), moved_on);
    assert_has(&sandbox.read("findings.md"), &["No fish"]);
}

#[test]
fn one_file_is_ticked_in_place_and_has_notes_of_its_own() {
    let sandbox = Sandbox::new();
    for path in ["notes/hedge.md", "notes/gate-plan.md"] {
        sandbox.write(path, "# Work\n\n- [ ] Measure\n- [ ] Cut\n");
        sandbox.ok(&["update", path, "--done", "Measure"]);
        assert_eq!(sandbox.read(path), "# Work\n\n- [x] Measure\n- [ ] Cut\n");
    }
    sandbox.ok(&["update", "notes/gate-plan.md", "--decision", "Use oak"]);
    assert_has(&sandbox.ok(&["continue", "notes/gate-plan.md"]), &["Use oak"]);
    assert_lacks(&sandbox.ok(&["continue", "notes/hedge.md"]), &["Use oak"]);
    let session = Session {
        sandbox: &sandbox,
        id: "s",
    };
    session.devdocs(&["continue", "notes/hedge.md"]);
    assert_has(&session.start("compact"), &["Cut"]);
    sandbox.write("notes/prose.md", "No boxes.\n");
    assert_has(&sandbox.refused(&["status", "./notes/prose.md"]), &["is not a task"]);
}

#[test]
fn beside_a_docs_root_only_the_configured_layouts_count() {
    let sandbox = spec_kit();
    let created = sandbox.run(&["create", "own"]);
    assert_has(&(created.out + &created.err), &["layouts: [spec-kit]"]);
    let listed = sandbox.ok(&["status"]);
    assert_has(&listed, &["layouts: [spec-kit]"]);
    assert_lacks(&listed, &["seed-swap"]);
    assert_eq!(counts(&sandbox, FEATURE)["total"], 3);
    sandbox.write(".devdocs/config.yaml", "layouts: [spec-kit]\n");
    assert_has(&sandbox.ok(&["status"]), &["seed-swap", "own"]);
    sandbox.write(".devdocs/config.yaml", "layouts: [speckit]\n");
    assert_has(&sandbox.refused(&["status"]), &["spec-kit, openspec"]);
}

#[test]
fn the_hook_gives_the_brief_and_asks_the_summariser_for_a_note_only_once_the_layout_is_configured() {
    let sandbox = &spec_kit();
    let session = Session { sandbox, id: "s" };
    assert_has(&session.start("startup"), &["004-seed-swap (1/3)"]);
    assert_has(&session.start("compact"), &["trade spare seeds"]);
    let request_length = || session.raw("PreCompact", &json!({"trigger": "auto"})).len();
    let unasked = request_length();
    sandbox.write(".devdocs/config.yaml", "layouts: [spec-kit]\n");
    assert!(request_length() > unasked);
}

#[test]
fn a_packages_layout_makes_it_the_project_unless_the_repository_has_a_config() {
    let sandbox = Sandbox::with_git();
    sandbox.write("web/.kiro/specs/login/tasks.md", "- [ ] 1. Draw the form\n");
    let status_in_package = || run(sandbox.command(&["status"]).current_dir(sandbox.dir.join("web")));
    assert_has(&status_in_package().ok(), &["login"]);
    sandbox.write(".devdocs/config.yaml", "budget: 4000\n");
    assert_has(&status_in_package().refused(), &["no docs root"]);
}

#[test]
fn an_unusual_active_folder_gets_its_root_line() {
    let sandbox = Sandbox::new();
    sandbox.write("team/work/active/shed/shed-tasks.md", "- [ ] Sweep\n");
    assert_has(&sandbox.refused(&["status"]), &["root: \"team/work\""]);
}

#[cfg(unix)]
#[test]
fn a_committed_link_does_not_bring_an_outside_file_into_the_brief() {
    let sandbox = spec_kit();
    let outside = tempfile::TempDir::new().unwrap();
    let private = outside.path().join("private.md");
    std::fs::write(&private, "**Decision**: PRIVATE\n").unwrap();
    let link = sandbox.dir.join(FEATURE).join("research.md");
    std::fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink(&private, &link).unwrap();
    sandbox.commit("2026-01-01T10:00:00Z", "Add the feature");
    let ran = sandbox.run(&["continue"]);
    let printed = ran.out + &ran.err;
    assert_has(&printed, &["outside the project"]);
    assert_lacks(&printed, &["PRIVATE"]);
}

fn task_names(sandbox: &Sandbox) -> Vec<String> {
    let status = sandbox.json(&["status"]);
    let tasks = status["tasks"].as_array().unwrap().iter();
    let mut names: Vec<String> = tasks.map(|task| task["name"].as_str().unwrap().to_owned()).collect();
    names.sort();
    names
}

fn two_features() -> Sandbox {
    let sandbox = spec_kit();
    sandbox.write("specs/yard/005-tool-shed/tasks.md", "- [ ] T002 Count the spades\n");
    sandbox
}

const TRIAL_TICK: [&str; 4] = ["update", "--dry-run", "--done", "T002"];

#[test]
fn spec_kits_file_and_then_the_branchs_number_choose_the_feature() {
    let sandbox = two_features();
    sandbox.git(&["checkout", "-qb", "0045-other"]);
    sandbox.refused(&TRIAL_TICK);
    sandbox.git(&["checkout", "-qb", "fix/004-late-mail"]);
    assert_has(&sandbox.ok(&TRIAL_TICK), &["List the seeds"]);
    let pointer = json!({"feature_directory": "specs\\yard\\005-tool-shed\\"});
    sandbox.write(".specify/feature.json", format!("\u{feff}{pointer}\r\n"));
    assert_has(&sandbox.ok(&TRIAL_TICK), &["Count the spades"]);
}

#[test]
fn a_pointer_to_anything_but_a_live_task_of_the_project_is_passed_over() {
    let sandbox = two_features();
    sandbox.write("specs/003-gate/tasks.md", "- [x] T002 Hang the gate\n");
    let outside = two_features();
    for dir in [
        json!("specs/003-gate"),
        json!("specs/009-gone"),
        json!(outside.dir.join(FEATURE)),
        json!(4),
    ] {
        sandbox.write(".specify/feature.json", json!({"feature_directory": dir}).to_string());
        assert_has(&sandbox.refused(&TRIAL_TICK), &["several tasks are live"]);
    }
    sandbox.write(".specify/feature.json", "{,}");
    assert_has(
        &sandbox.refused(&TRIAL_TICK),
        &["several tasks are live", "feature.json is not JSON"],
    );
}

#[cfg(unix)]
#[test]
fn a_committed_link_in_place_of_the_pointer_is_not_followed() {
    let sandbox = two_features();
    let outside = Sandbox::new();
    outside.write("feature.json", json!({"feature_directory": FEATURE}).to_string());
    sandbox.write(".specify/memory.md", "");
    std::os::unix::fs::symlink(
        outside.dir.join("feature.json"),
        sandbox.dir.join(".specify/feature.json"),
    )
    .unwrap();
    sandbox.commit("2026-03-01", "Link the pointer");
    assert_has(&sandbox.refused(&TRIAL_TICK), &["is a link to outside"]);
}

#[test]
fn the_active_plan_is_the_one_that_a_write_means() {
    let sandbox = Sandbox::new();
    sandbox.write(".planning/pond/task_plan.md", "- [ ] T002 Dig\n");
    sandbox.write(".planning/hedge/task_plan.md", "- [ ] T002 Clip\n");
    sandbox.refused(&TRIAL_TICK);
    sandbox.write(".planning/.active_plan", "pond\r\n");
    assert_has(&sandbox.ok(&TRIAL_TICK), &["Dig"]);
}

#[test]
fn grouped_and_lettered_features_are_listed_and_other_folders_are_named() {
    let sandbox = two_features();
    for dir in ["BED-006-roses", "archive/001-fence", "yard/sketches", "api"] {
        sandbox.write(&format!("specs/{dir}/tasks.md"), "- [ ] T001 Measure\n");
    }
    assert_eq!(
        task_names(&sandbox),
        ["004-seed-swap", "BED-006-roses", "yard/005-tool-shed"]
    );
    assert_eq!(
        sandbox.json(&["status"])["unrecognised"],
        json!(["specs/api", "specs/yard/sketches"])
    );
    assert_has(&sandbox.ok(&["status"]), &["1 in specs/ not recognised as a task: api"]);
    assert_eq!(counts(&sandbox, "005-tool-shed")["open"], 1);
}

#[test]
fn a_change_is_unfinished_until_its_nested_lists_are_done() {
    let sandbox = Sandbox::new();
    sandbox.write("openspec/changes/hose/tasks.md", "- [x] 1.1 Buy it\n");
    sandbox.write("openspec/changes/hose/parts/reel/tasks.md", "- [ ] 1.1 Mount it\n");
    assert_eq!(task_names(&sandbox), ["hose", "hose/parts/reel"]);
    let status = || sandbox.json(&["status", "hose"])["tasks"][0]["status"].clone();
    assert_eq!(status(), "active");
    assert_has(&sandbox.ok(&["status"]), &["in its parts"]);
    assert_has(
        &sandbox.ok(&["continue", "hose"]),
        &["openspec/changes/hose/parts/reel"],
    );
    assert_has(&sandbox.ok(&["update", "--done", "1.1"]), &["Mount it"]);
    assert_eq!(status(), "finished");
}

#[test]
fn a_kiro_bugfix_is_a_task_before_it_has_a_list() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".kiro/specs/leak/bugfix.md",
        "# Bugfix\n\n## Introduction\n\nThe tap drips at night.\n",
    );
    assert_has(&sandbox.ok(&["continue"]), &["Goal: The tap drips"]);
}

#[test]
fn an_escaped_optional_star_stays_with_its_box() {
    let sandbox = Sandbox::new();
    let path = ".kiro/specs/compost/tasks.md";
    let open = "- [ ]\\* 1. Paint the bin\n- [ ] 2. Fill the bin\n";
    sandbox.write(path, open);
    assert_eq!(sandbox.json(&["status"])["tasks"][0]["next"]["id"], "2");
    for (args, line) in [
        (&["--start", "1"][..], "[-]\\* 1. Paint"),
        (&["--edit", "1", "Oil the bin"], "[-]\\* 1. Oil the bin\n"),
        (&["--drop", "1"], "[ ]\\* 1. ~~Oil the bin~~"),
        (&["--done", "1"], "[x]\\* 1. Oil the bin\n"),
    ] {
        sandbox.ok(&[&["update"], args].concat());
        assert_has(&sandbox.read(path), &[line]);
    }
}

#[test]
fn a_phase_gets_only_the_status_words_that_its_tool_counts() {
    let field = "# Pond\n\n### Phase 1: Dig\n- **Status:** @\n\n### Phase 2: Fill\n- **Status:** pending\n";
    let title = "# Pond\n\n### Phase 1: Dig @\n\n### Phase 2: Fill [pending]\n";
    let bullet = "# Pond\n\n- @\n- [pending] Fill\n";
    let in_field = ["pending (blocked)", "pending (skipped)", "in_progress", "complete"];
    let in_title = [
        "[pending] (blocked)",
        "[pending] (skipped)",
        "[in_progress]",
        "[complete]",
    ];
    let in_bullet = [
        "[pending] Dig (blocked)",
        "[pending] ~~Dig~~",
        "[in_progress] Dig",
        "[complete] Dig",
    ];
    let steps = [
        ("--block", "blocked"),
        ("--drop", "dropped"),
        ("--start", "doing"),
        ("--done", "done"),
    ];
    for (plan, spellings) in [(field, in_field), (title, in_title), (bullet, in_bullet)] {
        let sandbox = Sandbox::new();
        sandbox.write("task_plan.md", plan.replace('@', spellings[2]));
        for ((flag, state), spelling) in steps.into_iter().zip(spellings) {
            sandbox.ok(&["update", flag, "Dig"]);
            assert_eq!(sandbox.read("task_plan.md"), plan.replace('@', spelling));
            assert_eq!(counts(&sandbox, "task_plan")[state], 1);
        }
        sandbox.ok(&["update", "--add", "Plant"]);
        assert_eq!(sandbox.read("task_plan.md").matches("pending").count(), 2);
    }
}

#[test]
fn a_write_to_an_attested_plan_warns_and_leaves_the_attestation() {
    let sandbox = Sandbox::new();
    sandbox.write(".planning/pond/task_plan.md", "- [ ] Dig\n");
    sandbox.write(".planning/pond/.attestation", "abc\n");
    assert_lacks(&sandbox.ok(&["update", "--decision", "No fish"]), &["attest"]);
    assert_has(&sandbox.ok(&["update", "--done", "Dig"]), &["attests it again"]);
    assert_eq!(sandbox.read(".planning/pond/.attestation"), "abc\n");
}
