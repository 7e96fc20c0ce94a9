//! Which project and which task a call reaches.

use serde_json::json;

use super::server::Server;
use super::with_tasks;
use crate::support::{assert_has, assert_lacks, run};

#[test]
fn a_write_needs_no_task_until_the_server_has_known_two() {
    let sandbox = with_tasks(&["auth", "export"]);
    let mut server = Server::of(&sandbox);
    let tick = || json!({"done": ["1.1"]});
    assert_has(
        &server.refused("update", tick()),
        &["several tasks are live", "in \"task\""],
    );
    server.ok("continue", json!({"task": "auth"}));
    assert_has(&server.ok("update", tick()), &["auth: 1 of 3"]);
    server.ok("continue", json!({"task": "export"}));
    server.refused("update", tick());
    server.refused("handoff", json!({}));
    assert_lacks(&sandbox.role("export", "tasks"), &["[x]"]);
}

#[test]
fn a_guessed_brief_decides_no_write() {
    let sandbox = with_tasks(&["auth", "export"]);
    let mut server = Server::of(&sandbox);
    assert_has(&server.ok("continue", json!({})), &["auth", "export"]);
    assert_has(
        &server.refused("update", json!({"done": ["1.1"]})),
        &["several tasks are live"],
    );
}

#[test]
fn a_chat_whose_task_has_gone_does_not_write_to_the_one_that_is_left() {
    let sandbox = with_tasks(&["auth", "export"]);
    let mut server = Server::of(&sandbox);
    server.ok("continue", json!({"task": "auth"}));
    sandbox.ok(&["archive", "auth", "--force"]);
    assert_has(&server.refused("update", json!({"done": ["1.1"]})), &["auth"]);
}

#[test]
fn chats_that_name_themselves_keep_their_own_tasks_and_changes() {
    let sandbox = with_tasks(&["auth", "export"]);
    let mut server = Server::of(&sandbox);
    for task in ["auth", "export"] {
        server.chat = Some(task);
        server.ok("continue", json!({"task": task}));
    }
    for task in ["auth", "export"] {
        server.chat = Some(task);
        assert_has(
            &server.ok("update", json!({"done": ["1.1"]})),
            &[&format!("{task}: 1 of 3")],
        );
    }
    let undo_as = |session| {
        run(sandbox
            .command(&["undo", "auth"])
            .env("CLAUDE_CODE_SESSION_ID", session))
    };
    undo_as("export").refused();
    undo_as("auth").ok();
}

#[test]
fn an_inherited_session_decides_no_write_by_itself() {
    let sandbox = with_tasks(&["auth", "export"]);
    run(sandbox
        .command(&["continue", "auth"])
        .env("CLAUDE_CODE_SESSION_ID", "ended"))
    .ok();
    let mut server = Server::start(sandbox.command(&["mcp"]).env("CLAUDE_CODE_SESSION_ID", "ended")).initialized();
    server.refused("update", json!({"done": ["1.1"]}));
}

#[test]
fn a_server_that_starts_elsewhere_needs_the_folder() {
    let sandbox = with_tasks(&["auth"]);
    let from_home = |args: &[&str]| Server::start(sandbox.command(args).current_dir(&sandbox.home)).initialized();
    assert_has(
        &from_home(&["mcp"]).refused("create", json!({"name": "a"})),
        &["devdocs -C PROJECT mcp"],
    );
    assert_has(
        &from_home(&["-C", "work/my [app]", "mcp"]).ok("status", json!({})),
        &["auth"],
    );
    assert_has(
        &from_home(&["-C", "absent", "mcp"]).refused("status", json!({})),
        &["is not a folder"],
    );
}

#[test]
fn no_path_leads_out_of_the_project() {
    let sandbox = with_tasks(&["auth"]);
    let outside = "../other/tasks.md";
    sandbox.write(outside, "- [ ] PRIVATE\n");
    let absolute = sandbox.home.join("work/other");
    let mut paths = vec![outside, "../other", "../absent", absolute.to_str().unwrap()];
    paths.extend(["dev/../../other", "a/../../../../other"]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&absolute, sandbox.dir.join("link")).unwrap();
        std::os::unix::fs::symlink(absolute.join("tasks.md"), sandbox.dir.join("todo.md")).unwrap();
        paths.extend(["link", "link/tasks.md", "./todo.md"]);
    }
    let mut server = Server::of(&sandbox);
    for path in paths {
        for tool in ["continue", "status", "update", "check", "handoff"] {
            assert_has(&server.refused(tool, json!({"task": path})), &["outside the project"]);
        }
    }
    assert_has(
        &server.ok("create", json!({"name": "../../../other"})),
        &["dev/active/other/"],
    );
    assert_eq!(absolute.read_dir().unwrap().count(), 1);
    assert_has(
        &server.ok("status", json!({"task": "./dev/active/auth"})),
        &["1.1 Write"],
    );
}

#[test]
fn a_docs_root_that_the_user_named_is_within_reach() {
    let sandbox = with_tasks(&[]);
    sandbox.write("../notes/active/auth/tasks.md", "- [ ] Write\n");
    let mut server = Server::start(&mut sandbox.command(&["--root", "../notes", "mcp"])).initialized();
    assert_has(
        &server.ok("update", json!({"task": "auth", "done": ["Write"]})),
        &["1 of 1"],
    );
}

#[test]
fn a_call_follows_the_clients_root_unless_the_folder_was_chosen() {
    let sandbox = with_tasks(&["auth"]);
    sandbox.commit("2026-03-01", "Start");
    sandbox.git(&["worktree", "add", "-q", "-b", "side", "../side tree"]);
    let uri = |folder: &std::path::Path| {
        let path = folder.to_str().unwrap().replace('\\', "/").replace(' ', "%20");
        format!("file:///{}", path.trim_start_matches('/'))
    };
    let side = uri(&sandbox.dir.with_file_name("side tree"));
    let tick = |id| json!({"task": "auth", "done": [id]});

    let mut server = Server::of(&sandbox);
    server.roots = vec![side.clone()];
    assert_has(&server.ok("update", tick("1.1")), &["Folder: ", "side tree"]);
    assert_has(&sandbox.read("../side tree/dev/active/auth/auth-tasks.md"), &["[x]"]);
    assert_lacks(&sandbox.role("auth", "tasks"), &["[x]"]);
    server.roots.push(uri(&sandbox.dir));
    server.ok("update", tick("1.2"));

    let mut chosen = Server::start(&mut sandbox.command(&["-C", ".", "mcp"])).initialized();
    chosen.roots = vec![side];
    chosen.ok("update", tick("1.3"));
    assert_has(&sandbox.role("auth", "tasks"), &["[ ] 1.1", "[x] 1.2", "[x] 1.3"]);
}
