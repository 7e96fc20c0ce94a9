//! A session keeps its task when it walks into another work tree, or comes back under a new id.

use std::path::Path;

use serde_json::{Value, json};

use crate::session::{Session, project};
use crate::support::{Ran, Sandbox, assert_has, assert_lacks, feed, run};

fn repository(tasks: &[&str]) -> Sandbox {
    let sandbox = project(tasks);
    sandbox.git(&["init", "-q", "-b", "main"]);
    sandbox
}

fn on_task<'a>(sandbox: &'a Sandbox, id: &'a str, task: &str) -> Session<'a> {
    let session = Session { sandbox, id };
    session.devdocs(&["continue", task]);
    session
}

fn compact_in(session: &Session, folder: &Path) -> String {
    session.send("SessionStart", &json!({"source": "compact", "cwd": folder}))
}

fn run_in(session: &Session, folder: &Path, args: &[&str]) -> Ran {
    let mut command = session.sandbox.command(args);
    run(command.current_dir(folder).env("CLAUDE_CODE_SESSION_ID", session.id))
}

/// An event of a session that began in the project, as the client's variable tells.
fn send_from_project(session: &Session, event: &str, fields: &Value) -> String {
    let mut command = session.sandbox.command(&["hook"]);
    command.env("CLAUDE_PROJECT_DIR", &session.sandbox.dir);
    feed(command, session.payload(event, fields).to_string()).ok()
}

#[test]
fn a_worktree_with_the_task_uses_its_own_copy_and_the_same_session() {
    let sandbox = &repository(&["kiln", "glaze"]);
    sandbox.commit("2026-03-01", "Start");
    let session = on_task(sandbox, "s", "kiln");
    session.prompt("Never fire above cone six, please");
    sandbox.git(&["worktree", "add", "-q", "../side"]);
    let side = &sandbox.dir.with_file_name("side");

    run_in(&session, side, &["update", "--state", "Fired on the side"]).ok();
    assert_has(&compact_in(&session, side), &["Fired on the side", "cone six"]);
    assert_lacks(&sandbox.role("kiln", "context"), &["Fired"]);

    run_in(&session, side, &["continue", "glaze"]).ok();
    assert_has(&session.start("compact"), &["glaze-NOTE"]);
}

#[test]
fn a_worktree_that_lacks_the_task_uses_the_main_checkouts() {
    for committed in [&[][..], &["glaze"]] {
        let sandbox = &repository(committed);
        sandbox.commit("2026-03-01", "Start");
        sandbox.task("kiln", ["", "## Current State\nkiln-NOTE\n", "- [ ] 1.1 Work\n"]);
        let session = on_task(sandbox, "s", "kiln");
        sandbox.git(&["worktree", "add", "-q", "../side"]);
        let side = &sandbox.dir.with_file_name("side");

        assert_has(&compact_in(&session, side), &["kiln-NOTE", "paths below start from"]);
        run_in(&session, side, &["update", "--decision", "Use gas"]).ok();
        assert_has(&sandbox.role("kiln", "context"), &["Use gas"]);

        send_from_project(&session, "SessionEnd", &json!({"reason": "clear", "cwd": side}));
        let next = Session { sandbox, id: "next" };
        send_from_project(&next, "SessionStart", &json!({"source": "clear", "cwd": side}));
        assert_has(
            &next.send("UserPromptSubmit", &json!({"prompt": "continue", "cwd": side})),
            &["Use gas"],
        );
    }
}

#[test]
fn a_session_that_begins_in_a_worktree_is_pointed_to_the_notes() {
    let sandbox = &repository(&["kiln"]);
    sandbox.write(".gitignore", "dev/\n");
    sandbox.commit("2026-03-01", "Start");
    sandbox.git(&["worktree", "add", "-q", "../side"]);
    let side = &sandbox.dir.with_file_name("side");
    let session = Session { sandbox, id: "s" };
    assert_has(&compact_in(&session, side), &["main checkout", "--root"]);
    run_in(
        &session,
        side,
        &["continue", "kiln", "--root", sandbox.dir.join("dev").to_str().unwrap()],
    )
    .ok();
    assert_has(&compact_in(&session, side), &["kiln-NOTE"]);
}

#[test]
fn a_submodule_and_a_nested_repository_keep_the_sessions_project() {
    let sandbox = &repository(&["kiln", "glaze"]);
    sandbox.commit("2026-03-01", "Start");
    sandbox.git(&[
        "-c",
        "protocol.file.allow=always",
        "clone",
        "-q",
        "--no-checkout",
        ".",
        "libs/nested",
    ]);
    sandbox.git(&["init", "-q", "../clay"]);
    sandbox.git(&["-C", "../clay", "commit", "-q", "--allow-empty", "-m", "Start"]);
    let clay = sandbox.dir.with_file_name("clay");
    sandbox.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        "-q",
        clay.to_str().unwrap(),
        "libs/clay",
    ]);
    for place in ["libs/nested", "libs/clay"] {
        let folder = &sandbox.dir.join(place);
        let session = on_task(sandbox, place, "kiln");
        let edit = json!({"cwd": folder, "tool_name": "Write", "tool_input": {"file_path": folder.join("mix.rs")}});
        session.send("PostToolUse", &edit);
        assert_has(&session.raw("PreCompact", &json!({"cwd": folder})), &["kiln"]);
        assert_has(&compact_in(&session, folder), &["kiln-NOTE", "mix.rs"]);
        run_in(&session, folder, &["update", "--decision", place]).ok();
        assert_has(&sandbox.role("kiln", "context"), &[place]);

        // A session that has never been in the outer project has nothing to do with it.
        assert_eq!(
            compact_in(
                &Session {
                    sandbox,
                    id: "stranger"
                },
                folder
            ),
            ""
        );
        assert_has(&run_in(&session, folder, &["doctor"]).out, &["no docs root yet"]);
    }
}

