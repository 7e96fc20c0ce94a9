//! `devdocs mcp`: the protocol, and each tool.

mod reach;
pub mod server;

use serde_json::{Value, json};

use self::server::Server;
use crate::support::{Sandbox, assert_has, assert_lacks, feed};

const MAX_TOOL_TOKENS: usize = 1000;
/// A rough figure for English and JSON.
const BYTES_PER_TOKEN: usize = 4;

/// A project with a live task of three items for each name.
fn with_tasks(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with_git();
    for name in names {
        sandbox.ok(&["create", name]);
        sandbox.ok(&["update", name, "--add", "Write", "--add", "Test", "--add", "Ship"]);
    }
    sandbox
}

#[test]
fn the_list_of_tools_is_short_and_marks_those_that_only_read() {
    let listed = Server::of(&Sandbox::new()).request("tools/list", &json!({}));
    let tools = &listed["result"]["tools"];
    let names_of = |is_read_only: bool| -> Vec<&Value> {
        let fits = |tool: &&Value| (tool["annotations"]["readOnlyHint"] == true) == is_read_only;
        tools
            .as_array()
            .unwrap()
            .iter()
            .filter(fits)
            .map(|tool| &tool["name"])
            .collect()
    };
    assert_eq!(names_of(true), ["continue", "status", "search", "check"]);
    assert_eq!(names_of(false), ["update", "create", "handoff"]);
    for tool in tools.as_array().unwrap() {
        assert_eq!(tool["annotations"]["destructiveHint"] == true, tool["name"] == "update");
    }
    let bytes = tools.to_string().len();
    assert!(bytes < MAX_TOOL_TOKENS * BYTES_PER_TOKEN, "{bytes} bytes");
}

