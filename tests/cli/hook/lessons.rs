//! The remark at the first edit of a file that a lesson names, and the cache behind it.

use serde_json::json;

use crate::session::{Session, project};
use crate::support::{Sandbox, assert_has, assert_lacks};

const STORE: &str = "src/store.py";
const FLOCK: &str = "flock in `src/store.py` fails on NFS";

fn archive(sandbox: &Sandbox, task: &str, dead_ends: &[&str]) {
    let bullets = dead_ends.join("\n- ");
    sandbox.write(
        &format!("dev/archive/{task}/{task}-context.md"),
        format!("# {task}\n\nLast Updated: 2026-01-05\n\n## Dead Ends\n\n- {bullets}\n"),
    );
}

/// With more notes than an edit or a brief checks for changes.
fn large_project() -> Sandbox {
    let sandbox = project(&["auth"]);
    archive(&sandbox, "old", &["Nothing worked in `src/old.py`"]);
    let notes = sandbox.dir.join("dev/archive/old/old-context.md");
    let file = std::fs::File::options().write(true).open(notes).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    for number in 0..250 {
        archive(
            &sandbox,
            &format!("t{number}"),
            &[&format!("Polling in `src/m{number}.py`")],
        );
    }
    sandbox
}

fn first_edit(sandbox: &Sandbox, id: &str, file: &str) -> String {
    Session { sandbox, id }.edit(file)
}

#[test]
fn a_session_with_no_task_is_told_once() {
    let sandbox = &project(&["auth"]);
    archive(sandbox, "cache", &[FLOCK, "Threads are slower"]);
    let session = Session { sandbox, id: "s" };
    assert_eq!(session.edit("tests/store.py"), "");
    assert_eq!(
        session.edit(STORE),
        "devdocs: The project's notes say this of src/store.py:\n\
         - Avoid (cache, 2026-01-05): flock in `src/store.py` fails on NFS"
    );
    assert_eq!(session.edit(STORE), "");
    assert_has(&first_edit(sandbox, "other", STORE), &["fails on NFS"]);
}

#[test]
fn the_fourth_remark_waits_for_a_compaction() {
    let sandbox = &large_project();
    let session = Session { sandbox, id: "s" };
    for file in ["src/m1.py", "src/m2.py", "src/m3.py"] {
        assert_has(&session.edit(file), &["Polling"]);
    }
    assert_eq!(session.edit("src/m4.py"), "");
    session.start("compact");
    assert_eq!(session.edit("src/m1.py"), "");
    assert_has(&session.edit("src/m4.py"), &["(t4, 2026-01-05)"]);
}

fn subagents_edit(session: &Session, id: &str, file: &str) -> String {
    let edit = json!({"tool_name": "Edit", "tool_input": {"file_path": file}, "agent_id": id, "agent_type": "x"});
    session.send("PostToolUse", &edit)
}

#[test]
fn each_subagent_is_told_once_and_so_is_its_parent() {
    let sandbox = &project(&["auth"]);
    archive(sandbox, "cache", &[FLOCK]);
    let session = &Session { sandbox, id: "s" };
    assert_has(&subagents_edit(session, "first", STORE), &["NFS"]);
    assert_eq!(subagents_edit(session, "first", STORE), "");
    assert_has(&session.edit(STORE), &["NFS"]);
    assert_has(&subagents_edit(session, "second", STORE), &["NFS"]);
}

#[test]
fn a_subagent_has_three_remarks_of_its_own_between_its_compactions() {
    let sandbox = &large_project();
    let session = &Session { sandbox, id: "s" };
    for file in ["src/m1.py", "src/m2.py", "src/m3.py"] {
        assert_has(&subagents_edit(session, "child", file), &["Polling"]);
    }
    assert_eq!(subagents_edit(session, "child", "src/m4.py"), "");
    assert_has(&session.edit("src/m4.py"), &["Polling"]);
    session.send("PreCompact", &json!({"agent_id": "child", "agent_type": "x"}));
    assert_has(&subagents_edit(session, "child", "src/m4.py"), &["Polling"]);
}

#[test]
fn a_subagent_is_not_told_what_its_rules_said() {
    let sandbox = &project(&["auth"]);
    let session = &Session { sandbox, id: "s" };
    session.devdocs(&["update", "auth", "--avoid", FLOCK]);
    let start = json!({"agent_id": "child", "agent_type": "x"});
    assert_has(&session.send("SubagentStart", &start), &["NFS"]);
    assert_eq!(subagents_edit(session, "child", STORE), "");
}

#[test]
fn a_session_is_not_told_its_own_tasks_notes_again() {
    let sandbox = &project(&["auth"]);
    let writer = Session { sandbox, id: "writer" };
    writer.devdocs(&["update", "auth", "--avoid", FLOCK]);
    assert_eq!(writer.edit(STORE), "");
    let reader = Session { sandbox, id: "reader" };
    assert_has(&reader.devdocs(&["continue", "auth"]), &["NFS"]);
    assert_eq!(reader.edit(STORE), "");
    assert_has(&first_edit(sandbox, "stranger", STORE), &["NFS"]);
}