#[test]
fn a_nested_projects_task_is_never_taken_for_the_sessions() {
    let sandbox = &repository(&["kiln"]);
    sandbox.git(&["init", "-q", "clay"]);
    sandbox.write("clay/dev/active/wedge/context.md", "## Current State\nwedge-NOTE\n");
    let clay = &sandbox.dir.join("clay");
    let session = on_task(sandbox, "s", "kiln");
    assert_has(&compact_in(&session, clay), &["kiln-NOTE"]);
    for args in [&["update", "--state", "Hot"][..], &["update", "kiln", "--state", "Hot"]] {
        assert_has(
            &run_in(&session, clay, args).refused(),
            &["kiln, is in another project"],
        );
    }
    run_in(&session, clay, &["continue", "wedge"]).ok();
    assert_has(&compact_in(&session, clay), &["wedge-NOTE"]);
}

#[test]
fn a_working_folder_that_is_gone_gives_way_to_the_first_one() {
    let sandbox = &project(&["kiln", "glaze"]);
    let event = json!({"source": "compact", "cwd": sandbox.dir.join("removed")});
    assert_has(
        &send_from_project(&on_task(sandbox, "s", "kiln"), "SessionStart", &event),
        &["kiln-NOTE"],
    );
}

#[test]
fn a_new_id_gets_the_compacted_sessions_task_as_a_guess_that_binds_nothing() {
    let sandbox = &repository(&["kiln", "glaze"]);
    sandbox.git(&["checkout", "-qb", "glaze"]);
    on_task(sandbox, "old", "kiln").raw("PreCompact", &json!({}));
    let new = Session { sandbox, id: "new" };
    assert_has(&new.start("compact"), &["kiln-NOTE", "is a guess"]);
    new.raw("PreCompact", &json!({}));
    assert_has(&new.start("compact"), &["kiln-NOTE", "is a guess"]);

    sandbox.git(&["checkout", "-qb", "other"]);
    assert_has(
        &run_in(&new, &sandbox.dir, &["update", "--state", "Hot"]).refused(),
        &["several tasks"],
    );
    assert_lacks(&Session { sandbox, id: "third" }.start("compact"), &["-NOTE"]);
}

#[test]
fn among_several_compactions_only_the_transcript_decides() {
    let sandbox = &project(&["kiln", "glaze"]);
    on_task(sandbox, "first", "kiln").raw("PreCompact", &json!({}));
    on_task(sandbox, "second", "glaze").raw("PreCompact", &json!({}));
    assert_lacks(&Session { sandbox, id: "new" }.start("compact"), &["-NOTE"]);

    let event = json!({"source": "compact", "transcript_path": sandbox.home.join("first.jsonl")});
    let brief = Session {
        sandbox,
        id: "same-log",
    }
    .send("SessionStart", &event);
    assert_has(&brief, &["kiln-NOTE"]);
    assert_lacks(&brief, &["guess"]);
}

#[test]
fn a_compaction_of_another_session_or_of_long_ago_gives_no_task() {
    let sandbox = &project(&["kiln", "glaze"]);
    on_task(sandbox, "busy", "kiln").raw("PreCompact", &json!({}));
    let idle = Session { sandbox, id: "idle" };
    idle.raw("PreCompact", &json!({}));
    assert_lacks(&idle.start("compact"), &["-NOTE"]);

    let mut hook = sandbox.command(&["hook"]);
    hook.env("DEVDOCS_NOW", "2026-03-10T13:00:00Z");
    let event = Session { sandbox, id: "late" }.payload("SessionStart", &json!({"source": "compact"}));
    assert_lacks(&feed(hook, event.to_string()).ok(), &["-NOTE"]);
}

#[cfg(unix)]
#[test]
fn rules_in_a_linked_folder_are_named_unless_the_link_leads_where_it_may_not() {
    let sandbox = Sandbox::with_git();
    sandbox.task("kiln", ["", "## Key Files\n- `src/heat.rs`\n", "- [ ] Work\n"]);
    sandbox.write("src/heat.rs", "");
    sandbox.write(".gitignore", "private/\n");
    sandbox.write(".claude/rules/.keep", "");
    for (folder, name) in [("shared", "units"), ("private", "hidden"), ("../outside", "foreign")] {
        sandbox.write(
            &format!("{folder}/{name}.md"),
            "---\npaths: [src/**]\n---\nUse kelvins\n",
        );
        std::os::unix::fs::symlink(format!("../../{folder}"), sandbox.dir.join(".claude/rules").join(name)).unwrap();
    }
    std::os::unix::fs::symlink(".", sandbox.dir.join("shared/loop")).unwrap();
    sandbox.commit("2026-03-01", "Start");
    let brief = sandbox.ok(&["continue"]);
    assert_has(&brief, &["units.md"]);
    assert_lacks(&brief, &["hidden.md", "foreign.md", "loop"]);
}