#[test]
fn with_no_live_task_continue_recaps_a_session() {
    let sandbox = crate::journal::by_hand::with_two_sessions();
    let mut server = Server::of(&sandbox);
    let recap = server.ok("continue", json!({}));
    assert_has(&recap, &["rings twice", r#"continue({"session": "ID"})"#]);
    let named = server.ok("continue", json!({"session": "019a7c3e-1"}));
    assert_has(&named, &["its cable is too long"]);
    let both = server.refused("continue", json!({"session": "019a7c3e-1", "task": "auth"}));
    assert_has(&both, &["leave out"]);
}

#[test]
fn every_tool_refuses_an_unknown_argument() {
    let sandbox = with_tasks(&["auth"]);
    let mut server = Server::of(&sandbox);
    let listed = server.request("tools/list", &json!({}));
    for tool in listed["result"]["tools"].as_array().unwrap() {
        let error = server.refused(tool["name"].as_str().unwrap(), json!({"tsak": "auth"}));
        assert_has(&error, &["unknown field `tsak`"]);
    }
}

#[test]
fn a_task_goes_from_plan_to_handoff_by_the_calls_that_are_advised() {
    let sandbox = Sandbox::with_git();
    let mut server = Server::of(&sandbox);
    let plan = "# Export\n\n## Steps\n\n1. Write the rows\n2. Add the totals\n";
    let created = server.ok(
        "create",
        json!({"name": "CSV export", "goal": "Invoices as CSV", "plan": plan}),
    );
    let brief = server.follow(&created);
    assert_has(
        &brief,
        &[
            "Invoices as CSV",
            r#"update({"task": "csv-export", "done": ["1.1"], "state": "…""#,
        ],
    );
    assert_has(&server.follow(&brief), &["1 of 2 done", "Next: 1.2 Add the totals"]);

    server.ok("update", json!({"decision": ["Stream the rows: files are large"]}));
    assert_has(
        &server.ok("search", json!({"query": "large stream"})),
        &["csv-export", "Stream the rows"],
    );
    assert_has(&server.ok("search", json!({"query": "absent"})), &["No entry"]);
    assert_has(
        &server.ok("status", json!({})),
        &["csv-export: 1 of 2 done", "Next: 1.2"],
    );
    assert_lacks(&server.ok("status", json!({"task": "csv-export"})), &["Write the rows"]);
    assert_has(
        &server.ok("status", json!({"task": "csv-export", "all": true})),
        &["[x] 1.1", "[ ] 1.2"],
    );
    assert_has(&server.ok("check", json!({})), &["Checked 1 task: 0 errors"]);

    let handoff = json!({"shipped": ["ROWS"], "verified": ["TESTS"], "needs": ["A-KEY"], "next": ["TOTALS"]});
    assert_has(&server.ok("handoff", handoff), &["SESSION_STATE.md"]);
    assert_has(
        &sandbox.read("dev/active/csv-export/SESSION_STATE.md"),
        &["ROWS", "TESTS", "A-KEY", "TOTALS"],
    );
    assert_has(
        &server.ok("update", json!({"done": ["1.2"]})),
        &["devdocs archive csv-export"],
    );
}

#[test]
fn each_argument_of_update_writes_what_its_flag_does() {
    let by_flag = with_tasks(&["a"]);
    let by_tool = with_tasks(&["a"]);
    by_flag.write("note.md", "## Pinned\n- Cents");
    by_flag.write("plan.md", "# P\n\n1. Announce it\n");
    let mut server = Server::of(&by_tool);
    for (flags, arguments) in [
        (
            "--start 1.2 --drop 1.3 --done 1.1",
            json!({"done": ["1.1"], "start": ["1.2"], "drop": ["1.3"]}),
        ),
        (
            "--reopen 1.1 --block 1.2 --because Keys",
            json!({"reopen": ["1.1"], "block": ["1.2"], "because": "Keys"}),
        ),
        (
            "--edit 1.1 Draft --add Tag --phase Later",
            json!({"edit": ["1.1", "Draft"], "add": ["Tag"], "phase": "Later"}),
        ),
        ("--state Half --next Rest", json!({"state": "Half", "next": "Rest"})),
        (
            "--decision Redis --avoid Files",
            json!({"decision": ["Redis"], "avoid": ["Files"]}),
        ),
        (
            "--decision Postgres --supersede Redis",
            json!({"decision": ["Postgres"], "supersede": "Redis"}),
        ),
        (
            "--hypothesis Cache --result Wrong",
            json!({"hypothesis": "Cache", "result": "Wrong"}),
        ),
        ("--from note.md", json!({"note": "## Pinned\n- Cents"})),
        ("--remove-note Cents", json!({"remove_note": "Cents"})),
        ("--plan plan.md", json!({"plan": "# P\n\n1. Announce it\n"})),
        ("--pause", json!({"pause": true})),
        ("--unpause", json!({"unpause": true, "state": null})),
    ] {
        by_flag.ok(&Vec::from_iter(["update"].into_iter().chain(flags.split(' '))));
        assert_lacks(&server.ok("update", arguments), &["nothing to change"]);
        for role in ["plan", "context", "tasks"] {
            assert_eq!(by_tool.role("a", role), by_flag.role("a", role), "{flags}");
        }
    }
}

#[test]
fn a_finding_advises_a_call_that_resolves_it() {
    let sandbox = Sandbox::with_git();
    let context = "# a\n\nLast Updated: 2025-01-01\n\n## Current State\nHalf\n";
    sandbox.task("a", ["# a\n", context, "- [ ] Write\n"]);
    sandbox.commit("2025-01-01", "Start");
    let mut server = Server::of(&sandbox);
    let findings = server.ok("check", json!({"task": "a"}));
    assert_has(&findings, &["[stale"]);
    server.follow(
        findings
            .lines()
            .find(|line| line.contains("reviewed"))
            .expect(&findings),
    );
    assert_has(&sandbox.role("a", "context"), &["2026-03-10"]);
}

#[test]
fn a_mistake_is_a_tool_error_that_names_its_cause_and_changes_nothing() {
    let sandbox = with_tasks(&["auth"]);
    let before = sandbox.files();
    let mut server = Server::of(&sandbox);
    for (tool, arguments, cause) in [
        (
            "update",
            json!({"state": "x", "dnoe": ["1.1"]}),
            "unknown field `dnoe`, expected one of `task`, `done`",
        ),
        (
            "update",
            json!({"done": true}),
            "\"done\" cannot be true\nhelp: give a list of strings",
        ),
        ("update", json!({"pause": "yes"}), "true or false"),
        ("search", json!({"query": ["redis"]}), "give a string"),
        ("update", json!({"done": [1.1]}), "a list of strings"),
        (
            "update",
            json!({"done": ["1.1", "9.9"]}),
            r#"status({"task": "auth", "all": true})"#,
        ),
        ("update", json!({"because": "x"}), "\"because\" needs \"block\""),
        ("update", json!({"edit": ["1.1"]}), "two strings"),
        ("update", json!({"note": " "}), "the description of update"),
        ("update", json!({"plan": "docs/plan.md"}), "takes Markdown text"),
        ("create", json!({"name": "b", "plan": "/plans/b.md\n"}), "is a path"),
        ("create", json!({"name": "auth"}), r#"continue({"task": "auth"})"#),
        ("create", json!({"name": ""}), "missing field `name`"),
        ("update", json!({"pause": true, "unpause": true}), "contradict"),
        ("continue", json!({"task": "auht"}), "did you mean auth? `status()`"),
        ("continue", json!({"budget": 5}), "\"budget\": 5 is too small"),
        ("continue", json!({"budget": 3000.5}), "a whole number"),
        ("update", json!({"done": "[1.10]"}), "a list of strings"),
        ("continue", json!({"budget": -5}), "a whole number"),
        ("create", json!({}), "missing field `name`"),
        ("create", json!({"name": "b", "kind": "epic"}), "feature, api, ui, bug"),
        ("search", json!({"query": " "}), r#"search({"query": "redis"})"#),
        ("check", json!({"since": "nowhere"}), "nowhere"),
    ] {
        let error = server.refused(tool, arguments);
        assert_has(&error, &[cause]);
        assert_lacks(&error, &[" --", "`--"]);
    }
    assert!(sandbox.files() == before);
}

#[test]
fn the_server_outlives_a_probe_a_broken_line_and_an_unknown_tool() {
    let sandbox = with_tasks(&["auth"]);
    let mut server = Server::start(&mut sandbox.command(&["mcp"]));
    server.request("server/discover", &json!({}));
    let mut server = server.initialized();
    server.send("{not json");
    let response = server.request("tools/call", &json!({"name": "undo"}));
    assert_has(
        response["error"]["message"].as_str().unwrap(),
        &["no tool is named \"undo\""],
    );
    assert_has(&server.ok("status", json!({})), &["auth"]);
    assert_eq!(feed(sandbox.command(&["mcp"]), "").ok(), "");
}

#[test]
fn status_tells_of_other_worktrees_and_of_what_a_task_waits_for() {
    let sandbox = Sandbox::with_git();
    sandbox.task(
        "auth",
        ["", "## Blockers\n\n- No key\n", "- [ ] 1.1 Sign\n- [ ] 1.2 Rotate\n"],
    );
    sandbox.commit("2026-03-01", "Start");
    sandbox.git(&["worktree", "add", "-q", "-b", "feat", "../b"]);
    sandbox.write(
        "../b/dev/active/auth/auth-tasks.md",
        "- [ ] 1.1 Sign\n- [x] 1.2 Rotate\n",
    );
    let mut server = Server::of(&sandbox);
    let line = "(branch feat) has 1.2 done.";
    assert_has(&server.ok("status", json!({})), &[line]);
    assert_has(
        &server.ok("status", json!({"task": "auth"})),
        &[line, "Blocked:\n- No key"],
    );
}

#[test]
fn the_project_and_its_config_are_read_at_each_call() {
    let sandbox = Sandbox::with_git();
    let mut server = Server::of(&sandbox);
    assert_has(
        &server.refused("status", json!({})),
        &["no docs root", r#"create({"name": "NAME"})"#],
    );
    sandbox.ok(&["create", "auth"]);
    sandbox.write(".devdocs/config.yaml", "budget: [");
    assert_has(&server.refused("status", json!({})), &["config.yaml"]);
    sandbox.write(".devdocs/config.yaml", "budget: 900");
    assert_has(&server.ok("status", json!({})), &["auth"]);
}

#[test]
fn an_empty_text_counts_as_left_out() {
    let sandbox = with_tasks(&["auth"]);
    let filled_in = json!({"task": "", "done": ["1.1"], "because": "", "state": "", "note": "", "plan": ""});
    let receipt = Server::of(&sandbox).ok("update", filled_in);
    assert_has(&receipt, &["done 1.1"]);
    assert_lacks(&receipt, &["saved Current State", "plan"]);
}

#[test]
fn an_argument_is_taken_in_the_forms_that_clients_send() {
    let sandbox = with_tasks(&["auth"]);
    let mut server = Server::of(&sandbox);
    assert_has(&server.ok("update", json!({"done": "1.1"})), &["1 of 3"]);
    assert_has(&server.ok("update", json!({"done": r#"["1.2", "1.3"]"#})), &["3 of 3"]);
    server.ok("update", json!({"decision": "[draft] Redis, for speed"}));
    assert_has(&sandbox.role("auth", "context"), &["[draft] Redis, for speed"]);
    assert_has(
        &server.ok("status", json!({"task": "auth", "all": "true"})),
        &["[x] 1.1"],
    );
    for budget in [json!(3000.0), json!("3000")] {
        assert_has(
            &server.ok("continue", json!({"task": "auth", "budget": budget})),
            &["Redis"],
        );
    }
}

#[test]
fn every_request_is_answered_under_its_id_where_that_can_be_read() {
    let sandbox = with_tasks(&["auth"]);
    let mut server = Server::of(&sandbox);
    let deep = format!(
        r#"{{"params": {}{}, "method": "ping", "id": 4}}"#,
        "[".repeat(500),
        "]".repeat(500)
    );
    for (line, id, code) in [
        ("{not json", Value::Null, -32700),
        ("[]", Value::Null, -32600),
        (r#"{"jsonrpc": "2.0", "id": 1}"#, json!(1), -32600),
        (r#"{"id": 2, "method": "ping"}"#, json!(2), -32600),
        (r#"{"jsonrpc": "2.0", "id": 3.5, "method": "ping"}"#, json!(3.5), -32600),
        (&deep, json!(4), -32700),
    ] {
        server.send(line);
        let reply = server.receive();
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &json!(code)), "{line}");
    }

    let ping = |id| json!({"jsonrpc": "2.0", "id": id, "method": "ping"});
    server.send(&json!([ping(5), {"method": "unheard-of"}, ping(6)]).to_string());
    let mut ids = [server.receive()["id"].as_u64(), server.receive()["id"].as_u64()];
    ids.sort_unstable();
    assert_eq!(ids, [Some(5), Some(6)]);

    let params = r#"{"name": "update", "arguments": {"state": "Cut at \ud83d"}}"#;
    server.send(&format!(
        r#"{{"jsonrpc": "2.0", "id": "cut", "method": "tools/call", "params": {params}}}"#
    ));
    assert_eq!(server.response_to("cut")["result"]["isError"], false);
    assert_has(&sandbox.role("auth", "context"), &["Cut at"]);
}