#[test]
fn what_the_brief_has_quoted_is_not_remarked_on() {
    let sandbox = &project(&["auth"]);
    archive(sandbox, "cache", &[FLOCK]);
    sandbox.write(
        "dev/active/auth/auth-context.md",
        format!("## Key Files\n\n- `{STORE}`\n"),
    );
    let session = Session { sandbox, id: "s" };
    assert_has(&session.devdocs(&["continue", "auth"]), &["NFS"]);
    assert_eq!(session.edit(STORE), "");
    assert_has(&first_edit(sandbox, "other", STORE), &["NFS"]);
}

#[test]
fn a_decision_record_is_told_while_it_is_in_force() {
    let sandbox = &project(&["auth"]);
    assert_eq!(first_edit(sandbox, "before", STORE), "");
    let record = |status: &str| {
        let text = format!("# 1. Keep JSON\n\n## Status\n\n{status}\n\n## Decision\n\n`{STORE}` writes JSON.\n");
        sandbox.write("docs/adr/0001-keep-json.md", text);
    };
    record("Accepted");
    assert_has(&first_edit(sandbox, "during", STORE), &["ADR 1", "Keep JSON"]);
    record("Superseded by ADR 2");
    assert_eq!(first_edit(sandbox, "after", STORE), "");
}

#[test]
fn what_was_struck_by_hand_never_returns_from_the_cache() {
    let sandbox = &large_project();
    assert_has(&first_edit(sandbox, "a", "src/old.py"), &["Nothing worked"]);
    archive(sandbox, "old", &["~~Nothing worked in `src/old.py`~~"]);
    assert_eq!(first_edit(sandbox, "b", "src/old.py"), "");
}

#[test]
fn what_another_task_struck_never_returns() {
    let sandbox = &project(&["auth"]);
    archive(sandbox, "cache", &[FLOCK]);
    archive(sandbox, "mount", &[&format!("~~{FLOCK}~~")]);
    assert_eq!(first_edit(sandbox, "s", STORE), "");
}

#[test]
fn tasks_on_other_files_count_when_a_file_is_judged_too_common() {
    let sandbox = &project(&["auth"]);
    let with_key_file = |task: &str, file: &str| {
        let notes = format!("## Key Files\n\n- `{file}`\n\n## Dead Ends\n\n- Plan {task} for `{file}`\n");
        sandbox.write(&format!("dev/archive/{task}/{task}-context.md"), notes);
    };
    for number in 0..6 {
        with_key_file(&format!("store{number}"), STORE);
    }
    assert_eq!(first_edit(sandbox, "among-few", STORE), "");
    for number in 0..70 {
        with_key_file(&format!("other{number}"), &format!("src/m{number}.py"));
    }
    assert_has(&first_edit(sandbox, "among-many", STORE), &["Plan store"]);
}

#[test]
fn a_new_lesson_in_old_notes_is_noticed_at_a_start_at_its_edit_and_at_an_update() {
    let sandbox = &large_project();
    let session = Session { sandbox, id: "s" };
    assert_eq!(session.edit(STORE), "");
    archive(sandbox, "old", &[FLOCK]);
    session.start("startup");
    assert_has(&session.edit(STORE), &["NFS"]);

    archive(sandbox, "t0", &["A cache in `src/a.py`"]);
    session.edit("dev/archive/t0/t0-context.md");
    assert_has(&session.edit("src/a.py"), &["A cache"]);

    for number in 0..12 {
        sandbox.ok(&["create", &format!("live{number}")]);
    }
    assert_eq!(session.edit("src/b.py"), "");
    sandbox.ok(&["update", "auth", "--avoid", "A queue in `src/b.py`"]);
    assert_has(&session.edit("src/b.py"), &["A queue"]);
}

#[test]
fn the_cache_holds_no_words_and_may_be_damaged_or_deleted() {
    let sandbox = &project(&["auth"]);
    archive(sandbox, "cache", &[FLOCK]);
    assert_has(&first_edit(sandbox, "a", STORE), &["NFS"]);
    let folder = sandbox.home.join(".local/state/devdocs/lessons");
    for file in folder.read_dir().unwrap() {
        let path = file.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        assert_lacks(&text, &["NFS"]);
        std::fs::write(path, &text[..text.len() - 9]).unwrap();
    }
    assert_has(&first_edit(sandbox, "b", STORE), &["NFS"]);
    std::fs::remove_dir_all(&folder).unwrap();
    assert_has(&first_edit(sandbox, "c", STORE), &["NFS"]);
    std::fs::remove_dir_all(&folder).unwrap();
    std::fs::write(&folder, "in the way").unwrap();
    assert_has(&first_edit(sandbox, "d", STORE), &["NFS"]);
}
